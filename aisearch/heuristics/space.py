"""The states that a problem can reach, and the true cost from each of them to a goal."""

import sys
from array import array
from collections import deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from aisearch.domains.graphs import GraphRoute
from aisearch.domains.grids import GridRoute
from aisearch.domains.pancakes import Pancakes
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.measuring import distances, number_array, plain, progress_bar
from aisearch.search.best_first import greedy
from aisearch.search.budget import BYTES_PER_NODE
from aisearch.search.heuristic import Heuristic
from aisearch.search.problem import (
    Problem,
    State,
    require_hashable,
    require_problem,
    whole_number,
)
from aisearch.search.result import SearchLimitError
from aisearch.search.successors import checked_successors

MAX_STATES = 1_000_000
BYTES_PER_STATE = 500  # on average, edges included; huge states or fan-outs end the walk sooner
BYTES_PER_EDGE = 40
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
    reversible: bool  # every move can be undone at the same cost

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
    rules, reversible = _rules(problem)
    key = rules, max_states
    if (space := _remembered.get(key)) is not None:
        return space
    with progress_bar("Exploring") as bar:
        space = _Walk(problem, bar).explore(max_states, reversible, guide)
    if rules and len(space.states) > 100 and (space.exhaustive or reversible):
        kept = [*_remembered.items(), (key, space)][-8:]
        while sum(len(old.states) for _, old in kept) > REMEMBERED_STATES:
            del kept[0]
        _remembered = dict(kept)  # one assignment, so that threads need no lock
    return space


def _rules(problem: Any) -> tuple[Hashable, bool]:
    """All that decides the space, and whether it may be explored backwards from the goal.

    A user's own rules can change between two calls without a sign, so they give None.
    """
    if _follows(problem, SlidingPuzzle) and not problem.unsolvable:
        return ("tiles", problem.goal, repr(problem.moves)), True
    if _follows(problem, Pancakes) and sorted(problem.initial) == sorted(problem.goal):
        return ("pancakes", problem.goal, problem.cost), True
    if _follows(problem, GridRoute) or _follows(problem, GraphRoute):
        return (problem.map, problem.initial, problem.goal), False
    return None, False


def _follows(problem: Any, kind: Any) -> bool:
    """Are its moves and its goal test still those that this package wrote for `kind`?"""
    return all(
        getattr(method, "__self__", None) is problem
        and getattr(method, "__func__", None) is getattr(kind, name)
        and method.__module__.startswith("aisearch.")
        for name in ("successors", "is_goal")
        for method in [getattr(problem, name)]
    )


@dataclass
class _Walk:
    """A breadth-first walk that notes every edge. It goes on through goals."""

    problem: Any
    bar: Any
    states: list[State] = field(default_factory=list)
    index: dict[State, int] = field(default_factory=dict)
    fan_out: dict[int, int] = field(default_factory=dict)  # of the expanded states, in order
    targets: array = field(default_factory=lambda: array("i"))
    costs: list[float] = field(default_factory=list)
    state_bytes: int = 0

    def explore(self, limit: int, reversible: bool, guide: Heuristic | None) -> StateSpace:
        problem = self.problem
        queue = self.queue_of([problem.goal if reversible else problem.initial])
        self.expand(queue, limit // 2)
        # Half of the budget is gone. With no goal in sight we would learn nothing about h*.
        if queue and guide and not any(map(problem.is_goal, self.states)):
            self.expand(self.queue_of(self.path_to_goal(guide, limit // 4)[::-1]), limit, queue)
        self.expand(queue, limit)
        expanded = np.array(list(self.fan_out), dtype=np.int32)
        unexplored = np.full(len(self.states), True)
        unexplored[expanded] = False
        edges = _cheapest_edges(
            np.repeat(expanded, list(self.fan_out.values())),
            np.array(self.targets, dtype=np.int32),
            number_array(self.costs),
        )
        is_goal = np.fromiter(map(bool, map(problem.is_goal, self.states)), bool)
        return StateSpace(self.states, self.index, *edges, is_goal, unexplored, reversible)

    def queue_of(self, states: Sequence[State]) -> deque[int]:
        for state in states:
            if state not in self.index:
                self.index[state] = len(self.states)
                self.states.append(state)
        return deque(self.index[state] for state in states)

    def expand(self, queue: deque[int], limit: int, rest: deque[int] | None = None) -> None:
        """Expand the states of `queue` while there is room, then leave the others to `rest`."""
        states, index, fan_out = self.states, self.index, self.fan_out
        targets, costs, produce = self.targets, self.costs, checked_successors(self.problem)
        count, room = len(states), _room(limit)
        while queue and count <= limit and self.state_bytes + BYTES_PER_EDGE * len(costs) < room:
            if (source := queue.popleft()) in fan_out:
                continue
            successors = produce(states[source])
            fan_out[source] = len(successors)
            for _, child, cost in successors:
                try:
                    target = index.setdefault(child, count)
                except TypeError:
                    require_hashable(child)
                    raise
                if target == count:
                    states.append(child)
                    queue.append(target)
                    self.state_bytes += sys.getsizeof(child)
                    count += 1
                targets.append(target)
                costs.append(cost)
            if len(fan_out) % 256 == 0:
                self.bar.update(256)
        if rest is not None:
            rest.extend(queue)

    def path_to_goal(self, guide: Heuristic, limit: int) -> list[State]:
        """The path of a greedy search, if it finds one within the memory of `limit` states."""
        room = _room(limit)

        def h(state: State) -> float:
            nonlocal room
            room -= BYTES_PER_NODE + sys.getsizeof(state)
            if room < 0:
                raise MemoryError
            return guide(state)

        try:
            return greedy(self.problem, h, max_expanded=limit).path
        except (SearchLimitError, MemoryError):
            return []


def _room(states: int) -> int:
    return max(states, 100_000) * BYTES_PER_STATE


def _cheapest_edges(
    sources: np.ndarray, targets: np.ndarray, costs: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One edge for each pair of states, since a sparse matrix would add parallel ones up."""
    pairs = sources.astype(np.int64) << 32 | targets
    order = np.argsort(pairs, kind="stable")
    firsts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    kept = order[firsts]
    return sources[kept], targets[kept], np.minimum.reduceat(costs[order], firsts)
