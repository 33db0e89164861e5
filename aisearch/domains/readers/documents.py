"""GraphML, JSON and DOT, which networkx reads; and the costs and places among their attributes."""

import json
import re
from collections.abc import Callable, Hashable, Iterable
from contextlib import redirect_stdout
from copy import copy
from io import StringIO
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import networkx as nx

from aisearch.domains.positions import node_places
from aisearch.domains.readers.files import FileError, check_size, parsing
from aisearch.domains.readers.graph_tables import COST_WORDS
from aisearch.domains.readers.network import Network
from aisearch.domains.readers.tables import ROW_NUMBERS
from aisearch.domains.readers.values import Numbers, is_number, keyword, node_names, tidy
from aisearch.support.wording import brief

MAX_DOT_BYTES = 100_000  # pydot takes ten seconds over that
USUAL_COSTS = ["weight", "cost", "length", "distance"]  # the first that a file has is the cost
SERIAL_ID = re.compile(r"(n\d+::)*n\d+")  # igraph and yEd keep the real name in a label

Parsed = tuple[nx.MultiGraph, Iterable[Hashable]]  # a graph, and the names for its nodes


def _graphml(file: Path, directed: bool) -> Parsed:
    """networkx wants one flat graph, with its namespace, keys and one direction declared."""
    reader, root = nx.GraphMLReader(force_multigraph=True), ElementTree.parse(file).getroot()
    for element in root.iter():
        element.tag = re.sub(r"^(?!\{)", f"{{{reader.NS_GRAPHML}}}", element.tag)
    if len(graphs := root.findall("{*}graph")) != 1:
        raise FileError(f"there are {len(graphs)} graphs here. Keep one in each file.")
    top, nodes, edges = graphs[0], root.findall(".//{*}node"), root.findall(".//{*}edge")
    directed = top.get("edgedefault", "directed" * directed) == "directed"
    one_way = [edge.get("directed", str(directed)).lower() in ("true", "1") for edge in edges]
    top.set("edgedefault", "directed" * (directed or any(one_way)))
    top[:] = top.findall("{*}data") + top.findall("{*}hyperedge") + nodes + edges
    for node in nodes:
        node.attrib = {"id": node.attrib["id"]}
    for edge, is_one_way in zip(edges, one_way, strict=True):
        edge.attrib = {"source": edge.attrib["source"], "target": edge.attrib["target"]}
        if top.get("edgedefault") and not is_one_way:
            top.append(back := copy(edge))
            back.attrib = {"source": edge.attrib["target"], "target": edge.attrib["source"]}
    for key in root.iterfind("{*}key"):
        key.attrib.setdefault("attr.name", key.attrib["id"])
        key.set("for", key.get("for", "all").replace("all", "edge"))
    keys, defaults = reader.find_graphml_keys(root)
    used = {data.attrib["key"] for data in root.iterfind(".//{*}data")}
    graph = reader.make_graph(top, {k: {"name": k, "type": str} for k in used} | keys, defaults)
    labels = {_text(data.get("name", data.get("label"))): 0 for data in graph.nodes.values()}
    serial = all(map(SERIAL_ID.fullmatch, graph)) and len(labels.keys() - {""}) == len(graph)
    if root.find(".//{*}Geometry") is not None:  # yEd's y points down
        downwards = nx.get_node_attributes(graph, "y")
        nx.set_node_attributes(graph, {node: -float(y) for node, y in downwards.items()}, "y")
    return graph, node_names(labels if serial else map(tidy, graph)).values()


def _dot(file: Path, directed: bool) -> Parsed:
    from pydot import graph_from_dot_data

    check_size(file.stat().st_size, MAX_DOT_BYTES, "bytes")
    with redirect_stdout(StringIO()) as complaint:
        drawings = graph_from_dot_data(file.read_text(encoding="utf-8-sig"))
    if not drawings:
        raise ValueError(complaint.getvalue().splitlines()[-1])
    graph, parts = nx.nx_pydot.from_pydot(drawings[0]), drawings[0].get_subgraphs()
    # networkx would pass over each of these in silence.
    nested = any(part.get_edges() or part.get_subgraphs() for part in parts)
    defaults = {*USUAL_COSTS, "label", "dir"} & set().union(*drawings[0].get_edge_defaults())
    if drawings[1:] or nested or defaults or nx.get_edge_attributes(graph, "dir"):
        raise FileError("write one graph, each cost on its edge, no edge in a subgraph, no dir=.")
    return graph, node_names(map(tidy, graph)).values()


