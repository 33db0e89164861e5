"""Drawing states: as the problem itself does, as boards or pancakes, or else by name."""

import inspect
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from aisearch.domains.pancakes import Pancakes
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.search.problem import State
from aisearch.support.validation import non_negative, one_of
from aisearch.support.wording import brief, label
from aisearch.views.draw.canvas import (
    UNCLIPPED,
    WIDTH,
    BlankAxes,
    Canvas,
    claim,
    measure,
    tile,
    wipe,
    write,
)
from aisearch.views.draw.names import short_names
from aisearch.views.draw.palette import FAINT, FILL, LINE, MUTED
from aisearch.views.markup import Picture

LONGEST_LABEL, LONGEST_LINE = 150, 26  # characters
TALLEST_STACK = 16
LARGEST_BOARD = 100
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
RAISED: dict[str, Any] = {"zorder": 3, **UNCLIPPED}  # over the frame of a tree's node

Roles = Mapping[Any, str]
Point = tuple[float, float]


class Card(NamedTuple):
    state: State
    caption: str = ""
    roles: Roles | None = None


def draw_state(
    problem: Any, state: State, roles: Roles | None = None, size: float = 40, caption: str = ""
) -> Picture:
    """One state, on a card. `roles` colours tiles or pancakes, and `size` is a tile's side."""
    if not 1 <= non_negative(size, "size") <= 1000:
        raise ValueError(f"size is {size}; it must be from 1 to 1000 pixels.")
    if not isinstance(roles, Mapping | None) or not isinstance(caption, str):
        raise ValueError("roles must be a dictionary, and caption a string.")
    for role in (roles or {}).values():
        one_of(role, FILL, "A role")
    canvas = Canvas()
    draw_cards(canvas.panel(1, 1), problem, [Card(state, caption, roles)], size)
    return Picture(canvas)


