"""The trace of a compiled search: its order as arrays, and its steps on demand."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from aisearch.search.budget import Budget
from aisearch.search.builtin import BestFirstJob
from aisearch.search.monitor import Monitor
from aisearch.search.problem import State
from aisearch.search.result import SearchLimitError
from aisearch.search.trace import Step, Trace


class States(Sequence[State]):
    """Many states of a map, kept as their numbers. `np.asarray` takes a grid's without a loop."""

    def __init__(self, map: Any, numbers: np.ndarray) -> None:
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

    def __init__(self, job: BestFirstJob, monitor: Monitor, order: Any, reached: Any) -> None:
        super().__init__(monitor.problem, monitor.result.algorithm, "best_first", **job._asdict())
        self._monitor, self.h, map = monitor, monitor.h, monitor.problem.map
        self._order, self._reached = States(map, order), States(map, reached)

    @property
    def order(self) -> States:
        return self._order

    @property
    def reached(self) -> States:
        return self._reached

    @cached_property
    def steps(self) -> list[Step]:
        stored: Any = "auto" if self._monitor.budget.auto else None
        try:
            replay = self._monitor.run_again(Budget(self.problem.initial, stored, len(self.order)))
        except SearchLimitError as stop:
            if stop.result.expanded < len(self.order):
                raise
            replay = stop.result
        assert replay.trace is not None
        return replay.trace.steps

    def __len__(self) -> int:
        return 1 + len(self.order) + self._monitor.result.solved
