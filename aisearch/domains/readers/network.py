"""A graph as flat columns: what every graph format is read into."""

from array import array
from collections.abc import Hashable, Iterable

from aisearch.domains.readers.files import check_size, fault
from aisearch.support.wording import brief

MAX_NODES, MAX_EDGES = 5_000_000, 15_000_000

Edge = tuple[Hashable, Hashable, float, int | None]  # with its cost, and its line if it has one


class Network:
    """Edge i joins `names[sources[i]]` to `names[targets[i]]`, and costs `costs[i]`.

    On a road map this takes a tenth of the memory of a networkx graph. Two costs between the
    same nodes are refused, unless edges may be `parallel`.
    """

    xy: list[tuple[float, float]] | None = None
    geographic = False  # x and y are longitude and latitude

    def __init__(
        self, names: Iterable[Hashable], edges: Iterable[Edge], directed: bool, parallel: bool
    ) -> None:
        self.names, self.directed = list(names), directed
        check_size(len(self.names), MAX_NODES, "nodes")
        self.sources, self.targets, self.costs = array("i"), array("i"), list[float]()
        numbers = {name: number for number, name in enumerate(self.names)}
        first: dict[tuple[int, int], Edge] = {}
        for edge in edges:
            source, target, cost, line = edge
            u, v = numbers[source], numbers[target]
            pair = (u, v) if directed or u < v else (v, u)
            if not parallel and (old := first.setdefault(pair, edge))[2] != cost:
                where = f"on line {old[3]}" if line else "elsewhere; it cannot have two costs"
                advice = ", or pass directed=True if each goes one way" * (old[0] != source)
                clash = f"{brief(source)} to {brief(target)} costs {cost}, but {old[2]} {where}"
                raise fault(line, f"{clash}. Keep one of them{advice}.")
            self.sources.append(u)
            self.targets.append(v)
            self.costs.append(cost)
        check_size(len(self.costs), MAX_EDGES, "edges")
