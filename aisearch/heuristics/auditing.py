"""Holding a heuristic against the truth, or against another, in every reachable state."""

import math

import numpy as np

from aisearch.heuristics.measuring import estimates, exceeds, explained, plain
from aisearch.heuristics.reports import (
    Audit,
    Dominance,
    Examples,
    Inconsistency,
    Overestimate,
    Witness,
)
from aisearch.heuristics.space import MAX_STATES, StateSpace, state_space
from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.problem import Problem


def audit(problem: Problem, h: HeuristicLike = None, max_states: int = MAX_STATES) -> Audit:
    """Is `h` admissible, consistent and zero at goals? If not, where does it fail?

    A space of more than `max_states` states is checked in part. A counterexample found there is
    a true one, but finding none proves nothing, and the verdict is then None.

    >>> from aisearch import examples
    >>> report = audit(examples.overestimate())
    >>> report.admissible, report.overestimates[0]
    (False, Overestimate(state='A', h=6, h_star=3, exact=True))
    """
    heuristic = as_heuristic(h, problem)
    space = state_space(problem, max_states, guide=explained(heuristic, problem))
    values = estimates(heuristic, problem, space.states, exact=space.costs.dtype == object)
    states, h_star, unit = space.states, space.h_star, _cheapest_move(space)

    def overestimate(n: int) -> Overestimate:
        return Overestimate(states[n], plain(values[n]), plain(h_star[n]), bool(space.exact[n]))

    def inconsistency(edge: int) -> Inconsistency:
        n, child = space.sources[edge], space.targets[edge]
        numbers = map(plain, (space.costs[edge], values[n], values[child]))
        return Inconsistency(states[n], states[child], *numbers)

    too_high = exceeds(values, h_star, unit)
    too_steep = exceeds(values[space.sources], space.costs + values[space.targets], unit)
    known = space.exact & (h_star > 0) & (h_star < math.inf)
    return Audit(
        problem,
        space,
        heuristic.name,
        values,
        overestimates=Examples(too_high, h_star, overestimate),
        inconsistencies=Examples(too_steep, h_star[space.sources], inconsistency),
        nonzero_goals=Examples(too_high & space.is_goal, h_star, overestimate),
        mean_ratio=float(np.mean(values[known] / h_star[known])) if known.any() else math.nan,
    )


def dominates(
    problem: Problem, h2: HeuristicLike, h1: HeuristicLike, max_states: int = MAX_STATES
) -> Dominance:
    """Is h2 at least h1 in every reachable state? The report is true only if that is proved.

    It does not ask whether either is admissible; `audit` does.

    >>> from aisearch import SlidingPuzzle
    >>> puzzle = SlidingPuzzle("413/2_5")
    >>> report = dominates(puzzle, puzzle.manhattan, puzzle.misplaced)
    >>> bool(report), len(report.lower)
    (True, 0)
    """
    pair = as_heuristic(h2, problem), as_heuristic(h1, problem)
    space = state_space(problem, max_states, guide=explained(pair[0], problem))
    second, first = (estimates(h, problem, space.states, space.costs.dtype == object) for h in pair)
    unit = _cheapest_move(space)

    def witness(n: int) -> Witness:
        return Witness(space.states[n], plain(second[n]), plain(first[n]))

    names = pair[0].name, pair[1].name
    return Dominance(
        problem,
        space,
        names if names[0] != names[1] else ("h2", "h1"),
        higher=Examples(exceeds(second, first, unit), space.h_star, witness),
        lower=Examples(exceeds(first, second, unit), space.h_star, witness),
    )


def _cheapest_move(space: StateSpace) -> float:
    paid = space.costs[space.costs > 0]
    return paid.min() if len(paid) else 0
