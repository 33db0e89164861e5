"""The pieces of HTML that go with a figure. A user's text always stays text."""

import re
from base64 import b64encode
from html import escape
from os import PathLike
from typing import Any

from aisearch.views.draw.palette import FAINT, FILL, INK

CARD = f"max-width:100%;height:auto;border:1px solid {FAINT};border-radius:6px;vertical-align:top"
MARKS = {True: ("✓", "good"), False: ("✗", "bad"), None: ("?", "dropped")}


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


def row(*parts: str) -> str:
    """Side by side, as far as the page is wide."""
    style = "display:inline-block;vertical-align:top;max-width:100%;margin:0 12px 6px 0"
    return "<div>" + "".join(f'<div style="{style}">{part}</div>' for part in parts) + "</div>"


def paragraph(words: str) -> str:
    return f'<div style="font-size:15px;line-height:1.45;margin:4px 0">{plain(words)}</div>'


def verdict(holds: bool | None, title: str, words: str = "") -> str:
    """A line that opens with a tick, a cross or a question mark."""
    mark, role = MARKS[holds]
    style = f"background-color:{FILL[role]};color:{INK};padding:2px 8px;border-radius:6px"
    badge = f'<b style="{style}">{mark} {plain(title)}</b>'
    return f'<div style="font-size:15px;line-height:1.6;margin:6px 0">{badge} {plain(words)}</div>'


def image(png: bytes, width: float | None = None, description: str = "A picture") -> str:
    size = f' width="{width:.0f}"' if width else ""
    source = f"data:image/png;base64,{b64encode(png).decode()}"
    return f'<img alt="{plain(description)}"{size} style="{CARD}" src="{source}">'
