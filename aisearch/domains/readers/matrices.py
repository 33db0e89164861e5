"""A graph from an adjacency matrix."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from aisearch.domains.readers.files import check_size, fault, show
from aisearch.domains.readers.headers import MAX_TITLE_ROWS, ends_named
from aisearch.domains.readers.network import Network
from aisearch.domains.readers.tables import Row, Rows, Table, usual_width
from aisearch.domains.readers.values import Numbers, checked_names, is_number

MAX_MATRIX_EDGES = 5_000_000
_NO_EDGE = {"", "-", "–", "—", "−", ".", "_", "x", "∞", "inf", "infinity", "na", "n/a", "nan"}


class Matrix(NamedTuple):
    names: list[Hashable]
    rows: Sequence[Row]  # in the order of the names, and without them


def find_matrix(table: Table) -> Matrix | None:
    """The matrix that this table is, or None if it is more like an edge list."""
    rows = table.rows
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if row.width < 2:
            continue
        if len(rows) - index <= 2 * row.width + 1:
            header, *body = rows[index:].without_margin()
            if matrix := _labelled(header, body, padded=not table.separator):
                return matrix
            if not ends_named(row) and (matrix := _headed(header, body)):
                return matrix
        if ends_named(row) and row.width == usual_width(rows):
            return None
        if all(map(_is_entry, row.cells)):
            if row.cells[: row.width] == (str(len(rows) - index - 1),) * 2:
                continue  # a size line, "5 5"
            return _unlabelled(rows[index:].without_margin(), rows[index - 1] if index else None)
    return None


def _is_entry(cell: str) -> bool:
    return is_number(cell) or cell.casefold() in _NO_EDGE


def _is_zero(cell: str) -> bool:
    return "0" in cell and not cell.lower().partition("e")[0].strip("0.,-")


def _is_gap(cell: str) -> bool:
    return cell.casefold() in _NO_EDGE or _is_zero(cell)


def _first_loop(rows: Sequence[Row]) -> Row | None:
    return next((row for i, row in enumerate(rows) if not _is_gap(row.cell(i))), None)


def _headed(header: Row, body: list[Row]) -> Matrix | None:
    """A matrix with names along the top only."""
    top = header.cells[: header.width]
    if any(map(is_number, top)) or not len(set(top)) == len(top) == len(body) or _first_loop(body):
        return None
    if not all(_is_entry(row.cells[0]) for row in body):
        return None
    return Matrix(checked_names(top, lambda _: header.line), body)


def _labelled(header: Row, body: list[Row], padded: bool) -> Matrix | None:
    """A matrix with the same names along the top and down the side, in any order."""
    side = {row.cells[0] for row in body}
    spelling = {name.casefold(): name for name in side}
    top = [
        name if name in side else spelling.get(name.casefold(), name)
        for name in header.cells[: header.width]
    ]
    # With blanks between the cells, the empty corner leaves no cell behind.
    corner = not (top[0] in side and all(len(row.cells) > len(top) for row in body))
    names = top[corner:]
    column = {name: i for i, name in enumerate(names, 1)}
    diagonal = [row.cell(column[row.cells[0]]) for row in body if row.cells[0] in column]
    if 2 * len(side & column.keys()) <= len(names) or len(names) < 2:
        return None
    # The rows of an edge list or a plain matrix can repeat the first row's cells by chance.
    if (len(names) == 2 and len(body) != 2) or (corner and is_number(top[0])):
        return None
    if not all(map(_is_gap if len(names) == 2 else _is_entry, diagonal)):
        return None
    by_name: dict[str, Row] = {}
    for line, (name, *cells) in body:
        if name not in column or name in by_name:
            raise fault(line, f"the row {show(name)} needs one column of that name, and one row.")
        if padded:  # a workbook does not store the empty cells that end a row
            cells += [""] * (len(names) - len(cells))
        by_name[name] = Row(line, tuple(cells))
    for i, name in enumerate(names, 1):
        if name not in by_name or column[name] != i:
            raise fault(header.line, f"the column {show(name)} needs one row, and one column.")
    nodes = checked_names(names, lambda name: by_name[name].line)
    return Matrix(nodes, [by_name[name] for name in names])


def _unlabelled(rows: Rows, above: Row | None) -> Matrix | None:
    width, loop = usual_width(rows), _first_loop(rows)
    # Three numbers in a row are an edge, unless they make a square with an empty diagonal.
    if width <= 3 and (loop or len(rows) not in (width, len(rows[0].cells))):
        return None
    if above and above.width == 1 and above.cells[0].isdecimal():
        if above.cells[0].lstrip("0") != str(len(rows)):
            message = f"the size is {show(above.cells[0])}, but {len(rows)} rows follow."
            raise fault(above.line, message)
    elif len(rows) > 2 * width or (loop and above and above.width == width):
        return None
    if loop and all(row.width == len(rows) for row in rows):
        raise fault(
            loop.line,
            f"a matrix has 0 on its diagonal, not {show(loop.cell(rows.index(loop)))}. "
            "If these are edges, put a header such as 'from,to,cost,time' above them.",
        )
    return Matrix(list(range(len(rows))), rows)


def matrix_network(matrix: Matrix, separator: str, directed: bool) -> Network:
    names, rows = matrix
    costs = _costs(rows, separator)
    network = Network(names, directed)
    triangular = len({i < j for i, j in costs}) < 2
    for (i, j), cost in costs.items():
        if not (directed or triangular or costs.get((j, i)) == cost):
            raise fault(
                rows[i].line,
                f"{show(names[i])} to {show(names[j])} costs {cost}, but the way back is "
                f"{show(rows[j].cells[i])} on line {rows[j].line}. "
                "Make them equal, or pass directed=True.",
            )
        if directed or triangular or i < j:
            network.add(i, j, cost)
    return network


def _costs(rows: Sequence[Row], separator: str) -> dict[tuple[int, int], float]:
    """The entries that are edges, by row and column."""
    size = len(rows)
    for row in rows:
        if len(row.cells) < size or row.width > size:
            message = f"this row has {row.width} entries, but a matrix of {size} rows needs {size}."
            raise fault(row.line, f"{message} Write 0 where there is no edge.")
    texts = set().union(*(row.cells for row in rows))
    numbers = Numbers(texts, separator)
    gaps = {text: _is_zero(text) for text in texts if _is_gap(text)}
    costs: dict[tuple[int, int], float] = {}
    first_gap: dict[tuple[bool, bool], tuple[int, str]] = {}
    for i, (line, cells) in enumerate(rows):
        check_size(len(costs), MAX_MATRIX_EDGES, "edges in a matrix")
        for j, cell in enumerate(cells[:size]):
            if i == j:
                continue
            if cell in gaps:
                first_gap.setdefault((i < j, gaps[cell]), (line, cell))
            else:
                costs[i, j] = numbers.cost(cell, line, "an entry (0 is no edge)")
    # Beside another sign for "no edge", a 0 might be an edge that costs nothing.
    halves = {i < j for i, j in costs}
    kinds = {zero: place for (half, zero), place in first_gap.items() if half in halves}
    if len(kinds) == 2:
        raise fault(
            kinds[True][0],
            f"is 0 a free edge, or no edge like {show(kinds[False][1])} on line {kinds[False][0]}? "
            "Use one sign for no edge; edges that cost 0 need an edge list.",
        )
    return costs
