"""The step-through, its tree and sentences, and the worked table."""

import re
from io import BytesIO

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor
from shown import cells_in, drawings, shapes, table_rows, texts, words

from aisearch import (
    GraphMap,
    Pancakes,
    SearchLimitError,
    SlidingPuzzle,
    astar,
    best_first,
    branch_and_bound,
    examples,
    greedy,
    hill_climbing,
    ida_star,
    uniform_cost,
    views,
    weighted_astar,
)
from aisearch.views.draw.maps import SMALL_DOTS
from aisearch.views.draw.palette import FILL, LINE
from aisearch.views.steps.replay import Replay


class Doubling:
    """A user's own problem."""

    initial = 1

    def __init__(self, goal=11):
        self.goal = goal

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        return [("+1", state + 1, 1), ("×2", 2 * state, 1.5)] if state < self.goal else []


def at(view, step):
    view.control("Step").value = step
    return words(view.sentence.value)


def stopped(search, problem, **options):
    with pytest.raises(SearchLimitError) as stop:
        search(problem, trace=True, **options)
    return stop.value


def test_romania_at_the_start_the_middle_and_the_end():
    view = views.step_through(astar(examples.romania(), trace=True))
    assert at(view, 0) == "The frontier holds only the start, Arad, with f = 0 + 366 = 366."
    assert table_rows(view.table.value) == [["Arad ← next", "0", "366", "366"]]

    assert at(view, 3).startswith("Rimnicu Vilcea had the lowest f = 220 + 193 = 413;")
    assert [int(row[3]) for row in table_rows(view.table.value)] == [415, 417, 447, 449, 526, 671]
    (roads,) = drawings(view.drawing.value)
    for role, count in {"current": 1, "expanded": 2, "frontier": 6}.items():
        assert len(shapes(roads, "circle", fill=FILL[role])) == count
    assert len(shapes(roads, "path", stroke=LINE["path"])) == 2

    assert "cheaper path to Bucharest" in at(view, 5)
    assert at(view, 6).endswith("stops with a path of cost 418, after 5 expansions.")
    sums = [int(text[:3]) for text in texts(*drawings(view.tree.value)) if "=" in text]
    slides = [366, 393, 447, 449, 646, 415, 671, 413, 591, 450, 526, 417, 553, 418, 615, 607]
    assert sorted(sums) == sorted(slides)


def test_a_node_of_the_tree_stays_where_it_is():
    view, before = views.step_through(astar(examples.romania(), trace=True)), set()
    for step in range(7):
        at(view, step)
        places = set(re.findall(r'translate\([^)]*\)"><text[^>]*>[^<]*', view.tree.value))
        assert before <= places and places
        before = places


def test_any_start_and_goal():
    def plan(start="Arad", goal="Bucharest"):
        return astar(examples.romania(start, goal), trace=True)

    roads = examples.romania().map.graph
    towns = sorted(roads)
    view = views.explore(plan, start=towns, goal=towns)
    assert "418" in at(view, 99)
    for start in (towns[0], towns[10], towns[-1]):
        for goal in (towns[0], towns[10], towns[-1]):
            view.control("start").value, view.control("goal").value = start, goal
            cost = nx.dijkstra_path_length(roads, start, goal)
            assert f"path of cost {cost}," in words(view.sentence.value)


def test_the_switch_that_stops_too_soon():
    def stop(goal_test):
        return astar(examples.when_to_stop(), goal_test=goal_test, trace=True)

    view = views.explore(stop, goal_test=["generation", "expansion"])
    assert at(view, 99).endswith("stops at cost 5, although A still waits with f = 2 + 2 = 4.")
    view.control("goal test").value = "expansion"
    assert "path of cost 4" in words(view.sentence.value)


@pytest.mark.parametrize("rule, size, work", [("low_g", "smaller", 6), ("high_g", "larger", 5)])
def test_the_tie_rule_is_named(rule, size, work):
    view = views.step_through(astar(examples.eight_puzzle(), tie_break=rule, trace=True))
    story = [at(view, step) for step in range(work + 2)]
    assert f"the tie goes to the {size} g" in story[4]
    assert story[-1].endswith(f"after {work} expansions.")


@pytest.mark.parametrize(
    "duplicates, phrase", [("reopen", "reopens C"), ("skip", "ignores a cheaper path to C")]
)
def test_reopening_is_told(duplicates, phrase):
    view = views.step_through(astar(examples.reopening(), duplicates=duplicates, trace=True))
    assert phrase in at(view, 4)


