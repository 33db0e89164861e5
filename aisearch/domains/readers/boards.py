"""Boards of sliding tiles."""

import math
import re

from aisearch.domains.readers.files import FileError, FilePath, fault, reading, show
from aisearch.domains.readers.tables import WORKBOOKS, Row, Rows, read_table

MAX_BOARD_BYTES = 1_000_000
_BLANKS = {"", "_", "__", "-", "--", ".", "*", "x", "b", "□", "blank"}
_TILE = re.compile(r"([0-9]{1,6})(?:[.,]0+)?")
_WORD = re.compile(r"[^\W\d_]{2}")


def read_board(path: FilePath, *, sheet: str | None = None) -> list[list[int]]:
    """The rows of the board in a text file or a workbook, with 0 for the blank."""
    with reading(path, MAX_BOARD_BYTES) as file:
        rows = _board_rows(read_table(file, sheet).rows)
        size = _stated_size(rows)
        if size:
            stated, *rows = rows
        if len(rows) == 1:
            rows = _fold(rows[0], size)
        rows = [_spread(row) for row in rows]
        width = max(row.width for row in rows)
        if size and (len(rows), width) != size:
            message = (
                f"the size is {size[0]} by {size[1]}, but the board is {len(rows)} by {width}."
            )
            raise fault(stated.line, message)
        for row in rows:
            # A workbook does not store an empty cell at the end of a row.
            if len(row.cells) + (file.suffix.lower() in WORKBOOKS) < width:
                message = f"this row has {row.width} tiles, but another has {width}."
                raise fault(row.line, f"{message} Write _ for the blank.")
        return [[_tile(row.cell(i), row.line) for i in range(width)] for row in rows]


def _board_rows(rows: Rows) -> list[Row]:
    """The rows under any title, also where they are written with brackets or parted by slashes."""
    found: list[Row] = []
    for line, cells in rows:
        text = " ".join(cell or "_" for cell in cells)
        numbers = sum(map(str.isdecimal, cells))
        is_row = numbers > 1 and len(cells) == len(rows[-1].cells)  # with a mistyped tile
        if _WORD.search(text.lower().replace("blank", "")) and not is_row:
            if found:
                advice = "Keep one board in a file, and give its goal as goal=."
                raise fault(line, f"{show(text)} is not a row of tiles. {advice}")
            continue
        if not re.search(r"[\[\]()/]", text):
            found.append(Row(line, tuple(part for cell in cells for part in cell.split() or [""])))
            continue
        for part in re.split(r"[\])/]", " ".join(cells)):
            if tiles := tuple(re.findall(r"[^\s,\[(]+", part)):
                found.append(Row(line, tiles))
    if not found:
        raise FileError("there is no board here. Write a row of tiles on each line, as in '1 2 3'.")
    return found


def _stated_size(rows: list[Row]) -> tuple[int, int] | None:
    """The rows and columns that a first line such as "3", "2 3" or "4x4" gives."""
    text = " ".join(rows[0].cells).rstrip()
    match = re.fullmatch(r"([1-9]\d?)(?:(?: | ?[x×] ?)([1-9]\d?))?", text)
    if not match or len(rows) == 1:
        return None
    size = int(match[1]), int(match[2] or match[1])
    widths = {_spread(row).width for row in rows[1:]}
    if _spread(rows[0]).width == 2 >= max(widths):
        # On a board two tiles wide this may be the first row; if so, its tiles are not repeated.
        tiles = {cell for row in rows[1:] for cell in _spread(row).cells}
        if not tiles & set(_spread(rows[0]).cells):
            return None
    return size


def _fold(row: Row, size: tuple[int, int] | None) -> list[Row]:
    """A board written on one line, as rows."""
    line, tiles = _spread(row)
    width = size[1] if size else math.isqrt(len(tiles))
    if not size and width * width != len(tiles):
        raise fault(line, f"{len(tiles)} tiles do not make a square. Give each row its own line.")
    return [Row(line, tiles[i : i + width]) for i in range(0, len(tiles), width)]


def _spread(row: Row) -> Row:
    """A row written without spaces, such as "7_5", as tiles."""
    return Row(row.line, tuple(row.cells[0])) if row.width == 1 == len(row.cells) else row


def _tile(text: str, line: int) -> int:
    if text.lower() in _BLANKS:
        return 0
    if not (match := _TILE.fullmatch(text)):
        raise fault(line, f"{show(text)} is not a tile. Write a whole number, or _ for the blank.")
    return int(match[1])
