"""Uniform cost, greedy and A* race on a grid whose walls the reader edits."""

import ipywidgets as widgets
import numpy as np

from aisearch import examples
from aisearch.domains.grids import GridMap, GridRoute
from aisearch.search.best_first import astar, greedy, uniform_cost
from aisearch.search.wording import number_text
from aisearch.views.display import View, picture_widget
from aisearch.views.draw.maps import MapPicture
from aisearch.views.draw.palette import FAINT, LINE, PAPER
from aisearch.views.draw.pictures import ENDS, SEARCHED
from aisearch.views.markup import legend, stats, titled
from aisearch.views.steps.player import Player
from aisearch.views.steps.replay import Replay, trace_of
from aisearch.views.steps.stepping import MapReplay

RUNNERS = {"Uniform cost: f = g": uniform_cost, "Greedy: f = h": greedy, "A*: f = g + h": astar}
MOST_CELLS = 1000  # each is a button
LANE, CELL = 360, 22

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


def race(route: GridRoute | None = None) -> View:
    """Three searches, expansion for expansion. A click on the small grid builds or clears a wall.

    >>> view = race(examples.maze("cup"))
    """
    route = examples.maze("race") if route is None else route
    if not isinstance(route, GridRoute) or route.map.free.size > MOST_CELLS:
        raise ValueError(f"race takes a route on a grid of at most {MOST_CELLS:,} cells.")
    return Race(route)


class Race(View):
    def __init__(self, route: GridRoute) -> None:
        self.route, self.player = route, Player(0, "Step", interval=90)
        self.images = [picture_widget(LANE) for _ in RUNNERS]
        self.scores = [widgets.HTML() for _ in RUNNERS]
        lanes = [
            widgets.VBox(
                [widgets.HTML(titled(name, "")), image, score],
                layout={"flex": f"0 1 {LANE}px", "min_width": "0", "margin": "0 8px 0 0"},
            )
            for name, image, score in zip(RUNNERS, self.images, self.scores, strict=True)
        ]
        key = widgets.HTML(legend(ENDS | {"current": "current"} | SEARCHED | {"path": "path"}))
        advice = widgets.HTML(titled("Click a cell to build or clear a wall", WALL_STYLE))
        self.track = View([widgets.HBox(lanes), key])
        rows = [advice, self._editor(), self.player.widget, self.track.widget]
        super().__init__(rows, still=self._finish)
        self.watch(self._run_searches, *self.walls)
        self.player.slider.value = 0  # only a change of walls jumps to the finish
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
        picture = MapPicture(route, LANE)
        self.results = [search(route, trace=True) for search in RUNNERS.values()]
        self.replays = [MapReplay(Replay(trace_of(result)), picture) for result in self.results]
        for image in self.images:
            image.width = picture.width
        last = max(lane.replay.last for lane in self.replays)
        self.player.reset(last, last)
        self._show()

    def _finish(self) -> str:
        self._draw(self.player.slider.max)
        html = self.track.html()
        self._show()
        return html

    def _show(self) -> None:
        self._draw(self.player.value)

    def _draw(self, time: int) -> None:
        lanes = zip(self.results, self.replays, self.images, self.scores, strict=True)
        for result, lane, image, score in lanes:
            step = min(time, lane.replay.last)
            finished = step == lane.replay.last
            image.value = lane.png(step, current=not finished, path=bool(result) or not finished)
            cost = number_text(round(result.cost, 1)) if result else "no path"
            expanded = min(step, result.expanded)
            score.value = stats({"expanded": expanded, "cost": cost if finished else "…"})
