"""The pieces of HTML and SVG that views are made of. A user's text always stays text."""

import re
import unicodedata
from base64 import b64encode
from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape
from os import PathLike
from typing import Any

from aisearch.views.draw.palette import FAINT, FILL, INK, LINE, PAPER

FONT = "Helvetica, Arial, sans-serif"
CARD = f"max-width:100%;height:auto;border:1px solid {FAINT};border-radius:6px;vertical-align:top"
MARKS = {True: ("✓", "good"), False: ("✗", "bad"), None: ("?", "dropped")}
RULE = "1px solid rgba(128,128,128,0.35)"  # shows on light and dark pages alike


class Picture:
    """A still picture of a matplotlib figure, or of some HTML. It shows in a notebook.

    matplotlib is imported only where there is a figure, so that a page of words never waits for it.
    """

    def __init__(self, html: Any) -> None:
        if not isinstance(html, str) and not hasattr(html, "savefig"):
            raise ValueError("A Picture takes a matplotlib figure, or a string of HTML.")
        self._content = html

    @property
    def figure(self) -> Any:
        """The matplotlib figure."""
        if isinstance(self._content, str):
            raise AttributeError("This picture was made of HTML, so it has no figure to save.")
        return self._content

    @property
    def html(self) -> str:
        """Markup that fits any page or `ipywidgets.HTML`."""
        if isinstance(self._content, str):
            return self._content
        if hasattr(self.figure, "svg"):
            return self.figure.svg()
        data, metadata = self._repr_mimebundle_()
        return image(data["image/png"], metadata["image/png"]["width"])

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .png, .svg or .pdf file, with the legend."""
        from aisearch.views.draw.figures import save_figure

        save_figure(self.figure, path)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if isinstance(self._content, str):
            return {"text/html": self._repr_html_()}, {}
        from aisearch.views.draw.figures import figure_bundle

        return figure_bundle(self.figure)

    def _repr_html_(self) -> Any:
        return page_html(self._content) if isinstance(self._content, str) else None

    def __repr__(self) -> str:
        return "<picture>"


def page_html(html: str) -> str:
    """HTML as the output of a cell."""
    # Jupyter strips inline SVG from a notebook that it does not trust, but keeps images.
    html = re.sub(r'<svg [^>]*?aria-label="([^"]*)".*?</svg>', _as_image, html, flags=re.S)
    # The classes keep MathJax away from names that hold a dollar sign.
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _as_image(drawing: re.Match[str]) -> str:
    data = b64encode(drawing[0].encode()).decode()
    return f'<img alt="{drawing[1]}" style="max-width:100%" src="data:image/svg+xml;base64,{data}">'


def printable(words: Any) -> str:
    """XML has no place for control characters, so all but the ends of lines become spaces."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\ud800-\udfff\ufffe\uffff]", " ", str(words))


def plain(words: Any) -> str:
    """`words` as markup.

    >>> plain("a < b\\n")
    'a &lt; b '
    """
    return escape(printable(words).replace("\n", " "))


def shorten(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1] + "…"


def row(*parts: str, abreast: int = 1) -> str:
    """Side by side, as far as the page is wide. The parts shrink so that `abreast` of them fit."""
    widest = 100 if abreast == 1 else 100 // abreast - 2
    style = f"display:inline-block;vertical-align:top;max-width:{widest}%;margin:0 12px 6px 0"
    return "<div>" + "".join(f'<div style="{style}">{part}</div>' for part in parts) + "</div>"


def titled(title: str, html: str) -> str:
    return f'<div style="font-weight:bold;line-height:1.9">{plain(title)}</div>{html}'


def paragraph(words: str) -> str:
    return f'<div style="font-size:15px;line-height:1.45;margin:4px 0">{plain(words)}</div>'


def verdict(holds: bool | None, title: str, words: str = "") -> str:
    """A line that opens with a tick, a cross or a question mark."""
    mark, role = MARKS[holds]
    style = f"background-color:{FILL[role]};color:{INK};padding:2px 8px;border-radius:6px"
    badge = f'<b style="{style}">{mark} {plain(title)}</b>'
    return f'<div style="font-size:15px;line-height:1.6;margin:6px 0">{badge} {plain(words)}</div>'


