"""Heuristics of sliding tiles as the kernel reads them: the greatest of some sums of look-ups."""

import math
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np

from aisearch.compiled.forms import TileSum, TileTables
from aisearch.compiled.tables.builder import build_table
from aisearch.compiled.tables.index import Term, terms_for
from aisearch.compiled.tables.symmetry import Cells, Shape, upright, views
from aisearch.compiled.tiles.wiring import Tally, plain_sum

SMALL_TABLE = 7_000_000  # entries


def terms_of(forms: list[TileSum | TileTables], cells: int) -> list[Term]:
    """The terms of the heuristic that is the greatest of these."""
    terms: list[Term] = []
    for form in forms:
        terms += [_classic(form)] if isinstance(form, TileSum) else form.terms
    return terms or [_zero(cells)]


@lru_cache(maxsize=2)
def small_databases(shape: Shape, goal: Cells) -> list[Term]:
    """Additive tables that are quick to build and small enough to keep in memory unasked."""
    cells, blank = range(len(goal)), upright(shape, goal).index(0)
    size = max(n for n in range(7) if math.perm(len(goal), n) <= SMALL_TABLE)
    # Compact groups are the strongest. So go down each pair of columns, and pool what is left.
    homes, rest = [], []
    for strip in range(0, shape[1], 2):
        places = [cell for cell in cells if cell % shape[1] in (strip, strip + 1) and cell != blank]
        whole = len(places) // size * size
        homes += places[:whole]
        rest += places[whole:]
    homes += rest
    groups = tuple(tuple(sorted(homes[at : at + size])) for at in range(0, len(homes), size))
    tables = [build_table(shape, places, blank, True, lambda filled: None) for places in groups]
    return terms_for(tables, views(shape, goal, groups, "diagonal"), blank=False)


@cache
def _zero(cells: int) -> Term:
    return _sum_of(plain_sum(np.zeros((cells, cells), np.int64)))


@lru_cache(maxsize=32)
def _classic(h: TileSum) -> Term:
    weights = np.array(h.costs, np.int64).T
    if h.at_most_one:
        return _sum_of(Tally(np.arange(len(h.goal), dtype=np.uint8).clip(0, 1), weights))
    return _sum_of(plain_sum(weights), *(_line(h, line) for line in h.lines))


def _line(h: TileSum, line: slice) -> Tally:
    """Each cell of the line is a digit: its tile's place in the line, or 0 if it has none."""
    cells = range(len(h.goal))[line]
    weights = np.zeros((len(h.goal), len(h.goal)), np.int64)
    for digit, tile in enumerate(h.goal[line], 1):
        if tile:
            weights[tile, cells] = digit * (len(cells) + 1) ** np.arange(len(cells))[::-1]
    return Tally(_line_costs(h.line_cost, len(cells)), weights)


@cache
def _line_costs(cost: Any, length: int) -> np.ndarray:
    in_order, lines = tuple(range(1, length + 1)), product(range(length + 1), repeat=length)
    return np.array([cost(line, in_order) for line in lines], np.uint8)


def _sum_of(*lookups: Any) -> Term:
    return Term(lookups, 0)
