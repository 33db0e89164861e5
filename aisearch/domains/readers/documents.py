"""GraphML, JSON and DOT, which networkx reads; and the costs and places among their attributes."""

import json
import re
import warnings
from collections.abc import Callable, Hashable, Iterable
from contextlib import redirect_stdout
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

import networkx as nx

from aisearch.domains.positions import node_places
from aisearch.domains.readers.files import FileError, check_size
from aisearch.domains.readers.network import Network, network_of
from aisearch.domains.readers.tables import COST_WORDS, ROW_NUMBERS
from aisearch.domains.readers.values import Numbers, is_number, keyword, node_names, tidy
from aisearch.support.wording import brief

MAX_DOT_BYTES = 100_000  # pydot takes ten seconds over that
USUAL_COSTS = ["weight", "cost", "length", "distance"]  # the first that a file has is the cost
SERIAL_ID = re.compile(r"(n\d+::)*n\d+")  # igraph and yEd keep the real name in a label

Parsed = tuple[nx.MultiGraph, Iterable[Hashable]]  # a graph, and the names for its nodes


class _GraphMLReader(nx.GraphMLReader):
    """networkx's, which by itself refuses edges of both kinds, and keys that are not declared."""

    def __init__(self, text: bytes, directed: bool) -> None:
        super().__init__(force_multigraph=True)
        stated = re.search(rb"""edgedefault\s*=\s*["'](\w*)""", text)
        self.one_way = stated[1] == b"directed" if stated else directed
        any_one_way = self.one_way or re.search(rb"""\sdirected\s*=\s*["']true""", text)
        self.direction = b"directed" if any_one_way else b"undirected"

    def add_edge(self, graph: Any, edge: Any, keys: Any) -> None:
        one_way = edge.attrib.pop("directed", str(self.one_way)).lower() == "true"
        edge.attrib.pop("id", None)  # an edge would replace another of its id
        super().add_edge(graph, edge, keys)
        if graph.is_directed() and not one_way:
            edge.attrib |= {"source": edge.get("target"), "target": edge.get("source")}
            super().add_edge(graph, edge, keys)

    def decode_data_elements(self, keys: Any, element: Any) -> Any:
        for data in element.iterfind(f"{{{self.NS_GRAPHML}}}data"):
            keys.setdefault(data.get("key"), {"name": data.get("key"), "type": str})
        return super().decode_data_elements(keys, element)


def _graphml(file: Path, directed: bool) -> Parsed:
    text = file.read_bytes()
    if re.search(rb"</graph>\s*<graph\b", text):
        raise FileError("there are several graphs here. Keep one in each file.")
    reader = _GraphMLReader(text, directed)
    text = re.sub(rb"""\sedgedefault\s*=\s*["']\w*["']""", b"", text)
    text = re.sub(rb"<graph\b", b'<graph edgedefault="%s"' % reader.direction, text)
    text = text.replace(b"<graphml>", b'<graphml xmlns="%s">' % reader.NS_GRAPHML.encode())
    (graph,) = reader(BytesIO(text))
    labels = {
        tidy(str(data.get("name", data.get("label")) or "")): 0 for data in graph.nodes.values()
    }
    serial = all(map(SERIAL_ID.fullmatch, graph)) and len(labels.keys() - {""}) == len(graph)
    if b":Geometry " in text:  # yEd's y points down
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
    drawing = drawings[0]
    graph = nx.nx_pydot.from_pydot(drawing)
    # networkx would pass over each of these in silence.
    nested = any(part.get_edges() or part.get_subgraphs() for part in drawing.get_subgraphs())
    defaults = [
        data for data in drawing.get_edge_defaults() if data.keys() & {*USUAL_COSTS, "label", "dir"}
    ]
    if drawings[1:] or nested or defaults or nx.get_edge_attributes(graph, "dir"):
        raise FileError(
            "write one graph, with each cost on its edge, no edge in a subgraph, and no dir=."
        )
    return graph, node_names(map(tidy, graph)).values()


