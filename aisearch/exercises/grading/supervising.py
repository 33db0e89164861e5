"""Runs one job in the sandbox, holds it to its limits, and distrusts all that comes back."""

import json
import queue
import subprocess
import tempfile
import threading
import time
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import psutil

from aisearch.exercises.grading.job import MAX_PICTURES, MAX_TEXT, Job, pictures
from aisearch.exercises.grading.sandbox import Unconfined

START_SECONDS = 120
GRACE_SECONDS = 5  # for an interrupt to work
TOTAL_STEPS = 30  # a whole notebook gets the time of this many steps
MAX_ATTEMPTS = 12
MAX_FAILED_STARTS = 3  # two kernels may pick the same port
MAX_PROCESSES = 32
MAX_OUTPUT = 30_000_000
MAX_LINE = 200  # characters of a mistake's name or a cell's error
WORKER_BYTES = 300_000_000
TICK_SECONDS = 0.2


@dataclass(frozen=True)
class Mark:
    score: float = 0.0  # from 0 to 1
    mistake: str = ""
    text: str = ""
    pictures: tuple[str, ...] = ()  # data URLs


@dataclass
class Outcome:
    marks: dict[str, Mark] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)  # by the number of the code cell
    fault: str = ""  # why the notebook was not graded to its end
    started: bool = True

    def keep_best(self, exercise: str, mark: Mark) -> None:
        if mark.score >= self.marks.get(exercise, mark).score:
            self.marks[exercise] = mark


class Lost(Exception):
    """The worker had to be ended, or ended by itself."""


class Supervisor:
    """Grades jobs, from any number of threads. Closing it ends every kernel."""

    def __init__(self, sandbox: Unconfined, lent: Iterable[Path] = ()) -> None:
        self.command = sandbox.command(["-m", "aisearch.exercises.grading.worker"], lent)
        self.sandbox = sandbox
        self.closed = False
        self.running = 0
        self.change = threading.Condition()

    def close(self) -> None:
        with self.change:
            self.closed = True
            self.change.wait_for(lambda: not self.running)

    def grade(self, job: Job) -> Outcome:
        with self.change:
            self.running += 1
        try:
            return self._attempts(replace(job, confined=self.sandbox.confined))
        finally:
            with self.change:
                self.running -= 1
                self.change.notify_all()

    def _attempts(self, job: Job) -> Outcome:
        outcome, failed_starts = Outcome(), 0
        deadline = time.monotonic() + START_SECONDS + TOTAL_STEPS * job.seconds
        while not self.closed:
            step = None
            try:
                with closing(self._messages(job, deadline)) as messages:
                    for news in messages:
                        if "done" in news:
                            return outcome
                        step = news if _is_step(news, job) else step
                        if step is not None:
                            _record(outcome, step, news)
            except Lost as loss:
                if step is None:
                    failed_starts += 1
                    if failed_starts == MAX_FAILED_STARTS:
                        return replace(outcome, fault=f"no kernel started ({loss})", started=False)
                    continue
                _record(outcome, step, {"error": str(loss)})
                passed = [name for name, mark in outcome.marks.items() if mark.score == 1]
                job = replace(job, lost=[*job.lost, step["step"]], passed=passed)
                if len(job.lost) == MAX_ATTEMPTS or time.monotonic() > deadline:
                    break
        return replace(outcome, fault="it hung or crashed too often to be graded to the end")

    def _messages(self, job: Job, deadline: float) -> Generator[dict[str, Any], None, None]:
        """What a fresh worker says, until it breaks a limit or ends."""
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            closing(_Family(self.command, self.sandbox.environment(), scratch, job)) as family,
        ):
            due, look, remark = time.monotonic() + START_SECONDS, 0.0, "The kernel died."
            started, exercise = False, ""
            while not self.closed:
                now = time.monotonic()
                if now > min(due, deadline):
                    raise Lost(job.overdue(exercise))
                if now > look:
                    look = now + TICK_SECONDS
                    family.enforce(job.memory + WORKER_BYTES)
                try:
                    line = family.lines.get(timeout=TICK_SECONDS)
                except queue.Empty:
                    continue
                if not line:
                    raise Lost("The kernel died." if started else remark)
                try:
                    news = dict(json.loads(line))
                except (ValueError, TypeError, RecursionError):
                    remark = _text(line.decode(errors="replace").strip(), MAX_LINE) or remark
                    continue
                started, exercise = True, _text(news.get("exercise"), MAX_LINE)
                due = time.monotonic() + job.limit(exercise) + GRACE_SECONDS
                yield news


class _Family:
    """A worker and every process under it."""

    def __init__(self, command: list[str], environment: dict[str, str], cwd: str, job: Job) -> None:
        self.worker = psutil.Popen(
            command,
            env=environment,
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self.members: set[psutil.Process] = set()
        self.lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._talk, args=(job,), daemon=True).start()

    def _talk(self, job: Job) -> None:
        room = MAX_OUTPUT
        with self.worker.stdout as output:
            with suppress(OSError), self.worker.stdin as orders:
                orders.write(json.dumps(asdict(job)).encode())
            while room > 0 and (line := output.readline(2 * MAX_PICTURES)):
                room -= max(len(line), 1000)
                self.lines.put(line)
        self.lines.put(b"")

    def _count(self) -> None:
        """Members are remembered, since an orphan is no longer among the worker's children."""
        with suppress(psutil.Error):
            self.members.update(self.worker.children(recursive=True))
        self.members = {member for member in self.members if member.is_running()}

    def enforce(self, memory: int) -> None:
        self._count()
        if len(self.members) > MAX_PROCESSES:
            raise Lost("It started too many processes.")
        for member in [self.worker, *self.members]:
            with suppress(psutil.Error):
                memory -= member.memory_info().rss
        if memory < 0:
            raise Lost("It used too much memory.")

    def close(self) -> None:
        self._count()
        for member in [self.worker, *self.members]:
            with suppress(psutil.Error):
                member.kill()
        self.worker.wait()


def _is_step(news: dict[str, Any], job: Job) -> bool:
    return (
        isinstance(news.get("step"), int)
        and isinstance(news.get("cell"), int)
        and 0 <= news["cell"] <= len(job.cells)
        and news.get("exercise") in ["", *job.variables]
    )


def _record(outcome: Outcome, step: dict[str, Any], news: dict[str, Any]) -> None:
    exercise, error, mark = step["exercise"], _text(news.get("error"), MAX_LINE), news.get("mark")
    if not exercise:
        if "error" in news:
            outcome.errors[step["cell"]] = error
    elif error:
        outcome.keep_best(exercise, Mark(0, "the check could not finish", error))
    elif isinstance(mark, dict):
        score = mark.get("score")
        safe = Mark(
            float(score) if isinstance(score, int | float) and 0 <= score <= 1 else 0.0,
            _text(mark.get("mistake"), MAX_LINE),
            _text(mark.get("text"), MAX_TEXT),
            pictures(str(mark.get("pictures"))),
        )
        outcome.keep_best(exercise, safe)


def _text(value: object, limit: int) -> str:
    return value[:limit] if isinstance(value, str) else ""
