"""The algorithms against networkx and exhaustive search, and on awkward problems."""

import math
import pickle
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import count, pairwise, product
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aisearch import (
    GraphMap,
    GraphPartition,
    Pancakes,
    Result,
    SearchLimitError,
    astar,
    best_first,
    branch_and_bound,
    declare_consistent,
    examples,
    greedy,
    hill_climbing,
    ida_star,
    max_of,
    uniform_cost,
    weighted_astar,
)

INFORMED = [astar, greedy, weighted_astar, ida_star, branch_and_bound, hill_climbing]
ALL = [uniform_cost, *INFORMED]
TIES = st.sampled_from(["high_g", "low_g", "fifo"])


def problem_of(successors, goal, initial=0, **more):
    return SimpleNamespace(
        initial=initial, is_goal=lambda s: s == goal, successors=successors, **more
    )


def line(length):
    """A chain whose heuristic is exact, so that every algorithm walks straight down it."""
    return problem_of(lambda n: [("on", n + 1, 1)], length, h=lambda n: abs(length - n))


@st.composite
def routes(draw):
    """A route on a random graph with zero costs and cycles; an admissible h; the true costs."""
    size = draw(st.integers(1, 8))
    nodes = st.integers(0, size - 1)
    graph = draw(st.sampled_from([nx.Graph, nx.DiGraph, nx.MultiDiGraph, nx.MultiGraph]))()
    graph.add_nodes_from(range(size))
    costs = draw(st.sampled_from([st.integers(0, 9), st.integers(0, 30).map(lambda c: c / 10)]))
    graph.add_weighted_edges_from(draw(st.lists(st.tuples(nodes, nodes, costs), min_size=size)))
    true = nx.shortest_path_length(graph, target=size - 1, weight="weight")
    h = {n: true.get(n, 50) * draw(st.sampled_from([0, 0.5, 1])) for n in graph}
    return GraphMap(graph).route(0, size - 1), h, true


def assert_real_path(route, result):
    assert result.path[0] == route.initial and route.is_goal(result.path[-1])
    steps = [
        min(cost for _, child, cost in route.successors(u) if child == v)
        for u, v in pairwise(result.path)
    ]
    assert sum(steps) == pytest.approx(result.cost)
    assert len(result.actions) == len(steps)


@given(routes(), TIES)
def test_optimal_algorithms_agree_with_networkx(case, tie_break):
    route, h, true = case
    for result in [
        uniform_cost(route, tie_break=tie_break),
        astar(route, h, tie_break=tie_break),
        weighted_astar(route, h, 0.5),
        best_first(route, lambda state, g: g + h[state]),
        ida_star(route, h),
        ida_star(route, h, trace=True),  # which never asks the map whether there is a path
        branch_and_bound(route, h),
        branch_and_bound(route, h, duplicates="tree"),
    ]:
        assert result.solved == bool(result) == (0 in true)
        assert result.cost == pytest.approx(true.get(0, math.inf))
        if result.solved:
            assert_real_path(route, result)


@given(routes(), st.sampled_from([1.1, 1.5, 2, 10]), TIES)
def test_weighted_search_keeps_its_bound(case, weight, tie_break):
    route, h, true = case
    capped = declare_consistent(lambda state: min(3, true.get(state, 3)))
    reopening = weighted_astar(route, h, weight, tie_break=tie_break)
    skipping = weighted_astar(route, capped, weight, tie_break=tie_break)
    for result in (reopening, skipping, ida_star(route, h, weight)):
        assert result.cost <= weight * true.get(0, math.inf) + 1e-9
        assert result.solved == (0 in true)
    if 0 in true:
        assert (reopening.duplicates, skipping.duplicates) == ("reopen", "skip")


@given(routes(), st.sampled_from([0, 1, 3, math.inf]), TIES)
def test_a_trace_tells_what_the_search_did(case, weight, tie_break):
    route, h, _ = case
    plain = weighted_astar(route, h, weight, tie_break=tie_break)
    result = weighted_astar(route, h, weight, tie_break=tie_break, trace=True)
    trace = result.trace
    assert (plain.path, plain.expanded) == (result.path, result.expanded)
    if trace is None:  # known to be unsolvable without a search
        return
    assert (len(trace.order), len(trace.nodes())) == (result.expanded, result.generated)
    assert sum(node.fate == "reopened" for node in trace.nodes()) == result.reopened
    frontiers = [trace.frontier(step) for step in range(len(trace))]
    assert max(map(len, frontiers)) == result.max_frontier
    assert [frontier[0] for frontier in frontiers[:-1]] == [step.node for step in trace.steps[1:]]
    if weight == math.inf:
        assert len(set(trace.order)) == len(trace.order)


