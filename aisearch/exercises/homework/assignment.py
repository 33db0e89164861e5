"""A teacher's homework: the exercises that count, and what students get of them."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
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
        self._practice: list[Callable[[], str]] = []  # the lines of the students' exercises.py
        for name in self.files:
            if Path(name).name != name or name.lower() in (NOTEBOOK, EXERCISES, SECRET, ISSUED):
                raise ValueError(f"{name} cannot be handed out.")

    def trace(
        self, name: str, search: str, on: Problem | Maker | None = None, **options: Any
    ) -> None:
        """Trace a search by hand: on a fresh graph, on a problem, or on `on(rng)`."""
        asked = Tracings(search, on, options.pop("weight", 2), f"{self._secret} {name}")
        form = questions.by_hand(name, search, (), **options)
        self._count(replace(form, judge=lambda *a: asked.model.judge(*a), form_only=False))
        self._practice.append(
            lambda: _call("by_hand", name, search, sorted(asked.model.graph.states), **options)
        )
        self.tracings[name] = asked

    def search(
        self, name: str, search: str, public: Problems, hidden: Problems | Maker, **options: Any
    ) -> None:
        """Write a search, a function of `(problem, h)` as in the lessons."""
        line = _call("write_search", name, search, self._public(public), **options)
        self.rehearsals.append(questions.write_search(name, search, public, **options))
        self._count(questions.write_search(name, search, self._hidden(hidden, 3), **options))
        self._practice.append(lambda: line)

    def heuristic(
        self, name: str, public: Problems, hidden: Problems | Maker, **options: Any
    ) -> None:
        """Design `h(state, problem)`. It takes `percent`, `sees` and `exact`."""
        line = _call("design_heuristic", name, self._public(public), **options)
        self.rehearsals.append(questions.design_heuristic(name, public, **options))
        self._count(questions.design_heuristic(name, self._hidden(hidden, 8), **options))
        self._practice.append(lambda: line)

    def include(self, name: str, **options: Any) -> None:
        """Count an exercise of the course."""
        self._count(questions.from_course(name, **options))
        self._practice.append(lambda: _call("from_course", name, **options))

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
            *(line() for line in self._practice),
        ]
        return "\n".join(lines) + "\n"

    def _count(self, counted: Exercise) -> None:
        if any(counted.variable == other.variable for other in self.exercises):
            raise ValueError(f"Two exercises have the answer {counted.variable}.")
        register(counted)
        self.exercises.append(counted)

    def _modules(self) -> dict[str, dict[str, Any]]:
        stems = (name.removesuffix(".py") for name in self.files if name.endswith(".py"))
        return {stem: vars(sys.modules[stem]) for stem in stems if stem in sys.modules}

    def _name_of(self, value: object) -> "_Code | None":
        """How students' code can get at a problem or a list of them, if it has a name."""
        for module, names in self._modules().items():
            for name, named in names.items():
                if named is value:
                    return _Code(f"{module}.{name}")
                for place, item in enumerate(named if isinstance(named, list | tuple) else ()):
                    if item is value:
                        return _Code(f"{module}.{name}[{place}]")
        return None

    def _public(self, problems: Problems) -> object:
        names = list(map(self._name_of, _listed(problems, "public")))
        if not all(names):
            raise ValueError("public problems must be defined in a file that is in hand_out.")
        return self._name_of(problems) or names

    def _hidden(self, hidden: Problems | Maker, count: int) -> Problems:
        if callable(hidden):
            hidden = [hidden(Random(f"{self._secret} hidden {n}")) for n in range(count)]
        if any(map(self._name_of, _listed(hidden, "hidden"))):
            raise ValueError("hidden problems must not be defined in a file that is handed out.")
        return hidden


class _Code(str):
    __repr__ = str.__str__


def _call(function: str, *arguments: Any, **options: Any) -> str:
    keywords = (f"{name}={value!r}" for name, value in options.items())
    return f"questions.{function}({', '.join([*map(repr, arguments), *keywords])})"


def _listed(problems: Problems, what: str) -> Problems:
    if not isinstance(problems, list | tuple) or not problems:
        raise ValueError(f"{what} must be a list of one or more problems.")
    for problem in problems:
        require_problem(problem)
    return problems
