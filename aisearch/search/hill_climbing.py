"""Hill climbing: always step to the best neighbour, and keep no frontier."""

import math
import random
from collections.abc import Callable
from typing import Any, Unpack

from aisearch.search.heuristic import ZERO, HeuristicLike, as_heuristic
from aisearch.search.monitor import Monitor, Options
from aisearch.search.optimisation import Landscape, Neighbourhood
from aisearch.search.problem import Node, Problem, rounded
from aisearch.search.result import Result
from aisearch.support.validation import whole_number
from aisearch.support.wording import label

LONGEST_WALK = 50


def hill_climbing_loop(
    node: Node, neighbours: Callable[[Node], list[Node]], value: Callable[[Node], float]
) -> Node:
    """Move to the neighbour with the lowest value, until none is lower than here."""
    while True:
        best = min(neighbours(node), key=value, default=node)
        if value(best) >= value(node):
            return node
        node = best


def hill_climbing(
    problem: Problem | Landscape,
    h: HeuristicLike = None,
    restarts: int = 0,
    seed: int | None = None,
    **options: Unpack[Options],
) -> Result:
    """Descend h towards a goal, or the value of a `Landscape` towards a local minimum.

    `state` and `value` tell where the best climb ended, even if it got stuck. A `Landscape`
    restarts from a random state. A path must begin at the start, so there a restart begins with
    a random walk, and the first climb that reaches a goal ends the search.
    """
    restarts = whole_number(restarts, "restarts")
    rng = random.Random(None if seed is None else whole_number(seed, "seed"))
    wants_state = hasattr(problem, "neighbours") and hasattr(problem, "value")
    paths: Any = Neighbourhood(problem, h) if wants_state else problem
    h = ZERO if wants_state else as_heuristic(h, problem)
    value = paths.value if wants_state else h
    monitor = Monitor("Hill climbing", paths, h, **options)
    result = monitor.result
    if wants_state:
        result.problem, paths.on_each = problem, lambda count: monitor.budget.check(result, count)

    def f(node: Node) -> float:
        """A goal beats any other state, even one where h is zero."""
        monitor.budget.check_time(result)
        return -math.inf if paths.is_goal(node.state) else rounded(value(node.state))

    def neighbours(node: Node) -> list[Node]:
        if paths.is_goal(node.state):
            return []
        children = monitor.children(node, stored=node.depth + 1)
        monitor.met("expand", node, children, held=1)
        return children

    def search(monitor: Monitor) -> None:
        monitor.record("climbing", lambda node: value(node.state), value)
        for attempt in range(restarts + 1):
            start = Node(paths.initial)
            if attempt:
                start = Node(paths.random_state(rng)) if wants_state else _walk(monitor, rng)
            monitor.met("start", start, [start], held=1)
            end = hill_climbing_loop(start, neighbours, f)
            arrived = paths.is_goal(end.state)
            monitor.met("goal" if arrived else "stuck", end, [], held=1)
            if arrived or result.value is None or value(end.state) < result.value:
                result.state, result.value = end.state, value(end.state)
            if arrived:
                return result.set_path(end)
        if wants_state:
            result.solved, result.cost = True, result.value or 0
        else:
            result.reason = f"Stuck at {label(problem, result.state)}: no neighbour has a lower h."

    return monitor.run(search)


def _walk(monitor: Monitor, rng: random.Random) -> Node:
    """Some random steps from the start, none to a state that was passed before."""
    node = Node(monitor.initial)
    for _ in range(rng.randint(1, LONGEST_WALK)):
        children = [] if monitor.is_goal(node.state) else monitor.children(node, node.depth + 1)
        monitor.result.generated += len(children)
        walked = {earlier.state for earlier in node.lineage()}
        if not (onward := [child for child in children if child.state not in walked]):
            break
        node = rng.choice(onward)
    return node
