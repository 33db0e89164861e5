"""Running a student's own search, so that the views can replay it."""

import inspect
import math
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from numbers import Real
from time import perf_counter
from typing import Any

from aisearch.search.heuristic import as_heuristic
from aisearch.search.problem import Node, State, Successor, cheaper
from aisearch.search.result import Result, SearchLimitError
from aisearch.search.trace import Step, Trace, TraceNode
from aisearch.support.validation import non_negative, require_parts, require_problem
from aisearch.support.wording import brief, counted, label, number_text
from aisearch.watching.guard import Runaway, guarded, own_lines
from aisearch.watching.observer import Endless, Observer

MOST_EXPANDED = 200_000  # enough for uniform cost on any 8-puzzle
SECONDS = 10
MOST_PRINTED = 10_000  # characters


class WatchedTrace(Trace):
    """The states that a function expanded, and what it was handed. Its frontier is its secret.

    So f is NaN, as is an h that it never asked for. A node's g and parent are those of the
    cheapest way that it had been shown. A "duplicate" step expands a state again, with no cheaper
    way. Each iteration of IDA* has a "start". The "goal" node ends the path that was returned.
    """

    def __init__(self, problem: Any, algorithm: str, estimates: Mapping[State, Any]) -> None:
        super().__init__(problem, algorithm, "best_first")
        self.estimates = estimates
        self.ending = ""  # a sentence on how the run ended
        self.fault = ""  # the same, unless it returned a solution or None
        self.cheapest: dict[State, TraceNode] = {}  # since the last start

    @property
    def order(self) -> Sequence[State]:
        return [step.node.state for step in self.steps if step.kind in ("expand", "duplicate")]

    def start(self, state: State) -> None:
        for node in self.cheapest.values():
            self._take(node)
        node = self._node(state, 0, None, None)
        self.cheapest = {state: node}
        self.steps.append(Step("start", node, [node]))

    def expand(self, state: State, successors: Iterable[Successor]) -> None:
        if state not in self.cheapest:
            self.start(state)
        parent = self.cheapest[state]
        if parent.left is not None:
            self.steps.append(Step("duplicate", parent))
            return
        self._take(parent)
        children = [self._node(s, parent.g + c, parent, a) for a, s, c in successors]
        for child in children:
            old = self.cheapest.setdefault(child.state, child)
            if cheaper(child.g, old.g):
                child.fate = "better" if old.left is None else "reopened"
                self.cheapest[child.state] = child
                self._take(old)
            elif old is not child:
                child.fate = "duplicate"
                self._take(child)
        self.steps.append(Step("expand", parent, children))

    def finish(self, goal: Node) -> None:
        """End on this very path. Where the tree lacks a part of it, that part is added."""
        first, *links = goal.lineage()
        if first.state not in self.cheapest or self.cheapest[first.state].parent is not None:
            self.start(first.state)
        node, added = self.cheapest[first.state], []
        tree = {(n.parent, n.state): n for step in self.steps[node.born :] for n in step.generated}
        for link in links:
            if (node, link.state) not in tree:
                added.append(self._node(link.state, link.g, node, link.action))
                tree[node, link.state] = added[-1]
                self._take(added[-1])
            node = tree[node, link.state]
        self._take(node)
        self.steps.append(Step("goal", node, added))

    def _node(self, state: State, g: float, parent: TraceNode | None, action: Any) -> TraceNode:
        h = self.estimates.get(state)
        known: Any = h if isinstance(h, Real) else math.nan
        return TraceNode(state, g, parent, action, known, len(self.steps))

    def _take(self, node: TraceNode) -> None:
        node.left = len(self.steps) if node.left is None else node.left


