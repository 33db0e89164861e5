"""The widgets and the lessons, in real JupyterLab."""

import os
import re

import pytest
from browser import CHROMIUM, PATIENCE, jupyter_lab
from playwright.sync_api import expect

from aisearch.notebooks import build

# On CI a missing browser is a failure, not a reason to skip.
pytestmark = pytest.mark.skipif(not (CHROMIUM or os.environ.get("CI")), reason="needs Chromium")
expect.set_options(timeout=1000 * PATIENCE)

IMPORTS = "from aisearch import astar, examples, views"


@pytest.fixture(scope="module")
def lab():
    with jupyter_lab(height=1300) as running:
        yield running


def run(lab, *cells):
    """Run the cells in a new notebook, and return the last one's output on the page."""
    lab.open([IMPORTS, *cells])
    lab.run_all()
    return lab.page.locator(".jp-OutputArea-output").last


def drag(page, slider, *shares):
    """Drag the handle through these shares of the track."""
    slider.locator(".noUi-handle").hover()
    track = slider.locator(".noUi-base").bounding_box()
    page.mouse.down()
    for share in shares:
        page.mouse.move(track["x"] + share * track["width"], track["y"], steps=15)
    page.mouse.up()


def test_the_w_slider_changes_the_picture(lab):
    view = run(lab, "views.weight_explorer()")
    expect(view).to_contain_text("W = 2, weighted A*")
    astar, weighted = view.locator("img").all()
    before = astar.screenshot(), weighted.screenshot()
    source = weighted.get_attribute("src")

    drag(lab.page, view, 1, 0, 1, -0.02)
    expect(view).to_contain_text("W = 0, uniform cost")
    expect(weighted).not_to_have_attribute("src", source)
    assert astar.screenshot() == before[0]
    assert weighted.screenshot() != before[1]


def test_play_and_back(lab):
    view = run(lab, "views.step_through(astar(examples.romania(), trace=True))")
    view.locator(".widget-play button").first.click()
    expect(view).to_contain_text("stops with a path of cost 418")
    view.get_by_title("One step back").click()
    expect(view).to_contain_text("Pitesti had the lowest f")


def test_a_click_builds_a_wall_and_play_reruns_the_race(lab):
    view = run(lab, "views.race()")
    for cell in ("row 5, column 5", "row 5, column 3", "row 4, column 4"):
        view.get_by_title(cell, exact=True).click()
    view.locator(".widget-play button").first.click()
    expect(view).to_contain_text("…")
    view.get_by_title("row 6, column 4", exact=True).click()
    expect(view.get_by_text("no path")).to_have_count(3)


def test_a_fast_drag_skips_stale_values_and_an_error_is_shown(lab):
    slow = """
import time, ipywidgets as widgets
slider, out, calls = widgets.IntSlider(50), widgets.HTML(), []
def update():
    calls.append(100 // slider.value)
    time.sleep(0.5)
    out.value = f"at {slider.value} after {len(calls)} calls"
view = views.View([slider, out])
view.watch(update, slider)
view"""
    view = run(lab, slow)
    drag(lab.page, view, 0.9, 0.1, 0.9, 0.1, 0.9, 0.1, 1.02)  # through a hundred values
    expect(view).to_contain_text("at 100 after")
    assert int(re.search(r"after (\d+)", view.inner_text())[1]) < 70
    drag(lab.page, view, -0.02)
    expect(view.get_by_role("alert")).to_contain_text("ZeroDivisionError")


@pytest.mark.parametrize("source", build.SOURCES, ids=lambda source: source.stem)
def test_a_lesson_shows_pictures_and_then_runs_with_live_widgets(lab, source):
    lab.open(build.FOLDER / f"{source.stem}.ipynb")
    outputs = lab.page.locator(".jp-OutputArea-output")
    expect(outputs.locator("img").first).to_be_visible()
    lab.page.wait_for_function(
        "[...document.querySelectorAll('.jp-OutputArea img')].every(image => image.naturalWidth)"
    )

    cells = lab.run_all()
    results = [output for cell in cells for output in cell["outputs"]]
    assert [output for output in results if output["output_type"] == "error"] == []
    assert all(cell["execution_count"] for cell in cells)
    values = [output for output in results if output["output_type"] == "execute_result"]
    views = sum(build.WIDGET_VIEW in output["data"] for output in values)
    assert views >= 2
    live = lab.page.locator(".jp-OutputArea-executeResult .jp-OutputArea-output > .widget-vbox")
    expect(live).to_have_count(views)
    expect(outputs.get_by_role("alert")).to_have_count(0)
    expect(outputs.locator(".jupyter-widgets-error-widget")).to_have_count(0)
