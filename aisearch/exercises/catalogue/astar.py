"""The exercises of lesson 3."""

import math
from functools import partial
from random import Random
from typing import Any

from aisearch.domains.boards import Board
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges.by_hand import judge_order
from aisearch.exercises.judges.counterexamples import require_loss
from aisearch.exercises.judges.forms import read_graph
from aisearch.exercises.judges.formulas import Lookalike
from aisearch.exercises.judges.lineups import Lineup
from aisearch.exercises.judges.rules import IGNORED, paper_slips
from aisearch.exercises.judges.searches import judge_search
from aisearch.exercises.judges.tiles import (
    blank_counted,
    blank_distance,
    judge_tile_heuristic,
    puzzle_for,
)
from aisearch.exercises.registry import exercise
from aisearch.search.best_first import astar

in_lesson = partial(exercise, lesson="03_astar")

DETOURS = Digraph.parse("SA5 SB6 AE2 AG9 BC3 BE5 CA2 CD1 EG5", "S8 A4 B2 C2 D3 E5")
SCENE = Digraph.parse("SA2 SC4 SF4 AB3 BE8 CD2 DE1 DG7 EG3", "S9 A7 B6 C6 D4 E3 F8")


@in_lesson("early_stop", variable="hasty_graph")
def judge_early_stop(answer: Any, rng: Random) -> None:
    """Stop too soon.

    Hint: The hasty search stops at the first state that it expands with an edge to G.
    Hint: Let C's turn come before A's, and make C's edge to G costly.
    """
    require_loss(read_graph(answer), partial(astar, goal_test="generation"))


@in_lesson(
    "astar_trace", variable="astar_order", given=DETOURS.instance(layout="..A..G//S.CD.E//..B")
)
def judge_trace(answer: Any, rng: Random) -> None:
    """A* by hand.

    Hint: After each step, write down the frontier, with g and f = g + h for each state.
    Hint: A child's g is its parent's g plus the edge. The parent's h is no part of it.
    Hint: G joins the frontier before its turn has come.
    """
    judge_order(answer, DETOURS, "astar")


@in_lesson("astar", variable="my_astar", points=4)
def judge_astar(answer: Any, rng: Random) -> None:
    """Write A*.

    Hint: Test for the goal when a state is taken from the frontier, and not before.
    Hint: A child's g is this g plus the edge's cost. Its f is that new g plus its own h.
    Hint: Push an entry of the same shape as the start's, with the child at the end of a new path.
    """
    judge_search(answer, rng, "astar")


_SLIPS = dict(paper_slips("astar"))
_BUGS = ["g not accumulated", "h accumulated into g", "the parent's h", "goal tested on generation"]

in_lesson(
    "astar_bugs",
    variable="astar_bugs",
    points=2,
    since=2,
    hints=[
        "At the step where they part, write down the right f of both states.",
        "Then work out the f that each mistake would give them. Which makes the suspect's lower?",
        "If two mistakes fit that step, follow both a step further.",
    ],
)(Lineup(SCENE, dict(zip("abcde", map(_SLIPS.__getitem__, [*_BUGS, IGNORED]), strict=True)), "eab"))


def _misplaced(state: Board, goal: Board) -> float:
    return puzzle_for(goal).misplaced(state)


def _manhattan(state: Board, goal: Board) -> float:
    return puzzle_for(goal).manhattan(state)


@in_lesson("misplaced", variable="my_misplaced")
def judge_misplaced(answer: Any, rng: Random) -> None:
    """Count the misplaced tiles.

    Hint: `zip(state, goal)` pairs the cells.
    Hint: Leave out the cell where `state` has 0.
    """
    with_blank = blank_counted(lambda s, goal: _misplaced(s, goal) + (blank_distance(s, goal) > 0))
    judge_tile_heuristic(
        answer, rng, _misplaced, [with_blank], SlidingPuzzle("12/3_").misplaced.estimate
    )


@in_lesson("manhattan", variable="my_manhattan", points=2)
def judge_manhattan(answer: Any, rng: Random) -> None:
    """Manhattan distance for tiles.

    Hint: The board's side is `math.isqrt(len(state))`.
    Hint: `divmod(index, side)` gives a cell's row and column.
    Hint: A tile's home is `goal.index(tile)`.
    """
    advice = "Turn each index into a row and a column, and only then subtract."
    lookalikes = [
        blank_counted(lambda state, goal: _manhattan(state, goal) + blank_distance(state, goal)),
        Lookalike(
            "distance along the tuple",
            advice,
            lambda state, goal: sum(_offsets(state, goal)),
        ),
        Lookalike(
            "distance along the tuple",
            advice,
            lambda s, goal: sum(sum(divmod(n, math.isqrt(len(s)))) for n in _offsets(s, goal)),
        ),
    ]
    judge_tile_heuristic(
        answer, rng, _manhattan, lookalikes, SlidingPuzzle("12/3_").manhattan.estimate
    )


def _offsets(state: Board, goal: Board) -> list[int]:
    return [abs(cell - goal.index(tile)) for cell, tile in enumerate(state) if tile]
