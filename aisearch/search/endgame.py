"""An endgame database: the exact cost to go of every state near the goal."""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from aisearch.search.best_first import best_first_loop
from aisearch.search.builtin import BuiltIn
from aisearch.search.frontier import Frontier
from aisearch.search.problem import State, Successor
from aisearch.support.successors import checked_successors


def with_endgame(
    problem: Any, h: Callable[[State], float], radius: int, watch: Callable[[int], None]
) -> Callable[[State], float]:
    """`h`, made exact within `radius` of the goal. Any other state must be farther than that.

    The problem needs a `goal`, and `predecessors(state)` in the form of `successors`.
    `watch` is told how many states are stored, and may raise to stop.
    """
    if not hasattr(problem, "goal") or not getattr(problem, "predecessors", None):
        raise ValueError(
            "An endgame database is built backwards, so the problem needs a `goal` and "
            "`predecessors(state)`. If every move can be undone, those are its successors."
        )
    reached: dict[State, float] = {}
    reverse: Any = SimpleNamespace(successors=problem.predecessors)
    produce = checked_successors(reverse)

    def predecessors(state: State) -> list[Successor]:
        watch(len(reached))
        return produce(state)

    backwards: Any = SimpleNamespace(
        initial=problem.goal, successors=predecessors, is_goal=lambda state: reached[state] > radius
    )
    nearest_outside = best_first_loop(backwards, Frontier(lambda _, g: g, "fifo"), reached)
    beyond = math.inf if nearest_outside is None else nearest_outside.g
    exact = {state: g for state, g in reached.items() if g <= radius}
    round_up = problem.round_up if isinstance(problem, BuiltIn) else lambda state, cost: cost

    def estimate(state: State) -> float:
        return exact[state] if state in exact else max(h(state), round_up(state, beyond))

    return estimate
