"""The library in rough hands: junk, edited problems, the stop button, threads and processes."""

import _thread
import copy
import functools
import math
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest

from aisearch import (
    GraphMap,
    GraphPartition,
    GridMap,
    Heuristic,
    Pancakes,
    SearchLimitError,
    SlidingPuzzle,
    additive_pdb,
    astar,
    audit,
    best_first,
    branch_and_bound,
    compare,
    cost_to_go,
    declare_consistent,
    dominates,
    examples,
    gaschnig,
    greedy,
    hill_climbing,
    ida_star,
    landmarks,
    max_of,
    relax,
    uniform_cost,
    views,
    weighted_astar,
)
from aisearch.compiled.choice import engines
from aisearch.domains.grids import GridRoute

ROMANIA, BOARD, LINE = examples.romania(), SlidingPuzzle("413/2_5"), nx.path_graph(4)
SEARCHES = [uniform_cost, greedy, astar, weighted_astar, ida_star, branch_and_bound, hill_climbing]
LIMITS = {"max_stored": 1000, "max_expanded": 1000, "timeout": 60}
JUNK = [None, -1, 0, 2.5, 1j, math.nan, math.inf, 10**30, "", "x" * 5000, b"ab", object()]
JUNK += [[], {}, [None], {"a": None}, list(range(5000)), np.ones((3, 3)), LINE, Pancakes]
CALLS = [
    (GraphMap, {"graph": LINE, "weight": "weight"}),
    (GraphMap(LINE).route, {"start": 0, "goal": 3, "h": None}),
    (GridMap, {"free": [[1, 1]], "moves": 4, "costs": None}),
    (GridMap([[1, 1]]).route, {"start": (0, 0), "goal": (0, 1)}),
    (GraphPartition, {"graph": LINE, "parts": 2, "initial": None}),
    (Pancakes, {"sizes": [2, 1], "cost": "size"}),
    (SlidingPuzzle, {"board": "413/2_5", "goal": "blank_last"}),
    (Heuristic, {"estimate": len, "name": "length"}),
    (astar, {"problem": ROMANIA, "h": None, "tie_break": "fifo", "duplicates": None, **LIMITS}),
    (weighted_astar, {"problem": ROMANIA, "weight": 2}),
    (best_first, {"problem": ROMANIA, "f": lambda state, g: g}),
    (ida_star, {"problem": ROMANIA, "h": None, "weight": 1, "transposition_table": 0, **LIMITS}),
    (branch_and_bound, {"problem": ROMANIA, "h": None, "bound": 999, "duplicates": "tree"}),
    (hill_climbing, {"problem": ROMANIA, "h": None, "restarts": 0, "seed": 0}),
    (audit, {"problem": ROMANIA, "h": None, "max_states": 99}),
    (dominates, {"problem": ROMANIA, "h2": None, "h1": None}),
    (cost_to_go, {"problem": ROMANIA, "max_states": 99}),
    (landmarks, {"route": ROMANIA, "count": 2}),
    (gaschnig, {"puzzle": BOARD}),
    (declare_consistent, {"h": len}),
    (lambda problem, rule: relax(problem, rule), {"problem": BOARD, "rule": "blank"}),
    (lambda h: max_of(len, h), {"h": len}),
    (examples.romania, {"start": "Arad"}),
    (examples.maze, {"name": "cup", "moves": 4}),
]


