"""Any step of a search on its map, and what the search then holds as a table."""

from contextlib import suppress
from typing import Any

import networkx as nx
from matplotlib.axes import Axes

from aisearch.domains.partition import GraphPartition
from aisearch.search.heuristic import ZERO
from aisearch.search.problem import State
from aisearch.support.wording import number_text
from aisearch.views.draw.canvas import claim, entitle, measure, room, tile, wipe, write
from aisearch.views.draw.networks import MOST_NODES, NetworkDrawing
from aisearch.views.draw.routes import has_map, is_labelled, route_drawing, show_partition
from aisearch.views.draw.states import Card, draw_cards
from aisearch.views.steps.replay import Replay
from aisearch.views.steps.trees import TreeDrawing

ROW = 19


def has_scene(problem: object) -> bool:
    """Has the problem a picture on which all its states lie?"""
    small = isinstance(problem, GraphPartition) and len(problem.graph) <= MOST_NODES
    return small or has_map(problem)


class Scene:
    """A search on its map or its partition's graph; or else its `tree`, or its current state."""

    def __init__(self, ax: Axes, replay: Replay, tree: bool = True) -> None:
        self.ax, self.replay, problem = ax, replay, replay.problem
        self.drawing: Any = None
        if has_map(problem):
            self.drawing = route_drawing(ax, problem)
        elif has_scene(problem):
            self.drawing = NetworkDrawing(ax, problem.graph, None)
        elif tree:
            self.drawing = TreeDrawing(ax, replay)
        if has_map(problem) and not is_labelled(problem):
            self._cells = problem.map.indices([node.state for node in replay.nodes])

    def follow(self, replay: Replay) -> bool:
        """Show another search, if it is on the same small graph. That need not be drawn again."""
        old, new = self.replay.problem, replay.problem
        same = is_labelled(old) and is_labelled(new) and old.map.weight == new.map.weight
        if same := same and nx.utils.graphs_equal(old.map.graph, new.map.graph):
            self.replay = replay
            self.drawing.mark_ends(new.initial, new.goal)
        return same

    def show(self, step: int) -> None:
        replay, problem = self.replay, self.replay.problem
        state = replay.steps[step].node.state
        if has_map(problem):
            self._show_on_map(step)
        elif has_scene(problem):
            show_partition(self.drawing, problem, state)
        elif self.drawing:
            self.drawing.show(step)
        else:
            draw_cards(self.ax, problem, [Card(state)])

    def _show_on_map(self, step: int) -> None:
        replay, now = self.replay, self.replay.steps[step]
        layers: dict[str, Any] = {}
        best: dict[State, Any] = {}  # node
        for role, places in replay.layers(step).items():
            if is_labelled(replay.problem):
                nodes = sorted((replay.nodes[n] for n in places), key=replay.priority, reverse=True)
                layers[role] = {node.state: node for node in nodes}
                best |= layers[role]
            else:
                layers[role] = self._cells[places]
        layers["current"] = [now.node.state] * (now.kind != "start")
        # A state shows its h until it is reached, and then its priority, if that was seen.
        notes = self._estimates()
        if is_labelled(replay.problem) and not (replay.watched and notes):
            notes |= {node.state: replay.note(node) for node in [*best.values(), now.node]}
        self.drawing.show(layers, [node.state for node in replay.path(step)], notes)

    def _estimates(self) -> dict[State, str]:
        h, problem, notes = self.replay.trace.h, self.replay.problem, {}
        if h is not None and h is not ZERO and is_labelled(problem):
            for state in problem.map.names:
                with suppress(Exception):  # the search itself may never have asked
                    notes[state] = f"h={number_text(float(h(state)))}"
        return notes


class HeldTable:
    """The frontier, or the path, or the neighbours: as many rows as fit `ax`."""

    def __init__(self, ax: Axes, replay: Replay) -> None:
        self.ax, self.replay = ax, replay
        self.width, height = room(ax)
        self.most = int(height // ROW) - 1
        if replay.last < 200:  # no more rows than it will ever fill
            self.most = max(len(replay.held(n, self.most)[0]) for n in range(replay.last + 1))
        claim(ax, self.width, (self.most + 1) * ROW)
        sample = replay.nodes[:30] + replay.nodes[-30:]
        self.rights = [self.width - 6]  # of the columns
        for header, value in reversed(replay.columns.items()):
            widest = max(20, measure(header, 12, True), *(measure(value(n), 12) for n in sample))
            self.rights.insert(0, self.rights[0] - widest - 14)

    def show(self, step: int) -> None:
        ax, replay, now = self.ax, self.replay, self.replay.steps[step]
        # A climber that is stuck still sees the neighbours of the step before.
        nodes, count = replay.held(step - (now.kind == "stuck"), self.most)
        title = f"{replay.holding}: {count:,}"
        if count > len(nodes):
            title += f" ({'last' if replay.style == 'depth_first' else 'first'} {len(nodes)} shown)"
        if now.bound is not None:
            limit = "Depth limit" if replay.trace.by_depth else "Bound"
            title += f". {limit}: {number_text(now.bound)}"
        if replay.style == "climbing" and now.kind in ("start", "goal"):
            nodes, title = [], replay.holding  # the climber has not looked around
        entitle(ax, title)
        wipe(ax)
        coming = replay.steps[step + 1].node if step < replay.last else None
        rows = [["state", *replay.columns]] * bool(nodes)
        for node, name in replay.names(nodes, max(12, int((self.rights[0] - 48) / 6.2))).items():
            band = tile(ax, 0, len(rows) * ROW, self.width, ROW - 1, replay.role(node, step), 2)
            band.set_linewidth(0)
            values = (text(node) for text in replay.columns.values())
            rows.append([name + " ← next" * (node is coming), *values])
        for number, row in enumerate(rows):
            for x, words in zip([6, *self.rights[1:]], row, strict=True):
                side = "left" if x == 6 else "right"
                write(ax, x, (number + 0.5) * ROW, words, 12, ha=side, bold=not number)
