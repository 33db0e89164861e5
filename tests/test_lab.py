"""`aisearch lab`: which folder it uses, what it may overwrite, and what it opens."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import Request, urlopen

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from aisearch.cli import main
from aisearch.course.copies import LESSONS

NAMES = [lesson.name for lesson in LESSONS]


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Runs the command up to the server. Gives its folder, the notebook and the other options."""
    monkeypatch.chdir(tmp_path)
    launches = []
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)

    def lab(*words):
        assert main(["lab", *map(str, words)]) == 0
        folder, page, *options = launches.pop()
        return Path(folder), page.rpartition("/")[2], options

    return lab


@pytest.fixture
def course(start):
    return start()[0]


def older_lesson():
    """With the fingerprint that release 0.1.0 gave it."""
    cells = [new_markdown_cell("# Café\n\nOld words"), new_code_cell("answer = ...\nanswer")]
    edition = hashlib.sha256(json.dumps([cell.source for cell in cells]).encode()).hexdigest()[:12]
    return new_notebook(cells=cells, metadata={"aisearch": {"edition": edition}})


def run_and_save(notebook, path):
    code = next(cell for cell in notebook.cells if cell.cell_type == "code")
    code.outputs = [new_output("stream", text="yesterday")]
    notebook.cells.append(new_code_cell())
    notebook.metadata.language_info = {"name": "python", "version": "3.11.7"}
    nbformat.write(notebook, path)


def test_the_first_start_copies_the_lessons_and_opens_the_first(start, tmp_path):
    assert start() == (tmp_path / "aisearch-course", NAMES[0], [])
    assert sorted(path.name for path in (tmp_path / "aisearch-course").iterdir()) == NAMES
    assert len(NAMES) == 7
    assert start()[1] == NAMES[0]


def test_an_untouched_lesson_is_brought_up_to_date_even_if_it_was_run(start, course, capsys):
    nbformat.write(older_lesson(), course / NAMES[5])
    run_and_save(older_lesson(), course / NAMES[4])
    (course / NAMES[2]).unlink()
    assert start()[1] == NAMES[4]
    assert [(course / name).read_bytes() for name in NAMES] == list(map(Path.read_bytes, LESSONS))
    assert f"Brought {NAMES[4]} up to date" in capsys.readouterr().out


@pytest.mark.parametrize(
    "edit",
    [
        lambda notebook: notebook.cells[1].update(source="answer = 42\nanswer"),
        lambda notebook: notebook.cells[0].update(source="# Café\n\nOld words, and mine"),
        lambda notebook: notebook.cells.append(new_markdown_cell("My note")),
        lambda notebook: notebook.cells.pop(),
        lambda notebook: notebook.cells.reverse(),
        lambda notebook: notebook.metadata.clear(),
    ],
)
def test_an_edited_lesson_is_never_touched(start, course, capsys, edit):
    edit(notebook := older_lesson())
    nbformat.write(notebook, course / NAMES[3])
    before = (course / NAMES[3]).read_bytes()
    assert start()[1] == NAMES[3]
    assert (course / NAMES[3]).read_bytes() == before
    assert f"Kept your {NAMES[3]}" in capsys.readouterr().out


@pytest.mark.parametrize("text", ["", "not JSON", "[]", '{"cells": [], "metadata": 1}'])
def test_a_damaged_lesson_is_kept(start, course, text):
    (course / NAMES[1]).write_text(text)
    assert start()[1] == NAMES[0]
    assert (course / NAMES[1]).read_text() == text


def test_it_opens_what_was_saved_last_and_keeps_its_outputs(start, course):
    for name, day in ((NAMES[1], 2), (NAMES[2], 1)):
        run_and_save(nbformat.read(course / name, 4), course / name)
        os.utime(course / name, (0, day * 86400))
    assert start()[1] == NAMES[1]
    assert "yesterday" in (course / NAMES[1]).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "options",
    [
        ["--ip", "127.0.0.1"],
        ["--browser", "firefox", "--port=8890"],
        ["--port", "8890", "--no-browser"],
        ["--ServerApp.base_url", "/user/an/", "--allow-root", "-y"],
    ],
)
def test_options_go_to_jupyter_and_name_no_folder(start, tmp_path, options):
    assert start(*options) == (tmp_path / "aisearch-course", NAMES[0], options)
    assert (
        start(*options, "mine") == start("mine", *options) == (tmp_path / "mine", NAMES[0], options)
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["aisearch-course", "mine"]


@pytest.mark.parametrize("name", ["aisearch-course", "my course"])
@pytest.mark.parametrize("below", [".", "data/maps"])
def test_inside_a_course_it_opens_that_course(start, monkeypatch, name, below):
    course = start(name)[0]
    (course / below).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(course / below)
    assert start()[0] == course
    assert not list(course.rglob("aisearch-course"))


def test_given_a_notebook_it_opens_that_and_adds_nothing_beside_it(start, course, tmp_path):
    assert start(course / NAMES[2]) == start(NAMES[2]) == (course, NAMES[2], [])
    nbformat.write(older_lesson(), tmp_path / "home work #1.ipynb")
    assert start("home work #1.ipynb") == (tmp_path, "home%20work%20%231.ipynb", [])
    assert len(list(tmp_path.glob("*.ipynb"))) == 1


@pytest.mark.parametrize("words", [["file"], ["missing.ipynb"], ["my", "course"]])
def test_a_wrong_place_is_a_short_error(start, tmp_path, capsys, words):
    (tmp_path / "file").touch()
    assert main(["lab", *words]) == 1
    assert capsys.readouterr().err.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_the_server_leads_to_the_first_lesson(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--port", str(port), "--no-browser", "--allow-root", "--ip", "127.0.0.1"]
    with subprocess.Popen(
        [sys.executable, "-m", "aisearch", "lab", *options, "--ServerApp.port_retries", "0"],
        cwd=tmp_path,
        env=os.environ | {"JUPYTER_TOKEN": "test", "JUPYTER_RUNTIME_DIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        try:
            assert any(f"{port}/lab/tree/{NAMES[0]}" in line for line in server.stderr)
            while not listens(port):  # it gives its address a moment sooner
                assert server.poll() is None
                time.sleep(0.1)
            address, token = f"http://127.0.0.1:{port}", {"Authorization": "token test"}
            with urlopen(Request(address, headers=token)) as page:
                assert f"/lab/tree/{NAMES[0]}" in page.url
            with urlopen(Request(f"{address}/api/contents", headers=token)) as listing:
                assert b"03_astar.ipynb" in listing.read()
        finally:
            server.kill()
