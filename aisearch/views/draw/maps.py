"""A large grid or graph as a palette image, which is quick to repaint and to send."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from aisearch.domains.grids import GridMap
from aisearch.views.draw.layout import fit, flatten_degrees, large_layout
from aisearch.views.draw.palette import FAINT, FILL, LINE, PAPER

TERRAIN = [f"#{255 - 7 * n:02x}{255 - 9 * n:02x}{255 - 14 * n:02x}" for n in range(10)]
SMALL_DOTS = {"expanded": "#56a8dc", "frontier": LINE["frontier"], "dropped": FAINT}
COLOURS = list(
    dict.fromkeys([PAPER, FAINT, *TERRAIN, *LINE.values(), *FILL.values(), *SMALL_DOTS.values()])
)
PALETTE = [level for colour in COLOURS for level in ImageColor.getrgb(colour)]
SHARPNESS = 1.7  # pixels of the image to a pixel of the page


class MapPicture:
    """A route's map, drawn once. It takes as much of `width` and `height` as its shape needs."""

    def __init__(self, route: Any, width: float, height: float) -> None:
        self.map = route.map
        room = np.array([width, height]) * SHARPNESS
        self._points: np.ndarray | None = None  # of a graph's nodes
        self._ground = self._grid(room) if isinstance(self.map, GridMap) else self._roads(room)
        rows, cols = self._ground.shape
        self._scale = min(width / cols, height / rows)
        self.width, self.height = (max(1, round(side * self._scale)) for side in (cols, rows))

    def pixels(self, layers: Mapping[str, np.ndarray]) -> np.ndarray:
        """The map's colours, with each role's states as dots, later roles on top."""
        pixels = self._ground.copy()
        for role, indices in layers.items():
            self._stamp(pixels, indices, COLOURS.index(SMALL_DOTS.get(role, LINE[role])))
        return pixels

    def places(self, indices: np.ndarray) -> np.ndarray:
        """The (x, y) of each state on the page."""
        return (self._pixels(indices) + self._dot % 2 / 2) * self._scale

    def _pixels(self, indices: np.ndarray) -> np.ndarray:
        """The (x, y) of each state's centre."""
        if self._points is not None:
            return self._points[indices]
        rows, cols = np.divmod(indices, self.map.shape[1])
        return ((np.column_stack([cols, rows]) + 0.5) * self._cell).astype(np.intp)

    def _stamp(self, pixels: np.ndarray, indices: np.ndarray, colour: int) -> None:
        x, y = self._pixels(indices).T
        centres, flat = y * pixels.shape[1] + x, pixels.reshape(-1)
        span = np.arange(self._dot) - self._dot // 2
        across = span - span.mean()
        inside = np.hypot(*np.meshgrid(across, across)) <= self._dot / 2
        for offset in np.add.outer(span * pixels.shape[1], span)[inside]:
            flat[centres + offset] = colour

    def _grid(self, room: np.ndarray) -> np.ndarray:
        ideal = (room / self.map.shape[::-1]).min()
        stride = math.ceil(0.5 / ideal)  # a huge grid is shown by a sample of its cells
        side = max(1, round(ideal))
        self._cell = side / stride
        self._dot = side if side < 6 else round(0.6 * side)
        return ground_colours(self.map, stride).repeat(side, axis=0).repeat(side, axis=1)

    def _roads(self, room: np.ndarray) -> np.ndarray:
        sources, targets, costs = self.map.edge_arrays()
        xy = self.map.xy
        if xy is None:
            xy = large_layout(len(self.map), sources, targets, costs)
        elif self.map.geographic:
            xy = flatten_degrees(xy)
        self._points = points = (fit(xy, *np.maximum(room - 32, 1)) + 16).astype(np.intp)
        self._dot = int(np.clip(0.35 * room.max() / len(points) ** 0.5, 2, 9))
        width, height = points.max(axis=0) + 17
        pixels = np.zeros((height, width), np.uint8)
        grey = COLOURS.index(FAINT)
        pixels[points[:, 1], points[:, 0]] = grey
        ends = np.hstack([points[sources], points[targets]])
        # On a huge map most roads are no longer than the pixels at their ends.
        ends = ends[np.abs(ends[:, :2] - ends[:, 2:]).max(axis=1, initial=0) > 1]
        picture = Image.fromarray(pixels)
        pen = ImageDraw.Draw(picture)
        for segment in ends[:: len(ends) // 300_000 + 1].tolist():
            pen.line(segment, grey, width=2 if len(points) < 5000 else 1)
        return np.array(picture)


def ground_colours(grid: GridMap, stride: int = 1) -> np.ndarray:
    """The number of each cell's colour: a wall, or a shade that is darker where it costs more."""
    free = grid.free[::stride, ::stride]
    cells = np.where(free, 0, COLOURS.index(LINE["wall"])).astype(np.uint8)
    costs = None if grid.terrain is None else grid.terrain[::stride, ::stride][free]
    if costs is not None and costs.size and np.ptp(costs):
        shades = np.array([COLOURS.index(shade) for shade in TERRAIN])
        cells[free] = shades[(9 * (costs - costs.min()) / np.ptp(costs)).astype(int)]
    return cells
