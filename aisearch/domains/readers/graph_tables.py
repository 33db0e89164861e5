"""A graph from a table: an edge in each row, or an adjacency matrix."""

import re
from collections.abc import Hashable, Iterator
from statistics import mode

from aisearch.domains.readers.files import check_size, fault
from aisearch.domains.readers.network import Edge, Network
from aisearch.domains.readers.rows import SPACE, Row
from aisearch.domains.readers.tables import MOST_TITLES, ROW_NUMBERS, Table, find_table
from aisearch.domains.readers.values import OR_NOTE, Numbers, checked_names, is_number, keyword
from aisearch.support.wording import brief

MAX_MATRIX_EDGES = 5_000_000
NOUN = "(?:node|city|town|vertex|state|id|name)"
FROM = re.compile(f"(from|source|src|start|origin){NOUN}?|{NOUN}[1a]|u|tu|von|de|desde|parent")
TO = re.compile(
    f"(to|target|dst|dest|destination|end){NOUN}?|{NOUN}[2b]|v|den|nach|vers|hasta|child|neighbou?r"
)
COST_WORDS = ["cost", "weight", "length", "distance", "dist", "km", "time", "value", "w"]
ONE_WAY = dict.fromkeys(["directed", "yes", "y", "true", "1"], True)
ONE_WAY |= dict.fromkeys(["undirected", "no", "n", "false", "0", ""], False)
PHRASE = re.compile(r"^[A-Z].* [a-z]{2}|(?i:\b(matrix|graph|map|table|distances?|roads)\b)")
# A matrix's signs for no edge. The group is a zero.
NO_EDGE = re.compile(r"(-?[.,]?0[0.,]*(?:e.*)?)|[-–—−._x∞]?|inf|infinity|n/?a|nan", re.IGNORECASE)

Matrix = dict[Hashable, Row]  # each node's entries, in the order of the nodes


def table_network(rows: list[Row], separator: str, directed: bool, weight: str | None) -> Network:
    def is_header(index: int) -> object:
        row, height = rows[index], len(rows) - index
        # Under a row of names, ",4,1" is a first row of costs, and not an empty corner and names.
        is_headed = index and not row.cells[0] and len(rows[index - 1].cells) == height == row.typed
        is_tall = height > 2 * len(row.cells) + MOST_TITLES
        return _ends(row) or (not (is_headed or is_tall) and _labels(row, rows[index + 1 :]))

    _refuse_neighbours(rows, separator)
    table = find_table(rows, separator, 2, is_header)
    table = table if table.header else _without_counts(table, rows)
    if weight is None and (matrix := _matrix(table, separator)):
        return _matrix_network(matrix, separator, directed)
    return _edge_network(table, separator, directed, weight)


def _refuse_neighbours(rows: list[Row], separator: str) -> None:
    if separator in (":", "="):
        lists = [row for row in rows if len(row.cells) == 2]
    else:
        lists = [r for r in rows if ":" in "".join(r.cells) and not is_number(r.cells[-1])]
    if 2 * len(lists) > len(rows) and not any(map(_ends, rows)):
        advice = "Write one edge on each line, as 'from,to,cost'."
        raise fault(lists[0].line, f"this is a node with a list of its neighbours. {advice}")


def _without_counts(table: Table, rows: list[Row]) -> Table:
    """A line above the rest may count the nodes, or the nodes and the edges."""
    (line, cells, _), *rest = table.data
    size = " ".join(rows[rows.index(table.data[0]) - 1].cells)
    if cells[3:] and size.isdecimal() and size != str(len(rest) + 1):
        raise fault(line - 1, f"the size is {brief(size)}, but {len(rest) + 1} rows follow.")
    if not (rest and cells[0].isdecimal() and cells[1:] == (str(len(rest)),)):
        return table
    nodes = len({name for row in rest for name in row.cells[:2]})
    if not rest[0].cells[2:] and cells[0] == str(nodes):
        advice = "If it is an edge, put the header 'from,to' above it."
        raise fault(line, f"delete this line if it counts the nodes and edges. {advice}")
    is_count = rest[0].cells[2:] and (float(cells[0]) >= nodes or cells[0] == cells[1])
    return table._replace(data=rest) if is_count else table


