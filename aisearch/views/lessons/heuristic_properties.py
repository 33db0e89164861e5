"""Lesson 4: values of h to drag, the proof on a live frontier, rules to drop, and four plots."""

import math
import random
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, pairwise
from statistics import mean
from types import SimpleNamespace
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.auditing import audit
from aisearch.heuristics.measuring import estimates, exceeds, plain
from aisearch.heuristics.relaxation import gaschnig, relax
from aisearch.heuristics.reports import Audit
from aisearch.heuristics.space import whole_space
from aisearch.search.best_first import astar, uniform_cost
from aisearch.search.heuristic import Heuristic, HeuristicLike, as_heuristic
from aisearch.search.problem import Problem, State, cheaper
from aisearch.search.result import NO_PATH, Result, SearchLimitError
from aisearch.search.trace import Trace, TraceNode
from aisearch.support.progress import progress_bar
from aisearch.support.successors import checked_successors
from aisearch.support.validation import whole_number
from aisearch.support.wording import counted, label, number_text
from aisearch.views.display import View, collector_paused, controls_row
from aisearch.views.draw.canvas import WIDTH, Canvas, entitle, tile, wipe, write
from aisearch.views.draw.figures import Plot, figure
from aisearch.views.draw.networks import MOST_NODES, NetworkDrawing
from aisearch.views.draw.palette import FAINT, FILL, LINE, MUTED, SERIES
from aisearch.views.draw.routes import has_map, is_labelled, route_drawing, route_keys, searched
from aisearch.views.draw.states import Card, draw_cards
from aisearch.views.lessons import readouts
from aisearch.views.lessons.readouts import MARKERS, Verdict, line_chart, show_stats, with_legend
from aisearch.views.lessons.sweep import PATIENCE
from aisearch.views.markup import Picture, shorten
from aisearch.views.steps.player import Player
from aisearch.views.steps.replay import trace_of

LISTED, SHOWN_NODES, NAMED_STATES = 4, 8, 12  # of failures, of a frontier, and along a path
CELL, MOST_CELLS = 64, 9  # the real puzzle, too, must be solved on the spot
BINS, MOST_DEPTHS, MOST_EXPANDED = 60, 16, 30_000
RULES = {"adjacent": "The target cell must be adjacent", "blank": "The target cell must be blank"}
LINE_NEWS = (
    "Line 1 compares n with A, the goal at the end of n's cheapest path.",
    "Line 2 compares A with B, the goal at the end of the costlier path.",
    "Line 3 puts the two together, and compares n with B.",
)


def drag_heuristic(route: Any, h: HeuristicLike = None, consistency: bool = False) -> View:
    """A* on a small graph, run again whenever a value of h is dragged.

    With `consistency`, inconsistent edges are marked too, and reopening can be switched off.
    """
    best, first = _cheapest_on_small_graph(route), audit(route, h)
    index, h_star = first.space.index, first.space.h_star
    options = _stops({plain(number) for number in (*first.values, *h_star)})
    sliders, readings, rows = {}, {}, []
    for state in sorted(index, key=lambda state: (state != route.initial, label(route, state))):
        sliders[state] = widgets.SelectionSlider(
            options=options,
            value=plain(first.values[index[state]]),
            description=f"h({shorten(label(route, state), 16)})",
            style={"description_width": "44px" if len(label(route, state)) < 3 else "110px"},
            layout={"width": "200px"},
            readout=False,  # its own would take a typed number, and ignore it
        )
        readings[state] = widgets.Label(layout={"min_width": "50px", "margin": "2px 2px 2px 12px"})
        truth = widgets.Label(f"h* = {number_text(h_star[index[state]])}")
        rows.append(widgets.HBox([sliders[state], readings[state], truth]))
    reopen, canvas = widgets.Checkbox(True, description="Reopen states", indent=False), Canvas()
    drawing = NetworkDrawing.of(canvas.panel(540, 380), route)
    verdicts = canvas.panel(540, 110 if consistency else 80, under=drawing.ax)
    bad = "h > h*, or an inconsistent edge" if consistency else "h > h*"
    canvas.key(route_keys(route) | {"path": "A*'s path", "bad": bad})

    def show() -> None:
        values = {state: slider.value for state, slider in sliders.items()}
        for state, reading in readings.items():
            reading.value = number_text(values[state])
        report = audit(route, values)
        result = astar(route, values, duplicates="reopen" if reopen.value else "skip", trace=True)
        drawing.show(
            {"path": result.path, "bad": [over.state for over in report.overestimates]},
            result.path,
            notes={state: f"h={number_text(value)}" for state, value in values.items()},
            edges={"bad": [edge[:2] for edge in report.inconsistencies if consistency]},
        )
        order = ", ".join(label(route, state) for state in searched(result)["expanded"])
        canvas.say(f"Expanded, in order: {order or 'nothing'}.")
        readouts.show_verdicts(verdicts, _verdicts(report, result, best.cost, consistency))

    controls = widgets.VBox([*rows, reopen] if consistency else rows, layout={"margin": "0 8px"})
    view = View([[controls, canvas]])
    view.watch(show, *sliders.values(), reopen)
    return view


