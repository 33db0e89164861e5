"""Lesson 4: the proof that A* is optimal, line by line, on the frontier of a real search."""

from itertools import pairwise
from typing import Any, NamedTuple

import ipywidgets as widgets
from matplotlib.axes import Axes

from aisearch.search.best_first import astar
from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.problem import cheaper
from aisearch.search.result import Result
from aisearch.search.trace import Trace, TraceNode
from aisearch.support.wording import label, number_text
from aisearch.views.display import View, controls_row
from aisearch.views.draw.canvas import Canvas, entitle
from aisearch.views.draw.networks import NetworkDrawing
from aisearch.views.lessons.heuristic_properties import cheapest_on_small_graph
from aisearch.views.lessons.readouts import TABLE_ROW, Verdict, show_table, show_verdicts
from aisearch.views.markup import shorten
from aisearch.views.steps.player import Player
from aisearch.views.steps.replay import trace_of

SHOWN_NODES = 8
KEYS = {
    "path": "a cheapest path, to A",
    "current": "n",
    "bad": "B, and its costlier way",
    "frontier": "frontier",
    "expanded": "expanded",
}

LINE_NEWS = (
    "Line 1 compares n with A, the goal at the end of n's cheapest path.",
    "Line 2 compares A with B, the goal at the end of the costlier path.",
    "Line 3 puts the two together, and compares n with B.",
)


class Frame(NamedTuple):
    """A moment of the search, and as much of the proof as has been said about it."""

    step: int
    news: str
    n: TraceNode | None = None
    rival: TraceNode | None = None  # B
    lines: tuple[Verdict, ...] = ()


def optimality_proof(route: Any, h: HeuristicLike = None) -> View:
    """Step through A*. Whenever a costlier goal B waits, the proof shows why it must wait.

    The second slider scales h: at 0 this is uniform cost, and past h* the first line fails.
    The view opens on the whole proof, and jumps there when h is scaled.
    """
    best, estimate = cheapest_on_small_graph(route), as_heuristic(h, route)
    if estimate(route.goal):
        raise ValueError("The proof needs a heuristic that is 0 at the goal.")
    percent = widgets.IntSlider(100, max=150, step=10, description="Per cent of h")
    player, canvas, picture = Player(0, interval=1800), Canvas(), widgets.HTML()
    drawing = NetworkDrawing.of(canvas.panel(540, 440), route)
    table = canvas.panel(340, SHOWN_NODES * TABLE_ROW)
    lines = canvas.panel(340, 262, "The proof", under=table)
    canvas.key(KEYS)
    trace: Any = None
    frames: list[Frame] = []

    def search() -> None:
        nonlocal trace, frames
        scale = percent.value
        trace = astar(route, lambda s: scale and estimate(s) * scale / 100, trace=True).trace
        frames = proof_frames(trace, best)
        fullest = max(range(len(frames)), key=lambda number: (len(frames[number].lines), number))
        player.reset(len(frames) - 1, fullest)
        update()

    def update() -> None:
        frame = frames[min(player.value, len(frames) - 1)]
        canvas.say(frame.news)
        _show_frontier(drawing, table, trace, best, frame)
        show_verdicts(lines, frame.lines, under=True)
        picture.value = canvas.svg()

    player.widget.layout.flex = "1 1 480px"
    view = View([controls_row(player.widget, percent), picture], figure=lambda: canvas)
    view.watch(search, percent)
    view.watch(update, player.slider)
    return view


