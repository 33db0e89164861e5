"""A heuristic, with what is known about it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from aisearch.search.problem import State
from aisearch.search.validation import non_negative
from aisearch.search.wording import brief, did_you_mean

HeuristicLike = Callable[[State], float] | Mapping[State, float] | None


@dataclass(frozen=True, eq=False, repr=False)
class Heuristic:
    """An estimate of the cost from a state to the nearest goal. Call it with a state."""

    estimate: Callable[[State], float]
    name: str
    consistent: bool = False  # declared, never guessed: weighted A* relies on it
    form: Any = None  # what a kernel needs to compute the same values, if one can
    parts: tuple["Heuristic", ...] = ()  # the heuristics whose maximum this is

    def __post_init__(self) -> None:
        if not callable(self.estimate):
            raise ValueError(f"A Heuristic needs a function, not {brief(self.estimate)}.")

    def __call__(self, state: State) -> float:
        return self.estimate(state)

    def __repr__(self) -> str:
        return f"<heuristic: {self.name}>"

    def checked(self) -> Callable[[State], float]:
        """The estimate as a function that refuses negative values, NaN and non-numbers."""
        estimate = self.estimate

        def h(state: State) -> float:
            value = estimate(state)
            if (type(value) is int or type(value) is float) and value >= 0:
                return value
            return non_negative(value, "The heuristic's value for {}", state)

        return h


def _zero(state: State) -> int:
    return 0


ZERO = Heuristic(_zero, "zero", consistent=True)


def as_heuristic(h: HeuristicLike, problem: Any = None) -> Heuristic:
    """A function or a mapping as a `Heuristic`. None means `problem.h`, or else zero."""
    if h is None:
        h = getattr(problem, "h", None)
    if h is None:
        return ZERO
    if isinstance(h, Heuristic):
        for part in h.parts or (h,):
            if hasattr(part.form, "refresh"):  # it reads files, which may have been damaged
                part.form.refresh()
        return h
    if callable(h):
        return Heuristic(h, getattr(h, "__name__", "h"), getattr(h, "consistent", False) is True)
    if hasattr(h, "keys"):
        return Heuristic(partial(_look_up, h), "table")
    raise ValueError(f"h is {brief(h)}; it must be a function of the state, or a mapping.")


def declare_consistent(h: HeuristicLike) -> Heuristic:
    """Promise that `h` is consistent, so that weighted A* need not reopen. `audit` can tell."""
    return replace(as_heuristic(h), consistent=True)


def _look_up(table: Mapping[State, float], state: State) -> float:
    try:
        return table[state]
    except KeyError:
        near = did_you_mean(state, table.keys())
        raise ValueError(f"The heuristic table has no value for {brief(state)}.{near}") from None
