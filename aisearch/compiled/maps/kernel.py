"""The best-first loop, compiled, for grids and graphs whose states are numbered from 0.

It takes nodes in exactly the readable loop's order: by f, then the tie rule, then arrival. A node
waits in one of three places. A ring of unsorted *buckets* holds those whose f is a little above
the current one. The bucket whose turn has come is sorted into the *stack*, best on top. A binary
*heap* takes whatever would be slow, or would not fit, in the other two.
"""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from aisearch.compiled.compiler import Kernel
from aisearch.compiled.forms import EUCLIDEAN, MANHATTAN, OCTILE
from aisearch.compiled.maps.arrays import (
    AROUND,
    LOW_HALF,
    PAUSED,
    RING,
    Layout,
    Query,
    Ties,
    Workspace,
)
from aisearch.compiled.memory import prefetch

# A node is (f, g, link). The link's high half is the parent's place in the order of expansion, and
# its low half is the cell, or the graph's edge, that was taken. So links grow in order of arrival.
Node = tuple[float, float, int]
HIGH_G = -1.0, True
DEEPEST = 24  # how far a node may sink into the stack
LAST_BUCKET = 2.0**52  # above this, floats no longer count in ones
EXIT_COUNTS = np.array([exits.bit_count() for exits in range(256)], np.uint8)
STEPS = np.array(AROUND)

# The helpers allocate nothing, and counting references to arrays would cost more than they do.
LEAN: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
HELPER = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, **LEAN}
compiled, inlined = njit(**HELPER), njit(forceinline=True, **HELPER)
u = np.uint64  # an unsigned index spares the test for a negative one


class Variant(NamedTuple):
    """Constants to the compiler, which leaves out the code that they rule out."""

    moves: int  # 4 or 8 on a grid, 0 on a graph
    terrain: bool
    landmarks: bool
    # A* with Manhattan on 4 moves of cost 1, with ties going to the higher g. A move towards the
    # goal keeps f and goes first, and any other adds 2 to f: one bucket is enough.
    two_levels: bool


@inlined
def read(nodes: np.ndarray, place: int) -> Node:
    node = nodes[u(place)]
    return node.f, node.g, node.link


@inlined
def write(nodes: np.ndarray, place: int, value: Node) -> None:
    node = nodes[u(place)]
    node.f, node.g, node.link = value


@inlined
def rounded(value: float) -> float:
    scaled = value * (2.0**13 + 1)
    return scaled - (scaled - value) if value < 2.0**40 else value


@inlined
def before(a: Node, b: Node, ties: Ties) -> bool:
    if a[0] != b[0]:
        return a[0] < b[0]
    sign, exact = ties
    if sign * a[1] != sign * b[1] and (exact or rounded(a[1]) != rounded(b[1])):
        return sign * a[1] < sign * b[1]
    return a[2] < b[2]


@inlined
def heap_insert(heap: np.ndarray, hole: int, node: Node, ties: Ties) -> None:
    while hole and before(node, read(heap, (hole - 1) >> 1), ties):
        write(heap, hole, read(heap, (hole - 1) >> 1))
        hole = (hole - 1) >> 1
    write(heap, hole, node)


@compiled
def heap_push(heap: np.ndarray, count: Any, node: Node, ties: Ties) -> None:
    heap_insert(heap, count.heaped, node, ties)
    count.heaped += 1


@inlined
def heap_pop(heap: np.ndarray, count: Any, ties: Ties) -> Node:
    count.heaped -= 1
    first, size, hole, child = read(heap, 0), count.heaped, 0, 1
    while child < size:
        child += before(read(heap, child + 1), read(heap, child), ties)
        write(heap, hole, read(heap, child))
        hole, child = child, 2 * child + 1
    heap_insert(heap, hole, read(heap, size), ties)
    return first


