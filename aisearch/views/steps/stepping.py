"""Stepping through any traced search."""

import inspect
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from aisearch.domains.partition import GraphPartition
from aisearch.search.result import Result, SearchLimitError
from aisearch.support.wording import brief
from aisearch.views.display import View, controls_row
from aisearch.views.draw.canvas import GAP, MARGIN, TITLE, WIDTH, Canvas, claim, room
from aisearch.views.draw.routes import is_labelled, partition_keys
from aisearch.views.draw.states import Card, draw_cards
from aisearch.views.steps.narration import narrate
from aisearch.views.steps.player import Player
from aisearch.views.steps.replay import Replay, trace_of
from aisearch.views.steps.scenes import HeldTable, Scene, has_scene
from aisearch.views.steps.trees import TreeDrawing

ACROSS = WIDTH - 2 * MARGIN - GAP  # for two columns
TALL = 508  # what the controls, the sentence and the legend leave of a laptop's screen
TABLE_WIDTH, TABLE_HEIGHT = 300, 210
MAP_WIDTH, MAP_HEIGHT, ROOMY = 455, 350, 15  # beside a tree, in which so many towns have room


def step_through(result: Any, tree: bool = True) -> View:
    """Replay a search that ran with `trace=True`, even one that stopped at a limit.

    >>> from aisearch import astar, examples
    >>> view = step_through(astar(examples.romania(), trace=True))
    >>> view.control("Step").value = 2
    >>> "Sibiu had the lowest f = 140 + 253 = 393" in view.html()
    True
    """
    return StepThrough(lambda: result, {}, tree)


def explore(search: Callable[..., Result], tree: bool = True, **controls: Any) -> View:
    """Step through `search(**values)`, which runs again when a control changes.

    A control is a list of choices, or a widget. A choice starts at the function's default.

    >>> from aisearch import astar, examples
    >>> def to_bucharest(start="Arad"):
    ...     return astar(examples.romania(start), trace=True)
    >>> view = explore(to_bucharest, start=["Arad", "Lugoj", "Neamt"])
    """
    if not callable(search):
        raise ValueError("explore takes a function that runs a search. Try step_through(result).")
    parameters = inspect.signature(search).parameters
    for name, choices in controls.items():
        if not isinstance(choices, widgets.Widget):
            if not isinstance(choices, list | tuple | range) or not choices:
                raise ValueError(
                    f"{name} is {brief(choices)}; give a list of choices, or a widget."
                )
            default = parameters[name].default if name in parameters else None
            kind = widgets.ToggleButtons if len(choices) <= 3 else widgets.Dropdown
            controls[name] = kind(
                options=[(str(choice), choice) for choice in choices],
                index=list(choices).index(default) if default in choices else 0,
                description=name.replace("_", " "),
                layout={"width": "max-content"},
            )
    return StepThrough(search, controls, tree)


class StepThrough(View):
    """A sentence, the map, the frontier and the tree, for the step that the player is at."""

    def __init__(self, search: Callable[..., Any], choices: dict[str, Any], tree: bool) -> None:
        self.search, self.choices, self.shows_tree = search, choices, tree
        self._shown: tuple[Canvas, int] | None = None
        self.player, self.out = Player(0), widgets.HTML()
        self.player.widget.layout.flex = "1 1 420px"
        for choice in choices.values():
            if isinstance(choice, widgets.ToggleButtons):
                choice.style.button_width = "auto"
                choice.add_class("widget-inline-hbox")  # its name goes beside it, not above
        controls = controls_row(*choices.values(), self.player.widget)
        controls.layout.align_items = "flex-end"
        super().__init__(
            [controls, self.out], figure=lambda: self.canvas, slider=self.player.slider
        )
        self.watch(self._run_search, *choices.values())
        self.watch(self._show, self.player.slider)

    def _run_search(self) -> None:
        try:
            result = self.search(**{name: control.value for name, control in self.choices.items()})
        except SearchLimitError as stop:
            result = stop.result
        self.replay = replay = Replay(trace_of(result))
        self.still_at = replay.last
        self._lay_out()
        # Someone who is looking at the end of one search wants to see the end of the next.
        at_end = 0 < self.player.value == self.player.slider.max
        self.player.reset(replay.last, replay.last if at_end else self.player.value)
        self._show()

    def _lay_out(self) -> None:
        """The table goes under the map if there is a tree too, and else beside the one picture."""
        canvas, replay, problem = Canvas(wraps=False), self.replay, self.replay.trace.problem
        self.canvas, self.card, keys = canvas, None, replay.keys
        self.parts: list[Scene | TreeDrawing | HeldTable] = []
        if has_scene(problem) and self.shows_tree:
            ax, beside = canvas.panel(MAP_WIDTH, MAP_HEIGHT), canvas.panel(1, 1)
            if is_labelled(problem) and len(problem.map) > ROOMY:  # it gets what the tree leaves
                claim(beside, ACROSS - MAP_WIDTH, TALL - TITLE)
                self.parts.append(TreeDrawing(beside, replay))
                claim(ax, ACROSS - room(beside)[0], MAP_HEIGHT)
                self.parts.append(Scene(ax, replay))
            else:
                self.parts.append(Scene(ax, replay))
                claim(beside, max(ACROSS - max(room(ax)[0], TABLE_WIDTH), 240), TALL - TITLE)
                self.parts.append(TreeDrawing(beside, replay))
            rest = min(TALL - room(ax)[1] - TITLE - GAP / 2, TABLE_HEIGHT)
            table = canvas.panel(TABLE_WIDTH, max(rest, 100), under=ax)
        else:
            ax = canvas.panel(ACROSS - TABLE_WIDTH, TALL - TITLE)
            if has_scene(problem) or self.shows_tree:
                self.parts.append(Scene(ax, replay))
            else:
                self.card = ax
            table = canvas.panel(TABLE_WIDTH, TABLE_HEIGHT)
        self.parts.append(HeldTable(table, replay))
        if has_scene(problem) and isinstance(problem, GraphPartition):
            keys = keys | partition_keys(problem)
        canvas.key(keys, lines=["path", "bad"])

    def _show(self) -> None:
        self._draw(min(self.player.value, self.replay.last))
        self.out.value = self.canvas.svg()

    def _draw(self, step: int) -> None:
        if self._shown == (self.canvas, step):
            return
        self._shown = self.canvas, step
        for part in self.parts:
            part.show(step)
        if self.card:
            draw_cards(
                self.card, self.replay.trace.problem, [Card(self.replay.steps[step].node.state)]
            )
        self.sentence = narrate(self.replay, step)
        self.canvas.say(self.sentence, lines=2)
