"""A worker's process, held to its limits."""

import os
import sys
import tempfile
import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE

import psutil

from aisearch.exercises.grading.link import Link
from aisearch.exercises.grading.sandbox import SETTINGS

WORKER = "from aisearch.exercises.grading.worker import main; main()"
START_SECONDS = 60.0
MAX_PROCESSES = 32
TICK_SECONDS = 0.2
TOO_LARGE = "It used too much memory."
# A pause, or the wait for a disk or a processor. Other systems call every live process running.
HELD_UP = {psutil.STATUS_STOPPED, psutil.STATUS_DISK_SLEEP, psutil.LINUX and psutil.STATUS_RUNNING}


class Supervisor:
    """Starts a worker, and ends it with all its children when it breaks a limit or is closed."""

    def __init__(self, sandbox: Sequence[str], shared: Collection[str], memory: float) -> None:
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.worker = psutil.Popen(
            [*sandbox, sys.executable, "-c", WORKER, *shared],
            env=os.environ | SETTINGS,
            cwd=self.scratch.name,
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            start_new_session=True,
        )
        self.link = Link(self.worker.stdout, self.worker.stdin, True, shared)
        self.memory, self.reason = memory, "Python crashed, or an answer was over 10 MB."
        self.spent, self.step = 0.0, {"limit": START_SECONDS}
        self.family = {psutil.Process(self.worker.pid): 0.0}  # each member's seconds of work
        self.closed = threading.Event()
        self.watch = threading.Thread(target=self._watch, daemon=True)
        self.watch.start()

    def allow(self, seconds: float) -> None:
        """Begin a step. It is timed from the next tick, which still counts the last one's work."""
        self.step = {"limit": seconds}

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
        closed, excess = False, ""
        while not (closed or excess):
            closed, excess = self.closed.wait(TICK_SECONDS), self._excess()
        self.reason = excess or self.reason
        for member in self.family:
            with suppress(psutil.Error):
                member.kill()

    def _excess(self) -> str:
        """Work counts as time, and so does sleep while the judge is waiting."""
        with suppress(psutil.Error):  # an orphan is no longer a child, so members are remembered
            self.family = dict.fromkeys(self.worker.children(recursive=True), 0.0) | self.family
        self.family = {member: work for member, work in self.family.items() if member.is_running()}
        work, asleep, step = 0.0, self.link.listening, self.step
        for member, before in self.family.items():
            with suppress(psutil.Error), member.oneshot():
                self.family[member] = sum(member.cpu_times()[:2])
                work += self.family[member] - before
                asleep &= member.status() not in HELD_UP
        work = min(work, 5 * TICK_SECONDS)  # more is a leap of the clock, as in a frozen machine
        # A process that stays paused or starved is still ended, after twenty times its limit.
        self.spent += max(work, TICK_SECONDS if asleep and not work else TICK_SECONDS / 20)
        if len(self.family) > MAX_PROCESSES:
            return "It started too many processes."
        if self.spent - step.setdefault("start", self.spent) > step["limit"]:
            return f"It was stopped after {step['limit']:g} s."
        return TOO_LARGE if self.is_too_large() else ""
