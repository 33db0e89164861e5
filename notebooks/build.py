"""Generate the student notebooks from `source/`: python notebooks/build.py [03 05 ...]"""

import ast
import re
import sys
import tempfile
import time
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from aisearch.course.copies import edition
from aisearch.course.outputs import execute, fold
from aisearch.exercises.homework.solutions import without_solutions
from aisearch.views.display import NOTE, NOTE_HTML, WIDGET_VIEW

FOLDER = Path(__file__).parent
SOURCES = sorted((FOLDER / "source").glob("*.md"))
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
# Words after a closing fence, or after an opening one's language and tags; a reminder; a comment.
WORK_NOTE = re.compile(
    r"^```(?!(\w+( tags=\[.*\])?)?$).*|.+```.*|\b(TODO|FIXME|XXX)\b.*|<!--.*", re.M
)


def solved(source: Path) -> NotebookNode:
    """The lesson with its solutions, not yet run. Cells that answer a Predict are tagged."""
    if note := WORK_NOTE.search(source.read_text(encoding="utf-8")):
        raise ValueError(f"{source.name} has a stray note: {note[0]}")
    notebook = jupytext.read(source, fmt="md")
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
    asked = False
    for number, cell in enumerate(notebook.cells):
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "markdown":
            asked = "**Predict" in re.split(r"^#+ ", cell.source, flags=re.M)[-1]
        elif asked and not tags:
            tags = ["reveal"]
        cell.id = f"cell-{number}"
        cell.metadata = {"tags": tags} if tags else {}
    return notebook


def for_students(source: Path, run: bool = False) -> NotebookNode:
    """The lesson with its solutions taken out, and its assertions too once they have run."""
    notebook = solved(source)
    for cell in notebook.cells:
        cell.source = without_solutions(cell.source)
    if run:
        with tempfile.TemporaryDirectory() as empty:
            execute(notebook, Path(empty))
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = _without_assertions(cell.source)
            cell.outputs = [_stored(output, source) for output in cell.outputs]
            if cell.outputs and "reveal" in cell.metadata.get("tags", []):
                cell.outputs = [_html_output(fold(cell.outputs))]
    notebook.cells = [cell for cell in notebook.cells if cell.source]
    notebook.metadata["aisearch"] = {"lesson": source.stem, "edition": edition(notebook)}
    return notebook


def build(source: Path) -> None:
    target = FOLDER / f"{source.stem}.ipynb"
    if target.exists():
        stored = nbformat.read(target, as_version=4)
        if stored.metadata.get("aisearch", {}).get("edition") != edition(stored):
            sys.exit(f"{target.name} has been edited by hand. Move it away first.")
    started = time.perf_counter()
    notebook = for_students(source, run=True)
    code = (cell for cell in notebook.cells if cell.cell_type == "code")
    for count, cell in enumerate(code, 1):  # a cell of nothing but assertions has left a gap
        for counted in (cell, *(output for output in cell.outputs if "execution_count" in output)):
            counted.execution_count = count
    notebook.metadata["language_info"] = {"name": "python"}
    nbformat.write(notebook, target)
    seconds, size = time.perf_counter() - started, target.stat().st_size
    print(f"{target.name}: {seconds:.0f} s, {size / 1000:.0f} kB")


def _without_assertions(code: str) -> str:
    """They guard the prose. But they give predictions away, and fail a student who experiments."""
    lines = code.split("\n")
    for statement in reversed(ast.parse(code).body):
        if isinstance(statement, ast.Assert):
            del lines[statement.lineno - 1 : statement.end_lineno]
    return re.sub(r"\n{3,}(?!\n|def |class )", "\n\n", "\n".join(lines)).strip("\n")


def _stored(output: NotebookNode, source: Path) -> NotebookNode:
    """A stored widget is dead, so only its picture stays, and the note beneath."""
    if output.output_type == "error":  # from a widget's callback, which nbclient lets pass
        sys.exit(f"{source.name}: {output.ename}: {output.evalue}")
    data = output.get("data", {})
    data.pop(WIDGET_VIEW, None)
    return _html_output(NOTE_HTML) if data.get("text/plain") == NOTE else output


def _html_output(html: str) -> NotebookNode:
    return nbformat.v4.new_output("display_data", {"text/html": html})


if __name__ == "__main__":
    wanted = [source for source in SOURCES if source.name.startswith(tuple(sys.argv[1:]) or "")]
    if not wanted:
        sys.exit(f"No such lesson. There are: {', '.join(source.stem for source in SOURCES)}")
    for source in wanted:
        build(source)