@inlined
def stack_insert(work: Workspace, count: Any, node: Node, ties: Ties) -> None:
    """Sort `node` into the stack, unless that is full or its place is far from the top."""
    stack, hole = work.stack, count.stacked
    sinks = hole > 0 and before(read(stack, hole - 1), node, ties)
    deep = sinks and hole > DEEPEST and before(read(stack, hole - DEEPEST), node, ties)
    if deep or hole == len(stack):
        heap_push(work.heap, count, node, ties)
        return
    count.stacked = hole + 1
    while sinks:
        write(stack, hole, read(stack, hole - 1))
        hole -= 1
        sinks = hole > 0 and before(read(stack, hole - 1), node, ties)
    write(stack, hole, node)


@inlined
def bucket_of(f: float, query: Query) -> int:
    return int(min(f * query.per_unit, LAST_BUCKET))


@inlined
def put(work: Workspace, count: Any, query: Query, node: Node) -> None:
    bucket, capacity = bucket_of(node[0], query), len(work.buckets) // RING
    slot = bucket & (RING - 1)
    size = work.filled[u(slot)]
    if bucket <= count.bucket:
        stack_insert(work, count, node, query.ties)
    elif bucket < count.bucket + RING and size < capacity:
        write(work.buckets, slot * capacity + size, node)
        work.filled[u(slot)] = size + 1
        count.ringed += 1
    else:
        heap_push(work.heap, count, node, query.ties)


@inlined
def put_on_two_levels(work: Workspace, count: Any, node: Node, closer: bool, floor: int) -> None:
    """`floor` is where the stack ended before the node's siblings came."""
    stack, stacked, ringed = work.stack, count.stacked, count.ringed
    if closer and stacked < len(stack):
        if stacked > floor:  # its sibling arrived first, and stays on top
            write(stack, stacked, read(stack, floor))
        write(stack, floor, node)
        count.stacked = stacked + 1
    elif not closer and ringed < len(work.buckets):
        write(work.buckets, ringed, node)
        count.ringed = ringed + 1
    else:
        heap_push(work.heap, count, node, HIGH_G)


@inlined
def state_of(on_grid: bool, layout: Layout, link: int) -> int:
    return link & LOW_HALF if on_grid else layout.targets[u(link & LOW_HALF)]


