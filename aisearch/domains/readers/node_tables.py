"""Tables with one node in each row: heuristic values, and positions."""

from collections.abc import Hashable
from functools import partial
from itertools import zip_longest
from math import isclose

from aisearch.domains.readers.files import FilePath, fault, reading
from aisearch.domains.readers.rows import SPACE, Row, read_rows, row_of
from aisearch.domains.readers.tables import ROW_NUMBERS, Table, find_table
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
        values = read_rows(file, sheet, partial(_estimates, column=column))
    return {node: h for node, (h,) in values.items()}


def read_positions(path: FilePath) -> dict[Hashable, tuple[float, float]]:
    """A table of `name,x,y`, as a mapping."""
    with reading(path) as file:
        return {node: (x, y) for node, (x, y) in read_rows(file, None, table_positions)[0].items()}


def table_positions(rows: list[Row], separator: str) -> tuple[Values, bool]:
    """Each name's x and y, and whether the header calls them longitude and latitude."""
    table = _node_table(rows, separator, X_WORDS, Y_WORDS)
    columns, axes = table.columns("name,x,y"), table.called(X_WORDS)[:1] + table.called(Y_WORDS)[:1]
    if len(axes) < 2 and table.header and len(columns) > 3:
        raise fault(table.header.line, "which columns are x and y? Head them 'name,x,y'.")
    axes = axes if len(axes) == 2 else [1, 2]
    name = _name_column(table, [column for column in columns if column not in axes])
    places = _by_name(table, name, axes, separator, "a coordinate")
    return places, axes[1] in table.called(Y_WORDS[1:])


def _estimates(rows: list[Row], separator: str, column: str | None) -> Values:
    rows = rows if column else _upright(rows, separator)
    table = _node_table(rows, separator, NAME_WORDS, H_WORDS)
    columns = table.columns("name,h")
    taken = [table.named(str(column))] if column else table.called(H_WORDS)
    name = _name_column(table, [c for c in columns if c not in taken])
    value = taken[0] if column else table.numbers(set(columns) - {name}, H_WORDS, "column")
    return _by_name(table, name, [int(not name) if value is None else value], separator, "h")


def _upright(rows: list[Row], separator: str) -> list[Row]:
    """A row of values, under their names or counted from 0, turned to have a node in each row."""
    *above, (line, values, _) = [row for row in rows if row.cells[1:]] or rows[:1]
    if above[1:] or len(values) < 3 or not all(map(is_number, values[1:3])):
        return rows
    if above and (separator != SPACE or len(above[0].cells) == len(values)):
        names = above[0].cells
    elif all(map(is_number, values)):
        names = tuple(map(str, range(len(values))))
    else:
        return rows
    return [row_of(line, pair) for pair in zip_longest(names, values, fillvalue="") if any(pair)]


def _node_table(rows: list[Row], separator: str, *vocabularies: list[str]) -> Table:
    """The table, whose header is known by a word from each vocabulary."""

    def joined(row: Row) -> Row:
        """In "Rimnicu Vilcea 193", the words before the first number are one name."""
        end = next((i for i, cell in enumerate(row.cells) if is_number(cell)), 0)
        return row_of(row.line, [" ".join(row.cells[:end]), *row.cells[end:]]) if end > 1 else row

    def is_header(index: int) -> bool:
        cells = rows[index].cells
        words = list(map(keyword, cells if cells[1:] else cells[0].split()[:3]))
        known = all(set(words) & set(some) for some in vocabularies)
        return known and (len(cells) > 1 or len(words) == 2) and not any(map(is_number, cells))

    rows = list(map(joined, rows)) if separator == SPACE else rows
    return find_table(rows, separator, 1, is_header)


def _name_column(table: Table, free: list[int]) -> int:
    if not free:
        raise fault(table.data[0].line, "there is no column of names.")
    named = [column for column in table.called(NAME_WORDS) if column in free]
    first = [column for column in free[:1] if column not in table.called(ROW_NUMBERS)]
    wordy = [column for column in free if not is_number(table.data[0].cell(column))]
    return [*named, *first, *wordy, *free][0]


def _by_name(table: Table, name: int, columns: list[int], separator: str, what: str) -> Values:
    nodes, found = checked_names((row.cell(name), row.line) for row in table.data), Values()
    numbers = Numbers((row.cell(column) for row in table.data for column in columns), separator)
    for row in table.data:
        about = f"{what} of {brief(row.cell(name))}"
        values = tuple(numbers.read(row.cell(column), row.line, about) for column in columns)
        if what == "h" and values[0] < 0:
            raise fault(row.line, f"{about} is {values[0]}, but must not be negative.")
        if found.setdefault(nodes[row.cell(name)], values) != values:
            first = next(other for other in table.data if other.cell(name) == row.cell(name))
            raise fault(row.line, f"{about} differs on line {first.line}. Keep one of them.")
    *others, (last, totals) = found.items()
    if keyword(str(last)) in ("total", "sum") and isclose(
        sum(totals), sum(sum(v) for _, v in others)
    ):
        del found[last]  # a spreadsheet's row of totals
    return found
