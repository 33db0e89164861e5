"""A small graph, drawn once by networkx, and then only restyled."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes

from aisearch.search.problem import State
from aisearch.support.wording import number_text
from aisearch.views.draw.canvas import HALO, TEXT, claim, measure, room, write
from aisearch.views.draw.layout import (
    arcs,
    around,
    bends,
    fit,
    given_positions,
    place_labels,
    small_layout,
    spread,
)
from aisearch.views.draw.names import short_names
from aisearch.views.draw.palette import FILL, INK, LINE, MUTED
from aisearch.views.markup import printable

MOST_NODES = 60
NOTE_WIDTH = 36
MOST_STRETCH = 1.3

Edge = tuple[State, State]


class NetworkDrawing:
    """A labelled graph, as large as suits it within the room of `ax`.

    >>> from aisearch.views.draw.canvas import Canvas
    >>> drawing = NetworkDrawing(Canvas().panel(400, 300), nx.path_graph("ABC"), start="A")
    >>> drawing.show({"current": ["B"]}, path=["A", "B"], notes={"C": "h=0"})
    """

    def __init__(
        self,
        ax: Axes,
        graph: nx.Graph,
        weight: str | None = "weight",
        start: State = None,
        goal: State = None,
    ) -> None:
        if not 0 < len(graph) <= MOST_NODES:
            raise ValueError(f"A labelled drawing has 1 to {MOST_NODES} nodes, not {len(graph):,}.")
        self.ax, self.graph = ax, graph
        self.costs = {  # no search takes a loop
            (u, v): number_text(data[weight]) if weight in data else ""
            for u, v, data in graph.edges(data=True)
            if u != v
        }
        self.names = dict(zip(graph, short_names(map(str, graph), 24), strict=True))
        self._inside = all(measure(name, 14, True) <= 24 for name in self.names.values())
        self.radius = (15 if self._inside else 8) * (1 if len(graph) <= 30 else 0.8)
        self._sizes = np.array([self._label_size(name) for name in self.names.values()])
        given = given_positions(graph)
        xy = small_layout(graph, start, goal) if given is None else given
        side = min(max(150 * len(graph) ** 0.5, 300), 760 if given is None or len(xy) > 24 else 520)
        # In too small a room it overflows, for labels on top of each other are of no use.
        limit, least = np.array(room(ax)), 78 * len(graph) ** 0.5 * np.array([1, 0.66])
        span = np.clip(limit - 50, least, (side, 0.66 * side))
        self._low = bool(limit[1] < 0.72 * min(limit[0], side))
        for _ in range(4):  # the labels decide how much is left for the nodes
            # Names need their room: what a narrow map lacks in width, it gains in height.
            stretch = 1 if self._inside else min(side / span[0], MOST_STRETCH)
            size = self._lay_out(fit(xy, span[0], span[1], stretch), given is None, (start, goal))
            spare = np.minimum(span, np.ptp(self._xy, axis=0)) - (size - limit + 3)
            span, tried = np.where(size > limit, np.maximum(spare, least), span), span
            if (span == tried).all():
                break
        claim(ax, *size)
        self._draw()
        self.mark_ends(start, goal)

    @classmethod
    def of(cls, ax: Axes, route: Any) -> "NetworkDrawing":
        """The drawing of a route's map, with its start and goal marked."""
        return cls(ax, route.map.graph, route.map.weight and "weight", route.initial, route.goal)

    def mark_ends(self, start: State, goal: State) -> None:
        while self._ends:
            self._ends.pop().remove()
        for role, node, shape in (("goal", goal, "s"), ("start", start, "o")):
            if node in self.graph:
                looks = {"node_color": FILL[role], "edgecolors": LINE[role], "linewidths": 1.6}
                self._ends.append(self._discs([node], self.radius + 4.5, node_shape=shape, **looks))
                self._ends[-1].set_zorder(0.5)

    def show(
        self,
        layers: Mapping[str, Iterable[State]] | None = None,
        path: Sequence[State] = (),
        notes: Mapping[State, str] | None = None,
        edges: Mapping[str, Iterable[Edge]] | None = None,
    ) -> None:
        """Colour each role's nodes and edges, later roles over earlier, and write the notes."""
        roles = {node: role for role, nodes in (layers or {}).items() for node in nodes}
        self._nodes.set_facecolor([FILL[roles.get(node, "plain")] for node in self.graph])
        self._nodes.set_edgecolor([LINE[roles.get(node, "plain")] for node in self.graph])
        marked = {"path": pairwise(path), **(edges or {})}
        styles = {self._key(*edge): role for role, some in marked.items() for edge in some}
        for edge, arrow in self.arrows.items():
            role = styles.get(edge, "plain" if self.graph.is_directed() else "dropped")
            if arrow.get_label() != role:
                width = 1.6 if role in ("plain", "dropped") else 4
                arrow.set(label=role, color=LINE[role], linewidth=width, zorder=1 + width / 10)
        for node, text in self._notes.items():
            words = printable((notes or {}).get(node, ""))
            colour = LINE["expanded"] if node in roles or not roles else MUTED
            if (words, colour) != (text.get_text(), text.get_color()):
                text.set(text=words, color=colour, weight="normal" if colour == MUTED else "bold")

    def _key(self, u: State, v: State) -> Edge:
        return (u, v) if self.graph.is_directed() or (u, v) in self.costs else (v, u)

    def _lay_out(self, xy: np.ndarray, movable: bool, ringed: Any) -> np.ndarray:
        """Place the nodes, the roads, the costs and the names. Return the size of it all."""
        index = {node: n for n, node in enumerate(self.graph)}
        ends = np.array([(index[u], index[v]) for u, v in self.costs], dtype=int).reshape(-1, 2)
        clearance = self.radius + 9
        gap = max(2 * self.radius + 22, 0.85 * self._sizes[:, 0].mean() * movable)
        xy = spread(xy, gap, ends if movable else ends[:0], clearance + 5)
        opposed = [self.graph.is_directed() and (v, u) in self.costs for u, v in self.costs]
        self._bends = bends(xy, ends, opposed, clearance)
        roads = arcs(xy, ends, self._bends, np.linspace(0, 1, 24))
        toll_sizes = [
            (measure(cost, 12) + 2, 11) if cost else (0, 0) for cost in self.costs.values()
        ]
        along = arcs(xy, ends, self._bends, np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74]))
        radii = self.radius + np.array([[7 if node in ringed else 4] for node in self.graph])
        options = [*around(xy, self._sizes, radii + 1, self._low), *along]
        sizes = np.array([*self._sizes, *toll_sizes])
        labels, tolls = np.split(place_labels(options, sizes, xy, radii, roads), [len(xy)])
        ring, halves = self.radius + 6, self._sizes / 2
        extent = np.vstack([labels - halves, labels + halves, *roads, xy - ring, xy + ring])
        shift = 2 - extent.min(axis=0)
        self._xy, self._labels, self._tolls = xy + shift, labels + shift, tolls + shift
        self.centres = dict(zip(self.graph, self._xy, strict=True))
        return np.ceil(np.ptp(extent, axis=0) + 4)

    def _label_size(self, name: str) -> tuple[float, float]:
        """The room beside a node: for its note, and for its name unless that is inside."""
        if self._inside:
            return NOTE_WIDTH, 13
        return max(measure(name, 12), NOTE_WIDTH), 26 + 14 * name.count("\n")

    def _discs(self, nodes: Any, radius: float, **looks: Any) -> Any:
        looks |= {"node_size": (2 * radius) ** 2, "ax": self.ax, "hide_ticks": False}
        discs = nx.draw_networkx_nodes(self.graph, self.centres, list(nodes), **looks)
        discs.set(clip_on=False, zorder=3)
        return discs

    def _draw(self) -> None:
        graph, directed = self.graph, self.graph.is_directed()
        looks: Any = {"arrows": True, "arrowstyle": "-|>" if directed else "-", "arrowsize": 15}
        looks |= {"ax": self.ax, "hide_ticks": False}
        looks["node_size"] = (2 * self.radius) ** 2 * directed  # a line may end under its node
        self.arrows: dict[Edge, Any] = {}
        for bend in set(self._bends):
            some = [edge for edge, its in zip(self.costs, self._bends, strict=True) if its == bend]
            looks["connectionstyle"] = f"arc3,rad={bend}"
            drawn = nx.draw_networkx_edges(graph, self.centres, some, **looks)
            self.arrows |= dict(zip(some, drawn, strict=True))
        self._nodes, self._ends = self._discs(graph, self.radius, linewidths=2), list[Any]()
        tolls = dict(zip(self.costs, self._tolls, strict=True))
        costs = {edge: cost for edge, cost in self.costs.items() if cost}
        gap = HALO | {"alpha": 1, "boxstyle": "round,pad=0.12"}
        self._label(tolls, costs, 12, font_color=MUTED, bbox=gap)
        names, self._notes = dict(self.centres), {}
        for node, (x, y), (width, height) in zip(graph, self._labels, self._sizes, strict=True):
            across, down = (x, y) - self.centres[node]
            side = 0 if abs(across) < width / 2 else 1 if across > 0 else -1
            if not self._inside:  # the name keeps close to its node, with a note or without
                away = -1 if down < -14 else 1
                slack = side * (width - measure(self.names[node], 12)) / 2
                names[node], y = (x - slack, y - 6.5 * away), y + away * (height / 2 - 6)
            ha = ("center", "left", "right")[side]
            self._notes[node] = write(self.ax, x - side * width / 2, y, "", 12, ha=ha, halo=True)
            self._notes[node].set_zorder(2.5)
        if self._inside:
            self._label(names, self.names, 14, font_weight="bold")
        else:
            self._label(names, self.names, 12, bbox=HALO)
        for arrow in self.arrows.values():
            arrow.set_clip_on(False)
        self.show()

    def _label(self, places: Any, labels: Mapping[Any, str], size: float, **looks: Any) -> None:
        """networkx's labels, in the course's font, and never read as mathematics."""
        looks = {"font_color": INK, "font_size": size, "ax": self.ax, "hide_ticks": False} | looks
        words = {key: printable(label) for key, label in labels.items()}
        for text in nx.draw_networkx_labels(self.graph, places, words, **looks).values():
            middle = "center" if "\n" in text.get_text() else "center_baseline"
            # A halo never covers a node.
            text.set(va=middle, zorder=2.5 if "bbox" in looks else 4, **TEXT)
