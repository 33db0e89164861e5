"""Lesson 5: A* beside weighted A*, and the trade-off between them."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np

from aisearch import examples
from aisearch.search.best_first import weighted_astar
from aisearch.search.heuristic import ZERO, HeuristicLike, as_heuristic
from aisearch.search.problem import cheaper
from aisearch.search.result import Result
from aisearch.support.progress import progress_bar
from aisearch.support.validation import non_negative, require_problem
from aisearch.views.display import View, collector_paused
from aisearch.views.draw import routes
from aisearch.views.draw.canvas import Canvas, claim, entitle, marker_style, wipe, write
from aisearch.views.draw.figures import Plot, figure
from aisearch.views.draw.palette import INK, LINE, MUTED, SERIES
from aisearch.views.lessons import readouts
from aisearch.views.lessons.readouts import STATS_ROW, cost_text, loss, plain_ticks, saving
from aisearch.views.lessons.sweep import PATIENCE, Sweep, attempt, weight_text
from aisearch.watching.tracing import watch

WEIGHTS = (0, 1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.75, 2, 2.5, 3, 4, 5, 10)
NAMES = {0: "uniform cost", 1: "A*", math.inf: "greedy"}
MOST_EXPANDED = 10_000  # in a W's first try, besides one for each state of a map
PANEL, PANEL_HEIGHT, CURVE, CURVE_HEIGHT = 444, 300, 340, 196
# A projector has room for one map beside the curve. A*'s makes way, since it never changes.
LAYOUT = """<style>
.aisearch-weights { display: grid; grid-template-columns: auto auto; place-items: start;
  width: fit-content; background: white; border-radius: 6px; box-shadow: inset 0 0 0 1px silver }
