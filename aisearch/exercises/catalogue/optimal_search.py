"""The exercises of lesson 1."""

import math
import time
from collections.abc import Iterable
from functools import partial
from itertools import combinations
from random import Random
from types import SimpleNamespace
from typing import Any

import networkx as nx

from aisearch import examples, views
from aisearch.domains.partition import GraphPartition, Groups
from aisearch.exercises import Instance, Mistake, credit, exercise, trying
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges.advice import ADVICE, named
from aisearch.exercises.judges.by_hand import judge_trace
from aisearch.exercises.judges.counterexamples import HARMLESS, read_graph
from aisearch.exercises.judges.forms import judge_number, wrong_form
from aisearch.exercises.judges.own_work import borrowed_search, require_function
from aisearch.exercises.judges.searches import judge_search
from aisearch.exercises.mistake import short
from aisearch.search.branch_and_bound import branch_and_bound
from aisearch.watching.observer import Endless, Observer
from aisearch.watching.tracing import watch

in_lesson = partial(exercise, lesson="01_optimal_search")

ROADS = Digraph.parse("SA8 SB6 AD3 BD6 CE3 CG1 DC1 DG5")
CLIMBED = "010001101110"  # where the climb that the lesson shows ends
LARGE = 12  # vertices, at which pruning shows


def _partition_instance(problem: GraphPartition, state: Groups, remark: str = "") -> Instance:
    """The graph, coloured by `state`."""
    edges = " ".join(f"{a}–{b}" for a, b in problem.graph.edges)
    text = f"{len(state)} vertices with the edges {edges}; the split {problem.label(state)}{remark}"
    return Instance(text, lambda: views.draw(GraphPartition(problem.graph, initial=state)))


FIVE_AND_SEVEN = GraphPartition(examples.partition().graph, initial="000001111111")
SPLIT = Instance("the lesson's graph", lambda: views.draw(FIVE_AND_SEVEN))


@in_lesson("fewest_steps", variable="short_but_dear")
def judge_fewest_steps(answer: Any, rng: Random) -> None:
    """Short is not cheap.

    Hint: Three states are enough.
    Hint: Make the direct road cost more than a detour.
    """
    graph = read_graph(answer)
    cost = min(map(graph.cost, nx.all_shortest_paths(graph.network, "S", "G")))
    if math.isclose(cost, graph.optimum):
        advice = "Here a path with the fewest edges is also a cheapest path."
        expected = f"a cost above {graph.optimum:g} for each path with the fewest edges"
        raise Mistake(HARMLESS, advice, expected=expected, got=f"one of cost {cost:g}")


@in_lesson("uniform_cost_trace", variable="uniform_cost_order", given=ROADS.instance())
def judge_by_hand(answer: Any, rng: Random) -> None:
    """Uniform cost by hand.

    Hint: After each step, write down the frontier, with each state's g.
    Hint: When a state on the frontier is reached more cheaply, its g drops.
    Hint: Reaching G is not the end. The search ends when G has the lowest g.
    """
    judge_trace(answer, ROADS, "uniform_cost")


@in_lesson("uniform_cost", variable="my_uniform_cost", points=3)
def judge_uniform_cost(answer: Any, rng: Random) -> None:
    """Write uniform-cost search.

    Hint: Keep a frontier, and a dictionary `reached` from each state to its lowest g so far.
    Hint: A frontier entry could be `(g, number, path)`, where the running number settles ties.
    Hint: Take the lowest entry. If its state is a goal, return its path. If not, add each successor
    that is new, or cheaper than `reached` says.
    """
    judge_search(answer, rng, "uniform_cost")


