"""Heuristics as the kernels can compute them. A heuristic with no form always runs in Python."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from aisearch.search.heuristic import Form

if TYPE_CHECKING:
    import numpy as np

    from aisearch.compiled.tables.index import Term

NO_METRIC, MANHATTAN, OCTILE, EUCLIDEAN = range(4)


@dataclass(eq=False, slots=True)
class Distance(Form):
    """On a map: `scale` times the distance to the goal."""

    map: Any
    metric: int
    scale: float
    points: "np.ndarray | None" = None  # of a graph's nodes


@dataclass(eq=False, slots=True)
class LandmarkTable(Form):
    """On a map: a row of distances for each state."""

    map: Any
    table: "np.ndarray"


@dataclass(eq=False)
class TileSum(Form):
    """On a board: the sum of `costs[cell][tile]`, and of `line_cost` for each of some lines."""

    goal: tuple[int, ...]
    costs: list[list[int]]
    at_most_one: bool = False
    lines: tuple[slice, ...] = ()
    line_cost: Callable[[tuple[int, ...], tuple[int, ...]], int] | None = None  # of tiles, homes


class TileTables(Form):
    """On a board: the greatest of some sums of table entries."""

    @property
    def terms(self) -> "list[Term]":
        raise NotImplementedError
