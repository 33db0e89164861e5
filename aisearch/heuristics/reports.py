"""What `audit` and `dominates` return, and how it reads."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from aisearch.heuristics.space import StateSpace
from aisearch.search.problem import State
from aisearch.support.wording import PLAIN_SIGNS, counted, label, number_text

T = TypeVar("T")

ANSWERS = {True: "yes", False: "no", None: "not proved"}


class Overestimate(NamedTuple):
    """A state where h is above h*. Unless `exact`, the true h* may be lower still."""

    state: State
    h: float
    h_star: float
    exact: bool

    def describe(self, problem: Any) -> str:
        h, h_star = told_apart(self.h, self.h_star)
        name = label(problem, self.state)
        return f"At {name}, h = {h} but h* {'=' if self.exact else '≤'} {h_star}."


class Inconsistency(NamedTuple):
    """An edge along which h falls by more than the edge costs."""

    state: State
    successor: State
    cost: float
    h: float
    h_successor: float

    def describe(self, problem: Any) -> str:
        h, rest = told_apart(self.h, self.h_successor, plus=self.cost)
        edge = f"{label(problem, self.state)} → {label(problem, self.successor)}"
        return f"On {edge}, h = {h} > {number_text(self.cost)} + {rest} = cost + next h."


class Witness(NamedTuple):
    """A state where two heuristics differ."""

    state: State
    h2: float
    h1: float

    def describe(self, problem: Any) -> str:
        h2, h1 = told_apart(self.h2, self.h1)
        return f"At {label(problem, self.state)}, {h2} against {h1}."


class Examples(Sequence[T]):
    """The cases where `found` is true, smallest `size` first. Each is made when asked for."""

    def __init__(self, found: np.ndarray, size: np.ndarray, make: Callable[[int], T]) -> None:
        numbers = np.flatnonzero(found)
        self.numbers = numbers[np.argsort(size[numbers], kind="stable")]
        self._make = make

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, place: Any) -> Any:
        chosen = self.numbers[place]
        return list(map(self._make, chosen)) if isinstance(place, slice) else self._make(chosen)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        more = [f"… {len(self) - 10:,} more"] * (len(self) > 10)
        return "[" + ",\n ".join([*map(repr, self[:10]), *more]) + "]"


class Finding(NamedTuple):
    """One line of a report, with its smallest example if it has any."""

    title: str
    holds: bool | None
    text: str
    example: Overestimate | Inconsistency | Witness | None = None


@dataclass(frozen=True, eq=False, repr=False)
class SpaceReport:
    """What was found in a state space. A verdict is None if only a part could be checked."""

    problem: Any
    space: StateSpace
    draw: Callable[[Any], Any] | None = field(default=None, kw_only=True)  # it, as pictures

    @property
    def exhaustive(self) -> bool:
        return self.space.exhaustive

    @property
    def states(self) -> int:
        return len(self.space.states)

    def heading(self) -> str:
        raise NotImplementedError

    def findings(self) -> list[Finding]:
        raise NotImplementedError

    def notes(self) -> list[str]:
        if self.exhaustive:
            return [f"Checked the whole reachable space: {counted(self.states, 'state')}."]
        return [
            f"The space is too large to check whole (max_states). This is a part of it, "
            f"{counted(self.states, 'state')}: it can refute a property, but not prove one."
        ]

    def _verdict(self, failures: Sequence[Any]) -> bool | None:
        return False if failures else self.exhaustive or None

    def __repr__(self) -> str:
        lines = [self.heading()]
        for title, holds, text, example in self.findings():
            lines.append(f"  {title}: {ANSWERS[holds]}. {text}".rstrip())
            if example:
                lines.append(f"    {example.describe(self.problem)}")
        return "\n".join([*lines, *(f"  {note}" for note in self.notes())])

    def __str__(self) -> str:
        return repr(self).translate(PLAIN_SIGNS)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(*self.draw(self)) if self.draw else print(self)


@dataclass(frozen=True, eq=False, repr=False)
class Audit(SpaceReport):
    """How one heuristic stands to the true cost-to-go. Failures nearest a goal come first."""

    name: str
    values: np.ndarray  # h, in the order of space.states
    overestimates: Examples[Overestimate]
    inconsistencies: Examples[Inconsistency]
    nonzero_goals: Examples[Overestimate]
    mean_ratio: float  # of h to h*, over the states whose h* is known, positive and finite

    @property
    def admissible(self) -> bool | None:
        """h(n) ≤ h*(n) in every state."""
        return self._verdict(self.overestimates)

    @property
    def consistent(self) -> bool | None:
        """h(n) ≤ cost + h(n') on every edge. With `zero_at_goals`, that implies `admissible`."""
        return self._verdict(self.inconsistencies)

    @property
    def zero_at_goals(self) -> bool | None:
        return self._verdict(self.nonzero_goals)

    def heading(self) -> str:
        return f"Audit of h ({self.name})"

    def findings(self) -> list[Finding]:
        goals, edges = int(self.space.is_goal.sum()), len(self.space.costs)
        return [
            self._finding("admissible", self.overestimates, "h > h* in", self.states, "state"),
            self._finding("consistent", self.inconsistencies, "h drops too far on", edges, "edge"),
            self._finding("zero at goals", self.nonzero_goals, "h > 0 in", goals, "goal"),
        ]

    def notes(self) -> list[str]:
        notes = super().notes()
        if not math.isnan(self.mean_ratio):
            where = "" if self.exhaustive else ", where h* is known"
            notes.insert(0, f"Mean h/h*: {self.mean_ratio:.3f}{where}.")
        if not self.space.is_goal.any():
            scope = "can be reached, so any h is admissible" if self.exhaustive else "was found"
            notes.append(f"No goal {scope}.")
        elif self.exhaustive and (dead := int((self.space.h_star == math.inf).sum())):
            notes.append(f"{counted(dead, 'state')} cannot reach a goal, so h* = ∞ there.")
        return notes

    def _finding(
        self, title: str, failures: Sequence[Any], fault: str, total: int, noun: str
    ) -> Finding:
        if not failures:
            return Finding(title, self._verdict(failures), "")
        text = f"{fault} {len(failures):,} of {counted(total, noun)}."
        return Finding(title, False, text, failures[0])


@dataclass(frozen=True, eq=False, repr=False)
class Dominance(SpaceReport):
    """How h2 stands to h1, with witnesses both ways. It is true if h2 is proved to dominate."""

    names: tuple[str, str]
    higher: Examples[Witness]  # h2 > h1
    lower: Examples[Witness]  # h2 < h1

    @property
    def holds(self) -> bool | None:
        return self._verdict(self.lower)

    def __bool__(self) -> bool:
        return self.holds is True

    def heading(self) -> str:
        return "{} against {}".format(*self.names)

    def findings(self) -> list[Finding]:
        return [
            Finding(
                f"{one} dominates {other}",
                self._verdict(below),
                f"It is lower in {counted(len(below), 'state')}." if below else "",
                below[0] if below else None,
            )
            for (one, other), below in [(self.names, self.lower), (self.names[::-1], self.higher)]
        ]

    def notes(self) -> list[str]:
        equal = self.states - len(self.higher) - len(self.lower)
        return [f"They are equal in {counted(equal, 'state')}.", *super().notes()]


def told_apart(one: float, other: float, plus: float = 0) -> tuple[str, str]:
    """Two numbers as text, in full if rounding would hide that `one` is not `other + plus`."""
    if number_text(one) == number_text(other + plus):
        return str(one), str(other)
    return number_text(one), number_text(other)
