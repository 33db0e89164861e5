"""Running the best-first kernel on a map, in slices, so that budgets and the stop button work."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from time import perf_counter
from typing import Any

import numpy as np

from aisearch.compiled.maps.arrays import (
    LOW_HALF,
    MANHATTAN,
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
from aisearch.domains.maps import Guide, Map
from aisearch.search.budget import Budget
from aisearch.search.problem import State
from aisearch.search.request import Request
from aisearch.search.result import NO_PATH, Result, SearchLimitError
from aisearch.search.trace import TIE_SIGNS, Step, Trace

SLICE = 1 << 19  # nodes generated between two looks at the budget: a few hundredths of a second
AUTO_STORED = 30_000_000  # the kernel's nodes are small; a larger map may store all its edges


@cache
def _machine_code(*variant: Any) -> Any:
    """A kernel, loaded. Called directly, it takes its types on trust, which saves microseconds.

    So every array must be C-contiguous, with the dtype that `map_arrays` gives it.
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
        # Without terrain, A* never reopens on a grid; so on a small one it ends within a slice.
        self.quick = bool(moves) and not self.terrain and self.edges < SLICE
        self._quick_plan: tuple[Any, Query] | None = None

    def search(self, request: Request, guide: Guide, start: int, goal: int) -> Result:
        """What the readable loop would return, or raise."""
        budget, asked = request.budget, perf_counter()
        kernel, query = self._plan(guide, request.weight, request.tie_break, request.duplicates)
        waited = perf_counter() - asked  # the compiler's time is not the search's
        budget.started += waited
        budget.next_look += waited
        limited = not (budget.auto and budget.max_expanded == budget.timeout == math.inf)
        if budget.auto:
            budget.max_stored = max(AUTO_STORED, self.edges + 1)

        result = Result(request.algorithm, request.problem, duplicates=request.duplicates)
        work, stops = self._borrow(), (0 if limited else self.size, self.slice)
        while True:
            length, cost = kernel(self.layout, work, query, start, goal, *stops)
            self._fill(result, work, length, cost)
            if length != PAUSED:
                break
            room = self._check(request, result, work)
            work = self._with_room(work)
            stops = (
                math.ceil(min(len(work.order) - 1, budget.max_expanded)),
                result.generated + int(min(self.slice, room + 1)),
            )
        if request.trace:
            result.trace = self._trace(request, result, work)
        self.spare.append(work)  # not after an error, which leaves it half used
        return result

    def quick_astar(self, algorithm: str, route: Any, start: int, goal: int) -> Result:
        """`search` with every default, where `quick` says that no budget can run out."""
        if self._quick_plan is None:
            self._quick_plan = self._plan(route.h.form, 1, "high_g", "reopen")
        (kernel, query), started = self._quick_plan, perf_counter()
        result, work = Result(algorithm, route), self._borrow()
        length, cost = kernel(self.layout, work, query, start, goal, self.size, self.slice + 1)
        self._fill(result, work, length, cost)
        self.spare.append(work)
        result.duplicates, result.seconds = "reopen", perf_counter() - started
        return result

    def distances(self, source: int) -> np.ndarray:
        """The cost of the cheapest path from `source` to every state; infinite with none."""
        kernel = _machine_code(self.moves, self.terrain, False, False)
        query, work, stop = Query(self.per_unit, skip=True), self._borrow(), self.slice
        while kernel(self.layout, work, query, source, -1, self.size, stop)[0] == PAUSED:
            work, stop = self._with_room(work), work.counts["generated"].item() + self.slice
        return np.abs(work.best, out=work.best)

    def _plan(
        self, guide: Guide, weight: float, tie_break: str, duplicates: str
    ) -> tuple[Any, Query]:
        _, _, metric, scale, points, table = guide
        plain_grid = self.moves == 4 and not self.terrain and table is None
        two_levels = plain_grid and (metric, weight, tie_break) == (MANHATTAN, 1, "high_g")
        return _machine_code(self.moves, self.terrain, table is not None, two_levels), Query(
            per_unit=0.5 if two_levels else self.per_unit / min(1 + weight, 4),
            sign=float(TIE_SIGNS[tie_break]),
            skip=duplicates == "skip",
            g_weight=0.0 if weight == math.inf else 1.0,
            h_weight=1.0 if weight == math.inf else float(weight),
            metric=metric,
            h_scale=scale,
            points=UNUSED if points is None else points,
            table=UNUSED if table is None else table,
        )

    def _borrow(self) -> Workspace:
        try:
            return self.spare.pop()
        except IndexError:
            return self._with_room(workspace(self.size))

    def _fill(self, result: Result, work: Workspace, length: int, cost: float) -> None:
        counts = work.counts.item()
        result.expanded, result.generated, result.reopened, result.max_frontier = counts[:4]
        if length > 0:
            path, moves = work.path[-length:], work.moves[self.size - length : -1]
            result.path, result.actions = result.problem.map.read_path(path, moves)
            result.solved, result.cost = True, cost if self.layout.noise else int(cost)
        elif length != PAUSED:
            result.reason = NO_PATH

    def _check(self, request: Request, result: Result, work: Workspace) -> float:
        """Stop if the budget is spent. Return how many more nodes may be stored."""
        count = work.counts[0]
        stored = int(count["reached"] + count["reopened"] + count["replaced"])
        if request.trace and not request.budget.auto:
            stored = result.generated  # as in the readable loop, whose trace keeps them all
        try:
            request.budget.check(result, stored)
        except SearchLimitError:
            result.trace = self._trace(request, result, work) if request.trace else None
            raise
        return request.budget.max_stored - stored

    def _trace(self, request: Request, result: Result, work: Workspace) -> "CompiledTrace":
        order = work.order[: result.expanded] & LOW_HALF
        reached = work.reached[: work.counts["reached"].item()].copy()
        order = order if self.moves else self.layout.targets[order]
        return CompiledTrace(request, result, order, reached)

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


