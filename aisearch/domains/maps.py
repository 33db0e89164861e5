"""What graphs and grids share: a map is prepared once, and a route is a problem on it."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from aisearch.search.best_first import greedy
from aisearch.search.heuristic import ZERO, Heuristic, HeuristicLike, as_heuristic
from aisearch.search.problem import Action, State, Successor, is_stock
from aisearch.search.request import Request
from aisearch.search.result import NO_PATH, Result, SearchLimitError
from aisearch.search.wording import brief

if TYPE_CHECKING:
    import numpy as np

    from aisearch.compiled.maps.arrays import Layout
    from aisearch.compiled.maps.driver import Engine

LECTURE_SIZED = 1_000  # a map with fewer states is always searched by the readable loop
SHORT_SEARCH = 3_000  # expansions: fewer are over long before the kernel has loaded
MANY_ROUTES = 20  # a map that is routed this often is worth the kernel, even for short searches
STATES_PER_EXPANSION = 500  # preparing this many for the kernel takes as long as one expansion


class Map(ABC):
    """States that are numbered from 0, and the moves between them."""

    rules: tuple[str, ...]  # the methods that decide the moves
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
            from aisearch.compiled.maps.driver import Engine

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
        self._h = None if h is None else (as_heuristic(h), self.goal)
        if map.routes < MANY_ROUTES:
            map.routes += 1

    def __repr__(self) -> str:
        return f"<route from {self.initial!r} to {self.goal!r}>"

    def is_goal(self, state: State) -> bool:
        return state == self.goal

    @abstractmethod
    def successors(self, state: State) -> list[Successor]: ...

    @abstractmethod
    def default_h(self) -> Heuristic:
        """The heuristic of a route that was given none."""

    @property
    def h(self) -> Heuristic:
        """The heuristic that a search uses unless it is given another."""
        if self._h is None:
            return self.default_h() if is_stock(self) else ZERO  # other rules may have shortcuts
        h, goal = self._h
        if goal != self.goal:
            raise ValueError(f"This route's h is for the goal {brief(goal)}. Make a new route.")
        return h

    @h.setter
    def h(self, h: HeuristicLike) -> None:
        self._h = None if h is None else (as_heuristic(h), self.goal)

    def unedited(self) -> bool:
        """The moves of a route are its map's."""
        return is_stock(self.map, self.map.rules)

    def compiled_search(self, request: Request) -> Result | None:
        """Search with the kernel, where it gives the same result and saves time."""
        map = self.map
        if request.kind == "ida_star" and not request.trace and self._is_cut_off(request):
            return Result(request.algorithm, self, reason=NO_PATH)
        if (
            map.size < LECTURE_SIZED
            or request.kind != "best_first"
            or type(request.weight) not in (int, float)
            or not map.fits_floats
            or (map, self.initial, self.goal) != self._as_made
            or (guide := self._guide(request)) is None
        ):
            return None
        if map._engine is None and map.routes < MANY_ROUTES:
            result = self._short_search(request)
            if result is not None:
                return result
        return map.engine.search(request, guide, *self._numbers)

    def _is_cut_off(self, request: Request) -> bool:
        """IDA* remembers nothing, so it would try every path before it found that out."""
        try:
            return not greedy(self, request.h, timeout=request.budget.timeout).solved
        except SearchLimitError:
            return False

    def _short_search(self, request: Request) -> Result | None:
        """The readable loop's result, if it comes sooner than the kernel could be ready."""
        loaded = "aisearch.compiled.maps.kernel" in sys.modules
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
