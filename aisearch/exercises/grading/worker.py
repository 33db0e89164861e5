"""The program in the sandbox. It runs a notebook's statements when told to, and knows no marks."""

import ast
import asyncio
import inspect
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from aisearch.exercises import checking
from aisearch.exercises.grading.link import Link
from aisearch.exercises.grading.statements import Statement, is_placeholder, statements
from aisearch.exercises.host import is_blank
from aisearch.exercises.mistake import MOST_PRINTED
from aisearch.watching.guard import Runaway, guarded

MAX_TASKS = 4096  # older kernels count all the teacher's threads against this


class Notebook:
    """A student's cells in IPython, where nothing is shown and `check` only keeps its answer."""

    def __init__(self, cells: Sequence[str], handout: Sequence[str], variables: dict[str, str]):
        shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        shell.display_formatter.format = lambda *_, **__: ({}, {})
        shell.enable_gui = shell.ask_exit = lambda *_: None
        self.shell, self.names, self.variables = shell, shell.user_ns, variables
        self.steps: list[Statement] = statements(shell, cells, handout, set(variables.values()))
        self.handed: dict[str, Any] = {}
        self.checked: set[str] = set()
        self.news: list[str] = []
        self.real_check, checking.check = checking.check, self.check

    def check(self, name: str, answer: Any, *arguments: Any, **options: Any) -> Any:
        self.checked.add(name)
        if not is_blank(answer) and not _is_unwritten(answer):
            self.handed[name] = answer
            self.news.append(name)
        report: Any = _Unseen(partial(self.real_check, name, answer, *arguments, **options))
        checking.latest[name] = report  # for `score`
        return report

    def cell_numbers(self) -> list[int]:
        return [step.cell for step in self.steps]

    def run(self, number: int) -> tuple[str, list[str]]:
        """The statement's error or nothing, and the exercises that it handed to `check`."""
        step, self.news, failure = self.steps[number], [], ""
        # A blank that was left behind must not undo an answer that has yet to be checked.
        if step.blank in self.names and not self._was_handed(self.names[step.blank]):
            return "", []
        try:
            if step.error:
                raise step.error
            if inspect.iscoroutine(waiting := eval(step.code, self.names)):
                asyncio.run(waiting)
        except BaseException as error:
            failure = f"{type(error).__name__}: {error}"
        return failure, self.news

    def last_value(self, name: str) -> str:
        """Make the exercise's variable its answer, and say how that stands to the earlier ones."""
        if self.variables[name] not in self.names:
            return "missing"
        value = self.names[self.variables[name]]
        same = name in self.handed and value is self.handed[name]
        if not same and callable(value) and name in self.checked and self._was_handed(value):
            return "another exercise's"  # as when two lessons in one notebook share a name
        self.handed[name] = value
        return "same" if same else "new"

    def answer(self, name: str) -> Any:
        return self.handed[name]

    def _was_handed(self, value: Any) -> bool:
        return any(value is answer for answer in self.handed.values())


class _Unseen:
    """A report that is worked out only if the notebook looks into it."""

    def __init__(self, report: Callable[[], Any]) -> None:
        self._report = cache(report)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._report(), name)

    def __bool__(self) -> bool:
        return bool(self._report())


def _is_unwritten(answer: Any) -> bool:
    try:
        return is_placeholder(ast.parse(inspect.getsource(answer)).body[0])
    except (OSError, TypeError, SyntaxError):
        return False


def move_in(files: dict[str, bytes], folder: str, memory: int | None) -> None:
    """Set the limits, unpack the student's files, and go to the notebook's folder."""
    if memory is not None and sys.platform == "linux":
        import resource

        limits = {resource.RLIMIT_DATA: memory, resource.RLIMIT_NPROC: MAX_TASKS}
        for kind, limit in {**limits, resource.RLIMIT_CORE: 0}.items():
            with suppress(ValueError):  # the teacher's own limit is lower still
                resource.setrlimit(kind, (limit, limit))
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