@pytest.mark.parametrize(("function", "good"), CALLS)
def test_junk_gives_a_result_or_a_short_error_of_our_own(function, good):
    function(**good)
    for name in good:
        for junk in JUNK:
            if junk is Pancakes and name in ("h", "h1", "h2", "f"):
                continue  # it can be called, so its errors are its own
            try:
                repr(function(**good | {name: junk}))
            except SearchLimitError:
                assert name in LIMITS
            except ValueError as error:
                raised = pytest.ExceptionInfo.from_current().traceback[-1]
                assert str(raised.statement).lstrip().startswith("raise ValueError"), (name, junk)
                assert len(str(error)) < 300, (name, junk)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        *[(functools.partial(s, ROMANIA, max_nodes=3), "no option 'max_nodes'") for s in SEARCHES],
        (lambda: astar(Pancakes), "Pancakes is a class"),
        (GridMap([[1, 1]]).route, "marks no start"),
        (lambda: astar(examples.romania), "Call it first"),
        (lambda: astar(LINE), r"GraphMap\(graph\).route"),
        (lambda: astar(examples.partition()), "use hill_climbing or branch_and_bound"),
        (lambda: best_first(ROMANIA, lambda state, g: np.ones(2)), "priority f of 'Arad'"),
        (lambda: branch_and_bound(SimpleNamespace(branch=len)), "no `root`"),
        (lambda: hill_climbing(SimpleNamespace(value=abs, neighbours=abs)), "no `initial`"),
        (
            lambda: hill_climbing(SimpleNamespace(initial=1, value=abs, neighbours=abs)),
            r"neighbours\(1\) returned 1",
        ),
        *[(functools.partial(compare, ROMANIA, astar, n), "n_jobs") for n in (0, "2", [], 10**9)],
        (lambda: views.View([], figure=3), "figure"),
        (lambda: views.figure(columns=10**6), "at most 100"),
        (lambda: views.plot_f_along_path(ROMANIA, path=3), "path"),
        (lambda: views.plot_nodes_against_depth(BOARD, seed=[]), "seed"),
    ],
)
def test_near_misses_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.fixture
def busy_grid(monkeypatch):
    """Routed so often that the kernel serves it."""
    monkeypatch.setattr("aisearch.compiled.choice.WORTH_LOADING", 1000)
    grid = GridMap(np.ones((40, 40)), 4)
    for _ in range(30):
        assert astar(grid.route((0, 0), (39, 39))).cost == 78
    assert grid in engines
    return grid


def test_a_grid_cannot_be_changed_behind_the_kernel(busy_grid):
    for grid in busy_grid, copy.deepcopy(busy_grid):
        for name, value in ("free", np.eye(40) > 0), ("moves", 8), ("terrain", np.ones((40, 40))):
            with pytest.raises(ValueError, match="Make a new GridMap"):
                setattr(grid, name, value)
        with pytest.raises(ValueError, match="read-only"):
            grid.free[20] = False


def test_a_rule_replaced_on_the_class_is_obeyed(busy_grid, monkeypatch):
    usual = GridRoute.successors

    @functools.wraps(usual)
    def with_tunnel(self, cell):
        return usual(self, cell) + [("tunnel", (39, 39), 1)] * (cell == (0, 5))

    monkeypatch.setattr(GridRoute, "successors", with_tunnel)
    route = busy_grid.route((0, 10), (39, 39))
    assert astar(route).cost == 6
    assert not route.manhattan.consistent


def test_a_subclass_keeps_its_own_heuristic(busy_grid):
    class Blind(GridRoute):
        def default_h(self):
            return Heuristic(lambda cell: 0, "blind")

    assert astar(Blind(busy_grid, (0, 0), (39, 39))).expanded == 40 * 40 - 1


def test_a_rule_replaced_on_a_graph_is_obeyed():
    chain = GraphMap(nx.path_graph(2000))
    for _ in range(30):
        assert astar(chain.route(0, 1999)).cost == 1999
    chain.edges_from = lambda node: [(node + 1, node + 1, 2)] * (node < 1999)
    route = chain.route(0, 1999)
    assert astar(route).cost == cost_to_go(route)[0] == 2 * 1999


def test_a_puzzle_with_extra_moves_is_searched_as_it_is():
    puzzle = SlidingPuzzle("213/45_")
    assert not astar(puzzle)
    puzzle.moves = (*puzzle.moves[:5], (*puzzle.moves[5], ("jump", 1)))
    assert uniform_cost(puzzle).cost == cost_to_go(puzzle)[puzzle.initial] < math.inf


def test_a_default_heuristic_never_serves_another_goal():
    route = examples.romania("Sibiu")
    route.goal = "Arad"
    assert uniform_cost(route).cost == 140
    with pytest.raises(ValueError, match="for the goal 'Bucharest'"):
        astar(route)

    stack = Pancakes([3, 1, 4, 2, 5])
    stack.goal = (5, 4, 3, 2, 1)
    assert audit(stack).admissible and not stack.gap.consistent

    graph = nx.path_graph(3)
    nx.set_node_attributes(graph, {node: {"x": node, "y": 0} for node in graph})
    route = GraphMap(graph).route(0, 2)
    assert route.straight_line(2) == 0
    route.goal = 1
    assert route.straight_line(1) == 0


