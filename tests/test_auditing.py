"""audit, dominates and the state space under them."""

import itertools
import math
from fractions import Fraction
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aisearch import GraphMap, GridMap, Pancakes, SlidingPuzzle, astar, examples, max_of
from aisearch.heuristics.auditing import audit, dominates
from aisearch.heuristics.space import cost_to_go, state_space


class Edges:
    """A user's problem, from (state, successor, cost) triples."""

    def __init__(self, edges, start, goals):
        self.edges, self.initial, self.goals = list(edges), start, set(goals)

    def is_goal(self, state):
        return state in self.goals

    def successors(self, state):
        return ((None, v, cost) for u, v, cost in self.edges if u == state)


def line(goal=None, step=1):
    """The whole numbers from 0 up, without end."""
    return SimpleNamespace(
        initial=0, is_goal=lambda n: n == goal, successors=lambda n: [("+", n + 1, step)]
    )


def verdicts(report):
    return report.admissible, report.consistent, report.zero_at_goals


def true_costs(problem):
    graph = nx.MultiDiGraph()
    graph.add_node(problem.initial)
    graph.add_weighted_edges_from(problem.edges)
    reachable = graph.subgraph(nx.descendants(graph, problem.initial) | {problem.initial})
    table = dict(nx.all_pairs_bellman_ford_path_length(reachable))
    return {
        state: min((row[goal] for goal in problem.goals if goal in row), default=math.inf)
        for state, row in table.items()
    }


node = st.integers(0, 7)
problems = st.builds(
    Edges,
    st.lists(st.tuples(node, node, st.integers(0, 6)), min_size=6, max_size=24),
    st.just(0),
    st.sets(node, max_size=3),
)
tables = st.lists(st.integers(0, 9) | st.just(math.inf), min_size=8, max_size=8)


def test_a_to_z_is_admissible_with_three_inconsistent_edges():
    report = audit(examples.a_to_z())
    assert verdicts(report) == (True, False, True)
    assert [e.state + e.successor for e in report.inconsistencies] == ["EI", "GH", "AC"]
    assert report.inconsistencies[0] == ("E", "I", 3, 8, 4)
    assert cost_to_go(examples.a_to_z())["F"] == math.inf


def test_the_other_graphs_of_the_lectures():
    assert verdicts(audit(examples.romania())) == (True, True, True)
    assert verdicts(audit(examples.reopening())) == (True, False, True)
    assert audit(examples.overestimate()).overestimates == [("A", 6, 3, True), ("S", 7, 4, True)]


def test_counting_the_blank_overestimates_on_78_boards():
    puzzle = SlidingPuzzle("867/254/3_1")
    report = audit(puzzle, lambda s: sum(a != b for a, b in zip(s, puzzle.goal, strict=True)))
    assert (report.states, report.exhaustive, len(report.overestimates)) == (181_440, True, 78)
    assert report.overestimates[0][1:] == (2, 1, True)
    assert report.space.h_star.max() == 31


def test_conflicts_counted_per_pair_overestimate_on_7_boards():
    puzzle = SlidingPuzzle("867/254/3_1")
    lines = [slice(0, 3), slice(3, 6), slice(6, 9), *(slice(c, 9, 3) for c in range(3))]

    def per_pair(state):
        own = ([t for t in state[at] if t and t in puzzle.goal[at]] for at in lines)
        pairs = sum(a > b for tiles in own for a, b in itertools.combinations(tiles, 2))
        return puzzle.manhattan(state) + 2 * pairs

    found = {puzzle.label(o.state): (o.h, o.h_star) for o in audit(puzzle, per_pair).overestimates}
    assert len(found) == 7
    assert found["78_/654/123"] == (28, 26)
    assert verdicts(audit(puzzle, puzzle.linear_conflict)) == (True, True, True)


@pytest.mark.parametrize("count", [4, 5, 6, 7])
def test_pancake_heuristics_under_each_cost(count):
    by_size, unit = (Pancakes(range(count, 0, -1), cost) for cost in ("size", "unit"))
    for name in ("largest_out_of_place", "on_smaller", "zero", "gap"):
        assert verdicts(audit(by_size, getattr(by_size, name))) == (True, True, True)
        assert audit(unit, getattr(unit, name)).admissible is (name in ("zero", "gap"))
    assert audit(unit, unit.gap).consistent
    assert audit(unit).states == math.factorial(count)


@given(problems, tables)
def test_audit_agrees_with_networkx(problem, h):
    truth, report = true_costs(problem), audit(problem, h.__getitem__)
    assert cost_to_go(problem) == truth
    over = {s for s in truth if h[s] > truth[s]}
    steep = {(u, v) for u, v, cost in problem.edges if u in truth and h[u] > cost + h[v]}
    goals = {s for s in truth if s in problem.goals and h[s]}
    assert {o.state for o in report.overestimates} == over
    assert {e[:2] for e in report.inconsistencies} == steep
    assert {o.state for o in report.nonzero_goals} == goals
    assert verdicts(report) == (not over, not steep, not goals)
    assert [o.h_star for o in report.overestimates] == sorted(truth[s] for s in over)
    ratios = [h[s] / cost for s, cost in truth.items() if 0 < cost < math.inf]
    assert report.mean_ratio == pytest.approx(np.mean(ratios or math.nan), nan_ok=True)
    assert str(report).count(": no.") == verdicts(report).count(False)


