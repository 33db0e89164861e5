"""Finding a route in a networkx graph."""

from collections.abc import Hashable

import networkx as nx

from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.problem import State, Successor, did_you_mean, non_negative


class GraphMap:
    """A networkx graph, directed or not, prepared once and routed often.

    >>> from aisearch import uniform_cost
    >>> roads = nx.Graph([("A", "B", {"weight": 2}), ("B", "C", {"weight": 3})])
    >>> uniform_cost(GraphMap(roads).route("A", "C")).cost
    5
    """

    def __init__(self, graph: nx.Graph, weight: str = "weight") -> None:
        self.graph, self.weight = graph, weight
        self.edges: dict[State, list[Successor]] = {}
        for node, neighbours in graph.adjacency():
            self.edges[node] = []
            for other, data in neighbours.items():
                parallel = data.values() if graph.is_multigraph() else [data]
                what = f"The cost from {node!r} to {other!r}"
                cost = min(non_negative(edge.get(weight, 1), what) for edge in parallel)
                self.edges[node].append((other, other, cost))

    def route(self, start: Hashable, goal: Hashable, h: HeuristicLike = None) -> "GraphRoute":
        """The problem of getting from `start` to `goal`, with `h` as its default heuristic."""
        for node in (start, goal):
            if node not in self.edges:
                raise ValueError(f"{node!r} is not on the map.{did_you_mean(node, self.edges)}")
        return GraphRoute(self, start, goal, h)


class GraphRoute:
    """A start and a goal on a `GraphMap`. An action is the node moved to."""

    def __init__(self, map: GraphMap, start: State, goal: State, h: HeuristicLike = None) -> None:
        self.map, self.initial, self.goal, self.h = map, start, goal, as_heuristic(h)

    def is_goal(self, state: State) -> bool:
        return state == self.goal

    def successors(self, state: State) -> list[Successor]:
        return self.map.edges[state]
