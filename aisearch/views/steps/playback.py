"""A solution, played back one state at a time."""

from aisearch.search.result import Result
from aisearch.views.display import View
from aisearch.views.draw.canvas import Canvas
from aisearch.views.draw.pictures import move_captions
from aisearch.views.draw.routes import ENDS, has_map, route_drawing
from aisearch.views.draw.states import Card, draw_cards, draws_itself
from aisearch.views.steps.player import Player


def play_path(result: Result) -> View:
    """Play a solution back, one state at a time.

    >>> from aisearch import astar, examples
    >>> view = play_path(astar(examples.eight_puzzle()))
    """
    if not isinstance(result, Result) or not result.path:
        raise ValueError("play_path takes the result of a search that found a path.")
    problem, path, captions = result.problem, result.path, move_captions(result)
    player, canvas = Player(len(path) - 1, "Move", 400), Canvas()
    ax = canvas.panel(700, 480)
    drawing = route_drawing(ax, problem) if has_map(problem) and not draws_itself(problem) else None
    if drawing:
        canvas.key(ENDS | {"current": "current", "path": "path so far"})

    def show() -> None:
        move = player.value
        canvas.say(f"Move {move} of {len(path) - 1}.")
        if drawing:
            drawing.show({"current": [path[move]]}, path[: move + 1])
        else:
            draw_cards(ax, problem, [Card(path[move], captions[move])], 48)

    view = View([player.widget, canvas])
    view.watch(show, player.slider)
    return view