def test_ida_star_grows_a_new_tree_in_each_iteration():
    result = ida_star(examples.romania(), trace=True)
    view = views.step_through(result)
    assert at(view, 1).endswith("it exceeds the bound of 366, so it is cut off.")
    assert at(view, 4).startswith("Iteration 2 begins again at Arad")
    assert texts(*drawings(view.tree.value)) == ["Arad", "366=0+366", "Search tree"]
    assert at(view, 999).endswith("within the bound of 418, and it is a solution.")
    assert [row[0] for row in table_rows(view.table.value)] == result.path


SEARCHES = {
    "uniform cost": uniform_cost,
    "greedy": greedy,
    "weighted": weighted_astar,
    "own f": lambda problem, **options: best_first(problem, lambda state, g: 2 * g - 9, **options),
    "IDA*": ida_star,
    "branch and bound": branch_and_bound,
    "climbing": lambda problem, **options: hill_climbing(problem, restarts=2, seed=1, **options),
}
PROBLEMS = {
    "graph": examples.a_to_z,
    "grid": lambda: examples.maze("cup", 8),
    "large graph": lambda: GraphMap(nx.grid_2d_graph(9, 9)).route((0, 0), (2, 2)),
    "board": lambda: SlidingPuzzle("412/_53"),
    "pancakes": examples.pancakes,
    "wide pancakes": lambda: Pancakes([2, 1, *range(3, 21)]),
    "own": Doubling,
    "no path": lambda: GraphMap(nx.DiGraph(["ab", "ba", "cb"])).route("a", "c"),
    "at the goal": lambda: examples.romania("Arad", "Arad"),
}


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("search", SEARCHES)
def test_every_search_on_every_problem(search, problem):
    try:
        result = SEARCHES[search](PROBLEMS[problem](), trace=True, max_expanded=60)
    except SearchLimitError as stop:
        result = stop.result
    view, last = views.step_through(result), len(result.trace) - 1
    for step in (0, last // 2, last):
        sentence = at(view, step)
        assert view.replay.name(result.trace.steps[step].node) in sentence
        assert sentence.endswith(".")
        if search != "climbing" or result.trace.steps[step].kind == "expand":
            assert len(table_rows(view.table.value)) == min(10, len(result.trace.frontier(step)))
        (tree,) = drawings(view.tree.value)
        taken = result.trace.steps[step].kind != "start"
        assert len(shapes(tree, "rect", fill=FILL["current"])) == taken
    assert len(views.worked_table(result)) == last + 1


@pytest.mark.parametrize("search", [hill_climbing, branch_and_bound])
def test_a_partition_ends_with_every_vertex_in_a_group(search):
    result = search(examples.partition(), trace=True)
    view = views.step_through(result, tree=False)
    ends = [n for n, step in enumerate(result.trace.steps) if step.kind in ("goal", "stuck")]
    assert result.problem.label(result.state) in at(view, ends[-1])
    cut = shapes(*drawings(view.drawing.value), "path", stroke=LINE["bad"])
    assert len(cut) == result.problem.cross_edges(result.state)


def test_the_grid_shows_the_frontier_of_each_step():
    route = examples.maze("race")
    result = uniform_cost(route, trace=True)
    view = views.step_through(result)
    for step in (5, 90, len(result.trace) - 1):
        at(view, step)
        waiting = {node.state for node in result.trace.frontier(step)} - {route.goal}
        assert cells_in(view.image.value, route.map.shape, SMALL_DOTS["frontier"]) == waiting


def test_a_stopped_search_says_so():
    stop = stopped(greedy, examples.romania("Iasi", "Fagaras"), duplicates="tree", max_expanded=2)
    assert at(views.step_through(stop), 99).endswith("here the search was stopped.")
    assert len(views.worked_table(stop.result)) == 3


def test_a_search_without_a_trace_is_told_what_to_do():
    with pytest.raises(ValueError, match="trace=True"):
        views.step_through(astar(examples.romania()))
    with pytest.raises(ValueError, match="parity"):
        views.step_through(astar(SlidingPuzzle("213/456/78_"), trace=True))


def test_a_search_too_large_to_replay_is_refused(monkeypatch):
    monkeypatch.setattr("aisearch.views.steps.replay.MOST_REPLAYED", 15)
    with pytest.raises(ValueError, match="generated 16 nodes"):
        views.step_through(astar(examples.romania(), trace=True))


def test_a_later_smaller_tree_does_not_squeeze_an_earlier_one():
    view = views.step_through(ida_star(examples.pancakes(), trace=True))
    for step in view.replay.round_starts:
        at(view, step)
        (tree,) = drawings(view.tree.value)
        assert float(tree.get("width")) <= float(view.tree.layout.max_width[:-2]) + 1


def test_a_hundred_thousand_steps_each_send_little():
    stop = stopped(uniform_cost, examples.hardest_eight_puzzles()[0], max_expanded=100_000)
    view = views.step_through(stop)
    for step in (50_000, 100_000):
        assert view.replay.name(stop.result.trace.steps[step].node) in at(view, step)
        assert len(view.html()) < 100_000
    assert f"Frontier: {len(stop.result.trace.frontier(-1)):,}" in view.table.value


def test_a_deep_path_needs_no_recursion():
    route = GraphMap(nx.path_graph(3000)).route(0, 2999)
    view = views.step_through(astar(route, trace=True))
    assert "cost 2999" in at(view, 3000)
    assert "from depth 2,997" in words(view.tree.value)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.integers(0, 4)), max_size=25),
    st.lists(st.integers(0, 6), min_size=8, max_size=8),
    st.sampled_from(["high_g", "low_g", "fifo"]),
)
def test_the_indexed_frontier_and_the_worked_table_agree_with_the_trace(edges, h, tie_break):
    graph = nx.empty_graph(8, nx.DiGraph)
    graph.add_weighted_edges_from(edges)
    trace = astar(GraphMap(graph).route(0, 7), h.__getitem__, tie_break=tie_break, trace=True).trace
    replay, table = Replay(trace), views.worked_table(trace)
    for step in range(len(trace)):
        frontier = trace.frontier(step)
        assert replay.held(step, 99) == (frontier, len(frontier))
        assert table.open[step] == ", ".join(f"{node.state} ({node.f})" for node in frontier)
        expanded = {done.node.state for done in trace.steps[: step + 1] if done.kind == "expand"}
        closed = set(map(int, re.findall(r"\d", table.closed[step])))
        assert closed == expanded - {node.state for node in frontier}


