"""A figure's SVG, kept artist by artist, so that a new frame costs only what has changed."""

import re
from collections.abc import Callable, Iterator
from io import StringIO
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from aisearch.views.draw.figures import TEXT_AS_TEXT
from aisearch.views.draw.palette import FAINT
from aisearch.views.markup import plain

NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
STYLE = (
    "max-width:100%;height:auto;vertical-align:top;box-sizing:border-box;stroke-linejoin:round;"
    f"border-radius:6px;outline:1px solid {FAINT};outline-offset:-1px;"
    "font-family:Arial,'Liberation Sans',Helvetica,sans-serif"
)
NEEDLESS = re.compile(r'font-family: [^;"]*;? ?|(?<=<g) id="[^"]*"| transform="rotate\(-?0 [^"]*"')


class Piece(NamedTuple):
    """An artist's SVG, with the scales and the top left corner that its axes then had."""

    svg: str
    scales: Any
    corner: complex

    def moved_to(self, corner: complex) -> str:
        if not (by := corner - self.corner):
            return self.svg
        return f'<g transform="translate({by.real:.2f} {by.imag:.2f})">{self.svg}</g>'


class LiveSVG:
    """matplotlib marks an artist as stale when it is changed. Only those are rendered again."""

    def __init__(self, figure: Figure, measure: Callable[[str, float, bool], float]) -> None:
        """`measure` gives the width of some words, by their size and whether they are bold."""
        self.figure, self._measure = figure, measure
        self._pieces: dict[Artist, Piece] = {}
        self._stamps: dict[Any, tuple[str, float]] = {}
        self._renderer = RendererSVG(1, 1, StringIO(), metadata=NO_METADATA)

    def forget_changed(self) -> None:
        """Call this before any other rendering, which would clear the marks."""
        self._pieces = {artist: piece for artist, piece in self._pieces.items() if not artist.stale}

    def svg(self, description: str) -> str:
        self.forget_changed()
        known, self._pieces = self._pieces, {}
        parts = []
        with mpl.rc_context(TEXT_AS_TEXT):
            for artist, scales, corner in _artists(self.figure, self.figure.bbox.bounds):
                if isinstance(artist, Text) and not artist.get_text():
                    continue
                piece = known.get(artist)
                if piece is None or piece.scales != scales:
                    piece = Piece(self._piece(artist), scales, corner)
                self._pieces[artist] = piece
                parts.append(piece.moved_to(corner))
        width, height = map(round, self.figure.bbox.size)
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'role="img" aria-label="{plain(description)}" class="tex2jax_ignore mathjax_ignore" '
            f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" style="{STYLE}">'
            f"{''.join(parts)}</svg>"
        )

    def _piece(self, artist: Any) -> str:
        if hasattr(artist, "svg"):  # a palette image is quicker left as it is
            svg = artist.svg()
        elif type(artist) is Text and (looks := _looks(artist)):
            svg = self._words(artist, looks)
        else:
            svg = self._render(artist)
        artist.stale = False
        return svg

    def _words(self, text: Text, looks: Any) -> str:
        """Texts that look alike differ only in words and place, so one rendering serves all."""
        x, y = text.get_transform().transform(text.get_unitless_position())
        y = self.figure.bbox.height - y
        if looks not in self._stamps:
            sample = Text(0, 0, "0", figure=self.figure)
            sample.update_from(text)
            sample.set_transform(IdentityTransform())
            (tag,) = re.findall(r'<text(.*?) x="[^"]*" y="([^"]*)"', self._render(sample))
            self._stamps[looks] = tag[0], float(tag[1]) - self.figure.bbox.height
        style, drop = self._stamps[looks]
        words = f'<text{style} x="{x:.1f}" y="{y + drop:.1f}">{plain(text.get_text())}</text>'
        return self._halo(text, x, y + drop) + words

    def _halo(self, text: Any, x: float, baseline: float) -> str:
        """The patch of paper behind some words, if they have one."""
        if (halo := text.get_bbox_patch()) is None:
            return ""
        size, pad = text.get_size(), text.get_size() * halo.get_boxstyle().pad
        width = self._measure(text.get_text(), size, text.get_weight() == "bold")
        x -= width * {"left": 0, "center": 0.5, "right": 1}[text.get_horizontalalignment()]
        return (
            f'<rect x="{x - pad:.1f}" y="{baseline - 0.8 * size - pad:.1f}" rx="{pad:.1f}" '
            f'width="{width + 2 * pad:.1f}" height="{size + 2 * pad:.1f}" '
            f'fill="{to_hex(halo.get_facecolor())}" opacity="{halo.get_alpha() or 1}"/>'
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
    dressed = framed or text.get_path_effects() or text.get_parse_math()
    if dressed or text.get_clip_on() or text.get_rotation() or "\n" in text.get_text():
        return None
    aligned = text.get_horizontalalignment(), text.get_verticalalignment()
    ink = to_rgba(text.get_color(), text.get_alpha())
    return hash(text.get_fontproperties()), ink, aligned


def _tidied(tag: re.Match[str]) -> str:
    """Tags lose what the page has no use for. The words between them are left alone."""
    return re.sub(r"(\.\d\d)\d+(?=[ \"])", r"\1", NEEDLESS.sub("", " ".join(tag[0].split())))


def _artists(
    holder: Figure | Axes, scales: Any, corner: complex = 0
) -> Iterator[tuple[Artist, Any, complex]]:
    """What `holder.draw` would draw, in its order. Inset axes take their artists along."""
    hidden: list[Artist] = [holder.patch]
    if isinstance(holder, Axes):
        locator: Any = holder.get_axes_locator()
        holder.apply_aspect(locator(holder, None) if locator else None)
        scales = (scales, holder.bbox.bounds, holder.viewLim.bounds)
        if locator:
            scales = (*(round(side, 2) for side in holder.bbox.size), holder.viewLim.bounds)
            corner = complex(holder.bbox.x0, holder.figure.bbox.height - holder.bbox.y1)
    if isinstance(holder, Axes) and not holder.axison:
        hidden += [holder.xaxis, holder.yaxis, *holder.spines.values()]
    else:
        yield holder.patch, scales, corner
    for artist in sorted(holder.get_children(), key=Artist.get_zorder):
        if artist.get_visible() and artist not in hidden:
            place = scales, corner
            yield from _artists(artist, *place) if isinstance(artist, Axes) else [(artist, *place)]
