"""Boards of sliding tiles."""

import re

from aisearch.domains.boards import parse_board
from aisearch.domains.readers.files import FileError, FilePath, fault, reading
from aisearch.domains.readers.rows import Row, read_table
from aisearch.support.wording import brief

MAX_BOARD_BYTES = 1_000_000
OTHER_BLANKS = re.compile(r"|__|--|□|blank", re.IGNORECASE)
WORD = re.compile(r"\b(?!blank)[^\W\d_]{2}", re.IGNORECASE)


def read_board(path: FilePath, *, sheet: str | None = None) -> list[list[int]]:
    """The rows of the board in a text file or a workbook, with 0 for the blank."""
    with reading(path, MAX_BOARD_BYTES) as file:
        return read_table(file, sheet, _board, re.compile(r"(?:#|//|```).*()|^(?=.*---)[-+|:\s]+$"))


def _board(table: list[Row], separator: str) -> list[list[int]]:
    first, *rest = rows = _tile_rows(table)
    size = re.fullmatch(r"([1-9]\d?)(?:(?: | ?[x×] ?)([1-9]\d?))?", " ".join(first.filled))
    shape = (int(size[1]), int(size[2] or size[1])) if size else None
    # On a board two tiles wide, the first row looks like a size; but its tiles are not repeated.
    if (
        shape
        and rest
        and (
            first.width != 2
            or rest[0].width > 2
            or any(set(first.filled) & set(r.filled) for r in rest)
        )
    ):
        rows = rest
    else:
        shape = None
    if all(len(row.cells) == 1 for row in rows):  # such as "7_5"
        rows = [Row.of(row.line, row.cells[0]) for row in rows]
    width = max(row.width for row in rows)
    for row in rows:
        # A workbook does not store an empty cell at the end of a row.
        if len(row.cells) + (not separator) < width:
            advice = (
                "Write _ for the blank."
                if row is not first
                else "If it is no row of the board, delete it."
            )
            raise fault(
                row.line, f"this row has {row.width} tiles, but another has {width}. {advice}"
            )
    cells = [[_tile(row.cell(i)) for i in range(width)] for row in rows]
    try:
        tiles, found = parse_board(cells if cells[1:] else cells[0], shape)
    except ValueError as error:
        raise FileError(str(error)[:300]) from None
    if shape not in (None, found):
        raise fault(
            first.line,
            f"the size is {shape[0]} by {shape[1]}, but the board is {found[0]} by {found[1]}.",
        )
    return [list(tiles[start : start + found[1]]) for start in range(0, len(tiles), found[1])]


def _tile_rows(table: list[Row]) -> list[Row]:
    """The rows under any title, also where they are written with brackets or parted by slashes."""
    rows: list[Row] = []
    for line, cells, _ in table:
        text = " ".join(cells)
        mistyped = sum(map(str.isdecimal, cells)) > 1 and len(cells) == len(table[-1].cells)
        if WORD.search(text) and not mistyped:
            if rows:
                advice = "Keep one board in a file, and give its goal as goal=."
                raise fault(line, f"{brief(text)} is not a row of tiles. {advice}")
        elif re.search(r"[\[\]()/]", text):
            parts = (re.findall(r"[^\s,\[(]+", part) for part in re.split(r"[\])/]", text))
            rows += [Row.of(line, part) for part in parts if part]
        else:
            rows.append(Row.of(line, [part for cell in cells for part in cell.split() or [""]]))
    if not rows:
        raise FileError("there is no board here. Write a row of tiles on each line, as in '1 2 3'.")
    return rows


def _tile(cell: str) -> str:
    return "_" if OTHER_BLANKS.fullmatch(cell) else re.sub(r"[.,]0+$", "", cell)
