"""Running the best-first kernel on a map, in slices, so that budgets and the stop button work."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from aisearch.domains.maps import Guide, Map
from aisearch.kernels.best_first import best_first_kernel
from aisearch.kernels.map_arrays import (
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
from aisearch.search.budget import Budget
from aisearch.search.problem import State
from aisearch.search.request import Request
from aisearch.search.result import NO_PATH, Result, SearchLimitError
from aisearch.search.trace import TIE_SIGNS, Step, Trace

SLICE = 1 << 19  # nodes generated between two looks at the budget: a few hundredths of a second
AUTO_STORED = 30_000_000  # the kernel's nodes are small; a larger map may store all its edges


_loaded: dict[tuple[int, bool, bool, bool], Any] = {}


def _load(variant: tuple[int, bool, bool, bool], budget: Budget) -> Any:
    """A kernel's machine code. Called directly, it takes the types on trust, which saves 3 µs.

    So every array must be C-contiguous, with the dtype that `map_arrays` gives it.
    """
    started, kernel = perf_counter(), best_first_kernel(*variant)
    one_state = Layout(targets=np.zeros(1, np.int32))
    work = workspace(1)._replace(heap=np.empty(1, NODE))
    kernel(one_state, work, Query(0, 0, 1.0), 0, 0)
    _loaded[variant] = kernel.compiled.get_overload(kernel.compiled.signatures[0])
    waited = perf_counter() - started  # the compiler's time is not the search's
    budget.started += waited
    budget.next_look += waited
    return _loaded[variant]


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

    def search(self, request: Request, guide: Guide, start: int, goal: int) -> Result:
        """What the readable loop would return, or raise."""
        route, weight = request.problem, request.weight
        _, _, metric, scale, points, table = guide
        sign = float(TIE_SIGNS[request.tie_break])
        two_levels = (
            self.moves == 4
            and metric == MANHATTAN
            and weight == 1
            and sign < 0
            and table is None
            and not self.terrain
        )
        query = Query(
            start,
            goal,
            0.5 if two_levels else self.per_unit / min(1 + weight, 4),
            sign,
            request.duplicates == "skip",
            0.0 if weight == math.inf else 1.0,
            1.0 if weight == math.inf else float(weight),
            metric,
            scale,
            UNUSED if points is None else points,
            UNUSED if table is None else table,
        )
        variant = self.moves, self.terrain, table is not None, two_levels
        result = Result(request.algorithm, route, duplicates=request.duplicates)
        budget = request.budget
        if budget.auto:
            budget.max_stored = max(AUTO_STORED, self.edges + 1)
        kernel = _loaded.get(variant) or _load(variant, budget)
        try:
            work = self.spare.pop()
        except IndexError:
            work = self._with_room(workspace(self.size))

        limited = not (budget.auto and budget.max_expanded == budget.timeout == math.inf)
        stop_expanded, stop_generated = 0 if limited else self.size, self.slice
        while True:
            length, cost = kernel(self.layout, work, query, stop_expanded, stop_generated)
            counts = work.counts.item()
            result.expanded, result.generated, result.reopened, result.max_frontier = counts[:4]
            if length != PAUSED:
                break
            room = self._check(request, result, work)
            work = self._with_room(work)
            stop_expanded = math.ceil(min(len(work.order) - 1, budget.max_expanded))
            stop_generated = result.generated + int(min(self.slice, room + 1))

        if length:
            path, moves = work.path[-length:], work.moves[self.size - length : -1]
            result.path, result.actions = route.map.read_path(path, moves)
            result.solved, result.cost = True, cost if self.layout.noise else int(cost)
        else:
            result.reason = NO_PATH
        if request.trace:
            result.trace = self._trace(request, result, work)
        self.spare.append(work)  # not after an error, which leaves it half used
        return result

    def distances(self, source: int) -> np.ndarray:
        """The cost of the cheapest path from `source` to every state; infinite with none."""
        kernel = best_first_kernel(self.moves, self.terrain, False, False)
        query = Query(source, -1, self.per_unit, skip=True)
        work, stop = self._with_room(workspace(self.size)), self.slice
        while kernel(self.layout, work, query, self.size, stop)[0] == PAUSED:
            work, stop = self._with_room(work), work.counts["generated"].item() + self.slice
        return np.abs(work.best, out=work.best)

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
