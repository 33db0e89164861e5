"""A4 pages, for print."""

import os
import textwrap
from itertools import islice
from typing import Any

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from aisearch import views
from aisearch.domains.graphs import GraphRoute

A4 = (8.27, 11.69)  # inches
COLUMNS, ROWS = 90, 54
MARGIN = 0.08  # of the page
ROW = (1 - 2 * MARGIN) / ROWS


def write_pdf(path: str | os.PathLike[str], route: GraphRoute, text: str, **font: Any) -> None:
    """The drawing, and then the text on as many pages as it takes."""
    wrapped = (textwrap.wrap(line, COLUMNS, break_on_hyphens=False) for line in text.splitlines())
    lines = (line for paragraph in wrapped for line in paragraph or [""])
    page, used = Figure(A4), 15 + len(route.map.graph) // 2  # rows
    views.draw(
        route, ax=page.add_axes((MARGIN, 1 - MARGIN - used * ROW, 1 - 2 * MARGIN, used * ROW))
    )
    used += 3  # the legend
    with PdfPages(path) as pdf:
        while rows := list(islice(lines, ROWS - used)):
            for row, line in enumerate(rows, used + 1):
                page.text(MARGIN, 1 - MARGIN - row * ROW, line, parse_math=False, **font)
            pdf.savefig(page)
            page, used = Figure(A4), 0
