"""Stepping through any traced search."""

import inspect
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from aisearch.domains.partition import GraphPartition
from aisearch.search.result import Result, SearchLimitError
from aisearch.support.wording import brief
from aisearch.views.display import View, collector_paused, controls_row
from aisearch.views.draw.canvas import GAP, MARGIN, TITLE, WIDTH, Canvas, room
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

    @collector_paused()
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
        self.parts = self._lay_out()
        splits = has_scene(replay.problem) and isinstance(replay.problem, GraphPartition)
        groups = partition_keys(replay.problem) if splits else {}
        self.canvas.key(replay.keys | groups, lines=["path", "bad"])
        # A page with no kernel shows how the search ended: its first step is only a root.
        self.still_at, self._shown = replay.last, -1
        # Someone who is looking at the end of one search wants to see the end of the next.
        at_end = 0 < self.player.value == self.player.slider.max
        self.player.reset(replay.last, replay.last if at_end else self.player.value)
        self._show()

    def _lay_out(self) -> list[Any]:
        """The table goes under the map or the tree, or else beside the one picture."""
        canvas, replay, scene = self.canvas, self.replay, self.scene
        both = has_scene(replay.problem) and self.shows_tree
        if scene and scene.follow(replay):
            canvas.empty(but=scene.ax)
        else:
            canvas.empty()
            size = self._map_size() if both else (ACROSS - TABLE_WIDTH, TALL - TITLE)
            scene = self.scene = Scene(canvas.panel(*size), replay, self.shows_tree)
        if not both:
            return [scene, HeldTable(canvas.panel(TABLE_WIDTH, TABLE_HEIGHT), replay)]
        width, height = room(scene.ax)
        beside = max(ACROSS - max(width, TABLE_WIDTH), 240)
        tree = TreeDrawing(canvas.panel(beside, TALL - TITLE), replay)
        over = scene.ax
        if _is_crowded(replay) and tree.size[1] + TITLE < height:
            over, height = tree.ax, tree.size[1] + TITLE
        rest = min(max(TALL - height - TITLE - GAP / 2, 100), TABLE_HEIGHT)
        return [scene, tree, HeldTable(canvas.panel(TABLE_WIDTH, rest, under=over), replay)]

    def _map_size(self) -> tuple[float, float]:
        """A crowded map takes what the tree leaves, unless other searches are to share it."""
        if self.choices or not _is_crowded(self.replay):
            return MAP_WIDTH, MAP_HEIGHT
        trial = Canvas().panel(ACROSS - MAP_WIDTH, TALL - TITLE)
        width, height = TreeDrawing(trial, self.replay).size
        if height + TITLE > MAP_HEIGHT:
            return ACROSS - width, MAP_HEIGHT
        return ACROSS - max(width, TABLE_WIDTH), TALL

    def _show(self) -> None:
        if self._shown != (step := min(self.player.value, self.replay.last)):
            for part in self.parts:
                part.show(step)
            self.sentence, self._shown = narrate(self.replay, step), step
            self.canvas.say(self.sentence, lines=2)


def _is_crowded(replay: Replay) -> bool:
    return is_labelled(replay.problem) and len(replay.problem.map) > CROWD