@inlined
def take(kind: Variant, layout: Layout, work: Workspace, count: Any, query: Query) -> Node:
    """Remove the first node. If there is none, the answer's g is NaN."""
    stack, heap, ties = work.stack, work.heap, HIGH_G if kind.two_levels else query.ties
    while not count.stacked and count.ringed:
        if count.heaped and bucket_of(heap[0].f, query) <= count.bucket:
            break
        count.bucket += 1
        slot = 0 if kind.two_levels else count.bucket & (RING - 1)
        size = count.ringed if kind.two_levels else work.filled[u(slot)]
        work.filled[u(slot)] = 0
        count.ringed -= size
        first = slot * (len(work.buckets) // RING)
        for place in range(first + size - 1, first - 1, -1):
            node = read(work.buckets, place)
            if node[1] == work.best[u(state_of(kind.moves > 0, layout, node[2]))]:
                stack_insert(work, count, node, ties)
    stacked = count.stacked
    if count.heaped and (not stacked or before(read(heap, 0), read(stack, stacked - 1), ties)):
        if not stacked and not count.ringed:
            count.bucket = bucket_of(heap[0].f, query)
        return heap_pop(heap, count, ties)
    if not stacked:
        return math.inf, math.nan, 0
    count.stacked = stacked - 1
    return read(stack, stacked - 1)


@njit(forceinline=True, fastmath={"nnan", "nsz"}, **HELPER)  # so that it takes columns in bulk
def landmark_bound(table: np.ndarray, state: Any, goal: Any, symmetric: bool) -> float:
    ahead = behind = 0.0
    for column in range(table.shape[1]):
        gap = table[goal, column] - table[state, column]
        ahead = gap if gap > ahead else ahead
        behind = gap if gap < behind else behind
    return max(ahead, -behind) if symmetric else ahead


@inlined
def priority(
    kind: Variant, layout: Layout, query: Query, state: int, goal: int, g: float, apart: Any
) -> float:
    """f of a state, which on a grid lies `apart` (rows, columns) from the goal."""
    h, rows, cols, here, there = 0.0, abs(apart[0]), abs(apart[1]), u(state), u(goal)
    if not kind.moves:
        if query.metric == EUCLIDEAN:
            x = query.points[here, 0] - query.points[there, 0]
            y = query.points[here, 1] - query.points[there, 1]
            z = query.points[here, 2] - query.points[there, 2]
            h = math.sqrt(x * x + y * y + z * z)
    elif query.metric == OCTILE:
        h = abs(rows - cols) + layout.diagonal * min(rows, cols)
    elif query.metric == MANHATTAN:
        h = float(rows + cols)
    elif query.metric == EUCLIDEAN:
        h = math.sqrt(rows * rows + cols * cols)
    h *= query.h_scale
    if kind.landmarks:
        h = max(h, landmark_bound(query.table, here, there, layout.symmetric))
    f = query.g_weight * g + query.h_weight * h
    return f if query.ties[1] else rounded(f)


@inlined
def improves(
    kind: Variant, layout: Layout, work: Workspace, count: Any, query: Query, state: int, g: float
) -> bool:
    """Is this path to `state` to go on the frontier? If so, note its cost."""
    old = work.best[u(state)]
    if not g < (old if kind.two_levels else abs(old)):
        return False
    if old == math.inf:
        work.reached[u(count.reached)] = state
        count.reached += 1
    elif not kind.two_levels and (abs(old) - g <= layout.noise * g or (query.skip and old < 0)):
        return False
    elif old < 0:
        count.reopened += 1
    else:
        count.replaced += 1  # the old node lingers, and is known by its g
    work.best[u(state)] = g
    return True


@inlined
def step(
    kind: Variant, layout: Layout, work: Workspace, count: Any, query: Query, at: Any, move: int
) -> None:
    """Try one move from the cell that is being expanded."""
    state, goal, f, g, link, exits, rows, cols, floor = at
    if not exits >> move & 1:
        return
    down, right = STEPS[u(move), 0], STEPS[u(move), 1]
    child = state + down * layout.width + right
    cost = layout.diagonal if down and right else 1.0
    if kind.terrain:
        cost *= layout.costs[u(state if layout.backwards else child)]
    g += cost
    if not improves(kind, layout, work, count, query, child, g):
        return
    if kind.two_levels:
        closer = down * rows + right * cols < 0
        put_on_two_levels(work, count, (f if closer else f + 2, g, link | child), closer, floor)
    else:
        f = priority(kind, layout, query, child, goal, g, (rows + down, cols + right))
        put(work, count, query, (f, g, link | child))


@inlined
def send_for(array: np.ndarray, row: int, offset: int = 0) -> None:
    prefetch(np.int64(array.ctypes.data) + row * array.strides[0] + offset)


@inlined
def send_for_children(
    kind: Variant, layout: Layout, work: Workspace, query: Query, state: int
) -> None:
    """A graph's neighbours lie anywhere in memory. Asked for together, they arrive together."""
    for edge in range(layout.first[u(state)], layout.first[u(state + 1)]):
        child = layout.targets[u(edge)]
        send_for(work.best, child)
        send_for(layout.first, child)
        if kind.landmarks:
            for offset in range(0, query.table.strides[0] + 63, 64):
                send_for(query.table, child, offset)
        else:
            send_for(query.points, child)


@inlined
def cell_of(layout: Layout, state: int) -> tuple[Any, Any]:
    row = np.int64(np.uint32(state) // np.uint32(layout.width))  # a short division is quicker
    return row, state - row * layout.width


@inlined
def write_path(on_grid: bool, layout: Layout, work: Workspace, start: int, link: int) -> int:
    """Fill the end of `work.path` with the path that ends in `link`. Return its length."""
    place, later_row, later_col = len(work.path), 0, 0
    while True:
        state = state_of(on_grid, layout, link)
        row, col = cell_of(layout, state)
        place -= 1
        work.path[u(place)] = state
        work.moves[u(place)] = 3 * (later_row - row) + later_col - col + 4
        if state == start:
            return len(work.path) - place
        link, later_row, later_col = work.order[u(link >> 32)], row, col


@cache
def best_first_kernel(moves: int, terrain: bool, landmarks: bool, two_levels: bool) -> Kernel:
    """The kernel for one `Variant`."""

    def search(
        layout: Layout,
        work: Workspace,
        query: Query,
        start: int,
        goal: int,
        stop_expanded: int,
        stop_generated: int,
    ) -> tuple[int, float]:
        """Begin or resume a search. Return the path's length (0 for none, or PAUSED) and cost."""
        kind, count = Variant(moves, terrain, landmarks, two_levels), work.counts[0]
        best, (goal_row, goal_col) = work.best, cell_of(layout, goal)
        if not count.heaped:  # a paused search has a node there
            row, col = cell_of(layout, start)
            f = priority(kind, layout, query, start, goal, 0.0, (row - goal_row, col - goal_col))
            link = start if moves else len(layout.targets) - 1 - start
            heap_push(work.heap, count, (f, 0.0, link), query.ties)
            best[start], work.reached[0] = 0.0, start
            count.expanded = count.reopened = count.replaced = count.max_frontier = 0
            count.generated = count.reached = 1

        length, cost = 0, math.inf
        expanded, generated, max_frontier = count.expanded, count.generated, count.max_frontier
        while True:
            f, g, link = take(kind, layout, work, count, query)
            state = state_of(moves > 0, layout, link)
            if g != best[u(state)]:
                if math.isnan(g):
                    break
                continue
            max_frontier = max(max_frontier, count.reached + count.reopened - expanded)
            work.order[u(expanded)] = link
            if state == goal:
                length, cost = write_path(moves > 0, layout, work, start, link), g
                break
            if expanded >= stop_expanded or generated >= stop_generated:
                heap_push(work.heap, count, (f, g, link), query.ties)
                length = PAUSED
                break

            if not two_levels:  # which never finds a cheaper path to an expanded state
                best[u(state)] = -g
            if moves:
                exits, (row, col) = layout.exits[u(state)], cell_of(layout, state)
                generated += EXIT_COUNTS[exits]
                rows, cols = row - goal_row, col - goal_col
                at = state, goal, f, g, expanded << 32, exits, rows, cols, count.stacked
                if moves == 4:  # written out, so that the processor predicts each by itself
                    step(kind, layout, work, count, query, at, 1)
                    step(kind, layout, work, count, query, at, 3)
                    step(kind, layout, work, count, query, at, 4)
                    step(kind, layout, work, count, query, at, 6)
                else:
                    for move in range(8):
                        step(kind, layout, work, count, query, at, move)
            else:
                send_for_children(kind, layout, work, query, state)
                for edge in range(layout.first[u(state)], layout.first[u(state + 1)]):
                    generated += 1
                    child, further = layout.targets[u(edge)], g + layout.costs[u(edge)]
                    if improves(kind, layout, work, count, query, child, further):
                        f = priority(kind, layout, query, child, goal, further, (0, 0))
                        put(work, count, query, (f, further, expanded << 32 | edge))
                        send_for(layout.targets, layout.first[u(child)])
                        send_for(layout.costs, layout.first[u(child)])
            expanded += 1

        count.expanded, count.generated, count.max_frontier = expanded, generated, max_frontier
        if length != PAUSED and goal >= 0:  # with -1 for a goal, the caller wants the distances
            if count.reached > len(best) // 4:  # then a sweep is quicker
                for place in range(len(best)):
                    best[place] = math.inf
            else:
                for place in range(count.reached):
                    best[u(work.reached[place])] = math.inf
            for slot in range(0 if two_levels else RING):
                work.filled[slot] = 0
            count.stacked = count.ringed = count.heaped = 0
        return length, cost

    return Kernel(search, "the search for large maps", **LEAN)
