"""Lesson 3: searches race on a grid whose walls the reader edits."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np

from aisearch.domains.grids import GridMap, GridRoute
from aisearch.examples import maze
from aisearch.search.best_first import astar, greedy, uniform_cost
from aisearch.search.result import NO_PATH
from aisearch.support.wording import number_text
from aisearch.views.display import View
from aisearch.views.draw.canvas import WIDTH, Canvas, entitle, wipe
from aisearch.views.draw.palette import FAINT, LINE, PAPER
from aisearch.views.draw.routes import ENDS, SEARCHED, show_result
from aisearch.views.lessons.readouts import STATS_ROW, show_stats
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
MOST_CELLS = 1000  # each is a button
CELL = 20

# Buttons take their colours from the theme, and a wall must look the same in every theme.
WALL_STYLE = f"""<style>
.aisearch-walls {{ background: {PAPER}; width: max-content }}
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
    route = maze("race") if route is None else route
    if not isinstance(route, GridRoute) or route.map.free.size > MOST_CELLS:
        raise ValueError(f"race takes a route on a grid of at most {MOST_CELLS:,} cells.")
    if len(searches) > MOST_LANES:
        raise ValueError(f"race takes up to {MOST_LANES} searches, not {len(searches)}.")
    return Race(route, searches or list(RUNNERS))


class Runner:
    """One search's grid and score."""

    def __init__(self, canvas: Canvas, search: Search, width: float) -> None:
        self.search, self.ax = search, canvas.panel(width, 200)
        self.score = canvas.panel(150, STATS_ROW - 6, under=self.ax)

    def run(self, route: GridRoute) -> None:
        # The limits keep a student's endless loop from holding up a click.
        self.result = result = watch(self.search, route, max_expanded=5 * MOST_CELLS, timeout=2)
        self.replay = Replay(trace_of(result))
        self.fault = getattr(result.trace, "fault", result.reason.removeprefix(NO_PATH))
        wipe(self.ax)
        entitle(self.ax, RUNNERS.get(self.search, result.algorithm))
        self.scene = Scene(self.ax, self.replay)

    def show(self, step: int, finished: bool) -> None:
        result, steps = self.result, self.replay.steps
        if step < self.replay.last and not finished:
            self.scene.show(step)
            expanded, cost = sum(done.kind == "expand" for done in steps[: step + 1]), "…"
        else:
            show_result(self.scene.drawing, result)  # type: ignore[arg-type]
            expanded, failure = result.expanded, "failed" if self.fault else "no path"
            cost = number_text(round(result.cost, 1)) if result else failure
        show_stats(self.score, {"expanded": f"{expanded:,}", "cost": cost})


class Race(View):
    def __init__(self, route: GridRoute, searches: Sequence[Search]) -> None:
        self.route, self.canvas, self.picture = route, Canvas(), widgets.HTML()
        width = min(360, WIDTH // len(searches) - 14)
        self.lanes = [Runner(self.canvas, search, width) for search in searches]
        self.canvas.key(ENDS | {"current": "current"} | SEARCHED | {"path": "path"})
        # An edit leaves the slider alone: a move from here could undo a click on play.
        self.player = Player(route.map.free.size, "Step", interval=90)
        advice = widgets.HTML(f"<b>Click a cell to build or clear a wall</b>{WALL_STYLE}")
        rows = [advice, self._editor(), self.player.widget, self.picture]
        super().__init__(rows, figure=lambda: self.canvas)
        self.watch(self._run_searches, *self.walls)
        self.watch(self._show, self.player.slider)

    def _editor(self) -> widgets.GridBox:
        shared = {"layout": widgets.Layout(), "style": widgets.ToggleButton().style}
        ends = {self.route.goal: "goal", self.route.initial: "start"}
        self.walls = []
        for cell, free in np.ndenumerate(self.route.map.free):
            wall = widgets.ToggleButton(
                not free, tooltip=f"row {cell[0]}, column {cell[1]}", **shared
            )
            if cell in ends:
                wall.description, wall.disabled = ends[cell][0].upper(), True
                wall.add_class(ends[cell])
            self.walls.append(wall)
        columns = f"repeat({self.route.map.shape[1]}, {CELL}px)"
        editor = widgets.GridBox(self.walls, layout={"grid_template_columns": columns})
        editor.layout.margin = "0 2px 10px"
        return editor.add_class("aisearch-walls")

    def _run_searches(self) -> None:
        old = self.route.map
        free = np.reshape([wall.disabled or not wall.value for wall in self.walls], old.shape)
        # A cleared wall has no terrain cost of its own, so it gets the cheapest.
        costs = None if old.terrain is None else np.where(old.free, old.terrain, old.cheapest)
        route = GridMap(free, old.moves, costs).route(self.route.initial, self.route.goal)
        for lane in self.lanes:
            lane.run(route)
        self.canvas.say(" ".join(lane.fault for lane in self.lanes if lane.fault), lines=0)
        self._show()

    def _show(self) -> None:
        slider = self.player.slider
        for lane in self.lanes:
            lane.show(slider.value, finished=slider.value == slider.max)
        self.picture.value = self.canvas.svg()
