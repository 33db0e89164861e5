"""`audit` on the whole 8-puzzle and on maps, beside the same checks written with networkx.

Run it as `python benchmarks/audits.py`. No teaching package has an audit to compare with.
"""

import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from types import SimpleNamespace

import networkx as nx

import aisearch

BOARD = "867/254/3_1"


def manhattan(board):
    """As a student would write it, with no table."""
    total = 0
    for cell, tile in enumerate(board):
        if tile:
            (row, col), (home_row, home_col) = divmod(cell, 3), divmod(tile - 1, 3)
            total += abs(row - home_row) + abs(col - home_col)
    return total


def networkx_audit(problem, h):
    graph, states = nx.DiGraph(), [problem.initial]
    for state in states:
        for _, child, cost in problem.successors(state):
            if child not in graph:
                states.append(child)
            graph.add_edge(child, state, weight=cost)
    h_star = nx.multi_source_dijkstra_path_length(graph, list(filter(problem.is_goal, graph)))
    values = {state: h(state) for state in graph}
    return (
        all(values[state] <= cost + 1e-9 for state, cost in h_star.items()),
        all(values[u] <= cost + values[v] + 1e-9 for v, u, cost in graph.edges(data="weight")),
    )


def our_audit(problem, h):
    report = aisearch.audit(problem, h)
    return report.admissible, report.consistent


def seconds(run, *arguments):
    started = perf_counter()
    assert run(*arguments) == (True, True)
    return perf_counter() - started


def report(work, ours, peer, target=""):
    print(f"| {work} | {ours:.2f} s | {peer:.2f} s | {peer / ours:.1f} | {target} |", flush=True)


def main():
    puzzle = aisearch.SlidingPuzzle(BOARD)
    if sys.argv[1:] == ["--first"]:
        print(seconds(our_audit, puzzle, manhattan))
        return
    first = subprocess.check_output([sys.executable, __file__, "--first"])
    our_audit(aisearch.examples.romania(), None)
    own = SimpleNamespace(
        initial=puzzle.initial, is_goal=puzzle.is_goal, successors=puzzle.successors
    )
    peer = seconds(networkx_audit, puzzle, manhattan)
    print("| Work | Ours | networkx | Ratio | Target |\n|---|---|---|---|---|")
    report("8-puzzle, Python Manhattan, imports included", float(first), peer, "2 s")
    report("The same, imports done", seconds(our_audit, puzzle, manhattan), peer, "2 s")
    report("The next heuristic on that puzzle", seconds(our_audit, puzzle, manhattan), peer, "1 s")
    report("The 8-puzzle as a user's own problem", seconds(our_audit, own, manhattan), peer, "2 s")
    if "AISEARCH_PUBLIC" not in os.environ:
        print("\nAISEARCH_PUBLIC is not set, so the maps are skipped.")
        return
    public = Path(os.environ["AISEARCH_PUBLIC"])
    routes = {"Rome": aisearch.GraphMap.read(public / "roads/rome99.gr").route(1, 3000)}
    for name in ("brc202d", "random512-10-0"):
        trip = aisearch.read_scenarios(public / f"movingai/{name}.map.scen")[-1]
        grid = aisearch.GridMap.read(public / f"movingai/{name}.map")
        routes[name] = grid.route(trip.start, trip.goal)
    for name, route in routes.items():
        h = route.h
        report(name, seconds(our_audit, route, h), seconds(networkx_audit, route, h))


if __name__ == "__main__":
    main()
