"""Rows of text cells, from a CSV, TSV, plain text or xlsx file."""

import csv
import re
import warnings
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, compress, islice, tee
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple

from aisearch.domains.readers.files import FileError, check_size, fault, show, text_blocks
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
    rf'^\s*(?:{_HASH}|"# |//|%(?:%|[^\S\n])).*'  # a whole line
    rf'|(?<=[\d_])\s+{_HASH}[^"\n]{{0,200}}$|\s#[^\S\n][^",;\t\n]{{0,200}}$'  # the end of one
)
_NOT_CONTENT = [
    (["#", "//", "%"], _COMMENT, ""),
    (["}"], re.compile(r" \{(?:'weight':( [^,{}]*))?\}$"), r"\1"),  # as networkx writes a cost
    (["---", "===", "```"], re.compile(r"^(?:(?=.*(?:---|===))[-=+|:\s]+|```\w*)$"), ""),  # a rule
]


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


class Rows(Sequence[Row]):
    """A table's cells, to be worked on by column. A `Row` is made only when one is asked for."""

    def __init__(self, lines: Sequence[int], cells: Sequence[tuple[str, ...]]) -> None:
        self.lines, self.cells = lines, cells

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, index: Any) -> Any:
        return (Rows if isinstance(index, slice) else Row)(self.lines[index], self.cells[index])

    def column(self, *columns: int) -> list[str]:
        """The cells of a column, or those of several, row by row."""
        return [cells[i] if i < len(cells) else "" for cells in self.cells for i in columns]

    def where(self, keep: list[bool]) -> "Rows":
        lines, cells = compress(self.lines, keep), compress(self.cells, keep)
        return self if all(keep) else Rows(array("i", lines), list(cells))

    def without_margin(self) -> "Rows":
        margin = 0
        while self and not any(any(cells[margin : margin + 1]) for cells in self.cells):
            margin += 1
        return Rows(self.lines, [cells[margin:] for cells in self.cells]) if margin else self


class Table(NamedTuple):
    rows: Rows
    separator: str  # empty for a workbook


def read_table(file: Path, sheet: str | None = None) -> Table:
    """The rows that hold something, without comments or an empty margin on the left."""
    check_size(file.stat().st_size, MAX_TABLE_BYTES, "bytes")
    if file.suffix.lower() in WORKBOOKS:
        separator, rows = "", sheet_rows(file, sheet)
        rows = rows.where([not _COMMENT.match(cell) for cell in rows.column(0)])
    else:
        lines, ahead = tee(chain.from_iterable(map(_content, text_blocks(file))))
        sample = islice(filter(str.strip, islice(ahead, MAX_CELLS // 3)), 200)
        separator = _find_separator([text.rstrip("\n") for text in sample])
        del ahead, sample  # or tee would keep every line
        rows = collect(split_lines(lines, separator))
    rows = rows.where(list(map(any, rows.cells)))
    if not rows:
        raise FileError("the file is empty.")
    return Table(rows.without_margin(), separator)


def usual_width(rows: Rows) -> int:
    """The commonest width among the last rows, where no title gets in the way."""
    return Counter(row.width for row in rows[:-200:-1]).most_common(1)[0][0]


def _content(lines: list[str]) -> list[str]:
    """The lines without their comments and rules."""
    block = "".join(lines)
    for signs, pattern, kept in _NOT_CONTENT:
        if any(sign in block for sign in signs):
            lines = [pattern.sub(kept, line, count=1) for line in lines]
    return lines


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
        widths = Counter(len(cells) for _, cells in split_lines(lines, separator))
        return max((count for width, count in widths.items() if width > 1), default=0)

    return max([*common[:1], GAP, SPACE], key=evenness)


def split_lines(
    texts: Iterable[str], separator: str, lines: Sequence[int] = range(1, 2**31)
) -> Iterator[tuple[int, Sequence[str]]]:
    """Each row's line and cells. A quoted cell may run on over several lines."""
    if separator in _CELL:
        for line, text in zip(lines, texts, strict=False):
            cells = _CELL[separator].findall(text)
            yield line, [cell.strip('"') for cell in cells] if '"' in text else cells
        return
    padding = re.compile(rf'" +(?=[{separator}]|$)')
    texts = (padding.sub('"', text) if '" ' in text else text for text in texts)
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    try:
        for cells in reader:
            yield lines[done], cells or [""]
            done = reader.line_num
    except csv.Error:
        message = "a cell opens with a quote but does not end with one, or is far too long."
        raise fault(lines[done], message) from None


def collect(rows: Iterable[tuple[int, Sequence[str]]]) -> Rows:
    lines, kept, size = array("i"), [], 0
    for line, cells in rows:
        lines.append(line)
        # Interned, the many equal entries of a matrix take memory once.
        kept.append(tuple(map(intern, cells) if (width := len(cells)) > 9 else cells))
        size += width if width > 3 else 3
        if size > MAX_CELLS:
            limit = f"{MAX_CELLS // 3:,} rows or {MAX_CELLS:,} cells"
            raise FileError(f"the table is over the limit of {limit}. Use a part of it.")
    for start in range(0, len(kept), 1000):  # most blocks of rows are tidy as they are
        block = kept[start : start + 1000]
        if (text := " ".join(filter(None, chain.from_iterable(block)))) != tidy(text):
            tidied = cache(tidy)
            kept[start : start + 1000] = [tuple(map(tidied, cells)) for cells in block]
    return Rows(lines, kept)


def sheet_rows(file: Path, sheet: str | None = None) -> Rows:
    """The rows of the named sheet of a workbook, or of the only sheet that holds a table."""
    sheets = _load_sheets(file)
    if sheet is None:
        tables = [name for name, rows in sheets.items() if any(row.width > 1 for row in rows)]
        tables = tables or [name for name, rows in sheets.items() if rows]
        if len(tables) > 1:
            raise FileError(f"choose one of the sheets {show(tables)}, as in sheet={tables[0]!r}.")
        return sheets[tables[0]] if tables else collect([])
    if not isinstance(sheet, str) or sheet not in sheets:
        raise FileError(f"there is no sheet {show(sheet)}, only {show(list(sheets))}.")
    return sheets[sheet]


def _load_sheets(file: Path) -> dict[str, Rows]:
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
                rows = collect(
                    (line, ["" if value is None else str(value) for value in values])
                    for line, values in enumerate(page.values, 1)
                )
                sheets[page.title] = rows if any(map(any, rows.cells)) else rows[:0]
    except (FileError, PermissionError):
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise FileError("this is not an xlsx workbook. Save it again as .xlsx.") from error
    return sheets
