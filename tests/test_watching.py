import math
import queue
import sys
from functools import partial
from itertools import pairwise

import networkx as nx
import pytest
from answers import RIGHT, changed, searches, textbooks

from aisearch import (
    GraphMap,
    astar,
    branch_and_bound,
    compare,
    examples,
    ida_star,
    once_written,
    uniform_cost,
    watch,
    weighted_astar,
)

ROMANIA = examples.romania()
SEARCHES = [*textbooks.SEARCHES, "ida_star"]


def my_astar(problem, h):
    return searches.lazy_deletion(problem, h, lambda g, h: g + h)


@pytest.mark.parametrize("name", SEARCHES)
def test_every_style_gives_its_path_and_only_real_edges(name, capsys):
    args = {"uniform_cost": (), "weighted_astar": (ROMANIA.h, 1)}.get(name, (ROMANIA.h,))
    graph = ROMANIA.map.graph
    for answer in (answer for exercise, answer in RIGHT if exercise == name):
        result = watch(answer, ROMANIA, *args)
        assert result.cost == (450 if name == "greedy" else 418), result
        assert result.cost == nx.path_weight(graph, result.path, "weight")
        assert [node.state for node in result.trace.steps[-1].node.lineage()] == result.path
        assert result.expanded == len(result.trace.order)
        for node in result.trace.nodes():
            assert math.isnan(node.f)
            assert node.g == nx.path_weight(graph, [n.state for n in node.lineage()], "weight")


@pytest.mark.parametrize("style", ["node_class", "asks_twice", "prices_every_path"])
def test_asking_again_for_a_cost_is_no_expansion(style):
    result = watch(textbooks.with_priority("astar", getattr(textbooks, style)), ROMANIA)
    ours = astar(ROMANIA, trace=True)
    assert result.trace.order == ours.trace.order
    assert (result.generated, result.actions) == (ours.generated, ours.actions)


def test_an_h_that_was_not_asked_for_is_not_shown():
    blind = watch(lambda problem, h: my_astar(problem, lambda state: 0), ROMANIA)
    assert all(math.isnan(node.h) for node in blind.trace.nodes())
    assert watch(my_astar, ROMANIA).trace.steps[0].node.h == 366


@pytest.mark.parametrize("problem", [ROMANIA, examples.eight_puzzle()])
def test_each_iteration_of_ida_star_has_a_start(problem):
    result = watch(searches.ida_recursive, problem)
    kinds = [step.kind for step in result.trace.steps]
    assert kinds.count("start") == len(ida_star(problem, problem.h).iterations)


def test_branch_and_bound_gives_its_state():
    problem = examples.partition()
    for answer in (answer for exercise, answer in RIGHT if exercise == "branch_and_bound"):
        result = watch(answer, problem)
        assert result.value == problem.value(result.state) == branch_and_bound(problem).value
        states = [node.state for node in result.trace.steps[-1].node.lineage()]
        assert all(child[:-1] == parent for parent, child in pairwise(states))
        assert states[-1] == result.state
    assert "not a complete state" in watch(lambda problem: (0, 1), problem).reason


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: None, "returned None"),
        (lambda path: path[::-1], "does not begin with 'Arad'"),
        (lambda path: path[:-1], "ends at Pitesti, which is no goal"),
        (lambda path: path[::2], "no move from 'Arad' to 'Rimnicu Vilcea'"),
        (lambda path: (path, 418), "not a list of states"),
        (lambda path: 418, "418, which is not a list of states"),
        (lambda path: path[9], "raised IndexError: list index out of range (line"),
        (lambda path: sys.exit(), "raised SystemExit"),
        (lambda path: any(False for _ in iter(int, 1)), "still running"),
        (lambda path: queue.Queue().get(), "waits for ever"),
    ],
)
def test_the_trace_outlives_a_fault(spoil, words):
    result = watch(lambda problem, h: spoil(my_astar(problem, h)), ROMANIA, timeout=0.3)
    assert not result
    assert words in result.reason
    assert bool(result.trace.fault) == (words != "returned None")
    assert result.trace.order == astar(ROMANIA, trace=True).trace.order


def test_going_round_a_cycle_is_stopped_early_and_its_printing_is_cut(capsys):
    edits = "if child not in best or new < best[child]:", "if print(state) or True:"
    forgetful = changed(searches.lazy_deletion, *edits, "g > best[state]", "False")
    result = watch(partial(forgetful, f=lambda g, h: h), examples.romania("Iasi", "Fagaras"))
    assert "was stopped after" in result.reason
    assert result.expanded < 10_000
    assert len(capsys.readouterr().out) < 11_000


def test_the_path_shown_is_the_one_returned_though_a_cheaper_was_seen():
    graph = nx.parse_edgelist(["S A 1", "A B 1", "S B 5", "B G 1"], data=[("weight", int)])
    route = GraphMap(graph).route("S", "G")
    result = watch(lambda problem, h: my_astar(problem, h) and list("SBG"), route)
    assert [(n.state, n.g) for n in result.trace.steps[-1].node.lineage()] == [
        ("S", 0),
        ("B", 5),
        ("G", 6),
    ]


def test_our_own_searches_are_taken_too():
    assert watch(weighted_astar, ROMANIA, None, 2).trace.weight == 2
    assert watch(uniform_cost, ROMANIA, max_expanded=2).expanded == 2


def test_compare_takes_a_function_that_returns_a_path():
    solvers = {
        "ours": astar,
        "mine": my_astar,
        "wrapped": lambda problem: my_astar(problem, problem.h),
        "broken": lambda problem, h: 1 / 0,
    }
    table = compare(ROMANIA, solvers)
    assert table[["cost", "expanded"]][:3].to_numpy().tolist() == [[418, 5]] * 3
    assert "ZeroDivisionError" in table.status[3]


def test_a_cell_says_what_it_waits_for(capsys):
    scope = {}
    exec("def my_ida(problem, h):\n def search(): raise NotImplementedError\n search()", scope)
    with once_written():
        watch(scope["my_ida"], ROMANIA)
    assert "waiting for my_ida." in capsys.readouterr().out


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="the function itself"):
        watch(my_astar(ROMANIA, ROMANIA.h), ROMANIA)
    with pytest.raises(ValueError, match=r"arguments of my_astar\(problem, h\)"):
        watch(my_astar, ROMANIA, ROMANIA.h, 2)
    with pytest.raises(ValueError, match="not a search problem"):
        watch(my_astar, ROMANIA.map)