def table(
    header: Sequence[Any], rows: Iterable[Sequence[Any]], roles: Sequence[str | None] | None = None
) -> str:
    """A table whose first column holds names, and the others numbers. A role tints a row."""

    def cells(tag: str, values: Sequence[Any], role: str | None) -> str:
        tint = f"background-color:{FILL[role]};color:{INK};" if role else ""
        style = f"{tint}padding:3px 10px;border-bottom:{RULE};text-align:"
        return "".join(
            f'<{tag} style="{style}{"right" if column else "left"}">{plain(value)}</{tag}>'
            for column, value in enumerate(values)
        )

    lines = [cells("th", header, None)]
    lines += [cells("td", values, roles[n] if roles else None) for n, values in enumerate(rows)]
    body = "".join(f"<tr>{cells}</tr>" for cells in lines)
    style = "border-collapse:collapse;font-size:14px;line-height:1.35;margin:0"
    return f'<table style="{style}">{body}</table>'


def legend(meanings: Mapping[str, str], lines: Collection[str] = ("path",)) -> str:
    """A key to the colours: what each role means here. The roles in `lines` colour edges."""

    def swatch(role: str) -> str:
        if role in lines:
            return f"width:20px;height:4px;background-color:{LINE[role]}"
        return (
            f"width:10px;height:10px;border-radius:{1 if role in ('goal', 'wall') else 7}px;"
            f"background-color:{FILL[role]};border:2px solid {LINE[role]}"
        )

    keys = "".join(
        '<span style="margin-right:14px;white-space:nowrap"><span style="display:inline-block;'
        f'margin-right:5px;vertical-align:middle;{swatch(role)}"></span>{plain(words)}</span> '
        for role, words in meanings.items()
    )
    return f'<div style="font-size:13px;line-height:1.9">{keys}</div>'


def stats(figures: Mapping[str, Any]) -> str:
    """A few figures in large type, each above its name."""
    return row(
        *(
            f'<div style="font-size:20px;font-weight:bold;line-height:1.3">{plain(value)}</div>'
            f'<div style="font-size:13px;line-height:1.3;margin-right:14px">{plain(name)}</div>'
            for name, value in figures.items()
        )
    )


def image(png: bytes, width: float | None = None, description: str = "A picture") -> str:
    size = f' width="{width:.0f}"' if width else ""
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    return f'<img alt="{plain(description)}"{size} style="{CARD}" src="{source}">'


def svg(width: float, height: float, body: str, description: str = "A drawing") -> str:
    """A white card, which shrinks to fit the page."""
    width, height = round(width), round(height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{plain(description)}" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="{FONT}" style="max-width:100%;height:auto;vertical-align:top">'
        f'<rect x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="6" '
        f'fill="{PAPER}" stroke="{FAINT}"/>{body}</svg>'
    )


def text(
    x: float,
    y: float,
    words: Any,
    size: float = 13,
    colour: str = INK,
    anchor: str = "middle",
    bold: bool = False,
    halo: bool = False,
) -> str:
    """Words whose middle is at height `y`. A halo keeps them legible over lines."""
    extras = ' font-weight="bold"' * bold
    extras += (
        f' stroke="{PAPER}" stroke-width="4" stroke-linejoin="round" paint-order="stroke"' * halo
    )
    return (
        f'<text x="{x:.1f}" y="{y + 0.35 * size:.1f}" font-size="{size:.3g}" fill="{colour}" '
        f'text-anchor="{anchor}"{extras}>{plain(words)}</text>'
    )


def text_width(words: str, size: float = 13) -> float:
    """About how wide `words` will be. Only the browser knows its fonts."""
    ems = (
        1 if unicodedata.east_asian_width(c) in "WF" or c in "MWm"
        else 0.3 if c in " .,:;'/()iljtfrI"
        else 0.7 if c.isupper()
        else 0.57
        for c in words
    )  # fmt: skip
    return size * sum(ems)


def box(
    x: float, y: float, width: float, height: float, role: str = "plain", radius: float = 4
) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
        f'rx="{radius:.1f}" fill="{FILL[role]}" stroke="{LINE[role]}" stroke-width="1.3"/>'
    )


def line(
    x1: float, y1: float, x2: float, y2: float, colour: str = FAINT, width: float = 1.5
) -> str:
    return (
        f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" '
        f'stroke-width="{width}" stroke-linecap="round"/>'
    )


def dot(x: float, y: float, radius: float, fill: str, outline: str = PAPER) -> str:
    return (
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}" stroke="{outline}" '
        'stroke-width="2"/>'
    )
