"""Uniform cost, greedy, A* and weighted A*: one loop, and four priorities."""

from math import inf
from typing import Any, Unpack

from aisearch.search.builtin import BestFirstJob
from aisearch.search.frontier import (
    FirstPathStands,
    Frontier,
    NeverReopen,
    Priority,
    RememberNothing,
    priority,
)
from aisearch.search.heuristic import ZERO, Heuristic, HeuristicLike, as_heuristic
from aisearch.search.monitor import Monitor, Options
from aisearch.search.problem import Node, Problem, State, cheaper
from aisearch.search.result import Result
from aisearch.search.trace import TIE_SIGNS
from aisearch.support.validation import any_number, non_negative, one_of
from aisearch.support.wording import brief


def best_first_loop(
    problem: Problem, frontier: Frontier, reached: dict[State, float]
) -> Node | None:
    """Expand the frontier's node with the lowest f, until that node is a goal."""
    frontier.add(Node(problem.initial))
    reached[problem.initial] = 0
    while frontier:
        node = frontier.take()
        if problem.is_goal(node.state):
            return node
        for action, state, cost in problem.successors(node.state):
            g = node.g + cost
            if state not in reached or cheaper(g, reached[state]):
                reached[state] = g
                frontier.add(Node(state, g, node, action))
    return None


class Policy(Options, total=False):
    tie_break: str  # among equal f: "high_g" (the default), "low_g" or "fifo"
    duplicates: str  # a state met again: "reopen", "skip" (never re-expand), "first" or "tree"
    goal_test: str  # on "expansion", or on "generation" to show that mistake


def uniform_cost(problem: Problem, **options: Unpack[Policy]) -> Result:
    """Dijkstra's algorithm, stopped at a goal. The path is optimal."""
    return best_first_search("Uniform cost", problem, lambda state, g: g, ZERO, 0, **options)


def greedy(problem: Problem, h: HeuristicLike = None, **options: Unpack[Policy]) -> Result:
    """Often quick, but the path can cost anything."""
    h = as_heuristic(h, problem)
    return best_first_search("Greedy", problem, lambda state, g: h(state), h, inf, **options)


def astar(problem: Problem, h: HeuristicLike = None, **options: Unpack[Policy]) -> Result:
    """The path is optimal if h is admissible."""
    h = as_heuristic(h, problem)
    return best_first_search("A*", problem, lambda state, g: g + h(state), h, 1, **options)


def weighted_astar(
    problem: Problem,
    h: HeuristicLike = None,
    weight: float = 2.0,
    **options: Unpack[Policy],
) -> Result:
    """If h is admissible, the path costs at most max(1, W) times the optimum."""
    h, weight = as_heuristic(h, problem), non_negative(weight, "weight")
    name = f"Weighted A* (W = {float(weight):g})"
    if weight in (0, inf):  # uniform cost and greedy, where 0 × ∞ must not arise
        return best_first_search(name, problem, priority(h, weight), h, weight, **options)
    return best_first_search(
        name, problem, lambda state, g: g + weight * h(state), h, weight, **options
    )


def best_first(problem: Problem, f: Priority, **options: Unpack[Policy]) -> Result:
    """Search in the order of any priority `f(state, g)`, lowest first."""
    if not callable(f):
        raise ValueError(f"f is {brief(f)}; it must be a function f(state, g).")

    def checked_f(state: State, g: float) -> float:
        return any_number(f(state, g), "The priority f", state)

    return best_first_search("Best-first", problem, checked_f, **options)


def best_first_search(
    algorithm: str,
    problem: Problem,
    f: Priority,
    h: Heuristic = ZERO,
    weight: float | None = None,
    /,
    *,
    tie_break: str = "high_g",
    duplicates: str | None = None,
    goal_test: str = "expansion",
    **options: Any,
) -> Result:
    """Run the loop under a monitor. If f is g + weight × h, traces and kernels are told so."""
    if duplicates is None:
        # With a consistent h, weighted A* keeps its bound without reopening.
        never = weight is not None and (weight == inf or (weight > 1 and h.consistent))
        duplicates = "skip" if never else "reopen"
    one_of(tie_break, TIE_SIGNS, "tie_break")
    one_of(duplicates, ("reopen", "skip", "first", "tree"), "duplicates")
    hasty = one_of(goal_test, ("expansion", "generation"), "goal_test") == "generation"

    def goals_first(state: State, g: float) -> float:
        return -inf if problem.is_goal(state) else f(state, g)

    def search(monitor: Monitor) -> None:
        frontier = Frontier(goals_first if hasty else f, tie_break, tree=duplicates == "tree")
        reached = {
            "reopen": {},
            "skip": NeverReopen(frontier),
            "first": FirstPathStands(),
            "tree": RememberNothing(),
        }[duplicates]
        rules = {"tie_break": tie_break, "duplicates": duplicates, "goal_test": goal_test}
        monitor.record("best_first", lambda node: f(node.state, node.g), weight=weight, **rules)
        monitor.run_best_first(best_first_loop, frontier, reached, duplicates)

    usual = weight is not None and duplicates in ("reopen", "skip") and not hasty
    job = BestFirstJob(weight, tie_break, duplicates) if usual else None  # type: ignore[arg-type]
    return Monitor(algorithm, problem, h, **options).run(search, job)
