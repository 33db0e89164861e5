"""Finding a route across a grid of cells."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from aisearch.search.heuristic import Heuristic
from aisearch.search.problem import Successor, is_stock

Cell = tuple[int, int]

# √2 to 38 bits: sums of it are exact, so paths of equal length really tie.
DIAGONAL = round(math.sqrt(2) * 2**38) / 2**38
STRAIGHT_MOVES = ((-1, 0), (0, -1), (0, 1), (1, 0))
DIAGONAL_MOVES = ((-1, -1), (-1, 1), (1, -1), (1, 1))


class GridMap:
    """Free cells and walls. A diagonal move needs both cells beside it free.

    With `costs`, a move costs its length times the cost of the cell that it enters.
    """

    def __init__(self, free: Any, moves: int = 8, costs: Any = None) -> None:
        self.free = np.array(free, dtype=bool)
        self.moves = moves
        self.costs = None if costs is None else np.array(costs, dtype=float)
        self.cheapest = 1 if self.costs is None else float(self.costs[self.free].min())

    def is_free(self, row: int, col: int) -> bool:
        rows, cols = self.free.shape
        return 0 <= row < rows and 0 <= col < cols and self.free.item(row, col)

    def route(self, start: Cell, goal: Cell) -> "GridRoute":
        """The problem of getting from one (row, column) to another."""
        for cell in (start, goal):
            if not self.is_free(*cell):
                raise ValueError(f"{cell} is a wall, or off the grid.")
        return GridRoute(self, start, goal)


class GridRoute:
    """A start and a goal on a `GridMap`. An action is a step (rows, columns)."""

    def __init__(self, map: GridMap, start: Cell, goal: Cell) -> None:
        self.map, self.initial, self.goal = map, start, goal

    def is_goal(self, state: Cell) -> bool:
        return state == self.goal

    def successors(self, state: Cell) -> list[Successor]:
        (row, col), free, costs = state, self.map.is_free, self.map.costs
        moves: list[Successor] = [
            ((dr, dc), (row + dr, col + dc), 1)
            for dr, dc in STRAIGHT_MOVES
            if free(row + dr, col + dc)
        ]
        if self.map.moves == 8:
            moves += [
                ((dr, dc), (row + dr, col + dc), DIAGONAL)
                for dr, dc in DIAGONAL_MOVES
                if free(row + dr, col + dc) and free(row + dr, col) and free(row, col + dc)
            ]
        if costs is None:
            return moves
        return [(move, cell, length * costs.item(cell)) for move, cell, length in moves]

    @property
    def h(self) -> Heuristic:
        return self.octile if self.map.moves == 8 else self.manhattan

    @property
    def manhattan(self) -> Heuristic:
        """Rows plus columns to go. It overestimates where diagonal moves are allowed."""
        return self._distance("Manhattan", lambda a, b: a + b, self.map.moves == 4)

    @property
    def octile(self) -> Heuristic:
        """The length of the path with 8 moves, were there no walls."""
        return self._distance("octile", lambda a, b: abs(a - b) + DIAGONAL * min(a, b), True)

    @property
    def euclidean(self) -> Heuristic:
        return self._distance("Euclidean", lambda a, b: math.sqrt(a * a + b * b), True)

    straight_line = euclidean

    def _distance(self, name: str, length: Callable[[int, int], float], safe: bool) -> Heuristic:
        (row, col), scale = self.goal, self.map.cheapest
        return Heuristic(
            lambda cell: scale * length(abs(cell[0] - row), abs(cell[1] - col)),
            name,
            consistent=safe and is_stock(self),
        )
