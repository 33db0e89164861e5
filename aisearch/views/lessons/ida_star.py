"""Lesson 6: IDA*'s iterations, and what they cost in memory and in nodes."""

import math
import tracemalloc
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter

from aisearch.search.best_first import uniform_cost
from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.ida_star import ida_star
from aisearch.search.problem import Node, Problem, State, cheaper
from aisearch.search.result import Result
from aisearch.support.progress import progress_bar
from aisearch.support.wording import counted, number_text
from aisearch.views.display import View, controls_row
from aisearch.views.draw.canvas import Canvas, tile, wipe, write
from aisearch.views.draw.figures import Plot, figure
from aisearch.views.draw.grids import GridDrawing
from aisearch.views.draw.palette import INK, LINE, MUTED
from aisearch.views.draw.rasters import RasterDrawing
from aisearch.views.draw.routes import ENDS, has_map, route_drawing
from aisearch.views.lessons.readouts import STATS_ROW, show_stats
from aisearch.views.lessons.trade_offs import (
    PATIENCE,
    WeightControl,
    attempt,
    cost_text,
    loss,
    saving,
    tally,
    weight_text,
)
from aisearch.views.steps.player import Player
from aisearch.watching.tracing import WatchedTrace

MOST_EXPANDED = 20_000  # under a bound that the reader chooses
WEIGHTS = (1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.75, 2, 2.5, 3, 4, 5, 7, 10)
MOST_SECONDS = 3  # for each weight
WIDTH, BAR_HEIGHT = 780, 110


@dataclass
class Pass:
    """What one iteration did. Of a student's function, the bound and the cut-offs are unseen."""

    bound: float | None
    expanded: Counter[State] = field(default_factory=Counter)
    cut: dict[State, float] = field(default_factory=dict)  # the least f at which each was cut off
    goal: Node | None = None

    @property
    def next_bound(self) -> float:
        return min(self.cut.values(), default=math.inf)

    @property
    def path(self) -> list[State]:
        return [node.state for node in self.goal.lineage()] if self.goal else []

    def outcome(self, measure: str = "f") -> str:
        work = counted(self.expanded.total(), "expansion")
        if self.bound is None:
            return f"After {work}, the search began again."
        limit = "depth limit" if measure == "depth" else "bound"
        within = f"Within the {limit} {number_text(self.bound)}"
        if self.goal:
            return f"{within} the search reaches the goal, at cost {number_text(self.goal.g)}."
        if not self.cut:
            return f"{within} lies no goal, and nothing was cut off."
        return (
            f"{within} lies no goal. Finding that out took {work}. The next {limit} is "
            f"{number_text(self.next_bound)}, the least {measure} that was cut off."
        )


def passes(result: Result) -> list[Pass]:
    """The iterations of a traced search that deepens."""
    trace = result.trace if isinstance(result, Result) else None
    watched = isinstance(trace, WatchedTrace)
    if trace is None or not (watched or result.iterations):
        raise ValueError("This view needs the result of ida_star(..., trace=True), or of watch.")
    done: list[Pass] = []
    for step in trace.steps:
        if not done or step.bound != done[-1].bound or (watched and step.kind == "start"):
            done.append(Pass(step.bound))
        now, state = done[-1], step.node.state
        if step.kind == "expand" or (watched and step.kind == "duplicate"):
            now.expanded[state] += 1
        elif step.kind == "cutoff":
            now.cut[state] = min(step.node.f, now.cut.get(state, math.inf))
        elif step.kind == "goal":
            now.goal = step.node
    return done


