"""A graph as flat columns: what every graph format is read into."""

from array import array
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import compress, count
from operator import ne

import networkx as nx

from aisearch.domains.readers.files import check_size, show

MAX_NODES = 5_000_000
MAX_EDGES = 15_000_000
DEGREES = "epsg:4326"


@dataclass
class Network:
    """Edge i joins `names[sources[i]]` to `names[targets[i]]`, and costs `costs[i]`.

    On a road map this takes a tenth of the memory of a networkx graph.
    """

    names: list[Hashable]
    directed: bool
    sources: "array[int]" = field(default_factory=lambda: array("i"))
    targets: "array[int]" = field(default_factory=lambda: array("i"))
    costs: list[float] = field(default_factory=list)
    xy: list[tuple[float, float]] | None = None
    geographic: bool = False  # x and y are longitude and latitude

    def add(self, source: int, target: int, cost: float) -> None:
        self.sources.append(source)
        self.targets.append(target)
        self.costs.append(cost)

    def ends(self, edge: int) -> str:
        return f"{show(self.names[self.sources[edge]])} to {show(self.names[self.targets[edge]])}"

    def check_size(self) -> None:
        check_size(len(self.names), MAX_NODES, "nodes")
        check_size(len(self.costs), MAX_EDGES, "edges")

    def contradiction(self) -> tuple[int, int] | None:
        """The first two edges that join the same nodes at different costs."""
        size, directed = len(self.names), self.directed
        ends = zip(self.sources, self.targets, strict=True)
        pairs = [u * size + v if directed or u < v else v * size + u for u, v in ends]
        first_cost = dict(zip(reversed(pairs), reversed(self.costs), strict=True))
        if len(first_cost) == len(pairs):
            return None
        clashes = compress(count(), map(ne, map(first_cost.get, pairs), self.costs))
        return next(((pairs.index(pairs[edge]), edge) for edge in clashes), None)

    def graph(self) -> nx.Graph:
        """The networkx graph. Of parallel edges it has the cheapest, as a shortest path would."""
        graph = nx.DiGraph() if self.directed else nx.Graph()
        graph.add_nodes_from(self.names)
        for name, (x, y) in zip(self.names, self.xy or [], strict=False):
            graph.nodes[name].update(x=float(x), y=float(y))
        if self.geographic:
            graph.graph["crs"] = DEGREES
        for source, target, cost in zip(self.sources, self.targets, self.costs, strict=True):
            u, v = self.names[source], self.names[target]
            known = graph.get_edge_data(u, v)
            if known is None or cost < known["weight"]:
                graph.add_edge(u, v, weight=cost)
        return graph
