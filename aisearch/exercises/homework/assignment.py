"""A teacher's homework: the exercises that count, and what students get of them."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from aisearch.exercises.homework import questions
from aisearch.exercises.homework.tracing import Maker, Tracing, Tracings
from aisearch.exercises.registry import Exercise, Judge, register
from aisearch.search.problem import Problem
from aisearch.support.validation import require_problem

NOTEBOOK, EXERCISES, SECRET, ISSUED = "homework.ipynb", "exercises.py", "secret.txt", "issued.json"
Problems = Sequence[Problem]


class Homework:
    """The exercises of the folder that holds `file`. Students get the files named in `hand_out`.

    An exercise has the name of its answer in the notebook, and takes `points` and `hints`.
    `public` is a list of problems in a file that is handed out. `hidden` is a list that is not,
    or a function that makes a problem from a `random.Random`.
    """

    def __init__(self, file: str | os.PathLike[str], hand_out: Iterable[str] = ()) -> None:
        self.folder = Path(file).resolve().parent
        self.exercises: list[Exercise] = []
        self.rehearsals: list[Exercise] = []  # the same on the public problems
        self.tracings: dict[str, Tracings] = {}
        self._secret = (self.folder / SECRET).read_text(encoding="utf-8").strip()
        self.files = {name: (self.folder / name).read_bytes() for name in hand_out}
        self._practice: list[Callable[[], str]] = []  # the calls in the students' exercises.py
        for name in self.files:
            if Path(name).name != name or name.lower() in (NOTEBOOK, EXERCISES, SECRET, ISSUED):
                raise ValueError(f"{name} cannot be handed out.")

    def trace(
        self, name: str, search: str, on: Problem | Maker | None = None, **options: Any
    ) -> None:
        """Trace a search by hand: on a fresh graph, on a problem, or on `on(rng)`."""
        asked = Tracings(search, on, options.pop("weight", 2), f"{self._secret} {name}")
        form = partial(questions.by_hand, name, search, **options)
        blank = form(states=())
        self._count(replace(blank, judge=lambda *a: asked.model.judge(*a), form_only=False))
        self._practice.append(lambda: _source(form, str(sorted(asked.model.graph.states))))
        self.tracings[name] = asked

    def search(
        self, name: str, search: str, public: Problems, hidden: Problems | Maker, **options: Any
    ) -> None:
        """Write a search, a function of `(problem, h)` as in the lessons."""
        self._ask(partial(questions.write_search, name, search, **options), public, hidden, 3)

    def heuristic(
        self, name: str, public: Problems, hidden: Problems | Maker, **options: Any
    ) -> None:
        """Design `h(state, problem)`. It takes `percent`, `sees` and `exact`."""
        self._ask(partial(questions.design_heuristic, name, **options), public, hidden, 8)

    def include(self, name: str, **options: Any) -> None:
        """Count an exercise of the course."""
        question = partial(questions.from_course, name, **options)
        self._count(question())
        self._practice.append(partial(_source, question))

    def exercise(self, name: str, **options: Any) -> Callable[[Judge], None]:
        """Count an exercise with a judge of your own. Students have no check for it."""
        return lambda judge: self._count(questions.ask(name, "", judge, options))

    def question(self, name: str) -> Tracing:
        """Your own version of a by-hand question. Its answer is `.key`."""
        return self.tracings[name].model

    def checks(self) -> str:
        """The `exercises.py` that students get. It is written afresh, from the public parts."""
        lines = [
            '"""The checks of this homework. Your marks come from other instances."""\n',
            *(f"import {module}" for module in self._modules()),
            "from aisearch.exercises.homework import questions\n",
            *(call() for call in self._practice),
        ]
        return "\n".join(lines) + "\n"

    def _ask(self, question: partial, public: Problems, hidden: Problems | Maker, n: int) -> None:
        """`question(problems)` is an exercise. Students get it on the public ones."""
        if callable(hidden):
            hidden = [hidden(Random(f"{self._secret} hidden {each}")) for each in range(n)]
        if not all(names := self._names(public, "public")):
            raise ValueError("public problems must be defined in a file that is in hand_out.")
        if any(self._names(hidden, "hidden")):
            raise ValueError("hidden problems must not be defined in a file that is handed out.")
        self.rehearsals.append(question(public))
        self._count(question(hidden))
        self._practice.append(partial(_source, question, f"[{', '.join(names)}]"))

    def _count(self, counted: Exercise) -> None:
        if any(counted.variable == other.variable for other in self.exercises):
            raise ValueError(f"Two exercises have the answer {counted.variable}.")
        self.exercises.append(register(counted))

    def _modules(self) -> list[str]:
        return sorted(module for module in list(sys.modules) if f"{module}.py" in self.files)

    def _names(self, problems: Problems, what: str) -> list[str]:
        """How students' code can get at each of these problems, or "" if it cannot."""
        if not isinstance(problems, list | tuple) or not problems:
            raise ValueError(f"{what} must be a list of one or more problems.")
        for problem in problems:
            require_problem(problem)
        found = {}
        for module in self._modules():
            for name, value in vars(sys.modules[module]).items():
                found[id(value)] = f"{module}.{name}"
                for place, item in enumerate(value if isinstance(value, list | tuple) else ()):
                    found[id(item)] = f"{module}.{name}[{place}]"
        return [found.get(id(problem), "") for problem in problems]


def _source(question: partial, *last: str) -> str:
    """The call as Python, with `last` as the text of its last arguments."""
    keywords = (f"{name}={value!r}" for name, value in question.keywords.items())
    arguments = ", ".join([*map(repr, question.args), *last, *keywords])
    return f"questions.{question.func.__name__}({arguments})"