def watch(
    search: Callable[..., Any],
    problem: Any,
    *args: Any,
    max_expanded: int | None = None,
    timeout: float | None = None,
) -> Result:
    """Run `search(problem, *args)`, which returns a path, and give a traced result.

    If it needs an h and none is given, it gets the problem's. After a wrong answer, an exception
    or an endless loop, the result has the trace so far, and the `reason`. It is stopped at 200,000
    expansions or 10 seconds, unless you set other limits. The package's searches are taken too.

    >>> from aisearch import examples
    >>> def first_road(problem):
    ...     return [problem.initial, problem.successors(problem.initial)[0][1]]
    >>> watch(first_road, examples.romania()).reason
    'first_road returned a path that ends at Zerind, which is no goal.'
    """
    if not callable(search):
        raise ValueError(f"watch takes the function itself, not {brief(search)}.")
    function = getattr(search, "func", search)  # inside a `partial`
    ours = str(getattr(function, "__module__", "")).startswith("aisearch.search.")
    if ours and _accepts(search, problem, *args, trace=True):
        try:
            return search(problem, *args, trace=True, max_expanded=max_expanded, timeout=timeout)
        except SearchLimitError as stop:
            return stop.result
    if hasattr(problem, "branch"):
        require_parts(problem, "root", "is_complete", "lower_bound", "value")
    else:
        require_problem(problem)
        args = args if args or _accepts(search, problem) else (None,)
        if args and (args[0] is None or hasattr(args[0], "keys")):
            args = (as_heuristic(args[0], problem), *args[1:])
    name = getattr(function, "__name__", "")
    name = name if name.isidentifier() else "Your search"
    if not _accepts(search, problem, *args):
        raise ValueError(f"watch must be given the arguments of {name}{inspect.signature(search)}.")
    most = MOST_EXPANDED if max_expanded is None else non_negative(max_expanded, "max_expanded")
    seconds = SECONDS if timeout is None else non_negative(timeout, "timeout")
    seen, result = Observer(problem, args[0] if args else None, most), Result(name, problem)

    def run() -> Any:
        returned = search(seen.problem, *[seen.h][: len(args)], *args[1:])
        # A generator can say None only by ending.
        lazy = isinstance(returned, Iterator)
        return (list(islice(returned, MOST_EXPANDED)) or None) if lazy else returned

    began, returned, fault = perf_counter(), None, ""
    try:
        returned = guarded(run, seconds, _limited_print())
    except NotImplementedError:
        raise
    except (Exception, Endless, SystemExit) as error:
        fault = _crash(error, seen)
    result.seconds = perf_counter() - began
    if isinstance(returned, Result):
        returned = returned.state if hasattr(problem, "branch") else returned.path or None
    result.trace = trace = _retrace(seen, result)
    trace.h = args[0] if args and callable(args[0]) else None
    _conclude(result, trace, returned, fault)
    return result


def solve(solver: Callable[..., Any], problem: Any) -> Result:
    """The result of a function of the problem, which may return one, or be a student's search."""
    names = getattr(getattr(solver, "__code__", None), "co_names", ())
    if not _accepts(solver, problem) or {"successors", "branch"} & set(names):
        return watch(solver, problem)
    returned = solver(problem)  # unwatched, the package's searches keep their kernels
    if isinstance(returned, Result):
        return returned
    result = watch(solver, problem)
    if not (result or result.expanded):
        raise ValueError(f"A solver must return a search's result or path, not {brief(returned)}.")
    return result


@contextmanager
def once_written() -> Iterator[None]:
    """If the block calls a function that is not written yet, say so instead of failing."""
    try:
        yield
    except NotImplementedError as error:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        name = frame.f_code.co_qualname.partition(".")[0]
        print(f"This cell is waiting for {name}. Write it, run its cell, then run this one again.")


def _accepts(function: Callable[..., Any], *args: Any, **options: Any) -> bool:
    try:
        inspect.signature(function).bind(*args, **options)
    except TypeError:
        return False
    return True


