"""What a best-first search remembers: its frontier, and the states that it has reached."""

import math
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from typing import Any

from aisearch.search.problem import Node, State, rounded
from aisearch.search.trace import TIE_SIGNS

Priority = Callable[[State, float], float]


def priority(h: Callable[[State], float], weight: float) -> Priority:
    """f(state, g) = g + weight × h(state), with its limits at both ends."""
    if weight == 0:
        return lambda state, g: g
    if weight == math.inf:
        return lambda state, g: h(state)
    return lambda state, g: g + weight * h(state)


class Frontier(dict[Any, Node]):
    """The nodes that wait to be expanded, one for each state. `take` gives the lowest f.

    Nodes of equal rank share a queue, first in, first out. So states are never compared, and
    where ties are common the heap stays small.
    """

    __slots__ = ("arrivals", "f", "heap", "listener", "queues", "sign", "taken", "tree")

    def __init__(self, f: Priority, tie_break: str, tree: bool = False) -> None:
        self.f, self.sign = f, TIE_SIGNS[tie_break]
        self.tree = tree  # tree search keeps every node, even two of one state
        self.queues: dict[tuple[float, float], list[Node]] = {}
        self.heap: list[tuple[float, float, Iterator[Node]]] = []
        self.listener: Callable[[Node], None] | None = None
        self.arrivals = 0

    def add(self, node: Node) -> None:
        """The node takes the place of any that waits with the same state."""
        f, g = self.f(node.state, node.g), self.sign * node.g
        rank = (f, g) if type(f) is type(g) is int else (rounded(f), rounded(g))
        queue = self.queues.get(rank)
        if queue is None:
            self.queues[rank] = queue = []
            heappush(self.heap, (rank[0], rank[1], iter(queue)))
        queue.append(node)
        self[node if self.tree else node.state] = node
        self.arrivals += 1
        if self.listener:
            self.listener(node)

    def take(self) -> Node:
        while True:
            for node in self.heap[0][2]:  # goes on from where the last call stopped
                key = node if self.tree else node.state
                if self.get(key) is node:  # a replaced node lingers in its queue
                    self.taken = self.pop(key)
                    return node
            del self.queues[heappop(self.heap)[:2]]


# `reached` is a dict from each state to the cost to beat. These three are the other policies.


class NeverReopen(dict[State, float]):
    """No path beats that of a state which has left the frontier."""

    def __init__(self, frontier: Frontier) -> None:
        self.frontier = frontier

    def __getitem__(self, state: State) -> float:
        return super().__getitem__(state) if state in self.frontier else -math.inf


class FirstPathStands(dict[State, float]):
    def __getitem__(self, state: State) -> float:
        return -math.inf


class RememberNothing(dict[State, float]):
    def __setitem__(self, state: State, g: float) -> None:
        pass
