"""The proof that A* is optimal, line by line, on the frontier of a real search."""

from itertools import pairwise
from typing import Any, NamedTuple

import ipywidgets as widgets

from aisearch.search.best_first import astar
from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.problem import cheaper
from aisearch.search.result import Result
from aisearch.search.trace import Trace, TraceNode
from aisearch.search.wording import label, number_text
from aisearch.views.display import View, controls_row
from aisearch.views.draw.counterexamples import verdict
from aisearch.views.draw.graphs import GraphDrawing
from aisearch.views.lessons.heuristic_sliders import cheapest_on_small_graph
from aisearch.views.markup import legend, paragraph, row, table
from aisearch.views.steps.player import Player

SHOWN_NODES = 9
KEYS = {
    "path": "a cheapest path, to A",
    "current": "n",
    "bad": "B",
    "frontier": "frontier",
    "expanded": "expanded",
}

Line = tuple[bool | None, str, str]  # whether it holds, the claim, and why


class Frame(NamedTuple):
    """A moment of the search, and as much of the proof as has been said about it."""

    step: int
    news: str
    n: TraceNode | None = None
    rival: TraceNode | None = None  # B
    lines: tuple[Line, ...] = ()


def optimality_proof(route: Any, h: HeuristicLike = None) -> View:
    """Step through A*. Whenever a costlier goal B waits, the proof shows why it must wait.

    The second slider scales h: at 0 this is uniform cost, and past h* the first line fails.
    Moving it jumps to the whole proof, so that its effect shows at once.
    """
    best, estimate = cheapest_on_small_graph(route), as_heuristic(h, route).checked()
    if estimate(route.goal):
        raise ValueError("The proof needs a heuristic that is 0 at the goal.")
    drawing, player, out = GraphDrawing.of(route), Player(1, interval=1800), widgets.HTML()
    percent = widgets.IntSlider(100, max=150, step=10, description="Per cent of h")
    trace: Any = None
    frames: list[Frame] = []

    def search() -> None:
        nonlocal trace, frames
        scale = percent.value
        trace = astar(route, lambda s: scale and estimate(s) * scale / 100, trace=True).trace
        frames = proof_frames(trace, best)
        player.reset(len(frames) - 1, fullest())
        update()

    def fullest() -> int:
        """The last frame that holds the most lines of the proof."""
        return max(range(len(frames)), key=lambda number: (len(frames[number].lines), number))

    def update() -> None:
        out.value = _html(drawing, trace, best, frames[min(player.value, len(frames) - 1)])

    def still() -> str:
        return _html(drawing, trace, best, frames[fullest()])

    view = View([player.widget, controls_row(percent), out], still)
    view.watch(search, percent)
    player.slider.value = 0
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
        frames += [Frame(number, news, n, rival, lines[:k]) for k in range(first, len(lines) + 1)]
        argued = n, rival
    return frames


def _ancestor_of_best(trace: Trace, step: int, best: Result) -> TraceNode:
    """The frontier's node on the best path that was reached at its least cost.

    There always is one: the first state of that path not yet expanded at its least cost.
    """
    least, g = {best.path[0]: 0.0}, 0.0
    for state, child in pairwise(best.path):
        g += min(cost for _, other, cost in trace.problem.successors(state) if other == child)
        least[child] = g
    waiting = [node for node in trace.frontier(step) if node.state in least]
    return min(waiting, key=lambda node: cheaper(least[node.state], node.g))


def _argument(
    problem: Any, n: TraceNode, rival: TraceNode | None, optimum: float
) -> tuple[Line, ...]:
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


def _html(drawing: GraphDrawing, trace: Trace, best: Result, frame: Frame) -> str:
    frontier = trace.frontier(frame.step)
    marked = {frame.n: ("current", " (n)"), frame.rival: ("bad", " (B)")}
    shown = [node for at, node in enumerate(frontier) if at < SHOWN_NODES or node in marked]
    roles = {step.node.state: "expanded" for step in trace.steps[1 : frame.step + 1]}
    roles |= {node.state: marked[node][0] if node in marked else "frontier" for node in frontier}
    lines = [
        (
            label(trace.problem, node.state) + (marked[node][1] if node in marked else ""),
            *map(number_text, (node.g, node.h, node.f)),
        )
        for node in shown
    ]
    tints = [marked[node][0] if node in marked else None for node in shown]
    more = len(frontier) - len(shown)
    picture = row(
        drawing.svg(roles, dict.fromkeys(pairwise(best.path), "path")) + legend(KEYS),
        table(("frontier", "g", "h", "f"), lines, tints)
        + paragraph(f"and {more} more") * (more > 0),
    )
    return picture + paragraph(frame.news) + "".join(verdict(*line) for line in frame.lines)
