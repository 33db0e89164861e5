"""The compiled best-first kernel does exactly what the readable loop does."""

import _thread
import math
import pickle
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from aisearch import (
    GraphMap,
    GridMap,
    SearchLimitError,
    astar,
    greedy,
    landmarks,
    max_of,
    uniform_cost,
    weighted_astar,
)
from aisearch.compiled import choice
from aisearch.compiled.maps import arrays as map_arrays
from aisearch.compiled.maps import driver as map_engine
from aisearch.compiled.maps.arrays import NODE, RING
from aisearch.compiled.maps.trace import CompiledTrace
from aisearch.domains.grids import GridRoute

FIELDS = "solved path actions cost expanded generated reopened max_frontier duplicates"
WEIGHTS = [0, 0.5, 1, 1, 1, 1.3, 2, 7, 1e308, math.inf]


class Readable:
    """The same problem, without the hook."""

    def __init__(self, route):
        self.initial, self.is_goal, self.successors = route.initial, route.is_goal, route.successors
        self.goal_and_rules = route.goal_and_rules


@pytest.fixture(autouse=True)
def always_compile(monkeypatch):
    monkeypatch.setattr(choice, "LECTURE_STATES", 0)
    monkeypatch.setattr(choice, "_try_python", lambda monitor, expansions: None)


@pytest.fixture(params=["roomy", "cramped"])
def memory(request, monkeypatch):
    """Cramped: every bucket and the stack overflow, and the search pauses all the time."""
    if request.param == "cramped":
        cramped = {"buckets": np.empty(RING, NODE), "stack": np.empty(3, NODE)}
        monkeypatch.setattr(map_engine, "SLICE", 20)
        monkeypatch.setattr(
            map_engine, "workspace", lambda size: map_arrays.workspace(size)._replace(**cramped)
        )


def outcome(problem, h, weight, options):
    try:
        return weighted_astar(problem, h, weight, trace=True, **options)
    except SearchLimitError as stop:
        return stop.result


def assert_same(route, h, weight=1, **options):
    compiled = outcome(route, h, weight, options)
    readable = outcome(Readable(route), h, weight, options)
    assert isinstance(compiled.trace, CompiledTrace)
    for field in FIELDS.split():
        assert getattr(compiled, field) == getattr(readable, field), (field, h, weight, options)
    assert compiled.trace.order == readable.trace.order
    assert compiled.trace.reached == readable.trace.reached
    assert len(compiled.trace) == len(readable.trace)
    return compiled


def any_options(rng):
    options = {
        "tie_break": rng.choice(["high_g", "high_g", "low_g", "fifo"]),
        "duplicates": rng.choice([None, "reopen", "skip"]),
    }
    if rng.random() < 0.15:
        options[rng.choice(["max_expanded", "max_stored"])] = rng.randrange(60)
    return options


def random_grid(seed, moves, terrain=False, most=28):
    rng = np.random.default_rng(seed)
    free = rng.random(rng.integers(1, most, 2)) > rng.choice([0, 0.15, 0.35])
    free[0, 0] = True
    costs = rng.choice([[1, 2, 9], [0.1, 0.2, 0.3], [0, 1, 1e9]][seed % 3], free.shape)
    return GridMap(free, moves, costs if terrain else None), np.argwhere(free).tolist()


def random_graph(seed):
    rng = random.Random(seed)
    size = rng.randrange(1, 150)
    graph = nx.gnm_random_graph(size, rng.randrange(4 * size), seed, directed=seed % 2)
    graph.add_edge(0, 0)
    for node in graph:
        graph.nodes[node].update(x=rng.random(), y=rng.random())
    for u, v, data in graph.edges(data=True):
        length = math.dist(graph.nodes[u].values(), graph.nodes[v].values())
        data["weight"] = [
            length * rng.uniform(1, 2),
            rng.randrange(4),
            rng.choice([0.1, 0.2, 0.3]),
            rng.choice([1, 2, 10**13]),
            10 ** rng.uniform(-9, 9),
        ][seed % 5]
    return GraphMap(nx.relabel_nodes(graph, lambda node: f"n{node}"))


@pytest.mark.parametrize(("moves", "terrain"), [(4, False), (8, False), (8, True)])
def test_grids(moves, terrain, memory):
    for seed in range(25):
        (grid, cells), rng = random_grid(seed, moves, terrain), random.Random(seed)
        for _ in range(6):
            route = grid.route(rng.choice(cells), rng.choice(cells))
            hs = [route.manhattan, route.octile, route.euclidean]
            if terrain:
                hs += [landmarks(route, 3), max_of(landmarks(route, 3), route.h)]
            assert_same(route, rng.choice(hs), rng.choice(WEIGHTS), **any_options(rng))
            traced, plain = assert_same(route, route.h), astar(route)
            assert all(getattr(plain, field) == getattr(traced, field) for field in FIELDS.split())


def test_graphs(memory):
    for seed in range(50):
        roads, rng = random_graph(seed), random.Random(seed)
        for _ in range(6):
            route = roads.route(rng.choice(roads.names), rng.choice(roads.names))
            hs = [route.straight_line, landmarks(route, 3), max_of(route.h, landmarks(route, 2))]
            assert_same(route, rng.choice(hs), rng.choice(WEIGHTS), **any_options(rng))


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("tie_break", ["high_g", "low_g", "fifo"])
def test_long_runs_of_ties(moves, tie_break):
    free = np.ones((70, 70), bool)
    free[10:, 50] = False
    route = GridMap(free, moves).route((69, 0), (69, 69))
    assert_same(route, route.h, tie_break=tie_break)


