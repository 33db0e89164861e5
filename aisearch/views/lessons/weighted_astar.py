"""Lesson 5: A* beside weighted A*, and the trade-off between them."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from aisearch import examples
from aisearch.search.best_first import weighted_astar
from aisearch.search.heuristic import ZERO, HeuristicLike, as_heuristic
from aisearch.search.problem import cheaper
from aisearch.search.result import Result
from aisearch.support.progress import progress_bar
from aisearch.support.validation import non_negative, require_problem
from aisearch.views.display import View
from aisearch.views.draw.canvas import Canvas, entitle, marker_style, measure, room, wipe, write
from aisearch.views.draw.figures import Plot, figure
from aisearch.views.draw.palette import INK, LINE, MUTED, SERIES
from aisearch.views.draw.routes import ENDS, SEARCHED, has_map, is_labelled, route_drawing, searched
from aisearch.views.lessons.readouts import STATS_ROW, show_stats
from aisearch.views.lessons.trade_offs import (
    PATIENCE,
    WeightControl,
    attempt,
    cost_text,
    loss,
    saving,
    weight_text,
)
from aisearch.views.markup import paragraph, stats
from aisearch.watching.tracing import watch

WEIGHTS = (0, 0.25, 0.5, 0.75, 0.9, 1, 1.1, 1.15, 1.2, 1.3, 1.4, 1.5, 1.75, 2, 2.5, 3, 4, 5, 10)
NAMES = {0: "uniform cost", 1: "A*", math.inf: "greedy"}
MOST_EXPANDED = 50_000  # for each W, on a problem that has no map to bound it
PANEL, PANEL_HEIGHT, CURVE, CURVE_HEIGHT = 444, 300, 340, 196
# A projector has room for two of the four parts abreast. A* makes way, since it never changes.
SHORT_SCREENS = """<style>@media (max-height: 560px) {
.aisearch-weights { display: grid; grid-template: auto 1fr / 466fr 362fr }
.jp-OutputArea-child:has(.aisearch-weights) > .jp-OutputPrompt { display: none }
.aisearch-weights > * { display: contents }
.aisearch-weights > :first-child > :first-child { display: none }
.aisearch-weights > :first-child > :last-child { grid-row: span 2 }
.aisearch-weights svg { max-height: 318px }
.aisearch-weights text, .aisearch-weights [style*="size:15px"] { font-size: 13px !important }
}</style>"""


def weight_explorer(
    problem: Any = None,
    h: HeuristicLike = None,
    weight: float = 2,
    *,
    search: Callable[..., Any] | None = None,
) -> View:
    """A* and weighted A* side by side, with a slider for W that starts at `weight`.

    The problem may be a grid, a graph or a street map, or anything else, such as a puzzle.
    `search(problem, h, weight)` is a weighted A* of your own, which returns a path.

    >>> view = weight_explorer(examples.romania())
    >>> view.control("W").value = 1.2
    >>> "450" in view.html()
    True
    """
    problem = examples.maze("bars", 8) if problem is None else problem
    sweep = Sweep(problem, h, non_negative(weight, "weight"), search)
    control = WeightControl(sweep.runs, weight)
    # Each part is a figure of its own, so that the page can rearrange them. A saved frame is one.
    canvases, whole = [Canvas() for _ in range(3)], Canvas(wraps=False)
    live = WeightScene(sweep, *canvases)
    still = cache(lambda: (WeightScene(sweep, whole, whole, whole), whole.panel(PANEL, STATS_ROW)))
    column = {"flex": f"0 1 {PANEL + 16}px", "min_width": "0", "margin": "4px 6px 0 0"}
    parts = [widgets.HTML(layout=column) for _ in range(4)]

    def show() -> None:
        chosen = control.slider.value
        live.show(chosen)
        for part, canvas in zip(parts, canvases, strict=False):
            part.value = canvas.svg()
        words = stats(sweep.numbers(chosen)) + paragraph(sweep.verdict(chosen))
        parts[-1].value = f'<div style="max-width:{PANEL + 16}px">{words}</div>{SHORT_SCREENS}'

    def frame() -> Canvas:
        chosen, (scene, headline) = control.slider.value, still()
        scene.show(chosen)
        show_stats(headline, sweep.numbers(chosen))
        whole.say(sweep.verdict(chosen))
        return whole

    rows = widgets.VBox([widgets.HBox(parts[:2]), widgets.HBox(parts[2:])])
    view = View([control.widget, rows.add_class("aisearch-weights")], figure=frame)
    control.connect(view, sweep.add)
    view.watch(show, control.slider)
    return view


class WeightedRun(NamedTuple):
    """A search with one W. What it painted on the map is kept, and its trace is not."""

    result: Result
    layers: dict[str, Any]
    trouble: str  # why it has no answer


class Sweep:
    """One problem searched with each W. The curve needs them all at the outset."""

    def __init__(self, problem: Any, h: HeuristicLike, first: float, search: Any) -> None:
        require_problem(problem)
        self.problem, self.h, self.own = problem, as_heuristic(h, problem), search
        self.runs = {first: self.run(first, search)}
        # A student's function need take only the finite weights from 1 up.
        weights = [w for w in WEIGHTS if w >= 1] if search else [*WEIGHTS, math.inf]
        for weight in progress_bar("Trying each W", weights, delay=PATIENCE):
            if search and any(run.trouble for run in self.runs.values()):
                break
            self.add(weight)
        self.astar = self.run(1) if search else self.runs[1]
        # Uniform cost finds the optimum even if h overestimates.
        best = self.astar if self.h.admissible else self.run(0) if search else self.runs[0]
        self.optimum = best.result.cost if best.result else None

    def add(self, weight: float) -> None:
        if weight not in self.runs:
            self.runs = dict(sorted({**self.runs, weight: self.run(weight, self.own)}.items()))

    def run(self, weight: float, search: Any = None) -> WeightedRun:
        mapped, given = has_map(self.problem), (self.problem, self.h, weight)
        limit = None if mapped else MOST_EXPANDED
        if search:
            result = watch(search, *given, max_expanded=limit)
            trouble = getattr(result.trace, "fault", result.reason)
        else:
            result, stopped = attempt(weighted_astar, *given, trace=mapped, max_expanded=limit)
            trouble = "The search was stopped at its limit." * stopped
        layers = searched(result) if mapped else {}
        if mapped and not is_labelled(self.problem):  # a large map is quicker to paint by indices
            layers = {role: self.problem.map.indices(states) for role, states in layers.items()}
        result.trace = None
        return WeightedRun(result, layers, trouble)

    def title(self, weight: float) -> str:
        if self.own:
            return f"W = {weight_text(weight)}, {self.runs[weight].result.algorithm}"
        return f"W = {weight_text(weight)}, {NAMES.get(weight, 'weighted A*')}"

    def numbers(self, weight: float) -> dict[str, str]:
        result, astar = self.runs[weight].result, self.astar.result
        work = saving(result.expanded, astar.expanded, "state", "A*") if astar else {}
        return work | loss(result.cost, self.optimum) if result else {}

    def verdict(self, weight: float) -> str:
        result, _, trouble = self.runs[weight]
        if not result:
            return trouble or result.reason
        if self.h is ZERO:
            advice = " A map with no positions can use h=landmarks(route)." * has_map(self.problem)
            return f"h is zero here, so there is nothing for W to multiply.{advice}"
        f = {0: "g", 1: "g + h", math.inf: "h"}.get(weight, f"g + {weight_text(weight)}h")
        if self.optimum is None:
            why = "A* was stopped" if self.h.admissible else "h may overestimate"
            return f"f = {f}. The optimum is not known: {why}, and uniform cost takes too long."
        words = f"f = {f}. The optimum is {cost_text(self.optimum)}."
        if weight == math.inf:
            return f"{words} Greedy search guarantees no bound."
        bound = max(1, weight) * self.optimum
        words += f" An admissible h guarantees a cost of at most {cost_text(bound)}."
        if cheaper(bound, result.cost):
            faults = ["h is not admissible"] * (not self.h.admissible)
            faults += ["the search has a bug"] * bool(self.own)
            words += f" This path costs more, so {' or '.join(faults) or 'h is not admissible'}."
        return words


class WeightScene:
    """A*, the chosen search and the curve, on three canvases or all on one."""

    def __init__(self, sweep: Sweep, left: Canvas, right: Canvas, below: Canvas) -> None:
        self.sweep = sweep
        RunPanel(sweep, left).show("A*", sweep.astar)
        self.chosen = RunPanel(sweep, right)
        below.row()
        up = "extra cost, %" if sweep.optimum else "cost"
        self.curve = below.chart(CURVE, CURVE_HEIGHT, "states expanded (log scale)", up)
        self.curve.set_xscale("log")
        self._plotted = 0

    def show(self, weight: float) -> None:
        self.chosen.show(self.sweep.title(weight), self.sweep.runs[weight])
        if self._plotted != len(self.sweep.runs):
            self._plot()
        x, y = self._points.get(weight, (math.nan, math.nan))
        self._dot.set_data([x], [y])
        self._name.set_text(f"W = {weight_text(weight)}")

    def _plot(self) -> None:
        ax, runs, optimum = self.curve, self.sweep.runs, self.sweep.optimum
        self._plotted, self._points = len(runs), {}
        for weight, (result, _, _) in runs.items():
            if result:
                height = 100 * (result.cost / optimum - 1) if optimum else result.cost
                self._points[weight] = max(result.expanded, 1), float(height)
        xs, ys = np.array([*self._points.values()] or [(1, 0)]).T
        top, (width, _) = max(ys.max(), 1), room(ax)
        wipe(ax)
        ax.set(xlim=(xs.min() / 1.3, xs.max() * 1.3), ylim=(-0.07 * top, 1.25 * top))
        span = xs.max() / xs.min()
        _plain_log_ticks(
            ax.xaxis, (1, 2, 3, 4, 6, 8) if span < 6 else (1, 2, 5) if span < 100 else (1,)
        )
        ax.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        ax.plot(xs, ys, "o-", color=SERIES[0], lw=2.5, ms=5, visible=bool(self._points))
        taken: list[Any] = []
        for name, point in ((NAMES[w], p) for w, p in self._points.items() if w in NAMES):
            ax.plot(*point, "o", color=INK, markersize=7)
            half, (x, y) = measure(name) / 2, np.add(ax.transData.transform(point), (0, 16))
            x = np.clip(x, ax.bbox.x0 + half + 2, ax.bbox.x0 + width - half)
            while any(abs(x - x2) < half + other and abs(y - y2) < 13 for x2, y2, other in taken):
                y += 14  # above any name that is in the way
            taken.append((x, y, half))
            x, y = ax.transData.inverted().transform((x, y))
            write(ax, x, y, name, halo=True)
        (self._dot,) = ax.plot([], [], markersize=14, zorder=5, **marker_style("current"))
        ax.plot(1, 1, markersize=11, transform=ax.transAxes, **marker_style("current"))
        self._name = write(ax, 1 - 10 / width, 1, "", ha="right", bold=True)
        self._name.set_transform(ax.transAxes)


class RunPanel:
    """A search on its map. With no map to draw, it shows how h falls along the solution."""

    def __init__(self, sweep: Sweep, canvas: Canvas) -> None:
        self.sweep, self.drawing = sweep, None
        if has_map(sweep.problem):
            self.ax = canvas.panel(PANEL, PANEL_HEIGHT, "A*")
            self.drawing = route_drawing(self.ax, sweep.problem)
            canvas.key(ENDS | SEARCHED | {"path": "path"})
            return
        self.ax = canvas.chart(PANEL, CURVE_HEIGHT, "moves", "h along the solution", "A*")
        for run in sweep.runs.values():  # the same scales for all
            self.ax.update_datalim([(0, 0), (1, 1), *enumerate(self._heights(run))])
        (self._line,) = self.ax.plot([], [], color=LINE["path"], linewidth=2.5)
        self.ax.autoscale_view()

    def show(self, title: str, run: WeightedRun) -> None:
        result = run.result
        ending = "unfinished" if run.trouble else "no path"
        ending = f"cost {cost_text(result.cost)}" if result else ending
        entitle(self.ax, f"{title}: {result.expanded:,} expanded, {ending}")
        if self.drawing:  # the goal is neither waiting nor expanded
            self.drawing.show(run.layers | {"path": result.path[-1:]}, result.path)
        else:
            self._line.set_data(range(len(result.path)), self._heights(run))

    def _heights(self, run: WeightedRun) -> list[float]:
        return [float(self.sweep.h(state)) for state in run.result.path]


def plot_weights(
    problems: Iterable[Any], weights: Iterable[float] = (1, 1.25, 1.5, 2, 3, 5)
) -> Plot:
    """Work and cost against W, each as a multiple of A*'s: a thin line for each problem.

    >>> fig = plot_weights([examples.romania(start) for start in ("Arad", "Lugoj")])
    """
    if not isinstance(problems, Iterable) or not isinstance(weights, Iterable):
        raise ValueError("plot_weights takes a list of problems and a list of weights.")
    problems, weights, rows = list(problems), list(weights), []
    for problem in progress_bar("Solving", problems, delay=PATIENCE):
        astar, *others = (weighted_astar(problem, weight=weight) for weight in (1, *weights))
        if not 0 < astar.cost < math.inf:
            raise ValueError("Each problem needs a solution that costs more than zero.")
        rows.append([(run.expanded / astar.expanded, run.cost / astar.cost) for run in others])
    if not (rows and weights) or math.inf in weights:
        raise ValueError("plot_weights needs at least one problem, and finite weights.")
    order = np.argsort(weights)
    xs, ratios = np.array(weights, dtype=float)[order], np.array(rows, dtype=float)[:, order]
    fig, (work, cost) = figure(9, 3.4, columns=2)
    for ax, values, role in ((work, ratios[..., 0], "expanded"), (cost, ratios[..., 1], "path")):
        ax.plot(xs, values.T, color=LINE[role], alpha=0.25, linewidth=1)
        ax.plot(xs, np.median(values, axis=0), "o-", color=LINE[role], linewidth=3, label="median")
        ax.set_xlabel("W")
    work.axhline(1, color=MUTED, linestyle=":", label="A*")
    work.set(yscale="log", ylabel="states expanded ÷ A*'s (log scale)")
    _plain_log_ticks(work.yaxis, (1, 2, 5))
    cost.set_ylabel("cost ÷ A*'s")
    if all(as_heuristic(None, problem).admissible for problem in problems):
        cost.plot(xs, np.maximum(xs, 1), "--", color=LINE["bad"], label="guaranteed bound")
        cost.set_ylabel("cost ÷ optimum")
    for ax in (work, cost):
        ax.legend(edgecolor="none", framealpha=0.9, labelcolor=INK)
    return fig


def _plain_log_ticks(axis: Any, digits: tuple[int, ...]) -> None:
    axis.set_major_locator(LogLocator(subs=digits))
    axis.set_major_formatter("{x:,.9g}")
    axis.set_minor_locator(LogLocator(subs=()))
