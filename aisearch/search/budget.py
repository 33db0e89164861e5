"""Limits on a search's memory, nodes and time, and its progress bar."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any, Literal

from aisearch.search.problem import State
from aisearch.search.result import Result, SearchLimitError
from aisearch.support.progress import QUIET_SECONDS, progress_bar
from aisearch.support.validation import non_negative

DEFAULT_BYTES = 500_000_000
BYTES_PER_NODE = 330  # a node and its entries in the heap, the frontier and the reached table
BAR_SECONDS = 0.2
NESTS = (tuple, frozenset, list)


class Budget:
    """The limits of one search. Its clock starts when it is made.

    Leaving `with budget:` closes the progress bar.
    """

    def __init__(
        self,
        initial: State,
        /,
        max_stored: int | Literal["auto"] | None = "auto",
        max_expanded: int | None = None,
        timeout: float | None = None,
        **unknown: Any,
    ) -> None:
        if unknown:
            raise ValueError(f"This search has no option {' or '.join(map(repr, unknown))}.")
        self.auto = isinstance(max_stored, str) and max_stored == "auto"
        self.max_stored: float = (
            DEFAULT_BYTES // (BYTES_PER_NODE + state_bytes(initial))
            if self.auto
            else _limit(max_stored, "max_stored")
        )
        self.max_expanded = _limit(max_expanded, "max_expanded")
        self.timeout = _limit(timeout, "timeout")
        self.started = perf_counter()
        self.next_look = self.started + min(self.timeout, QUIET_SECONDS)
        self._bar: Any = None

    def __enter__(self) -> "Budget":
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None  # if collected in a later search, its finaliser could eat an interrupt

    @property
    def seconds(self) -> float:
        return perf_counter() - self.started

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The compiler's time counts neither in a result's seconds nor against a timeout."""
        before = perf_counter()
        yield
        waited = perf_counter() - before
        self.started += waited
        self.next_look += waited

    def check(self, result: Result, stored: int = 0) -> None:
        """Call before an expansion: raises `SearchLimitError` if there may be no more."""
        if result.expanded >= self.max_expanded:
            self._stop(result, f"reached max_expanded={self.max_expanded:,}")
        if stored > self.max_stored:
            self._stop(
                result,
                f"stored more than {self.max_stored:,} nodes, its memory budget (max_stored)",
                "ida_star needs almost no memory. " if result.duplicates else "",
            )
        if perf_counter() >= self.next_look:
            self.check_time(result)

    def check_time(self, result: Result) -> None:
        """The part of `check` that may be called in the middle of a long expansion."""
        if perf_counter() >= self.next_look:
            if self.seconds >= self.timeout:
                self._stop(result, f"reached timeout={self.timeout:g} seconds")
            self._show_progress(result)

    def _stop(self, result: Result, cause: str, advice: str = "") -> None:
        if result.duplicates == "tree":
            advice = "Tree search can go round a cycle for ever. " + advice
        if result.trace is not None:
            advice += "A trace needs memory too. " * (self.max_expanded > result.expanded)
        result.solved, result.seconds = False, self.seconds
        result.reason = (
            f"{result.algorithm} {cause}. {advice}Try a stronger heuristic, a weight above 1 "
            "if a costlier path will do, or a higher limit."
        )
        raise SearchLimitError(result)

    def _show_progress(self, result: Result) -> None:
        if self._bar is None:
            self._bar = progress_bar(result.algorithm, unit=" nodes", unit_scale=True, delay=0)
        self._bar.update(result.generated - self._bar.n)
        self.next_look = min(perf_counter() + BAR_SECONDS, self.started + self.timeout)


def state_bytes(state: State, depth: int = 3) -> int:
    """About the memory of a state, with the rows or sets inside it."""
    size = sys.getsizeof(state)
    for part in state if isinstance(state, NESTS) else getattr(state, "__dict__", {}).values():
        if isinstance(part, NESTS) and depth:
            size += state_bytes(part, depth - 1)
    return size


def _limit(value: Any, name: str) -> float:
    return math.inf if value is None else non_negative(value, name)
