"""Grids: mazes drawn in text or in a spreadsheet, and Moving AI's maps and scenarios."""

import re
from pathlib import Path
from textwrap import dedent
from typing import TYPE_CHECKING, NamedTuple

from aisearch.domains.readers.files import (
    FileError,
    FilePath,
    check_size,
    fault,
    reading,
    show,
    text_lines,
)
from aisearch.domains.readers.tables import WORKBOOKS, Rows, collect, sheet_rows, split_lines
from aisearch.domains.readers.values import Numbers

if TYPE_CHECKING:
    import numpy as np

MAX_GRID_CELLS = 8192 * 8192
MAX_GRID_BYTES = 250_000_000

WALLS = "#@%*+-|XxWw█■▓"
FLOOR = " ._·□\u00a0"
STARTS, GOALS = "SsAP", "GgEeB"
_MOVING_AI_WALLS, _MOVING_AI_FLOOR = "@OTW", ".GS"  # water cannot be entered from the ground

Cell = tuple[int, int]
Lines = list[tuple[int, str]]


class Maze(NamedTuple):
    """Which cells are free, and the cells marked as start and goal, if any."""

    free: "np.ndarray"
    start: Cell | None = None
    goal: Cell | None = None


class Scenario(NamedTuple):
    """A Moving AI query, between cells given as (row, column), with its published optimal cost."""

    start: Cell
    goal: Cell
    cost: float
    bucket: int
    map: str


def read_grid(path: FilePath, *, walls: str | None = None, sheet: str | None = None) -> Maze:
    """The grid in a text maze, a spreadsheet or a Moving AI map.

    `walls` lists the characters that are walls, for a maze that does not use the usual ones.
    """
    if walls is not None and not (isinstance(walls, str) and walls):
        raise ValueError(f"walls must be a string of characters such as '1', not {show(walls)}.")
    with reading(path, MAX_GRID_BYTES) as file:
        if file.suffix.lower() in WORKBOOKS:
            return _maze(_drawn(sheet_rows(file, sheet)), walls)
        lines = list(text_lines(file))
        if re.match(r"\s*type\s", next((text for _, text in lines if text.strip()), ""), re.I):
            return _moving_ai(lines, walls)
        return _maze(_text_rows(lines), walls)


def _moving_ai(lines: Lines, walls: str | None) -> Maze:
    lines = [(line, text.strip()) for line, text in lines if text.strip()]
    header = re.match(
        r"type\s+\S+\n(height|width)\s+(\d{1,9})\n(?!\1)(?:height|width)\s+(\d{1,9})\nmap$",
        "\n".join(text.lower() for _, text in lines[:4]),
    )
    if not header:
        raise fault(lines[0][0], "a Moving AI map opens with the lines type, height, width, map.")
    height, width = int(header[2]), int(header[3])
    if header[1] == "width":
        height, width = width, height
    check_size(height * width, MAX_GRID_CELLS, "cells")
    if len(lines) - 4 != height or not height:
        raise FileError(f"the height is {height}, but there are {len(lines) - 4} rows.")
    floor = _MOVING_AI_FLOOR + _MOVING_AI_WALLS
    return Maze(_free(lines[4:], width, walls or _MOVING_AI_WALLS, floor))


def _text_rows(lines: Lines) -> Lines:
    """The rows of a maze, one character for each cell."""
    last = next((text for _, text in reversed(lines) if text.strip() and not _is_prose(text)), "")
    for mark in ",;\t":
        if mark in last and all(len(cell.strip(' "')) < 2 for cell in last.split(mark)):
            numbers, cells = zip(*lines, strict=True)
            return _drawn(collect(split_lines(cells, mark, numbers)))
    lines = _without_prose(lines)
    texts = [text.rstrip() for text in dedent("\n".join(text for _, text in lines)).split("\n")]
    if any("." in text or "0" in text for text in texts) and not any(
        text[1::2].strip() for text in texts
    ):
        texts = [text[::2] for text in texts]  # "# . #" has a space between its cells
    if not any(" " in text for text in texts):
        return [(line, text) for (line, _), text in zip(lines, texts, strict=False) if text]
    if empty := next((line for line, text in lines if not text), None):
        raise fault(empty, "is this empty line a row of floor? Fill it with spaces, or delete it.")
    return _padded(lines)


def _drawn(rows: Rows) -> Lines:
    """A maze with each cell in a cell of a table, where an empty one is floor."""
    lines: Lines = []
    for line, cells in rows:
        if any(map(_is_prose, cells)) and not lines:
            continue
        if long := next((cell for cell in cells if len(cell) > 1), None):
            raise fault(line, f"the cell {show(long)} must be one character, such as # or a dot.")
        lines.append((line, "".join(cell or " " for cell in cells)))
    if any("." in text or "0" in text for _, text in lines):
        return _text_rows(lines)
    return _padded(lines)


