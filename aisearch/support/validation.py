"""Refusing bad input, with a message that names it."""

import sys
from collections.abc import Iterable
from decimal import Decimal
from numbers import Integral, Rational, Real
from typing import Any

from aisearch.support.wording import brief

# What to do with something that is nearly a problem, by an attribute that gives it away.
ADVICE = {
    "route": " Call .route(start, goal) on it first.",
    "adjacency": " Use GraphMap(graph).route(start, goal).",
    "lower_bound": " For a best state, use hill_climbing or branch_and_bound.",
    "__call__": " Call it first.",
}


def non_negative(value: Any, what: str, *states: Any) -> Any:
    """`value` as a Python number, since numpy's small integers overflow in sums.

    An error calls it `what`, with the states in its braces.
    """
    if isinstance(value, float) and value >= 0:
        return float(value)  # the checks below are slow
    if isinstance(value, Integral):
        value = int(value)
    elif isinstance(value, Real | Decimal) and not isinstance(value, Rational):
        value = float(value)
    if not isinstance(value, int | Real) or value != value or value < 0:
        fault = f"is {brief(value)}; it must be a number, zero or more."
    elif not isinstance(value, float) and not value <= sys.float_info.max:
        fault = "is too large for a float."
    else:
        return value
    raise ValueError(f"{what.format(*map(brief, states)) if states else what} {fault}")


def any_number(value: Any, what: str, state: Any) -> Any:
    """`value`, which may be negative, or an error that calls it `what` of the state."""
    if not isinstance(value, (int, float, Real, Decimal)) or value != value:
        raise ValueError(f"{what} of {brief(state)} is {brief(value)}; it must be a number.")
    return value


def whole_number(value: Any, what: str, least: int = 0) -> int:
    """`value` as an int, or an error that names `what`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{what} is {brief(value)}; it must be a whole number, {least} or more.")
    return int(value)


def one_of(value: Any, choices: Iterable[str], what: str) -> str:
    """`value` if it is among `choices`, or an error that lists them."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{what} is {brief(value)}; choose from {', '.join(map(repr, choices))}.")
    return value


def require_problem(problem: Any) -> None:
    """Refuse what is no `Problem`, by naming what it lacks."""
    require_parts(problem, "initial", "is_goal", "successors")
    require_hashable(problem.initial)


def require_parts(problem: Any, *names: str) -> None:
    if isinstance(problem, type):
        raise ValueError(f"{problem.__name__} is a class. Make a problem by calling it.")
    for name in names:
        if not hasattr(problem, name):
            advice = next((text for sign, text in ADVICE.items() if hasattr(problem, sign)), "")
            kind = type(problem).__name__
            raise ValueError(f"This {kind} is not a search problem: it has no `{name}`.{advice}")


def require_hashable(state: Any) -> None:
    try:
        hash(state)
    except TypeError:
        raise ValueError(
            f"The state {brief(state)} is not hashable. Use tuples, not lists, sets or arrays."
        ) from None


def iterable(produced: Any, method: str, state: Any) -> Any:
    if not hasattr(produced, "__iter__"):
        raise ValueError(f"{method}({brief(state)}) returned {brief(produced)}, not a list.")
    return produced
