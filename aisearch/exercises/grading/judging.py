"""The check of one answer, inside the student's kernel. This file is run afresh for each."""

import base64
import importlib
import json
import re
import sys
from pathlib import Path

from aisearch.exercises.grading.job import MAX_PICTURE, MAX_TEXT

RASTER = re.compile(r"data:image/png;base64,[A-Za-z0-9+/=]+")
VECTOR = re.compile(r"<svg\b.*</svg>", re.DOTALL)


def judge(exercise: str, variable: str, seed: int, private: str, verdict: str) -> None:
    """Check the notebook's `variable`, and write the mark to the file `verdict`."""
    # Whatever the notebook has done to the checks, it has not done it to a new copy of them.
    for name in [name for name in sys.modules if name.startswith("aisearch.exercises")]:
        del sys.modules[name]
    checks = importlib.import_module("aisearch.exercises")
    if private:
        checks.load_exercises(private)

    notebook = vars(sys.modules["__main__"])
    if variable in notebook:
        report = checks.check(exercise, notebook[variable], seed=seed)
        mark = {
            "score": report.score,
            "mistake": report.mistake if report.attempted else "not attempted",
            "text": report.text[:MAX_TEXT],
            "picture": _picture(report.html),
        }
    else:
        text = f"Nothing called {variable} was defined when the notebook was run."
        mark = {"score": 0, "mistake": "answer not defined", "text": text}
    Path(verdict).write_text(json.dumps(mark), encoding="utf-8")


def _picture(html: str) -> str:
    """The report's drawing alone, as an image: a feedback page takes no HTML from a kernel."""
    if vector := VECTOR.search(html):
        url = "data:image/svg+xml;base64," + base64.b64encode(vector[0].encode()).decode()
    else:
        url = raster[0] if (raster := RASTER.search(html)) else ""
    return url if len(url) <= MAX_PICTURE else ""
