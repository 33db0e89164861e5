"""The search tree, as on the slides: repeated states included, and f = g + h by each node."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import networkx as nx
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import BoxStyle
from matplotlib.transforms import Affine2D

from aisearch.search.trace import TraceNode
from aisearch.support.validation import whole_number
from aisearch.views.draw.canvas import WIDTH, Canvas, claim, entitle, measure, room
from aisearch.views.draw.networks import draw_labels
from aisearch.views.draw.palette import FILL, INK, LINE, MUTED
from aisearch.views.draw.states import StatePainter
from aisearch.views.draw.tree_layout import CAPTION, GAP, LEAST_DROP, TreeLayout, layouts
from aisearch.views.markup import Picture, printable
from aisearch.views.steps.replay import Replay, trace_of

MOST_NODES = 90  # of a tree that is tried whole
ALWAYS_WHOLE = 15  # nodes, even if they overrun their room
SPARE_NODES = 100  # kept out of sight, if a problem draws its own: a search often comes back
TILE = 16
FRAME = BoxStyle.Round(pad=0, rounding_size=5)

Plan = tuple[TreeLayout, StatePainter]


class NodeDrawing:
    """A node's state and caption. They are drawn once, and then moved."""

    def __init__(self, ax: Axes, painter: StatePainter, node: TraceNode, caption: str) -> None:
        self.node, self.shift = node, Affine2D()
        self.shown: Any = None
        width, height = painter.extent(node.state)
        words, self.artists = {"caption": caption}, []
        if painter.kind == "name":
            words = {"name": painter.names[node.state], **words}
        else:
            self.artists = painter.draw(ax, node.state, (-width / 2, -height / 2), None, self.shift)
        self.labels = draw_labels(ax, nx.Graph(), dict.fromkeys(words, (0, 0)), words, 12)
        self.artists += self.labels.values()

    def show(self, layout: TreeLayout, painter: StatePainter, role: str) -> None:
        centre, caption = layout.centres[self.node], layout.caption_place(self.node)
        name = painter.names[self.node.state]
        if self.shown == (shown := (centre, caption, name, role)):
            return
        self.shown = shown
        self.shift.clear().translate(*centre)
        for artist in self.artists:
            artist.stale = True
        if "name" in self.labels:
            self.labels["name"].set(position=centre, text=printable(name))
        weight, ink = "bold" if role == "current" else "normal", MUTED if role == "dropped" else INK
        self.labels["caption"].set(position=caption, weight=weight, color=ink)


