"""The program in the sandbox. It runs a notebook's statements when told to, and knows no marks."""

import asyncio
import inspect
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import psutil
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from aisearch.exercises import checking
from aisearch.exercises.grading.link import Link
from aisearch.exercises.grading.statements import statements
from aisearch.exercises.mistake import MOST_PRINTED
from aisearch.watching.guard import Runaway, guarded

MAX_TASKS = 4096  # older kernels count all the teacher's threads against this


class Notebook:
    """A student's cells in IPython, where nothing is shown and `check` only keeps its answer."""

    def __init__(self, cells: Sequence[str], handout: Sequence[str], variables: list[str]) -> None:
        shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        shell.display_formatter.format = lambda *_, **__: ({}, {})
        shell.enable_gui = shell.ask_exit = lambda *_: None
        self.names, sys.displayhook = shell.user_ns, shell.displayhook
        self.steps = statements(shell, cells, handout, set(variables))
        self.cells = [step.cell for step in self.steps]
        self.values: dict[str, list[Any]] = {name: [] for name in variables}  # the latest first
        self.handed: list[tuple[str, Any]] = []  # each check's exercise and answer
        self.real_check, checking.check = checking.check, self.check

    def check(self, name: str, answer: Any, *arguments: Any, **options: Any) -> Any:
        self.handed.append((name, answer))
        report: Any = _Unseen(partial(self.real_check, name, answer, *arguments, **options))
        checking.latest[name] = report  # for `score`
        return report

    def run(self, number: int) -> tuple[str, list[str]]:
        """The statement's error or nothing, and the exercises that it handed to `check`."""
        code, before, failure = self.steps[number].code, len(self.handed), ""
        try:
            if isinstance(code, Exception):
                raise code
            if inspect.iscoroutine(waiting := eval(code, self.names)):
                asyncio.run(waiting)
        except BaseException as error:
            failure = f"{type(error).__name__}: {error}"
        for variable, values in self.values.items():
            if variable in self.names and not (values and values[0] is self.names[variable]):
                values[:] = self.names[variable], *values[:1]
        return failure, [name for name, _ in self.handed[before:]]

    def answer(self, name: str, variable: str, age: int) -> list[Any]:
        """What `check` was last handed, or else a value of the variable: in a list, if any."""
        if not variable:
            return [dict(self.handed)[name]]
        values = self.values[variable][age : age + 1]
        return [... if self._is_anothers(value, name) else value for value in values]

    def _is_anothers(self, value: Any, name: str) -> bool:
        """Two lessons in one notebook may have one name for their answers."""
        own = {exercise for exercise, answer in self.handed if answer is value}
        return callable(value) and name in dict(self.handed) and bool(own) and name not in own


class _Unseen:
    """A report that is worked out only if the notebook looks into it."""

    def __init__(self, report: Callable[[], Any]) -> None:
        self._report = cache(report)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._report(), name)

    def __bool__(self) -> bool:
        return bool(self._report())


def move_in(files: dict[str, bytes], folder: str, memory: int | None) -> None:
    """Set the sandbox's limits, unpack the student's files, and go to the notebook's folder."""
    limits = {"DATA": memory, "NPROC": MAX_TASKS, "CORE": 0} if memory else {}
    for name, limit in limits.items():
        with suppress(psutil.AccessDenied):  # the teacher's own limit is lower still
            psutil.Process().rlimit(getattr(psutil, f"RLIMIT_{name}"), (limit, limit))
    home = Path.cwd().resolve()
    (home / folder).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with suppress(OSError, ValueError):  # a name that this system does not take
            if (path := (home / name).resolve()).is_relative_to(home):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
    os.chdir(home / folder)
    sys.path.insert(0, str(home / folder))


def main() -> None:
    """Talk on copies of the standard streams, which the student's code then finds empty."""
    link = Link(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), False, sys.argv[1:])
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    sys.argv[1:] = []

    def keep(text: str) -> None:
        link.printed += text[: MOST_PRINTED - len(link.printed)]

    try:
        while True:
            link.listen()
            guarded(link.listen, printed=keep)  # one check, within the limits of `check`
    except Runaway as runaway:
        link.send("stopped", runaway.kind, str(runaway), runaway.lines)
    finally:
        os._exit(0)  # the student's threads are not waited for
