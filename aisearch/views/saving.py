"""Running through a view's slider, to make a GIF or a page that needs no Python."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

from PIL import Image

from aisearch.support.progress import progress_bar
from aisearch.support.wording import number_text
from aisearch.views.markup import plain

Frame = TypeVar("Frame")
MOST_PAGE_FRAMES, MOST_GIF_FRAMES = 250, 60  # a longer slider is run through in strides

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="generator" content="aisearch">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>{title}</title>
<style>
body {{ font: 16px/1.55 system-ui, sans-serif; max-width: 980px; margin: 16px auto; padding: 0 12px;
       color: #1c1c1c; background: white; overflow-wrap: break-word }}
img {{ max-width: 100% }}
.slider {{ display: flex; gap: 8px; align-items: center; max-width: 640px; margin: 6px 0 }}
.slider input {{ flex: 1; min-width: 0; height: 36px }}
.slider button {{ width: 44px; height: 36px; font-size: 18px }}
.slider output {{ min-width: 2.5em }}
.frame {{ overflow-x: auto }}
/* On a phone a wide drawing scrolls sideways: shrunk to fit, it could not be read. */
@media (max-width: 600px) {{ .frame svg {{ max-width: none !important; zoom: 0.75 }} }}
{style}</style>
{body}
</html>
"""
SLIDER = """<div><div class="slider"><button aria-label="Back">‹</button>
<button aria-label="Forward">›</button>{name}
<input type="range" aria-label="{name}" max="{last}" value="{start}" autocomplete="off">
<output>{label}</output></div><div class="frame">{html}</div>
<script>{{
const [labels, frames, pieces] = {data}, view = document.currentScript.parentNode;
const [back, forward, slider, label, frame] = view.querySelectorAll("button,input,output,.frame");
slider.oninput = () => {{
  label.textContent = labels[slider.value];
  frame.innerHTML = frames[slider.value].map(number => pieces[number]).join("");
}};
back.onclick = () => {{ slider.stepDown(); slider.oninput() }};
forward.onclick = () => {{ slider.stepUp(); slider.oninput() }};
}}</script></div>"""


def slider_html(slider: Any, html: Callable[[], str]) -> str:
    """HTML with a working copy of `slider`, which shows what `html()` gives at each value."""
    if slider is None:
        return f'<div class="frame">{html()}</div>'
    pieces: dict[str, int] = {}  # frames share most of their tags, so each is stored once

    def numbered() -> list[int]:
        return [pieces.setdefault(tag, len(pieces)) for tag in re.split("(?=<[^/])", html())]

    labels, frames, start = _run_through(slider, numbered, MOST_PAGE_FRAMES)
    data = json.dumps([labels, frames, list(pieces)], separators=(",", ":"))
    return SLIDER.format(
        name=plain(slider.description),
        last=len(frames) - 1,
        start=start,
        label=plain(labels[start]),
        html=html(),
        data=re.sub("<(?=/script|!--)", r"\\u003c", data, flags=re.I),
    )


def save_gif(slider: Any, figure: Callable[[], Any], path: Path) -> None:
    """About ten seconds long, with a pause at the end."""
    from aisearch.views.draw.figures import figure_png

    _, pngs, _ = _run_through(slider, lambda: figure_png(figure()), MOST_GIF_FRAMES)
    pictures = [Image.open(BytesIO(png)) for png in pngs]
    size = max(each.width for each in pictures), max(each.height for each in pictures)

    def padded(picture: Image.Image) -> Image.Image:
        sheet = Image.new("RGB", size, "white")
        sheet.paste(picture)
        return sheet.quantize(method=Image.Quantize.MAXCOVERAGE)

    first, *rest = map(padded, pictures)
    milliseconds = [min(1500, 10_000 // len(pngs))] * len(rest) + [3000]
    first.save(path, save_all=True, append_images=rest, duration=milliseconds, loop=0)


@contextmanager
def put_back(slider: Any) -> Iterator[Any]:
    """Lend a slider to be moved. The browser is not told, for it would echo each value back."""
    present = slider.value
    with slider.hold_sync():
        try:
            yield slider
        finally:
            slider.value = present


def _run_through(
    slider: Any, frame: Callable[[], Frame], most: int
) -> tuple[list[str], list[Frame], int]:
    """The label and the frame at each value, and which is the present one. That is put back."""
    present, chooses = slider.value, hasattr(slider, "options")
    if chooses:
        last, now = len(slider.options) - 1, slider.index
    else:
        last, now = (round((end - slider.min) / slider.step) for end in (slider.max, present))
    places = sorted({now, *(round(last * share / (most - 1)) for share in range(most))})
    labels, frames = [], []
    with put_back(slider):
        for place in progress_bar("Saving", places):
            if chooses:
                slider.index = place
            else:
                value = round(slider.min + place * slider.step, 12)
                slider.value = present if place == now else value
            labels.append(slider.label if chooses else number_text(slider.value))
            frames.append(frame())
    return labels, frames, places.index(now)
