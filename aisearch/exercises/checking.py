"""What a student calls."""

from collections import Counter
from typing import Any

from aisearch.exercises.registry import exercises, find
from aisearch.exercises.report import Hints, Report, Score, write_report
from aisearch.exercises.verdicts import judge_answer
from aisearch.support.validation import whole_number
from aisearch.views.markup import Picture

latest: dict[str, Report] = {}
_hints_asked: Counter[str] = Counter()


def check(name: str, answer: Any, seed: int | None = None, *, draw: bool = True) -> Report:
    """Judge an answer. With `draw=False` the report has no picture.

    The first instances are the same each time, so that a failure can be followed up. A function
    that gets them all right then meets fresh ones, or those made from `seed`.

    >>> check("weighted_bound", 80)
    ✓ Use the bound: passed. 1 of 1 point.
    >>> check("grid_manhattan", lambda cell, goal: 0).passed
    False
    """
    exercise = find(name)
    mistake = judge_answer(exercise, answer, None if seed is None else whole_number(seed, "seed"))
    report = latest[name] = write_report(exercise, mistake, draw)
    return report


def hint(name: str) -> Hints:
    """Hints, one at a time: click to open the next or, outside a notebook, call again."""
    hints = find(name).hints
    _hints_asked[name] += 1
    return Hints(hints, _hints_asked[name])


def score(lesson: str | int) -> Score:
    """The points that your latest checks have earned in a lesson, such as "03_astar".

    A restart of the kernel forgets them, and the score then says which checks to run again.
    """
    chosen = exercises(lesson)
    # A notebook of the first edition has no cell for the exercises that came later.
    present = [each for each in chosen if each.since == 1 or each.name in latest]
    return Score(chosen[0].lesson, tuple((each, latest.get(each.name)) for each in present))


def diagram(name: str) -> Picture:
    """The drawing that goes with an exercise."""
    given = find(name).given
    if given is None or given.draw is None:
        raise ValueError(f"The exercise {name!r} has no diagram.")
    return given.picture()
