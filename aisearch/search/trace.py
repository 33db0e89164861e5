"""The record of a search, which the views replay."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from aisearch.search.problem import Action, Node, State, rounded

TIE_SIGNS = {"high_g": -1, "low_g": 1, "fifo": 0}

# "better" replaced a costlier node on the frontier. The last two were dropped: "duplicate" is
# no cheaper than a known path, and "skipped" is cheaper, but its state is not reopened.
Fate = Literal["new", "better", "reopened", "duplicate", "skipped"]
Kind = Literal["start", "expand", "goal", "cutoff", "duplicate", "stuck"]


class TraceNode(Node):
    """A node of the search tree: with h and f, its fate, and its time on the frontier."""

    __slots__ = ("born", "f", "fate", "h", "left")

    def __init__(
        self, state: State, g: float, parent: Node | None, action: Action, h: float, born: int
    ) -> None:
        Node.__init__(self, state, g, parent, action)
        self.h, self.f = h, math.nan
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


@dataclass(repr=False, eq=False)
class Trace:
    """Every step of one search.

    A best-first trace is "start", an "expand" for each expansion, and "goal". A depth-first trace
    has a step for each node as it is generated. A climb has "start", "expand" for each look round,
    and ends on "stuck" or "goal", once for each restart.
    """

    problem: Any
    algorithm: str
    style: Literal["best_first", "depth_first", "climbing"]
    weight: float | None = None  # f = g + weight × h; None if f is something else
    by_depth: bool = False  # f is the number of moves
    tie_break: str = "fifo"
    duplicates: str | None = None
    goal_test: str = "expansion"
    h: Callable[[State], float] | None = None

    @cached_property
    def steps(self) -> list[Step]:
        return []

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
            return sorted(self.steps[step].generated, key=lambda node: rounded(node.f))
        waiting = [node for node in self.nodes(step) if node.left is None or node.left > step]
        sign = TIE_SIGNS[self.tie_break]
        return sorted(waiting, key=lambda node: (rounded(node.f), sign * rounded(node.g)))

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        return f"<trace of {self.algorithm}>"
