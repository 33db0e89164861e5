"""Uniform cost, greedy, A* and weighted A*: one loop, and four priorities."""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, Unpack

from aisearch.search.budget import Budget, Limits
from aisearch.search.frontier import Frontier, Priority, RecordingFrontier
from aisearch.search.heuristic import ZERO, HeuristicLike, as_heuristic
from aisearch.search.optimisation import checked_value
from aisearch.search.problem import Node, Problem, State, Successor, cheaper
from aisearch.search.request import Request
from aisearch.search.result import Result
from aisearch.search.successors import checked_successors
from aisearch.search.trace import TIE_SIGNS, Trace
from aisearch.search.validation import non_negative, one_of, require_hashable, require_problem
from aisearch.search.wording import brief


def best_first_loop(
    problem: Problem, frontier: Frontier, reached: dict[State, Node], duplicates: str
) -> Node | None:
    """Expand the frontier's node with the lowest f, until that node is a goal."""
    reached[problem.initial] = start = Node(problem.initial)
    frontier.put(start)
    while frontier:
        node = frontier.take()
        if problem.is_goal(node.state):
            return node
        for action, state, cost in problem.successors(node.state):
            g = node.g + cost
            old = reached.get(state)
            if old is not None and duplicates != "tree":
                if not cheaper(g, old.g):
                    continue  # we know a path that is as good
                if old in frontier:
                    frontier.remove(old)  # the cheaper path takes its place
                elif duplicates == "skip":
                    continue  # it was expanded, and we do not reopen
            reached[state] = child = Node(state, g, node, action)
            frontier.put(child)
    return None


class Options(Limits, total=False):
    """The keyword options of every best-first search."""

    tie_break: str  # among equal f: "high_g" (the default), "low_g" or "fifo"
    duplicates: str  # a state met again: "reopen", "skip" (never re-expand) or "tree"
    goal_test: str  # on "expansion", or on "generation" to show that mistake
    trace: bool


def uniform_cost(problem: Problem, **options: Unpack[Options]) -> Result:
    """f = g. The path is optimal."""
    return _search("Uniform cost", problem, ZERO, 0, **options)


def greedy(problem: Problem, h: HeuristicLike = None, **options: Unpack[Options]) -> Result:
    """f = h. Often quick, but the path can cost anything."""
    return _search("Greedy", problem, h, math.inf, **options)


def astar(problem: Problem, h: HeuristicLike = None, **options: Unpack[Options]) -> Result:
    """f = g + h. The path is optimal if h is admissible.

    >>> from aisearch import examples
    >>> astar(examples.romania())
    A*
      path: Arad → Sibiu → Rimnicu Vilcea → Pitesti → Bucharest
      cost: 418
      nodes: 5 expanded, 16 generated
    """
    return _search("A*", problem, h, 1, **options)


def weighted_astar(
    problem: Problem, h: HeuristicLike = None, weight: float = 2.0, **options: Unpack[Options]
) -> Result:
    """f = g + W × h. If h is admissible, the path costs at most max(1, W) times the optimum.

    W = 0 is uniform cost and W = `math.inf` is greedy.
    """
    weight = non_negative(weight, "weight")
    name = f"Weighted A* (W = {float(weight):g})"
    return _search(name, problem, h, weight, **options)


def best_first(problem: Problem, f: Priority, **options: Unpack[Options]) -> Result:
    """Search in the order of any priority `f(state, g)`, lowest first."""
    if not callable(f):
        raise ValueError(f"f is {brief(f)}; it must be a function f(state, g).")

    def checked_f(state: State, g: float) -> float:
        return checked_value(f(state, g), state, "The priority f of")

    return _checked_search("Best-first", problem, ZERO, 1, checked_f, **options)


def priority(h: Callable[[State], float], weight: float) -> Priority:
    """f(state, g) = g + weight × h(state), with its limits at both ends."""
    if weight == 0:
        return lambda state, g: g
    if weight == math.inf:
        return lambda state, g: h(state)
    if weight == 1:
        return lambda state, g: g + h(state)
    return lambda state, g: g + weight * h(state)


