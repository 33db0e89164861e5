"""Lesson 4: four ways to see how good a heuristic is."""

import math
import random
from collections.abc import Iterable
from itertools import accumulate, pairwise
from statistics import mean
from types import SimpleNamespace
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from aisearch.heuristics.auditing import audit
from aisearch.heuristics.measuring import estimates, exceeds
from aisearch.heuristics.space import StateSpace, whole_space
from aisearch.search.best_first import astar
from aisearch.search.heuristic import Heuristic, HeuristicLike, as_heuristic
from aisearch.search.problem import Problem, State
from aisearch.search.result import NO_PATH, SearchLimitError
from aisearch.support.progress import progress_bar
from aisearch.support.successors import checked_successors
from aisearch.support.validation import whole_number
from aisearch.support.wording import counted, label, number_text
from aisearch.views.draw.canvas import WIDTH, Canvas
from aisearch.views.draw.figures import Plot, figure
from aisearch.views.draw.palette import FILL, LINE, MUTED, SERIES
from aisearch.views.draw.routes import ENDS, has_map, is_labelled, route_drawing
from aisearch.views.markup import Picture, shorten

MARKERS = "os^Dv<"  # so that no curve is told by its colour alone
BINS = 60
NAMED_STATES = 12
MOST_DEPTHS = 16
MOST_EXPANDED = 30_000


def plot_h_against_h_star(problem: Problem, *heuristics: HeuristicLike) -> Plot:
    """A dot for each pair (h*, h), larger where more states have it. Dead ends are left out.

    An admissible heuristic has no dot above the diagonal.
    """
    named = _named(problem, heuristics)
    fig, axes = figure(min(3.3 * len(named) + 1, 10), 3.7, len(named))
    reports = [audit(problem, h) for h in named.values()]
    shown = [r.space.exact & (r.space.h_star < math.inf) & (r.values < math.inf) for r in reports]
    points = [
        np.column_stack([r.space.h_star, r.values])[keep].astype(float)
        for r, keep in zip(reports, shown, strict=True)
    ]
    top = max(xy.max(initial=0) for xy in points) or 1
    for ax, name, report, keep, xy in zip(
        np.ravel(axes), named, reports, shown, points, strict=True
    ):
        too_high = np.isin(np.flatnonzero(keep), report.overestimates.numbers)
        ax.fill_between([0, 2 * top], [0, 2 * top], 2 * top, color=FILL["bad"], alpha=0.3, lw=0)
        ax.axline((0, 0), slope=1, color=MUTED, linewidth=1)
        ax.text(0.03 * top, top, "overestimates", color=LINE["bad"], va="top")
        for chosen, colour in [(~too_high, SERIES[0]), (too_high, LINE["bad"])]:
            dots, counts = _gathered(xy[chosen], top / BINS)
            ax.scatter(*dots.T, s=9 + 30 * np.sqrt(counts / counts.max(initial=1)), c=colour, lw=0)
        part = "" if report.exhaustive else " (a part of the space)"
        ax.set(xlim=(-0.03 * top, 1.05 * top), ylim=(-0.03 * top, 1.05 * top), xlabel="h*" + part)
        ax.set(ylabel="h")
        ax.title.set_text(f"{name}\nmean h/h* = {report.mean_ratio:.2f}")
    return fig


