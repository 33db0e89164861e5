"""One iteration of compiled IDA*, cut into short slices that threads share.

Slices may run in any order, but they are reported in depth-first order. So the first goal and the
counts are those of a single thread, and the caller can stop after any slice.
"""

from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from math import ceil
from threading import Lock
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numba import config

from aisearch.kernels import tile_search
from aisearch.kernels.board_tables import Endgame, Transpositions
from aisearch.kernels.tile_search import FOUND, H_VALUES, PAUSED, TABLE_FULL, WORDS
from aisearch.kernels.tile_wiring import Wiring

THREADS = config.NUMBA_NUM_THREADS  # the cores that this process may use
SLICE_SECONDS = 0.01
FIRST_QUOTA = 1 << 14  # expansions in a slice; doubled until a slice is long enough


class Slice(NamedTuple):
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
        self.memos = np.empty((len(self.stack) + 1, memo_width), np.int64)
        self.boards = np.empty((depth + 2) * WORDS, np.int64)
        self.depth, self.top = depth, 1

    def shed(self) -> "_Branches":
        """Give away the node at the bottom of the stack, which would be searched last."""
        last = _Branches(self.depth, self.memos.shape[1])
        last.stack[0], last.memos[0] = self.stack[0], self.memos[0]
        above = ((self.stack[0] >> tile_search.G_SHIFT) + 1) * WORDS
        last.boards[:above] = self.boards[:above]
        self.top -= 1
        self.stack[: self.top] = self.stack[1 : self.top + 1]
        self.memos[: self.top] = self.memos[1 : self.top + 1]
        return last


@dataclass(eq=False)
class _Job:
    branches: _Branches | None  # until its slice has run
    running: Future[Slice] | None = None
    done: Slice | None = None


class TileSearch:
    """What the iterations of one search share."""

    def __init__(self, wiring: Wiring, weight: float, transpositions: Transpositions) -> None:
        self.wiring, self.transpositions = wiring, transpositions
        self.weighted = weight * np.arange(H_VALUES, dtype=float)
        self.weighted[H_VALUES // 2 :] = np.inf
        self.endgame = np.zeros((1, 1), np.int64), np.zeros(1, np.uint8), -2, np.zeros(2, np.uint8)
        self.quota, self.iteration = FIRST_QUOTA, 0
        self.within = self.next_bound = np.inf
        self.lock = Lock()

    def use(self, endgame: Endgame, beyond_even: int, beyond_odd: int) -> None:
        """Consult a database. A board outside it gets one of two estimates, by its g."""
        beyond = np.array([beyond_even, beyond_odd], np.uint8)
        self.endgame = endgame.keys, endgame.distances, endgame.depth, beyond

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
        branches.stack[0] = wiring.h << tile_search.H_SHIFT | wiring.first_move
        branches.memos[0], branches.boards[:WORDS] = wiring.memo, wiring.start
        # Where a limit bites, and what a transposition table holds, depends on the order of work.
        alone = self.transpositions.size or max_expanded < np.inf or max_depth < within + 1
        while branches.top:
            done = self._run(branches, ceil(min(self.quota, max_expanded)))
            max_expanded -= done.expanded
            yield done
            if done.status == TABLE_FULL:
                self.transpositions.make_room()
            elif branches.top and THREADS > 1 and not alone:
                yield from self._share(branches)
                return

    def _share(self, branches: _Branches) -> Iterator[Slice]:
        """Idle threads take the earliest jobs, so little is done past the goal."""
        jobs, busy = [_Job(branches)], {}
        with ThreadPoolExecutor(THREADS) as pool:
            while jobs:
                for job in jobs:
                    if len(busy) > THREADS:  # one waits in line, so that no thread has to
                        break
                    if job.branches and not job.running:
                        job.running = pool.submit(self._run, job.branches, self.quota)
                        busy[job.running] = job
                for future in wait(busy, return_when=FIRST_COMPLETED).done:
                    job = busy.pop(future)
                    job.done, rest, job.branches = future.result(), job.branches, None
                    if job not in jobs or rest is None:
                        continue
                    after = jobs.index(job) + 1
                    if job.done.status == FOUND:
                        del jobs[after:]
                    elif job.done.status == PAUSED:
                        parts = [rest, rest.shed()] if rest.top > 1 else [rest]
                        jobs[after:after] = map(_Job, parts)
                while jobs and (done := jobs[0].done):
                    del jobs[0]
                    yield done

    def _run(self, branches: _Branches, quota: int) -> Slice:
        table, boards, started = self.transpositions, branches.boards, perf_counter()
        cells = boards.view(np.uint8)
        status, branches.top, g, expanded, generated, deepest, next_bound, table.room = (
            tile_search.explore(
                branches.stack, branches.memos, boards, cells, branches.top,
                self.within, self.next_bound, quota, branches.depth,
                *self.wiring.arrays, self.weighted, *self.endgame,
                table.keys, table.values, table.horizon, table.room, self.iteration,
            )
        )  # fmt: skip
        with self.lock:
            self.next_bound = min(self.next_bound, next_bound)
        if expanded == self.quota and perf_counter() - started < SLICE_SECONDS / 2:
            self.quota = 2 * expanded
        path = cells.reshape(-1, 8 * WORDS)[1 : g + 2, : self.wiring.cells].copy()
        return Slice(status, expanded, generated, deepest, path)
