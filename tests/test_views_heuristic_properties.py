"""The plots and widgets of lesson 4."""

import math
from fractions import Fraction
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shown import words

from aisearch import (
    GraphMap,
    GridMap,
    SlidingPuzzle,
    astar,
    cost_to_go,
    examples,
    uniform_cost,
    views,
)
from aisearch.views.lessons.heuristic_properties import proof_moments


def field():
    free = np.ones((15, 21), dtype=bool)
    free[3:12, 10] = False
    return GridMap(free, moves=4).route((7, 5), (7, 16))


def test_h_against_h_star_shows_every_pair_and_marks_overestimates():
    route = examples.overestimate()
    fine, too_high = views.plot_h_against_h_star(route).axes[0].collections[-2:]
    assert fine.get_offsets().tolist() == [[0, 0]]
    assert too_high.get_offsets().tolist() == [[3, 6], [4, 7]]


def test_f_along_the_best_path_and_along_a_given_one():
    def f(*arguments, **options):
        return list(views.plot_f_along_path(*arguments, **options).axes[0].lines[0].get_ydata())

    assert f(examples.romania()) == [366, 393, 413, 417, 418]
    assert f(examples.overestimate()) == [7, 7, 4]
    assert f(examples.reopening(), path="SBCG") == [2, 2, 4, 6]
    with pytest.raises(ValueError, match="No move leads from S to G"):
        f(examples.reopening(), path="SG")


@pytest.mark.parametrize("problem", [examples.romania(), SlidingPuzzle("45_/123"), field()])
def test_the_states_below_the_optimum_are_those_that_astar_expands_there(problem):
    result = astar(problem, trace=True)
    below = {s.node.state for s in result.trace.steps[1:] if s.node.f < result.cost}
    figure = views.plot_states_below(problem, None, lambda s: 0).figure
    titles = [ax.get_title("left") or ax.lines[0].get_label() for ax in figure.axes]
    assert titles[0].endswith(f": {len(below)} states")


def test_nodes_against_depth_meets_the_depth_under_a_perfect_heuristic():
    puzzle = SlidingPuzzle("413/2_5")
    perfect, blind = (
        views.plot_nodes_against_depth(puzzle, cost_to_go(puzzle), lambda s: 0).axes[0].lines
    )
    assert list(perfect.get_ydata()) == pytest.approx(list(perfect.get_xdata()))
    assert blind.get_ydata()[-1] > 340


def test_dragging_h_until_astar_goes_wrong():
    view = views.drag_heuristic(examples.overestimate(), {"S": 2, "A": 1, "G": 0})
    for value in range(7):
        view.control("h(A)").value = value
        shown = words(view.html())
        assert ("✓ admissible" in shown) is ("✓ optimal" in shown) is (value <= 3)
    view.control("h(A)").value, view.control("h(S)").value = 3, 6
    assert "✗ not admissible h > h* at S. ✓ optimal" in words(view.html())
    rows = view.widget.children[1].children[0].children
    readings = [[label.value for label in row.children[1:]] for row in rows]
    assert readings == [["6", "h* = 4"], ["3", "h* = 3"], ["0", "h* = 0"]]


def test_an_admissible_h_misleads_astar_only_without_reopening():
    view = views.drag_heuristic(examples.a_to_z(), consistency=True)
    assert "E → I, G → H, A → C." in words(view.html())
    view.control("h(C)").value, view.control("h(E)").value = 12, 0
    assert "✓ optimal" in words(view.html())
    view.control("Reopen states").value = False
    assert "✓ admissible" in words(view.html())
    assert "cost 21. The best is 19." in words(view.html())


@pytest.mark.parametrize(("percent", "holds"), [(0, True), (100, True), (130, False)])
def test_the_proof_on_romania(percent, holds):
    view = views.optimality_proof(examples.romania())
    view.control("Per cent of h").value = percent
    frames = []
    for step in range(view.control("Step").max + 1):
        view.control("Step").value = step
        frames.append(words(view.html()))
    assert all(before != after for before, after in pairwise(frames))
    assert any("418 < 450" in frame for frame in frames)
    assert any("✗ 1. f(n) ≤ f(A)" in frame for frame in frames) is not holds
    assert ("✓ A* is optimal" in frames[-1]) is holds


