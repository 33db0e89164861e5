"""The stored lessons, and their run under nbval. test_browser.py runs them with their solutions."""

import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from aisearch.notebooks import build

lessons = pytest.mark.parametrize("source", build.SOURCES, ids=lambda source: source.stem)


def stored(source):
    return nbformat.read(build.FOLDER / f"{source.stem}.ipynb", as_version=4)


def tagged(cell, role):
    return [tag.split(":")[1] for tag in cell.metadata.get("tags", []) if tag.startswith(role)]


@lessons
def test_student_notebook_comes_from_todays_source(source):
    assert build.edition(stored(source)) == build.edition(build.for_students(source))


@lessons
def test_stored_notebook_reads_without_a_kernel(source):
    text = (build.FOLDER / f"{source.stem}.ipynb").read_text(encoding="utf-8")
    assert len(text.encode()) < 1_000_000
    assert "image/" in text
    assert build.WIDGET_VIEW not in text
    assert "SOLUTION" not in text
    assert "Run this cell" not in text  # alone, it would fail for want of the cells above
    assert "application/javascript" not in text


@lessons
def test_lesson_has_its_parts(source):
    cells = stored(source).cells
    answers = [name for cell in cells for name in tagged(cell, "answer:")]
    assert len(answers) >= 4
    assert answers == [name for cell in cells for name in tagged(cell, "check:")]
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for part in ("After this lesson", "**Predict", "## Summary", "## Sources"):
        assert part in prose
    for link in re.findall(r"\]\((\w+\.ipynb)", prose):
        assert (build.FOLDER / link).exists()


@lessons
def test_untouched_notebook_runs_and_its_controls_work(source, tmp_path):
    notebook = stored(source)
    sweeper = (Path(__file__).parent / "sweep.py").read_text(encoding="utf-8")
    notebook.cells.insert(0, new_code_cell(f"{sweeper}\n_controls = collect_controls()"))
    notebook.cells.append(new_code_cell("assert sweep(_controls) >= 2"))
    nbformat.write(notebook, tmp_path / "lesson.ipynb")
    options = ["-xq", "-p", "nbval.plugin", "--nbval-lax", "--nbval-current-env"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options],
        cwd=tmp_path,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout[-6000:]


@lessons
def test_what_answers_a_prediction_is_stored_behind_a_fold(source):
    folded = [cell for cell in stored(source).cells if is_folded(cell)]
    assert folded
    for cell in folded:
        [output] = cell.outputs
        assert list(output.data) == ["text/html"]
        assert re.fullmatch(r"<details>.*</details>", output.data["text/html"], re.S)


@lessons
def test_no_prose_gives_a_prediction_away(source):
    assert spoilers(stored(source).cells) == []


def is_folded(cell):
    return "reveal" in cell.metadata.get("tags", []) and bool(cell.outputs)


def spoilers(cells):
    """Prose that stands in the open where an answer would, and questions that get no answer."""
    blocks = []
    for cell in cells:
        if cell.cell_type == "markdown":
            blocks += re.sub(r"<details.*?</details>", "<fold>", cell.source, flags=re.S).split(
                "\n\n"
            )
        else:
            blocks.append("<result>" if is_folded(cell) else "<code>")
    found, question = [], None
    moves_on = ("#", "**Predict", "**Experiment")
    for before, block in pairwise(["", *blocks, "#"]):
        if before == "<result>" and not block.startswith(("<", *moves_on)):
            found.append(f"Below a folded result: {block[:60]}")
        if "**Predict" in before and not block.startswith(("<", "- ", "1. ", "|", "$$")):
            found.append(f"Below a question: {block[:60]}")
        if question and (block.startswith("#") or "**Predict" in block):
            found.append(f"Nothing folded answers: {question[:60]}")
            question = None
        if "**Predict" in block or block in ("<result>", "<fold>"):
            question = block if "**Predict" in block else None
    return found


def test_the_build_folds_answers_and_leaves_what_is_given(tmp_path):
    source = tmp_path / "lesson.md"
    source.write_text(
        '**Predict.** Six times seven?\n\n```python tags=["given"]\n6, 7\n```\n\n'
        '```python\nprint("<b>", 6 * 7)\n```\n\nIt is 42.\n\n```python\n1 + 1\n```\n'
    )
    cells = build.for_students(source, run=True).cells
    assert [is_folded(cell) for cell in cells] == [False, False, True, False, False]
    assert re.search("</summary>.*&lt;b&gt; 42", cells[2].outputs[0].data["text/html"])
    assert spoilers(cells) == ["Below a folded result: It is 42."]


@pytest.mark.parametrize(
    "text",
    [
        "```python\n1\n```too hard?",
        "```python check this\n1\n```",
        "Too hard?```python\n1\n```",
        "TODO: say why",
        "<!-- too hard? -->",
    ],
)
def test_the_build_refuses_a_stray_note(text, tmp_path):
    (tmp_path / "lesson.md").write_text(text)
    with pytest.raises(ValueError, match="stray note"):
        build.solved(tmp_path / "lesson.md")
