"""GraphML, as networkx, OSMnx, igraph, Gephi and yEd write it.

It is parsed as a stream. `networkx.read_graphml` holds the whole document, which for a large
street map is several gigabytes.
"""

import re
from pathlib import Path
from sys import intern
from typing import Any
from xml.parsers import expat

from aisearch.domains.readers.attributes import Collector
from aisearch.domains.readers.files import FileError, fault, show
from aisearch.domains.readers.network import Network
from aisearch.domains.readers.values import node_names, tidy

_SERIAL_ID = re.compile(r"(n\d+::)*n\d+")  # igraph and yEd keep the real name in a label


def graphml_network(file: Path, directed: bool, weight: str | None) -> Network:
    reader = _Reader(directed, weight)
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler = reader.start
    parser.EndElementHandler = reader.end
    parser.CharacterDataHandler = reader.text.append
    try:
        with file.open("rb") as stream:
            parser.ParseFile(stream)
    except FileError as error:
        raise fault(parser.CurrentLineNumber, str(error)) from None
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two: a bad encoding
        raise FileError(f"this is not well-formed GraphML ({str(error)[:100]}).") from None
    return reader.network()


class _Reader:
    def __init__(self, directed: bool, weight: str | None) -> None:
        self.collector = Collector(weight)
        self.directed = directed
        self.key_names: dict[str, str] = {}
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}, "all": {}}
        self.open: list[tuple[dict[str, str], dict[str, Any]]] = [({}, {})]  # XML attributes, data
        self.key = ""
        self.text: list[str] = []
        self.labels: dict[str, str] = {}
        self.one_way: list[bool] = []
        self.graph_data: dict[str, Any] | None = None

    def start(self, tag: str, given: dict[str, str]) -> None:
        match tag.rpartition(" ")[2]:
            case "data":
                self.text.clear()
                self.key = self.key_names.get(given.get("key", ""), given.get("key", ""))
            case "default" | "NodeLabel" | "EdgeLabel":
                self.text.clear()
            case "node" | "edge" as kind:
                self.text.clear()
                self.open.append((given, self.defaults["all"] | self.defaults[kind]))
            case "key":
                self.open.append((given, {}))
            case "graph":
                if self.graph_data is not None:
                    raise FileError("a second graph starts here. Keep one in each file.")
                if len(self.open) == 1 and "edgedefault" in given:
                    self.directed = _choice(given["edgedefault"], "directed", "undirected")
                self.open.append((given, {}))
            case "Geometry" if {"x", "y"} <= given.keys():  # yEd's y points down
                flipped = ("-" + given["y"]).removeprefix("--")
                self.open[-1][1].update(x=given["x"], y=flipped)
            case "hyperedge":
                raise FileError("a hyperedge has no single start and end. Use edges.")

    def end(self, tag: str) -> None:
        given, data = self.open[-1]
        match tag.rpartition(" ")[2]:
            case "data" | "default" | "NodeLabel" | "EdgeLabel" as kind:
                if text := "".join(self.text).strip():
                    data[{"data": self.key, "default": "default"}.get(kind, "label")] = text
                self.text.clear()
            case "edge":
                self.open.pop()
                self.collector.add_edge(_id(given, "source"), _id(given, "target"), data)
                own = given.get("directed")
                self.one_way.append(_choice(own, "true", "false") if own else self.directed)
            case "node":
                self.open.pop()
                self.collector.add_node(node := _id(given, "id"), data)
                if _SERIAL_ID.fullmatch(node):
                    self.labels[node] = tidy(data.get("name") or data.get("label") or "")
            case "key":
                self.open.pop()
                name = self.key_names[_id(given, "id")] = given.get("attr.name", given["id"])
                if "default" in data and given.get("for", "all") in self.defaults:
                    self.defaults[given.get("for", "all")][name] = data["default"]
            case "graph":
                self.open.pop()
                if len(self.open) == 1:
                    self.graph_data = data

    def network(self) -> Network:
        if self.graph_data is None:
            raise FileError("there is no <graph> in this file, so it is not GraphML.")
        directed = self.directed or any(self.one_way)
        network = self.collector.finish(directed, self.graph_data.get("crs"))
        for edge, one_way in enumerate(self.one_way):
            if directed and not one_way:
                network.add(network.targets[edge], network.sources[edge], network.costs[edge])
        names = [str(name) for name in network.names]
        if len(set(self.labels.values()) - {""}) == len(names):
            names = [self.labels[name] for name in names]
        network.names = node_names(names)
        return network


def _id(given: dict[str, str], name: str) -> str:
    if name not in given:
        raise FileError(f"an element lacks its {name!r}.")
    return intern(tidy(given[name]))


def _choice(text: str, yes: str, no: str) -> bool:
    word = text.strip().lower()
    if word not in (yes, no, "1", "0"):
        raise FileError(f"expected {yes!r} or {no!r}, not {show(text)}.")
    return word in (yes, "1")
