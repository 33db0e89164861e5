"""What a search takes: a problem, and the numbers that it may hand over."""

import difflib
import heapq
import sys
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from numbers import Integral, Rational, Real
from typing import Any, Protocol

State = Any  # anything hashable
Action = Any
Successor = tuple[Action, State, float]

NOISE = 1e-12
BRIEF = 100  # characters
# What to do with something that is nearly a problem, by an attribute that gives it away.
ADVICE = {
    "route": " Call .route(start, goal) on it first.",
    "adjacency": " Use GraphMap(graph).route(start, goal).",
    "lower_bound": " For a best state, use hill_climbing or branch_and_bound.",
    "__call__": " Call it first.",
}


class Problem(Protocol):
    """Any object with these three will do.

    It may also have `h`, its default heuristic; `label(state)`, a state's name for people; and
    `unsolvable`, the reason if it is known to have no solution.
    """

    initial: State

    def is_goal(self, state: State) -> bool: ...

    def successors(self, state: State) -> Iterable[Successor]: ...


class Node:
    """A state, and the path that led to it, whose cost is g."""

    __slots__ = ("action", "g", "parent", "state")

    def __init__(
        self, state: State, g: float = 0, parent: "Node | None" = None, action: Action = None
    ) -> None:
        self.state = state
        self.g = g
        self.parent = parent
        self.action = action

    def lineage(self) -> list[Any]:
        """The nodes from the start to this one."""
        nodes = []
        node: Node | None = self
        while node is not None:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]


def cheaper(cost: float, other: float) -> bool:
    """Is `cost` below `other` by more than the rounding of floats?

    >>> cheaper(0.3, 0.1 + 0.2), cheaper(10**18, 10**18 + 1)
    (False, True)
    """
    return cost < other and not (isinstance(other - cost, float) and other - cost <= NOISE * cost)


def brief(value: Any) -> str:
    """A user's value for an error message, which must stay short whatever they passed."""
    text = repr(value)
    return text if len(text) <= BRIEF else text[:BRIEF] + "..."


def non_negative(value: Any, what: str, *states: State) -> Any:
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


def require_hashable(state: State) -> None:
    try:
        hash(state)
    except TypeError:
        raise ValueError(
            f"The state {brief(state)} is not hashable. Use tuples, not lists, sets or arrays."
        ) from None


def is_stock(owner: Any, rules: tuple[str, ...] = ("successors", "is_goal")) -> bool:
    """Are these methods still the ones that this package wrote?

    Kernels, caches and claims of consistency all rest on that. Where the methods read something
    else that a user could change, their owner vouches for it with `unedited()`.
    """
    kind, own = type(owner), getattr(owner, "__dict__", ())
    for name in rules:
        if name in own or not _is_ours(getattr(kind, name, None)):
            return False
    return owner.unedited() if hasattr(owner, "unedited") else True


@cache
def _is_ours(function: Any) -> bool:
    # Not by `__module__`, which a decorator copies to the user's wrapper.
    return getattr(function, "__globals__", {}).get("__name__", "").startswith("aisearch.domains.")


def label(problem: Any, state: State) -> str:
    """The name that people read for a state."""
    namer = getattr(problem, "label", None)
    return str(namer(state) if callable(namer) else state)


def did_you_mean(name: Any, known: Iterable[Any]) -> str:
    """A sentence with the nearest names, or nothing if none is near.

    >>> did_you_mean("da nang", ["Đà Nẵng", "Huế"])
    " Did you mean 'Đà Nẵng'?"
    """
    wanted = _plain_letters(name)
    pairs = {wanted[start : start + 2] for start in range(min(len(wanted), 40))}
    by_text = {_plain_letters(other): other for other in known}
    # difflib is too slow for the names of a whole road map, so it sees a shortlist.
    shortlist = heapq.nlargest(500, by_text, key=lambda text: sum(map(text.__contains__, pairs)))
    near = difflib.get_close_matches(wanted, shortlist, n=3)
    return f" Did you mean {' or '.join(repr(by_text[text]) for text in near)}?" if near else ""


def _plain_letters(name: Any) -> str:
    """Without case or accents. Unicode counts đ as a letter of its own."""
    text = str(name).casefold()
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text.replace("đ", "d"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
