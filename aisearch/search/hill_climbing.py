"""Hill climbing: always step to the best neighbour, and keep no frontier."""

import math
import random
from collections.abc import Callable
from typing import Any, Unpack

from aisearch.search.budget import Budget, Limits
from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.optimisation import Landscape, checked_states, checked_value
from aisearch.search.problem import Node, Problem, State
from aisearch.search.result import Result
from aisearch.search.successors import checked_successors
from aisearch.search.trace import Kind, Step, Trace, TraceNode
from aisearch.search.validation import require_parts, require_problem, whole_number
from aisearch.search.wording import label

LONGEST_WALK = 50


def hill_climbing_loop(
    node: Node, neighbours: Callable[[Node], list[Node]], value: Callable[[Node], float]
) -> Node:
    """Move to the neighbour with the lowest value, until none is lower than where we stand."""
    while True:
        best = min(neighbours(node), key=value, default=node)
        if value(best) >= value(node):
            return node
        node = best


def hill_climbing(
    problem: Problem | Landscape,
    h: HeuristicLike = None,
    restarts: int = 0,
    seed: int | None = None,
    *,
    trace: bool = False,
    **limits: Unpack[Limits],
) -> Result:
    """Descend h towards a goal, or the value of a `Landscape` towards a local minimum.

    `state` and `value` tell where the best climb ended, even if it got stuck. A `Landscape`
    restarts from a random state. A path must begin at the start, so there a restart begins with
    a random walk, and the first climb that reaches a goal ends the search.
    """
    restarts = whole_number(restarts, "restarts")
    rng = random.Random(None if seed is None else whole_number(seed, "seed"))
    result = Result("Hill climbing", problem)
    climber = _Climber(problem, h, result)
    if reason := getattr(problem, "unsolvable", None):
        result.reason = str(reason)
        return result
    if trace:
        result.trace = Trace(problem, result.algorithm, "climbing")
    with Budget(problem.initial, **limits) as climber.budget:
        for attempt in range(restarts + 1):
            end = climber.climb(climber.restart(rng) if attempt else Node(problem.initial))
            value, arrived = climber.value(end.state), climber.is_goal(end.state)
            if arrived or result.value is None or value < result.value:
                result.state, result.value = end.state, value
            if arrived:
                result.set_path(end)
                break
    if climber.wants_state:
        result.solved, result.cost = True, result.value or 0
    elif not result.solved:
        result.reason = f"Stuck at {label(problem, result.state)}: no neighbour has a lower h."
    result.seconds = climber.budget.seconds
    return result


class _Climber:
    """Gives the loop its neighbours and values, and counts and records around it."""

    budget: Budget

    def __init__(self, problem: Any, h: HeuristicLike, result: Result) -> None:
        self.problem, self.result = problem, result
        self.wants_state = hasattr(problem, "neighbours") and hasattr(problem, "value")
        self.records: dict[Node, TraceNode] = {}
        self.value: Callable[[State], float]
        self.successors: Callable[[State], list[Any]]
        if self.wants_state:
            if h is not None:
                raise ValueError("This problem brings its own value, so it takes no h.")
            require_parts(problem, "initial")
            self.value = lambda state: checked_value(problem.value(state), state)
            self.successors = self._nearby
            self.is_goal = lambda state: False
        else:
            require_problem(problem)
            self.value = as_heuristic(h, problem).checked()
            self.successors = checked_successors(problem)
            self.is_goal = problem.is_goal

    def climb(self, start: Node) -> Node:
        self.result.generated += 1
        self.result.max_frontier, self.moves = 1, 0
        self._note("start", start, [start])
        end = hill_climbing_loop(start, self._neighbours, self._rank)
        self._note("goal" if self.is_goal(end.state) else "stuck", end, [])
        return end

    def restart(self, rng: random.Random) -> Node:
        if self.wants_state:
            if not hasattr(self.problem, "random_state"):
                raise ValueError("Restarts need the problem to have random_state(rng).")
            return Node(self.problem.random_state(rng))
        node = Node(self.problem.initial)
        for _ in range(rng.randint(1, LONGEST_WALK)):
            walked = {earlier.state for earlier in node.lineage()}
            onward = [child for child in self._expand(node) if child.state not in walked]
            if not onward:
                break
            node = rng.choice(onward)
        return node

    def _nearby(self, state: State) -> list[Any]:
        """A landscape's neighbours as free moves. One state may have more than fit in memory."""
        moves: list[Any] = []
        for neighbour in checked_states(self.problem.neighbours(state), "neighbours", state):
            self.budget.check(self.result, len(moves))
            moves.append((None, neighbour, 0))
        return moves

    def _rank(self, node: Node) -> float:
        """A goal beats any other state, even one where h is zero."""
        self.budget.check_time(self.result)
        return -math.inf if self.is_goal(node.state) else self.value(node.state)

    def _expand(self, node: Node) -> list[Node]:
        if self.is_goal(node.state):
            return []
        traced = 0 if self.result.trace is None else self.result.generated
        self.moves += 1
        self.budget.check(self.result, self.moves + traced)
        successors = self.successors(node.state)
        self.result.expanded += 1
        self.result.generated += len(successors)
        return [Node(state, node.g + cost, node, action) for action, state, cost in successors]

    def _neighbours(self, node: Node) -> list[Node]:
        children = self._expand(node)
        if not self.is_goal(node.state):
            self._note("expand", node, children)
        return children

    def _note(self, kind: Kind, node: Node, generated: list[Node]) -> None:
        if self.result.trace is None:
            return
        steps = self.result.trace.steps
        # A restart's random walk is part of the path, so its nodes need records too.
        for new in node.lineage() if kind == "start" else generated:
            value = self.value(new.state)
            parent = self.records[new.parent] if new.parent else None
            self.records[new] = TraceNode(new, parent, value, value, len(steps))
        steps.append(Step(kind, self.records[node], [self.records[new] for new in generated]))
