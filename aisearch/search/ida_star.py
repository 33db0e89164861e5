"""Iterative-deepening A*."""

import math
from collections.abc import Callable
from functools import partial
from typing import Unpack

from aisearch.search.builtin import BuiltIn, DeepeningJob
from aisearch.search.endgame import with_endgame
from aisearch.search.heuristic import HeuristicLike, as_heuristic
from aisearch.search.monitor import Monitor, Options
from aisearch.search.problem import Node, Problem, cheaper
from aisearch.search.result import NO_PATH, Iteration, Result
from aisearch.search.stack import Stack
from aisearch.search.transpositions import MAX_ENTRIES, TranspositionTable
from aisearch.support.validation import non_negative, whole_number


def ida_star_loop(
    problem: Problem,
    stack: "Deepening",
    f: Callable[[Node], float],
) -> Node | None:
    """Search depth-first within a bound on f; then raise it as little as will help."""
    bound = f(stack.start)
    while bound < math.inf:
        stack.restart(bound)  # it now holds the start alone
        next_bound = math.inf
        while stack:
            node = stack.pop()
            if stack.is_repeat(node):
                continue
            if cheaper(bound, estimate := f(node)):
                next_bound = min(next_bound, estimate)  # cut off
            elif problem.is_goal(node.state):
                return node
            else:
                stack.extend(reversed(stack.children(node)))  # the first child on top
        bound = next_bound
    return None


def ida_star(
    problem: Problem,
    h: HeuristicLike = None,
    weight: float = 1.0,
    *,
    transposition_table: int = 0,
    endgame: int = 0,
    **options: Unpack[Options],
) -> Result:
    """In the memory of one path, the optimum if h is admissible; or at most W times it.

    Two options spend memory to save nodes: a `transposition_table` of so many states, and an
    `endgame` database of every state within so many moves (or that cost) of the goal.

    >>> from aisearch import SlidingPuzzle
    >>> result = ida_star(SlidingPuzzle("867/254/3_1"))
    >>> result.cost, [iteration.bound for iteration in result.iterations]
    (31, [21, 23, 25, 27, 29, 31])
    """
    weight = non_negative(weight, "weight")
    if weight == math.inf:
        raise ValueError("IDA* needs a finite weight. For an infinite one, use greedy.")
    name = "IDA*" if weight == 1 else f"WIDA* (W = {float(weight):g})"
    weight = 1 if weight == 1 else weight  # so that whole costs give whole bounds
    entries = _size(transposition_table, "transposition_table", "2**18")
    if entries > MAX_ENTRIES:
        raise ValueError(f"A transposition table has at most {MAX_ENTRIES:,} entries.")
    job = DeepeningJob(weight, entries, _size(endgame, "endgame", "16"), may_strengthen=h is None)
    if h is None and isinstance(problem, BuiltIn):
        h = problem.h_for_ida_star()

    def search(monitor: Monitor) -> None:
        h: Callable = monitor.h
        if job.endgame:
            h = with_endgame(problem, h, job.endgame, partial(monitor.budget.check, monitor.result))

        def f(node: Node) -> float:
            return node.g + weight * h(node.state) if weight else node.g

        monitor.record("depth_first", f, h, weight=weight)
        Deepening(monitor, entries).run(ida_star_loop, f)

    return Monitor(name, problem, as_heuristic(h, problem), **options).run(search, job)


class Deepening(Stack):
    """A stack that starts again and again. It counts each iteration, and consults the table."""

    def __init__(self, monitor: Monitor, entries: int = 0) -> None:
        super().__init__(monitor)
        self.table = TranspositionTable(entries) if entries else None
        self.totals: list[Iteration] = []  # the counts at the start of each iteration

    def run(self, loop: Callable, f: Callable[[Node], float]) -> None:
        monitor, result = self.monitor, self.monitor.result
        problem, timeout = monitor.problem, monitor.budget.timeout
        if isinstance(problem, BuiltIn) and not monitor.traced and problem.is_cut_off(timeout):
            result.reason = NO_PATH  # rather than try every path to find that out
            return
        try:
            result.set_path(loop(monitor, self, f))
        finally:
            ends = [*self.totals[1:], Iteration(0, result.expanded, result.generated)]
            result.iterations = tuple(
                Iteration(bound, end.expanded - expanded, end.generated - generated)
                for (bound, expanded, generated), end in zip(self.totals, ends, strict=False)
            )
        if result.solved:
            monitor.note("goal")

    def restart(self, bound: float) -> None:
        result, self.bound = self.monitor.result, bound
        self.totals.append(Iteration(bound, result.expanded, result.generated))
        result.generated -= len(self.totals) > 1  # the start counts only once, as Korf has it
        self.append(self.start)

    def children(self, node: Node) -> list[Node]:
        if self.table and self.table.is_repeat(node.state, node.g, len(self.totals), node.depth):
            self.monitor.note("duplicate")
            return []
        return super().children(node)


def _size(value: int, option: str, example: str) -> int:
    if value is True:
        raise ValueError(f"{option} takes a size, as in {option}={example}.")
    return whole_number(0 if value is None else value, option)