def test_a_to_z_is_worked_as_in_the_lecture():
    table = views.worked_table(astar(examples.a_to_z(), tie_break="low_g", trace=True))
    assert list(table.taken[1:] + table.f[1:]) == ["A14", "C13", "E19", "I18", "Z19"]
    assert table.open[1] == "C (13), E (21), B (24), D (27)"
    assert table.closed[5] == "A, C, E, I"


def test_names_survive_export():
    route = GraphMap(nx.path_graph(["$a_1", "b|c & <d>"])).route("$a_1", "b|c & <d>")
    table = views.worked_table(astar(route, trace=True))
    assert r"\$a\_1" in table.to_latex() and r"\&" in table[["taken"]].to_latex()
    assert r"b\|c & \<d>" in table.to_markdown()
    assert "b|c & <d>" in words(table._repr_html_())


def test_a_solution_is_played_back():
    view = views.play_path(astar(examples.eight_puzzle()))
    for move, tiles in [(0, "28316475"), (2, "23184765"), (5, "12384765")]:
        view.control("Move").value = move
        assert "".join(texts(*drawings(view.html()))[:8]) == tiles


def test_a_climber_lists_only_its_neighbours_and_keeps_them_when_stuck():
    view = views.step_through(hill_climbing(examples.romania("Timisoara"), trace=True))
    assert table_rows(view.table.value) == []
    assert "ends at Mehadia" in at(view, 4)
    assert table_rows(view.table.value) == [["Drobeta", "242"], ["Lugoj", "244"]]


def test_the_current_cell_of_a_small_grid_has_the_legends_colour():
    route = examples.maze("cup")
    view = views.step_through(greedy(route, trace=True), tree=False)
    at(view, 3)
    assert cells_in(view.image.value, route.map.shape, FILL["current"]) == {(3, 3)}
    pixels = np.array(Image.open(BytesIO(view.image.value)).convert("RGB"))
    yellow, black = (
        (pixels == ImageColor.getrgb(colours["current"])).all(axis=2).sum()
        for colours in (FILL, LINE)
    )
    assert yellow > 2 * black


def test_the_trees_card_grows_downwards_only():
    view = views.step_through(astar(examples.romania(), trace=True))
    sizes = []
    for step in (0, 2, 6):
        at(view, step)
        (card,) = drawings(view.tree.value)
        sizes.append((int(card.get("width")), int(card.get("height"))))
    widths, heights = zip(*sizes, strict=True)
    assert len(set(widths)) == 1
    assert heights[0] < heights[1] < heights[2]
