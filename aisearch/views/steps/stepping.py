"""Stepping through any traced search."""

import inspect
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import ipywidgets as widgets

from aisearch.domains.partition import GraphPartition
from aisearch.search.result import Result, SearchLimitError
from aisearch.search.wording import brief, number_text
from aisearch.views.display import View, controls_row, picture_widget
from aisearch.views.draw.graphs import MOST_NODES, GraphDrawing
from aisearch.views.draw.maps import MapPicture
from aisearch.views.draw.pictures import (
    MAP_WIDTH,
    has_map,
    is_labelled,
    partition_svg,
)
from aisearch.views.draw.states import draw_state
from aisearch.views.draw.trees import WIDEST, TreeDrawing, step_legend
from aisearch.views.markup import paragraph, table, titled
from aisearch.views.steps.narration import narrate
from aisearch.views.steps.player import Player
from aisearch.views.steps.replay import Replay, trace_of

TABLE_ROWS, TABLE_WIDTH = 10, 270
SHRINK = 0.7  # a drawing shrinks this far to stay in its row
GUTTER = 10
BESIDE_TABLE = 880  # the widest tree that has only the table beside it
TITLES = {"best_first": "Frontier", "depth_first": "Nodes on the path", "climbing": "Neighbours"}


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
        wrapping = {"flex_flow": "row wrap", "align_items": "flex-start"}
        self.panels, self.pair = widgets.HBox(layout=wrapping), widgets.HBox(layout=wrapping)
        self.player.widget.layout.flex = "1 1 520px"
        controls = controls_row(*choices.values(), self.player.widget)
        controls.layout.align_items = "flex-end"
        super().__init__([controls, self.sentence, self.key, self.panels], still=self._last_step)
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
        """Keep the map and the tree abreast if they fit. The table goes beside or under the map."""
        first: widgets.Widget
        if self.graph:
            first, width = self.drawing, self.graph.width
        elif self.map:
            first, width = self.image, self.map.picture.width
            self.image.width = width
        elif self.shows_tree:
            first, width = self.tree, self.tree_drawing.width()
        else:
            first, width = self.drawing, TABLE_WIDTH
        _share_row(first, width)
        self.table.layout.flex, self.table.layout.min_width = f"0 0 {TABLE_WIDTH}px", "max-content"
        self.table.layout.margin = "0 0 6px 0"
        self.pair.children = [first, self.table]
        if self.shows_tree and first is not self.tree:
            _share_row(self.pair, width, spare=GUTTER + TABLE_WIDTH)
            _share_row(self.tree, self.tree_drawing.width())
            self.panels.children = [self.pair, self.tree]
        else:
            self.pair.layout.flex, self.pair.layout.max_width = "1 1 auto", None
            self.panels.children = [self.pair]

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
        replay, kind = self.replay, self.replay.steps[step].kind
        if replay.style == "climbing" and kind in ("start", "goal"):
            return ""  # the climber has not looked around
        # A climber that is stuck still sees the neighbours of the step before.
        nodes, count = replay.held(step - (kind == "stuck"), TABLE_ROWS)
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
            title += f". Bound: {number_text(bound)}"
        return titled(title, table(header, rows, roles))


def _share_row(panel: widgets.Widget, width: float, spare: float = 0) -> None:
    """Panels in a row shrink by the same factor. This one may take `spare` beyond its width."""
    panel.layout.flex = f"{width:.0f} 1 {SHRINK * width:.0f}px"
    panel.layout.min_width, panel.layout.max_width = "0", f"{width + spare:.0f}px"
    panel.layout.margin = f"0 {GUTTER}px 6px 0"
