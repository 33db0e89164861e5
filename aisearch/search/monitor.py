"""The one piece that checks, counts and records for every search, so that no loop has to."""

from collections.abc import Callable, Sized
from copy import copy
from typing import Any, Literal, TypedDict

from aisearch.search.budget import Budget
from aisearch.search.builtin import BestFirstJob, BuiltIn, DeepeningJob
from aisearch.search.frontier import Frontier
from aisearch.search.heuristic import Heuristic
from aisearch.search.problem import Node, State, Successor, depth_of
from aisearch.search.recorder import Recorder
from aisearch.search.result import NO_PATH, Result
from aisearch.search.trace import Kind, Trace
from aisearch.support.successors import checked_successors
from aisearch.support.validation import require_hashable, require_problem


class Options(TypedDict, total=False):
    """The keyword options of every search. None means no limit."""

    trace: bool
    max_stored: int | Literal["auto"] | None  # nodes kept; "auto" is about 500 MB of them
    max_expanded: int | None
    timeout: float | None  # seconds


class Monitor:
    """Stands between a loop and the problem, and looks like the problem to the loop."""

    frontier: Frontier  # of a best-first search
    recorder: Recorder | None = None
    _latest: tuple[Successor, ...] | list[Successor] = ()

    def __init__(
        self, algorithm: str, problem: Any, h: Heuristic, /, trace: bool = False, **limits: Any
    ) -> None:
        require_problem(problem)
        self.problem, self.initial, self.is_goal = problem, problem.initial, problem.is_goal
        self.h, self.traced = h, trace
        self.budget = Budget(self.initial, **limits)
        self.result = Result(algorithm, problem)

    def run(
        self, search: Callable[["Monitor"], None], job: BestFirstJob | DeepeningJob | None = None
    ) -> Result:
        """Fill in the result: by `search`, unless the problem has a kernel for the job."""
        self.search, problem, result = search, self.problem, None
        rules = None
        if isinstance(problem, BuiltIn):
            goal, rules = problem.goal_and_rules
            self.h.require_goal(goal)
        reason = getattr(problem, "unsolvable", None)
        with self.budget:
            if reason and not callable(reason):  # a method of that name is the user's own affair
                result = self.result
                result.reason = reason if isinstance(reason, str) else NO_PATH
            elif job and rules is not None and not problem.is_subclass:
                result = problem.compiled_search(job, self)
            if result is None:
                result = self.run_in_python()
        result.seconds = self.budget.seconds
        return result

    def run_in_python(self) -> Result:
        self._produce = checked_successors(self.problem)
        try:
            self.search(self)
        except TypeError:  # too slow to ask of every state beforehand
            for _, state, _ in self._latest:
                require_hashable(state)
            raise
        return self.result

    def run_again(self, budget: Budget) -> Result:
        """The same search in Python, from the start, under another budget."""
        again = copy(self)
        again.budget, again.result = budget, Result(self.result.algorithm, self.problem)
        with budget:
            return again.run_in_python()

    def run_best_first(
        self, loop: Callable, frontier: Frontier, reached: Sized, duplicates: str
    ) -> None:
        """Run the loop and count, even if it runs out of its budget."""
        self.frontier, result = frontier, self.result
        result.duplicates, result.generated = duplicates, 1
        frontier.listener = self.recorder.add if self.recorder else None
        try:
            result.set_path(loop(self, frontier, reached))
        finally:
            held = len(frontier) + (result.reason != NO_PATH)  # with the node in hand
            result.max_frontier = max(result.max_frontier, held)
            if duplicates == "reopen":
                result.reopened = result.expanded + held - len(reached)
        if self.recorder and result.solved:
            self.recorder.take("goal", frontier.taken, [])

    def successors(self, state: State) -> list[Successor]:
        """Expand the node that a best-first search has just taken from its frontier."""
        result, frontier = self.result, self.frontier
        if len(frontier) >= result.max_frontier:
            result.max_frontier = len(frontier) + 1
        self.budget.check(result, result.generated if self.recorder else frontier.arrivals)
        self._latest = successors = self._produce(state)
        result.expanded += 1
        result.generated += len(successors)
        if self.recorder:
            self.recorder.expand(frontier.taken, successors)
        return successors

    def children(self, node: Node, stored: int) -> list[Node]:
        """Expand a node of any other search. Its children count once the search has `met` them."""
        self.budget.check(self.result, stored + self.result.generated * self.traced)
        self._latest = successors = self._produce(node.state)
        self.result.expanded += 1
        return [Node(state, node.g + cost, node, action) for action, state, cost in successors]

    def met(self, kind: Kind, node: Node, new: list[Node], held: int, bound: Any = None) -> None:
        """Count some new nodes and the nodes now held, and record that as a step at `node`."""
        self.result.generated += len(new)
        self.result.max_frontier = max(self.result.max_frontier, held)
        if self.recorder:
            self.recorder.step(kind, node, new, bound)

    def note(self, kind: Kind) -> None:
        """Tell the trace what the last step turned out to be."""
        if self.recorder:
            self.recorder.steps[-1].kind = kind

    def record(self, style: Any, f: Callable[[Node], float], h: Any = None, **facts: Any) -> None:
        """Begin a trace, if one is wanted. `facts` are the fields of a `Trace`."""
        if self.traced:
            result, h = self.result, h or self.h
            facts |= {"h": h, "by_depth": f is depth_of}
            result.trace = Trace(result.problem, result.algorithm, style, **facts)
            self.recorder = Recorder(result.trace, f, h)
