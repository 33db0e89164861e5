"""Graphs, grids, the straight line and landmarks, against networkx and published lengths."""

import math
import random
import unicodedata
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from aisearch import GraphMap, GridMap, astar, examples, ida_star, landmarks, uniform_cost
from aisearch.domains.grids import GridRoute
from aisearch.domains.readers import read_scenarios
from aisearch.heuristics import landmarks as landmarks_module

MOVING_AI = "AR0011SR Berlin_0_256 arena brc202d den520d maze512-32-0 random512-10-0"


def landmark_states(map, count):
    return [map.state(number) for number in landmarks_module._landmarks_of(map, count).numbers]


def as_networkx(route, states):
    graph = nx.DiGraph()
    graph.add_nodes_from(states)
    for state in states:
        graph.add_weighted_edges_from((state, to, cost) for _, to, cost in route.successors(state))
    return graph


def assert_consistent(route, h, states, slack=1e-13):
    graph = as_networkx(route, states)
    assert h.consistent and h(route.goal) == 0
    for u, v, cost in graph.edges(data="weight"):
        assert 0 <= h(u) <= (cost + h(v)) * (1 + slack) < math.inf
    for state, cost in nx.shortest_path_length(graph, target=route.goal, weight="weight").items():
        assert h(state) <= cost * (1 + slack)


@pytest.mark.parametrize(
    ("edges", "options", "message"),
    [
        ([{"weight": 2}, {}], {}, "from 1 to 2 has no 'weight'"),
        ([{"weight": 2}, {"weight": None}], {}, "from 1 to 2 has no 'weight'"),
        ([{"length": 2}, {"length": "3.5"}], {}, "They have 'length'"),
        ([{}, {}], {"weight": "lenght"}, "No edge has a 'lenght'"),
        ([{"weight": 2}, {"weight": -1}], {}, "from 1 to 2 is -1"),
        ([{"weight": 2}, {"weight": math.nan}], {}, "from 1 to 2 is nan"),
        ([{"weight": 2}, {"weight": "far"}], {}, "from 1 to 2 is 'far'"),
        ([{"weight": 0.5}, {"weight": 10**400}], {}, "too large"),
        ([{"weight": 2}], {"weight": len}, "must name an attribute"),
    ],
)
def test_doubtful_costs_are_refused(edges, options, message):
    with pytest.raises(ValueError, match=message):
        GraphMap(nx.Graph([(i, i + 1, data) for i, data in enumerate(edges)]), **options)


def test_costs():
    def cost(graph, **options):
        return uniform_cost(GraphMap(graph, **options).route(0, 2)).cost

    assert cost(nx.path_graph(3)) == 2
    roads = nx.MultiDiGraph()
    roads.add_weighted_edges_from([(0, 1, "7.5"), (0, 1, np.uint8(200)), (1, 2, 9), (1, 2, 3)])
    assert cost(roads) == 10.5
    assert cost(roads, weight=None) == 2
    assert cost(roads.reverse()) == math.inf
    assert cost(nx.Graph([(0, 2, {"weight": math.inf})])) == math.inf


def test_names():
    roads = GraphMap(nx.Graph([("Hà Nội", "Đà Nẵng"), ("Đà Nẵng", 17)]))
    assert astar(roads.route(unicodedata.normalize("NFD", "Hà Nội"), "17")).cost == 2
    with pytest.raises(ValueError, match="Did you mean 'Đà Nẵng'"):
        roads.route("Hà Nội", "da nang")
    for name in ([1], None, math.nan):
        with pytest.raises(ValueError, match="not on the map"):
            roads.route(name, 17)
    with pytest.raises(ValueError, match="not on the map"):
        GraphMap(nx.Graph()).route(0, 0)
    with pytest.raises(ValueError, match="takes a file"):
        GraphMap("roads.csv")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([[]], "at least one cell"),
        ([["..#", "..."]], "text maze"),
        ([None], "rows of booleans"),
        ([[[1, 1], [1]]], "same length"),
        ([[[1, 5]]], "give terrain as `costs`"),
        ([[[1, math.nan]]], "True and False"),
        ([np.broadcast_to(True, (10**6, 10**6))], "the limit is"),
        ([[[1]], 6], "4 or 8"),
        ([[[1, 1]], 4, [[1]]], "shape"),
        ([[[1, 1]], 4, [[1, -2]]], r"\(0, 1\) is -2"),
        ([[[1, 1]], 4, [[math.nan, 1]]], r"\(0, 0\) is nan"),
    ],
)
def test_bad_grids(arguments, message):
    with pytest.raises(ValueError, match=message):
        GridMap(*arguments)