@given(routes(), st.sampled_from([ida_star, branch_and_bound]))
def test_a_depth_first_trace_tells_what_the_search_did(case, search):
    route, h, _ = case
    result = search(route, h, trace=True)
    if result.solved:
        assert len(result.trace.order) == result.expanded
        goals = [step.node for step in result.trace.steps if step.kind == "goal"]
        assert [node.state for node in goals[-1].lineage()] == result.path
    if result.solved and search is branch_and_bound:
        assert result.reopened == len(result.trace.order) - len(set(result.trace.order))


@given(routes(), st.integers(0, 3))
def test_hill_climbing_returns_a_real_path_or_none(case, restarts):
    route, h, _ = case
    result = hill_climbing(route, h, restarts, seed=1, trace=True)
    if result.solved:
        assert_real_path(route, result)
    else:
        assert result.reason and result.cost == math.inf


@given(st.integers(0, 1000), st.integers(3, 7), st.integers(2, 3), st.booleans())
def test_partition_agrees_with_exhaustive_search(seed, size, parts, equal_sizes):
    graph = nx.gnp_random_graph(size, 0.5, seed)
    values = {}
    for state in product(range(parts), repeat=size):
        sizes = [Counter(state)[part] for part in range(parts)]
        if not equal_sizes or max(sizes) - min(sizes) <= 1:
            cut = sum(state[u] != state[v] for u, v in graph.edges)
            values[state] = max(sizes) - min(sizes) + cut
    problem = GraphPartition(graph, parts, equal_sizes)
    best = branch_and_bound(problem)
    assert best.value == values[best.state] == min(values.values())
    climbed = hill_climbing(problem, restarts=2, seed=seed)
    assert climbed.value == values[climbed.state] <= values[problem.initial]
    assert all(values[other] >= climbed.value for other in problem.neighbours(climbed.state))


def test_restarts_escape_a_dead_end_and_are_seeded():
    problem = examples.romania("Lugoj")
    assert hill_climbing(problem).state == "Mehadia"
    first, second = (hill_climbing(problem, restarts=20, seed=3) for _ in range(2))
    assert first.solved and first.path == second.path


@pytest.mark.parametrize("search", ALL)
def test_start_equal_to_goal(search):
    result = search(line(0))
    assert (result.path, result.cost, result.expanded, result.generated) == ([0], 0, 0, 1)


@pytest.mark.parametrize("search", ALL)
def test_long_paths_need_no_recursion(search):
    assert search(line(20_000), trace=True).cost == 20_000


@pytest.mark.parametrize("search", ALL)
def test_states_need_no_order(search):
    states = [object() for _ in range(5)]
    problem = problem_of(lambda _: [(None, state, 1) for state in states], states[-1], states[0])
    assert search(problem).cost == 1


@pytest.mark.parametrize("search", ALL)
@pytest.mark.parametrize("cost", [-1, math.nan, None, "1", np.float64("nan")])
def test_bad_costs_are_named(search, cost):
    with pytest.raises(ValueError, match="cost from 0 to 1"):
        search(problem_of(lambda n: [("on", n + 1, cost)], 3))


@pytest.mark.parametrize("search", INFORMED)
@pytest.mark.parametrize("value", [-1, math.nan, None, "1"])
def test_bad_heuristic_values_are_named(search, value):
    for h in (lambda state: value, max_of(lambda state: 1, lambda state: value)):
        with pytest.raises(ValueError, match="heuristic's value for"):
            search(line(3), h)


@pytest.mark.parametrize("search", ALL[:-1])
@pytest.mark.parametrize(
    ("successors", "message"),
    [
        (lambda n: None, "returned None"),
        (lambda n: 5, "returned 5"),
        (lambda n: [(n + 1, 1)], "action, state, cost"),
        (lambda n: [("on", [1], 1)], "not hashable"),
    ],
)
def test_bad_successors_are_named(search, successors, message):
    with pytest.raises(ValueError, match=message):
        search(problem_of(successors, 3))


