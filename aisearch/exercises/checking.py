"""What a student calls."""

import dis
import inspect
import random
from collections import Counter
from typing import Any

from aisearch.exercises.crashes import UNATTEMPTED
from aisearch.exercises.guard import guarded
from aisearch.exercises.mistake import Mistake
from aisearch.exercises.registry import exercises, find
from aisearch.exercises.report import Hints, Report, Score, write_report
from aisearch.search.validation import whole_number
from aisearch.views.markup import Picture

_IDLE = ("NOP", "LOAD_CONST", "RETURN")  # all that `pass` compiles to
_latest: dict[str, Report] = {}
_hints_asked: Counter[str] = Counter()


def check(name: str, answer: Any, seed: int | None = None, *, draw: bool = True) -> Report:
    """Try an answer on instances made from `seed`. With `draw=False` the report has no picture.

    With no seed, the instances are the same each time, so that a failure can be followed up. An
    answer that gets them all right then meets fresh ones, so that learning them by heart is no use.

    >>> check("weighted_bound", 80)
    ✓ Use the bound: passed. 1 of 1 point.
    >>> check("grid_manhattan", lambda cell, goal: 0).passed
    False
    """
    exercise, rng = find(name), random.Random(0 if seed is None else whole_number(seed, "seed"))
    if _is_blank(answer):
        mistake: Mistake | None = Mistake(UNATTEMPTED)
    else:
        mistake = guarded(lambda: exercise.judge(answer, rng))
    if mistake is None and seed is None and callable(answer):
        mistake = guarded(lambda: exercise.judge(answer, random.Random()))
    report = _latest[name] = write_report(exercise, mistake, draw)
    return report


def _is_blank(answer: Any) -> bool:
    """Is it `...`, or a function with nothing in it?"""
    if inspect.isfunction(answer):
        steps = (step for step in dis.get_instructions(answer) if step.opname != "RESUME")
        return all(step.argval is None and step.opname.startswith(_IDLE) for step in steps)
    return any(part is ... for part in (answer if type(answer) is tuple else [answer]))


def hint(name: str) -> Hints:
    """Hints, one at a time: click to open the next or, outside a notebook, call again."""
    hints = find(name).hints
    _hints_asked[name] += 1
    return Hints(hints, _hints_asked[name])


def score(lesson: str | int) -> Score:
    """The points that your latest checks have earned in a lesson, such as "03_astar"."""
    chosen = exercises(lesson)
    return Score(chosen[0].lesson, tuple((each, _latest.get(each.name)) for each in chosen))


def diagram(name: str) -> Picture:
    """The drawing that goes with an exercise."""
    given = find(name).given
    if given is None or given.draw is None:
        raise ValueError(f"The exercise {name!r} has no diagram.")
    return Picture(given.draw())
