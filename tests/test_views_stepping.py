"""The step-through, its tree and sentences, and the worked table."""

import gc
import heapq
import itertools
import re
from io import BytesIO

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from PIL import Image, ImageColor
from shown import drawings, painted, shapes, words

from aisearch import (
    GraphMap,
    Pancakes,
    SearchLimitError,
    SlidingPuzzle,
    astar,
    audit,
    best_first,
    branch_and_bound,
    breadth_first,
    depth_first,
    examples,
    greedy,
    hill_climbing,
    ida_star,
    iterative_deepening,
    uniform_cost,
    views,
    watch,
    weighted_astar,
)
from aisearch.views.draw.counterexamples import report_parts
from aisearch.views.draw.figures import figure_png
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


class Cleaner:
    """Its states differ only at the end of a long name."""

    initial = ((2, 4), (((6, 6), (1, 5), (3, 3), (0, 7)), 1))

    def is_goal(self, state):
        return state[1][1] == 7

    def successors(self, state):
        place, (dirt, number) = state
        return [(n, (place, (dirt, n)), 1) for n in (2 * number, 2 * number + 1) if n < 15]


class Jugs(Doubling):
    def draw(self, state, ax):
        ax.bar([0], [state], color="#123456")


def my_ucs(problem):
    order, done = itertools.count(), set()
    frontier = [(0, next(order), [problem.initial])]
    while frontier:
        g, _, path = heapq.heappop(frontier)
        if problem.is_goal(path[-1]):
            return path
        if path[-1] not in done:
            done.add(path[-1])
            for _, state, cost in problem.successors(path[-1]):
                heapq.heappush(frontier, (g + cost, next(order), [*path, state]))


def at(view, step):
    view.control("Step").value = step
    assert " ".join(view.sentence.split()) in words(view.html())
    return view.sentence


def written(ax):
    return [text.get_text() for text in ax.texts if text.get_text()]


def panel(view, *titles):
    return next(ax for ax in view.figure.axes if ax.get_title("left").startswith(titles))


def tree_of(view):
    return panel(view, "Search tree", "Part of")


def table_of(view):
    return panel(view, "Frontier", "Nodes on", "Neighbours", "Generated")


def table_rows(view):
    cells = (text for text in table_of(view).texts if text.get_text())
    rows = itertools.groupby(cells, lambda text: text.get_position()[1])
    return [[text.get_text() for text in row] for _, row in rows][1:]


def nodes_in(ax, role):
    fills = [to_hex(colour) for nodes in ax.collections for colour in nodes.get_facecolor()]
    return fills.count(FILL[role])


def roads_in(ax, role):
    return sum(to_hex(road.get_edgecolor()) == LINE[role] for road in ax.patches)


def dots_in(ax, role):
    dots = [line for line in ax.lines if line.get_markerfacecolor() == FILL[role]]
    return {(row, column) for line in dots for column, row in line.get_xydata()}


def stopped(search, problem, **options):
    with pytest.raises(SearchLimitError) as stop:
        search(problem, trace=True, **options)
    return stop.value


def test_romania_at_the_start_the_middle_and_the_end():
    view = views.step_through(astar(examples.romania(), trace=True))
    assert at(view, 0) == "The frontier holds only the start, Arad, with f = 0 + 366 = 366."
    assert table_rows(view) == [["Arad ← next", "0", "366", "366"]]

    assert at(view, 3).startswith("Rimnicu Vilcea had the lowest f = 220 + 193 = 413;")
    assert [int(row[3]) for row in table_rows(view)] == [415, 417, 447, 449, 526, 671]
    roads = view.figure.axes[0]
    for role, count in {"current": 1, "expanded": 2, "frontier": 6}.items():
        assert nodes_in(roads, role) == count
    assert roads_in(roads, "path") == 2

    assert "cheaper path to Bucharest" in at(view, 5)
    assert at(view, 6).endswith("stops with a path of cost 418, after 5 expansions.")
    sums = [int(text[:3]) for text in written(tree_of(view)) if "=" in text]
    slides = [366, 393, 447, 449, 646, 415, 671, 413, 591, 450, 526, 417, 553, 418, 615, 607]
    assert sorted(sums) == sorted(slides)


def test_a_node_of_the_tree_stays_where_it_is():
    view, before = views.step_through(astar(examples.romania(), trace=True)), set()
    for step in range(7):
        at(view, step)
        places = {(text.get_text(), *text.get_position()) for text in tree_of(view).texts}
        assert before <= places and places
        before = places


