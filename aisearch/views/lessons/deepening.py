"""IDA*'s iterations as growing contours, and what one iteration finds under any bound."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any

import ipywidgets as widgets

from aisearch.domains.grids import GridRoute
from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.ida_star import ida_star
from aisearch.search.problem import State
from aisearch.search.result import Result
from aisearch.search.trace import Step
from aisearch.search.wording import counted, number_text
from aisearch.views.display import View, controls_row
from aisearch.views.draw.graphs import GraphDrawing
from aisearch.views.draw.palette import FAINT, LINE, MUTED
from aisearch.views.draw.pictures import ENDS, is_labelled
from aisearch.views.markup import box, legend, line, paragraph, row, stats, svg, text
from aisearch.views.steps.player import Player

LONGEST_SIDE = 30  # cells of a grid
MOST_EXPANDED = 20_000
MARGIN = 8
KEYS = ENDS | {"expanded": "expanded", "dropped": "cut off", "path": "path"}


@dataclass
class Pass:
    """What one iteration did."""

    bound: float
    expanded: Counter[State]
    cut: dict[State, float]  # the least f of each state that was cut off and never expanded
    next_bound: float
    path: list[State]  # empty unless it found the goal
    cost: float


def passes(result: Result) -> list[Pass]:
    """The iterations of a traced IDA* search."""
    if not isinstance(result, Result) or result.trace is None or not result.iterations:
        raise ValueError("This view needs the result of ida_star(..., trace=True).")
    return [_pass(list(steps)) for _, steps in groupby(result.trace.steps, attrgetter("bound"))]


def ida_contours(result: Result) -> View:
    """The iterations of a traced IDA* search, one at a time, on a small grid or graph.

    >>> from aisearch import examples
    >>> view = ida_contours(ida_star(examples.romania(), trace=True))
    >>> view.control("Iteration").value = 2
    >>> "next bound is 413" in view.html()
    True
    """
    done, draw = passes(result), _painter(result.problem)
    player, out = Player(len(done), "Iteration", interval=1200), widgets.HTML()
    player.play.min = player.slider.min = 1

    def frame(number: int) -> str:
        shown = done[:number]
        figures = {
            "bound": number_text(shown[-1].bound),
            "states expanded": f"{len(shown[-1].expanded):,}",
            "expansions": f"{shown[-1].expanded.total():,}",
            "expansions so far": f"{sum(each.expanded.total() for each in shown):,}",
        }
        return stats(figures) + draw(shown) + paragraph(_outcome(shown[-1]))

    view = View([player.widget, out], still=lambda: frame(max(1, len(done) - 1)))
    view.watch(lambda: setattr(out, "value", frame(player.value)), player.slider)
    return view


def try_bounds(problem: Any, h: HeuristicLike = None) -> View:
    """One depth-first pass over a small graph or grid, under a bound that the reader chooses."""
    draw, estimate = _painter(problem), as_heuristic(h, problem).checked()
    best = ida_star(problem, estimate, max_expanded=MOST_EXPANDED)
    if not best.solved:
        raise ValueError(best.reason)
    low = math.ceil(estimate(problem.initial))
    slider = widgets.IntSlider(low, low, 2 * math.ceil(best.cost), description="Bound")
    slider.layout.width, out = "560px", widgets.HTML()

    def frame(bound: int) -> str:
        def raised(state: State) -> float:
            """The first bound is the start's h, so raising that sets it."""
            return bound if state == problem.initial else estimate(state)

        first = passes(ida_star(problem, raised, trace=True, max_expanded=MOST_EXPANDED))[0]
        words = _outcome(first)
        if first.path and first.cost > best.cost:
            words += f" That is not the best, {number_text(best.cost)}: it only came first."
        return draw([first]) + paragraph(words)

    view = View([controls_row(slider), out], still=lambda: frame((low + slider.max) // 2))
    view.watch(lambda: setattr(out, "value", frame(slider.value)), slider)
    return view


def _pass(steps: list[Step]) -> Pass:
    expanded = Counter(step.node.state for step in steps if step.kind == "expand")
    cut = sorted((step.node for step in steps if step.kind == "cutoff"), key=lambda node: -node.f)
    last = steps[-1]
    path = [node.state for node in last.node.lineage()] if last.kind == "goal" else []
    outside = {node.state: node.f for node in cut if node.state not in expanded}
    return Pass(
        last.bound or 0, expanded, outside, cut[-1].f if cut else math.inf, path, last.node.g
    )


def _outcome(done: Pass) -> str:
    within = f"Within the bound {number_text(done.bound)}"
    if done.path:
        return f"{within} the search reaches the goal, at cost {number_text(done.cost)}."
    if done.next_bound == math.inf:
        return f"{within} lies no goal, and nothing was cut off."
    return (
        f"{within} lies no goal. Finding that out took "
        f"{counted(done.expanded.total(), 'expansion')}. "
        f"The next bound is {number_text(done.next_bound)}, the least f that was cut off."
    )


def _painter(problem: Any) -> Callable[[list[Pass]], str]:
    """A function that draws the last of some iterations, with a legend."""
    if isinstance(problem, GridRoute) and max(problem.map.free.shape) <= LONGEST_SIDE:
        key = legend(KEYS | {"wall": "wall"}, lines=())
        return lambda done: row(_grid(problem, done)) + key
    if not is_labelled(problem):
        raise ValueError(
            f"This view needs a small graph, or a grid up to {LONGEST_SIDE} cells wide."
        )
    drawing = GraphDrawing.of(problem)

    def graph(done: list[Pass]) -> str:
        last = done[-1]
        notes = {state: f"f={number_text(f)}" for state, f in last.cut.items()}
        edges = dict.fromkeys(pairwise(last.path), "path")
        return row(drawing.svg(_roles(last), edges, notes)) + legend(KEYS)

    return graph


def _roles(done: Pass) -> dict[State, str]:
    layers: dict[str, Iterable[State]] = {
        "dropped": done.cut,
        "expanded": done.expanded,
        "path": done.path,
    }
    return {state: role for role, states in layers.items() for state in states}


def _grid(route: GridRoute, done: list[Pass]) -> str:
    """Expanded cells show how often, cut ones their f, and each iteration leaves an outline."""
    free, last = route.map.free, done[-1]
    side = min(40, 720 // max(free.shape))
    roles = _roles(last) | {route.initial: "start", route.goal: "goal"}
    words = {cell: number_text(round(f, 1)) for cell, f in last.cut.items()}
    words |= {cell: f"×{times}" for cell, times in last.expanded.items()}
    words |= {route.initial: "S", route.goal: "G"}
    rows, cols = free.shape
    parts = [line(0, r * side, cols * side, r * side, FAINT, 0.5) for r in range(rows + 1)]
    parts += [line(c * side, 0, c * side, rows * side, FAINT, 0.5) for c in range(cols + 1)]
    walls = {(r, c): "wall" for r in range(rows) for c in range(cols) if not free[r, c]}
    for (r, c), role in (walls | roles).items():
        parts.append(box(c * side + 3, r * side + 3, side - 6, side - 6, role))
        parts.append(text((c + 0.5) * side, (r + 0.5) * side, words.get((r, c), ""), 0.32 * side))
    for each in done:
        style = (LINE["current"], 3) if each is last else (MUTED, 1.6)
        for x1, y1, x2, y2 in _outline(each.expanded):
            parts.append(line(side * x1, side * y1, side * x2, side * y2, *style))
    body = f'<g transform="translate({MARGIN} {MARGIN})">{"".join(parts)}</g>'
    return svg(
        cols * side + 2 * MARGIN, rows * side + 2 * MARGIN, body, "IDA*'s contours on a grid"
    )


def _outline(cells: Iterable[State]) -> list[tuple[int, int, int, int]]:
    """The sides, as (x1, y1, x2, y2), that belong to just one of the cells."""
    sides = Counter(
        side
        for y, x in cells
        for side in [(x, y + d, x + 1, y + d) for d in (0, 1)]
        + [(x + d, y, x + d, y + 1) for d in (0, 1)]
    )
    return [side for side, count in sides.items() if count == 1]
