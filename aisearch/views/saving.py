"""Running through a view's slider, to make a GIF or a page that needs no Python."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from string import Template
from typing import Any

from PIL import Image

from aisearch.support.progress import progress_bar
from aisearch.support.wording import number_text
from aisearch.views.markup import plain

MOST_PAGE_FRAMES, MOST_GIF_FRAMES = 250, 60  # a longer slider is run through in strides


def web_page(title: str, body: str, style: str = "") -> str:
    """A whole web page, which loads nothing. The title is HTML too."""
    return _filled("page.html", title=title, body=body, style=style)


def slider_html(slider: Any, html: Callable[[], str]) -> str:
    """HTML with a working copy of `slider`, which shows what `html()` gives at each value."""
    if slider is None:
        return f'<div class="frame">{html()}</div>'
    pieces: dict[str, int] = {}  # frames share most of their tags, so each is stored once

    def numbered() -> list[int]:
        return [pieces.setdefault(tag, len(pieces)) for tag in re.split("(?=<[^/])", html())]

    labels, frames, start = _run_through(slider, numbered, MOST_PAGE_FRAMES)
    data = json.dumps([labels, frames, list(pieces)], separators=(",", ":"))
    return _filled(
        "slider.html",
        name=plain(slider.description),
        last=len(frames) - 1,
        start=start,
        label=plain(labels[start]),
        html=html(),
        data=re.sub("<(?=/script|!--)", r"\\u003c", data, flags=re.I),
    )


def save_gif(slider: Any, figure: Callable[[], Any], path: Path) -> None:
    """About ten seconds long, with a pause at the end."""
    from aisearch.views.draw.figures import figure_png, with_palette

    _, pngs, _ = _run_through(slider, lambda: figure_png(figure()), MOST_GIF_FRAMES)
    pictures = [Image.open(BytesIO(png)) for png in pngs]
    size = max(each.width for each in pictures), max(each.height for each in pictures)

    def padded(picture: Image.Image) -> Image.Image:
        sheet = Image.new("RGB", size, "white")
        sheet.paste(picture)
        return with_palette(sheet)

    first, *rest = map(padded, pictures)
    milliseconds = [min(1500, 10_000 // len(pngs))] * len(rest) + [3000]
    first.save(path, save_all=True, append_images=rest, duration=milliseconds, loop=0)


@contextmanager
def moved(slider: Any, value: Any) -> Iterator[None]:
    """Lend a slider, set to `value` unless that is None. The browser would echo each move back."""
    if value is None:
        yield
        return
    present = slider.value
    with slider.hold_sync():
        try:
            slider.value = value
            yield
        finally:
            slider.value = present


def _filled(template: str, **fields: Any) -> str:
    return Template(Path(__file__).with_name(template).read_text("utf-8")).substitute(fields)


def _run_through(slider: Any, frame: Callable[[], Any], most: int) -> tuple[list[str], Any, int]:
    """The label and the frame at each value, and which is the present one. That is put back."""
    present, chooses = slider.value, hasattr(slider, "options")
    if chooses:
        last, now = len(slider.options) - 1, slider.index
    else:
        last, now = (round((end - slider.min) / slider.step) for end in (slider.max, present))
    places = sorted({now, *(round(last * share / (most - 1)) for share in range(most))})
    labels, frames = [], []
    with moved(slider, present):
        for place in progress_bar("Saving", places):
            if chooses:
                slider.index = place
            else:
                value = round(slider.min + place * slider.step, 12)
                slider.value = present if place == now else value
            labels.append(slider.label if chooses else number_text(slider.value))
            frames.append(frame())
    return labels, frames, places.index(now)
