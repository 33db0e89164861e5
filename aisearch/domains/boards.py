"""Sliding-tile boards: how they are written, how the blank moves, and which can reach which."""

import math
import re
from collections import Counter
from functools import cache, lru_cache
from numbers import Integral
from typing import Any

Board = tuple[int, ...]
Shape = tuple[int, int]

GOALS = ("blank_last", "blank_first", "spiral")
BLANKS = ("_", "b", "x", ".", "-", "*")
MOST_CELLS = 400
# Korf's order, which the published node counts depend on.
BLANK_MOVES = (("up", -1, 0), ("left", 0, -1), ("right", 0, 1), ("down", 1, 0))


def parse_board(board: Any, shape: Shape | None = None) -> tuple[Board, Shape]:
    """Tiles and (rows, columns) from text, nested rows, or a flat sequence for a square.

    >>> parse_board("1_2/345")
    ((1, 0, 2, 3, 4, 5), (2, 3))
    """
    rows = _rows(board)
    cells = [cell for row in rows for cell in row]
    if not 2 <= len(cells) <= MOST_CELLS:
        raise ValueError(f"A board has 2 to {MOST_CELLS} cells; this one has {len(cells):,}.")
    if len({len(row) for row in rows}) > 1:
        raise ValueError(f"The board's rows differ in length: {[len(row) for row in rows]}.")
    nested = not isinstance(board, str) and hasattr(next(iter(board)), "__len__")
    if len(rows) > 1 or (nested and not isinstance(next(iter(board)), str)):
        shape = len(rows), len(rows[0])
    elif shape is None or math.prod(shape) != len(cells):
        side = math.isqrt(len(cells))
        if side * side != len(cells):
            raise ValueError(f"{len(cells)} cells make no square. Give rows, as in '123/45_'.")
        shape = side, side
    tiles = tuple(map(_tile, cells))
    _require_each_once(tiles)
    return tiles, shape


def named_goal(name: str, shape: Shape) -> Board:
    """One of `GOALS`, for a board of this shape."""
    rows, cols = shape
    in_order = (*range(1, rows * cols), 0)
    if name != "spiral":
        return in_order if name == "blank_last" else tuple(range(rows * cols))
    rest = [tuple(range(row * cols, (row + 1) * cols)) for row in range(rows)]
    spiral: list[int] = []
    while rest:
        spiral += rest.pop(0)
        rest = list(zip(*rest, strict=True))[::-1]
    return tuple(tile for _, tile in sorted(zip(spiral, in_order, strict=True)))


@cache
def blank_moves(shape: Shape) -> tuple[tuple[tuple[str, int], ...], ...]:
    """For each cell, the moves of a blank there and the cells that they lead to."""
    rows, cols = shape
    return tuple(
        tuple(
            (name, (row + down) * cols + col + right)
            for name, down, right in BLANK_MOVES
            if 0 <= row + down < rows and 0 <= col + right < cols
        )
        for row in range(rows)
        for col in range(cols)
    )


def can_reach(board: Board, goal: Board, shape: Shape) -> bool:
    """Each move swaps two cells and takes the blank one step, so the two parities stay tied."""
    if 1 in shape:
        return [tile for tile in board if tile] == [tile for tile in goal if tile]
    (row, col), (goal_row, goal_col) = (divmod(b.index(0), shape[1]) for b in (board, goal))
    cells, swaps = [goal.index(tile) for tile in board], 0
    for cell in range(len(cells)):
        while (home := cells[cell]) != cell:
            cells[cell], cells[home] = cells[home], home
            swaps += 1
    return (swaps + row - goal_row + col - goal_col) % 2 == 0


@lru_cache(maxsize=64)
def board_text(board: Board, cols: int) -> str:
    """The board as `parse_board` reads it."""
    names = [str(tile or "_") for tile in board]
    between_tiles, between_rows = ("", "/") if len(board) <= 10 else (" ", " / ")
    rows = (names[start : start + cols] for start in range(0, len(board), cols))
    return between_rows.join(between_tiles.join(row) for row in rows)


def _rows(board: Any) -> list[list[Any]]:
    if isinstance(board, str):
        rows = [_words(line) for line in re.split(r"[/\n;|]", board) if line.strip()]
        if all(len(row) == 1 for row in rows) and any(len(row[0]) > 1 for row in rows):
            return [list(row[0]) for row in rows]
        return rows
    if not hasattr(board, "__getitem__") or not hasattr(board, "__len__") or hasattr(board, "keys"):
        raise ValueError(f"{board!r} is no board. Write one as '283/164/7_5', or as rows.")
    if len(board) and all(hasattr(row, "__len__") and not isinstance(row, str) for row in board):
        return [list(row) for row in board]
    return [list(board)]


def _words(line: str) -> list[str]:
    return line.replace(",", " ").split()


def _tile(cell: Any) -> int:
    if cell is None or (isinstance(cell, str) and cell.lower() in BLANKS):
        return 0
    if isinstance(cell, Integral) or (isinstance(cell, str) and cell.isdecimal()):
        return int(cell)
    raise ValueError(f"{cell!r} is no tile. Tiles are whole numbers, and the blank is 0 or _.")


def _require_each_once(tiles: Board) -> None:
    have, want = Counter(tiles), Counter(range(len(tiles)))
    if have != want:
        stray, missing = (", ".join(map(str, sorted(odd))) for odd in (have - want, want - have))
        raise ValueError(
            f"A board of {len(tiles)} cells holds each of 0 (the blank) to {len(tiles) - 1} once. "
            f"Stray or repeated: {stray}. Missing: {missing}."
        )
