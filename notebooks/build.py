"""Generate the student notebooks from `source/`: python notebooks/build.py [03 05 ...]"""

import ast
import hashlib
import json
import re
import sys
import tempfile
import time
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

FOLDER = Path(__file__).parent
SOURCES = sorted((FOLDER / "source").glob("*.md"))
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

SOLUTION_BLOCK = re.compile(r"^( *)### BEGIN SOLUTION\n.*?### END SOLUTION$", re.M | re.S)
SOLUTION_VALUE = re.compile(r"^( *\w+ = ).*# SOLUTION$", re.M)


def solved(source: Path) -> NotebookNode:
    """The lesson with its solutions, not yet run."""
    notebook = jupytext.read(source, fmt="md")
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {"tags": cell.metadata["tags"]} if "tags" in cell.metadata else {}
    return notebook


def for_students(source: Path, run: bool = False) -> NotebookNode:
    """The lesson with its solutions taken out, and its assertions too once they have run."""
    notebook = solved(source)
    for cell in notebook.cells:
        cell.source = SOLUTION_BLOCK.sub(
            r"\1raise NotImplementedError  # replace this line with your code", cell.source
        )
        cell.source = SOLUTION_VALUE.sub(r"\1...  # replace the dots with your answer", cell.source)
        if "SOLUTION" in cell.source:
            raise ValueError(f"{source.name} has a stray solution marker in:\n{cell.source}")
    if run:
        with tempfile.TemporaryDirectory() as empty:
            client = NotebookClient(notebook, store_widget_state=False, record_timing=False)
            client.execute(cwd=empty)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = _without_assertions(cell.source)
            cell.outputs = [output for output in cell.outputs if _keep(output, source)]
    notebook.cells = [cell for cell in notebook.cells if cell.source]
    notebook.metadata["aisearch"] = {"lesson": source.stem, "edition": edition(notebook)}
    return notebook


def edition(notebook: NotebookNode) -> str:
    """A fingerprint of the cells' text."""
    text = json.dumps([cell.source for cell in notebook.cells])
    return hashlib.sha256(text.encode()).hexdigest()[:12]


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


def _keep(output: NotebookNode, source: Path) -> bool:
    """A stored widget is dead, so only its picture stays. Progress and notices go."""
    if output.output_type == "error":  # from a widget's callback, which nbclient lets pass
        sys.exit(f"{source.name}: {output.ename}: {output.evalue}")
    if output.get("data", {}).pop(WIDGET_VIEW, None):
        return set(output.data) != {"text/plain"}
    return output.get("name") != "stderr"


if __name__ == "__main__":
    wanted = [source for source in SOURCES if source.name.startswith(tuple(sys.argv[1:]) or "")]
    if not wanted:
        sys.exit(f"No such lesson. There are: {', '.join(source.stem for source in SOURCES)}")
    for source in wanted:
        build(source)