class TreeDrawing:
    """The tree after any step, drawn by networkx. A small one keeps its nodes in their places.

    Of a tree too large for `ax`, it shows the last few levels that lead to the current node.
    """

    def __init__(self, ax: Axes, replay: Replay, still: int | None = None) -> None:
        """A still shows the one step, and leaves no room for later ones."""
        self.ax, self.replay, self.still = ax, replay, still
        self.room = room(ax)[0] - 4, room(ax)[1] - 4
        self._whole = lru_cache(maxsize=8)(self._lay_out)
        self._drawn: dict[TraceNode, NodeDrawing] = {}
        self._strokes: list[Artist] = []
        ends = [replay.round(start)[-1] for start in replay.round_starts[-6:]]
        plans = [self._whole(end) for end in (ends if still is None else [still])]
        if still is not None:
            plans = [plans[0] or self._window(still)]
        sizes = [(plan[0].width, plan[0].height) if plan else self.room for plan in plans]
        self.size = max(w for w, _ in sizes) + 4, max(h for _, h in sizes) + 4
        self.room = self.room if still is not None else (self.size[0] - 4, self.size[1] - 4)
        claim(ax, *self.size)

    def show(self, step: int) -> None:
        replay, steps = self.replay, self.replay.round(step)
        whole = self._whole(steps[-1] if self.still is None else step) or self._whole(step)
        layout, painter = whole or self._window(step)
        size, top = len(replay.generated(steps.start, step)), next(iter(layout.centres))
        part = f"Part of a tree of {size:,} nodes, from depth {top.depth:,}"
        entitle(self.ax, "Search tree" if whole else part)
        left = (self.size[0] - layout.width) // 2
        self.ax.set(xlim=(-left, self.size[0] - left), ylim=(self.size[1] - 2, -2))
        roles = {node: replay.role(node, step) for node in layout.centres if node.born <= step}
        self._draw_strokes(layout, roles, {*replay.path(step)})
        for node, role in roles.items():  # those in sight go last
            drawn = self._drawn.pop(node, None)
            self._drawn[node] = drawn or NodeDrawing(self.ax, painter, node, replay.caption(node))
            self._drawn[node].show(layout, painter, role)
        spare = SPARE_NODES * (painter.kind == "own")
        for age, node in enumerate(reversed([*self._drawn])):
            for artist in self._drawn[node].artists:
                artist.set_visible(node in roles)
            if age >= len(roles) + spare:
                for artist in self._drawn.pop(node).artists:
                    artist.remove()

    def _draw_strokes(
        self, layout: TreeLayout, roles: dict[TraceNode, str], path: set[Any]
    ) -> None:
        """The branches, and the nodes' frames."""
        for artist in self._strokes:
            artist.remove()
        on: dict[str, Any] = {"ax": self.ax, "hide_ticks": False}
        frames = nx.draw_networkx_nodes(nx.empty_graph(roles), layout.centres, node_size=1, **on)
        boxes = (layout.boxes[node] for node in roles)
        frames.set_paths([FRAME(-w / 2, -h / 2, w, h, 1) for w, h, _ in boxes])
        frames.set_facecolor([FILL[role] for role in roles.values()])
        frames.set(edgecolor=[LINE[role] for role in roles.values()], linewidth=1.3, clip_on=False)
        self._strokes = [frames]
        for role, width in (("dropped", 1.3), ("path", 3)):
            some = [n for n in roles if n.parent in roles and (n in path) == (role == "path")]
            lines = nx.Graph(part for n in some for part in pairwise(layout.branch(n.parent, n)))
            if some:
                looks = {"edge_color": LINE[role], "width": width, **on}
                drawn = nx.draw_networkx_edges(lines, {point: point for point in lines}, **looks)
                drawn.set(clip_on=False, capstyle="round")
                self._strokes.append(drawn)

    def _lay_out(self, until: int) -> Plan | None:
        """The tree as it is after step `until`, in the first form that fits."""
        born = self.replay.generated(self.replay.round(until).start, until)
        if len(born) > MOST_NODES:
            return None
        nodes = self.replay.nodes[born.start : born.stop]
        children = {
            n: [c for c in self.replay.children.get(n, ()) if c.born <= until] for n in nodes
        }
        painter, boxes = self._measure(nodes)
        tried = []
        for layout in layouts(nodes[0], children, boxes, self.room):
            if layout.width <= self.room[0] and layout.height <= self.room[1]:
                return layout, painter
            tried.append(layout)
        if len(nodes) > ALWAYS_WHOLE:
            return None
        return min(tried, key=lambda one: (max(one.width, self.room[0]), one.height)), painter

    def _window(self, step: int) -> Plan:
        """The last few nodes of the path, each with as many of its children as fit."""
        replay = self.replay
        first = replay.round(step).start
        path = [node for node in replay.steps[step].node.lineage()[-6:] if node.born >= first]
        rows = []
        for node, onward in zip(path, [*path[1:], None], strict=True):
            born = [child for child in replay.children.get(node, ()) if child.born <= step]
            rows.append(sorted(born, key=lambda child: (child is not onward, child.f))[:12])
        painter, boxes = self._measure([path[0], *(child for row in rows for child in row)])
        widths, heights, captions = zip(*boxes.values(), strict=True)
        abreast = max(1, int(self.room[0] // (max(*widths, *captions) + GAP)))
        levels = self.room[1] // (max(heights) + CAPTION + LEAST_DROP)
        levels = int(min(max(levels, 3), 6 if painter.kind == "name" else 4))
        children: dict[TraceNode, list[TraceNode]] = {node: [] for node in boxes}
        for node, row in zip(path, rows, strict=True):
            children[node] = [c for c in replay.children.get(node, ()) if c in row[:abreast]]
        top = path[bool(rows[-1]) - levels :][0]
        return next(layouts(top, children, boxes, self.room)), painter

    def _measure(self, nodes: list[TraceNode]) -> tuple[StatePainter, dict[TraceNode, Any]]:
        painter = StatePainter(self.replay.trace.problem, (node.state for node in nodes), TILE)
        pad, boxes = 4 if painter.kind == "name" else 8, {}
        for node in nodes:
            width, height = painter.extent(node.state)
            boxes[node] = width + pad, height + pad, measure(self.replay.caption(node), 12, True)
        return painter, boxes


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
