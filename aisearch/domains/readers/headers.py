"""Telling a table's title and header from its data, and finding its columns."""

from collections.abc import Collection

from aisearch.domains.readers.files import fault, show
from aisearch.domains.readers.tables import Row, Rows
from aisearch.domains.readers.values import is_number, keyword, tidy

MAX_TITLE_ROWS = 30
ROW_NUMBERS = {"", "id", "no", "nr", "index", "row", "stt", "edge", "edgeid", "key", "osmid"}
_NOUNS = ["", "node", "city", "town", "vertex", "state", "id", "name"]
_FROM = {w + n for w in ["from", "source", "src", "start", "origin"] for n in _NOUNS}
_FROM |= {"u", "tu", "von", "de", "desde", "parent"}
_TO = {w + n for w in ["to", "target", "dst", "dest", "destination", "end"] for n in _NOUNS}
_TO |= {"v", "den", "nach", "vers", "hasta", "child", "neighbour", "neighbor"}
_FROM |= {noun + mark for noun in _NOUNS[1:] for mark in "1a"}
_TO |= {noun + mark for noun in _NOUNS[1:] for mark in "2b"}
COST_WORDS = ["cost", "weight", "length", "distance", "dist", "km", "time", "value", "w"]
X_WORDS, Y_WORDS = ["x", "lon", "lng", "long", "longitude"], ["y", "lat", "latitude"]
_PLACEHOLDERS = {"", "na", "nan", "null", "none", "tbd", "unknown"}


def ends_named(row: Row) -> list[int]:
    """The columns that this row heads "from" and "to", if it is the header of an edge list."""
    ends = columns_called(row, _FROM)[:1] + columns_called(row, _TO)[:1]
    return ends if len(ends) == 2 and not any(map(is_number, row.cells)) else []


def first_numeric(rows: Rows, width: int) -> int | None:
    """The index of the first row that has a number after a name, and is not a short title."""
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if row.width >= width and any(map(is_number, row.cells[1:])):
            return index
    return None


def split_at(rows: Rows, start: int, header: Row | None) -> tuple[Row | None, Rows]:
    """The header and the data from `start` on, which may be further right than the title."""
    if header is None:
        return None, rows[start:].without_margin()
    rows = Rows([header.line, *rows.lines[start:]], [header.cells, *rows.cells[start:]])
    rows = rows.without_margin()
    # Some exports repeat the header on each page.
    data = rows.where(list(map(rows.cells[0].__ne__, rows.cells)))
    if not data:
        raise fault(rows[-1].line, "there is no data under this header.")
    return rows[0], data


def could_head_numbers(cell: str) -> bool:
    """Whether this is a heading, and not a number that was mistyped or left out."""
    return keyword(cell) not in _PLACEHOLDERS and not cell[0].isdigit()


def columns_called(header: Row | None, words: Collection[str]) -> list[int]:
    headings = header.cells[: header.width] if header else ()
    return [column for column, heading in enumerate(headings) if keyword(heading) in words]


def named_column(header: Row | None, name: str, line: int) -> int:
    """The column that the user asked for by name."""
    headings = [heading.casefold() for heading in header.cells] if header else []
    wanted = tidy(str(name)).casefold()
    if wanted in headings:
        return headings.index(wanted)
    if len(alike := columns_called(header, [keyword(wanted)])) == 1:
        return alike[0]
    found = f"the header has {show(header.cells)}" if header else "there is no header"
    raise fault(header.line if header else line, f"no column is called {show(name)}: {found}.")


def number_column(
    header: Row, data: Rows, taken: list[int], words: list[str], option: str
) -> int | None:
    """The one column, of those not taken, that is headed by one of `words` or holds numbers.

    The first two words are exact: they win over any other column.
    """
    free = [column for column in range(header.width) if column not in taken]
    serial = columns_called(header, ROW_NUMBERS)
    found = (
        [column for column in columns_called(header, words[:2]) if column in free]
        or [
            column
            for column in free
            if keyword(header.cells[column]) in words
            or (column not in serial and any(map(is_number, set(data.column(column)))))
        ]
        or [column for column in free if column not in serial and _has_digits(data, column)]
        or [column for column in free if not header.cells[column] and column > max(taken)]
    )
    if len(found) > 1:
        names = [header.cells[column] for column in found]
        advice = f"Choose one, as in {option}={show(names[0])}."
        raise fault(header.line, f"the columns {show(names)} could each be meant. {advice}")
    return found[0] if found else None


def _has_digits(data: Rows, column: int) -> bool:
    return any(map(str.isdigit, set("".join(data.column(column)))))


def refuse_extra_cells(data: Rows, width: int, layout: str) -> None:
    for line, cells in zip(data.lines, data.cells, strict=True):
        if len(cells) > width and (filled := Row(line, cells).width) > width:
            raise fault(
                line,
                f"{show(cells[:filled])} has {filled} cells, not {width}. Write {layout}"
                " with quotes around a name or number that holds the separator, and give any"
                " further column a heading.",
            )
