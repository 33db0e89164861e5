"""The judges of a search that is traced on paper."""

from collections.abc import Sequence
from itertools import islice, takewhile
from typing import Any

from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges import rules
from aisearch.exercises.judges.advice import ADVICE, named
from aisearch.exercises.judges.forms import read_bounds, read_states
from aisearch.exercises.judges.rules import RULES, Contour, Imitation, Rule, paper_slips
from aisearch.exercises.mistake import Mistake
from aisearch.exercises.verdicts import trying
from aisearch.support.wording import number_text

MOST_ITERATIONS = 50  # some slips never end
UNFINISHED, PATH_GIVEN = "unfinished", "path given for the order"


def judge_trace(answer: Any, graph: Digraph, search: str) -> None:
    """The bounds of IDA*, or the states as they leave another search's frontier.

    Ties may go any way, and the goal may be left off the end.
    """
    trying(graph.instance())
    bounds = search == "ida_star"
    given: list[Any] = read_bounds(answer) if bounds else read_states(answer, graph.states)
    if _fits(graph, search, RULES[search], given):
        return
    right = right_trace(graph, search)
    names = {slip.name for slip in _slips(graph, search) if _fits(graph, search, slip, given)}
    if bounds:
        given, right = _texts(given), _texts(right)
        agreed = _agreed(given, right)
        names |= {"no stop at the goal"} if agreed == len(right) else set()
        symptom = rules.NEXT_BOUND if agreed else "wrong first bound"
    else:
        agreed = _agreed(given, _followed(graph, RULES[search], given).taken)
        symptom = "wrong order" if names else _symptom(graph, search, given)
    raise _first_difference(names, symptom, given, agreed, len(right))


def judge_last_iteration(answer: Any, graph: Digraph) -> None:
    """The states that the last iteration of IDA* expands. The goal may follow them."""
    trying(graph.instance())
    given = read_states(answer, graph.states)
    order, (*earlier, last) = _without_goal(graph, given), _run(graph, Rule())
    if order == last.expanded:
        return
    slips = [
        ("cut-off states listed", last.entered[:-1]),
        ("cut-off states listed", [state for state in last.entered if not graph.is_goal(state)]),
        ("earlier iterations listed", [s for each in [*earlier, last] for s in each.expanded]),
    ]
    for slip in (rules.VISITED, rules.GOAL_FIRST, rules.NO_H, rules.LAST_EDGE):
        slips.append((slip.name, _run(graph, slip, last.bound)[0].expanded))
    names = {name for name, wrong in slips if wrong == order}
    is_path = not names and graph.cost([*order, graph.goals[0]]) == graph.optimum
    symptom = PATH_GIVEN if is_path else "wrong order in IDA*"
    agreed = _agreed(order, last.expanded)
    raise _first_difference(names, symptom, given, agreed, len(last.expanded) + 1)


def right_trace(graph: Digraph, search: str) -> list[Any]:
    """A right answer for `judge_trace`. Of equal priorities it takes the longest waiting."""
    if graph.optimum == float("inf"):
        raise ValueError("A search to trace by hand needs a path to a goal.")
    return _trace(graph, search, RULES[search])


def slips_unseen(graph: Digraph, search: str) -> int:
    """How many of the known slips would give a right answer here?"""
    # A visited set seldom changes the bounds, on so small a graph.
    slips = (slip for slip in _slips(graph, search) if slip is not rules.VISITED)
    return sum(_fits(graph, search, RULES[search], _trace(graph, search, slip)) for slip in slips)


def _slips(graph: Digraph, search: str) -> list[Rule]:
    """Not to reopen is a slip only where there is something to reopen."""
    closed = rules.NEVER_REOPENS.made_in(search)
    reopens = search != "ida_star" and _trace(graph, search, closed) != right_trace(graph, search)
    return paper_slips(search) + [closed] * reopens


def _trace(graph: Digraph, search: str, rule: Rule) -> list[Any]:
    if search == "ida_star":
        return [contour.bound for contour in _run(graph, rule)]
    imitation = Imitation.on(graph, rule)
    path = imitation.finish() or []
    return imitation.taken + path[-1:]


def _fits(graph: Digraph, search: str, rule: Rule, given: list[Any]) -> bool:
    """Could a search under this rule give this answer?"""
    if search == "ida_star":
        return _texts(given) == _texts(_trace(graph, search, rule))
    order, done = _without_goal(graph, given), _followed(graph, rule, given)
    return done.complete and done.taken == order and (order == given or given[-1] in done.due)


def _followed(graph: Digraph, rule: Rule, states: list[str]) -> Imitation:
    return Imitation.on(graph, rule).follow(takewhile(lambda s: not graph.is_goal(s), states))


def _symptom(graph: Digraph, search: str, given: list[str]) -> str:
    """What can be said of an order that no known slip explains."""
    order, right = _without_goal(graph, given), Imitation.on(graph, RULES[search])
    path = right.finish() or []
    if len(set(order)) < len(order):
        return "state taken twice" if len(set(right.taken)) == len(right.taken) else "wrong order"
    if any(map(graph.is_goal, order)):
        return "no stop at the goal"
    return PATH_GIVEN if graph.cost(given) == graph.cost(path) else "wrong order"


def _without_goal(graph: Digraph, states: list[str]) -> list[str]:
    return states[:-1] if states and graph.is_goal(states[-1]) else states


def _run(graph: Digraph, rule: Rule, first_bound: float = 0) -> list[Contour]:
    return list(islice(rules.contours(graph, graph.estimate, rule, first_bound), MOST_ITERATIONS))


def _texts(bounds: list[float]) -> list[str]:
    return list(map(number_text, bounds))


def _agreed(given: Sequence[str], right: Sequence[str]) -> int:
    """How many items at the start are the same."""
    differences = (n for n, (a, b) in enumerate(zip(given, right, strict=False)) if a != b)
    return next(differences, min(len(given), len(right)))


def _first_difference(
    names: set[str], symptom: str, given: list[str], agreed: int, length: int
) -> Mistake:
    """Where several slips give this answer, none is its name, and the advice has them all.

    On every graph, a goal that is tested too soon gives the start of the right answer.
    """
    unfinished, start = agreed == len(given), ", ".join(given[:agreed])
    name = UNFINISHED if unfinished else min(names) if len(names) == 1 else symptom
    more = "more" if unfinished else "something else"
    expected = f"{more} after {start}" if start else "another first item"
    mistake = named(name, expected=expected, got=", ".join(given[:30]) or "nothing")
    for other in sorted(names - {name}):
        mistake.advice += f' The slip "{other}" gives this answer too. {ADVICE[other]}'
    if agreed >= length / 2:  # the first steps are too easy to earn anything
        mistake.score = round(min(agreed / length, 1) / 2, 2)
    return mistake
