"""A heuristic, with what is known about it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from aisearch.search.problem import State
from aisearch.support.validation import non_negative
from aisearch.support.wording import brief, did_you_mean

HeuristicLike = Callable[[State], float] | Mapping[State, float] | None


class Setting(NamedTuple):
    """What one of our heuristics is made for."""

    goal: Any
    rules: Any  # whatever decides the moves and their costs; None if a user has changed them


class Form:
    """What a kernel needs to compute a heuristic. The kinds are in `compiled/forms.py`."""

    def refresh(self) -> None:
        """Called before each search, for a form that reads files."""


@dataclass(eq=False, repr=False, slots=True)
class Heuristic:
    """An estimate of the cost from a state to the nearest goal. Call it with a state."""

    estimate: Callable[[State], float]
    name: str
    consistent: bool = False  # known, never guessed: weighted A* relies on it
    admissible: bool = False  # likewise: nothing is called optimal without it
    setting: Setting | None = None
    form: Form | None = None
    parts: tuple["Heuristic", ...] = ()  # the heuristics whose maximum this is

    def __post_init__(self) -> None:
        if not callable(self.estimate):
            raise ValueError(f"A Heuristic needs a function, not {brief(self.estimate)}.")

    def __call__(self, state: State) -> float:
        value = self.estimate(state)
        if (type(value) is int or type(value) is float) and value >= 0:
            return value
        return non_negative(value, "The heuristic's value for {}", state)

    def require_goal(self, goal: Any) -> None:
        for part in self.parts or (self,):
            if part.setting and part.setting.goal != goal:
                raise ValueError(
                    f"The heuristic ({part.name}) was made for the goal {brief(part.setting.goal)}"
                    f", but this problem's goal is {brief(goal)}. Take it from this problem."
                )

    def __repr__(self) -> str:
        return f"<heuristic: {self.name}>"


def _zero(state: State) -> int:
    return 0


ZERO = Heuristic(_zero, "zero", consistent=True, admissible=True)


def as_heuristic(h: HeuristicLike, problem: Any = None) -> Heuristic:
    """A function or a mapping as a `Heuristic`. None means `problem.h`, or else zero.

    What is known of a heuristic in one setting is not claimed for a problem with another.
    """
    setting = None if h is None or problem is None else getattr(problem, "goal_and_rules", False)
    if h is None and not isinstance(problem, type):
        h = getattr(problem, "h", None)
    if h is None:
        return ZERO
    if isinstance(h, Heuristic):
        for part in h.parts or (h,):
            if part.form:
                part.form.refresh()
            if setting is not None and part.setting not in (None, setting):
                h = replace(h, consistent=False, admissible=False)
        return h
    if callable(h):
        return Heuristic(h, getattr(h, "__name__", "h"), getattr(h, "consistent", False) is True)
    if hasattr(h, "keys"):
        return Heuristic(partial(_look_up, h), "table")
    raise ValueError(f"h is {brief(h)}; it must be a function of the state, or a mapping.")


def declare_consistent(h: HeuristicLike) -> Heuristic:
    """Promise that `h` is consistent and zero at goals, so that weighted A* need not reopen."""
    return replace(as_heuristic(h), consistent=True, admissible=True, setting=None)


def _look_up(table: Mapping[State, float], state: State) -> float:
    try:
        return table[state]
    except KeyError:
        near = did_you_mean(state, table.keys())
        raise ValueError(f"The heuristic table has no value for {brief(state)}.{near}") from None
