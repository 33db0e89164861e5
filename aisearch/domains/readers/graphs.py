"""A graph from a file of any format."""

import math
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import networkx as nx

from aisearch.domains.readers.benchmarks import dimacs_network, dimacs_positions
from aisearch.domains.readers.documents import FORMATS, document_network
from aisearch.domains.readers.files import MAX_BYTES, FileError, FilePath, reading
from aisearch.domains.readers.graph_tables import table_network
from aisearch.domains.readers.network import Network
from aisearch.domains.readers.node_tables import table_positions
from aisearch.domains.readers.rows import read_rows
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
    is_dimacs = str(path).lower().endswith(".gr")
    with reading(path, MAX_DIMACS_BYTES if is_dimacs else MAX_BYTES) as file:
        if is_dimacs:
            network, beside = dimacs_network(file), map(file.with_suffix, (".co", ".CO"))
            positions = positions or next(filter(Path.is_file, beside), None)
        elif (suffix := file.suffix.lower()) in FORMATS:
            network = document_network(file, directed, weight)
        elif suffix in UNREAD:
            advice = "Unpack it." if suffix in UNREAD[:2] else "Save it as .csv, .xlsx or .graphml."
            raise FileError(f"a {suffix} file cannot be read. {advice}")
        else:
            interpret = partial(table_network, directed=directed, weight=weight)
            network = read_rows(file, sheet, interpret)
        if not network.names:
            raise FileError("the graph has no nodes.")
    if positions is None and not network.xy:
        return network
    with reading(path if positions is None else positions) as file:
        if positions is not None:
            _place(network, file)
        for name, (x, y) in zip(network.names, network.xy or [], strict=False):
            if not math.isfinite(x + y) or (network.geographic and (abs(x) > 360 or abs(y) > 90)):
                kind = "a longitude and a latitude" if network.geographic else "finite"
                raise FileError(f"{brief(name)} is at {x, y}, which is not {kind}.")
    return network


def _place(network: Network, file: Path) -> None:
    if file.suffix.lower() == ".co":
        places, network.geographic = dimacs_positions(file), False
    else:
        places, network.geographic = read_rows(file, None, table_positions)
    network.xy = []
    for name in network.names:
        if not (place := places.get(name) or places.get(str(name))):
            near = did_you_mean(name, islice(places.keys() - set(network.names), 10_000))
            raise FileError(f"there is no position for {brief(name)}.{near}")
        network.xy.append((place[0], place[1]))


def read_graph(path: FilePath, directed: bool = False, **options: Any) -> nx.Graph:
    """What `read_network` reads, as a networkx graph with the attributes weight, x, y and crs.

    Of parallel edges it has the cheapest, as a shortest path would.
    """
    network = read_network(path, directed, **options)
    graph = nx.empty_graph(network.names, nx.DiGraph if network.directed else nx.Graph)
    graph.graph |= {"crs": "epsg:4326"} if network.geographic else {}
    for name, (x, y) in zip(network.names, network.xy or [], strict=False):
        graph.nodes[name].update(x=float(x), y=float(y))
    for source, target, cost in zip(network.sources, network.targets, network.costs, strict=True):
        u, v = network.names[source], network.names[target]
        if not graph.has_edge(u, v) or cost < graph[u][v]["weight"]:
            graph.add_edge(u, v, weight=cost)
    return graph
