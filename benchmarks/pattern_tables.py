"""Building pattern databases, each time in a new process with an empty table cache.

AISEARCH_Y is the native baseline's time in seconds, in which the targets are stated.
With --record, this writes data/recorded/lecture_position.csv instead (it needs 1.1 GB of tables).
"""

import csv
import os
import subprocess
import sys
import tempfile
import threading
from time import perf_counter, sleep

import psutil

from aisearch import additive_pdb, examples, ida_star, max_of, pattern_db

KORF = examples.korf100()


def solve_korf_100():
    h = additive_pdb(KORF[0], "6-6-3")
    assert sum(ida_star(puzzle, h).cost for puzzle in KORF) == 5305


WORK = {  # what to time, and its target in Y
    "Korf's 100 with 6-6-3, from an empty cache": (solve_korf_100, 2.3),
    "Building 7-8 (within 1.5 GB)": (lambda: additive_pdb(KORF[0], "7-8"), 6),
    "Building the fringe table": (lambda: pattern_db(KORF[0], "fringe"), 15),
    "Building 6-6-6-6": (lambda: additive_pdb(examples.korf_felner24()[0], "6-6-6-6"), None),
}


def measure(name):
    """Print the work's seconds, loading numba included, and the most memory seen meanwhile."""
    memory = [0]

    def watch():
        while True:
            memory.append(psutil.Process().memory_info().rss)
            sleep(0.02)

    threading.Thread(target=watch, daemon=True).start()
    started = perf_counter()
    WORK[name][0]()
    print(perf_counter() - started, max(memory))


def in_new_process(name):
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"AISEARCH_CACHE": folder, "TQDM_DISABLE": "1"}
        output = subprocess.check_output([sys.executable, __file__, name], env=environment)
    return [float(figure) for figure in output.split()]


def main():
    y = float(os.environ.get("AISEARCH_Y", "nan"))
    in_new_process(next(iter(WORK)))  # so that the compiled code is cached
    print("No Python package that we know of builds pattern databases, so there is no peer.\n")
    print("| Work | Ours | In Y | Peak memory | Target |\n|---|---|---|---|---|")
    for name, (_, target) in WORK.items():
        seconds, memory = in_new_process(name)
        in_y, goal = f"{seconds / y:.2f} Y" if y > 0 else "", f"{target} Y" if target else ""
        print(f"| {name} | {seconds:.2f} s | {in_y} | {memory / 1e9:.2f} GB | {goal} |")


def record():
    """The lecture's databases on its position, each combined with Manhattan by MAX."""
    puzzle = examples.fifteen_puzzle()
    path = examples.DATA / "recorded" / "lecture_position.csv"
    path.parent.mkdir(exist_ok=True)
    rows = [("database", "symmetry", "h", "generated")]
    for names in (["fringe"], ["corner"], ["fringe", "corner"]):
        for label, symmetry in {"none": False, "diagonal": "diagonal", "all": True}.items():
            h = max_of(puzzle.manhattan, *(pattern_db(puzzle, name, symmetry) for name in names))
            rows.append(("+".join(names), label, h(puzzle.initial), ida_star(puzzle, h).generated))
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    if len(sys.argv) == 1:
        main()
    elif sys.argv[1] == "--record":
        record()
    else:
        measure(sys.argv[1])
