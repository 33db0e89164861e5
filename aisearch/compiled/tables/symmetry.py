"""The reflections of a sliding puzzle, each of which gives another look-up in the same table.

A reflection turns moves into moves, so a reflected board is as far from the reflected goal as the
board is from the goal. A table knows only where tiles must go, not their names, so it serves the
reflected goal too, provided the blank belongs in the same cell. If it does not, we aim at a
nearby goal, with the blank slid there, and take off those slides as a penalty:
distance(board, goal) >= distance(board, nearby goal) - distance(goal, nearby goal).
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

Shape = tuple[int, int]
Cells = tuple[int, ...]


class Reading(NamedTuple):
    """A way to lay the real board on the tables' board."""

    cells: Cells  # where each real cell goes
    groups: tuple[tuple[int, ...], ...]  # for each table, the real tiles that it then sees
    penalty: int


@cache
def reflections(shape: Shape) -> tuple[Cells, ...]:
    """Where each symmetry of the board takes each cell: four for a rectangle, eight for a square.

    >>> reflections((2, 3))
    ((0, 1, 2, 3, 4, 5), (5, 4, 3, 2, 1, 0), (2, 1, 0, 5, 4, 3), (3, 4, 5, 0, 1, 2))
    """
    rows, columns = shape
    found = [
        tuple(r * columns + c for r, c in product(range(rows)[::down], range(columns)[::across]))
        for down, across in [(1, 1), (-1, -1), (1, -1), (-1, 1)]
    ]
    if rows == columns:
        found += [tuple(cell % rows * rows + cell // rows for cell in cells) for cells in found]
    return tuple(found)


def reflect(board: Sequence[int], cells: Cells) -> list[int]:
    """The board with each tile moved to where `cells` takes its cell."""
    return [tile for _, tile in sorted(zip(cells, board, strict=True))]


def upright(shape: Shape, goal: Sequence[int]) -> tuple[int, ...]:
    """The goal, turned to bring its blank nearest the first cell. Tables are built this way up.

    >>> upright((2, 3), (1, 2, 3, 4, 5, 0))
    (0, 5, 4, 3, 2, 1)
    """
    return tuple(reflect(goal, _upright_first(shape, goal.index(0))[0]))


@lru_cache(maxsize=256)
def views(
    shape: Shape, goal: tuple[int, ...], places: tuple[Cells, ...], symmetry: bool | str
) -> tuple[Reading, ...]:
    """The different look-ups in tables whose tiles belong at `places` of the upright goal."""
    home = upright(shape, goal).index(0)
    found: dict[frozenset, Reading] = {}
    for cells in _upright_first(shape, goal.index(0))[: None if symmetry else 1]:
        board = reflect(goal, cells)
        penalty = _slide_blank(board, home, columns=shape[1])
        if penalty and symmetry == "diagonal":
            continue
        groups = tuple(tuple(board[place] for place in group) for group in places)
        # A symmetric pattern asks the same question twice: the same tiles, to the same cells.
        targets = {tile: cells.index(cell) for cell, tile in enumerate(board)}
        question = frozenset(frozenset((t, targets[t]) for t in (0, *group)) for group in groups)
        found.setdefault(question, Reading(cells, groups, penalty))
    return tuple(sorted(found.values(), key=lambda view: view.penalty))


def _upright_first(shape: Shape, blank: int) -> list[Cells]:
    return sorted(reflections(shape), key=lambda cells: cells[blank])


def _slide_blank(board: list[int], home: int, columns: int) -> int:
    """Slide the blank to `home`, along its row and then its column. Return the moves made."""
    blank, moves = board.index(0), 0
    while blank != home:
        across = home % columns - blank % columns
        step = (1 if across > 0 else -1) if across else (columns if home > blank else -columns)
        board[blank], board[blank + step] = board[blank + step], 0
        blank, moves = blank + step, moves + 1
    return moves
