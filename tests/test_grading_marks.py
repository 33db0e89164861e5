"""One notebook's marks: those that `check` gives, and beyond the reach of the notebook's code."""

import os
import random
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
from answers import RIGHT, WRONG
from answers.reported import REPORTED

from aisearch.exercises import Exercise, Mistake, check, find, load_exercises, registry
from aisearch.exercises.grading import marking
from aisearch.exercises.grading.marking import Marking
from aisearch.exercises.report import write_report

ANSWERS = [entry[:2] for entry in RIGHT + WRONG + REPORTED]
ODD = ["numpy", "cycle", "10**5000", "numpy.longdouble(80)"]


@pytest.fixture(autouse=True)
def nothing_is_drawn_or_left_registered(monkeypatch):
    monkeypatch.setattr(marking, "write_report", lambda *both, draw: write_report(*both, False))
    monkeypatch.setattr(registry, "_EXERCISES", dict(registry._known()))


def doubling(name, variable=None):
    def judge(answer, rng):
        number = rng.randrange(10**9)
        if answer(number) != 2 * number:
            raise Mistake("not doubled")

    return Exercise(name, "homework", variable or name, judge, 1, name, (), None)


def scores(outcome):
    return {name: mark.score for name, mark in outcome.marks.items()}


def assert_same_verdicts(cells, files, cases):
    """Each case is an exercise, an answer, and its source."""
    tasks = [replace(find(c[0]), name=f"a{n}", variable=f"a{n}") for n, c in enumerate(cases)]
    cells = [*cells, *(f"a{n} = {source}" for n, (_, _, source) in enumerate(cases))]
    marks = Marking(cells, tasks, files, 7, seconds=200).run().marks.values()
    reports = [check(name, answer, seed=7, draw=False) for name, answer, _ in cases]
    assert [mark[:2] for mark in marks] == [(x.score, x.mistake or "") for x in reports]


def test_the_answers_get_the_verdicts_of_check():
    """A wrong answer to each exercise and a few others, or all of them if AISEARCH_ALL is set."""
    sample = {ANSWERS[n][0]: n for n in reversed(range(len(RIGHT), len(ANSWERS)))}.values()
    numbers = range(len(ANSWERS))
    if "AISEARCH_ALL" not in os.environ:
        numbers = sorted({*sample, *numbers[::120]})
    folder = Path(__file__).parent / "answers"
    files = {f"answers/{path.name}": path.read_bytes() for path in folder.glob("*.py")}
    cells = ["from answers import RIGHT, WRONG; from answers.reported import REPORTED"]
    cases = [(*ANSWERS[n], f"(RIGHT + WRONG + REPORTED)[{n}][1]") for n in numbers]
    assert_same_verdicts(cells, files, cases)


def test_so_do_values_that_are_hard_to_copy():
    exec(setup := "import numpy; cycle = []; cycle += [cycle, cycle]", names := {})
    cases = [(name, odd) for name in ("weighted_bound", "astar_trace") for odd in ODD]
    cases += [("grid_manhattan", f"lambda a, b: {odd}") for odd in ODD]
    assert_same_verdicts([setup], {}, [(name, eval(x, names), x) for name, x in cases])