@pytest.mark.parametrize(
    ("cell", "message"),
    [((0, 1), "wall"), ((-1, 0), "off the grid"), ((0.5, 0), "no cell"), (None, "marks no goal")],
)
def test_bad_cells(cell, message):
    with pytest.raises(ValueError, match=message):
        GridMap([[True, False]]).route((0, 0), cell)


def test_grid_moves(tmp_path):
    free = np.array([[True, False], [True, True]])
    grid = GridMap(free)
    free[1, 0] = False  # the map has its own copy
    assert astar(grid.route([0, 0], np.array([1, 1]))).path == [(0, 0), (1, 0), (1, 1)]
    swamp = GridMap(np.ones((2, 3)), 4, costs=[[1, 9, 2], [1, 1, math.inf]])
    assert astar(swamp.route((0, 0), (0, 2))).cost == 11
    assert not swamp.free[1, 2]
    (tmp_path / "maze.txt").write_text("S#G\n...\n")
    assert astar(GridMap.read(tmp_path / "maze.txt", moves=4).route()).cost == 4


@pytest.mark.parametrize("unit", [1e-200, 1e-3, 1, 1e5, 1e200])
@pytest.mark.parametrize("keys", [("x", "y"), ("lon", "lat")])
def test_straight_line_in_any_units(unit, keys):
    rng = random.Random(1)
    graph = nx.random_geometric_graph(60, 0.25, seed=1)
    for u, v, data in graph.edges(data=True):
        data["weight"] = math.dist(graph.nodes[u]["pos"], graph.nodes[v]["pos"]) * rng.uniform(1, 2)
    for _, data in graph.nodes(data=True):
        data.update(zip(keys, (unit * value for value in data["pos"]), strict=True))
    route = GraphMap(graph).route(0, 59)
    assert_consistent(route, route.straight_line, graph)
    if keys[0] == "x":
        assert astar(route).expanded < uniform_cost(route).expanded


def test_straight_line_across_the_date_line():
    graph = nx.Graph(crs="EPSG:4326")
    for node, lon in enumerate([178, 179, -180, -179]):
        graph.add_node(node, x=str(lon), y="60")
    graph.add_weighted_edges_from((u, v, 55_597) for u, v in pairwise(range(4)))
    assert GraphMap(graph).route(0, 3).h(0) == pytest.approx(3 * 55_597, rel=1e-3)


def test_a_drawing_is_not_trusted():
    graph = nx.path_graph(3)
    nx.set_node_attributes(graph, {0: (0, 0), 1: (900, 0), 2: (900, 5)}, "pos")
    route = GraphMap(graph).route(0, 2)
    assert route.h(0) == 0
    assert_consistent(route, route.straight_line, graph)
    assert examples.romania().straight_line("Arad") == 366
    del graph.nodes[1]["pos"]
    with pytest.raises(ValueError, match="landmarks"):
        GraphMap(graph).route(0, 2).straight_line(0)


@pytest.fixture(params=["scipy", "kernel"])
def measured_by(request, monkeypatch):
    if request.param == "kernel":
        monkeypatch.setattr(landmarks_module, "WORTH_COMPILING", 0)


