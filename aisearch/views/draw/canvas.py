"""A figure that is measured in pixels and grows round its panels, and the marks made on it."""

import textwrap
import warnings
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Patch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox, IdentityTransform, TransformedPath

from aisearch.views.draw.figures import FONTS, Plot, style_chart
from aisearch.views.draw.palette import FILL, INK, LINE, PAPER
from aisearch.views.draw.restyling import LiveSVG
from aisearch.views.markup import printable

WIDTH = 920  # of a cell's output, on a laptop with JupyterLab's file browser open
MARGIN, GAP, TITLE, LEADING = 8, 12, 22, 19
# For an artist with no clip path, axes work one out, even if it will never be used.
UNCLIPPED: dict[str, Any] = {
    "clip_on": False,
    "clip_path": TransformedPath(Path.unit_rectangle(), IdentityTransform()),
}
TEXT: dict[str, Any] = {"family": FONTS, "parse_math": False, "usetex": False, **UNCLIPPED}
HALO = {"boxstyle": "square,pad=0", "facecolor": PAPER, "linewidth": 0, "alpha": 0.9}

# The browser has fonts of its own, and a student can do nothing about a warning for each letter.
warnings.filterwarnings("ignore", "Glyph .* missing from", module="aisearch")


class Slot(NamedTuple):
    """The size of a panel, and how much of it goes to the labels on each side of its axes."""

    width: float
    height: float
    left: float = 0
    right: float = 0
    top: float = 0
    bottom: float = 0


