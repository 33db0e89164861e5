"""The drawn reports of audit and dominates."""

import math
import re
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from shown import words

from aisearch import (
    GraphMap,
    GridMap,
    SlidingPuzzle,
    audit,
    cost_to_go,
    dominates,
    examples,
)


def drawn(report):
    return "".join(part.html for part in report.draw(report))


def field():
    free = np.ones((15, 21), dtype=bool)
    free[3:12, 10] = False
    return GridMap(free, moves=4).route((7, 5), (7, 16))


def test_a_plain_audit_is_drawn_and_loads_matplotlib_only_then():
    code = (
        "import sys; from aisearch import audit, examples; report = audit(examples.overestimate());"
        "print('matplotlib' in sys.modules, len(report.draw(report)))"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["False", "5"]


@pytest.mark.parametrize(
    "problem", [examples.a_to_z(), examples.pancakes(), SlidingPuzzle("413/2_5"), field()]
)
@pytest.mark.parametrize("excess", [1.5, math.inf])
def test_each_failure_is_drawn_with_its_numbers(problem, excess):
    truth = cost_to_go(problem)
    h = truth | {problem.initial: truth[problem.initial] + excess}
    report = audit(problem, h)
    html = drawn(report)
    assert html.count("<svg") == 2 and "cost + next h" in html
    for failure in (report.overestimates[0], report.inconsistencies[0]):
        assert failure.describe(problem) in words(html)
    assert not re.search(r'="(nan|inf)', html)
    assert "✗ h1 dominates h2: no" in words(drawn(dominates(problem, h, truth)))


def test_names_stay_text():
    name = "<b>$x$</b>"
    route = GraphMap(nx.DiGraph([(name, "G", {"weight": 1})])).route(name, "G", {name: 5, "G": 0})
    html = drawn(audit(route))
    assert name not in html
    assert name in words(html)
