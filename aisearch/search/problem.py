"""What a search takes, and the nodes that it makes."""

from collections.abc import Iterable
from typing import Any, Protocol

State = Any  # anything hashable
Action = Any
Successor = tuple[Action, State, float]

NOISE = 1e-12  # the relative error that sums of floats may gather


class Problem(Protocol):
    """Any object with these three will do.

    It may also have `h`, its default heuristic; `label(state)`, a state's name for people; and
    `unsolvable`, the reason if it is known to have no solution.
    """

    initial: State

    def is_goal(self, state: State) -> bool: ...

    def successors(self, state: State) -> Iterable[Successor]: ...


class Node:
    """A state, and the path that led to it, which costs g and has `depth` moves."""

    __slots__ = ("action", "depth", "g", "parent", "state")

    def __init__(
        self, state: State, g: float = 0, parent: "Node | None" = None, action: Action = None
    ) -> None:
        self.state = state
        self.g = g
        self.parent = parent
        self.action = action
        self.depth: int = 0 if parent is None else parent.depth + 1

    def lineage(self) -> list[Any]:
        """The nodes from the start to this one."""
        nodes = [self]
        while nodes[-1].parent is not None:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]


def depth_of(node: Node) -> int:
    """The f of the blind searches."""
    return node.depth


def cheaper(cost: float, other: float) -> bool:
    """Is `cost` below `other` by more than the rounding of floats?

    >>> cheaper(0.3, 0.1 + 0.2), cheaper(10**18, 10**18 + 1)
    (False, True)
    """
    return cost < other and not (isinstance(other - cost, float) and other - cost <= NOISE * cost)


def rounded(value: float) -> float:
    """A float cut to 40 bits, about 12 digits, so that sums which are equal on paper tie.

    >>> 0.1 + 0.7 == 0.4 + 0.4, rounded(0.1 + 0.7) == rounded(0.4 + 0.4)
    (False, True)
    """
    if not isinstance(value, float) or abs(value) >= 2.0**40:
        return value
    scaled = value * (2.0**13 + 1)  # Veltkamp's split
    return scaled - (scaled - value)
