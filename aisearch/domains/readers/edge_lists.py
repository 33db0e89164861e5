"""A graph from a table with one edge in each row."""

import re
from array import array
from collections import defaultdict
from itertools import count, zip_longest

from aisearch.domains.readers import headers
from aisearch.domains.readers.files import fault, show
from aisearch.domains.readers.network import Network
from aisearch.domains.readers.tables import SPACE, Row, Rows, Table, usual_width
from aisearch.domains.readers.values import checked_names, is_number, keyword, read_column

_ONE_WAY = dict.fromkeys(["directed", "yes", "y", "true", "1"], True)
_ONE_WAY |= dict.fromkeys(["undirected", "no", "n", "false", "0", ""], False)
_REST_OF_TITLE = re.compile(r"[\d./-]{4,}|[a-z]+ .*")  # "Roads, 2024" or "Roads, in km"


def edge_list_network(table: Table, directed: bool, weight: str | None) -> Network:
    header, data = _known_header(table) or _find_data(table.rows, table.separator)
    source, target, cost = _find_columns(header, data, weight)
    if header is None and cost is None:
        _check_unweighted(data, table.separator)
    one_way = _one_way(header, data)
    directed = directed or any(one_way)
    typed, lines = data.column(source, target), data.lines
    index: dict[str, int] = defaultdict(count().__next__)  # numbers each name as it first appears
    ends = array("i", list(map(index.__getitem__, typed)))
    names = checked_names(index, lambda name: lines[typed.index(name) // 2])
    texts = ["1"] * len(data) if cost is None else data.column(cost)
    costs = read_column(texts, table.separator, lambda i: (lines[i], "the cost"), costs=True)
    network = Network(names, directed, ends[::2], ends[1::2], costs)
    if directed and one_way:
        # End i ^ 1 is the other end of the edge in row i // 2.
        tails = [i for i in range(len(ends)) if i % 2 == 0 or not one_way[i // 2]]
        network.sources, network.targets = (
            array("i", [ends[i ^ j] for i in tails]) for j in (0, 1)
        )
        network.costs, lines = [costs[i // 2] for i in tails], [lines[i // 2] for i in tails]
    # A "key" column is how networkx and OSMnx mark parallel edges.
    if not headers.columns_called(header, ["key"]) and (pair := network.contradiction()):
        first, second = pair
        opposite = network.sources[first] != network.sources[second]
        advice = ", or pass directed=True if each goes one way" if opposite else ""
        raise fault(
            lines[second],
            f"{network.ends(second)} costs {network.costs[second]}, but {network.costs[first]} "
            f"on line {lines[first]}. Keep one of them{advice}.",
        )
    return network


def _known_header(table: Table) -> tuple[Row | None, Rows] | None:
    """The header and the edges, if some row near the top says "from" and "to"."""
    rows, width = table.rows, usual_width(table.rows)
    top = [row for row in rows[: headers.MAX_TITLE_ROWS] if row.width > 1]
    for row, below in zip_longest(top, top[1:]):
        is_title = table.separator == SPACE and row.width > width
        is_title |= bool(below and headers.ends_named(below) and below.width >= 3)
        if is_title or not headers.ends_named(row):
            continue
        index = rows.index(row)
        header, data = headers.split_at(rows, index + 1, row)
        # "u v" and "Start End" may be edges too, and then their nodes turn up again.
        is_edge = row.width == 2 and any(
            _mentions(part, set(row.cells)) for part in (rows[:index], data)
        )
        above = {other.cells[0] for other in rows[:index] if other.width == row.width}
        if not is_edge and not _mentions(data, above):
            return header, data
    return None


def _find_data(rows: Rows, separator: str) -> tuple[Row | None, Rows]:
    """The edges, and the header if there is one in words that we do not know."""
    width = usual_width(rows)
    if width > 2:
        start = headers.first_numeric(rows, width)
    elif all(map(is_number, rows[len(rows) // 2 :].column(0))):
        start = headers.first_numeric(rows, 2)
    else:
        start = None
    if start is None:
        start = next((index for index, row in enumerate(rows) if row.width == width > 1), None)
    if start is None:
        raise fault(rows[-1].line, f"{show(rows[-1].cells[0])} is not an edge. Write 'A,B,5'.")
    for index, row in enumerate(rows[:start]):
        # An edge that lacks its cost, or has a cell too many, must not pass for a title.
        ends_used = row.width > 1 and _mentions(rows[start:], set(row.cells[:2]))
        sentence = row.width > width and not is_number(row.cells[row.width - 1])
        is_edge = (ends_used and not sentence) or (row.width == 3 and is_number(row.cells[2]))
        if is_edge and not _counts_edges(row, len(rows) - start):
            return headers.split_at(rows, index, None)
    above = rows[start - 1]
    fits = start and width <= above.width <= max(map(len, rows.cells[start:]))
    if fits and not any(map(is_number, above.cells)):
        if headers.could_head_numbers(above.cells[above.width - 1]):
            return headers.split_at(rows, start, above)
        start -= 1
    for row in rows[: start if width > 2 else 0]:
        if _could_be_edge(row, rows[start:], separator):
            message = (
                f"is {show(row.cells[: row.width])} a title, or an edge whose cost is missing?"
            )
            raise fault(row.line, f"{message} Fill in the cost, or start a title with '# '.")
    return headers.split_at(rows, start, None)


def _could_be_edge(row: Row, data: Rows, separator: str) -> bool:
    """Whether a row above edges with costs is two names, as far as anyone can tell."""
    cells = list(filter(None, row.cells))
    if len(cells) != 2 or _counts_edges(row, len(data)):
        return False
    if separator == SPACE:  # where any title of two words has two cells
        return all(map(is_number, cells))
    if cells[0].endswith(":") or any(cell.count(" ") > 3 for cell in cells):
        return False
    names = data.without_margin().column(0, 1)
    return not _REST_OF_TITLE.fullmatch(cells[1]) or any(map(_REST_OF_TITLE.fullmatch, names))


def _mentions(rows: Rows, names: set[str]) -> bool:
    return any(names) and not (names - {""}).isdisjoint(rows.column(0, 1))


def _counts_edges(row: Row, edges: int) -> bool:
    """Whether this is the line "nodes edges" that opens a programming exercise's input."""
    return row.width == 2 and row.cells[0].isdecimal() and row.cells[1] == str(edges)


def _find_columns(
    header: Row | None, data: Rows, weight: str | None
) -> tuple[int, int, int | None]:
    """The columns of the source, the target and the cost."""
    headers.refuse_extra_cells(data, header.width if header else 3, "'from,to,cost',")
    cost = None if weight is None else headers.named_column(header, weight, data[0].line)
    if header is None:
        return 0, 1, 2 if any(any(cells[2:]) for cells in data.cells) else None
    ends = headers.ends_named(header)
    if not ends:
        others = [
            cost,
            *headers.columns_called(header, [*headers.ROW_NUMBERS, *headers.COST_WORDS]),
        ]
        ends = [column for column in range(header.width) if column not in others][:2]
    if len(ends) < 2:
        raise fault(header.line, f"{show(header.cells)} does not head edges. Write 'from,to,cost'.")
    if cost is None:
        taken = [*ends, *headers.columns_called(header, ["oneway", "directed"])]
        cost = headers.number_column(header, data, taken, headers.COST_WORDS, "weight")
    return ends[0], ends[1], cost


def _check_unweighted(data: Rows, separator: str) -> None:
    """Refuse two columns without a header when they are likely to be something else."""
    line, cells = data[0]
    advice = "If these are edges without costs, put the header 'from,to' above them."
    if not any(map(is_number, data.column(0))) and any(map(is_number, set(data.column(1)))):
        raise fault(line, f"{show(cells)} is a name and a number, not 'from,to,cost'. {advice}")
    if separator in (":", "=") or ":" in cells[0]:
        raise fault(line, f"write one edge on each line, not a list of neighbours. {advice}")
    if _counts_edges(data[0], len(data) - 1) and cells[0] == str(len(set(data[1:].column(0, 1)))):
        raise fault(line, f"delete {show(cells)} if it counts the nodes and edges. {advice}")


def _one_way(header: Row | None, data: Rows) -> list[bool]:
    """Which edges go one way, if a column says so as Gephi and OSMnx write it."""
    gephi = [
        column
        for column in headers.columns_called(header, ["type"])
        if keyword(data[0].cell(column)) in ("directed", "undirected")
    ]
    columns = headers.columns_called(header, ["oneway", "directed"]) + gephi
    texts = data.column(columns[0]) if columns else []
    for text in dict.fromkeys(texts):
        if text.casefold() not in _ONE_WAY:
            raise fault(data.lines[texts.index(text)], f"is {show(text)} one way? Write yes or no.")
    return [_ONE_WAY[text.casefold()] for text in texts]
