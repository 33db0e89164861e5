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
    """How a search goes. The defaults are A*'s, and a rule with a name is that slip."""

    name: str = ""
    priority: Priority = _f
    better: Callable[[Arrival, Arrival], bool] | None = None  # else: by a lower priority
    requeues: bool = True  # does a better path move its state in the frontier?
    reopens: bool = True
    hasty: bool = False  # does it stop at the first goal that it generates?
    next_bound: Callable[[float, list[float]], float] = lambda bound, cut_off: min(cut_off)

    def made_in(self, search: str) -> "Rule":
        """This slip, in a search whose priority is right."""
        return replace(self, priority=RULES[search].priority)


RULES = dict.fromkeys(("astar", "weighted_astar", "ida_star"), Rule())
RULES |= {"uniform_cost": Rule("", lambda n: n.g), "greedy": Rule("", lambda n: n.h)}

NO_H, NO_G = Rule("h ignored", lambda n: n.g), Rule("g ignored", lambda n: n.h)
LAST_EDGE = Rule("g not accumulated", lambda n: n.step + n.w * n.h)
PILED_UP = Rule("h accumulated into g", lambda n: _f(n) + n.w * n.h_before)
PARENTS_H = Rule("the parent's h", lambda n: n.g + n.w * n.parent_h)
STEPS = Rule("steps counted, not costs", lambda n: len(n.path) - 1 + n.w * n.h)
LAGGING = Rule("the parent's g", lambda n: _f(n) - n.step)
FIRST_STANDS = Rule("cheaper path to a frontier state ignored", better=lambda new, old: False)
NEVER_REOPENS = Rule("no reopening", reopens=False)
HASTY = Rule("goal tested on generation", hasty=True)
GOAL_FIRST = Rule("goal tested before the bound", hasty=True)
VISITED = Rule("a global visited set in IDA*", reopens=False)
NEXT_BOUND, NEWEST_FIRST = "wrong next bound in IDA*", "newest state first"
LEAPING = Rule(NEXT_BOUND, next_bound=lambda bound, cut_off: max(cut_off))
CREEPING = Rule(NEXT_BOUND, next_bound=lambda bound, cut_off: bound + 1)

# Of two that fit, the first is the likelier.
_WRONG_F = [NO_H, NO_G, LAST_EDGE, PILED_UP, PARENTS_H, STEPS]
_WRONG_PRIORITIES = {
    "uniform_cost": [Rule(LAST_EDGE.name, lambda n: n.step)],
    "greedy": [
        NO_H,
        Rule("costs in greedy's priority", _f),
        Rule("costs in greedy's priority", LAST_EDGE.priority),
        Rule("h accumulated", lambda n: n.h_before + n.h),
    ],
    "astar": _WRONG_F,
    "weighted_astar": [
        *_WRONG_F,
        Rule("weight applied to g", lambda n: n.w * n.g + n.h),
        Rule("weight has no effect", lambda n: n.g + n.h),
    ],
    "ida_star": [NO_H, LAST_EDGE, PILED_UP, PARENTS_H],
}
WRONG_REPEATS = [
    Rule("stale parent pointers"),
    NEVER_REOPENS,
    FIRST_STANDS,
    Rule(FIRST_STANDS.name, requeues=False),
    Rule("f compared with g", better=lambda new, old: new.g + new.h < old.g),
]


def paper_slips(search: str) -> list[Rule]:
    """The slips of someone who traces this search by hand."""
    right, slips = RULES[search].priority, _WRONG_PRIORITIES[search]
    if search == "ida_star":
        return [*slips, LEAPING, CREEPING, VISITED, GOAL_FIRST]
    deepest = Rule(NEWEST_FIRST, lambda n: right(n) - 1e6 * len(n.path), FIRST_STANDS.better)
    with_costs = [] if search == "greedy" else [FIRST_STANDS, HASTY]
    return [*slips, deepest, *(slip.made_in(search) for slip in with_costs)]


def coded_priorities(search: str) -> list[Rule]:
    """The wrong priorities in students' code."""
    if search == "greedy":
        slips = [Rule(PARENTS_H.name, lambda n: n.parent_h)]
    else:  # where h is zero, those that misuse it are right and so explain nothing
        slips = [
            LAGGING,
            Rule(PILED_UP.name, lambda n: _f(n) + n.h_before + n.h),
            Rule(PILED_UP.name, lambda n: _f(n) + n.w * (n.h_before + n.h)),
            *[STEPS, NO_G] * (search == "ida_star"),
        ]
    if search != "ida_star":  # it is depth-first within its bound, right or wrong
        slips.append(Rule("highest priority first", lambda n: -RULES[search].priority(n)))
        slips.append(Rule("oldest state first", lambda n: len(n.path)))
        slips.append(Rule(NEWEST_FIRST, lambda n: -len(n.path)))
    return _WRONG_PRIORITIES[search] + slips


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
        """With `deepening`, as in IDA*, a node waits for its path's highest f, and for h(start)."""
        rule, node, level = self.rule, self.reached[state], self.frontier.pop(state)
        self.taken.append(state)
        floor = max(level, self.h(self.problem.initial)) if deepening else -math.inf
        for _, child, cost in self.problem.successors(state):
            new, old = node.then(child, cost, self.h(child)), self.reached.get(child)
            value = max(rule.priority(new), floor)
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
