"""On each by-hand graph every known slip gives an answer of its own, and is named."""

import pytest

from aisearch import astar, check, ida_star, watch
from aisearch.exercises import lineup
from aisearch.exercises.catalogue.astar import DETOURS
from aisearch.exercises.catalogue.greedy import LURE
from aisearch.exercises.catalogue.optimal_search import ROADS
from aisearch.exercises.catalogue.weighted_astar import HURRY
from aisearch.exercises.judges.lineups import LETTERS, LINEUPS
from aisearch.views.steps.parting import first_parting

IGNORED, HASTY = "cheaper path to a frontier state ignored", "goal tested on generation"


def traced(graph, f, slip=""):
    """The order on paper. `f(parent, cost, h)` gives a child's (g, f) from its parent's row."""
    h, w = graph.estimate, graph.weight
    rows, order = {"S": {"g": 0, "f": w * h("S"), "h": h("S"), "depth": 0}}, []
    waiting = {"S"}
    while order[-1:] != ["G"]:
        order.append(min(sorted(waiting), key=lambda state: rows[state]["f"]))
        waiting.remove(order[-1])
        parent = rows[order[-1]]
        for child, cost in graph.costs[order[-1]].items():
            if child == "G" and slip == HASTY:
                return [*order, "G"]
            g, value = f(parent, cost, h(child))
            if child not in rows or (value < rows[child]["f"] and slip != IGNORED):
                rows[child] = {"g": g, "f": value, "h": h(child), "depth": parent["depth"] + 1}
                waiting.add(child)
    return order


def slips_of_f(w):
    return {
        None: lambda p, c, h: (p["g"] + c, p["g"] + c + w * h),
        "g not accumulated": lambda p, c, h: (c, c + w * h),
        "h accumulated into g": lambda p, c, h: (p["f"] + c, p["f"] + c + w * h),
        "the parent's h": lambda p, c, h: (p["g"] + c, p["g"] + c + w * p["h"]),
        "h ignored": lambda p, c, h: (p["g"] + c, p["g"] + c),
        "g ignored": lambda p, c, h: (0, h),
    }


F = slips_of_f(1)
CASES = {
    "uniform_cost_trace": (ROADS, {None: F[None], "g not accumulated": F["g not accumulated"]}),
    "greedy_trace": (
        LURE,
        {
            None: F["g ignored"],
            "h ignored": F["h ignored"],
            "costs in greedy's priority": F[None],
            "h accumulated": lambda p, c, h: (0, p["f"] + h),
            "newest state first": lambda p, c, h: (0, h - 100 * p["depth"]),
        },
    ),
    "astar_trace": (DETOURS, F | {"steps counted, not costs": lambda p, c, h: F[None](p, 1, h)}),
    "weighted_trace": (
        HURRY,
        slips_of_f(2)
        | {
            "weight has no effect": F[None],
            "steps counted, not costs": lambda p, c, h: slips_of_f(2)[None](p, 1, h),
            "newest state first": lambda p, c, h: (
                p["g"] + c,
                p["g"] + c + 2 * h - 100 * p["depth"],
            ),
            "weight applied to g": lambda p, c, h: (p["g"] + c, 2 * (p["g"] + c) + h),
        },
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_each_slip_in_an_order_is_named(name):
    graph, slips = CASES[name]
    answers = {slip: traced(graph, f, slip) for slip, f in slips.items()}
    if name != "greedy_trace":
        answers |= {slip: traced(graph, slips[None], slip) for slip in (IGNORED, HASTY)}
    assert [check(name, order, draw=False).mistake for order in answers.values()] == list(answers)
    assert not graph.inconsistent


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("ida_bounds", [0, 1, 2, 3, 4, 6, 7, 8, 9], "h ignored"),
        ("ida_bounds", [5, 6, 7], "g not accumulated"),
        ("ida_bounds", [5, 10, 11, 15, 17, 22, 24], "h accumulated into g"),
        ("ida_bounds", [5, 6, 7, 8, 9], "wrong next bound in IDA*"),
        ("ida_bounds", [5, 8, 13], "wrong next bound in IDA*"),
        ("ida_bounds", [5, 6, 8, 11], "a global visited set in IDA*"),
        ("ida_bounds", [5, 6, 8, 9, 11], "no stop at the goal"),
        ("ida_bounds", [6, 8, 9], "wrong first bound"),
        ("ida_last_iteration", "SACDGBCDE", "cut-off states listed"),
        ("ida_last_iteration", "SACDEBCDE", "h ignored"),
        ("ida_last_iteration", "SACDE", "g not accumulated"),
        ("ida_last_iteration", "SACBE", "a global visited set in IDA*"),
        ("ida_last_iteration", "SACG", "goal tested before the bound"),
        ("ida_last_iteration", "SAC", "unfinished"),
        ("ida_last_iteration", "SB SABC SACBCE SACBCD", "earlier iterations listed"),
        ("ida_last_iteration", "SBCDG", "path given for the order"),
        ("ida_last_iteration", "SBCD", "path given for the order"),
        ("ida_last_iteration", "SABCCD", "wrong order in IDA*"),
    ],
)
def test_each_slip_in_ida_star_is_named(name, answer, mistake):
    assert check(name, answer, draw=False).mistake == mistake


def test_the_feedback_names_a_slip_that_no_graph_can_tell_from_stopping_early():
    hasty, unfinished = (check("ida_bounds", bounds, draw=False) for bounds in ([5, 6], [5, 6, 8]))
    assert hasty.mistake == unfinished.mistake == "unfinished"
    assert "goal tested before the bound" in hasty.text and "slip" not in unfinished.text


@pytest.mark.parametrize(("name", "model"), [("astar_bugs", astar), ("ida_bugs", ida_star)])
def test_watching_tells_every_bug_of_a_lineup_from_the_others(name, model):
    (scene, suspects), case = lineup(name), LINEUPS[name]
    right = model(scene, trace=True)
    runs = {bug: watch(case.suspect(bug, 0), scene, scene.h) for bug in LETTERS}
    assert len({tuple(run.trace.order) for run in [right, *runs.values()]}) == len(runs) + 1
    for suspect, bug in zip(suspects.values(), case.guilty, strict=True):
        seen = watch(suspect, scene, scene.h)
        assert seen.trace.order == runs[bug].trace.order and first_parting(seen, right).why


def test_the_astar_suspects_have_the_bugs_that_the_exercise_lists():
    (scene, suspects), graph = lineup("astar_bugs"), LINEUPS["astar_bugs"].graph
    assert [[*watch(each, scene, scene.h).trace.order, "G"] for each in suspects.values()] == [
        traced(graph, F[None], IGNORED),
        traced(graph, F["g not accumulated"]),
        traced(graph, F["h accumulated into g"]),
    ]
