"""A trace, indexed so that any step of a long search can be looked up at once."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from operator import attrgetter
from typing import Any

import numpy as np

from aisearch.search.heuristic import ZERO
from aisearch.search.problem import State, rounded
from aisearch.search.result import Result, SearchLimitError
from aisearch.search.trace import TIE_SIGNS, Trace, TraceNode
from aisearch.support.wording import label, number_text
from aisearch.views.draw.names import short_names
from aisearch.views.draw.routes import is_labelled
from aisearch.views.markup import printable
from aisearch.watching.tracing import WatchedTrace

MOST_REPLAYED = 2_000_000  # nodes; more than the default memory budget lets a trace hold
LONGEST_SUM = 14  # characters of f = g + h, if there are decimals

# What each kind of search holds, and what the colours of its other nodes mean.
LOOKS = {
    "best_first": ("Frontier", {"frontier": "frontier", "dropped": "dropped"}),
    "depth_first": ("Nodes on the path", {"dropped": "cut off or dropped"}),
    "climbing": ("Neighbours", {"frontier": "neighbour", "dropped": "passed over"}),
    "watched": ("Generated, not yet expanded", {"frontier": "generated", "dropped": "no cheaper"}),
}


def trace_of(subject: Any) -> Trace:
    """The trace of a result, or of the partial result in a `SearchLimitError`."""
    subject = subject.result if isinstance(subject, SearchLimitError) else subject
    if isinstance(subject, Result):
        if not subject.generated:
            raise ValueError(f"No search took place. {subject.reason}")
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
        self.watched = isinstance(trace, WatchedTrace)
        weight = math.inf if self.style == "climbing" else 0 if self.watched else trace.weight
        self.letter = "g" if weight == 0 else "h" if weight == math.inf else "f"  # the priority
        self.letter = "depth" if trace.by_depth else self.letter
        self.holding, keys = LOOKS["watched" if self.watched else self.style]
        path = "path returned" if self.watched else "path to the current node"
        self.keys = {"current": "current", "expanded": "expanded", **keys, "path": path}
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
        self.ranking = np.arange(len(self.nodes))
        if not self.watched:  # whose order is not known
            f, g = (_ranks(list(map(attrgetter(part), self.nodes))) for part in "fg")
            self.ranking = np.lexsort((TIE_SIGNS[trace.tie_break] * g, f))

    @cached_property
    def columns(self) -> dict[str, Callable[[TraceNode], str]]:
        """What a table says of a node: only what the search knew, or was seen to know."""
        fields = {"g": "g", "h": "h", "f": "f"}
        if self.watched:
            asked = any(not math.isnan(node.h) for node in self.nodes)
            fields = {"cheapest seen": "g"} | ({"h": "h"} if asked else {})
        elif self.trace.by_depth:
            fields = {"g": "g", "depth": "f"}
        elif self.style == "climbing":
            fields = {"value": "f"}
        return {header: partial(_field_text, field) for header, field in fields.items()}

    def names(self, nodes: Sequence[TraceNode], most: int = 60) -> dict[TraceNode, str]:
        """A name of one line for each, which tells it from the others and from its parent."""
        related = [*nodes, *(node.parent for node in nodes if node.parent)]
        labels = (label(self.trace.problem, node.state) for node in related)
        lines = (" / ".join(printable(words).strip().split("\n")) for words in labels)
        return dict(zip(nodes, short_names(lines, most), strict=False))

    def priority(self, node: TraceNode) -> float:
        return node.g if self.watched else node.f

    def note(self, node: TraceNode) -> str:
        return f"{self.letter}={number_text(self.priority(node))}"

    def caption(self, node: TraceNode) -> str:
        """What a tree says under a node."""
        if self.trace.weight == 1:
            f, g, h = map(number_text, (node.f, node.g, node.h))
            if "." not in f + g + h or len(f + g + h) <= LONGEST_SUM:
                return f"{f}={g}+{h}"
        return number_text(node.f) if self.style == "climbing" else self.note(node)

    def estimates(self, states: Iterable[State]) -> Iterator[tuple[State, float]]:
        """The h of each state, if the search had one and it has a value there."""
        h = self.trace.h
        for state in () if h is None or h is ZERO else states:
            with suppress(Exception):  # the search itself may never have asked
                yield state, float(h(state))  # type: ignore[misc]

    def path(self, step: int) -> list[TraceNode]:
        """The nodes from the start to the current one. A watched search shows only its answer."""
        unknown = self.watched and self.steps[step].kind != "goal"
        return [] if unknown else self.steps[step].node.lineage()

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


def _field_text(field: str, node: TraceNode) -> str:
    value = getattr(node, field)
    return "?" if value != value else number_text(value)


def _ranks(values: list[float]) -> np.ndarray:
    """The place of each value among them all. Those that tie share one."""
    keys = {value: rounded(value) for value in set(values)}
    places = {key: place for place, key in enumerate(sorted(set(keys.values())))}
    return np.fromiter(map(places.__getitem__, map(keys.__getitem__, values)), int, len(values))
