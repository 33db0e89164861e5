"""What the views of lessons 5 to 7 share: the control for W, and the words for work and cost."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import ipywidgets as widgets

from aisearch.search.problem import cheaper
from aisearch.search.result import Result, SearchLimitError
from aisearch.support.validation import non_negative
from aisearch.support.wording import brief, number_text
from aisearch.views.display import View

PATIENCE = 0.4  # seconds before a view that is opening shows its progress


class WeightControl:
    """A slider with stops, and a box in which any other W can be typed. Watch the `slider`."""

    def __init__(self, weights: Iterable[float], weight: float) -> None:
        tight = {"style": {"description_width": "initial"}}
        self.slider = widgets.SelectionSlider(
            options=_stops(weights), value=weight, description="W", readout=False, **tight
        )
        self.box = widgets.Text(
            weight_text(weight), description="or type", continuous_update=False, **tight
        )
        self.slider.layout.flex = "1 1 auto"
        self.box.layout = {"width": "140px", "margin": "2px 2px 2px 16px"}
        self.widget = widgets.HBox([self.slider, self.box], layout={"max_width": "910px"})

    def connect(self, view: View, add: Callable[[float], object]) -> None:
        """A W that is typed becomes a stop of the slider, once `add` has searched with it."""

        def typed() -> None:
            stops = dict(self.slider.options)
            weight = stops.get(self.box.value) or _read_weight(self.box.value)
            if weight not in stops.values():
                with view.busy("Searching…"):
                    add(weight)
                with self.slider.hold_sync():
                    self.slider.options = _stops([*stops.values(), weight])
                    self.slider.value = weight
            self.slider.value = weight

        view.watch(lambda: setattr(self.box, "value", weight_text(self.slider.value)), self.slider)
        view.watch(typed, self.box)


def weight_text(weight: float) -> str:
    return f"{float(weight):.12g}".replace("inf", "∞")


def _stops(weights: Iterable[float]) -> list[tuple[str, float]]:
    return [(weight_text(weight), weight) for weight in sorted(weights)]


def _read_weight(typed: str) -> float:
    try:
        weight = float(typed.replace("∞", "inf"))
    except ValueError:
        raise ValueError(f"W must be a number, such as 1.25, not {brief(typed)}.") from None
    return non_negative(float(f"{weight:.12g}"), "W")


def attempt(search: Callable[..., Result], *arguments: Any, **options: Any) -> tuple[Result, bool]:
    """A search's result, and whether it was stopped at a limit."""
    try:
        return search(*arguments, **options), False
    except SearchLimitError as stop:
        return stop.result, True


def saving(ours: int, theirs: int, noun: str, rival: str) -> dict[str, str]:
    """How two counts compare, as a number under its caption.

    >>> saving(142, 824, "state", "A*"), saving(101, 100, "node", "IDA*")
    ({'fewer states than A*': '5.8×'}, {'node more than IDA*': '1'})
    """
    low, high = sorted((ours, theirs))
    if low == high:
        return {f"{noun}s as {rival}": "as many"}
    if high < 1.1 * low or not low:
        direction = "fewer" if ours < theirs else "more"
        return {f"{noun}{'s' * (high - low > 1)} {direction} than {rival}": f"{high - low:,}"}
    caption = f"fewer {noun}s than {rival}" if ours < theirs else f"as many {noun}s as {rival}"
    return {caption: f"{high / low:,.{int(high < 100 * low)}f}×"}


def loss(cost: float, optimum: float | None) -> dict[str, str]:
    """How a cost compares with the optimum, if that is known."""
    if optimum is None:
        return {"optimum": "not known"}
    if not cheaper(optimum, cost):
        return {"no path is cheaper": "optimal"}
    excess = float(cost / optimum - 1) if optimum else math.inf
    return {"above the optimum": f"{excess:.1%}" if excess >= 0.001 else "< 0.1%"}


def tally(counts: Mapping[str, float]) -> dict[str, str]:
    """
    >>> tally({"move(s)": 1, "node(s)": 1200})
    {'move': '1', 'nodes': '1,200'}
    """
    return {name.replace("(s)", "s" * (n != 1)): f"{n:,}" for name, n in counts.items()}


def cost_text(cost: float) -> str:
    return number_text(round(cost, 1) if cost >= 10 else cost)
