"""A small graph, drawn once with networkx and matplotlib, and then only restyled."""

import re
from collections.abc import Mapping
from functools import lru_cache
from io import StringIO
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.figure import Figure

from aisearch.search.problem import State
from aisearch.search.wording import number_text
from aisearch.views.draw.layout import (
    fit,
    flatten_degrees,
    given_positions,
    place_labels,
    small_layout,
    spread,
)
from aisearch.views.draw.palette import FILL, INK, LINE, MUTED, PAPER
from aisearch.views.draw.states import LONGEST_NAME
from aisearch.views.markup import box, dot, line, shorten, svg, text, text_width

MOST_NODES = 60
MOST_EDGES = 200
BEND = 0.16  # of two opposite arrows, so that both show

Edge = tuple[State, State]


class GraphDrawing:
    """A labelled graph. `svg` gives it in any colours, in well under a millisecond.

    >>> drawing = GraphDrawing(nx.path_graph("ABC"), start="A")
    >>> picture = drawing.svg({"B": "current"}, {("A", "B"): "path"}, {"C": "h=0"})
    """

    def __init__(
        self,
        graph: nx.Graph,
        weight: str | None = "weight",
        start: State = None,
        goal: State = None,
        positions: Mapping[State, Any] | None = None,
    ) -> None:
        if not 0 < len(graph) <= MOST_NODES:
            raise ValueError(f"A labelled drawing has 1 to {MOST_NODES} nodes, not {len(graph):,}.")
        self.directed, self.start, self.goal = graph.is_directed(), start, goal
        self.names = {node: shorten(str(node), LONGEST_NAME) for node in graph}
        self.inside = all(text_width(name, 14) <= 24 for name in self.names.values())
        self.radius = (15 if self.inside else 9) * (1 if len(graph) <= 30 else 0.8)
        places = positions or given_positions(graph)
        side = min(max(150 * len(graph) ** 0.5, 300), 480 if places and len(graph) <= 24 else 720)
        places = places or small_layout(graph, start, goal)
        xy = fit(np.array([places[node] for node in graph], dtype=float), side, 0.66 * side)
        self.centres = dict(zip(graph, spread(xy, 2 * self.radius + 24), strict=True))
        self.costs = _cheapest_edges(graph, weight)
        self._place_words()
        ends = [(*self.centres[u], *self.centres[v], self._bent(u, v)) for u, v in self.costs]
        outlines = _draw_edges(tuple(ends), self.directed, self.radius, self.width, self.height)
        self._outlines = dict(zip(self.costs, outlines, strict=True))

    @classmethod
    def of(cls, route: Any) -> "GraphDrawing":
        """The drawing of a route's map, with its start and goal marked."""
        roads = route.map
        graph = nx.DiGraph() if roads.directed else nx.Graph()
        graph.add_nodes_from(roads.names)
        for node in roads.names:  # the costs that a search meets, whatever became of the source
            graph.add_weighted_edges_from(
                (node, to, cost) for _, to, cost in roads.edges_from(node)
            )
        xy = flatten_degrees(roads.xy) if roads.geographic else roads.xy
        positions = None if xy is None else dict(zip(roads.names, xy, strict=True))
        return cls(graph, roads.weight and "weight", route.initial, route.goal, positions)

    def svg(
        self,
        nodes: Mapping[State, str] | None = None,
        edges: Mapping[Edge, str] | None = None,
        notes: Mapping[State, str] | None = None,
    ) -> str:
        """The drawing, with a role for some nodes and edges, and a note beside some nodes."""
        nodes, edges, notes = nodes or {}, edges or {}, notes or {}
        parts, ring = [], self.radius + 4.5
        if self.goal in self.centres:  # square, so that it differs in more than colour
            x, y = self.centres[self.goal] - ring
            parts.append(box(x, y, 2 * ring, 2 * ring, "goal", 3))
        if self.start in self.centres:
            x, y = self.centres[self.start]
            parts.append(dot(x, y, ring, FILL["start"], LINE["start"]))
        for (u, v), outlines in self._outlines.items():
            role = edges.get((u, v)) or (None if self.directed else edges.get((v, u)))
            colour = LINE[role or ("plain" if self.directed else "dropped")]  # arrows must show
            width = 1.6 if role in (None, "plain", "dropped") else 4
            for outline, fill in zip(outlines, ("none", colour), strict=False):
                style = f'fill="{fill}" stroke="{colour}" stroke-width="{width}"'
                parts.append(f'<path d="{outline}" {style} stroke-linejoin="round"/>')
        for node, (x, y) in self.centres.items():
            role = nodes.get(node, "plain")
            parts.append(dot(x, y, self.radius, FILL[role], LINE[role]))
        parts.append(self._words)
        for node, note in notes.items():
            x, y, anchor = self._note_places[node]
            parts.append(text(x, y, note, 12, LINE["expanded"], anchor, bold=True, halo=True))
        return svg(self.width, self.height, "".join(parts), "A graph")

    def _bent(self, u: State, v: State) -> bool:
        return self.directed and (v, u) in self.costs

    def _along(self, u: State, v: State, share: Any) -> np.ndarray:
        """Points on the edge from u to v, which matplotlib bends as a quadratic curve."""
        a, b, t = self.centres[u], self.centres[v], np.reshape(share, (-1, 1))
        sideways = BEND * self._bent(u, v) * (b - a)[::-1] * (-1, 1)
        return a + t * (b - a) + 2 * t * (1 - t) * sideways

    def _place_words(self) -> None:
        """Find room for costs, names and notes, and make the card just large enough."""
        centres = np.array(list(self.centres.values()))
        taken, cost_places = centres, {}
        for edge in (edge for edge, cost in self.costs.items() if cost):
            options = self._along(*edge, [0.5, 0.4, 0.6, 0.3, 0.7])
            room = np.linalg.norm(options[:, None] - taken, axis=2).min(axis=1)
            cost_places[edge] = options[np.minimum(room, 24).argmax()]
            taken = np.vstack([taken, cost_places[edge]])
        roads = [self._along(*edge, np.linspace(0, 1, 24)) for edge in self.costs]
        blots = [taken + shift for shift in ((-10, 0), (10, 0), (0, -8), (0, 8))]
        names = self.names.values()
        sizes = np.array([(max(text_width(name), 44), 14 if self.inside else 28) for name in names])
        labels = place_labels(centres, sizes, np.vstack(roads + 3 * blots), self.radius + 6)
        corners, ring = [labels - sizes / 2, labels + sizes / 2], self.radius + 4
        extent = np.vstack([*corners, *roads, centres - ring, centres + ring])
        shift = 10 - extent.min(axis=0)
        self.width, self.height = np.ceil(np.ptp(extent, axis=0) + 20).tolist()
        self.centres = dict(zip(self.centres, centres + shift, strict=True))

        words, self._note_places = [], {}
        for edge, place in cost_places.items():
            x, y = place + shift
            half = text_width(self.costs[edge]) / 2 + 2.5
            words.append(line(x - half + 7, y, x + half - 7, y, PAPER, 15))
            words.append(text(x, y, self.costs[edge], 13, MUTED))
        for n, (node, name) in enumerate(self.names.items()):
            (x, y), (node_x, node_y), half = labels[n] + shift, self.centres[node], sizes[n][0] / 2
            side = 0 if abs(x - node_x) < half else 1 if x > node_x else -1
            x, anchor = x - side * half, ("middle", "start", "end")[side]
            if self.inside:
                words.append(text(node_x, node_y, name, 14, bold=True))
                self._note_places[node] = (x, y, anchor)
            else:  # the name keeps close to its node, whether or not there is a note
                up = -7 if y < node_y - 14 else 7
                words.append(text(x, y - up, name, 13, INK, anchor, halo=True))
                self._note_places[node] = (x, y + up, anchor)
        self._words = "".join(words)


