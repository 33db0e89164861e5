"""Landmarks: a heuristic for any map, bought with memory, as a pattern database is.

Store the true distance from a landmark L to every state. Going from L to the goal by way of a
state n is no shortcut, so d(L, goal) − d(L, n) never overestimates the cost from n to the goal.
Nor does d(n, L) − d(goal, L). The heuristic is the largest of these over a few landmarks.
(Goldberg and Harrelson, 2005.)
"""

import math
from collections.abc import Callable
from operator import sub
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from aisearch.compiled.choice import engines
from aisearch.compiled.forms import LandmarkTable
from aisearch.compiled.maps.arrays import Layout, edges_of, graph_layout, layout_of
from aisearch.domains.maps import Map, Route
from aisearch.search.heuristic import Heuristic
from aisearch.search.problem import State
from aisearch.support.progress import progress_bar
from aisearch.support.validation import whole_number

DEFAULT_COUNT = 16
DEFAULT_BYTES = 550_000_000  # a huge map gets fewer landmarks by default
MAX_COUNT, MAX_BYTES = 256, 4_000_000_000
WORTH_COMPILING = 50_000  # states
SHORT_DIAGONAL = 181 / 128  # just under √2, in seven binary places

Distances = Callable[[int], np.ndarray]


class Landmarks(NamedTuple):
    numbers: list[int]
    table: np.ndarray  # a row for each state: d(L, n) for each L, and −d(n, L) where that differs
    symmetric: bool


_measured: WeakKeyDictionary[Map, dict[int | None, Landmarks]] = WeakKeyDictionary()


def landmarks(route: Route, count: int | None = None) -> Heuristic:
    """A consistent heuristic for a route on a graph or a grid. It needs no coordinates.

    The distances are computed once and kept with the map, for all its routes. By default there
    are 16 landmarks, or as many as fit in about 500 MB.

    >>> from aisearch import astar, examples
    >>> route = examples.romania()
    >>> astar(route, landmarks(route, count=4)).cost
    418
    """
    if not isinstance(route, Route):
        raise ValueError("landmarks takes a route on a GraphMap or a GridMap: map.route(a, b).")
    if not route.has_usual_rules:
        raise ValueError("Landmarks measure the map's own moves, and this route has changed them.")
    _, table, symmetric = _landmarks_of(route.map, count)
    number = route.map.number
    at_goal = table[number(route.goal)].tolist()

    def estimate(state: State) -> float:
        gaps = map(sub, at_goal, table[number(state)].tolist())
        return max([0.0, *(map(abs, gaps) if symmetric else gaps)])

    return route.make_heuristic(estimate, "landmarks", form=LandmarkTable(route.map, table))


def _landmarks_of(map: Map, count: int | None) -> Landmarks:
    if count is not None:
        count = whole_number(count, "count", least=1)
    kept = _measured.setdefault(map, {})
    if (known := kept.get(count)) is None:
        layout = _exact(layout_of(map), map.size)
        each = map.size * (8 if layout.symmetric else 16)
        chosen = count or max(1, min(DEFAULT_COUNT, DEFAULT_BYTES // each))
        if chosen > (most := min(MAX_COUNT, MAX_BYTES // each)):
            raise ValueError(f"count is {chosen:,}; this map can have at most {most} landmarks.")
        if sum(old.table.nbytes for old in list(kept.values())) + chosen * each > DEFAULT_BYTES:
            kept.clear()  # trying many counts must not fill the memory
        known = kept[count] = _measure(map, layout, chosen)
    return known


def _measure(map: Map, layout: Layout, count: int) -> Landmarks:
    """Put each landmark as far as possible from the others.

    Seeds are spread evenly over the states, and a landmark stays in the part of the map that it
    can reach from its seed and back. So each part has its share.
    """
    ways = [_distances(map, layout)]
    if not layout.symmetric:
        ways.append(_distances(map, _reversed(layout)))
    seeds = _seeds(layout, count)
    table = np.empty((map.size, len(seeds) * len(ways)))
    nearest = np.full(map.size, np.inf, np.float32)  # the round trip to the nearest landmark
    part = np.full(map.size, -1, np.int16)
    numbers: list[int] = []
    for i, seed in enumerate(progress_bar("Landmarks", seeds)):
        if part[seed] < 0:
            remoteness = _round_trips([way(seed) for way in ways])
            part[remoteness < np.inf] = i
        else:
            remoteness = nearest
        numbers.append(int(np.where(part == part[seed], remoteness, -1).argmax()))
        found = [way(numbers[-1]) for way in ways]
        np.minimum(nearest, _round_trips(found), out=nearest)
        for back, distances in enumerate(found):
            # Cutting distances off keeps the bounds true, and leaves no infinity to subtract.
            farthest = distances.max(where=distances < np.inf, initial=0)
            np.minimum(distances, farthest, out=distances)
            np.multiply(distances, -1 if back else 1, out=table[:, i * len(ways) + back])
        del found, distances, remoteness
    return Landmarks(list(dict.fromkeys(numbers)), table, layout.symmetric)


def _seeds(layout: Layout, count: int) -> list[int]:
    """States that have a move, evenly spaced."""
    movable = np.flatnonzero(layout.exits if len(layout.exits) else np.diff(layout.first))
    count = min(count, len(movable))
    return [int(movable[(2 * i + 1) * len(movable) // (2 * count)]) for i in range(count)]


def _round_trips(distances: list[np.ndarray]) -> np.ndarray:
    with np.errstate(over="ignore"):
        return np.add(distances[0], distances[-1], dtype=np.float32)


def _exact(layout: Layout, states: int) -> Layout:
    """Round the costs down, so little that it hardly shows, until all their sums are exact.

    Otherwise the difference of two long distances could overestimate a short one.
    """
    costs, on_grid = layout.costs, len(layout.exits) > 0
    if len(costs):
        costs = np.where(layout.exits > 0, costs, 0) if on_grid else costs
        bits = 53 - states.bit_length() - math.frexp(costs.max())[1] - (8 if on_grid else 0)
        costs = np.ldexp(np.floor(np.ldexp(costs, bits)), -bits)
        layout = layout._replace(costs=costs, diagonal=SHORT_DIAGONAL)
    return layout._replace(noise=0.0)


def _reversed(layout: Layout) -> Layout:
    if len(layout.exits):
        return layout._replace(backwards=True)
    matrix = _matrix(layout).tocsc()
    return graph_layout(matrix.indptr, matrix.indices, matrix.data)


def _distances(map: Map, layout: Layout) -> Distances:
    """The function from a state's number to its distance to every state."""
    if map.size >= WORTH_COMPILING:
        from aisearch.compiled.maps.driver import Engine

        if map in engines:
            engines[map].spare.clear()  # memory that we need now
        return Engine(layout, map.size, map.moves).distances
    matrix = _matrix(layout)
    return lambda source: dijkstra(matrix, indices=source)


def _matrix(layout: Layout) -> csr_array:
    """The cost of each move, by the states that it joins. A stored zero is a free move."""
    sources, targets, costs = edges_of(layout)
    size = len(layout.exits) or len(layout.first) - 1
    return csr_array((costs, (sources, targets)), shape=(size, size))
