"""The transposition table and the endgame database of the readable IDA*, on any graph."""

import math

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aisearch import SearchLimitError, examples, ida_star
from aisearch.search.transpositions import TranspositionTable


class Route:
    initial, goal = 0, 7

    def __init__(self, graph):
        self.graph = graph

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        return [(to, to, cost) for _, to, cost in self.graph.out_edges(state, data="weight")]

    def predecessors(self, state):
        return [(at, at, cost) for at, _, cost in self.graph.in_edges(state, data="weight")]


states, costs = st.integers(0, 7), st.sampled_from([0, 0.1, 0.2, 0.3, 1, 2, 5])


@settings(max_examples=400)
@given(
    edges=st.lists(st.tuples(states, states, costs), min_size=8, max_size=30),
    shares=st.lists(st.sampled_from([0, 0.5, 1]), min_size=8, max_size=8),
    table=st.sampled_from([0, 1, 3, 100]),
    endgame=st.sampled_from([0, 1, 3]),
    weight=st.sampled_from([1, 2]),
)
def test_options_keep_the_guarantee(edges, shares, table, endgame, weight):
    graph = nx.empty_graph(8, nx.DiGraph)
    graph.add_weighted_edges_from(edges)
    to_go = nx.single_source_dijkstra_path_length(graph.reverse(), Route.goal)
    h = {state: share * to_go.get(state, 4) for state, share in enumerate(shares)}
    result = ida_star(Route(graph), h, weight, transposition_table=table, endgame=endgame)
    best = to_go.get(0, math.inf)
    assert best - 1e-9 <= result.cost <= weight * best + 1e-9
    if result.solved:
        assert nx.path_weight(graph, result.path, "weight") == pytest.approx(result.cost)


def test_each_option_saves_nodes_and_both_save_more():
    puzzle = examples.hardest_eight_puzzles()[0]
    plain, table, endgame, both = (
        ida_star(puzzle, transposition_table=size, endgame=depth, trace=True).generated
        for size, depth in [(0, 0), (2000, 0), (0, 14), (2000, 14)]
    )
    assert plain > max(table, endgame) >= min(table, endgame) > both


def test_the_table_keeps_to_its_size_and_keeps_the_shallow_states():
    table = TranspositionTable(10)
    for state in range(100):
        table.is_repeat(state, state % 50, 1, depth=state % 50)
        assert len(table.entries) <= 10
    assert table.is_repeat(0, 0, 1, depth=0)
    assert not table.is_repeat(0, 0, 2, depth=0)
    assert table.is_repeat(1, 2, 2, depth=2)


@pytest.mark.parametrize("option", ["transposition_table", "endgame"])
@pytest.mark.parametrize("value", [-1, 1.5, math.nan, "big", True, [3]])
def test_bad_sizes_are_refused(option, value):
    with pytest.raises(ValueError, match=option):
        ida_star(examples.eight_puzzle(), **{option: value})


def test_limits_of_the_options():
    puzzle = examples.fifteen_puzzle()
    with pytest.raises(ValueError, match="at most"):
        ida_star(puzzle, transposition_table=10**12)
    with pytest.raises(SearchLimitError, match="max_stored"):
        ida_star(puzzle, lambda state: 0, endgame=22, max_stored=1000)
    with pytest.raises(ValueError, match="predecessors"):
        ida_star(type("Forward", (Route,), {"predecessors": None})(nx.DiGraph()), endgame=2)
