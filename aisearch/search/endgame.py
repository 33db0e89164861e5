"""An endgame database: the exact cost to go of every state near the goal."""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from aisearch.search.best_first import best_first_loop
from aisearch.search.frontier import Frontier
from aisearch.search.problem import Node, State, Successor
from aisearch.search.successors import checked_successors


def with_endgame(
    problem: Any, h: Callable[[State], float], radius: int, watch: Callable[[int], None]
) -> Callable[[State], float]:
    """`h`, made exact within `radius` of the goal. Any other state must be farther than that.

    The problem needs a `goal`, and `predecessors(state)` in the form of `successors`. It may have
    `round_up(state, cost)`, the least cost from `cost` on that a solution from `state` can have.
    `watch` is told how many states are stored, and may raise to stop.
    """
    if not hasattr(problem, "goal") or not getattr(problem, "predecessors", None):
        raise ValueError(
            "An endgame database is built backwards, so the problem needs a `goal` and "
            "`predecessors(state)`. If every move can be undone, those are its successors."
        )
    reached: dict[State, Node] = {}
    backwards: Any = SimpleNamespace(successors=problem.predecessors)
    predecessors = checked_successors(backwards)

    def watched(state: State) -> list[Successor]:
        watch(len(reached))
        return predecessors(state)

    backwards.initial, backwards.successors = problem.goal, watched
    backwards.is_goal = lambda state: reached[state].g > radius
    nearest_outside = best_first_loop(backwards, Frontier(lambda _, g: g, "fifo"), reached, "skip")
    beyond = math.inf if nearest_outside is None else nearest_outside.g
    exact = {state: node.g for state, node in reached.items() if node.g <= radius}
    round_up = getattr(problem, "round_up", lambda state, cost: cost)

    def estimate(state: State) -> float:
        return exact[state] if state in exact else max(h(state), round_up(state, beyond))

    return estimate
