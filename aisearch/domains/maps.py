"""What graphs and grids share: a map is prepared once, and a route is a problem on it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from aisearch.compiled.choice import search_map
from aisearch.search.best_first import greedy
from aisearch.search.builtin import BuiltIn, has_usual_methods
from aisearch.search.heuristic import HeuristicLike, Setting, as_heuristic
from aisearch.search.problem import State, Successor
from aisearch.search.result import SearchLimitError

if TYPE_CHECKING:
    import numpy as np


class Map(ABC):
    """States that are numbered from 0, and the moves between them."""

    size: int
    moves = 0  # of a grid: 4 or 8
    fits_floats = True  # its costs add up the same as floats

    def __len__(self) -> int:
        return self.size

    def indices(self, states: Sequence[State]) -> "np.ndarray":
        """The number of each state of a path, or of a trace's `order` or `reached`."""
        import numpy as np

        numbers = getattr(states, "numbers", None)
        return np.fromiter(map(self.number, states), int) if numbers is None else numbers

    @abstractmethod
    def number(self, state: State) -> int:
        """The number of a state, or an error that says why it is not on the map."""

    @abstractmethod
    def state(self, number: int) -> State: ...


class Route(BuiltIn, ABC):
    """A start and a goal on a map."""

    compiled_search = staticmethod(search_map)

    def __init__(self, map: Map, start: State, goal: State, h: HeuristicLike = None) -> None:
        self.map = map
        self.initial, self.goal = map.state(map.number(start)), map.state(map.number(goal))
        if h is not None:
            h = as_heuristic(h)
            self.h = replace(h, setting=h.setting or self.goal_and_rules)

    def __repr__(self) -> str:
        return f"<route from {self.initial!r} to {self.goal!r}>"

    def is_goal(self, state: State) -> bool:
        return state == self.goal

    @abstractmethod
    def successors(self, state: State) -> list[Successor]: ...

    @property
    def goal_and_rules(self) -> Setting:
        usual = has_usual_methods(self) and has_usual_methods(self.map)
        return Setting(self.goal, self.map if usual else None)

    def is_cut_off(self, timeout: float) -> bool:
        try:
            return self.has_usual_rules and not greedy(self, self.default_h(), timeout=timeout)
        except SearchLimitError:
            return False
