"""Depth-first branch and bound."""

import math
from collections.abc import Callable, Iterator
from typing import Any, Unpack

from aisearch.search.heuristic import ZERO, HeuristicLike, as_heuristic
from aisearch.search.monitor import Monitor, Options
from aisearch.search.optimisation import Branching, Choices
from aisearch.search.problem import Node, Problem, State, cheaper, rounded
from aisearch.search.result import Result
from aisearch.search.stack import Stack
from aisearch.support.validation import any_number, one_of


def branch_and_bound_loop(
    problem: Problem, stack: Stack, f: Callable[[Node], float], bound: float
) -> Iterator[Node]:
    """Yield better and better solutions. Only what could beat the last one is explored."""
    stack.append(stack.start)
    while stack:
        node = stack.pop()
        if stack.is_repeat(node) or not cheaper(f(node), bound):
            continue
        if problem.is_goal(node.state):
            bound = f(node)
            yield node
        else:
            children = sorted(stack.children(node), key=lambda child: rounded(f(child)))
            stack.extend(reversed(children))  # the most promising on top


def branch_and_bound(
    problem: Problem | Branching,
    h: HeuristicLike = None,
    *,
    bound: float = math.inf,
    duplicates: str = "reopen",
    **options: Unpack[Options],
) -> Result:
    """The cheapest path if h is admissible; or the best state of a `Branching` problem.

    Only solutions below `bound` are sought. With `duplicates="reopen"` a state is explored again
    only by a cheaper path. With "tree" nothing but the current path is remembered.
    """
    one_of(duplicates, ("reopen", "tree"), "duplicates")
    any_number(bound, "The bound", "branch_and_bound")
    wants_state = hasattr(problem, "branch") and not hasattr(problem, "successors")
    tree: Any = Choices(problem, h) if wants_state else problem
    h = ZERO if wants_state else as_heuristic(h, problem)

    def estimate(state: State) -> float:
        if wants_state:
            return tree.estimate(state)
        return 0 if tree.is_goal(state) else h(state)  # a solution's f is its true cost

    def f(node: Node) -> float:
        return node.g + estimate(node.state)

    def search(monitor: Monitor) -> None:
        result, best = monitor.result, None
        result.problem, result.duplicates = problem, None if wants_state else duplicates
        monitor.record("depth_first", f, estimate, weight=None if wants_state else 1)
        stack = Stack(monitor, result.duplicates or "tree")
        stack.bound = bound
        for best in branch_and_bound_loop(monitor, stack, f, bound):
            monitor.note("goal")
            result.state = best.state
            result.value = stack.bound = f(best)
        if best is None and (wants_state or bound < math.inf):
            result.reason = f"No solution is below the bound of {bound}."
        elif wants_state:
            result.solved, result.cost = True, stack.bound
        else:
            result.set_path(best)

    return Monitor("Branch and bound", tree, h, **options).run(search)
