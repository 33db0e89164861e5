"""The exercises of lesson 3."""

import math
from functools import partial
from random import Random
from typing import Any

from aisearch.domains.boards import Board
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.exercises import exercise
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges import tiles
from aisearch.exercises.judges.by_hand import judge_trace
from aisearch.exercises.judges.counterexamples import read_graph, require_loss
from aisearch.exercises.judges.formulas import Lookalike
from aisearch.exercises.judges.lineups import LINEUPS
from aisearch.exercises.judges.searches import judge_search
from aisearch.search.best_first import astar

in_lesson = partial(exercise, lesson="03_astar")

DETOURS = Digraph.parse("SA5 SB6 AE2 AG9 BC3 BE5 CA2 CD1 EG5", "S8 A4 B2 C2 D3 E5")
ALONG_THE_TUPLE = Lookalike(
    "distance along the tuple",
    "Turn each index into a row and a column, and only then subtract.",
    [
        lambda state, goal: sum(_offsets(state, goal)),
        lambda s, goal: sum(sum(divmod(n, math.isqrt(len(s)))) for n in _offsets(s, goal)),
    ],
)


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
def judge_by_hand(answer: Any, rng: Random) -> None:
    """A* by hand.

    Hint: After each step, write down the frontier, with g and f = g + h for each state.
    Hint: A child's g is its parent's g plus the edge. The parent's h is no part of it.
    Hint: G joins the frontier before its turn has come.
    """
    judge_trace(answer, DETOURS, "astar")


@in_lesson("astar", variable="my_astar", points=4)
def judge_astar(answer: Any, rng: Random) -> None:
    """Write A*.

    Hint: Test for the goal when a state is taken from the frontier, and not before.
    Hint: A child's g is this g plus the edge's cost. Its f is that new g plus its own h.
    Hint: Push an entry of the same shape as the start's, with the child at the end of a new path.
    """
    judge_search(answer, rng, "astar")


@in_lesson("astar_bugs", variable="astar_bugs", points=2, since=2)
def judge_bugs(answer: Any, rng: Random) -> None:
    """Find the bugs.

    Hint: At the step where they part, write down the right f of both states.
    Hint: Then work out the f that each mistake would give them. Which makes the suspect's lower?
    Hint: If two mistakes fit that step, follow both a step further.
    """
    LINEUPS["astar_bugs"].judge(answer)


@in_lesson("misplaced", variable="my_misplaced")
def judge_misplaced(answer: Any, rng: Random) -> None:
    """Count the misplaced tiles.

    Hint: `zip(state, goal)` pairs the cells.
    Hint: Leave out the cell where `state` has 0.
    """
    blank = tiles.blank_counted(lambda s, g: tiles.misplaced(s, g) + (s.index(0) != g.index(0)))
    own = SlidingPuzzle("12/3_").misplaced.estimate
    tiles.judge_tile_heuristic(answer, rng, tiles.misplaced, [blank], own)


@in_lesson("manhattan", variable="my_manhattan", points=2)
def judge_manhattan(answer: Any, rng: Random) -> None:
    """Manhattan distance for tiles.

    Hint: The board's side is `math.isqrt(len(state))`.
    Hint: `divmod(index, side)` gives a cell's row and column.
    Hint: A tile's home is `goal.index(tile)`.
    """
    blank = tiles.blank_counted(tiles.plus_the_blanks_distance(tiles.manhattan))
    own = SlidingPuzzle("12/3_").manhattan.estimate
    tiles.judge_tile_heuristic(answer, rng, tiles.manhattan, [blank, ALONG_THE_TUPLE], own)


def _offsets(state: Board, goal: Board) -> list[int]:
    return [abs(cell - goal.index(tile)) for cell, tile in enumerate(state) if tile]
