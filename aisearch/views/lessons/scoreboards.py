"""Numbers as part of a figure, so that a saved frame keeps them."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes

from aisearch.views.draw.canvas import claim, measure, wipe, write
from aisearch.views.draw.palette import FAINT

HEADLINE_HEIGHT, ROW_HEIGHT = 44, 24


def draw_headline(ax: Axes, numbers: Mapping[str, Any]) -> None:
    """A few numbers in large type, each above its name, in place of what was there.

    A name such as "move(s)" agrees with its number.
    """
    wipe(ax)
    x = 0.0
    for noun, value in numbers.items():
        name = noun.replace("(s)", "s" * (value != 1))
        number = f"{value:,}" if isinstance(value, int) else value
        write(ax, x, 12, number, 20, ha="left", bold=True)
        write(ax, x, 33, name, ha="left")
        x += max(measure(number, 20, True), measure(name)) + 28


def draw_table(ax: Axes, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> float:
    """Names in the first column, and numbers in the others. Returns the width."""
    x = 0.0
    for number, column in enumerate(zip(header, *rows, strict=True)):
        width = max(measure(str(cell), 14, True) for cell in column) + 24
        place, side = (x + width - 8, "right") if number else (8, "left")
        for line, cell in enumerate(column):
            write(ax, place, (line + 0.5) * ROW_HEIGHT, cell, 14, ha=side, bold=not line)
        x += width
    ax.hlines([ROW_HEIGHT * (n + 1) for n in range(len(rows))], 0, x, FAINT, linewidth=0.8)
    claim(ax, x, (len(rows) + 1) * ROW_HEIGHT)
    return x
