"""IDA* on sliding tiles, against graphfinder, the fastest package for it that we found on PyPI.

The first run builds the 7-8 tables (577 MB). `pattern_tables.py` times the builds.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from time import perf_counter

from aisearch import additive_pdb, examples, ida_star

KORF = examples.korf100()
FIRST_SEARCH = """
from time import perf_counter
from aisearch import examples, ida_star
puzzle, started = examples.fifteen_puzzle(), perf_counter()
ida_star(puzzle)
print(perf_counter() - started)
"""


def best_time(work, repeats):
    times = []
    for _ in range(repeats):
        started = perf_counter()
        work()
        times.append(perf_counter() - started)
    return min(times)


def solve_all(h):
    results = [ida_star(puzzle, h) for puzzle in KORF]
    assert sum(result.cost for result in results) == 5305
    return sum(result.generated for result in results)


def graphfinder_seconds(puzzle):
    from graphfinder import search_npuzzle

    started = perf_counter()
    found = search_npuzzle(list(puzzle.initial), "ida_star", goal=list(puzzle.goal), record=False)
    seconds = perf_counter() - started
    assert found.cost == ida_star(puzzle).cost
    return seconds


def first_searches():
    """The seconds of a process's first search: with nothing compiled yet, and then once more."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"NUMBA_CACHE_DIR": folder}
        command = [sys.executable, "-c", FIRST_SEARCH]
        return [float(subprocess.check_output(command, env=environment)) for _ in range(2)]


def main():
    has_peer = find_spec("graphfinder") is not None
    if not has_peer:
        print("graphfinder is not installed, so it is left out.\n")
    print("| Work | Ours | graphfinder | Times as fast |\n|---|---|---|---|")

    def report(work, seconds, puzzle=None):
        peer = graphfinder_seconds(puzzle) if puzzle and has_peer else None
        versus = f"{peer:.3g} s | {peer / seconds:.0f}×" if peer else " | "
        print(f"| {work} | {seconds:.3g} s | {versus} |", flush=True)

    h = additive_pdb(KORF[0], "7-8")
    nodes, seconds = solve_all(h), best_time(partial(solve_all, h), 5)
    report(f"Korf's 100, 7-8 loaded ({nodes:,} nodes)", seconds)
    report("Korf's 100, no heuristic given", best_time(partial(solve_all, None), 1))
    seconds = best_time(partial(ida_star, KORF[0], KORF[0].manhattan), 3)
    report("Instance 1, Manhattan", seconds)
    for name, puzzle in [
        ("Instance 2", KORF[1]),
        ("Instance 79", KORF[78]),
        ("The hardest 8-puzzle", examples.hardest_eight_puzzles()[0]),
    ]:
        seconds = best_time(partial(ida_star, puzzle, puzzle.manhattan), 5)
        report(f"{name}, Manhattan", seconds, puzzle=puzzle)
    first_ever, later = first_searches()
    report("Instance 79 as the first search ever, compiling included", first_ever)
    report("Instance 79 as a later process's first search", later)


if __name__ == "__main__":
    main()
