"""What a depth-first search remembers."""

import math

from aisearch.search.monitor import Monitor
from aisearch.search.problem import Node, State, cheaper


class Stack(list[Node]):
    """The nodes that wait, the newest on top; and the path to the node that was popped last.

    With `duplicates="tree"` that is all. "skip" and "reopen" also keep each expanded state.
    """

    def __init__(self, monitor: Monitor, duplicates: str = "tree") -> None:
        self.monitor, self.duplicates = monitor, duplicates
        self.check_cycles = getattr(monitor.problem, "check_cycles", True)
        self.start = Node(monitor.initial)
        self.bound: float | None = None  # for the trace
        self.path: list[State] = []
        self.on_path: set[State] = set()
        self.cost_to_beat: dict[State, float] = {}

    def pop(self) -> Node:  # type: ignore[override]
        """A node counts as generated from here on, and as cut off unless more happens to it."""
        node = super().pop()
        while len(self.path) > node.depth:  # backtrack
            self.on_path.discard(self.path.pop())
        self.monitor.met("cutoff", node, [node], node.depth + 1, self.bound)
        return node

    def is_repeat(self, node: Node) -> bool:
        """Does the node close a cycle, or was its state expanded by a path that is as good?"""
        repeat = self.check_cycles and node.state in self.on_path
        if self.cost_to_beat:
            repeat = repeat or not cheaper(node.g, self.cost_to_beat.get(node.state, math.inf))
        if repeat:
            self.monitor.note("duplicate")
        return repeat

    def children(self, node: Node) -> list[Node]:
        """Expand a node. The move back to its parent is left out."""
        children = self.monitor.children(node, stored=node.depth + 1 + len(self.cost_to_beat))
        self.monitor.note("expand")
        self.path.append(node.state)
        self.on_path.add(node.state)
        if self.duplicates != "tree":
            self.monitor.result.reopened += node.state in self.cost_to_beat
            self.cost_to_beat[node.state] = node.g if self.duplicates == "reopen" else -math.inf
        parent = node.parent
        return [child for child in children if parent is None or child.state != parent.state]
