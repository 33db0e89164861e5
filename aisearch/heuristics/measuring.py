"""Costs and estimates of many states at once."""

import math
from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from aisearch.search.heuristic import Heuristic
from aisearch.search.problem import State
from aisearch.support.progress import progress_bar
from aisearch.support.validation import non_negative
from aisearch.support.wording import label

TOLERANCE = 1e-9  # wider than a search's, since h* sums the rounding of a whole path
WHOLE_FLOATS = 2**53  # floats hold every whole number below this
BATCH = 1024


def number_array(numbers: Sequence[Any], exact: bool = False) -> np.ndarray:
    """Floats, unless they would round fractions, or huge integers and their sums."""
    kinds = set(map(type, numbers))
    if not exact and kinds <= {int, float}:
        whole = numbers if kinds == {int} else (n for n in numbers if type(n) is int)
        if sum(whole) < WHOLE_FLOATS:
            return np.array(numbers, dtype=float)
    return np.array(numbers, dtype=object)


def plain(number: Any) -> Any:
    """An array's entry as Python would write it: 3, not np.float64(3.0)."""
    if not isinstance(number, float):
        return number
    return int(number) if number < WHOLE_FLOATS and number.is_integer() else float(number)


def exceeds(values: np.ndarray, limits: np.ndarray, unit: float = 0) -> np.ndarray:
    """Where a value is above its limit by more than the rounding of floats.

    Near zero, rounding is judged against `unit`, the cost of the cheapest move.

    >>> exceeds(np.array([0.1 + 0.2, 1e15 + 1, math.inf]), np.array([0.3, 1e15, math.inf])).tolist()
    [False, True, False]
    """
    above = values > limits
    gaps, sizes = values[above] - limits[above], np.maximum(limits[above], unit)
    if gaps.dtype == object:
        rounded = np.array([isinstance(gap, float) for gap in gaps], dtype=bool)
    else:
        rounded = (gaps != np.floor(gaps)) | (sizes >= WHOLE_FLOATS)
    above[above] = ~rounded | (gaps > TOLERANCE * sizes)
    return above


def distances(
    sources: np.ndarray, targets: np.ndarray, costs: np.ndarray, origins: np.ndarray
) -> np.ndarray:
    """The cost to each state from the nearest of those where `origins` is true."""
    count, starts = len(origins), np.flatnonzero(origins)
    if not len(starts):
        return np.full(count, math.inf)
    if costs.dtype != object:
        # In a sparse matrix a stored zero is an edge that costs nothing.
        matrix = csr_array((costs, (sources, targets)), shape=(count, count))
        return dijkstra(matrix, indices=starts, min_only=True)
    graph = nx.empty_graph(count, nx.DiGraph)  # slower, but it adds numbers of any type exactly
    graph.add_weighted_edges_from(zip(sources.tolist(), targets.tolist(), costs, strict=True))
    found = nx.multi_source_dijkstra_path_length(graph, starts.tolist())
    return np.array([found.get(state, math.inf) for state in range(count)], dtype=object)


def explained(h: Heuristic, problem: Any) -> Heuristic:
    """`h`, but whatever goes wrong in it is a ValueError that names the state."""

    def estimate(state: State) -> float:
        try:
            value = h.estimate(state)
        except MemoryError:
            raise
        except Exception as error:
            raise ValueError(
                f"The heuristic ({h.name}) failed on {label(problem, state)}. "
                f"{type(error).__name__}: {error}"
            ) from error
        if (type(value) is int or type(value) is float) and value >= 0:
            return value
        return non_negative(value, f"The heuristic's value for {label(problem, state)}")

    return Heuristic(estimate, h.name)


def estimates(h: Heuristic, problem: Any, states: list[State], exact: bool) -> np.ndarray:
    """The value of `h` at each state."""
    estimate = explained(h, problem).estimate
    values: list[float] = []
    with progress_bar("Estimating", total=len(states), unit=" states") as bar:
        for first in range(0, len(states), BATCH):
            values.extend(map(estimate, states[first : first + BATCH]))
            bar.update(len(values) - first)
    return number_array(values, exact)
