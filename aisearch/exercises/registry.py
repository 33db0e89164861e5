"""The exercises that exist: those of the course, and a teacher's own."""

import importlib
import math
import os
import pkgutil
import random
import runpy
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from aisearch.exercises import catalogue
from aisearch.exercises.mistake import Instance
from aisearch.support.validation import non_negative
from aisearch.support.wording import brief, did_you_mean

Judge = Callable[[Any, random.Random], object]


@dataclass(frozen=True, eq=False)
class Exercise:
    """`judge(answer, rng)` raises `Mistake` unless the answer is right."""

    name: str
    lesson: str
    variable: str  # the answer's name in the notebook
    judge: Judge
    points: float
    title: str
    hints: tuple[str, ...]
    given: Instance | None  # what `diagram` draws
    since: int = 1  # the first edition of its lesson that has it
    form_only: bool = False  # its judge only reads the answer, which is marked after hand-in


_EXERCISES: dict[str, Exercise] = {}


@cache
def _load_the_course() -> None:
    for _, module, _ in pkgutil.iter_modules(catalogue.__path__, f"{catalogue.__name__}."):
        importlib.import_module(module)


def _known() -> dict[str, Exercise]:
    """The course's exercises come first, so that a teacher's can replace them."""
    _load_the_course()
    return _EXERCISES


def register(exercise: Exercise) -> Exercise:
    """Make an exercise known, in place of any other of its name."""
    _known()[exercise.name] = exercise
    return exercise


def exercise(
    name: str,
    *,
    lesson: str,
    variable: str,
    points: float = 1,
    hints: Iterable[str] = (),
    given: Instance | None = None,
    since: int = 1,
) -> Callable[[Judge], Judge]:
    """Make a function the judge of an exercise.

    Its docstring's first line is the title. Without `hints`, each "Hint:" in it begins one.
    """
    for what, text in {"name": name, "lesson": lesson, "variable": variable}.items():
        if not isinstance(text, str) or not text:
            raise ValueError(f"An exercise's {what} must be text, not {brief(text)}.")
    if not variable.isidentifier():
        raise ValueError(f"variable is {brief(variable)}; it must be a Python name.")
    if not 0 < non_negative(points, "points") < math.inf:
        raise ValueError(f"points is {brief(points)}; it must be finite and above zero.")
    texts = (hints,) if isinstance(hints, str) else tuple(map(str, hints))

    def define(judge: Judge) -> Judge:
        title = (judge.__doc__ or name).strip().partition("\n")[0].removesuffix(".")
        _, *written = " ".join((judge.__doc__ or "").split()).split(" Hint: ")
        advice = texts or tuple(written)
        register(Exercise(name, lesson, variable, judge, points, title, advice, given, since))
        return judge

    return define


def find(name: str) -> Exercise:
    """The exercise of that name."""
    if not isinstance(name, str):
        raise ValueError('The exercise\'s name comes first, as in check("astar", my_astar).')
    if name not in _known():
        raise ValueError(f"There is no exercise {brief(name)}.{did_you_mean(name, _EXERCISES)}")
    return _EXERCISES[name]


def exercises(lesson: str | int | None = None) -> list[Exercise]:
    """All exercises, or those of a lesson given as "03_astar", "03" or 3.

    >>> [each.name for each in exercises(3)]
    ['early_stop', 'astar_trace', 'astar', 'astar_bugs', 'misplaced', 'manhattan']
    """
    known = sorted(_known().values(), key=lambda each: each.lesson)
    if lesson is None:
        return known
    chosen = [each for each in known if each.lesson == lesson] or [
        each for each in known if each.lesson.partition("_")[0] == str(lesson).zfill(2)
    ]
    if not chosen:
        lessons = ", ".join(dict.fromkeys(each.lesson for each in known))
        raise ValueError(f"There is no lesson {brief(lesson)}. Choose from {lessons}.")
    return chosen


def load_exercises(folder: str | os.PathLike[str]) -> list[Exercise]:
    """Run each Python file in a teacher's folder, and return the exercises that they define."""
    if not isinstance(folder, str | os.PathLike) or not Path(folder).is_dir():
        raise ValueError(f"{folder} is not a folder.")
    before = set(_known().values())
    for file in sorted(Path(folder).glob("[!_.]*.py")):
        run_file(file.resolve())
    defined = [each for each in _EXERCISES.values() if each not in before]
    if not defined:
        raise ValueError(f"No Python file in {folder} defines an exercise.")
    return defined


def run_file(file: Path) -> dict[str, Any]:
    """The names that a teacher's file defines. It may import the files beside it."""
    sys.path.insert(0, str(file.parent))
    try:
        return runpy.run_path(str(file))
    except Exception as error:
        stack = traceback.extract_tb(error.__traceback__)
        own = [each for each in stack if Path(each.filename).parent == file.parent]
        where = f"{Path(own[-1].filename).name}, line {own[-1].lineno}" if own else file.name
        raise ValueError(f"{where}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(str(file.parent))