@in_lesson("partition_value", variable="split_value", given=SPLIT)
def judge_partition_value(answer: Any, rng: Random) -> None:
    """Score a split.

    Hint: F has two parts: the difference between the sizes, and the edges between the groups.
    Hint: Go through the vertices 1 to 5, and count their edges to the other seven.
    """
    problem, state = FIVE_AND_SEVEN, FIVE_AND_SEVEN.initial
    trying(_partition_instance(problem, state))
    cut, sizes = problem.cross_edges(state), "F adds the larger size less the smaller."
    slips = {cut + term: ("wrong size term", sizes) for term in (5 - 7, 5, 5 + 7)}
    advice = "Check both terms: the difference in size, and each edge between the groups, once."
    judge_number(answer, problem.value(state), advice, slips | {cut: ("sizes left out", sizes)})


@in_lesson("local_minimum", variable="stuck_split", points=2)
def judge_local_minimum(answer: Any, rng: Random) -> None:
    """Trap the climber.

    Hint: Moving one vertex out of an even split adds 2 to the difference in size.
    Hint: Start from any split, and move vertices for as long as that lowers F.
    """
    problem = examples.partition()
    try:
        state = problem.state(answer.replace(" ", "") if isinstance(answer, str) else answer)
    except ValueError:
        raise wrong_form('12 digits, each 0 or 1, such as "010001101100"', answer) from None
    trying(_partition_instance(problem, state))
    value, best = problem.value(state), min(problem.neighbours(state), key=problem.value)
    if problem.value(best) < value:
        vertex = next(v for v, a, b in zip(problem.vertices, state, best, strict=True) if a != b)
        got = f"moving vertex {vertex} lowers F from {value} to {problem.value(best)}"
        advice = "The climber can go on from here."
        raise Mistake("not stuck", advice, expected="no move that lowers F", got=got)
    if value == branch_and_bound(problem).value:
        raise Mistake(HARMLESS, "This is the best split, so stopping here is right.")
    for shown in (problem.initial, problem.state(CLIMBED)):
        if problem.groups(shown)[0] in problem.groups(state):
            raise Mistake("the given example", "The lesson has shown this split. Find another.")


@in_lesson("branch_and_bound", variable="my_branch_and_bound", points=3)
def judge_bounding(answer: Any, rng: Random) -> None:
    """Write branch and bound.

    Hint: Keep the best complete state so far and its value, which starts at infinity.
    Hint: Use a stack, or recursion. First write a search that tries everything.
    Hint: Then branch only where `problem.lower_bound(partial)` is below the best value.
    """
    require_function(answer, "problem")
    runs = []
    for problem in (_two_clusters(rng, size) for size in range(3, 9) for _ in range(6)):
        runs.append(run := _Bounding(answer, problem))
        if not run.is_right and (run.foreign or _remembers(answer, problem)):
            raise named("memory of an earlier call", got=run.returned, instance=run.instance)
        if run.state is None:
            raise run.blame(*_name_the_missing_state(run))
    credit(0.2, "It returns complete states.")
    _require_best(runs)
    credit(0.6, "They are the best ones.")
    large = [_Bounding(answer, _two_clusters(rng, LARGE)) for _ in range(3)]
    _require_best(large)
    branches, everything = sum(len(run.seen.expanded) for run in large), 3 * 2 ** (LARGE - 1)
    if branches > everything / 2:
        advice = "Go depth-first, and leave out a partial state whose lower bound is no better "
        advice += "than the best value so far."
        expected = f"at most {everything // 2} calls of branch on 3 such graphs"
        raise Mistake("no pruning", advice, expected=expected, got=branches)
    credit(0.75, "It prunes.")
    if not (run := _Bounding(answer, runs[-1].problem, extra=10**12)).is_right:
        raise run.blame("a number for infinity", ADVICE["a number for infinity"])
    credit(0)


