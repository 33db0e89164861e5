"""Marks one notebook. The judges, the seed and the marks stay here, outside its process."""

import operator
import posixpath
import re
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from aisearch.exercises import host
from aisearch.exercises.grading.link import Broken, Link
from aisearch.exercises.grading.sandbox import Unconfined
from aisearch.exercises.grading.supervising import TOO_LARGE, Supervisor
from aisearch.exercises.grading.values import is_library
from aisearch.exercises.grading.worker import Notebook, move_in
from aisearch.exercises.mistake import UNATTEMPTED, Mistake
from aisearch.exercises.registry import Exercise
from aisearch.exercises.report import write_report
from aisearch.exercises.verdicts import judge_answer
from aisearch.watching.guard import Runaway, guarded

START_SECONDS = 60
TOTAL_LIMITS = 30  # a whole notebook gets the time of this many statements
MAX_CHECKS = 10  # of one exercise, or a notebook could feel its way to the hidden instances
MAX_LINE = 200  # characters of a mistake's name or a cell's error
MAX_TEXT = 8_000
MAX_PICTURE = 400_000
PICTURE = re.compile(r"data:image/(?:png|svg\+xml);base64,[A-Za-z0-9+/=]+")
UNFINISHED = "the check could not finish"


@dataclass(frozen=True)
class Conditions:
    sandbox: Unconfined = field(default_factory=Unconfined)
    seconds: float = 20  # for one statement, and twice this for one check
    memory: int = 2 * 10**9
    handout: Sequence[str] = ()  # the lesson's code cells
    folder: str = ""  # where the notebook lies among its files


@dataclass(frozen=True)
class Mark:
    score: float = 0.0  # from 0 to 1
    mistake: str = ""
    text: str = ""
    pictures: tuple[str, ...] = ()  # data URLs
    judge_line: str = ""  # where a teacher's judge stumbled over the answer


@dataclass
class Outcome:
    marks: dict[str, Mark] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)  # by the number of the code cell
    notes: list[str] = field(default_factory=list)
    started: bool = True


def mark_notebook(
    cells: Sequence[str],
    exercises: Sequence[Exercise],
    files: dict[str, bytes],
    seed: int,
    conditions: Conditions | None = None,
) -> Outcome:
    """Run the cells beside `files`, and judge their answers. By default there is no sandbox."""
    with closing(_Marking(cells, exercises, files, seed, conditions or Conditions())) as marking:
        try:
            marking.run_all()
        except _GivenUp as reason:
            marking.notes.append(f"It was not graded to the end: {reason}")
    return marking.outcome()


class _GivenUp(Exception):
    pass