class States(Sequence[State]):
    """Many states of a map, kept as their numbers. `np.asarray` takes a grid's without a loop."""

    def __init__(self, map: Map, numbers: np.ndarray) -> None:
        self.map, self.numbers = map, numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return States(self.map, self.numbers[index])
        return self.map.state(self.numbers.item(index))

    def __iter__(self) -> Iterator[State]:
        return map(self.map.state, self.numbers.tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | States) and list(self) == list(other)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        states = np.transpose(self.map.state(self.numbers)) if self.map.moves else list(self)
        return np.asarray(states, dtype)

    def __repr__(self) -> str:
        return f"<{len(self):,} states>"


class CompiledTrace(Trace):
    """The order of a compiled search. Its steps, if asked for, come from the readable loop."""

    def __init__(self, request: Request, result: Result, order: Any, reached: Any) -> None:
        super().__init__(
            request.problem,
            request.algorithm,
            "best_first",
            weight=request.weight,
            tie_break=request.tie_break,
            duplicates=request.duplicates,
        )
        self._request, self._solved = request, result.solved
        self._order = States(request.problem.map, order)
        self._reached = States(request.problem.map, reached)

    @property
    def order(self) -> States:
        return self._order

    @property
    def reached(self) -> States:
        return self._reached

    @property
    def steps(self) -> list[Step]:
        if not self._steps:
            given = self._request.budget
            budget = Budget(self.problem.initial, "auto" if given.auto else None, len(self.order))
            try:
                with budget:
                    replay = self._request.readable(replace(self._request, budget=budget))
            except SearchLimitError as stop:
                if stop.result is None or stop.result.expanded < len(self.order):
                    raise
                replay = stop.result
            assert replay.trace is not None
            self._steps = replay.trace.steps
        return self._steps

    def __len__(self) -> int:
        return 1 + len(self.order) + self._solved
