"""What our own problems know about themselves, as long as a user has not changed their rules."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from aisearch.search.heuristic import ZERO, Form, Heuristic, HeuristicLike, Setting, as_heuristic
from aisearch.search.problem import State
from aisearch.search.result import Result

Class = TypeVar("Class", bound=type)


def rules_are(*methods: str) -> Callable[[Class], Class]:
    """Decorate a class, to keep the methods that state its rules as they are written."""

    def remember(cls: Any) -> Any:
        cls.usual_methods = [(name, getattr(cls, name)) for name in methods]
        return cls

    return remember


def has_usual_methods(owner: Any) -> bool:
    """Has none of those been replaced: in a subclass, on the class, or on the object itself?"""
    for name, method in owner.usual_methods:
        if getattr(type(owner), name) is not method or name in owner.__dict__:
            return False
    return True


class BestFirstJob(NamedTuple):
    """A search that a kernel may take over: f = g + weight × h."""

    weight: float
    tie_break: str
    duplicates: str


class DeepeningJob(NamedTuple):
    """The same for IDA*."""

    weight: float
    transposition_table: int
    endgame: int
    may_strengthen: bool  # no h was given, so a long search may go on to a stronger one


class BuiltIn:
    """The base of our problems. Heuristics, short cuts and kernels hold under the usual rules."""

    _own_h: Heuristic | None = None

    @property
    def goal_and_rules(self) -> Setting:
        raise NotImplementedError

    @property
    def has_usual_rules(self) -> bool:
        return self.goal_and_rules.rules is not None

    @property
    def is_subclass(self) -> bool:
        """A user's subclass always runs as it is written, in Python."""
        return "usual_methods" not in type(self).__dict__

    @property
    def h(self) -> Heuristic:
        """The heuristic of a search that is given none. Other rules may open short cuts: zero."""
        h = self._own_h
        if h is None:
            return self.default_h() if self.has_usual_rules else ZERO
        ours = h.setting and h.admissible
        if ours and not self.is_subclass and not self.has_usual_rules:
            return ZERO  # it was chosen before someone replaced a rule
        return as_heuristic(h, self)

    @h.setter
    def h(self, h: HeuristicLike) -> None:
        self._own_h = None if h is None else as_heuristic(h)

    def default_h(self) -> Heuristic:
        return ZERO

    def make_heuristic(
        self,
        estimate: Callable[[State], float],
        name: str,
        consistent: bool = True,
        form: Form | None = None,
    ) -> Heuristic:
        """A heuristic for this goal. `consistent` says if it is so under the usual rules."""
        setting = self.goal_and_rules
        known = consistent and setting.rules is not None
        return Heuristic(estimate, name, known, known, setting, form)

    @staticmethod
    def compiled_search(job: BestFirstJob | DeepeningJob, monitor: Any) -> Result | None:
        """The one hook for kernels: what the readable loop would return, or None to decline."""
        return None

    # What spares IDA* work, since it remembers nothing.

    check_cycles = True

    def h_for_ida_star(self) -> HeuristicLike:
        return self.h

    def is_cut_off(self, timeout: float) -> bool:
        """Has a quick look shown that there is no path?"""
        return False

    def round_up(self, state: State, cost: float) -> float:
        """The least cost, from `cost` on, that a solution from `state` can have."""
        return cost
