"""The arrays that the best-first kernel reads and writes. Importing them does not load numba."""

from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from aisearch.compiled.forms import NO_METRIC
from aisearch.search.problem import NOISE

# In reading order, so that a cell's children arrive in the order of their numbers.
AROUND = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]

PAUSED = -1
LOW_HALF = 2**32 - 1
RING = 256
UNUSED = np.zeros((1, 3))
NODE = np.dtype([("f", np.float64), ("g", np.float64), ("link", np.int64)])
COUNTED = "expanded generated reopened max_frontier reached replaced stacked ringed heaped bucket"
COUNTS = np.dtype([(name, np.int64) for name in COUNTED.split()])

# The sign of g among nodes of equal f; and whether sums are exact, and so need no rounding.
Ties = tuple[float, bool]


class Layout(NamedTuple):
    """A grid or a graph. The arrays that only the other kind has are empty."""

    exits: np.ndarray = np.empty(0, np.uint8)  # of each cell: bit k allows the move AROUND[k]
    first: np.ndarray = np.empty(0, np.int32)  # each node's first edge, and one past the last
    targets: np.ndarray = np.empty(0, np.int32)  # of each edge, then every node, last to first
    costs: np.ndarray = np.empty(0)  # of each edge, or of entering each cell if there is terrain
    width: int = 1
    diagonal: float = 0.0
    noise: float = 0.0  # the relative saving below which a path is not cheaper
    symmetric: bool = True  # every move can be undone at the same cost
    backwards: bool = False  # charge for the cell that is left, not the one that is entered


class Query(NamedTuple):
    """How to search: by f = g_weight × g + h_weight × max(h_scale × metric, landmarks)."""

    per_unit: float  # how many buckets one unit of f spans
    ties: Ties = 0.0, False
    skip: bool = False  # never reopen
    g_weight: float = 1.0
    h_weight: float = 0.0
    metric: int = NO_METRIC
    h_scale: float = 0.0
    points: np.ndarray = UNUSED
    table: np.ndarray = UNUSED


class Workspace(NamedTuple):
    """The memory of one search. It is used again, so that a short search costs little."""

    best: np.ndarray  # the lowest g of each state, negated once it is expanded
    reached: np.ndarray
    order: np.ndarray  # the link of each expanded node
    path: np.ndarray
    moves: np.ndarray  # from each cell of the path, as a place in the 3 × 3 box round it
    buckets: np.ndarray
    filled: np.ndarray  # how many nodes each bucket holds
    stack: np.ndarray
    heap: np.ndarray
    counts: np.ndarray  # one record of COUNTS


def workspace(states: int) -> Workspace:
    """Empty memory for a map of this size. The caller makes room in the heap."""
    capacity = 2 * isqrt(states) | 1  # odd, so that buckets do not collide in the cache
    return Workspace(
        best=np.full(states, np.inf),
        reached=np.empty(states, np.int32),
        order=np.empty(states + 1, np.int64),
        path=np.empty(states, np.intp),
        moves=np.empty(states, np.intp),
        buckets=np.empty(RING * capacity, NODE),
        filled=np.zeros(RING, np.int64),
        stack=np.empty(8 * capacity, NODE),
        heap=np.empty(0, NODE),
        counts=np.zeros(1, COUNTS),
    )


def graph_layout(first: ArrayLike, targets: ArrayLike, costs: ArrayLike) -> Layout:
    """A graph in which node i has the edges from `first[i]` up to `first[i + 1]`."""
    first = np.array(first, np.int32)
    nodes = np.arange(len(first) - 1)[::-1]
    targets = np.concatenate([np.asarray(targets), nodes], dtype=np.int32)
    return Layout(first=first, targets=targets, costs=np.array(costs, float))


def layout_of(map: Any) -> Layout:
    """The layout of a `GraphMap` or a `GridMap`."""
    if not map.moves:
        layout = graph_layout(map.first, map.targets, map.costs)
        return layout._replace(noise=0.0 if map.whole_costs else NOISE, symmetric=not map.directed)
    (rows, cols), framed = map.shape, np.pad(map.free, 1)

    def free(down: int, right: int) -> np.ndarray:
        return framed[1 + down : 1 + down + rows, 1 + right : 1 + right + cols]

    exits = np.zeros(map.shape, np.uint8)
    for bit, (down, right) in enumerate(AROUND):
        if map.moves == 8 or not (down and right):
            allowed = map.free & free(down, right) & free(down, 0) & free(0, right)
            exits |= allowed * np.uint8(1 << bit)
    layout = Layout(exits.ravel(), width=cols, diagonal=map.diagonal, noise=NOISE)
    if map.terrain is not None:
        return layout._replace(costs=map.terrain.ravel(), symmetric=False)
    return layout if map.moves == 8 else layout._replace(noise=0.0)


def edges_of(layout: Layout) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sources, targets and costs of all moves."""
    if not len(layout.exits):
        nodes = np.arange(len(layout.first) - 1, dtype=np.int32)
        targets = layout.targets[: len(layout.costs)]
        return np.repeat(nodes, np.diff(layout.first)), targets, layout.costs
    moves = []
    for bit, (down, right) in enumerate(AROUND):
        cells = np.flatnonzero(layout.exits >> bit & 1).astype(np.int32)
        length = layout.diagonal if down and right else 1.0
        moves.append((cells, cells + down * layout.width + right, np.full(len(cells), length)))
    sources, targets, costs = map(np.concatenate, zip(*moves, strict=True))
    if len(layout.costs):
        costs *= layout.costs[sources if layout.backwards else targets]
    return sources, targets, costs
