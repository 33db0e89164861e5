"""Grids: mazes drawn in text or in a spreadsheet, and Moving AI's maps."""

import re
from textwrap import dedent
from typing import TYPE_CHECKING, NamedTuple

from aisearch.domains.readers.files import FileError, FilePath, check_size, fault, lines_of, reading
from aisearch.domains.readers.rows import WORKBOOKS, Row, sheet_rows, split_lines
from aisearch.support.wording import brief

if TYPE_CHECKING:
    import numpy as np

MAX_GRID_CELLS = 8192 * 8192
WALLS, FLOOR, STARTS, GOALS = "#@%*+-|XxWw█■▓", "0 ._·□\u00a0", "SsAP", "GgEeB"

Lines = dict[int, str]  # by their numbers in the file


class Maze(NamedTuple):
    """Which cells are free, and the cells marked as start and goal, if any."""

    free: "np.ndarray"
    start: tuple[int, int] | None = None
    goal: tuple[int, int] | None = None


def read_grid(path: FilePath, *, walls: str | None = None, sheet: str | None = None) -> Maze:
    """The grid in a text maze, a spreadsheet or a Moving AI map.

    `walls` lists the characters that are walls, for a maze that does not use the usual ones.
    """
    if walls is not None and not (isinstance(walls, str) and walls):
        raise ValueError(f"walls must be a string of characters such as '1', not {brief(walls)}.")
    with reading(path) as file:
        if file.suffix.lower() in WORKBOOKS:
            return _maze(_from_cells(sheet_rows(file, sheet)), walls)
        lines = dict(enumerate(lines_of(file), 1))
        filled = {line: text.strip() for line, text in lines.items() if text.strip()}
        if re.match(r"(?i)type\s", next(iter(filled.values()), "")):
            return _moving_ai(filled, walls)
        last = next((lines[line] for line in reversed(filled) if not _is_prose(lines[line])), "")
        if (mark := re.search("[;,\t]", last)) and not re.search("[#.]{2}", last):
            return _maze(_from_cells(split_lines(lines.values(), mark[0])), walls)
        return _maze(_from_text(lines), walls, pacman=file.suffix.lower() == ".lay")


def _moving_ai(lines: Lines, walls: str | None) -> Maze:
    """Ground and swamp are free. Water cannot be entered from the ground."""
    header, rows = "\n".join(list(lines.values())[:4]).lower(), dict(list(lines.items())[4:])
    sizes = {name: int(size) for name, size in re.findall(r"(height|width)\s+(\d{1,9})\n", header)}
    if len(sizes) < 2 or not header.endswith("\nmap"):
        raise fault(min(lines), "a Moving AI map opens with the lines type, height, width, map.")
    check_size(sizes["height"] * sizes["width"], MAX_GRID_CELLS, "cells")
    if len(rows) != sizes["height"] or not rows:
        raise FileError(f"the height is {sizes['height']}, but there are {len(rows)} rows.")
    return Maze(_free(rows, sizes["width"], walls or "@OTW", ".GS@OTW"))


def _from_text(lines: Lines) -> Lines:
    """The rows, a character for each cell, without the titles, comments or size around them."""
    rows = [line for line, text in lines.items() if text.strip() and not _is_prose(text)]
    size = re.fullmatch(r"\s*([1-9]\d*)(?:[\sx]+([1-9]\d*))?\s*", lines[rows[0]]) if rows else None
    rows = rows[1:] if size and str(len(rows) - 1) in size.groups() else rows
    lines = {line: text for line, text in lines.items() if rows and rows[0] <= line <= rows[-1]}
    texts = [text.rstrip() for text in dedent("\n".join(lines.values())).split("\n")]
    if spaced := any(text[1:] for text in texts) and not any(text[1::2].strip() for text in texts):
        texts = [text[::2] for text in texts]  # "# . #" has a space between its cells
    if " " not in (drawn := "".join(texts)) and (not spaced or "." in drawn or "0" in drawn):
        return {line: text for line, text in zip(lines, texts, strict=False) if text}
    if empty := next((line for line, text in lines.items() if not text), None):
        raise fault(empty, "is this empty line a row of floor? Fill it with spaces, or delete it.")
    if spaced and not set(texts[0] + texts[-1]) <= set(WALLS):  # a wall all round would settle it
        raise fault(rows[0], "are the spaces floor, or do they part the cells? Write floor as '.'.")
    return _padded(dict(zip(lines, texts, strict=True)) if spaced else lines)


