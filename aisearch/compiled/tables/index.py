"""Where a board's entry lies in a pattern table.

A table has one row for each set of cells that the pattern's tiles can occupy (and each cell of
the blank, if it belongs to the pattern). A row has one entry for each order of the tiles, read
across the board. A sideways move keeps that order, which makes tables quick to build and to use.
"""

from collections.abc import Sequence
from functools import cache
from itertools import repeat
from math import comb, factorial
from typing import NamedTuple

import numpy as np

from aisearch.compiled.tables.symmetry import Reading

MAX_CELLS = 25
SPLIT = 13  # a set of cells is a bit mask, ranked in two parts
UNREACHED = 255  # the entry of a placement that no solvable board has


class Lookup(NamedTuple):
    """One way of reading a board in a table."""

    table: np.ndarray
    tiles: tuple[int, ...]  # the tiles that play the table's first, second, ... tile
    cells: tuple[int, ...]  # where each cell lies on the table's board, which may be reflected
    blank: bool  # whether the blank's cell matters

    def position(self, state: Sequence[int]) -> int:
        """The index of the state's entry."""
        places = [self.cells[state.index(tile)] for tile in self.tiles]
        blank = self.cells[state.index(0)] if self.blank else None
        return entry_index(places, blank, len(self.cells))


class Term(NamedTuple):
    """A lower bound: the sum of some look-ups, less a penalty."""

    lookups: tuple[Lookup, ...]
    penalty: int


def terms_for(tables: Sequence[np.ndarray], readings: Sequence[Reading], blank: bool) -> list[Term]:
    """For each way to read the board, the sum of its entries in all the tables."""
    return [
        Term(tuple(map(Lookup, tables, groups, repeat(cells), repeat(blank))), penalty)
        for cells, groups, penalty in readings
    ]


def entry_index(places: Sequence[int], blank: int | None, cells: int) -> int:
    """The index of the entry for tiles at `places` on a board of so many cells."""
    row = 0
    for count, place in enumerate(sorted(places), 1):
        row += comb(place, count)
    if blank is not None:
        row = row * (cells - len(places)) + blank - sum(place < blank for place in places)
    order, weight = 0, 1
    for slot, place in enumerate(places):
        for earlier in places[:slot]:
            if earlier > place:
                order += weight
        weight *= slot + 1
    return row * factorial(len(places)) + order


@cache
def set_ranks(size: int) -> tuple[np.ndarray, np.ndarray]:
    """Arrays that rank a set of `size` cells: `low[mask % 2**SPLIT] + high[mask >> SPLIT]`."""
    choose = np.array([[comb(n, k) for k in range(MAX_CELLS + 1)] for n in range(MAX_CELLS)])

    def ranks(cells: np.ndarray, topmost: bool) -> np.ndarray:
        bits = np.arange(1 << len(cells))[:, None] >> np.arange(len(cells)) & 1
        count = bits.cumsum(axis=1)
        if topmost:  # the rest of the set lies below these cells
            count = (count + size - count[:, -1:]).clip(0)
        return (bits * choose[cells, count]).sum(axis=1).astype(np.int32)

    return ranks(np.arange(SPLIT), False), ranks(np.arange(SPLIT, MAX_CELLS), True)
