"""Which priority, and which treatment of repeated states, would explain an order of expansion?"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from aisearch.exercises.graphs import Digraph


class Arrival(NamedTuple):
    """All that a priority, right or wrong, might use about a path to a state."""

    g: float
    h: float
    w: float
    step: float = 0  # the cost of the last edge
    depth: int = 0
    parent_h: float = 0
    h_sum: float = 0  # over the path's states


Priority = Callable[[Arrival], float]


def by_g(node: Arrival) -> float:
    return node.g


def by_h(node: Arrival) -> float:
    return node.h


def by_f(node: Arrival) -> float:
    return node.g + node.w * node.h


UNORDERED: list[tuple[str, Priority]] = [
    ("oldest state first", lambda n: n.depth),
    ("newest state first", lambda n: -n.depth),
]

# For each right priority, the wrong ones that students write.
WRONG_PRIORITIES: dict[Priority, list[tuple[str, Priority]]] = {
    by_g: [
        ("g not accumulated", lambda n: n.step),
        ("highest priority first", lambda n: -n.g),
        *UNORDERED,
    ],
    by_h: [
        ("h ignored", by_g),
        ("costs in greedy's priority", by_f),
        ("costs in greedy's priority", lambda n: n.step + n.h),
        ("the parent's h", lambda n: n.parent_h),
        ("h accumulated", lambda n: n.h_sum),
        ("highest priority first", lambda n: -n.h),
        *UNORDERED,
    ],
    by_f: [
        ("h ignored", by_g),
        ("g ignored", by_h),
        ("g not accumulated", lambda n: n.step + n.w * n.h),
        ("h accumulated into g", lambda n: n.g + n.w * n.h_sum),
        ("h accumulated into g", lambda n: n.g + n.h_sum + n.w * n.h),
        ("h accumulated into g", lambda n: n.g + n.w * (n.h_sum + n.h)),
        ("the parent's h", lambda n: n.g + n.w * n.parent_h),
        ("steps counted, not costs", lambda n: n.depth + n.w * n.h),
        ("weight applied to g", lambda n: n.w * n.g + n.h),
        ("weight has no effect", lambda n: n.g + n.h),
        ("highest priority first", lambda n: -by_f(n)),
        *UNORDERED,
    ],
}


@dataclass
class Replay:
    """How far an order kept to the rule, and the frontier's priorities at that point."""

    taken: list[str]
    frontier: dict[str, float]
    slip: str | None  # the first state that was taken out of turn

    @property
    def due(self) -> list[str]:
        """The states that may be taken next."""
        lowest = min(self.frontier.values(), default=0)
        return [state for state, value in self.frontier.items() if value == lowest]

    @property
    def complete(self) -> bool:
        return self.slip is None and "G" in self.due


def replay(
    graph: Digraph,
    order: Iterable[str],
    priority: Priority,
    cheaper_path: str = "reopen",
    deepening: bool = False,
) -> Replay:
    """Follow `order` for as long as each state has the lowest priority. Ties may go any way.

    A cheaper path to a known state may "reopen" it, be "ignored", or change its g but leave it
    "unmoved" in the frontier. With `deepening`, a node waits for the highest priority on its path,
    as it does in IDA*. Expanding a state again without need is harmless, and is passed over.
    """
    h = graph.h.get
    reached = {"S": Arrival(0, h("S", 0), graph.weight)}
    done = Replay([], {"S": priority(reached["S"])}, None)
    for state in order:
        if state not in done.due:
            if state in done.taken:
                continue
            done.slip = state
            break
        done.taken.append(state)
        node, level = reached[state], done.frontier.pop(state)
        for child, cost in graph.costs[state].items():
            known, estimate = child in reached, h(child, 0)
            if known and (cheaper_path == "ignored" or node.g + cost >= reached[child].g):
                continue
            reached[child] = Arrival(
                node.g + cost, estimate, node.w, cost, node.depth + 1, node.h, node.h_sum + estimate
            )
            if not known or cheaper_path == "reopen":
                value = priority(reached[child])
                done.frontier[child] = max(value, level) if deepening else value
    return done
