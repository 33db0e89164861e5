"""Each node's edges, out of a networkx graph or a file's columns; and back into a graph."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from numbers import Real
from typing import Any, NoReturn

import networkx as nx

from aisearch.domains.readers.network import Network
from aisearch.search.problem import State
from aisearch.support.validation import non_negative
from aisearch.support.wording import brief

Edge = tuple[int, float]  # the number of the node that it leads to, and its cost


def network_rows(network: Network) -> Iterator[Iterable[Edge]]:
    rows: list[dict[int, float]] = [{} for _ in network.names]
    for u, v, cost in zip(network.sources, network.targets, network.costs, strict=True):
        if cost < rows[u].get(v, math.inf):
            rows[u][v] = cost
            if not network.directed:
                rows[v][u] = cost
    return (row.items() for row in rows)


def graph_rows(
    graph: nx.Graph, weight: str | None, numbers: dict[State, int]
) -> Iterator[Iterable[Edge]]:
    unweighted = weight is None or _has_no_costs(graph, weight)
    parallel = graph.is_multigraph()

    def cost(u: State, v: State, data: dict[str, Any]) -> float:
        value = 1 if unweighted else data.get(weight or "")
        if (type(value) is float or type(value) is int) and 0 <= value < 1e300:
            return value
        if value is None:
            raise ValueError(
                f"The edge from {brief(u)} to {brief(v)} has no {brief(weight)}, but others have."
            )
        return non_negative(_as_number(value), "The cost from {} to {}", u, v)

    neighbours = dict(graph.adjacency())
    for u in numbers:
        yield [
            (
                numbers[v],
                min(cost(u, v, e) for e in data.values()) if parallel else cost(u, v, data),
            )
            for v, data in neighbours[u].items()
        ]


def _has_no_costs(graph: nx.Graph, weight: str) -> bool:
    """Does no edge give a cost? It is an error if they seem to, under another name."""
    numeric: set[Any] = set()
    for _, _, data in graph.edges(data=True):
        if weight in data:
            return False
        for key, value in data.items():
            if isinstance(_as_number(value), Real) and not isinstance(value, bool):
                numeric.add(key)
    if numeric or (weight != "weight" and graph.number_of_edges()):
        found = f" They have {', '.join(sorted(map(repr, numeric)))}." if numeric else ""
        raise ValueError(
            f"No edge has a {brief(weight)}.{found} Name the cost with weight=, "
            "or count edges with weight=None."
        )
    return True


def _as_number(value: Any) -> Any:
    """GraphML, as OSMnx writes it, holds numbers as text."""
    with suppress(ValueError):
        return float(value) if isinstance(value, str) else value
    return value


def frozen_with(graph: nx.Graph, edges: Iterable[tuple[State, State, float]]) -> nx.Graph:
    """Add the edges, and refuse every later edit. `nx.freeze` would let costs be changed."""
    graph.edge_attr_dict_factory = _WriteOnce
    graph.add_weighted_edges_from(edge for edge in edges if not graph.has_edge(*edge[:2]))
    for edit in dir(graph):
        if edit.startswith(("add_", "remove_", "clear")):
            setattr(graph, edit, _refuse_edit)
    return graph


def _refuse_edit(*arguments: Any, **options: Any) -> NoReturn:
    raise ValueError("A map cannot be changed. Edit map.graph.copy(), and make a GraphMap of that.")


class _WriteOnce(dict[str, Any]):
    def __setitem__(self, key: str, value: Any) -> None:
        (_refuse_edit if key in self else super().__setitem__)(key, value)

    def update(self, *values: Any, **named: Any) -> None:
        for key, value in dict(*values, **named).items():
            self[key] = value
