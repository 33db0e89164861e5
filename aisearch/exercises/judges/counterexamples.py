"""Reading and judging a graph that a student builds to make a search go wrong."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from aisearch.exercises.graphs import MOST_EDGES, Digraph
from aisearch.exercises.judges.forms import overestimate, read_number, wrong_form
from aisearch.exercises.mistake import Mistake
from aisearch.exercises.verdicts import credit, trying
from aisearch.search.problem import cheaper
from aisearch.search.result import Result
from aisearch.search.trace import TIE_SIGNS
from aisearch.support.wording import number_text

HARMLESS = "no counterexample"


def require_loss(graph: Digraph, search: Callable[..., Result], factor: float = 1) -> None:
    """The search must miss the optimum by `factor` or more. Ties go the student's way."""
    routes = (graph.route(), graph.reordered().route())
    results = [search(route, tie_break=rule) for route in routes for rule in TIE_SIGNS]
    worst, best = max(results, key=lambda result: result.cost), graph.optimum
    loses = cheaper(best, worst.cost)
    if not loses or cheaper(worst.cost, factor * best):
        if loses:
            credit(0.5, "The search misses the cheapest path.")
        least = f"of {number_text(factor * best)} or more" if factor > 1 else f"above {best:g}"
        advice = f"The search does too well here: the cheapest path costs {number_text(best)}."
        expected, got = f"that it returns a cost {least}", graph.path_text(worst.path)
        raise Mistake(HARMLESS, advice, expected=expected, got=got)


def read_graph(answer: Any) -> Digraph:
    """A student's list of edges, which must lead from S to G."""
    expected = f'1 to {MOST_EDGES} edges, such as [("S", "A", 2), ("A", "G", 1)]'
    if not isinstance(answer, list | tuple | set) or not 1 <= len(answer) <= MOST_EDGES:
        raise wrong_form(expected, answer)
    for edge in answer:
        if not isinstance(edge, list | tuple) or len(edge) != 3:
            raise wrong_form("an edge (from, to, cost)", edge)
    written = {str(state) for edge in answer for state in edge[:2]}
    capitals = {end.lower(): end for end in "SG" if end not in written}
    edges = {}
    for edge in answer:
        state, child = (capitals.get(str(name), str(name)) for name in edge[:2])
        if not 0 < (cost := read_number(edge[2], "a cost")) < math.inf:
            raise wrong_form("a positive cost", edge)
        if (state, child) in edges:
            raise wrong_form(f"only one edge from {state} to {child}", edge)
        edges[state, child] = (state, child, cost)
    graph = Digraph(list(edges.values()))
    trying(graph.instance())
    if graph.optimum == math.inf:
        raise Mistake("goal out of reach", 'No path leads from "S" to "G". Edges are one-way.')
    return graph


def read_graph_and_h(answer: Any) -> Digraph:
    """A student's edges with an admissible heuristic."""
    if not isinstance(answer, list | tuple) or len(answer) != 2:
        raise wrong_form("a pair (edges, h)", answer)
    return with_admissible_h(read_graph(answer[0]), answer[1])


def with_admissible_h(graph: Digraph, table: Any) -> Digraph:
    given = {str(key): table[key] for key in table} if isinstance(table, Mapping) else {}
    values = {key.upper(): value for key, value in given.items()} | given
    if missing := [state for state in graph.states if state not in values]:
        raise wrong_form(f"a dictionary that has h for {', '.join(missing)} too", table)
    h = {state: read_number(values[state], f"a number for h({state})") for state in graph.states}
    if min(h.values()) < 0:
        raise wrong_form("values of zero or more", table)
    graph = replace(graph, h=h)
    trying(graph.instance())
    if graph.overestimated:
        state = min(graph.overestimated, key=graph.h_star.__getitem__)
        raise overestimate(f"h({state})", h[state], graph.h_star[state])
    return graph
