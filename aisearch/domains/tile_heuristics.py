"""The classic heuristics of sliding tiles. `tile_terms` turns them into tables for the kernel."""

from bisect import bisect
from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import getitem

from aisearch.domains.boards import Board, Shape


class TileHeuristic:
    """A sum over the tiles of a cost that depends on how far each is from its home."""

    def __init__(self, shape: Shape, goal: Board) -> None:
        self.shape, self.goal = shape, goal
        cells = [divmod(cell, shape[1]) for cell in range(len(goal))]
        homes = [cells[goal.index(tile)] for tile in range(1, len(cells))]
        self.costs = [  # by cell and tile; the blank costs nothing
            [0, *(self.cost(abs(row - r), abs(col - c)) for r, c in homes)] for row, col in cells
        ]

    def cost(self, rows: int, cols: int) -> int:
        raise NotImplementedError

    def estimate(self, state: Board) -> int:
        return sum(map(getitem, self.costs, state))


class Misplaced(TileHeuristic):
    def cost(self, rows: int, cols: int) -> int:
        return int(rows + cols > 0)


class NotGoal(Misplaced):
    def estimate(self, state: Board) -> int:
        return int(state != self.goal)


class Manhattan(TileHeuristic):
    def cost(self, rows: int, cols: int) -> int:
        return rows + cols


class LinearConflict(Manhattan):
    def __init__(self, shape: Shape, goal: Board) -> None:
        super().__init__(shape, goal)
        rows, cols = shape
        lines = [slice(row * cols, (row + 1) * cols) for row in range(rows)]
        lines += [slice(col, None, cols) for col in range(cols)]
        self.lines = [(line, goal[line]) for line in lines]

    def estimate(self, state: Board) -> int:
        detours = sum([must_leave(state[line], goal_line) for line, goal_line in self.lines])
        return super().estimate(state) + 2 * detours


def must_leave(line: Iterable[int], goal_line: Board) -> int:
    """Of the tiles that belong in this line, how many are outside its longest rising run?

    >>> must_leave((3, 2, 1), goal_line=(1, 2, 3))
    2
    """
    homes = [goal_line.index(tile) for tile in line if tile and tile in goal_line]
    run_ends: list[int] = []
    for home in homes:
        place = bisect(run_ends, home)
        run_ends[place : place + 1] = [home]
    return len(homes) - len(run_ends)


@lru_cache(maxsize=32)
def shared(
    kind: Callable[[Shape, Board], TileHeuristic], shape: Shape, goal: Board
) -> TileHeuristic:
    """One heuristic for all the boards with this goal."""
    return kind(shape, goal)
