"""Problems that ask for a best state, not for a path."""

import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

from aisearch.search.problem import State, Successor
from aisearch.support.validation import any_number, iterable, require_parts


class Landscape(Protocol):
    """What hill climbing needs. The lower the value, the better the state."""

    initial: State

    def value(self, state: State) -> float: ...

    def neighbours(self, state: State) -> Iterable[State]: ...

    def random_state(self, rng: random.Random) -> State:
        """Needed only for restarts."""


class Branching(Protocol):
    """What branch and bound needs: states that are built up from `root`, one choice at a time."""

    root: State

    def value(self, state: State) -> float: ...

    def is_complete(self, partial: State) -> bool: ...

    def branch(self, partial: State) -> Iterable[State]: ...

    def lower_bound(self, partial: State) -> float:
        """No completion of `partial` has a lower value."""


class Neighbourhood:
    """A `Landscape` as a problem with free moves and no goal."""

    on_each: Callable[[int], None]  # one state may have more neighbours than the budget allows

    def __init__(self, problem: Any, h: Any) -> None:
        _require(problem, h, "initial")
        self.problem, self.initial = problem, problem.initial

    def is_goal(self, state: State) -> bool:
        return False

    def successors(self, state: State) -> Iterator[Successor]:
        neighbours = iterable(self.problem.neighbours(state), "neighbours", state)
        for count, neighbour in enumerate(neighbours):
            self.on_each(count)
            yield None, neighbour, 0

    def value(self, state: State) -> float:
        return any_number(self.problem.value(state), "The value", state)

    def random_state(self, rng: random.Random) -> State:
        if not hasattr(self.problem, "random_state"):
            raise ValueError("Restarts need the problem to have random_state(rng).")
        return self.problem.random_state(rng)


class Choices:
    """A `Branching` problem as a tree of free moves, so that f is its lower bound."""

    check_cycles = False

    def __init__(self, problem: Any, h: Any) -> None:
        _require(problem, h, "root", "is_complete", "lower_bound", "value")
        self.problem, self.initial, self.is_goal = problem, problem.root, problem.is_complete

    def successors(self, partial: State) -> list[Successor]:
        children = iterable(self.problem.branch(partial), "branch", partial)
        return [(None, child, 0) for child in children]

    def estimate(self, partial: State) -> float:
        judge = self.problem.value if self.is_goal(partial) else self.problem.lower_bound
        return any_number(judge(partial), "The value", partial)


def _require(problem: Any, h: Any, *parts: str) -> None:
    if h is not None:
        raise ValueError("This problem brings its own values, so it takes no h.")
    require_parts(problem, *parts)
