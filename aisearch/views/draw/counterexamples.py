"""The reports of `audit` and `dominates`, with each smallest counterexample drawn."""

import math
from typing import Any

from matplotlib.patches import FancyArrowPatch

from aisearch.heuristics.reports import (
    ANSWERS,
    Inconsistency,
    Overestimate,
    SpaceReport,
    Witness,
    told_apart,
)
from aisearch.support.wording import number_text
from aisearch.views.draw.canvas import Canvas, claim, measure, tile, write
from aisearch.views.draw.names import short_names
from aisearch.views.draw.networks import NetworkDrawing
from aisearch.views.draw.palette import LINE
from aisearch.views.draw.routes import has_map, is_labelled, route_drawing
from aisearch.views.draw.states import Card, StatePainter, draw_cards, draws_itself
from aisearch.views.markup import Picture, paragraph, plain, verdict

Example = Overestimate | Inconsistency | Witness
Bar = tuple[str, list[tuple[float, str, str]]]  # a name, and pieces: (length, words, role)

BAR_LENGTH, TILE = 190, 32


def report_parts(report: SpaceReport) -> list[Picture]:
    """Each verdict, and under a failure its smallest counterexample: words and figures in turn."""
    parts, names = [], getattr(report, "names", ("h2", "h1"))
    html = f'<div style="font-size:16px;font-weight:bold">{plain(report.heading())}</div>'
    for title, holds, words, example in report.findings():
        html += verdict(holds, f"{title}: {ANSWERS[holds]}", words)
        if example:
            html += paragraph(f"The case nearest to a goal. {example.describe(report.problem)}")
            parts += [Picture(html), draw_counterexample(report.problem, example, names)]
            html = ""
    return [*parts, Picture(html + paragraph(" ".join(report.notes())))]


def draw_counterexample(
    problem: Any, example: Example, names: tuple[str, str] = ("h2", "h1")
) -> Picture:
    """The state or the edge, beside its inequality as two bars."""
    canvas, state = Canvas(), example.state
    on_map = has_map(problem) and not draws_itself(problem)
    if isinstance(example, Inconsistency):
        ends = {state: example.h, example.successor: example.h_successor}
        notes = {end: f"h={number_text(h)}" for end, h in ends.items()}
        if on_map and is_labelled(problem):
            drawing = NetworkDrawing.of(canvas.panel(520, 400), problem)
            drawing.show(
                {"plain": ends, "current": [state]}, notes=notes, edges={"bad": [example[:2]]}
            )
        else:
            _draw_edge(canvas, problem, example, notes)
        h, rest = told_apart(example.h, example.h_successor, plus=example.cost)
        cost = (example.cost, number_text(example.cost), "dropped")
        sides = [[(example.h, h, "bad")], [cost, (example.h_successor, rest, "good")]]
        names = "h", "cost + next h"
    else:
        roles = ("group0", "group1")
        if isinstance(example, Overestimate):
            names, roles = ("h", "h*" if example.exact else "h* is at most"), ("bad", "good")
        values = example[1], example[2]
        sides = [[piece] for piece in zip(values, told_apart(*values), roles, strict=True)]
        if not on_map:
            draw_cards(canvas.panel(1, 1), problem, [Card(state)], TILE)
    if on_map and not (is_labelled(problem) and isinstance(example, Inconsistency)):
        room = (520, 400) if is_labelled(problem) else (320, 320)
        route_drawing(canvas.panel(*room), problem).show({"current": [state]})
    _draw_bars(canvas, list(zip(short_names(names, 32), sides, strict=True)))
    return Picture(canvas)


def _draw_edge(canvas: Canvas, problem: Any, edge: Inconsistency, notes: dict[Any, str]) -> None:
    painter, cost = StatePainter(problem, notes, TILE), f"cost {number_text(edge.cost)}"
    widths, heights = zip(*map(painter.extent, notes), strict=True)
    width, height = max(*widths, *map(measure, notes.values())) + 16, max(*heights, 36)
    tip = width + measure(cost) + 16
    ax = canvas.panel(tip + width, height + 24)
    for (state, note), x in zip(notes.items(), (width / 2, tip + width / 2), strict=False):
        w, h = painter.extent(state)
        painter.draw(ax, state, (x - w / 2, (height - h) / 2))
        write(ax, x, height + 14, note, bold=True)
    looks: Any = {"arrowstyle": "-|>", "mutation_scale": 16, "color": LINE["bad"], "linewidth": 3}
    ax.add_artist(FancyArrowPatch((width, height / 2), (tip, height / 2), **looks))
    write(ax, (width + tip) / 2, height / 2 - 16, cost)


def _draw_bars(canvas: Canvas, bars: list[Bar]) -> None:
    """Lengths to one scale. An infinite one fills the room."""
    totals = [sum(length for length, _, _ in pieces) for _, pieces in bars]
    finite = max((total for total in totals if total < math.inf), default=0) or 1
    longest = 2 * finite if math.inf in totals else finite
    ax, left, right = canvas.panel(1, 1), max(measure(name, 14) for name, _ in bars) + 16, 0.0
    for number, (name, pieces) in enumerate(bars):
        x, y = left, 6 + 32 * number
        write(ax, left - 8, y + 12, name, 14, ha="right")
        for length, _, role in pieces:
            across = max(BAR_LENGTH * float(min(length, longest) / longest), 1)
            tile(ax, x, y, across, 24, role, 0)
            x += across
        total = " + ".join(words for _, words, _ in pieces)
        write(ax, x + 8, y + 12, total, 14, ha="left", bold=True)
        right = max(right, x + measure(total, 14, True) + 12)
    claim(ax, right, 68)
