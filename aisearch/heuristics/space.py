"""The states that a problem can reach, and the true cost from each of them to a goal."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from aisearch.compiled.choice import LECTURE_STATES
from aisearch.domains.graphs import GraphRoute
from aisearch.domains.grids import GridRoute
from aisearch.domains.pancakes import Pancakes
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.exploring import Walk, read_off_map
from aisearch.heuristics.measuring import distances, plain
from aisearch.search.heuristic import Heuristic
from aisearch.search.problem import Problem, State
from aisearch.support.progress import progress_bar
from aisearch.support.validation import require_problem, whole_number

MAX_STATES = 1024 * 1024
REMEMBERED_STATES = 1_500_000


@dataclass(frozen=True, eq=False, repr=False)
class StateSpace:
    """Reachable states, numbered, and the edges between them. Arrays go by those numbers."""

    states: list[State]
    index: dict[State, int]
    sources: np.ndarray
    targets: np.ndarray
    costs: np.ndarray
    is_goal: np.ndarray
    unexplored: np.ndarray  # the states whose successors are unknown
    reversible: bool = False  # every move can be undone at the same cost

    @property
    def exhaustive(self) -> bool:
        return not self.unexplored.any()

    @cached_property
    def h_star(self) -> np.ndarray:
        """The cost of the cheapest known path to a goal. It is the true h* where `exact` is."""
        if self.reversible:
            return distances(self.sources, self.targets, self.costs, self.is_goal)
        return distances(self.targets, self.sources, self.costs, self.is_goal)

    @cached_property
    def exact(self) -> np.ndarray:
        """Where no path through the unexplored rest could be cheaper than `h_star`."""
        if self.exhaustive:
            return np.full(len(self.states), True)
        if self.reversible:
            return self.h_star <= self.h_star[self.unexplored].min()
        return self.h_star <= distances(self.targets, self.sources, self.costs, self.unexplored)

    def g_star(self, start: State) -> np.ndarray:
        """The cost of the cheapest known path from `start` to each state."""
        origin = np.arange(len(self.states)) == self.index[start]
        return distances(self.sources, self.targets, self.costs, origin)


def cost_to_go(problem: Problem, max_states: int = MAX_STATES) -> dict[State, float]:
    """h* of every reachable state: the perfect heuristic. A dead end's is infinite.

    >>> from aisearch import examples
    >>> cost_to_go(examples.overestimate())
    {'S': 4, 'A': 3, 'G': 0}
    """
    space = whole_space(problem, max_states)
    return dict(zip(space.states, map(plain, space.h_star.tolist()), strict=True))


def whole_space(problem: Problem, max_states: int = MAX_STATES) -> StateSpace:
    """The state space, or an error if only a part of it fits."""
    space = state_space(problem, max_states)
    if not space.exhaustive:
        raise ValueError(
            f"This needs the whole state space, which goes on past {len(space.states):,} states."
        )
    return space


_remembered: dict[Hashable, StateSpace] = {}


def state_space(
    problem: Problem, max_states: int = MAX_STATES, guide: Heuristic | None = None
) -> StateSpace:
    """All that can be reached from the start, or about `max_states` states of it.

    If the goal is too far off to be among them, `guide` is used to look for it.
    """
    global _remembered
    require_problem(problem)
    max_states = whole_number(max_states, "max_states", 1)
    if _is_plain_map(problem, max_states):
        return StateSpace(*read_off_map(problem))
    rules = _puzzle_rules(problem)
    key, reversible = (rules, max_states), rules is not None
    if (space := _remembered.get(key)) is not None:
        return space
    with progress_bar("Exploring", unit=" states") as bar:
        explored = Walk(problem, bar).explore(max_states, reversible, guide)
    space = StateSpace(*explored, reversible=reversible)
    if rules:
        kept = [*_remembered.items(), (key, space)][-8:]
        while sum(len(old.states) for _, old in kept) > REMEMBERED_STATES:
            del kept[0]
        _remembered = dict(kept)  # one assignment, so that threads need no lock
    return space


def _puzzle_rules(problem: Any) -> Hashable:
    """All that decides the space of one of our puzzles, which is explored from its goal.

    Any other problem can change between two calls without a sign, so it is never remembered.
    """
    if not isinstance(problem, SlidingPuzzle | Pancakes) or not problem.has_usual_rules:
        return None
    return None if getattr(problem, "unsolvable", None) else (problem.goal, problem.goal_and_rules)


def _is_plain_map(route: Any, max_states: int) -> bool:
    """Is this a route on a map that is large, fits whole, and has none of its rules replaced?"""
    if not (isinstance(route, GridRoute | GraphRoute) and route.has_usual_rules):
        return False
    size = route.map.free.sum() if isinstance(route, GridRoute) else len(route.map)
    return route.map.fits_floats and LECTURE_STATES <= size <= max_states