def _search(
    algorithm: str, problem: Any, h: HeuristicLike, weight: float, /, **options: Any
) -> Result:
    if h is None and weight == 1 and not options and hasattr(type(problem), "quick_astar"):
        result = problem.quick_astar(algorithm)
        if result is not None:
            return result
    return _checked_search(algorithm, problem, h, weight, **options)


def _checked_search(
    algorithm: str,
    problem: Problem,
    h: HeuristicLike,
    weight: float,
    own_f: Priority | None = None,
    /,
    *,
    tie_break: str = "high_g",
    duplicates: str | None = None,
    goal_test: str = "expansion",
    trace: bool = False,
    **limits: Unpack[Limits],
) -> Result:
    require_problem(problem)
    h = as_heuristic(h, problem)
    if duplicates is None:
        # With a consistent h, weighted A* keeps its bound without reopening.
        duplicates = "skip" if weight == math.inf or (weight > 1 and h.consistent) else "reopen"
    request = Request(
        "best_first",
        algorithm,
        problem,
        h,
        weight,
        Budget(problem.initial, **limits),
        trace,
        _run_loop,
        one_of(tie_break, TIE_SIGNS, "tie_break"),
        one_of(duplicates, ("reopen", "skip", "tree"), "duplicates"),
        one_of(goal_test, ("expansion", "generation"), "goal_test"),
        own_f,
    )
    return request.run(compiled=own_f is None and duplicates != "tree" and goal_test == "expansion")


def _run_loop(request: Request) -> Result:
    """Run the loop on a stand-in for the problem that counts, checks and records."""
    problem, budget = request.problem, request.budget
    result = Result(request.algorithm, problem, generated=1, duplicates=request.duplicates)
    frontier = _frontier_for(request, result)
    recorder = frontier if isinstance(frontier, RecordingFrontier) else None
    reached: dict[State, Node] = {}
    produce = checked_successors(problem)
    successors: list[Successor] = []

    def watched_successors(state: State) -> list[Successor]:
        nonlocal successors
        if len(frontier) >= result.max_frontier:
            result.max_frontier = len(frontier) + 1  # with the node just taken
        budget.check(result, frontier.arrivals if recorder is None else result.generated)
        successors = produce(state)
        result.expanded += 1
        result.generated += len(successors)
        if recorder is not None:
            recorder.note_expansion(successors)
        return successors

    watched = SimpleNamespace(
        initial=problem.initial, is_goal=problem.is_goal, successors=watched_successors
    )
    goal: Any = True  # until the loop ends, a node is in hand
    try:
        goal = best_first_loop(watched, frontier, reached, request.duplicates)
    except TypeError:
        for _, state, _ in successors:
            require_hashable(state)
        raise
    finally:
        held = len(frontier) + (goal is not None)
        result.max_frontier = max(result.max_frontier, held)
        if request.duplicates == "reopen":
            result.reopened = result.expanded + held - len(reached)
    if recorder is not None and goal is not None:
        recorder.note_goal()
    result.set_path(goal)
    return result


def _frontier_for(request: Request, result: Result) -> Frontier:
    h, is_goal = request.h.checked(), request.problem.is_goal
    f = request.extras or priority(h, request.weight)

    def goals_first(state: State, g: float) -> float:
        return -math.inf if is_goal(state) else f(state, g)

    order = goals_first if request.goal_test == "generation" else f
    if not request.trace:
        return Frontier(order, request.tie_break)
    result.trace = Trace(
        request.problem,
        request.algorithm,
        "best_first",
        weight=None if request.extras else request.weight,
        tie_break=request.tie_break,
        duplicates=request.duplicates,
        goal_test=request.goal_test,
    )
    return RecordingFrontier(order, result.trace, f, h)
