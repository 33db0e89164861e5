"""Running the best-first kernel on a map, in slices, so that budgets and the stop button work."""

import math
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np

from aisearch.compiled.forms import EUCLIDEAN, MANHATTAN, NO_METRIC, Distance, LandmarkTable
from aisearch.compiled.maps.arrays import (
    LOW_HALF,
    NODE,
    PAUSED,
    RING,
    UNUSED,
    Layout,
    Query,
    Workspace,
    workspace,
)
from aisearch.compiled.maps.kernel import best_first_kernel
from aisearch.compiled.maps.trace import CompiledTrace
from aisearch.search.builtin import BestFirstJob
from aisearch.search.monitor import Monitor
from aisearch.search.result import NO_PATH, Result, SearchLimitError
from aisearch.search.trace import TIE_SIGNS

SLICE = 1 << 19  # nodes generated between two looks at the budget: a few hundredths of a second
AUTO_STORED = 30_000_000  # the kernel's nodes are small; a larger map may store all its edges
TABLED_CELLS = 512 * 512
BOX = np.fromiter(product((-1, 0, 1), repeat=2), object)  # the moves, by their place round a cell


@cache
def _machine_code(*variant: Any) -> Any:
    """A kernel, loaded. Called directly, it takes its types on trust, which saves microseconds.

    So every array must be C-contiguous, with the dtype that `arrays` gives it.
    """
    kernel, one_state = best_first_kernel(*variant), Layout(targets=np.zeros(1, np.int32))
    kernel(one_state, workspace(1)._replace(heap=np.empty(1, NODE)), Query(1.0), 0, 0, 0, 0)
    return kernel.compiled.get_overload(kernel.compiled.signatures[0])


