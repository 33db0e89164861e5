"""A graph from an adjacency matrix."""

import re
from collections.abc import Hashable

from aisearch.domains.readers.edge_lists import ends_named
from aisearch.domains.readers.files import check_size, fault
from aisearch.domains.readers.network import Network
from aisearch.domains.readers.rows import Row, usual_width, without_margin
from aisearch.domains.readers.tables import MOST_TITLES
from aisearch.domains.readers.values import Numbers, checked_names, is_number
from aisearch.support.wording import brief

MAX_MATRIX_EDGES = 5_000_000
NO_EDGE = {"", "-", "–", "—", "−", ".", "_", "x", "∞", "inf", "infinity", "na", "n/a", "nan"}
ZERO = re.compile(r"-?[.,]?0[0.,]*(?:[eE].*)?")

Matrix = dict[Hashable, Row]  # each node's entries, in the order of the nodes


def find_matrix(rows: list[Row]) -> Matrix | None:
    """The matrix that this table is, or None if it is more like an edge list."""
    width = usual_width(rows)
    for index, row in enumerate(rows[:MOST_TITLES]):
        below = len(rows) - index - 1
        if row.width < 2 or row.filled == (str(below),) * 2:
            continue  # a title, or the size
        if below <= 2 * row.width:
            top, *body = without_margin(rows[index:])
            if matrix := _labelled(top, body) or _headed(top, body):
                return matrix
        if ends_named(row) and row.width == width:
            return None
        if all(map(_is_entry, row.cells)):
            return _unlabelled(without_margin(rows[index:]), rows[index - 1] if index else None)
    return None


def _is_gap(cell: str) -> bool:
    return cell.casefold() in NO_EDGE or ZERO.fullmatch(cell) is not None


def _is_entry(cell: str) -> bool:
    return is_number(cell) or _is_gap(cell)


def _first_loop(rows: list[Row]) -> Row | None:
    return next((row for i, row in enumerate(rows) if not _is_gap(row.cell(i))), None)


def _labelled(top: Row, body: list[Row]) -> Matrix | None:
    """The same names along the top and down the side, in any order."""
    side = {row.cell(0): row for row in body}
    spelling = {name.casefold(): name for name in side} | {name: name for name in side}
    names = [spelling.get(name) or spelling.get(name.casefold(), name) for name in top.filled]
    # With blanks between the cells, the empty corner leaves no cell behind.
    corner = not (names[0] in side and all(len(row.cells) > len(names) for row in body))
    names = names[corner:]
    diagonal = [side[name].cell(i) for i, name in enumerate(names, 1) if name in side]
    # The rows of an edge list or a plain matrix can repeat the first row's cells by chance.
    fits = _is_entry if len(names) > 2 else _is_gap
    by_chance = (corner and is_number(top.cell(0))) or not all(map(fits, diagonal))
    if by_chance or len(diagonal) < max(2, len(names) // 2 + 1):
        return None
    rule = "A matrix has the same names along the top and down the side, each once."
    for row in body:
        if row.cell(0) not in names or side[row.cell(0)] is not row:
            raise fault(row.line, f"the row {brief(row.cell(0))} has no column of its own. {rule}")
    if odd := [name for name in names if name not in side or names.count(name) > 1]:
        raise fault(top.line, f"the column {brief(odd[0])} has no row of its own. {rule}")
    nodes = checked_names({name: side[name].line for name in names})
    return {node: Row.of(side[name].line, side[name].cells[1:]) for name, node in nodes.items()}


def _headed(top: Row, body: list[Row]) -> Matrix | None:
    """Names along the top only."""
    if not len(set(top.filled)) == top.width == len(body) or _first_loop(body) or ends_named(top):
        return None
    if any(map(is_number, top.filled)) or not all(_is_entry(row.cell(0)) for row in body):
        return None
    return dict(zip(checked_names(dict.fromkeys(top.filled, top.line)).values(), body, strict=True))


def _unlabelled(rows: list[Row], above: Row | None) -> Matrix | None:
    width, loop = usual_width(rows), _first_loop(rows)
    # Three numbers in a row are an edge, unless they make a square with an empty diagonal.
    if width <= 3 and (loop or len(rows) not in (width, len(rows[0].cells))):
        return None
    if above and above.width == 1 and above.cell(0).isdecimal():
        if above.cell(0).lstrip("0") != str(len(rows)):
            raise fault(
                above.line, f"the size is {brief(above.cell(0))}, but {len(rows)} rows follow."
            )
    elif len(rows) > 2 * width or (loop and above and above.width == width):
        return None
    if loop and all(row.width == len(rows) for row in rows):
        advice = "If these are edges, put a header such as 'from,to,cost,time' above them."
        raise fault(loop.line, f"a matrix has 0 on its diagonal, and this row has not. {advice}")
    return dict(enumerate(rows))


def matrix_network(matrix: Matrix, separator: str, directed: bool) -> Network:
    names, rows, size = list(matrix), list(matrix.values()), len(matrix)
    texts = {cell for row in rows for cell in row.cells} | {""}
    numbers, gaps = Numbers(texts, separator), set(filter(_is_gap, texts))
    costs: dict[tuple[int, int], float] = {}
    signs: dict[tuple[bool, str], int] = {}  # for no edge, in each half, with their first lines
    for i, row in enumerate(rows):
        # A workbook does not store the empty cells that end a row.
        if row.width > size or (separator and len(row.cells) < size):
            message = f"this row has {row.width} entries, but a matrix of {size} rows needs {size}."
            raise fault(row.line, f"{message} Write 0 where there is no edge.")
        check_size(len(costs), MAX_MATRIX_EDGES, "edges in a matrix")
        for j, cell in enumerate(map(row.cell, range(size))):
            if i != j and cell in gaps:
                signs.setdefault((i < j, cell), row.line)
            elif i != j:
                costs[i, j] = numbers.cost(cell, row.line, "an entry (0 is no edge)")
    halves = {i < j for i, j in costs}
    used = [(ZERO.fullmatch(sign), sign, n) for (half, sign), n in signs.items() if half in halves]
    zero, other = ([(sign, n) for z, sign, n in used if bool(z) is kind] for kind in (True, False))
    if zero and other:
        doubt = f"is 0 a free edge, or no edge like {brief(other[0][0])} on line {other[0][1]}?"
        raise fault(zero[0][1], f"{doubt} Use one sign; edges that cost 0 need an edge list.")
    network, mirrored = Network(names, directed), not directed and len(halves) == 2
    for (i, j), cost in costs.items():
        if mirrored and costs.get((j, i)) != cost:
            raise fault(
                rows[i].line,
                f"{brief(names[i])} to {brief(names[j])} costs {cost}, but the way back is "
                f"{brief(rows[j].cell(i))} on line {rows[j].line}. "
                "Make them equal, or pass directed=True.",
            )
        if i < j or not mirrored:
            network.add(i, j, cost)
    return network