.aisearch-weights > :last-child { grid-column: 1 / -1; margin-top: -12px }
@media (max-width: 600px) { .aisearch-weights { grid-template-columns: auto } }
@media (max-height: 560px) {
.jp-OutputArea-child:has(.aisearch-weights) > .jp-OutputPrompt { display: none }
.aisearch-weights { grid-template-columns: 460fr 356fr }
.aisearch-weights > :nth-child(1) { display: none }
.aisearch-weights > :nth-child(2) { grid-row: span 2; max-height: 301px }
.aisearch-weights text:not([style*="20px"]) { font-size: 13px !important } }
</style>"""


@collector_paused()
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
    require_problem(problem)
    canvas = TradeOff(problem, as_heuristic(h, problem), non_negative(weight, "weight"), search)
    page = widgets.HTML()

    def show(weight: float) -> None:
        canvas.show_weight(weight)
        parts = "".join(map(canvas.svg, [*canvas.axes, *canvas.legends]))
        page.value = f'{LAYOUT}<div class="aisearch-weights">{parts}</div>'

    return canvas.sweep.view(weight, show, page, figure=lambda: canvas)


class TradeOff(Canvas):
    """A* and the chosen search, over the curve of every W and what the chosen one gains."""

    def __init__(self, problem: Any, h: Any, first: float, own: Any) -> None:
        super().__init__(wraps=False)
        self.problem, self.h, self.own, self.mapped = problem, h, own, routes.has_map(problem)
        self.layers: dict[Result, Any] = {}  # what each search painted: its trace is too large
        self.exact = 1 if h.admissible else 0  # uniform cost is optimal even if h overestimates
        # A student's function need take only the finite weights from 1 up.
        weights: list[float] = [w for w in WEIGHTS if w >= 1] if own else [*WEIGHTS, math.inf]
        weights = [1] if h is ZERO else weights  # every W would give the same search
        self.sweep = Sweep(partial(self._search, own), [first, *weights])
        self.ours = Sweep(partial(self._search, None), [1, self.exact]) if own else self.sweep
        for weight in self.ours.stopped.keys() & {1, self.exact}:  # all else is measured by these
            self.ours.run(weight, 5)
        self.maps = self._add_map(), self._add_map()
        self.row()
        self.curve = self.chart(CURVE, CURVE_HEIGHT, "states expanded (log scale)", "cost")
        self.words, self._plotted = self.panel(CURVE, STATS_ROW), dict[float, Result]()
        keys = routes.route_keys(problem) | routes.SEARCHED if self.mapped else {}
        self.key(keys | {"path": "path", "current": "this W"})

    @property
    def optimum(self) -> float | None:
        best = self.ours.results[self.exact]
        return best.cost if best else None

    def show_weight(self, weight: float) -> None:
        result, astar = self.sweep.results[weight], self.ours.results[1]
        if self._plotted is not self.sweep.results:  # there has been a new search
            self._show_map(0, "A*", self.ours, 1)
            self._plot()
        name = result.algorithm if self.own else NAMES.get(weight, "weighted A*")
        self._show_map(1, f"W = {weight_text(weight)}, {name}", self.sweep, weight)
        self._dot.set_data(*np.transpose([self._point(result)]))
        work = saving(result.expanded, astar.expanded, "state", "A*") if astar else {}
        readouts.show_stats(self.words, work | loss(result.cost, self.optimum) if result else {})
        end = readouts.show_text(self.words, 0, STATS_ROW * bool(result), self._verdict(weight))
        claim(self.words, CURVE, max(end, STATS_ROW + 2 * readouts.TEXT_ROW) + 4)

    def _search(self, own: Any, weight: float, effort: float) -> tuple[Result, bool]:
        problem, mapped = self.problem, self.mapped
        limit = int(effort * MOST_EXPANDED) + (problem.map.size if mapped else 0)
        if own:
            result = watch(own, problem, self.h, weight, max_expanded=limit, timeout=5 * effort)
            stopped = bool(getattr(result.trace, "fault", result.reason))
        else:
            options = {"trace": mapped, "max_expanded": limit}
            result, stopped = attempt(weighted_astar, problem, self.h, weight, **options)
        layers, result.trace = routes.searched(result) if mapped else {}, None
        if mapped and not routes.is_labelled(problem):  # a large map is quicker to paint by indices
            layers = {role: problem.map.indices(states) for role, states in layers.items()}
        self.layers[result] = layers | {"path": result.path[-1:]}  # the goal is not waiting
        return result, stopped

    def _verdict(self, weight: float) -> str:
        result, optimum = self.sweep.results[weight], self.optimum
        if not result:
            return result.reason if self.own else self.sweep.failure(weight)
        if self.h is ZERO:
            advice = " A map with no positions can use h=landmarks(route)." * self.mapped
            return f"h is zero here, so there is nothing for W to multiply.{advice}"
        f = {0: "g", 1: "g + h", math.inf: "h"}.get(weight, f"g + {weight_text(weight)}h")
        if optimum is None:
            why = "A*" if self.h.admissible else "h may overestimate, and uniform cost"
            return f"f = {f}. The optimum is not known: {why} was stopped."
        words = f"f = {f}. The optimum is {cost_text(optimum)}."
        if weight == math.inf:
            return f"{words} Greedy search guarantees no bound."
        bound = max(1, weight) * optimum
        words += f" An admissible h guarantees a cost of at most {cost_text(bound)}."
        if cheaper(bound, result.cost):
            faults = ["h is not admissible"] * (not self.h.admissible)
            faults += ["the search has a bug"] * bool(self.own)
            words += f" This path costs more, so {' or '.join(faults) or 'h is not admissible'}."
        return words

    def _add_map(self) -> Any:
        """With no map to draw, a line shows how h falls along the solution."""
        if self.mapped:
            return routes.route_drawing(self.panel(PANEL, PANEL_HEIGHT, "A*"), self.problem)
        ax = self.chart(PANEL, CURVE_HEIGHT, "moves", "h along the solution", "A*")
        return ax.plot([], [], color=LINE["path"], linewidth=2.5)[0]

    def _show_map(self, side: int, title: str, sweep: Sweep, weight: float) -> None:
        result = sweep.results[weight]
        failure = "unfinished" if weight in sweep.stopped else "no path"
        ending = f"cost {cost_text(result.cost)}" if result else failure
        entitle(self.axes[side], f"{title}: {result.expanded:,} expanded, {ending}")
        if self.mapped:
            self.maps[side].show(self.layers[result], result.path)
        else:
            self.maps[side].set_data(range(len(result.path)), list(map(self.h, result.path)))

    def _point(self, result: Result) -> tuple[float, float]:
        height = 100 * (result.cost / self.optimum - 1) if self.optimum else result.cost
        return (max(result.expanded, 1), float(height)) if result else (math.nan, math.nan)

    def _plot(self) -> None:
        ax, self._plotted = self.curve, self.sweep.results
        points = {weight: self._point(run) for weight, run in self.sweep.results.items() if run}
        xs, ys = np.transpose([*points.values()] or [(1, math.nan)])
        span, top = xs.max() / xs.min(), max(1, ys.max())
        wipe(ax)
        ax.set(xscale="log", xlim=(xs.min() / 1.3 / span**0.2, xs.max() * 1.3))
        ax.set(ylabel="extra cost, %" if self.optimum else "cost", ylim=(-top / 5, 1.25 * top))
        plain_ticks(ax.xaxis)
        ax.plot(xs, ys, "o-", color=SERIES[0], linewidth=2.5, markersize=5)
        # Each name has a corner of its own, since the points may coincide.
        for weight, ha, rise in (0, "right", -0.11), (1, "left", 0.11), (math.inf, "right", 0.14):
            if point := points.get(weight):
                ax.plot(*point, "o", color=INK, markersize=7)
                write(ax, point[0], point[1] + rise * top, NAMES[weight], ha=ha, halo=True)
        (self._dot,) = ax.plot([], [], markersize=14, zorder=5, **marker_style("current"))
        if not self.mapped:  # the same scales for every solution
            longest = max(len(run.path) for run in self.layers)
            highest = max((self.h(state) for run in self.layers for state in run.path), default=0)
            for ax in self.axes[:2]:
                ax.set(xlim=(0, longest or 1), ylim=(0, 1.05 * float(highest) or 1))


@collector_paused()
def plot_weights(
    problems: Iterable[Any], weights: Iterable[float] = (1, 1.25, 1.5, 2, 3, 5)
) -> Plot:
    """Work and cost against W, each as a multiple of A*'s: a thin line for each problem.

    >>> fig = plot_weights([examples.romania(start) for start in ("Arad", "Lugoj")])
    """
    if not isinstance(problems, Iterable) or not isinstance(weights, Iterable):
        raise ValueError("plot_weights takes a list of problems and a list of weights.")
    problems, xs, rows = list(problems), sorted(non_negative(w, "weight") for w in weights), []
    if not (problems and xs) or math.inf in xs:
        raise ValueError("plot_weights needs at least one problem, and finite weights.")
    for problem in progress_bar("Solving", problems, delay=PATIENCE):
        runs = {weight: weighted_astar(problem, weight=weight) for weight in {1, *xs}}
        if not 0 < (astar := runs[1]).cost < math.inf:
            raise ValueError("Each problem needs a solution that costs more than zero.")
        rows.append([(runs[w].expanded / astar.expanded, runs[w].cost / astar.cost) for w in xs])
    fig, (work, cost) = figure(9, 3.4, columns=2)
    work.set(yscale="log", xlabel="W", ylabel="states expanded ÷ A*'s (log scale)")
    cost.set(xlabel="W", ylabel="cost ÷ A*'s")
    for ax, ys, role in zip(fig.axes, np.array(rows, float).T, ("expanded", "path"), strict=True):
        ax.plot(xs, ys, color=LINE[role], alpha=0.25, linewidth=1)[0].set_label("one problem")
        ax.plot(xs, np.median(ys, axis=1), "o-", color=LINE[role], linewidth=3, label="median")
    work.axhline(1, color=MUTED, linestyle=":", label="A*")
    plain_ticks(work.yaxis)
    if all(as_heuristic(None, problem).admissible for problem in problems):
        cost.plot(xs, np.maximum(xs, 1), "--", color=LINE["bad"], label="guaranteed bound")
        cost.set_ylabel("cost ÷ optimum")
    for ax in fig.axes:
        ax.legend(loc=(0, 1), ncols=3, frameon=False, handlelength=1.4, columnspacing=1)
    return fig
