"""Exam problems are of the kind asked for, and their solutions follow their questions."""

import hashlib
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import networkx as nx
import pytest

from aisearch import views
from aisearch.exercises import exam_problem

SEARCHES = ["uniform_cost", "greedy", "astar", "weighted_astar", "ida_star"]


def by_the_question(graph, h, sign, f=lambda g, h: g + h, reopen=True):
    """A search as the question words it. Returns the states taken and the cost."""
    waiting, best, taken = ["S"], {"S": 0}, []
    while (state := min(waiting, key=lambda s: (f(best[s], h(s)), sign * best[s]))) != "G":
        waiting.remove(state)
        taken.append(state)
        for child in sorted(graph[state]):
            g = best[state] + graph[state][child]["weight"]
            if child not in best or (g < best[child] and (reopen or child in waiting)):
                best[child] = g
                waiting = [other for other in waiting if other != child] + [child]
    return taken, best["G"]


@pytest.mark.parametrize("size", [5, 8, 13, 20])
@pytest.mark.parametrize("kind", ["consistent", "admissible", "inadmissible"])
@pytest.mark.parametrize(("rule", "sign"), [("low_g", 1), ("high_g", -1), ("fifo", 0)])
def test_kind_and_solution(size, kind, rule, sign):
    problem = exam_problem(size, size, kind, rule)
    graph, h = problem.route.map.graph, problem.route.h
    true = nx.shortest_path_length(graph, target="G", weight="weight")
    admissible = all(h(state) <= true[state] for state in graph)
    consistent = all(h(a) <= cost + h(b) for a, b, cost in graph.edges(data="weight"))
    assert (admissible, consistent) == (kind != "inadmissible", kind == "consistent")
    assert len(graph) == size and h("G") == 0
    taken, cost = by_the_question(graph, h, sign)
    assert list(problem.table["taken"]) == ["", *taken, "G"]
    assert problem.solution.cost == cost and (cost == true["S"]) == admissible


def test_the_display_has_the_drawing_and_no_solution(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda part, **_: shown.append(part))
    exam_problem(1)._ipython_display_()
    words, drawing = shown
    assert ElementTree.fromstring(exam_problem(1).svg).tag.endswith("svg")
    assert "image/png" in drawing._repr_mimebundle_()[0] and "<table" not in words["text/html"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"seed": None},
        {"size": 4},
        {"size": 10**9},
        {"heuristic": "good"},
        {"tie_break": 1},
        {"search": "dfs"},
        {"weight": 1, "search": "weighted_astar"},
        {"heuristic": "admissible", "search": "uniform_cost"},
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        exam_problem(**{"seed": 1} | arguments)


@pytest.mark.parametrize(
    ("size", "digest"),
    [
        (5, "6c59a4b579116925"),
        (7, "c5816a2b13692a17"),
        (12, "9f7cfbfda4e482b2"),
        (20, "aa52116bc3874543"),
    ],
)
def test_printed_problems_stay_as_they_were_in_release_0_1(size, digest):
    kinds = [("consistent", "low_g"), ("admissible", "high_g"), ("inadmissible", "fifo")]
    texts = [exam_problem(seed, size, *kind).question for seed in (0, 1, 2025) for kind in kinds]
    assert hashlib.sha256("".join(texts).encode()).hexdigest()[:16] == digest


@pytest.mark.parametrize("size", [6, 9, 20])
@pytest.mark.parametrize("kind", ["consistent", "admissible", "inadmissible"])
@pytest.mark.parametrize(
    ("search", "f"),
    [
        ("uniform_cost", lambda g, h: g),
        ("greedy", lambda g, h: h),
        ("weighted_astar", lambda g, h: g + 1.5 * h),
    ],
)
def test_other_best_first_keys_follow_their_questions(search, f, kind, size):
    kind = "consistent" if search == "uniform_cost" else kind
    problem = exam_problem("final", size, kind, search=search, weight=1.5)
    reopen = "even if the state was closed" in problem.question
    taken, cost = by_the_question(problem.route.map.graph, problem.route.h, 1, f, reopen)
    assert list(problem.table["taken"]) == ["", *taken, "G"] and problem.solution.cost == cost
    assert ("; h: " in problem.question) == (search != "uniform_cost")


@pytest.mark.parametrize("size", [5, 9, 20])
@pytest.mark.parametrize("kind", ["consistent", "admissible", "inadmissible"])
def test_the_key_of_ida_star_follows_its_question(kind, size):
    problem = exam_problem("final", size, kind, search="ida_star")
    graph, h = problem.route.map.graph, problem.route.h
    visited, cut_off = [], [h("S")]

    def visit(state, g, bound):
        visited.append(state)
        if g + h(state) > bound:
            return cut_off.append(g + h(state))
        edges = sorted(graph[state].items())
        return state == "G" or any(visit(to, g + edge["weight"], bound) for to, edge in edges)

    bounds = []
    while not bounds or cut_off:
        bounds.append(min(cut_off))
        cut_off.clear()
        if visit("S", 0, bounds[-1]):
            break
    assert list(problem.table["taken"]) == visited
    assert f"Bounds: {', '.join(map(str, bounds))}." in problem.key and len(bounds) in (3, 4)


@pytest.mark.parametrize("search", SEARCHES)
def test_the_call_in_the_key_reproduces_it(search):
    problem = exam_problem('Giữa kỳ "A"', 8, search=search, weight=2.5)
    *setup, last = problem.key.partition("To reproduce this key:")[2].strip().splitlines()
    names = {}
    exec("\n".join(setup), names)
    assert views.worked_table(eval(last, names)).equals(problem.table)


def test_each_seed_has_its_own_problem_which_is_the_same_in_every_process():
    assert exam_problem(4).question == exam_problem(4).question
    assert len({exam_problem(seed).question for seed in range(20)}) == 20
    code = "from aisearch import exam_problem as e; print(ascii(e('resit').question))"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == ascii(exam_problem("resit").question)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
@pytest.mark.parametrize("search", ["astar", "ida_star"])
def test_question_and_key_go_to_a_pdf_each(tmp_path, search):
    problem = exam_problem("$5 or $6", 20, search=search)
    problem.save(tmp_path / "q.pdf", tmp_path / "k.pdf")
    question, key = (
        subprocess.check_output(["pdftotext", "-layout", tmp_path / name, "-"], text=True)
        for name in ("q.pdf", "k.pdf")
    )
    for a, b, cost in problem.route.map.graph.edges(data="weight"):
        assert re.search(rf"{a}→{b}[ \xa0]+{cost}\b", question)
    assert "Path:" not in question and "$5" not in question
    assert " → ".join(problem.solution.path) in key and "trace=True" in key and "$5 or $6" in key
    with pytest.raises(ValueError, match="a file each"):
        problem.save(tmp_path / "q.pdf", tmp_path / "q.pdf")


def test_no_line_break_parts_an_edge_from_its_cost_in_a_notebook():
    assert not re.search(r"→\w \d", exam_problem(1)._repr_html_())
    assert re.search("S→A\xa03", exam_problem(1)._repr_html_())
