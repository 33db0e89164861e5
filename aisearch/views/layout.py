"""Where a graph's nodes go, and where there is room for their names."""

import math
from collections.abc import Mapping
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra

from aisearch.domains.positions import node_places
from aisearch.search.problem import State

PIVOTS = 12


def given_positions(graph: nx.Graph) -> dict[State, Any] | None:
    """The nodes' own positions, if every node has one."""
    places, geographic, _ = node_places(graph)
    if not places:
        return None
    xy = np.array(places)
    return dict(zip(graph, flatten_degrees(xy) if geographic else xy, strict=True))


def flatten_degrees(xy: np.ndarray) -> np.ndarray:
    """Longitude and latitude, with a unit as long to the east as to the north."""
    return xy * (math.cos(math.radians(xy[:, 1].mean())), 1)


def small_layout(graph: nx.Graph, start: State = None, goal: State = None) -> dict[State, Any]:
    """Kamada and Kawai's layout with the fewest crossings of a few tries. It is always the same.

    The start is on the left and the goal on the right.
    """
    index = {node: n for n, node in enumerate(graph)}
    simple = nx.empty_graph(len(index))
    simple.add_edges_from((index[u], index[v]) for u, v in graph.edges() if u != v)
    edges = list(simple.edges)
    nx.add_path(simple, [min(part) for part in nx.connected_components(simple)])
    if len(simple) < 3:
        return {node: (n, 0) for node, n in index.items()}
    rng = np.random.default_rng(0)
    tries = []
    for _ in range(8 if len(edges) <= 40 else 2):
        seeds = dict(enumerate(rng.random((len(simple), 2))))
        tries.append(np.array(list(nx.kamada_kawai_layout(simple, pos=seeds).values())))
    xy = _lengthwise(min(tries, key=lambda xy: _crossings(xy, edges)))
    if xy[index.get(start, 0), 0] > (xy[index[goal], 0] if goal in index else 0):
        xy[:, 0] *= -1
    return dict(zip(graph, xy, strict=True))


def large_layout(count: int, sources: np.ndarray, targets: np.ndarray, costs: Any) -> np.ndarray:
    """Positions that keep the distances to a few far-apart nodes (Brandes and Pich's pivot MDS)."""
    lengths = np.asarray(costs, dtype=float)
    typical = float(np.median(lengths[lengths > 0])) if (lengths > 0).any() else 1.0
    lengths = np.clip(lengths, typical / 100, typical * 100)
    roads = coo_array((lengths, (sources, targets)), shape=(count, count))
    # Separate parts are tied to the first, so that every distance is finite.
    firsts = np.unique(connected_components(roads, directed=False)[1], return_index=True)[1][1:]
    ties = coo_array((np.full(len(firsts), 3 * typical), (0 * firsts, firsts)), shape=roads.shape)
    joined = (roads + ties).tocsr()
    joined.indices, joined.indptr = joined.indices.astype("i4"), joined.indptr.astype("i4")
    distances = [dijkstra(joined, directed=False, indices=0)]
    for _ in range(PIVOTS):
        farthest = int(np.min(distances, axis=0).argmax())
        distances.append(dijkstra(joined, directed=False, indices=farthest))
    squares = np.transpose(distances) ** 2
    xy = _lengthwise(squares - squares.mean(axis=1, keepdims=True))[:, :2]
    return xy / np.sqrt(xy.std(axis=0) + 1e-12)


def fit(xy: np.ndarray, width: float, height: float) -> np.ndarray:
    """Pixels from the top left corner, as large as fit, with north at the top."""
    xy = (xy - xy.min(axis=0)) * (1, -1)
    spans = np.ptp(xy, axis=0)
    scale = min(
        (room / span for room, span in zip((width, height), spans, strict=True) if span), default=1
    )
    return (xy - xy.min(axis=0)) * scale


def spread(xy: np.ndarray, gap: float) -> np.ndarray:
    """Push apart the points that are nearer than `gap`, and leave the others in place."""
    turns = np.arange(len(xy))
    xy = xy + 1e-3 * np.column_stack([np.cos(turns), np.sin(turns)])  # for points that coincide
    for _ in range(200):
        apart = xy[:, None] - xy
        distance = np.linalg.norm(apart, axis=2, keepdims=True) + gap * np.eye(len(xy))[..., None]
        if distance.min() > gap - 1:
            break
        xy = xy + (apart / distance * np.maximum(gap - distance, 0)).sum(axis=1) / 3
    return xy


def place_labels(
    centres: np.ndarray, sizes: Mapping[int, tuple[float, float]], ink: np.ndarray, radius: float
) -> dict[int, np.ndarray]:
    """The centre of each node's label: beside the node, where it covers least `ink`."""
    angles = np.radians([90, 270, 0, 180, 45, 135, 315, 225, 20, 160, 340, 200])
    directions = np.column_stack([np.cos(angles), -np.sin(angles)])
    outline = np.array([(x, y) for x in np.linspace(-1, 1, 9) for y in (-1, -0.3, 0.3, 1)])
    places: dict[int, np.ndarray] = {}
    halves = {node: np.array(size) / 2 for node, size in sizes.items()}
    for node in [*sizes, *sizes]:  # the second round makes way for later labels
        others = [places[n] + outline * halves[n] for n in places if n != node]
        points = np.concatenate([ink, *others, *others])
        push = np.clip(directions * 1.5, -1, 1)
        options = centres[node] + directions * (radius + 3) + push * halves[node]
        covered = (np.abs(points - options[:, None]) < halves[node] + 2).all(axis=2).sum(axis=1)
        places[node] = options[covered.argmin()]
    return places


def _lengthwise(points: np.ndarray) -> np.ndarray:
    """Centred, and turned so that the first axis is the longest."""
    points = points - points.mean(axis=0)
    return points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]


def _crossings(xy: np.ndarray, edges: list[tuple[int, int]]) -> int:
    points = [complex(x, y) for x, y in xy]

    def straddles(a: int, b: int, c: int, d: int) -> bool:
        along = (points[b] - points[a]).conjugate()
        return (along * (points[c] - points[a])).imag * (along * (points[d] - points[a])).imag < 0

    pairs = combinations(edges[:150], 2)
    return sum(straddles(*e, *f) and straddles(*f, *e) for e, f in pairs if not {*e} & {*f})
