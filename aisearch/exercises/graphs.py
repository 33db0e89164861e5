"""The graphs that answers are tried on."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import networkx as nx

from aisearch import views
from aisearch.domains.graphs import GraphMap, GraphRoute
from aisearch.exercises.mistake import Instance
from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.problem import Problem, State, Successor, cheaper
from aisearch.support.validation import require_problem
from aisearch.support.wording import brief, label, number_text

Edge = tuple[str, str, float]

LETTERS = "ABCDEFHIJKLMNOPQRTUVWXYZ"  # S is the start and G the goal
MOST_STATES = 20_000
MOST_EDGES = 30  # that a student writes, or a report spells out


@dataclass(frozen=True)
class Digraph:
    """A problem written out, with a name for each state. An empty `h` is zero, and is not drawn."""

    edges: Sequence[Edge]  # one-way, in the order of the successors
    h: dict[str, float] = field(default_factory=dict)
    weight: float = 1
    initial: str = "S"
    goals: Sequence[str] = ("G",)
    origin: Any = None  # the problem that was written out
    real: dict[str, State] = field(default_factory=dict)  # its states, by name

    @classmethod
    def parse(cls, edges: str, h: str = "", weight: float = 1) -> "Digraph":
        """From text in which "SA2" is an edge from S to A of cost 2, and "A3" is h(A) = 3.

        >>> Digraph.parse("SA2 AG3 SG6").h_star
        {'S': 5, 'A': 3, 'G': 0}
        """
        graph = cls([(word[0], word[1], int(word[2:])) for word in edges.split()], {}, weight)
        values = dict.fromkeys(graph.states, 0) | {word[0]: int(word[1:]) for word in h.split()}
        return replace(graph, h=dict(values)) if h else graph

    @classmethod
    def of(cls, problem: Problem, h: HeuristicLike = None, weight: float = 1) -> "Digraph":
        """All that a problem can reach. Of two moves between the same states the cheaper counts."""
        require_problem(problem)
        states, costs = [problem.initial], {problem.initial: dict[State, float]()}
        for state in states:
            for _, child, cost in problem.successors(state):
                costs[state][child] = min(cost, costs[state].get(child, math.inf))
                if child not in costs:
                    costs[child] = {}
                    states.append(child)
            if len(states) > MOST_STATES:
                raise ValueError(f"{brief(problem)} has over {MOST_STATES:,} states: too many.")
        names = {state: " ".join(label(problem, state).split()) for state in states}
        if len(set(names.values())) < len(states):
            names = {state: repr(state) for state in states}
        estimate = as_heuristic(h, problem)
        values = {names[state]: estimate(state) for state in states}
        return cls(
            [(names[a], names[b], cost) for a in states for b, cost in costs[a].items()],
            values if any(values.values()) else {},
            weight,
            names[problem.initial],
            [names[state] for state in states if problem.is_goal(state)],
            problem,
            {name: state for state, name in names.items()},
        )

    def is_goal(self, state: str) -> bool:
        return state in self.goals

    def successors(self, state: str) -> list[Successor]:
        return [(child, child, cost) for child, cost in self.costs[state].items()]

    def estimate(self, state: str) -> float:
        return self.h.get(state, 0)

    @cached_property
    def states(self) -> list[str]:
        between = {state for edge in self.edges for state in edge[:2]} - {*self.goals}
        return list(dict.fromkeys([self.initial, *sorted(between), *self.goals]))

    @cached_property
    def costs(self) -> dict[str, dict[str, float]]:
        costs: dict[str, dict[str, float]] = {state: {} for state in self.states}
        for state, child, cost in self.edges:
            costs[state][child] = cost
        return costs

    @cached_property
    def network(self) -> nx.DiGraph:
        network = nx.empty_graph(self.states, nx.DiGraph)
        network.add_weighted_edges_from(self.edges)
        return network

    @cached_property
    def h_star(self) -> dict[str, float]:
        back = self.network.reverse(copy=False)
        known = nx.multi_source_dijkstra_path_length(back, self.goals) if self.goals else {}
        return {state: known.get(state, math.inf) for state in self.states}

    @property
    def optimum(self) -> float:
        return self.h_star[self.initial]

    @property
    def best_path(self) -> list[str]:
        """Empty if there is none."""
        if self.optimum == math.inf:
            return []
        back = self.network.reverse(copy=False)
        return nx.multi_source_dijkstra(back, self.goals, self.initial)[1][::-1]

    @property
    def overestimated(self) -> list[str]:
        return [state for state in self.h if cheaper(self.h_star[state], self.h[state])]

    @property
    def inconsistent(self) -> list[Edge]:
        h = self.estimate
        return [(a, b, cost) for a, b, cost in self.edges if cheaper(cost + h(b), h(a))]

    def made_consistent(self, h: dict[str, float]) -> dict[str, float]:
        """The largest consistent heuristic that is nowhere above `h`."""
        h = h | dict.fromkeys(self.goals, 0)
        while too_high := [(a, b, cost) for a, b, cost in self.edges if h[a] > cost + h[b]]:
            for state, child, cost in too_high:
                h[state] = min(h[state], cost + h[child])
        return h

    def scaled(self, factor: float) -> "Digraph":
        edges = [(a, b, cost * factor) for a, b, cost in self.edges]
        return replace(self, edges=edges, h={state: h * factor for state, h in self.h.items()})

    def reordered(self) -> "Digraph":
        """With each state's successors the other way round."""
        return replace(self, edges=self.edges[::-1])

    def cost(self, path: Sequence[str]) -> float:
        """Infinite unless the path leads along edges from the start to a goal."""
        if not path or path[0] != self.initial or not self.is_goal(path[-1]):
            return math.inf
        return sum(self.costs[a].get(b, math.inf) for a, b in pairwise(path))

    def path_text(self, path: Sequence[str]) -> str:
        cost, steps = self.cost(path), " → ".join([*path[:30], *"…" * (len(path) > 30)])
        return steps + (f", of cost {number_text(cost)}" if cost < math.inf else "")

    def route(self, positions: Mapping[str, tuple[float, float]] | None = None) -> GraphRoute:
        """The graph as a problem that the views can draw."""
        network = self.network.copy()
        nx.set_node_attributes(network, dict(positions or {}), "pos")
        return GraphMap(network).route(self.initial, self.goals[0], self.h or None)

    def instance(self, note: str = "", layout: str = "") -> Instance:
        """The graph in words and as a drawing. A layout such as ".A/S.G" has its rows of states."""
        rows = enumerate(layout.split("/"))
        at = {state: (x, -0.8 * y) for y, row in rows for x, state in enumerate(row)}
        edges = ", ".join(f"{a}→{b} {number_text(cost)}" for a, b, cost in self.edges)
        values = ", ".join(f"{state} {number_text(value)}" for state, value in self.h.items())
        parts = [f"from {self.initial} to {' or '.join(self.goals[:3])}"]
        parts += [f"W = {self.weight}"] * (self.weight != 1)
        if self.origin is None or len(self.edges) <= MOST_EDGES:
            parts += [f"edges {edges}", values and f"h: {values}"]
        text = "; ".join(filter(None, [*parts, note]))
        return Instance(text, lambda: views.draw(self.origin or self.route(at)))


