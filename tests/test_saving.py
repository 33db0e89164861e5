"""A view as a file, and the bar of long work. test_export.py opens the pages in a browser."""

import ipywidgets as widgets
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image, ImageSequence
from shown import drawings, texts

from aisearch import SlidingPuzzle, astar, examples, greedy, hill_climbing, ida_star, views
from aisearch.support.progress import progress_bar
from aisearch.views.lessons.pattern_databases import METHODS
from aisearch.views.saving import MOST_PAGE_FRAMES


def samples():
    """Arguments for each picture and view."""
    route, board, cup = examples.when_to_stop(), SlidingPuzzle("413/2_5"), examples.maze("cup")
    eight, run, deepening = (
        examples.eight_puzzle(),
        astar(route, trace=True),
        ida_star(route, trace=True),
    )
    on = {
        (): "abstraction_explorer korf_solver pattern_picker",
        (route,): "drag_heuristic optimality_proof plot_f_along_path try_bounds weight_explorer",
        (board,): "drop_rules plot_h_against_h_star plot_nodes_against_depth wida_explorer",
        (cup,): "grid_estimates plot_states_below race",
        (board, (1,)): "draw_abstract_space draw_pattern",
    }
    return {name: arguments for arguments, names in on.items() for name in names.split()} | {
        **dict.fromkeys(["draw", "play_path", "search_tree", "step_through"], (run,)),
        **dict.fromkeys(["ida_contours", "plot_iterations"], (deepening,)),
        "draw_moved_tiles": (astar(eight), [(1, 2), (6, 8)]),
        "draw_state": (board, board.goal),
        "explore": (lambda: run,),
        "flip_bits": (examples.partition(),),
        "flip_pancakes": (examples.pancakes(),),
        "plot_memory": ([(run, 1.5)],),
        "plot_weights": ([route],),
        "replay_partition": (hill_climbing(examples.partition(), trace=True),),
        "schaeffer_table": (dict.fromkeys(METHODS, 1000),),
        "side_by_side": (run, greedy(route, trace=True)),
        "space_time_plot": ({"tables": ([10, 100], [50, 6])},),
        "symmetry_explorer": (eight, (1, 2)),
    }


NO_PICTURES = {"Picture", "View", "figure", "peak_memory", "show_source", "worked_table"}


@pytest.mark.parametrize("name", sorted({*views.__all__} - NO_PICTURES))
def test_every_picture_and_view_is_saved_whole_with_its_legend(tmp_path, name):
    shown = getattr(views, name)(*samples()[name])
    kinds = {"png": b"\x89PNG", "svg": b"<?xml"}
    if name in ("step_through", "weight_explorer", "plot_weights"):  # graph, chart and plot
        kinds["pdf"] = b"%PDF"
    for ending, start in kinds.items():
        shown.save(tmp_path / f"a.{ending}")
        assert (tmp_path / f"a.{ending}").read_bytes().startswith(start)
    figure, (saved,) = shown.figure, drawings((tmp_path / "a.svg").read_text(encoding="utf-8"))
    assert isinstance(figure, Figure) and texts(saved)
    for legend in filter(None, [*figure.legends, *(ax.get_legend() for ax in figure.axes)]):
        assert {key.get_text() for key in legend.get_texts()} <= {*texts(saved)}
    ink = np.array(Image.open(tmp_path / "a.png").convert("L")) < 200
    assert ink.any() and not (ink[[0, -1]].any() or ink[:, [0, -1]].any())  # nothing is cut


def greys(slider):
    """A view that is as bright as its slider says, and grows with it."""
    out = widgets.HTML()

    def figure():
        return Figure((0.2 + slider.value / 10, 0.2), facecolor=str(slider.value / 10))

    view = views.View([slider, out], figure=lambda: framed(figure()))
    view.watch(lambda: setattr(out, "value", f"<b>{slider.value}</b>"), slider)
    return view


def framed(figure):
    figure.add_axes((0, 0, 1, 1)).set_axis_off()
    return figure


def test_the_present_frame_is_saved(tmp_path):
    view = views.step_through(astar(examples.romania(), trace=True))
    view.main_slider.value = 5
    view.save(tmp_path / "a.SVG")
    assert b"Pitesti had the lowest" in (tmp_path / "a.SVG").read_bytes()


def test_a_still_shows_a_telling_frame_and_leaves_the_slider_where_it_was():
    climb = hill_climbing(examples.partition(), trace=True)
    for view, value in (
        (views.try_bounds(examples.romania()), 601),
        (views.replay_partition(climb), len(climb.trace.steps) - 1),
    ):
        first, still = view.main_slider.value, view._repr_mimebundle_()[0]["image/png"]
        assert view.main_slider.value == first != value
        view.main_slider.value = value
        assert still == views.Picture(view.figure)._repr_mimebundle_()[0]["image/png"]


def test_a_gif_has_each_frame_in_order_and_the_slider_is_put_back(tmp_path):
    view = greys(widgets.IntSlider(4, min=2, max=8, step=2))
    view.save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [np.array(frame.convert("L")) for frame in ImageSequence.Iterator(gif)]
    assert [frame[5, 5] for frame in frames] == pytest.approx([51, 102, 153, 204], abs=2)
    assert frames[-1][5, -1] == pytest.approx(204, abs=2)  # the widest frame is whole
    assert view.html() == "<b>4</b>"


@settings(max_examples=20)
@given(st.integers(-5, 5), st.sampled_from([0, 1, 7, 249, 250, 10**6]), st.floats(0, 1))
def test_a_page_has_both_ends_and_the_present_value_and_is_bounded(low, length, share):
    slider, seen = widgets.IntSlider(low + int(share * length), min=low, max=low + length), set()
    present = slider.value
    view = views.View([slider])
    view.watch(lambda: seen.add(slider.value), slider)
    assert f"<output>{present}</output>" in view.page().replace(",", "")
    assert seen >= {low, low + length}
    assert len(seen) - min(length + 1, MOST_PAGE_FRAMES) in (0, 1)
    assert slider.value == present


def test_the_stop_button_ends_a_save_and_writes_nothing(tmp_path):
    view = greys(slider := widgets.IntSlider(1, max=5))

    def stop_at_three():
        if slider.value == 3:
            raise KeyboardInterrupt

    view.watch(stop_at_three, slider)
    with pytest.raises(KeyboardInterrupt):
        view.save(tmp_path / "a.html")
    assert (view.html(), list(tmp_path.iterdir())) == ("<b>1</b>", [])


@pytest.mark.parametrize(
    ("name", "words"),
    [("a.mp4", ".html"), ("a.gif", "no slider"), ("a.png", "no figure"), (3, "name")],
)
def test_what_cannot_be_saved_is_said(tmp_path, monkeypatch, name, words):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=words):
        views.View([widgets.HTML("Hello")]).save(name)
    assert list(tmp_path.iterdir()) == []


def test_a_bar_shows_in_the_view_as_text_and_then_goes():
    view, seen = views.View([button := widgets.Button()]), []

    def work():
        with view.busy("Solving"):
            seen.extend(view.html() for _ in progress_bar("<b>", range(1), delay=0))
            seen.append(view.html())

    view.on_click(button, work)
    button.click()
    assert "&lt;b&gt;:   0%" in seen[0]
    assert "Solving" in seen[1]
    assert view.html() == ""