@pytest.mark.parametrize("problem", [examples.romania(), examples.eight_puzzle()])
def test_a_step_looks_the_same_whatever_was_shown_before(problem):
    result = astar(problem, trace=True)
    fresh, used = views.step_through(result), views.step_through(result)
    for step in (5, 1, 4, 0, 3):
        at(used, step)
    at(fresh, 3)
    assert figure_png(used.figure) == figure_png(fresh.figure)
    assert words(used.html()) == words(fresh.html())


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
            assert f"path of cost {cost}," in view.sentence


def test_another_goal_keeps_the_map_and_moves_its_marks():
    view = views.explore(
        lambda goal: astar(examples.romania(goal=goal), trace=True), goal=["Iasi", "Lugoj"]
    )
    roads = [*view.figure.axes[0].patches]
    view.control("goal").value = "Lugoj"
    (square,) = (
        c for c in view.figure.axes[0].collections if to_hex(c.get_facecolor()[0]) == FILL["goal"]
    )
    assert [*view.figure.axes[0].patches] == roads
    assert square.get_offsets().tolist() == [view.scene.drawing.centres["Lugoj"].tolist()]
    assert "h=0" in written(view.figure.axes[0]) and "cost 229" in at(view, 99)

    view = views.explore(
        lambda of: astar(of(), trace=True), of=[examples.grenager, examples.pancakes]
    )
    view.control("of").value = examples.pancakes
    assert len(view.figure.axes) == 2 and "S" not in written(view.figure.axes[0])


def test_the_switch_that_stops_too_soon():
    def stop(goal_test):
        return astar(examples.when_to_stop(), goal_test=goal_test, trace=True)

    view = views.explore(stop, goal_test=["generation", "expansion"])
    assert at(view, 99).endswith("stops at cost 5, although A still waits with f = 2 + 2 = 4.")
    view.control("goal test").value = "expansion"
    assert "path of cost 4" in view.sentence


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
    assert written(tree_of(view)) == ["Arad", "366=0+366"]
    assert at(view, 999).endswith("within the bound of 418, and it is a solution.")
    assert [row[0] for row in table_rows(view)] == result.path


