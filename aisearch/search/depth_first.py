"""The stack under IDA* and branch and bound: depth-first order with no recursion."""

from collections.abc import Callable, Iterator
from typing import Any

from aisearch.search.budget import Budget
from aisearch.search.problem import Node, State
from aisearch.search.result import Result
from aisearch.search.successors import checked_successors
from aisearch.search.trace import Kind, Step, TraceNode
from aisearch.search.validation import require_hashable


class Stack:
    """Yields nodes depth-first. The search goes below a node only if it is passed to `expand`.

    The move back to the parent is never produced, and a node that closes a cycle is counted
    but not yielded. A problem with `check_cycles = False` waives the second rule.
    """

    def __init__(
        self,
        problem: Any,
        result: Result,
        budget: Budget,
        h: Callable[[State], float],
        f: Callable[[Node], float],
    ) -> None:
        self.result, self.budget, self.h, self.f = result, budget, h, f
        self.start = Node(problem.initial)
        self.successors = checked_successors(problem)
        self.check_cycles = getattr(problem, "check_cycles", True)
        self.bound: float | None = None  # for the trace
        self.stored = 0  # nodes that the search keeps besides the path, for the budget
        self._levels: list[Iterator[Node]] = []
        self._path: list[Node] = []
        self._on_path: set[State] = set()
        self._records: list[TraceNode] = []
        result.generated = 1

    def walk(self, bound: float | None = None) -> Iterator[Node]:
        """Begin at the start."""
        self.bound, self._levels = bound, [iter([self.start])]
        self._path.clear()
        self._on_path.clear()
        result, levels = self.result, self._levels
        while levels:
            node = next(levels[-1], None)
            if node is None:
                levels.pop()
                if self._path:
                    self._on_path.discard(self._path.pop().state)
                continue
            result.generated += node is not self.start
            result.max_frontier = max(result.max_frontier, len(levels))
            if result.trace is not None:
                self._record(node, result.trace.steps)
            if self.check_cycles and self._closes_cycle(node.state):
                self.note("duplicate")
            else:
                yield node

    def expand(self, node: Node, best_first: bool = False) -> None:
        """Go below `node` next: to its children in their own order, or lowest f first."""
        traced = 0 if self.result.trace is None else self.result.generated
        self.budget.check(self.result, len(self._levels) + self.stored + traced)
        parent = node.parent
        children = [
            Node(state, node.g + cost, node, action)
            for action, state, cost in self.successors(node.state)
            if parent is None or state != parent.state
        ]
        if best_first:
            children.sort(key=self.f)
        self.result.expanded += 1
        self.note("expand")
        self._levels.append(iter(children))
        self._path.append(node)
        if self.check_cycles:
            self._on_path.add(node.state)

    def note(self, kind: Kind) -> None:
        """Tell the trace what became of the last node. Unless told, it was cut off."""
        if self.result.trace is not None:
            self.result.trace.steps[-1].kind = kind

    def _closes_cycle(self, state: State) -> bool:
        require_hashable(state)
        return state in self._on_path

    def _record(self, node: Node, steps: list[Step]) -> None:
        del self._records[len(self._path) :]
        parent = self._records[-1] if self._records else None
        record = TraceNode(node, parent, self.h(node.state), self.f(node), len(steps))
        self._records.append(record)
        steps.append(Step("cutoff", record, [record], self.bound))
