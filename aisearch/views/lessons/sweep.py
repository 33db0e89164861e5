"""One search under each weight W, and the controls that choose among them: for lessons 5 and 6."""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets

from aisearch.search.result import Result, SearchLimitError
from aisearch.support.progress import progress_bar
from aisearch.support.validation import non_negative
from aisearch.support.wording import brief, counted
from aisearch.views.display import View

PATIENCE = 0.3  # seconds before a view that is opening shows its progress


class Sweep:
    """`search(weight, effort)` gives a result, and whether it was stopped at its limit.

    An effort of 1 is a moment's work. The larger weights come first, as they are quicker. Once one
    is stopped the rest get less, as the blind W = 0 does, so that a view always opens at once.
    """

    def __init__(self, search: Callable[..., tuple[Result, bool]], weights: Iterable[float]):
        self.search = search
        self.results: dict[float, Result] = {}
        self.stopped: dict[float, float] = {}  # the effort that was too little
        for weight in progress_bar("Trying each W", sorted({*weights})[::-1], delay=PATIENCE):
            self.run(weight, 0.1 if self.stopped or weight == 0 else 1)

    def run(self, weight: float, effort: float) -> None:
        result, stopped = self.search(weight, effort)
        self.results = dict(sorted((self.results | {weight: result}).items()))
        if stopped:
            self.stopped[weight] = effort
        else:
            self.stopped.pop(weight, None)

    def failure(self, weight: float) -> str:
        result = self.results[weight]
        if weight not in self.stopped:
            return result.reason
        return f"It was stopped after {counted(result.expanded, 'expansion')}."

    def view(self, first: float, show: Callable[[float], None], shown: Any, **options: Any) -> View:
        """A slider, a box for any other W, and a button that gives a stopped W ten times longer."""
        tight = {"style": {"description_width": "initial"}}
        slider = widgets.SelectionSlider(
            options=self._stops(), value=first, description="W", readout=False, **tight
        )
        box = widgets.Text(description="or type", continuous_update=False, **tight)
        longer = widgets.Button(description="Search longer", button_style="primary")
        slider.layout.flex, box.layout.width = "1 1 auto", "140px"
        controls = widgets.HBox([slider, box, longer], layout={"grid_gap": "12px"})
        view = View([controls, shown], **options)

        def moved() -> None:
            box.value = weight_text(slider.value)
            longer.layout.display = None if self.stopped else "none"
            longer.disabled = slider.value not in self.stopped
            show(slider.value)

        def typed() -> None:
            weight = dict(self._stops()).get(box.value) or _read_weight(box.value)
            if weight not in self.results:
                with view.busy("Searching…"):
                    self.run(weight, 1)
                with slider.hold_sync():
                    slider.options, slider.value = self._stops(), weight
            slider.value = weight

        def search_longer() -> None:
            if slider.value in self.stopped:  # a second click may wait behind the first
                with view.busy("Searching…"):
                    self.run(slider.value, 10 * max(1, self.stopped[slider.value]))
                moved()

        view.watch(moved, slider)
        view.watch(typed, box)
        view.on_click(longer, search_longer)
        return view

    def _stops(self) -> list[tuple[str, float]]:
        return [(weight_text(weight), weight) for weight in self.results]


def attempt(search: Callable[..., Result], *arguments: Any, **options: Any) -> tuple[Result, bool]:
    """A search's result, and whether it was stopped at a limit."""
    try:
        return search(*arguments, **options), False
    except SearchLimitError as stop:
        return stop.result, True


def weight_text(weight: float) -> str:
    return f"{float(weight):.12g}".replace("inf", "∞")


def _read_weight(typed: str) -> float:
    try:
        weight = float(typed.replace("∞", "inf"))
    except ValueError:
        raise ValueError(f"W must be a number, such as 1.25, not {brief(typed)}.") from None
    return non_negative(float(f"{weight:.12g}"), "W")
