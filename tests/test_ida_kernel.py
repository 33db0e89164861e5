"""Compiled IDA* against the readable one, which is its specification."""

import _thread
import math
import os
import pickle
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aisearch import (
    SearchLimitError,
    SlidingPuzzle,
    additive_pdb,
    astar,
    examples,
    ida_star,
    max_of,
    pattern_db,
)
from aisearch.compiled import choice
from aisearch.compiled.tiles import driver as tile_driver
from aisearch.compiled.tiles import kernel as tile_search
from aisearch.compiled.tiles import threads as tile_threads
from aisearch.compiled.tiles.board_tables import Endgame
from aisearch.search.heuristic import ZERO

KORF = examples.korf100()
SHAPES = [(2, 2), (2, 3), (3, 2), (3, 3), (2, 5), (3, 4), (4, 3), (4, 4), (6, 2), (4, 5), (5, 5)]


class Readable(SlidingPuzzle):
    """A subclass never goes to the kernel."""


@pytest.fixture(autouse=True)
def no_trial(monkeypatch):
    monkeypatch.setattr(choice, "_try_python", lambda monitor, expansions: None)


@pytest.fixture
def short_slices(monkeypatch):
    """Even a small search is then shared among threads."""
    monkeypatch.setattr(tile_threads, "LEAST_QUOTA", 7)
    monkeypatch.setattr(tile_threads, "SHARED_AFTER", 0)
    monkeypatch.setattr(tile_threads, "SHARES", 10**9)
    monkeypatch.setattr(tile_threads, "THREADS", 3)


def rows(board, shape):
    return np.reshape(board, shape).tolist()


def scrambled(shape, seed, moves):
    """A puzzle with a random goal, at most so many moves from it."""
    rng, cells = random.Random(seed), math.prod(shape)
    goal = rows(rng.sample(range(cells), cells), shape)
    walker = SlidingPuzzle(goal, goal)
    walk = [walker.goal]
    for _ in range(moves):
        walk.append(
            rng.choice([s for _, s, _ in walker.successors(walk[-1]) if s not in walk[-2:]])
        )
    return SlidingPuzzle(rows(walk[-1], shape), goal)


def heuristics(puzzle):
    tiles = sorted(puzzle.goal)[1:]
    size = 2 if len(tiles) > 8 else 3
    near = [tile for tile in puzzle.goal if tile]
    groups = [near[start : start + size] for start in range(0, len(near), size)]
    return {
        "zero": lambda: ZERO,
        "not_goal": lambda: puzzle.not_goal,
        "misplaced": lambda: puzzle.misplaced,
        "manhattan": lambda: puzzle.manhattan,
        "conflict": lambda: puzzle.linear_conflict,
        "additive": lambda: additive_pdb(puzzle, groups),
        "partial": lambda: additive_pdb(puzzle, groups[:1], symmetry=False),
        "pattern": lambda: pattern_db(puzzle, groups[-1][::-1]),
        "max": lambda: max_of(
            puzzle.misplaced, pattern_db(puzzle, groups[0]), puzzle.linear_conflict, ZERO
        ),
    }


def outcome(puzzle, *arguments, **options):
    try:
        result = ida_star(puzzle, *arguments, **options)
    except SearchLimitError as stopped:
        result = stopped.result
    names = "solved path actions cost expanded generated max_frontier iterations reason algorithm"
    return {name: getattr(result, name) for name in names.split()}


def assert_same(puzzle, *arguments, **options):
    twin = Readable(rows(puzzle.initial, puzzle.shape), rows(puzzle.goal, puzzle.shape))
    assert outcome(puzzle, *arguments, **options) == outcome(twin, *arguments, **options)


