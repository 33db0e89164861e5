"""Lesson 3: searches race on a grid whose walls the reader edits."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np

from aisearch.domains.grids import GridMap, GridRoute
from aisearch.examples import maze
from aisearch.search.best_first import astar, greedy, uniform_cost
from aisearch.search.result import NO_PATH
from aisearch.views.display import View
from aisearch.views.draw.canvas import WIDTH, Canvas, entitle, wipe
from aisearch.views.draw.palette import FAINT, LINE, PAPER
from aisearch.views.draw.routes import SEARCHED, route_keys, show_result
from aisearch.views.lessons.readouts import STATS_ROW, cost_text, show_stats
from aisearch.views.steps.player import Player
from aisearch.views.steps.replay import Replay, trace_of
from aisearch.views.steps.scenes import Scene
from aisearch.watching.tracing import watch

Search = Callable[..., Any]

RUNNERS: dict[Search, str] = {
    uniform_cost: "Uniform cost: f = g",
    greedy: "Greedy: f = h",
    astar: "A*: f = g + h",
}
MOST_LANES = 4
MOST_CELLS, CELL = 1000, 20  # each is a button

# Buttons take their colours from the theme, and a wall must look the same in every theme.
WALL_STYLE = f"""<style>
.aisearch-walls {{ background: {PAPER}; width: max-content; margin: 0 2px 10px }}
.aisearch-walls .jupyter-button {{
  width: auto; height: {CELL}px; margin: 0; padding: 0; line-height: {CELL}px;
  font-weight: bold; color: {PAPER}; background: {PAPER}; box-shadow: none; outline: none;
  border: 0.5px solid {FAINT}; border-radius: 0; opacity: 1 !important }}
.aisearch-walls .jupyter-button.mod-active {{ background: {LINE["wall"]} !important }}
.aisearch-walls .jupyter-button:enabled:not(.mod-active) {{ background: {PAPER} !important }}
.aisearch-walls .jupyter-button.start {{ background: {LINE["start"]}; border-radius: 50% }}
.aisearch-walls .jupyter-button.goal {{ background: {LINE["goal"]} }}
</style>"""


def race(route: GridRoute | None = None, *searches: Search) -> View:
    """Searches race, expansion for expansion. A click on the upper grid builds or clears a wall.

    They are uniform cost, greedy and A*, unless you name others. Your own are taken too.

    >>> view = race(maze("cup"), greedy, astar)
    """
    route, searches = maze("race") if route is None else route, searches or tuple(RUNNERS)
    if not isinstance(route, GridRoute) or route.map.free.size > MOST_CELLS:
        raise ValueError(f"race takes a route on a grid of at most {MOST_CELLS:,} cells.")
    if len(searches) > MOST_LANES:
        raise ValueError(f"race takes up to {MOST_LANES} searches, not {len(searches)}.")
    canvas, grid, editor = Canvas(), route.map, _wall_editor(route)
    lanes = [Lane(canvas, search, min(360, WIDTH // len(searches) - 14)) for search in searches]
    keys = {"wall": "wall", "current": "current", **SEARCHED, "path": "path"}
    canvas.key(route_keys(route) | keys)
    # An edit leaves the slider alone: a move from here could undo a click on play.
    player = Player(grid.free.size, "Step", interval=90)
    # A cleared wall has no terrain cost of its own, so it gets the cheapest.
    costs = None if grid.terrain is None else np.where(grid.free, grid.terrain, grid.cheapest)

    def run() -> None:
        free = np.reshape([not wall.value for wall in editor.children], grid.shape)
        edited = GridMap(free, grid.moves, costs).route(route.initial, route.goal)
        faults = [lane.run(edited) for lane in lanes]
        canvas.say(" ".join(filter(None, faults)), lines=0)
        show()

    def show() -> None:
        for lane in lanes:
            lane.show(player.value, finished=player.value == player.slider.max)

    advice = widgets.HTML(f"<b>Click a cell to build or clear a wall</b>{WALL_STYLE}")
    view = View([advice, editor, player.widget, canvas])
    view.watch(run, *editor.children)
    view.watch(show, player.slider)
    return view


def _wall_editor(route: GridRoute) -> widgets.GridBox:
    shared = {"layout": widgets.Layout(), "style": widgets.ToggleButton().style}
    walls = {
        (row, col): widgets.ToggleButton(not free, tooltip=f"row {row}, column {col}", **shared)
        for (row, col), free in np.ndenumerate(route.map.free)
    }
    for cell, end in {route.goal: "goal", route.initial: "start"}.items():
        walls[cell].description, walls[cell].disabled = end[0].upper(), True
        walls[cell].add_class(end)
    columns = {"grid_template_columns": f"repeat({route.map.shape[1]}, {CELL}px)"}
    return widgets.GridBox([*walls.values()], layout=columns).add_class("aisearch-walls")


class Lane:
    """One search's grid and score."""

    def __init__(self, canvas: Canvas, search: Search, width: float) -> None:
        self.search, self.ax = search, canvas.panel(width, 200)
        self.score = canvas.panel(150, STATS_ROW - 6, under=self.ax)

    def run(self, route: GridRoute) -> str:
        """Returns what went wrong. The limits keep an endless loop from holding up a click."""
        self.result = result = watch(self.search, route, max_expanded=5 * MOST_CELLS, timeout=2)
        self.fault = getattr(result.trace, "fault", result.reason.removeprefix(NO_PATH))
        wipe(self.ax)
        entitle(self.ax, RUNNERS.get(self.search, result.algorithm))
        self.scene = Scene(self.ax, Replay(trace_of(result)))
        return self.fault

    def show(self, step: int, finished: bool) -> None:
        result, replay = self.result, self.scene.replay
        if step < replay.last and not finished:
            self.scene.show(step)
            expanded, cost = sum(done.kind == "expand" for done in replay.steps[: step + 1]), "…"
        else:
            show_result(self.scene.drawing, result)
            expanded, failure = result.expanded, "failed" if self.fault else "no path"
            cost = cost_text(result.cost) if result else failure
        show_stats(self.score, {"expanded": expanded, "cost": cost})
