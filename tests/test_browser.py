"""The widgets and the lessons, in real JupyterLab."""

import re
from collections import namedtuple
from functools import cache

import fit
import nbformat
import pytest
from browser import IN_BROWSER
from playwright.sync_api import expect

from aisearch.notebooks import build
from aisearch.views.display import NOTE, WIDGET_VIEW

pytestmark = IN_BROWSER
lessons = pytest.mark.parametrize("source", build.SOURCES, ids=lambda source: source.stem)
Saved = namedtuple("Saved", "name views misfits")

IMPORTS = "from aisearch import GridMap, astar, examples, views"
LIVE = ".jp-OutputArea-output > .aisearch-view:visible"
PICTURES_LOAD = """[...document.querySelectorAll(".jp-OutputArea img")]
    .every(image => image.naturalWidth)"""


def run(lab, *cells):
    """Run the cells in a new notebook, and return the last view on the page."""
    lab.open([IMPORTS, *cells])
    lab.run_all()
    return lab.page.locator(LIVE).last


def drag(page, slider, *shares):
    """Drag the handle through these shares of the track."""
    slider.locator(".noUi-handle").hover()
    track = slider.locator(".noUi-base").bounding_box()
    page.mouse.down()
    for share in shares:
        page.mouse.move(track["x"] + share * track["width"], track["y"], steps=15)
    page.mouse.up()


def test_play_and_back(lab):
    view = run(lab, "views.step_through(astar(examples.romania(), trace=True))")
    view.locator(".widget-play button").first.click()
    expect(view).to_contain_text("stops with a path of cost 418")
    view.get_by_title("One step back").click()
    expect(view).to_contain_text("Pitesti had the lowest f")


def test_clicks_build_walls_before_and_during_a_race(lab):
    view = run(lab, "views.race(GridMap([[1] * 8] * 6, 4).route((2, 2), (2, 7)))")
    for cell in ("row 2, column 1", "row 2, column 3", "row 1, column 2"):
        view.get_by_title(cell, exact=True).click()
    view.locator(".widget-play button").first.click()
    view.get_by_title("row 3, column 2", exact=True).click()
    expect(view.get_by_text("no path")).to_have_count(3)
    expect(view.locator(".widget-readout")).to_have_text("48")  # it plays on to the end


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


def test_long_work_shows_a_bar_and_leaves_nothing_when_it_ends_or_is_stopped(lab):
    endless = """
import time, ipywidgets as widgets
from aisearch.support.progress import progress_bar
def count(naps):
    for _ in progress_bar("Counting", range(naps), delay=0):
        time.sleep(0.05)
def solve():
    with view.busy("Solving"):
        count(10_000)
view = views.View([button := widgets.Button(description="Begin")])
view.on_click(button, solve)
count(5)
view"""
    view = run(lab, endless)
    outputs = lab.page.locator(".jp-OutputArea").last
    expect(outputs).to_have_text("Begin", use_inner_text=True)
    view.get_by_role("button").click()
    expect(view).to_contain_text(re.compile(r"Counting.* \d\d/10000"))
    lab.page.evaluate("window.jupyterapp.commands.execute('notebook:interrupt-kernel')")
    expect(outputs).to_have_text("Stopped. Begin", use_inner_text=True)
    view.get_by_role("button").click()
    expect(view).to_contain_text("Counting")  # the view still answers


def test_a_stored_lesson_shows_its_pictures_and_folds_its_answers(lab):
    lab.open(build.FOLDER / "03_astar.ipynb")
    outputs = lab.page.locator(".jp-OutputArea-output")
    expect(outputs.locator("img").first).to_be_visible()
    lab.page.wait_for_function(PICTURES_LOAD)
    fold = outputs.locator("details:has(img)").first
    expect(fold.locator("img").first).to_be_hidden()
    fold.locator("summary").first.click()
    expect(fold.locator("img").first).to_be_visible()


@pytest.fixture(scope="module")
def first_day(lab):
    """Runs a lesson with its solutions, once, and saves it."""

    @cache
    def work_through(source):
        notebook = build.solved(source)
        for cell in notebook.cells:
            if any(tag.startswith("check:") for tag in cell.metadata.get("tags", [])):
                cell.source = f"_r = {cell.source}\nassert _r.score == 1, str(_r)\n_r"
        name = lab.open(notebook)
        cells = lab.run_all()
        results = [output for cell in cells for output in cell["outputs"]]
        assert [output for output in results if output["output_type"] == "error"] == []
        assert all(cell["execution_count"] for cell in cells)
        views = sum(WIDGET_VIEW in output.get("data", {}) for output in results)
        # A widget with no still to stand in for it would be an error tomorrow.
        assert views == sum(each.get("data", {}).get("text/plain") == NOTE for each in results)
        outputs = lab.page.locator(".jp-OutputArea-output")
        expect(lab.page.locator(LIVE)).to_have_count(views)
        expect(outputs.locator(".aisearch-still:visible")).to_have_count(0)
        misfits = fit.faults(lab)
        expect(outputs.get_by_role("alert")).to_have_count(0)
        expect(outputs.locator(".jupyter-widgets-error-widget")).to_have_count(0)
        lab.save()
        return Saved(name, views, misfits)

    return work_through


@lessons
def test_a_solved_lesson_earns_full_marks_and_its_live_views_fit_a_laptop(first_day, source):
    assert first_day(source).views >= 2
    assert first_day(source).misfits == []


@lessons
def test_jupyterlabs_default_export_keeps_every_drawing(lab, first_day, source):
    name = first_day(source).name
    cells = nbformat.read(lab.folder / name, 4).cells
    bundles = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    # It escapes the tags of HTML, so only an output that is an image survives.
    assert not [data for data in bundles if re.search("<svg|<img", data.get("text/html", ""))]
    if source == build.SOURCES[2]:  # an export takes seconds
        address = f"{lab.address}/nbconvert/html/{name}?sanitize_html=true&token={lab.token}"
        page = lab.page.request.get(address, timeout=0).text()
        drawings = sum("image/png" in data for data in bundles)
        assert len(re.findall('<img [^>]*src="data:image/png', page)) == drawings > 5
        assert not re.search("&lt;(img|svg)", page)


def test_after_a_restart_there_are_pictures_a_true_score_and_a_note_that_works(lab, first_day):
    name, views, _ = first_day(build.SOURCES[1])
    lab.restart()
    lab.reopen(name)
    notebook = lab.page.locator(".jp-Notebook")
    expect(notebook.locator(".aisearch-still:visible img")).to_have_count(views)
    lab.page.wait_for_function(PICTURES_LOAD)
    assert notebook.inner_text().count(NOTE) == views
    assert not re.search("model not found|Loading widget", notebook.inner_text())

    sources = [cell.source for cell in nbformat.read(lab.folder / name, 4).cells]
    for line in (r"^from aisearch import .*score", r"^score\("):
        index = next(n for n, text in enumerate(sources) if re.search(line, text, re.M))
        lab.run_cell(index)
    said = lab.page.locator(".jp-Cell").nth(index).locator(".jp-OutputArea").inner_text()
    assert re.search("run", said, re.I)
    assert not re.search(r"\b0 of|not attempted|Error", said)

    lab.run_all()  # from the top down to the last of them
    expect(lab.page.locator(LIVE)).to_have_count(views)
    expect(lab.page.locator(".aisearch-still:visible")).to_have_count(0)
