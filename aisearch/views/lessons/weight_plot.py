"""What W buys and what it costs, over many problems."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.ticker import LogLocator

from aisearch.search.best_first import weighted_astar
from aisearch.search.progress import progress_bar
from aisearch.views.draw.figures import Plot, figure
from aisearch.views.draw.palette import INK, LINE, MUTED


def plot_weights(
    problems: Iterable[Any], weights: Iterable[float] = (1, 1.25, 1.5, 2, 3, 5)
) -> Plot:
    """Work and cost against W, each as a multiple of A*'s: a thin line for each problem.

    >>> from aisearch import examples
    >>> fig = plot_weights([examples.romania(start) for start in ("Arad", "Lugoj")])
    """
    if not isinstance(problems, Iterable) or not isinstance(weights, Iterable):
        raise ValueError("plot_weights takes a list of problems and a list of weights.")
    weights, rows = list(weights), []
    for problem in progress_bar("Solving", list(problems)):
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
    work.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    work.yaxis.set_major_formatter("{x:g}")
    work.yaxis.set_minor_formatter("")
    cost.plot(xs, np.maximum(xs, 1), "--", color=LINE["bad"], label="guaranteed bound")
    cost.set_ylabel("cost ÷ optimum")
    for ax in (work, cost):
        ax.legend(frameon=False, labelcolor=INK)
    return fig