def _ends(row: Row) -> list[int]:
    """The columns that this row heads "from" and "to", if it is the header of an edge list."""
    words = list(enumerate(map(keyword, row.cells)))
    ends = [[column for column, word in words if end.fullmatch(word)] for end in (FROM, TO)]
    return [ends[0][0], ends[1][0]] if all(ends) and not any(map(is_number, row.cells)) else []


def _edge_network(table: Table, separator: str, directed: bool, weight: str | None) -> Network:
    header, _, data = table
    columns, cost = table.columns("from,to,cost"), table.named(weight) if weight else None
    others = [cost, *table.called([*ROW_NUMBERS, *COST_WORDS])]
    named = _ends(header) if header else []
    if len(ends := named or [column for column in columns if column not in others][:2]) < 2:
        raise fault((header or data[0]).line, "these are not edges. Head them 'from,to,cost'.")
    source, target = ends
    if not named and not any(is_number(row.cell(source)) for row in data):
        odd = [row for row in data if is_number(row.cell(target))]
        if odd and (len(odd) < len(data) or not odd[0].cell(2) or "." in odd[0].cell(target)):
            what = "is a name with numbers, not an edge. Keep places or h in a file of their own"
            advice = "If these are all edges, put the header 'from,to,cost' (or 'from,to') above."
            raise fault(odd[0].line, f"{brief(odd[0].cells)} {what}. {advice}")
    ways = table.called(["oneway", "directed"])
    ways += [c for c in table.called(["type"]) if keyword(data[0].cell(c)).endswith("directed")]
    if cost is None and header:
        cost = table.numbers(set(columns) - {*ends, *ways}, COST_WORDS, "weight")
    elif cost is None and any(row.cell(2) for row in data):
        cost = 2
    one_way = [_is_one_way(row, ways[0]) if ways else directed for row in data]
    directed = directed or any(one_way)
    nodes = checked_names((row.cell(end), row.line) for row in data for end in ends)
    texts = ["1" if cost is None else row.cell(cost) for row in data]

    def edges(numbers: Numbers) -> Iterator[Edge]:
        for row, text, is_one_way in zip(data, texts, one_way, strict=True):
            u, v = nodes[row.cell(source)], nodes[row.cell(target)]
            yield u, v, (price := numbers.cost(text, row.line)), row.line
            if directed and not is_one_way:
                yield v, u, price, row.line

    parallel = bool(table.called(["key"]))  # as networkx and OSMnx mark parallel edges
    return Network(nodes.values(), edges(Numbers(texts, separator)), directed, parallel)


def _is_one_way(row: Row, column: int) -> bool:
    if (word := row.cell(column).casefold()) not in ONE_WAY:
        raise fault(row.line, f"is {brief(row.cell(column))} one way? Write yes or no.")
    return ONE_WAY[word]


