"""One run of a student's search on one graph: what it expanded, and what it returned."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from types import SimpleNamespace
from typing import Any

from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges.advice import ADVICE, named
from aisearch.exercises.judges.own_work import borrowed_search
from aisearch.exercises.mistake import UNATTEMPTED, Mistake, short
from aisearch.exercises.verdicts import crash, trying
from aisearch.search.best_first import uniform_cost
from aisearch.search.problem import State, Successor

Search = Callable[[Any, Callable[[State], float], float], Any]  # of problem, h and weight

LONGEST_PATH = 1_000
CIRCLE = (
    "It had found the goal, so the parents may lead round in a circle. Set a state's parent "
    "whenever its g improves, and only then."
)
# Python's words for a comparison of two things of which neither is a number.
_COMPARED = re.compile(r"between instances of '(?!int'|float')\S+ and '(?!int'|float')")


@dataclass(frozen=True)
class Place:
    """A state with no order."""

    name: str
    world: int = 0

    def __repr__(self) -> str:
        return f"<{self.name}>"


class _Endless(BaseException):
    """No right search asks this much of so small a graph."""


class Run:
    """The answer sees each state as `disguise(name)`; `order` and `path` are in names again."""

    def __init__(
        self,
        search: Search,
        graph: Digraph,
        disguise: Callable[[str], State] = str,
        note: str = "",
        suspect: str | None = None,
        any_path: bool = False,
    ) -> None:
        self.dearest = math.inf if any_path else graph.weight * graph.h_star["S"]
        self.graph, self.instance = graph, graph.instance(note)
        self.instance.suspect = (suspect, ADVICE[suspect]) if suspect else None
        self.states = {name: disguise(name) for name in graph.states}
        self.names = {state: name for name, state in self.states.items()}
        self.allowance = 2_000 * (len(graph.edges) + 2) ** 2
        self.order: list[str] = []
        self.returned: Any = None
        self.crash: Mistake | None = None
        self.borrowed: Mistake | None = None
        self.endless = False
        self.suspect = self.instance.suspect
        trying(self.instance)
        self._call(search)
        if self.borrowed is not None:
            raise self.borrowed
        if self.crash is not None and self.crash.name == UNATTEMPTED:
            raise self.crash
        self.path = self._in_names(self.returned)

    def _call(self, search: Search) -> None:
        def h(state: State) -> float:
            return self.graph.h.get(self._name(state, "h"), 0)

        problem = SimpleNamespace(
            initial=self.states["S"],
            goal=self.states[self.graph.goal],
            is_goal=self._is_goal,
            successors=self._successors,
            h=h,
        )
        try:
            self.returned = search(problem, h, self.graph.weight)
            if isinstance(self.returned, Iterator):  # a generator can say None only by ending
                self.returned = list(islice(self.returned, LONGEST_PATH)) or None
        except _Endless:
            self.endless = True
        except Exception as error:
            self.crash = crash(error)

    def _is_goal(self, state: State) -> bool:
        """An answer that hangs once it has met the goal is likely to be following its parents."""
        found = self._name(state, "is_goal") == self.graph.goal
        if found and len(self.graph.edges) >= len(self.graph.states):  # so it is no tree
            self.instance.suspect = self.suspect or ("stale parent pointers", CIRCLE)
        return found

    def _successors(self, state: State) -> list[Successor]:
        self.instance.suspect = self.suspect
        if not self.order:
            self.borrowed = borrowed_search()
        name = self._name(state, "successors", price=50)
        if name != self.graph.goal:
            self.order.append(name)
        costs = self.graph.costs[name]
        return [(f"to {child}", self.states[child], cost) for child, cost in costs.items()]

    def _name(self, state: State, asked: str, price: int = 1) -> str:
        self.allowance -= price
        if self.allowance < 0:
            raise _Endless
        try:
            return self.names[state]
        except (KeyError, TypeError):
            raise ValueError(f"{asked} needs a state, and {short(state)} is not one.") from None

    def _in_names(self, returned: Any) -> list[str] | None:
        if not isinstance(returned, Iterable) or isinstance(returned, set | frozenset):
            return None
        try:
            return [self.names[state] for state in islice(returned, LONGEST_PATH)]
        except (KeyError, TypeError):
            return None

    @property
    def is_right(self) -> bool:
        """Did it return a path that is cheap enough, or None if there is none?"""
        if self.graph.h_star["S"] == math.inf:
            return self.returned is None and self.crash is None and not self.endless
        cost = self.graph.cost(self.path or [])
        return cost < math.inf and cost <= self.dearest

    def plain_fault(self) -> Mistake | None:
        """A crash, or something that is no path: what needs no look at the search itself."""
        if self.crash is not None:
            if _COMPARED.search(self.crash.got):
                return self.blame("ties that compare states")
            self.crash.instance = self.instance
            return self.crash
        path, cost = self.path, self.graph.cost
        if self.returned is None or cost(path or []) < math.inf:
            return None
        if path is None:
            return self.blame("not a list of states")
        for name, way in (("path missing an end", path), ("path reversed", path[::-1])):
            mended = (way, ["S", *way], [*way, "G"], ["S", *way, "G"])
            if path and min(map(cost, mended)) < math.inf:
                return self.blame(name)
        if not path:
            return self.blame(
                "path missing an end" if "G" in self.graph.costs["S"] else "path missed"
            )
        searched = path in (self.order, [*self.order, "G"])
        return self.blame("expanded states returned" if searched else "broken path")

    def blame(self, name: str) -> Mistake:
        """The mistake of that name, with what should have come back and what did."""
        best = uniform_cost(self.graph.route())
        expected = self.graph.path_text(best.path) if best else "None"
        if best and self.dearest > best.cost:
            limit = f" of cost {self.dearest:g} at most" if self.dearest < math.inf else ""
            expected = f"a path{limit}, such as {expected}"
        if self.crash is not None:
            got = self.crash.got
        elif self.endless:
            got = f"no end; it expanded {', '.join(self.order[:12]) or 'nothing'}, …"
        else:
            got = self.graph.path_text(self.path[:30]) if self.path else short(self.returned)
        mistake = named(name, expected=expected, got=got, instance=self.instance)
        mistake.lines = self.crash.lines if self.crash else []
        return mistake
