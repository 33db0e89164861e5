"""Where two searches first part for a reason other than a tie.

After a tie, two right searches may never meet again. So their orders are not compared: the choices
of one are held against the rule of the other.
"""

import heapq
import math
from collections.abc import Callable
from itertools import count, zip_longest
from typing import NamedTuple

from aisearch.search.frontier import priority
from aisearch.search.heuristic import ZERO
from aisearch.search.problem import Node, State, cheaper
from aisearch.search.result import Result
from aisearch.search.trace import TraceNode
from aisearch.support.wording import label, number_text
from aisearch.views.steps.narration import priority_text
from aisearch.views.steps.replay import trace_of
from aisearch.watching.tracing import WatchedTrace, first_jump

NEWS = {
    "better": " The cheaper path to {0}, from {1}, came after the first one.",
    "reopened": " {0} was expanded before, but the path from {1} is cheaper, so it is reopened.",
}


class Parting(NamedTuple):
    expansion: int  # counted from 1; one past the last, if it is the end that differs
    why: str
    ruler: Result | None = None  # the search that would have taken another state first
    turn: int | None = None  # its own expansion of that state, if it ever came to it


def first_parting(result: Result, other: Result) -> Parting | None:
    """The first thing that one search does and the other never would, however its ties fell.

    >>> from aisearch import astar, examples, greedy
    >>> romania = examples.romania()
    >>> first_parting(greedy(romania, trace=True), astar(romania, trace=True)).expansion
    3
    """
    if len({trace_of(each).steps[0].node.state for each in (result, other)}) > 1:
        raise ValueError("The two searches begin at different states. Run both on one problem.")
    pairs = [(result, other), (other, result)]
    checks = [(check, _Referee(one, ruler)) for one, ruler in pairs if (check := _rule(ruler))]
    if checks:
        return next(filter(None, (check(referee) for check, referee in checks)), None)
    orders = ([label(r.problem, state) for state in trace_of(r).order] for r in (result, other))
    for number, names in enumerate(zip_longest(*orders), 1):
        if names[0] != names[1]:
            one, two = ("stops" if name is None else f"expands {name}" for name in names)
            doubt = "Their priorities are not known, so this may be a tie."
            return Parting(number, f"{result.algorithm} {one}; {other.algorithm} {two}. {doubt}")
    return None


def _rule(result: Result) -> Callable[["_Referee"], Parting | None] | None:
    trace = trace_of(result)
    if hasattr(result.problem, "branch") and trace.style == "depth_first":
        return _Referee.bounding
    if trace.weight is not None and result.iterations:
        return _Referee.deepening
    return _Referee.best_first if trace.weight is not None and trace.style == "best_first" else None


