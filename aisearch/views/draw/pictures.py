"""A still picture of any problem or result."""

from typing import Any

from matplotlib.axes import Axes

from aisearch.domains.pancakes import Pancakes
from aisearch.domains.partition import GraphPartition
from aisearch.search.heuristic import HeuristicLike
from aisearch.search.result import Result
from aisearch.support.validation import require_problem
from aisearch.support.wording import brief, counted, number_text
from aisearch.views.draw.canvas import TEXT, WIDTH, Canvas, draw_key, room, shrink_marks, wrap
from aisearch.views.draw.names import short_names
from aisearch.views.draw.networks import MOST_NODES, NetworkDrawing
from aisearch.views.draw.routes import (
    SEARCHED,
    h_notes,
    has_map,
    is_labelled,
    partition_keys,
    route_drawing,
    route_keys,
    searched,
    show_partition,
    show_result,
)
from aisearch.views.draw.states import Card, draw_cards
from aisearch.views.markup import Picture

LONGEST_STRIP = 32  # states of a path


def draw(subject: Any, h: HeuristicLike = None, ax: Axes | None = None) -> Picture:
    """A problem, or a result with its path, and with what it expanded if it has a trace.

    A small graph shows `h`, or the problem's own, beside its nodes. Give `ax` to draw on axes
    of your own.

    >>> from aisearch import astar, examples
    >>> picture = draw(astar(examples.romania(), trace=True))
    """
    result = subject if isinstance(subject, Result) else None
    problem = subject if result is None else result.problem
    if ax is None:
        is_image = has_map(problem) and not is_labelled(problem)
        ax = Canvas().panel(700 if is_image else WIDTH - 16, 540)
    elif not isinstance(ax, Axes):
        raise ValueError(f"ax is {brief(ax)}; give one matplotlib Axes.")
    if isinstance(problem, GraphPartition):
        _partition(ax, problem, result)
    elif has_map(problem):
        _route(ax, problem, result, h)
    else:
        _states(ax, problem, result)
    if not isinstance(ax.figure, Canvas):
        shrink_marks(ax)
    if result is not None and isinstance(ax.figure, Canvas):
        ax.figure.say(summary(result))
    elif result is not None:
        ax.set_title("\n".join(wrap(summary(result), room(ax)[0], 12)), size=12, **TEXT)
    return Picture(ax.figure.figure)  # not a subfigure


def summary(result: Result) -> str:
    work = f"{counted(result.expanded, 'state')} expanded"
    if not result.solved:
        return f"{result.algorithm}: {work}. {result.reason}"
    what = "cost" if result.path else "value"
    return f"{result.algorithm}: {what} {number_text(result.cost)}, {work}."


def move_captions(result: Result) -> list[str]:
    """A few words for each state of the path, on how it was reached."""
    verb = "flip " if isinstance(result.problem, Pancakes) else ""
    moves = short_names((f"{verb}{action}" for action in result.actions), 32)
    return ["start", *(f"{number}: {move}" for number, move in enumerate(moves, 1))]


def _partition(ax: Axes, problem: GraphPartition, result: Result | None) -> None:
    state = problem.initial if result is None or result.state is None else result.state
    if len(problem.graph) > MOST_NODES:
        draw_cards(ax, problem, [Card(state)])
    else:
        show_partition(NetworkDrawing(ax, problem.graph, None), problem, state)
        draw_key(ax, partition_keys(problem), lines=["bad"])


def _route(ax: Axes, route: Any, result: Result | None, h: HeuristicLike) -> None:
    noted = is_labelled(route) and (result is None or h is not None)
    show_result(route_drawing(ax, route), result, h_notes(route, h) if noted else None)
    keys = route_keys(route) | (SEARCHED if searched(result) else {})
    draw_key(ax, keys | ({"path": "path"} if result else {}))


def _states(ax: Axes, problem: Any, result: Result | None) -> None:
    size = 40
    if result is not None and result.path:
        cards, size = list(map(Card, result.path, move_captions(result))), 26
        cards[LONGEST_STRIP - 1 : -1] = []
    elif result is not None and result.state is not None:
        cards = [Card(result.state)]
    else:
        require_problem(problem)
        cards = [Card(problem.initial, "start")]
        if hasattr(problem, "goal"):
            cards.append(Card(problem.goal, "goal"))
    draw_cards(ax, problem, cards, size, room(ax)[0])
