"""Listing the states that a problem can reach, and the edges between them."""

import sys
from array import array
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from aisearch.compiled.maps.arrays import edges_of, layout_of
from aisearch.heuristics.measuring import number_array
from aisearch.search.best_first import greedy
from aisearch.search.budget import BYTES_PER_NODE, state_bytes
from aisearch.search.heuristic import Heuristic
from aisearch.search.problem import State
from aisearch.search.result import SearchLimitError
from aisearch.support.successors import checked_successors
from aisearch.support.validation import require_hashable

BYTES_PER_STATE = 500  # on average, edges included; huge states or fan-outs end the walk sooner
BYTES_PER_EDGE = 40

Edges = tuple[np.ndarray, np.ndarray, np.ndarray]  # sources, targets and costs
Explored = tuple[list[State], dict[State, int], *Edges, np.ndarray, np.ndarray]  # of a StateSpace


@dataclass
class Walk:
    """A breadth-first walk that notes every edge. It goes on through goals."""

    problem: Any
    bar: Any
    states: list[State] = field(default_factory=list)
    index: dict[State, int] = field(default_factory=dict)
    fan_out: dict[int, int] = field(default_factory=dict)  # of the expanded states, in order
    targets: array = field(default_factory=lambda: array("i"))
    costs: list[float] = field(default_factory=list)
    used_bytes: int = 0

    def explore(self, limit: int, reversible: bool, guide: Heuristic | None) -> Explored:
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
        return self.states, self.index, *edges, is_goal, unexplored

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
        inside = state_bytes(states[0]) - sys.getsizeof(states[0])  # too slow to ask of each
        while queue and count <= limit and self.used_bytes + BYTES_PER_EDGE * len(costs) < room:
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
                    self.used_bytes += sys.getsizeof(child) + inside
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
            room -= BYTES_PER_NODE + state_bytes(state)
            if room < 0:
                raise MemoryError
            return guide(state)

        try:
            return greedy(self.problem, h, max_expanded=limit).path
        except (SearchLimitError, MemoryError):
            return []


def _room(states: int) -> int:
    return max(states, 100_000) * BYTES_PER_STATE


def _cheapest_edges(sources: np.ndarray, targets: np.ndarray, costs: np.ndarray) -> Edges:
    """One edge for each pair of states, since a sparse matrix would add parallel ones up."""
    pairs = sources.astype(np.int64) << 32 | targets
    order = np.argsort(pairs, kind="stable")
    firsts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    kept = order[firsts]
    return sources[kept], targets[kept], np.minimum.reduceat(costs[order], firsts)


def read_off_map(route: Any) -> Explored:
    """What a whole walk would find. A map knows its edges, so none need be asked for."""
    map_, size = route.map, len(route.map)
    sources, targets, costs = edges_of(layout_of(map_))
    matrix = csr_array((costs, (sources, targets)), shape=(size, size))
    reached = breadth_first_order(matrix, map_.number(route.initial), return_predecessors=False)
    renumbered = np.full(size, -1, np.int32)
    renumbered[reached] = np.arange(len(reached))
    kept = renumbered[sources] >= 0
    edges = renumbered[sources[kept]], renumbered[targets[kept]], costs[kept]
    states = list(map(map_.state, reached.tolist()))
    index = {state: number for number, state in enumerate(states)}
    is_goal = np.arange(len(states)) == index.get(route.goal, -1)
    return states, index, *edges, is_goal, np.full(len(states), False)
