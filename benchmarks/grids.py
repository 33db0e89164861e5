"""A* on grids, beside nano-astar and w9-pathfinding; short queries; memory.

    python benchmarks/grids.py [FOLDER]

FOLDER, or else AISEARCH_PUBLIC, has the Moving AI maps and scenarios in `movingai/`.
"""

import math
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from time import perf_counter, sleep

import numpy as np
import psutil

from aisearch import GridMap, astar, weighted_astar
from aisearch.domains.readers import read_scenarios

HEADER = "| Work | Ours | Peer | Times as fast | Target |\n|---|---|---|---|---|"
HUGE_GRID = """
import numpy as np
from aisearch import *
free = np.random.default_rng(0).integers(0, 10, (4096, 4096), np.uint8) > 0
free[:9, :9] = free[-9:, -9:] = True
route = GridMap(free).route((0, 0), (4095, 4095))
best = uniform_cost(route, trace=True).cost
assert astar(route).cost == best == astar(route, landmarks(route)).cost
"""


def installed(*names):
    for name in names:
        if not find_spec(name):
            print(f"{name} is not installed, so it is left out.")
    return [name for name in names if find_spec(name)]


def mean_ms(solvers, queries, repeats=3):
    """Each solver's mean over the queries, of its best time. They take turns against drift."""
    best = {name: [math.inf] * len(queries) for name in solvers}
    for _ in range(repeats):
        for name, solve in solvers.items():
            for i, query in enumerate(queries):
                started = perf_counter()
                solve(*query)
                best[name][i] = min(best[name][i], perf_counter() - started)
    return {name: 1000 * sum(times) / len(queries) for name, times in best.items()}


def print_row(work, ours, peers, target, unit="ms"):
    """Ours beside the fastest of the peers."""
    name = min(peers, key=peers.get, default=None)
    against = f"{name}: {peers[name]:.3g} {unit} | {peers[name] / ours:.2f}" if name else "|"
    print(f"| {work} | {ours:.3g} {unit} | {against} | {target} |", flush=True)


def peak_gb(code):
    """The most memory that a new process holds while it runs `code`."""
    child, peak = psutil.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL), 0
    while child.poll() is None:
        peak = max(peak, child.memory_info().rss)
        sleep(0.005)
    assert child.returncode == 0
    return peak / 1e9


def nano_astar(grid):
    from nano_astar import astar

    walls, diagonal = (~grid.free).astype(np.uint8), grid.moves == 8
    h = "octile" if diagonal else "manhattan"
    return lambda start, goal: astar(walls, start, goal, h, diagonal)[0]


def w9_pathfinding(grid):
    from w9_pathfinding.envs import DiagonalMovement, Grid
    from w9_pathfinding.pf import AStar

    rule = DiagonalMovement.only_when_no_obstacle if grid.moves == 8 else DiagonalMovement.never
    # It takes a cell as (x, y), so it gets the map transposed.
    weights = np.where(grid.free.T, 1, -1).tolist()
    world = Grid(weights, diagonal_movement=rule, diagonal_movement_cost_multiplier=math.sqrt(2))
    return AStar(world).find_path


def ours(grid):
    return lambda start, goal: astar(grid.route(start, goal)).path


def length(path):
    return np.hypot(*np.diff(path, axis=0).T).sum()


def moving_ai(file, peers):
    scenarios = read_scenarios(f"{file}.scen")
    grid = GridMap.read(file)
    for scenario in scenarios:  # some files give only two decimals
        assert abs(astar(grid.route(scenario.start, scenario.goal)).cost - scenario.cost) < 0.006
    every = max(1, len(scenarios) // 50)
    queries = [(scenario.start, scenario.goal) for scenario in scenarios[every // 2 :: every]]
    for moves in (8, 4):
        grid = GridMap.read(file, moves)
        solvers = {solver.__name__: solver(grid) for solver in [ours, *peers]}
        for query in queries:
            assert np.ptp([length(solve(*query)) for solve in solvers.values()]) < 1e-6
        times = mean_ms(solvers, queries)
        print_row(f"{file.stem}, {moves} moves", times.pop("ours"), times, 2)
    return len(scenarios)


def short_queries():
    for side in (64, 4096):
        grid = GridMap(np.ones((side, side), bool))
        queries = [((i, 0), (i + 10, 20)) for i in range(40)]
        ms = mean_ms({"ours": ours(grid)}, queries)["ours"]
        print_row(f"20 steps on {side}×{side}", ms, {}, "the same on both")


def slider():
    free = np.random.default_rng(0).random((256, 256)) > 0.1
    free[0, 0] = free[-1, -1] = True
    route = GridMap(free).route((0, 0), (255, 255))

    def move(weight):
        return np.asarray(weighted_astar(route, weight=weight, trace=True).trace.reached)

    slowest = max(mean_ms({"ours": move}, [[w]])["ours"] for w in (0, 0.5, 1, 2, math.inf))
    print_row("A traced search on 256×256, the slowest W", slowest, {}, "well under 50 ms")


def main():
    folder = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("AISEARCH_PUBLIC")
    files = sorted(Path(folder).glob("movingai/*.map")) if folder else []
    if not files:
        print("No Moving AI maps were given, so they are left out.")
    names = installed("nano_astar", "w9_pathfinding")
    peers = [peer for peer in (nano_astar, w9_pathfinding) if peer.__name__ in names]
    print(HEADER)
    checked = sum(moving_ai(file, peers) for file in files)
    short_queries()
    slider()
    work = "4096×4096, corner to corner: traced uniform cost, A*, landmarks"
    print_row(work, peak_gb(HUGE_GRID), {}, "2 GB", "GB")
    print(f"\n{checked:,} scenarios came out at their published lengths.")


if __name__ == "__main__":
    main()
