"""Exam problems are of the kind asked for, and their solutions follow their questions."""

from xml.etree import ElementTree

import networkx as nx
import pytest

from aisearch.exercises import exam_problem


def by_the_question(graph, h, sign):
    """A* as the question words it. Returns the states taken and the cost."""
    waiting, best, taken = ["S"], {"S": 0}, []
    while (state := min(waiting, key=lambda s: (best[s] + h(s), sign * best[s]))) != "G":
        waiting.remove(state)
        taken.append(state)
        for child in sorted(graph[state]):
            g = best[state] + graph[state][child]["weight"]
            if child not in best or g < best[child]:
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


def test_a_seed_fixes_the_problem():
    assert exam_problem(4).question == exam_problem(4).question
    assert len({exam_problem(seed).question for seed in range(20)}) == 20


def test_the_display_has_the_drawing_and_no_solution():
    html = exam_problem(1)._repr_html_()
    assert ElementTree.fromstring(exam_problem(1).svg).tag.endswith("svg")
    assert "<img" in html and "<table" not in html


@pytest.mark.parametrize(
    "arguments",
    [{"seed": None}, {"size": 4}, {"size": 10**9}, {"heuristic": "good"}, {"tie_break": 1}],
)
def test_bad_arguments(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        exam_problem(**{"seed": 1} | arguments)
