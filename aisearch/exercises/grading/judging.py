"""The check of one answer, inside the student's kernel. This file is run afresh for each."""

import importlib
import json
import sys
from pathlib import Path
from typing import Any

from aisearch.exercises.grading.job import MAX_TEXT, UNATTEMPTED, pictures


def fresh_check(exercise: str, answer: Any, seed: int, private: str = "") -> Any:
    """`check`, from a new copy of the checks: whatever the notebook did to the old one is void."""
    for name in [name for name in sys.modules if name.startswith("aisearch.exercises")]:
        del sys.modules[name]
    checks = importlib.import_module("aisearch.exercises")
    if private:
        checks.load_exercises(private)
    return checks.check(exercise, answer, seed=seed)


def judge(exercise: str, variable: str, seed: int, private: str, verdict: str) -> None:
    """Check the notebook's `variable`, and write the mark to the file `verdict`."""
    notebook = vars(sys.modules["__main__"])
    if variable in notebook:
        report = fresh_check(exercise, notebook[variable], seed, private)
        details = report.text.partition("\n")[2]  # the page has its own headline
        mark = {
            "score": report.score,
            "mistake": report.mistake if report.attempted else UNATTEMPTED,
            "text": details[:MAX_TEXT] if report.attempted else "Not attempted.",
            "pictures": " ".join(pictures(report._repr_html_())),
        }
    else:
        text = f"Nothing called {variable} was defined when the notebook was run."
        mark = {"score": 0, "mistake": "answer not defined", "text": text}
    Path(verdict).write_text(json.dumps(mark), encoding="utf-8")
