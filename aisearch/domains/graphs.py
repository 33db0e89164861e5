"""Finding a route in a graph."""

import math
import unicodedata
from array import array
from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import networkx as nx

from aisearch.compiled.forms import EUCLIDEAN, Distance
from aisearch.domains.maps import Map, Route
from aisearch.domains.positions import Place, lowest_rate, node_places, space_points
from aisearch.domains.readers import FilePath, Network, read_network
from aisearch.domains.readers.adjacency import frozen_with, graph_rows, network_rows
from aisearch.search.builtin import rules_are
from aisearch.search.heuristic import ZERO, Heuristic, HeuristicLike, as_heuristic
from aisearch.search.problem import NOISE, State, Successor
from aisearch.support.wording import brief, did_you_mean

if TYPE_CHECKING:
    import numpy as np


@rules_are("edges_from")
class GraphMap(Map):
    """A networkx graph, directed or not, prepared once and routed often.

    `weight` names the edges' cost; with None, every edge costs 1. Of parallel edges the cheapest
    counts. Later changes to the graph do not reach the map.

    >>> from aisearch import uniform_cost
    >>> roads = nx.Graph([("A", "B", {"weight": 2}), ("B", "C", {"weight": 3})])
    >>> uniform_cost(GraphMap(roads).route("A", "C")).cost
    5
    """

    def __init__(self, graph: nx.Graph | Network, weight: str | None = "weight") -> None:
        if not isinstance(graph, nx.Graph | Network):
            raise ValueError(
                f"GraphMap takes a networkx graph, not a {type(graph).__name__}. "
                "GraphMap.read takes a file."
            )
        if not isinstance(weight, str | None):
            raise ValueError(f"weight is {brief(weight)}; it must name an attribute of the edges.")
        self.weight = weight
        self.names: list[State] = graph.names if isinstance(graph, Network) else list(graph)
        self.size = len(self.names)
        self._numbers = {name: number for number, name in enumerate(self.names)}
        if isinstance(graph, Network):
            self.directed, rows = graph.directed, network_rows(graph)
            self._places, self.geographic, self.surveyed = graph.xy, graph.geographic, True
        else:
            self.directed, rows = graph.is_directed(), graph_rows(graph, weight, self._numbers)
            self._places, self.geographic, self.surveyed = node_places(graph)
        # Node i's edges are those from first[i] up to first[i + 1].
        self.first, self.targets = array("i", [0]), array("i")
        self.costs: list[float] = []
        for row in rows:
            for target, cost in row:
                if cost < math.inf:
                    self.targets.append(target)
                    self.costs.append(cost)
            self.first.append(len(self.targets))
        kinds = set(map(type, self.costs))
        self.whole_costs = kinds <= {int}
        exact_below = 2**53 if self.whole_costs else 1 / NOISE if int in kinds else 1e300
        self.fits_floats = kinds <= {int, float} and sum(self.costs) < exact_below

    @classmethod
    def read(cls, path: FilePath, directed: bool = False, **options: Any) -> "GraphMap":
        """The map in a file. The options are those of `read_graph`: weight, positions, sheet."""
        return cls(read_network(path, directed, **options))

    def route(self, start: Hashable, goal: Hashable, h: HeuristicLike = None) -> "GraphRoute":
        """The problem of getting from `start` to `goal`, with `h` as its default heuristic."""
        return GraphRoute(self, start, goal, h)

    def __repr__(self) -> str:
        return f"<{'directed ' * self.directed}graph of {self.size:,} nodes>"

    @cached_property
    def graph(self) -> nx.Graph:
        """What the map holds, as a networkx graph that cannot be changed. Its `copy()` can."""
        graph = nx.DiGraph() if self.directed else nx.Graph()
        graph.graph |= {"crs": "epsg:4326"} if self.geographic else {}
        graph.add_nodes_from(self.names)
        for name, (x, y) in (self.positions or {}).items():
            graph.nodes[name].update({"x": x, "y": y} if self.surveyed else {"pos": (x, y)})
        edges = ((u, v, cost) for u in self.names for _, v, cost in GraphMap.edges_from(self, u))
        return frozen_with(graph, edges)

    @property
    def positions(self) -> dict[State, Place] | None:
        """Each node's (x, y), if all have one."""
        return dict(zip(self.names, self._places, strict=True)) if self._places else None

    @cached_property
    def xy(self) -> "np.ndarray | None":
        """The positions as an array, in the order of `names`."""
        import numpy as np

        return np.array(self._places, float) if self._places else None

    def edges_from(self, node: State) -> list[Successor]:
        """The successors of a node. An action is the node moved to."""
        number, names = self.number(node), self.names
        edges = slice(self.first[number], self.first[number + 1])
        return [
            (names[target], names[target], cost)
            for target, cost in zip(self.targets[edges], self.costs[edges], strict=True)
        ]

    def edge_arrays(self) -> tuple["np.ndarray", "np.ndarray", "np.ndarray"]:
        """The edges' sources, targets and costs. An undirected edge is there both ways."""
        import numpy as np

        sources = np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.first))
        return sources, np.array(self.targets, np.int32), np.array(self.costs, float)

    def number(self, state: State) -> int:
        try:
            return self._numbers[state]
        except (KeyError, TypeError):
            # Files give integers for names that are all digits, and one spelling of each accent.
            text = unicodedata.normalize("NFC", str(state))
        for name in (text, int(text) if text.isdecimal() and len(text) < 30 else text):
            if name in self._numbers:
                return self._numbers[name]
        raise ValueError(f"{brief(state)} is not on the map.{did_you_mean(state, self.names)}")

    def state(self, number: int) -> State:
        return self.names[number]

    @cached_property
    def geometry(self) -> tuple["np.ndarray", float]:
        """Each node as a point in space, and the least that a unit of distance there costs."""
        if self.xy is None:
            raise ValueError(
                "straight_line needs finite x and y (or pos) on every node. "
                "landmarks(route) needs no positions."
            )
        points = space_points(self.xy, self.geographic)
        return points, lowest_rate(points, *self.edge_arrays())


@rules_are("successors", "is_goal")
class GraphRoute(Route):
    """A start and a goal on a `GraphMap`. An action is the node moved to."""

    map: GraphMap
    _own_line: Heuristic | None = None  # a table of distances, in place of the nodes' positions

    def successors(self, state: State) -> list[Successor]:
        return self.map.edges_from(state)

    def default_h(self) -> Heuristic:
        """The straight line if the nodes have coordinates, not just places in a drawing."""
        return self._measured_line() if self.map.surveyed and self.map._places else ZERO

    @property
    def straight_line(self) -> Heuristic:
        """The distance to the goal, at the lowest cost per distance of any edge.

        So it is consistent whatever the units: metres against degrees, minutes against miles.
        """
        return self._own_line or self._measured_line()

    @straight_line.setter
    def straight_line(self, h: HeuristicLike) -> None:
        self._own_line = as_heuristic(h)

    def _measured_line(self) -> Heuristic:
        (points, scale), number = self.map.geometry, self.map.number
        goal_x, goal_y, goal_z = points[number(self.goal)].tolist()

        def distance(node: State) -> float:
            x, y, z = points[number(node)].tolist()
            x, y, z = x - goal_x, y - goal_y, z - goal_z
            return math.sqrt(x * x + y * y + z * z) * scale

        form = Distance(self.map, EUCLIDEAN, scale, points)
        return self.make_heuristic(distance, "straight line", form=form)
