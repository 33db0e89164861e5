"""The rule of each search, the slips that students make in it, and searches that follow either."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from aisearch.exercises.graphs import Digraph
from aisearch.search.problem import Problem, State, cheaper


class Arrival(NamedTuple):
    """All that a priority, right or wrong, might use about a path."""

    path: tuple[State, ...]
    h: float
    w: float = 1
    g: float = 0
    step: float = 0  # the cost of the last edge
    parent_h: float = 0
    h_before: float = 0  # the sum over the path's earlier states

    def then(self, state: State, cost: float, h: float) -> "Arrival":
        path, h_before = (*self.path, state), self.h_before + self.h
        return Arrival(path, h, self.w, self.g + cost, cost, self.h, h_before)


Priority = Callable[[Arrival], float]


def _f(node: Arrival) -> float:
    return node.g + node.w * node.h


@dataclass(frozen=True)
class Rule:
    """How a search goes. The defaults are the right ones."""

    priority: Priority = _f
    better: Callable[[Arrival, Arrival], bool] | None = None  # else: by a lower priority
    requeues: bool = True  # does a better path move its state in the frontier?
    reopens: bool = True
    hasty: bool = False  # does it stop at the first goal that it generates?
    next_bound: Callable[[float, list[float]], float] = lambda bound, cut_off: min(cut_off)


RULES = {
    "uniform_cost": Rule(lambda n: n.g),
    "greedy": Rule(lambda n: n.h),
    "astar": Rule(),
    "weighted_astar": Rule(),
    "ida_star": Rule(),
}

_WRONG_F: list[tuple[str, Priority]] = [
    ("h ignored", lambda n: n.g),
    ("g ignored", lambda n: n.h),
    ("g not accumulated", lambda n: n.step + n.w * n.h),
    ("h accumulated into g", lambda n: _f(n) + n.w * n.h_before),
    ("the parent's h", lambda n: n.g + n.w * n.parent_h),
]
_STEPS: tuple[str, Priority] = ("steps counted, not costs", lambda n: len(n.path) - 1 + n.w * n.h)
_LAGGING: tuple[str, Priority] = ("the parent's g", lambda n: _f(n) - n.step)
_WRONG_PRIORITIES: dict[str, list[tuple[str, Priority]]] = {
    "uniform_cost": [("g not accumulated", lambda n: n.step)],
    "greedy": [
        ("h ignored", lambda n: n.g),
        ("costs in greedy's priority", _f),
        ("costs in greedy's priority", lambda n: n.step + n.h),
        ("h accumulated", lambda n: n.h_before + n.h),
    ],
    "astar": [*_WRONG_F, _STEPS],
    "weighted_astar": [
        *_WRONG_F,
        _STEPS,
        ("weight applied to g", lambda n: n.w * n.g + n.h),
        ("weight has no effect", lambda n: n.g + n.h),
    ],
    "ida_star": [slip for slip in _WRONG_F if slip[0] != "g ignored"],
}
_CODED_PRIORITIES: dict[str, list[tuple[str, Priority]]] = {
    "uniform_cost": [_LAGGING],
    "greedy": [("the parent's h", lambda n: n.parent_h)],
    "astar": [
        _LAGGING,
        ("h accumulated into g", lambda n: _f(n) + n.h_before + n.h),
        ("h accumulated into g", lambda n: _f(n) + n.w * (n.h_before + n.h)),
    ],
}
IGNORED = "cheaper path to a frontier state ignored"
VISITED = "a global visited set in IDA*"
NEXT_BOUND = "wrong next bound in IDA*"


def paper_slips(search: str) -> list[tuple[str, Rule]]:
    """The slips of someone who traces this search by hand."""
    rule = RULES[search]
    slips = [(name, Rule(priority)) for name, priority in _WRONG_PRIORITIES[search]]
    if search == "ida_star":
        return [
            *slips,
            (NEXT_BOUND, Rule(next_bound=lambda bound, cut_off: max(cut_off))),
            (NEXT_BOUND, Rule(next_bound=lambda bound, cut_off: bound + 1)),
            (VISITED, Rule(reopens=False)),
            ("goal tested before the bound", Rule(hasty=True)),
        ]
    deepest = Rule(lambda n: rule.priority(n) - 10**6 * len(n.path), lambda new, old: False)
    slips.append(("newest state first", deepest))
    if search != "greedy":
        slips.append((IGNORED, replace(rule, better=lambda new, old: False)))
        slips.append(("goal tested on generation", replace(rule, hasty=True)))
    return slips


def coded_priorities(search: str) -> list[tuple[str, Priority]]:
    """The wrong priorities in students' code. Of two that fit, the first is the likelier."""
    return [
        *_WRONG_PRIORITIES[search],
        *_CODED_PRIORITIES.get(search, [*_CODED_PRIORITIES["astar"], _STEPS]),
        ("highest priority first", lambda n: -RULES[search].priority(n)),
        ("oldest state first", lambda n: len(n.path)),
        ("newest state first", lambda n: -len(n.path)),
    ]


