"""Depth-first branch and bound."""

import math
from collections.abc import Callable, Iterator
from typing import Any, Unpack

from aisearch.search.budget import Budget, Limits
from aisearch.search.depth_first import Stack
from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.optimisation import Branching, checked_states, checked_value
from aisearch.search.problem import Node, Problem, State, cheaper
from aisearch.search.result import Result
from aisearch.search.trace import Trace
from aisearch.search.validation import one_of, require_parts, require_problem


def branch_and_bound_loop(
    problem: Problem, stack: Stack, f: Callable[[Node], float], bound: float
) -> Iterator[Node]:
    """Yield better and better solutions. Only what could beat the last one is explored."""
    for node in stack.walk(bound):
        if f(node) >= bound:
            continue
        if problem.is_goal(node.state):
            bound = f(node)
            yield node
        else:
            stack.expand(node, best_first=True)


def branch_and_bound(
    problem: Problem | Branching,
    h: HeuristicLike = None,
    *,
    bound: float = math.inf,
    duplicates: str = "reopen",
    trace: bool = False,
    **limits: Unpack[Limits],
) -> Result:
    """The cheapest path if h is admissible; or the best state of a `Branching` problem.

    Only solutions below `bound` are sought. With `duplicates="reopen"` a state is explored again
    only by a cheaper path. With "tree" nothing but the current path is remembered.
    """
    one_of(duplicates, ("reopen", "tree"), "duplicates")
    checked_value(bound, "bound")
    wants_state = hasattr(problem, "branch")
    if wants_state and h is not None:
        raise ValueError("This problem brings its own lower_bound, so it takes no h.")
    tree: Any = _Choices(problem) if wants_state else problem
    require_problem(tree)
    result = Result("Branch and bound", problem, duplicates=None if wants_state else duplicates)
    if reason := getattr(problem, "unsolvable", None):
        result.reason = str(reason)
        return result
    if trace:
        weight = None if wants_state else 1
        result.trace = Trace(problem, result.algorithm, "depth_first", weight=weight)
    estimate = tree.estimate if wants_state else _zero_at_goals(tree, h)

    def f(node: Node) -> float:
        return node.g + estimate(node.state)

    best = None
    with Budget(tree.initial, **limits) as budget:
        kind = _RememberingStack if result.duplicates == "reopen" else Stack
        stack = kind(tree, result, budget, estimate, f)
        stack.check_cycles = not wants_state
        for best in branch_and_bound_loop(tree, stack, f, bound):
            stack.note("goal")
            result.state = best.state
            result.value = stack.bound = f(best)
    if best is None and (wants_state or bound < math.inf):
        result.reason = f"No solution is below the bound of {bound}."
    elif wants_state:
        result.solved, result.cost = True, stack.bound or 0
    else:
        result.set_path(best)
    result.seconds = budget.seconds
    return result


def _zero_at_goals(problem: Problem, h: HeuristicLike) -> Callable[[State], float]:
    """A solution's f must be its true cost, whatever h says there."""
    estimate = as_heuristic(h, problem).checked()
    return lambda state: 0 if problem.is_goal(state) else estimate(state)


class _Choices:
    """A `Branching` problem as a tree of free moves, so that f is its lower bound."""

    def __init__(self, problem: Any) -> None:
        require_parts(problem, "root", "is_complete", "lower_bound", "value")
        self.problem, self.initial, self.is_goal = problem, problem.root, problem.is_complete

    def successors(self, partial: State) -> list[tuple[None, State, int]]:
        children = checked_states(self.problem.branch(partial), "branch", partial)
        return [(None, child, 0) for child in children]

    def estimate(self, partial: State) -> float:
        judge = self.problem.value if self.is_goal(partial) else self.problem.lower_bound
        return checked_value(judge(partial), partial)


class _RememberingStack(Stack):
    """Leaves out a node whose state was expanded before, by a path that is as good."""

    def walk(self, bound: float | None = None) -> Iterator[Node]:
        self.cheapest: dict[State, float] = {}
        for node in super().walk(bound):
            if cheaper(node.g, self.cheapest.get(node.state, math.inf)):
                yield node
            else:
                self.note("duplicate")

    def expand(self, node: Node, best_first: bool = False) -> None:
        super().expand(node, best_first)
        self.result.reopened += node.state in self.cheapest
        self.cheapest[node.state] = node.g
        self.stored = len(self.cheapest)
