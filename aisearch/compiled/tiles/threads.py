"""One iteration of compiled IDA*, cut into short slices that threads share.

Slices may run in any order, but they are reported in depth-first order. So the first goal and the
counts are those of a single thread, and the caller can stop after any slice.
"""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from math import ceil
from threading import Condition, Lock
from time import perf_counter

import numpy as np
from numba import config

from aisearch.compiled.tiles import kernel
from aisearch.compiled.tiles.board_tables import Endgame, Transpositions
from aisearch.compiled.tiles.kernel import FOUND, H_VALUES, TABLE_FULL, WORDS
from aisearch.compiled.tiles.wiring import Wiring

# The cores that this process may use. joblib lowers it in its workers.
THREADS = config.NUMBA_NUM_THREADS
SLICE_SECONDS = 0.01
LEAST_QUOTA = 2500  # expansions in a slice
SHARED_AFTER = 4000  # expansions; a shorter search loses more to hand-overs than it gains
SHARES = 8 * THREADS  # a slice is this small a part of the work so far, since it may be wasted


@dataclass(eq=False, slots=True)
class Slice:
    """Some work done, in which a child counts as generated once its parent is expanded."""

    status: int
    expanded: int
    generated: int
    deepest: int  # the greatest g expanded
    path: np.ndarray  # the boards down to the goal, or to the node that is next


class _Branches:
    """Nodes still to be searched, with the path that they hang from."""

    def __init__(self, depth: int, memo_width: int) -> None:
        self.stack = np.empty(3 * depth + 8, np.int64)
        self.memos = np.empty((depth + 2, 16, memo_width), np.int64)
        self.ceilings = np.empty(depth + 1, np.int64)
        self.boards = np.empty((depth + 2) * WORDS, np.int64)
        self.depth, self.top = depth, 1

    def shed(self) -> "_Branches":
        """Give away the node at the bottom of the stack, which would be searched last."""
        last = _Branches(self.depth, self.memos.shape[2])
        g = self.stack[0] >> kernel.G_SHIFT
        last.stack[0], last.memos[g + 1] = self.stack[0], self.memos[g + 1]
        last.boards[: (g + 1) * WORDS] = self.boards[: (g + 1) * WORDS]
        self.top -= 1
        self.stack[: self.top] = self.stack[1 : self.top + 1]
        return last


class _Crew:
    """Threads that take the earliest branches left, so that little is done past the goal."""

    def __init__(self, branches: _Branches, run: Callable[[_Branches], Slice]) -> None:
        self.run = run
        self.line: list[_Branches | Slice] = [branches]  # in depth-first order
        self.taken: set[_Branches] = set()
        self.change = Condition()

    def slices(self) -> Iterator[Slice]:
        """Work alongside the helpers, and report each slice once all before it are done."""
        with ThreadPoolExecutor(THREADS - 1) as pool:
            try:
                helpers = [pool.submit(self._help) for _ in range(THREADS - 1)]
                while self.line:
                    if isinstance(first := self.line[0], Slice):
                        with self.change:
                            del self.line[0]
                        yield first
                    elif not self._work():
                        for helper in filter(Future.done, helpers):
                            helper.result()  # raises what the helper raised
            finally:
                with self.change:
                    self.line.clear()
                    self.change.notify_all()

    def _help(self) -> None:
        while self.line:
            self._work()

    def _work(self) -> bool:
        """Run one slice if there is one to take, or else wait for a change."""
        with self.change:
            free = (job for job in self.line if type(job) is _Branches and job not in self.taken)
            branches = next(free, None)
            if branches is None:
                self.change.wait(SLICE_SECONDS if self.line else 0)
                return False
            self.taken.add(branches)
        done = self.run(branches)
        with self.change:
            self.taken.remove(branches)
            if branches in self.line:
                at = self.line.index(branches)
                if done.status == FOUND:
                    self.line[at:] = [done]
                else:
                    rest = [branches, branches.shed()] if branches.top > 1 else [branches]
                    self.line[at : at + 1] = [done, *rest] if branches.top else [done]
            self.change.notify_all()
        return True


class TileSearch:
    """What the iterations of one search share."""

    def __init__(self, wiring: Wiring, weight: float, transpositions: Transpositions) -> None:
        self.wiring, self.transpositions = wiring, transpositions
        self.weighted = weight * np.arange(H_VALUES, dtype=float)
        self.endgame = np.zeros((1, 1), np.int64), np.zeros(1, np.uint8), -2, np.zeros(2, np.uint8)
        self.iteration = self.expanded = 0
        self.longest: float = LEAST_QUOTA  # the expansions that fill SLICE_SECONDS
        self.within = self.next_bound = np.inf
        self.lock = Lock()

    def use(self, endgame: Endgame, beyond_even: int, beyond_odd: int) -> None:
        """Consult a database. A board outside it gets one of two estimates, by its g."""
        beyond = np.array([beyond_even, beyond_odd], np.uint8)
        self.endgame = endgame.keys, endgame.distances, endgame.depth, beyond

    def load_kernels(self, hashing: bool) -> None:
        """Get the compiler's work done, by searching nothing."""
        if not kernel.explore.compiled.overloads:
            nothing = _Branches(0, len(self.wiring.memo))
            nothing.top = 0
            self._run(nothing)
        if hashing:
            none = np.zeros(0, np.int64)
            kernel.locate(self.transpositions.keys, none, none, False)

    def iterate(
        self, within: float, max_depth: float, max_expanded: float
    ) -> Generator[Slice, None, None]:
        """Search the nodes whose f is `within` the bound, and leave `next_bound` set.

        At either limit the search stands still, so the caller must stop it.
        """
        self.within, self.next_bound = within, np.inf
        self.iteration += 1
        wiring = self.wiring
        branches = _Branches(int(min(within + 1, max_depth)), len(wiring.memo))
        branches.stack[0] = wiring.h << kernel.H_SHIFT | wiring.first_move
        branches.memos[0, 0], branches.boards[:WORDS] = wiring.memo, wiring.start
        # Where a limit bites, and what a transposition table holds, depends on the order of work.
        alone = self.transpositions.size or max_expanded < np.inf or max_depth < within + 1
        while branches.top:
            done = self._run(branches, max_expanded)
            max_expanded -= done.expanded
            yield done
            if done.status == TABLE_FULL:
                self.transpositions.make_room()
            elif branches.top and THREADS > 1 and not alone and self.expanded > SHARED_AFTER:
                yield from _Crew(branches, self._run).slices()
                return

    def _run(self, branches: _Branches, most: float = np.inf) -> Slice:
        quota = ceil(min(most, self.longest, max(LEAST_QUOTA, self.expanded // SHARES)))
        table, boards, started = self.transpositions, branches.boards, perf_counter()
        cells = boards.view(np.uint8)
        status, branches.top, g, expanded, generated, deepest, next_bound, table.room = (
            kernel.explore(
                branches.stack, branches.memos.ravel(), boards, cells, branches.ceilings,
                branches.top, self.within, self.next_bound, quota, branches.depth,
                *self.wiring.arrays, self.weighted, *self.endgame,
                table.keys, table.values, table.horizon, table.room, self.iteration,
            )
        )  # fmt: skip
        with self.lock:
            self.next_bound = min(self.next_bound, next_bound)
            self.expanded += expanded
            if expanded == quota > 0:
                self.longest = quota * SLICE_SECONDS / max(perf_counter() - started, 1e-6)
        path = cells.reshape(-1, 8 * WORDS)[1 : g + 2, : self.wiring.cells].copy()
        return Slice(status, expanded, generated, deepest, path)
