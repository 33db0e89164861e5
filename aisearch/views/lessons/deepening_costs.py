"""What IDA* costs: its memory beside A*'s, the growth of its iterations, and a weight's savings."""

import math
import tracemalloc
from collections.abc import Callable, Iterable, Mapping
from itertools import cycle
from typing import Any

import ipywidgets as widgets
from matplotlib.ticker import StrMethodFormatter

from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.ida_star import ida_star
from aisearch.search.problem import Problem
from aisearch.search.result import Result, SearchLimitError
from aisearch.search.wording import number_text
from aisearch.views.display import View, controls_row
from aisearch.views.draw.figures import Plot, figure
from aisearch.views.draw.palette import INK, LINE, MUTED
from aisearch.views.markup import box, paragraph, row, stats, svg, text

WEIGHTS = (1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.75, 2, 2.5, 3, 4, 5, 7, 10)
MOST_SECONDS = 10  # for each weight
BAR_STEP, BAR_HEIGHT = 52, 110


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
        try:
            result: Any = search(*arguments, **options)
        except SearchLimitError as stopped:
            result = stopped.result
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
            ax.annotate(
                "stopped",
                (result.generated, size),
                (-12, 2),
                "data",
                "offset points",
                ha="right",
                color=INK,
            )
    ax.set(xlabel="nodes generated", ylabel="peak memory (MB)")
    ax.margins(0.05, 0.1)
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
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
                ax.annotate(
                    f"{count:,}", (bound, count), (0, 8), "data", "offset points", ha="center"
                )
    ax.set(xlabel="bound", ylabel="nodes generated in the iteration", yscale="log")
    ax.margins(0.06, 0.12)
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    if len(named) > 1:
        ax.legend(frameon=False)
    return fig


def wida_explorer(problem: Problem, h: HeuristicLike = None) -> View:
    """A slider for the weight of WIDA*: the nodes that it saves, and what the path then costs.

    >>> from aisearch import examples
    >>> view = wida_explorer(examples.romania())
    >>> view.control("W").value = 2
    >>> "450" in view.html()
    True
    """
    h = as_heuristic(h, problem)  # the same one for every weight
    try:
        results = {weight: ida_star(problem, h, weight, timeout=MOST_SECONDS) for weight in WEIGHTS}
    except SearchLimitError as stopped:
        raise ValueError(f"This problem is too hard for a slider. {stopped}") from None
    best = results[1]
    if not best.solved:
        raise ValueError(best.reason)
    slider = widgets.SelectionSlider(options=WEIGHTS, value=1, description="W")
    slider.layout.width, out = "560px", widgets.HTML()

    def frame(weight: float) -> str:
        result = results[weight]
        figures = {
            "nodes generated": f"{result.generated:,}",
            "iterations": len(result.iterations),
            "cost": number_text(result.cost),
            "optimum": number_text(best.cost),
            "guarantee, W × optimum": number_text(weight * best.cost),
        }
        saving, extra = best.generated / result.generated, result.cost / (best.cost or 1) - 1
        nodes = f"{saving:,.1f} times fewer" if saving >= 1 else f"{1 / saving:,.1f} times more"
        dearer = f"{max(float(extra), 0):.0%} costlier"
        words = f"W = {weight}: {nodes} nodes than IDA*, for a path {dearer}."
        plain = "W = 1 is plain IDA*, and its path is optimal."
        return (
            stats(figures)
            + row(_bars(results, weight))
            + paragraph(plain if weight == 1 else words)
        )

    view = View([controls_row(slider), out], still=lambda: frame(1.5))
    view.watch(lambda: setattr(out, "value", frame(slider.value)), slider)
    return view


def _bars(results: dict[float, Result], chosen: float) -> str:
    """Two bars for each weight: nodes above, cost below."""
    charts: list[tuple[str, str, list[float], Callable[[float], float]]] = [
        (
            "nodes generated (log scale)",
            "expanded",
            [r.generated for r in results.values()],
            math.log1p,
        ),
        ("cost of the path", "path", [r.cost for r in results.values()], float),
    ]
    parts, floor = [], 0
    for title, role, values, scale in charts:
        parts.append(text(14, floor + 18, title, 14, anchor="start", bold=True))
        floor += BAR_HEIGHT + 52
        for place, (weight, value) in enumerate(zip(results, values, strict=True)):
            x, height = 44 + place * BAR_STEP, BAR_HEIGHT * scale(value) / (scale(max(values)) or 1)
            parts.append(
                box(x, floor - height, 40, height, "current" if weight == chosen else role, 2)
            )
            parts.append(text(x + 20, floor - height - 9, _short(value), 12))
    parts.append(text(14, floor + 16, "W", 13, MUTED, "start"))
    for place, weight in enumerate(results):
        parts.append(text(64 + place * BAR_STEP, floor + 16, weight, bold=weight == chosen))
    return svg(
        48 + len(results) * BAR_STEP, floor + 32, "".join(parts), "Nodes and cost for each W"
    )


def _short(value: float) -> str:
    """
    >>> _short(15_300_442), _short(540_860), _short(57)
    ('15.3M', '541k', '57')
    """
    for unit, letter in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if value >= unit:
            return f"{number_text(float(f'{value / unit:.3g}'))}{letter}"
    return number_text(round(value, 1))
