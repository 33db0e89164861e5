"""Node-link JSON, as networkx and D3 write it."""

import json
from collections.abc import Hashable
from pathlib import Path
from typing import Any

from aisearch.domains.readers.attributes import Collector
from aisearch.domains.readers.files import FileError, check_size, fault, show
from aisearch.domains.readers.network import Network
from aisearch.domains.readers.values import tidy

MAX_JSON_BYTES = 500_000_000  # unlike the other formats, it is parsed whole


def node_link_network(file: Path, directed: bool, weight: str | None) -> Network:
    document = _load(file)
    edges = document.get("edges", document.get("links")) if isinstance(document, dict) else None
    if not isinstance(edges, list) or not isinstance(nodes := document.get("nodes"), list):
        raise FileError('expected node-link JSON: a list of "nodes" and one of "edges" or "links".')
    directed = document.get("directed", directed)
    if directed not in (True, False):
        raise FileError(f'"directed" is {show(directed)}. Write true or false, without quotes.')
    collector = Collector(weight)
    by_place = {}  # D3's older form has no ids, and refers to nodes by their place in the list
    for place, entry in enumerate(nodes):
        attributes = entry if isinstance(entry, dict) else {"id": entry}
        node = _node(attributes.get("id", attributes.get("name", place)))
        collector.add_node(node, attributes)
        if "id" not in attributes and isinstance(node, str):
            by_place[place] = node
        nodes[place] = None  # a large document is let go as it is used
    for place, edge in enumerate(edges):
        if not isinstance(edge, dict):
            raise FileError(f'the edge {show(edge)} needs the form {{"source": …, "target": …}}.')
        u: Any = _node(edge.pop("source", edge.pop("from", None)))
        v: Any = _node(edge.pop("target", edge.pop("to", None)))
        collector.add_edge(by_place.get(u, u), by_place.get(v, v), edge)
        edges[place] = None
    about = document.get("graph")
    network = collector.finish(
        bool(directed), about.get("crs") if isinstance(about, dict) else None
    )
    if document.get("multigraph") is not True and (pair := network.contradiction()):
        advice = 'Keep one, or set "directed" or "multigraph" to true.'
        raise FileError(f"there are two costs from {network.ends(pair[0])}. {advice}")
    return network


def _load(file: Path) -> Any:
    check_size(file.stat().st_size, MAX_JSON_BYTES, "bytes")
    text = file.read_text(encoding="utf-8-sig")
    try:
        return json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise fault(error.lineno, f"this is not JSON ({error.msg}).") from None
    except FileError:
        raise
    except (RecursionError, ValueError):
        raise FileError("this JSON is nested too deeply, or has too long a number.") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):  # json would silently keep the last
        raise FileError(f"a key is repeated in {show([key for key, _ in pairs])}. Keep one.")
    return found


def _node(value: Any) -> Hashable:
    if isinstance(value, int):
        return value
    if isinstance(value, list) and not any(isinstance(part, list) for part in value):
        return tuple(map(_node, value))  # as networkx writes the cells of a grid
    if not isinstance(value, str | float):
        raise FileError(f'each "id", "source" and "target" must name a node, not {show(value)}.')
    return tidy(value) if isinstance(value, str) else value