def _from_cells(rows: list[Row]) -> Lines:
    """A maze with each cell in a cell of a table. An empty one is floor, unless dots or 0 are."""
    lines: Lines = {}
    for line, cells, _ in rows:
        if lines or not any(map(_is_prose, cells)):
            if long := next((cell for cell in cells if len(cell) > 1), None):
                raise fault(line, f"the cell {brief(long)} must be one character, such as # or .")
            lines[line] = "".join(cell or " " for cell in cells)
    return _from_text(lines) if re.search("[.0]", "".join(lines.values())) else _padded(lines)


def _padded(lines: Lines) -> Lines:
    """Where floor is blank, editors and workbooks drop it from the end of a row."""
    width = max((len(text.rstrip()) for text in lines.values()), default=0)
    check_size(width * len(lines), MAX_GRID_CELLS, "cells")
    return {line: text[:width].ljust(width) for line, text in lines.items()}


def _is_prose(text: str) -> bool:
    words = re.findall(r"[^\W\d_]{3,}", text[:200])
    return any(len(set(word.lower()) - set("xwsgo")) > 1 for word in words)


def _maze(lines: Lines, walls: str | None, pacman: bool = False) -> Maze:
    check_size(len(drawn := "".join(lines.values())), MAX_GRID_CELLS, "cells")
    if not drawn.strip():
        raise FileError("there is no maze here. Draw one with # for a wall and a dot for floor.")
    used, goals, floor = set(drawn), GOALS, FLOOR + STARTS + GOALS + WALLS + "1"
    if pacman or used >= set("%P. "):  # G and digits are ghosts, and a dot is food
        walls, goals, floor = walls or "%", "." * (drawn.count(".") == 1), floor + "o234"
    if walls is None and "1" in used:
        raise FileError("is 1 a wall or floor? Pass walls='1' or walls='0'.")
    if walls is None:  # with no other floor, a dash is the floor
        walls = "".join(sorted(used & set(WALLS) - set("" if used & set(FLOOR) else "-"))) or "#"
        if len(walls) > 1 and not set(walls) <= set("+-|"):
            example = walls if used & {*FLOOR, "-"} else walls[0]
            raise FileError(f"which of {list(walls)} are walls? Pass, say, walls={example!r}.")
    free = _free(lines, width := len(lines[min(lines)]), walls, floor)

    def marked(letters: str) -> tuple[int, int] | None:
        found = [letter for letter in letters if letter in used and letter not in walls]
        if sum(map(drawn.count, found)) > 1:
            line = list(lines)[max(map(drawn.rindex, found)) // width]
            raise fault(line, f"{found} mark a second start or goal. Keep one of each.")
        return divmod(drawn.index(found[0]), width) if found else None

    return Maze(free, marked(STARTS), marked(goals))


def _free(lines: Lines, width: int, walls: str, floor: str) -> "np.ndarray":
    import numpy as np

    codes = dict.fromkeys(map(ord, floor), "\1") | dict.fromkeys(map(ord, walls), "\0")
    stray, cells = re.compile(f"[^{re.escape(walls + floor)}]"), bytearray()
    for line, text in lines.items():
        if odd := stray.search(text):
            message = f"{odd[0]!r} in column {odd.start() + 1} is neither wall nor floor."
            raise fault(line, f"{message} Write {walls[0]} or a dot, or list the walls in walls=.")
        if len(text) != width:
            raise fault(line, f"this row has {len(text)} cells, but the grid is {width} wide.")
        cells += text.translate(codes).encode()
    return np.frombuffer(cells, dtype=bool).reshape(len(lines), width)
