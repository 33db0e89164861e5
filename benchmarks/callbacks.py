"""A* through a user's own callbacks, and the time to a first answer in a new process."""

import heapq
import subprocess
import sys
from importlib.util import find_spec
from itertools import count
from time import perf_counter

import aisearch

START, GOAL = (8, 6, 7, 2, 5, 4, 3, 0, 1), (1, 2, 3, 4, 5, 6, 7, 8, 0)
BESIDE = [[j for j in range(9) if abs(i // 3 - j // 3) + abs(i % 3 - j % 3) == 1] for i in range(9)]


def neighbours(state):
    blank = state.index(0)
    for cell in BESIDE[blank]:
        tiles = list(state)
        tiles[blank], tiles[cell] = tiles[cell], 0
        yield tuple(tiles)


def manhattan(state):
    return sum(
        abs(cell // 3 - (tile - 1) // 3) + abs(cell % 3 - (tile - 1) % 3)
        for cell, tile in enumerate(state)
        if tile
    )


class EightPuzzle:
    initial = START

    def is_goal(self, state):
        return state == GOAL

    def successors(self, state):
        return [(None, child, 1) for child in neighbours(state)]


def ours():
    return aisearch.astar(EightPuzzle(), manhattan).cost


def bare_loop():
    """The least that A* can do: no checks, no counts, no budget."""
    problem, arrival = EightPuzzle(), count()
    frontier, reached = [(manhattan(START), 0, next(arrival), START)], {START: (0, None)}
    while frontier:
        _, minus_g, _, state = heapq.heappop(frontier)
        if -minus_g > reached[state][0]:
            continue
        if problem.is_goal(state):
            return -minus_g
        for _, child, cost in problem.successors(state):
            g = cost - minus_g
            if child not in reached or g < reached[child][0]:
                reached[child] = g, state
                heapq.heappush(frontier, (g + manhattan(child), -g, next(arrival), child))


def with_astar():
    from astar import find_path

    path = find_path(START, GOAL, neighbours, False, lambda state, goal: manhattan(state))
    return len(list(path)) - 1


def with_graphfinder():
    from graphfinder import search_implicit

    def successors(state):
        return [(child, 1.0) for child in neighbours(state)]

    options = {"algorithm": "astar", "heuristic": lambda state, goal: manhattan(state)}
    return search_implicit(successors, START, GOAL, record=False, **options).cost


def in_new_process(code):
    return lambda: subprocess.run([sys.executable, "-c", code], check=True)


def best_ms(runs, repeats=15):
    """Each one's best time. They take turns, so that drift in the machine hits all alike."""
    times = {name: [] for name in runs}
    for _ in range(repeats):
        for name, run in runs.items():
            started = perf_counter()
            run()
            times[name].append(1000 * (perf_counter() - started))
    return {name: min(taken) for name, taken in times.items()}


def main():
    peers = {"graphfinder": (with_graphfinder, "2.5"), "astar": (with_astar, "2")}
    rivals = {"a bare heapq loop": (bare_loop, "the limit")}
    for name, rival in peers.items():
        if find_spec(name):
            rivals[name] = rival
        else:
            print(f"{name} is not installed, so it is left out.")
    runs = {"ours": ours} | {name: run for name, (run, _) in rivals.items()}
    assert {run() for run in runs.values()} == {31}
    times = best_ms(runs)
    print("| Work | Ours | Peer | Times as fast | Target |\n|---|---|---|---|---|")
    for name, (_, target) in rivals.items():
        print(
            f"| A* by callbacks, `867/254/3_1` | {times['ours']:.1f} ms "
            f"| {name}: {times[name]:.1f} ms | {times[name] / times['ours']:.2f} | {target} |"
        )
    first_answer = "import aisearch; aisearch.astar(aisearch.examples.romania())"
    mine, theirs = best_ms(
        {"ours": in_new_process(first_answer), "networkx": in_new_process("import networkx")}
    ).values()
    print(
        f"| New process: import, and A* on Romania | {mine:.0f} ms "
        f"| `import networkx`: {theirs:.0f} ms | {theirs / mine:.2f} | 0.67 |"
    )


if __name__ == "__main__":
    main()