SEARCHES = {
    "uniform cost": uniform_cost,
    "greedy": greedy,
    "weighted": weighted_astar,
    "own f": lambda problem, **options: best_first(problem, lambda state, g: 2 * g - 9, **options),
    "IDA*": ida_star,
    "breadth-first": breadth_first,
    "depth-first": depth_first,
    "iterative deepening": iterative_deepening,
    "watched": lambda problem, trace, **limit: watch(my_ucs, problem, **limit),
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


# Each search on a graph, and each problem with a search of each style.
PAIRS = {
    *itertools.product(SEARCHES, ["graph", "no path", "at the goal"]),
    *itertools.product(["weighted", "IDA*", "climbing", "watched"], PROBLEMS),
}


@pytest.mark.parametrize("search, problem", sorted(PAIRS))
def test_any_search_on_any_problem(search, problem):
    try:
        result = SEARCHES[search](PROBLEMS[problem](), trace=True, max_expanded=60)
    except SearchLimitError as stop:
        result = stop.result
    view, last = views.step_through(result), len(result.trace) - 1
    for step in (0, last // 2, last):
        sentence = at(view, step)
        node, kind = result.trace.steps[step].node, result.trace.steps[step].kind
        assert view.replay.names([node])[node][:8] in sentence or (search, kind) == (
            "watched",
            "goal",
        )
        assert sentence.endswith(".") and "nan" not in words(view.html())
        if search != "climbing" or result.trace.steps[step].kind == "expand":
            count = len(result.trace.frontier(step))
            assert min(5, count) <= len(table_rows(view)) <= count
            assert f": {count}" in table_of(view).get_title("left")
        taken = result.trace.steps[step].kind != "start"
        assert nodes_in(tree_of(view), "current") == taken
    assert len(views.worked_table(result)) == last + 1


@pytest.mark.parametrize("search", [hill_climbing, branch_and_bound])
def test_a_partition_ends_with_every_vertex_in_a_group(search):
    result = search(examples.partition(), trace=True)
    view = views.step_through(result, tree=False)
    ends = [n for n, step in enumerate(result.trace.steps) if step.kind in ("goal", "stuck")]
    assert result.problem.label(result.state) in at(view, ends[-1])
    assert roads_in(view.figure.axes[0], "bad") == result.problem.cross_edges(result.state)


def test_the_grid_shows_the_frontier_of_each_step():
    route = examples.maze("race")
    result = uniform_cost(route, trace=True)
    view = views.step_through(result)
    for step in (5, 90, len(result.trace) - 1):
        at(view, step)
        waiting = {node.state for node in result.trace.frontier(step)}
        assert dots_in(view.figure.axes[0], "frontier") == waiting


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


def test_every_rounds_tree_stays_in_its_room():
    view = views.step_through(ida_star(examples.pancakes(), trace=True))
    for step in range(0, view.replay.last, 5):
        at(view, step)
        ax = tree_of(view)
        places = [text.get_transform().transform(text.get_position()) for text in ax.texts]
        assert all(ax.bbox.contains(*place) for place in places)


def test_each_step_of_a_long_search_sends_little():
    stop = stopped(uniform_cost, examples.hardest_eight_puzzles()[0], max_expanded=6_000)
    view = views.step_through(stop)
    for step in (3_000, 6_000):
        assert stop.result.problem.label(stop.result.trace.steps[step].node.state) in at(view, step)
        assert len(view.html()) < 100_000
    assert f"Frontier: {len(stop.result.trace.frontier(-1)):,}" in view.html()


def test_a_view_leaves_the_garbage_collector_running_and_nothing_frozen():
    at(views.step_through(astar(examples.grenager(), trace=True)), 1)
    assert gc.isenabled() and gc.get_freeze_count() < 10_000  # Python 3.12 freezes a few itself


def test_a_deep_path_needs_no_recursion():
    route = GraphMap(nx.path_graph(3000)).route(0, 2999)
    view = views.step_through(astar(route, trace=True))
    assert "cost 2999" in at(view, 3000)
    assert "from depth 2,994" in view.html()


@settings(max_examples=25)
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
        assert "".join(written(view.figure.axes[0])[:8]) == tiles


def test_a_climber_lists_only_its_neighbours_and_keeps_them_when_stuck():
    view = views.step_through(hill_climbing(examples.romania("Timisoara"), trace=True))
    assert table_rows(view) == []
    assert "ends at Mehadia" in at(view, 4)
    assert table_rows(view) == [["Drobeta", "242"], ["Lugoj", "244"]]


def test_the_current_cell_of_a_small_grid_has_the_legends_colour():
    view = views.step_through(greedy(examples.maze("cup"), trace=True), tree=False)
    at(view, 3)
    grid = view.figure.axes[0]
    assert dots_in(grid, "current") == {(3, 3)}
    picture = Image.open(BytesIO(figure_png(view.figure))).convert("RGB")
    x, y = 2 * grid.transData.transform((3, 3))
    assert picture.getpixel((x, picture.height - y)) == pytest.approx(
        ImageColor.getrgb(FILL["current"]), abs=8
    )
    assert all(letter.get_fontsize() > 16 for letter in grid.texts)
    assert all(to_hex(cells.get_edgecolor()) != "#ffffff" for cells in grid.patches)


@pytest.mark.parametrize("search", [astar, uniform_cost, breadth_first])
def test_map_frontier_and_whole_tree_share_one_screen_that_never_jumps(search):
    result = search(examples.romania(), trace=True)
    view, sizes = views.step_through(result), set()
    for step in (0, 2, 99):
        at(view, step)
        sizes.add(tuple(view.figure.bbox.size.round()))
    ((width, height),) = sizes
    assert width <= 920 and height <= 590
    assert len(written(tree_of(view))) == 2 * result.generated
    for ax in (view.figure.axes[0], tree_of(view)):
        boxes = [t.get_window_extent().padded(0, -2) for t in ax.texts if t.get_text()]
        assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_the_map_shows_the_searchs_own_h_until_a_state_is_reached():
    route = examples.romania()
    view = views.step_through(astar(route, lambda town: route.h(town) // 2, trace=True))
    notes = [words for words in written(view.figure.axes[0]) if "=" in words]
    unreached = set(route.map.names) - {"Arad"}
    assert sorted(notes) == sorted(["f=183", *(f"h={route.h(town) // 2}" for town in unreached)])
    assert "h=" not in views.step_through(uniform_cost(route, trace=True)).html().replace("th=", "")


def test_sums_that_differ_only_by_rounding_are_told_as_a_tie():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("S", "A", 0.1), ("S", "B", 0.4), ("A", "G", 9), ("B", "G", 9)])
    route = GraphMap(graph).route("S", "G", {"S": 0, "A": 0.7, "B": 0.4, "G": 0})
    result = astar(route, trace=True)
    view = views.step_through(result)
    assert at(view, 2).startswith(
        "B tied with A for the lowest f = 0.4 + 0.4 = 0.8, and the tie goes to the larger g;"
    )
    at(view, 1)
    assert [row[0] for row in table_rows(view)] == ["B ← next", "A"]
    assert views.worked_table(result).open[1] == "B (0.8), A (0.8)"


@pytest.mark.parametrize("search", [breadth_first, depth_first, iterative_deepening])
def test_a_blind_search_speaks_of_depth_and_never_of_f(search):
    result = search(examples.romania(), trace=True)
    view = views.step_through(result)
    for step in (1, 3, 999):
        assert "depth" in at(view, step)
        assert not re.search(r"\b[fh] ?=|bound|cheap", words(view.html()))
    assert {"f", "h"}.isdisjoint(views.worked_table(result).columns)


def test_a_watched_search_shows_only_what_was_observed():
    result = watch(my_ucs, examples.romania())
    view = views.step_through(result)
    assert at(view, 1) == "my_ucs expands Arad, and generates Zerind, Sibiu and Timisoara."
    at(view, 5)
    assert not re.search(r"\b[fh] ?=|lowest|rontier", words(view.html()))
    assert roads_in(view.figure.axes[0], "path") == 0
    assert at(view, 99) == result.trace.ending
    assert roads_in(view.figure.axes[0], "path") == 4
    assert "f" not in views.worked_table(result)


def test_a_tree_of_14_long_names_is_whole_and_tells_them_apart():
    result = uniform_cost(Cleaner(), trace=True)
    view = views.step_through(result)
    at(view, 99)
    states = sorted(str(node.state) for node in result.trace.nodes())
    for ax in (tree_of(view), *views.search_tree(result).figure.axes):
        names = re.split(r" g=\d+ ?", " ".join(written(ax)))[:-1]
        assert sorted(names) == states and len(states) >= 13
    listed = [row[0].removesuffix(" ← next") for row in table_rows(view)]
    assert len(set(listed)) == len(listed) > 3


def test_a_label_keeps_its_lines():
    problem = Doubling()
    problem.label = lambda state: f"top {state}\nbottom"
    result = uniform_cost(problem, trace=True)
    for picture in (views.search_tree(result, 1), views.draw(result)):
        top, bottom = picture.figure.axes[0].texts[:2]
        assert (top.get_text(), bottom.get_text()) == ("top 1", "bottom")
        assert np.subtract(bottom.get_position(), top.get_position()) == pytest.approx(
            (0, 15), abs=1
        )
    assert "top 1 / bottom" in at(views.step_through(result), 1)


def test_a_problem_draws_its_own_states_in_trees_playback_and_audits():
    result = uniform_cost(Jugs(4), trace=True)

    def heights(shown):
        insets = [inset for ax in shown.figure.axes for inset in ax.child_axes]
        html = shown.html() if callable(shown.html) else shown.html
        assert len(painted(*drawings(html), fill="#123456")) == len(insets)
        return sorted(inset.patches[0].get_height() for inset in insets)

    assert heights(views.search_tree(result)) == sorted(n.state for n in result.trace.nodes())
    assert heights(views.draw(result)) == result.path
    stepping, playback = views.step_through(result), views.play_path(result)
    stepping.control("Step").value = playback.control("Move").value = 1
    assert (heights(stepping), heights(playback)) == ([1, 2, 2], [2])
    assert heights(report_parts(audit(Jugs(4), lambda state: 9 * (state == 3)))[1]) == [3]


def test_a_problems_own_drawing_is_in_its_frame_in_a_stored_picture():
    picture = views.search_tree(uniform_cost(Jugs(4), trace=True), 1)
    pixels = np.array(Image.open(BytesIO(figure_png(picture.figure))).convert("RGB"), int)
    (ax,) = picture.figure.axes
    for x, y in 2 * ax.transData.transform(ax.collections[0].get_offsets()):
        assert pixels[-round(y), round(x)] == pytest.approx((0x12, 0x34, 0x56), abs=8)


def test_a_draw_method_of_another_meaning_is_left_alone():
    problem = Doubling()
    problem.draw = lambda: pytest.fail("this draws a card from a deck")
    assert written(*views.draw(problem).figure.axes) == ["1", "start", "11", "goal"]


def test_a_problems_own_drawings_move_with_their_nodes():
    class Named(Doubling):
        def draw(self, state, ax):
            ax.text(0.5, 0.5, f"[{state}]")

    view = views.step_through(uniform_cost(Named(40), trace=True))
    for step in (1, 2, 12, 13, 14, 13):
        view.control("Step").value = step
        kept = shapes(*drawings(view.html()), "text")
        tree = tree_of(view)
        insets = [inset for inset in tree.child_axes if inset.get_visible()]
        assert sum(text.text.startswith("[") for text in kept) == len(insets) > 2
        for inset in insets:
            x, y = inset.transAxes.transform((0.5, 0.5))
            assert tree.bbox.contains(x, y)
            assert any(
                text.text == inset.texts[0].get_text()
                and (float(text.get("x")), float(text.get("y")))
                == pytest.approx((x, view.figure.bbox.height - y), abs=0.1)
                for text in kept
            )
