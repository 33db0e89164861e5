"""Drawing states: as the problem itself does, as boards or pancakes, or else by name."""

import inspect
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path

from aisearch.domains.pancakes import Pancakes
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.search.problem import State
from aisearch.search.validation import non_negative, one_of
from aisearch.search.wording import brief, label
from aisearch.views.draw.canvas import WIDTH, Canvas, claim, measure, tile, wipe, write
from aisearch.views.draw.names import short_names
from aisearch.views.draw.palette import FAINT, FILL, LINE, MUTED
from aisearch.views.markup import Picture, box, line, shorten, text, text_width

LONGEST_NAME = 32
LONGEST_LABEL, LONGEST_LINE = 150, 26  # characters
TALLEST_STACK = 16
LARGEST_BOARD = 100
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])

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
        states = list(dict.fromkeys(map(_checked_state(problem), states)))
        self.kind = "own" if draws_itself(problem) else "name"
        if self.kind == "name" and isinstance(problem, SlidingPuzzle):
            self.kind = "board" if len(problem.initial) <= LARGEST_BOARD else "name"
        if self.kind == "name" and isinstance(problem, Pancakes):
            self.kind = "stack" if len(problem.initial) <= TALLEST_STACK else "name"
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

    def draw(self, ax: Axes, state: State, at: Point, roles: Roles | None = None) -> None:
        """`at` is the top left corner."""
        (x, y), (width, height) = at, self.extent(state)
        if self.kind == "own":
            inset = ax.inset_axes((x, y, width, height), transform=ax.transData)
            inset.set_axis_off()
            self.problem.draw(state, inset)
        elif self.kind == "board":
            draw_board(ax, state, self.problem.shape[1], roles, at, self.size)
        elif self.kind == "stack":
            draw_stack(ax, state, roles, at, self.size)
        else:
            write(ax, x + width / 2, y + height / 2, self.names[state], self.font)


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
    ax.add_artist(Rectangle(at, width, height, color=FAINT, linewidth=gap, clip_on=False, zorder=3))
    squares: dict[str, list[np.ndarray]] = {}
    for cell, number in enumerate(tiles):
        faceless = number is None or number < 0
        role = (roles or {}).get(number, "dropped" if faceless else "plain")
        x, y = at[0] + cell % columns * size, at[1] + cell // columns * size
        if number != 0 or role != "plain":
            squares.setdefault(role, []).append(SQUARE * (size - 2 * gap) + (x + gap, y + gap))
        if number and not faceless:
            write(
                ax, x + size / 2, y + size / 2, number, max(0.35 * size + 6, min(12, 0.75 * size))
            )
    for role, some in squares.items():
        edge = "none" if role in ("plain", "dropped") else LINE[role]
        looks = {"facecolor": FILL[role], "edgecolor": edge, "clip_on": False, "zorder": 3}
        ax.add_artist(PathPatch(Path.make_compound_path_from_polys(np.array(some)), **looks))


def draw_stack(
    ax: Axes,
    stack: Sequence[int | None],
    roles: Roles | None = None,
    at: Point = (0, 0),
    size: float = 40,
) -> None:
    """A stack of pancakes on its plate. One that is None or negative has no known size."""
    (x, y), (width, height) = at, _stack_extent(len(stack), size)
    thick, plate = (height - 4) / len(stack), (x, y + height - 3)
    ax.add_artist(Rectangle(plate, width, 2, color=MUTED, linewidth=0.5, clip_on=False, zorder=3))
    for level, pancake in enumerate(stack):
        known = pancake is not None and pancake > 0
        across = width * (0.2 + 0.72 * (pancake / len(stack) if pancake and known else 0.5))
        role = (roles or {}).get(pancake, "plain" if known else "dropped")
        top = y + level * thick
        tile(ax, x + (width - across) / 2, top, across, thick - 1, role, thick / 2 - 1).set_zorder(
            3
        )
        if known:
            write(ax, x + width / 2, top + thick / 2 - 0.5, pancake, max(12, 0.4 * thick + 5))


