"""Lesson 2: what a heuristic says of a stack that the student flips, and of a grid's cells."""

from functools import partial

import ipywidgets as widgets
import numpy as np

from aisearch.domains.grids import GridRoute
from aisearch.domains.pancakes import Pancakes, Pile
from aisearch.search.best_first import astar
from aisearch.support.wording import number_text
from aisearch.views.display import View, controls_row
from aisearch.views.draw.canvas import WIDTH, Canvas, entitle
from aisearch.views.draw.grids import GridDrawing
from aisearch.views.draw.routes import route_keys
from aisearch.views.draw.states import Card, draw_cards
from aisearch.views.lessons.readouts import STATS_ROW, TABLE_ROW, show_stats, show_table

TALLEST_STACK = 7  # the true cost is found by a search at each flip
MOST_CELLS, CELL = 400, 40


def flip_pancakes(problem: Pancakes) -> View:
    """A stack to sort by hand, with the lecture's three heuristics beside the true cost."""
    if not isinstance(problem, Pancakes) or len(problem.initial) > TALLEST_STACK:
        raise ValueError(f"flip_pancakes takes Pancakes, {TALLEST_STACK} at most.")
    history: list[tuple[Pile, float]] = [(problem.initial, 0)]
    names = [*(f"Flip {n}" for n in range(2, len(problem.initial) + 1)), "Undo"]
    *flips, undo = (widgets.Button(description=name, layout={"width": "76px"}) for name in names)
    canvas, least = Canvas(), {"the least possible": astar(problem).cost}
    plate, table = canvas.panel(1, 1), canvas.panel(330, 4 * TABLE_ROW, "This stack")
    tally = canvas.panel(330, STATS_ROW, under=table)
    canvas.key({"good": "in place"})

    def show() -> None:
        stack, spent = history[-1]
        home = {size: "good" for place, size in enumerate(stack, 1) if size == place}
        draw_cards(plate, problem, [Card(stack, roles=home)], size=62)
        estimates = [
            ("h₁, the largest pancake out of place", problem.largest_out_of_place(stack)),
            ("h₂, pancakes directly on a smaller one", problem.on_smaller(stack)),
            ("h₃, zero", problem.zero(stack)),
            ("h*, the true cost from here", astar(Pancakes(stack, problem.cost)).cost),
        ]
        show_table(table, estimates, {})
        done = problem.is_goal(stack)
        show_stats(tally, {"spent to sort it": spent} | least if done else {"spent so far": spent})

    def flip(index: int) -> None:
        stack, spent = history[-1]
        _, flipped, cost = problem.successors(stack)[index]
        history.append((flipped, spent + cost))
        show()

    def take_back() -> None:
        del history[max(1, len(history) - 1) :]
        show()

    view = View([controls_row(*flips, undo), canvas])
    view.watch(show)
    view.on_click(undo, take_back)
    for index, button in enumerate(flips):
        view.on_click(button, partial(flip, index))
    return view


def grid_estimates(route: GridRoute) -> View:
    """A small grid with a number in each cell: a heuristic's estimate, or the true cost."""
    if not isinstance(route, GridRoute) or route.map.free.size > MOST_CELLS:
        raise ValueError(f"grid_estimates takes a route on a grid of {MOST_CELLS} cells at most.")
    cells = [(row, col) for row, col in np.argwhere(route.map.free).tolist()]
    estimates = {
        "Manhattan": route.manhattan,
        "Euclidean": route.euclidean,
        "True cost": lambda cell: astar(route.map.route(cell, route.goal)).cost,
    }
    choice, canvas = widgets.ToggleButtons(options=estimates), Canvas()
    rows, cols = route.map.shape
    grid = GridDrawing(canvas.panel(min(cols * CELL, WIDTH), rows * CELL), route)
    canvas.key(route_keys(route))

    def show() -> None:
        entitle(grid.ax, choice.label)
        grid.show(notes={cell: number_text(round(choice.value(cell), 1)) for cell in cells})

    view = View([choice, canvas])
    view.watch(show, choice)
    return view
