"""The public functions on an input of a usual size, and on one ten times as large."""

import random
from time import perf_counter
from types import SimpleNamespace

import networkx as nx
import numpy as np

import aisearch as ai
from aisearch import views


def grid(cells):
    side = round(cells**0.5)
    free = np.random.default_rng(1).random((side, side)) > 0.2
    free[:2], free[:, -2:] = True, True
    return ai.GridMap(free).route((0, 0), (side - 1, side - 1))


def mesh(nodes):
    rng, graph = random.Random(1), nx.connected_watts_strogatz_graph(nodes, 4, 0.05, seed=1)
    nx.set_edge_attributes(graph, {edge: rng.uniform(1, 9) for edge in graph.edges}, "weight")
    return graph


def road(nodes):
    return ai.GraphMap(mesh(nodes)).route(0, nodes // 2)


def own(size):
    """A user's problem, with costs that seldom tie."""
    return SimpleNamespace(
        initial=0,
        is_goal=lambda n: n >= size,
        successors=lambda n: [(k, n + k, k + (n * k % 97) / 97) for k in (1, 2, 3) if n < size],
        h=lambda n: max(0, size - n),
    )


def chain(size):
    return SimpleNamespace(**vars(own(size)) | {"successors": lambda n: [("on", n + 1, 1)]})


def traced(size):
    return ai.astar(own(size), trace=True)


def pancakes(size):
    return ai.Pancakes(random.Random(1).sample(range(1, size + 1), size), "unit")


def many_boards(count):
    return [ai.examples.eight_puzzle()] * count


WORK = [  # what, its usual size, how to make the input, and the call
    ("`uniform_cost`, own problem: states", 10_000, own, ai.uniform_cost),
    ("`astar`, own problem: states", 10_000, own, ai.astar),
    ("`astar` with a trace: states", 10_000, own, lambda p: ai.astar(p, trace=True)),
    ("`ida_star`: depth", 10_000, chain, ai.ida_star),
    ("`branch_and_bound`: depth", 10_000, chain, ai.branch_and_bound),
    ("`hill_climbing`: depth", 10_000, chain, ai.hill_climbing),
    ("`greedy`: pancakes", 10, pancakes, ai.greedy),
    ("`hill_climbing`: vertices", 30, lambda n: ai.GraphPartition(mesh(n)), ai.hill_climbing),
    ("`GraphMap`: nodes", 10_000, mesh, ai.GraphMap),
    ("`astar` on a new graph: nodes", 10_000, road, ai.astar),
    ("`weighted_astar` on a new grid: cells", 100_000, grid, ai.weighted_astar),
    ("`landmarks`: nodes", 10_000, road, ai.landmarks),
    ("`landmarks`: cells", 100_000, grid, ai.landmarks),
    ("`audit`, own problem: states", 10_000, own, ai.audit),
    ("`dominates`: cells", 10_000, grid, lambda p: ai.dominates(p, p.octile, p.euclidean)),
    ("`relax`: cells", 10_000, grid, lambda p: ai.relax(p, "walls").heuristic(p.initial)),
    ("`compare`: problems", 100, many_boards, lambda boards: ai.compare(boards, ai.astar)),
    ("`views.draw`, no positions: nodes", 1_000, road, views.draw),
    ("`views.step_through`: steps", 1_000, traced, views.step_through),
    ("`views.worked_table`: steps", 8_000, traced, views.worked_table),
    ("`views.weight_explorer`: cells", 10_000, grid, views.weight_explorer),
]


def seconds(call, given):
    started = perf_counter()
    call(given)
    return perf_counter() - started


def main():
    print("| Work | Size | First call | Later | At ten times the size |\n|---|---|---|---|---|")
    for what, size, make, call in WORK:
        first, later, large = (seconds(call, make(n)) for n in (size, size, 10 * size))
        large = min(large, seconds(call, make(10 * size)))
        times = " | ".join(f"{1000 * taken:,.0f} ms" for taken in (first, later, large))
        print(f"| {what} | {size:,} | {times} |", flush=True)


if __name__ == "__main__":
    main()
