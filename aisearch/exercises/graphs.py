"""The small graphs that answers are tried on."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import networkx as nx

from aisearch import views
from aisearch.domains.graphs import GraphMap, GraphRoute
from aisearch.exercises.mistake import Instance
from aisearch.search.wording import number_text

Edge = tuple[str, str, float]

LETTERS = "ABCDEFHIJKLMNOPQRTUVWXYZ"  # S is the start and G the goal


@dataclass(frozen=True)
class Digraph:
    """One-way edges, in the order of the successors. An empty `h` is zero, and is not drawn."""

    edges: Sequence[Edge]
    h: dict[str, float] = field(default_factory=dict)
    weight: float = 1
    goal: str = "G"

    @classmethod
    def parse(cls, edges: str, h: str = "") -> "Digraph":
        """From text in which "SA2" is an edge from S to A of cost 2, and "A3" is h(A) = 3.

        >>> Digraph.parse("SA2 AG3 SG6").h_star
        {'S': 5, 'A': 3, 'G': 0}
        """
        graph = cls([(word[0], word[1], int(word[2:])) for word in edges.split()])
        values: dict[str, float] = {word[0]: int(word[1:]) for word in h.split()}
        return (
            replace(graph, h={state: values.get(state, 0) for state in graph.states})
            if h
            else graph
        )

    @cached_property
    def states(self) -> list[str]:
        between = {state for edge in self.edges for state in edge[:2]} - {"S", self.goal}
        return list(dict.fromkeys(["S", *sorted(between), self.goal]))

    @cached_property
    def costs(self) -> dict[str, dict[str, float]]:
        costs: dict[str, dict[str, float]] = {state: {} for state in self.states}
        for state, child, cost in self.edges:
            costs[state][child] = cost
        return costs

    @cached_property
    def h_star(self) -> dict[str, float]:
        return self.made_consistent(dict.fromkeys(self.states, math.inf))

    @property
    def overestimated(self) -> list[str]:
        return [state for state in self.h if self.h[state] > self.h_star[state] * (1 + 1e-9)]

    @property
    def inconsistent(self) -> list[Edge]:
        h = self.h
        return [(a, b, cost) for a, b, cost in self.edges if h[a] > (cost + h[b]) * (1 + 1e-9)]

    def made_consistent(self, h: dict[str, float]) -> dict[str, float]:
        """The largest consistent heuristic that is nowhere above `h`."""
        h = h | {self.goal: 0}
        while too_high := [(a, b, cost) for a, b, cost in self.edges if h[a] > cost + h[b]]:
            for state, child, cost in too_high:
                h[state] = min(h[state], cost + h[child])
        return h

    def cost(self, path: Sequence[str]) -> float:
        """Infinite unless the path leads along edges from the start to the goal."""
        if not path or path[0] != "S" or path[-1] != self.goal:
            return math.inf
        return sum(self.costs[a].get(b, math.inf) for a, b in pairwise(path))

    def path_text(self, path: Sequence[str]) -> str:
        cost = self.cost(path)
        return " → ".join(path) + (f", of cost {number_text(cost)}" if cost < math.inf else "")

    def route(self, positions: dict[str, tuple[float, float]] | None = None) -> GraphRoute:
        """The graph as a problem for the package's own searches."""
        network = nx.DiGraph()
        network.add_nodes_from(self.states)
        network.add_weighted_edges_from(self.edges)
        nx.set_node_attributes(network, positions or {}, "pos")
        return GraphMap(network).route("S", self.goal, self.h or None)

    def instance(self, note: str = "") -> Instance:
        """The graph in words and as a drawing."""
        edges = ", ".join(f"{a}→{b} {number_text(cost)}" for a, b, cost in self.edges)
        values = ", ".join(f"{state} {number_text(value)}" for state, value in self.h.items())
        parts = [f"from S to {self.goal}", f"edges {edges}", values and f"h: {values}", note]
        if self.weight != 1:
            parts.insert(1, f"W = {self.weight}")
        return Instance("; ".join(filter(None, parts)), lambda: views.draw(self.route()).html)


def random_tree(rng: random.Random, size: int, unit: float = 1) -> Digraph:
    """No state is reached twice, so only the priority decides the order. The goal is a leaf."""
    names = ["S", *LETTERS[: size - 2], "G"]
    edges = [
        (rng.choice(names[place - 2 : place] if name == "G" else names[:place]), name)
        for place, name in enumerate(names[1:], 1)
    ]
    return _finished(rng, edges, unit)


def random_graph(rng: random.Random, size: int, unit: float = 1) -> Digraph:
    """A solvable graph with cycles, dead ends and several ways to the same state."""
    tree = random_tree(rng, size)
    extra = [(a, b) for a, b in (rng.sample(tree.states, 2) for _ in range(size + 2))]
    return _finished(rng, list(dict.fromkeys([edge[:2] for edge in tree.edges] + extra)), unit)


def with_any_admissible_h(rng: random.Random, graph: Digraph) -> Digraph:
    """Each h is perfect or zero, which is seldom consistent."""
    h = {state: rng.choice((0, min(cost, 99))) for state, cost in graph.h_star.items()}
    return replace(graph, h=h)


def _finished(rng: random.Random, pairs: list[tuple[str, str]], unit: float) -> Digraph:
    """Give the edges an order and costs, and the states a consistent h, zero at the goal only."""
    rng.shuffle(pairs)
    graph = Digraph([(a, b, rng.randint(1, 9) * unit) for a, b in pairs])
    guesses = {state: rng.randint(1, 14) * unit for state in graph.states}
    return replace(graph, h=graph.made_consistent(guesses))
