"""What a heuristic says: on a stack that the student flips, and in each cell of a grid."""

import math
from collections.abc import Callable
from functools import partial

import ipywidgets as widgets
import numpy as np

from aisearch.domains.grids import GridRoute
from aisearch.domains.pancakes import Pancakes, Pile
from aisearch.search.best_first import astar
from aisearch.search.problem import State
from aisearch.views.display import View, controls_row
from aisearch.views.draw.states import draw_state
from aisearch.views.markup import box, legend, paragraph, row, stats, svg, table, text, titled

TALLEST_STACK = 7  # the true cost is found by a search at each flip
MOST_CELLS = 400
CELL = 40


def flip_pancakes(problem: Pancakes) -> View:
    """A stack to sort by hand, with the lecture's three heuristics beside the true cost."""
    if not isinstance(problem, Pancakes) or len(problem.initial) > TALLEST_STACK:
        raise ValueError(f"flip_pancakes takes Pancakes, {TALLEST_STACK} at most.")
    history: list[tuple[Pile, float]] = [(problem.initial, 0)]
    counts = range(2, len(problem.initial) + 1)
    buttons = [widgets.Button(description=f"Flip {n}", layout={"width": "76px"}) for n in counts]
    undo, picture = widgets.Button(description="Undo", layout={"width": "76px"}), widgets.HTML()

    def show() -> None:
        stack, spent = history[-1]
        picture.value = _stack_and_estimates(problem, stack, spent)

    def flip(index: int) -> None:
        stack, spent = history[-1]
        _, flipped, cost = problem.successors(stack)[index]
        history.append((flipped, spent + cost))
        show()

    def take_back() -> None:
        del history[max(1, len(history) - 1) :]
        show()

    view = View([controls_row(*buttons, undo), picture])
    view.watch(show)
    view.on_click(undo, take_back)
    for index, button in enumerate(buttons):
        view.on_click(button, partial(flip, index))
    return view


def grid_estimates(route: GridRoute) -> View:
    """A small grid with a number in each cell: a heuristic's estimate, or the true cost."""
    if not isinstance(route, GridRoute) or route.map.free.size > MOST_CELLS:
        raise ValueError(f"grid_estimates takes a route on a grid of {MOST_CELLS} cells at most.")
    cells = [(row, col) for row, col in np.argwhere(route.map.free).tolist()]
    choices: dict[str, Callable[[State], float]] = {
        "Manhattan": route.manhattan,
        "Euclidean": route.euclidean,
        "True cost": lambda cell: astar(route.map.route(cell, route.goal)).cost,
    }
    pictures = {name: _numbered(route, {c: h(c) for c in cells}) for name, h in choices.items()}
    choice, picture = widgets.ToggleButtons(options=list(choices)), widgets.HTML()
    view = View([choice, picture], lambda: row(*map(titled, pictures, pictures.values())))
    view.watch(lambda: setattr(picture, "value", pictures[choice.value]), choice)
    return view


def _stack_and_estimates(problem: Pancakes, stack: Pile, spent: float) -> str:
    home = {size: "good" for place, size in enumerate(stack, 1) if size == place}
    estimates = [
        ("h₁, the largest pancake out of place", problem.largest_out_of_place(stack)),
        ("h₂, pancakes directly on a smaller one", problem.on_smaller(stack)),
        ("h₃, zero", problem.zero(stack)),
        ("h*, the true cost from here", astar(Pancakes(stack, problem.cost)).cost),
    ]
    least = astar(problem).cost
    verdict = f"Sorted for {spent}. The least possible is {least}." * problem.is_goal(stack)
    return row(
        draw_state(problem, stack, home, size=56).html + legend({"good": "in place"}),
        table(["This stack", ""], estimates) + stats({"spent so far": spent}) + paragraph(verdict),
    )


def _numbered(route: GridRoute, values: dict[State, float]) -> str:
    rows, cols = route.map.free.shape
    ends, parts = {route.initial: "start", route.goal: "goal"}, []
    for cell in np.ndindex(rows, cols):
        x, y = 8 + cell[1] * CELL, 8 + cell[0] * CELL
        role = ends.get(cell, "plain") if cell in values else "wall"
        parts.append(box(x + 1, y + 1, CELL - 2, CELL - 2, role))
        if cell in values:
            number = "∞" if values[cell] == math.inf else f"{round(values[cell], 1):g}"
            parts.append(text(x + CELL / 2, y + CELL / 2, number, 15))
    card = svg(16 + cols * CELL, 16 + rows * CELL, "".join(parts), "A grid of estimates")
    return card + legend({"start": "start", "goal": "goal", "wall": "wall"})
