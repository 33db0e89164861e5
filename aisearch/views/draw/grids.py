"""A route's marks on a map, and a small grid drawn by matplotlib."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from aisearch.domains.grids import GridMap
from aisearch.search.problem import State
from aisearch.views.draw.canvas import claim, marker_style, room, write
from aisearch.views.draw.palette import FAINT, LINE, PAPER
from aisearch.views.markup import printable

SMALLEST_CELL, LARGEST_CELL = 12, 44
TERRAIN = [f"#{255 - 7 * n:02x}{255 - 9 * n:02x}{255 - 14 * n:02x}" for n in range(10)]
GROUND = [PAPER, LINE["wall"], *TERRAIN]
CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


class MapDrawing:
    """The start, the goal, the path and the current state, over a map that a subclass draws."""

    def __init__(self, ax: Axes, route: Any, marker: float) -> None:
        self.ax, self.route, self.map = ax, route, route.map
        looks = {"color": LINE["path"], "linewidth": max(3, marker / 7), "solid_capstyle": "round"}
        self._path = self._line(3, **looks)
        self._current = self._line(6, markersize=0.8 * marker, **marker_style("current"))
        self._ends = []
        for role, state in (("start", route.initial), ("goal", route.goal)):
            style = marker_style(role) | {"markerfacecolor": LINE[role], "markeredgecolor": PAPER}
            mark, (x, y) = self._line(4, markersize=marker, **style), self.places([state])[0]
            mark.set_data([x], [y])
            letter = write(ax, x, y, role[0].upper(), max(12, 0.55 * marker), PAPER, bold=True)
            self._ends.append((role, state, mark, letter))

    def show(
        self,
        layers: Mapping[str, Any] | None = None,
        path: Sequence[State] = (),
        notes: Mapping[State, str] | None = None,
    ) -> None:
        """Each role's states, later roles on top. An array holds their indices on the map."""
        indices = {role: self._indices(states) for role, states in (layers or {}).items()}
        self._current.set_data(*self.places(indices.pop("current", [])).T)
        self._path.set_data(*self.places(path).T)
        self._paint(indices, notes or {})

    def places(self, states: Any) -> np.ndarray:
        """The (x, y) of each state on the axes."""
        raise NotImplementedError

    def _paint(self, layers: dict[str, np.ndarray], notes: Mapping[State, str]) -> None:
        raise NotImplementedError

    def _indices(self, states: Any) -> np.ndarray:
        if isinstance(states, np.ndarray):
            return states
        return self.map.indices(states if isinstance(states, Sequence) else list(states))

    def _line(self, zorder: float, **looks: Any) -> Line2D:
        looks["clip_on"] = False
        return self.ax.plot([], [], zorder=zorder, **looks)[0]


class GridDrawing(MapDrawing):
    """x is the column and y the row. A state is a dot, or a whole cell if there are notes."""

    def __init__(self, ax: Axes, route: Any) -> None:
        (rows, cols), self.side = route.map.shape, cell_side(ax, route)
        claim(ax, cols * self.side, rows * self.side)
        ax.set(xlim=(-0.5, cols - 0.5), ylim=(rows - 0.5, -0.5))
        colours = ground_colours(route.map)
        for colour in np.unique(colours):
            squares = np.argwhere(colours == colour)[:, None, ::-1] + CORNERS
            looks = {"facecolor": GROUND[colour], "edgecolor": FAINT, "linewidth": 0.7}
            outline = Path.make_compound_path_from_polys(squares)
            ax.add_artist(PathPatch(outline, clip_on=False, **looks))
        self._dots: dict[str, Line2D] = {}
        self._notes: dict[State, Any] = {}
        super().__init__(ax, route, max(18, 0.8 * self.side))

    def places(self, states: Any) -> np.ndarray:
        return np.column_stack(np.divmod(self._indices(states), self.map.shape[1])[::-1])

    def _paint(self, layers: dict[str, np.ndarray], notes: Mapping[State, str]) -> None:
        roles = np.full(self.map.size, -1)
        for number, (role, indices) in enumerate(layers.items()):
            roles[indices] = number
            if role not in self._dots:
                self._dots[role] = self._line(2, **marker_style(role) | {"markeredgewidth": 1.2})
        for role, dots in self._dots.items():
            cells = np.flatnonzero(roles == [*layers, role].index(role))
            dots.set_data(*self.places(cells).T)
            dots.set(marker="s" if notes else "o", markersize=self.side * (0.86 if notes else 0.6))
        for role, state, mark, letter in self._ends:  # a note takes the letter's place
            letter.set_visible(state not in notes)
            pale = marker_style(role)["markerfacecolor"], LINE[role]
            face, edge = pale if state in notes else (LINE[role], PAPER)
            mark.set(markerfacecolor=face, markeredgecolor=edge)
        for cell in notes.keys() - self._notes.keys():
            self._notes[cell] = write(self.ax, cell[1], cell[0], "", max(12, 0.34 * self.side))
            self._notes[cell].set_zorder(7)
        for cell, text in self._notes.items():
            text.set_text(printable(notes.get(cell, "")))


def ground_colours(grid: GridMap, stride: int = 1) -> np.ndarray:
    """Each cell's place in GROUND: a wall, or a shade that is darker where it costs more."""
    free = grid.free[::stride, ::stride]
    cells = (~free).astype(np.uint8)
    costs = None if grid.terrain is None else grid.terrain[::stride, ::stride][free]
    if costs is not None and costs.size and np.ptp(costs):
        cells[free] = 2 + 9 * (costs - costs.min()) // np.ptp(costs)
    return cells


def cell_side(ax: Axes, route: Any) -> int:
    """The side of a grid's cell, if the grid fills `ax`."""
    (width, height), (rows, cols) = room(ax), route.map.shape
    return max(1, int(min(width / cols, height / rows, LARGEST_CELL)))
