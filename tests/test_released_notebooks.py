"""A lesson of release 0.1.0, with its answers filled in, still runs and earns full marks."""

import json
from pathlib import Path

import pytest

CELLS = json.loads((Path(__file__).parent / "inputs" / "answered_0.1.0.json").read_bytes())


@pytest.mark.parametrize("lesson", CELLS)
def test_an_answered_lesson_keeps_its_marks(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, reports = {"display": lambda *shown: None}, []
    for cell in CELLS[lesson]:
        if cell.startswith("check("):
            reports.append(eval(cell, names))
        else:
            exec(cell, names)
    assert len(reports) >= 4
    assert [str(report) for report in reports if report.score != 1] == []
