"""Is an answer right? Decided from the exercises' statements, with no code of the judges.

Each oracle raises unless the answer is right on many more instances than a check can afford.
"""

import itertools
import math
import random
from collections.abc import Iterator
from functools import cache, partial
from types import SimpleNamespace

import networkx as nx

from aisearch import GraphPartition, SlidingPuzzle, pattern_table
from answers import others, textbooks


class Opaque:
    """A state with no order, made afresh each time."""

    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return isinstance(other, Opaque) and self.number == other.number

    def __hash__(self):
        return self.number

    def __index__(self):
        return self.number


@cache
def cases(name):
    rng, made = random.Random(name), []
    for _ in range(1500 if name == "ida_star" else 400):
        size = rng.choice((2, 4, 5, 6, 7, 8) if name == "ida_star" else (2, 4, 6, 9, 14, 20))
        if is_tree := rng.random() < 0.25:
            graph = nx.bfs_tree(
                nx.random_labeled_tree(size, seed=rng), start := rng.randrange(size)
            )
        else:
            start, density = rng.randrange(size), rng.choice((1.5, 2.5, 5)) / size
            graph = nx.gnp_random_graph(size, min(density, 0.6), rng, directed=True)
            graph.add_edges_from((n, n) for n in range(size) if rng.random() < 0.05)
        goal, unit = rng.randrange(size), rng.choice((1, 1, 1, 2**-9, 2**36))
        edges = [(*e, unit * rng.randint(1, rng.choice((2, 4, 20)))) for e in graph.edges]
        graph = nx.empty_graph(size, nx.DiGraph)
        graph.add_weighted_edges_from(rng.sample(edges, len(edges)))
        g = nx.shortest_path_length(graph, start, weight="weight")
        if rng.random() < 0.7:  # a far goal, behind a dear last step, makes the search work
            goal = max(g, key=g.get)
            for before in graph.pred[goal]:
                graph[before][goal]["weight"] += 20 * unit
        true = nx.shortest_path_length(graph, target=goal, weight="weight")
        share = 0 if name == "uniform_cost" else rng.choice((0, 0.25, 0.5, 1, 1))
        h = {state: share * true.get(state, 500 * unit) for state in graph}
        if bumpy := name in ("astar_reopening", "ida_star") and rng.random() < 0.5:
            h = {state: rng.choice((0, value)) for state, value in h.items()}
        weight = rng.choice((1, 1.25, 2, 4)) if name == "weighted_astar" else 1
        g = nx.shortest_path_length(graph, start, weight="weight")
        rank = {s: h[s] if name == "greedy" else g[s] + weight * h[s] for s in g}
        ordered = not bumpy and (is_tree or weight == 1)
        dearest = math.inf if name == "greedy" else weight * g.get(goal, math.inf)
        kind = rng.choice((int, Opaque))
        made.append((graph, start, goal, h, weight, rank if ordered else None, dearest, kind))
    return sorted(made, key=lambda case: len(case[0]))


def search(name, answer):
    for case in cases(name):
        _search_once(name, answer, *case)
        yield


def _search_once(name, answer, graph, start, goal, h, weight, rank, dearest, kind):
    waiting, expanded, branch, calls = {start}, set(), [], itertools.count()

    def successors(state):
        number = range(len(graph))[state]
        assert next(calls) < 30_000
        if name == "ida_star":  # depth-first: a child of a state on the path to the last one
            while branch and number not in graph[branch[-1]]:
                branch.pop()
            assert branch or number == start
            branch.append(number)
        if number not in expanded and number != goal:
            assert not rank or rank[number] == min(map(rank.get, waiting))
            expanded.add(number)
            waiting.update(graph[number])
            waiting.difference_update(expanded)
        return [(None, kind(child), edge["weight"]) for child, edge in graph[number].items()]

    problem = SimpleNamespace(
        initial=kind(start),
        goal=kind(goal),
        is_goal=lambda state: state == kind(goal),
        successors=successors,
        h=lambda state: 7.0 * (int(state) % 3),
    )
    arguments = {"uniform_cost": 1, "weighted_astar": 3}.get(name, 2)
    path = answer(*(problem, lambda state: h[int(state)], weight)[:arguments])
    path = (list(itertools.islice(path, 99)) or None) if isinstance(path, Iterator) else path
    if not nx.has_path(graph, start, goal):
        assert path is None
        return
    path = list(path)
    assert (path[0], path[-1]) == (kind(start), kind(goal))
    assert nx.path_weight(graph, list(map(int, path)), "weight") <= dearest


