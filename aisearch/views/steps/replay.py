"""A trace, indexed so that any step of a long search can be looked up at once."""

import math
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from operator import attrgetter
from typing import Any

import numpy as np

from aisearch.search.problem import rounded
from aisearch.search.result import Result, SearchLimitError
from aisearch.search.trace import TIE_SIGNS, Trace, TraceNode
from aisearch.support.wording import label, number_text
from aisearch.views.draw.names import short_names
from aisearch.views.markup import printable
from aisearch.watching.tracing import WatchedTrace

MOST_REPLAYED = 2_000_000  # nodes; more than the default memory budget lets a trace hold
LONGEST_SUM = 14  # characters of f = g + h, if there are decimals
NEVER = 2**30  # as a step
LETTERS: dict[Any, str] = {0: "g", math.inf: "h"}  # of the priority, by the weight of h

# What each kind of search holds, and what the colours of its other nodes mean.
LOOKS = {
    "best_first": ("Frontier", {"frontier": "frontier", "dropped": "dropped"}),
    "depth_first": ("Nodes on the path", {"dropped": "cut off or dropped"}),
    "climbing": ("Neighbours", {"frontier": "neighbour", "dropped": "passed over"}),
    "watched": ("Generated, not yet expanded", {"frontier": "generated", "dropped": "no cheaper"}),
}
# For how many steps a new node waits, unless the trace says when it left.
WAITS = {"best_first": NEVER, "depth_first": 0, "climbing": 1}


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
    """The nodes of a trace. Each is generated, waits, and then is expanded or dropped.

    IDA*'s iterations and a climber's restarts are *rounds*: each grows a tree of its own.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace, self.steps, self.style = trace, trace.steps, trace.style
        self.problem, self.nodes, self.last = trace.problem, trace.nodes(), len(trace) - 1
        self.watched = isinstance(trace, WatchedTrace)
        self.holding, keys = LOOKS["watched" if self.watched else self.style]
        path = "path returned" if self.watched else "path to the current node"
        self.keys = {"current": "current", "expanded": "expanded", **keys, "path": path}
        self.round_starts = [
            number
            for number, step in enumerate(self.steps)
            if step.kind == "start" or (self.style == "depth_first" and step.node.parent is None)
        ]
        self._expansions = {s.node: n for n, s in enumerate(self.steps) if s.kind == "expand"}
        wait = WAITS[self.style]
        self._born = _array(node.born for node in self.nodes)
        self._left = _array(n.born + wait if n.left is None else n.left for n in self.nodes)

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
        return dict(zip(nodes, short_names(map(self.name, related), most), strict=False))

    def name(self, node: Any) -> str:
        return printable(label(self.problem, node.state)).strip().replace("\n", " / ")

    def priority(self, node: TraceNode) -> float:
        return node.g if self.watched else node.f

    def note(self, node: TraceNode) -> str:
        """What a map says beside a node."""
        weight = math.inf if self.style == "climbing" else 0 if self.watched else self.trace.weight
        letter = "d" if self.trace.by_depth else LETTERS.get(weight, "f")
        return f"{letter}={number_text(self.priority(node))}"

    def caption(self, node: TraceNode) -> str:
        """What a tree says under a node."""
        if self.trace.by_depth:
            return f"depth={node.f}"
        if self.trace.weight == 1:
            f, g, h = map(number_text, (node.f, node.g, node.h))
            if "." not in f + g + h or len(f + g + h) <= LONGEST_SUM:
                return f"{f}={g}+{h}"
        return number_text(node.f) if self.style == "climbing" else self.note(node)

    def path(self, step: int) -> list[TraceNode]:
        """The nodes from the start to the current one. A watched search shows only its answer."""
        unknown = self.watched and self.steps[step].kind != "goal"
        return [] if unknown else self.steps[step].node.lineage()

    def round(self, step: int) -> range:
        """The steps of the round that `step` belongs to."""
        number = bisect_right(self.round_starts, step)
        end = self.round_starts[number] if number < len(self.round_starts) else len(self.steps)
        return range(self.round_starts[number - 1], end)

    def tree(self, step: int) -> range:
        """Where in `nodes` those stand that this round has generated so far."""
        return range(*np.searchsorted(self._born, [self.round(step).start, step + 1]))

    def children(self, node: Any, step: int) -> list[TraceNode]:
        found = np.flatnonzero((self._parents == id(node)) & (self._born <= step))
        return [self.nodes[place] for place in found]

    def held(self, step: int, most: int) -> tuple[list[TraceNode], int]:
        """The first of `Trace.frontier(step)`, or the last of a path; and how many there are."""
        if self.style == "best_first":
            ranking, born, left = self._ranked
            waiting = np.flatnonzero((born <= step) & (left > step))
            return [self.nodes[n] for n in ranking[waiting[:most]]], len(waiting)
        nodes = self.trace.frontier(step)
        return nodes[-most:] if self.style == "depth_first" else nodes[:most], len(nodes)

    def held_in_turn(self, most: int) -> Iterator[tuple[list[TraceNode], int]]:
        """`held` for every step. A frontier is kept in order, since each look would read it all."""
        if self.style != "best_first":
            yield from (self.held(step, most) for step in range(len(self.steps)))
            return
        ranked, waiting = [self.nodes[n] for n in self._ranked[0]], list[int]()
        arriving, leaving = defaultdict(list), defaultdict(list)
        for rank, node in enumerate(ranked):
            if node.left != node.born:
                arriving[node.born].append(rank)
                leaving[node.left].append(rank)
        for step in range(len(self.steps)):
            for rank in arriving[step]:
                insort(waiting, rank)
            for rank in leaving[step]:
                del waiting[bisect_left(waiting, rank)]
            yield [ranked[rank] for rank in waiting[:most]], len(waiting)

    def role(self, node: TraceNode, step: int) -> str:
        """The colour of a node of the tree, after `step`."""
        if node is self.steps[step].node and self.steps[step].kind != "start":
            return "current"
        if self._expansions.get(node, NEVER) <= step:
            return "expanded"
        if self.style == "depth_first" and self.steps[node.born].kind == "goal":
            return "goal"
        left = node.born + WAITS[self.style] if node.left is None else node.left
        return "frontier" if left > step else "dropped"

    def layers(self, step: int) -> dict[str, np.ndarray]:
        """The same for all nodes at once: where in `nodes` each role's stand, the topmost last."""
        tree = np.arange(self.tree(step).start, self.tree(step).stop)
        expanded, waiting = tree[self._expanded[tree] <= step], tree[self._left[tree] > step]
        dropped = tree[:0] if self.style == "best_first" else tree  # it has better nodes there
        return {"dropped": dropped, "expanded": expanded, "frontier": waiting}

    @cached_property
    def _expanded(self) -> np.ndarray:
        return _array(self._expansions.get(node, NEVER) for node in self.nodes)

    @cached_property
    def _parents(self) -> np.ndarray:
        return np.fromiter(map(id, map(attrgetter("parent"), self.nodes)), np.uint64)

    @cached_property
    def _ranked(self) -> tuple[np.ndarray, ...]:
        """The nodes' places in the frontier's order, and in that order when each came and left."""
        ranking = np.arange(len(self.nodes))
        if not self.watched:  # whose order is not known
            f, g = (_ranks(list(map(attrgetter(part), self.nodes))) for part in "fg")
            ranking = np.lexsort((TIE_SIGNS[self.trace.tie_break] * g, f))
        return ranking, self._born[ranking], self._left[ranking]


def _array(numbers: Iterable[int]) -> np.ndarray:
    return np.fromiter(numbers, np.int32)


def _field_text(field: str, node: TraceNode) -> str:
    value = getattr(node, field)
    return "?" if value != value else number_text(value)


def _ranks(values: list[float]) -> np.ndarray:
    """The place of each value among them all. Those that tie share one."""
    keys = {value: rounded(value) for value in set(values)}
    places = {key: place for place, key in enumerate(sorted(set(keys.values())))}
    return _array(map(places.__getitem__, map(keys.__getitem__, values)))