@pytest.mark.parametrize(
    "call",
    [
        partial(astar, None),
        partial(astar, examples.romania().map),
        partial(astar, line(1), 5),
        partial(astar, line(1), tie_break="random"),
        partial(astar, line(1), duplicates=True),
        partial(astar, line(1), max_expanded=-1),
        partial(astar, line(1), timeout=math.nan),
        partial(weighted_astar, line(1), weight=-1),
        partial(weighted_astar, line(1), weight=math.nan),
        partial(weighted_astar, line(1), weight=10**400),
        partial(ida_star, line(1), weight=math.inf),
        partial(hill_climbing, line(1), restarts=1.5),
        partial(branch_and_bound, line(1), bound=math.nan),
        partial(best_first, line(1), None),
        partial(best_first, line(1), lambda state, g: math.nan),
        partial(best_first, line(1), lambda state, g: (g, state)),
        partial(max_of),
        partial(Pancakes, []),
        partial(Pancakes, [1, 1]),
        partial(Pancakes, range(10**12)),
        partial(Pancakes, 4),
        partial(GraphPartition, [(1, 2)]),
        partial(GraphPartition, nx.path_graph(2), parts=3),
        partial(examples.partition().value, "01"),
    ],
)
def test_bad_arguments_are_value_errors(call):
    with pytest.raises(ValueError, match=r"\w+ \w+"):
        call()


def test_a_table_that_lacks_a_state_names_the_near_miss():
    with pytest.raises(ValueError, match=r"'Arad'.*'Arrad'"):
        astar(examples.romania(), {"Arrad": 366})


@pytest.mark.parametrize(
    ("cost", "total"), [(np.uint8(200), 600), (Fraction(1, 3), 1), (10**18 + 1, 3 * 10**18 + 3)]
)
def test_other_number_types_add_up_exactly(cost, total):
    problem = problem_of(lambda n: [("on", n + 1, cost)], 3)
    assert astar(problem, lambda n: np.uint8(0)).cost == total


@pytest.mark.parametrize("search", ALL)
def test_an_infinite_cost_is_no_edge(search):
    assert not search(problem_of(lambda n: [("on", 1, math.inf)], 1)).solved


def test_float_noise_reopens_nothing():
    graph = nx.DiGraph()
    edges = [("S", "A", 0.1), ("A", "C", 0.2), ("S", "B", 0.3), ("B", "C", 0), ("C", "G", 5)]
    graph.add_weighted_edges_from(edges)
    result = astar(GraphMap(graph).route("S", "G"), lambda state: 1 if state == "B" else 0)
    assert (result.reopened, result.expanded) == (0, 4)


@pytest.mark.parametrize("search", ALL)
def test_a_limit_keeps_the_work_so_far(search):
    with pytest.raises(SearchLimitError, match="max_expanded=7") as stop:
        search(line(100), max_expanded=7, trace=True)
    partial_result = stop.value.result
    assert not partial_result.solved
    assert partial_result.expanded == len(partial_result.trace.order) == 7
    assert search(line(7), max_expanded=7).solved


@pytest.mark.parametrize("search", ALL)
@pytest.mark.parametrize("limit", [{"max_stored": 50}, {"timeout": 0.01}])
def test_memory_and_time_limits(search, limit):
    with pytest.raises(SearchLimitError, match=next(iter(limit))):
        search(line(10**9), **limit)


def test_the_memory_budget_is_on_by_default():
    huge_states = problem_of(lambda s: [(0, s + 1, 1)], -1, initial=2**8_000_000)
    with pytest.raises(SearchLimitError, match="ida_star"):
        astar(huge_states)


def test_an_endless_list_of_successors_is_refused(monkeypatch):
    monkeypatch.setattr("aisearch.support.successors.MOST_SUCCESSORS", 1000)
    with pytest.raises(ValueError, match="too many"):
        astar(problem_of(lambda _: ((None, n, 1) for n in count()), -1))


def test_tree_search_that_loops_says_so():
    with pytest.raises(SearchLimitError, match="cycle"):
        greedy(examples.romania("Iasi", "Fagaras"), duplicates="tree", max_expanded=20)


def test_names_stay_text_and_errors_pickle():
    result = astar(problem_of(lambda _: [(0, "<b>", 1)], "<b>", "a"))
    assert "&lt;b&gt;" in result._repr_html_()
    stop = SearchLimitError(Result("A*", None, reason="stopped"))
    assert str(pickle.loads(pickle.dumps(stop))) == "stopped"
