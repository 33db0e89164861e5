"""The searches that know neither a heuristic nor the costs."""

from typing import Unpack

from aisearch.search.best_first import best_first_loop
from aisearch.search.frontier import FirstPathStands, Frontier
from aisearch.search.heuristic import ZERO
from aisearch.search.ida_star import Deepening, ida_star_loop
from aisearch.search.monitor import Monitor, Options
from aisearch.search.problem import Node, Problem, depth_of
from aisearch.search.result import Result
from aisearch.search.stack import Stack


def breadth_first(problem: Problem, **options: Unpack[Options]) -> Result:
    """First in, first out. The path has the fewest moves, whatever they cost.

    >>> from aisearch import examples
    >>> breadth_first(examples.romania()).cost
    450
    """

    def search(monitor: Monitor) -> None:
        queue = Frontier(lambda state, g: 0, "fifo")  # all tie, so the oldest goes first
        monitor.record("best_first", depth_of, duplicates="first")
        monitor.run_best_first(best_first_loop, queue, FirstPathStands(), "first")

    return Monitor("Breadth-first", problem, ZERO, **options).run(search)


def depth_first_loop(problem: Problem, stack: Stack) -> Node | None:
    """Always go on from the newest node."""
    stack.append(stack.start)
    while stack:
        node = stack.pop()
        if stack.is_repeat(node):
            continue
        if problem.is_goal(node.state):
            return node
        stack.extend(reversed(stack.children(node)))  # the first child on top
    return None


def depth_first(problem: Problem, **options: Unpack[Options]) -> Result:
    """Last in, first out, and no state is expanded twice. The path can be of any length."""

    def search(monitor: Monitor) -> None:
        monitor.result.duplicates = "skip"
        monitor.record("depth_first", depth_of, duplicates="skip")
        monitor.result.set_path(depth_first_loop(monitor, Stack(monitor, "skip")))
        if monitor.result.solved:
            monitor.note("goal")

    return Monitor("Depth-first", problem, ZERO, **options).run(search)


def iterative_deepening(problem: Problem, **options: Unpack[Options]) -> Result:
    """Depth-first to depth 0, 1, 2, ...: the fewest moves, in the memory of one path."""

    def search(monitor: Monitor) -> None:
        monitor.record("depth_first", depth_of)
        Deepening(monitor).run(ida_star_loop, f=depth_of)

    return Monitor("Iterative deepening", problem, ZERO, **options).run(search)
