"""Running a student's code so that no loop, and no hunger for memory, takes the kernel with it.

The judge runs in a thread of its own, while the caller's thread watches the clock and the memory.
"""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from types import FrameType
from typing import Any

import psutil

from aisearch.exercises.crashes import OUT_OF_MEMORY, crash, own_lines
from aisearch.exercises.mistake import Instance, Mistake

SECONDS_AN_INSTANCE = 4
SECONDS_IN_ALL = 30
MOST_BYTES = 500 * 2**20
MOST_PRINTED = 1_000

_ONE_AT_A_TIME = threading.Lock()  # the clock, the memory and sys.stdout are the whole process's


class _Worker(threading.Thread):
    def __init__(self, job: Callable[[], object]) -> None:
        super().__init__(daemon=True)
        self.job = job
        self.mistake: Mistake | None = None
        self.begin(Instance(""))

    def begin(self, instance: Instance) -> None:
        self.instance, self.began = instance, (time.monotonic(), time.process_time())

    def run(self) -> None:
        try:
            self.job()
        except _Stop:
            pass
        except Mistake as mistake:
            self.mistake = mistake.with_traceback(None)
        except BaseException as error:  # sys.exit() too
            self.mistake = crash(error)


def trying(instance: Instance | str) -> None:
    """Say what the answer is about to be tried on. It gets a fresh time allowance for that."""
    worker = threading.current_thread()
    if isinstance(worker, _Worker):
        worker.begin(instance if isinstance(instance, Instance) else Instance(str(instance)))


def guarded(job: Callable[[], object]) -> Mistake | None:
    """Run `job`, and return what went wrong."""
    with _ONE_AT_A_TIME, _memory_ceiling():
        worker = _Worker(job)
        out, err = _Capture(worker, sys.stdout), _Capture(worker, sys.stderr)
        with redirect_stdout(out), redirect_stderr(err):
            try:
                mistake = _watch(worker)
            finally:
                _stop(worker)
    if mistake is not None:
        mistake.instance = mistake.instance or worker.instance
    return mistake


def _watch(worker: _Worker) -> Mistake | None:
    process = psutil.Process()
    ceiling, deadline = process.memory_info().rss + MOST_BYTES, time.monotonic() + SECONDS_IN_ALL
    worker.start()
    while True:
        worker.join(0.01)
        if not worker.is_alive():
            return worker.mistake
        wall, busy = time.monotonic() - worker.began[0], time.process_time() - worker.began[1]
        if process.memory_info().rss > ceiling:
            return _caught(worker, *OUT_OF_MEMORY)
        # Time that a busy machine gives to other programs is not held against the answer.
        if busy > SECONDS_AN_INSTANCE:
            advice = f"Your code was still running after {SECONDS_AN_INSTANCE} seconds."
            return _caught(worker, "endless loop", f"{advice} Does each loop move towards its end?")
        if wall > SECONDS_AN_INSTANCE and busy < wall / 20:
            advice = "Your code waits for ever, as `get()` does on an empty queue."
            return _caught(worker, "endless loop", advice)
        if time.monotonic() > deadline:
            return _caught(worker, "too slow", f"The check took over {SECONDS_IN_ALL} seconds.")


def _caught(worker: _Worker, name: str, advice: str) -> Mistake:
    instance = worker.instance
    if instance.suspect is not None and name != "too slow":
        name, advice = instance.suspect[0], f"{advice} {instance.suspect[1]}"
    mistake = Mistake(name, advice, instance=instance)
    if frame := sys._current_frames().get(worker.ident or 0):
        mistake.lines = own_lines(reversed(list(traceback.walk_stack(frame))))
    return mistake


def _stop(worker: _Worker) -> None:
    """A thread that is blocked cannot be woken. It costs nothing, and stops if it ever wakes."""
    for _ in range(3):
        if worker.is_alive():
            _raise_in(worker, _Stop)
            worker.join(0.1)
    if worker.is_alive():
        # Until some thread takes such an exception, Python 3.11 spins in any code that is
        # profiled, as the next answer will be. So take one here.
        with suppress(InterruptedError):
            _raise_in(threading.current_thread(), InterruptedError)
            while True:
                pass


def _raise_in(thread: threading.Thread, error: type[BaseException]) -> None:
    ident = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(error))


class _Stop(BaseException):
    """Raised in the worker. Its code may catch this, so every later line raises it again."""

    def __init__(self) -> None:
        _Tripwire.lay(sys._getframe().f_back)


class _Tripwire:
    """A trace function that raises. Python then discards it, and that lays the next one."""

    def __init__(self) -> None:
        self.tripped = False

    @staticmethod
    def lay(frame: FrameType | None) -> None:
        if not isinstance(threading.current_thread(), _Worker):
            return
        sys.settrace(lambda *_: None)
        while frame is not None and frame.f_code is not _Worker.run.__code__:
            if frame.f_globals is not globals() and not isinstance(frame.f_trace, _Tripwire):
                frame.f_trace = _Tripwire()
            frame = frame.f_back

    def __call__(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "line":
            self.tripped = True
            del self  # or the traceback would keep it from being discarded
            raise _Stop
        return self

    def __del__(self) -> None:
        if self.tripped:
            self.lay(sys._getframe().f_back)


class _Capture:
    """Keeps what the answer prints with its instance. Other threads print as usual."""

    def __init__(self, worker: _Worker, stream: Any) -> None:
        self.worker, self.stream = worker, stream

    def write(self, text: str) -> int:
        if threading.current_thread() is not self.worker:
            return self.stream.write(text)
        instance = self.worker.instance
        instance.printed += text[: MOST_PRINTED - len(instance.printed)]
        return len(text)

    def flush(self) -> None:
        if threading.current_thread() is not self.worker:
            self.stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def _memory_ceiling() -> Iterator[None]:
    """Where the system can, let it refuse what one call such as `list(count())` would take."""
    process = psutil.Process()
    if not psutil.LINUX:
        yield
        return
    soft, hard = process.rlimit(psutil.RLIMIT_DATA)
    ceiling = process.memory_info().data + 3 * MOST_BYTES
    lowest = ceiling if soft == psutil.RLIM_INFINITY else min(soft, ceiling)
    process.rlimit(psutil.RLIMIT_DATA, (lowest, hard))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_DATA, (soft, hard))
