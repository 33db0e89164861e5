"""Drawing one state: a board, a stack of pancakes, or else its name."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

from aisearch.domains.pancakes import Pancakes
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.search.problem import State
from aisearch.search.validation import non_negative, one_of
from aisearch.search.wording import brief, label
from aisearch.views.draw.palette import FAINT, FILL, LINE, MUTED
from aisearch.views.markup import Picture, box, line, shorten, svg, text, text_width

LONGEST_NAME = 32
TALLEST_STACK = 16
LARGEST_BOARD = 100

Roles = Mapping[Any, str]


class Shape(NamedTuple):
    """A piece of SVG whose top left corner is at the origin."""

    width: float
    height: float
    body: str

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({x:.1f} {y:.1f})">{self.body}</g>'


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
    shape = state_shape(problem, state, roles, size)
    width = max(shape.width, text_width(caption)) + 20
    body = shape.at((width - shape.width) / 2, 10) + text(width / 2, shape.height + 24, caption)
    height = shape.height + (38 if caption else 20)
    return Picture(svg(width, height, body, label(problem, state)))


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
    for cell, tile in enumerate(tiles):
        faceless = tile is None or tile < 0
        role = (roles or {}).get(tile, "dropped" if faceless else "plain")
        if tile == 0 and role == "plain":
            continue
        x, y = cell % columns * size, cell // columns * size
        outline = "" if role in ("plain", "dropped") else f' stroke="{LINE[role]}"'
        parts.append(
            f'<rect x="{x + gap:.1f}" y="{y + gap:.1f}" width="{size - 2 * gap:.1f}" '
            f'height="{size - 2 * gap:.1f}" rx="{2 * gap:.1f}" fill="{FILL[role]}"{outline}/>'
        )
        if tile and not faceless:
            parts.append(text(x + size / 2, y + size / 2, tile, 0.35 * size + 6))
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
