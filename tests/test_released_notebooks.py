"""A lesson of release 0.1.0, with its answers filled in, still runs and earns full marks."""

import ast
import json
import re
from pathlib import Path
from symtable import symtable

import pytest

from aisearch.notebooks import build

CELLS = json.loads((Path(__file__).parent / "inputs" / "answered_0.1.0.json").read_bytes())


def worth_running(cells, source):
    """Cells that are still in the lesson are run with it, so here only for what others need."""
    todays = {cell.source for cell in build.for_students(source).cells}
    statements = [(cell, ast.unparse(node)) for cell in cells for node in ast.parse(cell).body]
    chosen, needed = [], set()
    for cell, code in reversed(statements):
        names = (scope := symtable(code, "cell", "exec")).get_symbols()
        sets = {name.get_name() for name in names if name.is_assigned() or name.is_imported()}
        changes = set(re.findall(r"(\w+)\.(?:add|append)", code))
        if cell.startswith("check(") or cell not in todays or (sets | changes) & needed:
            chosen.insert(0, code)
            needed = (needed - sets) | globals_read(scope)
    return chosen


def globals_read(scope):
    read = {x.get_name() for x in scope.get_symbols() if x.is_global() and x.is_referenced()}
    return read.union(*map(globals_read, scope.get_children()))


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
