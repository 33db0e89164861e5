"""The inner loop of IDA* on sliding tiles. Tests hold it equal to `ida_star_loop`.

A board is one byte for each cell, in four 64-bit words. A node is one integer that holds its g,
its h and its last move. The loop works on a stack of such nodes, so it can pause at any node, and
a stack can be cut in two for two threads. Indexes are unsigned, which spares numba's test for
negative ones.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy import int64, uint64

from aisearch.kernels.compiling import kernel
from aisearch.kernels.pattern_index import SPLIT

WORDS = 4
TILES = 32
# From the top, a node's bits are: g, its number among its siblings, h, and the move.
G_SHIFT, MEMO_SHIFT, H_SHIFT = 24, 22, 8
NO_MOVE = 0  # fills the place of a child that does not exist; its h is infinite
H_VALUES = 1 << 10

# The columns of the table of moves. A move's children, and their cells, are listed last first.
CELL, SWAP, CHILD_COUNT, CHILDREN, CHILD_CELLS, MOVE_COLUMNS = 0, 1, 5, 6, 10, 16

# A look-up's wire has four numbers, then two rows of TILES for each move. One row is the change to
# its key for each tile. The other holds where its jumps are, and the cells that the tile passes.
KEY, TERM, STRIDE, HIGH_RANKS, STEPS = range(5)
# A look-up's key holds the set of occupied cells, the entry last read, and the rest of the index.
ENTRY_SHIFT, REST_SHIFT = 25, 33

AGE_BITS = 24  # a transposition's value is (g + 1 << AGE_BITS) - iteration: lower is better

FINISHED, PAUSED, FOUND, TABLE_FULL = range(4)

# Nothing is allocated here, and threads would queue to count references to the same arrays.
NO_REFERENCE_COUNTS: dict[str, Any] = {"_nrt": False}


@intrinsic
def _byte_at(context: Any, address: Any) -> Any:
    """Read memory directly, so that one compiled loop serves any number of tables."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = context.get_value_type(types.uint8).as_pointer()
        return builder.load(builder.inttoptr(arguments[0], pointer))

    return types.uint8(types.int64), generate


@njit(forceinline=True, **NO_REFERENCE_COUNTS)
def _slot(keys: np.ndarray, words: np.ndarray, at: Any) -> Any:
    """The row of a hash table that holds the board at `words[at:]`, or else a free row."""
    rows, width = uint64(keys.shape[0]), keys.shape[1]
    mixed = uint64(0)
    for w in range(width):
        mixed = (mixed ^ mixed >> uint64(29) ^ uint64(words[at + uint64(w)])) * uint64(
            0x9E3779B97F4A7C15
        )
    row = (mixed >> uint64(32)) * rows >> uint64(32)
    while keys[row, 0] != 0:
        difference = 0
        for w in range(width):
            difference |= keys[row, w] ^ words[at + uint64(w)]
        if difference == 0:
            break
        row = row + uint64(1) if row + uint64(1) < rows else uint64(0)
    return row


@njit(**NO_REFERENCE_COUNTS)
def _set_ceilings(ceilings: np.ndarray, weighted: np.ndarray, next_bound: float) -> None:
    """For each g, the least h that can neither be within the bound nor lower the next one."""
    h = H_VALUES // 2
    for g in range(len(ceilings)):
        while h > 0 and g + weighted[h - 1] >= next_bound:
            h -= 1
        ceilings[g] = h


@kernel("the hash table of boards", **NO_REFERENCE_COUNTS)
def locate(keys: np.ndarray, boards: np.ndarray, rows: np.ndarray, add: bool) -> None:
    """Note the `rows` of boards, given as flat words, in a hash table that has room for them."""
    width = keys.shape[1]
    for i in range(len(rows)):
        rows[i] = row = _slot(keys, boards, uint64(i * width))
        for w in range(width if add else 0):
            keys[row, w] = boards[i * width + w]


