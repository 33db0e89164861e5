"""Where a graph's nodes go, and where there is room for their names."""

import math
from typing import Any

import networkx as nx
import numpy as np

from aisearch.domains.positions import node_places
from aisearch.search.problem import State

PIVOTS = 12
BENDS = [0, *(sign * n / 100 for n in range(8, 73, 8) for sign in (1, -1))]
AREA_OF_INK = 20  # square pixels of another label that are as bad to cover as one point of ink


def given_positions(graph: nx.Graph) -> np.ndarray | None:
    """The nodes' own positions, if every node has one."""
    places, geographic, _ = node_places(graph)
    if not places:
        return None
    return flatten_degrees(np.array(places)) if geographic else np.array(places)


def flatten_degrees(xy: np.ndarray) -> np.ndarray:
    """Longitude and latitude, with a unit as long to the east as to the north."""
    return xy * (math.cos(math.radians(xy[:, 1].mean())), 1)


def small_layout(graph: nx.Graph, start: State = None, goal: State = None) -> np.ndarray:
    """Positions that keep distances in edges: of a few tries, the one with fewest crossings.

    It is always the same, with the start to the left of the goal.
    """
    index = {node: n for n, node in enumerate(graph)}
    simple = nx.empty_graph(len(index))
    simple.add_edges_from((index[u], index[v]) for u, v in graph.edges() if u != v)
    edges = np.array(simple.edges, dtype=int).reshape(-1, 2)[:200]
    nx.add_path(simple, [min(part) for part in nx.connected_components(simple)])
    if len(simple) < 3:
        points = np.arange(len(simple)) + 0j
    else:
        tries = _relax(nx.floyd_warshall_numpy(simple))
        points = min(tries, key=lambda points: _crossings(points, edges))
    xy = _lengthwise(np.column_stack([points.real, points.imag]))
    if xy[index.get(start, 0), 0] > (xy[index[goal], 0] if goal in index else 0):
        xy[:, 0] *= -1
    return xy


def _relax(distances: np.ndarray) -> np.ndarray:
    """Stress majorisation from several random starts. Points are complex; the best try is first.

    networkx's Kamada-Kawai has the same aim, but its optimiser takes seconds on a busy machine.
    """
    count = len(distances)
    pull = 1 / (distances + np.eye(count)) ** 2 - np.eye(count)
    x, y = np.random.default_rng(0).random((2, 12 if count <= 24 else 4, count))
    points = x + 1j * y
    for _ in range(300):
        apart = points[:, :, None] - points[:, None]
        wanted = points[:, None] + apart * (distances / (np.abs(apart) + 1e-9))
        points = (pull * wanted).sum(axis=2) / pull.sum(axis=1)
    stress = (pull * (np.abs(apart) - distances) ** 2).sum(axis=(1, 2))
    return points[np.argsort(stress.round(6), kind="stable")]


def large_layout(count: int, sources: np.ndarray, targets: np.ndarray, costs: Any) -> np.ndarray:
    """Positions that keep the distances to a few far-apart nodes (Brandes and Pich's pivot MDS)."""
    from scipy.sparse import coo_array  # here, since it is slow to load and seldom needed
    from scipy.sparse.csgraph import connected_components, dijkstra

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


def fit(xy: np.ndarray, width: float, height: float, stretch: float = 1) -> np.ndarray:
    """Pixels from the top left corner, as large as fit. Spare height may `stretch` them."""
    xy = xy * (1, -1)  # north is at the top
    scales = np.divide((width, height), np.ptp(xy, axis=0).clip(1e-200))
    return (xy - xy.min(axis=0)) * np.minimum(scales, (scales[1], stretch * scales[0]))


def spread(xy: np.ndarray, gap: float, roads: Any = (), clearance: float = 0) -> np.ndarray:
    """Push apart points nearer than `gap`, and push each `clearance` away from others' roads."""
    turns, roads = np.arange(len(xy)), np.array(roads, dtype=int).reshape(-1, 2)
    points = xy @ (1, 1j) + 1e-3 * np.exp(1j * turns)  # for points that coincide or are in line
    for _ in range(120):
        apart = points[:, None] - points + gap * np.eye(len(xy))
        pushes = (apart / abs(apart) * (gap - abs(apart)).clip(0)).sum(axis=1)
        a, b = points[roads.T][..., None]
        share = ((points - a) / (b - a)).real
        off = points - a - share * (b - a) + 1e-9j
        beside = (share > 1e-6) & (share < 1 - 1e-6)
        shoves = beside * off / abs(off) * (clearance - abs(off)).clip(0)
        if abs(apart).min() > gap - 1 and abs(shoves).max(initial=0) < 1:
            break
        pushes += shoves.sum(axis=0)
        np.subtract.at(pushes, roads.T, np.sum([(1 - share) * shoves, share * shoves], axis=2))
        points = points + pushes / np.maximum(3, abs(pushes) / 8)
    return np.column_stack([points.real, points.imag])


