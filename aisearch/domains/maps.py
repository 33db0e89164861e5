"""What graphs and grids share: a map is prepared once, and a route is a problem on it."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from aisearch.search.heuristic import ZERO, Heuristic, HeuristicLike, as_heuristic
from aisearch.search.problem import Action, State, is_stock
from aisearch.search.request import Request
from aisearch.search.result import Result, SearchLimitError

if TYPE_CHECKING:
    import numpy as np

    from aisearch.domains.map_engine import Engine
    from aisearch.kernels.map_arrays import Layout

LECTURE_SIZED = 1_000  # a map with fewer states is always searched by the readable loop
SHORT_SEARCH = 3_000  # expansions: fewer are over long before the kernel has loaded
MANY_ROUTES = 20  # a map that is routed this often is worth the kernel, even for short searches
STATES_PER_EXPANSION = 500  # preparing this many for the kernel takes as long as one expansion


class Map(ABC):
    """States that are numbered from 0, and the moves between them."""

    moves = 0  # of a grid: 4 or 8
    fits_floats = True  # the kernel's sums of costs are the same as Python's

    def __init__(self, size: int) -> None:
        self.size, self.routes = size, 0
        self.landmark_tables: dict[int | None, Any] = {}
        self._engine: Engine | None = None

    def __len__(self) -> int:
        return self.size

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_engine": None}  # large, and quick to make again

    @property
    def engine(self) -> "Engine":
        """What runs the kernel on this map."""
        if self._engine is None:
            from aisearch.domains.map_engine import Engine

            self._engine = Engine(self.layout(), self.size, self.moves)
        return self._engine

    def indices(self, states: Sequence[State]) -> "np.ndarray":
        """The number of each state of a path, or of a trace's `order` or `reached`."""
        import numpy as np

        numbers = getattr(states, "numbers", None)
        return np.fromiter(map(self.number, states), int) if numbers is None else numbers

    @abstractmethod
    def number(self, state: State) -> int:
        """The number of a state, or an error that says why it is not on the map."""

    @abstractmethod
    def state(self, number: Any) -> State:
        """The state with that number."""

    @abstractmethod
    def layout(self) -> "Layout":
        """The map as the kernel's arrays."""

    @abstractmethod
    def read_path(self, path: Any, moves: Any) -> tuple[list[State], list[Action]]:
        """The states and the actions of a path that the kernel wrote."""


class Guide(NamedTuple):
    """The `form` of a heuristic that the kernel can compute too."""

    map: Map
    goal: State
    metric: int = 0
    scale: float = 0.0
    points: Any = None  # of a graph's nodes, for the metric
    table: Any = None  # of distances from landmarks


class Route(ABC):
    """A start and a goal on a map."""

    def __init__(self, map: Map, start: State, goal: State, h: HeuristicLike = None) -> None:
        self._numbers = first, last = map.number(start), map.number(goal)
        self._as_made = self.map, self.initial, self.goal = map, map.state(first), map.state(last)
        self._h = None if h is None else as_heuristic(h)
        map.routes += 1

    def __repr__(self) -> str:
        return f"<route from {self.initial!r} to {self.goal!r}>"

    def is_goal(self, state: State) -> bool:
        return state == self.goal

    @abstractmethod
    def default_h(self) -> Heuristic:
        """The heuristic of a route that was given none."""

    @property
    def h(self) -> Heuristic:
        """The heuristic that a search uses unless it is given another."""
        return self._h or self.default_h()

    @h.setter
    def h(self, h: HeuristicLike) -> None:
        self._h = as_heuristic(h)

    @property
    def follows_map(self) -> bool:
        """Are the moves and the goal the map's own, with nothing replaced by the user?"""
        return is_stock(self) and is_stock(self.map) and "is_free" not in self.map.__dict__

    def quick_astar(self, algorithm: str) -> Result | None:
        """Plain A* on a small grid that is in use, where a request costs more than the search."""
        map = self.map
        engine = map._engine
        as_made = self._h is None and (map, self.initial, self.goal) == self._as_made
        if engine is not None and engine.quick and as_made and self.follows_map:
            return engine.quick_astar(algorithm, self, *self._numbers)
        return None

    def compiled_search(self, request: Request) -> Result | None:
        """Search with the kernel, where it gives the same result and saves time."""
        map = self.map
        if (
            map.size < LECTURE_SIZED
            or request.kind != "best_first"
            or type(request.weight) not in (int, float)
            or not (map.fits_floats and self.follows_map)
            or (map, self.initial, self.goal) != self._as_made
            or (guide := self._guide(request)) is None
        ):
            return None
        if map._engine is None and map.routes < MANY_ROUTES:
            result = self._short_search(request)
            if result is not None:
                return result
        return map.engine.search(request, guide, *self._numbers)

    def _short_search(self, request: Request) -> Result | None:
        """The readable loop's result, if it comes sooner than the kernel could be ready."""
        loaded = "aisearch.kernels.best_first" in sys.modules
        short = self.map.size // STATES_PER_EXPANSION if loaded else SHORT_SEARCH
        if request.budget.max_expanded <= short:
            return request.readable(request)
        budget = copy(request.budget)
        budget.max_expanded = short
        try:
            with budget:
                return request.readable(replace(request, budget=budget))
        except SearchLimitError:
            if budget.seconds >= budget.timeout:
                raise
        return None

    def _guide(self, request: Request) -> Guide | None:
        """The heuristic for the kernel: at most one metric and one table of landmarks."""
        h = request.h
        if h.estimate is ZERO.estimate:
            return Guide(self.map, self.goal)
        guides = [part.form for part in h.parts] if h.parts else (h.form,)
        for guide in guides:
            if type(guide) is not Guide or guide.map is not self.map or guide.goal != self.goal:
                return None
        if len(guides) == 1:
            return guide
        metric, *tables = sorted(guides, key=lambda guide: guide.table is not None)
        if metric.table is None and len(tables) == 1 and tables[0].table is not None:
            return metric._replace(table=tables[0].table)
        return None