def random_tree(rng: random.Random, size: int) -> Digraph:
    """No state is reached twice, so only the priority decides the order. The goal is a leaf."""
    return _finished(rng, _tree_pairs(rng, size))


def random_graph(rng: random.Random, size: int) -> Digraph:
    """A solvable graph with cycles, dead ends and several ways to the same state."""
    extra = [rng.sample(["S", *LETTERS[: size - 2], "G"], 2) for _ in range(size + 2)]
    return _finished(rng, list(dict.fromkeys(_tree_pairs(rng, size) + list(map(tuple, extra)))))


def with_any_admissible_h(rng: random.Random, graph: Digraph) -> Digraph:
    """Each h is perfect or 1, which is seldom consistent."""
    return replace(graph, h={s: min(h, rng.choice((1, 99))) for s, h in graph.h_star.items()})


def _tree_pairs(rng: random.Random, size: int) -> list[Any]:
    names = ["S", *LETTERS[: size - 2], "G"]
    return [
        (rng.choice(names[place - 2 : place] if name == "G" else names[:place]), name)
        for place, name in enumerate(names[1:], 1)
    ]


def _finished(rng: random.Random, pairs: list[tuple[str, str]]) -> Digraph:
    """Give the edges an order and costs, and the states a consistent h, zero at the goal only."""
    rng.shuffle(pairs)
    graph = Digraph([(a, b, rng.randint(1, 9)) for a, b in pairs])
    return replace(graph, h=graph.made_consistent({s: rng.randint(1, 14) for s in graph.states}))
