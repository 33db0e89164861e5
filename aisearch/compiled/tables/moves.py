"""The moves of an abstracted sliding puzzle, as the arrays that the fast builder searches.

A *block* holds the abstract states that differ only in the order of the tiles: one bit for each
order. The 24 orders of the first four tiles share a *word*. A move takes a whole block to another
block, each word to another word, and at most *twists* the bits within a word.
"""

from functools import cache
from math import factorial
from typing import NamedTuple

import numpy as np

from aisearch.compiled.tables.index import SPLIT, entry_index, set_ranks

WORD_TILES = 4
WORD_BITS = factorial(WORD_TILES)
TWISTS = WORD_TILES**2  # one for each "the i-th of the four becomes the j-th"


class Blocks(NamedTuple):
    """The graph of blocks. Its blocks and its edges are sorted by row of the table."""

    block_at: np.ndarray  # [set of cells, blank's cell] -> block
    first_block: np.ndarray  # of each row, and one past the last
    first_edge: np.ndarray
    target: np.ndarray  # of each edge: the block that it leads to,
    source: np.ndarray  # the block that it comes from,
    move: np.ndarray  # and i * tiles + j, if the i-th tile of the target was the j-th; else 0


def block_graph(shape: tuple[int, int], tiles: int, additive: bool) -> Blocks:
    """The blocks of a pattern of so many tiles, and the moves that cost 1 between them."""
    rows, columns = shape
    cells = np.arange(rows * columns, dtype=np.int32)
    row, column = np.divmod(cells, columns)
    here, there = np.nonzero(abs(row[:, None] - row) + abs(column[:, None] - column) == 1)
    masks = _sets(len(cells), tiles)
    taken = (masks[:, None] >> cells & 1).astype(bool)
    before = taken.cumsum(axis=1, dtype=np.int8) - taken  # tiles ahead of each cell

    # Where the blank's own moves are free, all the cells that it can reach make one block.
    region = _regions(taken, here, there) if additive else np.broadcast_to(cells, taken.shape)
    leads = ~taken & (region == cells)
    numbers = leads.cumsum(dtype=np.int32).reshape(taken.shape) - 1
    block_at = np.take_along_axis(numbers, region, axis=1)
    sizes = leads.sum(axis=1) if additive else np.ones(leads.sum(), np.int64)
    first_block = np.append(0, sizes.cumsum())

    sets, pair = np.nonzero(~taken[:, here] & (taken[:, there] | (not additive)))
    blank, other = here.astype(np.int32)[pair], there.astype(np.int32)[pair]
    slides = taken[sets, other]
    low, high = set_ranks(tiles)
    moved = masks[sets] ^ (1 << blank | 1 << other) * slides
    source_sets = low[moved % 2**SPLIT] + high[moved >> SPLIT]
    i, j = before[sets, other].astype(np.int16), before[source_sets, blank]
    move = (i * tiles + j) * (slides & (i != j))
    target = block_at[sets, blank]
    row_of_edge = sets if additive else target
    first_edge = np.append(0, np.bincount(row_of_edge, minlength=len(sizes)).cumsum())
    return Blocks(block_at, first_block, first_edge, target, block_at[source_sets, other], move)


def _sets(cells: int, size: int) -> np.ndarray:
    """Every set of `size` cells, as bit masks in rising order."""
    masks = np.zeros(1, np.int32)
    for _ in range(size):
        masks = np.concatenate([masks[masks < 1 << top] | 1 << top for top in range(cells)])
    return masks


def _regions(taken: np.ndarray, here: np.ndarray, there: np.ndarray) -> np.ndarray:
    """For each set and free cell, the first cell that is joined to it by free cells."""
    wall = np.ascontiguousarray(taken.T) * np.uint8(255)
    region = np.arange(len(wall), dtype=np.uint8)[:, None] | wall
    while True:
        previous = region.copy()
        for a, b in zip(here, there, strict=True):
            region[a] = np.minimum(region[a], region[b]) | wall[a]
        if np.array_equal(region, previous):
            return (region & ~wall).T


def word_moves(tiles: int, reach: int) -> np.ndarray:
    """[move, word] -> source word * TWISTS + twist, for moves past at most `reach` tiles."""
    orders = _orders(tiles, fixed=min(tiles, WORD_TILES))
    words = len(orders)
    stride = np.array([factorial(slot) // WORD_BITS for slot in range(tiles)])
    small = orders < WORD_TILES
    result = np.zeros((tiles * tiles, words), np.uint32)
    for i in range(tiles):
        mover, first = orders[:, i], small[:, :i].sum(axis=1) * small[:, i]
        for step in (-1, 1):
            word, last = np.arange(words), first.copy()
            for j in range(i + step, min(max(i + step * (reach + 1), -1), tiles), step):
                passed = orders[:, j]
                word += step * np.where(passed > mover, stride[passed], -stride[mover])
                last += step * (small[:, i] & small[:, j])
                result[i * tiles + j] = word * TWISTS + last * WORD_TILES + first
    return result


@cache
def twists(tiles: int) -> np.ndarray:
    """[twist, which byte of a word, that byte] -> its bits, each moved to its new order."""
    tiles = min(tiles, WORD_TILES)
    result = np.zeros((TWISTS, WORD_BITS // 8, 256), np.uint32)
    byte = np.arange(256, dtype=np.uint32)
    for i, j in np.ndindex(tiles, tiles):
        for bit, order in enumerate(_orders(tiles, fixed=1).tolist()):
            order.insert(j, order.pop(i))
            new_bit = entry_index([order.index(slot) for slot in range(tiles)], None, tiles)
            result[i * WORD_TILES + j, bit // 8] |= (byte >> bit % 8 & 1) << new_bit
    return result


def _orders(tiles: int, fixed: int) -> np.ndarray:
    """The orders of the tiles that keep the first `fixed` in sequence, as a row lists them."""
    orders = np.arange(fixed, dtype=np.int8)[None, :]
    for slot in range(fixed, tiles):
        orders = np.concatenate([np.insert(orders, at, slot, axis=1) for at in range(slot, -1, -1)])
    return orders
