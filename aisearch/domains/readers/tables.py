"""Rows of text cells, from a CSV, TSV, plain text or xlsx file."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from sys import intern
from typing import NamedTuple

from aisearch.domains.readers.files import FileError, check_size, fault, show, text_lines
from aisearch.domains.readers.values import tidy

MAX_TABLE_BYTES = 250_000_000
MAX_CELLS = 30_000_000
WORKBOOKS = (".xlsx", ".xlsm")

# Cells are parted by one of these marks, or else by blanks.
MARKS = "\t;|,=:"
GAP, SPACE = "  ", " "
_CELL = {
    GAP: re.compile(r'"[^"]*"|\S+(?: \S+)*'),  # in aligned columns, one space is part of a name
    SPACE: re.compile(r'"[^"]*"|\S+(?: \([^()\s]*\))?'),  # "cost (km)" is one cell
}
# "#1" and a spreadsheet's "#N/A" or "#REF!" are not comments: dropping them would lose a row.
_HASH = r"#(?!\d|N/A|[A-Z/0]+[!?])"
_COMMENT = re.compile(
    rf'^\s*(?:{_HASH}|"# |//|%[%\s]).*'  # a whole line
    rf'|(?<=[\d_])\s+{_HASH}[^"]{{0,200}}$|\s#\s[^",;\t]{{0,200}}$'  # the end of one
)
_RULE = re.compile(r"[-=+|:\s]{3,}|```\w*")  # as in a table copied from Markdown
_NETWORKX_WEIGHT = re.compile(r" \{(?:'weight':( [^,{}]*))?\}$")


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def width(self) -> int:
        """The number of cells up to the last that is filled."""
        width = len(self.cells)
        while width and not self.cells[width - 1]:
            width -= 1
        return width


class Table(NamedTuple):
    rows: list[Row]
    separator: str  # empty for a workbook


def read_table(file: Path, sheet: str | None = None) -> Table:
    """The rows that hold something, without comments or an empty margin on the left."""
    check_size(file.stat().st_size, MAX_TABLE_BYTES, "bytes")
    if file.suffix.lower() in WORKBOOKS:
        separator = ""
        rows = [row for row in sheet_rows(file, sheet) if not _COMMENT.match(row.cell(0))]
    else:
        lines = _content_lines(file)
        sample = list(islice(lines, 200))
        separator = _find_separator([text for _, text in sample])
        rows = _collect(split_lines(chain(sample, lines), separator))
    rows = [row for row in rows if any(row.cells)]
    if not rows:
        raise FileError("the file is empty.")
    return Table(without_margin(rows), separator)


def without_margin(rows: list[Row]) -> list[Row]:
    margin = 0
    while rows and not any(row.cell(margin) for row in rows):
        margin += 1
    return [Row(line, cells[margin:]) for line, cells in rows] if margin else rows


def usual_width(rows: list[Row]) -> int:
    """The commonest width among the last rows, where no title gets in the way."""
    return Counter(row.width for row in rows[:-200:-1]).most_common(1)[0][0]


def _content_lines(file: Path) -> Iterator[tuple[int, str]]:
    for number, text in text_lines(file):
        if "#" in text or text.lstrip().startswith(("//", "%")):
            text = _COMMENT.sub("", text, count=1)
        if text.endswith("}"):
            text = _NETWORKX_WEIGHT.sub(r"\1", text)
        ruled = ("---" in text or "===" in text or "```" in text) and _RULE.fullmatch(text)
        if text.strip() and not ruled:
            yield number, text


def _find_separator(lines: list[str]) -> str:
    """The first mark that most lines have; failing that, the blanks that part them most evenly."""
    bare = [re.sub(r'"[^"]*"', "q", line) for line in lines]
    # The comma of "A B 2,5" is a decimal one, but not that of "Gate 2,5" above "Gate 3,4".
    if len({re.sub(r" \d+,\d+$", "", line) for line in bare}) > 1:
        bare = [re.sub(r"(?<=[^,\s]\s)\s{0,99}-?\d[\d.]*,\d+(?!\S)", "0", line) for line in bare]
    bare = [re.sub(r"\t?([,;])\t?", r"\1", line.strip()) if "\t" in line else line for line in bare]
    counts = {mark: sum(mark in line for line in bare) for mark in MARKS}
    common = [mark for mark in MARKS if 2 * counts[mark] > len(bare)]
    common = common or [mark for mark in ";," if counts[mark] > max(1, len(bare) // 4)]
    if common and common[0] != "\t":
        return common[0]

    def evenness(separator: str) -> int:
        widths = Counter(len(row.cells) for row in split_lines(enumerate(lines, 1), separator))
        return max((count for width, count in widths.items() if width > 1), default=0)

    return max([*common[:1], GAP, SPACE], key=evenness)


def split_lines(lines: Iterable[tuple[int, str]], separator: str) -> Iterator[Row]:
    cells: Iterable[str]
    lines = iter(lines)
    for number, text in lines:
        if separator in _CELL:
            cells = (cell.strip('"') for cell in _CELL[separator].findall(text))
        elif '"' in text:
            # A quoted cell may run on over the next lines, which the reader then takes.
            text = re.sub(rf'" +(?=[{separator}]|$)', '"', text)
            rest = (more + "\n" for _, more in chain([(number, text)], lines))
            try:
                cells = next(
                    csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
                )
                text = "".join(cells)
            except csv.Error:
                raise fault(
                    number, "a cell opens with a quote, but does not end with one."
                ) from None
        else:
            cells = text.split(separator)
        if " " in text or not (text.isascii() and text.isprintable()):
            cells = map(tidy, cells)
        # Interned, a name takes memory once however many rows it is in.
        yield Row(number, tuple(map(intern, cells)))


def _collect(rows: Iterable[Row]) -> list[Row]:
    kept, cells = [], 0
    for row in rows:
        kept.append(row)
        cells += max(len(row.cells), 3)
        if cells > MAX_CELLS:
            limit = f"{MAX_CELLS // 3:,} rows or {MAX_CELLS:,} cells"
            raise FileError(f"the table is over the limit of {limit}. Use a part of it.")
    return kept


def sheet_rows(file: Path, sheet: str | None = None) -> list[Row]:
    """The rows of the named sheet of a workbook, or of the only sheet that holds a table."""
    sheets = _load_sheets(file)
    if sheet is None:
        tables = [name for name, rows in sheets.items() if any(row.width > 1 for row in rows)]
        tables = tables or [name for name, rows in sheets.items() if rows]
        if len(tables) > 1:
            raise FileError(f"choose one of the sheets {show(tables)}, as in sheet={tables[0]!r}.")
        return sheets[tables[0]] if tables else []
    if not isinstance(sheet, str) or sheet not in sheets:
        raise FileError(f"there is no sheet {show(sheet)}, only {show(list(sheets))}.")
    return sheets[sheet]


def _load_sheets(file: Path) -> dict[str, list[Row]]:
    from zipfile import ZipFile

    from openpyxl import load_workbook

    sheets = {}
    try:
        with file.open("rb") as stream, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it drops
            unpacked = sum(part.file_size for part in ZipFile(stream).infolist())
            check_size(unpacked, MAX_TABLE_BYTES, "bytes, unpacked,")
            for page in load_workbook(stream, read_only=True, data_only=True).worksheets:
                page.reset_dimensions()  # some programs record a wrong size
                rows = _collect(
                    Row(line, tuple("" if value is None else tidy(str(value)) for value in values))
                    for line, values in enumerate(page.values, 1)
                )
                sheets[page.title] = rows if any(row.width for row in rows) else []
    except (FileError, PermissionError):
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise FileError("this is not an xlsx workbook. Save it again as .xlsx.") from error
    return sheets