def test_a_climb_keeps_its_limits_among_a_million_neighbours():
    huge = GraphPartition(nx.cycle_graph(2000), equal_sizes=True)
    for limit, message in ({"timeout": 0.05}, "timeout"), ({"max_stored": 100}, "memory budget"):
        with pytest.raises(SearchLimitError, match=message):
            hill_climbing(huge, **limit)


def test_the_memory_budget_counts_the_rows_inside_a_state(monkeypatch):
    def successors(state):
        return [(n, tuple((*row[1:], state[0][-1] * 2 + n) for row in state), 1) for n in (0, 1)]

    start = tuple((1,) * 30 for _ in range(30))  # 9 kB, of which the outer tuple is 280 bytes
    boards = SimpleNamespace(initial=start, is_goal=lambda _: False, successors=successors)
    monkeypatch.setattr("aisearch.search.budget.DEFAULT_BYTES", 9_000_000)
    with pytest.raises(SearchLimitError) as stop:
        uniform_cost(boards)
    assert 500 < stop.value.result.generated < 1500
    assert audit(boards, max_states=100_000).states < 7000


@pytest.mark.parametrize(
    "work",
    [
        astar,
        branch_and_bound,
        audit,
        functools.partial(hill_climbing, restarts=10**9),
        functools.partial(compare, solvers=[astar]),
    ],
)
@pytest.mark.usefixtures("interruptible")
def test_the_stop_button_leaves_everything_sound(work):
    hard = examples.hardest_fifteen_puzzles()[0]
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        work(hard)
    assert ida_star(BOARD).cost == cost_to_go(BOARD)[BOARD.initial] == 5


def test_threads_share_problems_heuristics_and_tables():
    puzzle, route = SlidingPuzzle("_54/321"), examples.romania()

    def work(_):
        h = max_of(additive_pdb(puzzle, [[1, 2], [3, 4, 5]]), relax(puzzle, "adjacent").heuristic)
        return (
            astar(puzzle, h).cost,
            audit(puzzle, h).admissible,
            astar(route, landmarks(route)).cost,
        )

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(16))) == {(uniform_cost(puzzle).cost, True, 418)}


def test_problems_and_heuristics_travel_to_other_processes():
    puzzle, maze, stack = examples.eight_puzzle(), examples.maze("cup"), examples.pancakes()
    for problem in ROMANIA, examples.a_to_z(), puzzle, maze, stack:
        result = astar(problem)
        assert astar(pickle.loads(pickle.dumps(result)).problem).path == result.path
    tiles = [additive_pdb(puzzle, [[1, 2, 3]]), gaschnig(puzzle), relax(puzzle, "blank").heuristic]
    for problem, h in (puzzle, max_of(*tiles)), (maze, max_of(maze.h, landmarks(maze))):
        table = compare(problem, [functools.partial(astar, h=h), uniform_cost], n_jobs=2)
        assert list(table.expanded) == [astar(problem, h).expanded, uniform_cost(problem).expanded]


def test_what_is_printed_suits_any_console():
    for shown in astar(ROMANIA), astar(examples.maze("cup")), audit(ROMANIA, lambda _: math.inf):
        assert str(shown).isascii()
    assert "Arad -> Sibiu" in str(astar(ROMANIA))


@pytest.mark.parametrize("name", ["hanoi.graphml", "rome99.gr"])
def test_every_search_keeps_its_promise_on_real_roads(public, name):
    roads = GraphMap.read(public / "roads" / name)
    start = roads.names[len(roads) // 2]
    true = nx.single_source_dijkstra_path_length(roads.graph, start)
    goal = list(true)[40]
    route = roads.route(start, goal)
    h = max_of(route.h, landmarks(route))
    assert audit(route, h).consistent and h.consistent
    for search in astar, ida_star, functools.partial(branch_and_bound, bound=2 * true[goal]):
        assert search(route, h).cost == pytest.approx(true[goal])
    for search in weighted_astar, ida_star:
        assert search(route, h, 1.5).cost <= 1.5 * true[goal]
