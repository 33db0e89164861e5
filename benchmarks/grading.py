"""Grade a made-up class: python benchmarks/grading.py [--students 100] [--lesson 03]

Each student gets every exercise right, wrong or blank at random. Some also change a demonstration,
leave a broken cell, or write an endless loop. The marks are checked against what was handed in.
"""

import argparse
import csv
import os
import random
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import zipfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import nbformat

from aisearch.exercises import find

BUILD = runpy.run_path(str(Path(__file__).resolve().parents[1] / "notebooks" / "build.py"))
TARGET_SECONDS = 3  # for each notebook: 100 in five minutes
PEER_STUDENTS = 3
ANSWERS = {"right": 70, "wrong": 20, "blank": 9, "endless": 1}  # per cent


def submission(source: Path, rng: random.Random) -> tuple[str, dict[str, str]]:
    """A notebook with the handout's outputs, and the kind of answer that each exercise has."""
    notebook = nbformat.read(source.parents[1] / f"{source.stem}.ipynb", as_version=4)
    solutions = {tag: cell.source for cell in BUILD["solved"](source).cells for tag in tags(cell)}
    kinds = {}
    for cell in notebook.cells:
        for tag in (tag for tag in tags(cell) if tag.startswith("answer:")):
            name = tag.removeprefix("answer:")
            kinds[name] = rng.choices(list(ANSWERS), list(ANSWERS.values()))[0]
            cell.source = {
                "right": solutions[tag],
                "wrong": f"def {find(name).variable}(*arguments):\n    return 0",
                "blank": cell.source,
                "endless": f"def {find(name).variable}(*arguments):\n    while True: pass",
            }[kinds[name]]
    demonstrations = [c for c in notebook.cells if c.cell_type == "code" and not tags(c)]
    if rng.random() < 0.5:
        rng.choice(demonstrations).source += "\n# What happens if I change this?"
    if rng.random() < 0.2:
        notebook.cells.append(nbformat.v4.new_code_cell("print(oops"))
    return nbformat.writes(notebook), kinds


def tags(cell: nbformat.NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def timed_grading(folder: Path, source: Path, students: int) -> float:
    rng, expected = random.Random(1), {}
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(students):
            text, expected[str(number)] = submission(source, rng)
            archive.writestr(f"Student_{number}_assignsubmission_file/{source.stem}.ipynb", text)
    command = [sys.executable, "-c", "from aisearch.cli import main; raise SystemExit(main())"]
    started = time.perf_counter()
    subprocess.run(
        [*command, "grade", "class.zip", "-o", "grades.csv"],
        cwd=folder,
        env={**os.environ, "AISEARCH_CACHE": str(folder / "cache")},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    seconds = time.perf_counter() - started
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            for exercise, kind in expected.pop(row["id"]).items():
                full = float(row[exercise]) == find(exercise).points
                assert full == (kind == "right"), f"{row['id']}, {exercise}: {kind}"
    assert not expected
    return seconds


def timed_nbgrader(course: Path, source: Path) -> float:
    """Seconds for each notebook, over a few copies of the solved lesson."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])  # for its alembic
    env = {**os.environ, "PATH": path}
    run = partial(subprocess.run, cwd=course, env=env, check=True, capture_output=True)
    run([sys.executable, source.parents[1] / "for_nbgrader.py", course, source.stem])
    run([sys.executable, "-m", "nbgrader", "generate_assignment", source.stem])
    for number in range(PEER_STUDENTS):
        shutil.copytree(course / "source", course / "submitted" / f"student{number}")
    started = time.perf_counter()
    run([sys.executable, "-m", "nbgrader", "autograde", source.stem])
    return (time.perf_counter() - started) / PEER_STUDENTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--lesson", default="03")
    arguments = parser.parse_args()
    source = next(path for path in BUILD["SOURCES"] if path.name.startswith(arguments.lesson))
    with tempfile.TemporaryDirectory() as folder:
        ours = timed_grading(Path(folder), source, arguments.students) / arguments.students
        peer = timed_nbgrader(Path(folder), source) if find_spec("nbgrader") else None
    work = f"Grading {arguments.students} notebooks of {source.stem} from empty caches, each"
    against = f"nbgrader {peer:.1f} s | {peer / ours:.1f}" if peer else " | "
    print("| Work | Ours | Peer | Ratio | Target |\n|---|---|---|---|---|")
    print(f"| {work} | {ours:.2f} s | {against} | {TARGET_SECONDS} s |")
    if peer is None:
        print("\nSkipped nbgrader, which is not installed.")


if __name__ == "__main__":
    main()
