"""The lessons as nbgrader's assignments."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from aisearch.exercises import exercises

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
SOURCES = sorted((NOTEBOOKS / "source").glob("*.md"))
RELEASED_TEST_CELL = """
import runpy, aisearch.exercises
aisearch.exercises.check = None
fresh_check = runpy.run_module("aisearch.exercises.grading.judging")["fresh_check"]
for answer in (lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]), lambda a, b: 0):
    print(float(fresh_check("grid_manhattan", answer, seed=5).earned))
"""


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_nbgrader_gets_every_exercise_and_can_strip_every_solution(source, monkeypatch):
    monkeypatch.syspath_prepend(NOTEBOOKS)
    cells = runpy.run_path(str(NOTEBOOKS / "for_nbgrader.py"))["assignment"](source).cells
    roles = [cell.metadata.get("nbgrader", {}) for cell in cells]
    tests = {role["grade_id"]: role["points"] for role in roles if role.get("grade")}
    assert tests == {exercise.name: exercise.points for exercise in exercises(source.stem)}
    for cell, role in zip(cells, roles, strict=True):
        assert ("### BEGIN SOLUTION" in cell.source) == role.get("solution", False)
        assert "  # SOLUTION" not in cell.source


def test_a_released_assignments_hidden_test_marks_afresh_and_keeps_off_stderr():
    run = subprocess.run([sys.executable, "-c", RELEASED_TEST_CELL], capture_output=True, text=True)
    assert (run.stdout.split(), run.stderr) == (["1.0", "0.0"], "")
