"""Finding costs and positions among the attributes of nodes and edges, in JSON and GraphML."""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from math import inf
from typing import Any

from aisearch.domains.readers.files import FileError, show
from aisearch.domains.readers.headers import COST_WORDS, ROW_NUMBERS, X_WORDS, Y_WORDS
from aisearch.domains.readers.network import Network
from aisearch.domains.readers.values import About, is_number, keyword, read_column, tidy

_USUAL_COSTS = ["weight", "cost", "length", "distance"]  # the first that a file has is the cost
_CRS_IN_DEGREES = re.compile(r"(\+init=)?epsg:4326|wgs ?84|\+proj=longlat.*", re.IGNORECASE)
_keyword = lru_cache(maxsize=1024)(keyword)


class Collector:
    """Takes nodes and edges in any order, and keeps only what a search needs of them."""

    def __init__(self, weight: str | None) -> None:
        self.weight = weight
        self.network = Network([], directed=False)
        self.index: dict[Hashable, int] = {}
        self.declared: set[Hashable] = set()
        self.places: dict[int, tuple[Any, Any]] = {}
        self.columns: dict[str, dict[int, Any]] = defaultdict(dict)  # attributes that may be costs
        self.has_usual_cost = False

    def number(self, node: Hashable) -> int:
        return self.index.setdefault(node, len(self.index))

    def add_node(self, node: Hashable, attributes: dict[str, Any]) -> None:
        if node in self.declared:
            raise FileError(f"the node {show(node)} is listed twice. Keep one of them.")
        self.declared.add(node)
        number = self.number(node)
        given = {_keyword(name): value for name, value in attributes.items() if value is not None}
        if isinstance(given.get("pos"), list) and len(given["pos"]) == 2:
            given["x"], given["y"] = given["pos"]
        if axes := _axes(tuple(given)):
            self.places[number] = given[axes[0]], given[axes[1]]
            self.network.geographic |= axes[1] != "y"

    def add_edge(self, u: Hashable, v: Hashable, attributes: dict[str, Any]) -> None:
        edge = len(self.network.costs)
        self.network.add(self.number(u), self.number(v), 1)
        for name, value in attributes.items():
            if self._may_be_cost(name, value):
                self.columns[name][edge] = value

    def _may_be_cost(self, name: str, value: Any) -> bool:
        if self.weight is not None:
            return name == self.weight
        word = _keyword(name)
        if word in _USUAL_COSTS:
            self.has_usual_cost = True
            return True
        if self.has_usual_cost or word in ROW_NUMBERS:
            return False
        return word in COST_WORDS or is_number(str(value).strip())

    def finish(self, directed: bool, crs: Any) -> Network:
        network, names = self.network, list(self.index)
        network.names, network.directed = names, directed
        for name in names:
            if name not in self.declared:
                raise FileError(f"an edge ends at {show(name)}, which is not among the nodes.")
        if len(self.places) == len(names):
            typed = [value for node in range(len(names)) for value in self.places.pop(node)]
            xy = _numbers(typed, lambda i: (None, f"a coordinate of {show(names[i // 2])}"), False)
            network.xy = list(zip(xy[::2], xy[1::2], strict=True))
            network.geographic |= bool(_CRS_IN_DEGREES.fullmatch(str(crs).strip()))
        else:
            network.geographic = False
        if (cost := self._cost_name()) is not None:
            typed = list(map(self.columns[cost].get, range(len(network.costs))))
            network.costs = _numbers(
                typed, lambda i: (None, f"from {network.ends(i)}, {show(cost)}"), True
            )
        return network

    def _cost_name(self) -> str | None:
        names = list(self.columns)
        if self.weight is not None and not names:
            raise FileError(f"no edge has the attribute {show(self.weight)}.")
        usual = [name for word in _USUAL_COSTS for name in names if _keyword(name) == word]
        if len(names) > 1 and not usual:
            advice = f"Choose one, as in weight={show(names[0])}."
            raise FileError(f"the attributes {show(names)} could each be the cost. {advice}")
        return next(iter(usual or names), None)


@lru_cache(maxsize=1024)
def _axes(words: tuple[str, ...]) -> tuple[str, str] | None:
    return next(((x, y) for x in X_WORDS for y in Y_WORDS if x in words and y in words), None)


def _numbers(values: list[Any], about: About, costs: bool) -> list[float]:
    """The values, with those that are not yet usable floats read as a column of text."""
    todo = [i for i, v in enumerate(values) if type(v) is not float or (costs and not 0 <= v < inf)]
    texts = ["" if values[i] is None else tidy(str(values[i])) for i in todo]
    for i, number in zip(
        todo, read_column(texts, "", lambda i: about(todo[i]), costs), strict=True
    ):
        values[i] = number
    return values
