"""A large grid or graph as a palette image, which is quick to repaint and to send."""

import math
from base64 import b64encode
from collections.abc import Mapping
from io import BytesIO
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from PIL import Image, ImageColor, ImageDraw

from aisearch.domains.grids import GridMap
from aisearch.search.problem import State
from aisearch.views.draw.canvas import claim, room
from aisearch.views.draw.grids import GROUND, MapDrawing, ground_colours
from aisearch.views.draw.layout import fit, flatten_degrees, large_layout
from aisearch.views.draw.palette import FAINT, LINE

DOTS = LINE | {"expanded": "#56a8dc", "dropped": FAINT}
COLOURS = [*GROUND, *DOTS.values()]
PALETTE = [level for colour in COLOURS for level in ImageColor.getrgb(colour)]
SHARPNESS = 1.7  # pixels of the image to a pixel of the page

_layouts: WeakKeyDictionary[Any, np.ndarray] = WeakKeyDictionary()  # of maps with no positions


class RasterDrawing(MapDrawing):
    """It takes as much of `ax` as the map's shape needs, and has no room for notes."""

    def __init__(self, ax: Axes, route: Any) -> None:
        self.map, most = route.map, np.array(room(ax))
        self._points: np.ndarray | None = None  # of a graph's nodes
        draw_ground = self._grid if isinstance(self.map, GridMap) else self._roads
        self._ground = draw_ground(most * SHARPNESS)
        self._scale = (most / self._ground.shape[::-1]).min()
        height, width = (max(1, round(side * self._scale)) for side in self._ground.shape)
        claim(ax, width, height)
        self._image = ax.add_image(PaletteImage(ax, extent=(0, width, height, 0)))
        super().__init__(ax, route, 20)
        self.show()

    def places(self, states: Any) -> np.ndarray:
        return (self._pixels(self._indices(states)) + self._dot % 2 / 2) * self._scale

    def _paint(self, layers: dict[str, np.ndarray], notes: Mapping[State, str]) -> None:
        pixels = self._ground.copy()
        span = np.arange(self._dot) - self._dot // 2
        inside = np.hypot(*np.meshgrid(span - span.mean(), span - span.mean())) <= self._dot / 2
        for role, indices in layers.items():
            centres = self._pixels(indices) @ (1, pixels.shape[1])
            for offset in np.add.outer(span * pixels.shape[1], span)[inside]:
                pixels.reshape(-1)[centres + offset] = COLOURS.index(DOTS[role])
        self._image.set_data(pixels)

    def _pixels(self, indices: np.ndarray) -> np.ndarray:
        """The (x, y) of each state's centre."""
        if self._points is not None:
            return self._points[indices]
        rows, cols = np.divmod(indices, self.map.shape[1])
        return ((np.column_stack([cols, rows]) + 0.5) * self._cell).astype(np.intp)

    def _grid(self, most: np.ndarray) -> np.ndarray:
        ideal = (most / self.map.shape[::-1]).min()
        stride = math.ceil(0.5 / ideal)  # a huge grid is shown by a sample of its cells
        side = max(1, round(ideal))
        self._cell = side / stride
        self._dot = side if side < 6 else round(0.6 * side)
        return ground_colours(self.map, stride).repeat(side, axis=0).repeat(side, axis=1)

    def _roads(self, most: np.ndarray) -> np.ndarray:
        sources, targets, costs = self.map.edge_arrays()
        if (xy := _layouts.get(self.map, self.map.xy)) is None:
            xy = _layouts[self.map] = large_layout(len(self.map), sources, targets, costs)
        elif self.map.geographic:
            xy = flatten_degrees(xy)
        self._points = points = (fit(xy, *np.maximum(most - 32, 1)) + 16).astype(np.intp)
        self._dot = int(np.clip(0.35 * most.max() / len(points) ** 0.5, 2, 9))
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


class PaletteImage(AxesImage):
    """Its data are places in COLOURS. matplotlib would take ten times as long to resample them."""

    def make_image(self, renderer: Any, magnification: float = 1, unsampled: bool = False) -> Any:
        box = self.get_window_extent()
        width, height = (max(1, round(abs(side) * magnification)) for side in box.size)
        picture = self._picture().convert("RGB").resize((width, height), Image.Resampling.HAMMING)
        return np.array(picture.convert("RGBA"))[::-1], box.xmin, box.ymin, None

    def svg(self, x: float, y: float, width: float, height: float) -> str:
        self._picture().save(file := BytesIO(), "png", compress_level=1)
        return (
            f'<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" '
            f'href="data:image/png;base64,{b64encode(file.getvalue()).decode()}"/>'
        )

    def _picture(self) -> Image.Image:
        picture = Image.fromarray(np.asarray(self.get_array()))
        picture.putpalette(PALETTE)
        return picture
