"""No default gives a wrong answer, whatever a user has done to one of our problems."""

import copy
import pickle
from functools import partial

import networkx as nx
import pytest
from joblib import parallel_config
from test_search import line

from aisearch import (
    GraphMap,
    GraphPartition,
    Pancakes,
    SlidingPuzzle,
    additive_pdb,
    astar,
    audit,
    branch_and_bound,
    compare,
    examples,
    greedy,
    hill_climbing,
    ida_star,
    landmarks,
    max_of,
    uniform_cost,
    weighted_astar,
)
from aisearch.search.heuristic import as_heuristic

INFORMED = [astar, greedy, weighted_astar, ida_star, branch_and_bound, hill_climbing]


class TopRow(SlidingPuzzle):
    def is_goal(self, state):
        return state[:3] == (1, 2, 3)


class Torus(SlidingPuzzle):
    def successors(self, state):
        row, col = divmod(blank := state.index(0), 3)
        for down, right in (-1, 0), (0, -1), (0, 1), (1, 0):
            tiles, cell = list(state), (row + down) % 3 * 3 + (col + right) % 3
            tiles[blank], tiles[cell] = tiles[cell], 0
            yield (down, right), tuple(tiles), 1


class HeavyTiles(SlidingPuzzle):
    def successors(self, state):
        blank, moves = state.index(0), super().successors(state)
        return [(move, child, 1 + child[blank] ** 0.5 / 30) for move, child, _ in moves]


@pytest.mark.parametrize(
    ("puzzle", "cost"), [(TopRow("415/_23/867"), 12), (Torus("123/456/_87"), 1)]
)
def test_a_puzzle_with_other_rules_is_solved_optimally(puzzle, cost):
    for search in uniform_cost, astar, ida_star, partial(branch_and_bound, bound=15):
        assert search(puzzle).cost == cost


def test_a_subclass_need_not_have_one_goal():
    puzzle = TopRow("123/4_5/786")
    puzzle.goal = None
    assert astar(puzzle).cost == ida_star(puzzle).cost == 0


def test_a_heuristic_from_before_a_patch_is_no_default():
    puzzle = SlidingPuzzle("415/_23/867")
    puzzle.h = puzzle.linear_conflict
    puzzle.is_goal = lambda state: state[:3] == (1, 2, 3)
    assert astar(puzzle).cost == 12
    route = examples.romania()
    route.is_goal = lambda town: town in ("Oradea", "Bucharest")
    assert astar(route).cost == 146


def test_ida_star_keeps_manhattan_where_that_keeps_the_optimum():
    heavy = HeavyTiles("813/4_2/765")
    assert ida_star(heavy).iterations == ida_star(heavy, heavy.manhattan).iterations
    assert ida_star(heavy).cost == pytest.approx(uniform_cost(heavy).cost)


@pytest.mark.parametrize("search", INFORMED)
def test_every_search_refuses_a_heuristic_for_another_goal(search):
    romania, other = examples.romania(), examples.eight_puzzle()
    for problem, h in [
        (SlidingPuzzle("813/4_2/765"), other.manhattan),
        (SlidingPuzzle("813/4_2/765"), max_of(len, additive_pdb(other, [[1, 2]]))),
        (SlidingPuzzle("12/34/_5"), SlidingPuzzle("123/45_").manhattan),
        (romania.map.route("Arad", "Oradea"), landmarks(romania)),
        (romania.map.route("Arad", "Oradea"), romania.h),
    ]:
        with pytest.raises(ValueError, match="made for the goal"):
            search(problem, h)


def test_an_audit_takes_a_heuristic_for_another_goal():
    romania = examples.romania()
    assert not audit(romania.map.route("Arad", "Oradea"), landmarks(romania)).admissible


def test_a_heuristic_is_vouched_for_only_under_the_rules_that_it_was_made_for():
    plain, sized = SlidingPuzzle("123/456/_78"), Pancakes([3, 1, 2])
    assert as_heuristic(max_of(plain.manhattan, additive_pdb(plain, [[1, 2]])), plain).admissible
    assert not as_heuristic(plain.manhattan, Torus("123/456/_78")).admissible
    assert not as_heuristic(sized.h, Pancakes([3, 1, 2], "unit")).consistent
    assert not as_heuristic(max_of(plain.manhattan, len), plain).admissible


def test_a_maps_graph_refuses_edits_and_its_copy_takes_them():
    roads = examples.romania().map
    for graph in roads.graph, copy.deepcopy(roads).graph:
        for edit in [
            partial(graph.remove_edge, "Pitesti", "Bucharest"),
            partial(graph.remove_node, "Pitesti"),
            partial(graph.add_edge, "Arad", "Bucharest", weight=1),
            partial(graph["Bucharest"]["Pitesti"].update, weight=999),
            partial(nx.set_edge_attributes, graph, 1, "weight"),
        ]:
            with pytest.raises(ValueError, match=r"graph\.copy\(\)"):
                edit()
    edited = roads.graph.copy()
    edited["Pitesti"]["Bucharest"]["weight"] = 999
    assert astar(GraphMap(edited).route("Arad", "Bucharest")).cost == 450
    assert len(pickle.loads(pickle.dumps(GraphPartition(roads.graph))).edges) == 23


def test_a_map_shows_what_it_searches_after_its_source_has_changed():
    graph = nx.path_graph(3)
    roads = GraphMap(graph)
    graph.remove_edge(0, 1)
    assert roads.graph.has_edge(0, 1) and astar(roads.route(0, 2)).cost == 2


@pytest.mark.parametrize("search", INFORMED)
def test_a_method_called_unsolvable_is_no_verdict(search):
    problem = line(3)
    problem.unsolvable = lambda: False
    assert search(problem).cost == 3


@pytest.mark.parametrize("padding", [0, 2000])  # a large map goes to the kernel
@pytest.mark.parametrize(("rule", "first"), [("high_g", "B"), ("low_g", "A"), ("fifo", "B")])
def test_sums_that_are_equal_on_paper_tie(rule, first, padding, monkeypatch):
    monkeypatch.setattr("aisearch.compiled.choice.WORTH_LOADING", 0)
    graph = nx.empty_graph(padding, nx.DiGraph)
    graph.add_weighted_edges_from([("S", "B", 0.4), ("S", "A", 0.1), ("A", "G", 9), ("B", "G", 9)])
    graph.add_weighted_edges_from([("B", "D", 0.4), ("A", "C", 0.7), ("C", "G", 9)])
    route = GraphMap(graph).route("S", "G")
    trace = astar(
        route, {**dict.fromkeys(graph, 0), "A": 0.7, "B": 0.4}, tie_break=rule, trace=True
    ).trace
    assert trace.order[1] == trace.frontier(1)[0].state == first
    graph["S"]["B"]["weight"], graph["B"]["D"]["weight"] = 0.05, 0.75  # 0.8 exactly, and first
    route = GraphMap(graph).route("S", "G")
    assert uniform_cost(route, tie_break=rule, trace=True).trace.order[3:] == ["D", "C"]


@pytest.mark.parametrize("backend", ["multiprocessing", "threading"])
def test_compare_under_other_back_ends(backend):
    with parallel_config(backend=backend, n_jobs=2):
        table = compare(examples.romania(), [astar, lambda route: greedy(route)])
    assert list(table.cost) == [418, 450]
