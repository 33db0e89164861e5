"""Lesson 7: what a pattern sees of a board, and the smaller space that this makes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import ipywidgets as widgets
import networkx as nx
import numpy as np
from matplotlib.axes import Axes

from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.abstraction import (
    BLANK,
    abstract,
    checked_pattern,
    pattern_table,
    search_backwards,
)
from aisearch.search.problem import State
from aisearch.views.display import View, controls_row
from aisearch.views.draw.canvas import Canvas, claim, entitle, marker_style, wipe, write
from aisearch.views.draw.palette import FAINT, LINE, MUTED
from aisearch.views.draw.states import Card, draw_board, draw_cards
from aisearch.views.markup import Picture

MOST_BOARDS = 120


def draw_pattern(puzzle: SlidingPuzzle, tiles: Iterable[int]) -> Picture:
    """The puzzle's board, what a pattern database sees of it, and the abstract goal."""
    pattern, canvas = {BLANK, *checked_pattern(puzzle, tiles)}, Canvas()
    boards = {
        "the board": puzzle.initial,
        "its abstract state": abstract(puzzle.initial, pattern),
        "the abstract goal": abstract(puzzle.goal, pattern),
    }
    draw_cards(canvas.panel(1, 1), puzzle, pattern_cards(boards, pattern), 36)
    canvas.key({"group0": "a tile of the pattern", "dropped": "any other tile"})
    return Picture(canvas)


def pattern_cards(boards: Mapping[str, State], *groups: Iterable[int]) -> list[Card]:
    return [Card(board, caption, _colours(*groups)) for caption, board in boards.items()]


def _colours(*groups: Iterable[int]) -> dict[int, str]:
    return {number: f"group{n % 6}" for n, group in enumerate(groups) for number in group if number}


def draw_abstract_space(puzzle: SlidingPuzzle, tiles: Iterable[int]) -> Picture:
    """Every abstract state of a small pattern, in columns by its distance from the goal."""
    table, canvas, size = pattern_table(puzzle, tiles), Canvas(), 17
    if len(table) > MOST_BOARDS:
        raise ValueError(f"{len(table):,} boards are too many to draw; {MOST_BOARDS} will fit.")
    height, width = size * np.array(puzzle.shape)
    space, ax = LayeredSpace(puzzle, table), canvas.panel(1, 1)
    points = space.place(ax, across=width + 22, height=(height + 16) * space.tallest)
    # A move joins the sides of two boards.
    sides = {
        (s, side): (x + side * width / 2, y) for s, (x, y) in points.items() for side in (1, -1)
    }
    moves = nx.Graph(((a, 1), (b, -1)) for a, b in space.graph.edges)
    nx.draw_networkx_edges(moves, sides, edge_color=MUTED, ax=ax, hide_ticks=False)
    for state, (x, y) in points.items():
        corner = x - width / 2, y - height / 2
        draw_board(ax, state, puzzle.shape[1], _colours(table.pattern), corner, size)
    return Picture(canvas)


def abstraction_explorer() -> View:
    """The whole 2x3 puzzle above an abstraction of it, for any pattern and any state."""
    puzzle, canvas, out = SlidingPuzzle("123/45_"), Canvas(), widgets.HTML()
    real = LayeredSpace(puzzle, pattern_table(puzzle, puzzle.goal))
    above, below = SpacePanel(canvas, 230), SpacePanel(canvas, 180)
    canvas.key({"current": "this state", "group0": "the same entry", "path": "a shortest path"})
    states, buttons = list(real.cost), tile_buttons(puzzle, chosen={1})
    slider = widgets.IntSlider(300, max=len(states) - 1, description="State")

    @cache
    def abstraction(pattern: frozenset[int]) -> LayeredSpace:
        return LayeredSpace(puzzle, search_backwards(puzzle, pattern, additive=False))

    def show() -> None:
        pattern, state = frozenset({BLANK, *pressed(buttons)}), states[slider.value]
        small, image = abstraction(pattern), abstract(state, pattern)
        alike = [other for other in states if abstract(other, pattern) == image]
        above.show(real, Card(state, f"h* = {real.cost[state]}", _colours(pattern)), alike)
        below.show(small, Card(image, f"h = {small.cost[image]}", _colours(pattern)))
        entitle(
            above.ax, f"The real puzzle: 360 states. This entry stands for {len(alike)} of them."
        )
        entitle(below.ax, f"The abstract puzzle: {len(small.cost)} states.")
        out.value = canvas.svg()

    controls = controls_row(widgets.Label("Pattern:"), *buttons.values(), slider)
    view = View([controls, out], figure=lambda: canvas)
    view.watch(show, slider, *buttons.values())
    return view


