"""The views of lesson 6."""

import math

import networkx as nx
import numpy as np
import pytest
from shown import words

from aisearch import (
    GraphMap,
    GridMap,
    SlidingPuzzle,
    astar,
    examples,
    ida_star,
    iterative_deepening,
    views,
    watch,
)
from aisearch.views.lessons.ida_star import passes


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """Only counts stop a weight, so that a busy machine changes nothing."""
    monkeypatch.setattr("aisearch.views.lessons.ida_star.FIRST_SECONDS", 1000)


def cup():
    free = np.ones((7, 9), dtype=bool)
    free[1:6, 5] = False
    return GridMap(free, moves=4).route((3, 3), (3, 7))


@pytest.mark.parametrize("problem", [cup, examples.romania])
def test_contours_agree_with_the_iterations(problem):
    result = ida_star(problem(), trace=True)
    done, view = passes(result), views.ida_contours(result)
    assert [(p.bound, p.expanded.total()) for p in done] == [i[:2] for i in result.iterations]
    assert [min(p.cut.values()) for p in done[:-1]] == [p.bound for p in done[1:]]
    assert [node.state for node in done[-1].goal.lineage()] == result.path
    view.control("Iteration").value = 1
    assert "lies no goal" in words(view.html())
    view.control("Iteration").value = len(done)
    assert f"at cost {result.cost:g}" in words(view.html())


def test_one_of_a_thing_has_no_plural():
    view = views.ida_contours(ida_star(examples.romania(), trace=True))
    view.control("Iteration").value = 1
    assert "1 state expanded 1 expansion " in words(view.html())
    assert "1 iteration " in words(views.wida_explorer(examples.romania("Giurgiu")).html())


def test_the_outline_is_the_edge_of_what_was_expanded():
    view = views.ida_contours(ida_star(cup(), trace=True))
    view.control("Iteration").value = 1
    (outline,) = (line for line in view.figure.axes[1].lines if line.get_linewidth() == 3.5)
    corners = {tuple(xy) for xy in outline.get_xydata().tolist() if not math.isnan(xy[0])}
    assert corners == {(x, y) for x in (2.5, 3.5, 4.5) for y in (2.5, 3.5)}


def test_plain_iterative_deepening_is_told_by_depth():
    view = views.ida_contours(iterative_deepening(examples.romania(), trace=True))
    view.control("Iteration").value = 2
    assert "next depth limit is 2, the least depth" in words(view.html())
    view.control("Iteration").value = 4
    assert "at cost 450" in words(view.html())


def my_ida_star(problem, h):
    def search(path, g, bound):
        if g + h(path[-1]) > bound or problem.is_goal(path[-1]):
            return g + h(path[-1]), path
        moves = [move for move in problem.successors(path[-1]) if move[1] not in path]
        least = math.inf, path
        for _, child, cost in moves:
            least = min(least, search([*path, child], g + cost, bound))
            if least[0] <= bound:
                break
        return least

    bound, (f, path) = 0, (h(problem.initial), None)
    while f > bound:
        bound = f
        f, path = search([problem.initial], 0, bound)
    return path


@pytest.mark.parametrize("problem", [cup, examples.romania])
def test_a_students_contours_are_the_same_as_ours(problem):
    mine, ours = watch(my_ida_star, problem()), ida_star(problem(), trace=True)
    assert [p.expanded for p in passes(mine)] == [p.expanded for p in passes(ours)]
    view = views.ida_contours(mine)
    view.control("Iteration").value = 1
    assert "began again" in words(view.html()) and "bound" not in words(view.html())
    view.control("Iteration").value = len(ours.iterations)
    assert mine.trace.ending in words(view.html())


def test_contours_open_on_a_students_crash():
    assert "ZeroDivisionError" in views.ida_contours(watch(lambda problem: 1 / 0, cup())).html()


def test_the_best_under_a_bound_is_the_optimum_whatever_h_is():
    view = views.try_bounds(examples.overestimate())
    view.control("Bound").value = 5
    assert "at cost 5. That is not the best, 4" in words(view.html())