def _limited_print() -> Callable[[str], None]:
    room, stream = MOST_PRINTED, sys.stdout

    def printed(text: str) -> None:
        nonlocal room
        if room > 0:
            stream.write(text[:room] + "\n[no more is shown]\n" * (len(text) >= room))
        room -= len(text)

    return printed


def _crash(error: BaseException, seen: Observer) -> str:
    place = "".join(f" ({line})" for line in own_lines(error)[-1:])
    if isinstance(error, Endless):
        work = f"{counted(len(seen.expanded), 'expansion')} of {counted(len(seen.handed), 'state')}"
        return f"was stopped after {work}."
    if isinstance(error, Runaway):
        return f"was stopped{place}. {error}"
    return f"raised {traceback.format_exception_only(error)[-1].strip()[:300]}{place}."


def _retrace(seen: Observer, result: Result) -> WatchedTrace:
    problem = result.problem
    trace = WatchedTrace(problem, result.algorithm, seen.estimates)
    start = problem.root if hasattr(problem, "branch") else problem.initial
    order = [state for call, state in enumerate(seen.expanded) if call not in seen.lookups]
    deepening = first_jump(order, seen.handed.__getitem__, start) is None
    trace.start(start)
    for number, state in enumerate(order):
        if deepening and number and state == start:
            trace.start(start)
        trace.expand(state, seen.handed[state])
    result.expanded = len(order)
    result.generated = 1 + sum(len(seen.handed[state]) for state in order)
    result.reopened = sum(s.kind == "expand" and s.node.fate == "reopened" for s in trace.steps)
    return trace


def first_jump(order: Sequence[State], successors: Callable[..., Any], start: State) -> int | None:
    """Where the order first leaves a branch unfinished, as no depth-first search would."""
    path: list[set[State]] = []
    for number, state in enumerate(order):
        while path and (state == start or state not in path[-1]):
            path.pop()
        if not path and state != start:
            return number
        path.append({child for _, child, _ in successors(state)})
    return None


def _conclude(result: Result, trace: WatchedTrace, returned: Any, fault: str) -> None:
    take = _take_state if hasattr(result.problem, "branch") else _take_path
    words = fault or "returned None: it found no solution."
    if returned is not None:
        words = f"returned {take(result, trace, returned)}."
    trace.ending = f"{result.algorithm} {words}"
    if not result.solved:
        result.reason = trace.ending
        trace.fault = trace.ending if fault or returned is not None else ""


def _take_path(result: Result, trace: WatchedTrace, returned: Any) -> str:
    """Say what was returned. If it is a solution, it is the result's."""
    problem, node = result.problem, Node(result.problem.initial)
    try:
        hash(path := tuple(returned))
    except TypeError:
        return f"{brief(returned)}, which is not a list of states"
    if path[:1] != (node.state,):
        return f"{brief(returned)}, which does not begin with {brief(node.state)}"
    for state in path[1:]:
        moves = [move for move in problem.successors(node.state) if move[1] == state]
        if not moves:
            return f"a path with no move from {brief(node.state)} to {brief(state)}"
        action, child, cost = min(moves, key=lambda move: move[2])
        node = Node(child, node.g + cost, node, action)
    if not problem.is_goal(node.state):
        return f"a path that ends at {label(problem, node.state)}, which is no goal"
    trace.finish(node)
    result.set_path(node)
    return f"a path of cost {number_text(node.g)}"


def _take_state(result: Result, trace: WatchedTrace, returned: Any) -> str:
    problem = result.problem
    try:
        state = problem.state(returned) if hasattr(problem, "state") else returned
        goal = trace.cheapest.get(state) or Node(state)
        value = problem.value(state) if problem.is_complete(state) else None
    except (TypeError, ValueError):
        value = None
    if value is None:
        return f"{brief(returned)}, which is not a complete state"
    trace.finish(goal)
    result.solved, result.state, result.value, result.cost = True, state, value, value
    return f"{label(problem, state)}, of value {number_text(value)}"
