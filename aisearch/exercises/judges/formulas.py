"""The judge of a function that has one right value, such as a heuristic."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

from aisearch.exercises.judges.forms import read_number
from aisearch.exercises.judges.own_work import own_work
from aisearch.exercises.mistake import Instance, Mistake
from aisearch.exercises.verdicts import trying
from aisearch.support.wording import number_text

Formula = Callable[..., float]
WATCHED_CALLS = 12  # watching for the package's own code is slow


class Lookalike(NamedTuple):
    """A mistake, and the wrong formulas that students write when they make it."""

    name: str
    advice: str
    formulas: Sequence[Formula]


def judge_formula(
    answer: Formula,
    right: Formula,
    inputs: Iterable[tuple[Any, ...]],
    describe: Callable[..., Instance],
    lookalikes: Sequence[Lookalike],
    forbidden: Sequence[Formula] = (),
) -> None:
    """Try the inputs, smallest first. A lookalike is named only if it gives the answer's values."""
    tried: list[tuple[tuple[Any, ...], Instance, float]] = []
    for arguments in inputs:
        trying(instance := describe(*arguments))
        with own_work(*forbidden) if len(tried) < WATCHED_CALLS else nullcontext():
            # Lists are copied, as an answer may change what it is handed.
            value = answer(*(list(each) if type(each) is list else each for each in arguments))
        tried.append((arguments, instance, read_number(value)))

    def explains(formula: Formula) -> bool:
        return all(math.isclose(got, formula(*given)) for given, _, got in tried)

    for arguments, instance, value in tried:
        if not math.isclose(value, right(*arguments), abs_tol=1e-9):
            fitting = (each[:2] for each in lookalikes if any(map(explains, each.formulas)))
            name, advice = next(fitting, ("wrong value", "Work this instance out by hand."))
            expected, got = number_text(right(*arguments)), f"{value:g}"
            raise Mistake(name, advice, expected=expected, got=got, instance=instance)
