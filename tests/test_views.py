"""The core of the views: palette, display, player and still drawings."""

import base64
import itertools
import math
import re
from io import BytesIO
from pathlib import Path

import ipywidgets as widgets
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image, ImageColor
from scipy.spatial.distance import cdist, pdist
from shown import cells_in, drawings, painted, texts

from aisearch import (
    GraphMap,
    GraphPartition,
    GridMap,
    astar,
    branch_and_bound,
    examples,
    uniform_cost,
    views,
)
from aisearch.search.best_first import best_first_loop
from aisearch.views.display import WIDGET_VIEW, View
from aisearch.views.draw.canvas import Canvas
from aisearch.views.draw.layout import large_layout
from aisearch.views.draw.networks import NetworkDrawing
from aisearch.views.draw.palette import FILL, INK, LINE
from aisearch.views.draw.rasters import DOTS, RasterDrawing
from aisearch.views.draw.routes import route_drawing
from aisearch.views.steps.player import Player

KEY = 1  # the legend's sample
ODD_NAMES = ["Đà Nẵng", "$5 and $6", "<b>a</b> & c", 'say "hi"', "a_b|c", "東京"]


def odd_route():
    return GraphMap(nx.path_graph(ODD_NAMES)).route(ODD_NAMES[0], ODD_NAMES[-1])


def network(graph, **options):
    return NetworkDrawing(Canvas().panel(900, 540), graph, **options)


def raster_png(drawing):
    return base64.b64decode(re.search('base64,([^"]*)', drawing.ax.figure.svg())[1])


def luminance(colour):
    levels = np.array(ImageColor.getrgb(colour)) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722)


def test_text_on_every_fill_meets_wcag_aaa():
    for role, fill in FILL.items():
        assert (luminance(fill) + 0.05) / (luminance(INK) + 0.05) >= 7, role


def test_a_view_is_a_live_widget_and_a_picture():
    view = views.step_through(astar(examples.romania(), trace=True))
    bundle, _ = view._repr_mimebundle_()
    assert bundle[WIDGET_VIEW]["model_id"] == view.widget.model_id
    assert "image/png" in bundle and "text/html" not in bundle
    assert view.control("Step").value == 0 and "only the start" in view.figure.svg()
    view.control("Step").value = 6
    assert bundle["image/png"] == views.Picture(view.figure)._repr_mimebundle_()[0]["image/png"]


