"""`aisearch export`: notebooks as a static site, which needs no Python and no network."""

import mimetypes
import re
import tempfile
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import mistune
import nbformat
from latex2mathml.converter import convert
from mistune.util import striptags
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from aisearch.course.copies import LESSONS, untouched
from aisearch.course.outputs import CELL_SECONDS, execute, fold, output_html
from aisearch.views.saving import web_page

# Run before the notebook, so that each view is displayed with a slider that needs no kernel.
PRELUDE = """get_ipython().display_formatter.ipython_display_formatter.for_type_by_name(
    "aisearch.views.display", "View", lambda view: display({"text/html": view.page()}, raw=True))"""
UNBROKEN = re.compile(r"<math (?:(?!</math>).)*</math>[,.;:?)]")  # maths and its punctuation
STYLE = """
pre, code { font: 14px/1.4 ui-monospace, Consolas, monospace }
pre, table, .output, .maths { overflow-x: auto }
math { font-size: 1.1em }
:is(p, ul, ol):has(math) { overflow: auto hidden }
.highlight pre { padding: 8px 12px; margin: 12px 0; white-space: pre-wrap }
table { display: block; border-collapse: collapse; border: 0; overflow-wrap: normal }
th, td { padding: 4px 10px; border: 0; border-bottom: 1px solid #ddd }
blockquote { margin: 1em 0; padding-left: 1em; border-left: 4px solid #ddd }
summary { cursor: pointer; color: #0b5cad; padding: 6px 0 }
.maths { display: block; padding: 4px 0 }
""" + HtmlFormatter().get_style_defs(".highlight")


def export(paths: list[Path], site: Path) -> None:
    """Run each notebook, or else each lesson, and write its page in `site`, with an index."""
    notebooks = {path: _read(path) for path in paths or LESSONS}
    names = ["index.html", *(f"{path.stem}.html" for path in notebooks)]
    for name in names:
        if [other.lower() for other in names].count(name.lower()) > 1:
            raise ValueError(f"Two pages would be called {name}. Rename a notebook.")
        if (site / name).exists() and b'content="aisearch"' not in (site / name).read_bytes():
            raise ValueError(f"{site / name} is not a page of ours. Choose another folder.")
    site.mkdir(parents=True, exist_ok=True)
    links = []
    for (path, notebook), name in zip(notebooks.items(), names[1:], strict=True):
        print(f"Running {path.name}", flush=True)
        with tempfile.TemporaryDirectory() as empty:
            _run(notebook, path.name, path.resolve().parent if paths else Path(empty))
        folds = untouched(notebook)  # a student who has worked in it has made their predictions
        body = "\n".join(_cell_html(cell, path.parent, names, folds) for cell in notebook.cells)
        body = UNBROKEN.sub(r'<span style="white-space:nowrap">\g<0></span>', body)
        heading = re.search(r"<h1 id[^>]*>(.*?)</h1>", body)
        title = striptags(heading[1]) if heading else escape(path.stem)
        _write(site / name, title, f'<nav><a href="index.html">Contents</a></nav>\n{body}')
        links.append(f'<p><a href="{quote(name)}">{title}</a></p>')
    note = "<p>Each picture's main slider works here. Its other controls need Jupyter.</p>"
    _write(site / names[0], "Heuristic search", f"<h1>Heuristic search</h1>{''.join(links)}{note}")
    print(f"Open {site / names[0]}")


def _read(path: Path) -> Any:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError):
        raise ValueError(f"{path} is not a notebook.") from None


def _run(notebook: Any, name: str, folder: Path) -> None:
    notebook.cells.insert(0, nbformat.v4.new_code_cell(PRELUDE))
    try:
        execute(notebook, folder, allow_errors=True)
    except (CellTimeoutError, DeadKernelError):
        raise ValueError(f"A cell of {name} crashed Python or ran for {CELL_SECONDS} s.") from None
    del notebook.cells[0]
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if output.output_type == "error":
            print(f"  Its page shows an error: {output.ename}")


def _write(path: Path, title: str, body: str) -> None:
    path.write_text(web_page(title, body, STYLE), encoding="utf-8")


def _cell_html(cell: Any, folder: Path, pages: list[str], folds: bool) -> str:
    renderer = _Prose(folder, cell.get("attachments", {}), pages)
    prose: Any = mistune.create_markdown(
        renderer=renderer, plugins=["table", "strikethrough", "math"]
    )
    if cell.cell_type != "code" or not cell.source.strip():
        return prose(cell.source) if cell.cell_type == "markdown" else ""
    for data in (output.get("data", {}) for output in cell.outputs):
        if text := data.get("text/markdown") or data.get("text/latex"):
            data.setdefault("text/html", prose(text))
    folded = folds and cell.outputs and "reveal" in cell.metadata.get("tags", [])
    outputs = fold(cell.outputs) if folded else "".join(map(output_html, cell.outputs))
    code = highlight(cell.source, PythonLexer(), HtmlFormatter())
    return f'{code}<div class="output">{outputs}</div>'


class _Prose(mistune.HTMLRenderer):
    """Markdown for a page that stands alone: maths is MathML, and images are embedded."""

    def __init__(self, folder: Path, attachments: dict[str, Any], pages: list[str]) -> None:
        super().__init__(escape=False)
        self.folder, self.attachments, self.pages = folder, attachments, pages

    def heading(self, text: str, level: int, **_: Any) -> str:
        anchor = striptags(text).replace(" ", "-")  # as in Jupyter
        return f'<h{level} id="{anchor}">{text}</h{level}>\n'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if notebook := re.fullmatch(r"([^:/]*)\.ipynb(#.*)?", url):
            if f"{unquote(notebook[1])}.html" not in self.pages:
                return text
            url = f"{notebook[1]}.html{notebook[2] or ''}"
        return super().link(text, url, title)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        name = unquote(url).removeprefix("attachment:")
        kind, found = mimetypes.guess_type(name)[0] or "", self.attachments.get(name, {})
        if not found and kind.startswith("image/") and (self.folder / name).is_file():
            found = {kind: b64encode((self.folder / name).read_bytes()).decode()}
        for kind, content in found.items():
            return f'<img alt="{striptags(text)}" src="data:{kind};base64,{content}">'
        return super().image(text, url, title)

    def inline_math(self, text: str, display: str = "inline") -> str:
        try:
            return convert(text, display=display)
        except Exception:  # its errors have no class in common
            return f"<code>{escape(text)}</code>"

    def block_math(self, text: str) -> str:
        return f'<span class="maths">{self.inline_math(text, "block")}</span>'