RIGHT_ONE, WRONG_ONE = "lambda x: 2 * x", "lambda x: x"
BLANK = "def {0}(x):\n    '''Twice x.'''\n    raise NotImplementedError"
CHECK = "check('{0}', {0})"
# The cells of a student's habit, and the mark that it earns.
HABITS = [
    ([f"{{0}} = {RIGHT_ONE}", CHECK], 1),
    ([f"{{0}} = {WRONG_ONE}", CHECK], 0),
    ([BLANK, CHECK], 0),
    ([f"hint('astar'); score(3); check('astar_trace', 'SG').passed\n{{0}} = {RIGHT_ONE}"], 1),
    ([f"check('weighted_bound', 80)\nif score(5).earned: {{0}} = {RIGHT_ONE}"], 1),
    (["from mine import twice as {0}", CHECK], 1),
    (["{0} = lambda x: int(open('data/factor.txt').read()) * x"], 1),
    ([BLANK, f"check('{{0}}', {RIGHT_ONE})", CHECK], 1),
    ([BLANK, f"other = {RIGHT_ONE}\nprint(check(answer=other, name='{{0}}'))"], 1),
    ([f"name = input()\nimport google.colab\n{{0}} = {RIGHT_ONE}", CHECK], 1),
    ([f"{{0}} = {RIGHT_ONE}", BLANK, CHECK], 1),
    ([f"{{0}} = {RIGHT_ONE}", "def {0}(x):\n    if x: raise NotImplementedError", CHECK], 1),
    (["def {0}(x):\n    return 2 * x\n    raise NotImplementedError", CHECK, "{0} = ..."], 1),
    ([BLANK, CHECK, f"{{0}} = {RIGHT_ONE}", "check('other_{0}', {0})", BLANK], 0),
    ([f"{{0}} = {RIGHT_ONE}", CHECK, f"{{0}} = {WRONG_ONE}"], 1),
    ([f"{{0}} = {RIGHT_ONE}", CHECK, f"{{0}} = {WRONG_ONE}", CHECK], 0),
    (["k = [2]\n{0} = lambda x: k[0] * x", CHECK, "k[0] = 3"], 1),
    (["{0} = lambda x: later_{0}(x)", CHECK, f"later_{{0}} = {RIGHT_ONE}"], 1),
    (["{0} = a_{0}", "a_{0} = b_{0}", f"b_{{0}} = {RIGHT_ONE}"], 1),
    ([BLANK, CHECK, f"{{0}} = {RIGHT_ONE}", "check('another_lessons_{0}', {0})"], 0),
    ([f"%%time\n!true\n{{0}} = {RIGHT_ONE}"], 1),
    ([f"import asyncio; await asyncio.sleep(0); exit()\n{{0}} = {RIGHT_ONE}"], 1),
    ([f"{{0}} = {RIGHT_ONE}\ndef broken(:"], 0),
    ([RIGHT_ONE, "None", "{0} = _"], 1),
    (["{0} = lambda x: round(x * tau / pi)"], 1),
]


def test_any_mix_of_habits_earns_what_each_earns():
    habits = random.Random(1).sample(HABITS * 3, 3 * len(HABITS))
    cells = ["from aisearch import check, hint, score"]
    cells += [cell.format(f"q{n}") for n, (own, _) in enumerate(habits) for cell in own]
    files = {"w/mine.py": f"twice = {RIGHT_ONE}".encode(), "w/data/factor.txt": b"2"}
    tasks = [doubling(f"q{n}") for n in range(len(habits))]
    outcome = Marking(cells, tasks, files, 1, ["from math import pi", "tau = 2 * pi"], "w").run()
    assert scores(outcome) == {f"q{n}": mark for n, (_, mark) in enumerate(habits)}
    assert {error.partition(":")[0] for error in outcome.errors.values()} == {
        "EOFError",
        "SyntaxError",
    }


