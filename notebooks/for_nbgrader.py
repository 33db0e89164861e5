"""Put lessons into an nbgrader course: python notebooks/for_nbgrader.py COURSE [03 05 ...]"""

import argparse
import sys
from pathlib import Path

import nbformat
from build import SOURCES, for_students, solved
from nbformat import NotebookNode

from aisearch.exercises import find
from aisearch.exercises.homework.solutions import SOLUTION_VALUE

# nbgrader takes a test cell's last value as its points, and restores the hidden part to grade.
TEST = """\
marked = check("{name}", {variable})
### BEGIN HIDDEN TESTS
import runpy, secrets
fresh_check = runpy.run_module("aisearch.exercises.grading.judging")["fresh_check"]
marked = fresh_check("{name}", {variable}, seed=1 + secrets.randbelow(10**9))
### END HIDDEN TESTS
display(marked)
float(marked.earned)"""


def assignment(source: Path) -> NotebookNode:
    """The lesson with its solutions, marked up as nbgrader's source."""
    notebook = for_students(source)
    solutions = {cell.id: cell.source for cell in solved(source).cells}
    for cell in notebook.cells:
        for tag in cell.metadata.get("tags", []):
            kind, _, name = tag.partition(":")
            if kind == "answer":
                cell.source = SOLUTION_VALUE.sub(_as_block, solutions[cell.id])
                cell.metadata["nbgrader"] = _role(f"{name}-answer", solution=True)
            elif kind == "check":
                exercise = find(name)
                cell.source = TEST.format(name=name, variable=exercise.variable)
                cell.metadata["nbgrader"] = _role(name, solution=False) | {
                    "points": exercise.points
                }
    return notebook


def _as_block(line) -> str:
    """nbgrader can take out only whole lines, so a comment keeps the variable's name."""
    start = line[1].lstrip()
    indent = line[1].removesuffix(start)
    answer = line[0].removesuffix("# SOLUTION").strip()
    lines = [f"# {start}...", "### BEGIN SOLUTION", answer, "### END SOLUTION"]
    return "\n".join(indent + text for text in lines)


def _role(name: str, solution: bool) -> dict:
    roles = {"solution": solution, "grade": not solution, "locked": not solution, "task": False}
    return {"schema_version": 3, "grade_id": name, **roles}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path, help="the folder that holds nbgrader's source/")
    parser.add_argument("lessons", nargs="*", default=[""], help="default: all")
    arguments = parser.parse_args()
    for wanted in arguments.lessons:
        sources = [source for source in SOURCES if source.name.startswith(wanted)]
        if not sources:
            sys.exit(f"No lesson {wanted}. There are: {', '.join(s.stem for s in SOURCES)}")
        for source in sources:
            target = arguments.course / "source" / source.stem / f"{source.stem}.ipynb"
            text = nbformat.writes(assignment(source))
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                with target.open("x", encoding="utf-8") as file:
                    file.write(text)
                print(f"Wrote {target}")
            except FileExistsError:
                print(f"Kept {target}, which was there already")


if __name__ == "__main__":
    main()
