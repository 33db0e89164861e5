"""A graph from a file of any format."""

import math
from collections.abc import Hashable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import networkx as nx

from aisearch.domains.readers.dimacs import dimacs_network, dimacs_positions
from aisearch.domains.readers.documents import FORMATS, document_network
from aisearch.domains.readers.edge_lists import edge_list_network
from aisearch.domains.readers.files import MAX_BYTES, FileError, FilePath, reading
from aisearch.domains.readers.matrices import find_matrix, matrix_network
from aisearch.domains.readers.network import Network
from aisearch.domains.readers.node_tables import table_positions
from aisearch.domains.readers.rows import Row, read_table
from aisearch.support.wording import brief, did_you_mean

MAX_DIMACS_BYTES = 1_000_000_000
UNREAD = (".gz", ".zip", ".xls", ".ods", ".gml", ".gexf", ".osm")


def read_network(
    path: FilePath,
    directed: bool = False,
    *,
    weight: str | None = None,
    positions: FilePath | None = None,
    sheet: str | None = None,
) -> Network:
    """The graph in an edge list, a matrix, or a DIMACS, JSON, GraphML or DOT file.

    `directed` is for files that do not state their own direction. `weight` names the column or
    attribute that holds the costs, and `sheet` one of a workbook's sheets. `positions` is a table
    of `name,x,y` or a DIMACS .co file; one that lies beside a .gr file is found by itself.
    """
    if directed not in (True, False):
        raise ValueError(f"directed must be True or False, not {brief(directed)}.")
    if not isinstance(weight, str | None):
        raise ValueError(f"weight must be the name of a column or attribute, not {brief(weight)}.")

    def from_table(rows: list[Row], separator: str) -> Network:
        if weight is None and (matrix := find_matrix(rows)):
            return matrix_network(matrix, separator, directed)
        return edge_list_network(rows, separator, directed, weight)

    with reading(
        path, MAX_DIMACS_BYTES if str(path).lower().endswith(".gr") else MAX_BYTES
    ) as file:
        if (suffix := file.suffix.lower()) == ".gr":
            network = dimacs_network(file)
            beside = [file.with_suffix(suffix) for suffix in (".co", ".CO")]
            positions = positions or next(filter(Path.is_file, beside), None)
        elif suffix in FORMATS:
            network = document_network(file, directed, weight)
        elif suffix in UNREAD:
            advice = "Unpack it." if suffix in UNREAD[:2] else "Save it as .csv, .xlsx or .graphml."
            raise FileError(f"a {suffix} file cannot be read. {advice}")
        else:
            network = read_table(file, sheet, from_table)
        if not network.names:
            raise FileError("the graph has no nodes.")
        network.check_size()
        _check_positions(network)
    if positions is not None:
        with reading(positions) as file:
            if file.suffix.lower() == ".co":
                _place(network, dimacs_positions(file), geographic=False)
            else:
                _place(network, *read_table(file, None, table_positions))
    return network


def read_graph(path: FilePath, directed: bool = False, **options: Any) -> nx.Graph:
    """What `read_network` reads, as a networkx graph with the attributes weight, x, y and crs."""
    return read_network(path, directed, **options).graph()


def _place(network: Network, places: Mapping[Hashable, Sequence[float]], geographic: bool) -> None:
    network.xy, network.geographic = [], geographic
    for name in network.names:
        place = places.get(name) or places.get(str(name))
        if place is None:
            near = did_you_mean(name, islice(places.keys() - set(network.names), 10_000))
            raise FileError(f"there is no position for {brief(name)}.{near}")
        network.xy.append((place[0], place[1]))
    _check_positions(network)


def _check_positions(network: Network) -> None:
    for name, (x, y) in zip(network.names, network.xy or [], strict=False):
        if not (math.isfinite(x) and math.isfinite(y)):
            raise FileError(f"the position of {brief(name)} is {x, y}, but must be finite.")
        if network.geographic and (abs(x) > 360 or abs(y) > 90):
            raise FileError(f"{brief(name)} is at {x, y}, which is not a longitude and a latitude.")
