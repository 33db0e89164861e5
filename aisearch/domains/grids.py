"""Finding a route across a grid of cells."""

import math
from collections.abc import Callable
from operator import index
from typing import Any

import numpy as np

from aisearch.compiled.forms import EUCLIDEAN, MANHATTAN, OCTILE, Distance
from aisearch.domains.maps import Map, Route
from aisearch.domains.readers import FilePath, read_grid
from aisearch.search.builtin import rules_are
from aisearch.search.heuristic import Heuristic
from aisearch.search.problem import Successor
from aisearch.support.wording import brief

Cell = tuple[int, int]

# √2 to 38 bits: sums of it are exact, so paths of equal length really tie.
DIAGONAL = round(math.sqrt(2) * 2**38) / 2**38
MAX_CELLS = 8192 * 8192
AROUND = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
MOVES = {8: AROUND, 4: [move for move in AROUND if 0 in move]}
MAX_COST = 1e100


@rules_are("is_free")
class GridMap(Map):
    """Free cells and walls. A diagonal move needs both cells beside it free.

    With `costs`, a move costs its length times the cost of the cell that it enters.

    >>> from aisearch import astar
    >>> grid = GridMap([[True, False, True], [True, True, True]], moves=4)
    >>> astar(grid.route((0, 0), (0, 2))).path
    [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]
    """

    diagonal = DIAGONAL

    def __init__(self, free: Any, moves: int = 8, costs: Any = None) -> None:
        if not isinstance(moves, int | np.integer) or moves not in MOVES:
            raise ValueError(f"moves is {brief(moves)}; it must be 4 or 8.")
        cells = _rectangle(free, "free")
        if cells.dtype != bool and not ((cells == 0) | (cells == 1)).all():
            raise ValueError("free must hold only True and False; give terrain as `costs`.")
        self.size = cells.size
        free, self.moves, self.shape = cells.astype(bool, order="C"), int(moves), cells.shape
        self.terrain = None if costs is None else _terrain(costs, free)
        self.cheapest: float = 1
        if self.terrain is not None:
            free &= self.terrain < math.inf
            self.cheapest = float(self.terrain.min(where=free, initial=MAX_COST))
        self.free: np.ndarray = free
        self.start: Cell | None = None  # where a maze has its S
        self.goal: Cell | None = None  # and its G

    def __setattr__(self, name: str, value: Any) -> None:
        """A map is prepared once, so its cells, moves and costs are fixed."""
        if name in ("free", "moves", "terrain") and name in vars(self):
            raise ValueError(f"A grid's `{name}` cannot be changed. Make a new GridMap.")
        if isinstance(value, np.ndarray) and name in ("free", "terrain"):
            value.flags.writeable = False
        super().__setattr__(name, value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():  # a copy's arrays would be writeable again
            setattr(self, name, value)

    @classmethod
    def read(cls, path: FilePath, moves: int = 8, **options: Any) -> "GridMap":
        """The grid in a maze or a Moving AI map. The options are `read_grid`'s: walls, sheet."""
        maze = read_grid(path, **options)
        grid = cls(maze.free, moves)
        grid.start, grid.goal = maze.start, maze.goal
        return grid

    def route(self, start: Cell | None = None, goal: Cell | None = None) -> "GridRoute":
        """The problem of getting from one (row, column) to another; by default, from S to G."""
        start, goal = self.start if start is None else start, self.goal if goal is None else goal
        if start is None or goal is None:
            end = "start (S)" if start is None else "goal (G)"
            raise ValueError(f"This grid marks no {end}. Call route((row, column), (row, column)).")
        return GridRoute(self, start, goal)

    def __repr__(self) -> str:
        return f"<grid of {self.shape[0]} × {self.shape[1]} cells, {self.moves} moves>"

    def is_free(self, row: int, col: int) -> bool:
        rows, cols = self.shape
        return 0 <= row < rows and 0 <= col < cols and self.free.item(row, col)

    def number(self, state: Any) -> int:
        try:
            row, col = state
            row, col = index(row), index(col)
        except (TypeError, ValueError):
            raise ValueError(
                f"{brief(state)} is no cell; give (row, column), two integers."
            ) from None
        rows, cols = self.shape
        if not (0 <= row < rows and 0 <= col < cols):
            raise ValueError(f"{(row, col)} is off the grid of {rows} rows and {cols} columns.")
        if not self.free.item(row, col):
            raise ValueError(f"{(row, col)} is a wall. A cell is (row, column), counted from 0.")
        return row * cols + col

    def state(self, number: int) -> Cell:
        return divmod(number, self.shape[1])


@rules_are("successors", "is_goal")
class GridRoute(Route):
    """A start and a goal on a `GridMap`. An action is a step (rows, columns)."""

    map: GridMap

    def successors(self, state: Cell) -> list[Successor]:
        (row, col), free, costs = state, self.map.is_free, self.map.terrain
        moves: list[Successor] = []
        for move in MOVES[self.map.moves]:
            r, c = row + move[0], col + move[1]
            straight = r == row or c == col
            if free(r, c) and (straight or (free(r, col) and free(row, c))):
                length = 1 if straight else DIAGONAL
                moves.append((move, (r, c), length if costs is None else length * costs.item(r, c)))
        return moves

    def default_h(self) -> Heuristic:
        """The best of the distances below that never overestimates."""
        return self.octile if self.map.moves == 8 else self.manhattan

    @property
    def manhattan(self) -> Heuristic:
        """Rows plus columns to go. It overestimates where diagonal moves are allowed."""
        return self._distance("Manhattan", MANHATTAN, lambda a, b: a + b)

    @property
    def octile(self) -> Heuristic:
        """The length of the path with 8 moves, were there no walls."""
        return self._distance("octile", OCTILE, lambda a, b: abs(a - b) + DIAGONAL * min(a, b))

    @property
    def euclidean(self) -> Heuristic:
        """The length of the straight line to the goal."""
        return self._distance("Euclidean", EUCLIDEAN, lambda a, b: math.sqrt(a * a + b * b))

    straight_line = euclidean

    def _distance(self, name: str, metric: int, length: Callable[[int, int], float]) -> Heuristic:
        grid, (row, col), scale = self.map, self.goal, self.map.cheapest
        return self.make_heuristic(
            lambda cell: scale * length(abs(cell[0] - row), abs(cell[1] - col)),
            name,
            consistent=metric != MANHATTAN or grid.moves == 4,
            form=Distance(grid, metric, float(scale)),
        )


def _rectangle(values: Any, what: str) -> np.ndarray:
    try:
        cells = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {what} must all have the same length.") from None
    if cells.ndim != 2 or cells.size == 0 or cells.dtype.kind not in "biuf":
        raise ValueError(
            f"{what} must be rows of booleans or numbers, with at least one cell. "
            "GridMap.read takes a text maze."
        )
    if cells.size > MAX_CELLS:
        raise ValueError(f"The grid has {cells.size:,} cells; the limit is {MAX_CELLS:,}.")
    return cells


def _terrain(values: Any, free: np.ndarray) -> np.ndarray:
    costs = _rectangle(values, "costs").astype(float, order="C")
    if costs.shape != free.shape:
        raise ValueError(f"costs has the shape {costs.shape}, but free has {free.shape}.")
    bad = free & ~((costs >= 0) & (costs <= MAX_COST) | (costs == math.inf))
    if bad.any():
        cell = divmod(int(bad.argmax()), free.shape[1])
        raise ValueError(
            f"The cost of {cell} is {costs[cell]}; it must be from 0 to {MAX_COST:g}, "
            "or infinite for a wall."
        )
    return costs