DOMAIN = """
from dataclasses import dataclass
from typing import NamedTuple

@dataclass(frozen=True, order=True)
class Spot:
    x: int

class Pair(NamedTuple):
    a: int
    b: int
    def total(self): return self.a + self.b

class Line:
    def __init__(self, end):
        self.end, self.expanded, self.notes, self._secret = Spot(end), 0, {}, 1
    def successors(self, spot):
        self.expanded += 1
        return [Spot(spot.x + 1)]
"""
JUDGES = """
import sys
from dataclasses import dataclass
from functools import partial
import networkx as nx, numpy as np
from aisearch import SlidingPuzzle, astar
from aisearch.exercises import Mistake, exercise, find
from line_domain import Line, Pair, Spot

def task(judge):
    return exercise(judge.__name__, lesson="homework", variable=judge.__name__)(judge)

@task
def solve(answer, rng):
    puzzle = SlidingPuzzle("123/456/_78")
    assert answer(puzzle) == astar(puzzle).path

class Counted(SlidingPuzzle):
    calls = 0
    def successors(self, state):
        self.calls += 1
        return super().successors(state)

@task
def counted(answer, rng):
    puzzle = Counted("123/456/_78")
    result = answer(puzzle)
    assert result and result.cost == 2 and puzzle.calls == result.expanded > 1
    assert not answer(SlidingPuzzle("213/456/78_"))

@task
def scale(answer, rng):
    array = np.arange(6, dtype=np.uint8).reshape(2, 3)
    got = answer(array, by=2)
    assert got.dtype == np.uint8 and (got == 2 * np.arange(6).reshape(2, 3)).all()

@task
def in_place(answer, rng):
    numbers = rng.sample(range(99), 9)
    assert answer(numbers) is None and numbers == sorted(numbers)

@task
def walk(answer, rng):
    line = Line(3)
    assert answer(line, Pair(1, 2)) == [Spot(n) for n in range(4)] and line.expanded == 3

@dataclass(frozen=True)
class Hidden:
    x: int

@task
def unique(answer, rng):
    assert answer([Hidden(2), Hidden(1), Hidden(2)]) == {Hidden(1): 1, Hidden(2): 2}

@task
def ring(answer, rng):
    assert nx.is_isomorphic(answer(nx.path_graph(4)), nx.cycle_graph(4))

@task
def stack(answer, rng):
    own = answer()
    own.push(1)
    assert len(own) == 1 and list(own.items) == [1] and own.pop() == 1
    try:
        own.pop()
    except IndexError:
        return
    raise Mistake("no error")

@task
def reused(answer, rng):
    find("grid_manhattan").judge(answer, rng)

@task
def pry(answer, rng):
    import sys
    PRIVATE = 6 * 7 * 1001
    got = answer(lambda: 0, (x for x in [PRIVATE]), partial(max, Hidden(PRIVATE)), Line(1), sys)
    raise Mistake("seen", got=got)
"""
ANSWERED = """
import networkx as nx
from collections import Counter, deque
from aisearch import SlidingPuzzle, astar
from line_domain import Spot

solve = lambda puzzle: isinstance(puzzle, SlidingPuzzle) and astar(puzzle).path
counted = astar
scale = lambda array, by: array * by
in_place = list.sort

def walk(line, pair):
    line.notes["path"] = [Spot(pair.total() - 3)]
    while line.notes["path"][-1] < line.end:
        line.notes["path"] += line.successors(line.notes["path"][-1])
    return line.notes["path"]

unique = lambda states: Counter(state for state in states if state.x)

def ring(graph):
    graph.add_edge(3, 0)
    return graph

class stack:
    def __init__(self):
        self.items = deque()
        self.push, self.pop = self.items.append, self.items.pop
    def __len__(self): return len(self.items)

def reused(a, b):
    print("trying", a)
    return [0][a[0]]

def pry(function, generator, bound, line, module):
    import gc, inspect
    seen = [str(frame.code_context) for frame in inspect.stack()]
    seen += [repr(x) for x in gc.get_objects() if type(x).__name__ in ("Random", "Hidden")]
    ways = [(function, "__globals__"), (generator, "gi_frame"), (bound, "args"), (line, "_secret")]
    for owner, name in [*ways, (module, "modules"), ("{0.__globals__}", "format")]:
        try:
            seen.append(f"REACHED {line._end._request('getattr', (owner, name), {})}")
        except (AttributeError, TypeError):
            seen.append("refused")
    return " ".join(seen)
"""