def draw_cards(
    ax: Axes, problem: Any, cards: Sequence[Card], size: float = 40, width: float = WIDTH - 16
) -> None:
    """States in rows no longer than `width`, each over its caption, in place of what was there."""
    painter = StatePainter(problem, [card.state for card in cards], size)
    sizes = [painter.extent(card.state) for card in cards]
    across = max(*(w for w, _ in sizes), *(measure(card.caption) for card in cards)) + 18
    tallest = max(height for _, height in sizes)
    down = tallest + (34 if any(card.caption for card in cards) else 12)
    columns = min(len(cards), max(1, int((width + 14) // across)))
    wipe(ax)
    claim(ax, columns * across - 14, -(-len(cards) // columns) * down - 8)
    for number, (card, (w, h)) in enumerate(zip(cards, sizes, strict=True)):
        x, y = (number % columns + 0.5) * across - 7, number // columns * down + 2
        painter.draw(ax, card.state, (x - w / 2, y + (tallest - h) / 2), card.roles)
        write(ax, x, y + tallest + 14, card.caption)


class StatePainter:
    """Draws states that are seen together. `size` is a tile's side."""

    def __init__(self, problem: Any, states: Iterable[State], size: float) -> None:
        self.problem, self.size, self.font = problem, size, min(max(12, size / 2), 16)
        states = list(dict.fromkeys(_checked(problem, state) for state in states))
        self.kind = "name"
        if draws_itself(problem):
            self.kind = "own"
        elif isinstance(problem, SlidingPuzzle) and len(problem.initial) <= LARGEST_BOARD:
            self.kind = "board"
        elif isinstance(problem, Pancakes) and len(problem.initial) <= TALLEST_STACK:
            self.kind = "stack"
        names = short_names((label(problem, state) for state in states), LONGEST_LABEL)
        self.names = dict(zip(states, map(_wrapped, names), strict=True))

    def extent(self, state: State) -> Point:
        """The width and height of a state's picture."""
        if self.kind == "own":
            return 4 * self.size, 4 * self.size
        if self.kind == "board":
            return self.problem.shape[1] * self.size, self.problem.shape[0] * self.size
        if self.kind == "stack":
            return _stack_extent(len(state), self.size)
        name = self.names[state]
        return max(measure(name, self.font), 8) + 4, 1.2 * self.font * (name.count("\n") + 1)

    def draw(
        self, ax: Axes, state: State, at: Point, roles: Roles | None = None, own: Any = None
    ) -> None:
        """`at` is the top left corner. `own()` may give an `own_drawing` that was made before."""
        (x, y), (width, height) = at, self.extent(state)
        if self.kind == "own":
            inset = own() if own else own_drawing(ax, self.problem, state)
            box = Bbox.from_extents(x, y + height, x + width, y)  # y runs downwards
            inset.set_axes_locator(
                lambda *_: box.transformed(ax.transData - ax.figure.transSubfigure)
            )
            ax.add_child_axes(inset)
        elif self.kind == "board":
            draw_board(ax, state, self.problem.shape[1], roles, at, self.size)
        elif self.kind == "stack":
            draw_stack(ax, state, roles, at, self.size)
        else:
            for number, line in enumerate(self.names[state].split("\n")):
                write(ax, x + width / 2, y + 1.2 * self.font * (number + 0.5), line, self.font)


def own_drawing(ax: Axes, problem: Any, state: State) -> Axes:
    """What the problem draws of a state, on axes that have yet to be placed on `ax`."""
    problem.draw(state, inset := BlankAxes(ax.figure, (0, 0, 1, 1), zorder=5))
    return inset


def draws_itself(problem: Any) -> bool:
    """Has it a `draw(state, ax)`? A card game's `draw` may be something else."""
    try:
        inspect.signature(getattr(problem, "draw", None)).bind("state", "ax")  # type: ignore[arg-type]
    except TypeError:
        return False
    return True


def draw_board(
    ax: Axes,
    tiles: Sequence[int | None],
    columns: int,
    roles: Roles | None = None,
    at: Point = (0, 0),
    size: float = 40,
) -> None:
    """0 is the blank. A tile that is None or negative has no face."""
    width, height, gap = columns * size, len(tiles) // columns * size, size / 25
    font = max(0.35 * size + 6, min(12, 0.75 * size))
    ax.add_artist(Rectangle(at, width, height, color=FAINT, linewidth=gap, **RAISED))
    squares = defaultdict(list)
    for cell, number in enumerate(tiles):
        faceless = number is None or number < 0
        role = (roles or {}).get(number, "dropped" if faceless else "plain")
        x, y = at[0] + cell % columns * size, at[1] + cell // columns * size
        if number != 0 or role != "plain":
            squares[role].append(SQUARE * (size - 2 * gap) + (x + gap, y + gap))
        if number and not faceless:
            write(ax, x + size / 2, y + size / 2, number, font)
    for role, some in squares.items():
        edge = "none" if role in ("plain", "dropped") else LINE[role]
        outline = Path.make_compound_path_from_polys(np.array(some))
        ax.add_artist(PathPatch(outline, facecolor=FILL[role], edgecolor=edge, **RAISED))


def draw_stack(
    ax: Axes,
    stack: Sequence[int | None],
    roles: Roles | None = None,
    at: Point = (0, 0),
    size: float = 40,
) -> None:
    """Pancakes on a plate. One that is None or negative has no known size."""
    (x, y), (width, height) = at, _stack_extent(len(stack), size)
    thick, plate = (height - 4) / len(stack), (x, y + height - 3)
    ax.add_artist(Rectangle(plate, width, 2, color=MUTED, linewidth=0.5, **RAISED))
    for level, pancake in enumerate(stack):
        known = pancake is not None and pancake > 0
        across = width * (0.2 + 0.72 * (pancake / len(stack) if pancake and known else 0.5))
        role = (roles or {}).get(pancake, "plain" if known else "dropped")
        left, top = x + (width - across) / 2, y + level * thick
        tile(ax, left, top, across, thick - 1, role, thick / 2 - 1).set(**RAISED)
        if known:
            write(ax, x + width / 2, top + thick / 2 - 0.5, pancake, max(12, 0.4 * thick + 5))


def _stack_extent(count: int, size: float) -> Point:
    return size * max(3, count * 0.6), count * max(14, 0.4 * size + 5) + 4


def _wrapped(name: str) -> str:
    """A name of several lines keeps them. One long line is broken."""
    return name if "\n" in name else textwrap.fill(name, LONGEST_LINE, break_on_hyphens=False)


def _checked(problem: Any, state: State) -> State:
    if not isinstance(problem, SlidingPuzzle | Pancakes):
        return state
    count = len(problem.initial)
    numbers = isinstance(state, Sequence) and all(isinstance(n, Integral | None) for n in state)
    if not numbers or len(state) != count:
        raise ValueError(
            f"{brief(state)} is no board or stack of its problem: give {count} numbers."
        )
    return tuple(state)
