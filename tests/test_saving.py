"""A view as a file, and the bar of long work. test_export.py opens the pages in a browser."""

import ipywidgets as widgets
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image, ImageSequence

from aisearch import astar, examples, views
from aisearch.support.progress import progress_bar
from aisearch.views.saving import MOST_PAGE_FRAMES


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


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.PDF", b"%PDF")]
)
def test_the_present_frame_is_saved(tmp_path, name, start):
    view = views.step_through(astar(examples.romania(), trace=True))
    view.main_slider.value = 5
    view.save(tmp_path / name)
    content = (tmp_path / name).read_bytes()
    assert content.startswith(start)
    assert name != "a.svg" or b"418" in content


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