@given(problems, tables, st.integers(1, 8))
def test_a_part_gives_only_true_counterexamples_and_never_says_yes(problem, h, limit):
    truth, report = true_costs(problem), audit(problem, h.__getitem__, max_states=limit)
    assert report.exhaustive or True not in verdicts(report)
    assert report.exhaustive or len(truth) > limit
    for state, value, h_star, exact in report.overestimates:
        assert value > h_star >= truth[state]
        assert h_star == truth[state] or not exact
    for u, v, cost, *_ in report.inconsistencies:
        assert (u, v, cost) in problem.edges
        assert h[u] > cost + h[v]


@given(problems, tables, tables)
def test_dominance_has_witnesses_both_ways(problem, h2, h1):
    states, report = true_costs(problem), dominates(problem, h2.__getitem__, h1.__getitem__)
    assert {w.state for w in report.higher} == {s for s in states if h2[s] > h1[s]}
    assert {w.state for w in report.lower} == {s for s in states if h2[s] < h1[s]}
    assert bool(report) is report.holds is all(h2[s] >= h1[s] for s in states)
    assert dominates(problem, max_of(h2.__getitem__, h1.__getitem__), h1.__getitem__)


def test_states_beyond_a_goal_are_checked():
    report = audit(
        Edges([("S", "G", 1), ("G", "X", 1), ("X", "G", 1)], "S", "G"), {"S": 1, "G": 0, "X": 2}
    )
    assert report.overestimates == [("X", 2, 1, True)]


@pytest.mark.parametrize("scale", [1e-15, 1, 1e20])
def test_rounding_is_no_failure_but_a_small_excess_is(scale):
    count, step = 20_000, 0.1 * scale
    chain = line(count, step)
    chain.successors = lambda n: [("+", n + 1, step)] * (n < count)
    assert verdicts(audit(chain, lambda n: (count - n + 1e-14) * step)) == (True, True, True)
    report = audit(chain, lambda n: (count - n) * step * (1 + 1e-7))
    assert verdicts(report) == (False, False, True)
    h, h_star = report.overestimates[0].describe(chain).removesuffix(".").split(" = ")[1:]
    assert h.split()[0] != h_star


@pytest.mark.parametrize(
    ("cost", "excess"),
    [(10**12, 1), (10**18, 1), (10**30, 1), (Fraction(1, 3), Fraction(1, 10**20))],
)
def test_exact_numbers_are_compared_exactly(cost, excess):
    problem = Edges([("S", "A", cost), ("A", "G", cost), ("S", "dead", 0)], "S", "G")
    h = {"S": 2 * cost, "A": cost, "G": 0, "dead": math.inf}
    assert verdicts(audit(problem, h)) == (True, True, True)
    report = audit(problem, h | {"S": 2 * cost + excess})
    assert report.overestimates == [("S", 2 * cost + excess, 2 * cost, True)]
    assert report.consistent is False


def test_octile_with_the_true_root_of_two_passes_on_a_grid():
    free = np.random.default_rng(0).random((40, 40)) > 0.2
    free[:2, :2] = free[-2:, -2:] = True
    route = GridMap(free).route((39, 39), (0, 0))
    report = audit(route, lambda cell: max(cell) + (math.sqrt(2) - 1) * min(cell))
    assert verdicts(report) == (True, True, True)
    assert audit(route, route.manhattan).overestimates[0].state == (1, 1)
    assert cost_to_go(route)[route.initial] == pytest.approx(astar(route).cost)


def test_an_endless_space_is_checked_in_part():
    report = audit(line(), lambda n: 0, max_states=1000)
    assert (report.exhaustive, *verdicts(report)) == (False, None, None, None)
    assert "not prove" in str(report)
    assert not dominates(line(), lambda n: 1, lambda n: 0, max_states=1000)
    with pytest.raises(ValueError, match="whole state space"):
        cost_to_go(line(), max_states=1000)


def test_ever_larger_states_end_the_walk_early():
    growing = SimpleNamespace(
        initial="", is_goal=lambda s: False, successors=lambda s: [("+", s + "x" * 1000, 1)]
    )
    assert audit(growing, max_states=100_000).states < 1000


@pytest.mark.parametrize("own_rules", [False, True])
def test_a_fault_near_a_far_goal_is_found(own_rules):
    puzzle = problem = examples.fifteen_puzzle()
    if own_rules:
        problem = SimpleNamespace(
            initial=puzzle.initial, is_goal=puzzle.is_goal, successors=puzzle.successors
        )
    report = audit(problem, lambda s: 2 * puzzle.linear_conflict(s), max_states=20_000)
    assert verdicts(report) == (False, False, None)
    assert report.overestimates[0][1:3] == (2, 1)


