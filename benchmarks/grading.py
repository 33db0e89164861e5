"""Grade a made-up class: python benchmarks/grading.py [--students 100] [--lesson 03]

Each student gets every exercise right, wrong or blank at random. Some also change a demonstration,
leave a broken cell, or write an endless loop. The marks are checked against what was handed in.
"""

import argparse
import csv
import os
import random
import runpy
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import nbformat

from aisearch.exercises import find

BUILD = runpy.run_path(str(Path(__file__).parents[1] / "notebooks" / "build.py"))
TARGET_SECONDS = 3  # for each notebook: 100 in five minutes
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


def timed_grading(folder: Path, name: str, source: Path, students: int) -> float:
    rng, expected = random.Random(1), {}
    with zipfile.ZipFile(folder / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(students):
            text, expected[str(number)] = submission(source, rng)
            archive.writestr(f"Student_{number}_assignsubmission_file/{source.stem}.ipynb", text)
    command = [sys.executable, "-c", "from aisearch.cli import main; raise SystemExit(main())"]
    started = time.perf_counter()
    subprocess.run(
        [*command, "grade", f"{name}.zip", "-o", f"{name}.csv"],
        cwd=folder,
        env={**os.environ, "AISEARCH_CACHE": str(folder / "cache")},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    seconds = time.perf_counter() - started
    with (folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            for exercise, kind in expected.pop(row["id"]).items():
                full = float(row[exercise]) == find(exercise).points
                assert full == (kind == "right"), f"{row['id']}, {exercise}: {kind}"
    assert not expected
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--lesson", default="03")
    arguments = parser.parse_args()
    source = next(path for path in BUILD["SOURCES"] if path.name.startswith(arguments.lesson))
    with tempfile.TemporaryDirectory() as folder:
        seconds = timed_grading(Path(folder), "class", source, arguments.students)
    work = f"{arguments.students} notebooks of {source.stem}, sandboxed, from empty caches"
    print("| Work | Ours | Peer | Ratio | Target |\n|---|---|---|---|---|")
    print(f"| {work} | {seconds:.0f} s | | | {TARGET_SECONDS * arguments.students} s |")


if __name__ == "__main__":
    main()
