"""Sliding-tile puzzles of any rectangle."""

import math
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from aisearch.compiled.choice import search_tiles
from aisearch.domains import tile_heuristics
from aisearch.domains.boards import (
    GOALS,
    Board,
    blank_moves,
    board_text,
    can_reach,
    named_goal,
    parse_board,
)
from aisearch.search.best_first import uniform_cost
from aisearch.search.builtin import BuiltIn, has_usual_methods, rules_are
from aisearch.search.heuristic import ZERO, Heuristic, HeuristicLike, Setting
from aisearch.search.problem import Successor
from aisearch.search.result import SearchLimitError
from aisearch.support.validation import one_of

if TYPE_CHECKING:
    from aisearch.domains.readers import FilePath


LOOK_AHEAD = 200_000  # expansions: a whole 8-puzzle


@rules_are("successors", "is_goal")
class SlidingPuzzle(BuiltIn):
    """States are flat tuples with 0 for the blank. An action is the way that the blank moves.

    >>> puzzle = SlidingPuzzle("283/164/7_5", goal="123/8_4/765")
    >>> puzzle.misplaced(puzzle.initial), puzzle.manhattan(puzzle.initial)
    (4, 5)
    """

    compiled_search = staticmethod(search_tiles)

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

    @classmethod
    def read(
        cls, path: "FilePath", goal: Any = None, *, sheet: str | None = None
    ) -> "SlidingPuzzle":
        """The puzzle whose board is in a text file or a spreadsheet."""
        from aisearch.domains.readers import read_board

        return cls(read_board(path, sheet=sheet), goal=goal)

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
        return board_text(tuple(state), self.shape[1])

    def __repr__(self) -> str:
        return f"SlidingPuzzle({self.label(self.initial)!r}, goal={self.label(self.goal)!r})"

    @property
    def not_goal(self) -> Heuristic:
        """0 at the goal and 1 elsewhere."""
        return self._heuristic("0 or 1", tile_heuristics.not_goal)

    @property
    def misplaced(self) -> Heuristic:
        """The tiles that are not at home. The blank is no tile."""
        return self._heuristic("misplaced tiles", tile_heuristics.misplaced)

    @property
    def manhattan(self) -> Heuristic:
        """The rows and columns between each tile and its home, summed."""
        return self._heuristic("Manhattan", tile_heuristics.manhattan)

    @property
    def linear_conflict(self) -> Heuristic:
        """Manhattan, plus 2 for each tile that must leave its line to let others pass."""
        return self._heuristic("linear conflict", tile_heuristics.linear_conflict)

    def default_h(self) -> Heuristic:
        return self.manhattan

    def _heuristic(self, name: str, make: Callable[..., Any]) -> Heuristic:
        form = make(self.shape, self.goal)
        return self.make_heuristic(form.estimate, name, form=form)

    @property
    def goal_and_rules(self) -> Setting:
        usual = has_usual_methods(self) and self.moves == blank_moves(self.shape)
        goal = board_text(self.goal, self.shape[1]) if isinstance(self.goal, tuple) else self.goal
        return Setting(goal, "slides" if usual else None)

    @property
    def unsolvable(self) -> str | None:
        """Why the goal is out of reach, if it is. Under a subclass's own rules we cannot tell."""
        if not self.has_usual_rules or can_reach(self.initial, self.goal, self.shape):
            return None
        others = [
            g for g in GOALS if can_reach(self.initial, named_goal(g, self.shape), self.shape)
        ]
        cause = "tiles in a line cannot pass" if 1 in self.shape else "its parity is wrong"
        advice = " or ".join(f"goal={goal!r}" for goal in others) or "none of the named goals"
        return f"This board cannot reach {self.label(self.goal)}: {cause}. It can reach {advice}."

    @property
    def check_cycles(self) -> bool:  # type: ignore[override]
        """Parity tells an unsolvable board, so IDA* need not look for cycles."""
        return not self.has_usual_rules

    @property
    def predecessors(self) -> Callable[[Board], list[Successor]] | None:
        """Every move can be undone."""
        return self.successors if self.has_usual_rules else None

    def round_up(self, state: Board, moves: float) -> float:
        """The blank changes colour at each move, as on a chessboard. That fixes a path's parity."""
        if moves == math.inf or not self.has_usual_rules:
            return moves
        colours = sum(sum(divmod(board.index(0), self.shape[1])) for board in (state, self.goal))
        return moves + (moves + colours) % 2

    def h_for_ida_star(self) -> HeuristicLike:
        """Under other rules h is zero, with which IDA* can take hours on an 8-puzzle.

        But Manhattan keeps the optimum if it overestimates nowhere along one cheapest path.
        """
        if self.has_usual_rules or self.h is not ZERO:
            return self.h
        with suppress(SearchLimitError, TypeError, LookupError, AttributeError):  # or no boards
            h, path = self.manhattan, uniform_cost(self, max_expanded=LOOK_AHEAD).path
            for state, following in pairwise(path):
                cost = min(cost for _, child, cost in self.successors(state) if child == following)
                if h(state) > cost + h(following):
                    return ZERO
            return h if h(path[-1]) == 0 else ZERO
        return ZERO
