"""What a move of each control costs in the kernel: python benchmarks/widgets.py

AISEARCH_PUBLIC adds a game map and a street map.
"""

import os
from collections import defaultdict
from contextlib import redirect_stdout
from functools import partial
from inspect import isfunction
from io import StringIO
from pathlib import Path
from statistics import median
from time import perf_counter
from unittest.mock import patch

import nbformat
import numpy as np

from aisearch import (
    GraphMap,
    GridMap,
    SearchLimitError,
    astar,
    examples,
    ida_star,
    read_scenarios,
    uniform_cost,
    views,
)
from aisearch.course.copies import LESSONS
from aisearch.views.draw.figures import Plot


def milliseconds(action, values):
    times = []
    for value in values:
        started = perf_counter()
        action(value)
        times.append(1000 * (perf_counter() - started))
    return times


def report(work, times, target=None):
    limit = f"{target} ms" if target else ""
    print(f"| {work} | {median(times):.1f} ms | {max(times):.1f} ms | {limit} |", flush=True)


def opened(name, make):
    """Making a view, and the still that the notebook stores with it."""
    made = []

    def show(_):
        made.append(make())
        made[0]._repr_mimebundle_()

    report(f"{name}: opening", milliseconds(show, [None]), 500)
    return made[0]


def moves(control, values):
    return milliseconds(lambda value: setattr(control, "value", value), values)


def steps(name, result, target):
    slider = opened(name, lambda: views.step_through(result)).control("Step")
    report(f"{name}: a jump", moves(slider, np.linspace(slider.max, 0, 7, dtype=int)), target)
    report(f"{name}: a step", moves(slider, range(1, min(slider.max, 40) + 1)), target)


def weights(name, route):
    astar(route)  # loads the kernel
    view = opened(f"W explorer, {name}", lambda: views.weight_explorer(route))
    slider, box = view.control("W"), view.control("or type")
    report(f"W explorer, {name}: a move", moves(slider, dict(slider.options).values()), 50)
    report("the same for a typed W, with its search", moves(box, ["1.05", "1.19", "2.2"]))


def lessons():
    """Run the lessons' cells, and time each view that they open, with its searches."""
    times = defaultdict(list)

    def timed(name, make, *arguments, **options):
        started = perf_counter()
        shown = make(*arguments, **options)
        if isinstance(shown, views.View | views.Picture | Plot):
            shown._repr_mimebundle_()
            times[name].append(1000 * (perf_counter() - started))
        return shown

    makers = {name: getattr(views, name) for name in views.__all__ if name != "figure"}
    timers = {name: partial(timed, name, make) for name, make in makers.items() if isfunction(make)}
    with patch.multiple(views, **timers), redirect_stdout(StringIO()):
        for lesson in LESSONS:
            names = {"display": lambda *_: None}
            for cell in nbformat.read(lesson, as_version=4).cells:
                if cell.cell_type == "code":
                    exec(cell.source, names)
    for name, each in sorted(times.items(), key=lambda item: -max(item[1])):
        report(f"`{name}` in the lessons: opening", each, 500)


def main():
    print("| Work | Median | Worst | Target |\n|---|--:|--:|--:|")
    first = views.step_through(astar(examples.grenager(), trace=True))
    first._repr_mimebundle_()  # loads matplotlib and ipywidgets
    lessons()  # first, since a student has no kernel loaded yet
    steps("Romania", astar(examples.romania(), trace=True), 20)
    towns = sorted(examples.romania().map.names)
    trips = views.explore(lambda goal: astar(examples.romania(goal=goal), trace=True), goal=towns)
    trips.control("Step").value = 99
    report("Romania: another goal", moves(trips.control("goal"), towns[::-1]), 50)
    steps("Grid of 44 × 68", uniform_cost(examples.maze("bars", 8), trace=True), 50)
    try:
        uniform_cost(examples.hardest_eight_puzzles()[0], trace=True, max_expanded=100_000)
    except SearchLimitError as stop:
        steps("8-puzzle, 100,000 steps", stop.result, 50)

    race = opened("Race", views.race)
    walls = [wall for wall in race.controls()[:200:9] if not wall.disabled]
    report("Race: a wall", [moves(wall, [not wall.value])[0] for wall in walls], 50)
    report("Race: a step", moves(race.control("Step"), range(0, 150, 10)), 50)

    free = np.random.default_rng(0).random((256, 256)) > 0.2
    free[:2, :2] = free[-2:, -2:] = True
    weights("random 256 × 256", GridMap(free).route((0, 0), (255, 255)))
    if "AISEARCH_PUBLIC" in os.environ:
        public = Path(os.environ["AISEARCH_PUBLIC"])
        berlin = public / "movingai" / "Berlin_0_256.map"
        longest = read_scenarios(f"{berlin}.scen")[-1]
        weights("Berlin 256 × 256", GridMap.read(berlin).route(longest.start, longest.goal))
        hanoi = GraphMap.read(public / "roads" / "hanoi.graphml")
        weights("Hanoi", hanoi.route(hanoi.names[0], hanoi.names[len(hanoi) // 2]))
    board = examples.korf100()[0]
    ida_star(board, board.manhattan, 2)  # loads the kernel
    slider = opened("WIDA* explorer, Korf's 1", lambda: views.wida_explorer(board)).control("W")
    report("WIDA* explorer, Korf's 1: a move", moves(slider, dict(slider.options).values()), 50)


if __name__ == "__main__":
    main()
