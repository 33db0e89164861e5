"""The common questions, as exercises. A hand-out's `exercises.py` calls these."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

from aisearch.exercises.exams import TITLES
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.host import Parts
from aisearch.exercises.judges.designs import judge_heuristic
from aisearch.exercises.judges.forms import read_bounds, read_states
from aisearch.exercises.judges.searches import judge_search
from aisearch.exercises.registry import Exercise, Judge, exercise, find, register
from aisearch.search.problem import Problem
from aisearch.support.validation import non_negative, one_of


def by_hand(name: str, search: str, states: Sequence[str], **options: Any) -> Exercise:
    """Its check knows the states' names and no more, so it can only read the answer."""

    def judge(answer: Any, rng: Random) -> object:
        return read_bounds(answer) if search == "ida_star" else read_states(answer, states)

    asked = ask(name, f"Trace {TITLES[one_of(search, TITLES, 'search')]} by hand", judge, options)
    return register(replace(asked, form_only=True))


def write_search(name: str, search: str, problems: Iterable[Problem], **options: Any) -> Exercise:
    """The course's check of that search, and then these problems."""
    title = f"Write {TITLES[one_of(search, TITLES, 'search')]}"
    graphs = cache(lambda: [Digraph.of(problem) for problem in problems])
    return ask(name, title, lambda f, rng: judge_search(f, rng, search, graphs()), options)


def design_heuristic(
    name: str,
    problems: Sequence[Problem],
    percent: float,
    sees: Sequence[str] = (),
    exact: bool = False,
    **options: Any,
) -> Exercise:
    """The answer is `h(state, problem)`, and its `problem` has only the parts named in `sees`."""
    if not 1 <= non_negative(percent, "percent") < 100:
        raise ValueError(f"percent is {percent}; it must be from 1 to 99.")
    parts = {id(each): {part: getattr(each, part) for part in sees} for each in problems}

    def judge(answer: Callable[..., float], rng: Random) -> None:
        judge_heuristic(answer, problems, percent, lambda p: Parts(**parts[id(p)]), exact)

    return ask(name, "Design a heuristic", judge, options)


def from_course(name: str, **options: Any) -> Exercise:
    """An exercise of the course, as part of the homework."""
    own = find(name)
    usual = {part: getattr(own, part) for part in ("variable", "points", "hints", "given")}
    return ask(name, own.title, own.judge, usual | options)


def ask(name: str, title: str, judge: Judge, options: dict[str, Any]) -> Exercise:
    """With no title, the judge's docstring gives it."""
    options = {"lesson": "homework", "variable": name, **options}
    exercise(name, **options)(judge)
    return register(replace(find(name), title=title or find(name).title))
