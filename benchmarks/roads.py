"""A* on a road-like graph, beside w9-pathfinding and pandana; and a million nodes from a file."""

import math
import os
import sys
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import networkx as nx
import numpy as np
from grids import HEADER, installed, mean_ms, peak_gb, print_row
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import Delaunay

from aisearch import GraphMap, astar, landmarks

NODES = 100_000
MILLION = """
from aisearch import *
roads = GraphMap.read({file!r})
route = roads.route(1, 1_000_000)
assert uniform_cost(route).cost == astar(route).cost == astar(route, landmarks(route)).cost
"""


def road_like(size):
    """A Delaunay mesh thinned to three roads a junction, each a little longer than straight."""
    rng = np.random.default_rng(0)
    xy = rng.random((size, 2)) * 100 * math.sqrt(size)
    first, targets = Delaunay(xy).vertex_neighbor_vertices
    sources = np.repeat(np.arange(size), np.diff(first))
    u, v = sources[sources < targets], targets[sources < targets]
    lengths = np.hypot(*(xy[u] - xy[v]).T)
    tree = minimum_spanning_tree(coo_array((lengths, (u, v)), shape=(size, size))).tocoo()
    needed = np.isin(u * size + v, tree.row.astype(int) * size + tree.col)
    kept = needed | (rng.random(len(u)) < 0.25)
    return xy, u[kept], v[kept], lengths[kept] * rng.uniform(1, 1.3, kept.sum())


def w9_pathfinding(xy, edges):
    from w9_pathfinding.envs import Graph
    from w9_pathfinding.pf import AStar

    return AStar(Graph(len(xy), directed=False, edges=edges, coordinates=xy.tolist())).find_path


def pandana_network(xy, edges):
    import pandas as pd
    from pandana import Network

    nodes, roads = pd.DataFrame(xy, columns=["x", "y"]), pd.DataFrame(edges, columns=[*"uvw"])
    with silence():
        return Network(nodes.x, nodes.y, roads.u, roads.v, roads[["w"]])


@contextmanager
def silence():
    """Pandana's C++ prints its progress."""
    sys.stdout.flush()
    kept = os.dup(1)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        yield
    os.dup2(kept, 1)


def timed(make):
    started = perf_counter()
    return make(), perf_counter() - started


def prepared(graph):
    roads = GraphMap(graph)
    landmarks(roads.route(0, 0))
    return roads


def queries_and_set_up(peers):
    xy, *columns = road_like(NODES)
    edges = list(zip(*(column.tolist() for column in columns), strict=True))
    graph = nx.Graph()
    graph.add_nodes_from((node, {"x": x, "y": y}) for node, (x, y) in enumerate(xy.tolist()))
    graph.add_weighted_edges_from(edges)
    queries = np.random.default_rng(1).integers(NODES, size=(100, 2)).tolist()
    prepared(graph)  # so that the kernel is loaded
    roads, seconds = timed(lambda: prepared(graph))

    def with_landmarks(start, goal):
        route = roads.route(start, goal)
        return astar(route, landmarks(route)).path

    plain = {"ours": lambda start, goal: astar(roads.route(start, goal)).path}
    guided, set_up = {"ours": with_landmarks}, {}
    if "w9_pathfinding" in peers:
        plain["w9_pathfinding"] = w9_pathfinding(xy, edges)
    if "pandana" in peers:
        network, set_up["pandana"] = timed(lambda: pandana_network(xy, edges))
        guided["pandana"] = network.shortest_path
    for query in queries[:25]:
        best = nx.dijkstra_path_length(graph, *query)
        for solve in [*plain.values(), *guided.values()]:
            cost = sum(graph[u][v]["weight"] for u, v in pairwise(solve(*query)))
            assert math.isclose(cost, best, rel_tol=1e-5)  # pandana rounds its costs
    for work, solvers in [("A*", plain), ("A* with landmarks", guided)]:
        times = mean_ms(solvers, queries)
        ours = times.pop("ours")
        print_row(f"{work}, {NODES:,} nodes", ours, times, 2)
    if "pandana" in peers:
        batch = mean_ms({"pandana": network.shortest_paths}, [np.transpose(queries)])["pandana"]
        print_row("The same, against one batch of all", ours, {"pandana": batch / len(queries)}, "")
    print_row("Set-up: the map and its landmarks", seconds, set_up, 10, "s")


def million_nodes():
    xy, u, v, costs = road_like(1_000_000)
    arcs = np.column_stack([np.r_[u, v] + 1, np.r_[v, u] + 1, np.ceil(np.r_[costs, costs])])
    places = np.column_stack([np.arange(len(xy)) + 1, xy])
    with TemporaryDirectory() as folder:
        file = Path(folder) / "million.gr"
        np.savetxt(file, arcs, "a %d %d %d", header=f"p sp {len(xy)} {len(arcs)}", comments="")
        np.savetxt(file.with_suffix(".co"), places, "v %d %d %d")
        peak = peak_gb(MILLION.format(file=str(file)))
    print_row("A million nodes from DIMACS: uniform cost, A*, landmarks", peak, {}, "2 GB", "GB")


if __name__ == "__main__":
    found = installed("w9_pathfinding", "pandana")
    print(HEADER)
    queries_and_set_up(found)
    million_nodes()
