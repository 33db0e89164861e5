"""What a search takes: a problem, and the numbers that it may hand over."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Protocol

State = Any  # anything hashable
Action = Any
Successor = tuple[Action, State, float]

NOISE = 1e-12


class Problem(Protocol):
    """Any object with these three will do.

    It may also have `h`, its default heuristic; `label(state)`, a state's name for people; and
    `unsolvable`, the reason if it is known to have no solution.
    """

    initial: State

    def is_goal(self, state: State) -> bool: ...

    def successors(self, state: State) -> Iterable[Successor]: ...


class Node:
    """A state, and the path that led to it, whose cost is g."""

    __slots__ = ("action", "g", "parent", "state")

    def __init__(
        self, state: State, g: float = 0, parent: "Node | None" = None, action: Action = None
    ) -> None:
        self.state = state
        self.g = g
        self.parent = parent
        self.action = action

    def lineage(self) -> list[Any]:
        """The nodes from the start to this one."""
        nodes = []
        node: Node | None = self
        while node is not None:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]


def cheaper(cost: float, other: float) -> bool:
    """Is `cost` below `other` by more than the rounding of floats?

    >>> cheaper(0.3, 0.1 + 0.2), cheaper(10**18, 10**18 + 1)
    (False, True)
    """
    return cost < other and not (isinstance(other - cost, float) and other - cost <= NOISE * cost)


def is_stock(owner: Any, rules: tuple[str, ...] = ("successors", "is_goal")) -> bool:
    """Are these methods still the ones that this package wrote?

    Kernels, caches and claims of consistency all rest on that. Where the methods read something
    else that a user could change, their owner vouches for it with `unedited()`.
    """
    kind, own = type(owner), getattr(owner, "__dict__", ())
    for name in rules:
        if name in own or not _is_ours(getattr(kind, name, None)):
            return False
    return owner.unedited() if hasattr(owner, "unedited") else True


@cache
def _is_ours(function: Any) -> bool:
    # Not by `__module__`, which a decorator copies to the user's wrapper.
    return getattr(function, "__globals__", {}).get("__name__", "").startswith("aisearch.domains.")
