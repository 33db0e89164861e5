"""The program in the sandbox: reads a job, runs its steps in a kernel, and prints what happens.

It announces each step before it starts. If a step kills the kernel or cannot be interrupted, the
supervisor starts afresh without that step.
"""

# ruff: noqa: E402
import json
import math
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

# jsonschema would spend a second on this optional grammar, and nothing is validated here.
sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode, from_dict

from aisearch.exercises.grading.job import COPIED_CACHES, MAX_TEXT, Job
from aisearch.exercises.grading.planning import Step, plan

PATIENCE = 3  # after this many hung or fatal steps, cells that no answer needs are left out
MAX_TASKS = 4096  # older kernels count all the teacher's threads against this
# `exit()` takes effect only after its cell, so the next step would get the blame.
PRELUDE = """
import os, sys
sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")
get_ipython().ask_exit = lambda: None
del os, sys
"""
JUDGE = "__import__('runpy').run_module('aisearch.exercises.grading.judging')['judge'](*{!r})"


class Client(NotebookClient):
    """Keeps no output, however much a cell makes."""

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> None:
        if msg["msg_type"] == "status":
            super().process_message(msg, cell, cell_index)

    def run(self, source: str) -> str:
        """Run code, and return its error or nothing."""
        replies = []
        self.on_cell_executed = lambda execute_reply, **_: replies.append(execute_reply["content"])
        cell = from_dict({"cell_type": "code", "source": source, "metadata": {}})
        self.nb.cells = [cell]
        self.execute_cell(cell, 0, store_history=False)
        reply = replies[0]
        return f"{reply['ename']}: {reply['evalue']}" if reply["status"] == "error" else ""


class Worker:
    def __init__(self, job: Job, client: Client) -> None:
        self.job, self.client = job, client
        self.home = Path.cwd()
        self.passed = set(job.passed)
        self.trouble = len(job.lost)

    def run(self) -> None:
        steps = list(enumerate(plan(self.job.cells, self.job.lesson, self.job.variables)))
        early = [(n, step) for n, step in steps if self.take(n, step).startswith("NameError")]
        # Cells that were moved above what they use get a second go.
        if "" in [self.take(number, step) for number, step in early]:
            for number, step in steps:
                if step.exercise:
                    self.take(number, step)
        tell(done=True)

    def take(self, number: int, step: Step) -> str:
        """Run one step, and return its error or nothing."""
        pointless = step.exercise in self.passed or (self.trouble >= PATIENCE and not step.needed)
        if pointless or number in self.job.lost:
            return "skipped"
        tell(step=number, cell=step.cell, exercise=step.exercise)
        self.client.timeout = math.ceil(self.job.limit(step.exercise))
        error = self.check(step.exercise) if step.exercise else self.client.run(step.source)
        if error.startswith("KeyboardInterrupt"):
            self.trouble += 1
            error = self.job.overdue(step.exercise)
        tell(error=error[:MAX_TEXT])
        return error

    def check(self, exercise: str) -> str:
        verdict = self.home / "verdict.json"
        verdict.unlink(missing_ok=True)
        private = str(self.home / "private") if self.job.private else ""
        arguments = exercise, self.job.variables[exercise], self.job.seed, private, str(verdict)
        if error := self.client.run(JUDGE.format(arguments)):
            return error
        mark = json.loads(verdict.read_bytes())
        tell(mark=mark)
        if mark["score"] == 1:
            self.passed.add(exercise)
        return ""


def tell(**news: Any) -> None:
    print(json.dumps(news), flush=True)


def furnish(job: Job, home: Path) -> None:
    """Give the kernel its folders, its caches and its limits."""
    os.environ.update(AISEARCH_CACHE=job.tables, IPYTHONDIR=str(home / "ipython"))
    for name, variable in COPIED_CACHES.items():
        lent = Path(job.caches, name)
        os.environ[variable] = str(lent if job.rehearsal else home / name)
        if not job.rehearsal:
            with suppress(OSError):  # what is missing gets rebuilt
                shutil.copytree(lent, home / name)
    (home / "private").mkdir()
    for name, source in job.private.items():
        (home / "private" / name).write_text(source, encoding="utf-8")
    if job.confined and sys.platform == "linux":
        import resource

        limits = {
            resource.RLIMIT_DATA: job.memory,
            resource.RLIMIT_NPROC: MAX_TASKS,
            resource.RLIMIT_CORE: 0,
        }
        for kind, limit in limits.items():
            with suppress(ValueError):  # the teacher's own limit is lower still
                resource.setrlimit(kind, (limit, limit))


def main() -> None:
    job = Job(**json.load(sys.stdin.buffer))
    home = Path.cwd()
    furnish(job, home)
    # With no folders to search, the only kernel is this very Python.
    manager = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        connection_file=str(home / "kernel.json"),
    )
    client = Client(
        from_dict({"cells": [], "metadata": {}}),
        manager,
        interrupt_on_timeout=True,
        allow_errors=True,
        record_timing=False,
        shutdown_kernel="immediate",
        extra_arguments=["--InteractiveShell.xmode=Minimal"],
    )
    (home / "work").mkdir()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with client.setup_kernel(cleanup_kc=True, cwd=home / "work", **quiet):
        client.run(PRELUDE)
        Worker(job, client).run()


if __name__ == "__main__":
    main()