def can_label(graph_map: Any) -> bool:
    """Is this `GraphMap` small enough for a `GraphDrawing`?"""
    return len(graph_map) <= MOST_NODES and len(graph_map.edge_arrays()[0]) <= 2 * MOST_EDGES


def _cheapest_edges(graph: nx.Graph, weight: str | None) -> dict[Edge, str]:
    """Each edge's cost as text. No search takes a loop, or the dearer of two parallel edges."""
    costs: dict[Edge, list[Any]] = {}
    for u, v, data in graph.edges(data=True):
        if u != v:
            costs.setdefault((u, v), []).extend([data[weight]] if weight in data else [])
    return {edge: number_text(min(given)) if given else "" for edge, given in costs.items()}


@lru_cache(maxsize=16)
def _draw_edges(
    ends: tuple[tuple[Any, ...], ...], directed: bool, radius: float, width: float, height: float
) -> list[list[str]]:
    """Let networkx draw each edge, and keep the outlines of its line and its arrowhead."""
    fig = Figure(figsize=(width / 72, height / 72), dpi=72)  # a point to a pixel
    ax = fig.add_axes((0, 0, 1, 1))
    for number, (x1, y1, x2, y2, bent) in enumerate(ends):
        (arrow,) = nx.draw_networkx_edges(
            nx.DiGraph([(0, 1)]),
            {0: (x1, y1), 1: (x2, y2)},
            ax=ax,
            arrowstyle="-|>" if directed else "-",
            arrowsize=15,
            connectionstyle=f"arc3,rad={BEND * bent}",
            node_size=(2 * radius) ** 2,
            hide_ticks=False,
        )
        arrow.set(gid=f"edge{number}", sketch_params=None)
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    file = StringIO()
    fig.savefig(file, format="svg", bbox_inches=fig.bbox_inches, pad_inches=0)
    groups = re.findall(r'<g id="edge\d+">(.*?)</g>', file.getvalue(), flags=re.S)
    return [[_compact(d) for d in re.findall(r' d="([^"]*)"', group)] for group in groups]


def _compact(outline: str) -> str:
    return " ".join(re.sub(r"(\.\d)\d+", r"\1", outline).split())
