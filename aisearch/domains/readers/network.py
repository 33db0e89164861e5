"""A graph as flat columns: what every graph format is read into."""

from array import array
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

import networkx as nx

from aisearch.domains.readers.files import check_size, fault
from aisearch.support.wording import brief

MAX_NODES = 5_000_000
MAX_EDGES = 15_000_000
DEGREES = "epsg:4326"

Edge = tuple[Hashable, Hashable, float, int | None]  # with its cost, and its line if it has one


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

    def check_size(self) -> None:
        check_size(len(self.names), MAX_NODES, "nodes")
        check_size(len(self.costs), MAX_EDGES, "edges")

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


def network_of(
    names: Iterable[Hashable], edges: Iterable[Edge], directed: bool, parallel: bool = False
) -> Network:
    """Two costs between the same nodes are refused, unless edges may be `parallel`."""
    network = Network(list(names), directed)
    numbers = {name: number for number, name in enumerate(network.names)}
    first: dict[tuple[int, int], Edge] = {}
    for edge in edges:
        source, target, cost, line = edge
        u, v = numbers[source], numbers[target]
        network.add(u, v, cost)
        old = edge if parallel else first.setdefault((u, v) if directed or u < v else (v, u), edge)
        if old[2] != cost:
            where = f"on line {old[3]}" if line else "elsewhere; it cannot have two costs"
            advice = ", or pass directed=True if each goes one way" * (old[0] != source)
            clash = f"{brief(source)} to {brief(target)} costs {cost}, but {old[2]} {where}"
            raise fault(line, f"{clash}. Keep one of them{advice}.")
    return network
