"""Write the long runs of lessons 06 and 07 to data/recorded/.

    python benchmarks/record.py

It takes about half an hour of processor time, and builds 2.2 GB of tables. Rows that are there
already are kept, so it can be stopped and started again; delete a file to recompute it.
"""

import csv
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path
from typing import Any

from tqdm import tqdm

from aisearch import Result, SlidingPuzzle, additive_pdb, examples, ida_star, max_of, pattern_db

FOLDER = examples.DATA / "recorded"
LECTURE_ROWS = ["manhattan", "manhattan+tt", "manhattan+db", "manhattan+tt+db", "pdb", "pdb+tt+db"]
METHODS = [*LECTURE_ROWS, "5-5-5", "6-6-3", "7-8"]
SYMMETRIES: dict[str, bool | str] = {"none": False, "diagonal": "diagonal", "all": True}
HARD = [
    ("24-puzzle", 38, "6-6-6-6"),
    ("24-puzzle", 40, "6-6-6-6"),
    ("24-puzzle", 25, "6-6-6-6"),
    ("80-move", 1, "7-8"),
]


def solve(puzzle: SlidingPuzzle, method: str) -> Result:
    """A method is a heuristic, then "+tt" and "+db" for the lecture's table and endgames."""
    name, *options = method.split("+")
    if name == "manhattan":
        h = puzzle.manhattan
    elif name == "pdb":
        h = max_of(puzzle.manhattan, pattern_db(puzzle, "fringe"), pattern_db(puzzle, "corner"))
    else:
        h = additive_pdb(puzzle, name)
    return ida_star(
        puzzle,
        h,
        transposition_table=2**18 if "tt" in options else 0,
        endgame=22 if "db" in options else 0,
    )


def counts(result: Result) -> dict[str, Any]:
    return {"cost": result.cost, "generated": result.generated, "expanded": result.expanded}


def korf_row(method: str, instance: int) -> dict[str, Any]:
    result = solve(examples.korf100()[instance - 1], method)
    return {"method": method, "instance": instance, **counts(result)}


def hard_row(puzzle: str, instance: int, method: str) -> dict[str, Any]:
    boards = {"24-puzzle": examples.korf_felner24, "80-move": examples.hardest_fifteen_puzzles}
    result = solve(boards[puzzle]()[instance - 1], method)
    moves = "".join(action[0].upper() for action in result.actions)
    return {
        "puzzle": puzzle,
        "instance": instance,
        "method": method,
        **counts(result),
        "moves": moves,
    }


def position_row(database: str, symmetry: str) -> dict[str, Any]:
    """The lecture's databases on its position, each combined with Manhattan by MAX."""
    puzzle = examples.fifteen_puzzle()
    tables = [pattern_db(puzzle, name, SYMMETRIES[symmetry]) for name in database.split("+")]
    h = max_of(puzzle.manhattan, *tables)
    figures = {"h": h(puzzle.initial), "generated": ida_star(puzzle, h).generated}
    return {"database": database, "symmetry": symmetry, **figures}


def record(path: Path, compute: Callable[..., dict[str, Any]], jobs: Iterable[tuple]) -> None:
    """Give each job a row, in the jobs' order. A job is the first values of its row."""
    keyed = {tuple(map(str, job)): job for job in jobs}
    rows, width = {}, len(next(iter(keyed)))
    if path.exists():
        with path.open(encoding="utf-8", newline="") as file:
            rows = {tuple(row.values())[:width]: row for row in csv.DictReader(file)}
    for key in tqdm([key for key in keyed if key not in rows], desc=path.name):
        rows[key] = compute(*keyed[key])
        draft = path.with_suffix(".part")
        with draft.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[key]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows[done] for done in keyed if done in rows)
        draft.replace(path)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    record(FOLDER / "korf100.csv", korf_row, [(m, i) for m in METHODS for i in range(1, 101)])
    record(FOLDER / "hard.csv", hard_row, HARD)
    positions = product(["fringe", "corner", "fringe+corner"], SYMMETRIES)
    record(FOLDER / "lecture_position.csv", position_row, positions)
