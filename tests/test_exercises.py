"""The checker against right answers in many styles, and wrong ones for each mistake."""

import dataclasses
import json
import math
import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

import networkx as nx
import pytest
from answers import RIGHT, WRONG, as_answer, changed, edges, others, searches
from answers.reported import REPORTED
from hypothesis import given, settings
from hypothesis import strategies as st

from aisearch import check, hint, ida_star, score, views
from aisearch.exercises import (
    Report,
    checking,
    diagram,
    exercises,
    find,
    lineup,
    load_exercises,
    registry,
)
from aisearch.exercises.graphs import Digraph, random_graph, with_any_admissible_h

DOCS = Path(__file__).parents[1] / "docs" / "exercises.md"
NAMES = [each.name for each in exercises()]


def ids(rows):
    return [f"{row[0]}-{number}" for number, row in enumerate(rows)]


@pytest.mark.parametrize(("name", "answer"), RIGHT, ids=ids(RIGHT))
def test_right_answers_pass(name, answer):
    number = RIGHT.index((name, answer))
    report = check(name, answer, seed=0 if number % 3 else 2**70 + number)
    assert (report.passed, report.score, report.mistake) == (True, 1, None), report


@pytest.mark.parametrize(("name", "answer", "mistake"), WRONG, ids=ids(WRONG))
def test_wrong_answers_fail_under_the_right_name(name, answer, mistake):
    report = check(name, answer, draw=False)
    assert (report.passed, report.mistake) == (False, mistake), report
    assert mistake in report.text
    assert mistake.encode() in f"{report}{score(find(name).lesson)}{hint(name)}".encode("cp1252")


@pytest.mark.parametrize(("name", "answer", "mistake", "mark"), REPORTED, ids=ids(REPORTED))
def test_a_subtle_mistake_has_one_name_and_mark_on_every_seed(name, answer, mistake, mark):
    for seed in (None, 7):
        report = check(name, answer, seed, draw=False)
        assert (report.mistake, report.score) == (mistake, mark), report


def test_a_search_that_fails_late_is_told_what_was_right():
    answer = as_answer("astar", changed(searches.open_set, "return None", "return []"))
    report = check("astar", answer, draw=False)
    assert report.earned == 3 and "Right so far: It takes states in the right order" in report.text


@pytest.mark.parametrize(
    ("name", "mistake"),
    [
        ("uniform_cost", "goal tested on generation"),
        ("greedy", "ties that compare states"),
        ("astar", "problem.h in place of h"),
        ("weighted_astar", "weight applied to g"),
        ("ida_star", "successors skipped"),
        ("branch_and_bound", "prunes too much"),
    ],
)
def test_a_failed_search_can_be_watched_where_it_failed(name, mistake):
    answer = next(row[1] for row in [*WRONG, *REPORTED] if row[:3:2] == (name, mistake))
    report = check(name, answer, draw=False)
    assert f'check("{name}", {find(name).variable}).side_by_side()' in report.text
    assert isinstance(report.side_by_side(), views.View)
    with pytest.raises(ValueError, match="no failed search"):
        check("weighted_bound", 80).side_by_side()


def test_a_notebook_gets_the_drawing_as_an_output_of_its_own(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda output, **_: shown.append(output))
    check("astar_trace", "SBAG")._ipython_display_()
    assert "<img" not in shown[0]["text/html"] and "image/png" in shown[1]._repr_mimebundle_()[0]


def test_every_exercise_has_a_right_and_a_wrong_answer_and_hints():
    assert {row[0] for row in RIGHT} == set(NAMES)
    assert {row[0] for row in WRONG} == set(NAMES)
    assert all(len(each.hints) >= 2 for each in exercises())
    for lesson in range(1, 8):
        variables = [each.variable for each in exercises(lesson)]
        assert len(set(variables)) == len(variables) >= 4