def _json(file: Path, directed: bool) -> Parsed:
    data = json.loads(file.read_text(encoding="utf-8-sig"), object_pairs_hook=_object)
    links = next((key for key in ("edges", "links") if "nodes" in data and key in data), None)
    if links is None:
        return _neighbours(data, directed)
    if (directed := data.get("directed", directed)) not in (True, False):
        raise FileError(f'"directed" is {brief(directed)}. Write true or false, without quotes.')
    nodes = [node if isinstance(node, dict) else _object([("id", node)]) for node in data["nodes"]]
    # D3's older form has no ids, and refers to a node by its place in the list.
    places = {n: node.get("name") for n, node in enumerate(nodes) if "id" not in node}
    data["nodes"] = [{"id": node.get("name", n)} | node for n, node in enumerate(nodes)]
    for edge in data[links]:
        for end, word in ("source", "from"), ("target", "to"):
            edge[end] = node = edge.pop(end if end in edge else word)
            if isinstance(node, int) and isinstance(places.get(node), str):
                edge[end] = places[node]
    graph = nx.node_link_graph(data | {"directed": directed, "multigraph": True}, edges=links)
    if len(graph) > len(nodes):
        raise FileError(f"an edge ends at {brief(list(graph)[-1])}, which is not among the nodes.")
    graph.graph["parallel"] = data.get("multigraph") is True
    return graph, list(graph)


def _neighbours(data: dict[str, Any], directed: bool) -> Parsed:
    """Each node with its neighbours: {"A": 2}, {"A": {"weight": 2}}, [["A", 2]] or ["A"]."""
    graph = nx.empty_graph(data, nx.MultiDiGraph)
    for node, near in data.items():
        if not isinstance(near, dict | list):
            raise ValueError(f"{brief(node)} has no neighbours, but {brief(near)}")
        for entry in near.items() if isinstance(near, dict) else near:
            other, cost = entry if isinstance(entry, list | tuple) else (entry, {})
            about = cost if isinstance(cost, dict) else {"weight": cost}
            graph.add_edges_from([(node, tidy(str(other)), about)])
    if not directed and len({graph.has_edge(v, u) for u, v in graph.edges() if u != v}) > 1:
        raise FileError("only some edges are listed both ways. Pass directed=True, or list all so.")
    graph.graph |= {"parallel": False, "undirected": not directed}
    return graph, node_names(graph).values()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = {tidy(key): tidy(value) if isinstance(value, str) else value for key, value in pairs}
    if len(found) < len(pairs):  # json would silently keep the last
        raise FileError(f"a key is repeated in {brief([key for key, _ in pairs])}. Keep one.")
    return found


FORMATS: dict[str, tuple[Callable[[Path, bool], Parsed], str]] = {
    **dict.fromkeys([".graphml", ".xml"], (_graphml, "GraphML")),
    **dict.fromkeys([".dot", ".gv"], (_dot, "DOT")),
    ".json": (_json, 'JSON with "nodes" and "edges", or of the form {"S": {"A": 2}}'),
}


def document_network(file: Path, directed: bool, weight: str | None) -> Network:
    parse, kind = FORMATS[file.suffix.lower()]
    with parsing(kind):
        graph, names = parse(file, directed)
        nodes, defaults = dict(zip(graph, names, strict=True)), graph.graph.get("edge_default", {})
        edges = [(nodes[u], nodes[v], defaults | data) for u, v, data in graph.edges(data=True)]
    cost = _cost_attribute([data for _, _, data in edges], weight)
    texts = [_text(data.get(cost)) if cost else "1" for _, _, data in edges]
    numbers = Numbers(texts)
    costed = (
        (u, v, numbers.cost(text, None, f"from {brief(u)} to {brief(v)}, {brief(cost)}"), None)
        for (u, v, _), text in zip(edges, texts, strict=True)
    )
    directed = graph.is_directed() and not graph.graph.get("undirected")
    network = Network(nodes.values(), costed, directed, graph.graph.get("parallel", True))
    for data in graph.nodes.values():
        data |= {keyword(name).replace("lng", "lon"): value for name, value in data.items()}
    network.xy, network.geographic, _ = node_places(graph)
    placed = (None not in (data.get("x"), data.get("y")) for data in graph.nodes.values())
    if graph and not network.xy and all(placed):
        raise FileError("each node's x and y must be finite numbers.")
    return network


def _text(value: Any) -> str:
    return "" if value is None else tidy(str(value).strip('"'))  # DOT's values keep their quotes


def _cost_attribute(edges: list[dict[str, Any]], weight: str | None) -> str | None:
    names = list({name: None for data in edges for name in data})
    if weight is not None and weight not in names:
        raise FileError(f"no edge has the attribute {brief(weight)}, only {brief(names)}.")
    if weight or (usual := [n for word in USUAL_COSTS for n in names if keyword(n) == word]):
        return weight or usual[0]
    numeric = {name for data in edges for name, value in data.items() if is_number(_text(value))}
    found = [name for name in names if name in numeric or keyword(name) in COST_WORDS]
    if len(found := [name for name in found if keyword(name) not in ROW_NUMBERS]) > 1:
        advice = f"Choose one, as in weight={brief(found[0])}."
        raise FileError(f"the attributes {brief(found)} could each be the cost. {advice}")
    # A label such as "5 km" is refused, where it would otherwise cost 1.
    labelled = any(_text(data.get("label"))[:1].isdigit() for data in edges)
    return found[0] if found else "label" if labelled else None
