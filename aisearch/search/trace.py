"""The record of a search, which the views replay."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from aisearch.search.problem import Node, State

TIE_SIGNS = {"high_g": -1, "low_g": 1, "fifo": 0}

# "better" replaced a costlier node on the frontier. The last two were dropped: "duplicate" is
# no cheaper than a known path, and "skipped" is cheaper, but its state is not reopened.
Fate = Literal["new", "better", "reopened", "duplicate", "skipped"]
Kind = Literal["start", "expand", "goal", "cutoff", "duplicate", "stuck"]


class TraceNode(Node):
    """A node of the search tree: with h and f, its fate, and its time on the frontier."""

    __slots__ = ("born", "f", "fate", "h", "left")

    def __init__(
        self, node: Node, parent: "TraceNode | None", h: float, f: float, born: int
    ) -> None:
        self.state, self.g, self.action = node.state, node.g, node.action
        self.parent, self.h, self.f = parent, h, f
        self.fate: Fate = "new"
        self.born = born  # the step that generated it
        self.left: int | None = None  # the step that took, replaced or dropped it

    def __repr__(self) -> str:
        return f"<{self.state!r}: g={self.g}, h={self.h}, f={self.f}>"


@dataclass(slots=True)
class Step:
    """One thing that happened to one node, and the nodes that it added to the tree."""

    kind: Kind
    node: TraceNode
    generated: list[TraceNode] = field(default_factory=list)
    bound: float | None = None  # of IDA*'s iteration, or branch and bound's best so far


class Trace:
    """Every step of one search.

    A best-first trace is "start", an "expand" for each expansion, and "goal". A depth-first trace
    has a step for each node as it is generated. A climb has "start", "expand" for each look round,
    and ends on "stuck" or "goal", once for each restart.
    """

    def __init__(
        self,
        problem: Any,
        algorithm: str,
        style: Literal["best_first", "depth_first", "climbing"],
        *,
        weight: float | None = None,  # f = g + weight × h; None if f is something else
        tie_break: str = "fifo",
        duplicates: str | None = None,
        goal_test: str = "expansion",
    ) -> None:
        self.problem, self.algorithm, self.style = problem, algorithm, style
        self.weight, self.tie_break = weight, tie_break
        self.duplicates, self.goal_test = duplicates, goal_test
        self._steps: list[Step] = []

    @property
    def steps(self) -> list[Step]:
        return self._steps

    @property
    def order(self) -> Sequence[State]:
        """The states in the order of their expansion."""
        return [step.node.state for step in self.steps if step.kind == "expand"]

    @property
    def reached(self) -> Sequence[State]:
        """Each generated state, once."""
        return list(dict.fromkeys(node.state for node in self.nodes()))

    def nodes(self, step: int = -1) -> list[TraceNode]:
        """The search tree after `step`, in the order of generation."""
        steps = self.steps[: step + 1 or None]
        return [node for done in steps for node in done.generated]

    def frontier(self, step: int) -> list[TraceNode]:
        """What the search holds after `step`.

        That is the frontier, lowest f first; or the current path of a depth-first search; or
        the neighbours that a climber sees, best first.
        """
        step = range(len(self.steps))[step]
        if self.style == "depth_first":
            return self.steps[step].node.lineage()
        if self.style == "climbing":
            return sorted(self.steps[step].generated, key=lambda node: node.f)
        waiting = [node for node in self.nodes(step) if node.left is None or node.left > step]
        sign = TIE_SIGNS[self.tie_break]
        return sorted(waiting, key=lambda node: (node.f, sign * node.g))

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        return f"<trace of {self.algorithm}>"