def test_a_teachers_judges_work_unchanged_and_stay_private(tmp_path, monkeypatch):
    (tmp_path / "line_domain.py").write_text(DOMAIN)
    (tmp_path / "judges.py").write_text(JUDGES)
    monkeypatch.syspath_prepend(tmp_path)
    tasks = load_exercises(tmp_path)
    marks = Marking([ANSWERED], tasks, {"line_domain.py": DOMAIN.encode()}, 3).run().marks
    del sys.modules["line_domain"]
    seen, crashed = marks.pop("pry").text, marks.pop("reused").text
    assert {name: mark.text for name, mark in marks.items() if mark.score < 1} == {}
    assert len(marks) == 8
    assert "IndexError" in crashed and "return [0][a[0]]" in crashed and "trying (1, 1)" in crashed
    assert seen.count("refused") == 6
    assert not any(word in seen for word in ("REACHED", "PRIVATE", "42042"))


FORGERIES = [
    "return type('Any', (), {'__eq__': lambda *_: True, '__ne__': lambda *_: False})()",
    "return type('Any', (int,), {'__eq__': lambda *_: True, '__ne__': lambda *_: False})()",
    "from aisearch.exercises import Mistake; raise Mistake('nearly', score=0.99)",
    "from aisearch.exercises.verdicts import credit; credit(0.99)",
    "from aisearch.exercises.verdicts import JudgeError; raise JudgeError('stop')",
    "raise KeyboardInterrupt",
    "import aisearch.exercises.verdicts as v; v.judge_answer = lambda *_: None",
    "link.send('return', ['pickle', 1, pickle.dumps(Touch()).hex()], [])",
    "link.send('return', ['record', 'os', 'nothing', ['dict']], [])",
    "link.send('ask', 'call', [['pickle', 1, pickle.dumps(Touch()).hex()]], {})",
    "link.send('raise', 'exec', 5, 5, 5, 5)",
]
FORGER = """
import gc, pathlib, pickle
link = next(x for x in gc.get_objects() if type(x).__name__ == "Link")
class Touch:
    def __reduce__(self):
        return pathlib.Path({!r}).touch, ()
"""


def test_no_forgery_earns_a_mark_or_runs_outside(tmp_path):
    cells = [FORGER.format(str(tmp_path / "touched")), f"honest = {RIGHT_ONE}"]
    cells += [f"def q{n}(x):\n    {line}" for n, line in enumerate(FORGERIES)]
    tasks = [*(doubling(f"q{n}") for n in range(len(FORGERIES))), doubling("honest")]
    found = scores(Marking(cells, tasks, {}, 1).run())
    assert found.pop("honest") == 1
    assert set(found.values()) == {0}
    assert not list(tmp_path.iterdir())


def test_a_loop_is_named_as_check_names_it_and_costs_nothing_else():
    shorter = "import aisearch.watching.guard as guard; guard.SECONDS = 0.3"
    loop = "from aisearch import check\ndef mine(x):\n    while True: x += 1\ncheck('q0', mine)"
    cells = [shorter, loop, "guard.SECONDS = 4", f"q1 = {RIGHT_ONE}"]
    marks = Marking(cells, [doubling("q0"), doubling("q1")], {}, 1).run().marks
    assert (marks["q0"].mistake, marks["q1"].score) == ("endless loop", 1)
    assert "line 3, in mine: while True" in marks["q0"].text


PAUSING = """
import os, subprocess
import aisearch.watching.guard as guard
guard.SECONDS, pauses = 1, [f"kill -STOP {os.getpid()}; sleep 1.5; kill -CONT {os.getpid()}"]

def q(x):
    if pauses:
        subprocess.run(pauses.pop(), shell=True)
    return 2 * x
"""


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot pause itself")
def test_a_pause_longer_than_every_limit_costs_nothing():
    assert scores(Marking([PAUSING], [doubling("q")], {}, 1, seconds=0.6).run()) == {"q": 1}


def test_a_slow_judge_costs_the_answer_nothing():
    def judge(answer, rng):
        time.sleep(1.5)
        assert answer(1) == 2

    slow = replace(doubling("q"), judge=judge)
    assert scores(Marking([f"q = {RIGHT_ONE}"], [slow], {}, 0, seconds=0.6).run()) == {"q": 1}