def _json(file: Path, directed: bool) -> Parsed:
    data = json.loads(file.read_text(encoding="utf-8-sig"), object_pairs_hook=_object)
    links = next((key for key in ("edges", "links") if "nodes" in data and key in data), None)
    if links is None:
        return _adjacency(data, directed)
    if (directed := data.get("directed", directed)) not in (True, False):
        raise FileError(f'"directed" is {brief(directed)}. Write true or false, without quotes.')
    nodes = [node if isinstance(node, dict) else {"id": _tidied(node)} for node in data["nodes"]]
    # D3's older form has no ids, and refers to a node by its place in the list.
    places = {
        n: node["name"]
        for n, node in enumerate(nodes)
        if "id" not in node and isinstance(node.get("name"), str)
    }
    data["nodes"] = [{"id": node.get("name", n)} | node for n, node in enumerate(nodes)]
    for edge in data[links]:
        for end, word in ("source", "from"), ("target", "to"):
            node = edge.pop(end if end in edge else word)
            edge[end] = places.get(node, node) if isinstance(node, int) else node
    graph = nx.node_link_graph(data | {"directed": directed, "multigraph": True}, edges=links)
    if len(graph) > len(nodes):
        raise FileError(f"an edge ends at {brief(list(graph)[-1])}, which is not among the nodes.")
    graph.graph["parallel"] = data.get("multigraph") is True
    return graph, list(graph)


def _adjacency(data: dict[str, Any], directed: bool) -> Parsed:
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
    if len(found := {tidy(key): _tidied(value) for key, value in pairs}) < len(
        pairs
    ):  # json would silently keep the last
        raise FileError(f"a key is repeated in {brief([key for key, _ in pairs])}. Keep one.")
    return found


def _tidied(value: Any) -> Any:
    return tidy(value) if isinstance(value, str) else value


FORMATS: dict[str, tuple[Callable[[Path, bool], Parsed], str]] = {
    **dict.fromkeys([".graphml", ".xml"], (_graphml, "GraphML")),
    **dict.fromkeys([".dot", ".gv"], (_dot, "DOT")),
    ".json": (_json, 'JSON with "nodes" and "edges", or of the form {"S": {"A": 2}}'),
}


def document_network(file: Path, directed: bool, weight: str | None) -> Network:
    parse, kind = FORMATS[file.suffix.lower()]
    try:
        with warnings.catch_warnings(action="ignore"):  # about ports, and keys with no type
            graph, names = parse(file, directed)
        nodes = dict(zip(graph, names, strict=True))
    except (FileError, UnicodeError, OSError):
        raise
    except RecursionError:
        raise FileError("this file is nested too deeply.") from None
    except Exception as error:  # networkx lets through whatever it meets in a malformed file
        raise FileError(f"this cannot be read as {kind} ({str(error)[:150]}).") from error
    defaults = graph.graph.get("edge_default", {})
    edges = [(nodes[u], nodes[v], defaults | data) for u, v, data in graph.edges(data=True)]
    cost = _cost_attribute([data for _, _, data in edges], weight)
    texts = [_text(data.get(cost)) if cost else "1" for _, _, data in edges]
    numbers = Numbers(texts)
    costed = (
        (u, v, numbers.cost(text, None, f"from {brief(u)} to {brief(v)}, {brief(cost)}"), None)
        for (u, v, _), text in zip(edges, texts, strict=True)
    )
    directed = graph.is_directed() and not graph.graph.get("undirected")
    network = network_of(nodes.values(), costed, directed, graph.graph.get("parallel", True))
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
    if weight is not None:
        if weight not in names:
            raise FileError(f"no edge has the attribute {brief(weight)}, only {brief(names)}.")
        return weight
    if usual := [name for word in USUAL_COSTS for name in names if keyword(name) == word]:
        return usual[0]
    found = [
        name
        for name in names
        if keyword(name) in COST_WORDS
        or (
            keyword(name) not in ROW_NUMBERS
            and any(is_number(_text(data.get(name))) for data in edges)
        )
    ]
    # A label such as "5 km" is then refused, where it would otherwise cost 1.
    found = found or ["label"] * any(re.match(r"\d", _text(data.get("label"))) for data in edges)
    if len(found) > 1:
        advice = f"Choose one, as in weight={brief(found[0])}."
        raise FileError(f"the attributes {brief(found)} could each be the cost. {advice}")
    return found[0] if found else None