def arcs(xy: np.ndarray, roads: np.ndarray, bends: Any, shares: np.ndarray) -> np.ndarray:
    """Points along each road, which matplotlib's "arc3" bends as a quadratic curve."""
    (a, b), t = xy[roads.T][:, :, None], shares[:, None]
    sideways = np.reshape(bends, (-1, 1, 1)) * (b - a)[..., ::-1] * (-1, 1)
    return a + t * (b - a) + 2 * t * (1 - t) * sideways


def bends(xy: np.ndarray, roads: np.ndarray, opposed: list[bool], clearance: float) -> list[float]:
    """The least bend that takes each road past the other nodes. Opposite arrows both bend."""
    chosen = []
    for road, must_bend in zip(roads, opposed, strict=True):
        others = np.delete(xy, road, axis=0) @ (1, 1j)
        options, gaps = [b for b in BENDS if b > 0.15] if must_bend else BENDS, []
        for bend in options:
            curve = arcs(xy, road[None], bend, np.linspace(0, 1, 80))[0] @ (1, 1j)
            gaps.append(min(abs(curve[:, None] - others).min(initial=math.inf), clearance))
            if gaps[-1] == clearance:
                break
        chosen.append(options[np.argmax(gaps)])
    return chosen


def around(centres: np.ndarray, sizes: np.ndarray, radii: np.ndarray, low: bool) -> np.ndarray:
    """The places that each node's label might have, best first. In a `low` room that is beside."""
    sides = [0, 180, 20, 160, 340, 200]
    upright = [90, 270, 0, 180, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250]
    angles = np.radians([*dict.fromkeys(sides * low + upright)])
    directions = np.column_stack([np.cos(angles), -np.sin(angles)])
    outwards = np.clip(directions * 1.5, -1, 1) * sizes[:, None] / 2
    return centres[:, None] + directions * radii[:, None] + outwards


def place_labels(
    options: list[np.ndarray],
    sizes: np.ndarray,
    nodes: np.ndarray,
    radii: np.ndarray,
    roads: np.ndarray,
) -> np.ndarray:
    """Of each label's options, the one that covers least of the nodes, the labels and the roads."""
    # The labels after the nodes' are costs, each of which belongs on its own road alone.
    x, y = roads.reshape(-1, 2).T
    owners = len(nodes) + np.arange(len(roads)).repeat(roads.shape[1])
    reaches = sizes / 2 + np.where(np.arange(len(sizes)) < len(nodes), 1, 5)[:, None]
    inked = [
        ((abs(x - spots[:, :1]) < wide) & (abs(y - spots[:, 1:]) < tall) & (owners != n)).sum(1)
        for n, (spots, (wide, tall)) in enumerate(zip(options, reaches, strict=True))
    ]
    places = np.vstack([np.full(sizes.shape, math.inf), nodes])
    halves = np.vstack([sizes / 2, np.repeat(radii, 2, axis=1)])
    for label in [*reversed(range(len(sizes)))] * 3:  # later rounds make way for the others
        places[label] = math.inf
        berth = np.full((len(places), 1), 2)
        if label < len(nodes):  # a name close to another node would seem to be that one's
            berth[len(sizes) :], berth[len(sizes) + label] = 9, 1
        overlaps = (halves + halves[label] + berth - abs(places - options[label][:, None])).clip(0)
        covered = overlaps.prod(axis=2).sum(axis=1) + AREA_OF_INK * inked[label]
        places[label] = options[label][(covered + np.arange(len(covered))).argmin()]
    return places[: len(sizes)]


def _lengthwise(points: np.ndarray) -> np.ndarray:
    """Centred, and turned so that the first axis is the longest."""
    points = points - points.mean(axis=0)
    return points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]


def _crossings(points: np.ndarray, edges: np.ndarray) -> int:
    a, b = points[edges.T]
    along = (b - a).conjugate()[:, None]
    straddles = (along * (a - a[:, None])).imag * (along * (b - a[:, None])).imag < -1e-9
    return int((straddles & straddles.T).sum())
