"""The views of lesson 5."""

import heapq
import math
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from shown import words

from aisearch import GraphMap, GridMap, SlidingPuzzle, examples, landmarks, views, weighted_astar
from aisearch.views.draw.palette import FILL, LINE
from aisearch.views.draw.rasters import COLOURS, DOTS
from aisearch.views.lessons.readouts import loss, saving


@pytest.fixture(scope="module")
def explorer():
    return views.weight_explorer()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("aisearch.views.lessons.weighted_astar.MOST_EXPANDED", 500)


def at(view, weight):
    view.control("W").value = weight
    return words(view.html())


def typed(view, text):
    view.control("or type").value = text
    return words(view.html())


def points(ax, colour):
    """Those of the line, or of the dots, in this colour."""
    plotted = (line for line in ax.lines if line.get_transform() == ax.transData)  # not the key
    (line,) = (line for line in plotted if colour in (line.get_color(), line.get_mfc()))
    return line.get_xydata()


def my_weighted_astar(problem, h, weight):
    frontier, done = [(0, 0, [problem.initial])], set()
    while frontier:
        _, g, path = heapq.heappop(frontier)
        if problem.is_goal(path[-1]):
            return path
        if path[-1] not in done:
            done.add(path[-1])
            for _, child, cost in problem.successors(path[-1]):
                heapq.heappush(frontier, (g + cost + weight * h(child), g + cost, [*path, child]))


def test_the_default_grid_makes_the_textbooks_point(explorer):
    assert "5.8× fewer states than A* 4.9% above the optimum" in at(explorer, 2)
    assert "at most 143.9." in at(explorer, 2)


