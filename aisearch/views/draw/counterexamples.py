"""The reports of `audit` and `dominates`, with each smallest counterexample drawn."""

import math
from typing import Any

from aisearch.heuristics.reports import (
    ANSWERS,
    Inconsistency,
    Overestimate,
    Report,
    Witness,
    told_apart,
)
from aisearch.search.wording import number_text
from aisearch.views.draw.graphs import GraphDrawing
from aisearch.views.draw.maps import MapPicture
from aisearch.views.draw.palette import LINE
from aisearch.views.draw.pictures import has_map, is_labelled
from aisearch.views.draw.states import LONGEST_NAME, draw_state, state_shape
from aisearch.views.markup import (
    Picture,
    box,
    image,
    line,
    paragraph,
    plain,
    row,
    shorten,
    svg,
    text,
    text_width,
    verdict,
)

Example = Overestimate | Inconsistency | Witness
Bar = tuple[str, list[tuple[float, str, str]]]  # a name, and pieces: (length, words, role)

BAR_LENGTH = 190


def draw_report(report: Report) -> Picture:
    """Each verdict, and under a failure its smallest counterexample."""
    parts = [f'<div style="font-size:16px;font-weight:bold">{plain(report.heading())}</div>']
    names = getattr(report, "names", ("h2", "h1"))
    for title, holds, words, example in report.findings():
        parts.append(verdict(holds, f"{title}: {ANSWERS[holds]}", words))
        if example:
            caption = paragraph(f"The case nearest to a goal. {example.describe(report.problem)}")
            drawing = counterexample_html(report.problem, example, names)
            parts.append(f'<div style="margin-left:24px">{caption}{drawing}</div>')
    return Picture("".join([*parts, paragraph(" ".join(report.notes()))]))


def counterexample_html(
    problem: Any, example: Example, names: tuple[str, str] = ("h2", "h1")
) -> str:
    """The state or the edge, beside its inequality as two bars."""
    bars: list[Bar]
    if isinstance(example, Inconsistency):
        h, rest = told_apart(example.h, example.h_successor, plus=example.cost)
        cost = (example.cost, number_text(example.cost), "dropped")
        bars = [
            ("h", [(example.h, h, "bad")]),
            ("cost + next h", [cost, (example.h_successor, rest, "good")]),
        ]
        return row(_edge(problem, example), _bars(bars))
    state, one, other = example[:3]
    roles = ("group0", "group1")
    if isinstance(example, Overestimate):
        names, roles = ("h", "h*" if example.exact else "h* is at most"), ("bad", "good")
    pieces = zip((one, other), told_apart(one, other), roles, strict=True)
    bars = [(shorten(n, LONGEST_NAME), [piece]) for n, piece in zip(names, pieces, strict=True)]
    return row(_state(problem, state), _bars(bars))


def _state(problem: Any, state: Any) -> str:
    if is_labelled(problem):
        return GraphDrawing.of(problem).svg({state: "current"})
    if has_map(problem):
        picture = MapPicture(problem, 320)
        return image(picture.png({"current": [state]}), picture.width, "The state on its map")
    return draw_state(problem, state, size=32).html


def _edge(problem: Any, edge: Inconsistency) -> str:
    ends = {edge.state: edge.h, edge.successor: edge.h_successor}
    notes = {state: f"h={number_text(h)}" for state, h in ends.items()}
    if is_labelled(problem):
        return GraphDrawing.of(problem).svg({edge.state: "current"}, {edge[:2]: "bad"}, notes)
    shapes = [state_shape(problem, state, size=32) for state in ends]
    cost = f"cost {number_text(edge.cost)}"
    width = max(*(shape.width for shape in shapes), *map(text_width, notes.values())) + 24
    height, gap = max(shape.height for shape in shapes), text_width(cost) + 16
    y, tip = 16 + height / 2, width + gap
    body = [
        line(x, y + dy, tip, y, LINE["bad"], 3)
        for x, dy in [(width, 0), (tip - 8, -5), (tip - 8, 5)]
    ]
    body.append(text(width + gap / 2, y - 14, cost))
    for shape, note, centre in zip(
        shapes, notes.values(), (width / 2, tip + width / 2), strict=True
    ):
        body.append(shape.at(centre - shape.width / 2, y - shape.height / 2))
        body.append(text(centre, height + 30, note, bold=True))
    card = svg(tip + width, height + 44, "".join(body), "An edge")
    return row(_state(problem, edge.state), card) if has_map(problem) else card


def _bars(bars: list[Bar]) -> str:
    """Lengths to one scale. An infinite one fills the card."""
    totals = [sum(length for length, _, _ in pieces) for _, pieces in bars]
    finite = max((total for total in totals if total < math.inf), default=0) or 1
    longest = 2 * finite if math.inf in totals else finite
    left, body, sums = max(text_width(name, 14) for name, _ in bars) + 24, [], []
    for number, (name, pieces) in enumerate(bars):
        x, y = left, 14 + 32 * number
        body.append(text(left - 8, y + 12, name, 14, anchor="end"))
        for length, _, role in pieces:
            across = max(BAR_LENGTH * float(min(length, longest) / longest), 1)
            body.append(box(x, y, across, 24, role, 2))
            x += across
        sums.append(" + ".join(words for _, words, _ in pieces))
        body.append(text(x + 8, y + 12, sums[-1], 14, anchor="start", bold=True))
    width = left + BAR_LENGTH + max(text_width(words, 15) for words in sums) + 22
    return svg(width, 84, "".join(body), "The two sides of the inequality")
