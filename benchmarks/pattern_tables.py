"""Building pattern databases, each time in a new process with an empty table cache."""

import os
import subprocess
import sys
import tempfile
import threading
from time import perf_counter, sleep

import psutil

from aisearch import additive_pdb, examples, ida_star, pattern_db

KORF = examples.korf100()


def solve_korf_100():
    assert sum(ida_star(puzzle).cost for puzzle in KORF) == 5305


WORK = {
    "Korf's 100 with no h, from an empty cache": solve_korf_100,
    "Building 7-8": lambda: additive_pdb(KORF[0], "7-8"),
    "Building the fringe table": lambda: pattern_db(KORF[0], "fringe"),
    "Building 6-6-6-6": lambda: additive_pdb(examples.korf_felner24()[0], "6-6-6-6"),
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
    WORK[name]()
    print(perf_counter() - started, max(memory))


def in_new_process(name):
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"AISEARCH_CACHE": folder, "TQDM_DISABLE": "1"}
        output = subprocess.check_output([sys.executable, __file__, name], env=environment)
    return [float(figure) for figure in output.split()]


def main():
    in_new_process(next(iter(WORK)))  # so that the compiled code is cached
    print("| Work | Time | Peak memory |\n|---|---|---|")
    for name in WORK:
        seconds, memory = in_new_process(name)
        print(f"| {name} | {seconds:.2f} s | {memory / 1e9:.2f} GB |")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        main()
    else:
        measure(sys.argv[1])
