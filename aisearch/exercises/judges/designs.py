"""The judge of a heuristic that the student designs: first admissibility, then the nodes saved."""

import math
from collections.abc import Callable
from functools import cache, partial
from itertools import product
from typing import Any

import networkx as nx

from aisearch.domains.graphs import GraphMap
from aisearch.exercises.judges.by_hand import overestimate
from aisearch.exercises.judges.formulas import values_of
from aisearch.exercises.judges.own_work import require_function
from aisearch.exercises.mistake import Instance, Mistake
from aisearch.exercises.verdicts import trying
from aisearch.search.best_first import astar
from aisearch.views.markup import box, svg, text

Square = tuple[int, int]
Arguments = tuple[Any, ...]
MoveCost = Callable[[Square, Square], float]  # zero where there is no move

SIDE = 10
SQUARES = list(product(range(SIDE), range(SIDE)))
JOURNEYS = [(a, b) for a in [(0, 0), (1, 4), (3, 8)] for b in SQUARES[3::7] if a != b]


def admissible_values(
    answer: Any, h_star: dict[Arguments, float], describe: Callable[..., Instance]
) -> dict[Arguments, float]:
    """The answer's value for each of the arguments in `h_star`, tried nearest the goal first."""
    h = {}
    for arguments, _, value in values_of(answer, sorted(h_star, key=h_star.__getitem__), describe):
        if value > h_star[arguments] + 1e-9:
            raise overestimate("h", value, h_star[arguments])
        if value < 0:
            raise Mistake("negative estimate", expected="zero or more", got=value)
        h[arguments] = value
    return h


def judge_savings(expanded: int, target: int, blind: int) -> None:
    """Part marks for an admissible heuristic, by how far it gets from `blind` towards `target`."""
    if expanded > target:
        way = max(0, math.log(blind / expanded) / math.log(blind / target))
        raise Mistake(
            "weaker than it could be",
            "Your heuristic is admissible. For full marks it must save more nodes.",
            expected=f"at most {target:,} states expanded",
            got=f"{expanded:,}" if expanded < blind else f"{blind:,} or more",
            score=math.floor(40 + 60 * way) / 100,
        )


def judge_board_heuristic(answer: Any, cost: MoveCost, percent: int) -> None:
    """`answer(square, goal)` on a board. A* may expand `percent` of what uniform cost does."""
    require_function(answer, "square", "goal")
    moves, h_star = _board(cost)

    def describe(square: Square, goal: Square) -> Instance:
        draw = partial(_draw_journey, moves, square, goal)
        return Instance(f"square = {square}, goal = {goal}", draw)

    h = admissible_values(answer, h_star, describe)
    board, expanded, blind = GraphMap(moves), 0, 0
    for start, goal in JOURNEYS:
        route = board.route(start, goal)
        expanded += astar(route, {square: h[square, goal] for square in SQUARES}).expanded
        blind += astar(route, lambda square: 0).expanded
    trying(f"{len(JOURNEYS)} journeys, on which uniform cost expands {blind:,} states")
    judge_savings(expanded, target=blind * percent // 100, blind=blind)


@cache
def _board(cost: MoveCost) -> tuple[nx.Graph, dict[Arguments, float]]:
    """The moves, and the least cost between every two squares."""
    pairs = product(SQUARES, SQUARES)
    moves = nx.Graph((a, b, {"weight": cost(a, b)}) for a, b in pairs if cost(a, b))
    rows = nx.all_pairs_dijkstra_path_length(moves)
    return moves, {(a, b): least for a, row in rows for b, least in row.items()}


def _draw_journey(moves: nx.Graph, square: Square, goal: Square) -> str:
    """A cheapest path, with the cost so far on each of its squares."""
    g, paths = nx.single_source_dijkstra(moves, square)
    roles = dict.fromkeys(paths[goal], "path") | {square: "start", goal: "goal"}
    size = 24
    cells = [box(c * size, r * size, size, size, roles.get((r, c), "plain")) for r, c in SQUARES]
    costs = [text((c + 0.5) * size, (r + 0.5) * size, str(g[r, c])) for r, c in paths[goal]]
    return svg(SIDE * size, SIDE * size, "".join(cells + costs), "A cheapest path")
