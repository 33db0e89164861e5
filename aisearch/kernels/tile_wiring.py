"""A sliding puzzle and its heuristic, as the arrays that `tile_search.explore` reads.

Every heuristic is the maximum of some terms, and every term a sum of table entries. A move changes
the index of an entry by amounts that are worked out here, once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import factorial
from typing import Any, NamedTuple

import numpy as np

from aisearch.kernels import tile_search as layout
from aisearch.kernels.pattern_index import SPLIT, Term, set_ranks

Neighbours = tuple[tuple[int, ...], ...]  # for each cell, where the blank can go, in order
TILES = 32
SPARE_CELL = 8 * layout.WORDS - 1  # off the board, so it always holds 0


@dataclass(frozen=True, eq=False)
class Tally:
    """A look-up whose index is the sum of `weights[tile, cell]` over the board."""

    table: np.ndarray
    weights: np.ndarray

    def position(self, state: Sequence[int]) -> int:
        return int(self.weights[list(state), range(len(state))].sum())


def plain_sum(weights: np.ndarray) -> Tally:
    """The sum of the weights itself, as for Manhattan distance."""
    return Tally(_IDENTITY, weights)


_IDENTITY = np.arange(256, dtype=np.uint8)


class _Pattern(NamedTuple):
    """A pattern look-up without its table."""

    tiles: tuple[int, ...]
    cells: tuple[int, ...]
    blank: bool


class Wiring:
    """The arrays of one search, and the node that it starts from."""

    def __init__(
        self,
        neighbours: Neighbours,
        start: Sequence[int],
        goal: Sequence[int],
        terms: Sequence[Term],
    ) -> None:
        self.cells = len(start)
        self.start, self.goal = words(start), words(goal)
        pairs, moves = _moves(neighbours)
        self.first_move = pairs.index((start.index(0),) * 2)

        # Held here for as long as the kernel may read their tables by address.
        self.lookups: list[Any] = [lookup for term in terms for lookup in term.lookups]
        shapes = tuple(
            each if isinstance(each, Tally) else _Pattern(each.tiles, each.cells, each.blank)
            for each in self.lookups
        )
        gains, sources, *updates = _updates(neighbours, shapes)
        sources = sources.copy()
        owners = [number for number, term in enumerate(terms) for _ in term.lookups]
        sums, keys = [-term.penalty for term in terms], []
        for lookup, owner, source in zip(self.lookups, owners, sources, strict=True):
            source[layout.ADDRESS], source[layout.TERM] = lookup.table.ctypes.data, owner
            rest = lookup.position(start)
            entry, occupied = int(lookup.table[rest]), 0
            if not isinstance(lookup, Tally):
                rest %= int(source[layout.STRIDE])
                occupied = sum(1 << lookup.cells[start.index(tile)] for tile in lookup.tiles)
            keys.append(rest << layout.REST_SHIFT | entry << layout.ENTRY_SHIFT | occupied)
            sums[owner] += entry
        self.h, self.memo = max(0, *sums), sums + keys

        # A lone plain sum needs no table: the kernel adds each move's gain to h.
        plain = len(self.lookups) == 1 and self.lookups[0].table is _IDENTITY
        self.arrays = (self.goal, moves, gains, 0 if plain else len(terms), sources, *updates)


def words(board: Sequence[int]) -> np.ndarray:
    """A board as the kernel holds it."""
    return np.frombuffer(bytearray(board).ljust(8 * layout.WORDS, b"\0"), np.int64)


@lru_cache(maxsize=16)
def _moves(neighbours: Neighbours) -> tuple[list[tuple[int, int]], np.ndarray]:
    """Each move as the blank's cells before and after, and the table of moves.

    The start is reached by a move that stays where it is.
    """
    pairs = [(SPARE_CELL, SPARE_CELL)]  # NO_MOVE
    pairs += [(cell, to) for cell, near in enumerate(neighbours) for to in (cell, *near)]
    moves = np.zeros((len(pairs), layout.MOVE_COLUMNS), np.int64)
    for row, (left, cell) in zip(moves[1:], pairs[1:], strict=True):
        onward = [to for to in reversed(neighbours[cell]) if to != left]
        row[layout.CELL], row[layout.CHILD_COUNT] = cell, len(onward)
        row[layout.SWAP :][: layout.WORDS] = words([0] * left + [1]) ^ words([0] * cell + [1])
        row[layout.CHILDREN :][: len(onward)] = [pairs.index((cell, to)) for to in onward]
        row[layout.CHILD_CELLS :][: len(onward)] = onward
    return pairs, moves.ravel()


@lru_cache(maxsize=16)
def _updates(
    neighbours: Neighbours, shapes: tuple[Tally | _Pattern, ...]
) -> tuple[np.ndarray, ...]:
    """What each move of each tile does to each look-up's key."""
    pairs, cells = _moves(neighbours)[0], len(neighbours)
    slides = [(move, to, was) for move, (to, was) in enumerate(pairs) if to != was]
    patterns = [shape for shape in shapes if isinstance(shape, _Pattern)]
    reach = max(abs(to - was) for _, to, was in slides) if patterns else 1
    sizes = sorted({len(pattern.tiles) for pattern in patterns})
    ranks = np.concatenate([set_ranks(0)[0], *(set_ranks(size)[1] for size in sizes)])

    sources = np.zeros((len(shapes), 4), np.int64)
    readers = np.zeros((cells, len(shapes) + 1), np.uint32)  # how many read a tile, then which
    steps = np.zeros((len(shapes), len(pairs), cells), np.int64)
    # Whether the tile moves towards the table's higher cells, then the cells that it passes over.
    crossed = np.full((len(shapes), len(pairs), reach), SPARE_CELL, np.uint8)
    crossed[:, :, 0] = 0
    jumps = np.zeros((len(shapes), 2, cells, cells), np.int64)
    for number, shape in enumerate(shapes):
        if isinstance(shape, Tally):
            for move, to, was in slides:
                steps[number, move] = shape.weights[:, to] - shape.weights[:, was]
            steps[number] <<= layout.REST_SHIFT
        else:
            size = len(shape.tiles)
            sources[number, layout.STRIDE] = factorial(size) * (cells - size if shape.blank else 1)
            sources[number, layout.HIGH_RANKS] = (1 << SPLIT) + sizes.index(size) * len(
                set_ranks(size)[1]
            )
            _wire_pattern(shape, slides, steps[number], crossed[number], jumps[number])
        for tile in np.flatnonzero(steps[number].any(axis=0)):
            readers[tile, 0] += 1
            readers[tile, readers[tile, 0]] = number

    gains = np.zeros((len(pairs), TILES), np.int16)
    gains[:, :cells] = steps[0] >> layout.REST_SHIFT
    gains[layout.NO_MOVE] = layout.H_VALUES // 2
    return gains.ravel(), sources, readers, steps, crossed, jumps, ranks


def _wire_pattern(
    pattern: _Pattern,
    slides: list[tuple[int, int, int]],
    steps: np.ndarray,
    crossed: np.ndarray,
    jumps: np.ndarray,
) -> None:
    """Fill in the changes to `pattern_index.entry_index` for one look-up."""
    tiles = list(pattern.tiles)
    # The blank's place among the free cells counts in units of all the orders of the tiles.
    unit = factorial(len(tiles)) << layout.REST_SHIFT if pattern.blank else 0
    for move, real_to, real_was in slides:
        to, was = pattern.cells[real_to], pattern.cells[real_was]
        steps[move] = (was - to) * unit
        steps[move, tiles] += (1 << to) - (1 << was) + (unit if to > was else -unit)
        between = [pattern.cells.index(cell) for cell in range(min(to, was) + 1, max(to, was))]
        crossed[move, : 1 + len(between)] = [to > was, *between]
    jumps[1][:, tiles] = unit
    for slot, tile in enumerate(tiles):
        for other_slot, other in enumerate(tiles):
            order = factorial(other_slot) if other_slot > slot else -factorial(slot)
            jumps[1, tile, other] += order << layout.REST_SHIFT
    jumps[0] = -jumps[1]