def _padded(lines: Lines) -> Lines:
    """Where floor is blank, editors and workbooks drop it from the end of a row."""
    width = max((len(text.rstrip()) for _, text in lines), default=0)
    check_size(width * len(lines), MAX_GRID_CELLS, "cells")
    return [(line, text[:width].ljust(width)) for line, text in lines]


def _is_prose(text: str) -> bool:
    words = re.findall(r"[^\W\d_]{3,}", text[:200])
    return any(len(set(word.lower()) - set("xwsgo")) > 1 for word in words)


def _without_prose(lines: Lines) -> Lines:
    """The lines that are left without titles, comments, a size, and empty lines around them."""
    rows = [index for index, (_, text) in enumerate(lines) if text.strip() and not _is_prose(text)]
    if len(rows) > 1:
        size = re.fullmatch(r"\s*([1-9]\d*)(?:[\sx]+([1-9]\d*))?\s*", lines[rows[0]][1])
        if size and str(len(rows) - 1) in size.groups():
            rows.pop(0)
    return lines[rows[0] : rows[-1] + 1] if rows else []


def _maze(lines: Lines, walls: str | None) -> Maze:
    used = set().union(*(text for _, text in lines))
    if not used - {" "}:
        raise FileError("there is no maze here. Draw one with # for a wall and a dot for floor.")
    if walls is None and "1" in used:
        line = next(line for line, text in lines if "1" in text)
        raise fault(line, "is 1 a wall or floor? Pass walls='1' or walls='0'.")
    kinds = sorted(used & set(WALLS))
    if walls is None and len(kinds) > 1 and not set(kinds) <= set("+-|"):
        raise FileError(f"which of {kinds} are walls? List them, as in walls={''.join(kinds)!r}.")
    width = len(lines[0][1])
    check_size(width * len(lines), MAX_GRID_CELLS, "cells")
    floor = FLOOR + "0" + STARTS + GOALS + ("1" + WALLS if walls else "")
    marks = [
        _marked(lines, (used & set(letters)) - set(walls or "")) for letters in (STARTS, GOALS)
    ]
    return Maze(_free(lines, width, walls or WALLS, floor), *marks)


def _marked(lines: Lines, letters: set[str]) -> Cell | None:
    cell = None
    for row, (line, text) in enumerate(lines):
        for letter in sorted(letters):
            if text.count(letter) + (cell is not None) > 1:
                raise fault(line, f"{letter!r} marks a second start or goal. Keep one of each.")
            if letter in text:
                cell = row, text.index(letter)
    return cell


def _free(lines: Lines, width: int, walls: str, floor: str) -> "np.ndarray":
    import numpy as np

    codes = dict.fromkeys(map(ord, floor), "\1") | dict.fromkeys(map(ord, walls), "\0")
    stray = re.compile(f"[^{re.escape(walls + floor)}]")
    cells = bytearray()
    for line, text in lines:
        if odd := stray.search(text):
            message = f"{odd[0]!r} in column {odd.start() + 1} is neither wall nor floor."
            raise fault(line, f"{message} Write {walls[0]} or a dot, or list the walls in walls=.")
        if len(text) != width:
            raise fault(line, f"this row has {len(text)} cells, but the grid is {width} wide.")
        cells += text.translate(codes).encode()
    return np.frombuffer(cells, dtype=bool).reshape(len(lines), width)


def read_scenarios(path: FilePath) -> list[Scenario]:
    """The queries in a Moving AI .scen file."""
    with reading(path, MAX_GRID_BYTES) as file:
        scenarios = _scenarios(file)
        if not scenarios:
            raise FileError("there are no scenarios here.")
        return scenarios


_SCENARIO = re.compile(r"(\d{1,9}) (.+?)" + r" (\d{1,9})" * 6 + r" (\S+)")


def _scenarios(file: Path) -> list[Scenario]:
    scenarios = []
    numbers = Numbers([])
    for line, text in text_lines(file):
        text = " ".join(text.split())
        if not text or text.lower().startswith(("version", "#")):
            continue
        if not (match := _SCENARIO.fullmatch(text)):
            layout = "bucket, map, width, height, start x and y, goal x and y, and length"
            raise fault(line, f"expected {layout}, not {show(text)}.")
        width, height, x, y, goal_x, goal_y = map(int, match.groups()[2:8])
        if max(x, goal_x) >= width or max(y, goal_y) >= height:
            raise fault(line, f"the start or the goal is off the map, {width} by {height}.")
        cost = numbers.cost(match[9], line, "the length")
        scenarios.append(Scenario((y, x), (goal_y, goal_x), cost, int(match[1]), match[2]))
    return scenarios
