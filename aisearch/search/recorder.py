"""Writing a trace."""

from collections import deque
from collections.abc import Callable
from operator import attrgetter

from aisearch.search.frontier import priority
from aisearch.search.problem import Action, Node, State, Successor, cheaper
from aisearch.search.trace import Kind, Step, Trace, TraceNode


class Recorder:
    """Turns what happens to a search's nodes into steps."""

    def __init__(
        self, trace: Trace, f: Callable[[Node], float], h: Callable[[State], float]
    ) -> None:
        self.trace, self.steps, self.f, self.h = trace, trace.steps, f, h
        if trace.weight is not None:  # a record has its h, which need not be worked out again
            weighted = priority(attrgetter("h"), trace.weight)
            self.f = lambda record: weighted(record, record.g)
        self.records: dict[Node, TraceNode] = {}
        self.best: dict[State, TraceNode] = {}
        self.unclaimed: deque[TraceNode] = deque()

    def step(self, kind: Kind, node: Node, new: list[Node], bound: float | None = None) -> None:
        """A step at `node`, in which the `new` nodes joined the tree."""
        # A climb may start at the end of a random walk, whose nodes need records too.
        for each in node.lineage() if kind == "start" else new:
            parent = self.records[each.parent] if each.parent else None
            self.records[each] = self._record(each.state, each.g, parent, each.action)
        self.steps.append(Step(kind, self.records[node], [self.records[n] for n in new], bound))

    def expand(self, node: Node, successors: list[Successor]) -> None:
        """A best-first expansion. Each child stands as dropped, until `add` claims it."""
        parent = self.records[node]
        children = [self._record(s, node.g + cost, parent, a) for a, s, cost in successors]
        for child in children:
            old = self.best.get(child.state)
            skipped = self.trace.duplicates == "skip" and old and cheaper(child.g, old.g)
            child.fate, child.left = "skipped" if skipped else "duplicate", child.born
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

    def _record(self, state: State, g: float, parent: Node | None, action: Action) -> TraceNode:
        h = old.h if (old := self.best.get(state)) else self.h(state)
        record = TraceNode(state, g, parent, action, h, len(self.steps))
        record.f = self.f(record)
        return record
