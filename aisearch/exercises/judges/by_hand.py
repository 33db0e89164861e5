"""The judges of a search that is traced on paper."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges.advice import ADVICE, named
from aisearch.exercises.judges.forms import read_bounds, read_states
from aisearch.exercises.judges.rules import (
    NEXT_BOUND,
    RULES,
    VISITED,
    Contour,
    Imitation,
    Rule,
    contours,
    paper_slips,
)
from aisearch.exercises.mistake import Mistake
from aisearch.exercises.verdicts import trying
from aisearch.support.wording import number_text

MOST_ITERATIONS = 50  # some slips never end
UNFINISHED = "unfinished"

Attempts = Iterator[tuple[str, list[str]]]  # each slip's name, and the answer that it leads to


def judge_order(answer: Any, graph: Digraph, search: str) -> None:
    """The states as they leave the frontier, or as the last iteration of IDA* expands them.

    Ties may go any way, and the goal may be left off the end.
    """
    trying(graph.instance())
    states = read_states(answer, graph.states)
    ended = bool(states) and graph.is_goal(states[-1])
    order, right = states[: len(states) - ended], right_order(graph, search)[:-1]
    if search == "ida_star":
        if order == right:
            return
        agreed = _agreed(order, right)
        names = {name for name, wrong in _last_iterations(graph) if wrong == order}
    else:
        if _fits(graph, RULES[search], states):
            return
        agreed = _agreed(order, Imitation.on(graph, RULES[search]).follow(order).taken)
        agreed = min([agreed, *(n for n, state in enumerate(order) if graph.is_goal(state))])
        names = {name for name, rule in _slips(graph, search) if _fits(graph, rule, states)}
    if agreed == len(states):
        names.add(UNFINISHED)
    elif not names and search != "ida_star" and len(set(order)) < len(order):
        names = {"state taken twice"} if len(set(right)) == len(right) else names
    elif not names and search != "ida_star" and any(map(graph.is_goal, order)):
        names = {"no stop at the goal"}
    elif not names and graph.cost(states) == graph.cost(_right_path(graph, search)):
        names = {"path given for the order"}
    fallback = "wrong order in IDA*" if search == "ida_star" else "wrong order"
    raise _first_difference(names, fallback, states, agreed, len(right) + 1)


def judge_bounds(answer: Any, graph: Digraph) -> None:
    """The bound of each iteration of IDA*."""
    trying(graph.instance())
    given, right = list(map(number_text, read_bounds(answer))), _bounds(graph, Rule())
    if given != right:
        agreed = _agreed(given, right)
        names = {name for name, wrong in _wrong_bounds(graph) if wrong == given}
        if agreed in (len(given), len(right)):
            names.add(UNFINISHED if agreed == len(given) else "no stop at the goal")
        fallback = NEXT_BOUND if agreed else "wrong first bound"
        raise _first_difference(names, fallback, given, agreed, len(right))


def right_order(graph: Digraph, search: str) -> list[str]:
    """A right answer for `judge_order`. Of equal priorities it takes the longest waiting."""
    if search == "ida_star":
        return [*_run(graph, Rule())[-1].expanded, _right_path(graph, search)[-1]]
    return _order(graph, RULES[search])


def right_bounds(graph: Digraph) -> list[float]:
    return [contour.bound for contour in _run(graph, Rule())]


def slips_unseen(graph: Digraph, search: str) -> int:
    """How many of the known slips would give a right answer here? For IDA*, in the bounds."""
    if search == "ida_star":
        right = _bounds(graph, Rule())  # a visited set seldom changes them, on so small a graph
        return sum(wrong == right for name, wrong in _wrong_bounds(graph) if name != VISITED)
    orders = (_order(graph, rule) for _, rule in _slips(graph, search))
    return sum(_fits(graph, RULES[search], order) for order in orders)


def _slips(graph: Digraph, search: str) -> list[tuple[str, Rule]]:
    rule = RULES[search]
    closed = replace(rule, reopens=False)
    reopens = _order(graph, closed) != _order(graph, rule)
    return paper_slips(search) + [("no reopening", closed)] * reopens


def _order(graph: Digraph, rule: Rule) -> list[str]:
    search = Imitation.on(graph, rule)
    path = search.finish() or []
    return search.taken + path[-1:]


def _right_path(graph: Digraph, search: str) -> list[str]:
    path = Imitation.on(graph, RULES[search]).finish()
    if path is None:
        raise ValueError("A search to trace by hand needs a path to a goal.")
    return path


def _fits(graph: Digraph, rule: Rule, states: list[str]) -> bool:
    order = states[:-1] if states and graph.is_goal(states[-1]) else states
    done = Imitation.on(graph, rule).follow(order)
    ends_well = done.complete and (order == states or states[-1] in done.due)
    return ends_well and done.taken == order and not any(map(graph.is_goal, order))


def _run(graph: Digraph, rule: Rule) -> list[Contour]:
    return list(islice(contours(graph, graph.estimate, rule), MOST_ITERATIONS))


def _bounds(graph: Digraph, rule: Rule) -> list[str]:
    return [number_text(contour.bound) for contour in _run(graph, rule)]


def _wrong_bounds(graph: Digraph) -> Attempts:
    return ((name, _bounds(graph, rule)) for name, rule in paper_slips("ida_star"))


def _last_iterations(graph: Digraph) -> Attempts:
    """The slips that remain for someone who knows the last bound."""
    *earlier, last = _run(graph, Rule())
    yield "cut-off states listed", last.entered[:-1]
    yield "cut-off states listed", [state for state in last.entered if not graph.is_goal(state)]
    yield "earlier iterations listed", [s for each in [*earlier, last] for s in each.expanded]
    for name, rule in paper_slips("ida_star"):
        if name in (VISITED, "goal tested before the bound", "h ignored", "g not accumulated"):
            yield name, next(contours(graph, graph.estimate, rule, last.bound)).expanded


def _agreed(given: Sequence[str], right: Sequence[str]) -> int:
    """How many items at the start are the same."""
    differences = (n for n, (a, b) in enumerate(zip(given, right, strict=False)) if a != b)
    return next(differences, min(len(given), len(right)))


def _first_difference(
    names: set[str], fallback: str, given: list[str], agreed: int, length: int
) -> Mistake:
    """Where several slips give this answer, none is its name, and the advice has them all.

    On every graph, a goal that is tested too soon gives the start of the right answer.
    """
    name = UNFINISHED if UNFINISHED in names else min(names) if len(names) == 1 else fallback
    start = ", ".join(given[:agreed])
    more = "more" if agreed == len(given) else "something else"
    mistake = named(
        name,
        expected=f"{more} after {start}" if start else "another first item",
        got=", ".join(given[:30]) or "nothing",
    )
    for other in sorted(names - {name}):
        mistake.advice += f' The slip "{other}" gives this answer too. {ADVICE[other]}'
    if agreed >= length / 2:  # the first steps are too easy to earn anything
        mistake.score = round(min(agreed / length, 1) / 2, 2)
    return mistake
