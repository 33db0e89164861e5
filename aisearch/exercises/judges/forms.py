"""Reading the answers that are values: numbers, lists of states, and graphs."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from numbers import Real
from typing import Any

from aisearch.exercises.graphs import MOST_EDGES, Digraph
from aisearch.exercises.mistake import Mistake, short
from aisearch.exercises.verdicts import trying
from aisearch.support.wording import number_text

LONGEST_LIST = 1_000


def wrong_form(expected: str, answer: Any) -> Mistake:
    advice = "The check cannot read this answer."
    return Mistake("wrong form", advice, expected=expected, got=short(answer))


def read_number(answer: Any, expected: str = "a number") -> float:
    if not isinstance(answer, Real) or answer != answer:
        raise wrong_form(expected, answer)
    number: Any = answer
    return float(number) if abs(number) < 10**300 else math.inf * (1 if number > 0 else -1)


def read_bounds(answer: Any) -> list[float]:
    if not isinstance(answer, Iterable) or isinstance(answer, str):
        raise wrong_form("a list of numbers", answer)
    return [read_number(bound) for bound in islice(answer, LONGEST_LIST)]


def read_states(answer: Any, names: Sequence[str]) -> list[str]:
    """From a list of names, or from text such as "S, A, G", "S -> A -> G" or "sag"."""
    known = {name.upper(): name for name in names} | {name: name for name in names}
    words = answer
    if isinstance(answer, str):
        longest_first = map(re.escape, sorted(names, key=len, reverse=True))
        words = re.findall("|".join([*longest_first, r"\w"]), answer, re.IGNORECASE)
    if isinstance(words, Iterable):
        words = [str(word).strip() for word in islice(words, LONGEST_LIST)]
        states = [known.get(word, known.get(word.upper())) for word in words]
        if None not in states:
            return list(map(str, states))
    raise wrong_form(f"a list of items from {', '.join(names[:30])}", answer)


def read_graph(answer: Any) -> Digraph:
    """A student's list of edges, which must lead from S to G."""
    expected = f'1 to {MOST_EDGES} edges, such as [("S", "A", 2), ("A", "G", 1)]'
    if not isinstance(answer, list | tuple | set) or not 1 <= len(answer) <= MOST_EDGES:
        raise wrong_form(expected, answer)
    for edge in answer:
        if not isinstance(edge, list | tuple) or len(edge) != 3:
            raise wrong_form("an edge (from, to, cost)", edge)
    name = _names([state for edge in answer for state in edge[:2]])
    edges = {}
    for edge in answer:
        state, child, cost = name[str(edge[0])], name[str(edge[1])], read_number(edge[2], "a cost")
        if not 0 < cost < math.inf:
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


def overestimate(what: str, h: float, h_star: float) -> Mistake:
    return Mistake(
        "overestimates",
        "The heuristic must never exceed the cost of the cheapest path to the goal.",
        expected=f"{what} ≤ {number_text(h_star)}",
        got=f"{what} = {number_text(h)}",
    )


def _names(states: list[Any]) -> dict[str, str]:
    """Each state's name. An "s" is the start unless there is an "S" too, and so for the goal."""
    names = set(map(str, states))
    return {n: n.upper() if n in ("s", "g") and n.upper() not in names else n for n in names}
