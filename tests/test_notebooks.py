"""Every lesson runs under nbval, untouched and solved, and survives all its controls."""

import re
import subprocess
import sys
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


def run_nbval(notebook, folder):
    nbformat.write(notebook, folder / "lesson.ipynb")
    command = [sys.executable, "-m", "pytest", "-xq", "--nbval-lax", "--nbval-current-env"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout[-6000:]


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
    run_nbval(notebook, tmp_path)


@lessons
def test_solutions_earn_full_marks(source, tmp_path):
    notebook = build.solved(source)
    for cell in notebook.cells:
        if tagged(cell, "check:"):
            cell.source = f"_report = {cell.source}\nassert _report.score == 1, str(_report)"
    run_nbval(notebook, tmp_path)
