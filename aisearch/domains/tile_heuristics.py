"""The classic heuristics of sliding tiles. Each is made once for a goal, and shared."""

from bisect import bisect
from collections.abc import Callable
from functools import lru_cache, partial
from operator import getitem

from aisearch.compiled.forms import TileSum
from aisearch.domains.boards import Board, Shape

Made = tuple[Callable[[Board], int], TileSum]
shared = lru_cache(maxsize=32)


@shared
def manhattan(shape: Shape, goal: Board) -> Made:
    cells = [divmod(cell, shape[1]) for cell in range(len(goal))]
    homes = [cells[goal.index(tile)] for tile in range(1, len(goal))]
    costs = [[0, *(abs(row - r) + abs(col - c) for r, c in homes)] for row, col in cells]
    return partial(_total, costs), TileSum(goal, costs)


@shared
def misplaced(shape: Shape, goal: Board) -> Made:
    costs = [[int(tile not in (0, at_home)) for tile in range(len(goal))] for at_home in goal]
    return partial(_total, costs), TileSum(goal, costs)


@shared
def not_goal(shape: Shape, goal: Board) -> Made:
    return partial(_differs, goal), TileSum(goal, misplaced(shape, goal)[1].costs, at_most_one=True)


@shared
def linear_conflict(shape: Shape, goal: Board) -> Made:
    rows, cols = shape
    lines = [slice(row * cols, (row + 1) * cols) for row in range(rows)]
    lines += [slice(col, None, cols) for col in range(cols)]
    form = TileSum(goal, manhattan(shape, goal)[1].costs, lines=tuple(lines), line_cost=_detours)
    return partial(_with_detours, form), form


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


def _total(costs: list[list[int]], state: Board) -> int:
    """`costs[cell][tile]`, summed over the board. The blank costs nothing."""
    return sum(map(getitem, costs, state))


def _differs(goal: Board, state: Board) -> int:
    return int(state != goal)


def _detours(line: Board, goal_line: Board) -> int:
    return 2 * must_leave(line, goal_line)


def _with_detours(h: TileSum, state: Board) -> int:
    return _total(h.costs, state) + sum([_detours(state[line], h.goal[line]) for line in h.lines])