def _cheapest_on_small_graph(route: Any) -> Result:
    if not is_labelled(route):
        raise ValueError(f"This view needs a route on a graph of at most {MOST_NODES} nodes.")
    if not (best := uniform_cost(route, trace=True)):
        raise ValueError(NO_PATH)
    return best


def _stops(numbers: set[float]) -> list[tuple[str, float]]:
    """Where a slider can rest: at round numbers, and at each of these exactly."""
    finite = numbers - {math.inf}
    ruler = MaxNLocator(100, steps=[1, 2, 5, 10], integer=all(x % 1 == 0 for x in finite))
    ticks = {plain(float(f"{x:.6g}")) for x in ruler.tick_values(0, 1.5 * float(max(finite)) or 1)}
    return [(number_text(value), value) for value in sorted(numbers | ticks)]


def _verdicts(report: Audit, result: Result, optimum: float, consistency: bool) -> list[Verdict]:
    def name(*states: Any) -> str:
        return " → ".join(label(report.problem, state) for state in states)

    def judged(claim: str, opening: str, failures: list[str], otherwise: str = "") -> Verdict:
        if not failures:
            return True, claim, otherwise
        more = f" and {len(failures) - LISTED} more" * (len(failures) > LISTED)
        return False, f"not {claim}", f"{opening} {', '.join(failures[:LISTED])}{more}."

    space, over = report.space, [name(each.state) for each in report.overestimates]
    truths = sorted(f"{name(s)} {number_text(space.h_star[n])}" for s, n in space.index.items())
    listed = f"h* is: {', '.join(truths)}." * (len(truths) <= 12)  # a saved figure has no sliders
    verdicts = [judged("admissible", "h > h* at", over, listed)]
    if consistency:
        edges = [name(*edge[:2]) for edge in report.inconsistencies]
        verdicts.append(judged("consistent", "h drops too far on", edges))
    found = f"A* returns {name(*result.path)}, cost {number_text(result.cost)}."
    if cheaper(optimum, result.cost):
        return [*verdicts, (False, "not optimal", f"{found} The best is {number_text(optimum)}.")]
    return [*verdicts, (True, "optimal", found)]


class Moment(NamedTuple):
    """A step of the search, and as much of the proof as has been said about it."""

    step: int
    news: str
    lines: list[Verdict]
    n: TraceNode | None = None
    rival: TraceNode | None = None  # B


def optimality_proof(route: Any, h: HeuristicLike = None) -> View:
    """Step through A*. Whenever a costlier goal B waits, the proof shows why it must wait.

    The second slider scales h: at 0 this is uniform cost, and past h* the first line fails.
    The view opens on the whole proof, and jumps there when h is scaled.
    """
    best, estimate = _cheapest_on_small_graph(route), as_heuristic(h, route)
    if estimate(route.goal):
        raise ValueError("The proof needs a heuristic that is 0 at the goal.")
    percent = widgets.IntSlider(100, max=150, step=10, description="Per cent of h")
    player, canvas = Player(0, interval=1800), Canvas()
    drawing = NetworkDrawing.of(canvas.panel(540, 440), route)
    table = canvas.panel(340, SHOWN_NODES * readouts.TABLE_ROW)
    lines = canvas.panel(340, 262, "The proof", under=table)
    proof = {"path": "a cheapest path, to A", "current": "n", "bad": "B, and its costlier way"}
    canvas.key(route_keys(route) | proof | {"frontier": "frontier", "expanded": "expanded"})

    @cache
    def search(scale: int) -> tuple[Trace, list[Moment]]:
        trace = trace_of(astar(route, lambda s: scale and estimate(s) * scale / 100, trace=True))
        return trace, proof_moments(trace, best)

    def jump() -> None:
        _, moments = search(percent.value)
        player.reset(len(moments) - 1, max((len(m.lines), at) for at, m in enumerate(moments))[1])

    def show() -> None:
        trace, moments = search(percent.value)
        moment = moments[min(player.value, len(moments) - 1)]
        canvas.say(moment.news)
        _show_frontier(drawing, table, trace, best, moment)
        readouts.show_verdicts(lines, moment.lines, under=True)

    player.widget.layout.flex = "1 1 480px"
    view = View([controls_row(player.widget, percent), canvas])
    view.watch(jump, percent)
    view.watch(show, percent, player.slider)
    return view


