"""A still picture of any problem or result."""

from itertools import pairwise
from typing import Any

from aisearch.domains.graphs import GraphRoute
from aisearch.domains.grids import GridRoute
from aisearch.domains.pancakes import Pancakes
from aisearch.domains.partition import GraphPartition
from aisearch.search.heuristic import ZERO, HeuristicLike, as_heuristic
from aisearch.search.problem import State
from aisearch.search.result import Result
from aisearch.search.validation import require_problem
from aisearch.search.wording import counted, number_text
from aisearch.views.draw.graphs import MOST_NODES, GraphDrawing, can_label
from aisearch.views.draw.maps import MapPicture
from aisearch.views.draw.palette import SERIES
from aisearch.views.draw.states import LONGEST_NAME, draw_state
from aisearch.views.markup import Picture, image, legend, paragraph, row, shorten

MAP_WIDTH = 600
LONGEST_STRIP = 32  # states of a path
ENDS = {"start": "start", "goal": "goal"}
SEARCHED = {"expanded": "expanded", "frontier": "frontier"}


def draw(subject: Any, h: HeuristicLike = None) -> Picture:
    """A problem, or a result with its path, and with what it expanded if it has a trace.

    A small graph shows `h`, or the problem's own, beside its nodes.

    >>> from aisearch import astar, examples
    >>> picture = draw(astar(examples.romania(), trace=True))
    """
    result = subject if isinstance(subject, Result) else None
    problem = subject if result is None else result.problem
    if isinstance(problem, GraphPartition):
        chosen = result is not None and result.state is not None
        state = result.state if result is not None and chosen else problem.initial
        if len(problem.graph) <= MOST_NODES:
            html = partition_svg(problem, GraphDrawing(problem.graph, None), state)
        else:
            html = paragraph(problem.label(state))
    elif has_map(problem):
        html = _route(problem, result, h)
    else:
        html = _states(problem, result)
    return Picture(html if result is None else paragraph(summary(result)) + html)


def has_map(problem: Any) -> bool:
    return isinstance(problem, GraphRoute | GridRoute)


def is_labelled(problem: Any) -> bool:
    """Is this a route on a graph whose every node can be named in a drawing?"""
    return isinstance(problem, GraphRoute) and can_label(problem.map)


def summary(result: Result) -> str:
    work = f"{counted(result.expanded, 'state')} expanded"
    if not result.solved:
        return f"{result.algorithm}: {work}. {result.reason}"
    what = "cost" if result.path else "value"
    return f"{result.algorithm}: {what} {number_text(result.cost)}, {work}."


def searched(result: Result | None) -> dict[str, Any]:
    """The states that a traced search reached, and over them those that it expanded."""
    if result is None or result.trace is None:
        return {}
    return {"frontier": result.trace.reached, "expanded": result.trace.order}


def route_svg(
    drawing: GraphDrawing, result: Result | None, notes: dict[State, str] | None = None
) -> str:
    roles = {state: role for role, states in searched(result).items() for state in states}
    path = [] if result is None else result.path
    roles |= dict.fromkeys(path[-1:], "path")  # the goal is neither waiting nor expanded
    return drawing.svg(roles, dict.fromkeys(pairwise(path), "path"), notes)


def h_notes(route: Any, h: HeuristicLike = None) -> dict[State, str]:
    heuristic = as_heuristic(h, route)
    estimate = heuristic.checked()
    nodes = () if heuristic is ZERO else route.map.names
    return {node: f"h={number_text(estimate(node))}" for node in nodes}


def partition_svg(problem: GraphPartition, drawing: GraphDrawing, state: State) -> str:
    """The groups in their colours, and the edges between them marked. Some may be unplaced."""
    group = dict(zip(problem.vertices, state, strict=False))
    cut = [(u, v) for u, v in problem.graph.edges() if group.get(u, -1) != group.get(v, -1)]
    keys = {f"group{n}": f"group {n}" for n in range(min(problem.parts, len(SERIES)))}
    return drawing.svg(
        {vertex: f"group{number % len(SERIES)}" for vertex, number in group.items()},
        {(u, v): "bad" for u, v in cut if u in group and v in group},
    ) + legend(keys | {"bad": "edge between groups"}, lines=["bad"])


def move_captions(result: Result) -> list[str]:
    """A few words for each state of the path, on how it was reached."""
    verb = "flip " if isinstance(result.problem, Pancakes) else ""
    moves = [f"{n}: {verb}{action}" for n, action in enumerate(result.actions, 1)]
    return ["start", *(shorten(move, LONGEST_NAME) for move in moves)]


def _route(route: Any, result: Result | None, h: HeuristicLike) -> str:
    keys = ENDS | (SEARCHED if searched(result) else {}) | ({"path": "path"} if result else {})
    if is_labelled(route):
        notes = h_notes(route, h) if result is None or h is not None else None
        return route_svg(GraphDrawing.of(route), result, notes) + legend(keys)
    picture = MapPicture(route, MAP_WIDTH)
    png = picture.png(searched(result), [] if result is None else result.path)
    return image(png, picture.width, "A map") + legend(keys)


def _states(problem: Any, result: Result | None) -> str:
    if result is not None and result.path:
        captions = move_captions(result)
        steps = list(zip(result.path, captions, strict=True))
        if len(steps) > LONGEST_STRIP:
            steps[LONGEST_STRIP - 1 : -1] = []
        cards = [draw_state(problem, state, size=26, caption=words) for state, words in steps]
    elif result is not None and result.state is not None:
        cards = [draw_state(problem, result.state)]
    else:
        require_problem(problem)
        cards = [draw_state(problem, problem.initial, caption="start")]
        if hasattr(problem, "goal"):
            cards.append(draw_state(problem, problem.goal, caption="goal"))
    return row(*(card.html for card in cards))
