"""A graph from a table with one edge in each row."""

from itertools import zip_longest

from aisearch.domains.readers import headers
from aisearch.domains.readers.files import fault, show
from aisearch.domains.readers.network import Network
from aisearch.domains.readers.tables import SPACE, Row, Table, usual_width
from aisearch.domains.readers.values import Numbers, checked_names, is_number, keyword

_ONE_WAY = dict.fromkeys(["directed", "yes", "y", "true", "1"], True)
_ONE_WAY |= dict.fromkeys(["undirected", "no", "n", "false", "0", ""], False)


def edge_list_network(table: Table, directed: bool, weight: str | None) -> Network:
    header, data = _known_header(table) or _find_data(table.rows)
    source, target, cost = _find_columns(header, data, weight)
    if header is None and cost is None:
        _check_unweighted(data, table.separator)
    first_lines: dict[str, int] = {}
    for row in data:
        first_lines.setdefault(row.cell(source), row.line)
        first_lines.setdefault(row.cell(target), row.line)
    way = _direction_column(header, data)
    directed = directed or (way is not None and any(_is_one_way(row, way) for row in data))
    network = Network(checked_names(first_lines), directed)
    index = {name: number for number, name in enumerate(first_lines)}
    numbers = Numbers(() if cost is None else (row.cell(cost) for row in data), table.separator)
    lines = []
    for row in data:
        u, v = index[row.cells[source]], index[row.cells[target]]
        value = 1 if cost is None else numbers.cost(row.cell(cost), row.line)
        network.add(u, v, value)
        lines.append(row.line)
        if directed and way is not None and not _is_one_way(row, way):
            network.add(v, u, value)
            lines.append(row.line)
    if not headers.columns_called(header, ["key"]):  # how networkx and OSMnx mark parallel edges
        _refuse_two_costs(network, lines)
    return network


def _refuse_two_costs(network: Network, lines: list[int]) -> None:
    if pair := network.contradiction():
        first, second = pair
        u, v = network.names[network.sources[second]], network.names[network.targets[second]]
        opposite = network.sources[first] != network.sources[second]
        advice = ", or pass directed=True if each goes one way" if opposite else ""
        raise fault(
            lines[second],
            f"{show(u)} to {show(v)} costs {network.costs[second]}, but {network.costs[first]} "
            f"on line {lines[first]}. Keep one of them{advice}.",
        )


def _known_header(table: Table) -> tuple[Row | None, list[Row]] | None:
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
        is_edge = row.width == 2 and _mentions(rows[:index] + data, set(row.cells))
        above = {other.cells[0] for other in rows[:index] if other.width == row.width}
        if not is_edge and not _mentions(data, above):
            return header, data
    return None


def _find_data(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """The edges, and the header if there is one in words that we do not know."""
    width = usual_width(rows)
    if width > 2:
        start = headers.first_numeric(rows, width)
    elif all(is_number(row.cells[0]) for row in rows[len(rows) // 2 :]):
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
    fits = width <= above.width <= max(len(row.cells) for row in rows[start:])
    if start and fits and not any(map(is_number, above.cells)):
        if headers.could_head_numbers(above.cells[above.width - 1]):
            return headers.split_at(rows, start, above)
        start -= 1
    return headers.split_at(rows, start, None)


def _mentions(rows: list[Row], names: set[str]) -> bool:
    names = names - {""}
    return bool(names) and any(not names.isdisjoint(row.cells[:2]) for row in rows)


def _counts_edges(row: Row, edges: int) -> bool:
    """Whether this is the line "nodes edges" that opens a programming exercise's input."""
    return row.width == 2 and row.cells[0].isdecimal() and row.cells[1] == str(edges)


def _find_columns(
    header: Row | None, data: list[Row], weight: str | None
) -> tuple[int, int, int | None]:
    """The columns of the source, the target and the cost."""
    headers.refuse_extra_cells(data, header.width if header else 3, "'from,to,cost',")
    cost = None if weight is None else headers.named_column(header, weight, data[0].line)
    if header is None:
        return 0, 1, 2 if any(row.cell(2) for row in data) else None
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


def _check_unweighted(data: list[Row], separator: str) -> None:
    """Refuse two columns without a header when they are likely to be something else."""
    line, cells = data[0]
    advice = "If these are edges without costs, put the header 'from,to' above them."
    if any(is_number(row.cell(1)) for row in data) and not any(
        is_number(row.cells[0]) for row in data
    ):
        raise fault(line, f"{show(cells)} is a name and a number, not 'from,to,cost'. {advice}")
    if separator in (":", "=") or ":" in cells[0]:
        raise fault(line, f"write one edge on each line, not a list of neighbours. {advice}")
    if _counts_edges(data[0], len(data) - 1):
        nodes = len({cell for row in data[1:] for cell in row.cells[:2]})
        if cells[0] == str(nodes):
            raise fault(line, f"delete {show(cells)} if it counts the nodes and edges. {advice}")


def _direction_column(header: Row | None, data: list[Row]) -> int | None:
    """The column that says which edges go one way, as Gephi and OSMnx write it."""
    gephi = [
        column
        for column in headers.columns_called(header, ["type"])
        if keyword(data[0].cell(column)) in ("directed", "undirected")
    ]
    return next(iter(headers.columns_called(header, ["oneway", "directed"]) + gephi), None)


def _is_one_way(row: Row, column: int) -> bool:
    answer = _ONE_WAY.get(row.cell(column).casefold())
    if answer is None:
        raise fault(row.line, f"is {show(row.cell(column))} one way? Write yes or no.")
    return answer
