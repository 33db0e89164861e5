"""The exercises of lesson 2."""

import math
from functools import partial
from itertools import pairwise, permutations
from random import Random
from typing import Any

from aisearch import examples, views
from aisearch.domains.pancakes import Pancakes, Pile
from aisearch.exercises import Instance, exercise
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges.by_hand import judge_trace
from aisearch.exercises.judges.counterexamples import read_graph_and_h, require_loss
from aisearch.exercises.judges.formulas import Lookalike, judge_formula
from aisearch.exercises.judges.own_work import require_function
from aisearch.exercises.judges.searches import judge_search
from aisearch.search.best_first import greedy

in_lesson = partial(exercise, lesson="02_greedy")

LURE = Digraph.parse("SB2 BA9 BD5 BF2 AE1 CG4 DC1 EG5", "S8 A3 B6 C4 D2 E3 F4")
EUCLIDEAN = Lookalike("Euclidean distance", "Go along rows and columns only.", [math.dist])
SIGNS_KEPT = Lookalike(
    "signs kept",
    "Take the absolute value of each difference before you add them.",
    [lambda a, b: sum(a) - sum(b), lambda a, b: sum(b) - sum(a), lambda a, b: abs(sum(a) - sum(b))],
)
COUNT_FOR_SIZE = Lookalike(
    "count for size",
    "The value is the size of one pancake, not a number of pancakes.",
    [lambda stack: len(_out_of_place(stack)), lambda stack: sum(a > b for a, b in pairwise(stack))],
)
OFF_BY_ONE = Lookalike(
    "off by one", "Indices start at 0, but sizes at 1.", [lambda s: max(_out_of_place(s, first=0))]
)


@in_lesson("grid_manhattan", variable="my_grid_distance")
def judge_grid_manhattan(answer: Any, rng: Random) -> None:
    """Manhattan distance on a grid.

    Hint: Count the rows between them, then the columns.
    Hint: A distance is never negative.
    """
    require_function(answer, "cell", "goal")
    pairs = [((1, 1), (1, 1)), ((1, 1), (2, 2)), ((1, 2), (2, 1))]
    for side in range(3, 60):
        cell, goal = ((rng.randrange(side), rng.randrange(side)) for _ in range(2))
        pairs.append((cell, goal))
    judge_formula(
        answer,
        lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]),
        pairs,
        lambda cell, goal: Instance(f"cell = {cell}, goal = {goal}"),
        [EUCLIDEAN, SIGNS_KEPT],
        forbidden=[examples.maze("cup").manhattan.estimate],
    )


@in_lesson("largest_pancake", variable="my_largest_pancake")
def judge_largest_pancake(answer: Any, rng: Random) -> None:
    """A pancake heuristic.

    Hint: In the sorted stack, the pancake of size k is at index k − 1.
    Hint: `max(sizes, default=0)` copes with an empty list.
    """
    require_function(answer, "stack")
    stacks = [stack for n in range(1, 5) for stack in permutations(range(1, n + 1))]
    for n in range(5, 12):
        stacks += [(*rng.sample(range(1, k + 1), k), *range(k + 1, n + 1)) for k in range(n + 1)]
    judge_formula(
        answer,
        lambda stack: Pancakes(stack).largest_out_of_place(stack),
        [(stack,) for stack in stacks],
        lambda stack: Instance(f"stack = {stack}", lambda: views.draw(Pancakes(stack))),
        [COUNT_FOR_SIZE, OFF_BY_ONE],
        forbidden=[Pancakes([1]).largest_out_of_place.estimate],
    )


def _out_of_place(stack: Pile, first: int = 1) -> list[int]:
    return [size for place, size in enumerate(stack, first) if size != place]


@in_lesson("greedy_trace", variable="greedy_order", given=LURE.instance())
def judge_by_hand(answer: Any, rng: Random) -> None:
    """Greedy search by hand.

    Hint: Only h matters. The costs on the edges play no part.
    Hint: The search takes the lowest h of the whole frontier, not only of the newest states.
    """
    judge_trace(answer, LURE, "greedy")


@in_lesson("greedy", variable="my_greedy", points=3)
def judge_greedy(answer: Any, rng: Random) -> None:
    """Write greedy search.

    Hint: A state's h never changes, so a state needs to join the frontier only once.
    Hint: `reached` is for the states that have joined it.
    Hint: Push an entry of the same shape as the start's, whose priority is the child's own h.
    """
    judge_search(answer, rng, "greedy")


@in_lesson("greedy_loses", variable="greedy_trap", points=2)
def judge_greedy_loses(answer: Any, rng: Random) -> None:
    """Make greedy lose.

    Hint: Give S two roads to G, each through a state of its own.
    Hint: h may be far too low. Make the costly road's state look closer than the other.
    """
    require_loss(read_graph_and_h(answer), greedy, factor=2)
