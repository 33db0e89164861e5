"""Lesson 6: IDA*'s iterations, and what they cost in memory and in nodes."""

import math
import tracemalloc
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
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
from aisearch.support.wording import counted, number_text
from aisearch.views.display import View, collector_paused, controls_row
from aisearch.views.draw.canvas import Canvas, tile, wipe, write
from aisearch.views.draw.figures import Plot
from aisearch.views.draw.grids import GridDrawing
from aisearch.views.draw.palette import LINE
from aisearch.views.draw.rasters import RasterDrawing
from aisearch.views.draw.routes import has_map, route_drawing, route_keys
from aisearch.views.lessons import readouts
from aisearch.views.lessons.readouts import STATS_ROW, cost_text, line_chart, show_stats
from aisearch.views.lessons.sweep import Sweep, attempt, weight_text
from aisearch.views.steps.player import Player
from aisearch.views.steps.replay import trace_of
from aisearch.watching.tracing import WatchedTrace

MOST_EXPANDED = 20_000  # under a bound that the reader chooses
WEIGHTS = (1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.75, 2, 2.5, 3, 4, 5, 7, 10)
# A W's first try. Compiled code meets the first limit, and plain Python the second.
FIRST_EXPANSIONS, FIRST_SECONDS = 2_000_000, 0.15
WIDTH, BAR_HEIGHT = 780, 110
CONTOURS = {"frontier": "earlier contours", "current": "this contour"}