def proof_moments(trace: Trace, best: Result) -> list[Moment]:
    """One for each step, and one for each line of the proof when a new n faces a B."""
    problem, moments, (*steps, last) = trace.problem, list[Moment](), trace.steps
    least = {node.state: node.g for node in trace_of(best).steps[-1].node.lineage()}
    for number, step in enumerate(steps):
        frontier = trace.frontier(number)
        # There always is an n: the best path's first state not yet expanded at its least cost.
        n = next(n for n in frontier if n.state in least and not cheaper(least[n.state], n.g))
        rivals = (b for b in frontier if problem.is_goal(b.state) and cheaper(best.cost, b.g))
        rival = next(rivals, None)
        news = f"A* {'expands' if number else 'starts from'} {label(problem, step.node.state)}."
        where = f"n is {label(problem, n.state)}, on a cheapest path to the goal."
        lines = [(True, "n is on the frontier", where)]
        if rival is None:
            news += " No costlier goal is on the frontier."
        else:
            news += f" B is on the frontier: a path to the goal that costs {number_text(rival.g)}."
            lines += _argument(n, rival, best.cost)
        first = len(lines) if moments and moments[-1][-2:] == (n, rival) else 1
        for said, words in zip(range(first, len(lines) + 1), (news, *LINE_NEWS), strict=False):
            moments.append(Moment(number, words, lines[:said], n, rival))
    optimal = not cheaper(best.cost, last.node.g)
    claim = "A* is optimal here" if optimal else "B left the frontier first"
    why = f"It returns cost {number_text(last.node.g)}, and C* = {number_text(best.cost)}."
    news = f"A* takes {label(problem, last.node.state)}, a goal."
    return [*moments, Moment(len(steps), news, [(optimal, claim, why)])]


def _argument(n: TraceNode, rival: TraceNode, optimum: float) -> list[Verdict]:
    g, h, f, best, costlier = map(number_text, (n.g, n.h, n.f, optimum, rival.f))
    optimistic, first = not cheaper(optimum, n.f), cheaper(n.f, rival.f)
    truth = f"{'at most' if optimistic else 'above'} h*(n) = {number_text(optimum - n.g)}"
    opening = f"f(n) = {g} + {h} = {f} and f(A) = {best}: h(n) = {h} is {truth}."
    if optimistic:
        ending = f"{f} < {costlier}, so B must wait."
    elif first:
        ending = f"{f} < {costlier}, but only by luck: line 1 no longer promises it."
    else:
        ending = f"f(n) = {f} and f(B) = {costlier}. Without line 1, nothing holds B back."
    return [
        (optimistic, "1. f(n) ≤ f(A)", opening),
        (True, "2. f(A) < f(B)", f"{best} < {costlier}: B is costlier, and h = 0 at a goal."),
        (first, "3. n leaves before B", ending),
    ]


def _show_frontier(drawing: Any, table: Axes, trace: Trace, best: Result, moment: Moment) -> None:
    frontier = trace.frontier(moment.step)
    marked = {node: role for node, role in ((moment.n, "current"), (moment.rival, "bad")) if node}
    layers = {
        "expanded": [step.node.state for step in trace.steps[1 : moment.step + 1]],
        "frontier": [node.state for node in frontier],
    } | {role: [node.state] for node, role in marked.items()}
    costlier = [node.state for node in moment.rival.lineage()] if moment.rival else []
    detour = set(pairwise(costlier)) - set(pairwise(best.path))
    notes = {node.state: f"f={number_text(node.f)}" for node in frontier}
    drawing.show(layers, best.path, notes, {"bad": detour})

    shown = [node for at, node in enumerate(frontier) if at < SHOWN_NODES - 2 or node in marked]
    letters, rows = {moment.n: " (n)", moment.rival: " (B)"}, []
    for node in shown:
        name = shorten(label(trace.problem, node.state), 16) + letters.get(node, "")
        rows.append((name, "{} + {} = {}".format(*map(number_text, (node.g, node.h, node.f)))))
    more = f" ({len(shown)} of {len(frontier)} shown)" * (len(shown) < len(frontier))
    entitle(table, f"Frontier: g + h = f{more}")
    readouts.show_table(table, rows, {shown.index(node): role for node, role in marked.items()})


