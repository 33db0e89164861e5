"""A teacher's own judge: whose fault an exception is, and the shared judges on any problem."""

import math
import runpy
from dataclasses import replace

import pytest
from answers import as_answer, changed, searches

from aisearch import GridMap, Pancakes, astar, check, cost_to_go, examples, greedy, score
from aisearch import ida_star as ida
from aisearch.exercises import JudgeError, Mistake, exercise, find, load_exercises, registry
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges.by_hand import judge_trace, right_trace
from aisearch.exercises.judges.designs import judge_heuristic
from aisearch.exercises.judges.searches import judge_search

FILE = """from aisearch.exercises import Mistake, credit, exercise
import math
ADVICE = dict(low="Aim higher.")
@exercise("own", lesson="own", variable="mine")
def judge(answer, rng):
    {}
    {}
"""


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_EXERCISES", dict(registry._known()))


@pytest.fixture
def teacher(tmp_path):
    def write(first, second="pass"):
        (tmp_path / "king.py").write_text(FILE.format(first, second), "utf-8")
        load_exercises(tmp_path)

    return write


def judged(judge, answer):
    exercise("own", lesson="own", variable="mine")(judge)
    return check("own", answer, seed=0, draw=False)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("got = answer(1)", "assert got == expectd"),
        ("got = answer(1)", "rng.randrang(3)"),
        ("got = answer(1)", "math.sqr(got)"),
        ("got = answer(1)", "import maths"),
        ("got = answer(1)", "raise Mistake('wrong', expcted=2)"),
        ("got = answer(1)", "raise Mistake('wrong', 'advice', 2, got)"),
        ("got = answer([1])", "rng.randint(3)"),
        ("got = answer([1])", "assert len(got, 1)"),
        ("seen = [answer([1])]", "seen.apend(2)"),
        ("got = answer(1)", "assert got == {'one': 1}['once']"),
        ("assert answer(1) == 1", "assert answer(2) == [1, 2][2]"),
        ("seen = []", "answer(lambda: seen.apend(1))"),
        ("pair = (1, 2)", "answer(pair[2])"),
        ("pair = (1, 2)", "answer(max(3))"),
        ("got = answer(1)", "if got != 2: raise Mistake('wrong', {'low': 'Aim higher.'}['lwo'])"),
        ("got = answer([1])", "if len(got) < 2: raise Mistake('wrong', ADVICE['lwo'])"),
        ("pair = (1, 2)", "answer(lambda: pairs)"),
        ("most = {'high': 9}", "assert answer(5) < 3 or answer(2) < most['hihg']"),
        ("most = dict(high=9)", "assert len(answer([1])) < most['hihg']"),
    ],
)
def test_a_typo_in_the_judge_names_the_teachers_line(teacher, first, second):
    teacher(first, second)
    with pytest.raises(JudgeError, match=r"'own' failed at king\.py, line 7, in") as raised:
        check("own", lambda given: given() if callable(given) else given)
    assert second in str(raised.value)


@pytest.mark.parametrize("answer", [lambda n: None, lambda: 1, 7, [], lambda n: []])
def test_an_answer_that_trips_the_judge_is_the_students_mistake(teacher, answer):
    teacher("got = answer(1)", "assert got[0] == 1")
    report = check("own", answer)
    assert not report.passed and "got[0]" not in report.text
    assert report.judge_line.startswith("king.py, line") == (report.mistake == "wrong form")


@pytest.mark.parametrize(
    ("first", "second", "answer"),
    [
        ("got = answer(1)", "assert {1: True}[got]", lambda n: 2),
        ("got = answer(1)", "assert [0, 1][got]", lambda n: 2),
        ("got = answer(1)", "assert got['cost']", lambda n: {}),
        ("ADVICE = answer(1)", "assert ADVICE['cost']", lambda n: {}),
        ("got = answer(1)", "assert got.path", lambda n: [1]),
        ("got = answer(1)", "assert divmod(*got) and rng.randint(*got)", lambda n: [1]),
        ("got = answer(1)", "assert rng.randint(*got)", lambda n: [1]),
        ("got = answer(1)", "assert got(1)", lambda n: lambda: 1),
        ("g = {'S': 0}; answer(g)", "assert g['G']", len),
        ("got = answer(1)", "assert got['cost']", lambda n: {"costs": 1}),
        ("answer(out := [])", "assert out[0]", lambda out: len(out)),
        ("table = {1: 2}", "answer(lambda key: table[key])", lambda look_up: look_up(2)),
    ],
)
def test_what_the_answer_may_have_caused_is_no_typo(teacher, first, second, answer):
    teacher(first, second)
    assert check("own", answer).judge_line.startswith("king.py, line 7")


