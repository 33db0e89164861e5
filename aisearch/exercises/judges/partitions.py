"""The judge of branch and bound, on graph partition."""

import random
from collections.abc import Callable, Iterable
from itertools import combinations
from types import SimpleNamespace
from typing import Any

import networkx as nx

from aisearch import views
from aisearch.domains.partition import GraphPartition, Groups
from aisearch.exercises.judges.own_work import own_work
from aisearch.exercises.mistake import Instance, Mistake, short
from aisearch.exercises.verdicts import trying
from aisearch.search.branch_and_bound import branch_and_bound

LARGE = 12


def partition_instance(problem: GraphPartition, state: Groups) -> Instance:
    """The graph, coloured by `state`."""
    edges = " ".join(f"{a}–{b}" for a, b in problem.graph.edges)
    text = f"{len(state)} vertices with the edges {edges}; the split {problem.label(state)}"
    return Instance(text, lambda: views.draw(GraphPartition(problem.graph, initial=state)).html)


def judge_branch_and_bound(answer: Callable[[Any], Any], rng: random.Random) -> None:
    """The best value on small graphs, and little work on larger ones."""
    sizes = [size for size in range(3, 8) for _ in range(8)]
    runs = [_Run(answer, _two_clusters(rng, size)) for size in [*sizes, *[LARGE] * 3]]
    if failed := next((run for run in runs if run.value > run.best.value), None):
        name, advice = _name_the_mistake(runs)
        expected = f"a state of value {failed.best.value}, such as {failed.best.state}"
        got = f"{failed.state}, of value {failed.value}"
        raise Mistake(name, advice, expected=expected, got=got, instance=failed.instance)
    large = runs[len(sizes) :]
    branches, everything = sum(run.branches for run in large), len(large) * 2 ** (LARGE - 1)
    if not 0 < branches <= everything / 2:
        raise Mistake(
            "no pruning" if branches else "no search",
            "Build the states with `branch`, depth-first, and leave out a partial state whose "
            "lower bound is no better than the best value so far.",
            expected=f"at most {everything // 2} calls of branch on {len(large)} such graphs",
            got=branches,
        )


class _Run:
    def __init__(self, answer: Callable[[Any], Any], problem: GraphPartition) -> None:
        self.problem, self.branches = problem, 0
        self.complete: set[Groups] = set()  # whose value the answer has asked for
        self.best: Any = branch_and_bound(problem)
        self.instance = partition_instance(problem, self.best.state)
        self.instance.text += " is a best one"
        watched = SimpleNamespace(
            root=problem.root,
            branch=self._branch,
            is_complete=problem.is_complete,
            value=self._value,
            lower_bound=problem.lower_bound,
        )
        trying(self.instance)
        if len(problem.vertices) < LARGE:
            with own_work():
                returned = answer(watched)
        else:
            returned = answer(watched)
        try:
            self.state = problem.state(returned)
        except ValueError:
            advice = "Return the best complete state itself, without its value."
            expected = f"a state such as {self.best.state}"
            raise Mistake("not a state", advice, expected=expected, got=short(returned)) from None
        self.value = problem.value(self.state)

    def _branch(self, partial: Iterable[int]) -> list[Groups]:
        self.branches += 1
        return (
            [] if self.problem.is_complete(state := tuple(partial)) else self.problem.branch(state)
        )

    def _value(self, state: Iterable[int]) -> int:
        groups = tuple(state)
        if not self.problem.is_complete(groups):
            raise ValueError(f"value needs a complete state, and {short(groups)} is partial.")
        self.complete.add(groups)
        return self.problem.value(groups)


def _name_the_mistake(runs: list[_Run]) -> tuple[str, str]:
    if any(run.value > run.problem.value(seen) for run in runs for seen in run.complete):
        return "best state not kept", "A better state was seen. Keep the one of lowest value."
    if all(len(run.complete) <= 1 for run in runs):
        advice = "Only one complete state was looked at. Go on while a better one may exist."
        return "stops at the first solution", advice
    return "prunes too much", "Drop a branch only if its lower bound is at least the best value."


def _two_clusters(rng: random.Random, size: int) -> GraphPartition:
    """Edges are likelier within a hidden half, so that a bound has something to prune."""
    graph = nx.empty_graph(range(1, size + 1))
    half = set(rng.sample(list(graph), size // 2))
    for a, b in combinations(graph, 2):
        if rng.random() < (0.7 if (a in half) == (b in half) else 0.1):
            graph.add_edge(a, b)
    return GraphPartition(graph)
