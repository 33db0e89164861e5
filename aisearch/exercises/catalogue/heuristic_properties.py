"""The exercises of lesson 4."""

import operator
from functools import partial
from random import Random
from typing import Any

from aisearch.exercises import Instance, Mistake, exercise, trying
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges.counterexamples import HARMLESS, with_admissible_h
from aisearch.exercises.judges.designs import Square, judge_board_heuristic
from aisearch.exercises.judges.forms import read_states
from aisearch.exercises.judges.formulas import Lookalike, judge_formula
from aisearch.exercises.judges.own_work import own_work, require_function
from aisearch.exercises.judges.searches import judge_search
from aisearch.heuristics.combine import max_of

in_lesson = partial(exercise, lesson="04_heuristic_properties")

GUESSES = Digraph.parse("SA2 SB3 AC2 BC1 BD4 CG3 DG2 AE1", "S7 A4 B5 C3 D3 E9")
FORK = Digraph.parse("SA1 SB2 AC2 BC2 CG3")
ADDED = Lookalike(
    "sum where MAX is needed",
    "Both may count the same moves, so their sum can overestimate.",
    [operator.add],
)
WEAKER = Lookalike(
    "weaker than it could be",
    "This is admissible, but the larger of the two is a lower bound as well.",
    [min, lambda a, b: (a + b) / 2],
)


@in_lesson("overestimates", variable="too_high", given=GUESSES.instance())
def judge_overestimates(answer: Any, rng: Random) -> None:
    """Find the overestimates.

    Hint: Work backwards from G: h* of a state is the least of edge + h* over its successors.
    Hint: h may equal h*. And where no path leads to G, h* is infinite.
    """
    trying(GUESSES.instance())
    states = read_states(answer, GUESSES.states)
    for state in states:
        if state not in GUESSES.overestimated:
            advice = f"h({state}) is not above h*({state}), the cost from there to G."
            raise Mistake("no overestimate there", advice, got=states)
    if (found := len(set(states)) / len(GUESSES.overestimated)) < 1:
        advice = "There is at least one more. Use the cheapest path from each state."
        raise Mistake("overestimate missed", advice, got=states, score=found)


@in_lesson("inconsistent", variable="bumpy_h", points=2, given=FORK.instance())
def judge_inconsistent(answer: Any, rng: Random) -> None:
    """Admissible, but not consistent.

    Hint: Consistency fails on an edge along which h drops by more than the edge costs.
    Hint: Make h perfect at one state, and as low as you can at its successor.
    """
    if not with_admissible_h(FORK, answer).inconsistent:
        advice = "This heuristic is admissible, but it is consistent too."
        expected = "an edge with h(state) > cost + h(successor)"
        raise Mistake(HARMLESS, advice, expected=expected, got="none")


@in_lesson("astar_reopening", variable="my_astar", points=3)
def judge_reopening(answer: Any, rng: Random) -> None:
    """A* that reopens.

    Hint: Under an inconsistent h, a state can be expanded before its cheapest path is known.
    Hint: `closed` shuts that path out. Compare its g with the one that `closed` remembers.
    Hint: A state that is taken out of `closed` will be expanded again.
    """
    judge_search(answer, rng, "astar", mending=True)


@in_lesson("combine", variable="my_combination")
def judge_combination(answer: Any, rng: Random) -> None:
    """Two heuristics in one.

    Hint: If h1 is 3 and h2 is 5, what do you know for sure about h*?
    Hint: Return a function: `lambda state: ...`.
    """
    require_function(answer, "h1", "h2")
    pairs = [(1, 2), (2, 1), (0, 0), (0, 1), (1, 0), (0.25, 0.5), (0.75, 0.5), (10**9, 7)]
    pairs += [(rng.randrange(30), rng.randrange(30)) for _ in range(30)]
    states = {pair: f"state {number}" for number, pair in enumerate(pairs)}
    h1, h2 = ({state: pair[side] for pair, state in states.items()} for side in (0, 1))
    with own_work(max_of):
        combined = answer(lambda state: h1[state], lambda state: h2[state])
    require_function(combined, "state")

    def describe(a: float, b: float) -> Instance:
        return Instance(f"a state with h1 = {a}, h2 = {b} and h* = {max(a, b)}")

    judge_formula(lambda *pair: combined(states[pair]), max, pairs, describe, [ADDED, WEAKER])


@in_lesson("knight", variable="my_knight_h", points=4)
def judge_knight(answer: Any, rng: Random) -> None:
    """Design a heuristic for a knight.

    Hint: Relax the rules. How much can one move change the Manhattan distance?
    Hint: How much can it change the row alone, or the column? Take the MAX of your bounds.
    Hint: Moves come in whole numbers, so you may round up.
    """
    judge_board_heuristic(answer, _knight_move, percent=10)


def _knight_move(a: Square, b: Square) -> int:
    return int(abs((a[0] - b[0]) * (a[1] - b[1])) == 2)
