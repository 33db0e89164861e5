"""A sliding puzzle and its heuristic, as the arrays that `kernel.explore` reads.

Every heuristic is the maximum of some terms, and every term a sum of table entries. A move changes
the index of an entry by amounts that are worked out here, once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import factorial
from typing import NamedTuple

import numpy as np

from aisearch.compiled.tables.index import Lookup, Term, set_ranks
from aisearch.compiled.tiles import kernel as layout
from aisearch.compiled.tiles.kernel import TILES

Neighbours = tuple[tuple[int, ...], ...]  # for each cell, where the blank can go, in order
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

    @property
    def stride(self) -> int:
        """The entries for each set of occupied cells."""
        size = len(self.tiles)
        return factorial(size) * (len(self.cells) - size if self.blank else 1)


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

        self.terms = terms  # held for as long as the kernel may read their tables by address
        shapes = tuple(tuple(map(_shape, term.lookups)) for term in terms)
        gains, *updates = _updates(neighbours, shapes)
        keys: list[int] = []
        sums, addresses = [], [0] * len(terms)  # both in step with the memo
        for term in terms:
            entries, term_keys = zip(
                *(_first_key(each, start) for each in term.lookups), strict=True
            )
            sums.append(sum(entries) - term.penalty)
            keys += term_keys
            addresses += [lookup.table.ctypes.data for lookup in term.lookups]
        self.h, self.memo = max(0, *sums), sums + keys + addresses

        # A lone plain sum needs no table: the kernel adds each move's gain to h.
        plain = len(keys) == 1 and terms[0].lookups[0].table is _IDENTITY
        count = 0 if plain else len(terms)
        self.arrays = (self.goal, moves, gains, count, (np.array(addresses, np.int64), *updates))


def _shape(lookup: Lookup | Tally) -> Tally | _Pattern:
    return lookup if isinstance(lookup, Tally) else _Pattern(*lookup[1:])


def _first_key(lookup: Lookup | Tally, start: Sequence[int]) -> tuple[int, int]:
    """A look-up's entry for the start, and its key there."""
    rest, shape = lookup.position(start), _shape(lookup)
    entry, occupied = int(lookup.table[rest]), 0
    if isinstance(shape, _Pattern):
        rest %= shape.stride
        occupied = sum(1 << shape.cells[start.index(tile)] for tile in shape.tiles)
    return entry, rest << layout.REST_SHIFT | entry << layout.ENTRY_SHIFT | occupied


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
        onward = [to for to in neighbours[cell] if to != left]
        row[layout.CELL], row[layout.CHILD_COUNT] = cell, len(onward)
        row[layout.SWAP :][: layout.WORDS] = words([0] * left + [1]) ^ words([0] * cell + [1])
        row[layout.CHILDREN :][: len(onward)] = [pairs.index((cell, to)) for to in onward]
        row[layout.CHILD_CELLS :][: len(onward)] = onward
    return pairs, moves.ravel()


@lru_cache(maxsize=16)
def _updates(neighbours: Neighbours, terms: tuple[tuple[Tally | _Pattern, ...], ...]) -> tuple:
    """What each move of each tile does to each look-up's key."""
    pairs, cells = _moves(neighbours)[0], len(neighbours)
    slides = [(move, to, was) for move, (to, was) in enumerate(pairs) if to != was]
    shapes = [(term, shape) for term, lookups in enumerate(terms) for shape in lookups]
    sizes = sorted({len(shape.tiles) for _, shape in shapes if isinstance(shape, _Pattern)})
    ranks = [set_ranks(0)[0], *(set_ranks(size)[1] for size in sizes)]
    reach = max(abs(to - was) for _, to, was in slides) - 1 if sizes else 0

    jumps_at = layout.STEPS + len(pairs) * 2 * TILES
    wires = np.zeros((len(shapes), jumps_at + 2 * TILES**2), np.int64)
    readers = np.full((cells, len(terms) + len(shapes)), -1)  # the wires that each tile touches
    for number, (term, shape) in enumerate(shapes):
        wire, at = wires[number], number * wires.shape[1]
        wire[layout.KEY], wire[layout.TERM] = len(terms) + number, term
        steps, passes = wire[layout.STEPS : jumps_at].reshape(-1, 2, TILES).swapaxes(0, 1)
        passes[:, 0], passes[:, 1:] = at + jumps_at, SPARE_CELL
        if isinstance(shape, Tally):
            for move, to, was in slides:
                steps[move, :cells] = shape.weights[:, to] - shape.weights[:, was]
            steps <<= layout.REST_SHIFT
        else:
            wire[layout.STRIDE] = shape.stride
            wire[layout.HIGH_RANKS] = sum(map(len, ranks[: 1 + sizes.index(len(shape.tiles))]))
            _wire_pattern(shape, slides, steps, passes, wire[jumps_at:].reshape(2, TILES, TILES))
        for tile in np.flatnonzero(steps[:, :cells].any(axis=0)):
            readers[tile, readers[tile].argmin()] = at
        if number == 0:
            gains = (steps >> layout.REST_SHIFT).astype(np.int16)
    gains[layout.NO_MOVE] = layout.H_VALUES // 2
    return gains.ravel(), reach, readers.ravel(), wires.ravel(), np.concatenate(ranks)


def _wire_pattern(
    pattern: _Pattern,
    slides: list[tuple[int, int, int]],
    steps: np.ndarray,
    passes: np.ndarray,
    jumps: np.ndarray,
) -> None:
    """Fill in the changes to `tables.index.entry_index` for one look-up."""
    tiles = list(pattern.tiles)
    # The blank's place among the free cells counts in units of all the orders of the tiles.
    unit = factorial(len(tiles)) << layout.REST_SHIFT if pattern.blank else 0
    for move, real_to, real_was in slides:
        to, was = pattern.cells[real_to], pattern.cells[real_was]
        steps[move] = (was - to) * unit
        steps[move, tiles] += (1 << to) - (1 << was) + (unit if to > was else -unit)
        between = [pattern.cells.index(cell) for cell in range(min(to, was) + 1, max(to, was))]
        passes[move, 0] += TILES**2 * (to > was)  # the jumps of a rising tile come second
        passes[move, 1 : 1 + len(between)] = between
    jumps[1][:, tiles] = unit
    for slot, tile in enumerate(tiles):
        for other_slot, other in enumerate(tiles):
            order = factorial(other_slot) if other_slot > slot else -factorial(slot)
            jumps[1, tile, other] += order << layout.REST_SHIFT
    jumps[0] = -jumps[1]
