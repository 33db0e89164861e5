"""Where a graph's nodes lie, and how to turn the distance between them into a safe estimate."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import networkx as nx

from aisearch.search.problem import NOISE

if TYPE_CHECKING:
    import numpy as np

Place = tuple[float, float]
DEGREES = ("4326", "crs84", "longlat")  # in the usual names for longitude and latitude
COORDINATES = [("x", "y"), ("lon", "lat"), ("longitude", "latitude")]


class Places(NamedTuple):
    xy: list[Place] | None
    geographic: bool = False  # x and y are longitude and latitude
    surveyed: bool = False  # they are coordinates, not only places in a drawing


def node_places(graph: nx.Graph) -> Places:
    """The coordinates of all nodes, or else their `pos`."""
    nodes = [data for _, data in graph.nodes(data=True)]
    crs = str(graph.graph.get("crs")).lower()
    for x, y in COORDINATES:
        if xy := _finite_pairs((node.get(x), node.get(y)) for node in nodes):
            return Places(xy, x != "x" or any(name in crs for name in DEGREES), surveyed=True)
    return Places(_finite_pairs(node.get("pos") for node in nodes))


def _finite_pairs(pairs: Any) -> list[Place] | None:
    try:
        xy = [(float(x), float(y)) for x, y in pairs]
    except (TypeError, ValueError, OverflowError):
        return None
    return xy if all(math.isfinite(x) and math.isfinite(y) for x, y in xy) else None


def space_points(xy: "np.ndarray", geographic: bool) -> "np.ndarray":
    """Points in three dimensions: on a globe for longitude and latitude, or else on a plane."""
    import numpy as np

    points = np.zeros((len(xy), 3))
    if geographic:
        lon, lat = np.radians(xy).T
        points.T[:] = np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)
    else:
        _, exponent = math.frexp(np.abs(xy).max())  # near 1, squares cannot overflow
        points[:, :2] = np.ldexp(xy, -exponent)
    return points


def lowest_rate(
    points: "np.ndarray", sources: "np.ndarray", targets: "np.ndarray", costs: "np.ndarray"
) -> float:
    """The lowest cost per distance of any edge.

    No edge costs less than this rate times its length, so no path does either.
    """
    import numpy as np

    lengths = np.sqrt(sum((axis[sources] - axis[targets]) ** 2 for axis in points.T))
    if not lengths.any():
        return 0.0
    with np.errstate(over="ignore"):
        rate = float((costs[lengths > 0] / lengths[lengths > 0]).min())
    return min(rate, 1e300) * (1 - NOISE)  # so that rounding never overestimates