@settings(max_examples=250)
@given(
    shape=st.sampled_from(SHAPES),
    seed=st.integers(0, 5),
    moves=st.integers(0, 26),
    name=st.sampled_from(list(heuristics(KORF[0]))),
    weight=st.sampled_from([1, 1.0, 1, 0, 0.7, 1.1, 1.5, 2, 5]),
    table=st.sampled_from([0, 0, 1, 10, 100, 5000]),
    endgame=st.sampled_from([0, 0, 1, 4, 7]),
    most=st.sampled_from([0, 1, 50, 1500, 1500, 1500]),
)
def test_kernel_equals_readable(shape, seed, moves, name, weight, table, endgame, most):
    puzzle = scrambled(shape, seed, moves)
    options = {"transposition_table": table, "endgame": endgame * bool(most), "max_expanded": most}
    assert_same(puzzle, heuristics(puzzle)[name](), weight, **options)
    assert len(tile_search.explore.compiled.signatures) <= 1  # one compilation serves them all


@pytest.mark.parametrize("shape", [(3, 3), (3, 4), (4, 4), (5, 5)])
@pytest.mark.parametrize("name", ["manhattan", "conflict", "additive", "max"])
@pytest.mark.parametrize("options", [{}, {"weight": 1.3}, {"endgame": 5}])
def test_threads_change_nothing(short_slices, shape, name, options):
    puzzle = scrambled(shape, 1, 26)
    assert_same(puzzle, heuristics(puzzle)[name](), **options)


@pytest.mark.parametrize("options", [{"transposition_table": 300}, {"max_stored": 9}])
def test_pauses_change_nothing(short_slices, options):
    puzzle = examples.hardest_eight_puzzles()[0]
    assert_same(puzzle, puzzle.manhattan, **options)


@pytest.mark.parametrize(
    "options",
    [{}, {"transposition_table": 20}, {"endgame": 9}, {"transposition_table": 20, "endgame": 30}],
)
def test_every_small_board_is_solved_optimally(options):
    goal, graph = SlidingPuzzle("123/45_"), nx.Graph()
    todo = [goal.goal]
    for state in todo:
        for _, child, _ in goal.successors(state):
            todo += [child] * (child not in graph)
            graph.add_edge(state, child)
    distances = nx.single_source_shortest_path_length(graph, goal.goal)
    assert len(distances) == 360
    for state, distance in distances.items():
        assert ida_star(SlidingPuzzle(rows(state, (2, 3))), **options).cost == distance


@pytest.mark.parametrize("instance", [79, 12, 55, 42, 2, 9])
def test_published_counts(instance):
    puzzle, row = KORF[instance - 1], examples.rows("puzzles/korf100")[instance - 1]
    result = ida_star(puzzle, puzzle.manhattan)
    assert (result.cost, result.generated) == (
        int(row["optimal_length"]),
        int(row["nodes_generated"]),
    )
    assert sum(iteration.generated for iteration in result.iterations) == result.generated


def test_endgame_layers_are_the_published_ones():
    neighbours = tuple(tuple(cell for _, cell in moves) for moves in KORF[0].moves)
    endgame = Endgame(neighbours, KORF[0].goal, 17, lambda: None)
    # OEIS A089473: the positions of the 15-puzzle at each distance from the goal.
    assert endgame.layers[:9] == [1, 2, 4, 10, 24, 54, 107, 212, 446]
    assert endgame.layers[15:] == [60842, 119000, 231844]


def test_an_endgame_too_large_is_refused():
    with pytest.raises(ValueError, match="Choose fewer moves"):
        ida_star(KORF[0], endgame=10**9)


def test_default_heuristic_grows_stronger_and_stays_optimal(monkeypatch):
    result = ida_star(KORF[87])  # six billion nodes with Manhattan
    assert result.cost == 65
    assert result.generated < 300_000_000
    assert "pattern databases" in result.algorithm
    monkeypatch.setattr(tile_driver, "LONG_SEARCH", 0)
    for shape in (2, 3), (3, 3), (2, 5), (3, 4), (5, 2):
        for seed in range(3):
            puzzle = scrambled(shape, seed, 40)
            assert ida_star(puzzle).cost == ida_star(puzzle, puzzle.manhattan).cost


