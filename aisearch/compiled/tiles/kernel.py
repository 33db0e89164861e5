"""The inner loop of IDA* on sliding tiles. Tests hold it equal to `ida_star_loop`.

A board is one byte for each cell, in four 64-bit words. A node is one integer that holds its g,
its h and its last move. The loop works on a stack of such nodes, so it can pause at any node, and
a stack can be cut in two for two threads. Indexes are unsigned, which spares numba's test for
negative ones.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy import int64, uint64

from aisearch.compiled.compiler import kernel
from aisearch.compiled.memory import byte_at, prefetch
from aisearch.compiled.tables.index import SPLIT

WORDS = 4
TILES = 32
# From the top, a node's bits are: g, its number among its siblings, h, and the move.
G_SHIFT, NUMBER_SHIFT, H_SHIFT = 24, 22, 8
NO_MOVE = 0  # fills the place of a child that does not exist; its h is infinite
H_VALUES = 1 << 10

# The columns of the table of moves. A move's children, and their cells, are listed in order.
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


@njit(forceinline=True, **NO_REFERENCE_COUNTS)
def _slide(boards: np.ndarray, cells: np.ndarray, at: Any, moves: np.ndarray, move: Any) -> None:
    """Write, after the board at word `at`, the board that a move leads to."""
    tile = int64(cells[at * uint64(8) + uint64(moves[move + uint64(CELL)])])
    for w in range(WORDS):
        swap = tile * moves[move + uint64(SWAP + w)]
        boards[at + uint64(WORDS + w)] = boards[at + uint64(w)] ^ swap


@njit(forceinline=True, **NO_REFERENCE_COUNTS)
def _memo(node: Any, sibling: Any, width: Any) -> Any:
    """Where the memo of a node's child lies: by the child's g, then both their numbers."""
    return uint64(((node >> NUMBER_SHIFT) + 4) * 4 + sibling) * uint64(2) * width


@njit(forceinline=True, **NO_REFERENCE_COUNTS)
def _send_for_entries(
    node: Any, memo: Any, memos: np.ndarray, cells: np.ndarray, moves: np.ndarray, tables: Any
) -> None:
    """Work out where the table entries of a node's children are, and have them fetched.

    A large table answers slowly. By asking early, the search does other work meanwhile.
    """
    addresses, reach, readers, wires, ranks = tables
    width, move = uint64(len(addresses)), uint64(node & 255) * uint64(MOVE_COLUMNS)
    board = uint64((node >> G_SHIFT) + 1) * uint64(8 * WORDS)
    for i in range(moves[move + uint64(CHILD_COUNT)]):
        child, child_memo = moves[move + uint64(CHILDREN + i)], _memo(node, i, width)
        tile = uint64(cells[board + uint64(moves[move + uint64(CHILD_CELLS + i)])])
        for j in range(width):
            memos[child_memo + j] = memos[memo + j]
        reader = tile * width
        while readers[reader] >= 0:
            wire = uint64(readers[reader])
            reader += uint64(1)
            column = uint64(wires[wire + uint64(KEY)])
            step = wire + uint64(STEPS + child * 2 * TILES)
            key = memos[memo + column] + wires[step + tile]
            jumps = uint64(wires[step + uint64(TILES)]) + tile * uint64(TILES)
            for k in range(reach):
                key += wires[jumps + cells[board + uint64(wires[step + uint64(TILES + 1 + k)])]]
            high = (key & (1 << ENTRY_SHIFT) - 1) >> SPLIT
            rank = ranks[uint64(key & (1 << SPLIT) - 1)]
            rank += ranks[uint64(wires[wire + uint64(HIGH_RANKS)] + high)]
            address = addresses[column] + rank * wires[wire + uint64(STRIDE)] + (key >> REST_SHIFT)
            prefetch(address)
            memos[child_memo + column], memos[child_memo + width + column] = key, address


@njit(forceinline=True, **NO_REFERENCE_COUNTS)
def _read_entries(memo: Any, memos: np.ndarray, tile: Any, terms: int, tables: Any) -> int:
    """Complete a memo with the entries that the move of `tile` has changed, and return h."""
    addresses, _, readers, wires, _ = tables
    width = uint64(len(addresses))
    reader = uint64(tile) * width
    while readers[reader] >= 0:
        wire = uint64(readers[reader])
        reader += uint64(1)
        key = memo + uint64(wires[wire + uint64(KEY)])
        entry: Any = byte_at(memos[key + width])
        change = entry - (memos[key] >> ENTRY_SHIFT & 255)
        memos[key] += change << ENTRY_SHIFT
        memos[memo + uint64(wires[wire + uint64(TERM)])] += change
    h = 0
    for term in range(terms):
        h = max(h, memos[memo + uint64(term)])
    return h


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
    memos: np.ndarray,  # for each node: the terms' sums, the look-ups' keys, their addresses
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
    tables: tuple,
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
    width = uint64(len(tables[0]))
    _set_ceilings(ceilings, weighted, next_bound)
    while top > 0:
        top -= 1
        node = stack[uint64(top)]
        g, h = node >> G_SHIFT, node >> H_SHIFT & H_VALUES - 1
        move = uint64(node & 255) * uint64(MOVE_COLUMNS)
        at = uint64(g + 1) * uint64(WORDS)
        _slide(boards, cells, at - uint64(WORDS), moves, move)
        away = 0
        for w in range(WORDS):
            away |= boards[at + uint64(w)] ^ goal[w]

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
        ceiling, deeper = ceilings[uint64(g + 1)], g + 1 << G_SHIFT
        old = (at - uint64(WORDS)) * uint64(8)  # the children's tiles have not moved since then
        if terms == 0:
            # Each child is written to the stack, and stays only if its h is low enough to matter.
            # No branch depends on h, so the processor never guesses wrong.
            for i in range(3, -1, -1):
                if i < 3 or g == 0:
                    child = moves[move + uint64(CHILDREN + i)]
                    tile = cells[old + uint64(moves[move + uint64(CHILD_CELLS + i)])]
                    child_h = h + gains[uint64(child) * uint64(TILES) + tile]
                    stack[uint64(top)] = deeper | child_h << H_SHIFT | child
                    top += child_h < ceiling
            continue

        if g == 0:
            _send_for_entries(node, uint64(0), memos, cells, moves, tables)
        bottom = top
        for i in range(moves[move + uint64(CHILD_COUNT)] - 1, -1, -1):
            child = moves[move + uint64(CHILDREN + i)]
            tile = cells[old + uint64(moves[move + uint64(CHILD_CELLS + i)])]
            child_h = _read_entries(_memo(node, i, width), memos, tile, terms, tables)
            stack[uint64(top)] = deeper | i << NUMBER_SHIFT | child_h << H_SHIFT | child
            top += child_h < ceiling
        for place in range(top - 1, bottom - 1, -1):
            child = stack[uint64(place)]
            _slide(boards, cells, at, moves, uint64(child & 255) * uint64(MOVE_COLUMNS))
            memo = _memo(node, child >> NUMBER_SHIFT & 3, width)
            _send_for_entries(child, memo, memos, cells, moves, tables)
    return status, top, g, expanded, generated, deepest, next_bound, room
