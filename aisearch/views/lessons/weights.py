"""The W explorer: A* beside weighted A*, and the trade-off between them."""

import math
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from aisearch import examples
from aisearch.search.best_first import weighted_astar
from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.problem import cheaper
from aisearch.search.progress import progress_bar
from aisearch.search.result import Result, SearchLimitError
from aisearch.search.validation import require_problem
from aisearch.search.wording import number_text
from aisearch.views.display import View, picture_widget
from aisearch.views.draw.chart import LEFT, Chart
from aisearch.views.draw.graphs import GraphDrawing
from aisearch.views.draw.maps import MapPicture
from aisearch.views.draw.palette import FILL, INK, LINE, SERIES
from aisearch.views.draw.pictures import ENDS, SEARCHED, has_map, is_labelled, route_svg, searched
from aisearch.views.markup import dot, legend, paragraph, stats, text, text_width

WEIGHTS = (0, 0.25, 0.5, 0.75, 0.9, 1, 1.1, 1.15, 1.2, 1.3, 1.4, 1.5, 1.75, 2, 2.5, 3, 4, 5, 10)
NAMES = {0: "uniform cost", 1: "A*", math.inf: "greedy"}
MOST_EXPANDED = 50_000  # for each W, on a problem that has no map to bound it
STOPPED = "The search was stopped at its limit."
PANEL = 450


@dataclass
class Run:
    """A search with one W. Its picture is kept, and its trace is not."""

    result: Result
    picture: bytes | str


def weight_explorer(problem: Any = None, h: HeuristicLike = None, weight: float = 2) -> View:
    """A* and weighted A* side by side, with a slider for W that starts at `weight`.

    The problem may be a grid, a graph or a street map, or anything else, such as a puzzle.

    >>> view = weight_explorer(examples.romania())
    >>> view.control("W").value = 1.2
    >>> "450" in view.html()
    True
    """
    return WeightExplorer(examples.maze("bars", 8) if problem is None else problem, h, weight)