class Engine:
    """A map's arrays, and the memory of its searches. Each running search has its own."""

    def __init__(self, layout: Layout, size: int, moves: int) -> None:
        self.layout, self.size, self.moves = layout, size, moves
        self.terrain = bool(moves and len(layout.costs))
        self.degree = moves or int(np.diff(layout.first).max())
        self.edges = size * moves or len(layout.costs)
        self.slice = min(SLICE, self.edges + 1)
        sample = layout.costs[:: len(layout.costs) // 1000 + 1]
        sample = sample[(sample > 1e-100) & (sample < 1e100)]
        # The ring of buckets spans four typical moves. Any other span is right too, but slower.
        self.per_unit = RING / 4 / (float(np.median(sample)) if len(sample) else 1)
        self.spare: list[Workspace] = []
        self._last_plan: tuple[Any, Any, Query] | None = None

    def search(
        self,
        job: BestFirstJob,
        monitor: Monitor,
        distance: Distance | None,
        landmarks: LandmarkTable | None,
    ) -> Result:
        """What the readable loop would return, or raise."""
        route, budget, result = monitor.problem, monitor.budget, monitor.result
        key = job, distance and distance.metric, landmarks and id(landmarks.table)
        if (plan := self._last_plan) is None or plan[0] != key:
            with budget.paused():
                plan = self._last_plan = key, *self._plan(job, distance, landmarks)
        _, kernel, query = plan
        limited = not (budget.auto and budget.max_expanded == budget.timeout == math.inf)
        if budget.auto:
            budget.max_stored = max(AUTO_STORED, self.edges + 1)

        result.duplicates = job.duplicates
        start, goal = route.map.number(route.initial), route.map.number(route.goal)
        work, stops = self._borrow(), (0 if limited else self.size, self.slice)
        while True:
            length, cost = kernel(self.layout, work, query, start, goal, *stops)
            counts = work.counts.item()
            result.expanded, result.generated, result.reopened, result.max_frontier = counts[:4]
            if length != PAUSED:
                break
            room = self._check(job, monitor, work)
            work = self._with_room(work)
            stops = (
                math.ceil(min(len(work.order) - 1, budget.max_expanded)),
                result.generated + int(min(self.slice, room + 1)),
            )
        if length:
            self._read_path(result, work, length)
            result.solved, result.cost = True, cost if self.layout.noise else int(cost)
        else:
            result.reason = NO_PATH
        if monitor.traced:
            result.trace = self._trace(job, monitor, work)
        self.spare.append(work)  # not after an error, which leaves it half used
        return result

    def distances(self, source: int) -> np.ndarray:
        """The cost of the cheapest path from `source` to every state; infinite with none."""
        kernel = _machine_code(self.moves, self.terrain, False, False)
        query, work, stop = Query(self.per_unit, skip=True), self._borrow(), self.slice
        while kernel(self.layout, work, query, source, -1, self.size, stop)[0] == PAUSED:
            work, stop = self._with_room(work), work.counts["generated"].item() + self.slice
        return np.abs(work.best, out=work.best)

    def _plan(
        self, job: BestFirstJob, distance: Distance | None, landmarks: LandmarkTable | None
    ) -> tuple[Any, Query]:
        weight, distance = job.weight, distance or Distance(None, NO_METRIC, 0.0)
        plain_grid = bool(self.moves) and not self.terrain and not landmarks
        exact = plain_grid and distance.metric != EUCLIDEAN and weight in (0, 1, math.inf)
        two_levels = exact and (self.moves, distance.metric, *job[:2]) == (
            4,
            MANHATTAN,
            1,
            "high_g",
        )
        return _machine_code(self.moves, self.terrain, bool(landmarks), two_levels), Query(
            per_unit=0.5 if two_levels else self.per_unit / min(1 + weight, 4),
            ties=(float(TIE_SIGNS[job.tie_break]), exact),
            skip=job.duplicates == "skip",
            g_weight=0.0 if weight == math.inf else 1.0,
            h_weight=1.0 if weight == math.inf else float(weight),
            metric=distance.metric,
            h_scale=distance.scale,
            points=UNUSED if distance.points is None else distance.points,
            table=landmarks.table if landmarks else UNUSED,
        )

    def _borrow(self) -> Workspace:
        try:
            return self.spare.pop()
        except IndexError:
            return self._with_room(workspace(self.size))

    def _read_path(self, result: Result, work: Workspace, length: int) -> None:
        roads, path = result.problem.map, work.path[-length:]
        if self.moves and self.size <= TABLED_CELLS:
            result.path = _cells(roads.shape).take(path).tolist()
        else:
            state = roads.state if self.moves else roads.names.__getitem__
            result.path = list(map(state, path.tolist()))
        moves = work.moves[self.size - length : -1]
        result.actions = BOX.take(moves).tolist() if self.moves else result.path[1:]

    def _check(self, job: BestFirstJob, monitor: Monitor, work: Workspace) -> float:
        """Stop if the budget is spent. Return how many more nodes may be stored."""
        count, budget, result = work.counts[0], monitor.budget, monitor.result
        stored = int(count["reached"] + count["reopened"] + count["replaced"])
        if monitor.traced and not budget.auto:
            stored = result.generated  # as in the readable loop, whose trace keeps them all
        try:
            budget.check(result, stored)
        except SearchLimitError:
            result.trace = self._trace(job, monitor, work) if monitor.traced else None
            raise
        return budget.max_stored - stored

    def _trace(self, job: BestFirstJob, monitor: Monitor, work: Workspace) -> CompiledTrace:
        order = work.order[: monitor.result.expanded] & LOW_HALF
        order = order if self.moves else self.layout.targets[order]
        reached = work.reached[: work.counts["reached"].item()].copy()
        return CompiledTrace(job, monitor, order, reached)

    def _with_room(self, work: Workspace) -> Workspace:
        """The same memory, enlarged if the next slice could overrun it."""
        expanded, *_, stacked, ringed, heaped, _ = work.counts.item()
        most = stacked + heaped + ringed + self.slice + self.degree + 2
        if len(work.heap) < most:
            heap = np.empty(2 * most, NODE)
            heap[:heaped] = work.heap[:heaped]
            work = work._replace(heap=heap)
        if expanded + 1 >= len(work.order):  # only by reopening
            work = work._replace(order=np.concatenate([work.order, work.order]))
        return work


@lru_cache(maxsize=2)
def _cells(shape: tuple[int, ...]) -> np.ndarray:
    """Every cell, ready made: making a path's tuples can take longer than finding it."""
    return np.fromiter(product(*map(range, shape)), object)
