"""One run of a student's search on one graph: what it expanded, and what it returned."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from types import SimpleNamespace
from typing import Any

import networkx as nx

from aisearch import views
from aisearch.domains.graphs import GraphMap
from aisearch.exercises.graphs import MOST_STATES, Digraph
from aisearch.exercises.judges.advice import ADVICE, named
from aisearch.exercises.judges.own_work import borrowed_search
from aisearch.exercises.judges.rules import RULES, Imitation, Rule
from aisearch.exercises.mistake import Mistake, short
from aisearch.exercises.verdicts import crash, trying
from aisearch.search.best_first import astar, greedy, uniform_cost, weighted_astar
from aisearch.search.ida_star import ida_star
from aisearch.search.problem import State, Successor, cheaper
from aisearch.support.wording import number_text
from aisearch.watching.observer import Endless, Observer
from aisearch.watching.tracing import watch

# Each search of the package, and the parameters that it shares with a student's.
MODELS: dict[str, tuple[Callable[..., Any], tuple[str, ...]]] = {
    "uniform_cost": (uniform_cost, ("problem",)),
    "greedy": (greedy, ("problem", "h")),
    "astar": (astar, ("problem", "h")),
    "weighted_astar": (weighted_astar, ("problem", "h", "weight")),
    "ida_star": (ida_star, ("problem", "h")),
}
CIRCLE = (
    "It had found the goal, so the parents may lead round in a circle. Set a state's parent "
    "whenever its g improves, and only then."
)
# Python's words for a comparison of two things of which neither is a number.
_COMPARED = re.compile(r"between instances of '(?!int'|float')\S+ and '(?!int'|float')")


@dataclass(frozen=True)
class Twist:
    """The one unusual thing about a trial, and so the name of any failure in it."""

    mistake: str = ""
    note: str = ""
    disguise: Callable[[str], State] = str  # the answer sees each state like this
    decoy: bool = False  # is the problem's own h another than the one that is handed over?


class Trial:
    """`order` and `path` are in the graph's names, however the answer saw the states."""

    def __init__(self, answer: Any, search: str, graph: Digraph, twist: Twist) -> None:
        self.answer, self.search, self.twist = answer, search, twist
        self.graph = graph = replace(graph, h={}) if search == "uniform_cost" else graph
        self.dearest = math.inf if search == "greedy" else graph.weight * graph.optimum
        self.names = {twist.disguise(name): name for name in graph.states}
        self.returned: Any = None
        self.crash: Mistake | None = None
        self.borrowed: Mistake | None = None
        self.endless, self.questions = False, 0
        self.instance = graph.instance(twist.note)
        self.instance.side_by_side = self._side_by_side
        self.suspect = (twist.mistake, ADVICE[twist.mistake]) if twist.mistake else None
        self.instance.suspect = self.suspect
        trying(self.instance)
        self._call()
        if self.borrowed is not None:
            raise self.borrowed
        expanded = (self.names[state] for state in self.seen.expanded)
        self.order = [name for name in expanded if not graph.is_goal(name)]
        self.path = self._in_names(self.returned)

    def _call(self) -> None:
        graph, disguise = self.graph, self.twist.disguise
        problem = SimpleNamespace(
            initial=disguise(graph.initial),
            goal=disguise(graph.goals[0]) if len(graph.goals) == 1 else None,
            is_goal=self._is_goal,
            successors=self._successors,
            h=lambda state: self._own_h(self._name(state, "h")),
        )
        self.seen = Observer(problem, self._h, most_calls=40 * (len(graph.edges) + 2) ** 2)
        try:
            self.returned = self.answer(*self._arguments(self.seen.problem, self.seen.h))
            if isinstance(self.returned, Iterator):  # a generator can say None only by ending
                self.returned = list(islice(self.returned, MOST_STATES)) or None
        except Endless:
            self.endless = True
        except (NotImplementedError, MemoryError):
            raise
        except Exception as error:
            self.crash = crash(error)

    def _arguments(self, problem: Any, h: Any) -> tuple[Any, ...]:
        return (problem, h, self.graph.weight)[: len(MODELS[self.search][1])]

    def _h(self, state: State) -> float:
        return self.graph.estimate(self._name(state, "h"))

    def _own_h(self, name: str) -> float:
        graph = self.graph
        return 100 - 10 * graph.states.index(name) if self.twist.decoy else graph.estimate(name)

    def _is_goal(self, state: State) -> bool:
        """An answer that hangs once it has met the goal is likely to be following its parents."""
        found = self.graph.is_goal(self._name(state, "is_goal"))
        if found and len(self.graph.edges) >= len(self.graph.states):  # so it is no tree
            self.instance.suspect = self.suspect or ("stale parent pointers", CIRCLE)
        return found

    def _successors(self, state: State) -> list[Successor]:
        self.instance.suspect = self.suspect
        if not self.seen.expanded:
            self.borrowed = borrowed_search()
        costs = self.graph.costs[self._name(state, "successors")]
        return [(f"to {child}", self.twist.disguise(child), cost) for child, cost in costs.items()]

    def _name(self, state: State, asked: str) -> str:
        self.questions = 0 if asked == "successors" else self.questions + 1
        if self.questions > 500 * len(self.names):  # with no expansion between them
            raise Endless
        try:
            return self.names[state]
        except (KeyError, TypeError):
            raise ValueError(f"{asked} needs a state, and {short(state)} is not one.") from None

    def _in_names(self, returned: Any) -> list[str] | None:
        if not isinstance(returned, Iterable) or isinstance(returned, set | frozenset):
            return None
        try:
            return [self.names[state] for state in islice(returned, MOST_STATES)]
        except (KeyError, TypeError):
            return None

    def _side_by_side(self) -> Any:
        graph, disguise, problem = self.graph, self.twist.disguise, self.graph.origin
        h = {state: graph.estimate(name) for state, name in self.names.items()}
        if problem is None:
            ends = disguise(graph.initial), disguise(graph.goals[0])
            own_h = {state: self._own_h(name) for state, name in self.names.items()}
            problem = GraphMap(nx.relabel_nodes(graph.network, disguise)).route(*ends, own_h)
        arguments = self._arguments(problem, h)
        both = self.answer, MODELS[self.search][0]
        return views.side_by_side(*(watch(search, *arguments, timeout=2) for search in both))

    @property
    def is_right(self) -> bool:
        """Did it return a path that is cheap enough, or None if there is none?"""
        if self.graph.optimum == math.inf:
            return self.returned is None and self.crash is None and not self.endless
        cost = self.graph.cost(self.path or [])
        return cost < math.inf and not cheaper(self.dearest, cost)

    def imitated(self, rule: Rule | None = None, deepening: bool = False) -> Imitation:
        """The right search, or one under that rule, led through the answer's order."""
        return Imitation.on(self.graph, rule or RULES[self.search]).follow(self.order, deepening)

    @property
    def slipped(self) -> bool:
        """Above a weight of 1 the order on a graph depends on reopening, which is left free."""
        return self.graph.weight == 1 and self.imitated().slip is not None

    def out_of_turn(self, name: str) -> Mistake:
        """The mistake of that name, with the first state that was expanded out of turn."""
        done, deepening = self.imitated(), self.search == "ida_star"
        frontier = sorted(done.frontier.items(), key=lambda item: item[1])
        waiting = ", ".join(f"{state} {number_text(value)}" for state, value in frontier)
        after = f"after {', '.join(done.taken)}: " if done.taken else ""
        why = "as the bound is the least f of" if deepening else "as the priorities are"
        expected = f"{after}{' or '.join(done.due)} next, {why} {waiting}"
        got = f"{done.slip} was expanded"
        return named(name, expected=expected, got=got, instance=self.instance)

    def crashed(self) -> Mistake | None:
        if self.crash is not None and _COMPARED.search(self.crash.got):
            return self.blame("ties that compare states")
        if self.crash is not None:
            self.crash.instance = self.instance
        return self.crash

    def no_path(self) -> Mistake | None:
        """What is wrong if the answer returned something that is not a path."""
        path, graph = self.path, self.graph
        if self.returned is None or graph.cost(path or []) < math.inf:
            return None
        if path is None:
            return self.blame("not a list of states")
        start, goal = [graph.initial], list(graph.goals[:1])
        for name, way in (("path missing an end", path), ("path reversed", path[::-1])):
            mended = (way, start + way, way + goal, start + way + goal)
            if min(map(graph.cost, mended)) < math.inf:
                return self.blame(name)
        if not path:
            return self.blame("path missed")
        searched = path in (self.order, self.order + goal)
        return self.blame("expanded states returned" if searched else "broken path")

    def blame(self, name: str) -> Mistake:
        """The mistake of that name, with what should have come back and what did."""
        best = self.graph.best_path
        expected = self.graph.path_text(best) if best else "None"
        if best and self.dearest > self.graph.optimum:
            limit = f" of cost {self.dearest:g} at most" if self.dearest < math.inf else ""
            expected = f"a path{limit}, such as {expected}"
        if self.crash is not None:
            got = self.crash.got
        elif self.endless:
            got = f"no end; it began by expanding {', '.join(self.order[:12]) or 'nothing'}"
        else:
            got = self.graph.path_text(self.path) if self.path else short(self.returned)
        mistake = named(name, expected=expected, got=got, instance=self.instance)
        mistake.lines = self.crash.lines if self.crash else []
        return mistake
