"""The search tree, as on the slides: repeated states included, and f = g + h in each node."""

from functools import lru_cache, partial
from itertools import chain, pairwise
from typing import Any

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.patches import BoxStyle

from aisearch.search.trace import TraceNode
from aisearch.support.validation import whole_number
from aisearch.views.draw.canvas import WIDTH, Canvas, claim, entitle, measure, room, wipe, write
from aisearch.views.draw.palette import FILL, INK, LINE, MUTED
from aisearch.views.draw.states import StatePainter, own_drawing
from aisearch.views.draw.tree_layout import GAP, LEAST_DROP, Point, TreeLayout, lay_out
from aisearch.views.markup import Picture
from aisearch.views.steps.replay import Replay, trace_of

MOST_NODES = 90  # of a tree that is tried whole
ALWAYS_WHOLE = 15  # nodes, even if they overrun their room
TILE, CAPTION = 16, 13
FRAME = BoxStyle.Round(pad=0, rounding_size=5)

Plan = tuple[TreeLayout, StatePainter]


class TreeDrawing:
    """The tree after any step, drawn by networkx. A small one keeps its nodes in their places.

    Of a tree too large for `ax`, it shows the last few levels that lead to the current node.
    """

    def __init__(self, ax: Axes, replay: Replay, still: int | None = None) -> None:
        """A still shows the one step, and leaves no room for later ones."""
        self.ax, self.replay, self.still = ax, replay, still
        self.room = room(ax)[0] - 4, room(ax)[1] - 4
        self._whole = lru_cache(8)(self._whole_after)
        # A user's own drawing is slow to make, and a search often comes back to a node.
        self._own = lru_cache(200)(lambda node: own_drawing(ax, replay.problem, node.state))
        plans = [self._whole(replay.round(start)[-1]) for start in replay.round_starts[-6:]]
        if still is not None:
            plans = [self._whole(still) or self._window(still)]
        widths, heights = zip(*(plan[0].size if plan else self.room for plan in plans), strict=True)
        self.size = max(widths) + 4, max(heights) + 4
        if still is None:
            self.room = max(widths), max(heights)
        claim(ax, *self.size)

    def show(self, step: int) -> None:
        ax, replay = self.ax, self.replay
        end = replay.round(step)[-1] if self.still is None else step
        whole = self._whole(end) or self._whole(step)
        layout, painter = whole or self._window(step)
        count, top = len(replay.tree(step)), next(iter(layout.centres))
        part = f"Part of a tree of {count:,} nodes, from depth {top.depth:,}"
        entitle(ax, "Search tree" if whole else part)
        left = (self.size[0] - layout.size[0]) // 2
        ax.set(xlim=(-left, self.size[0] - left), ylim=(self.size[1] - 2, -2))
        wipe(ax)
        roles = {node: replay.role(node, step) for node in layout.centres if node.born <= step}
        _draw_outlines(ax, layout, roles, {*replay.path(step)})
        for node, role in roles.items():
            (x, y), (across, down) = layout.centres[node], layout.boxes[node]
            (width, height), caption = painter.extent(node.state), replay.caption(node)
            if layout.form == "list":
                corner, under = (x - across / 2 + 2, y - height / 2), (x + width / 2, y)
            else:
                corner = x - width / 2, y - (height + CAPTION) / 2
                under = x, y + (down - CAPTION) / 2 - 2.5
            painter.draw(ax, node.state, corner, own=partial(self._own, node))
            ink = MUTED if role == "dropped" else INK
            write(ax, *under, caption, 12, ink, bold=role == "current")

    def _whole_after(self, step: int) -> Plan | None:
        """The tree in the first form that fits."""
        tree = self.replay.tree(step)
        if len(tree) > MOST_NODES:
            return None
        nodes, tried = self.replay.nodes[tree.start : tree.stop], []
        painter = self._painter(nodes)
        for form in ("down", "sideways", "list"):
            tried.append(lay_out(self._boxes(nodes, painter, form), self.room, form))
            if tried[-1].size[0] <= self.room[0] and tried[-1].size[1] <= self.room[1]:
                return tried[-1], painter
        nearest = min(tried, key=lambda one: (max(one.size[0], self.room[0]), one.size[1]))
        return (nearest, painter) if len(nodes) <= ALWAYS_WHOLE else None

    def _window(self, step: int) -> Plan:
        """The last few nodes of the path, each with as many of its children as fit."""
        first = self.replay.round(step).start
        path = [node for node in self.replay.steps[step].node.lineage()[-6:] if node.born >= first]
        families = [self.replay.children(node, step) for node in path]
        rows = [sorted(some, key=lambda n: (n not in path, n.f))[:12] for some in families]
        nodes = [path[0], *chain(*rows)]
        painter = self._painter(nodes)
        boxes = self._boxes(nodes, painter, "down")
        width, height = map(max, zip(*boxes.values(), strict=True))
        abreast = max(1, int(self.room[0] // (width + GAP)))
        levels = self.room[1] // (height + LEAST_DROP)
        levels = int(min(max(levels, 3), 6 if painter.kind == "name" else 4))
        top = max(0, len(path) + bool(rows[-1]) - levels)
        chosen = {node for row in rows[top:] for node in row[:abreast]}
        shown = [path[top], *(node for node in chain(*families) if node in chosen)]
        return lay_out({node: boxes[node] for node in shown}, self.room, "down"), painter

    def _painter(self, nodes: list[TraceNode]) -> StatePainter:
        return StatePainter(self.replay.problem, (node.state for node in nodes), TILE)

    def _boxes(self, nodes: list[TraceNode], painter: StatePainter, form: str) -> dict[Any, Point]:
        """A node holds its state over its caption; in a list, beside it."""
        pad, boxes = 4 if painter.kind == "name" else 8, {}
        for node in nodes:
            width, height = painter.extent(node.state)
            caption = measure(self.replay.caption(node), 12) + 4
            stacked = max(width + pad, caption + 2), height + CAPTION + pad
            boxes[node] = (width + caption + 8, height + pad) if form == "list" else stacked
        return boxes


def _draw_outlines(ax: Axes, layout: TreeLayout, roles: dict[Any, str], path: set[Any]) -> None:
    """The nodes' frames, and the branches."""
    on: dict[str, Any] = {"ax": ax, "hide_ticks": False}
    frames = nx.draw_networkx_nodes(nx.empty_graph(roles), layout.centres, node_size=1, **on)
    frames.set_paths([FRAME(-w / 2, -h / 2, w, h, 1) for w, h in map(layout.boxes.get, roles)])  # type: ignore[misc]
    frames.set_facecolor([FILL[role] for role in roles.values()])
    frames.set(edgecolor=[LINE[role] for role in roles.values()], linewidth=1.3, clip_on=False)
    children = sorted((n for n in roles if n.parent in roles), key=path.__contains__)  # path on top
    parts = [(part, n in path) for n in children for part in pairwise(layout.branch(n.parent, n))]
    if parts:
        lines = nx.Graph(edges := [part for part, _ in parts])
        on["edge_color"] = [LINE["path" if on_path else "dropped"] for _, on_path in parts]
        on["width"] = [3 if on_path else 1.3 for _, on_path in parts]
        drawn = nx.draw_networkx_edges(lines, {point: point for point in lines}, edges, **on)
        drawn.set(clip_on=False, capstyle="round")


def search_tree(result: Any, step: int = -1) -> Picture:
    """A still of a traced search's tree after `step`, or at its end.

    >>> from aisearch import astar, examples
    >>> after_sibiu = search_tree(astar(examples.romania(), trace=True), step=2)
    """
    replay, canvas = Replay(trace_of(result)), Canvas()
    step = replay.last if step == -1 else min(whole_number(step, "step"), replay.last)
    TreeDrawing(canvas.panel(WIDTH - 16, 1300), replay, still=step).show(step)
    canvas.key(replay.keys)
    return Picture(canvas)