def test_reopening_more_often_than_there_are_states():
    free = np.random.default_rng(0).random((40, 40)) > 0.2
    free[0, 0] = free[39, 39] = True
    free[38, 38:] = free[39, 38] = False
    route = GridMap(free).route((0, 0), (39, 39))
    assert assert_same(route, route.h, 10, duplicates="reopen").expanded > free.size


@pytest.mark.parametrize("search", [uniform_cost, greedy, astar, weighted_astar])
def test_every_algorithm_is_served(search):
    result = search(GridMap(np.ones((9, 9))).route((0, 0), (8, 4)), trace=True)
    assert isinstance(result.trace, CompiledTrace)
    assert result.cost == pytest.approx(4 + 4 * math.sqrt(2))


def test_max_stored_without_a_trace():
    route = GridMap(np.ones((30, 30))).route((0, 0), (29, 29))
    stopped = []
    for problem in (route, Readable(route)):
        with pytest.raises(SearchLimitError, match="max_stored") as stop:
            uniform_cost(problem, max_stored=200)
        stopped.append((stop.value.result.expanded, stop.value.result.generated))
    assert stopped[0] == stopped[1]
    with pytest.raises(SearchLimitError, match="timeout"):
        astar(route, timeout=0)
    assert astar(route).expanded == 29


@pytest.mark.parametrize("limit", [None, 5])
def test_a_compiled_trace_has_steps_and_arrays(limit):
    grid = GridMap(np.ones((9, 12)))
    route = grid.route((0, 0), (8, 11))
    trace = outcome(route, route.h, 0, {"max_expanded": limit}).trace
    order = [step.node.state for step in trace.steps if step.kind == "expand"]
    assert len(trace) == len(trace.steps)
    assert trace.order == order and trace.order[2] == order[2] and trace.order[1:3] == order[1:3]
    assert np.array_equal(np.asarray(trace.order), order)
    assert np.array_equal(grid.indices(trace.order), grid.indices(order))


def test_the_users_rules_are_never_bypassed():
    class Dear(GridRoute):
        def successors(self, state):
            return [(move, cell, 5 * cost) for move, cell, cost in super().successors(state)]

    class Flooded(GridMap):
        def is_free(self, row, col):
            return col != 4 and super().is_free(row, col)

    grid, ends = GridMap(np.ones((9, 9)), 4), ((0, 0), (0, 8))
    assert astar(grid.route(*ends)).cost == 8
    assert astar(Dear(grid, *ends)).cost == 40
    assert not astar(Flooded(np.ones((9, 9))).route(*ends))

    route = grid.route(*ends)
    route.is_goal = lambda cell: cell == (0, 3)
    assert astar(route).cost == 3

    route = grid.route(*ends)
    route.goal = (5, 0)
    assert (astar(route).cost, astar(route).expanded) == (5, 5)

    route, asked = grid.route(*ends), []
    route.h = lambda cell: 0
    assert astar(route).expanded > 8
    route = grid.route(*ends)
    astar(route, max_of(route.h, lambda cell: asked.append(cell) or 0))
    assert asked
    elsewhere = grid.route((0, 0), (8, 0)).manhattan
    with pytest.raises(ValueError, match="made for the goal"):
        astar(route, elsewhere)


@pytest.mark.parametrize("cost", [Fraction(1, 3), 2**60 + 1])
def test_costs_that_floats_would_round_stay_exact(cost):
    graph = nx.path_graph(4)
    nx.set_edge_attributes(graph, cost, "weight")
    assert uniform_cost(GraphMap(graph).route(0, 3)).cost == 3 * cost


def test_threads_share_a_map():
    free = np.random.default_rng(1).random((150, 150)) > 0.2
    grid, cells = GridMap(free), np.argwhere(free)
    routes = [grid.route(*cells[[i, -i]]) for i in range(1, 2000, 25)]
    with ThreadPoolExecutor(4) as pool:
        together = [result.path for result in pool.map(astar, routes)]
    assert together == [astar(route).path for route in routes]


@pytest.mark.usefixtures("interruptible")
def test_the_stop_button_leaves_the_map_sound():
    route = GridMap(np.ones((600, 600))).route((0, 0), (599, 599))
    expected = uniform_cost(route).expanded
    threading.Timer(0.05, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        for _ in range(10_000):
            uniform_cost(route)
    assert uniform_cost(route).expanded == expected


def test_a_route_is_pickled_without_the_kernels_memory():
    route = GridMap(np.ones((100, 100))).route((0, 0), (99, 50))
    path, pickled = astar(route).path, pickle.dumps(route)
    assert len(pickled) < 20_000
    assert astar(pickle.loads(pickled)).path == path


def test_only_long_searches_load_the_compiler():
    script = """
import sys, numpy as np
from aisearch import GridMap, astar, landmarks, uniform_cost
for _ in range(30):
    small = GridMap(np.ones((30, 30))).route((0, 0), (29, 29))
astar(small, landmarks(small))
uniform_cost(GridMap(np.ones((40, 60))).route((0, 0), (39, 59)))
huge = GridMap(np.ones((1000, 1000), bool))
astar(huge.route((5, 5), (20, 30)))
print("numba" in sys.modules)
print(uniform_cost(huge.route((0, 0), (0, 999))).cost, "numba" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["False", "999.0", "True"]
