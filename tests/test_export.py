"""Saved pages and exported sites, in a browser that has no network."""

import re
from base64 import b64encode
from io import BytesIO

import ipywidgets as widgets
import nbformat
import pytest
from browser import IN_BROWSER
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from aisearch import views
from aisearch.cli import main
from aisearch.course import export, outputs
from aisearch.course.copies import LESSONS

pytestmark = IN_BROWSER


@pytest.fixture
def phone(lab):
    """A page of a phone's width. It may load only the files that it is sent to."""
    size, faults = {"width": 375, "height": 700}, []
    with lab.page.context.browser.new_context(viewport=size, offline=True) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda load: load.is_navigation_request() or faults.append(load.url))
        yield page
    assert faults == []


def save(path, *cells):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), path)
    return str(path)


def test_a_saved_page_has_a_working_slider_and_keeps_text_as_text(phone, tmp_path):
    name = "</script><!--<i>"
    slider, out = widgets.FloatSlider(0.2, max=0.3, description=name), widgets.HTML()
    view = views.View([slider, out])
    view.watch(lambda: setattr(out, "value", f"<b>{10 * slider.value:g}</b> &lt;i&gt;"), slider)
    view.save(tmp_path / "a.html")
    phone.goto((tmp_path / "a.html").as_uri())
    for button, shown in [("Forward", 3), ("Forward", 3), ("Back", 2), ("Back", 1)]:
        phone.get_by_label(button).click()
        expect(phone.locator(".frame")).to_have_text(f"{shown} <i>")
        expect(phone.locator("output")).to_have_text(f"0.{shown}")
    expect(phone.locator(".slider")).to_contain_text(name)


def test_the_course_becomes_a_site_for_a_phone(phone, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(export, "LESSONS", LESSONS[4:5])
    assert main(["export", "-o", str(tmp_path)]) == 0
    assert "error" not in capsys.readouterr().out
    phone.goto((tmp_path / "index.html").as_uri())
    phone.get_by_role("link", name="5. Weighted A*").click()
    phone.wait_for_load_state()
    assert phone.locator("math").count() > 20
    assert not re.search(
        r"\$|\\[a-z]|Run All|run the cells", " ".join(phone.locator("p").all_inner_texts())
    )
    assert phone.locator("a[href*=ipynb]").count() == 0
    assert phone.locator(".output > details:not([open])").count() > 0

    phone.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 375
    slider = phone.get_by_role("slider", name="W", exact=True).first
    for key, name in [("Home", "uniform cost"), ("End", "greedy")]:
        slider.press(key)
        expect(slider.locator("../..").locator(".frame")).to_contain_text(name)


def test_a_students_notebook_is_run_beside_their_files(phone, tmp_path, capsys):
    (tmp_path / "mine.py").write_text("GOAL = 'Bucharest'")
    Image.new("RGB", (3, 3)).save(tmp_path / "my map.png")
    Image.new("RGB", (5, 5)).save(pasted := BytesIO(), "png")
    prose = new_markdown_cell(
        "# A & B\n\n![](my%20map.png) ![](attachment:a.png) $a<b$ $x^$ [next](other.ipynb)",
        attachments={"a.png": {"image/png": b64encode(pasted.getvalue()).decode()}},
    )
    notebook = save(
        tmp_path / "my work #1.ipynb",
        prose,
        "print('<i>'); 1 / 0",
        "from aisearch import astar, examples, views; import mine\n"
        "views.step_through(astar(examples.romania('Arad', mine.GOAL), trace=True))",
        "from aisearch.support.progress import progress_bar\n"
        "sum(progress_bar('Adding'.upper(), range(3), delay=0))",
    )
    before = (tmp_path / "my work #1.ipynb").read_bytes()
    other = save(tmp_path / "other.ipynb")
    assert main(["export", notebook, other, "-o", str(tmp_path / "site")]) == 0
    assert "ZeroDivisionError" in capsys.readouterr().out
    assert (tmp_path / "my work #1.ipynb").read_bytes() == before

    phone.goto((tmp_path / "site" / "index.html").as_uri())
    phone.get_by_role("link", name="A & B").click()
    phone.wait_for_load_state()
    assert phone.locator("p img").evaluate_all("all => all.map(i => i.naturalWidth)") == [3, 5]
    expect(phone.locator("math")).to_have_text("a<b")
    expect(phone.locator(".output").first).to_contain_text(re.compile("<i>.*by zero", re.S))
    expect(phone.locator(".output").last).to_have_text("3")
    expect(phone.locator(".frame")).not_to_contain_text("418")
    phone.get_by_role("slider").press("End")
    expect(phone.locator(".frame")).to_contain_text("cost 418")
    phone.get_by_role("link", name="next").click()
    expect(phone).to_have_title("other")


def test_what_cannot_be_exported_is_a_short_error(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(outputs, "CELL_SECONDS", 1)
    (tmp_path / "an").mkdir()
    (tmp_path / "mine.html").write_text("My own page")
    (tmp_path / "text.ipynb").write_text("not JSON")
    (tmp_path / "list.ipynb").write_text("[]")
    for notebooks, words in [
        (["missing.ipynb"], "missing.ipynb"),
        (["text.ipynb"], "not a notebook"),
        (["list.ipynb"], "not a notebook"),
        ([save("a.ipynb"), save("an/a.ipynb")], "Two pages"),
        ([save("index.ipynb")], "Two pages"),
        ([save("mine.ipynb")], "another folder"),
        ([save("endless.ipynb", "import time; time.sleep(99)")], "ran for"),
    ]:
        assert main(["export", *notebooks, "-o", "."]) == 1
        assert words in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.glob("*.html")] == ["My own page"]
