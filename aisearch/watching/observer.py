"""Seeing what someone else's search does, from the questions that it puts to its problem."""

import math
from collections.abc import Callable
from typing import Any

from aisearch.search.problem import State, Successor
from aisearch.support.successors import checked_successors

MOST_REPEATS = 1_000  # expansions of each state, on average


class Endless(BaseException):
    """The search has asked too much. It is no Exception, which the search might catch."""


class Observer:
    """Hand a search `problem` and `h` from here, and read afterwards what it did with them."""

    def __init__(self, problem: Any, h: Any = None, most_calls: float = math.inf) -> None:
        self.expanded: list[State] = []  # what `successors` or `branch` was called with
        self.lookups: set[int] = set()  # which of those calls only asked again, as for a cost
        self.handed: dict[State, list[Successor]] = {}
        self.estimates: dict[State, Any] = {}  # each h, lower bound or value that was asked for
        self._most_calls, self._tests_goals = most_calls, False
        self._weighed: set[State] = set()  # tested or estimated since its last expansion
        self.h = self._estimating(h) if callable(h) else h
        seen: Any = _Spied(problem)
        self.problem = seen
        if hasattr(problem, "branch"):
            expand = self._expanding(lambda state: [(None, s, 0) for s in problem.branch(state)])
            seen.branch = lambda partial: [child for _, child, _ in expand(_key(partial))]
            seen.value = self._estimating(problem.value)
            seen.lower_bound = self._estimating(problem.lower_bound)
        else:
            seen.successors = self._expanding(checked_successors(problem))
            seen.is_goal = self._testing(problem.is_goal)

    def _expanding(self, produce: Callable[[State], Any]) -> Callable[[State], Any]:
        def successors(state: State) -> list[Successor]:
            if len(self.expanded) >= min(self._most_calls, MOST_REPEATS * (len(self.handed) + 1)):
                raise Endless
            children = produce(state)
            if state in self.handed and self._tests_goals and state not in self._weighed:
                self.lookups.add(len(self.expanded))
            self._weighed.discard(state)
            self.handed.setdefault(state, children)
            self.expanded.append(state)
            return list(children)  # its own, to sort or to empty

        return successors

    def _testing(self, test: Callable[[State], bool]) -> Callable[[State], bool]:
        def is_goal(state: State) -> bool:
            answer, self._tests_goals = test(state), True
            self._weighed.add(state)
            return answer

        return is_goal

    def _estimating(self, estimate: Callable[[State], Any]) -> Callable[[State], Any]:
        def h(state: State) -> Any:
            value = self.estimates[_key(state)] = estimate(state)
            self._weighed.add(_key(state))
            return value

        return h


def _key(state: State) -> State:
    """A partition may be kept in a list."""
    return tuple(state) if isinstance(state, list) else state


class _Spied:
    """The problem, but for what is set here."""

    def __init__(self, problem: Any) -> None:
        self._problem = problem

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__dict__.get("_problem"), name)  # a copy in the making has none