class WeightExplorer(View):
    """The trade-off curve needs every W, so all are searched at the outset."""

    def __init__(self, problem: Any, h: HeuristicLike, weight: float) -> None:
        require_problem(problem)
        self.problem, self.h = problem, as_heuristic(h, problem)
        self.graph = GraphDrawing.of(problem) if is_labelled(problem) else None
        self.map = MapPicture(problem, PANEL) if has_map(problem) and not self.graph else None
        self.runs = {weight: self.search(weight)}
        others = [other for other in (*WEIGHTS, math.inf) if other != weight]
        for other in progress_bar("Trying each W", others):
            self.runs[other] = self.search(other)
        self.runs = dict(sorted(self.runs.items()))
        # Uniform cost finds the optimum even if h overestimates.
        self.best = self.runs[0].result or self.runs[1].result

        width = max(PANEL, self.graph.width) if self.graph else PANEL
        self.slider = widgets.SelectionSlider(
            options=[(number_text(other), other) for other in self.runs],
            value=weight,
            description="W",
            style={"description_width": "initial"},
            layout={"width": "auto", "max_width": f"{2 * PANEL}px"},
        )
        self.left, self.right = _Panel(self.map), _Panel(self.map)
        self.curve, self.verdict = widgets.HTML(), widgets.HTML()
        key = legend(ENDS | SEARCHED | {"path": "path"}) if has_map(problem) else ""
        panels = _columns(width, self.left.widget, self.right.widget)
        super().__init__(
            [self.slider, panels, widgets.HTML(key), _columns(width, self.curve, self.verdict)]
        )
        self._fill(self.left, 1)
        self.watch(self._show, self.slider)

    def search(self, weight: float) -> Run:
        """Run weighted A*, and draw what it did."""
        traced = has_map(self.problem)
        limit = None if traced else MOST_EXPANDED
        try:
            result = weighted_astar(self.problem, self.h, weight, trace=traced, max_expanded=limit)
        except SearchLimitError as stop:
            assert stop.result is not None
            result, stop.result.reason = stop.result, STOPPED
        picture: bytes | str = route_svg(self.graph, result) if self.graph else ""
        if self.map:
            picture = self.map.png(searched(result), result.path)
        result.trace = None
        return Run(result, picture)

    def _show(self) -> None:
        weight = self.slider.value
        self._fill(self.right, weight)
        self.curve.value = self._trade_off(weight)
        self.verdict.value = self._verdict(weight)

    def _fill(self, panel: "_Panel", weight: float) -> None:
        run, times = self.runs[weight], number_text(weight)
        f = {0: "g", 1: "g + h", math.inf: "h"}.get(weight, f"g + {times}h")
        name = NAMES.get(weight, "weighted A*")
        title = "A*" if panel is self.left else f"W = {times}, {name}"
        panel.title.value = f'<div style="font-size:16px"><b>{title}</b>: f = {f}</div>'
        panel.picture.value = run.picture or self._descent(run.result)
        unsolved = "unknown" if run.result.reason == STOPPED else "no path"
        cost = _short(run.result.cost) if run.result else unsolved
        panel.figures.value = stats({"states expanded": f"{run.result.expanded:,}", "cost": cost})

    def _descent(self, result: Result) -> str:
        """With no map to draw, show how h falls along the solution."""
        h = self.h.checked()
        longest = max((run.result.path for run in self.runs.values()), key=len)
        points = [(move, h(state)) for move, state in enumerate(result.path)]
        heights = [*map(h, longest), *(height for _, height in points)]
        chart = Chart((PANEL, 210), ("moves", [len(longest)]), ("h along the solution", heights))
        return chart.svg(chart.curve(points, LINE["path"]))

    def _excess(self, result: Result) -> float:
        """How many per cent more than the best path this one costs."""
        best = self.best.cost
        return 100 * float(result.cost / best - 1) if 0 < best < math.inf else 0

    def _trade_off(self, weight: float) -> str:
        solved = {w: run.result for w, run in self.runs.items() if run.result}
        if not (self.best and solved):
            return ""
        points = {w: (result.expanded, self._excess(result)) for w, result in solved.items()}
        xs, ys = zip(*points.values(), strict=True)
        across = ("states expanded (log scale)", xs)
        up = ("extra cost, %", [*ys, 1.15 * max(ys)])  # with room for a name over the top dot
        chart = Chart((PANEL, 220), across, up, log_x=True)
        parts = [chart.curve(list(points.values()), SERIES[0])]
        parts += [dot(*chart.at(*point), 2.5, SERIES[0], SERIES[0]) for point in points.values()]
        parts.append(
            _named({name: chart.at(*points[w]) for w, name in NAMES.items() if w in points})
        )
        if weight in points:
            parts.append(dot(*chart.at(*points[weight]), 7, FILL["current"], LINE["current"]))
            parts.append(dot(PANEL - 92, 16, 7, FILL["current"], LINE["current"]))
            parts.append(text(PANEL - 80, 16, f"W = {number_text(weight)}", 13, INK, "start", True))
        return chart.svg("".join(parts))

    def _verdict(self, weight: float) -> str:
        result, astar = self.runs[weight].result, self.runs[1].result
        if not result:
            return paragraph(result.reason)
        if not self.best:
            return paragraph("A* was stopped at its limit, so the optimum is not known.")
        ours, theirs = max(result.expanded, 1), max(astar.expanded, 1)
        ratio = f"{max(ours, theirs) / min(ours, theirs):.{1 if ours != theirs else 0}f}×"
        work = "fewer states than A*" if ours < theirs else "as many states as A*"
        figures = {work: ratio, "above the optimum": f"{self._excess(result):.1f}%"}
        optimum = f"The optimum is {_short(self.best.cost)}."
        if weight == math.inf:
            return stats(figures) + paragraph(f"{optimum} Greedy search guarantees no bound.")
        factor = max(1, weight)
        bound = factor * self.best.cost
        words = f"{optimum} If h is admissible, the cost is guaranteed to be at most "
        words += f"{_short(bound)}" + f", which is {number_text(factor)} times that" * (factor > 1)
        words += "."
        if cheaper(bound, result.cost):
            words += " This path costs more, so h is not admissible."
        return stats(figures) + paragraph(words)


class _Panel:
    """A title, a picture and its figures."""

    def __init__(self, map_picture: MapPicture | None) -> None:
        self.title, self.figures = widgets.HTML(), widgets.HTML()
        self.picture = widgets.HTML() if map_picture is None else picture_widget(map_picture.width)
        self.widget = widgets.VBox([self.title, self.picture, self.figures])


def _named(places: dict[str, tuple[float, float]]) -> str:
    """Black dots, each with its name above it, and above any name that is in the way."""
    parts: list[str] = []
    taken: list[tuple[float, float, float]] = []
    for name, (x, y) in places.items():
        parts.append(dot(x, y, 3.5, INK, INK))
        half, y = text_width(name) / 2, y - 16
        x = min(max(x, LEFT + half), PANEL - half - 4)
        while any(abs(x - x2) < half + half2 and abs(y - y2) < 13 for x2, y2, half2 in taken):
            y -= 14
        taken.append((x, y, half))
        parts.append(text(x, y, name, halo=True))
    return "".join(parts)


def _columns(width: float, *children: widgets.Widget) -> widgets.HBox:
    for child in children:
        child.layout = widgets.Layout(flex=f"0 1 {width}px", min_width="0", margin="0 12px 0 0")
    return widgets.HBox(children)


def _short(cost: float) -> str:
    return number_text(round(cost, 1) if cost >= 10 else cost)
