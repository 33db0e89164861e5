"""Numbers, verdicts, tables and plain charts, drawn so that they are saved with their picture."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from aisearch.search.problem import cheaper
from aisearch.support.wording import number_text
from aisearch.views.draw.canvas import measure, room, tile, wipe, wrap, write
from aisearch.views.draw.figures import Plot, figure

Verdict = tuple[bool, str, str]  # whether it holds, the claim, and why
STATS_ROW, TABLE_ROW, TEXT_ROW = 52, 22, 18
MARKERS = "os^Dv<"  # so that no curve is told by its colour alone
DIGITS = {12: (1, 2, 3, 5), 100: (1, 2, 5), 500: (1, 3), math.inf: (1,)}


def show_stats(ax: Axes, *rows: Mapping[str, Any]) -> None:
    """Rows of numbers in large type, each above its name, in which "(s)" agrees with it."""
    wipe(ax)
    for line, numbers in enumerate(rows):
        x, y = 0.0, STATS_ROW * line
        for name, value in numbers.items():
            name = name.replace("(s)", "s" * (value != 1))
            words = f"{value:,}" if isinstance(value, int) else str(value)
            write(ax, x, y + 14, words, 20, ha="left", bold=True)
            write(ax, x, y + 35, name, ha="left")
            x += max(measure(words, 20, True), measure(name)) + 22


def show_text(ax: Axes, x: float, y: float, words: str) -> float:
    """A paragraph, from its top left corner to the edge of `ax`. Returns where it ends."""
    for line in wrap(words, room(ax)[0] - x, 14) or [""]:
        write(ax, x, y + 12, line, 14, ha="left")
        y += TEXT_ROW
    return y


def show_verdicts(ax: Axes, verdicts: Iterable[Verdict], under: bool = False) -> None:
    """Each claim on a badge with a tick or a cross. The reason goes beside it, or `under` it."""
    wipe(ax)
    y = 2.0
    for holds, claim, why in verdicts:
        badge = f"{'✓' if holds else '✗'} {claim}"
        width = measure(badge, 14, True) + 18
        tile(ax, 0, y, width, 23, "good" if holds else "bad", 6).set_linewidth(0)
        write(ax, 8, y + 12, badge, 14, ha="left", bold=True)
        y = 11 + (show_text(ax, 8, y + 24, why) if under else show_text(ax, width + 8, y, why))


def show_table(ax: Axes, rows: Sequence[Sequence[Any]], roles: Mapping[int, str]) -> None:
    """A name on the left of each row, then numbers. `roles` tints rows; "plain" is a heading."""
    wipe(ax)
    width = room(ax)[0]
    for line, (name, *numbers) in enumerate(rows):
        y, role = TABLE_ROW * line, roles.get(line, "dropped")
        tile(ax, 0, y, width, TABLE_ROW - 2, role, 3).set_linewidth(0)
        write(ax, 8, y + 10, name, 14, ha="left", bold=role == "plain")
        for column, number in enumerate(numbers, 2):
            x = width * column / (len(numbers) + 1) - 8
            write(ax, x, y + 10, number, 14, ha="right", bold=role == "plain")


def line_chart(curves: Mapping[str, Any], xlabel: str, ylabel: str, log: bool = False) -> Axes:
    """A curve through the (x, y) points of each name. On a `log` scale, y is a count."""
    _, ax = figure(7.4)
    for (name, points), marker in zip(curves.items(), cycle(MARKERS)):
        xs, ys = [x for x, _ in points], [y for _, y in points]
        ax.plot(xs, ys, marker=marker, markersize=6 if len(points) < 40 else 2.5, label=name)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.margins(0.06, 0.1)
    ax.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10], integer=True))
    ax.xaxis.set_major_formatter("{x:,.9g}")
    if log:
        ax.set(ylim=(0.8, max(2.5 * ax.dataLim.y1, 11)), yscale="log")
        plain_ticks(ax.yaxis)
    return ax


def plain_ticks(axis: Any) -> None:
    """Label a log scale as 100 and 1,000, and between them as far as its span leaves room."""
    low, high = axis.get_view_interval()
    digits = next(digits for span, digits in DIGITS.items() if high / low < span)
    axis.set_major_locator(LogLocator(subs=digits))
    axis.set_major_formatter("{x:,.12g}")
    axis.set_minor_locator(NullLocator())


def with_legend(ax: Any) -> Plot:
    """The figure of a chart, with a key to its lines. Their names stay text."""
    lines = ax.get_lines()
    names = [line.get_label().replace("$", r"\$") for line in lines]
    ax.figure.legend(lines, names, loc="outside right upper", frameon=False)
    return ax.figure


def saving(ours: int, theirs: int, noun: str, rival: str) -> dict[str, str]:
    """How two counts compare, as a number under its caption.

    >>> saving(142, 824, "state", "A*"), saving(101, 100, "node", "IDA*")
    ({'fewer states than A*': '5.8×'}, {'node more than IDA*': '1'})
    """
    low, high = sorted((ours, theirs))
    if low == high:
        return {f"{noun}s as {rival}": "as many"}
    if high < 1.1 * low or not low:
        direction = "fewer" if ours < theirs else "more"
        return {f"{noun}{'s' * (high - low > 1)} {direction} than {rival}": f"{high - low:,}"}
    caption = f"fewer {noun}s than {rival}" if ours < theirs else f"as many {noun}s as {rival}"
    return {caption: f"{times_text(high / low)}×"}


def loss(cost: float, optimum: float | None) -> dict[str, str]:
    """How a cost compares with the optimum, if that is known."""
    if optimum is None:
        return {"optimum": "not known"}
    if not cheaper(optimum, cost):
        return {"no path is cheaper": "optimal"}
    excess = float(cost / optimum - 1) if optimum else math.inf
    return {"above the optimum": f"{excess:.1%}" if excess >= 0.001 else "< 0.1%"}


def times_text(factor: float) -> str:
    return f"{factor:,.1f}" if factor < 100 else f"{factor:,.0f}"


def cost_text(cost: float) -> str:
    return number_text(round(cost, 1) if cost >= 10 else cost)
