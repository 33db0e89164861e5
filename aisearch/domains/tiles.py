"""Sliding-tile puzzles of any rectangle."""

from bisect import bisect
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from operator import getitem
from typing import Any

from aisearch.domains.boards import (
    GOALS,
    Board,
    Shape,
    board_text,
    can_reach,
    named_goal,
    parse_board,
)
from aisearch.search.heuristic import Heuristic
from aisearch.search.problem import Successor, is_stock, one_of

# Korf's order, which the published node counts depend on.
BLANK_MOVES = (("up", -1, 0), ("left", 0, -1), ("right", 0, 1), ("down", 1, 0))


class SlidingPuzzle:
    """States are flat tuples with 0 for the blank. An action is the way that the blank moves.

    >>> puzzle = SlidingPuzzle("283/164/7_5", goal="123/8_4/765")
    >>> puzzle.misplaced(puzzle.initial), puzzle.manhattan(puzzle.initial)
    (4, 5)
    """

    check_cycles = False  # parity tells an unsolvable board, so IDA* need not look for cycles

    def __init__(self, board: Any, goal: Any = "blank_last") -> None:
        self.initial, self.shape = parse_board(board)
        goal = "blank_last" if goal is None else goal
        if isinstance(goal, str) and not any(map(str.isdigit, goal)):
            self.goal = named_goal(one_of(goal, GOALS, "goal"), self.shape)
        else:
            self.goal, shape = parse_board(goal, self.shape)
            if shape != self.shape:
                raise ValueError(f"The board has the shape {self.shape}, but the goal {shape}.")
        self.moves = blank_moves(self.shape)

    def is_goal(self, state: Board) -> bool:
        return state == self.goal

    def successors(self, state: Board) -> list[Successor]:
        blank, successors = state.index(0), []
        for action, cell in self.moves[blank]:
            tiles = list(state)
            tiles[blank], tiles[cell] = tiles[cell], 0
            successors.append((action, tuple(tiles), 1))
        return successors  # type: ignore[return-value]

    def label(self, state: Board) -> str:
        return board_text(state, self.shape[1])

    def __repr__(self) -> str:
        return f"SlidingPuzzle({self.label(self.initial)!r}, goal={self.label(self.goal)!r})"

    @property
    def unsolvable(self) -> str | None:
        """Why the goal is out of reach, if it is. Under a subclass's own rules we cannot tell."""
        if can_reach(self.initial, self.goal, self.shape):
            return None
        if type(self).successors is not SlidingPuzzle.successors or (
            type(self).is_goal is not SlidingPuzzle.is_goal
        ):
            return None
        others = [
            g for g in GOALS if can_reach(self.initial, named_goal(g, self.shape), self.shape)
        ]
        cause = "tiles in a line cannot pass" if 1 in self.shape else "its parity is wrong"
        advice = " or ".join(f"goal={goal!r}" for goal in others) or "none of the named goals"
        return f"This board cannot reach {self.label(self.goal)}: {cause}. It can reach {advice}."

    @cached_property
    def h(self) -> Heuristic:
        return self.manhattan

    @cached_property
    def not_goal(self) -> Heuristic:
        """0 at the goal and 1 elsewhere."""
        return self._heuristic("0 or 1", lambda state: int(state != self.goal))

    @cached_property
    def misplaced(self) -> Heuristic:
        """The tiles that are not at home. The blank is no tile."""
        return self._sum_over_tiles("misplaced tiles", lambda rows, cols: int(rows + cols > 0))

    @cached_property
    def manhattan(self) -> Heuristic:
        """The rows and columns between each tile and its home, summed."""
        return self._sum_over_tiles("Manhattan", lambda rows, cols: rows + cols)

    @cached_property
    def linear_conflict(self) -> Heuristic:
        """Manhattan, plus 2 for each tile that must leave its line to let others pass."""
        (rows, cols), manhattan = self.shape, self.manhattan.estimate
        lines = [slice(row * cols, (row + 1) * cols) for row in range(rows)]
        lines += [slice(col, None, cols) for col in range(cols)]
        homes = [(line, self.goal[line]) for line in lines]

        def estimate(state: Board) -> float:
            return manhattan(state) + 2 * sum(must_leave(state[line], at) for line, at in homes)

        return self._heuristic("linear conflict", estimate)

    def _sum_over_tiles(self, name: str, cost: Callable[[int, int], int]) -> Heuristic:
        cells = [divmod(cell, self.shape[1]) for cell in range(len(self.goal))]
        homes = [cells[self.goal.index(tile)] for tile in range(1, len(cells))]
        table = [[0, *(cost(abs(row - r), abs(col - c)) for r, c in homes)] for row, col in cells]
        return self._heuristic(name, lambda state: sum(map(getitem, table, state)))

    def _heuristic(self, name: str, estimate: Callable[[Board], float]) -> Heuristic:
        return Heuristic(estimate, name, consistent=is_stock(self))


@cache
def blank_moves(shape: Shape) -> list[list[tuple[str, int]]]:
    """For each cell, the moves of a blank there and the cells that they lead to."""
    rows, cols = shape
    return [
        [
            (name, (row + down) * cols + col + right)
            for name, down, right in BLANK_MOVES
            if 0 <= row + down < rows and 0 <= col + right < cols
        ]
        for row in range(rows)
        for col in range(cols)
    ]


def must_leave(line: Iterable[int], goal_line: Board) -> int:
    """Of the tiles that belong in this line, how many are outside its longest rising run?"""
    homes = [goal_line.index(tile) for tile in line if tile and tile in goal_line]
    run_ends: list[int] = []
    for home in homes:
        place = bisect(run_ends, home)
        run_ends[place : place + 1] = [home]
    return len(homes) - len(run_ends)
