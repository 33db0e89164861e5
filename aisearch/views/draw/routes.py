"""Which drawing suits a problem, and how a result shows on it."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes

from aisearch.domains.graphs import GraphRoute
from aisearch.domains.grids import GridRoute
from aisearch.domains.partition import GraphPartition
from aisearch.search.heuristic import ZERO, HeuristicLike, as_heuristic
from aisearch.search.problem import State
from aisearch.search.result import Result
from aisearch.support.wording import number_text
from aisearch.views.draw.grids import (
    SMALLEST_CELL,
    GridDrawing,
    MapDrawing,
    cell_side,
    ground_colours,
)
from aisearch.views.draw.networks import MOST_NODES, NetworkDrawing
from aisearch.views.draw.palette import SERIES
from aisearch.views.draw.rasters import RasterDrawing

MOST_EDGES = 200  # of a labelled graph
ENDS = {"start": "start", "goal": "goal"}
SEARCHED = {"expanded": "expanded", "frontier": "frontier"}

RouteDrawing = NetworkDrawing | MapDrawing


def has_map(problem: Any) -> bool:
    return isinstance(problem, GraphRoute | GridRoute)


def is_labelled(problem: Any) -> bool:
    """Is this a route on a graph whose every node can be named in a drawing?"""
    small = isinstance(problem, GraphRoute) and len(problem.map) <= MOST_NODES
    return small and len(problem.map.costs) <= 2 * MOST_EDGES


def route_drawing(ax: Axes, route: Any) -> RouteDrawing:
    """A labelled graph, a small grid or a palette image. Each has `show(layers, path, notes)`."""
    if is_labelled(route):
        return NetworkDrawing.of(ax, route)
    is_small = isinstance(route, GridRoute) and cell_side(ax, route) >= SMALLEST_CELL
    return GridDrawing(ax, route) if is_small else RasterDrawing(ax, route)


def route_keys(route: Any) -> dict[str, str]:
    """The legend of what a route's drawing shows before any search."""
    keys = dict(ENDS)
    if isinstance(route, GridRoute):
        colours = ground_colours(route.map)
        keys |= {"wall": "wall"} if (colours == 1).any() else {}
        keys |= {"terrain": "darker costs more"} if (colours > 1).any() else {}
    return keys


def searched(result: Result | None) -> dict[str, Any]:
    """The states that a traced search reached, and over them those that it expanded."""
    if result is None or result.trace is None:
        return {}
    return {"frontier": result.trace.reached, "expanded": result.trace.order}


def show_result(
    drawing: RouteDrawing, result: Result | None, notes: Mapping[State, str] | None = None
) -> None:
    path = [] if result is None else result.path
    # The goal is neither waiting nor expanded.
    drawing.show(searched(result) | {"path": path[-1:]}, path, notes)


def h_notes(route: Any, h: HeuristicLike = None) -> dict[State, str]:
    estimate = as_heuristic(h, route)
    nodes = () if estimate is ZERO else route.map.names
    return {node: f"h={number_text(estimate(node))}" for node in nodes}


def show_partition(drawing: NetworkDrawing, problem: GraphPartition, state: State) -> None:
    """The groups in their colours, and the edges between them marked. Some may be unplaced."""
    group = dict(zip(problem.vertices, state, strict=False))
    colours = range(len(SERIES))
    layers = {f"group{n}": [v for v in group if group[v] % len(SERIES) == n] for n in colours}
    cut = [(u, v) for u, v in problem.graph.subgraph(group).edges() if group[u] != group[v]]
    drawing.show(layers, edges={"bad": cut})


def partition_keys(problem: GraphPartition) -> dict[str, str]:
    """The legend of `show_partition`, in which "bad" is a line."""
    keys = {f"group{n}": f"group {n}" for n in range(min(problem.parts, len(SERIES)))}
    return keys | {"bad": "edge between groups"}
