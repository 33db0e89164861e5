"""No answer takes the process with it, or leaves anything running."""

import _thread
import contextlib
import itertools
import queue
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from answers import as_answer, changed, searches, textbooks

from aisearch import check
from aisearch.watching import guard

RIGHT = as_answer("astar", searches.lazy_deletion)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(guard, "SECONDS", 0.3)


def workers():
    return {thread for thread in threading.enumerate() if isinstance(thread, guard._Worker)}


def all_end(threads):
    return all(thread.done.wait(10) for thread in threads)


def spins(problem, h):
    while True:
        pass


def prints(problem, h):
    while True:
        print("again " * 1000)


def swallows(problem, h):
    while True:
        try:  # noqa: SIM105
            spins(problem, h)
        except:  # noqa: E722
            pass


def swallows_twice(problem, h):
    while True:
        with contextlib.suppress(BaseException):
            swallows(problem, h)


def swallows_while_searching(problem, h):
    while True:
        with contextlib.suppress(BaseException):
            problem.successors(problem.initial)


def sleeps(problem, h):
    while True:
        time.sleep(0.05)


@pytest.mark.parametrize(
    "answer", [spins, prints, swallows, swallows_twice, swallows_while_searching, sleeps]
)
def test_an_endless_loop_is_ended(answer, impatient, capsys):
    before = workers()
    report = check("astar", answer, draw=False)
    assert report.mistake == "endless loop" and f"in {answer.__name__}:" in report.text
    assert len(report.text) < 3_000 and capsys.readouterr().out == ""
    assert all_end(workers() - before)


def test_waiting_on_an_empty_queue_is_the_mistake_of_no_path():
    waits = changed(searches.careless, "not frontier.empty()", "frontier")
    assert check("astar", as_answer("astar", waits), draw=False).mistake == "no path"


def test_a_right_answer_passes_after_one_that_still_waits(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(guard, "SECONDS", 0.3)
        assert check("astar", lambda *_: queue.Queue().get(), draw=False).mistake == "endless loop"
    assert check("astar", searches.pathmax, 0)


def test_a_right_answer_passes_after_an_interrupt_that_no_thread_took():
    blocked = threading.Thread(target=queue.Queue().get, daemon=True)
    blocked.start()
    blocked.join(0.1)
    guard._raise_in(blocked, KeyError)
    assert check("astar", searches.pathmax, 0)


PAUSED = """
import os, signal
from aisearch.watching.guard import guarded

def job():
    os.kill(os.getpid(), signal.SIGSTOP)
    return sum(range(10**6))

print(guarded(job, seconds=0.3))
"""


@pytest.mark.skipif(not psutil.POSIX, reason="Windows has no SIGSTOP")
def test_a_pause_of_the_machine_is_no_endless_loop():
    with subprocess.Popen([sys.executable, "-c", PAUSED], stdout=subprocess.PIPE) as child:
        while psutil.Process(child.pid).status() not in ("stopped", "zombie"):
            time.sleep(0.02)
        time.sleep(0.7)
        psutil.Process(child.pid).resume()
        assert int(child.stdout.read()) == sum(range(10**6))


def test_one_leap_of_the_processors_clock_stops_nothing(monkeypatch):
    readings = []

    def clock():
        readings.append(60 * (len(readings) > 1))
        return readings[-1]

    def job():
        while len(readings) < 6:
            time.sleep(0.001)
        return "done"

    monkeypatch.setattr(guard, "_others_work", clock)
    assert guard.guarded(job, seconds=4) == "done"


def test_the_time_of_the_compiler_and_of_imports_is_not_the_answers(tmp_path, monkeypatch):
    source = "import time\nend = time.process_time() + 0.3\nwhile time.process_time() < end: pass"
    (tmp_path / "slow_to_load.py").write_text(source, "utf-8")
    monkeypatch.syspath_prepend(tmp_path)

    def job():
        import slow_to_load  # noqa: F401

        from aisearch.compiled.compiler import Kernel

        scope = {}
        exec("def total(n): return sum(range(n))", scope)
        return Kernel(scope["total"], "a test")(4)

    assert guard.guarded(job, seconds=0.15) == 6


def test_parents_that_lead_round_in_a_circle(monkeypatch):
    monkeypatch.setattr(guard, "MOST_BYTES", 40 * 2**20)  # its path grows without end
    test = "if child not in so_far or"
    careless = changed(
        textbooks.no_stale_test, test, f"came_from[child] = current\n{' ' * 12}{test}"
    )
    report = check("astar", textbooks.with_priority("astar", careless), draw=False)
    assert report.mistake == "stale parent pointers"


def hoards(problem, h):
    hoard = []
    while True:
        hoard.append(b"x" * 40 * 10**6)  # large enough that malloc hands it back


def test_runaway_memory_is_ended_and_given_back(monkeypatch):
    monkeypatch.setattr(guard, "MOST_BYTES", 200 * 2**20)
    before, threads = psutil.Process().memory_info().rss, workers()
    assert check("astar", hoards, draw=False).mistake == "runaway memory"
    assert all_end(workers() - threads)
    assert psutil.Process().memory_info().rss - before < 100 * 2**20


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux limits one allocation")
def test_runaway_memory_inside_one_call(monkeypatch):
    monkeypatch.setattr(guard, "MOST_BYTES", 100 * 2**20)
    limit = psutil.Process().rlimit(psutil.RLIMIT_DATA)
    for answer in (lambda *_: list(itertools.repeat(0)), lambda *_: [0] * 10**9):
        assert check("astar", answer, draw=False).mistake == "runaway memory"
    assert psutil.Process().rlimit(psutil.RLIMIT_DATA) == limit


def test_exit_and_recursion_are_reported():
    def recurses(problem, h):
        return recurses(problem, h)

    assert check("astar", lambda *_: sys.exit(), draw=False).mistake == "exception"
    assert check("astar", recurses, draw=False).mistake == "endless recursion"


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("delay", [0, 0.05])  # as the worker starts, and while it is watched
def test_the_stop_button_ends_the_check_and_the_answer(delay):
    def interrupted(problem, h):
        time.sleep(delay)
        _thread.interrupt_main()
        swallows(problem, h)

    before, stdout = workers(), sys.stdout
    with pytest.raises(KeyboardInterrupt):
        check("astar", interrupted)
    assert all_end(workers() - before) and sys.stdout is stdout
    assert check("astar", RIGHT)


def test_checks_from_several_threads():
    stdout = sys.stdout
    with ThreadPoolExecutor(4) as pool:
        answers = [RIGHT, lambda problem, h: None] * 4
        reports = list(pool.map(lambda answer: check("astar", answer, draw=False), answers))
    assert [report.passed for report in reports] == [True, False] * 4
    assert sys.stdout is stdout
