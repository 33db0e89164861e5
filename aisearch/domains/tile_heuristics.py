"""The classic heuristics of sliding tiles. Each is made once for a goal, and shared."""

from bisect import bisect
from functools import lru_cache
from operator import getitem

from aisearch.compiled.forms import TileSum
from aisearch.domains.boards import Board, Shape

shared = lru_cache(maxsize=32)


class TileHeuristic(TileSum):
    def estimate(self, state: Board) -> int:
        """`costs[cell][tile]`, summed over the board. The blank costs nothing."""
        total = sum(map(getitem, self.costs, state))
        for line in self.lines:
            total += _detours(state[line], self.goal[line])
        return min(total, 1) if self.at_most_one else total


@shared
def manhattan(shape: Shape, goal: Board) -> TileHeuristic:
    cells = [divmod(cell, shape[1]) for cell in range(len(goal))]
    homes = [cells[goal.index(tile)] for tile in range(1, len(goal))]
    costs = [[0, *(abs(row - r) + abs(col - c) for r, c in homes)] for row, col in cells]
    return TileHeuristic(goal, costs)


@shared
def misplaced(shape: Shape, goal: Board) -> TileHeuristic:
    costs = [[int(tile not in (0, at_home)) for tile in range(len(goal))] for at_home in goal]
    return TileHeuristic(goal, costs)


@shared
def not_goal(shape: Shape, goal: Board) -> TileHeuristic:
    return TileHeuristic(goal, misplaced(shape, goal).costs, at_most_one=True)


@shared
def linear_conflict(shape: Shape, goal: Board) -> TileHeuristic:
    rows, cols = shape
    lines = [slice(row * cols, (row + 1) * cols) for row in range(rows)]
    lines += [slice(col, None, cols) for col in range(cols)]
    return TileHeuristic(goal, manhattan(shape, goal).costs, lines=tuple(lines), line_cost=_detours)


def must_leave(line: Board, goal_line: Board) -> int:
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


def _detours(line: Board, goal_line: Board) -> int:
    return 2 * must_leave(line, goal_line)
