"""Heuristics made by dropping a rule of the problem and solving what is left."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count
from operator import ne
from typing import Any, NamedTuple

import numpy as np

from aisearch.domains.boards import Board, Shape, blank_moves
from aisearch.domains.grids import GridMap, GridRoute
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.space import MAX_STATES, cost_to_go
from aisearch.search.best_first import astar
from aisearch.search.heuristic import Heuristic
from aisearch.search.problem import State, Successor
from aisearch.support.validation import one_of

Places = tuple[int, ...]  # the cell of tile 1, of tile 2, and so on

STATES_PER_SEARCH = 500  # one search costs about as much as tabling this many states


class Relaxation(NamedTuple):
    """An easier problem, and its exact cost as a heuristic for the real one."""

    problem: Any
    heuristic: Heuristic


@dataclass
class RelaxedPuzzle:
    """A tile may move to a cell that is adjacent and blank, less the rules that are `dropped`.

    Tiles may then share a cell, so a state lists the cell of each tile.
    """

    initial: Places
    goal: Places
    shape: Shape
    dropped: frozenset[str]

    def is_goal(self, state: Places) -> bool:
        return state == self.goal

    def successors(self, state: Places) -> list[Successor]:
        cells, beside = set(range(math.prod(self.shape))), blank_moves(self.shape)
        free = cells if "blank" in self.dropped else cells - set(state)
        moves: list[Successor] = []
        for tile, here in enumerate(state, 1):
            near = cells if "adjacent" in self.dropped else {cell for _, cell in beside[here]}
            for there in sorted(free & near):
                if there != here:
                    moves.append(((tile, there), (*state[: tile - 1], there, *state[tile:]), 1))
        return moves

    def h(self, state: Places) -> float:
        """Exact if no tile can be in another's way, since each is then a problem of its own."""
        if "blank" in self.dropped and len(state) > 1:
            return sum(map(partial(_cost_alone, self.shape, self.dropped), state, self.goal))
        return sum(map(ne, state, self.goal))  # a move moves one tile

    def piles(self, state: Places) -> list[list[int]]:
        """The tiles in each cell."""
        cells = range(math.prod(self.shape))
        return [[tile for tile, at in enumerate(state, 1) if at == cell] for cell in cells]

    def label(self, state: Places) -> str:
        names, width = (
            ["+".join(map(str, pile)) or "_" for pile in self.piles(state)],
            self.shape[1],
        )
        return " / ".join(" ".join(names[at : at + width]) for at in range(0, len(names), width))


def relax(problem: Any, *rules: str) -> Relaxation:
    """Drop rules of a sliding puzzle ("blank", "adjacent", or both) or of a grid ("walls").

    The heuristic knows no formula: it finds the relaxed problem's optimal cost by search.

    >>> puzzle = SlidingPuzzle("867/254/3_1")
    >>> relax(puzzle, "blank").heuristic(puzzle.initial), puzzle.manhattan(puzzle.initial)
    (21, 21)
    """
    if not isinstance(problem, SlidingPuzzle | GridRoute):
        kind = type(problem).__name__
        raise ValueError(f"relax needs a SlidingPuzzle or a route on a grid, not a {kind}.")
    known = ("walls",) if isinstance(problem, GridRoute) else ("blank", "adjacent")
    dropped = frozenset(one_of(rule, known, "The rule to drop") for rule in rules or [""])
    relaxed, estimate = (
        _without_walls(problem) if isinstance(problem, GridRoute) else _without(problem, dropped)
    )
    name = "without " + " and ".join(repr(rule) for rule in known if rule in dropped)
    return Relaxation(relaxed, problem.make_heuristic(estimate, name))


def gaschnig(puzzle: SlidingPuzzle) -> Heuristic:
    """The moves needed if any tile may jump into the blank (Gaschnig 1979).

    >>> gaschnig(SlidingPuzzle("123/456/78_"))((2, 1, 3, 5, 4, 6, 7, 8, 0))
    6
    """
    if not isinstance(puzzle, SlidingPuzzle):
        raise ValueError(f"gaschnig needs a SlidingPuzzle, not a {type(puzzle).__name__}.")
    goal = list(puzzle.goal)

    def estimate(state: Board) -> int:
        board, moves = list(state), 0
        while board != goal:
            blank = board.index(0)
            # Fetch the tile that belongs where the blank is; if none does, any misplaced tile.
            tile = goal[blank] or next(a for a, b in zip(board, goal, strict=True) if a != b)
            board[board.index(tile)], board[blank] = 0, tile
            moves += 1
        return moves

    return puzzle.make_heuristic(estimate, "Gaschnig")


def _places(board: Board) -> Places:
    return tuple(map(board.index, range(1, len(board))))


@cache
def _cost_alone(shape: Shape, dropped: frozenset[str], cell: int, home: int) -> float:
    return astar(RelaxedPuzzle((cell,), (home,), shape, dropped)).cost


def _without(puzzle: SlidingPuzzle, dropped: frozenset[str]) -> tuple[Any, Callable]:
    relaxed = RelaxedPuzzle(_places(puzzle.initial), _places(puzzle.goal), puzzle.shape, dropped)
    size = math.factorial(len(puzzle.goal))
    solve = (
        relaxed.h
        if "blank" in dropped
        else _solver(lambda state: replace(relaxed, initial=state), size)
    )
    return relaxed, lambda board: solve(_places(board))


def _without_walls(route: GridRoute) -> tuple[Any, Callable]:
    grid, terrain = route.map, route.map.terrain
    if terrain is not None:
        terrain = np.where(grid.free, terrain, terrain[grid.free].min())
    field, goal = GridMap(np.ones_like(grid.free), grid.moves, terrain), route.goal
    solve = _solver(lambda cell: field.route(cell, goal), grid.free.size)
    return field.route(route.initial, goal), solve


def _solver(problem_from: Callable[[State], Any], size: int) -> Callable[[State], float]:
    """The optimal cost from a state: by A*, until a table of all `size` states is cheaper."""
    table: dict[State, float] = {}
    searches = count()

    def solve(state: State) -> float:
        if state not in table:
            if size <= MAX_STATES and next(searches) * STATES_PER_SEARCH > size:
                table.update(cost_to_go(problem_from(state)))
            else:
                table[state] = astar(problem_from(state)).cost
        return table[state]

    return solve
