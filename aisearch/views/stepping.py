"""Stepping through any traced search."""

import inspect
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import ipywidgets as widgets

from aisearch.domains.partition import GraphPartition
from aisearch.search.result import Result, SearchLimitError, number_text
from aisearch.views.display import View, controls_row, picture_widget
from aisearch.views.drawing import MAP_WIDTH, has_map, is_labelled, move_captions, partition_svg
from aisearch.views.graph_drawing import MOST_NODES, GraphDrawing
from aisearch.views.map_picture import MapPicture
from aisearch.views.markup import paragraph, table, titled
from aisearch.views.narration import narrate
from aisearch.views.player import Player
from aisearch.views.replay import Replay, trace_of
from aisearch.views.states import draw_state
from aisearch.views.tree_drawing import WIDEST, TreeDrawing, step_legend

TABLE_ROWS, TABLE_WIDTH = 10, 290
SHRINK = 0.75  # a drawing shrinks this far to stay in its row
BESIDE_TABLE, TWO_ABREAST = 880, 1250  # the widest tree, and the widest map and tree, in a row
TITLES = {"best_first": "Frontier", "depth_first": "Current path", "climbing": "Neighbours"}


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
                raise ValueError(f"{name} is {choices!r}; give a list of choices, or a widget.")
            default = parameters[name].default if name in parameters else None
            kind = widgets.ToggleButtons if len(choices) <= 3 else widgets.Dropdown
            controls[name] = kind(
                options=[(str(choice), choice) for choice in choices],
                index=list(choices).index(default) if default in choices else 0,
                description=name.replace("_", " "),
                layout={"width": "auto"},
            )
    return StepThrough(search, controls, tree)


class MapReplay:
    """Paints any step of a search on a grid or a large graph."""

    def __init__(self, replay: Replay, picture: MapPicture) -> None:
        self.replay, self.picture = replay, picture
        self.cells = picture.map.indices([node.state for node in replay.nodes])

    def png(self, step: int, current: bool = True, path: bool = True) -> bytes:
        layers = {role: self.cells[nodes] for role, nodes in self.replay.layers(step).items()}
        lineage = self.replay.steps[step].node.lineage() if path else []
        cells = self.picture.map.indices([node.state for node in lineage])
        if current and step:
            layers["current"] = cells[-1:]
        return self.picture.paint(layers, cells)