def _labels(top: Row, body: list[Row]) -> list[str]:
    """The names along the top of a matrix, if most of them are down its side too."""
    side = {row.cells[0]: row for row in body}
    spelling = {name.casefold(): name for name in side} | {name: name for name in side}
    names = [spelling.get(name) or spelling.get(name.casefold(), name) for name in top.cells]
    # With blanks between the cells, the empty corner leaves no cell behind.
    corner = not (names[0] in side and all(side[n].typed > len(names) for n in names if n in side))
    names = names[corner:]
    diagonal = [side[name].cell(i) for i, name in enumerate(names, 1) if name in side]
    # The rows of an edge list or a plain matrix can repeat the first row's cells by chance.
    empty = all(NO_EDGE.fullmatch(cell) or (names[2:] and is_number(cell)) for cell in diagonal)
    by_chance = (corner and is_number(top.cells[0])) or not empty or len(set(names)) < len(names)
    return [] if by_chance or len(diagonal) < max(2, len(names) // 2 + 1) else names


def _labelled(names: list[str], line: int, data: list[Row]) -> Matrix:
    side = {row.cells[0]: row for row in data}
    rule = "A matrix has the same names along the top and down the side, each once."
    for row in data:
        if row.cells[0] not in names or side[row.cells[0]] is not row:
            raise fault(row.line, f"the row {brief(row.cells[0])} has no column. {rule}")
    if odd := [name for name in names if name not in side]:
        raise fault(line, f"the column {brief(odd[0])} has no row of its own. {rule}")
    nodes = checked_names((name, side[name].line) for name in names)
    return {nodes[n]: Row(side[n].line, side[n].cells[1:], side[n].typed - 1) for n in names}


def _matrix(table: Table, separator: str) -> Matrix | None:
    """The matrix that this table is, or None if it is more like an edge list."""
    header, _, data = table
    if header and (names := _labels(header, data)):
        return _labelled(names, header.line, data)
    if not all(NO_EDGE.fullmatch(cell) or is_number(cell) for cell in data[0].cells):
        return None
    width, size = mode(len(row.cells) for row in data), len(data)
    loop = next((row for i, row in enumerate(data) if not NO_EDGE.fullmatch(row.cell(i))), None)
    if header and not (loop or _ends(header)) and len({*header.cells}) == len(header.cells) == size:
        if separator == SPACE and PHRASE.search(" ".join(header.cells)):
            advice = "Part names by commas, or start a title with '# '."
            raise fault(header.line, f"are these the names, or a title? {advice}")
        nodes = checked_names((name, header.line) for name in header.cells)
        return dict(zip(nodes.values(), data, strict=True))
    # Three numbers in a row are an edge, unless they make a square with an empty diagonal.
    is_square = not loop and size in (width, data[0].typed, max(len(row.cells) for row in data))
    if (header and (table.headings or loop)) or not (is_square or 3 < width >= size / 2):
        return None
    if loop and all(len(row.cells) == size for row in data):
        advice = "If these are edges, put a header such as 'from,to,cost,time' above them."
        raise fault(loop.line, f"a matrix has 0 on its diagonal, and this row has not. {advice}")
    return dict(enumerate(data))


def _matrix_network(matrix: Matrix, separator: str, directed: bool) -> Network:
    names, rows, size = list(matrix), list(matrix.values()), len(matrix)
    texts = {cell for row in rows for cell in row.cells} | {""}
    numbers, gaps = Numbers(texts, separator), {text: NO_EDGE.fullmatch(text) for text in texts}
    costs: dict[tuple[int, int], float] = {}
    signs: dict[tuple[bool, bool], int] = {}  # the first line of a zero or other sign, in each half
    for i, row in enumerate(rows):
        # A workbook does not store the empty cells that end a row.
        if len(row.cells) > size or (separator and row.typed < size):
            found = f"this row has {len(row.cells)} entries, but a matrix of {size} rows needs"
            raise fault(row.line, f"{found} {size}. Write 0 where there is no edge{OR_NOTE}")
        check_size(len(costs), MAX_MATRIX_EDGES, "edges in a matrix")
        for j, cell in enumerate(map(row.cell, range(size))):
            if i != j and (gap := gaps[cell]):
                signs.setdefault((i < j, bool(gap[1])), row.line)
            elif i != j:
                costs[i, j] = numbers.cost(cell, row.line, "an entry (0 is no edge)")
    halves = {i < j for i, j in costs}
    if len(lines := {zero: n for (half, zero), n in reversed(signs.items()) if half in halves}) > 1:
        doubt = f"is 0 a free edge, or no edge like the other sign on line {lines[False]}?"
        raise fault(lines[True], f"{doubt} Use one sign; edges that cost 0 need an edge list.")
    mirrored = not directed and len(halves) == 2
    for (i, j), cost in costs.items():
        if mirrored and costs.get((j, i)) != cost:
            there = f"{brief(names[i])} to {brief(names[j])} costs {cost}"
            back = f"the way back is {brief(rows[j].cell(i))} on line {rows[j].line}"
            raise fault(rows[i].line, f"{there}, but {back}. Match them, or pass directed=True.")
    edges = ((names[i], names[j], c, None) for (i, j), c in costs.items() if i < j or not mirrored)
    return Network(names, edges, directed, parallel=True)
