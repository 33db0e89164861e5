"""The check on what a user's problem hands to a search."""

import math
from collections.abc import Callable
from itertools import islice
from typing import Any

from aisearch.support.validation import iterable, non_negative, require_hashable
from aisearch.support.wording import brief

Move = tuple[Any, Any, float]  # the action, the state that it leads to, and its cost

MOST_SUCCESSORS = 5_000_000  # so that an endless generator cannot fill the memory


def checked_successors(problem: Any) -> Callable[[Any], list[Move]]:
    """`problem.successors` as a list, with bad costs refused and infinite ones left out."""
    produce, inf = problem.successors, math.inf

    def successors(state: Any) -> list[Move]:
        produced = produce(state)
        if type(produced) is not list:
            produced = _as_list(produced, state)
        try:
            for _, _, cost in produced:
                kind = type(cost)
                if not ((kind is int and cost >= 0) or (kind is float and 0.0 <= cost < inf)):
                    break
            else:
                return produced
        except (TypeError, ValueError):
            pass  # the slow road below names the culprit
        plain = (_plain(successor, state) for successor in produced)
        return [successor for successor in plain if successor[2] < inf]

    return successors


def _as_list(produced: Any, state: Any) -> list[Move]:
    successors = list(islice(iterable(produced, "successors", state), MOST_SUCCESSORS))
    if len(successors) == MOST_SUCCESSORS:
        raise ValueError(
            f"{brief(state)} has {MOST_SUCCESSORS:,} successors or more; that is too many."
        )
    return successors


def _plain(successor: Any, state: Any) -> Move:
    if not isinstance(successor, tuple | list) or len(successor) != 3:
        raise ValueError(
            f"successors({brief(state)}) gave {brief(successor)}, not (action, state, cost)."
        )
    action, child, cost = successor
    require_hashable(child)
    return action, child, non_negative(cost, "The cost from {} to {}", state, child)