class _Bounding:
    """One run of a student's branch and bound. `extra` is added to every value and bound."""

    def __init__(self, answer: Any, problem: GraphPartition, extra: int = 0) -> None:
        self.problem, self.extra = problem, extra
        self.best: Any = branch_and_bound(problem)
        self.foreign = False  # has it used a state of some other graph?
        remark = " is a best one" + f"; F is {extra:,} higher" * (extra > 0)
        self.instance = _partition_instance(problem, self.best.state, remark)
        self.instance.side_by_side = lambda: views.side_by_side(
            watch(answer, problem, timeout=2), branch_and_bound(problem, trace=True)
        )
        parts = {"root": problem.root, "is_complete": problem.is_complete, "value": self._value}
        self.seen = Observer(SimpleNamespace(branch=self._branch, lower_bound=self._bound, **parts))
        trying(self.instance)
        try:
            self.returned = answer(self.seen.problem)
        except Endless:
            advice = "It branches on the same states again and again."
            raise Mistake("endless loop", advice) from None
        except ValueError:
            if not self.foreign:
                raise
            self.returned = None
        if self.seen.expanded and self.borrowed:
            raise self.borrowed
        self.state = self._complete(self.returned)
        self.is_right = self.state is not None and problem.value(self.state) == self.best.value

    def _branch(self, partial: Groups) -> list[Groups]:
        if not self.seen.expanded:
            self.borrowed = borrowed_search()
        return [] if self.problem.is_complete(partial) else self.problem.branch(partial)

    def _bound(self, partial: Iterable[int]) -> int:
        return self.problem.lower_bound(tuple(partial)) + self.extra

    def _value(self, state: Any) -> int:
        if (groups := self._complete(state)) is None:
            raise ValueError(f"value needs a complete state, and {short(state)} is not one.")
        return self.problem.value(groups) + self.extra

    def _complete(self, state: Any) -> Groups | None:
        if isinstance(state, tuple | list) and state and {*map(str, state)} <= {"0", "1"}:
            self.foreign |= tuple(state[:-1]) not in self.seen.handed and state[0] == 0
        try:
            return self.problem.state(state)
        except ValueError:
            return None

    @property
    def values(self) -> list[int]:
        """Of the complete states that it has looked at."""
        return list(map(self.problem.value, filter(self.problem.is_complete, self.seen.estimates)))

    def blame(self, name: str, advice: str) -> Mistake:
        expected = f"a state of value {self.best.value + self.extra}, such as {self.best.state}"
        value = "" if self.state is None else f", of value {self._value(self.state)}"
        got = short(self.returned) + value
        return Mistake(name, advice, expected=expected, got=got, instance=self.instance)


def _remembers(answer: Any, problem: GraphPartition) -> bool:
    """Is it right on values lower than any that it has met, and then wrong on higher ones?"""
    lowest = -time.time_ns()
    first, second = (_Bounding(answer, problem, extra) for extra in (lowest, lowest + 100))
    return first.is_right and not second.is_right


def _name_the_missing_state(run: _Bounding) -> tuple[str, str]:
    if run.returned is None and run.seen.estimates and not run.values:
        advice = "No complete state was reached. Branch where the lower bound is below the best "
        return "prunes the wrong way", advice + "value so far, which starts at infinity."
    if run.returned is None and run.values:
        return "best state not kept", "Complete states were seen. Keep the best, and return it."
    return "not a state", "Return the best complete state itself, without its value."


def _require_best(runs: list[_Bounding]) -> None:
    if not any(run.seen.expanded for run in runs):
        raise runs[-1].blame("no search", "Build the states with `problem.branch`.")
    if (failed := next((run for run in runs if not run.is_right), None)) is None:
        return
    if any(run.best.value in run.values for run in runs if not run.is_right):
        raise failed.blame("best state not kept", "A better state was seen. Keep the lowest value.")
    if all(len(run.values) <= 1 for run in runs):
        advice = "Only one complete state was looked at. Go on while a better one may exist."
        raise failed.blame("stops at the first solution", advice)
    advice = "Drop a branch only if its lower bound is at least the best value."
    raise failed.blame("prunes too much", advice)


def _two_clusters(rng: Random, size: int) -> GraphPartition:
    """Edges are likelier within a hidden half, so that a bound has something to prune."""
    graph = nx.empty_graph(range(1, size + 1))
    half = set(rng.sample(list(graph), size // 2))
    for a, b in combinations(graph, 2):
        if rng.random() < (0.7 if (a in half) == (b in half) else 0.1):
            graph.add_edge(a, b)
    return GraphPartition(graph)
