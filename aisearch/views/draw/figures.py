"""Plots in the course's style. They use no pyplot, so they leave a user's own plots alone."""

from io import BytesIO
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from aisearch.search.validation import non_negative, whole_number
from aisearch.views.draw.palette import FAINT, INK, MUTED, PAPER, SERIES

DPI = 100  # on the screen; the image has twice as many, for sharp displays


class Plot(Figure):
    """A figure that shows as the value of a cell."""

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        width = round(self.get_figwidth() * DPI)
        return {"image/png": figure_png(self)}, {"image/png": {"width": width}}


def figure(width: float = 6.4, height: float = 3.4, columns: int = 1) -> tuple[Plot, Any]:
    """A figure and its axes, or a list of axes if it has several columns.

    >>> fig, ax = figure()
    >>> lines = ax.plot([1, 2, 3], [1, 4, 9])
    """
    size = non_negative(width, "width"), non_negative(height, "height")
    columns = whole_number(columns, "columns", 1)
    if max(*size, columns) > 100:
        raise ValueError("A figure has at most 100 columns, and 100 inches each way.")
    fig = Plot(figsize=size, dpi=DPI, facecolor=PAPER, layout="constrained")
    axes = list(fig.subplots(1, columns, squeeze=False)[0])
    for ax in axes:
        ax.set_facecolor(PAPER)
        ax.set_prop_cycle(color=SERIES)
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set_color(MUTED)
        ax.tick_params(which="both", color=MUTED, labelcolor=INK, labelsize=10)
        ax.grid(color=FAINT, linewidth=0.6, alpha=0.6)
        ax.set_axisbelow(True)
        for label in (ax.xaxis.label, ax.yaxis.label, ax.title):
            label.set(color=INK, fontsize=11, parse_math=False)
    return fig, axes if columns > 1 else axes[0]


def figure_png(fig: Figure) -> bytes:
    """The figure as a PNG, for an `Image` widget. It is too slow to follow a slider."""
    file = BytesIO()
    fig.savefig(file, format="png", dpi=2 * DPI, facecolor=PAPER)
    # With a palette it is a third of the size, which keeps the stored lessons small.
    picture = Image.open(file).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    picture.save(small := BytesIO(), "png")
    return small.getvalue()
