"""A worker's process, held to its limits."""

import subprocess
import tempfile
import threading
from collections.abc import Collection
from contextlib import suppress

import psutil

from aisearch.exercises.grading.link import Link
from aisearch.exercises.grading.sandbox import Unconfined

WORKER = "from aisearch.exercises.grading.worker import main; main()"
MAX_PROCESSES = 32
TICK_SECONDS = 0.2
TOO_LARGE = "It used too much memory."


class Supervisor:
    """Starts a worker, and ends it with all its children when it breaks a limit or is closed."""

    def __init__(self, sandbox: Unconfined, shared: Collection[str], memory: int) -> None:
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.worker = psutil.Popen(
            sandbox.command(["-c", WORKER, *shared]),
            env=sandbox.environment(),
            cwd=self.scratch.name,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.link = Link(self.worker.stdout, self.worker.stdin, True, shared)
        self.memory, self.reason = memory, "Python crashed."
        self.spent = self.deadline = self.limit = 0.0
        self.family: dict[psutil.Process, float] = {}  # each member's seconds of work
        self.closed = threading.Event()
        self.watch = threading.Thread(target=self._watch, daemon=True)
        self.watch.start()

    def allow(self, seconds: float) -> None:
        self.limit, self.deadline = seconds, self.spent + seconds

    def is_too_large(self) -> bool:
        memory = 0
        for member in list(self.family):
            with suppress(psutil.Error):
                memory += member.memory_info().rss
        return memory > self.memory

    def close(self) -> None:
        self.closed.set()
        self.watch.join()
        with suppress(OSError), self.worker.stdin, self.worker.stdout:
            self.worker.wait()
        self.scratch.cleanup()

    def _watch(self) -> None:
        while not self.closed.wait(TICK_SECONDS):
            if reason := self._excess():
                self.reason = reason
                break
        self._count()
        for member in self.family:
            with suppress(psutil.Error):
                member.kill()

    def _count(self) -> None:
        """Members are remembered, since an orphan is no longer among the worker's children."""
        with suppress(psutil.Error):
            for member in [self.worker, *self.worker.children(recursive=True)]:
                self.family.setdefault(member, 0)
        self.family = {member: work for member, work in self.family.items() if member.is_running()}

    def _excess(self) -> str:
        """Work and sleep count, but not a pause, nor the wait for a busy processor."""
        self._count()
        work, asleep = 0.0, True
        for member, before in self.family.items():
            with suppress(psutil.Error), member.oneshot():
                self.family[member] = sum(member.cpu_times()[:2])
                work += self.family[member] - before
                asleep &= member.status() != psutil.STATUS_STOPPED and not _waits_to_run(member)
        work = min(work, 5 * TICK_SECONDS)  # more is a leap of the clock, as in a frozen machine
        # A process that stays paused or starved is still ended, after twenty times its limit.
        self.spent += max(work, TICK_SECONDS if asleep and not work else TICK_SECONDS / 20)
        if len(self.family) > MAX_PROCESSES:
            return "It started too many processes."
        if self.is_too_large():
            return TOO_LARGE
        if self.limit and self.spent > self.deadline:
            return f"It was stopped after {self.limit:g} seconds."
        return ""


def _waits_to_run(process: psutil.Process) -> bool:
    """Other systems call every live process running."""
    return psutil.LINUX and process.status() == psutil.STATUS_RUNNING