def ida_contours(result: Result) -> View:
    """The iterations of IDA* or iterative deepening, one at a time, on a small grid or graph.

    The result is a traced one, or what `watch` gives for a function of your own.

    >>> from aisearch import examples
    >>> view = ida_contours(ida_star(examples.romania(), trace=True))
    >>> view.control("Iteration").value = 2
    >>> "next bound is 413" in view.html()
    True
    """
    done, canvas, out = passes(result), Canvas(), widgets.HTML()
    measure = "depth" if getattr(result.trace, "by_depth", False) else "f"
    ending = getattr(result.trace, "ending", result.reason)
    headline = canvas.panel(600, STATS_ROW)
    contours = Contours(canvas, result.problem, measure, cuts=bool(result.iterations))
    player = Player(len(done), "Iteration", interval=1200)
    work = [each.expanded.total() for each in done]
    player.reset(len(done), 1 + work.index(max(work)) if result else len(done))  # the most to see
    player.play.min = player.slider.min = 1

    def show() -> None:
        now = done[player.value - 1]
        numbers = {
            "state(s) expanded": len(now.expanded),
            "expansion(s)": now.expanded.total(),
            "in all so far": sum(work[: player.value]),
        }
        limit = "depth limit" if measure == "depth" else "bound"
        bound = {} if now.bound is None else {limit: number_text(now.bound)}
        show_stats(headline, bound | tally(numbers))
        contours.show(done[: player.value])
        canvas.say(ending if ending and now is done[-1] else now.outcome(measure), lines=2)
        out.value = canvas.svg()

    view = View([player.widget, out], figure=lambda: canvas)
    view.watch(show, player.slider)
    return view


def try_bounds(problem: Any, h: HeuristicLike = None) -> View:
    """One depth-first pass over a small graph or grid, under a bound that the reader chooses."""
    canvas, out = Canvas(), widgets.HTML()
    contours, estimate = Contours(canvas, problem), as_heuristic(h, problem)
    best = uniform_cost(problem)  # optimal whatever h is
    if not best.solved:
        raise ValueError(best.reason)
    low = math.ceil(min(estimate(problem.initial), best.cost))
    slider = widgets.IntSlider(low, low, 2 * math.ceil(best.cost), description="Bound")
    slider.layout.width = "560px"

    def raised(state: State) -> float:
        """The first bound is the start's h, so raising that sets it."""
        return slider.value if state == problem.initial else estimate(state)

    def show() -> None:
        result, stopped = attempt(ida_star, problem, raised, trace=True, max_expanded=MOST_EXPANDED)
        first, *later = passes(result)
        words = first.outcome()
        if stopped and not later:
            words = f"This iteration was stopped after {counted(result.expanded, 'expansion')}."
        if first.goal and cheaper(best.cost, first.goal.g):
            words += f" That is not the best, {number_text(best.cost)}: it only came first."
        contours.show([first])
        canvas.say(words, lines=2)
        out.value = canvas.svg()

    view = View(
        [controls_row(slider), out], figure=lambda: canvas, still_at=(low + slider.max) // 2
    )
    view.watch(show, slider)
    return view


class Contours:
    """The last of some iterations, on the map. On a grid, each leaves an outline."""

    def __init__(self, canvas: Canvas, route: Any, measure: str = "f", cuts: bool = True) -> None:
        canvas.row()
        ax, self.measure = canvas.panel(WIDTH, 440), measure
        drawing = route_drawing(ax, route) if has_map(route) else None
        if drawing is None or isinstance(drawing, RasterDrawing):
            raise ValueError("This view needs a small graph, or a grid of up to 36 × 65 cells.")
        self.drawing, self.ends = drawing, (route.initial, getattr(route, "goal", None))
        looks: Any = {"scalex": False, "scaley": False, "clip_on": False, "zorder": 2.5}
        (self._earlier,) = ax.plot([], [], color=LINE["frontier"], linewidth=2.5, **looks)
        (self._latest,) = ax.plot([], [], color=INK, linewidth=3.5, **looks)
        cut = {"dropped": "cut off"} if cuts else {}
        canvas.key(ENDS | {"expanded": "expanded"} | cut | {"path": "path"})

    def show(self, done: list[Pass]) -> None:
        now = done[-1]
        inside = {*now.expanded, *now.path}
        outside = {state: f for state, f in now.cut.items() if state not in inside}
        layers = {"dropped": list(outside), "expanded": list(now.expanded), "path": now.path}
        if not isinstance(self.drawing, GridDrawing):
            notes = {state: f"{self.measure}={number_text(f)}" for state, f in outside.items()}
            self.drawing.show(layers, now.path, notes)
            return
        notes = {cell: number_text(round(f, 1)) for cell, f in outside.items()}
        notes |= {cell: f"×{times}" for cell, times in now.expanded.items()}
        legible = self.drawing.side >= 26
        notes = {cell: note for cell, note in notes.items() if legible and cell not in self.ends}
        self.drawing.show(layers, () if notes else now.path, notes)
        self._earlier.set_data(*_outlines(done[:-1]))
        self._latest.set_data(*_outlines(done[-1:]))


