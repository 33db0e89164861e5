"""Rows of text cells, from a CSV, TSV, plain text or xlsx file."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from sys import intern
from typing import NamedTuple, TypeVar
from zipfile import ZipFile

from aisearch.domains.readers.files import MAX_BYTES, FileError, check_size, fault, text_lines
from aisearch.domains.readers.values import tidy
from aisearch.support.wording import brief

MAX_CELLS = 30_000_000
WORKBOOKS = (".xlsx", ".xlsm")

MARKS = ";|,=:"
GAP, SPACE = "  ", " "
BLANK_PARTED = {
    GAP: re.compile(r'"[^"]*"|\S+(?: \S+)*'),  # in aligned columns, one space is part of a name
    SPACE: re.compile(r'"[^"]*"|\S+(?: \([^()\s]*\))?'),  # "cost (km)" is one cell
}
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
    cells: tuple[str, ...]
    width: int  # up to the last cell that is filled

    @classmethod
    def of(cls, line: int, cells: Iterable[str]) -> "Row":
        width = len(cells := tuple(cells))
        while width and not cells[width - 1]:
            width -= 1
        return cls(line, cells, width)

    @property
    def filled(self) -> tuple[str, ...]:
        return self.cells[: self.width]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < self.width else ""


def read_table(
    file: Path,
    sheet: str | None,
    interpret: Callable[[list[Row], str], Meaning],
    ignored: re.Pattern[str] = NOT_DATA,
) -> Meaning:
    """`interpret(rows, separator)`, for the one way to part the cells that makes sense to it."""
    if file.suffix.lower() in WORKBOOKS:
        rows = [row for row in sheet_rows(file, sheet) if not ignored.match(row.cell(0))]
        return interpret(_content(rows), "")
    lines = [ignored.sub(r"\1", line, count=1) for line in text_lines(file)]
    meanings, errors = [], []
    for separator in _separators([line for line in lines if line.strip()]):
        try:
            meanings.append(interpret(_content(split_lines(lines, separator)), separator))
        except FileError as error:
            errors.append(error)
    if meanings[1:] and meanings[0] != meanings[1]:
        raise FileError(
            "do its commas part the cells, or are they decimal commas? "
            "Put a header such as 'name,h' above the rows, or write decimal points."
        )
    if not meanings:
        raise errors[0]
    return meanings[0]


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest width; of equals, the last, since titles come first."""
    return Counter(row.width for row in reversed(rows) if row.width).most_common(1)[0][0]


def without_margin(rows: list[Row]) -> list[Row]:
    margin = 0
    while rows and not any(row.cell(margin) for row in rows):
        margin += 1
    return [Row.of(row.line, row.cells[margin:]) for row in rows] if margin else rows


def _content(rows: list[Row]) -> list[Row]:
    if not (rows := [row for row in rows if row.width]):
        raise FileError("the file is empty.")
    return without_margin(rows)


def _separators(lines: list[str]) -> list[str]:
    """The mark that most lines have, or else blanks; both, if each comma could be a decimal one."""
    sample = lines[:: len(lines) // 1000 + 1] or [""]
    bare = [re.sub(r'"[^"]*"', "q", re.sub(r"\t?([,;])\t?", r"\1", line)) for line in sample]
    decimal = not any(re.search(r"(?<!\d),|,(?!\d)|,\d+,", line) for line in bare)

    def is_usual(mark: str) -> bool:
        """In a short file, the titles may outnumber the rows."""
        at_end = mark in bare[-1] and len(bare) < 8 and not (mark == "," and decimal)
        return at_end or 2 * sum(mark in line for line in bare) > len(bare)

    def evenness(separator: str) -> int:
        widths = Counter(len(_cells(line, separator)) for line in bare)
        return max((count for width, count in widths.items() if width > 1), default=0)

    blank = max(["\t"] * is_usual("\t") + [GAP, SPACE], key=evenness)
    first, second, *_ = *filter(is_usual, MARKS), blank, blank
    if is_usual("\t") and first != ";" and evenness(blank) >= evenness(first):
        return [blank]
    is_open = first == "," and decimal and 2 * evenness(second) > len(bare)
    return [first, second] if is_open else [first]


def _cells(line: str, separator: str) -> list[str]:
    if separator not in BLANK_PARTED:
        return line.split(separator)
    return [cell.strip('"') for cell in BLANK_PARTED[separator].findall(line)]


def split_lines(lines: Iterable[str], separator: str) -> list[Row]:
    if separator in BLANK_PARTED:
        return _tidied(enumerate((_cells(line, separator) for line in lines), 1))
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
        message = "a cell opens with a quote but does not end with one, or is far too long."
        raise fault(line, message) from None


def _tidied(rows: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    kept, size = [], 0
    for line, cells in rows:
        check_size(size := size + max(3, len(cells)), MAX_CELLS, "cells")
        kept.append(Row.of(line, [intern(tidy(cell)) for cell in cells]))
    return kept


def sheet_rows(file: Path, sheet: str | None) -> list[Row]:
    """The rows of the named sheet of a workbook, or of the only sheet that holds a table."""
    sheets = _load_sheets(file)
    if sheet is None:
        tables = [name for name, rows in sheets.items() if any(row.width > 1 for row in rows)]
        if len(tables) > 1:
            raise FileError(f"choose one of the sheets {brief(tables)}, as in sheet={tables[0]!r}.")
        return sheets[tables[0]] if tables else max(sheets.values(), key=len, default=[])
    if not isinstance(sheet, str) or sheet not in sheets:
        raise FileError(f"there is no sheet {brief(sheet)}, only {brief(list(sheets))}.")
    return sheets[sheet]


def _load_sheets(file: Path) -> dict[str, list[Row]]:
    from openpyxl import load_workbook

    sheets = {}
    with file.open("rb") as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it drops
        try:
            unpacked = sum(part.file_size for part in ZipFile(stream).infolist())
            check_size(unpacked, MAX_BYTES, "bytes, unpacked,")
            for page in load_workbook(stream, read_only=True, data_only=True).worksheets:
                page.reset_dimensions()  # some programs record a wrong size
                texts = (["" if v is None else str(v) for v in row] for row in page.values)
                sheets[page.title] = _tidied(enumerate(texts, 1))
        except FileError:
            raise
        except Exception as error:  # openpyxl lets through whatever its parsers raise
            raise FileError("this is not an xlsx workbook. Save it again as .xlsx.") from error
    return sheets
