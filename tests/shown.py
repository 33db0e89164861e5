"""Reading what a view shows, as a student would."""

import re
from html import unescape
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageColor


def words(html):
    """The text, without its markup."""
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def drawings(html):
    """Each SVG drawing, parsed as strictly as a browser parses an image."""
    return [ElementTree.fromstring(svg) for svg in re.findall(r"<svg .*?</svg>", html, flags=re.S)]


def shapes(drawing, tag, **attributes):
    found = drawing.iter(f"{{http://www.w3.org/2000/svg}}{tag}")
    return [shape for shape in found if attributes.items() <= shape.attrib.items()]


def painted(drawing, **style):
    """The shapes that have this style, such as fill=..., in a drawing that matplotlib wrote."""
    wanted = {f"{name}: {value}" for name, value in style.items()}
    hidden = {id(shape) for defs in shapes(drawing, "defs") for shape in defs.iter()}
    visible = (shape for shape in drawing.iter() if id(shape) not in hidden)
    return [shape for shape in visible if wanted <= set(shape.get("style", "").split("; "))]


def texts(drawing):
    return [text.text for text in shapes(drawing, "text")]


def table_rows(html):
    rows = re.findall(r"<tr>(.*?)</tr>", html)[1:]
    return [[words(cell) for cell in re.findall(r"<td.*?</td>", row)] for row in rows]


def cells_in(png, shape, colour):
    """The cells of a grid's picture that have this colour at their centre."""
    pixels = np.array(Image.open(BytesIO(bytes(png))).convert("RGB"))
    side = pixels.shape[1] // shape[1]
    centres = pixels[side // 2 :: side, side // 2 :: side]
    return set(map(tuple, np.argwhere((centres == ImageColor.getrgb(colour)).all(axis=2)).tolist()))
