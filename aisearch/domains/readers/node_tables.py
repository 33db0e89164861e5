"""Tables with one node in each row: heuristic values, and positions."""

from collections.abc import Hashable
from itertools import islice
from math import isclose
from pathlib import Path

from aisearch.domains.readers import headers
from aisearch.domains.readers.files import FileError, FilePath, fault, reading, show
from aisearch.domains.readers.headers import X_WORDS, Y_WORDS
from aisearch.domains.readers.tables import (
    SPACE,
    Row,
    Rows,
    Table,
    collect,
    read_table,
    usual_width,
)
from aisearch.domains.readers.values import checked_names, is_number, keyword, read_column

_H_WORDS = ["h", "heuristic", "hn", "hsld", "estimate", "distance", "value"]
_NAME_WORDS = ["name", "node", "state", "city", "town", "vertex"]


def read_heuristic(
    path: FilePath, *, column: str | None = None, sheet: str | None = None
) -> dict[Hashable, float]:
    """A table of names and their h values, as a mapping that any search takes for `h`.

    `column` picks one of several heuristics by its heading, and `sheet` one of a workbook's sheets.
    """
    with reading(path) as file:
        table = read_table(file, sheet)
        header, data = _find_data(table if column else _upright(table), numbers=1)
        name, value = 0, 1
        if column is not None:
            value = headers.named_column(header, column, data[0].line)
            name = _name_column(header, data, [value])
        elif header:
            # Under a title such as "Heuristic values", the first column is still the names.
            is_sure = table.separator != SPACE or headers.columns_called(header, _NAME_WORDS)
            taken = headers.columns_called(header, _H_WORDS) if is_sure else []
            name = _name_column(header, data, taken)
            value = headers.number_column(header, data, [name], _H_WORDS, "column") or int(not name)
        headers.refuse_extra_cells(data, header.width if header else 2, "'name,h',")
        values = _by_name(data, name, [value], table.separator, "h", lowest=0)
        estimates = {node: h for node, (h,) in values.items()}
        last, h = estimates.popitem()
        if keyword(str(last)) not in ("total", "sum") or not isclose(h, sum(estimates.values())):
            estimates[last] = h  # a state, not a spreadsheet's row of totals
        return estimates


def read_positions(path: FilePath) -> dict[Hashable, tuple[float, float]]:
    """A table of `name,x,y`, as a mapping."""
    with reading(path) as file:
        return {node: (x, y) for node, (x, y) in table_positions(file)[0].items()}


def table_positions(file: Path) -> tuple[dict[Hashable, list[float]], bool]:
    """Each name's x and y, and whether the header calls them longitude and latitude."""
    table = read_table(file)
    header, data = _find_data(table, numbers=2)
    axes = headers.columns_called(header, X_WORDS)[:1] + headers.columns_called(header, Y_WORDS)[:1]
    if len(axes) < 2:
        for rows in (collect([header or data[0]]), data):
            headers.refuse_extra_cells(rows, 3, "the header 'name,x,y',")
        axes = [1, 2]
    headers.refuse_extra_cells(data, header.width if header else 3, "'name,x,y',")
    name = _name_column(header, data, axes)
    degrees = axes[1] in headers.columns_called(header, Y_WORDS[1:])
    return _by_name(data, name, axes, table.separator, "a coordinate"), degrees


def _upright(table: Table) -> Table:
    """A table with a row of names above a row of values, turned to have a node in each row."""
    wide = list(islice((row for row in table.rows if row.width > 1), 3))
    if len(wide) != 2 or wide[1].width < 3 or not all(map(is_number, wide[1].cells[1:3])):
        return table
    names, values = wide
    if table.separator == SPACE and names.width != values.width:
        return table
    columns = range(max(names.width, values.width))
    return Table(collect((values.line, (names.cell(i), values.cell(i))) for i in columns), "")


def _find_data(table: Table, numbers: int) -> tuple[Row | None, Rows]:
    """The header, if there is one, and the rows of a name and so many numbers."""
    rows = table.rows
    if table.separator == SPACE:
        rows = collect(map(_join_name, rows))
    width = usual_width(rows)
    start = next(
        (
            index
            for index, row in enumerate(rows[: headers.MAX_TITLE_ROWS])
            if row.width > numbers and any(map(is_number, row.cells))
        ),
        None,
    )
    if start is None:
        layout = "'Arad,366'" if numbers == 1 else "'Arad,91,492'"
        raise FileError(f"no row has a name and its numbers, as in {layout}.")
    # A title such as "Week,3" has a number too, but the header comes after it.
    for index, row in enumerate(rows[: headers.MAX_TITLE_ROWS]):
        known = headers.columns_called(row, [*_H_WORDS, *X_WORDS, *Y_WORDS])
        near_top = 2 * index < len(rows) or index < start
        if any(known) and near_top and row.width == width and not any(map(is_number, row.cells)):
            return headers.split_at(rows, index + 1, row)
    # Walk up through the rows whose number is mistyped or missing, to the header.
    while start and rows[start - 1].width > 1:
        above = rows[start - 1]
        if headers.could_head_numbers(above.cells[above.width - 1]):
            is_title = table.separator == SPACE and above.width != width
            return headers.split_at(rows, start, None if is_title else above)
        start -= 1
    return headers.split_at(rows, start, None)


def _join_name(row: Row) -> Row:
    """In "Rimnicu Vilcea 193", the words before the first number are one name."""
    words = next((i for i, cell in enumerate(row.cells) if is_number(cell)), 0)
    return Row(row.line, (" ".join(row.cells[:words]), *row.cells[words:])) if words > 1 else row


def _name_column(header: Row | None, data: Rows, taken: list[int]) -> int:
    free = [column for column in range(header.width if header else 1) if column not in taken]
    named = [column for column in headers.columns_called(header, _NAME_WORDS) if column in free]
    serial = headers.columns_called(header, headers.ROW_NUMBERS)
    if free and free[0] not in serial and not named:
        return free[0]
    wordy = [column for column in free if not is_number(data[0].cell(column))]
    return [*named, *wordy, *free, 0][0]


def _by_name(
    data: Rows,
    name: int,
    columns: list[int],
    separator: str,
    what: str,
    lowest: float = float("-inf"),
) -> dict[Hashable, list[float]]:
    names, width = data.column(name), len(columns)
    first_lines = dict(zip(reversed(names), reversed(data.lines), strict=True))
    node = dict(zip(first_lines, checked_names(first_lines, first_lines.__getitem__), strict=True))
    numbers = read_column(
        data.column(*columns),
        separator,
        lambda i: (data.lines[i // width], f"{what} of {show(names[i // width])}"),
        costs=False,
    )
    found: dict[Hashable, list[float]] = {}
    for i, (line, text) in enumerate(zip(data.lines, names, strict=True)):
        values = numbers[i * width : (i + 1) * width]
        if min(values) < lowest:
            raise fault(line, f"{what} of {show(text)} is {min(values)}, but must not be negative.")
        if found.setdefault(node[text], values) != values:
            about = f"{what} of {show(text)} differs on line {first_lines[text]}"
            raise fault(line, f"{about}. Keep one of them.")
    return found
