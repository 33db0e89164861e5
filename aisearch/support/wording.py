"""Values, names and numbers as people read them."""

import difflib
import heapq
import math
import unicodedata
from collections.abc import Iterable
from html import escape
from typing import Any

# For print(), whose output on Windows may go to a file or a pipe that cannot take these signs.
PLAIN_SIGNS = str.maketrans({"→": "->", "≤": "<=", "∞": "inf", "…": "...", "✓": "+", "✗": "x"})


def number_text(value: float) -> str:
    """A cost as people write it.

    >>> number_text(418.0), number_text(2 ** 0.5), number_text(1234567.891), number_text(math.inf)
    ('418', '1.41421', '1234567.89', '∞')
    """
    if abs(value) == math.inf:
        return "∞" if value > 0 else "-∞"
    if value == int(value):
        return str(int(value))
    return (
        f"{float(value):.6g}"
        if abs(value) < 1000
        else f"{float(value):.2f}".rstrip("0").rstrip(".")
    )


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "state"), counted(1200, "state")
    ('1 state', '1,200 states')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"


BRIEF = 100  # characters


def brief(value: Any) -> str:
    """A user's value for an error message, which must stay short whatever they passed."""
    text = repr(value)
    return text if len(text) <= BRIEF else text[:BRIEF] + "..."


def label(problem: Any, state: Any) -> str:
    """The name that people read for a state."""
    namer = getattr(problem, "label", None)
    return str(namer(state) if callable(namer) else state)


def html_table(facts: dict[str, str]) -> str:
    """Labels beside their texts, which stay text and keep their lines."""
    cell = '<{0} style="text-align:left"><span style="white-space:{1}">{2}</span></{0}>'.format
    rows = "".join(
        f"<tr>{cell('th', 'nowrap', escape(name))}"
        f"{cell('td', 'pre-wrap', '<br>'.join(map(escape, text.splitlines())))}</tr>"
        for name, text in facts.items()
    )
    looks = 'class="tex2jax_ignore mathjax_ignore" style="margin:0;table-layout:auto"'
    return f"<table {looks}>{rows}</table>" if rows else ""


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