def _outlines(done: list[Pass]) -> np.ndarray:
    """The xs and ys of each cell's side that only one expanded cell has. NaN lifts the pen."""
    edge: set[tuple[float, ...]] = set()
    for each in done:
        sides = Counter(
            side
            for y, x in each.expanded
            for d in (-0.5, 0.5)
            for side in [(x - 0.5, y + d, x + 0.5, y + d), (x + d, y - 0.5, x + d, y + 0.5)]
        )
        edge |= {side for side, count in sides.items() if count == 1}
    return np.reshape([(*side, math.nan, math.nan) for side in edge], (-1, 2)).T


def peak_memory(
    search: Callable[..., Result], *arguments: Any, **options: Any
) -> tuple[Result, float]:
    """Run a search. Return its result, even at a limit, and the most megabytes that it held.

    >>> from aisearch import astar, examples
    >>> result, megabytes = peak_memory(astar, examples.eight_puzzle())
    >>> result.cost, megabytes < 1
    (5, True)
    """
    if not callable(search):
        raise ValueError(f"peak_memory needs a search, such as astar, not {search!r}.")
    tracemalloc.start()
    try:
        result, _ = attempt(search, *arguments, **options)
        return result, tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def plot_memory(runs: Iterable[tuple[Result, float]]) -> Plot:
    """Megabytes against nodes generated, for results of `peak_memory`. A cross marks a failure."""
    runs = list(runs) if isinstance(runs, Iterable) else []
    if not runs or not all(isinstance(run, tuple) and len(run) == 2 for run in runs):
        raise ValueError("plot_memory needs a list of what peak_memory returns.")
    fig, ax = figure(7.2)
    for name in dict.fromkeys(result.algorithm for result, _ in runs):
        points = sorted((r.generated, size) for r, size in runs if r.algorithm == name)
        ax.plot(*zip(*points, strict=True), "o-", label=name)
    for result, size in runs:
        if not result.solved:
            ax.plot(result.generated, size, "X", color=LINE["bad"], markersize=13)
            _label(ax, "stopped", result.generated, size, (-12, 2), "right")
    ax.set(xlabel="nodes generated", ylabel="peak memory (MB)")
    ax.margins(0.05, 0.1)
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.legend(frameon=False, loc="upper left")
    return fig


def plot_iterations(results: Result | Mapping[str, Result]) -> Plot:
    """The nodes generated in each iteration of IDA*, for a result or a dict of named ones."""
    named = results if isinstance(results, Mapping) else {"": results}
    if not named or not all(getattr(result, "iterations", None) for result in named.values()):
        raise ValueError("plot_iterations needs results of ida_star.")
    fig, ax = figure(7.2)
    for (name, result), marker in zip(named.items(), cycle("os^Dv<")):
        bounds, _, nodes = zip(*result.iterations, strict=True)
        ax.plot(bounds, nodes, marker=marker, markersize=7 if len(nodes) < 30 else 2.5, label=name)
        if len(named) == 1 and len(nodes) <= 12:
            ax.set_xticks([float(bound) for bound in bounds])
            for bound, count in zip(bounds, nodes, strict=True):
                _label(ax, f"{count:,}", bound, count, (0, 8))
    ax.set(xlabel="bound", ylabel="nodes generated in the iteration", yscale="log")
    ax.margins(0.06, 0.12)
    ax.yaxis.set_major_formatter("{x:,.0f}")
    if len(named) > 1:
        ax.legend(frameon=False)
    return fig


