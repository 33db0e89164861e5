"""A graph from a table with one edge in each row."""

from collections.abc import Iterator

from aisearch.domains.readers.files import fault
from aisearch.domains.readers.network import Edge, Network, network_of
from aisearch.domains.readers.rows import Row
from aisearch.domains.readers.tables import (
    COST_WORDS,
    ROW_NUMBERS,
    Table,
    columns_called,
    find_table,
)
from aisearch.domains.readers.values import Numbers, checked_names, is_number, keyword
from aisearch.support.wording import brief

NOUNS = ["", "node", "city", "town", "vertex", "state", "id", "name"]
FROM = {word + noun for word in ["from", "source", "src", "start", "origin"] for noun in NOUNS}
FROM |= {"u", "tu", "von", "de", "desde", "parent", *(n + m for n in NOUNS[1:] for m in "1a")}
TO = {
    word + noun for word in ["to", "target", "dst", "dest", "destination", "end"] for noun in NOUNS
}
TO |= {"v", "den", "nach", "vers", "hasta", "child", "neighbour", "neighbor"}
TO |= {noun + mark for noun in NOUNS[1:] for mark in "2b"}
ONE_WAY = dict.fromkeys(["directed", "yes", "y", "true", "1"], True)
ONE_WAY |= dict.fromkeys(["undirected", "no", "n", "false", "0", ""], False)


def ends_named(row: Row) -> list[int]:
    """The columns that this row heads "from" and "to", if it is the header of an edge list."""
    ends = columns_called(row, FROM)[:1] + columns_called(row, TO)[:1]
    return ends if len(ends) == 2 else []


def edge_list_network(
    rows: list[Row], separator: str, directed: bool, weight: str | None
) -> Network:
    _refuse_neighbours(rows, separator)
    table = find_table(rows, separator, "from,to,cost", ends_named)
    source, target, cost = _find_columns(table, weight)
    lines: dict[str, int] = {}
    for row in table.data:
        lines.setdefault(row.cell(source), row.line)
        lines.setdefault(row.cell(target), row.line)
    if not (table.header and ends_named(table.header)):
        _refuse_other_tables(table.data, source, target)
    nodes, one_way = checked_names(lines), _one_way(table)
    directed = directed or any(one_way)
    texts = ["1" if cost is None else row.cell(cost) for row in table.data]
    numbers = Numbers(texts, separator)

    def edges() -> Iterator[Edge]:
        for index, (row, text) in enumerate(zip(table.data, texts, strict=True)):
            u, v, price = (
                nodes[row.cell(source)],
                nodes[row.cell(target)],
                numbers.cost(text, row.line),
            )
            yield u, v, price, row.line
            if directed and one_way and not one_way[index]:
                yield v, u, price, row.line

    # A "key" column is how networkx and OSMnx mark parallel edges.
    return network_of(nodes.values(), edges(), directed, parallel=bool(table.called(["key"])))


def _find_columns(table: Table, weight: str | None) -> tuple[int, int, int | None]:
    """The columns of the source, the target and the cost."""
    header, cost = table.header, None if weight is None else table.named(weight)
    if header is None:
        return 0, 1, 2 if any(row.width > 2 for row in table.data) else None
    others = [cost, *table.called([*ROW_NUMBERS, *COST_WORDS])]
    ends = ends_named(header) or [c for c in range(header.width) if c not in others][:2]
    if len(ends) < 2:
        raise fault(
            header.line, f"{brief(header.filled)} does not head edges. Write 'from,to,cost'."
        )
    if cost is None:
        cost = table.numbers([*ends, *table.called(["oneway", "directed"])], COST_WORDS, "weight")
    return ends[0], ends[1], cost


def _refuse_neighbours(rows: list[Row], separator: str) -> None:
    paired = [
        r for r in rows if r.width > 1 and ":" in "".join(r.filled) and not is_number(r.filled[-1])
    ]
    paired = [row for row in rows if row.width == 2] if separator in (":", "=") else paired
    if 2 * len(paired) > len(rows) and not any(map(ends_named, rows)):
        advice = "Write one edge on each line, as 'from,to,cost'."
        raise fault(paired[0].line, f"this is a node with a list of its neighbours. {advice}")


def _refuse_other_tables(data: list[Row], source: int, target: int) -> None:
    """With no header to say so, rows may look like edges and be something else."""
    advice = "If these are all edges, put the header 'from,to,cost' (or 'from,to') above them."
    if not any(is_number(row.cell(source)) for row in data):
        odd = [row for row in data if is_number(row.cell(target))]
        if odd and (len(odd) < len(data) or odd[0].width == 2 or "." in odd[0].cell(target)):
            row = odd[0]
            what = "is a name with numbers, not an edge. Keep places or h in a file of their own"
            raise fault(row.line, f"{brief(row.filled)} {what}. {advice}")
    elif data[0].filled == (
        str(len({cell for row in data[1:] for cell in row.filled})),
        str(len(data) - 1),
    ):
        raise fault(data[0].line, f"delete this line if it counts the nodes and edges. {advice}")


def _one_way(table: Table) -> list[bool]:
    """Which edges go one way, if a column says so as Gephi and OSMnx write it."""
    gephi = [
        c for c in table.called(["type"]) if keyword(table.data[0].cell(c)).endswith("directed")
    ]
    for column in table.called(["oneway", "directed"]) + gephi:
        for row in table.data:
            if row.cell(column).casefold() not in ONE_WAY:
                raise fault(row.line, f"is {brief(row.cell(column))} one way? Write yes or no.")
        return [ONE_WAY[row.cell(column).casefold()] for row in table.data]
    return []
