"""Any step of a search on its map, and what the search then holds as a table."""

from matplotlib.axes import Axes

from aisearch.domains.partition import GraphPartition
from aisearch.search.problem import State
from aisearch.search.trace import TraceNode
from aisearch.support.wording import number_text
from aisearch.views.draw.canvas import claim, entitle, measure, room, tile, write
from aisearch.views.draw.networks import MOST_NODES, NetworkDrawing
from aisearch.views.draw.palette import FILL
from aisearch.views.draw.routes import (
    RouteDrawing,
    has_map,
    is_labelled,
    route_drawing,
    show_partition,
)
from aisearch.views.steps.replay import Replay
from aisearch.views.steps.trees import TreeDrawing

ROW = 19


def has_scene(problem: object) -> bool:
    """Has the problem a picture on which all its states lie?"""
    small = isinstance(problem, GraphPartition) and len(problem.graph) <= MOST_NODES
    return small or has_map(problem)


class Scene:
    """A search on its map or its partition's graph; or else its tree."""

    def __init__(self, ax: Axes, replay: Replay) -> None:
        self.replay, self.problem = replay, replay.trace.problem
        self.drawing: RouteDrawing | TreeDrawing
        if has_map(self.problem):
            self.drawing = route_drawing(ax, self.problem)
        elif has_scene(self.problem):
            self.drawing = NetworkDrawing(ax, self.problem.graph, None)
        else:
            self.drawing = TreeDrawing(ax, replay)
        names = self.problem.map.names if is_labelled(self.problem) else ()
        self.estimates = {state: f"h={number_text(h)}" for state, h in replay.estimates(names)}

    def show(self, step: int) -> None:
        replay, drawing = self.replay, self.drawing
        node, kind = replay.steps[step].node, replay.steps[step].kind
        if isinstance(drawing, TreeDrawing):
            drawing.show(step)
        elif isinstance(drawing, NetworkDrawing) and not has_map(self.problem):
            show_partition(drawing, self.problem, node.state)
        else:
            layers = replay.state_layers(step) | {"current": [node.state] * (kind != "start")}
            drawing.show(layers, [node.state for node in replay.path(step)], self._notes(step))

    def _notes(self, step: int) -> dict[State, str]:
        """A state shows its h until it is reached, and then the priority of its best node."""
        replay, notes = self.replay, dict(self.estimates)
        if not is_labelled(self.problem) or (replay.watched and notes):
            return notes
        best: dict[State, TraceNode] = {}
        for indices in replay.layers(step).values():
            nodes = sorted((replay.nodes[n] for n in indices), key=replay.priority, reverse=True)
            best |= {node.state: node for node in nodes}
        best[replay.steps[step].node.state] = replay.steps[step].node
        return notes | {state: replay.note(node) for state, node in best.items()}


class HeldTable:
    """The frontier, or the path, or the neighbours: as many rows as fit `ax`."""

    def __init__(self, ax: Axes, replay: Replay) -> None:
        self.ax, self.replay = ax, replay
        width, height = room(ax)
        most = int(height // ROW) - 1
        if replay.last < 200:  # no more rows than it will ever fill
            most = max(len(replay.held(step, most)[0]) for step in range(replay.last + 1))
        claim(ax, width, (most + 1) * ROW)
        sample = replay.nodes[:30] + replay.nodes[-30:]
        rights = [width - 6]
        for header, value in reversed(replay.columns.items()):
            widest = max(measure(value(node), 12) for node in sample)
            rights.insert(0, rights[0] - max(widest, measure(header, 12, True), 20) - 14)
        self.letters = max(12, int((rights[0] - 48) / 6.2))
        places = [(6, "left"), *((x, "right") for x in rights[1:])]
        self.cells = [
            [write(ax, x, (row + 0.5) * ROW, "", 12, ha=ha, bold=not row) for x, ha in places]
            for row in range(most + 1)
        ]
        self.bands = [
            tile(ax, 0, row * ROW, width, ROW - 1, radius=2) for row in range(1, most + 1)
        ]
        for band in self.bands:
            band.set_linewidth(0)

    def show(self, step: int) -> None:
        replay, kind = self.replay, self.replay.steps[step].kind
        # A climber that is stuck still sees the neighbours of the step before.
        nodes, count = replay.held(step - (kind == "stuck"), len(self.bands))
        title = f"{replay.holding}: {count:,}"
        if count > len(nodes):
            title += f" ({'last' if replay.style == 'depth_first' else 'first'} {len(nodes)} shown)"
        if (bound := replay.steps[step].bound) is not None:
            title += (
                f". {'Depth limit' if replay.trace.by_depth else 'Bound'}: {number_text(bound)}"
            )
        if replay.style == "climbing" and kind in ("start", "goal"):
            nodes, title = [], replay.holding  # the climber has not looked around
        entitle(self.ax, title)
        coming = replay.steps[step + 1].node if step < replay.last else None
        rows = [["state", *replay.columns]] * bool(nodes) + [
            [name + " ← next" * (node is coming), *(text(node) for text in replay.columns.values())]
            for node, name in replay.names(nodes, self.letters).items()
        ]
        for number, cells in enumerate(self.cells):
            for column, cell in enumerate(cells):
                cell.set_text(rows[number][column] if number < len(rows) else "")
        for number, band in enumerate(self.bands):
            role = replay.role(nodes[number], step) if number < len(nodes) else "plain"
            if band.get_label() != role:
                band.set(label=role, facecolor=FILL[role])