class LayeredSpace:
    """A puzzle's states, in one column for each distance from the goal. Moves point outwards."""

    def __init__(self, puzzle: SlidingPuzzle, cost: dict[State, int]) -> None:
        self.puzzle, self.cost, self.graph = puzzle, cost, nx.DiGraph()
        self.graph.add_nodes_from(cost)
        self.columns: dict[int, list[State]] = defaultdict(list)
        for state, distance in cost.items():
            self.columns[distance].append(state)
            further = (s for _, s, _ in puzzle.successors(state) if cost[s] > distance)
            self.graph.add_edges_from((state, other) for other in further)
        self.tallest = max(map(len, self.columns.values()))

    def place(self, ax: Axes, across: float, height: float, width: float = 0) -> dict[State, Any]:
        """Number the columns on `ax`, and say where each state goes."""
        points: dict[State, Any] = {}
        down = height / max(self.tallest, 8 if width else 1)
        for distance, column in self.columns.items():
            x, top = across * (distance + 0.5), (height - down * (len(column) - 1)) / 2
            parents = {s: [points[p][1] for p in self.graph.pred[s]] or [0] for s in column}
            column.sort(key=lambda s: sum(parents[s]) / len(parents[s]))  # so that few edges cross
            points |= {state: (x, top + down * n) for n, state in enumerate(column)}
            write(ax, x, height + 10, distance, 12)
        write(ax, across * len(self.columns) / 2, height + 26, "moves from the goal", 12, MUTED)
        claim(ax, width or across * len(self.columns), height + 34)
        return points

    def descent(self, state: State) -> list[State]:
        """A shortest path to the goal."""
        path = [state]
        while self.cost[path[-1]]:
            path.append(next(iter(self.graph.pred[path[-1]])))
        return path


class SpacePanel:
    """A space as dots, beside the board of the state that is marked in it."""

    def __init__(self, canvas: Canvas, height: float) -> None:
        canvas.row()
        self.ax, self.card = canvas.panel(720, height + 34, "A puzzle"), canvas.panel(1, 1)
        self.height = height
        self.space: LayeredSpace | None = None

    def show(self, space: LayeredSpace, card: Card, alike: Sequence[State] = ()) -> None:
        if space is not self.space:
            self._draw(space)
        marked = space.descent(card.state), alike, [card.state]
        for line, states in zip(self._lines, marked, strict=True):
            line.set_data(*np.reshape([self._points[state] for state in states], (-1, 2)).T)
        draw_cards(self.card, space.puzzle, [card], 36)

    def _draw(self, space: LayeredSpace) -> None:
        ax, self.space = self.ax, space
        wipe(ax)
        self._points = points = space.place(ax, 32, self.height, width=720)
        nx.draw_networkx_edges(
            space.graph, points, edge_color=FAINT, arrows=False, ax=ax, hide_ticks=False
        )
        looks: list[Any] = [
            {"linestyle": "none", "marker": "o", "markersize": 2.5, "color": MUTED},
            {"color": LINE["path"], "linewidth": 3},
            marker_style("group0") | {"markersize": 9},
            marker_style("current") | {"markersize": 14},
        ]
        dots, *self._lines = (ax.plot([], [], **look)[0] for look in looks)
        dots.set_data(*np.transpose(list(points.values())))


def tile_buttons(puzzle: SlidingPuzzle, chosen: Collection[int]) -> dict[int, Any]:
    """A button for each tile, which is blue while the tile is in the pattern."""
    buttons = {}
    for number in filter(None, puzzle.goal):
        button = widgets.ToggleButton(description=str(number), layout={"width": "44px"})
        widgets.dlink((button, "value"), (button, "button_style"), lambda on: "primary" * on)
        button.value = number in chosen
        buttons[number] = button
    return buttons


def pressed(buttons: Mapping[int, Any]) -> tuple[int, ...]:
    return tuple(number for number, button in buttons.items() if button.value)
