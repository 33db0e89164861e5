"""The hidden test of an nbgrader assignment, which runs this file afresh in the kernel."""

import importlib
import sys
from typing import Any


def fresh_check(exercise: str, answer: Any, seed: int) -> Any:
    """`check`, from a new copy of the checks: whatever the notebook did to the old one is void."""
    for name in [name for name in sys.modules if name.startswith("aisearch.exercises")]:
        del sys.modules[name]
    return importlib.import_module("aisearch.exercises").check(exercise, answer, seed=seed)
