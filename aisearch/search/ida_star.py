"""Iterative-deepening A*."""

import math
from collections.abc import Callable
from typing import Unpack

from aisearch.search.best_first import priority
from aisearch.search.budget import Budget, Limits
from aisearch.search.depth_first import Stack
from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.problem import Node, Problem, cheaper, non_negative, require_problem
from aisearch.search.request import Request
from aisearch.search.result import Iteration, Result
from aisearch.search.trace import Trace


def ida_star_loop(problem: Problem, stack: Stack, f: Callable[[Node], float]) -> Node | None:
    """Search depth-first within a bound on f; then raise the bound as little as will help."""
    bound = f(stack.start)
    while bound < math.inf:
        next_bound = math.inf
        for node in stack.walk(bound):
            estimate = f(node)
            if cheaper(bound, estimate):
                next_bound = min(next_bound, estimate)
            elif problem.is_goal(node.state):
                return node
            else:
                stack.expand(node)
        bound = next_bound
    return None


def ida_star(
    problem: Problem,
    h: HeuristicLike = None,
    weight: float = 1.0,
    *,
    trace: bool = False,
    **limits: Unpack[Limits],
) -> Result:
    """f = g + W × h, in the memory of one path.

    If h is admissible the path is optimal, or at most W times the optimum for W above 1.
    """
    require_problem(problem)
    weight = non_negative(weight, "weight")
    if weight == math.inf:
        raise ValueError("IDA* needs a finite weight. For an infinite one, use greedy.")
    name = "IDA*" if weight == 1 else f"WIDA* (W = {float(weight):g})"
    budget = Budget(problem.initial, **limits)
    heuristic = as_heuristic(h, problem)
    request = Request("ida_star", name, problem, heuristic, weight, budget, trace, _run_loop)
    return request.run(compiled=not trace)


class _IteratingStack(Stack):
    """Notes the bound and the counts at which each walk begins."""

    marks: list[Iteration]

    def walk(self, bound: float | None = None):  # type: ignore[no-untyped-def]
        generated = self.result.generated if self.marks else 0
        self.marks.append(Iteration(bound or 0, self.result.expanded, generated))
        return super().walk(bound)


def _run_loop(request: Request) -> Result:
    problem, h = request.problem, request.h.checked()
    result = Result(request.algorithm, problem)
    if request.trace:
        result.trace = Trace(problem, request.algorithm, "depth_first", weight=request.weight)
    estimate = priority(h, request.weight)

    def f(node: Node) -> float:
        return estimate(node.state, node.g)

    stack = _IteratingStack(problem, result, request.budget, h, f)
    stack.marks = []
    try:
        goal = ida_star_loop(problem, stack, f)
    finally:
        ends = [*stack.marks[1:], Iteration(0, result.expanded, result.generated)]
        result.iterations = tuple(
            Iteration(mark.bound, end.expanded - mark.expanded, end.generated - mark.generated)
            for mark, end in zip(stack.marks, ends, strict=False)
        )
    if goal is not None:
        stack.note("goal")
    result.set_path(goal)
    return result