class Imitation:
    """A best-first search under a rule, which lets its caller settle the ties."""

    def __init__(self, problem: Problem | Digraph, h: Any, rule: Rule, weight: float = 1) -> None:
        self.problem, self.h, self.rule = problem, h, rule
        start = Arrival((problem.initial,), h(problem.initial), weight)
        self.reached = {problem.initial: start}
        self.frontier = {problem.initial: rule.priority(start)}
        self.taken: list[State] = []
        self.slip: State | None = None  # the first state that `follow` met out of turn

    @classmethod
    def on(cls, graph: Digraph, rule: Rule) -> "Imitation":
        return cls(graph, graph.estimate, rule, graph.weight)

    @property
    def due(self) -> list[State]:
        """The states that may be taken next."""
        if self.rule.hasty and (goals := list(filter(self.problem.is_goal, self.frontier))):
            return goals
        lowest = min(self.frontier.values(), default=0)
        return [state for state, value in self.frontier.items() if not cheaper(lowest, value)]

    @property
    def complete(self) -> bool:
        return self.slip is None and any(map(self.problem.is_goal, self.due))

    def take(self, state: State, deepening: bool = False) -> None:
        """With `deepening`, a node waits for the highest priority on its path, as in IDA*."""
        rule, node, level = self.rule, self.reached[state], self.frontier.pop(state)
        self.taken.append(state)
        for _, child, cost in self.problem.successors(state):
            new, old = node.then(child, cost, self.h(child)), self.reached.get(child)
            value = max(rule.priority(new), level if deepening else -math.inf)
            if old is not None:
                lower = cheaper(rule.priority(new), rule.priority(old))
                better = rule.better(new, old) if rule.better else lower
                if not better or not (rule.reopens or child in self.frontier):
                    continue
            self.reached[child] = new
            if old is None or rule.requeues:
                self.frontier[child] = value

    def follow(self, order: Iterable[State], deepening: bool = False) -> "Imitation":
        """Take these states while each is due. Needlessly expanding one again is passed over."""
        for state in order:
            if state in self.frontier and state in self.due:
                self.take(state, deepening)
            elif state not in self.taken:
                self.slip = state
                break
        return self

    def finish(self) -> list[State] | None:
        """Go on to a goal, the longest waiting first, and return its path."""
        while self.frontier and not self.problem.is_goal(self.due[0]):
            self.take(self.due[0])
        return list(self.reached[self.due[0]].path) if self.frontier else None


class Contour(NamedTuple):
    """One iteration of IDA*."""

    bound: float
    entered: list[State]  # expanded or cut off
    expanded: list[State]
    path: list[State] | None


def contours(
    problem: Problem | Digraph, h: Any, rule: Rule, first_bound: float = 0
) -> Iterator[Contour]:
    """The iterations of IDA* under a rule."""
    start = Arrival((problem.initial,), h(problem.initial))
    bound = max(first_bound, rule.priority(start))
    while True:
        stack, cut_off, contour = [start], [], Contour(bound, [], [], None)
        while stack:
            node = stack.pop()
            state, is_beyond = node.path[-1], cheaper(bound, rule.priority(node))
            contour.entered.append(state)
            if (rule.hasty or not is_beyond) and problem.is_goal(state):
                yield contour._replace(path=list(node.path))
                return
            if is_beyond:
                cut_off.append(rule.priority(node))
            elif rule.reopens or state not in contour.expanded:
                contour.expanded.append(state)
                moves = [move for move in problem.successors(state) if move[1] not in node.path]
                stack += [node.then(child, cost, h(child)) for _, child, cost in reversed(moves)]
        yield contour
        if not cut_off or min(cut_off) == math.inf:
            return
        bound = rule.next_bound(bound, cut_off)
