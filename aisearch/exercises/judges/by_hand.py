"""Reading and judging the answers that are worked out on paper."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

from aisearch.exercises.graphs import Digraph, Edge
from aisearch.exercises.judges.advice import named
from aisearch.exercises.judges.replay import UNORDERED, WRONG_PRIORITIES, Priority, by_h, replay
from aisearch.exercises.mistake import Mistake, short
from aisearch.exercises.verdicts import trying
from aisearch.search.problem import cheaper
from aisearch.search.result import Result
from aisearch.search.trace import TIE_SIGNS
from aisearch.search.wording import number_text

MOST_EDGES = 30


def wrong_form(expected: str, answer: Any) -> Mistake:
    advice = "The check cannot read this answer."
    return Mistake("wrong form", advice, expected=expected, got=short(answer))


def read_number(answer: Any, expected: str = "a number") -> float:
    if not isinstance(answer, Real) or answer != answer:
        raise wrong_form(expected, answer)
    return float(answer)


def read_states(answer: Any, graph: Digraph) -> list[str]:
    """From a list of names, or from text such as "S, A, G", "S -> A -> G" or "sag"."""
    names = re.findall(r"\w", answer) if isinstance(answer, str) else answer
    if isinstance(names, Iterable):
        states = [str(name).strip().upper() for name in names]
        if set(states) <= set(graph.states):
            return states
    raise wrong_form(f"a list of states from {', '.join(graph.states)}", answer)


def read_graph(answer: Any) -> Digraph:
    """A student's list of edges, which must lead from S to G."""
    expected = f'1 to {MOST_EDGES} edges, such as [("S", "A", 2), ("A", "G", 1)]'
    if not isinstance(answer, list | tuple | set) or not 1 <= len(answer) <= MOST_EDGES:
        raise wrong_form(expected, answer)
    edges: dict[tuple[str, str], Edge] = {}
    for edge in answer:
        if not isinstance(edge, list | tuple) or len(edge) != 3:
            raise wrong_form("an edge (from, to, cost)", edge)
        state, child, cost = str(edge[0]), str(edge[1]), read_number(edge[2], "a cost")
        if not 0 < cost < math.inf:
            raise wrong_form("a positive cost", edge)
        if (state, child) in edges:
            raise wrong_form(f"only one edge from {state} to {child}", edge)
        edges[state, child] = (state, child, cost)
    graph = Digraph(list(edges.values()))
    trying(graph.instance())
    if graph.h_star["S"] == math.inf:
        raise Mistake("goal out of reach", 'No path leads from "S" to "G". Edges are one-way.')
    return graph


def read_graph_and_h(answer: Any) -> Digraph:
    """A student's edges with an admissible heuristic."""
    if not isinstance(answer, list | tuple) or len(answer) != 2:
        raise wrong_form("a pair (edges, h)", answer)
    return with_admissible_h(read_graph(answer[0]), answer[1])


def with_admissible_h(graph: Digraph, table: Any) -> Digraph:
    values = {str(key): table[key] for key in table} if isinstance(table, Mapping) else {}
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


def judge_order(answer: Any, graph: Digraph, priority: Priority) -> None:
    """The order in which states leave the frontier. The goal may be left off its end."""
    trying(graph.instance())
    states = read_states(answer, graph)
    order = states[:-1] if states[-1:] == ["G"] else states
    done = replay(graph, order, priority)
    if done.complete and done.taken == order and "G" not in order:
        return
    right = next(
        (n for n, s in enumerate(done.taken) if s != order[n] or s == "G"), len(done.taken)
    )
    got = ", ".join(states[:30]) or "nothing"
    expected = f"something else after {', '.join(order[:right])}" if right else "S first"
    name = _name_the_order(graph, order, priority)
    if name == "unfinished" and states != order:  # it jumps to a goal whose turn has not come
        name = "path given for the order" if graph.cost(states) < math.inf else "wrong order"
    raise named(name, expected=expected, got=got)


def _name_the_order(graph: Digraph, order: list[str], priority: Priority) -> str:
    """One graph is little evidence, so a mistake is named only if no other would explain it."""
    done = replay(graph, order, priority)
    if "G" in order:
        return "no stop at the goal"
    if len(set(order)) < len(order):
        return "state taken twice"
    slips = [slip for slip in WRONG_PRIORITIES[priority] if slip not in UNORDERED]
    names = {name for name, wrong in slips if replay(graph, order, wrong).complete}
    if replay(graph, order, priority, "ignored").complete:
        names.add("cheaper path to a frontier state ignored")
    if done.slip is None and "G" in done.frontier and priority is not by_h:
        return "goal tested on generation"
    if done.slip is None:
        return "unfinished"
    if graph.cost([*order, "G"]) < math.inf and not names:
        return "path given for the order"
    return names.pop() if len(names) == 1 else "wrong order"


def require_loss(graph: Digraph, search: Callable[..., Result], factor: float = 1) -> None:
    """The search must miss the optimum by `factor` or more. Ties go the student's way."""
    routes = (graph.route(), replace(graph, edges=graph.edges[::-1]).route())
    results = [search(route, tie_break=rule) for route in routes for rule in TIE_SIGNS]
    worst, best = max(results, key=lambda result: result.cost), graph.h_star["S"]
    if not cheaper(best, worst.cost) or cheaper(worst.cost, factor * best):
        least = f"of {number_text(factor * best)} or more" if factor > 1 else f"above {best:g}"
        raise Mistake(
            "no counterexample",
            f"The search does too well here: the cheapest path costs {number_text(best)}.",
            expected=f"that it returns a cost {least}",
            got=graph.path_text(worst.path),
        )