def test_an_error_in_a_callback_is_shown_and_raised_until_it_is_mended():
    slider, out = widgets.IntSlider(1), widgets.HTML()
    view = View([slider, out])
    view.watch(lambda: setattr(out, "value", str(6 // slider.value)), slider)
    with pytest.raises(ZeroDivisionError):
        slider.value = 0
    assert "ZeroDivisionError" in view.html()
    slider.value = 2
    assert view.html() == "3"


def test_player_stops_at_both_ends():
    player = Player(2)
    player.back.click()
    assert player.value == 0
    for _ in range(3):
        player.forward.click()
    assert player.value == 2
    player.reset(1, 5)
    assert (player.value, player.slider.max, player.play.max) == (1, 1, 1)


def test_romania_is_drawn_with_its_costs_and_estimates():
    route = examples.romania()
    (drawing,) = drawings(views.draw(route).html)
    expected = [*route.map.names, *(f"h={route.h(town)}" for town in route.map.names)]
    expected += [str(cost) for *_, cost in route.map.graph.edges(data="weight")]
    assert sorted(texts(drawing)) == sorted([*expected, "start", "goal"])


@pytest.mark.parametrize("size", [(444, 300), (455, 350), (540, 380)])
def test_no_words_of_romania_touch_in_the_rooms_that_views_give_it(size):
    route = examples.romania()
    drawing = NetworkDrawing.of(Canvas().panel(*size), route)
    drawing.show(notes=dict.fromkeys(route.map.names, "f=418"))
    boxes = [text.get_window_extent().padded(0, -2) for text in drawing.ax.texts]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert drawing.ax.bbox.height <= size[1]


def test_a_result_is_drawn_with_its_path_and_its_work():
    (drawing,) = drawings(views.draw(uniform_cost(examples.romania(), trace=True)).html)
    assert len(painted(drawing, fill=FILL["expanded"])) == 12 + KEY
    assert len(painted(drawing, stroke=LINE["path"], fill="none")) == 4 + KEY


def test_each_arrow_runs_between_its_own_nodes():
    graph = nx.DiGraph(examples.a_to_z().map.graph)
    graph.add_edge("Z", "I", weight=2)
    drawing = network(graph)
    for edge in graph.edges:
        drawing.show(path=edge)
        marked = painted(*drawings(drawing.ax.figure.svg()), stroke=LINE["path"])
        shaft, head = (np.array(re.findall(r"[\d.]+", part.get("d")), float) - 8 for part in marked)
        assert math.dist(shaft[:2], drawing.centres[edge[0]]) < drawing.radius + 5
        assert math.dist(head[2:4], drawing.centres[edge[1]]) < drawing.radius + 5


def least_clearance(drawing):
    """How near any road, as drawn, comes to the rim of a town that is not one of its ends."""
    gaps = [math.inf]
    for ends, arrow in drawing.arrows.items():
        curve, _ = next(part for part in arrow.get_path().iter_bezier() if part[0].degree == 2)
        others = [centre for town, centre in drawing.centres.items() if town not in ends]
        gaps.append(cdist(curve(np.linspace(0, 1, 200)), others).min() - drawing.radius)
    return min(gaps)


def test_no_road_of_the_seven_towns_passes_through_another_town():
    towns = GraphMap.read(Path(__file__).parent / "inputs" / "seven_towns.csv")
    assert least_clearance(network(towns.graph, start="Hà Nội", goal="Vinh")) > 8


@pytest.mark.parametrize("size", range(6, 13))
def test_no_road_of_a_random_graph_passes_through_another_town(size):
    for seed in range(0, 12, 1 + size % 2):
        graph = nx.gnm_random_graph(size, size + seed, seed, directed=seed % 3 == 0)
        graph = nx.relabel_nodes(graph, "Town {}".format) if seed % 2 else graph
        drawing = NetworkDrawing(Canvas().panel(*[(900, 540), (430, 330)][seed % 4 // 2]), graph)
        assert least_clearance(drawing) > 4, seed


def test_a_road_bends_round_a_town_whose_place_is_given():
    graph = nx.complete_graph(4)
    nx.set_node_attributes(graph, {n: (n, 0) for n in graph}, "pos")
    drawing = network(graph)
    assert np.ptp([y for _, y in drawing.centres.values()]) < 0.1
    assert least_clearance(drawing) > 4


@pytest.mark.filterwarnings("ignore:Glyph")
def test_names_are_drawn_as_typed():
    result = astar(odd_route(), trace=True)
    view = views.step_through(result)
    view.control("Step").value = 6
    for html in (views.draw(result).html, views.search_tree(result).html, view.html()):
        assert "<b>a" not in html
        for drawing in drawings(html):
            assert set(ODD_NAMES) <= set(texts(drawing))
    assert "mathjax_ignore" in views.draw(result).html


@pytest.mark.filterwarnings("ignore:Glyph")
@settings(max_examples=10)
@given(st.integers(1, 14), st.floats(0, 0.6), st.booleans(), st.booleans(), st.text(max_size=50))
def test_any_small_graph_gets_a_stable_layout_with_room(size, density, directed, piled, name):
    graph = nx.relabel_nodes(nx.gnp_random_graph(size, density, 1, directed), {0: name})
    graph.add_edge(name, name)
    if piled:
        nx.set_node_attributes(graph, (1, 1), "pos")
    drawing = network(graph)
    centres = np.array(list(drawing.centres.values()))
    assert (pdist(centres) > 2 * drawing.radius).all()
    assert (centres > 0).all() and (centres < drawing.ax.bbox.size).all()
    assert len(
        painted(*drawings(drawing.ax.figure.svg()), stroke=LINE["plain"], fill="#ffffff")
    ) == len(graph)
    assert np.array_equal(list(network(graph).centres.values()), centres)


def test_a_layout_runs_from_start_to_goal():
    for start, goal in [(0, 5), (5, 0)]:
        centres = network(nx.path_graph(6), start=start, goal=goal).centres
        assert centres[start][0] < centres[goal][0]


def test_the_drawn_cost_is_the_one_that_a_search_pays():
    roads = nx.MultiGraph([("a", "b", {"length": "7.5"}), ("a", "b", {"length": "12"})])
    route = GraphMap(roads, "length").route("a", "b")
    roads.add_edge("b", "later", length=1)
    assert sorted(texts(*drawings(views.draw(route).html))) == ["7.5", "a", "b", "goal", "start"]


def test_a_large_graph_without_positions_is_a_map_that_keeps_its_shape():
    roads = GraphMap(nx.grid_2d_graph(20, 12))
    xy = large_layout(len(roads), *roads.edge_arrays())
    assert np.corrcoef(pdist(xy), pdist(np.array(roads.names)))[0, 1] > 0.95
    html = views.draw(astar(roads.route((0, 0), (9, 9)), trace=True)).html
    assert "image/png" in html and "cost 18" in html


@pytest.mark.parametrize("graph", [nx.empty_graph(70), nx.star_graph(70), nx.path_graph(70)])
def test_degenerate_large_graphs_are_drawn(graph):
    drawing = route_drawing(Canvas().panel(440, 440), GraphMap(graph).route(0, 69))
    drawing.show({"expanded": list(graph)})
    assert Image.open(BytesIO(raster_png(drawing))).width > 30


def test_a_grid_picture_has_each_wall_and_dot_in_its_cell():
    route = examples.maze("race")
    drawing = RasterDrawing(Canvas().panel(440, 440), route)
    drawing.show({"frontier": [(0, 0), (10, 20)], "expanded": [(0, 0), (2, 3)]})
    png = raster_png(drawing)
    walls = set(map(tuple, np.argwhere(~route.map.free).tolist()))
    assert cells_in(png, route.map.shape, LINE["wall"]) == walls
    assert cells_in(png, route.map.shape, DOTS["expanded"]) == {(0, 0), (2, 3)}
    assert cells_in(png, route.map.shape, DOTS["frontier"]) == {(10, 20)}


def test_a_saved_image_of_a_map_is_the_right_way_up(tmp_path):
    free = np.ones((100, 200), bool)
    free[:30, :50] = False
    picture = views.draw(GridMap(free).route((50, 50), (60, 60)))
    picture.save(tmp_path / "map.png")
    dark = np.array(Image.open(tmp_path / "map.png").convert("RGB")) == ImageColor.getrgb(
        LINE["wall"]
    )
    rows, columns = np.nonzero(dark.all(axis=2)[:1000])
    assert (rows.max(), columns.max()) == pytest.approx((3 * (8 + 105), 3 * (8 + 175)), abs=4)


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (3001, 2), (130, 131)])
def test_grids_of_any_shape_are_drawn_to_their_corners(shape):
    costs = np.random.default_rng(0).integers(1, 9, shape)
    corners = list(itertools.product((0, shape[0] - 1), (0, shape[1] - 1)))
    route = GridMap(np.ones(shape, bool), costs=costs).route(corners[0], corners[-1])
    drawing = RasterDrawing(Canvas().panel(440, 440), route)
    drawing.show({"expanded": corners}, corners)
    assert max(Image.open(BytesIO(raster_png(drawing))).size) <= 1500


def test_boards_and_stacks_are_drawn_as_such():
    (boards,) = drawings(views.draw(examples.eight_puzzle()).html)
    assert "".join(texts(boards)) == "28316475start12384765goal"
    (ax,) = views.draw_state(examples.pancakes(), (3, 1, 4, 2)).figure.axes
    widths = [pancake.get_width() for pancake in ax.patches[1:]]
    assert list(np.argsort(np.argsort(widths)) + 1) == [3, 1, 4, 2]


def test_a_picture_shows_as_an_image_alone_which_a_sanitising_export_keeps():
    picture = views.draw(examples.grenager())
    data, metadata = picture._repr_mimebundle_()
    assert list(data) == ["image/png"] and picture._repr_html_() is None
    assert metadata["image/png"]["width"] == round(picture.figure.bbox.width)
    assert "<b>mine</b>" in views.Picture("<b>mine</b>")._repr_mimebundle_()[0]["text/html"]


def test_a_picture_is_saved_with_its_legend(tmp_path):
    picture = views.draw(astar(examples.romania(), trace=True))
    for ending in ("png", "svg", "PDF"):
        picture.save(tmp_path / f"map.{ending}")
    assert Image.open(tmp_path / "map.png").width == 3 * round(picture.figure.bbox.width)
    assert (tmp_path / "map.PDF").read_bytes().startswith(b"%PDF")
    (saved,) = drawings((tmp_path / "map.svg").read_text(encoding="utf-8"))
    assert sorted(texts(saved)) == sorted(texts(*drawings(picture.html)))
    assert {"frontier", "Sibiu", "A*: cost 418, 5 states expanded."} <= set(texts(saved))


@pytest.mark.parametrize(
    "problem",
    [examples.romania(), examples.maze("cup"), examples.maze("bars"), examples.pancakes()],
)
def test_a_result_is_drawn_on_a_users_axes(problem, tmp_path):
    fig = Figure(figsize=(7, 3))
    other, ax = fig.subplots(1, 2)
    picture = views.draw(astar(problem, trace=True), ax=ax)
    assert picture.figure is fig and ax.get_title().startswith("A*: cost")
    assert ax.texts and not other.texts and other.axison
    picture.save(tmp_path / "mine.svg")
    written = texts(*drawings((tmp_path / "mine.svg").read_text(encoding="utf-8")))
    assert "start" in written


@pytest.mark.parametrize("layout", ["constrained", "tight"])
def test_drawings_leave_a_users_automatic_layout_its_room(layout):
    figure = Figure((12, 5), layout=layout)
    for ax, problem in zip(
        figure.subplots(1, 2), (examples.romania(), examples.maze("cup")), strict=True
    ):
        views.draw(astar(problem, trace=True), ax=ax)
    figure.savefig(BytesIO(), dpi=30)
    assert all(ax.get_position().width > 0.3 for ax in figure.axes)


def test_on_small_axes_the_words_shrink_with_the_map():
    ax = Figure(figsize=(4, 3)).subplots()
    views.draw(examples.romania(), ax=ax)
    ax.apply_aspect()
    towns = examples.romania().map.names
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text() in towns]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_the_live_picture_follows_its_figure_whatever_else_renders_it():
    canvas = Canvas()
    chart = canvas.chart(300, 200, "x", "y")
    (dot,) = chart.plot([1], [1], "o", color=LINE["path"])
    chart.set(xlim=(0, 4), ylim=(0, 4))

    def place():
        return [mark.get("x") for mark in painted(*drawings(canvas.svg()), fill=LINE["path"])]

    first = place()
    dot.set_data([2], [1])
    canvas.savefig(BytesIO())
    assert place() != first
    chart.set_xlim(0, 8)
    assert place() == first
    dot.set_visible(False)
    assert place() == []


def test_a_marker_keeps_its_definition_whatever_id_matplotlib_draws_for_it():
    canvas = Canvas()
    nodes = canvas.panel(90, 40).scatter([10, 30, 50, 70], [20] * 4, c=["r", "g", "b", "y"])
    for salt in range(300):  # one id in a hundred is all digits
        nodes.stale = True
        with rc_context({"svg.hashsalt": str(salt)}):
            svg = canvas.svg()
        (used,) = {*re.findall('href="#([^"]*)"', svg)}
        assert f'id="{used}"' in svg


def test_the_legend_tells_lines_walls_and_the_goal_from_dots():
    canvas = Canvas()
    canvas.key({"frontier": "a", "wall": "b", "goal": "c", "path": "d"})
    assert [key.get_marker() for key in canvas.legends[0].get_lines()] == ["o", "s", "s", "None"]
    assert math.dist(*(ImageColor.getrgb(FILL[role]) for role in ("goal", "bad"))) > 80


def test_a_long_solution_is_cut_short_but_ends_at_the_goal():
    result = astar(examples.hardest_eight_puzzles()[0])
    result.path, result.actions = result.path[:1] * 20 + result.path, ["up"] * 20 + result.actions
    written = "".join(text.get_text() for text in views.draw(result).figure.axes[0].texts)
    assert written.count(": ") == 31 and "1234567851: " in written[-20:]


def test_the_best_partition_is_drawn_with_its_two_cut_edges():
    (drawing,) = drawings(views.draw(branch_and_bound(examples.partition())).html)
    assert len(painted(drawing, stroke=LINE["bad"])) == 2 + KEY
    assert len(painted(drawing, fill=FILL["group0"])) == 6 + KEY


def test_a_partition_too_large_to_label_is_written_out():
    lines = texts(*drawings(views.draw(GraphPartition(nx.cycle_graph(100))).html))
    assert "".join(lines) == "0" * 50 + "1" * 50


def test_a_figure_displays_on_white():
    fig, ax = views.figure(3, 2)
    ax.set_title("$5 and $6^^")
    data, metadata = fig._repr_mimebundle_()
    picture = Image.open(BytesIO(data["image/png"])).convert("RGB")
    assert picture.size == (600, 400) and metadata["image/png"]["width"] == 300
    assert picture.getpixel((0, 0)) == (255, 255, 255)


def test_the_source_shown_is_the_packages_own():
    assert repr(views.show_source(best_first_loop)).startswith("def best_first_loop(")
    assert "node = frontier.take()" in views.show_source(best_first_loop).data


@pytest.mark.parametrize("junk", [None, 3, "Arad", [], math.nan, nx.path_graph(2), len])
@pytest.mark.parametrize(
    "name",
    ["draw", "step_through", "search_tree", "worked_table", "play_path", "show_source"],
)
def test_junk_is_refused(name, junk):
    with pytest.raises(ValueError):
        getattr(views, name)(junk)


@pytest.mark.parametrize("state", [None, (1, 2), "283164705", (1,) * 9 + (2,)])
def test_a_state_of_another_problem_is_refused(state):
    with pytest.raises(ValueError, match="board"):
        views.draw_state(examples.eight_puzzle(), state)


@pytest.mark.parametrize(
    "call",
    [
        lambda: views.draw_state(examples.romania(), "Arad", roles=3),
        lambda: views.draw_state(examples.romania(), "Arad", caption=None),
        lambda: views.figure("a"),
        lambda: views.figure(3, 3, None),
        lambda: views.Picture(None),
        lambda: views.draw(examples.romania(), ax=3),
        lambda: views.draw(examples.grenager()).save("picture.doc"),
        lambda: views.draw(examples.grenager()).save(None),
        lambda: views.View(None),
    ],
)
def test_the_building_blocks_refuse_junk(call):
    with pytest.raises(ValueError):
        call()


def test_a_canvas_in_a_view_follows_its_controls_and_is_the_figure():
    slider, canvas = widgets.IntSlider(1), Canvas()
    view = View([[slider, canvas]], still_at=9)
    view.watch(lambda: canvas.say(f"at {slider.value}"), slider)
    slider.value = 2
    view._repr_mimebundle_()
    assert view.figure is canvas and texts(*drawings(view.html())) == ["at 2"]


def test_a_panel_and_the_legend_can_be_shown_alone():
    canvas = Canvas()
    canvas.panel(100, 50, "first")
    chart = canvas.chart(300, 200, "across", title="second")
    canvas.key({"path": "the key"})
    (alone,), (key,) = drawings(canvas.svg(chart)), drawings(canvas.svg(canvas.legends[0]))
    assert texts(key) == ["the key"] and {"across", "second"} < {*texts(alone)} - {"first"}
    assert alone.get("viewBox") == "112 0 316 238"