class StepThrough(View):
    """The drawing, the frontier, the tree and a sentence, for the step that the player is at."""

    def __init__(self, search: Callable[..., Any], choices: dict[str, Any], tree: bool) -> None:
        self.search, self.choices, self.shows_tree = search, choices, tree
        self.player = Player(0)
        self.sentence = widgets.HTML(layout={"min_height": "54px"})  # so that nothing jumps
        self.drawing, self.tree, self.table, self.key = (widgets.HTML() for _ in range(4))
        self.image = picture_widget(MAP_WIDTH)
        self.panels = widgets.HBox(layout={"flex_flow": "row wrap", "align_items": "flex-start"})
        rows = [self.player.widget, self.sentence, self.key, self.panels]
        super().__init__([controls_row(*choices.values()), *rows], still=self._last_step)
        self.watch(self._run_search, *choices.values())
        self.watch(self._show, self.player.slider)

    def _run_search(self) -> None:
        try:
            result = self.search(**{name: control.value for name, control in self.choices.items()})
        except SearchLimitError as stop:
            result = stop.result
        self.replay = replay = Replay(trace_of(result))
        problem = replay.trace.problem
        self.graph: GraphDrawing | None = None
        self.map: MapReplay | None = None
        if is_labelled(problem):
            self.graph = GraphDrawing.of(problem)
        elif isinstance(problem, GraphPartition) and len(problem.graph) <= MOST_NODES:
            self.graph = GraphDrawing(problem.graph, None)
        elif has_map(problem):
            self.map = MapReplay(replay, MapPicture(problem, MAP_WIDTH))
        self.tree_drawing = TreeDrawing(replay, WIDEST if self.graph or self.map else BESIDE_TABLE)
        self._arrange_panels()
        self.key.value = step_legend(replay.style)
        # Someone who is looking at the end of one search wants to see the end of the next.
        at_end = 0 < self.player.value == self.player.slider.max
        self.player.reset(replay.last, replay.last if at_end else self.player.value)
        self._show()

    def _arrange_panels(self) -> None:
        """In one row as far as they fit, at widths that stay the same from step to step."""
        widths: dict[widgets.Widget, float] = {}
        if self.graph:
            widths[self.drawing] = self.graph.width
        elif self.map:
            widths[self.image] = self.image.width = self.map.picture.width
        elif not self.shows_tree:
            widths[self.drawing] = TABLE_WIDTH
        if self.shows_tree:
            widths[self.tree] = self.tree_drawing.width()
        panels = [*widths, self.table]
        if len(widths) > 1 and sum(widths.values()) > TWO_ABREAST:
            panels[1:] = self.table, self.tree
        for panel, width in widths.items():
            panel.layout.flex, panel.layout.max_width = f"1 1 {SHRINK * width}px", f"{width}px"
            panel.layout.min_width, panel.layout.margin = "0", "0 10px 6px 0"
        self.table.layout.flex, self.table.layout.min_width = f"0 0 {TABLE_WIDTH}px", "max-content"
        self.panels.children = panels

    def _show(self) -> None:
        self._draw(min(self.player.value, self.replay.last))

    def _draw(self, step: int) -> None:
        self.sentence.value = paragraph(narrate(self.replay, step))
        self.table.value = self._table(step)
        if self.graph:
            self.drawing.value = self._graph_svg(self.graph, step)
        elif self.map:
            self.image.value = self.map.png(step)
        elif not self.shows_tree:
            state = self.replay.steps[step].node.state
            self.drawing.value = draw_state(self.replay.trace.problem, state).html
        if self.shows_tree:
            self.tree.value = self.tree_drawing.svg(step)

    def _last_step(self) -> str:
        self._draw(self.replay.last)
        html = self.html()
        self._show()
        return html

    def _graph_svg(self, graph: GraphDrawing, step: int) -> str:
        replay, current = self.replay, self.replay.steps[step].node
        if isinstance(replay.trace.problem, GraphPartition):
            return partition_svg(replay.trace.problem, graph, current.state)
        roles, notes = {}, {}
        for role, indices in replay.layers(step).items():
            # Worst first, so that a state's best node on the frontier has the last word.
            nodes = [replay.nodes[index] for index in indices]
            for node in sorted(nodes, key=lambda node: -node.f):
                roles[node.state], notes[node.state] = role, node.f
        if replay.steps[step].kind != "start":
            roles[current.state], notes[current.state] = "current", current.f
        path = pairwise(node.state for node in current.lineage())
        words = {state: f"{replay.letter}={number_text(f)}" for state, f in notes.items()}
        return graph.svg(roles, dict.fromkeys(path, "path"), words)

    def _table(self, step: int) -> str:
        replay = self.replay
        nodes, count = replay.held(step, TABLE_ROWS)
        coming = replay.steps[step + 1].node if step < replay.last else None
        columns = "f" if replay.style == "climbing" else "ghf"
        rows = [
            [
                replay.name(node) + "\N{NO-BREAK SPACE}← next" * (node is coming),
                *(number_text(getattr(node, column)) for column in columns),
            ]
            for node in nodes
        ]
        roles = [replay.role(node, step) for node in nodes]
        header = ["state", "value"] if replay.style == "climbing" else ["state", *columns]
        title = f"{TITLES[replay.style]}: {count:,}"
        if count > len(nodes):
            title += f" ({'last' if replay.style == 'depth_first' else 'best'} {len(nodes)} shown)"
        if (bound := replay.steps[step].bound) is not None:
            title += f", bound {number_text(bound)}"
        return titled(title, table(header, rows, roles))


def play_path(result: Result) -> View:
    """Play a solution back, one state at a time.

    >>> from aisearch import astar, examples
    >>> view = play_path(astar(examples.eight_puzzle()))
    """
    if not isinstance(result, Result) or not result.path:
        raise ValueError("play_path takes the result of a search that found a path.")
    player, picture = Player(len(result.path) - 1, "Move", 400), widgets.HTML()
    captions = move_captions(result)

    def show() -> None:
        state = result.path[player.value]
        picture.value = draw_state(result.problem, state, None, 48, captions[player.value]).html

    view = View([player.widget, picture])
    view.watch(show, player.slider)
    return view