def test_an_answers_own_exceptions_are_its_own(teacher):
    def forges(n):
        raise Mistake("nearly", score=0.99)

    teacher("answer(1)")
    for answer in (forges, lambda n: undefined, lambda n: math.sqr(n)):  # noqa: F821
        report = check("own", answer)
        assert (report.mistake, report.score) == ("exception", 0) and "king" not in report.text


def test_an_answer_that_was_run_from_a_file_is_not_taken_for_a_judge(teacher, tmp_path):
    teacher("answer(1)")
    (tmp_path / "mine.py").write_text("def mine(n): [].apend(n)", "utf-8")
    assert check("own", runpy.run_path(str(tmp_path / "mine.py"))["mine"]).mistake == "exception"


def test_a_mistake_from_a_callback_stays_the_judges(teacher):
    teacher("def refuse(): raise Mistake('asked', score=0.5)", "answer(refuse)")
    assert check("own", lambda ask: ask()).score == 0.5


def test_credit_is_kept_for_a_later_mistake(teacher):
    teacher("credit(0.5, 'It is a function.')", "answer(0)")
    report = check("own", lambda n: 1 / n)
    assert report.score == 0.5 and "Right so far: It is a function." in report.text


def test_a_reused_judge_leaves_no_credit_behind():
    def judge(answer, rng):
        find("astar").judge(answer, rng)
        raise Mistake("the teacher's own test")

    assert judged(judge, searches.pathmax).score == 0


def test_a_judge_of_the_form_alone_gives_no_mark():
    exercise("own", lesson="own", variable="mine")(lambda answer, rng: None)
    registry.register(replace(find("own"), form_only=True))
    assert "marked after" in check("own", "SAG").text and not check("own", "SAG").earned
    assert "marked after" in repr(score("own"))


@pytest.mark.parametrize("search", [astar, greedy])
@pytest.mark.parametrize("problem", [examples.romania(), examples.a_to_z(), examples.reopening()])
def test_tracing_any_problem_agrees_with_the_package(problem, search):
    graph, result = Digraph.of(problem), search(problem, trace=True)
    order = [*result.trace.order, result.path[-1]]

    def judge(answer, rng):
        judge_trace(answer, graph, search.__name__)

    for answer in (order, " -> ".join(order).lower(), right_trace(graph, search.__name__)):
        assert judged(judge, answer).passed
    assert judged(judge, order[:-2]).mistake == "unfinished"
    bounds = [each.bound for each in ida(problem).iterations]
    assert judged(lambda answer, rng: judge_trace(answer, graph, "ida_star"), bounds).passed


def test_a_search_meets_the_teachers_problem_with_its_real_states():
    def judge(answer, rng):
        judge_search(answer, rng, "astar", [Digraph.of(Pancakes([3, 1, 5, 2, 4]))])

    assert judged(judge, searches.pathmax).passed
    short = changed(searches.lazy_deletion, "while frontier:", "while frontier and len(best) < 20:")
    report = judged(judge, as_answer("astar", short))
    assert (report.mistake, report.score) == ("wrong path", 0.75)


def test_a_heuristic_for_any_problem():
    maze = GridMap([[1, 1, 1, 1, 1], [1, 0, 0, 0, 1], [1, 1, 1, 0, 1], [0, 0, 1, 1, 1]], moves=4)
    problems = [maze.route((2, 0), (0, 4)), maze.route((0, 2), (2, 2))]
    true = {problem: cost_to_go(problem) for problem in problems}

    def mistake(answer):
        return judged(lambda f, rng: judge_heuristic(f, problems, 90), answer).mistake

    assert mistake(lambda state, problem: problem.manhattan(state)) is None
    assert mistake(lambda state, problem: 0) == "weaker than it could be"
    assert mistake(lambda state, problem: 2 * problem.manhattan(state)) == "overestimates"
    assert mistake(lambda state, problem: cost_to_go(problem)[state]) == "calls the package"
    assert mistake(lambda state, problem: 0.99 * true[problem][state]) == "true cost looked up"


def test_too_large_a_problem_is_refused():
    with pytest.raises(ValueError, match="over 20,000 states"):
        Digraph.of(examples.eight_puzzle())