@kernel("IDA* for sliding tiles", **NO_REFERENCE_COUNTS)
def explore(
    # The state of one depth-first search.
    stack: np.ndarray,
    memos: np.ndarray,  # by depth and sibling: the terms' sums, then the look-ups' keys
    boards: np.ndarray,  # the current path: the board at depth g is number g + 1
    cells: np.ndarray,  # the same memory, as bytes
    ceilings: np.ndarray,
    top: int,
    # Its limits.
    within: float,  # the greatest f that counts as within the bound
    next_bound: float,
    quota: int,  # of expansions
    max_depth: int,
    # The puzzle and its heuristic: see `Wiring`.
    goal: np.ndarray,
    moves: np.ndarray,
    gains: np.ndarray,
    terms: int,
    addresses: np.ndarray,
    reach: int,
    readers: np.ndarray,
    wires: np.ndarray,
    ranks: np.ndarray,
    weighted: np.ndarray,  # W * h, for each h
    # The endgame database.
    endgame_keys: np.ndarray,
    distances: np.ndarray,
    endgame_depth: int,
    beyond: np.ndarray,  # the estimate outside it, for even and odd g
    # The transposition table.
    seen_keys: np.ndarray,
    seen: np.ndarray,
    horizon: int,
    room: int,
    iteration: int,
) -> tuple[int, int, int, int, int, int, float, int]:
    """Search on until the stack is empty, a goal is found, or a limit is near.

    Returns why it stopped, the stack's height, the last node's g, the nodes expanded and
    generated, the greatest g expanded, the next bound, and the room left for transpositions.
    """
    status, expanded, generated, deepest, g = FINISHED, 0, 0, -1, 0
    width = uint64(len(addresses))
    _set_ceilings(ceilings, weighted, next_bound)
    while top > 0:
        top -= 1
        node = stack[uint64(top)]
        g, h = node >> G_SHIFT, node >> H_SHIFT & H_VALUES - 1
        move = uint64(node & 255) * uint64(MOVE_COLUMNS)
        before = uint64(g) * uint64(WORDS)
        at = before + uint64(WORDS)
        old = before * uint64(8)
        tile = int64(cells[old + uint64(moves[move + uint64(CELL)])])
        away = 0
        for w in range(WORDS):
            word = boards[before + uint64(w)] ^ tile * moves[move + uint64(SWAP + w)]
            boards[at + uint64(w)] = word
            away |= word ^ goal[w]

        f = g + weighted[uint64(h)]
        if h <= endgame_depth + 1 and g + weighted[uint64(endgame_depth + 2)] > within:
            row = _slot(endgame_keys, boards, at)
            exact = distances[row] if endgame_keys[row, 0] != 0 else beyond[uint64(g & 1)]
            f = g + weighted[exact]
        if f > within:
            if f < next_bound:
                next_bound = f
                _set_ceilings(ceilings, weighted, next_bound)
            continue
        if away == 0:
            status = FOUND
            break

        pause = expanded >= quota or g >= max_depth
        if g < horizon:
            row = _slot(seen_keys, boards, at)
            value = (g + 1 << AGE_BITS) - iteration
            new = seen_keys[row, 0] == 0
            if not new and seen[row] <= value:
                continue
            if new and room == 0:
                status, top = TABLE_FULL, top + 1
                break
            if not pause:
                room -= new
                seen[row] = value
                for w in range(seen_keys.shape[1]):
                    seen_keys[row, w] = boards[at + uint64(w)]
        if pause:
            status, top = PAUSED, top + 1
            break

        expanded += 1
        generated += moves[move + uint64(CHILD_COUNT)]
        deepest = max(deepest, g)
        # Each child is written to the stack, and stays only if its h is low enough to matter.
        # No branch depends on h, so the processor never guesses wrong or waits for a table.
        ceiling, deeper = ceilings[uint64(g + 1)], g + 1 << G_SHIFT
        if terms == 0 and g > 0:
            for i in range(3):
                child = moves[move + uint64(CHILDREN + i)]
                mover = cells[old + uint64(moves[move + uint64(CHILD_CELLS + i)])]
                child_h = h + gains[uint64(child) * uint64(TILES) + mover]
                stack[uint64(top)] = deeper | child_h << H_SHIFT | child
                top += child_h < ceiling
            continue

        children = moves[move + uint64(CHILD_COUNT)]
        parent = uint64(node >> MEMO_SHIFT) * width
        for i in range(children):
            child = uint64(moves[move + uint64(CHILDREN + i)])
            mover = uint64(cells[old + uint64(moves[move + uint64(CHILD_CELLS + i)])])
            memo = uint64(4 * (g + 1) + i) * width
            for j in range(width):
                memos[memo + j] = memos[parent + j]
            reader = mover * width
            while readers[reader] >= 0:
                wire = uint64(readers[reader])
                reader += uint64(1)
                column = uint64(wires[wire + uint64(KEY)])
                known = memos[parent + column]
                step = wire + uint64(STEPS) + child * uint64(2 * TILES)
                key = known + wires[step + mover]
                jumps = uint64(wires[step + uint64(TILES)]) + mover * uint64(TILES)
                for k in range(reach):
                    other = cells[at * uint64(8) + uint64(wires[step + uint64(TILES + 1 + k)])]
                    key += wires[jumps + other]
                high = (key & (1 << ENTRY_SHIFT) - 1) >> SPLIT
                rank = ranks[uint64(key & (1 << SPLIT) - 1)]
                rank += ranks[uint64(wires[wire + uint64(HIGH_RANKS)] + high)]
                index = rank * wires[wire + uint64(STRIDE)] + (key >> REST_SHIFT)
                entry = int64(_byte_at(addresses[column] + index))  # type: ignore[call-arg]
                change = entry - (known >> ENTRY_SHIFT & 255)
                memos[memo + column] = key + (change << ENTRY_SHIFT)
                memos[memo + uint64(wires[wire + uint64(TERM)])] += change
        for i in range(children):
            memo, child_h = uint64(4 * (g + 1) + i) * width, 0
            for j in range(max(terms, 1)):
                child_h = max(child_h, memos[memo + uint64(j)])
            child = moves[move + uint64(CHILDREN + i)]
            stack[uint64(top)] = deeper | i << MEMO_SHIFT | child_h << H_SHIFT | child
            top += child_h < ceiling
    return status, top, g, expanded, generated, deepest, next_bound, room
