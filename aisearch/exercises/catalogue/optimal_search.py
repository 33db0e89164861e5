"""The exercises of lesson 1."""

import math
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from aisearch import examples, views
from aisearch.domains.partition import GraphPartition
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges.by_hand import judge_order, read_graph, read_number, wrong_form
from aisearch.exercises.judges.own_work import require_function
from aisearch.exercises.judges.partitions import judge_branch_and_bound, partition_instance
from aisearch.exercises.judges.replay import by_g
from aisearch.exercises.judges.searches import SearchJudge
from aisearch.exercises.mistake import Instance, Mistake
from aisearch.exercises.registry import exercise
from aisearch.exercises.verdicts import trying
from aisearch.search.branch_and_bound import branch_and_bound

in_lesson = partial(exercise, lesson="01_optimal_search")

ROADS = Digraph.parse("SA5 SB2 BA1 AC4 BD3 CG1 DG5 DE6 EG1")
CLIMBED = "010001101110"  # where the climb that the lesson shows ends


def _five_and_seven() -> GraphPartition:
    return GraphPartition(examples.partition().graph, initial="000001111111")


@in_lesson(
    "fewest_steps",
    variable="short_but_dear",
    hints=["Three states are enough.", "Make the direct road cost more than a detour."],
)
def judge_fewest_steps(answer: Any, rng: Random) -> None:
    """Short is not cheap."""
    graph = read_graph(answer)
    steps = replace(graph, edges=[(a, b, 1) for a, b, _ in graph.edges]).h_star
    direct = replace(graph, edges=[e for e in graph.edges if steps[e[0]] == steps[e[1]] + 1])
    if math.isclose(direct.h_star["S"], graph.h_star["S"]):
        raise Mistake(
            "no counterexample",
            "Here a path with the fewest edges is also a cheapest path.",
            expected=f"a cost above {graph.h_star['S']:g} for each path with the fewest edges",
            got=f"one of cost {direct.h_star['S']:g}",
        )


@in_lesson(
    "uniform_cost_trace",
    variable="uniform_cost_order",
    given=ROADS.instance(),
    hints=[
        "After each step, write down the frontier, with each state's g.",
        "When a state on the frontier is reached more cheaply, its g drops.",
        "Reaching G is not the end. The search ends when G has the lowest g.",
    ],
)
def judge_trace(answer: Any, rng: Random) -> None:
    """Uniform cost by hand."""
    judge_order(answer, ROADS, by_g)


@in_lesson(
    "uniform_cost",
    variable="my_uniform_cost",
    points=3,
    hints=[
        "Keep a frontier, and a dictionary `reached` from each state to its lowest g so far.",
        "A frontier entry could be `(g, number, path)`, where the running number settles ties.",
        "Take the lowest entry. If its state is a goal, return its path. If not, add each "
        "successor that is new, or cheaper than `reached` says.",
    ],
)
def judge_uniform_cost(answer: Any, rng: Random) -> None:
    """Write uniform-cost search."""
    require_function(answer, "problem")
    SearchJudge(lambda problem, h, weight: answer(problem), rng, by_g).judge()


@in_lesson(
    "partition_value",
    variable="split_value",
    given=Instance("the lesson's graph", lambda: views.draw(_five_and_seven()).html),
    hints=[
        "F has two parts: the difference between the sizes, and the edges between the groups.",
        "Go through the vertices 1 to 5, and count their edges to the other seven.",
    ],
)
def judge_partition_value(answer: Any, rng: Random) -> None:
    """Score a split."""
    problem, value = _five_and_seven(), read_number(answer)
    state = problem.initial
    trying(partition_instance(problem, state))
    if value == problem.cross_edges(state):
        raise Mistake("sizes left out", "F also counts the difference in size.", got=answer)
    if value != problem.value(state):
        raise Mistake("wrong value", "Count the edges between the groups again.", got=answer)


@in_lesson(
    "local_minimum",
    variable="stuck_split",
    points=2,
    hints=[
        "Moving one vertex out of an even split adds 2 to the difference in size.",
        "Start from any split, and move vertices for as long as that lowers F.",
    ],
)
def judge_local_minimum(answer: Any, rng: Random) -> None:
    """Trap the climber."""
    problem = examples.partition()
    try:
        state = problem.state(answer.replace(" ", "") if isinstance(answer, str) else answer)
    except ValueError:
        raise wrong_form('12 digits, each 0 or 1, such as "010001101100"', answer) from None
    trying(partition_instance(problem, state))
    value, best = problem.value(state), min(problem.neighbours(state), key=problem.value)
    if problem.value(best) < value:
        vertex = next(v for v, a, b in zip(problem.vertices, state, best, strict=True) if a != b)
        got = f"moving vertex {vertex} lowers F from {value} to {problem.value(best)}"
        advice = "The climber can go on from here."
        raise Mistake("not stuck", advice, expected="no move that lowers F", got=got)
    if value == branch_and_bound(problem).value:
        raise Mistake("no counterexample", "This is the best split, so stopping here is right.")
    for shown in (problem.initial, problem.state(CLIMBED)):
        if problem.groups(shown)[0] in problem.groups(state):
            raise Mistake("the given example", "The lesson has shown this split. Find another.")


@in_lesson(
    "branch_and_bound",
    variable="my_branch_and_bound",
    points=3,
    hints=[
        "Keep the best complete state so far and its value, which starts at infinity.",
        "Use a stack, or recursion. First write a search that tries everything.",
        "Then branch only where `problem.lower_bound(partial)` is below the best value.",
    ],
)
def judge_bounding(answer: Any, rng: Random) -> None:
    """Write branch and bound."""
    require_function(answer, "problem")
    judge_branch_and_bound(answer, rng)
