"""The fast builder of pattern tables: breadth-first search on 24 abstract states at a time.

Tests hold it equal to `aisearch.heuristics.abstraction.pattern_table`.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from math import factorial

import numpy as np

from aisearch.compiled.compiler import kernel
from aisearch.compiled.tables.index import UNREACHED, entry_index
from aisearch.compiled.tables.moves import TWISTS, WORD_BITS, block_graph, twists, word_moves

TASK_WORDS = 1 << 19  # a task takes milliseconds, so the stop button is never kept waiting

# A byte -> eight bytes, each 0 or 1: it lets one subtraction write eight entries.
SPREAD = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view(np.uint64)


def build_table(
    shape: tuple[int, int],
    places: tuple[int, ...],
    blank: int,
    additive: bool,
    progress: Callable[[int], object],
) -> np.ndarray:
    """The table for tiles whose goal cells are `places` (rising), the blank's being `blank`.

    `progress` is told the number of entries that each piece of work has filled.
    """
    tiles, cells = len(places), shape[0] * shape[1]
    orders = factorial(tiles)
    words = -(-orders // WORD_BITS)
    graph = block_graph(shape, tiles, additive)
    moves, twist = word_moves(tiles, reach=shape[1] - 1), twists(tiles)
    rows = len(graph.first_block) - 1
    step = max(1, min(TASK_WORDS // words, rows // 16))
    tasks = range(0, rows, step)

    table = np.empty((rows, words * WORD_BITS), np.uint8)
    reached = np.zeros((graph.first_block[-1], words), np.uint32)
    grew_at = np.full(len(reached), UNREACHED, np.uint8)  # the last depth that added to a block

    def deepen(start: int, depth: int, grew_before: np.ndarray) -> int:
        return _deepen(
            start, min(start + step, rows), depth, *graph[1:], moves, twist,
            reached, grew_before, grew_at, table.view(np.uint64),
        )  # fmt: skip

    deepen(rows, 0, grew_at == 0)  # no rows: this compiles the kernel before the threads start
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        list(pool.map(lambda start: table[start : start + step].fill(UNREACHED), tasks))
        goal = graph.block_at[entry_index(places, None, cells) // orders, blank]
        reached[goal, 0], grew_at[goal] = 1, 0
        table[entry_index(places, None if additive else blank, cells) // orders, 0] = 0
        progress(1)
        for depth in range(1, UNREACHED):
            grew_before = grew_at == depth - 1
            if not grew_before.any():
                return table[:, :orders].ravel()
            for filled in pool.map(deepen, tasks, repeat(depth), repeat(grew_before)):
                progress(filled)
    finally:
        pool.shutdown(cancel_futures=True)
    raise ValueError(f"This pattern needs more than {UNREACHED - 3} moves: use fewer tiles.")


@kernel("the table builder")
def _deepen(
    start: int,
    stop: int,
    depth: int,
    first_block: np.ndarray,
    first_edge: np.ndarray,
    target: np.ndarray,
    source: np.ndarray,
    move: np.ndarray,
    moves: np.ndarray,
    twist: np.ndarray,
    reached: np.ndarray,
    grew_before: np.ndarray,
    grew_at: np.ndarray,
    table: np.ndarray,
) -> int:
    """Add to some rows the states that are `depth` moves away; return the entries filled.

    Like the squares of a chessboard, blocks have two colours, and each move changes the colour.
    So one depth reads blocks of one colour and writes the other, and threads need no locks.
    """
    words = reached.shape[1]
    known = np.empty(words, np.uint32)
    fresh = np.empty(words, np.uint32)
    fall = np.uint64(UNREACHED - depth)
    filled = 0
    for row in range(start, stop):
        touched = False
        for edge in range(first_edge[row], first_edge[row + 1]):
            if not grew_before[source[edge]]:
                continue
            if not touched:
                touched = True
                for w in range(words):
                    known[w] = fresh[w] = 0
                for block in range(first_block[row], first_block[row + 1]):
                    for w in range(words):
                        known[w] |= reached[block, w]
            mine, theirs, origin = target[edge], source[edge], move[edge]
            gain = np.uint32(0)
            if origin == 0:
                for w in range(words):
                    bits = reached[theirs, w]
                    gain |= bits & ~reached[mine, w]
                    reached[mine, w] |= bits
                    fresh[w] |= bits
            else:
                for w in range(words):
                    code = moves[origin, w]
                    bits, t = reached[theirs, code // np.uint32(TWISTS)], code % np.uint32(TWISTS)
                    bits = (
                        twist[t, 0, np.uint8(bits)]
                        | twist[t, 1, np.uint8(bits >> 8)]
                        | twist[t, 2, np.uint8(bits >> 16)]
                    )
                    gain |= bits & ~reached[mine, w]
                    reached[mine, w] |= bits
                    fresh[w] |= bits
            if gain:
                grew_at[mine] = depth
        if touched:
            for w in range(words):
                bits = fresh[w] & ~known[w]
                ones = np.uint64(0)
                for part in range(3):
                    spread = SPREAD[np.uint8(bits >> 8 * part)]
                    table[row, 3 * w + part] -= spread * fall
                    ones += spread
                filled += int(np.int64(ones * np.uint64(0x0101010101010101) >> np.uint64(56)))
    return filled
