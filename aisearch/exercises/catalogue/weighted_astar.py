"""The exercises of lesson 5."""

from functools import partial
from random import Random
from typing import Any

from aisearch.exercises import exercise
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges.by_hand import judge_trace
from aisearch.exercises.judges.counterexamples import read_graph_and_h, require_loss
from aisearch.exercises.judges.designs import Square, judge_board_heuristic
from aisearch.exercises.judges.forms import judge_number
from aisearch.exercises.judges.searches import judge_search
from aisearch.search.best_first import weighted_astar

in_lesson = partial(exercise, lesson="05_weighted_astar")

HURRY = Digraph.parse("SA7 SB5 AC5 BD4 BG12 CF2 DE1 DG2 FE11", "S4 A2 B5 C1 D2 E4 F1", weight=2)
MOTORWAY = 5  # its row


@in_lesson(
    "weighted_trace", variable="weighted_order", given=HURRY.instance(layout=".A.C.F/S/.B.D.E/..G")
)
def judge_by_hand(answer: Any, rng: Random) -> None:
    """Weighted A* by hand.

    Hint: Double every h first. From there on it is plain A*.
    Hint: G is reached a second time, more cheaply, while it waits on the frontier.
    """
    judge_trace(answer, HURRY, "weighted_astar")


@in_lesson("weighted_bound", variable="least_optimum")
def judge_bound(answer: Any, rng: Random) -> None:
    """Use the bound.

    Hint: The path costs at most W × C*.
    Hint: Solve that inequality for C*.
    """
    slips = {120 * 1.5: ("bound turned round", "No path costs less than the optimum.")}
    judge_number(answer, 120 / 1.5, "Start from cost ≤ W × C*.", slips)


@in_lesson("weighted_worst_case", variable="near_the_bound", points=2)
def judge_worst_case(answer: Any, rng: Random) -> None:
    """Come close to the bound.

    Hint: The weight inflates f most where nearly all of the cost is still ahead.
    Hint: Let the best path begin with a tiny step to a state whose h is perfect.
    Hint: Add a direct edge to G that costs just less than that state's f.
    """
    require_loss(read_graph_and_h(answer), partial(weighted_astar, weight=2), factor=1.9)


@in_lesson("weighted_astar", variable="my_weighted_astar", points=3)
def judge_weighted_astar(answer: Any, rng: Random) -> None:
    """Write weighted A*.

    Hint: At a weight of 1 it must be the priority of A*.
    Hint: The weight multiplies h alone. The g that you store stays the true cost of the path.
    """
    judge_search(answer, rng, "weighted_astar")


@in_lesson("motorway", variable="my_motorway_h", points=3)
def judge_motorway(answer: Any, rng: Random) -> None:
    """Design a heuristic for a motorway.

    Hint: Three times the Manhattan distance overestimates. Which moves always cost 3?
    Hint: A cheapest path either keeps off the motorway, or joins it once and leaves it once.
    Hint: Work out the cost of each of those two plans. The traveller takes the cheaper.
    """
    judge_board_heuristic(answer, _step_cost, percent=20)


def _step_cost(a: Square, b: Square) -> int:
    if abs(a[0] - b[0]) + abs(a[1] - b[1]) != 1:
        return 0
    return 1 if a[0] == b[0] == MOTORWAY else 3