@pytest.mark.parametrize("name", NAMES)
def test_a_wrong_answer_can_be_drawn(name):
    answer, mistake = next(row[1:] for row in WRONG if row[0] == name)
    report = check(name, answer)
    assert mistake in report.html.replace("&#x27;", "'")
    if name not in ("grid_manhattan", "combine", "weighted_bound", "table_size"):
        assert "<svg" in report.html
    assert Report(**json.loads(json.dumps(dataclasses.asdict(report)))) == report


def test_the_smallest_instance_is_shown_with_both_paths():
    answer = next(row[1] for row in WRONG if row[::2] == ("astar", "goal tested on generation"))
    text = check("astar", answer).text
    assert "edges S→G 5, S→A 1, A→G 2;" in text
    assert "Expected: S → A → G, of cost 3\nGot: S → G, of cost 5" in text


@pytest.mark.parametrize("name", NAMES)
def test_an_unattempted_exercise_says_so(name):
    def stub(*arguments):
        raise NotImplementedError

    def empty(*arguments):
        """To do."""

    right = next(row[1] for row in RIGHT if row[0] == name)
    for answer in [..., (..., ...), *[stub, empty] * callable(right)]:
        report = check(name, answer)
        assert (report.attempted, report.passed, report.mistake) == (False, False, None)
        assert "not attempted" in report.text


JUNK = st.recursive(
    st.none() | st.floats() | st.integers() | st.sampled_from(["S", "G", "A", "", "<b>", 10**400]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner, inner)
        | st.dictionaries(st.sampled_from("SAG"), inner)
    ),
    max_leaves=8,
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.sampled_from(NAMES), JUNK, st.booleans())
def test_junk_gets_a_report_that_does_not_blame_an_exception(name, junk, returned):
    report = check(name, (lambda *_: junk) if returned else junk, draw=False)
    assert not report.passed
    assert report.mistake != "exception" and "<b><" not in report.html, report


def test_memorising_every_visible_instance_does_not_pass():
    seen = {}
    assert check("manhattan", lambda *given: seen.setdefault(given, others.manhattan(*given)), 0)
    assert not check("manhattan", lambda *given: seen.get(given, 0))
    assert not check("astar", lambda problem, h: ["S", "A", "G"])


def test_a_cached_heuristic_of_the_package_is_still_noticed():
    from aisearch import SlidingPuzzle

    heuristic = cache(lambda goal: SlidingPuzzle(goal, goal).manhattan)
    for _ in range(2):
        report = check("manhattan", lambda state, goal: heuristic(goal)(state))
        assert report.mistake == "calls the package"


def test_design_earns_part_marks_by_the_nodes_saved():
    weak = [lambda a, b: 0, lambda a, b: abs(a[0] - b[0]) / 2, lambda a, b: math.dist(a, b) / 3]
    scores = [check("knight", h, draw=False).score for h in [*weak, others.knight]]
    assert scores[0] == 0.4 and scores[-1] == 1
    assert all(0.4 < middle < 1 for middle in scores[1:-1])
    assert (
        check("knight", weak[1]).text.startswith("◐") and "✗" not in repr(score(4)).split("\n")[-1]
    )
    assert check("knight", lambda a, b: 1, draw=False).score == 0


def test_an_exception_shows_the_students_own_line():
    def my_astar(problem, h):
        print("starting <now>")
        return h(problem)

    report = check("astar", my_astar)
    assert report.mistake == "exception"
    assert re.search(r"Your code: line \d+, in my_astar: return h\(problem\)\n", report.text)
    assert "h needs a state" in report.text and "It printed: starting <now>" in report.text
    assert "starting &lt;now&gt;" in report.html and "runs.py" not in report.text


def test_the_same_wrong_answer_gets_the_same_report():
    answer = as_answer("astar", changed(searches.closed_set, "f(new,", "f(cost,"))
    assert check("astar", answer) == check("astar", answer)


