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
from aisearch.views.steps.narration import narrate
from aisearch.views.steps.player import Player
from aisearch.views.steps.replay import Replay, trace_of
from aisearch.views.steps.scenes import HeldTable, Scene, has_scene
from aisearch.views.steps.trees import TreeDrawing

ACROSS = WIDTH - 2 * MARGIN - GAP  # for two columns
TALL = 508  # what the controls, the sentence and the legend leave of a laptop's screen
TABLE_WIDTH, TABLE_HEIGHT = 300, 210
MAP_WIDTH, MAP_HEIGHT, CROWD = 455, 350, 15  # beside a tree, in which so many towns have room
SHORT_TREE = 325  # which leaves six rows for the table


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
        self.canvas, self.player = Canvas(wraps=False), Player(0)
        self.scene: Scene | None = None
        self.player.widget.layout.flex = "1 1 420px"
        for choice in choices.values():
            if isinstance(choice, widgets.ToggleButtons):
                choice.style.button_width = "auto"
                choice.add_class("widget-inline-hbox")  # its name goes beside it, not above
        controls = controls_row(*choices.values(), self.player.widget)
        controls.layout.align_items = "flex-end"
        super().__init__([controls, self.canvas], slider=self.player.slider)
        self.watch(self._run_search, *choices.values())
        self.watch(self._show, self.player.slider)

    def _run_search(self) -> None:
        try:
            result = self.search(**{name: control.value for name, control in self.choices.items()})
        except SearchLimitError as stop:
            result = stop.result
        self.replay = replay = Replay(trace_of(result))
        if not (self.scene and self.scene.follow(replay)):
            self.scene = self._lay_out()
        self.parts: list[Any] = [self.scene]
        for kind, (ax, size) in self.panels.items():
            claim(ax, *size)
            self.parts.append(kind(ax, replay))
        splits = has_scene(replay.problem) and isinstance(replay.problem, GraphPartition)
        groups = partition_keys(replay.problem) if splits else {}
        self.canvas.key(replay.keys | groups, lines=["path", "bad"])
        # A page with no kernel shows how the search ended: its first step is only a root.
        self.still_at, self._shown = replay.last, -1
        # Someone who is looking at the end of one search wants to see the end of the next.
        at_end = 0 < self.player.value == self.player.slider.max
        self.player.reset(replay.last, replay.last if at_end else self.player.value)
        self._show()

    def _lay_out(self) -> Scene:
        """Draw the scene, and give the tree and the table each a panel and its largest size."""
        canvas, replay, problem = self.canvas, self.replay, self.replay.problem
        canvas.empty()
        if not (has_scene(problem) and self.shows_tree):
            scene = Scene(canvas.panel(ACROSS - TABLE_WIDTH, TALL - TITLE), replay, self.shows_tree)
            self.panels: Any = {HeldTable: (canvas.panel(1, 1), (TABLE_WIDTH, TABLE_HEIGHT))}
            return scene
        ax = canvas.panel(MAP_WIDTH, MAP_HEIGHT)
        beside = canvas.panel(ACROSS - MAP_WIDTH, TALL - TITLE)
        short = False  # Is the tree so short that the table can go under it, not under the map?
        if is_labelled(problem) and len(problem.map) > CROWD:  # the map gets what the tree leaves
            width, height = TreeDrawing(beside, replay).size
            short = height <= SHORT_TREE
            spare = ACROSS - max(width, TABLE_WIDTH * short)
            claim(ax, MAP_WIDTH if self.choices else spare, TALL if short else MAP_HEIGHT)
        scene = Scene(ax, replay)
        width = max(ACROSS - max(room(ax)[0], TABLE_WIDTH), 240)
        rest = TALL - (SHORT_TREE + TITLE if short else room(ax)[1]) - TITLE - GAP / 2
        table = canvas.panel(1, 1, under=beside if short else ax)
        self.panels = {
            TreeDrawing: (beside, (width, SHORT_TREE if short else TALL - TITLE)),
            HeldTable: (table, (TABLE_WIDTH, min(max(rest, 100), TABLE_HEIGHT))),
        }
        return scene

    def _show(self) -> None:
        if self._shown != (step := min(self.player.value, self.replay.last)):
            for part in self.parts:
                part.show(step)
            self.sentence, self._shown = narrate(self.replay, step), step
            self.canvas.say(self.sentence, lines=2)
