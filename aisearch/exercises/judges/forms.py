"""Reading the answers that are numbers or lists, and the judge of a number."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Real
from typing import Any

from aisearch.exercises.mistake import Mistake, short
from aisearch.support.wording import number_text

LONGEST_LIST = 1_000


def judge_number(answer: Any, right: float, tip: str, slips: dict[Any, tuple[str, str]]) -> None:
    """`slips` has a name and advice for the wrong numbers that students give."""
    if abs((value := read_number(answer)) - right) > 1e-9:
        raise Mistake(*slips.get(value, ("wrong value", tip)), got=answer)


def wrong_form(expected: str, answer: Any) -> Mistake:
    advice = "The check cannot read this answer."
    return Mistake("wrong form", advice, expected=expected, got=short(answer))


def read_number(answer: Any, expected: str = "a number") -> float:
    if not isinstance(answer, Real) or answer != answer:
        raise wrong_form(expected, answer)
    number: Any = answer
    return float(number) if abs(number) < 10**300 else math.inf * (1 if number > 0 else -1)


def read_bounds(answer: Any) -> list[float]:
    if not isinstance(answer, Iterable) or isinstance(answer, str):
        raise wrong_form("a list of numbers", answer)
    return [read_number(bound) for bound in islice(answer, LONGEST_LIST)]


def read_states(answer: Any, names: Sequence[str]) -> list[str]:
    """From a list of names, or from text such as "S, A, G", "S -> A -> G" or "sag"."""
    known = {name.upper(): name for name in names} | {name: name for name in names}
    words = answer
    if isinstance(answer, str):
        longest_first = map(re.escape, sorted(names, key=len, reverse=True))
        words = re.findall("|".join([*longest_first, r"\w"]), answer, re.IGNORECASE)
    if isinstance(words, Iterable):
        words = [str(word).strip() for word in islice(words, LONGEST_LIST)]
        states = [known.get(word, known.get(word.upper())) for word in words]
        if None not in states:
            return list(map(str, states))
    raise wrong_form(f"a list of items from {', '.join(names[:30])}", answer)


def overestimate(what: str, h: float, h_star: float) -> Mistake:
    return Mistake(
        "overestimates",
        "The heuristic must never exceed the cost of the cheapest path to the goal.",
        expected=f"{what} ≤ {number_text(h_star)}",
        got=f"{what} = {number_text(h)}",
    )
