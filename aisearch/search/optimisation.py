"""Problems that ask for a best state, not for a path."""

import random
from collections.abc import Iterable
from decimal import Decimal
from numbers import Real
from typing import Any, Protocol

from aisearch.search.problem import State
from aisearch.search.wording import brief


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


def checked_value(value: Any, state: State, what: str = "The value of") -> Any:
    """A value may be negative, but it must be a number."""
    if not isinstance(value, (int, float, Real, Decimal)) or value != value:
        raise ValueError(f"{what} {brief(state)} is {brief(value)}; it must be a number.")
    return value


def checked_states(states: Any, method: str, state: State) -> Iterable[State]:
    if not isinstance(states, Iterable):
        raise ValueError(f"{method}({brief(state)}) returned {brief(states)}, not some states.")
    return states
