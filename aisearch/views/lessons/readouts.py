"""Numbers, verdicts and tables, written on a canvas so that they are saved with its drawing."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes

from aisearch.views.draw.canvas import measure, room, tile, wipe, wrap, write

Verdict = tuple[bool, str, str]  # whether it holds, the claim, and why
STATS_ROW, TABLE_ROW = 52, 22


def show_stats(ax: Axes, *rows: Mapping[str, Any]) -> None:
    """Rows of numbers in large type, each above its name."""
    wipe(ax)
    for line, numbers in enumerate(rows):
        x, y = 0.0, STATS_ROW * line
        for name, value in numbers.items():
            write(ax, x, y + 14, value, 20, ha="left", bold=True)
            write(ax, x, y + 35, name, ha="left")
            x += max(measure(str(value), 20, True), measure(name)) + 22


def show_verdicts(ax: Axes, verdicts: Iterable[Verdict], under: bool = False) -> None:
    """Each claim on a badge with a tick or a cross. The reason goes beside it, or `under` it."""
    wipe(ax)
    y = 2
    for holds, claim, why in verdicts:
        badge = f"{'✓' if holds else '✗'} {claim}"
        width = measure(badge, 14, True) + 18
        tile(ax, 0, y, width, 23, "good" if holds else "bad", 6).set_linewidth(0)
        write(ax, 8, y + 12, badge, 14, ha="left", bold=True)
        x, y = (8, y + 24) if under else (width + 8, y)
        for line in wrap(why, room(ax)[0] - x, 14) or [""]:
            write(ax, x, y + 12, line, 14, ha="left")
            y += 18
        y += 11


def show_table(ax: Axes, rows: Sequence[tuple[str, Any]], roles: Sequence[str | None] = ()) -> None:
    """A name on the left of each row, and its number on the right. A role tints a row."""
    wipe(ax)
    width = room(ax)[0]
    for line, (name, value) in enumerate(rows):
        y, role = TABLE_ROW * line, roles[line] if roles else None
        tile(ax, 0, y, width, TABLE_ROW - 2, role or "dropped", 3).set_linewidth(0)
        write(ax, 8, y + 10, name, 14, ha="left")
        write(ax, width - 8, y + 10, value, 14, ha="right")