class _Referee:
    """Makes the choices of `result` again, and keeps the frontier that `ruler` would then have."""

    def __init__(self, result: Result, ruler: Result) -> None:
        self.result, self.ruler, self.problem = result, ruler, ruler.problem
        self.trace, self.rule = trace_of(result), trace_of(ruler)
        self.order, self.who = self.trace.order, result.algorithm
        self.end, self.fault = len(self.order) + 1, getattr(self.trace, "fault", "")
        self.model = WatchedTrace(self.problem, self.who, {})
        self.h = self.rule.h or ZERO
        self.priority = priority(self.h, self.rule.weight or 0)

    def best_first(self) -> Parting | None:
        model, tickets, repeats = self.model, count(), []
        waiting: list[tuple[float, int, TraceNode]] = []
        model.start(self.problem.initial)
        for number, state in enumerate([*self.order, *self.result.path[-1:]], 1):
            for child in model.steps[-1].generated:
                heapq.heappush(waiting, (self.f(child), next(tickets), child))
            while waiting and not self.waits(waiting[0][2]):
                heapq.heappop(waiting)
            if (node := model.cheapest.get(state)) is None:
                return self.unreached(number, state)
            if node.left is not None and number < self.end:
                again = f"{self.who} expands {self.name(node)} again, by no cheaper path."
                repeats.append(Parting(number, f"{again} {self.ruler.algorithm} drops it."))
                if not isinstance(self.trace, WatchedTrace) and self.rule.duplicates != "tree":
                    return repeats[0]
            elif waiting and cheaper(waiting[0][0], self.f(node)):
                deed = "expands" if number < self.end else "stops at"
                return self.overdue(number, f"{self.who} {deed} {self.priced(node)}.", "first")
            if number < len(self.order) and self.problem.is_goal(state):
                stop = f"{self.ruler.algorithm} stops there"
                return Parting(
                    number, f"{self.who} goes on past a goal, {self.name(node)}. {stop}."
                )
            model.expand(state, self.problem.successors(state))
        if not self.result:
            # A right search may repeat itself now and then, but it ends.
            return repeats[0] if self.fault and 2 * len(repeats) > self.end else self.unfinished()
        goal = model.cheapest[self.result.path[-1]]
        if self.rule.weight != math.inf and cheaper(goal.g, self.result.cost):
            return Parting(
                self.end,
                f"{self.who} returns a path of cost {number_text(self.result.cost)}, though it had "
                f"been shown one of cost {number_text(goal.g)}. Is a state's parent replaced "
                "when a cheaper path to it turns up?",
            )
        return None

    def deepening(self) -> Parting | None:
        """Within an iteration, the children of a state may be tried in any order."""
        model, start, successors = self.model, self.problem.initial, self.problem.successors
        bounds = [iteration.bound for iteration in self.ruler.iterations]
        jump, bound, idle = first_jump(self.order, successors, start), bounds[0], 0
        before: set[State] = set()
        model.start(start)
        for number, state in enumerate(self.order, 1):
            if state == start and number > 1:
                expanded = {s for s, node in model.cheapest.items() if node.left is not None}
                due = min(self.waiting(), key=self.f, default=None)
                if due is None:
                    return Parting(number, f"{self.who} begins again, though no state is left.")
                if cheaper(bound, self.f(due)):
                    # Some bounds admit only a costlier path to an old state.
                    idle = sum(cheaper(bound, b) and cheaper(b, self.f(due)) for b in bounds)
                    bound, before = self.f(due), expanded
                elif (idle := idle - 1) < 0 or expanded != before:
                    within = f"within its bound of {number_text(bound)}"
                    return self.overdue(number, f"{self.who} is back at the start.", within)
                model.start(start)
            if (node := model.cheapest.get(state)) is None:
                return self.unreached(number, state)
            if cheaper(bound, self.f(node)):
                return self.beyond(number, "expands", node, bound)
            if jump == number - 1:
                words = f"{self.who} jumps to {self.name(node)}, in a branch that it had left."
                return Parting(number, f"{words} {self.ruler.algorithm} goes depth-first.")
            model.expand(state, successors(state))
        if not self.result:
            return self.unfinished()
        goal = Node(self.result.path[-1], self.result.cost)
        return (
            self.beyond(self.end, "stops at", goal, bound) if cheaper(bound, self.f(goal)) else None
        )

    def bounding(self) -> Parting | None:
        """Branches may be tried in any order, and pruned when they are made or when taken up."""
        problem, model, best = self.problem, self.model, math.inf
        to_beat: dict[State, float] = {}  # the best value, when a state was made
        for number, state in enumerate(self.order, 1):
            if (bound := problem.lower_bound(state)) > to_beat.get(state, math.inf):
                return Parting(
                    number,
                    f"{self.who} branches at {label(problem, state)}. Its lower bound is {bound}, "
                    f"and a value of {to_beat[state]} had been reached, so it can be pruned.",
                )
            children = problem.branch(state)
            to_beat |= dict.fromkeys(children, best)
            best = min([best, *map(problem.value, filter(problem.is_complete, children))])
            model.expand(state, [(None, child, 0) for child in children])
        if not self.result:
            return Parting(self.end, self.result.reason)
        if not (self.ruler and self.ruler.cost < self.result.cost):
            return None
        why = f"{self.who} returns a value of {self.result.value}"
        if best < self.result.cost:
            return Parting(self.end, f"{why}, though it had reached a state of value {best}.")
        if node := min(self.waiting(), key=lambda n: problem.lower_bound(n.state), default=None):
            bound = problem.lower_bound(node.state)
            why += f", but never branched at {self.name(node)}, whose lower bound is only {bound}"
        return Parting(self.end, f"{why}. The best value is {self.ruler.value}.")

    def unfinished(self) -> Parting | None:
        """The search did no wrong until it ended, with no solution."""
        if self.fault:
            return Parting(self.end, self.result.reason)
        if not (self.waiting() and self.ruler):
            return None
        return self.overdue(self.end, self.result.reason, "next")

    def unreached(self, number: int, state: State) -> Parting:
        name = label(self.problem, state)
        return Parting(number, f"{self.who} takes {name}, to which no expansion has led.")

    def beyond(self, number: int, deed: str, node: Node, bound: float) -> Parting:
        rule = f"{self.ruler.algorithm} would cut it off: its bound then was {number_text(bound)}."
        return Parting(number, f"{self.who} {deed} {self.priced(node)}. {rule}")

    def overdue(self, number: int, deed: str, when: str) -> Parting:
        """Of the best waiting nodes, name the one that the ruler itself took nearest to now."""
        least = min(map(self.f, self.waiting()))
        tied = {node.state: node for node in self.waiting() if not cheaper(least, self.f(node))}
        taken = (step.node for step in self.rule.steps if step.kind in ("expand", "goal"))
        turns = {turn: own.state for turn, own in enumerate(taken, 1) if own.state in tied}
        turn = min(turns, key=lambda turn: abs(turn - number), default=None)
        node = next(iter(tied.values())) if turn is None else tied[turns[turn]]
        words = f"{deed} {self.ruler.algorithm} would take {self.priced(node)} {when}."
        news = NEWS.get(node.fate, "").format(self.name(node), self.name(node.parent or node))
        return Parting(number, words + news, self.ruler, turn)

    def waits(self, node: TraceNode) -> bool:
        return node.left is None and (node.fate, self.rule.duplicates) != ("reopened", "skip")

    def waiting(self) -> list[TraceNode]:
        return list(filter(self.waits, self.model.cheapest.values()))

    def f(self, node: Node) -> float:
        return self.priority(node.state, node.g)

    def name(self, node: Node) -> str:
        return label(self.problem, node.state)

    def priced(self, node: Node) -> str:
        priced = TraceNode(node.state, node.g, None, None, self.h(node.state), 0)
        priced.f = self.f(node)
        return f"{self.name(node)} ({priority_text(self.rule, priced)})"
