"""The numbers of the lectures, computed by the package."""

import math
from itertools import permutations, product

import networkx as nx
import pytest

from aisearch import (
    GraphPartition,
    Pancakes,
    SlidingPuzzle,
    astar,
    branch_and_bound,
    examples,
    greedy,
    ida_star,
    uniform_cost,
    weighted_astar,
)


def taken(result):
    return [(step.node.state, step.node.f) for step in result.trace.steps[1:]]


def state_graph(problem):
    graph, waiting = nx.DiGraph(), [problem.goal]
    for state in waiting:
        for _, child, cost in problem.successors(state):
            if child not in graph:
                waiting.append(child)
            graph.add_edge(state, child, weight=cost)
    return graph


def test_romania_greedy():
    result = greedy(examples.romania(), trace=True)
    assert taken(result) == [("Arad", 366), ("Sibiu", 253), ("Fagaras", 176), ("Bucharest", 0)]
    assert result.cost == 450


def test_romania_astar():
    result = astar(examples.romania(), trace=True)
    assert taken(result) == [
        ("Arad", 366),
        ("Sibiu", 393),
        ("Rimnicu Vilcea", 413),
        ("Fagaras", 415),
        ("Pitesti", 417),
        ("Bucharest", 418),
    ]
    repeated = result.trace.steps[2].generated[0]
    assert (repeated.state, repeated.f, repeated.fate) == ("Arad", 646, "duplicate")


def test_romania_uniform_cost_and_weights():
    romania = examples.romania()
    result = uniform_cost(romania)
    assert (result.cost, result.expanded) == (418, 12)
    costs = [weighted_astar(romania, weight=w).cost for w in (0, 1, 1.15, 1.2, math.inf)]
    assert costs == [418, 418, 418, 450, 450]


def test_romania_h_is_consistent_for_every_goal():
    roads = examples.romania().map.graph
    assert (len(roads), roads.size()) == (20, 23)
    for goal in roads:
        h = examples.romania("Arad", goal).h
        assert h.consistent and h(goal) == 0
        assert all(abs(h(u) - h(v)) <= cost for u, v, cost in roads.edges(data="weight"))


def test_a_to_z():
    result = astar(examples.a_to_z(), tie_break="low_g", trace=True)
    assert taken(result) == [("A", 14), ("C", 13), ("E", 19), ("I", 18), ("Z", 19)]
    assert ("".join(result.path), result.cost) == ("ACEIZ", 19)
    result = greedy(examples.a_to_z(), tie_break="low_g")
    assert ("".join(result.path), result.cost) == ("ADIZ", 31)
    assert list(examples.a_to_z().successors("F")) == []


def test_grenager():
    problem = examples.grenager()
    result = astar(problem, trace=True)
    assert (result.trace.order, result.cost) == (list("Sad"), 6)
    assert uniform_cost(problem, trace=True).trace.order == list("Sabcd")
    result = greedy(problem, duplicates="tree")
    assert ("".join(result.path), result.cost) == ("SaedG", 12)


def test_when_to_stop():
    assert astar(examples.when_to_stop(), goal_test="generation").cost == 5
    assert astar(examples.when_to_stop()).cost == 4


def test_an_overestimate_misleads():
    assert astar(examples.overestimate()).cost == 5
    assert uniform_cost(examples.overestimate()).cost == 4


def test_reopening():
    assert astar(examples.reopening(), duplicates="skip").cost == 6
    result = astar(examples.reopening())
    assert (result.cost, result.reopened, result.duplicates) == (5, 1, "reopen")


def test_partition():
    problem = examples.partition()
    assert problem.groups(problem.initial)[0] == {1, 2, 3, 4, 5, 6}
    assert problem.value(problem.initial) == 5
    best = branch_and_bound(problem)
    assert (best.value, problem.groups(best.state)[0]) == (2, {1, 12, 3, 4, 5, 6})
    states = [(0, *rest) for rest in product((0, 1), repeat=11)]
    assert [state for state in states if problem.value(state) <= 2] == [best.state]


def test_partition_bits_and_balance():
    groups = GraphPartition(nx.empty_graph(range(1, 11))).groups("0100011011")
    assert groups == [{1, 3, 4, 5, 8}, {2, 6, 7, 9, 10}]
    six = GraphPartition(nx.complete_graph(6))
    assert (six.value("000000"), six.value("000111")) == (6, 9)


def test_eight_puzzle():
    puzzle = examples.eight_puzzle()
    assert puzzle.h(puzzle.initial) == 4
    results = [astar(puzzle, tie_break=rule) for rule in ("low_g", "high_g")]
    assert [(result.cost, result.expanded) for result in results] == [(5, 6), (5, 5)]
    assert "spiral" in astar(SlidingPuzzle("283/164/7_5")).reason


def test_whole_puzzle_spaces():
    assert len(state_graph(SlidingPuzzle("123/45_"))) == 360
    puzzle = SlidingPuzzle("123/456/78_")
    depths = nx.single_source_shortest_path_length(state_graph(puzzle), puzzle.goal)
    assert (len(depths), max(depths.values())) == (181_440, 31)
    hardest = examples.hardest_eight_puzzles()
    assert {board for board in depths if depths[board] == 31} == {p.initial for p in hardest}
    assert [astar(p).cost for p in hardest] == [31, 31]
    assert all(puzzle.linear_conflict(board) <= depth for board, depth in depths.items())


@pytest.mark.parametrize("shape", [(1, 4), (4, 1), (2, 2), (2, 3), (3, 2)])
def test_solvability_agrees_with_exhaustive_search(shape):
    rows, cols = shape
    boards = list(permutations(range(rows * cols)))

    def nested(board):
        return [board[row * cols : (row + 1) * cols] for row in range(rows)]

    for goal in boards[:: len(boards) // 3 - 1]:
        reachable = state_graph(SlidingPuzzle(nested(goal), nested(goal)))
        for board in boards:
            puzzle = SlidingPuzzle(nested(board), nested(goal))
            assert (not puzzle.unsolvable) == (board in reachable)


@pytest.mark.parametrize("size", [4, 5, 6, 7])
@pytest.mark.parametrize("cost", ["size", "unit"])
def test_pancake_heuristics(size, cost):
    problem = Pancakes(range(1, size + 1), cost)
    graph = state_graph(problem)
    true = nx.single_source_dijkstra_path_length(graph.reverse(), problem.goal)
    for h in (problem.largest_out_of_place, problem.on_smaller, problem.zero, problem.gap):
        values = {state: h(state) for state in graph}
        right = cost == "size" or h.name in ("zero", "gaps")
        assert all(values[state] <= true[state] for state in graph) == right
        edges = graph.edges(data="weight")
        assert all(values[u] <= step + values[v] for u, v, step in edges) == right == h.consistent


def test_fifteen_puzzle():
    puzzle = examples.fifteen_puzzle()
    assert puzzle.initial == examples.korf100()[78].initial
    heuristics = puzzle.not_goal, puzzle.misplaced, puzzle.manhattan, puzzle.linear_conflict
    assert [h(puzzle.initial) for h in heuristics] == [1, 13, 28, 30]
    result = ida_star(puzzle, puzzle.manhattan)
    assert (result.cost, result.generated) == (42, 540_860)