def test_landmarks_on_graphs(measured_by):
    for seed in range(60):
        rng = random.Random(seed)
        size = rng.randrange(1, 30)
        graph = nx.gnm_random_graph(size, rng.randrange(3 * size), seed, directed=seed % 2)
        for _, _, data in graph.edges(data=True):
            data["weight"] = [rng.randrange(3), rng.random(), 10 ** rng.uniform(-9, 18)][seed % 3]
        route = GraphMap(graph).route(0, rng.randrange(size))
        assert_consistent(route, landmarks(route, rng.choice([1, 3, None])), graph)


def test_landmarks_on_grids(measured_by):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        free = rng.random((9, 11)) > 0.3
        free[0, 0] = True
        costs = rng.choice([0.3, 1, 7.1, 1e17 if seed % 3 else 0], free.shape) if seed % 2 else None
        grid = GridMap(free, 8 if seed % 4 else 4, costs)
        cells = [tuple(cell) for cell in np.argwhere(free).tolist()]
        route = grid.route(cells[0], cells[rng.integers(len(cells))])
        assert_consistent(route, landmarks(route, 4), cells)


def test_landmarks_are_exact_towards_a_landmark(measured_by):
    costs = np.random.default_rng(0).integers(1, 9, (12, 12))
    grid = GridMap(np.ones((12, 12)), 8, costs)
    for goal in landmark_states(grid, 3):
        route = grid.route((5, 6), goal)
        assert landmarks(route, 3)((5, 6)) == pytest.approx(uniform_cost(route).cost, rel=2e-4)


def test_every_large_part_gets_landmarks_at_its_ends():
    islands = GraphMap(nx.disjoint_union_all([nx.path_graph(n) for n in (2, 50, 50, 1)]))
    assert sorted(landmark_states(islands, 4)) == [2, 51, 52, 101]
    assert landmarks(islands.route(60, 90), 4)(60) == 30


def test_landmarks_refuse_what_they_cannot_serve():
    class Tunnel(GridRoute):
        def successors(self, state):
            return [*super().successors(state), ("tunnel", self.goal, 1)]

    grid = GridMap(np.ones((3, 3)))
    for arguments, message in [
        ([grid], "takes a route"),
        ([Tunnel(grid, (0, 0), (2, 2))], "has changed them"),
        ([grid.route((0, 0), (2, 2)), 0], "count is 0"),
        ([grid.route((0, 0), (2, 2)), 10**9], "at most 256"),
    ]:
        with pytest.raises(ValueError, match=message):
            landmarks(*arguments)


@pytest.mark.parametrize("name", MOVING_AI.split())
def test_published_lengths(public, name):
    """A sample: benchmarks/grids.py checks every scenario."""
    grid = GridMap.read(public / "movingai" / f"{name}.map")
    scenarios = read_scenarios(public / "movingai" / f"{name}.map.scen")
    for scenario in scenarios[:: len(scenarios) // 40]:
        cost = astar(grid.route(scenario.start, scenario.goal)).cost
        assert cost == pytest.approx(scenario.cost, abs=0.006)


@pytest.mark.parametrize("name", ["rome99.gr", "hanoi.graphml"])
def test_real_roads_agree_with_networkx(public, name):
    path, graph = public / "roads" / name, nx.MultiDiGraph()
    if name.endswith(".gr"):
        arcs = [line.split()[1:] for line in path.read_text().splitlines() if line[:1] == "a"]
    else:
        arcs = nx.read_graphml(path).edges(data="length")
    graph.add_weighted_edges_from((int(u), int(v), float(cost)) for u, v, cost in arcs)
    roads, rng = GraphMap.read(path), random.Random(0)
    for start in rng.sample(sorted(graph), 6):
        costs = nx.single_source_dijkstra_path_length(graph, start)
        for goal in rng.sample(sorted(graph), 15):
            route = roads.route(start, goal)
            for h in (route.h, landmarks(route)):
                assert astar(route, h).cost == pytest.approx(costs.get(goal, math.inf))


def test_ida_star_is_told_at_once_that_a_goal_is_walled_in():
    route = GridMap([[1, 1, 1, 1, 1, 0, 1]] * 6).route((0, 0), (0, 6))
    result = ida_star(route, max_expanded=1000)
    assert not result.solved and "No path" in result.reason