def plot_f_along_path(
    problem: Problem, *heuristics: HeuristicLike, path: list[State] | None = None
) -> Plot:
    """f = g + h at each state of `path`, by default a cheapest one. A huge space needs it given.

    Under a consistent heuristic f never falls. Under an admissible one it stays at or below C*.
    """
    named, level = _named(problem, heuristics), "C*" if path is None else "the path's cost"
    if not isinstance(path, Iterable | None):
        raise ValueError("path must be a list of states, such as a result's path.")
    path = _cheapest_path(problem) if path is None else list(path)
    g = list(accumulate((_step_cost(problem, *edge) for edge in pairwise(path)), initial=0))
    fig, ax = figure(7.4)
    ax.axhline(float(g[-1]), color=MUTED, linestyle="--", label=f"{level} = {number_text(g[-1])}")
    falls: list[tuple[float, float]] = []
    for (name, h), marker in zip(named.items(), MARKERS, strict=False):
        f = estimates(h, problem, path, exact=False).astype(float) + np.array(g, dtype=float)
        ax.plot(f, marker=marker, markevery=len(path) // 40 + 1, label=name if heuristics else "f")
        for at in np.flatnonzero(exceeds(f[:-1], f[1:])).tolist():
            falls += [(at, f[at]), (at + 1, f[at + 1]), (math.nan, math.nan)]
    if falls:
        ax.plot(*np.transpose(falls), color=FILL["bad"], linewidth=10, zorder=1.8, label="f falls")
    names = [label(problem, state) for state in path[: NAMED_STATES + 1]]
    if len(path) <= NAMED_STATES and sum(map(len, names)) < 60:
        ax.set_xticks(range(len(path)), names, parse_math=False)
    else:
        ax.set_xlabel("moves along the path")
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_ylabel("f = g + h")
    _key(fig)
    return fig


def plot_states_below(problem: Problem, *heuristics: HeuristicLike) -> Picture:
    """The states with f below C* under each heuristic: on the map, or else counted by their g."""
    space = whole_space(problem)
    g = space.g_star(problem.initial)
    found = {name: _below(problem, space, g, h) for name, h in _named(problem, heuristics).items()}
    found = {f"{name}: {counted(len(below), 'state')}": below for name, below in found.items()}
    if has_map(problem):
        canvas, abreast = Canvas(), 2 if is_labelled(problem) or len(found) < 3 else 3
        for title, below in found.items():
            ax = canvas.panel(WIDTH // abreast - 14, 340, title)
            route_drawing(ax, problem).show({"expanded": [space.states[n] for n in below]})
        canvas.key(ENDS | {"expanded": "f < C*"})
        return Picture(canvas)
    fig, ax = figure(7.4)
    for (name, below), marker in zip(found.items(), MARKERS, strict=False):
        dots, counts = _gathered(g[below, None].astype(float), float(g.max() or 1) / BINS)
        ax.plot(dots, counts, marker=marker, label=name)
    ax.set(xlabel="g, the cost from the start", ylabel="states with f < C*")
    _count_on_log_scale(ax)
    _key(fig)
    return Picture(fig)


def plot_nodes_against_depth(
    problem: Problem, *heuristics: HeuristicLike, starts: int = 10, seed: int = 0
) -> Plot:
    """The states that A* expands, averaged over random starts at each true distance h*.

    A curve ends where one search passes 30,000 expansions.
    """
    starts, rng = whole_number(starts, "starts", 1), random.Random(whole_number(seed, "seed"))
    named, space = _named(problem, heuristics), whole_space(problem)
    live = np.flatnonzero((space.h_star > 0) & (space.h_star < math.inf))
    if not len(live):
        raise ValueError("No state of this problem is away from a goal and able to reach one.")
    h_star = space.h_star[live].astype(float)
    bands = np.ceil(h_star / _band_width(h_star))
    groups = [live[bands == band].tolist() for band in np.unique(bands)]
    samples = [rng.sample(group, min(starts, len(group))) for group in groups]
    depths = [float(np.mean(space.h_star[sample])) for sample in samples]
    fig, ax = figure(7.4)
    with progress_bar("Searching", unit=" states") as bar:
        for (name, h), marker in zip(named.items(), MARKERS, strict=False):
            work = []
            try:
                for sample in samples:
                    work.append(mean(_expanded(problem, space.states[n], h, bar) for n in sample))
            except SearchLimitError:
                name += " (stopped)"
            ax.plot(depths[: len(work)], work, marker=marker, label=name)
    ax.set(xlabel="h*, the depth of the solution", ylabel="states expanded by A*")
    _count_on_log_scale(ax)
    _key(fig)
    return fig


def _named(problem: Problem, heuristics: tuple[HeuristicLike, ...]) -> dict[str, Heuristic]:
    if len(heuristics) > len(MARKERS):
        raise ValueError(f"A plot takes up to {len(MARKERS)} heuristics, not {len(heuristics)}.")
    given = [as_heuristic(h, problem) for h in heuristics or (None,)]
    names = [shorten(h.name, 36) for h in given]
    if len(set(names)) < len(names):
        names = [f"{number}. {name}" for number, name in enumerate(names, 1)]
    return dict(zip(names, given, strict=True))


def _gathered(points: np.ndarray, side: float) -> tuple[np.ndarray, np.ndarray]:
    """One of the points in each square of this side, and how many are there."""
    squares = np.round(points / side) @ (2.0 * BINS) ** np.arange(points.shape[1])
    _, firsts, counts = np.unique(squares, return_index=True, return_counts=True)
    return points[firsts], counts


def _band_width(depths: np.ndarray) -> float:
    width = depths.max() / MOST_DEPTHS
    return math.ceil(width) if (depths % 1 == 0).all() else width


def _cheapest_path(problem: Problem) -> list[State]:
    """By the true costs, since no heuristic on show can be trusted to find it."""
    space = whole_space(problem)
    path = astar(problem, lambda state: space.h_star[space.index[state]]).path
    if not path:
        raise ValueError(NO_PATH)
    return path


def _step_cost(problem: Problem, state: State, child: State) -> float:
    costs = [cost for _, other, cost in checked_successors(problem)(state) if other == child]
    if not costs:
        raise ValueError(f"No move leads from {label(problem, state)} to {label(problem, child)}.")
    return min(costs)


def _below(problem: Problem, space: StateSpace, g: np.ndarray, h: Heuristic) -> np.ndarray:
    f = g + estimates(h, problem, space.states, exact=g.dtype == object)
    best = np.full(len(f), space.h_star[space.index[problem.initial]], dtype=f.dtype)
    return np.flatnonzero(exceeds(best, f))


def _expanded(problem: Problem, start: State, h: Heuristic, bar: Any) -> int:
    moved = SimpleNamespace(initial=start, is_goal=problem.is_goal, successors=problem.successors)
    expanded = astar(moved, h, max_expanded=MOST_EXPANDED).expanded
    bar.update(expanded)
    return expanded


def _count_on_log_scale(ax: Any) -> None:
    ax.set_ylim(0.8, max(ax.get_ylim()[1] * 1.4, 11))
    ax.set_yscale("log")
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.tick_params(which="minor", labelleft=False)
    ax.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10], integer=True))


def _key(fig: Plot) -> None:
    lines = fig.axes[0].get_lines()
    names = [str(line.get_label()) for line in lines]
    for words in fig.legend(lines, names, loc="outside right upper", frameon=False).get_texts():
        words.set_parse_math(False)
