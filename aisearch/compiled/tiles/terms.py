"""Heuristics of sliding tiles as the kernel reads them: the greatest of some sums of look-ups."""

import math
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np

from aisearch.compiled.tables.index import Lookup, Term
from aisearch.compiled.tiles.wiring import Tally, plain_sum
from aisearch.domains.boards import Board, Shape
from aisearch.domains.tile_heuristics import LinearConflict, NotGoal, TileHeuristic, must_leave
from aisearch.search.heuristic import ZERO, Heuristic

LONGEST_LINE = 6  # the table of a line of n cells has (n + 1) ** n entries
SMALL_TABLE = 7_000_000  # entries


def terms_of(h: Heuristic, cells: int) -> list[Term] | None:
    """The terms of `h`, or None if some part of it has no compiled form."""
    terms: list[Term] = []
    for part in h.parts or (h,):
        if part is ZERO:
            terms.append(_zero(cells))
        elif isinstance(part.form, LinearConflict) and max(part.form.shape) > LONGEST_LINE:
            return None
        elif isinstance(part.form, TileHeuristic):
            terms.append(_classic(part.form))
        else:
            terms += part.form.terms
    return terms


@lru_cache(maxsize=2)
def small_databases(shape: Shape, goal: Board) -> list[Term]:
    """Additive tables that are quick to build and small enough to keep in memory unasked."""
    from aisearch.compiled.tables.builder import build_table

    def along_strips(cell: int) -> tuple[int, int]:
        """Down the first two columns, up the next two, and so on: it keeps groups compact."""
        row, col = divmod(cell, shape[1])
        return col // 2, -row if col // 2 % 2 else row

    board = tuple(range(len(goal)))
    homes = sorted((cell for cell in board if goal[cell]), key=along_strips)
    size = max(n for n in range(7) if math.perm(len(goal), n) <= SMALL_TABLE)
    lookups = []
    for first in range(0, len(homes), size):
        places = tuple(sorted(homes[first : first + size]))
        table = build_table(shape, places, goal.index(0), True, lambda filled: None)
        lookups.append(Lookup(table, tuple(goal[place] for place in places), board, False))
    return [Term(tuple(lookups), 0)]


@cache
def _zero(cells: int) -> Term:
    return _sum_of(plain_sum(np.zeros((cells, cells), np.int64)))


@lru_cache(maxsize=32)
def _classic(h: TileHeuristic) -> Term:
    weights = np.array(h.costs, np.int64).T
    if isinstance(h, NotGoal):
        return _sum_of(Tally(np.arange(len(h.goal), dtype=np.uint8).clip(0, 1), weights))
    lines = h.lines if isinstance(h, LinearConflict) else []
    return _sum_of(plain_sum(weights), *(_line(h.goal, line) for line, _ in lines))


def _line(goal: Board, line: slice) -> Tally:
    """Each cell of the line is a digit: its tile's place in the line, or 0 if it has none."""
    cells = range(len(goal))[line]
    weights = np.zeros((len(goal), len(goal)), np.int64)
    for digit, tile in enumerate(goal[line], 1):
        if tile:
            weights[tile, cells] = digit * (len(cells) + 1) ** np.arange(len(cells))[::-1]
    return Tally(_detours(len(cells)), weights)


@cache
def _detours(length: int) -> np.ndarray:
    in_order, lines = tuple(range(1, length + 1)), product(range(length + 1), repeat=length)
    return np.array([2 * must_leave(line, in_order) for line in lines], np.uint8)


def _sum_of(*lookups: Any) -> Term:
    return Term(lookups, 0)
