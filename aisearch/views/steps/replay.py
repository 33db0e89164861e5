"""A trace, indexed so that any step of a long search can be looked up at once."""

import math
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np

from aisearch.search.result import Result, SearchLimitError
from aisearch.search.trace import TIE_SIGNS, Trace, TraceNode
from aisearch.search.wording import label
from aisearch.views.draw.routes import is_labelled
from aisearch.views.draw.states import LONGEST_NAME
from aisearch.views.markup import shorten

MOST_REPLAYED = 2_000_000  # nodes; more than the default memory budget lets a trace hold


def trace_of(subject: Any) -> Trace:
    """The trace of a result, or of the partial result in a `SearchLimitError`."""
    subject = subject.result if isinstance(subject, SearchLimitError) else subject
    if isinstance(subject, Result):
        if reason := getattr(subject.problem, "unsolvable", None):
            raise ValueError(f"No search took place. {reason}")
        if subject.trace is not None and subject.generated > MOST_REPLAYED:
            raise ValueError(
                f"This search generated {subject.generated:,} nodes, and at most "
                f"{MOST_REPLAYED:,} can be replayed. `draw` shows how it ended."
            )
        subject = subject.trace
    if not isinstance(subject, Trace) or not subject.steps:
        raise ValueError("This needs the result of a traced search: astar(problem, trace=True).")
    return subject


class Replay:
    """The nodes of a trace, with the steps at which each was generated, taken and expanded.

    IDA*'s iterations and a climber's restarts are *rounds*: each grows a tree of its own.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace, self.steps, self.style = trace, trace.steps, trace.style
        self.last = len(self.steps) - 1
        weight = math.inf if self.style == "climbing" else trace.weight
        self.letter = "g" if weight == 0 else "h" if weight == math.inf else "f"  # the priority
        self.nodes = trace.nodes()
        self.expanded_at = {s.node: n for n, s in enumerate(self.steps) if s.kind == "expand"}
        self.round_starts = [
            n
            for n, step in enumerate(self.steps)
            if step.kind == "start" or (self.style == "depth_first" and step.node.parent is None)
        ]
        self.children: dict[TraceNode, list[TraceNode]] = defaultdict(list)
        for node in self.nodes:
            if node.parent is not None:
                self.children[node.parent].append(node)  # type: ignore[index]
        never = len(self.steps)
        self._born = np.array([node.born for node in self.nodes])
        self._left = np.array([never if n.left is None else n.left for n in self.nodes])
        self._expanded = np.array([self.expanded_at.get(node, never) for node in self.nodes])
        sign = TIE_SIGNS[trace.tie_break]
        keys = [(node.f, sign * node.g) for node in self.nodes]
        self.ranking = np.array(sorted(range(len(keys)), key=keys.__getitem__))

    def name(self, node: TraceNode) -> str:
        return shorten(label(self.trace.problem, node.state), LONGEST_NAME)

    def round(self, step: int) -> range:
        """The steps of the round that `step` belongs to."""
        number = bisect_right(self.round_starts, step)
        end = self.round_starts[number] if number < len(self.round_starts) else len(self.steps)
        return range(self.round_starts[number - 1], end)

    def generated(self, first: int, last: int) -> range:
        """Where in `nodes` those stand that the steps from `first` to `last` generated."""
        return range(*np.searchsorted(self._born, [first, last + 1]))

    def held(self, step: int, most: int) -> tuple[list[TraceNode], int]:
        """The first of `Trace.frontier(step)`, or the last of a path; and how many there are."""
        if self.style == "best_first":
            waiting = self.ranking[self._waiting(step)[self.ranking]]
            return [self.nodes[index] for index in waiting[:most]], len(waiting)
        nodes = self.trace.frontier(step)
        return nodes[-most:] if self.style == "depth_first" else nodes[:most], len(nodes)

    def layers(self, step: int) -> dict[str, np.ndarray]:
        """Where in `nodes` the nodes of each role stand. Later roles are drawn on top."""
        first = self.round(step).start
        expanded = np.flatnonzero((self._expanded >= first) & (self._expanded <= step))
        if self.style == "best_first":
            return {"expanded": expanded, "frontier": np.flatnonzero(self._waiting(step))}
        seen = np.array(self.generated(first, step), dtype=int)
        if self.style == "depth_first":
            return {"dropped": seen, "expanded": expanded}
        in_sight = seen[(self._born[seen] == step) & (step > first)]
        return {"dropped": seen, "frontier": in_sight, "expanded": expanded}

    def state_layers(self, step: int) -> dict[str, Any]:
        """The states of each role, for a drawing's `show`. A large map gets their indices."""
        problem, layers = self.trace.problem, self.layers(step)
        if is_labelled(problem):
            return {role: [self.nodes[n].state for n in some] for role, some in layers.items()}
        return {role: self._cells[some] for role, some in layers.items()}

    @cached_property
    def _cells(self) -> np.ndarray:
        return self.trace.problem.map.indices([node.state for node in self.nodes])

    def role(self, node: TraceNode, step: int) -> str:
        """The colour of a node of the tree, after `step`."""
        if node is self.steps[step].node and self.steps[step].kind != "start":
            return "current"
        if self.expanded_at.get(node, step + 1) <= step:
            return "expanded"
        if self.style == "best_first":
            return "frontier" if node.left is None or node.left > step else "dropped"
        if self.style == "depth_first":
            return "goal" if self.steps[node.born].kind == "goal" else "dropped"
        return "frontier" if node.born == step else "dropped"

    def _waiting(self, step: int) -> np.ndarray:
        return (self._born <= step) & (self._left > step)
