"""The frontier of a best-first search, and the kind that keeps a trace."""

from collections import deque
from collections.abc import Callable, Iterator
from heapq import heappop, heappush

from aisearch.search.problem import Node, State, Successor, cheaper
from aisearch.search.trace import TIE_SIGNS, Step, Trace, TraceNode

Priority = Callable[[State, float], float]


class Frontier(set[Node]):
    """The nodes that wait to be expanded. `take` gives the one with the lowest f.

    Nodes of equal rank share a queue, first in, first out. So states are never compared, and
    where ties are common the heap stays small.
    """

    __slots__ = ("arrivals", "f", "heap", "queues", "sign")

    def __init__(self, f: Priority, tie_break: str) -> None:
        self.f, self.sign = f, TIE_SIGNS[tie_break]
        self.queues: dict[tuple[float, float], list[Node]] = {}
        self.heap: list[tuple[float, float, Iterator[Node]]] = []
        self.arrivals = 0

    def put(self, node: Node) -> None:
        rank = self.f(node.state, node.g), self.sign * node.g
        queue = self.queues.get(rank)
        if queue is None:
            self.queues[rank] = queue = []
            heappush(self.heap, (rank[0], rank[1], iter(queue)))
        queue.append(node)
        self.add(node)
        self.arrivals += 1

    def take(self) -> Node:
        while True:
            for node in self.heap[0][2]:  # goes on from where the last call stopped
                if node in self:  # a removed node lingers in its queue
                    self.discard(node)
                    return node
            del self.queues[heappop(self.heap)[:2]]


class RecordingFrontier(Frontier):
    """A frontier that writes what passes through it into a trace."""

    def __init__(
        self, order: Priority, trace: Trace, f: Priority, h: Callable[[State], float]
    ) -> None:
        super().__init__(order, trace.tie_break)
        self.steps, self.shown_f, self.h = trace.steps, f, h
        self.tree_search = trace.duplicates == "tree"
        self.records: dict[Node, TraceNode] = {}
        self.best: dict[State, TraceNode] = {}
        self.unclaimed: deque[TraceNode] = deque()

    def put(self, node: Node) -> None:
        super().put(node)
        if node.parent is None:
            record = self._record(node, None)
            self.steps.append(Step("start", record, [record]))
        else:
            record = self.unclaimed.popleft()
            while record.state is not node.state or record.g != node.g:
                record = self.unclaimed.popleft()
        record.fate, record.left = "new", None
        old = self.best.get(node.state)
        if old is not None and not self.tree_search:
            record.fate = "better" if old.left is None else "reopened"
            old.left = record.born if old.left is None else old.left
        self.records[node] = self.best[node.state] = record

    def take(self) -> Node:
        self.taken = super().take()
        return self.taken

    def note_expansion(self, successors: list[Successor]) -> None:
        """Record every child as dropped, until `put` claims it."""
        parent = self.records[self.taken]
        children = []
        for action, state, cost in successors:
            child = self._record(Node(state, parent.g + cost, None, action), parent)
            old = self.best.get(state)
            skipped = old is not None and old.left is not None and cheaper(child.g, old.g)
            child.fate, child.left = "skipped" if skipped else "duplicate", child.born
            children.append(child)
        self.unclaimed = deque(children)
        parent.left = len(self.steps)
        self.steps.append(Step("expand", parent, children))

    def note_goal(self) -> None:
        goal = self.records[self.taken]
        goal.left = len(self.steps)
        self.steps.append(Step("goal", goal))

    def _record(self, node: Node, parent: TraceNode | None) -> TraceNode:
        f = self.shown_f(node.state, node.g)
        return TraceNode(node, parent, self.h(node.state), f, len(self.steps))
