"""Dividing a graph into groups of equal size with few edges between them."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import combinations

import networkx as nx

from aisearch.support.validation import whole_number

Groups = tuple[int, ...]

MOST_VERTICES = 2_000


class GraphPartition:
    """A state gives each of `vertices` a group number. Its value is

    F = (largest group − smallest group) + the number of edges between groups.

    F only encourages balance. With `equal_sizes`, sizes may differ by one at most.

    >>> from aisearch import branch_and_bound
    >>> six = nx.complete_graph(6)
    >>> [branch_and_bound(GraphPartition(six, equal_sizes=rule)).value for rule in (False, True)]
    [6, 9]
    """

    root: Groups = ()

    def __init__(
        self,
        graph: nx.Graph,
        parts: int = 2,
        equal_sizes: bool = False,
        initial: Iterable[int] | str | None = None,
    ) -> None:
        if not isinstance(graph, nx.Graph):
            kind = type(graph).__name__
            raise ValueError(
                f"GraphPartition takes a networkx graph or a map's .graph, not {kind}."
            )
        self.parts = whole_number(parts, "parts", 2)
        if not self.parts <= len(graph) <= MOST_VERTICES:
            raise ValueError(
                f"The graph has {len(graph):,} vertices; {parts} groups need "
                f"{parts} to {MOST_VERTICES:,}."
            )
        self.graph, self.equal_sizes = graph, bool(equal_sizes)
        self.vertices: list[Hashable] = list(graph)
        with suppress(TypeError):  # names that have no order keep the graph's
            self.vertices = sorted(graph)
        place = {vertex: index for index, vertex in enumerate(self.vertices)}
        self.edges = [sorted((place[u], place[v])) for u, v in graph.edges() if u != v]
        in_blocks = (index * parts // len(graph) for index in range(len(graph)))
        self.initial = self.state(in_blocks if initial is None else initial)
        if not self._allowed(self.initial):
            raise ValueError("With equal_sizes, the initial groups may differ by one at most.")

    def __repr__(self) -> str:
        return f"<partition of {len(self.vertices):,} vertices into {self.parts} groups>"

    def state(self, groups: Iterable[int] | str) -> Groups:
        """A state from group numbers, or from digits such as "0100011011"."""
        numbers = {str(group): group for group in range(self.parts)}
        names = [str(group) for group in groups] if isinstance(groups, Iterable) else []
        if len(names) != len(self.vertices) or not numbers.keys() >= set(names):
            raise ValueError(
                f"A state has {len(self.vertices)} group numbers, each from 0 to {self.parts - 1}."
            )
        return tuple(numbers[name] for name in names)

    def groups(self, state: Groups | str) -> list[set[Hashable]]:
        """The vertices of each group."""
        members = list(zip(self.vertices, self.state(state), strict=True))
        return [{v for v, group in members if group == part} for part in range(self.parts)]

    def imbalance(self, state: Groups) -> int:
        sizes = [state.count(group) for group in range(self.parts)]
        return max(sizes) - min(sizes)

    def cross_edges(self, state: Groups) -> int:
        return sum(state[u] != state[v] for u, v in self.edges)

    def value(self, state: Groups | str) -> int:
        groups = state if isinstance(state, tuple) else self.state(state)
        return self.imbalance(groups) + self.cross_edges(groups)

    def label(self, state: Groups) -> str:
        names = [*map(str, state), *"·" * (len(self.vertices) - len(state))]
        return ("" if self.parts <= 10 else " ").join(names)

    def neighbours(self, state: Groups) -> Iterator[Groups]:
        """Move one vertex. Where sizes must stay equal, also swap two."""
        for index, old in enumerate(state):
            for group in range(self.parts):
                moved = (*state[:index], group, *state[index + 1 :])
                if group != old and self._allowed(moved):
                    yield moved
        if self.equal_sizes:
            for i, j in combinations(range(len(state)), 2):
                if state[i] != state[j]:
                    yield (*state[:i], state[j], *state[i + 1 : j], state[i], *state[j + 1 :])

    def random_state(self, rng: random.Random) -> Groups:
        """Groups of equal size, with their members drawn at random."""
        size = len(self.vertices)
        return tuple(index % self.parts for index in rng.sample(range(size), size))

    def is_complete(self, partial: Groups) -> bool:
        return len(partial) == len(self.vertices)

    def branch(self, partial: Groups) -> list[Groups]:
        """Place the next vertex. Empty groups are all alike, so only the first is tried."""
        in_reach = min(self.parts, max(partial, default=-1) + 2)
        children = [(*partial, group) for group in range(in_reach)]
        return [child for child in children if self._allowed(child)]

    def lower_bound(self, partial: Groups) -> int:
        """The edges cut so far, those that each later vertex must cut, and the least imbalance."""
        placed, cut = len(partial), 0
        pulls: dict[int, Counter[int]] = {}
        for u, v in self.edges:
            if v < placed:
                cut += partial[u] != partial[v]
            elif u < placed:
                pulls.setdefault(v, Counter())[partial[u]] += 1
        forced = sum(pull.total() - max(pull.values()) for pull in pulls.values())
        largest = max(partial.count(group) for group in range(self.parts))
        smallest_at_best = (len(self.vertices) - largest) // (self.parts - 1)
        return cut + forced + max(0, largest - smallest_at_best)

    def _allowed(self, partial: Groups) -> bool:
        if not self.equal_sizes:
            return True
        share, spare = divmod(len(self.vertices), self.parts)
        over = [size - share for size in Counter(partial).values() if size > share]
        return len(over) <= spare and max(over, default=0) <= 1
