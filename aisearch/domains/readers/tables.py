"""Telling a table's titles and header from its data, and finding its columns."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from aisearch.domains.readers.files import fault
from aisearch.domains.readers.rows import SPACE, Row, usual_width, without_margin
from aisearch.domains.readers.values import is_number, keyword, tidy
from aisearch.support.wording import brief

MOST_TITLES = 30
ROW_NUMBERS = {"", "id", "no", "nr", "index", "row", "stt", "edge", "edgeid", "key", "osmid"}
COST_WORDS = ["cost", "weight", "length", "distance", "dist", "km", "time", "value", "w"]
NO_HEADINGS = {"", "na", "nan", "null", "none", "tbd", "unknown"}
# Such as "Roads, 2024", "Roads, in km" and "Drawn by:, Lan".
TITLE = re.compile(r"\D.*\t(?:[\d./-]{4,}|[a-z]+ .*)|[^\t]*:\t.*|.*(?: [^\t ]+){4}.*")


class Table(NamedTuple):
    header: Row | None
    data: list[Row]

    def called(self, words: Collection[str]) -> list[int]:
        return columns_called(self.header, words) if self.header else []

    def named(self, name: str) -> int:
        """The column that the user asked for by name."""
        headings = [cell.casefold() for cell in self.header.cells] if self.header else []
        if (wanted := tidy(str(name)).casefold()) in headings:
            return headings.index(wanted)
        if len(alike := self.called([keyword(wanted)])) == 1:
            return alike[0]
        found = f"the header is {brief(self.header.filled)}" if self.header else "no header is here"
        raise fault(
            (self.header or self.data[0]).line, f"no column is called {brief(name)}: {found}."
        )

    def numbers(self, taken: list[int], words: list[str], option: str) -> int | None:
        """The one column, of those not taken, that is headed by one of `words` or holds numbers.

        The first two words are exact: they win over any other column.
        """
        headings = self.header.filled if self.header else ()
        free = [c for c in range(len(headings)) if c not in taken]
        unnumbered = [c for c in free if keyword(headings[c]) not in ROW_NUMBERS]

        def holding(test: Callable[[str], object]) -> list[int]:
            return [c for c in unnumbered if any(test(row.cell(c)) for row in self.data)]

        found = (
            [c for c in self.called(words[:2]) if c in free]
            or sorted({*self.called(words), *holding(is_number)} - {*taken})
            or holding(re.compile(r"\d").search)  # such as "5 km", which is then refused
            or [c for c in free if not headings[c] and c > max(taken)]
        )
        if self.header and len(found) > 1:
            names = [headings[column] for column in found]
            advice = f"Choose one, as in {option}={brief(names[0])}."
            raise fault(
                self.header.line, f"the columns {brief(names)} could each be meant. {advice}"
            )
        return found[0] if found else None


def columns_called(row: Row, words: Collection[str]) -> list[int]:
    return [column for column, heading in enumerate(row.filled) if keyword(heading) in words]


def find_table(
    rows: list[Row], separator: str, layout: str, is_known: Callable[[Row], object]
) -> Table:
    """The header, if there is one, and the data, which without a header has this `layout`.

    A header is a row of words that `is_known`, or else the row of words just above the numbers.
    """
    width, columns, top = usual_width(rows), layout.count(",") + 1, rows[:MOST_TITLES]
    names = 2 if layout.startswith("from") else 1  # the columns that hold them

    def recurs(row: Row) -> bool:
        """Do its names turn up below it? Then it is data, whatever it looks like."""
        own = set(row.cells[:names]) - {""}
        return any(r.line > row.line and not own.isdisjoint(r.cells[:names]) for r in rows)

    def heads(row: Row) -> bool:
        fits = row.width == width if separator == SPACE else row.width >= min(width, columns)
        last = row.filled[-1]
        return fits and not (_has_numbers(row) or last[0].isdigit() or keyword(last) in NO_HEADINGS)

    known = [row for row in top if is_known(row) and heads(row)]
    if known and not (names == width == 2 and recurs(known[0])):  # "u v" may be an edge
        # A title such as "From A, to C" may stand right above the header.
        start = top.index(known[0]) + 1
        start += width > 2 and top[start : start + 1] == known[1:2] != []
        header: Row | None = top[start - 1]
    else:
        numeric = (width > 2 and _has_numbers(rows[-1])) or 2 * sum(map(_has_numbers, rows)) >= len(
            rows
        )
        full = (row for row in top if row.width >= width and (_has_numbers(row) or not numeric))
        start = top.index(next(full, top[0]))
        header = top[start - 1] if start and heads(top[start - 1]) else None
        header = header if header and not recurs(header) else None
    # Some exports repeat the header on each page.
    data = [row for row in rows[start:] if not header or row.cells != header.cells]
    if not data:
        raise fault(rows[-1].line, "there is no data under this header.")
    for row in top[: start - bool(header)]:
        cells = [cell for cell in row.cells if cell]
        counts = cells[0].isdecimal() and cells[1:] == [str(len(data))]  # of nodes and edges
        if header:
            doubtful = len(cells) == width and recurs(row)
        elif separator == SPACE:  # where any title of two words has two cells
            doubtful = recurs(row) or len(cells) == width or all(map(is_number, cells))
        else:
            doubtful = recurs(row) or not TITLE.fullmatch("\t".join(cells))
        if doubtful and 2 <= len(cells) <= width and not counts:
            advice = "Write the number, or start a title with '# '."
            raise fault(row.line, f"is {brief(cells)} a title, or is a number missing? {advice}")
    return _aligned(header, data, layout)


def _aligned(header: Row | None, data: list[Row], layout: str) -> Table:
    """The table without its margin, which a title may have filled. Each cell needs a column."""
    rows = without_margin([header, *data] if header else data)
    most = rows[0].width if header else layout.count(",") + 1
    if long := next((row for row in rows if row.width > most), None):
        raise fault(
            long.line,
            f"{brief(long.filled)} has {long.width} cells, not {most}. Write '{layout}', with "
            "quotes around what holds the separator, and give any further column a heading.",
        )
    return Table(rows[0], rows[1:]) if header else Table(None, rows)


def _has_numbers(row: Row) -> bool:
    return any(map(is_number, row.filled))
