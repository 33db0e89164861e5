"""The judge of a function that has one right value, such as a heuristic."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from aisearch.exercises.judges.forms import read_number
from aisearch.exercises.judges.own_work import own_work
from aisearch.exercises.mistake import Instance, Mistake
from aisearch.exercises.verdicts import trying
from aisearch.support.wording import number_text

Formula = Callable[..., float]
WATCHED_CALLS = 12  # watching for the package's own code is slow


@dataclass
class Lookalike:
    """A wrong formula that students write."""

    name: str
    advice: str
    formula: Formula


def judge_formula(
    answer: Formula,
    right: Formula,
    inputs: Iterable[tuple[Any, ...]],
    describe: Callable[..., Instance],
    lookalikes: Sequence[Lookalike],
    forbidden: Sequence[Formula] = (),
) -> None:
    """Try the inputs, smallest first. A lookalike is named only if it gives the answer's values."""
    tried = list(values_of(answer, inputs, describe, forbidden))
    for arguments, instance, value in tried:
        if not math.isclose(value, right(*arguments), abs_tol=1e-9):
            wrong = Lookalike("wrong value", "Work this instance out by hand.", right)
            for lookalike in reversed(lookalikes):
                if all(math.isclose(got, lookalike.formula(*given)) for given, _, got in tried):
                    wrong = lookalike
            expected, got = number_text(right(*arguments)), f"{value:g}"
            raise Mistake(wrong.name, wrong.advice, expected=expected, got=got, instance=instance)


def values_of(
    answer: Formula,
    inputs: Iterable[tuple[Any, ...]],
    describe: Callable[..., Instance],
    forbidden: Sequence[Formula] = (),
) -> Iterator[tuple[tuple[Any, ...], Instance, float]]:
    """Each input, in words too, with the number that the answer makes of it by its own work."""
    for number, arguments in enumerate(inputs):
        trying(instance := describe(*arguments))
        with own_work(*forbidden) if number < WATCHED_CALLS else nullcontext():
            # Lists are copied, as an answer may change what it is handed.
            value = answer(*(list(each) if type(each) is list else each for each in arguments))
        yield arguments, instance, read_number(value)
