"""The views of lesson 6."""

import numpy as np
import pytest

from aisearch import GridMap, astar, examples, ida_star, views
from aisearch.views.lessons.deepening import passes


def cup():
    free = np.ones((7, 9), dtype=bool)
    free[1:6, 5] = False
    return GridMap(free, moves=4).route((3, 3), (3, 7))


@pytest.mark.parametrize("problem", [cup, examples.romania])
def test_contours_agree_with_the_iterations(problem):
    result = ida_star(problem(), trace=True)
    done, view = passes(result), views.ida_contours(result)
    assert [(p.bound, p.expanded.total()) for p in done] == [i[:2] for i in result.iterations]
    assert [p.next_bound for p in done[:-1]] == [p.bound for p in done[1:]]
    assert done[-1].path == result.path
    assert "lies no goal" in view.html()
    view.control("Iteration").value = len(done)
    assert f"at cost {result.cost:g}" in view.html()


def test_a_bound_too_high_returns_a_worse_route():
    view = views.try_bounds(examples.romania())
    for bound, words in [(417, "next bound is 418"), (574, "cost 418"), (759, "575. That is not")]:
        view.control("Bound").value = bound
        assert words in view.html()


def test_the_weight_slider_shows_that_weight_s_search():
    puzzle = examples.hardest_eight_puzzles()[0]
    view = views.wida_explorer(puzzle, puzzle.manhattan)
    for weight in 1.5, 10:
        view.control("W").value = weight
        result = ida_star(puzzle, puzzle.manhattan, weight)
        assert f">{result.generated:,}<" in view.html()
        assert f"{result.cost / 31 - 1:.0%} costlier" in view.html()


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


def test_the_weight_slider_refuses_a_problem_too_hard(monkeypatch):
    monkeypatch.setattr("aisearch.views.lessons.deepening_costs.MOST_SECONDS", 0.05)
    with pytest.raises(ValueError, match="too hard"):
        views.wida_explorer(examples.korf_felner24()[1])


def test_the_route_through_fagaras_fits_from_450_but_is_not_tried_first():
    view = views.try_bounds(examples.romania())
    view.control("Bound").value = 450
    assert "cost 418" in view.html()
    view.control("Bound").value = 575
    assert "cost 575" in view.html()
