"""Tables with one node in each row: heuristic values, and positions."""

from collections.abc import Hashable
from functools import partial
from itertools import zip_longest
from math import isclose

from aisearch.domains.readers.files import FilePath, fault, reading
from aisearch.domains.readers.rows import SPACE, Row, read_table
from aisearch.domains.readers.tables import ROW_NUMBERS, Table, columns_called, find_table
from aisearch.domains.readers.values import Numbers, checked_names, is_number, keyword
from aisearch.support.wording import brief

H_WORDS = ["h", "heuristic", "hn", "hsld", "estimate", "distance", "value"]
NAME_WORDS = ["name", "node", "state", "city", "town", "vertex"]
X_WORDS, Y_WORDS = ["x", "lon", "lng", "long", "longitude"], ["y", "lat", "latitude"]

Values = dict[Hashable, tuple[float, ...]]


def read_heuristic(
    path: FilePath, *, column: str | None = None, sheet: str | None = None
) -> dict[Hashable, float]:
    """A table of names and their h values, as a mapping that any search takes for `h`.

    `column` picks one of several heuristics by its heading, and `sheet` one of a workbook's sheets.
    """
    with reading(path) as file:
        values = read_table(file, sheet, partial(_estimates, column=column))
    *others, (last, (total,)) = values.items()
    if keyword(str(last)) in ("total", "sum") and isclose(total, sum(h for _, (h,) in others)):
        del values[last]  # a spreadsheet's row of totals
    return {node: h for node, (h,) in values.items()}


def read_positions(path: FilePath) -> dict[Hashable, tuple[float, float]]:
    """A table of `name,x,y`, as a mapping."""
    with reading(path) as file:
        return {node: (x, y) for node, (x, y) in read_table(file, None, table_positions)[0].items()}


def table_positions(rows: list[Row], separator: str) -> tuple[Values, bool]:
    """Each name's x and y, and whether the header calls them longitude and latitude."""
    table = _find(rows, separator, "name,x,y", X_WORDS)
    axes = table.called(X_WORDS)[:1] + table.called(Y_WORDS)[:1]
    if len(axes) < 2 and table.header and table.header.width > 3:
        raise fault(table.header.line, "which columns are x and y? Head them 'name,x,y'.")
    axes = axes if len(axes) == 2 else [1, 2]
    places = _by_name(table, _name_column(table, axes), axes, separator, "a coordinate")
    return places, axes[1] in table.called(Y_WORDS[1:])


def _estimates(rows: list[Row], separator: str, column: str | None) -> Values:
    if separator == "," and rows[0].width == 1 and rows[0].cell(0).split()[1:] == ["h"]:
        raise fault(rows[0].line, "a space parts this header, but commas part the rows.")
    table = _find(rows if column else _upright(rows, separator), separator, "name,h", H_WORDS)
    # Under a title such as "Heuristic values", the first column is still the names.
    is_sure = separator != SPACE or table.called(NAME_WORDS)
    taken = [table.named(column)] if column else table.called(H_WORDS) if is_sure else []
    name = _name_column(table, taken)
    value = taken[0] if column else table.numbers([name], H_WORDS, "column")
    return _by_name(table, name, [int(not name) if value is None else value], separator, "h")


def _upright(rows: list[Row], separator: str) -> list[Row]:
    """A row of values, under their names or counted from 0, turned to have a node in each row."""
    wide = [row for row in rows if row.width > 1]
    if (
        len(wide) not in (1, 2)
        or wide[-1].width < 3
        or not all(map(is_number, wide[-1].cells[1:3]))
    ):
        return rows
    *above, values = wide
    if above and (separator != SPACE or above[0].width == values.width):
        names = above[0].filled
    elif all(map(is_number, values.filled)):
        names = tuple(map(str, range(values.width)))
    else:
        return rows
    pairs = zip_longest(names, values.filled, fillvalue="")
    return [Row.of(values.line, pair) for pair in pairs if any(pair)]


def _find(rows: list[Row], separator: str, layout: str, words: list[str]) -> Table:
    def joined(row: Row) -> Row:
        """In "Rimnicu Vilcea 193", the words before the first number are one name."""
        end = next((i for i, cell in enumerate(row.cells) if is_number(cell)), 0)
        return Row.of(row.line, [" ".join(row.cells[:end]), *row.cells[end:]]) if end > 1 else row

    rows = list(map(joined, rows)) if separator == SPACE else rows
    return find_table(rows, separator, layout, lambda row: any(columns_called(row, words)))


def _name_column(table: Table, taken: list[int]) -> int:
    free = [c for c in range(table.header.width if table.header else 1) if c not in taken]
    named = [column for column in table.called(NAME_WORDS) if column in free]
    first = [column for column in free[:1] if column not in table.called(ROW_NUMBERS)]
    wordy = [column for column in free if not is_number(table.data[0].cell(column))]
    if not free:
        raise fault(table.data[0].line, "there is no column of names.")
    return [*named, *first, *wordy, *free][0]


def _by_name(table: Table, name: int, columns: list[int], separator: str, what: str) -> Values:
    lines: dict[str, int] = {}
    for row in table.data:
        lines.setdefault(row.cell(name), row.line)
    nodes, found = checked_names(lines), Values()
    numbers = Numbers((row.cell(column) for row in table.data for column in columns), separator)
    for row in table.data:
        about = f"{what} of {brief(row.cell(name))}"
        values = tuple(numbers.read(row.cell(column), row.line, about) for column in columns)
        if what == "h" and values[0] < 0:
            raise fault(row.line, f"{about} is {values[0]}, but must not be negative.")
        if found.setdefault(nodes[row.cell(name)], values) != values:
            raise fault(
                row.line, f"{about} differs on line {lines[row.cell(name)]}. Keep one of them."
            )
    return found
