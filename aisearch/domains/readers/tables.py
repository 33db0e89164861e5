"""Finding the table among its titles and notes, and its columns under its header."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from statistics import mode
from typing import NamedTuple

from aisearch.domains.readers.files import fault
from aisearch.domains.readers.rows import SPACE, Row
from aisearch.domains.readers.values import OR_NOTE, is_number, keyword, sounds_like_title, tidy
from aisearch.support.wording import brief

MOST_TITLES = 30
ROW_NUMBERS = {"", "id", "no", "nr", "index", "row", "stt", "edge", "edgeid", "key", "osmid"}
NO_HEADINGS = {"", "na", "nan", "null", "none", "tbd", "unknown"}
# Each row has a role, which is a letter:
#   H  a header that is known by its words       w  words that could be a header
#   t  a title or a note                         n  not a row, unless it lacks its number
#   ?  like a row, but sounding like a title     r  like a row, with a name that no other has
#   d  data                                      x  none of these
# The rows start after a known header, or else after the last words that could be one, or else
# after the text.
ABOVE_THE_ROWS = re.compile(r"(?P<known>[^drH]*r?[^drH]*H+)|(?P<guessed>[^dr]*w(?!t))|[tnw]*")
NOTE = re.compile(r":|^Page |( \S+){3}")


class Table(NamedTuple):
    header: Row | None
    headings: list[str]  # the header's keywords, unless it may as well be a title
    data: list[Row]

    def called(self, words: Collection[str]) -> list[int]:
        return [column for column, heading in enumerate(self.headings) if heading in words]

    def columns(self, layout: str) -> range:
        """Those of the header, or else of this layout. No cell may lie outside them."""
        width = len(self.header.cells if self.header else layout.split(","))
        for line, cells, _ in self.data:
            if len(cells) > width:
                found = f"{brief(cells)} has {len(cells)} cells, not {width}. Write '{layout}'"
                advice = "with quotes around what holds the separator and a heading on each column"
                raise fault(line, f"{found}, {advice}{OR_NOTE}")
        return range(width)

    def named(self, name: str) -> int:
        """The column that the user asked for by name."""
        cells = self.header.cells if self.header else ()
        for spelling in str.casefold, keyword:
            found = [c for c, cell in enumerate(cells) if spelling(cell) == spelling(tidy(name))]
            if len(found) == 1:
                return found[0]
        raise fault(None, f"no column is called {brief(name)}: the header is {brief(cells)}.")

    def numbers(self, free: set[int], words: list[str], option: str) -> int | None:
        """The free column under one of the first two `words`, or else the only one of numbers."""
        others = free - {c for c in self.called(ROW_NUMBERS) if self.headings[c] or c == 0}

        def holding(test: Callable[[str], object]) -> set[int]:
            return {c for c in others if any(test(row.cell(c)) for row in self.data)}

        found = sorted(
            free.intersection(self.called(words[:2]))
            or free.intersection(self.called(words)) | holding(is_number)
            or holding(re.compile(r"\d").search)  # such as "5 km", which is then refused
        )
        if self.header and len(found) > 1:
            names = [self.header.cell(column) for column in found]
            doubt = f"the columns {brief(names)} could each be meant"
            raise fault(self.header.line, f"{doubt}. Choose one, as in {option}={brief(names[0])}.")
        return found[0] if found else None


def find_table(
    rows: list[Row], separator: str, names: int, is_header: Callable[[int], object]
) -> Table:
    """The table whose rows start with so many `names`. `is_header` knows a header by its index.

    Only text is left out, and an end row that could be text or data is asked about. Any other
    row stays in, to be refused if it cannot be read.
    """
    shape = _Shape(rows, separator == SPACE, names)
    roles = "".join(shape.role(row, is_header(i)) for i, row in enumerate(rows[:MOST_TITLES]))
    above = ABOVE_THE_ROWS.match(roles)
    assert above
    start, end, known = above.end(), len(rows), above["known"]
    header = rows[start - 1] if above.lastgroup else None

    def gap(index: int) -> int:
        return rows[index].line - rows[index - 1].line

    def is_note(index: int) -> bool:
        """Other text below the table may be a row that lacks its number."""
        text = SPACE.join(rows[index].cells)
        is_apart = gap(index) > gap(index - 1) and SPACE in text
        return is_apart or (shape.is_titled(rows[index]) and bool(NOTE.search(text)))

    while 2 * end > len(rows) + start + 1 and shape.role(rows[end - 1]) in "tnw":
        end -= 1
    while end < len(rows) and not is_note(end):
        end += 1
    # Some exports repeat the header on each page.
    if not (data := [row for row in rows[start:end] if not header or row.cells != header.cells]):
        raise fault(rows[-1].line, "there is no data under this header.")
    is_lone = data[2:] and gap(start + 1) > gap(start + 2)
    is_stray = names == 2 and data[1:] and (shape.blanks or not shape.numeric)
    for row, role, is_in_doubt in [
        (data[0], "?", not known),
        (data[0], "r", not header and (is_lone or is_stray)),
        (data[-1], "?", not header or is_note(end - 1)),
    ]:
        if is_in_doubt and shape.role(row) == role:
            advice = "If so, put it right under a header; if not, start it with '# '."
            raise fault(row.line, f"is {brief(row.cells)} a row of the table? {advice}")
    if not header or (shape.blanks and not known and header.cells[0].istitle()):
        return Table(header, [], data)
    return Table(header, list(map(keyword, header.cells)), data)


class _Shape:
    """What most rows are like: how wide, and whether they hold numbers, or start with one."""

    def __init__(self, rows: list[Row], blanks: bool, names: int) -> None:
        self.blanks, self.names = blanks, names
        titled = set(filter(self.is_titled, rows[:MOST_TITLES] + rows[-MOST_TITLES:]))
        plain = [row.cells for row in rows if row.cells[1:] and row not in titled]
        self.uses = Counter(name for cells in set(plain) for name in {*cells[:names]} if name)
        sample = plain[:: -1 - len(plain) // 1000] or [rows[-1].cells]
        numeric = [cells for cells in sample if any(map(is_number, cells))]
        self.numeric = 3 * len(numeric) >= len(sample)  # titles may outnumber a few rows
        self.width = mode(map(len, numeric if self.numeric else sample))
        self.numbered = self.numeric and all(is_number(cells[0]) for cells in numeric)

    def is_titled(self, row: Row) -> bool:
        are_words = self.blanks and SPACE not in "".join(row.cells)
        return sounds_like_title((SPACE if are_words else "\t").join(row.cells))

    def role(self, row: Row, is_header: object = False) -> str:
        cells, titled = row.cells, self.is_titled(row)
        is_wide = len(cells) == self.width or (not self.blanks and len(cells) > self.names)
        fits = is_wide and (any(map(is_number, cells)) or not self.numeric)
        recurs = 1 < len(cells) <= self.width and any(self.uses[c] > 1 for c in cells[: self.names])
        if is_header and not (self.blanks and titled) and not (recurs and self.width == 2):
            return "H"
        if titled:
            if fits and not self.numbered:
                return "d" if self.uses[cells[0]] else "?"
            return "x" if not self.blanks and cells[1:] and self.uses[cells[0]] else "t"
        if cells == ("0",) or recurs or (cells[1:] and all(map(is_number, filter(None, cells)))):
            return "d"
        if not any(cells[:-1]):
            return self._role_of_cell(cells[-1])
        if fits:
            return "r" if cells[0][1:] and not is_number(cells[0]) else "d"
        ends_in_word = not (cells[-1][0].isdigit() or keyword(cells[-1]) in NO_HEADINGS)
        if is_wide and ends_in_word:
            return "w"
        return "n" if self.blanks and (len(cells) < self.width or ends_in_word) else "x"

    def _role_of_cell(self, text: str) -> str:
        """A lone cell may be a graph's size, or a row that was typed with another separator."""
        words = re.split(r"[\s,;]+", text)
        if len(words) == self.width and (is_number(words[-1]) or self.uses[words[0]]):
            return "x"
        return "t" if text.isdecimal() and self.names == 2 else "n"
