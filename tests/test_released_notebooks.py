"""A lesson of release 0.1.0, with its answers filled in, still runs and earns full marks."""

import ast
import json
from pathlib import Path

import pytest

from aisearch.notebooks import build

CELLS = json.loads((Path(__file__).parent / "inputs" / "answered_0.1.0.json").read_bytes())
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


def worth_running(cells, source):
    """Cells that are still in the lesson are run with it, so here only if another needs them."""
    todays = {cell.source for cell in build.for_students(source).cells}
    chosen, needed = [], set()
    for cell in reversed(cells):
        code = ast.parse(cell)
        names = [node for node in ast.walk(code) if isinstance(node, ast.Name)]
        sets = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        defines = any(isinstance(line, DEFINITIONS) for line in code.body)
        if cell.startswith("check(") or cell not in todays or defines or sets & needed:
            chosen.insert(0, cell)
            needed |= {name.id for name in names}
    return chosen


@pytest.mark.parametrize("lesson", CELLS)
def test_an_answered_lesson_keeps_its_marks(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, reports = {"display": lambda *shown: None}, []
    for cell in worth_running(CELLS[lesson], build.FOLDER / "source" / f"{lesson}.md"):
        if cell.startswith("check("):
            reports.append(eval(cell, names))
        else:
            exec(cell, names)
    assert len(reports) >= 4
    assert [str(report) for report in reports if report.score != 1] == []
