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
    """A statement that is still in the lesson is run with it, so here only if another needs it."""
    todays = [cell.source for cell in build.for_students(source).cells if cell.cell_type == "code"]
    chosen, needed, kept = [], set(), set(statements(todays))
    for code in reversed(statements(cells)):
        names = (scope := symtable(code, "cell", "exec")).get_symbols()
        sets = {name.get_name() for name in names if name.is_assigned() or name.is_imported()}
        changes = set(re.findall(r"(\w+)(?:\.add|\.append| [|+]=)", code))
        if code.startswith("check(") or code not in kept or (sets | changes) & needed:
            # Two long demonstrations make the same calls on fewer boards and nodes.
            chosen.insert(0, code.replace("[:40]", "[:3]").replace("stored=100000", "stored=5000"))
            needed = (needed - sets) | changes | globals_read(scope)
    return chosen


def statements(cells):
    return [ast.unparse(node) for cell in cells for node in ast.parse(cell).body]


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