def drop_rules(puzzle: SlidingPuzzle) -> View:
    """Switch off the puzzle's rules, and play an optimal solution of what is left."""
    if not isinstance(puzzle, SlidingPuzzle) or len(puzzle.goal) > MOST_CELLS:
        raise ValueError(f"This view needs a SlidingPuzzle of at most {MOST_CELLS} cells.")
    if not (real := astar(puzzle)):
        raise ValueError(real.reason)
    boxes = {rule: widgets.Checkbox(True, description=words) for rule, words in RULES.items()}
    player, canvas, (rows, columns) = Player(0, "Move"), Canvas(), puzzle.shape
    board = canvas.panel(columns * CELL, rows * CELL)
    draw_cards(canvas.panel(1, 1, "Goal"), puzzle, [Card(puzzle.goal)], size=32)
    cost = canvas.panel(280, readouts.STATS_ROW + 12, "Under these rules")
    known = canvas.panel(280, readouts.STATS_ROW, "Heuristics of the start", under=cost)
    formulas = (puzzle.manhattan, gaschnig(puzzle), puzzle.misplaced)
    show_stats(known, {h.name: h(puzzle.initial) for h in formulas})
    canvas.key({"current": "the tile that moved last", "blank": "an empty cell"})
    boards: list[Any] = []  # of each move, the tiles in each cell

    def solve() -> None:
        if dropped := [rule for rule, kept in boxes.items() if not kept.value]:
            relaxed = relax(puzzle, *dropped).problem
            boards[:] = map(relaxed.piles, astar(relaxed).path)
        else:
            boards[:] = [[[number] * (number > 0) for number in state] for state in real.path]
        show_stats(cost, {"cost": len(boards) - 1, "dropped": ", ".join(dropped) or "nothing"})
        player.reset(len(boards) - 1)

    def show() -> None:
        """Tiles that share a cell shrink to fit."""
        move = min(player.value, len(boards) - 1)
        entitle(board, f"After move {move}" if move else "Start")
        wipe(board)
        tile(board, 0, 0, columns * CELL, rows * CELL).set_color(FAINT)
        for cell, pile in enumerate(boards[move]):
            across = math.ceil(math.sqrt(len(pile))) or 1
            side, before = (CELL - 4) / across, boards[max(move - 1, 0)][cell]
            for place, number in enumerate(pile):
                x = 2 + cell % columns * CELL + place % across * side
                y = 2 + cell // columns * CELL + place // across * side
                tile(board, x, y, side, side, "plain" if number in before else "current")
                write(board, x + side / 2, y + side / 2, number, 0.35 * side + 6)

    view = View([controls_row(*boxes.values()), player.widget, canvas])
    view.watch(solve, *boxes.values())
    view.watch(show, *boxes.values(), player.slider)
    return view


@collector_paused()
def plot_h_against_h_star(problem: Problem, *heuristics: HeuristicLike) -> Plot:
    """A dot for each pair (h*, h), larger where more states have it. Dead ends are left out.

    An admissible heuristic has no dot above the diagonal.
    """
    reports = {name: audit(problem, h) for name, h in _named(problem, heuristics).items()}
    fig, _ = figure(min(3.3 * len(reports) + 1, 10), 3.7, len(reports))
    pairs = [np.column_stack([r.space.h_star, r.values]).astype(float) for r in reports.values()]
    top = max(xy[xy < math.inf].max(initial=0) for xy in pairs) or 1
    for ax, (name, report), xy in zip(fig.axes, reports.items(), pairs, strict=True):
        shown = report.space.exact & (xy < math.inf).all(axis=1)
        too_high = np.isin(np.arange(len(xy)), report.overestimates.numbers)
        ax.fill_between([0, 2 * top], [0, 2 * top], 2 * top, color=FILL["bad"], alpha=0.3, lw=0)
        ax.axline((0, 0), slope=1, color=MUTED, linewidth=1)
        ax.text(0.03 * top, top, "overestimates", color=LINE["bad"], va="top")
        for chosen, colour in (shown & ~too_high, SERIES[0]), (shown & too_high, LINE["bad"]):
            dots, counts = _gathered(xy[chosen], top / BINS)
            sizes = 9 + 30 * np.sqrt(counts / counts.max(initial=1))
            ax.scatter(dots[:, 0], dots[:, 1], sizes, colour, linewidths=0)
        part, span = " (a part of the space)" * (not report.exhaustive), (-0.03 * top, 1.05 * top)
        ax.set(xlim=span, ylim=span, xlabel=f"h*{part}", ylabel="h")
        ax.title.set_text(f"{name}\nmean h/h* = {report.mean_ratio:.2f}")
    return fig


