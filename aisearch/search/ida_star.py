"""Iterative-deepening A*."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Unpack

from aisearch.search.best_first import priority
from aisearch.search.budget import Budget, Limits
from aisearch.search.depth_first import Stack
from aisearch.search.endgame import with_endgame
from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.problem import Node, Problem, cheaper
from aisearch.search.request import Request
from aisearch.search.result import Iteration, Result
from aisearch.search.trace import Trace
from aisearch.search.transpositions import MAX_ENTRIES, TranspositionTable
from aisearch.search.validation import non_negative, require_problem, whole_number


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


class Extras(NamedTuple):
    """The options that only IDA* has."""

    transposition_table: int
    endgame: int
    free_choice: bool  # no h was given, so the problem may bring in a stronger one


def ida_star(
    problem: Problem,
    h: HeuristicLike = None,
    weight: float = 1.0,
    *,
    transposition_table: int = 0,
    endgame: int = 0,
    trace: bool = False,
    **limits: Unpack[Limits],
) -> Result:
    """f = g + W × h, in the memory of one path.

    If h is admissible the path is optimal, or at most W times the optimum for W above 1.
    Two options spend memory to save nodes: a `transposition_table` of so many states, and an
    `endgame` database of every state within so many moves (or that cost) of the goal.

    With no h, a sliding puzzle starts with Manhattan distance. If the search grows long, it builds
    a few megabytes of pattern databases and goes on with those.

    >>> from aisearch import SlidingPuzzle
    >>> result = ida_star(SlidingPuzzle("867/254/3_1"))
    >>> result.cost, [iteration.bound for iteration in result.iterations]
    (31, [21, 23, 25, 27, 29, 31])
    """
    require_problem(problem)
    weight = non_negative(weight, "weight")
    if weight == math.inf:
        raise ValueError("IDA* needs a finite weight. For an infinite one, use greedy.")
    extras = Extras(
        _size(transposition_table, "transposition_table", "2**18"),
        _size(endgame, "endgame", "16"),
        free_choice=h is None,
    )
    if extras.transposition_table > MAX_ENTRIES:
        raise ValueError(f"A transposition table has at most {MAX_ENTRIES:,} entries.")
    name = "IDA*" if weight == 1 else f"WIDA* (W = {float(weight):g})"
    budget = Budget(problem.initial, **limits)
    h = as_heuristic(h, problem)
    return Request("ida_star", name, problem, h, weight, budget, trace, _run, extras=extras).run()


def _size(value: int, option: str, example: str) -> int:
    if value is True:
        raise ValueError(f"{option} takes a size, as in {option}={example}.")
    return whole_number(0 if value is None else value, option)


class _IteratingStack(Stack):
    """Notes the bound and the counts at which each walk begins, and consults the table."""

    marks: list[Iteration]
    table: TranspositionTable | None

    def walk(self, bound: float | None = None) -> Iterator[Node]:
        generated = self.result.generated if self.marks else 0
        self.marks.append(Iteration(bound or 0, self.result.expanded, generated))
        return super().walk(bound)

    def expand(self, node: Node, best_first: bool = False) -> None:
        if self.table and self.table.is_repeat(
            node.state, node.g, len(self.marks), len(self._path)
        ):
            self.note("duplicate")
        else:
            super().expand(node, best_first)


def _run(request: Request) -> Result:
    """Run the loop on a stack that counts, checks and records."""
    problem, h, budget, extras = (
        request.problem,
        request.h.checked(),
        request.budget,
        request.extras,
    )
    # With an iteration on record, no message of the budget advises a switch to IDA*.
    result = Result(request.algorithm, problem, iterations=(Iteration(0, 0, 0),))
    if request.trace:
        result.trace = Trace(problem, request.algorithm, "depth_first", weight=request.weight)
    if extras.endgame:
        h = with_endgame(problem, h, extras.endgame, partial(budget.check, result))
    estimate = priority(h, request.weight)

    def f(node: Node) -> float:
        return estimate(node.state, node.g)

    stack = _IteratingStack(problem, result, budget, h, f)
    stack.marks = []
    stack.table = TranspositionTable(size) if (size := extras.transposition_table) else None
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