class BlankAxes(Axes):
    """Axes that make their ticks only if asked to: those are most of what new axes cost."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for axis in (self.xaxis, self.yaxis):
            del axis.set_clip_path, axis.set_tick_params
        self.set_axis_off()
        self.spare: dict[Any, list[Text]] = defaultdict(list)  # wiped texts, by their looks

    def _init_axis(self) -> None:  # the hook that matplotlib's projections use
        super()._init_axis()  # type: ignore[misc]
        for axis in (self.xaxis, self.yaxis):
            axis.set_clip_path = axis.set_tick_params = lambda *_, **__: None  # type: ignore


class Canvas(Plot):
    """Panels in rows, under a sentence and over a legend. A point is a pixel.

    >>> canvas = Canvas()
    >>> words = write(canvas.panel(100, 40), 50, 20, "before")
    >>> "before" in canvas.svg()
    True
    >>> words.set_text("after")
    >>> "after" in canvas.svg()
    True
    """

    def __init__(self, wraps: bool = True) -> None:
        """Unless it `wraps`, a row that is too wide stays whole, and shrinks on the page."""
        super().__init__(dpi=72, facecolor=PAPER)
        self.set_layout_engine("none")
        self.wraps, self._live = wraps, LiveSVG(self, measure)
        self._words, self._least_lines = "", 0
        self._keys: Any = {}, ()
        self._key_columns = 0
        self.empty()

    def empty(self, but: Axes | None = None) -> None:
        """Remove the panels."""
        for ax in {*self.axes} - {but}:
            self.delaxes(ax)
        self.slots: dict[Axes, Slot] = {ax: self.slots[ax] for ax in self.axes}
        self._outlines: dict[Axes, Bbox] = {}  # with the titles and labels
        self._rows = [[[ax] for ax in self.axes]]  # of columns

    def panel(self, width: float, height: float, title: str = "", under: Any = None) -> Axes:
        """Blank axes in pixels, from the top left corner. A drawing takes what it needs of it."""
        ax = self._add(BlankAxes, Slot(width, height), title, under)
        claim(ax, width, height)
        return ax

    def chart(
        self,
        width: float,
        height: float,
        xlabel: str = "",
        ylabel: str = "",
        title: str = "",
        under: Any = None,
    ) -> Axes:
        """Axes with scales. The size includes their labels."""
        slot = Slot(width, height, 60 if ylabel else 44, 14, 6, 40 if xlabel else 22)
        ax = style_chart(self._add(Axes, slot, title, under), 12)
        ax.set(xlabel=xlabel, ylabel=ylabel)
        self.arrange()
        return ax

    def row(self) -> None:
        """The next panel starts a new row."""
        self._rows.append([])

    def key(self, meanings: Mapping[str, str], lines: Collection[str] = ("path",)) -> None:
        """A legend of what each role means here. The roles in `lines` colour edges."""
        if self._keys != (keys := (dict(meanings), lines)):
            self._keys, self._key_columns = keys, 0
            self.legends.clear()
        self.arrange()

    def say(self, words: str, lines: int = 1) -> None:
        """A sentence at the top, with room for `lines` at least, so that nothing jumps."""
        self._words, self._least_lines = printable(words), max(lines, self._least_lines)
        self.arrange()

    def svg(self, part: Any = None) -> str:
        """The figure as it stands, for a page; or only one of its panels, or its legend."""
        self.arrange()
        if part is None:
            return self._live.svg(self, self.bbox, self._words or "A drawing")
        box = self._outlines[part] if part in self.slots else part.get_window_extent()
        return self._live.svg(part, box.padded(MARGIN), "A drawing")

    def draw(self, renderer: Any) -> None:
        self._live.forget_changed()
        Figure.draw(self, renderer)  # its words have their fonts already

    def arrange(self) -> None:
        """Give each panel its place, and the figure its size."""
        boxes, right, top, bottom = {}, 0.0, 0.0, -GAP / 2
        for columns in filter(None, self._rows):
            x, top = 0.0, bottom + GAP / 2
            for column in columns:
                sizes = {ax: self._with_title(ax) for ax in column}
                across = max(width for width, _ in sizes.values())
                if self.wraps and x and x + across > WIDTH - 2 * MARGIN:
                    x, top = 0, bottom + GAP / 2
                y = top
                for ax, (width, height) in sizes.items():
                    boxes[ax] = x, y + height, width, height
                    y += height + GAP / 2
                right, bottom = max(right, x + across), max(bottom, y - GAP / 2)
                x += across + GAP
        keys = [measure(words, 13) + 40 for words in self._keys[0].values()]
        room = max(right, min(sum(keys), 600), min(measure(self._words, 14) + 4, 520), 1)
        lines = wrap(self._words, room, 14)
        self._least_lines = max(self._least_lines, len(lines))
        head = LEADING * self._least_lines + 4 * bool(self._least_lines)
        foot = self._place_key(keys, room)
        size = round(room + 2 * MARGIN), round(head + max(bottom, 0) + foot + 2 * MARGIN)
        if size != tuple(map(round, self.bbox.size)):
            self.set_size_inches((size[0] + 1e-6) / 72, (size[1] + 1e-6) / 72)
        self.texts.clear()
        for number, line in enumerate(lines):
            place = MARGIN / size[0], 1 - (MARGIN + 13 + LEADING * number) / size[1]
            self.text(*place, line, size=14, color=INK, **TEXT)
        for ax, (x, y, width, height) in boxes.items():
            x, y = MARGIN + x + (room - right) / 2, size[1] - MARGIN - head - y
            slot = self.slots[ax]
            self._outlines[ax] = Bbox.from_bounds(x, y, width, height)
            low = x + slot.left, y + slot.bottom
            high = x + slot.width - slot.right, y + slot.height - slot.top
            ax.set_position(Bbox(np.divide([low, high], size)))

    def _add(self, kind: type[Axes], slot: Slot, title: str, under: Axes | None) -> Axes:
        ax = self.add_axes((0, 0, 1, 1), axes_class=kind)
        self.slots[ax] = slot
        columns = [column for row in self._rows for column in row if under in column]
        if columns:
            columns[0].append(ax)
        else:
            self._rows[-1].append([ax])
        entitle(ax, title)
        return ax

    def _with_title(self, ax: Axes) -> tuple[float, float]:
        slot, title = self.slots[ax], ax.get_title("left")
        width = max(slot.width, slot.left + measure(title, 13, True))
        return width, slot.height + TITLE * bool(title)

    def _place_key(self, keys: list[float], width: float) -> float:
        """Lay the legend out in as few rows as fit, and return its height."""
        if not keys:
            return 0
        columns = len(keys) if sum(keys) <= width else max(1, int(width // max(keys)))
        if self._key_columns != columns:
            self.legends.clear()
            self.legend(loc="lower left", ncols=columns, **_legend(*self._keys))
        self._key_columns = columns
        return LEADING * -(-len(keys) // columns) + 4


def draw_key(ax: Axes, meanings: Mapping[str, str], lines: Collection[str] = ("path",)) -> None:
    """A legend for what is drawn on `ax`, which may be a user's own."""
    if isinstance(ax.figure, Canvas):
        ax.figure.key(meanings, lines)
    else:
        columns = max(1, int(room(ax)[0] // (max(measure(w, 10) for w in meanings.values()) + 30)))
        options = _legend(meanings, lines, 10)
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=columns, **options)


def _legend(meanings: Mapping[str, str], lines: Collection[str], size: float = 13) -> Any:
    def swatch(role: str) -> Line2D:
        if role in lines:
            return Line2D([], [], color=LINE[role], linewidth=4, solid_capstyle="butt")
        return Line2D([], [], markersize=0.9 * size, **marker_style(role))

    return {
        "handles": list(map(swatch, meanings)),
        "labels": [printable(words).replace("$", r"\$") for words in meanings.values()],
        "prop": {"family": FONTS, "size": size},
        "labelcolor": INK,
        "frameon": False,
        "handlelength": 1.4,
        "handletextpad": 0.4,
        "columnspacing": 1.2,
        "labelspacing": 0.4,
        "borderpad": 0,
    }


def marker_style(role: str) -> dict[str, Any]:
    """How a role looks as a dot. The goal differs in more than colour."""
    return {
        "linestyle": "none",
        "marker": "s" if role in ("goal", "wall", "blank", "terrain") else "o",
        "markerfacecolor": LINE[role] if role == "wall" else FILL[role],
        "markeredgecolor": LINE[role],
        "markeredgewidth": 1.6,
        "clip_on": False,
    }


def room(ax: Axes) -> tuple[float, float]:
    """The size of `ax`, in points."""
    box, scale = ax.get_position(True).transformed(ax.figure.transSubfigure), 72 / ax.figure.dpi
    return round(box.width * scale, 3), round(box.height * scale, 3)


def claim(ax: Axes, width: float, height: float) -> None:
    """Give `ax` pixel coordinates for a drawing of this size. A canvas's panel takes that size."""
    ax.set_axis_off()
    ax.set_xlim(0, width)
    ax.set_ylim(height, 0)
    if isinstance(ax.figure, Canvas) and ax in ax.figure.slots:
        ax.figure.slots[ax] = Slot(width, height)
        ax.figure.arrange()
    else:
        ax.set_aspect("equal")


def shrink_marks(ax: Axes) -> None:
    """Where a drawing claimed more than a user's axes have, its words and marks shrink with it."""
    scale = min(1, *(has / abs(took) for has, took in zip(room(ax), ax.viewLim.size, strict=True)))
    for artist in (*ax.texts, *ax.lines, *ax.collections, *ax.patches):
        artist.set_in_layout(False)  # an empty one would seem to lie in the figure's corner
    for text in ax.texts:
        text.set_fontsize(scale * float(text.get_fontsize()))
    for nodes in ax.collections:
        nodes.set(sizes=scale**2 * nodes.get_sizes(), linewidth=scale * nodes.get_linewidth()[0])  # type: ignore
    for patch in ax.patches:
        patch.set_linewidth(scale * patch.get_linewidth())
        if isinstance(patch, FancyArrowPatch):
            patch.set_mutation_scale(scale * patch.get_mutation_scale())
            patch.shrinkA = patch.shrinkB = scale * patch.shrinkA


def entitle(ax: Axes, words: str) -> None:
    if printable(words) != ax.get_title("left"):
        looks: Any = {"size": 13, "weight": "bold", "color": INK, **TEXT}
        ax.set_title(printable(words), loc="left", y=1, pad=7, **looks)
        if isinstance(ax.figure, Canvas):
            ax.figure.arrange()


def wipe(ax: Axes) -> None:
    """Remove what was drawn. This is far quicker than `ax.clear()`, and keeps the scales."""
    if isinstance(ax, BlankAxes):  # to make each text anew would be a third of a step
        ax.spare.clear()
        for text in filter(Text.get_visible, ax.texts):
            ax.spare[_looks(text)].append(text)
    for artist in [*ax.collections, *ax.patches, *ax.lines, *ax.texts, *ax.images]:
        artist.remove()
    ax.child_axes.clear()


def write(
    ax: Axes,
    x: float,
    y: float,
    words: Any,
    size: float = 13,
    colour: str = INK,
    ha: str = "center",
    bold: bool = False,
    halo: bool = False,
) -> Text:
    """Words whose middle is at height `y`. A halo keeps them legible over lines."""
    words, weight = printable(words), "bold" if bold else "normal"
    va = "center" if "\n" in words else "center_baseline"
    looks: Any = {"size": size, "weight": weight, "color": colour, "ha": ha, "va": va, "zorder": 4}
    if spare := getattr(ax, "spare", {}).get((*looks.values(), halo)):
        ax.add_artist(text := spare.pop())
        text.set_position((x, y))
        text.set_text(words)
        return text
    return ax.text(x, y, words, bbox=HALO if halo else None, **TEXT, **looks)


def _looks(text: Any) -> tuple[Any, ...]:
    """What `write` looks a spare text up by."""
    ink, halo = text.get_color(), bool(text.get_bbox_patch())
    return text.get_size(), text.get_weight(), ink, text.get_ha(), text.get_va(), text.zorder, halo


def tile(
    ax: Axes,
    x: float,
    y: float,
    width: float,
    height: float,
    role: str = "plain",
    radius: float = 4,
) -> Patch:
    """A rounded box, from its top left corner."""
    shape = f"round,pad=0,rounding_size={radius}"
    looks: Any = {"facecolor": FILL[role], "edgecolor": LINE[role], "linewidth": 1.3, "zorder": 2}
    ax.add_artist(patch := FancyBboxPatch((x, y), width, height, shape, **UNCLIPPED, **looks))
    return patch


@lru_cache(maxsize=4096)
def measure(words: str, size: float = 13, bold: bool = False) -> float:
    """The width of the longest line."""
    lines = printable(words).split("\n")
    return size * max(sum(_advance(letter, bold) for letter in line) for line in lines)


@lru_cache(maxsize=4096)
def _advance(letter: str, bold: bool) -> float:
    """A letter's width in ems. To lay out every new sentence would take a fifth of a step."""
    size_of = text_to_path.get_text_width_height_descent
    font = FontProperties(family=FONTS, weight="bold" if bold else "normal", size=1)
    between, without = (size_of(bars, font, False)[0] for bars in (f"|{letter}|", "||"))
    return between - without


def wrap(words: str, width: float, size: float = 13) -> list[str]:
    """The words in lines no wider than `width`."""
    letters = int(len(words) * width / max(measure(words, size), 1)) + 1
    while True:
        lines = textwrap.wrap(words, letters, break_on_hyphens=False)
        if letters < 8 or all(measure(line, size) <= width for line in lines):
            return lines
        letters -= 3
