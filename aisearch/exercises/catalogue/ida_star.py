"""The exercises of lesson 6."""

from collections.abc import Iterable
from functools import partial
from itertools import takewhile
from random import Random
from typing import Any

from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges.advice import named
from aisearch.exercises.judges.burnt_pancakes import judge_burnt_pancakes
from aisearch.exercises.judges.by_hand import read_graph, read_number, read_states, wrong_form
from aisearch.exercises.judges.own_work import require_function
from aisearch.exercises.judges.replay import by_f
from aisearch.exercises.judges.searches import SearchJudge
from aisearch.exercises.mistake import Mistake
from aisearch.exercises.registry import exercise
from aisearch.exercises.verdicts import trying
from aisearch.search.ida_star import ida_star

in_lesson = partial(exercise, lesson="06_ida_star")

CONTOURS = Digraph.parse("SA2 SB3 AC4 BC1 BD3 CG6 DG3", "S5 A4 B5 C3 D3")


def _difference(given: list[Any], right: list[Any]) -> dict[str, Any]:
    """Where a list goes wrong, without giving the rest away."""
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(given, right, strict=False))
    start = ", ".join(str(item) for _, item in pairs)
    expected = f"something else after {start}" if start else "another first item"
    return {"expected": expected, "got": ", ".join(map(str, given[:30])) or "nothing"}


@in_lesson(
    "ida_bounds",
    variable="ida_bounds",
    given=CONTOURS.instance(),
    hints=[
        "The first bound is f of the start.",
        "In each iteration, note the f of every node that is cut off. The least is the next bound.",
    ],
)
def judge_bounds(answer: Any, rng: Random) -> None:
    """The bounds by hand."""
    trying(CONTOURS.instance())
    if not isinstance(answer, Iterable) or isinstance(answer, str):
        raise wrong_form("a list of numbers", answer)
    given = [f"{read_number(bound):g}" for bound in answer]
    right = [f"{each.bound:g}" for each in ida_star(CONTOURS.route()).iterations]
    if given[:1] != right[:1]:
        advice = "The first bound is f of the start."
        raise Mistake("wrong first bound", advice, got=_difference(given, right)["got"])
    if given != right:
        raise named("wrong next bound in IDA*", **_difference(given, right))


@in_lesson(
    "ida_last_iteration",
    variable="last_iteration",
    given=CONTOURS.instance(),
    hints=[
        "Go depth-first from S, and expand each node whose f is within the last bound.",
        "IDA* does not remember where it has been, so it can expand a state by two paths.",
    ],
)
def judge_last_iteration(answer: Any, rng: Random) -> None:
    """The last iteration by hand."""
    trying(CONTOURS.instance())
    given, result = read_states(answer, CONTOURS), ida_star(CONTOURS.route(), trace=True)
    assert result.trace is not None
    given = given[:-1] if given[-1:] == ["G"] else given
    right = list(result.trace.order)[-result.iterations[-1].expanded :]
    if given == list(dict.fromkeys(right)):
        raise named("a global visited set in IDA*", **_difference(given, right))
    if given != right:
        advice = "Finish all that lies below one successor before you try the next."
        raise Mistake("wrong order", advice, **_difference(given, right))


@in_lesson(
    "ida_star",
    variable="my_ida_star",
    points=4,
    hints=[
        "Write a recursive `search(path, g, bound)`. It cuts off first, and only then tests for "
        "the goal.",
        "Let it return the path if it finds one, and also the least f that it cut off.",
        "Call it in a loop, with that least f as the next bound. An infinite one means no path.",
    ],
)
def judge_ida_star(answer: Any, rng: Random) -> None:
    """Write IDA*."""
    require_function(answer, "problem", "h")
    SearchJudge(
        lambda problem, h, weight: answer(problem, h), rng, by_f, inconsistent=True, deepening=True
    ).judge()


@in_lesson(
    "ida_worst_case",
    variable="many_iterations",
    points=2,
    hints=[
        "There is one iteration for each different cost of a path from S, up to C*.",
        "A state can be reached by many paths. Give them all different costs.",
        "Make the last edge to G costly, so that all those paths come first.",
    ],
)
def judge_worst_case(answer: Any, rng: Random) -> None:
    """Make IDA* repeat itself."""
    graph = read_graph(answer)
    if len(graph.states) > 8:
        raise Mistake("too many states", expected="at most 8", got=len(graph.states))
    # The bounds are the different path costs up to C*. Counting them spares us the worst case.
    costs, paths = set(), [(["S"], 0.0)]
    for path, g in paths:
        if g <= graph.h_star["S"] * (1 + 1e-9):
            costs.add(f"{g:.10g}")
            onward = graph.costs[path[-1]].items()
            paths += [([*path, child], g + cost) for child, cost in onward if child not in path]
    if len(costs) < 12:
        got = f"{len(costs)}, with the bounds {', '.join(sorted(costs, key=float))}"
        advice = "IDA* gets there too soon."
        raise Mistake("no counterexample", advice, expected="12 iterations or more", got=got)


in_lesson(
    "burnt_pancakes",
    variable="my_burnt_h",
    points=3,
    hints=[
        "Start from the gap heuristic: a flip changes only the pair where the spatula goes in.",
        "Which touching pairs may stay together for good? Flip (1, 2, 3, 4, 5) and look.",
        "In both (2, 3) and (-3, -2), the lower number is the upper plus 1. The plate is a 6.",
    ],
)(judge_burnt_pancakes)
