"""Running a student's code so that no loop, and no hunger for memory, takes the kernel with it.

The code runs in a thread of its own, while the caller's thread watches its work and the memory.
"""

import ctypes
import linecache
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from types import FrameType
from typing import Any, TypeVar

import psutil

SECONDS = 4  # of the processor's time, so that a busy machine is not held against the code
SECONDS_IN_ALL = 30
MOST_BYTES = 500 * 2**20
HUNGRY = "Your code took far more memory than this problem needs. Does a list keep growing?"
LOADED_FILE = "<run_path>"  # the `__name__` that runpy gives a teacher's file

_TICK = 0.01
_LONGEST_WATCH = 120  # seconds, for code that neither works nor quite sleeps
_LIBRARIES = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")), "<frozen")
_ONE_AT_A_TIME = threading.Lock()  # the clock, the memory and sys.stdout are the whole process's

Value = TypeVar("Value")
Stack = Iterable[tuple[FrameType, int]]


class Runaway(Exception):
    """Code that had to be stopped, and the student's last lines in it."""

    def __init__(self, kind: str, advice: str, lines: Iterable[str] = ()) -> None:
        super().__init__(advice)
        self.kind, self.lines = kind, list(lines)


def guarded(
    job: Callable[[], Value],
    seconds: float | None = None,
    printed: Callable[[str], object] | None = None,
) -> Value:
    """`job()`, unless it works or waits for `seconds` or eats the memory: that is a `Runaway`.

    What it prints goes to `printed`, if that is given.
    """
    if isinstance(threading.current_thread(), _Worker):
        return job()
    with _ONE_AT_A_TIME, _memory_ceiling():
        _settle_interrupts()  # an earlier worker may have ended since
        worker = _Worker(job, printed)
        out, err = _Diversion(worker, sys.stdout), _Diversion(worker, sys.stderr)
        with redirect_stdout(out), redirect_stderr(err):
            try:
                _watch(worker, seconds or SECONDS)
            finally:
                _stop(worker)
    if worker.error is not None:
        raise worker.error
    return worker.value


def restart_clock() -> None:
    """Give the guarded job that calls this a fresh allowance of time."""
    if isinstance(worker := threading.current_thread(), _Worker):
        worker.worked = worker.waited = 0


def excuse(on: bool) -> None:
    """While a guarded job is excused, its time counts neither as work nor as waiting."""
    if isinstance(worker := threading.current_thread(), _Worker):
        worker.excused = on


def own_lines(error: BaseException) -> list[str]:
    """The last few places, outermost first, at which the student's own code was."""
    if isinstance(error, Runaway):
        return error.lines
    if hasattr(error, "answer_lines"):  # it was raised in another process
        return error.answer_lines
    return _places(traceback.walk_tb(error.__traceback__))


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def is_users(frame: FrameType) -> bool:
    """Is this code neither ours nor a library's?"""
    return package_of(frame) != "aisearch" and not frame.f_code.co_filename.startswith(_LIBRARIES)


def place_text(frame: FrameType, number: int) -> str:
    source = linecache.getline(frame.f_code.co_filename, number or 0).strip()[:200]
    return f"line {number}, in {frame.f_code.co_name}: {source}".removesuffix(": ")


def _places(stack: Stack) -> list[str]:
    places = [
        place_text(frame, number)
        for frame, number in stack
        if is_users(frame) and package_of(frame) != LOADED_FILE
    ]
    return list(dict.fromkeys(reversed(places)))[2::-1]


class _Worker(threading.Thread):
    def __init__(self, job: Callable[[], Any], printed: Callable[[str], object] | None) -> None:
        super().__init__(daemon=True)
        self.job, self.printed = job, printed
        self.value: Any = None
        self.error: BaseException | None = None
        self.worked = self.waited = 0.0
        self.excused = False
        # Not `join` and `is_alive`: an interrupt in those marks a running thread as ended.
        self.done = threading.Event()

    def run(self) -> None:
        try:
            self.value = self.job()
        except _Stop:
            pass
        except MemoryError as error:  # its traceback would keep the hoard alive
            self.error = Runaway("runaway memory", HUNGRY, own_lines(error))
        except BaseException as error:  # sys.exit() too
            self.error = error
        finally:
            sys.settrace(None)
            self.done.set()

    def runaway(self, kind: str, advice: str) -> Runaway:
        frame = sys._current_frames().get(self.ident or 0)
        stack = list(traceback.walk_stack(frame)) if frame else []
        return Runaway(kind, advice, _places(reversed(stack)))


def _watch(worker: _Worker, seconds: float) -> None:
    """Waiting is counted in this thread's ticks, which a pause of the whole machine stops too."""
    process = psutil.Process()
    ceiling = process.memory_info().rss + MOST_BYTES
    clock, in_all, lately, watched = _others_work(), 0.0, 0.0, 0.0
    worker.start()
    while in_all < SECONDS_IN_ALL and watched < _LONGEST_WATCH:
        if worker.done.wait(_TICK):
            return
        before, clock = clock, _others_work()
        # One leap of the clock may be a frozen virtual machine, or a collection of garbage.
        work = min(clock - before, seconds / 4)
        watched += 0 if worker.excused else _TICK
        if worker.excused or _is_loading():
            continue
        worker.worked, worker.waited = worker.worked + work, worker.waited + _TICK
        in_all, lately = in_all + work, lately + work
        if lately > seconds / 80:
            worker.waited = lately = 0
        if process.memory_info().rss > ceiling:
            raise worker.runaway("runaway memory", HUNGRY)
        if worker.worked > seconds:
            advice = f"Your code was still running after {seconds:g} seconds."
            raise worker.runaway("endless loop", f"{advice} Does each loop move towards its end?")
        if worker.waited > seconds:
            advice = "Your code waits for ever, as `get()` does on an empty queue."
            raise worker.runaway("endless loop", advice)
    raise worker.runaway("too slow", f"Your code took over {SECONDS_IN_ALL} seconds in all.")


def _others_work() -> float:
    return time.process_time() - time.thread_time()


def _is_loading() -> bool:
    """Is a module being imported, or a kernel compiled? That is no work of the student's."""
    return any(
        package_of(frame) == "numba" or frame.f_code.co_filename == "<frozen importlib._bootstrap>"
        for thread, top in sys._current_frames().items()
        if thread != threading.get_ident()
        for frame, _ in traceback.walk_stack(top)
    )


def _stop(worker: _Worker) -> None:
    """A thread that is blocked cannot be woken. It costs nothing, and stops if it ever wakes."""
    for _ in range(3):
        if not worker.done.is_set():
            _raise_in(worker, _Stop)
            worker.done.wait(0.1)
    _settle_interrupts()


def _settle_interrupts() -> None:
    """Until some thread takes an exception from `_raise_in`, Python 3.11 spins in profiled code.

    A worker that is blocked, or was just ending, never does. So take one here.
    """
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


class _Diversion:
    """Hands on what the worker prints. Other threads print as usual."""

    def __init__(self, worker: _Worker, stream: Any) -> None:
        self.worker, self.stream = worker, stream

    def write(self, text: str) -> int:
        if self.worker.printed is None or threading.current_thread() is not self.worker:
            return self.stream.write(text)
        self.worker.printed(text)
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