def _stack_extent(count: int, size: float) -> Point:
    return size * max(3, count * 0.6), count * max(14, 0.4 * size + 5) + 4


def _wrapped(name: str) -> str:
    """A name of several lines keeps them. One long line is broken."""
    return name if "\n" in name else textwrap.fill(name, LONGEST_LINE, break_on_hyphens=False)


def _checked_state(problem: Any) -> Any:
    def checked(state: State) -> State:
        if not isinstance(problem, SlidingPuzzle | Pancakes):
            return state
        count = len(problem.initial)
        numbers = isinstance(state, Sequence) and all(isinstance(n, Integral | None) for n in state)
        if not numbers or len(state) != count:
            raise ValueError(
                f"{brief(state)} is no board or stack of this problem: give {count} numbers."
            )
        return tuple(state)

    return checked


class Shape(NamedTuple):
    """A piece of SVG whose top left corner is at the origin."""

    width: float
    height: float
    body: str

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({x:.1f} {y:.1f})">{self.body}</g>'


def state_shape(problem: Any, state: State, roles: Roles | None = None, size: float = 16) -> Shape:
    if isinstance(problem, SlidingPuzzle | Pancakes):
        count = len(problem.initial)
        numbers = isinstance(state, Sequence) and all(isinstance(n, Integral | None) for n in state)
        if not numbers or len(state) != count:
            raise ValueError(
                f"{brief(state)} is no board or stack of this problem: give {count} numbers."
            )
    if isinstance(problem, SlidingPuzzle) and len(state) <= LARGEST_BOARD:
        return board_shape(state, problem.shape[1], roles, size)
    if isinstance(problem, Pancakes) and len(state) <= TALLEST_STACK:
        return _stack_shape(state, roles or {}, size)
    name, font = shorten(label(problem, state), LONGEST_NAME), min(max(13, size / 2), 16)
    width = max(text_width(name, font) + 6, font + 4)
    return Shape(width, font + 4, text(width / 2, font / 2 + 2, name, font))


def board_shape(
    tiles: Sequence[int | None], columns: int, roles: Roles | None = None, size: float = 16
) -> Shape:
    """0 is the blank. A tile that is None or negative has no face."""
    width, height, gap = columns * size, len(tiles) // columns * size, size / 25
    parts = [f'<rect width="{width}" height="{height}" rx="{2 * gap:.1f}" fill="{FAINT}"/>']
    for cell, number in enumerate(tiles):
        faceless = number is None or number < 0
        role = (roles or {}).get(number, "dropped" if faceless else "plain")
        if number == 0 and role == "plain":
            continue
        x, y = cell % columns * size, cell // columns * size
        outline = "" if role in ("plain", "dropped") else f' stroke="{LINE[role]}"'
        parts.append(
            f'<rect x="{x + gap:.1f}" y="{y + gap:.1f}" width="{size - 2 * gap:.1f}" '
            f'height="{size - 2 * gap:.1f}" rx="{2 * gap:.1f}" fill="{FILL[role]}"{outline}/>'
        )
        if number and not faceless:
            parts.append(text(x + size / 2, y + size / 2, number, 0.35 * size + 6))
    return Shape(width, height, "".join(parts))


def _stack_shape(stack: Sequence[int | None], roles: Roles, size: float) -> Shape:
    width, thick = size * max(3, len(stack) * 0.6), 0.4 * size + 5
    parts = [line(0, len(stack) * thick + 2, width, len(stack) * thick + 2, MUTED, 2.5)]
    for level, pancake in enumerate(stack):
        known = pancake is not None and pancake > 0
        across = width * (0.2 + 0.72 * (pancake / len(stack) if pancake and known else 0.5))
        role = roles.get(pancake, "plain" if known else "dropped")
        parts.append(box((width - across) / 2, level * thick, across, thick - 1, role, thick / 2))
        if known:
            parts.append(text(width / 2, (level + 0.5) * thick - 0.5, pancake, 0.4 * thick + 5))
    return Shape(width, len(stack) * thick + 4, "".join(parts))
