"""The judge of a heuristic that the student designs: first admissibility, then the nodes saved."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import product, zip_longest
from numbers import Real
from typing import Any, cast

import networkx as nx

from aisearch import views
from aisearch.domains.graphs import GraphMap
from aisearch.domains.grids import GridMap
from aisearch.exercises import host
from aisearch.exercises.graphs import MOST_STATES
from aisearch.exercises.judges.forms import overestimate, read_number
from aisearch.exercises.judges.formulas import WATCHED_CALLS
from aisearch.exercises.judges.own_work import own_work, require_function
from aisearch.exercises.mistake import Instance, Mistake
from aisearch.exercises.verdicts import trying
from aisearch.heuristics.space import cost_to_go
from aisearch.search.best_first import astar, uniform_cost
from aisearch.search.problem import Problem, State
from aisearch.support.wording import brief
from aisearch.views.markup import Picture

Square = tuple[int, int]
MoveCost = Callable[[Square, Square], float]  # zero where there is no move

BATCH = 200  # inputs that go to the answer's process at a time
SIDE = 10
SQUARES: list[Square] = list(product(range(SIDE), range(SIDE)))
JOURNEYS = [(a, b) for a in [(0, 0), (1, 4), (3, 8)] for b in SQUARES[3::7] if a != b]


def admissible_values(
    answer: Any,
    h_star: dict[Any, float],
    describe: Callable[[Any], Instance],
    arguments: Callable[[Any], tuple[Any, ...]] = lambda key: (key,),
) -> dict[Any, float]:
    """The answer's value for each key of `h_star`, tried nearest the goal first."""
    keys = sorted(h_star, key=h_star.__getitem__)

    def try_alone(key: Any) -> float:
        trying(describe(key))
        with own_work():
            value = answer(*arguments(key))
        if (value := read_number(value)) > h_star[key] + 1e-9:
            raise overestimate("h", value, h_star[key])
        if value < 0:
            raise Mistake("negative estimate", expected="zero or more", got=value)
        return value

    h = {key: try_alone(key) for key in keys[:WATCHED_CALLS]}
    for start in range(WATCHED_CALLS, len(keys), BATCH):
        batch = keys[start : start + BATCH]
        trying(f"{len(batch)} inputs, of which the first is {describe(batch[0]).text}")
        found = host.beside(host.values, answer, list(map(arguments, batch)))
        for key, value in zip_longest(batch, found[: len(batch)]):
            # One that is amiss is tried again, for its own exception and what it prints.
            fits = isinstance(value, Real) and 0 <= cast(float, value) <= h_star[key]
            h[key] = read_number(value) if fits else try_alone(key)
    return h


def judge_savings(expanded: int, blind: int, percent: float) -> None:
    """Part marks for an admissible heuristic, by how near it comes to `percent` of `blind`."""
    if expanded > (target := int(blind * percent / 100)):
        way = math.log(blind / expanded) / math.log(blind / max(target, 1)) * (expanded < blind)
        raise Mistake(
            "weaker than it could be",
            "Your heuristic is admissible. For full marks it must save more nodes.",
            expected=f"at most {target:,} states expanded",
            got=f"{expanded:,}" if expanded < blind else f"{blind:,} or more",
            score=min(99, math.floor(40 + 60 * way)) / 100,
        )


def judge_heuristic(
    answer: Any,
    problems: Sequence[Problem],
    percent: float,
    shown: Callable[[Problem], Any] = lambda problem: problem,
    exact: bool = False,
) -> None:
    """`answer(state, shown(problem))`. A* may expand `percent` of what uniform cost does.

    Unless `exact`, values that follow from the true cost alone are taken for a look-up of it.
    """
    require_function(answer, "state", "problem")
    expanded, blind, looked_up = 0, 0, []
    for problem in problems:
        h_star, seen = cost_to_go(problem, MOST_STATES), shown(problem)
        describe = partial(_state_instance, problem)
        inputs = {state: (state, seen) for state in h_star}
        h = admissible_values(answer, h_star, describe, inputs.__getitem__)
        pairs = {(cost, h[state]) for state, cost in h_star.items() if cost < math.inf}
        if len({value for _, value in pairs}) > 2:
            looked_up.append(len(pairs) == len({cost for cost, _ in pairs}))
        expanded += astar(problem, h).expanded
        blind += uniform_cost(problem).expanded
    trying(f"problems on which uniform cost expands {blind:,} states")
    if looked_up and all(looked_up) and not exact:
        advice = "Your values follow from the true cost, which only a search can tell. Estimate it."
        raise Mistake("true cost looked up", advice)
    judge_savings(expanded, blind, percent)


def _state_instance(problem: Problem, state: State) -> Instance:
    text = f"state = {brief(state)}, in {brief(problem)}"
    return Instance(text, lambda: views.draw_state(problem, state))


def judge_board_heuristic(answer: Any, cost: MoveCost, percent: int) -> None:
    """`answer(square, goal)` on a board. A* may expand `percent` of what uniform cost does."""
    require_function(answer, "square", "goal")
    moves, h_star = _board(cost)

    def describe(journey: tuple[Square, Square]) -> Instance:
        text = "square = {}, goal = {}".format(*journey)
        return Instance(text, lambda: _draw_journey(moves, *journey))

    h = admissible_values(answer, h_star, describe, tuple)
    board, expanded, blind = GraphMap(moves), 0, 0
    for start, goal in JOURNEYS:
        route = board.route(start, goal)
        expanded += astar(route, {square: h[square, goal] for square in SQUARES}).expanded
        blind += astar(route, lambda square: 0).expanded
    trying(f"{len(JOURNEYS)} journeys, on which uniform cost expands {blind:,} states")
    judge_savings(expanded, blind, percent)


@cache
def _board(cost: MoveCost) -> tuple[nx.Graph, dict[tuple[Square, Square], float]]:
    """The moves, and the least cost between every two squares."""
    pairs = product(SQUARES, SQUARES)
    moves = nx.Graph((a, b, {"weight": cost(a, b)}) for a, b in pairs if cost(a, b))
    rows = nx.all_pairs_dijkstra_path_length(moves)
    return moves, {(a, b): least for a, row in rows for b, least in row.items()}


def _draw_journey(moves: nx.Graph, square: Square, goal: Square) -> Picture:
    """A cheapest path, with the cost so far on each of its squares."""
    from aisearch.views.draw.canvas import Canvas  # matplotlib is slow to import
    from aisearch.views.draw.routes import route_drawing

    g, paths = nx.single_source_dijkstra(moves, square)
    canvas, route = Canvas(), GridMap([[1] * SIDE] * SIDE).route(square, goal)
    notes = {cell: str(g[cell]) for cell in paths[goal]}
    route_drawing(canvas.panel(300, 300), route).show({"path": paths[goal]}, notes=notes)
    return Picture(canvas)
