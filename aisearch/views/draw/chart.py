"""A small SVG chart that can follow a slider, where matplotlib would be too slow."""

import math
from collections.abc import Sequence

from matplotlib.ticker import MaxNLocator

from aisearch.views.draw.palette import FILL, INK, MUTED
from aisearch.views.markup import line, svg, text

LEFT, RIGHT, TOP, BOTTOM = 52, 30, 40, 44


class Chart:
    """Axes that hold the given values, each from its title. Draw on them at `at(x, y)`."""

    def __init__(
        self,
        size: tuple[int, int],
        across: tuple[str, Sequence[float]],
        up: tuple[str, Sequence[float]],
        log_x: bool = False,
    ) -> None:
        (self.width, self.height), self.log_x = size, log_x
        (x_title, xs), (self.title, ys) = across, up
        self.x_ticks = _log_ticks(xs) if log_x else _ticks(xs)
        self.y_ticks = _ticks(ys)
        floor = self.height - BOTTOM
        parts = [text(12, 16, self.title, 13, INK, "start")]
        parts.append(text((LEFT + self.width - RIGHT) / 2, self.height - 12, x_title))
        for tick in self.y_ticks:
            y = self.at(self.x_ticks[0], tick)[1]
            parts.append(line(LEFT, y, self.width - RIGHT, y, FILL["dropped"], 1))
            parts.append(text(LEFT - 8, y, f"{tick:,g}", 12, MUTED, "end"))
        for tick in self.x_ticks:
            x = self.at(tick, 0)[0]
            parts.append(line(x, floor, x, floor + 4, MUTED, 1))
            parts.append(text(x, floor + 13, f"{tick:,.0f}", 12, MUTED))
        self._axes = "".join(parts) + line(LEFT, floor, self.width - RIGHT, floor, MUTED, 1)

    def at(self, x: float, y: float) -> tuple[float, float]:
        """The pixel of a point."""
        scale = (lambda value: math.log(max(value, 1))) if self.log_x else float
        low, high = scale(self.x_ticks[0]), scale(self.x_ticks[-1])
        across = (scale(x) - low) / (high - low)
        up = (y - self.y_ticks[0]) / (self.y_ticks[-1] - self.y_ticks[0])
        floor = self.height - BOTTOM
        return LEFT + across * (self.width - LEFT - RIGHT), floor - up * (floor - TOP)

    def curve(self, points: Sequence[tuple[float, float]], colour: str) -> str:
        pixels = " ".join("{:.1f},{:.1f}".format(*self.at(x, y)) for x, y in points)
        style = f'fill="none" stroke="{colour}" stroke-width="2.5" stroke-linejoin="round"'
        return f'<polyline points="{pixels}" {style}/>'

    def svg(self, body: str) -> str:
        return svg(self.width, self.height, self._axes + body, f"A chart of {self.title}")


def _ticks(values: Sequence[float]) -> list[float]:
    """Round numbers from zero, or below, to just past the largest value."""
    finite = [0, *(float(value) for value in values if math.isfinite(value))]
    locator = MaxNLocator(5, steps=[1, 2, 5, 10], integer=True)
    return list(locator.tick_values(min(finite), max(*finite, 1)))


def _log_ticks(values: Sequence[float]) -> list[float]:
    """
    >>> _log_ticks([30, 900])
    [20, 50, 100, 200, 500, 1000]
    """
    low, high = max(min(values), 1), max(*values, 1)
    digits = (1, 2, 5) if high < 100 * low else (1,)
    ticks = [digit * 10**power for power in range(12) for digit in digits]
    first = max(tick for tick in ticks if tick <= low)
    last = min(tick for tick in ticks if tick > high)
    return [tick for tick in ticks if first <= tick <= last]
