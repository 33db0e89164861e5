"""The W explorer and the race."""

import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from shown import cells_in, drawings, shapes, words

from aisearch import GraphMap, GridMap, SlidingPuzzle, astar, examples, views, weighted_astar
from aisearch.views.draw.maps import SMALL_DOTS
from aisearch.views.draw.palette import FILL, LINE


@pytest.fixture(scope="module")
def explorer():
    return views.weight_explorer()


def at(view, weight):
    view.control("W").value = weight
    return words(view.right.figures.value + view.verdict.value)


def test_the_default_grid_makes_the_textbooks_point(explorer):
    assert "5.8× fewer states than A* 4.9% above the optimum" in at(explorer, 2)
    assert "at most 143.9, which is 2 times that." in at(explorer, 2)


@pytest.mark.parametrize("weight", [0, 1, 1.5, math.inf])
def test_the_picture_and_the_figures_are_those_of_the_search(explorer, weight):
    route = examples.maze("bars", 8)
    result = weighted_astar(route, weight=weight, trace=True)
    assert at(explorer, weight).startswith(f"{result.expanded:,} states expanded {result.cost:.1f}")
    png, expanded = explorer.right.picture.value, set(result.trace.order)
    dots = cells_in(png, route.map.shape, SMALL_DOTS["expanded"])
    assert dots <= expanded
    ends = (route.initial, route.goal)
    covered = {cell for cell in expanded if min(math.dist(cell, end) for end in ends) < 2}
    assert expanded - dots <= covered | set(result.path)
    assert cells_in(png, route.map.shape, LINE["path"]) <= set(result.path)
    assert (png == explorer.left.picture.value) == (weight == 1)


def test_the_mark_moves_left_and_up_the_curve(explorer):
    marks = []
    for weight in (0, 1.5, math.inf):
        at(explorer, weight)
        mark = shapes(*drawings(explorer.curve.value), "circle", fill=FILL["current"])[0]
        marks.append((float(mark.get("cx")), float(mark.get("cy"))))
    assert (np.diff(marks, axis=0) < 0).all()
    assert "no bound" in at(explorer, math.inf)


def test_romania_loses_its_best_route_between_115_and_120():
    view = views.weight_explorer(examples.romania(), weight=1.17)
    for weight, cost in [(0, 418), (1.15, 418), (1.17, 418), (1.2, 450), (math.inf, 450)]:
        assert f"states expanded {cost} cost" in at(view, weight)


def test_the_eight_puzzle():
    puzzle = SlidingPuzzle("541/8_2/763")
    view = views.weight_explorer(puzzle)
    for weight in (0, 3, math.inf):
        result = weighted_astar(puzzle, weight=weight)
        assert at(view, weight).startswith(f"{result.expanded:,} states expanded {result.cost} ")
        (curve,) = shapes(*drawings(view.right.picture.value), "polyline")
        assert len(curve.get("points").split()) == len(result.path)


def test_an_overestimate_does_not_pass_for_the_optimum():
    shown = at(views.weight_explorer(examples.overestimate()), 1)
    assert "The optimum is 4." in shown and "so h is not admissible" in shown


def test_searches_that_are_too_long_are_marked(monkeypatch):
    monkeypatch.setattr("aisearch.views.lessons.weights.MOST_EXPANDED", 1000)
    view = views.weight_explorer(examples.hardest_eight_puzzles()[0])
    assert "stopped" in at(view, 0) and "no path" not in at(view, 0)
    assert "31 cost" in at(view, 2) and "optimum is not known" in at(view, 2)


def test_no_path_and_no_distance():
    grid = GridMap([[True, False, True]])
    assert "No path leads" in at(views.weight_explorer(grid.route((0, 0), (0, 2))), 3)
    assert "0 states expanded 0 cost" in at(views.weight_explorer(grid.route((0, 0), (0, 0))), 3)
    assert "parity" in at(views.weight_explorer(SlidingPuzzle("213/456/78_")), 3)


def test_a_grid_large_enough_for_the_kernel():
    free = np.random.default_rng(0).random((256, 256)) > 0.2
    free[:2, :2] = free[-2:, -2:] = True
    route = GridMap(free).route((0, 0), (255, 255))
    view = views.weight_explorer(route)
    for weight in (0, 1, math.inf):
        assert at(view, weight).startswith(f"{weighted_astar(route, weight=weight).expanded:,} ")


def test_a_street_map(public):
    streets = GraphMap.read(public / "roads" / "hanoi.graphml")
    route = streets.route(streets.names[0], streets.names[len(streets) // 2])
    view = views.weight_explorer(route)
    optimum = nx.dijkstra_path_length(streets.graph, route.initial, route.goal)
    assert f"The optimum is {optimum:.1f}" in at(view, 1)


@pytest.mark.parametrize("weight", [-1, math.nan, "2", None, [2]])
def test_a_bad_weight_is_refused(weight):
    with pytest.raises(ValueError, match="weight"):
        views.weight_explorer(examples.romania(), weight=weight)


def test_the_plot_holds_each_problems_ratios():
    work, cost = views.plot_weights([examples.romania()], [2, 0]).axes
    assert work.lines[0].get_xydata().tolist() == [[0, 12 / 5], [2, 3 / 5]]
    assert cost.lines[0].get_xydata().tolist() == [[0, 1], [2, 450 / 418]]


def scores(race):
    return [words(score.value) for score in race.scores]


def test_the_race_at_its_start_middle_and_end():
    race = views.race()
    finish = ["184 expanded 20 cost", "32 expanded 28 cost", "63 expanded 20 cost"]
    assert finish[0] in words(race._repr_mimebundle_()["text/html"])  # with no kernel
    assert scores(race) == ["0 expanded … cost"] * 3
    race.control("Step").value = race.control("Step").max
    assert scores(race) == finish
    race.control("Step").value = 50
    assert scores(race) == ["50 expanded … cost", finish[1], "50 expanded … cost"]


def test_the_race_follows_the_walls():
    route = examples.maze("race")
    race, (rows, cols) = views.race(route), route.map.shape
    for col in (11, 13, 15):
        race.walls[5 * cols + col].value = False
    assert scores(race)[1:] == ["14 expanded 14 cost"] * 2
    for row in range(rows):
        race.walls[row * cols + 6].value = True
    assert scores(race) == [f"{6 * rows} expanded no path cost"] * 3
    assert (0, 6) in cells_in(race.images[0].value, route.map.shape, LINE["wall"])


def test_the_race_keeps_the_terrain():
    route = GridMap([[1, 0, 1], [1, 1, 1]], 4, [[2, 2, 2], [5, 5, 5]]).route((0, 0), (0, 2))
    race = views.race(route)
    race.control("Step").value = race.control("Step").max
    assert scores(race)[2].endswith(f"{astar(route).cost:g} cost")
    race.walls[1].value = False
    assert scores(race)[2].endswith(" 4 cost")


def test_the_race_refuses_what_it_cannot_edit():
    for route in (examples.romania(), examples.maze("bars"), "race"):
        with pytest.raises(ValueError, match="1,000 cells"):
            views.race(route)


def test_equal_columns_stay_side_by_side_without_a_kernel():
    assert views.weight_explorer(examples.romania()).html().count("max-width:48%") == 4
    assert views.race().html().count("max-width:31%") == 3


def test_costs_may_be_fractions():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("S", "A", Fraction(1, 3)), ("A", "G", 1), ("S", "G", 2)])
    view = views.weight_explorer(GraphMap(graph).route("S", "G"), {"S": 0, "A": 1, "G": 0})
    assert "50.0% above the optimum" in words(view.html())
