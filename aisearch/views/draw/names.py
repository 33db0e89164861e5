"""Names that fit a drawing or a sentence, and still tell their states apart."""

import re
from collections.abc import Iterable
from itertools import zip_longest

CONTEXT = 7  # characters kept on each side of a difference


def short_names(names: Iterable[str], most: int) -> list[str]:
    """A name of more than `most` characters keeps its start, and where it parts from the others.

    >>> short_names([f"the long and winding road to {town}" for town in ("Arad", "Iasi")], 24)
    ['the long and…oad to Arad', 'the long and…oad to Iasi']
    """
    names = list(names)
    return [name if len(name) <= most else _shortened(name, {*names}, most) for name in names]


def _shortened(name: str, names: set[str], most: int) -> str:
    forks = {_first_difference(name, other) for other in names - {name}}
    kept = {at for fork in forks for at in range(fork - CONTEXT, fork + CONTEXT + 1)}
    kept &= {*range(len(name))}
    start = 0
    while start < 4 or len(kept) < most - 1:
        kept.add(start)
        start += 1
    marked = "".join(letter if at in kept else "\0" for at, letter in enumerate(name))
    return re.sub("\0+", "…", marked)


def _first_difference(one: str, other: str) -> int:
    return next(at for at, (a, b) in enumerate(zip_longest(one, other)) if a != b)
