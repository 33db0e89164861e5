"""Boards of sliding tiles."""

import re

from aisearch.domains.boards import parse_board
from aisearch.domains.readers.files import FileError, FilePath, fault, reading
from aisearch.domains.readers.rows import Row, read_rows, row_of
from aisearch.support.wording import brief

MAX_BOARD_BYTES = 1_000_000
NOT_TILES = re.compile(r"(?:#|//|```).*()|^(?=.*---)[-+|:\s]+$")
WORD = re.compile(r"\b(?!blank)[^\W\d_]{2}", re.IGNORECASE)


def read_board(path: FilePath, *, sheet: str | None = None) -> list[list[int]]:
    """The rows of the board in a text file or a workbook, with 0 for the blank."""
    with reading(path, MAX_BOARD_BYTES) as file:
        return read_rows(file, sheet, _board, NOT_TILES)


def _board(table: list[Row], separator: str) -> list[list[int]]:
    first, *rest = rows = _tile_rows(table)
    size, shape = re.fullmatch(r"([1-9]\d?)(?:[ x×]+([1-9]\d?))?", " ".join(first.cells)), None
    # On a board two tiles wide, the first row looks like a size; but its tiles are not repeated.
    repeated = any(row.cells[2:] or set(first.cells) & set(row.cells) for row in rest)
    if size and rest and (repeated or len(first.cells) != 2):
        rows, shape = rest, (int(size[1]), int(size[2] or size[1]))
    if all(row.typed == 1 for row in rows):  # such as "7_5"
        rows = [row_of(row.line, row.cells[0]) for row in rows]
    width = max(len(row.cells) for row in rows)
    for row in rows:
        if row.typed + (not separator) < width:  # a workbook does not store an empty last cell
            advice = "Write _ for the blank, or if this is no row of the board, delete it."
            raise fault(row.line, f"this row has {row.typed} tiles, but another {width}. {advice}")
    cells = [[_tile(row.cell(column)) for column in range(width)] for row in rows]
    try:
        tiles, (height, width) = parse_board(cells if cells[1:] else cells[0], shape)
    except ValueError as error:
        raise FileError(str(error)[:300]) from None
    if shape not in (None, (height, width)):
        raise fault(first.line, f"the size is {shape}, but the board is {height} by {width}.")
    return [list(tiles[start : start + width]) for start in range(0, len(tiles), width)]


def _tile_rows(table: list[Row]) -> list[Row]:
    """The rows under any title, also where they are written with brackets or parted by slashes."""
    rows: list[Row] = []
    for line, cells, typed in table:
        text = " ".join(cells)
        mistyped = sum(map(str.isdecimal, cells)) > 1 and typed == table[-1].typed
        if WORD.search(text) and not mistyped:
            if rows:
                advice = "Keep one board in a file, and give its goal as goal=."
                raise fault(line, f"{brief(text)} is not a row of tiles. {advice}")
        elif re.search(r"[\[\]()/]", text):
            parts = (re.findall(r"[^\s,\[(]+", part) for part in re.split(r"[\])/]", text))
            rows += [row_of(line, part) for part in parts if part]
        else:
            tiles = [part for cell in cells for part in cell.split() or [""]]
            rows.append(row_of(line, tiles + [""] * (typed - len(cells))))
    if not rows:
        raise FileError("there is no board here. Write a row of tiles on each line, as in '1 2 3'.")
    return rows


def _tile(cell: str) -> str:
    return "_" if cell.lower() in ("", "__", "--", "□", "blank") else re.sub(r"[.,]0+$", "", cell)