def plot_f_along_path(
    problem: Problem, *heuristics: HeuristicLike, path: list[State] | None = None
) -> Plot:
    """f = g + h at each state of `path`, by default a cheapest one. A huge space needs it given.

    Under a consistent heuristic f never falls. Under an admissible one it stays at or below C*.
    """
    named, level = _named(problem, heuristics), "C*" if path is None else "the path's cost"
    if path is None:  # by the true costs, since no heuristic on show can be trusted to find it
        space = whole_space(problem)
        if not (path := astar(problem, lambda state: space.h_star[space.index[state]]).path):
            raise ValueError(NO_PATH)
    if not isinstance(path, Iterable):
        raise ValueError("path must be a list of states, such as a result's path.")
    path, curves, falls = list(path), {}, []
    g = list(accumulate((_step_cost(problem, *edge) for edge in pairwise(path)), initial=0))
    for name, h in named.items():
        f = estimates(h, problem, path, exact=False).astype(float) + np.array(g, dtype=float)
        curves[name if heuristics else "f"] = list(enumerate(f))
        for at in np.flatnonzero(exceeds(f[:-1], f[1:])).tolist():
            falls += [(at, f[at]), (at + 1, f[at + 1]), (math.nan, math.nan)]
    ax = line_chart(curves, "moves along the path", "f = g + h")
    ax.axhline(float(g[-1]), color=MUTED, linestyle="--", label=f"{level} = {number_text(g[-1])}")
    if falls:
        ax.plot(*np.transpose(falls), color=FILL["bad"], linewidth=10, zorder=1.8, label="f falls")
    names = [label(problem, state) for state in path[: NAMED_STATES + 1]]
    if len(path) <= NAMED_STATES and sum(map(len, names)) < 60:
        ax.set_xticks(range(len(path)), names, parse_math=False)
        ax.set_xlabel("")
    return with_legend(ax)


def plot_states_below(problem: Problem, *heuristics: HeuristicLike) -> Picture:
    """The states with f below C* under each heuristic: on the map, or else counted by their g."""
    space, found = whole_space(problem), {}
    g, best = space.g_star(problem.initial), space.h_star[space.index[problem.initial]]
    for name, h in _named(problem, heuristics).items():
        f = g + estimates(h, problem, space.states, exact=g.dtype == object)
        below = np.flatnonzero(exceeds(np.full_like(f, best), f))
        found[f"{name}: {counted(len(below), 'state')}"] = below
    if has_map(problem):
        canvas, abreast = Canvas(), 2 if is_labelled(problem) or len(found) < 3 else 3
        for title, below in found.items():
            ax = canvas.panel(WIDTH // abreast - 14, 340, title)
            route_drawing(ax, problem).show({"expanded": [space.states[n] for n in below]})
        canvas.key(route_keys(problem) | {"expanded": "f < C*"})
        return Picture(canvas)
    g, side = g[:, None].astype(float), float(g.max() or 1) / BINS
    curves = {name: np.column_stack(_gathered(g[below], side)) for name, below in found.items()}
    ax = line_chart(curves, "g, the cost from the start", "states with f < C*", log=True)
    return Picture(with_legend(ax))


@collector_paused()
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
    h_star, curves = space.h_star[live].astype(float), {}
    width = h_star.max() / MOST_DEPTHS
    bands = np.ceil(h_star / (width if (h_star % 1).any() else math.ceil(width)))
    groups = [live[bands == band].tolist() for band in np.unique(bands)]
    samples = [rng.sample(group, min(starts, len(group))) for group in groups]
    for name, h in named.items():
        points = []
        try:
            for sample in progress_bar(name, samples, delay=PATIENCE):
                work = mean(_expanded(problem, space.states[n], h) for n in sample)
                points.append((float(np.mean(space.h_star[sample])), work))
        except SearchLimitError:
            name += " (stopped)"
        curves[name] = points
    ax = line_chart(curves, "h*, the depth of the solution", "states expanded by A*", log=True)
    return with_legend(ax)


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


def _step_cost(problem: Problem, state: State, child: State) -> float:
    costs = [cost for _, other, cost in checked_successors(problem)(state) if other == child]
    if not costs:
        raise ValueError(f"No move leads from {label(problem, state)} to {label(problem, child)}.")
    return min(costs)


def _expanded(problem: Problem, start: State, h: Heuristic) -> int:
    moved = SimpleNamespace(initial=start, is_goal=problem.is_goal, successors=problem.successors)
    return astar(moved, h, max_expanded=MOST_EXPANDED).expanded