def test_astar_on_a_hard_board_points_to_ida_star():
    with pytest.raises(SearchLimitError, match="ida_star"):
        astar(KORF[0], max_stored=10_000)


@pytest.mark.usefixtures("interruptible")
def test_timeout_and_stop_button_end_the_threads():
    puzzle, threads = examples.korf_felner24()[1], threading.active_count()
    with pytest.raises(SearchLimitError, match="timeout") as stopped:
        ida_star(puzzle, puzzle.manhattan, timeout=0.2)
    assert stopped.value.result.iterations[0].bound == 66
    button = threading.Timer(0.2, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        button.start()
        ida_star(puzzle, puzzle.manhattan)
    button.join()
    assert not [t for t in threading.enumerate()[threads:] if "ThreadPool" in t.name]


def test_searches_can_run_side_by_side():
    with ThreadPoolExecutor(4) as pool:
        assert set(
            pool.map(lambda _: ida_star(KORF[78], KORF[78].manhattan).generated, range(8))
        ) == {540_860}


def test_own_heuristic_and_own_rules_are_never_bypassed():
    puzzle, calls = SlidingPuzzle("813/4_2/765"), []

    def mine(state):
        calls.append(state)
        return 0

    assert ida_star(puzzle, max_of(puzzle.manhattan, mine)).generated <= len(calls)

    class Dear(SlidingPuzzle):
        def successors(self, state):
            return [(action, child, 3) for action, child, _ in super().successors(state)]

    assert ida_star(Dear("123/4_5/786")).cost == 6
    puzzle.is_goal = lambda state: state[0] == 1
    assert ida_star(puzzle, ZERO).path[-1][0] == 1


def test_edited_moves_are_followed():
    puzzle = SlidingPuzzle("213/45_")  # out of reach by the usual moves
    puzzle.moves = [*puzzle.moves[:5], [*puzzle.moves[5], ("jump", 1)]]
    assert "jump" in astar(puzzle, ZERO).actions


def test_a_heuristic_of_another_goal_is_refused():
    puzzle = SlidingPuzzle("813/4_2/765")
    for h in KORF[0].manhattan, pattern_db(examples.eight_puzzle(), [1, 2]):
        for search in ida_star, astar:
            with pytest.raises(ValueError, match="made for the goal"):
                search(puzzle, max_of(h, puzzle.manhattan))


def test_boards_past_the_kernel_use_the_readable_search():
    for shape in (6, 6), (2, 8):
        puzzle = scrambled(shape, 0, 12)
        assert ida_star(puzzle, puzzle.linear_conflict).cost == astar(puzzle).cost
    assert ida_star(SlidingPuzzle([[0, 1, 2, 3]])).cost == 3


def test_a_used_puzzle_can_be_pickled():
    puzzle = examples.eight_puzzle()
    assert ida_star(pickle.loads(pickle.dumps(puzzle))).cost == 5


def python(code, **environment):
    command = [sys.executable, "-c", f"import sys; from aisearch import examples, ida_star; {code}"]
    return subprocess.run(
        command, capture_output=True, text=True, check=True, env=os.environ | environment
    )


def test_a_lecture_sized_puzzle_never_loads_the_compiler():
    python(
        "assert all(ida_star(p).cost == 31 for p in examples.hardest_eight_puzzles());"
        "assert ida_star(examples.eight_puzzle(), endgame=3, transposition_table=9).cost == 5;"
        "assert 'numba' not in sys.modules"
    )


def test_the_first_compilation_is_announced_once_and_kept(tmp_path):
    code = (
        "from aisearch.compiled import compiler; compiler.LOAD_SECONDS = 0;"
        "p = examples.fifteen_puzzle(); assert ida_star(p, p.manhattan).generated == 540_860;"
        "from aisearch.compiled.tiles.kernel import explore;"
        "print(explore.compiled.stats.cache_hits.total())"
    )
    first, second = (python(code, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert first.stderr.count("Compiling") == 1
    assert (first.stdout.strip(), second.stdout.strip()) == ("0", "1")