def test_a_bound_too_high_returns_a_worse_route():
    view = views.try_bounds(examples.romania())
    for bound, told in [
        (417, "next bound is 418"),
        (574, "cost 418"),
        (732, "575. That is"),
        (759, "575. That is not"),
    ]:
        view.control("Bound").value = bound
        assert told in words(view.html())


def test_the_weight_slider_shows_that_weight_s_search():
    puzzle = SlidingPuzzle("541/8_2/763")
    view, optimum = views.wida_explorer(puzzle, puzzle.manhattan), astar(puzzle).cost
    for weight in 3, 10, 2.2:
        view.control("or type").value = str(weight)
        result, shown = ida_star(puzzle, puzzle.manhattan, weight), words(view.html())
        assert f"{result.generated:,} nodes " in shown
        assert f"{result.cost} cost {result.cost / optimum - 1:.1%} above the optimum" in shown


def test_the_weight_slider_calls_nothing_optimal_under_an_unknown_h():
    graph = nx.DiGraph([("S", "G", {"weight": 5}), ("S", "A"), ("A", "G")])
    nx.set_edge_attributes(graph, {("S", "A"): 1, ("A", "G"): 3}, "weight")
    view = views.wida_explorer(GraphMap(graph).route("S", "G"), {"S": 0, "A": 6, "G": 0})
    view.control("W").value = 1
    assert "5 cost not known optimum" in words(view.html())
    assert "optimal" not in view.html()


def test_memory_grows_for_astar_and_is_plotted():
    runs = [views.peak_memory(astar, examples.korf100()[0], max_stored=n) for n in (500, 5000)]
    assert not runs[1][0].solved
    assert runs[1][1] > 3 * runs[0][1]
    assert list(views.plot_memory(runs).axes[0].lines[0].get_ydata()) == [mb for _, mb in runs]


def test_iterations_are_plotted():
    line = views.plot_iterations(ida_star(examples.romania())).axes[0].lines[0]
    assert list(line.get_xdata()) == [366, 393, 413, 415, 417, 418]


def test_the_wrong_kind_of_input_is_named():
    with pytest.raises(ValueError, match="trace=True"):
        views.ida_contours(ida_star(examples.romania()))
    with pytest.raises(ValueError, match="small graph"):
        views.try_bounds(examples.eight_puzzle())
    with pytest.raises(ValueError, match="ida_star"):
        views.plot_iterations(astar(examples.romania()))
    with pytest.raises(ValueError, match="needs a search"):
        views.peak_memory(None)
    with pytest.raises(ValueError, match="peak_memory returns"):
        views.plot_memory("x")


def test_slow_weights_are_marked_as_stopped_and_searched_only_on_demand(monkeypatch):
    def counted_search(*arguments, **limits):
        allowed.append(limits["max_expanded"])
        return ida_star(*arguments, **limits)

    puzzle, allowed = examples.korf100()[0], []
    monkeypatch.setattr("aisearch.views.lessons.ida_star.ida_star", counted_search)
    view = views.wida_explorer(puzzle)
    assert allowed[-5:] == [2_000_000, *[200_000] * 4]
    assert words(view.html()).count("stopped") == 2 * 5 + 1  # on two bars each, and in the legend
    assert "59 cost not known" in words(view.html()) and view.control("Search longer").disabled
    view.control("W").value = 1.4
    assert "stopped after 2,000,000 expansions" in words(view.html()) and len(allowed) == 14
    view.control("Search longer").click()
    assert f"{ida_star(puzzle, puzzle.manhattan, 1.4).generated:,} nodes" in words(view.html())
    assert words(view.html()).count("stopped") == 2 * 4 + 1


def test_the_outlines_have_keys_where_they_are_drawn():
    for problem, outlined in (cup(), True), (examples.romania(), False):
        shown = words(views.ida_contours(ida_star(problem, trace=True)).html())
        assert ("earlier contours this contour" in shown) is outlined


def test_the_route_through_fagaras_fits_from_450_but_is_not_tried_first():
    view = views.try_bounds(examples.romania())
    view.control("Bound").value = 450
    assert "cost 418" in words(view.html())
    view.control("Bound").value = 575
    assert "cost 575" in words(view.html())
