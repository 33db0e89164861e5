"""What a judge raises, and the instance on which it went wrong."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from aisearch.support.validation import non_negative
from aisearch.views.markup import Picture

UNATTEMPTED = "not attempted"
MOST_PRINTED = 1_000  # characters, on one instance

_SHORT = reprlib.Repr()
_SHORT.maxlist = _SHORT.maxtuple = _SHORT.maxset = _SHORT.maxdeque = 25
_SHORT.maxstring = _SHORT.maxother = 100


@dataclass
class Instance:
    """One input that an answer is tried on: in words, and as a picture made on demand."""

    text: str
    draw: Callable[[], Picture | str] | None = None  # text is HTML
    suspect: tuple[str, str] | None = None  # the name and advice for an answer that hangs here
    printed: str = ""
    side_by_side: Callable[[], Any] | None = None  # a view of the answer's search and the right one

    def picture(self) -> Picture:
        drawn = self.draw() if self.draw else ""
        return drawn if isinstance(drawn, Picture) else Picture(drawn)


class Mistake(Exception):
    """An answer is wrong. `name` is short and fixed, so that a class's mistakes can be counted.

    `expected` and `got` are shown as they are if they are text. `score` gives part marks.
    """

    def __init__(
        self,
        name: str,
        advice: str = "",
        *,
        expected: Any = "",
        got: Any = "",
        instance: Instance | None = None,
        score: float = 0,
    ) -> None:
        super().__init__(name)
        if non_negative(score, "score") >= 1:
            raise ValueError(f"A mistake's score must be below 1, not {score!r}.")
        self.name, self.advice, self.score = str(name), str(advice), float(score)
        self.expected, self.got = (v if isinstance(v, str) else short(v) for v in (expected, got))
        self.instance = instance
        self.lines: list[str] = []  # where the student's code was
        self.right: list[str] = []  # what the answer had got right by then
        self.judge_line = ""  # where a teacher's judge stumbled over the answer


def short(value: Any) -> str:
    """A `repr` of bounded length, whatever the value."""
    return _SHORT.repr(value)