def _label(ax: Axes, words: str, x: float, y: float, shift: Any, ha: str = "center") -> None:
    ax.annotate(words, (x, y), shift, textcoords="offset points", ha=ha, color=INK)


def wida_explorer(problem: Problem, h: HeuristicLike = None) -> View:
    """A slider for the weight of WIDA*: the nodes that it saves, and what the path then costs.

    A weight that needs more than three seconds is marked as stopped.

    >>> from aisearch import examples
    >>> view = wida_explorer(examples.romania())
    >>> view.control("W").value = 2
    >>> "450" in view.html()
    True
    """
    estimate = as_heuristic(h, problem)  # the same one for every weight
    results: dict[float, Result] = {}

    def add(weight: float) -> None:
        result, stopped = attempt(ida_star, problem, estimate, weight, timeout=MOST_SECONDS)
        if not (result or stopped):
            raise ValueError(result.reason)
        results[weight] = result

    for weight in progress_bar("Trying each W", WEIGHTS, delay=PATIENCE):
        add(weight)
    plain, control = results[1], WeightControl(WEIGHTS, 1.5)
    optimum = plain.cost if plain and estimate.admissible else None
    canvas, out = Canvas(), widgets.HTML()
    headline = canvas.panel(WIDTH, STATS_ROW)
    nodes = canvas.panel(WIDTH, BAR_HEIGHT + 44, "nodes generated (log scale)", headline)
    costs = canvas.panel(WIDTH, BAR_HEIGHT + 44, "cost of the path", headline)

    def show() -> None:
        weight = control.slider.value
        result, name = results[weight], f"W = {weight_text(weight)}"
        numbers = tally({"node(s)": result.generated, "iteration(s)": len(result.iterations)})
        words = f"{name} is plain IDA*." if weight == 1 else f"WIDA* with {name}."
        if result:
            numbers |= {"cost": cost_text(result.cost)} | loss(result.cost, optimum)
        else:
            words += f" It was stopped after {MOST_SECONDS} seconds, with no solution yet."
        if result and plain and weight != 1:
            numbers |= saving(result.generated, plain.generated, "node", "IDA*")
        if result and optimum is not None:
            words += f" The optimum is {cost_text(optimum)}, so the cost is at most "
            words += f"{cost_text(max(1, weight) * optimum)}."
        show_stats(headline, numbers)
        _draw_bars(nodes, results, weight, "expanded", _nodes_bar)
        _draw_bars(costs, results, weight, "path", _cost_bar)
        canvas.say(words)
        out.value = canvas.svg()

    view = View([control.widget, out], figure=lambda: canvas)
    control.connect(view, add)
    view.watch(show, control.slider)
    return view


def _nodes_bar(result: Result) -> tuple[float, str]:
    return math.log1p(result.generated), EngFormatter(sep="")(float(f"{result.generated:.3g}"))


def _cost_bar(result: Result) -> tuple[float, str]:
    return (float(result.cost), cost_text(result.cost)) if result else (0, "")


def _draw_bars(ax: Axes, runs: dict[float, Result], chosen: float, role: str, bar: Any) -> None:
    """For each weight, the height and the words that `bar` gives. A stopped search is grey."""
    step, floor = (WIDTH - 24) / len(runs), BAR_HEIGHT + 20
    tallest = max(bar(result)[0] for result in runs.values()) or 1
    wipe(ax)
    write(ax, 0, floor + 12, "W", colour=MUTED, ha="left")
    for place, (weight, result) in enumerate(sorted(runs.items())):
        x, (size, words) = 24 + (place + 0.5) * step, bar(result)
        height = max(5, BAR_HEIGHT * size / tallest)
        colour = "current" if weight == chosen else role if result else "dropped"
        tile(ax, x - 0.4 * step, floor - height, 0.8 * step, height, colour, 2)
        write(ax, x, floor - height - 9, words if result else "stopped", 12)
        write(ax, x, floor + 12, number_text(weight))