@given(st.integers(0, 10_000))
def test_every_line_of_the_proof_holds_under_any_admissible_h(seed):
    rng, graph = np.random.default_rng(seed), nx.gnp_random_graph(9, 0.3, seed, directed=True)
    nx.add_path(graph, range(9))
    nx.set_edge_attributes(graph, {edge: int(rng.integers(9)) for edge in graph.edges}, "weight")
    route = GraphMap(graph).route(0, 8)
    truth = cost_to_go(route)
    h = {state: int(rng.integers(cost + 1)) for state, cost in truth.items()}
    frames = proof_moments(astar(route, h, trace=True).trace, uniform_cost(route, trace=True))
    assert all(holds for frame in frames for holds, _, _ in frame.lines)
    assert all(frame.n.g + truth[frame.n.state] == truth[0] for frame in frames[:-1])


def test_scaling_h_jumps_to_the_whole_proof():
    view = views.optimality_proof(examples.romania())
    assert "✓ 3. n leaves before B" in words(view.html())
    view.control("Step").value = 0
    assert "A* starts from Arad" in words(view.html())
    view.control("Per cent of h").value = 130
    assert "✗ 3. n leaves before B" in words(view.html())


def test_a_fall_of_f_is_marked():
    assert len(views.plot_f_along_path(examples.romania()).axes[0].lines) == 2
    fall = views.plot_f_along_path(examples.reopening()).axes[0].lines[2]
    assert fall.get_xydata()[:-1].tolist() == [[1, 5], [2, 3]]


def test_dropping_rules_plays_solutions_of_the_right_length():
    view = views.drop_rules(SlidingPuzzle("843/521/76_"))
    adjacent, blank = (view.control(f"The target cell must be {x}") for x in ("adjacent", "blank"))
    lengths = []
    for adjacent.value, blank.value in [(True, True), (True, False), (False, True), (False, False)]:
        lengths.append(view.control("Move").max)
    assert lengths == [20, 12, 8, 6]
    assert "12 Manhattan 8 Gaschnig 6 misplaced tiles" in words(view.html())
    view.control("Move").value = 1
    assert "After move 1" in words(view.html())
    assert "6 cost adjacent, blank dropped" in words(view.html())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: views.drag_heuristic(examples.eight_puzzle()), "route on a graph"),
        (lambda: views.optimality_proof(examples.romania(), lambda s: 1), "0 at the goal"),
        (lambda: views.drag_heuristic(examples.a_to_z().map.route("Z", "A")), "No path"),
        (lambda: views.drop_rules(examples.fifteen_puzzle()), "at most 9 cells"),
        (lambda: views.drop_rules(SlidingPuzzle("213/45_")), "cannot reach"),
        (lambda: views.plot_f_along_path(SlidingPuzzle("213/45_")), "No path"),
        (lambda: views.plot_nodes_against_depth(SlidingPuzzle("213/45_")), "No state"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("h", "verdict"),
    [
        ({"S": 2, "A": 1, "G": 2}, "✗ not admissible h > h* at G."),
        ({"S": 2, "A": math.inf, "G": 0}, "✗ not admissible h > h* at A. ✗ not optimal"),
        (
            {"S": 0.123456789, "A": Fraction(1, 3), "G": 0},
            "✓ admissible h* is: A 3, G 0, S 4. ✓ optimal",
        ),
    ],
)
def test_the_sliders_open_at_the_values_that_were_given(h, verdict):
    view = views.drag_heuristic(examples.overestimate(), h)
    assert {state: view.control(f"h({state})").value for state in h} == h
    assert verdict in words(view.html())
    assert ("h=∞" in words(view.html())) is (h["A"] == math.inf)


def test_names_stay_text():
    name = "<b>$x$</b>"
    route = GraphMap(nx.DiGraph([(name, "G", {"weight": 1})])).route(name, "G", {name: 5, "G": 0})
    for view in (views.drag_heuristic(route), views.optimality_proof(route)):
        assert name not in view.html()
        assert name in words(view.html())