@pytest.mark.parametrize("weight", [0, 1, 1.5, math.inf])
def test_the_picture_and_the_figures_are_those_of_the_search(explorer, weight):
    route = examples.maze("bars", 8)
    result, (rows, cols) = weighted_astar(route, weight=weight, trace=True), route.map.shape
    assert f": {result.expanded:,} expanded, cost {result.cost:.1f}" in at(explorer, weight)
    left, right = (np.asarray(ax.images[0].get_array()) for ax in explorer.figure.axes[:2])
    side = right.shape[1] // cols
    blue = right[side // 2 :: side, side // 2 :: side] == COLOURS.index(DOTS["expanded"])
    assert set(map(tuple, np.argwhere(blue).tolist())) == set(result.trace.order)
    ax = explorer.figure.axes[1]
    path = points(ax, LINE["path"]) * (cols, rows) // (ax.get_xlim()[1], ax.get_ylim()[0])
    assert path[:, ::-1].tolist() == [list(cell) for cell in result.path]
    assert (left == right).all() == (weight == 1)


def test_the_mark_is_on_the_curve_at_that_weight(explorer):
    route = examples.maze("bars", 8)
    optimum = weighted_astar(route, weight=0).cost
    for weight in (0, 1.5, math.inf):
        shown, result = at(explorer, weight), weighted_astar(route, weight=weight)
        (mark,) = points(explorer.figure.axes[2], FILL["current"])
        assert mark == pytest.approx([result.expanded, 100 * (result.cost / optimum - 1)])
    assert "no bound" in shown


def test_the_saved_frame_has_the_numbers_and_the_legend(explorer, tmp_path):
    at(explorer, 2)
    explorer.save(tmp_path / "frame.svg")
    saved = words((tmp_path / "frame.svg").read_text(encoding="utf-8"))
    for part in ("824 expanded", "142 expanded", "5.8×", "frontier", "extra cost"):
        assert part in saved


def test_any_weight_can_be_typed():
    view = views.weight_explorer(examples.romania(), weight=1.17)
    for text, cost in [("1.191", 418), (" 1.192", 450), ("0", 418), ("inf", 450), ("1.17", 418)]:
        assert f"expanded, cost {cost} " in typed(view, text).split("W = ")[1]
        assert view.control("W").value == float(text)
    assert "W = 1.192, weighted A*" in at(view, 1.192)
    assert view.control("or type").value == "1.192"


@pytest.mark.parametrize("text", ["-1", "nan", "1,19", "", "<b>"])
def test_a_typed_weight_that_is_none_is_refused(explorer, text):
    at(explorer, 2)
    with pytest.raises(ValueError, match="W"):
        typed(explorer, text)
    assert explorer.control("W").value == 2 and "<b>" not in explorer.html()


def test_the_eight_puzzle():
    puzzle = SlidingPuzzle("413/726/58_")
    view = views.weight_explorer(puzzle)
    for weight in (0, 3, math.inf):
        result = weighted_astar(puzzle, weight=weight)
        assert f": {result.expanded:,} expanded, cost {result.cost} " in at(view, weight)
        heights = points(view.figure.axes[1], LINE["path"])[:, 1]
        assert heights.tolist() == list(map(puzzle.manhattan, result.path))


def test_an_overestimate_does_not_pass_for_the_optimum(impatient):
    shown = at(views.weight_explorer(examples.overestimate()), 1)
    assert "The optimum is 4." in shown and "so h is not admissible" in shown
    hard = SlidingPuzzle("867/254/3_1")
    view = views.weight_explorer(hard, lambda state: 3 * hard.manhattan(state))
    view.control("or type").value = "0.5"
    for weight in (0.5, 1, 2):
        assert "optimal" not in at(view, weight) and "above the optimum" not in at(view, weight)
    assert "cost 35" in at(view, 1) and "The optimum is not known" in at(view, 1)


def test_the_optimum_is_that_of_networkx_whatever_h_is():
    rng = random.Random(0)
    for seed in range(4):
        graph = nx.connected_watts_strogatz_graph(7, 4, 0.5, seed=seed)
        nx.set_edge_attributes(graph, {edge: rng.randint(1, 9) for edge in graph.edges}, "weight")
        h = {node: rng.randint(0, 30) * (node != 3) for node in graph}
        shown = at(views.weight_explorer(GraphMap(graph).route(0, 3), h), 1)
        assert f"The optimum is {nx.dijkstra_path_length(graph, 0, 3)}." in shown


def test_searches_that_are_too_long_are_marked(impatient):
    view = views.weight_explorer(examples.hardest_eight_puzzles()[0])
    assert "stopped" in at(view, 0) and "no path" not in at(view, 0)
    assert "cost 31" in at(view, 2) and "optimum is not known" in at(view, 2)


def test_a_stopped_weight_is_searched_longer_on_demand(impatient):
    puzzle = examples.hardest_eight_puzzles()[0]
    view = views.weight_explorer(puzzle)
    assert "A*: 2,500 expanded, unfinished" in at(view, 1)
    view.control("Search longer").click()
    assert words(view.html()).count(f"A*: {weighted_astar(puzzle, weight=1).expanded:,} exp") == 2
    assert "The optimum is 31." in at(view, 2) and view.control("Search longer").disabled


def test_no_path_and_no_distance():
    grid = GridMap([[True, False, True]])
    assert "No path leads" in at(views.weight_explorer(grid.route((0, 0), (0, 2))), 3)
    assert "0 expanded, cost 0" in at(views.weight_explorer(grid.route((0, 0), (0, 0))), 3)
    assert "parity" in at(views.weight_explorer(SlidingPuzzle("213/456/78_")), 3)


def test_a_grid_large_enough_for_the_kernel():
    free = np.random.default_rng(0).random((256, 256)) > 0.2
    free[:2, :2] = free[-2:, -2:] = True
    route = GridMap(free).route((0, 0), (255, 255))
    view = views.weight_explorer(route)
    for weight in (0, 1, math.inf):
        assert f": {weighted_astar(route, weight=weight).expanded:,} expanded" in at(view, weight)


def test_a_street_map(public):
    streets = GraphMap.read(public / "roads" / "hanoi.graphml")
    route = streets.route(streets.names[0], streets.names[len(streets) // 2])
    optimum = nx.dijkstra_path_length(streets.graph, route.initial, route.goal)
    assert f"The optimum is {optimum:.1f}" in at(views.weight_explorer(route), 1)


def test_a_map_with_no_positions_says_why_w_does_nothing_and_the_advice_works():
    route = GraphMap(nx.convert_node_labels_to_integers(nx.grid_2d_graph(9, 9))).route(0, 44)
    shown = at(views.weight_explorer(route), 2)
    assert "h is zero" in shown and "h=landmarks(route)" in shown
    assert "The optimum is 12." in at(views.weight_explorer(route, h=landmarks(route)), 2)


def test_the_slider_runs_the_students_own_search():
    view = views.weight_explorer(examples.romania(), search=my_weighted_astar)
    assert "W = 1, my_weighted_astar: 5 expanded, cost 418" in at(view, 1)
    assert "W = 1.5, my_weighted_astar: 3 expanded, cost 450" in at(view, 1.5)
    assert "W = 1.191, my_weighted_astar: 5 expanded, cost 418" in typed(view, "1.191")


def test_a_students_faults_are_shown():
    def greedy_instead(problem, h, weight):
        return my_weighted_astar(problem, h, 1000)

    def crashes(problem, h, weight):
        return problem.successors(problem.initial)[9]

    def unwritten(problem, h, weight):
        raise NotImplementedError

    romania = examples.romania()
    assert "so the search has a bug" in at(views.weight_explorer(romania, search=greedy_instead), 1)
    shown = at(views.weight_explorer(romania, search=crashes), 10)
    assert "1 expanded, unfinished" in shown and "IndexError" in shown
    with pytest.raises(NotImplementedError):
        views.weight_explorer(romania, search=unwritten)


@pytest.mark.parametrize("weight", [-1, math.nan, "2", None, [2]])
def test_a_bad_weight_is_refused(weight):
    with pytest.raises(ValueError, match="weight"):
        views.weight_explorer(examples.romania(), weight=weight)


def test_no_saving_reads_as_one_times_and_no_loss_as_zero():
    for ours in range(130):
        ((_, number),) = saving(ours, 100, "state", "A*").items()
        assert number not in ("1.0×", "1×", "0")
    assert saving(99, 100, "state", "A*") == {"state fewer than A*": "1"}
    assert [*loss(0.1 + 0.2, 0.3).values(), *loss(10_001, 10_000).values()] == ["optimal", "< 0.1%"]


def test_the_plot_holds_each_problems_ratios():
    work, cost = views.plot_weights([examples.romania()], [2, 0]).axes
    assert work.lines[0].get_xydata().tolist() == [[0, 12 / 5], [2, 3 / 5]]
    assert cost.lines[0].get_xydata().tolist() == [[0, 1], [2, 450 / 418]]
    assert cost.get_ylabel() == "cost ÷ optimum"
    assert views.plot_weights([examples.overestimate()]).axes[1].get_ylabel() == "cost ÷ A*'s"


def test_costs_may_be_fractions():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("S", "A", Fraction(1, 3)), ("A", "G", 1), ("S", "G", 2)])
    view = views.weight_explorer(GraphMap(graph).route("S", "G"), {"S": 0, "A": 1, "G": 0})
    assert "50.0% above the optimum" in words(view.html())
