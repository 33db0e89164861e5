"""A figure's SVG, kept artist by artist, so that a new frame costs only what has changed."""

import re
from collections.abc import Callable, Iterator
from io import StringIO
from typing import Any
from weakref import WeakKeyDictionary

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import BboxBase, IdentityTransform

from aisearch.views.draw.figures import TEXT_AS_TEXT
from aisearch.views.draw.palette import FAINT
from aisearch.views.markup import plain

NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
STYLE = (
    "max-width:100%;height:auto;vertical-align:top;stroke-linejoin:round;"
    "font-family:Arial,'Liberation Sans',Helvetica,sans-serif;"
)
CARD = f"border-radius:6px;outline:1px solid {FAINT};outline-offset:-1px"
NEEDLESS = re.compile(r'font-family: [^;"]*;? ?|(?<=<g) id="[^"]*"| transform="rotate\(-?0 [^"]*"')


class LiveSVG:
    """matplotlib marks an artist as stale when it is changed. Only those are rendered again."""

    def __init__(self, figure: Figure, measure: Callable[[str, float, bool], float]) -> None:
        """`measure` gives the width of some words, by their size and whether they are bold."""
        self.figure, self._measure = figure, measure
        self._pieces: WeakKeyDictionary[Artist, tuple[Any, str]] = WeakKeyDictionary()
        self._stamps: dict[Any, tuple[str, float]] = {}
        self._renderer = RendererSVG(1, 1, StringIO(), metadata=NO_METADATA)

    def forget_changed(self) -> None:
        """Call this before any other rendering, which would clear the marks."""
        for artist in [artist for artist in self._pieces if artist.stale]:
            del self._pieces[artist]

    def svg(self, part: Artist, box: BboxBase, description: str) -> str:
        """The figure or a part of it, cut to `box`."""
        with mpl.rc_context(TEXT_AS_TEXT):
            body = "".join(self._drawn(part, self.figure.bbox.bounds))
        left, top, width, height = map(round, self._from_top(box))
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'role="img" aria-label="{plain(description)}" class="tex2jax_ignore mathjax_ignore" '
            f'width="{width}" height="{height}" viewBox="{left} {top} {width} {height}" '
            f'style="{STYLE}{CARD * (part is self.figure)}">{body}</svg>'
        )

    def _from_top(self, box: BboxBase) -> list[float]:
        """SVG counts from the top, so a panel is not moved by a figure that grows under it."""
        return [round(n, 2) for n in (box.x0, self.figure.bbox.height - box.y1, *box.size)]

    def _drawn(self, artist: Any, scales: Any) -> Iterator[str]:
        """What `artist.draw` would draw, in its order. A piece is good while its `scales` are."""
        if not isinstance(artist, Figure | Axes):
            if artist.stale or self._pieces.get(artist, [None])[0] != scales:
                self._pieces[artist] = scales, self._piece(artist)
                artist.stale = False
            yield self._pieces[artist][1]
            return
        children = sorted(artist.get_children(), key=Artist.get_zorder)
        children.insert(0, children.pop(children.index(artist.patch)))
        hidden = []
        if isinstance(artist, Axes):
            locator: Any = artist.get_axes_locator()
            artist.apply_aspect(locator and locator(artist, None))
            scales = self._from_top(artist.bbox), artist.viewLim.bounds
            if not artist.axison:
                hidden = [artist.patch, artist.xaxis, artist.yaxis, *artist.spines.values()]
        for child in children:
            if child.get_visible() and child not in hidden:
                yield from self._drawn(child, scales)

    def _piece(self, artist: Any) -> str:
        if hasattr(artist, "svg"):  # a palette image is quicker left as it is
            return artist.svg(*self._from_top(artist.axes.bbox))
        if isinstance(artist, Text) and not artist.get_text():
            return ""
        looks = type(artist) is Text and _looks(artist)
        return self._words(artist, looks) if looks else self._render(artist)

    def _words(self, text: Any, looks: Any) -> str:
        """Texts that look alike differ only in words and place, so one rendering serves all."""
        if looks not in self._stamps:
            sample = Text(0, 0, "0", figure=self.figure)
            sample.update_from(text)
            sample.set_transform(IdentityTransform())
            (tag,) = re.findall(r'<text(.*?) x="[^"]*" y="([^"]*)"', self._render(sample))
            self._stamps[looks] = tag[0], float(tag[1]) - self.figure.bbox.height
        style, drop = self._stamps[looks]
        x, y = text.get_transform().transform(text.get_unitless_position())
        baseline = self.figure.bbox.height - y + drop
        words = f'<text{style} x="{x:.1f}" y="{baseline:.1f}">{plain(text.get_text())}</text>'
        if (halo := text.get_bbox_patch()) is None:
            return words
        size, pad = text.get_size(), text.get_size() * halo.get_boxstyle().pad
        width = self._measure(text.get_text(), size, text.get_weight() == "bold")
        x -= width * {"left": 0, "center": 0.5, "right": 1}[text.get_horizontalalignment()]
        return (
            f'<rect x="{x - pad:.1f}" y="{baseline - 0.8 * size - pad:.1f}" rx="{pad:.1f}" '
            f'width="{width + 2 * pad:.1f}" height="{size + 2 * pad:.1f}" '
            f'fill="{to_hex(halo.get_facecolor())}" opacity="{halo.get_alpha() or 1}"/>{words}'
        )

    def _render(self, artist: Artist) -> str:
        # Each piece is a document of its own, with its own markers and clip paths. The renderer
        # stays the same object, because matplotlib keeps the sizes of texts by renderer.
        file, (width, height) = StringIO(), self.figure.bbox.size
        RendererSVG.__init__(self._renderer, width, height, file, metadata=NO_METADATA)
        artist.draw(self._renderer)
        self._renderer.finalize()
        body = file.getvalue().partition("</defs>")[2].rpartition("</svg>")[0]
        return re.sub(r"<[^>]*>(\s*\n\s*)?", _tidied, body).strip()


def _looks(text: Text) -> Any:
    """What decides how a bare, level line of text looks. None for any other text."""
    framed = (halo := text.get_bbox_patch()) and halo.get_linewidth()
    maths = text.get_parse_math() and "$" in text.get_text()
    dressed = framed or maths or text.get_path_effects()
    if dressed or text.get_clip_on() or text.get_rotation() or "\n" in text.get_text():
        return None
    aligned = text.get_horizontalalignment(), text.get_verticalalignment()
    ink = to_rgba(text.get_color(), text.get_alpha())
    return hash(text.get_fontproperties()), ink, aligned


def _tidied(tag: re.Match[str]) -> str:
    """Tags lose what the page has no use for. The words between them are left alone."""
    return re.sub(r"(\.\d\d)\d+(?=[ \"])", r"\1", NEEDLESS.sub("", " ".join(tag[0].split())))