@dataclass
class Pass:
    """What one iteration did. Of a student's function, the bound and the cut-offs are unseen."""

    bound: float | None
    expanded: Counter[State] = field(default_factory=Counter)
    cut: dict[State, float] = field(default_factory=dict)  # the least f at which each was cut off
    goal: Node | None = None

    def outcome(self, limit: str = "bound", measure: str = "f") -> str:
        work = counted(self.expanded.total(), "expansion")
        if self.bound is None:
            return f"After {work}, the search began again."
        within = f"Within the {limit} {number_text(self.bound)}"
        if self.goal:
            return f"{within} the search reaches the goal, at cost {number_text(self.goal.g)}."
        if not self.cut:
            return f"{within} lies no goal, and nothing was cut off."
        return (
            f"{within} lies no goal. Finding that out took {work}. The next {limit} is "
            f"{number_text(min(self.cut.values()))}, the least {measure} that was cut off."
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


class Contours(Canvas):
    """The last of some iterations, in numbers and on the map. On a grid, each leaves an outline."""

    def __init__(self, route: Any, by_depth: bool = False, cuts: bool = True) -> None:
        super().__init__()
        self.terms = ("depth limit", "depth") if by_depth else ("bound", "f")
        self.headline = self.panel(600, STATS_ROW)
        ax = self.panel(WIDTH, 440, under=self.headline)
        drawing = route_drawing(ax, route) if has_map(route) else None
        if drawing is None or isinstance(drawing, RasterDrawing):
            raise ValueError("This view needs a small graph, or a grid of up to 36 × 65 cells.")
        self.drawing, self.ends = drawing, (route.initial, getattr(route, "goal", None))
        looks: Any = {"scalex": False, "scaley": False, "clip_on": False, "zorder": 2.5}
        (self._earlier,) = ax.plot([], [], color=LINE["frontier"], linewidth=2.5, **looks)
        (self._latest,) = ax.plot([], [], color=LINE["current"], linewidth=3.5, **looks)
        keys = {"expanded": "expanded", **({"dropped": "cut off"} if cuts else {}), "path": "path"}
        outlines = CONTOURS if isinstance(drawing, GridDrawing) else {}
        self.key(route_keys(route) | keys | outlines, lines=["path", *CONTOURS])

    def show_last(self, done: list[Pass], words: str) -> None:
        now, (limit, measure) = done[-1], self.terms
        numbers = {"state(s) expanded": len(now.expanded), "expansion(s)": now.expanded.total()}
        if len(done) > 1:
            numbers["in all so far"] = sum(each.expanded.total() for each in done)
        bound = {} if now.bound is None else {limit: number_text(now.bound)}
        show_stats(self.headline, bound | numbers)
        self.say(words, lines=2)
        path = [node.state for node in now.goal.lineage()] if now.goal else []
        outside = {state: now.cut[state] for state in now.cut.keys() - {*now.expanded, *path}}
        layers = {"dropped": list(outside), "expanded": list(now.expanded), "path": path}
        if not isinstance(self.drawing, GridDrawing):
            notes = {state: f"{measure}={number_text(f)}" for state, f in outside.items()}
            self.drawing.show(layers, path, notes)
            return
        notes = {cell: number_text(round(f, 1)) for cell, f in outside.items()}
        notes |= {cell: f"×{times}" for cell, times in now.expanded.items()}
        legible = self.drawing.side >= 26
        notes = {cell: note for cell, note in notes.items() if legible and cell not in self.ends}
        self.drawing.show(layers, () if notes else path, notes)
        self._earlier.set_data(*_outlines(done[:-1]))
        self._latest.set_data(*_outlines(done[-1:]))


def _outlines(done: list[Pass]) -> np.ndarray:
    """The xs and ys of each cell's side that only one expanded cell has. NaN lifts the pen."""
    edge: set[tuple[float, ...]] = set()
    for each in done:
        sides: set[tuple[float, ...]] = set()
        for (y, x), d in product(each.expanded, (-0.5, 0.5)):
            sides ^= {(x - 0.5, y + d, x + 0.5, y + d), (x + d, y - 0.5, x + d, y + 0.5)}
        edge |= sides
    return np.reshape([(*side, math.nan, math.nan) for side in edge], (-1, 2)).T


def ida_contours(result: Result) -> View:
    """The iterations of IDA* or iterative deepening, one at a time, on a small grid or graph.

    The result is a traced one, or what `watch` gives for a function of your own.

    >>> from aisearch import examples
    >>> view = ida_contours(ida_star(examples.romania(), trace=True))
    >>> view.control("Iteration").value = 2
    >>> "next bound is 413" in view.html()
    True
    """
    done, ending = passes(result), getattr(result.trace, "ending", result.reason)
    canvas = Contours(result.problem, trace_of(result).by_depth, cuts=bool(result.iterations))
    player, work = Player(0, "Iteration", interval=1200), [each.expanded.total() for each in done]
    player.reset(len(done), 1 + work.index(max(work)) if result else len(done))  # the most to see
    player.play.min = player.slider.min = 1

    def show() -> None:
        now = done[player.value - 1]
        words = ending if ending and now is done[-1] else now.outcome(*canvas.terms)
        canvas.show_last(done[: player.value], words)

    view = View([player.widget, canvas])
    view.watch(show, player.slider)
    return view


def try_bounds(problem: Any, h: HeuristicLike = None) -> View:
    """One depth-first pass over a small graph or grid, under a bound that the reader chooses."""
    canvas, estimate = Contours(problem), as_heuristic(h, problem)
    best = uniform_cost(problem)  # optimal whatever h is
    if not best.solved:
        raise ValueError(best.reason)
    low, high = math.ceil(min(estimate(problem.initial), best.cost)), 2 * math.ceil(best.cost)
    slider = widgets.IntSlider(low, low, high, description="Bound", layout={"width": "560px"})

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
        canvas.show_last([first], words)

    view = View([controls_row(slider), canvas], still_at=(low + high) // 2)
    view.watch(show, slider)
    return view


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
    names = [result.algorithm for result, _ in runs]
    curves = {n: sorted((r.generated, size) for r, size in runs if r.algorithm == n) for n in names}
    ax = line_chart(curves, "nodes generated", "peak memory (MB)")
    if stops := [(result.generated, size) for result, size in runs if not result]:
        ax.plot(*np.transpose(stops), "X", color=LINE["bad"], markersize=13, label="stopped")
    return readouts.with_legend(ax)


def plot_iterations(results: Result | Mapping[str, Result]) -> Plot:
    """The nodes generated in each iteration of IDA*, for a result or a dict of named ones."""
    named = results if isinstance(results, Mapping) else {"": results}
    if not named or not all(getattr(result, "iterations", None) for result in named.values()):
        raise ValueError("plot_iterations needs results of ida_star.")
    curves = {name: [(i.bound, i.generated) for i in r.iterations] for name, r in named.items()}
    ax: Any = line_chart(curves, "bound", "nodes generated in the iteration", log=True)
    if len(curves) > 1:
        return readouts.with_legend(ax)
    if len(points := curves.popitem()[1]) <= 12:
        ax.set_xticks([float(x) for x, _ in points], [number_text(x) for x, _ in points])
        for point in points:
            ax.annotate(f"{point[1]:,}", point, (0, 8), textcoords="offset points", ha="center")
    return ax.figure


@collector_paused()
def wida_explorer(problem: Problem, h: HeuristicLike = None) -> View:
    """A slider for the weight of WIDA*: the nodes that it saves, and what the path then costs.

    A weight that needs more than a moment is marked as stopped. A button searches it for longer.

    >>> from aisearch import examples
    >>> view = wida_explorer(examples.romania())
    """
    estimate = as_heuristic(h, problem)  # the same one for every weight

    def search(weight: float, effort: float) -> tuple[Result, bool]:
        limits = {"max_expanded": int(effort * FIRST_EXPANSIONS), "timeout": effort * FIRST_SECONDS}
        result, stopped = attempt(ida_star, problem, estimate, weight, **limits)
        if not (result or stopped):
            raise ValueError(result.reason)
        return result, stopped

    sweep, canvas = Sweep(search, WEIGHTS), Canvas()
    headline = canvas.panel(WIDTH, STATS_ROW)
    nodes = canvas.panel(WIDTH, BAR_HEIGHT + 44, "nodes generated (log scale)", headline)
    costs = canvas.panel(WIDTH, BAR_HEIGHT + 44, "cost of the path", headline)
    canvas.key({"current": "this W", "expanded": "nodes", "path": "cost", "dropped": "stopped"}, ())

    def show(weight: float) -> None:
        result, plain = sweep.results[weight], sweep.results[1]
        optimum = plain.cost if plain and estimate.admissible else None
        numbers: Any = {"node(s)": result.generated, "iteration(s)": len(result.iterations)}
        words = "W = 1 is plain IDA*." if weight == 1 else f"WIDA* with W = {weight_text(weight)}."
        if result:
            numbers |= {"cost": cost_text(result.cost)} | readouts.loss(result.cost, optimum)
        else:
            words += f" {sweep.failure(weight)}"
        if result and plain and weight != 1:
            numbers |= readouts.saving(result.generated, plain.generated, "node", "IDA*")
        if result and optimum is not None:
            bound = cost_text(max(1, weight) * optimum)
            words += f" The optimum is {cost_text(optimum)}, so the cost is at most {bound}."
        canvas.say(words)
        show_stats(headline, numbers)
        _draw_bars(nodes, sweep, weight, "expanded", _nodes_bar)
        _draw_bars(costs, sweep, weight, "path", lambda run: (run.cost, cost_text(run.cost)))

    return sweep.view(1.5, show, canvas)


def _nodes_bar(result: Result) -> tuple[float, str]:
    return math.log1p(result.generated), EngFormatter(sep="")(float(f"{result.generated:.3g}"))


def _draw_bars(ax: Axes, sweep: Sweep, chosen: float, role: str, bar: Any) -> None:
    """For each weight, the height and the words that `bar` gives. A stopped search has neither."""
    bars = {w: bar(result) if result else (0, "stopped") for w, result in sweep.results.items()}
    step, floor = (WIDTH - 24) / len(bars), BAR_HEIGHT + 20
    tallest = max(size for size, _ in bars.values()) or 1
    wipe(ax)
    write(ax, 0, floor + 12, "W", ha="left")
    for place, (weight, (size, words)) in enumerate(bars.items()):
        x, height = 24 + (place + 0.5) * step, max(5, BAR_HEIGHT * float(size / tallest))
        colour = "current" if weight == chosen else "dropped" if weight in sweep.stopped else role
        tile(ax, x - 0.4 * step, floor - height, 0.8 * step, height, colour, 2)
        write(ax, x, floor - height - 9, words, 12)
        write(ax, x, floor + 12, number_text(weight))