def proof_frames(trace: Trace, best: Result) -> list[Frame]:
    """A frame for each step, and one for each line of the proof when a new n faces a B."""
    problem, frames, argued = trace.problem, [], None
    for number, step in enumerate(trace.steps):
        name = label(problem, step.node.state)
        if step.kind == "goal":
            optimal = not cheaper(best.cost, step.node.g)
            claim = "A* is optimal here" if optimal else "B left the frontier first"
            why = f"It returns cost {number_text(step.node.g)}, and C* = {number_text(best.cost)}."
            frames.append(
                Frame(number, f"A* takes {name}, a goal.", lines=((optimal, claim, why),))
            )
            break
        frontier = trace.frontier(number)
        n = _ancestor_of_best(trace, number, best)
        rivals = (b for b in frontier if problem.is_goal(b.state) and cheaper(best.cost, b.g))
        rival = next(rivals, None)
        news = f"A* expands {name}." if number else f"A* starts from {name}."
        lines = _argument(problem, n, rival, best.cost)
        if rival is None:
            news += " No costlier goal is on the frontier."
        else:
            news += f" B is on the frontier: a path to the goal that costs {number_text(rival.g)}."
        first = len(lines) if rival is None or argued == (n, rival) else 1
        for said in range(first, len(lines) + 1):
            words = news if said == first else LINE_NEWS[said - 2]
            frames.append(Frame(number, words, n, rival, lines[:said]))
        argued = n, rival
    return frames


def _ancestor_of_best(trace: Trace, step: int, best: Result) -> TraceNode:
    """The frontier's node on the best path that was reached at its least cost.

    There always is one: the first state of that path not yet expanded at its least cost.
    """
    least = {node.state: node.g for node in trace_of(best).steps[-1].node.lineage()}
    waiting = [node for node in trace.frontier(step) if node.state in least]
    return min(waiting, key=lambda node: cheaper(least[node.state], node.g))


def _argument(
    problem: Any, n: TraceNode, rival: TraceNode | None, optimum: float
) -> tuple[Verdict, ...]:
    name, best = label(problem, n.state), number_text(optimum)
    exists = True, "n is on the frontier", f"n is {name}, on a cheapest path to the goal."
    if rival is None:
        return (exists,)
    g, h, f, costlier = map(number_text, (n.g, n.h, n.f, rival.f))
    optimistic, first = not cheaper(optimum, n.f), cheaper(n.f, rival.f)
    truth = f"h(n) = {h} is {'at most' if optimistic else 'above'} h*(n) = "
    truth += number_text(optimum - n.g)
    if optimistic:
        ending = f"{f} < {costlier}, so B must wait."
    elif first:
        ending = f"{f} < {costlier}, but only by luck: line 1 no longer promises it."
    else:
        ending = f"f(n) = {f} and f(B) = {costlier}. Without line 1, nothing holds B back."
    return (
        exists,
        (optimistic, "1. f(n) ≤ f(A)", f"f(n) = {g} + {h} = {f} and f(A) = {best}: {truth}."),
        (True, "2. f(A) < f(B)", f"{best} < {costlier}: B is costlier, and h = 0 at a goal."),
        (first, "3. n leaves before B", ending),
    )


def _show_frontier(
    drawing: NetworkDrawing, table: Axes, trace: Trace, best: Result, frame: Frame
) -> None:
    frontier = trace.frontier(frame.step)
    marked = {node: role for node, role in ((frame.n, "current"), (frame.rival, "bad")) if node}
    layers = {
        "expanded": [step.node.state for step in trace.steps[1 : frame.step + 1]],
        "frontier": [node.state for node in frontier],
    } | {role: [node.state] for node, role in marked.items()}
    costlier = [node.state for node in frame.rival.lineage()] if frame.rival else []
    detour = set(pairwise(costlier)) - set(pairwise(best.path))
    notes = {node.state: f"f={number_text(node.f)}" for node in frontier}
    drawing.show(layers, best.path, notes, {"bad": detour})

    shown = [node for at, node in enumerate(frontier) if at < SHOWN_NODES - 2 or node in marked]
    letters = {frame.n: " (n)", frame.rival: " (B)"}
    rows = [
        (
            shorten(label(trace.problem, node.state), 16) + letters.get(node, ""),
            "{} + {} = {}".format(*map(number_text, (node.g, node.h, node.f))),
        )
        for node in shown
    ]
    more = f" ({len(shown)} of {len(frontier)} shown)" * (len(shown) < len(frontier))
    entitle(table, f"Frontier: g + h = f{more}")
    show_table(table, rows, [marked.get(node) for node in shown])
