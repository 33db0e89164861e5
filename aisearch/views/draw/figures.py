"""Figures in the course's style. They use no pyplot, so they leave a user's own plots alone."""

from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.text import Text
from PIL import Image

from aisearch.support.validation import non_negative, one_of, whole_number
from aisearch.views.draw.palette import FAINT, INK, MUTED, PAPER, SERIES

# The first two have the same widths, and every browser has one. The rest fill in other scripts.
WANTED_FONTS = (
    *("Arial", "Liberation Sans", "DejaVu Sans", "Arial Unicode MS", "Noto Sans CJK JP"),
    *("Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),
)
FONTS = sorted({*WANTED_FONTS} & {*get_font_names()}, key=WANTED_FONTS.index)
# Text stays text, and is as wide in an image as in a browser.
TEXT_AS_TEXT: Any = {"svg.fonttype": "none", "pdf.fonttype": 42, "text.hinting": "none"}


class Plot(Figure):
    """A figure that shows as the value of a cell."""

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .png, .svg or .pdf file."""
        save_figure(self, path)

    def draw(self, renderer: Any) -> None:
        default = mpl.rcParams["font.family"]
        for text in self.findobj(Text):  # legends and annotations, to match the scales
            if text.get_fontfamily() == default:
                text.set_fontfamily(FONTS)
        super().draw(renderer)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return figure_bundle(self)


def figure(width: float = 6.4, height: float = 3.4, columns: int = 1) -> tuple[Plot, Any]:
    """A figure and its axes, or a list of axes if it has several columns.

    >>> fig, ax = figure()
    >>> lines = ax.plot([1, 2, 3], [1, 4, 9])
    """
    size = non_negative(width, "width"), non_negative(height, "height")
    columns = whole_number(columns, "columns", 1)
    if max(*size, columns) > 100:
        raise ValueError("A figure has at most 100 columns, and 100 inches each way.")
    fig = Plot(figsize=size, dpi=100, facecolor=PAPER, layout="constrained")
    axes = [style_chart(ax, 10) for ax in fig.subplots(1, columns, squeeze=False)[0]]
    return fig, axes if columns > 1 else axes[0]


def style_chart(ax: Axes, font_size: float) -> Axes:
    ax.set(facecolor=PAPER, axisbelow=True)
    ax.set_prop_cycle(color=SERIES)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(MUTED)
    ax.tick_params(
        which="both", color=MUTED, labelcolor=INK, labelsize=font_size, labelfontfamily=FONTS
    )
    ax.grid(color=FAINT, linewidth=0.6, alpha=0.6)
    for label in (ax.xaxis.label, ax.yaxis.label, ax.title):
        label.set(color=INK, fontsize=font_size + 1, family=FONTS, parse_math=False)
    return ax


def save_figure(fig: Figure, path: str | PathLike[str]) -> None:
    if not isinstance(path, str | PathLike):
        raise ValueError('save takes the name of a file, such as "picture.png".')
    suffix = one_of(Path(path).suffix.lower(), (".png", ".svg", ".pdf"), "The file's ending")
    with mpl.rc_context(TEXT_AS_TEXT):
        fig.savefig(path, format=suffix[1:], dpi=3 * fig.dpi, **_framing(fig))


def figure_png(fig: Figure) -> bytes:
    """The figure at twice its size, for sharp displays."""
    options = {"pil_kwargs": {"compression": None}, **_framing(fig)}
    with mpl.rc_context(TEXT_AS_TEXT):
        fig.savefig(file := BytesIO(), format="tiff", dpi=2 * fig.dpi, **options)
    # With a palette it is a third of the size, which keeps the stored lessons small.
    with_palette(Image.open(file)).save(small := BytesIO(), "png")
    return small.getvalue()


def with_palette(picture: Image.Image) -> Image.Image:
    """An octree is four times as quick as Pillow's other ways, but leaves white a shade off."""
    picture = picture.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    picture.putpalette([255 if level > 252 else level for level in picture.getpalette() or ()])
    return picture


def figure_bundle(fig: Figure) -> tuple[dict[str, Any], dict[str, Any]]:
    """An output and its metadata. Only an image survives an export that sanitises HTML."""
    png = figure_png(fig)
    return {"image/png": png}, {"image/png": {"width": Image.open(BytesIO(png)).width // 2}}


def _framing(fig: Figure) -> dict[str, Any]:
    """On a user's own figure, a legend may hang over the edge."""
    frame = fig.bbox_inches if isinstance(fig, Plot) else "tight"
    return {"bbox_inches": frame, "facecolor": fig.get_facecolor()}
