"""Marks one notebook. The judges, the seed and the marks stay here, outside its process."""

import posixpath
import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from aisearch.exercises.grading.link import Broken
from aisearch.exercises.grading.supervising import TOO_LARGE, Supervisor
from aisearch.exercises.grading.values import is_library
from aisearch.exercises.grading.worker import Notebook, move_in
from aisearch.exercises.mistake import UNATTEMPTED, Mistake
from aisearch.exercises.registry import Exercise
from aisearch.exercises.report import write_report
from aisearch.exercises.verdicts import judge_answer
from aisearch.watching.guard import Runaway, guarded

TOTAL_LIMITS = 30  # a whole notebook gets the time of this many statements
MAX_CHECKS = 10  # of one exercise, or a notebook could feel its way to the hidden instances
MAX_LINE, MAX_TEXT = 200, 8_000  # characters of a mistake's name or a cell's error; of a report
PICTURE = re.compile(r'(data:image/(?:png|svg\+xml);base64,[A-Za-z0-9+/=]{1,400000})["\']')
UNFINISHED = "the check could not finish"


class Mark(NamedTuple):
    score: float = 0.0  # from 0 to 1
    mistake: str = ""
    text: str = ""
    pictures: Sequence[str] = ()  # data URLs
    judge_line: str = ""  # where a teacher's judge stumbled over the answer
    note: str = ""  # why the student may have seen another mark


UNREACHED = Mark(0, "not graded", "It was not reached.")


@dataclass
class Outcome:
    marks: dict[str, Mark] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)  # by the number of the code cell
    notes: list[str] = field(default_factory=list)
    started: bool = False


@dataclass
class Marking:
    """A notebook's code cells, to be run beside `files` and judged."""

    cells: Sequence[str]
    exercises: Sequence[Exercise]
    files: dict[str, bytes]
    seed: int
    handout: Sequence[str] = ()  # the lesson's code cells
    folder: str = ""  # where the notebook lies among its files
    sandbox: Sequence[str] = ()  # the command to start Python under
    seconds: float = 20  # for one statement, and twice this for one check
    memory: int = 2 * 10**9

    def run(self) -> Outcome:
        self.outcome = Outcome({exercise.name: UNREACHED for exercise in self.exercises})
        self.spent = 0.0  # by earlier workers
        self.history: list[int] = []  # the statements that have run
        self.errors: dict[int, str] = {}  # by statement
        self.checks: Counter[str] = Counter()
        try:
            self._start()
            waiting = list(range(len(self.cell_of)))
            # Statements that stand above what they use get another go, while that helps.
            while len(again := [n for n in waiting if self._run(n)]) < len(waiting):
                waiting = again
            for exercise in self.exercises:
                self._mark_variable(exercise)
        except ChildProcessError as reason:
            self.outcome.notes.append(f"It was not graded to the end: {reason}")
        finally:
            self.supervisor.close()
        for number, error in self.errors.items():
            if error and not error.startswith("NotImplementedError"):
                self.outcome.errors.setdefault(self.cell_of[number], error[:MAX_LINE])
        return self.outcome

    def _start(self) -> None:
        """Start a worker, and take it through what the one before had run."""
        shared = _shared_modules(self.files, self.folder)
        self.supervisor: Supervisor = Supervisor(self.sandbox, shared, self.memory)
        self.link = self.supervisor.link
        variables = [exercise.variable for exercise in self.exercises]
        try:
            self.notebook = self.link.call(Notebook, self.cells, self.handout, variables)
            self.cell_of: list[int] = self.notebook.cells  # no code of the student's has run yet
            self.outcome.started = True
            self.link.call(move_in, self.files, self.folder, self.memory if self.sandbox else None)
            for number in self.history:
                self.supervisor.allow(self.seconds)
                self.notebook.run(number)
        except (Broken, Exception):
            raise ChildProcessError(f"it could not be started. {self.supervisor.reason}") from None

    def _ask(self, method: str, *arguments: Any) -> Any:
        """The notebook's reply, or None. If the last step ended the worker, another takes over."""
        if self.spent + self.supervisor.spent > TOTAL_LIMITS * self.seconds:
            raise ChildProcessError("it took too long in all.")
        if self.link.broken or self.link.unanswered:
            self.supervisor.close()
            self.spent += self.supervisor.spent + 1
            self._start()
        self.supervisor.allow(self.seconds)
        try:
            return tuple(islice(getattr(self.notebook, method)(*arguments), 2))  # it may be lent
        except KeyboardInterrupt:
            raise
        except BaseException:  # the worker has gone, or its own code has been tampered with
            self.link.broken = Broken()

    def _run(self, number: int) -> bool:
        """Run a statement, and judge what it hands to `check`. Did it meet an unknown name?"""
        handed: list[str] = []
        match self._ask("run", number):
            case _ if self.supervisor.is_too_large():  # or a later statement would get the blame
                error, self.link.broken = TOO_LARGE, Broken()
            case (str(error), list(handed)):
                self.history.append(number)
            case _:
                error = self.supervisor.reason
        self.errors[number] = error
        for exercise in (each for each in self.exercises if each.name in handed):
            self.checks[name := exercise.name] += 1
            if self.checks[name] > MAX_CHECKS:
                self.outcome.notes.append(f"{name}: only {MAX_CHECKS} checks were judged.")
            elif not (mistake := self._judge(exercise)) or mistake.name != UNATTEMPTED:
                self.outcome.marks[name] = _mark(exercise, mistake)
        return error.startswith("NameError")

    def _mark_variable(self, exercise: Exercise) -> None:
        """The named variable, as the last cell leaves it, counts if it does better."""
        name, variable = exercise.name, exercise.variable
        if (checked := self.outcome.marks[name]).score == 1:
            return
        mistake = self._judge(exercise, variable)
        if mistake and mistake.name == UNATTEMPTED:  # a blank may be left below the answer
            mistake = self._judge(exercise, variable, 1)
        is_better = mistake is None or mistake.score > checked.score
        if is_better or checked is UNREACHED:
            self.outcome.marks[name] = _mark(exercise, mistake)
        if is_better and self.checks[name]:
            self.outcome.notes.append(f"{name}: {variable} does better than its check.")

    def _judge(self, exercise: Exercise, variable: str = "", age: int = 0) -> Mistake | None:
        """The verdict on what was last handed to `check`, or on the variable `age` values ago."""

        def judge(answer: Any, rng: Any) -> None:
            try:
                exercise.judge(answer, rng)
            except Broken as broken:  # from here on, it is as if `check` had stopped the answer
                raise broken.runaway or Runaway(UNFINISHED, self.supervisor.reason) from None

        match self._ask("answer", exercise.name, variable, age):
            case []:
                advice = f"Nothing called {variable} was defined when the notebook was run."
                return Mistake(UNATTEMPTED if age else "answer not defined", advice)
            case [answer]:
                self.supervisor.allow(2 * self.seconds)
                with self.link.check():
                    mistake = judge_answer(replace(exercise, judge=judge), answer, self.seed)
                if mistake or not self.link.broken:
                    return mistake
        return Mistake(UNFINISHED, self.supervisor.reason)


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
    details = report.text.partition("\n")[2][:MAX_TEXT]  # the page has its own headline
    pictures = PICTURE.findall(report._repr_html_())
    note = f"{UNFINISHED}. {mistake.advice}" if mistake.name == UNFINISHED else ""
    note = f"the judge failed at {mistake.judge_line}." if mistake.judge_line else note
    return Mark(report.score, mistake.name[:MAX_LINE], details, pictures, mistake.judge_line, note)
