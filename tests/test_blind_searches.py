"""Breadth-first, depth-first and iterative deepening, against networkx."""

import networkx as nx
import pytest
from hypothesis import given
from test_search import assert_real_path, line, routes

from aisearch import SearchLimitError, breadth_first, depth_first, examples, iterative_deepening

BLIND = [breadth_first, depth_first, iterative_deepening]


def test_romania():
    route = examples.romania()
    assert breadth_first(route).path == ["Arad", "Sibiu", "Fagaras", "Bucharest"]
    deepening = iterative_deepening(route)
    assert (deepening.cost, [each.bound for each in deepening.iterations]) == (450, [0, 1, 2, 3])


@given(routes())
def test_orders_and_lengths_are_those_of_networkx(case):
    route, _, true = case
    graph = nx.DiGraph()
    graph.add_nodes_from(route.map.names)
    graph.add_edges_from((u, v) for u in route.map.names for _, v, _ in route.successors(u))
    orders = {breadth_first: nx.bfs_tree(graph, 0), depth_first: nx.dfs_preorder_nodes(graph, 0)}
    for search in BLIND:
        result, plain = search(route, trace=True), search(route)
        assert result.solved == (0 in true) and result.path == plain.path
        assert len(result.trace.order) == result.expanded
        assert result.trace.by_depth and all(n.f == n.depth for n in result.trace.nodes())
        if search in orders:
            order = [*orders[search], route.goal]
            assert result.trace.order == order[: order.index(route.goal)]
        if result.solved:
            assert_real_path(route, result)
            assert result.trace.steps[-1].kind == "goal"
        if result.solved and search is not depth_first:
            assert len(result.actions) == nx.shortest_path_length(graph, 0, route.goal)


@pytest.mark.parametrize("search", BLIND)
def test_limits_hold(search):
    assert search(line(0)).path == [0]
    with pytest.raises(SearchLimitError, match="max_expanded=7") as stop:
        search(line(100), max_expanded=7, trace=True)
    assert len(stop.value.result.trace.order) == 7


def test_a_long_path_needs_no_recursion():
    assert depth_first(line(20_000)).cost == 20_000
