"""A small graph, drawn once by networkx, and then only restyled."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes

from aisearch.search.problem import State
from aisearch.support.wording import number_text
from aisearch.views.draw.canvas import HALO, claim, measure, room, write
from aisearch.views.draw.figures import FONTS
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
MOST_EDGES = 200
NOTE_WIDTH = 36

Edge = tuple[State, State]


class NetworkDrawing:
    """A labelled graph, as large as suits it within the room of `ax`.

    >>> from aisearch.views.draw.canvas import Canvas
    >>> drawing = NetworkDrawing(Canvas().panel(400, 300), nx.path_graph("ABC"), start="A")
    >>> drawing.show({"current": ["B"]}, path=["A", "B"], notes={"C": "h=0"})
    """

    def __init__(
        self, ax: Axes, graph: nx.Graph, weight: str | None = "weight", **ends: State
    ) -> None:
        """`ends` are the start and the goal."""
        if not 0 < len(graph) <= MOST_NODES:
            raise ValueError(f"A labelled drawing has 1 to {MOST_NODES} nodes, not {len(graph):,}.")
        self.ax, self.costs = ax, _cheapest_edges(graph, weight)
        self._ends = {role: ends.get(role) for role in ("goal", "start")}
        self.graph = nx.DiGraph() if graph.is_directed() else nx.Graph()
        self.graph.add_nodes_from(graph)
        self.graph.add_edges_from(self.costs)
        self.names = dict(zip(graph, short_names(map(str, graph), 24), strict=True))
        self._inside = all(measure(name, 14, True) <= 24 for name in self.names.values())
        self.radius = (15 if self._inside else 8) * (1 if len(graph) <= 30 else 0.8)
        self._sizes = np.array([self._label_size(name) for name in self.names.values()])
        given = given_positions(graph)
        places = given or small_layout(graph, **ends)
        xy = np.array([places[node] for node in graph], dtype=float)
        side = min(max(150 * len(graph) ** 0.5, 300), 520 if given and len(graph) <= 24 else 760)
        # In too small a room it overflows, for labels on top of each other are of no use.
        limit, least = np.array(room(ax)), 78 * len(graph) ** 0.5 * np.array([1, 0.66])
        span = np.clip(limit - 50, least, (side, 0.66 * side))
        for _ in range(4):  # the labels decide how much is left for the nodes
            size = self._lay_out(fit(xy, *span), movable=not given)
            spare = np.minimum(span, np.ptp(self._xy, axis=0)) - (size - limit + 3)
            span, tried = np.where(size > limit, np.maximum(spare, least), span), span
            if (span == tried).all():
                break
        claim(ax, *size)
        self._draw()

    @classmethod
    def of(cls, ax: Axes, route: Any) -> "NetworkDrawing":
        """The drawing of a route's map, with its start and goal marked."""
        graph = nx.create_empty_copy(route.map.graph)
        for node in route.map.names:  # the costs that a search meets
            graph.add_weighted_edges_from((node, *road[1:]) for road in route.map.edges_from(node))
        return cls(ax, graph, route.map.weight and "weight", start=route.initial, goal=route.goal)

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

    def _lay_out(self, xy: np.ndarray, movable: bool) -> np.ndarray:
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
        radii = self.radius + np.array([[7 if n in self._ends.values() else 3] for n in self.graph])
        options = [*around(xy, self._sizes, radii + 1), *along]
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

    def _draw(self) -> None:
        graph, area = self.graph, (2 * self.radius) ** 2
        on: dict[str, Any] = {"ax": self.ax, "hide_ticks": False}
        self.arrows: dict[Edge, Any] = {}
        looks: dict[str, Any]
        for bend in set(self._bends):
            some = [edge for edge, its in zip(self.costs, self._bends, strict=True) if its == bend]
            looks = {"arrowstyle": "-|>" if graph.is_directed() else "-", "arrowsize": 15}
            looks |= {"connectionstyle": f"arc3,rad={bend}", "arrows": True}
            looks["node_size"] = area * graph.is_directed()  # a line may end under its node
            drawn = nx.draw_networkx_edges(graph, self.centres, some, **looks, **on)
            self.arrows |= dict(zip(some, drawn, strict=True))
        for (role, node), shape in zip(self._ends.items(), "so", strict=True):
            if node in graph:
                looks = {"node_color": FILL[role], "edgecolors": LINE[role], "linewidths": 1.6}
                looks |= {"node_size": (2 * self.radius + 9) ** 2, "node_shape": shape}
                nx.draw_networkx_nodes(graph, self.centres, [node], **looks, **on).set_zorder(0.5)
        self._nodes = nx.draw_networkx_nodes(graph, self.centres, None, area, linewidths=2, **on)
        self._nodes.set_zorder(3)
        tolls = dict(zip(self.costs, self._tolls, strict=True))
        costs = {edge: cost for edge, cost in self.costs.items() if cost}
        gap = HALO | {"alpha": 1, "boxstyle": "round,pad=0.12"}
        draw_labels(self.ax, graph, tolls, costs, 12, font_color=MUTED, bbox=gap)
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
            draw_labels(self.ax, graph, names, self.names, 14, font_weight="bold")
        else:
            draw_labels(self.ax, graph, names, self.names, 12, bbox=HALO)
        for artist in (*self.ax.collections, *self.arrows.values()):
            artist.set_clip_on(False)
        self.show()


def draw_labels(
    ax: Axes, graph: nx.Graph, places: Any, labels: Mapping[Any, str], size: float, **looks: Any
) -> dict[Any, Any]:
    """networkx's labels, in the course's font, and never read as mathematics."""
    looks = {"font_color": INK, "font_size": size, "clip_on": False, "hide_ticks": False} | looks
    words = {key: printable(label) for key, label in labels.items()}
    texts = nx.draw_networkx_labels(graph, places, words, ax=ax, **looks)
    for text in texts.values():
        text.set_fontfamily(FONTS)
        text.set_parse_math(False)
        text.set_usetex(False)
        text.set_verticalalignment("center" if "\n" in text.get_text() else "center_baseline")
        text.set_zorder(2.5 if "bbox" in looks else 4)  # a halo never covers a node
    return texts


def can_label(graph_map: Any) -> bool:
    """Is this `GraphMap` small enough for a `NetworkDrawing`?"""
    return len(graph_map) <= MOST_NODES and len(graph_map.edge_arrays()[0]) <= 2 * MOST_EDGES


def _cheapest_edges(graph: nx.Graph, weight: str | None) -> dict[Edge, str]:
    """Each edge's cost as text. No search takes a loop, or the dearer of two parallel edges."""
    costs: dict[Edge, list[Any]] = {}
    for u, v, data in graph.edges(data=True):
        if u != v:
            costs.setdefault((u, v), []).extend([data[weight]] if weight in data else [])
    return {edge: number_text(min(given)) if given else "" for edge, given in costs.items()}