@cache
def partitions():
    rng, made = random.Random(0), []
    for size in [*range(2, 9)] * 12:
        problem = GraphPartition(nx.gnp_random_graph(size, rng.random(), rng))
        made.append((problem, min(map(problem.value, itertools.product((0, 1), repeat=size)))))
    for seed in range(3):
        problem = GraphPartition(nx.planted_partition_graph(2, 6, 0.8, 0.1, seed))
        graph = nx.relabel_nodes(problem.graph, dict(enumerate(rng.sample(range(12), 12))))
        problem = GraphPartition(graph)
        made.append((problem, min(map(problem.value, itertools.product((0, 1), repeat=12)))))
    return made


def bounding(answer):
    branched = []
    for number, (problem, least) in enumerate(partitions()):
        extra, branched = 10**6 * (number % 5 == 0), branched if len(problem.graph) > 9 else []

        def value(state, problem=problem, extra=extra):
            return problem.value(problem.state(state)) + extra

        def branch(state, problem=problem, branched=branched):
            branched.append(state)
            return [] if problem.is_complete(state) else problem.branch(state)

        seen = SimpleNamespace(root=(), is_complete=problem.is_complete, value=value, branch=branch)
        seen.lower_bound = lambda s, problem=problem, extra=extra: problem.lower_bound(s) + extra
        assert value(answer(seen)) == least + extra
        yield
    assert len(branched) <= 3 * 2**10


@cache
def boards():
    rng, made = random.Random(0), []
    for side in [2, 3, 4, 5, 6] * 40:
        goal = rng.sample(range(side * side), side * side)
        rows = [rng.sample(goal[n : n + side], side) for n in range(0, side * side, side)]
        across = [tile for row in rows for tile in row]
        turn = lambda board, side=side: [t for n in range(side) for t in board[n::side]]  # noqa: E731
        made += [(across, goal), (turn(across), turn(goal)), (rng.sample(goal, len(goal)), goal)]
    return sorted(((tuple(a), tuple(b)) for a, b in made), key=lambda pair: len(pair[0]))


@cache
def table_lists():
    rng, puzzle = random.Random(0), SlidingPuzzle("123/456/78_")
    groups = [rng.sample(range(1, 9), rng.randint(1, 2)) for _ in range(14)]
    tables = [pattern_table(puzzle, group, additive=True) for group in groups]
    states = [tuple(rng.sample(range(9), 9)) for _ in range(600)]
    return [(state, tuple(rng.choices(tables, k=rng.randint(1, 4)))) for state in states]


@cache
def abstractions():
    rng, made = random.Random(0), []
    for rows, cols in [(2, 2), (2, 3), (3, 2), (2, 4), (3, 3)] * 3:
        start, goal = (rng.sample(range(rows * cols), rows * cols) for _ in range(2))
        shaped = (
            [board[n : n + cols] for n in range(0, len(board), cols)] for board in (start, goal)
        )
        made.append((SlidingPuzzle(*shaped), frozenset({0, *rng.sample(range(1, rows * cols), 2)})))
    return made


@cache
def stacks():
    return [(stack,) for n in range(1, 7) for stack in itertools.permutations(range(1, n + 1))]


@cache
def _values(right, inputs):
    return [right(*_copied(arguments)) for arguments in inputs()]


def _copied(arguments):
    """A tuple of tables stands for a list, and a frozen set for a set."""
    last = arguments[-1]
    if isinstance(last, frozenset) or isinstance(last[0], dict):
        return arguments[0], (set if isinstance(last, frozenset) else list)(last)
    return arguments


def formula(right, inputs, answer):
    for arguments, value in zip(inputs(), _values(right, inputs), strict=True):
        assert answer(*_copied(arguments)) == value
        yield


SEARCHES = [*textbooks.SEARCHES, "ida_star"]
ORACLES = {name: partial(search, name) for name in SEARCHES} | {
    "branch_and_bound": bounding,
    "largest_pancake": partial(formula, others.largest_pancake, stacks),
    "misplaced": partial(formula, others.misplaced, boards),
    "manhattan": partial(formula, others.manhattan, boards),
    "linear_conflict": partial(formula, others.linear_conflict, boards),
    "add_tables": partial(formula, textbooks.sum_by_masks, table_lists),
    "pattern_database": partial(formula, textbooks.table_by_heap, abstractions),
}
