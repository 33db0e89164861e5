"""From a teacher's folder to the hand-out."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from urllib.parse import quote

from aisearch.exercises.grading.files import read_notebook
from aisearch.exercises.grading.marking import Marking
from aisearch.exercises.grading.roster import Person, read_roster
from aisearch.exercises.homework.assignment import EXERCISES, ISSUED, NOTEBOOK, Homework
from aisearch.exercises.homework.folder import run_exercises
from aisearch.exercises.homework.solutions import without_solutions
from aisearch.exercises.homework.tracing import Tracing, escaped
from aisearch.support.progress import progress_bar

HANDOUT = "handout"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
QUESTION = re.compile(r"""[\w.]*\.question\(["'](\w+)["']\)\s*(#.*)?""")

Cell = dict[str, Any]  # as in the file: nbformat takes seconds to import


def release(folder: Path, roster: Path | None) -> int:
    """Write the hand-outs, and return how many. Nothing is written unless all is well."""
    homework = run_exercises(folder)
    people = list(read_roster(roster).rows) if roster else [Person("", "")]
    try:
        model, _ = read_notebook(content := (folder / NOTEBOOK).read_bytes())
    except ValueError as fault:
        raise ValueError(f"{NOTEBOOK} cannot be read: {fault}.") from None
    blank = list(_blank(json.loads(content)["cells"]))
    checks = homework.checks()
    shared = homework.files | {EXERCISES: checks.encode()}
    _try_out(homework, model, blank, shared)

    earlier = json.loads((folder / ISSUED).read_bytes()) if (folder / ISSUED).exists() else {}
    files: dict[Path, bytes] = {}
    students = {}
    for person in progress_bar("Releasing", people, unit="student"):
        own = {name: asked.of(person.id) for name, asked in homework.tracings.items()}
        notebook = _personal(blank, person, own)
        files |= {_place(person) / n: data for n, data in (shared | {NOTEBOOK: notebook}).items()}
        students[person.id] = {"name": person.name, "questions": {n: own[n].record for n in own}}
    students = _merged(earlier.get("students", {}), students)

    if (folder / HANDOUT).exists():  # someone may have worked in it
        (folder / HANDOUT).rename(mkdtemp(prefix="earlier-", dir=folder) + f"/{HANDOUT}")
    for path, data in files.items():
        (folder / HANDOUT / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / HANDOUT / path).write_bytes(data)
    issued = {"students": students, "cells": _code(blank), "checks": checks}
    (folder / f"{ISSUED}.new").write_text(json.dumps(issued), encoding="utf-8")
    (folder / f"{ISSUED}.new").replace(folder / ISSUED)
    return len(people)


def _blank(model: list[Cell]) -> Iterator[Cell]:
    """Made afresh, so that no output or saved state of the teacher's comes along."""
    for number, cell in enumerate(model):
        if "private" not in cell["metadata"].get("tags", ()):
            kept = {"attachments": cell["attachments"]} if "attachments" in cell else {}
            source = without_solutions("".join(cell["source"]))
            yield _cell(f"cell-{number}", source, cell["cell_type"]) | kept


def _cell(name: str, source: str, kind: str = "markdown") -> Cell:
    unrun: Cell = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "id": name, "metadata": {}, "source": source} | unrun


def _personal(blank: list[Cell], person: Person, own: dict[str, Tracing]) -> bytes:
    cells = [_cell(c["id"], own[_asks(c)]._repr_markdown_()) if _asks(c) else c for c in blank]
    if person.id:
        stamp = f"*Issued to {escaped(person.name)} ({escaped(person.id)})*"
        cells.insert(0, _cell("issued", stamp))
    metadata = {"kernelspec": KERNEL, "aisearch": {"issued_to": person.id}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


def _asks(cell: Cell) -> str:
    """The by-hand question that a cell stands for, if any."""
    match = QUESTION.fullmatch(cell["source"].strip()) if cell["cell_type"] == "code" else None
    return match[1] if match else ""


def _code(cells: list[Cell]) -> list[str]:
    return [cell["source"] for cell in cells if cell["cell_type"] == "code" and not _asks(cell)]


def _try_out(
    homework: Homework, model: Sequence[str], blank: list[Cell], shared: dict[str, bytes]
) -> None:
    """Mark the model answers and the blank hand-out, as the grader will."""
    if odd := homework.tracings.keys() ^ set(filter(None, map(_asks, blank))):
        cell = f'exercises.homework.question("{min(odd)}")'
        raise ValueError(f"{min(odd)} needs both a homework.trace, and a cell of just {cell}.")
    private = {file.name: file.read_bytes() for file in homework.folder.iterdir() if file.is_file()}
    public = [replace(x, name=f"{x.name} on the public problems") for x in homework.rehearsals]
    solved = Marking(model, homework.exercises + public, private, 0).run()
    empty = Marking(_code(blank), homework.exercises + public, shared, 0).run()
    faults = [f"A cell of your notebook fails: {error}" for error in solved.errors.values()]
    for name, mark in solved.marks.items():
        if mark.score < 1:
            faults.append(f"The model answer to {name} does not earn full marks. {mark.text}")
        if empty.marks[name].score:
            faults.append(f"A blank earns marks for {name}. Are its solution markers in place?")
    faults += [f"A cell of the hand-out fails: {error}" for error in empty.errors.values()]
    if faults:
        raise ValueError("\n\n".join(["Nothing was released.", *faults]))


def _merged(earlier: dict[str, Any], students: dict[str, Any]) -> dict[str, Any]:
    """Someone may be at work on a question, so none may change."""
    again = earlier.keys() & students.keys()
    if earlier and not again:
        change = "It was released before to other students, or with other ids."
    elif any(earlier[key]["questions"] != students[key]["questions"] for key in again):
        change = "The by-hand questions are not those that were released before."
    else:
        return earlier | students
    raise ValueError(f"{change} If nobody has those yet, delete {ISSUED}.")


def _place(person: Person) -> Path:
    name = re.sub(r'[\x00-\x1f\\/:*?"<>|.]', "", person.name)[:50]
    return Path(f"{name}_{quote(person.id, safe='')}" if person.id else "")