def test_hints_open_one_at_a_time(monkeypatch):
    monkeypatch.setattr(checking, "_hints_asked", Counter())
    first, second = find("weighted_bound").hints
    assert first in repr(shown := hint("weighted_bound")) and second not in repr(shown)
    assert second in repr(shown := hint("weighted_bound"))
    assert shown._repr_html_().count("<details>") == 2
    assert shown._repr_html_().count("</details></details>") == 1


def test_the_score_follows_the_latest_checks():
    for each in exercises(5):
        check(each.name, ...)
    check("weighted_bound", 80)
    check("weighted_astar", as_answer("weighted_astar", searches.open_set))
    assert (score(5).earned, score("05_weighted_astar").possible) == (4, 10)
    check("weighted_bound", 180)
    assert "3 of 10 points" in repr(score("05")) and "turned round" in score(5)._repr_html_()


def test_after_a_restart_the_score_asks_for_the_checks_again(monkeypatch):
    monkeypatch.setattr(checking, "latest", {})
    for _ in range(2):
        for text in (repr(score(5)), score(5)._repr_html_()):
            assert "Run All Cells" in text and "0 of" not in text and "attempted" not in text
        check("weighted_bound", 80)


def test_a_notebook_without_the_later_exercises_keeps_its_total(monkeypatch):
    monkeypatch.setattr(checking, "latest", {})
    assert (score(3).possible, score(6).possible) == (9, 11)
    check("astar_bugs", ...)
    assert score(3).possible == 11


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: check("a_star", None), "Did you mean 'astar'"),
        (lambda: check(print, "astar"), "name comes first"),
        (lambda: check("astar", None, seed=math.nan), "seed"),
        (lambda: score("08"), "01_optimal_search"),
        (lambda: diagram("astar"), "no diagram"),
        (lambda: lineup("astar"), "no suspects"),
        (lambda: load_exercises("no such folder"), "not a folder"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_diagrams():
    assert "h=8" in diagram("astar_trace").html
    assert all("<svg" in diagram(each.name).html for each in exercises() if each.given)


def test_the_private_exercise_in_the_docs(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_EXERCISES", dict(registry._EXERCISES))
    source = re.search(r"```python\n(# private/.*?)```", DOCS.read_text("utf-8"), re.S)[1]
    (tmp_path / "king.py").write_text(source, "utf-8")
    for _ in range(2):
        assert [each.name for each in load_exercises(tmp_path)] == ["king"]
    assert check("king", lambda a, b: max(abs(a[0] - b[0]), abs(a[1] - b[1]))).earned == 2
    assert check("king", lambda a, b: 99).mistake == "wrong distance"
    assert ", in judge" not in check("king", divmod).text
    (tmp_path / "king.py").write_text(
        source.replace("raise Mistake(", "assert 0, dict(a="), "utf-8"
    )
    load_exercises(tmp_path)
    assert check("king", lambda a, b: 99).mistake == "wrong answer"
    (tmp_path / "broken.py").write_text("def", "utf-8")
    with pytest.raises(ValueError, match=r"broken\.py: SyntaxError"):
        load_exercises(tmp_path)


@pytest.mark.parametrize("seed", range(30))
def test_generated_graphs_agree_with_networkx(seed):
    rng = random.Random(seed)
    graph = random_graph(rng, rng.randint(4, 9))
    true = nx.shortest_path_length(graph.route().map.graph, target="G", weight="weight")
    assert {state: cost for state, cost in graph.h_star.items() if cost < math.inf} == true
    assert all(graph.h[a] <= cost + graph.h[b] for a, b, cost in graph.edges)
    assert all(with_any_admissible_h(rng, graph).h[state] <= true[state] for state in true)


@pytest.mark.parametrize("text", ["SA1 AB1 BS1 BG3", "SA1 SB2 AB2 BA1 AG9 SC20", "SG1 GA1 SB1"])
def test_iterations_are_counted_as_ida_star_makes_them(text):
    bounds = [f"{each.bound:g}" for each in ida_star(Digraph(edges(text)).route()).iterations]
    assert check("ida_worst_case", edges(text), draw=False).text.endswith(", ".join(bounds))
