"""Writing a trace."""

from collections import deque
from collections.abc import Callable

from aisearch.search.problem import Node, State, Successor, cheaper
from aisearch.search.trace import Kind, Step, Trace, TraceNode


class Recorder:
    """Turns what happens to a search's nodes into steps."""

    def __init__(
        self, trace: Trace, f: Callable[[Node], float], h: Callable[[State], float]
    ) -> None:
        self.trace, self.steps, self.f, self.h = trace, trace.steps, f, h
        self.records: dict[Node, TraceNode] = {}
        self.best: dict[State, TraceNode] = {}
        self.unclaimed: deque[TraceNode] = deque()

    def step(self, kind: Kind, node: Node, new: list[Node], bound: float | None = None) -> None:
        """A step at `node`, in which the `new` nodes joined the tree."""
        # A climb may start at the end of a random walk, whose nodes need records too.
        for each in node.lineage() if kind == "start" else new:
            self.records[each] = self._record(each)
        self.steps.append(Step(kind, self.records[node], [self.records[n] for n in new], bound))

    def expand(self, node: Node, successors: list[Successor]) -> None:
        """A best-first expansion. Each child stands as dropped, until `add` claims it."""
        parent, born, children = self.records[node], len(self.steps), []
        for action, state, cost in successors:
            child, old = Node(state, node.g + cost, node, action), self.best.get(state)
            record = TraceNode(child, parent, old.h if old else self.h(state), self.f(child), born)
            skipped = self.trace.duplicates == "skip" and old and cheaper(child.g, old.g)
            record.fate, record.left = "skipped" if skipped else "duplicate", born
            children.append(record)
        self.unclaimed = deque(children)
        self.take("expand", node, children)

    def take(self, kind: Kind, node: Node, children: list[TraceNode]) -> None:
        """`node` has left the frontier."""
        self.records[node].left = len(self.steps)
        self.steps.append(Step(kind, self.records[node], children))

    def add(self, node: Node) -> None:
        """`node` has joined the frontier."""
        if node.parent is None:
            self.step("start", node, [node])
            self.unclaimed.append(self.records[node])
        record = self.unclaimed.popleft()
        while record.state is not node.state or record.g != node.g:
            record = self.unclaimed.popleft()
        record.fate, record.left = "new", None
        if (old := self.best.get(node.state)) and self.trace.duplicates != "tree":
            record.fate = "better" if old.left is None else "reopened"
            old.left = record.born if old.left is None else old.left
        self.records[node] = self.best[node.state] = record

    def _record(self, node: Node) -> TraceNode:
        parent = self.records[node.parent] if node.parent else None
        return TraceNode(node, parent, self.h(node.state), self.f(node), len(self.steps))
