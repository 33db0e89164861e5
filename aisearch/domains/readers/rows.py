"""Rows of text cells, from a CSV, TSV, plain text or xlsx file."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from statistics import mode
from sys import intern
from typing import NamedTuple, TypeVar
from zipfile import ZipFile

from aisearch.domains.readers.files import FileError, check_size, fault, lines_of, parsing
from aisearch.domains.readers.values import sounds_like_title, tidy
from aisearch.support.wording import brief

MAX_ROWS, MAX_CELLS, MAX_UNPACKED = 10_000_000, 30_000_000, 250_000_000
WORKBOOKS = (".xlsx", ".xlsm")
GAP, SPACE = "  ", " "
BLANK_PARTED = {
    GAP: re.compile(r'"[^"]*"|\S+(?: \S+)*'),  # in aligned columns, one space is part of a name
    SPACE: re.compile(r'"[^"]*"|\S+(?: \([^()\s]*\))?'),  # "cost (km)" is one cell
}
DECIMAL_COMMA = re.compile(r"(?<![\d,])(\d+),(?=\d++(?!,))")
# "#1" and a spreadsheet's "#N/A" or "#REF!" are not comments: dropping them would lose a row.
HASH = r"#(?!\d|N/A|[A-Z/0]+[!?])"
NOT_DATA = re.compile(
    rf'^\s*+(?:{HASH}|"# |//|%[%\s]|```|(?:END(?: OF \w+)?|EOF)\s*$).*'  # a whole line
    r"|^(?=.*(?:---|===))[-=+|:\s]+$"  # a rule
    rf'|(?<=[\d_])\s+{HASH}[^"]{{0,200}}$|\s#\s[^",;\t]{{0,200}}$'  # the end of a line
    r"|(?<= )\{(?:'weight': ([^,{}]*))?\}$"  # as networkx writes a cost, which is kept
)
Meaning = TypeVar("Meaning")


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]  # up to the last that is filled
    typed: int  # how many there were, with the empty ones at the end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def row_of(line: int, cells: Sequence[str]) -> Row:
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return Row(line, tuple(cells[:width]), len(cells))


def read_rows(
    file: Path,
    sheet: str | None,
    interpret: Callable[[list[Row], str], Meaning],
    ignored: re.Pattern[str] = NOT_DATA,
) -> Meaning:
    """`interpret(rows, separator)`, for the one way to part the cells that makes sense to it."""
    if file.suffix.lower() in WORKBOOKS:
        rows = [row for row in sheet_rows(file, sheet) if not ignored.match(row.cell(0))]
        return interpret(_content(rows), "")
    check_size(file.read_bytes().count(b"\n"), MAX_ROWS, "rows")
    lines = [ignored.sub(r"\1", line, count=1) for line in lines_of(file)]
    meanings, errors = [], []
    for separator in _separators([line.rstrip(SPACE) for line in lines if line.strip()]):
        try:
            meanings.append(interpret(_content(split_lines(lines, separator)), separator))
        except FileError as error:
            errors.append(error)
    if not meanings:
        raise errors[0]
    if meanings[0] != meanings[-1]:
        advice = "Put a header such as 'name,h' above the rows, or write decimal points."
        raise FileError(f"do its commas part the cells, or are they decimal commas? {advice}")
    return meanings[0]


def _content(rows: list[Row]) -> list[Row]:
    """Without empty rows, and the columns on the left that hold nothing but titles."""
    if not (rows := [row for row in rows if row.cells]):
        raise FileError("the file is empty.")

    def indents() -> Iterator[int]:
        wide = (c for _, c, _ in rows if c[1:] and not sounds_like_title("\t".join(c)))
        return (next(i for i, cell in enumerate(cells) if cell) for cells in wide)

    margin = min(indents(), default=0) if all(indents()) else 0  # `all` seldom reads far
    for index, (line, cells, typed) in enumerate(rows):
        if margin and not any(cells[:margin]):
            rows[index] = Row(line, cells[margin:], typed - margin)
    return rows


def _separators(lines: list[str]) -> list[str]:
    """The separator that most lines vote for; and commas too, if each could be a decimal one."""
    sample = [re.sub(r'"[^"]*"', "q", line) for line in lines[:: len(lines) // 1000 + 1]]
    sample = [
        line for line in sample if not sounds_like_title(re.sub("[,;] ?", "\t", line))
    ] or sample

    def vote(line: str) -> str:
        line = re.sub(r"\t?([,;])\t?", r"\1", line.strip())
        line = DECIMAL_COMMA.sub(r"\1", line) if re.search(r"\s", line) else line
        return next((mark.replace("\t", SPACE) for mark in ";\t|,=: " if mark in line), "")

    def evenness(separator: str) -> int:
        widths = Counter(len(_cells(line, separator)) for line in sample)
        return max((count for width, count in widths.items() if width > 1), default=0)

    # A line with a number counts twice. Of equals the last wins, since titles come first.
    voters = sample + [line for line in sample if re.search(r"\d", line)]
    if (winner := mode([*filter(None, map(vote, reversed(voters)))] or [SPACE])) != SPACE:
        return [winner]
    blank = max(["\t", GAP, SPACE], key=evenness)
    decimal = [line for line in sample if "," in line and vote(line) == SPACE]
    if blank != SPACE or not decimal or any(line.lstrip()[0].isdigit() for line in decimal):
        return [blank if evenness(blank) else SPACE]
    has_header = any(vote(line) == "," for line in sample)
    return [","] if has_header and evenness(",") >= evenness(SPACE) else [SPACE, ","]


def _cells(line: str, separator: str) -> list[str]:
    if separator not in BLANK_PARTED:
        return line.split(separator)
    return [cell.strip('"') for cell in BLANK_PARTED[separator].findall(line)]


def split_lines(lines: Collection[str], separator: str) -> list[Row]:
    if separator in BLANK_PARTED:
        return _tidied(enumerate((_cells(line, separator) for line in lines), 1))
    check_size(sum(line.count(separator) for line in lines), MAX_CELLS, "cells")
    return _tidied(_csv_rows(lines, separator))


def _csv_rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    padding = re.compile(rf'" +(?=[{separator}]|$)')
    texts = (padding.sub('"', line) + "\n" for line in lines)
    reader, line = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1  # a quoted cell may run on over several lines
    except csv.Error:
        raise fault(line, "a cell lacks its closing quote, or is far too long.") from None


def _tidied(rows: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    kept, size = [], 0
    for line, cells in rows:
        check_size(size := size + max(3, len(cells)), MAX_CELLS, "cells")
        kept.append(row_of(line, [intern(tidy(cell)) for cell in cells]))
    return kept


def sheet_rows(file: Path, sheet: str | None) -> list[Row]:
    """The rows of the named sheet of a workbook, or of the only sheet that holds a table."""
    from openpyxl import load_workbook

    sheets = {}
    with file.open("rb") as stream, parsing("an xlsx workbook"):
        check_size(sum(part.file_size for part in ZipFile(stream).filelist), MAX_UNPACKED, "bytes")
        for page in load_workbook(stream, read_only=True, data_only=True).worksheets:
            page.reset_dimensions()  # some programs record a wrong size
            texts = (["" if v is None else str(v) for v in row] for row in page.values)
            sheets[page.title] = _tidied(enumerate(texts, 1))
    if sheet is None:
        tables = [name for name, rows in sheets.items() if any(row.cells[1:] for row in rows)]
        if len(tables) > 1:
            raise FileError(f"choose one of the sheets {brief(tables)}, as in sheet={tables[0]!r}.")
        return sheets[tables[0]] if tables else max(sheets.values(), key=len, default=[])
    if not isinstance(sheet, str) or sheet not in sheets:
        raise FileError(f"there is no sheet {brief(sheet)}, only {brief(list(sheets))}.")
    return sheets[sheet]