@dataclass
class _Marking:
    cells: Sequence[str]
    exercises: Sequence[Exercise]
    files: dict[str, bytes]
    seed: int
    conditions: Conditions

    def __post_init__(self) -> None:
        self.notebook: Any = None
        self.spent = 0.0
        self.cell_of: list[int] = []
        self.history: list[int] = []  # the statements that have run
        self.errors: dict[int, str] = {}
        self.mistakes: dict[str, Mistake | None] = {}
        self.stopped: dict[str, bool] = {}  # did the exercise's latest answer have to be stopped?
        self.checks: Counter[str] = Counter()
        self.notes: list[str] = []

    def run_all(self) -> None:
        self._start()
        waiting = list(range(len(self.cell_of)))
        # Statements that stand above what they use get another go, while that helps.
        while len(again := [n for n in waiting if self._run(n)]) < len(waiting):
            waiting = again
        for exercise in self.exercises:
            if self._score(exercise.name) < 1:
                self._judge_variable(exercise)

    def outcome(self) -> Outcome:
        outcome = Outcome(notes=self.notes, started=self.notebook is not None)
        for number, error in sorted(self.errors.items()):
            if error and not error.startswith("NotImplementedError"):
                outcome.errors.setdefault(self.cell_of[number], error[:MAX_LINE])
        for exercise in self.exercises:
            mistake = self.mistakes.get(exercise.name, Mistake("not graded", "It was not reached."))
            outcome.marks[exercise.name] = _mark(exercise, mistake)
            if mistake and mistake.judge_line:
                outcome.notes.append(f"{exercise.name}: the judge failed at {mistake.judge_line}.")
            if mistake and mistake.name == UNFINISHED:
                outcome.notes.append(f"{exercise.name}: {UNFINISHED}. {mistake.advice}")
        return outcome

    def close(self) -> None:
        self.supervisor.close()

    def _start(self) -> None:
        given = self.conditions
        shared = _shared_modules(self.files, given.folder)
        self.supervisor = Supervisor(given.sandbox, shared, given.memory)
        self.supervisor.allow(START_SECONDS)
        call = partial(self.supervisor.link.ask, "call")
        variables = {exercise.name: exercise.variable for exercise in self.exercises}
        memory = given.memory if given.sandbox.confined else None
        try:
            self.notebook = call(Notebook, self.cells, given.handout, variables)
            self.cell_of = self.notebook.cell_numbers()  # no code of the student's has run yet
            call(move_in, self.files, given.folder, memory)
            for number in self.history:
                self.supervisor.allow(given.seconds)
                self.notebook.run(number)
        except (Broken, Exception):
            raise _GivenUp(f"it could not be started. {self.supervisor.reason}") from None

    def _begin(self, seconds: float) -> Link:
        """Begin a step. If the last one cost us the worker, a new one runs the others again."""
        link = self.supervisor.link
        if self.spent + self.supervisor.spent > TOTAL_LIMITS * self.conditions.seconds:
            raise _GivenUp("it took too long in all.")
        if link.broken or link.unanswered:
            self.close()
            self.spent += self.supervisor.spent + 1
            self._start()
        self.supervisor.allow(seconds)
        return self.supervisor.link

    def _ask(self, method: str, argument: Any) -> Any:
        try:
            return getattr(self.notebook, method)(argument)
        except KeyboardInterrupt:
            raise
        except BaseException:  # the worker has gone, or its own code has been tampered with
            self.supervisor.link.broken = Broken()
            return None

    def _run(self, number: int) -> bool:
        """Run a statement, and judge what it hands to `check`. Did it meet an unknown name?"""
        self._begin(self.conditions.seconds)
        handed: list[str] = []
        match self._ask("run", number):
            case _ if self.supervisor.is_too_large():  # or a later statement would get the blame
                error, self.supervisor.link.broken = TOO_LARGE, Broken()
            case (str(error), list(handed)):
                self.history.append(number)
            case _:
                error = self.supervisor.reason
        self.errors[number] = error
        for exercise in self.exercises:
            if exercise.name in handed:
                self.checks[exercise.name] += 1
                if self.checks[exercise.name] <= MAX_CHECKS:
                    self.mistakes[exercise.name] = self._judge(exercise)
                elif self.checks[exercise.name] == MAX_CHECKS + 1:
                    self.notes.append(f"{exercise.name}: only {MAX_CHECKS} checks were judged.")
        return error.startswith("NameError")

    def _judge_variable(self, exercise: Exercise) -> None:
        """The named variable, as the last cell leaves it, counts if it does better."""
        name = exercise.name
        self._begin(self.conditions.seconds)
        state = self._ask("last_value", name)
        if state == "missing":
            advice = f"Nothing called {exercise.variable} was defined when the notebook was run."
            self.mistakes.setdefault(name, Mistake("answer not defined", advice))
        elif state == "another exercise's":
            self.mistakes.setdefault(name, Mistake(UNATTEMPTED))
        elif state == "new" or (state == "same" and not self.stopped.get(name)):
            mistake, checked = self._judge(exercise), name in self.mistakes
            if not checked or (mistake.score if mistake else 1) > self._score(name):
                self.mistakes[name] = mistake
                if checked:
                    self.notes.append(f"{name}: {exercise.variable} does better than its check.")

    def _score(self, name: str) -> float:
        mistake = self.mistakes.get(name, Mistake(UNATTEMPTED))
        return mistake.score if mistake else 1

    def _judge(self, exercise: Exercise) -> Mistake | None:
        def judge(answer: Any, rng: Any) -> None:
            try:
                exercise.judge(answer, rng)
            except Broken as broken:  # from here on, it is as if `check` had stopped the answer
                raise broken.runaway or Runaway(UNFINISHED, self.supervisor.reason) from None

        link = self._begin(2 * self.conditions.seconds)
        link.switch()
        answer, host.runner = self._ask("answer", exercise.name), partial(link.ask, "call")
        try:
            judged = replace(exercise, judge=judge)
            mistake = None if link.broken else judge_answer(judged, answer, self.seed)
        finally:
            host.runner = operator.call
        link.switch()
        self.stopped[exercise.name] = link.broken is not None
        return mistake or (Mistake(UNFINISHED, self.supervisor.reason) if link.broken else None)


def _shared_modules(files: dict[str, bytes], folder: str) -> list[str]:
    """The teacher's modules of which the notebook has a copy beside it."""
    return [
        name
        for name, module in list(sys.modules.items())
        if posixpath.join(folder, f"{name}.py") in files and not is_library(name)
        if "." not in name and "-packages" not in str(getattr(module, "__file__", "-packages"))
    ]


def _mark(exercise: Exercise, mistake: Mistake | None) -> Mark:
    if mistake is None:
        return Mark(1.0)
    if mistake.name == UNATTEMPTED:
        return Mark(0.0, UNATTEMPTED, "Not attempted.")
    try:
        report = guarded(partial(write_report, exercise, mistake, draw=True))
    except (Exception, Broken):  # the instance may be the student's, and past drawing
        report = write_report(exercise, mistake, draw=False)
    details = report.text.partition("\n")[2]  # the page has its own headline
    pictures = tuple(url for url in PICTURE.findall(report._repr_html_()) if len(url) < MAX_PICTURE)
    name = mistake.name[:MAX_LINE]
    return Mark(report.score, name, details[:MAX_TEXT], pictures, mistake.judge_line)
