"""A slider for each value of h, to drag until A* goes wrong."""

import math
from itertools import pairwise
from typing import Any

import ipywidgets as widgets

from aisearch.heuristics.auditing import audit
from aisearch.heuristics.reports import Audit
from aisearch.search.best_first import astar, uniform_cost
from aisearch.search.heuristic import HeuristicLike
from aisearch.search.problem import cheaper
from aisearch.search.result import NO_PATH, Result
from aisearch.search.wording import label, number_text
from aisearch.views.display import View, controls_row
from aisearch.views.draw.counterexamples import verdict
from aisearch.views.draw.graphs import MOST_NODES, GraphDrawing
from aisearch.views.draw.pictures import is_labelled
from aisearch.views.markup import legend, paragraph, row, shorten, table

LISTED = 4  # of the failures


def drag_heuristic(route: Any, h: HeuristicLike = None, consistency: bool = False) -> View:
    """A* on a small graph, run again whenever a value of h is dragged.

    With `consistency`, inconsistent edges are marked too, and reopening can be switched off.
    """
    best = cheapest_on_small_graph(route)
    first, drawing = audit(route, h), GraphDrawing.of(route)
    index = first.space.index
    states = sorted(index, key=lambda state: (state != route.initial, label(route, state)))
    finite = [x for x in (*first.values, *first.space.h_star) if x < math.inf]
    top = max(1.5 * float(max(finite)), 1e-9)
    whole = all(x % 1 == 0 for x in finite)
    sliders = {
        state: _slider(f"h({shorten(label(route, state), 16)})", first.values[n], top, whole)
        for state in states
        if not first.space.is_goal[n := index[state]]
    }
    truth = {state: number_text(first.space.h_star[n]) for state, n in index.items()}
    reopen = widgets.Checkbox(True, description="Reopen states", indent=False)
    controls, out = [*sliders.values(), *[reopen] * bool(consistency)], widgets.HTML()
    keys = {"path": "the path that A* returns", "bad": "h > h*"}
    if consistency:
        keys["bad"] += ", or an inconsistent edge"

    def update() -> None:
        values = {state: sliders[state].value if state in sliders else 0 for state in states}
        report = audit(route, values)
        result = astar(route, values, duplicates="reopen" if reopen.value else "skip", trace=True)
        edges = dict.fromkeys(pairwise(result.path), "path")
        if consistency:
            edges |= {edge[:2]: "bad" for edge in report.inconsistencies}
        too_high = {over.state: "bad" for over in report.overestimates}
        notes = {state: f"h={number_text(value)}" for state, value in values.items()}
        lines = [
            (label(route, state), number_text(values[state]), truth[state]) for state in states
        ]
        out.value = row(
            drawing.svg(dict.fromkeys(result.path, "path") | too_high, edges, notes) + legend(keys),
            table(("state", "h", "h*"), lines, [too_high.get(state) for state in states]),
        ) + _verdicts(report, result, best.cost, consistency)

    view = View([controls_row(*controls), out])
    view.watch(update, *controls)
    return view


def cheapest_on_small_graph(route: Any) -> Result:
    """The optimal solution of a route that can be drawn with its labels."""
    if not is_labelled(route):
        raise ValueError(f"This view needs a route on a graph of at most {MOST_NODES} nodes.")
    best = uniform_cost(route)
    if not best.solved:
        raise ValueError(NO_PATH)
    return best


def _slider(name: str, value: float, top: float, whole: bool) -> widgets.Widget:
    looks = {"description": name, "layout": {"width": "270px"}}
    if whole:
        return widgets.IntSlider(int(min(value, top)), max=math.ceil(top), **looks)
    step = 10 ** math.floor(math.log10(top / 100))
    return widgets.FloatSlider(min(value, top), max=top, step=step, readout_format=".4g", **looks)


def _verdicts(report: Audit, result: Result, optimum: float, consistency: bool) -> str:
    def name(*states: Any) -> str:
        return " → ".join(label(report.problem, state) for state in states)

    def listed(opening: str, names: list[str]) -> str:
        more = f" and {len(names) - LISTED} more" * (len(names) > LISTED)
        return f"{opening} {', '.join(names[:LISTED])}{more}." if names else ""

    words = listed("h > h* at", [name(over.state) for over in report.overestimates])
    html = verdict(report.admissible, "admissible" if not words else "not admissible", words)
    if consistency:
        words = listed("h drops too far on", [name(*e[:2]) for e in report.inconsistencies])
        html += verdict(report.consistent, "consistent" if not words else "not consistent", words)
    optimal = not cheaper(optimum, result.cost)
    words = f"A* returns {name(*result.path)}, cost {number_text(result.cost)}"
    words += "." if optimal else f". The best path costs {number_text(optimum)}."
    html += verdict(optimal, "optimal" if optimal else "not optimal", words)
    assert result.trace is not None
    order = ", ".join(map(name, result.trace.order)) or "nothing"
    return html + paragraph(f"Expanded, in order: {order}.")