def test_exact_costs_in_a_part_of_the_puzzle_are_right():
    puzzle = SlidingPuzzle("867/254/3_1")
    truth, part = cost_to_go(puzzle), state_space(puzzle, 5000)
    assert part.exact.sum() > 2500
    assert all(part.h_star[n] == truth[part.states[n]] for n in np.flatnonzero(part.exact))


def test_an_unsolvable_board_has_no_goal_to_overestimate():
    audit(SlidingPuzzle("123/45_"))
    report = audit(SlidingPuzzle("213/45_"), lambda state: 99)
    assert (report.states, report.admissible) == (360, True)
    assert "No goal can be reached" in str(report)


def test_a_changed_problem_is_never_judged_from_memory(monkeypatch):
    chain = Edges([(n, n + 1, 1) for n in range(200)], 0, [200])
    assert audit(chain, lambda n: 200 - n).admissible
    chain.edges.append((0, 200, 1))
    assert not audit(chain, lambda n: 200 - n).admissible

    puzzle, slide = SlidingPuzzle("413/2_5"), SlidingPuzzle.successors
    manhattan = puzzle.manhattan

    def half_price(self, state):
        return [(move, child, 0.5) for move, child, _ in slide(self, state)]

    for target, name, value in [
        (puzzle, "goal", puzzle.initial),
        (puzzle, "is_goal", lambda state: state[0] == 1),
        (puzzle, "successors", lambda state: half_price(puzzle, state)),
        (SlidingPuzzle, "successors", half_price),
    ]:
        assert audit(puzzle, manhattan).admissible
        with monkeypatch.context() as patch:
            patch.setattr(target, name, value)
            assert audit(puzzle, manhattan).admissible is False
        vars(puzzle).pop("is_goal", None), vars(puzzle).pop("successors", None)

    stack = Pancakes([3, 1, 4, 2, 5])
    assert audit(stack, stack.on_smaller).admissible
    stack.cost = "unit"
    assert not audit(stack, stack.on_smaller).admissible


def test_boards_with_one_goal_share_their_space():
    assert state_space(SlidingPuzzle("413/2_5")) is state_space(SlidingPuzzle("123/4_5"))
    assert state_space(SlidingPuzzle("12/34/5_")) is not state_space(SlidingPuzzle("123/45_"))


@pytest.mark.parametrize("kind", ["4 moves", "8 moves", "terrain", "directed graph"])
def test_reading_a_map_equals_walking_it(kind):
    rng = np.random.default_rng(2)
    if kind == "directed graph":
        graph = nx.gnm_random_graph(1500, 4000, seed=3, directed=True)
        nx.set_edge_attributes(graph, {e: int(rng.integers(5)) for e in graph.edges}, "weight")
        route = GraphMap(graph).route(0, 1)
    else:
        free = rng.random((40, 50)) > 0.25
        free[:4, :4] = free[-4:, -4:] = True
        terrain = rng.integers(0, 5, free.shape) if kind == "terrain" else None
        route = GridMap(free, 4 if kind == "4 moves" else 8, terrain).route((0, 0), (39, 49))
    own = SimpleNamespace(initial=route.initial, is_goal=route.is_goal, successors=route.successors)
    truth = cost_to_go(own)
    assert cost_to_go(route) == truth
    assert len(truth) > 1000
    assert truth[route.initial] < math.inf
    h = {state: int(rng.integers(9)) for state in truth}
    assert set(audit(route, h).inconsistencies) == set(audit(own, h).inconsistencies)


def test_a_real_map_agrees_with_networkx(public):
    roads = GraphMap.read(public / "roads" / "rome99.gr")
    truth = nx.shortest_path_length(roads.graph, target=3000, weight="weight")
    route = roads.route(1, 3000)
    assert cost_to_go(route) == truth
    assert [o.state for o in audit(route, truth | {7: truth[7] + 1}).overestimates] == [7]


@pytest.mark.parametrize("value", [math.nan, -1, None, "3", [1]])
def test_a_bad_value_is_refused_with_its_state(value):
    with pytest.raises(ValueError, match="value for Sibiu"):
        audit(examples.romania(), lambda town: value if town == "Sibiu" else 0)


def test_an_error_in_the_heuristic_names_the_state_and_keeps_its_cause():
    with pytest.raises(ValueError, match=r"failed on Sibiu\. ZeroDivisionError") as caught:
        audit(examples.romania(), lambda town: 1 / (town != "Sibiu"))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: audit(None), "not a search problem"),
        (lambda: audit(examples.romania(), 3), "must be a function"),
        (lambda: audit(examples.romania(), {"Arad": 1}), "no value for"),
        (lambda: audit(examples.romania(), max_states=0), "max_states"),
        (lambda: audit(Edges([(0, [1], 1)], 0, [])), "not hashable"),
        (lambda: audit(Edges([(0, 1, -1)], 0, [])), "zero or more"),
        (lambda: dominates(examples.romania(), None, "h"), "must be a function"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
