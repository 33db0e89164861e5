"""Pattern databases: the two builders, the symmetries and the public functions."""

import math
import pickle
import random
import subprocess
import sys
from functools import cache
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aisearch.compiled.tables.builder import build_table
from aisearch.compiled.tables.index import SPLIT, UNREACHED, entry_index, set_ranks
from aisearch.domains.pancakes import Pancakes
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.abstraction import abstract, pattern_table
from aisearch.heuristics.combine import max_of
from aisearch.heuristics.pattern_databases import PARTITIONS, additive_pdb, pattern_db
from aisearch.heuristics.table_cache import TableTooLargeError, cached_tables
from aisearch.heuristics.tile_tables import TableSpec, plain_table
from aisearch.search.best_first import astar
from aisearch.search.ida_star import ida_star

LECTURE = "_ 1 9 7 / 11 13 5 3 / 14 12 4 2 / 8 6 10 15"
EIGHT = SlidingPuzzle("867/254/3_1")
FIFTEEN = SlidingPuzzle(LECTURE, goal="blank_first")
TWENTY_FOUR = SlidingPuzzle(list(range(25)), goal="blank_first")


def solved(tiles, columns):
    rows = np.reshape(tiles, (-1, columns)).tolist()
    return SlidingPuzzle(rows, goal=rows)


@cache
def true_costs(goal, columns):
    """Breadth-first search of the whole puzzle."""
    puzzle, cost, queue = solved(goal, columns), {goal: 0}, [goal]
    for state in queue:
        for _, child, _ in puzzle.successors(state):
            if child not in cost:
                cost[child] = cost[state] + 1
                queue.append(child)
    return cost


def state_graph(problem, weight):
    graph = nx.Graph()
    for state in permutations(problem.goal):
        for _, child, step in problem.successors(state):
            graph.add_edge(state, child, weight=weight(state, child, step))
    return graph


@pytest.mark.parametrize("additive", [False, True])
@pytest.mark.parametrize("tiles", [[2], [1, 4], [3, 5], [1, 2, 3], [1, 2, 4, 5], [1, 2, 3, 4, 5]])
def test_plain_builder_agrees_with_networkx_on_the_real_puzzle(tiles, additive):
    puzzle = SlidingPuzzle("123/45_")
    graph = state_graph(puzzle, lambda a, b, _: int(not additive or a[b.index(0)] in tiles))
    kept = {0, *tiles}
    goals = {state for state in graph if abstract(state, kept) == abstract(puzzle.goal, kept)}
    expected = {}
    for state, cost in nx.multi_source_dijkstra_path_length(graph, goals).items():
        key = abstract(state, tiles if additive else kept)
        expected[key] = min(cost, expected.get(key, math.inf))
    assert pattern_table(puzzle, tiles, additive) == expected


@pytest.mark.parametrize("cost", ["size", "unit"])
def test_pancake_database_agrees_with_networkx_and_guides_astar(cost):
    stack = Pancakes([3, 6, 1, 5, 2, 4], cost=cost)
    graph = state_graph(stack, lambda a, b, step: step)
    goals = {state for state in graph if state[3:] == (4, 5, 6)}
    h = pickle.loads(pickle.dumps(pattern_db(stack, [4, 5, 6])))
    assert {state: h(state) for state in graph} == nx.multi_source_dijkstra_path_length(
        graph, goals
    )
    assert astar(stack, h).cost == nx.dijkstra_path_length(graph, stack.initial, stack.goal)


@st.composite
def specs(draw):
    shape = draw(st.sampled_from([(1, 4), (5, 1), (2, 2), (2, 3), (3, 2), (3, 3), (2, 5), (4, 3)]))
    cells = draw(st.permutations(range(math.prod(shape))))
    most = max(k for k in range(1, len(cells)) if math.perm(len(cells), k + 1) < 16_000)
    places = tuple(sorted(cells[1 : 1 + draw(st.integers(1, most))]))
    return TableSpec(shape, places, cells[0], draw(st.booleans()))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(specs())
def test_fast_builder_equals_the_plain_one(spec):
    assert np.array_equal(spec.build(), plain_table(spec))


@pytest.mark.parametrize("additive", [False, True])
@pytest.mark.parametrize(
    ("shape", "places", "blank"),
    [
        ((2, 4), (1, 2, 3, 4, 5, 6, 7), 0),
        ((4, 2), (0, 1, 2, 4, 6, 7), 3),
        ((3, 3), (1, 3, 4, 5, 8), 0),
        ((5, 5), (1, 5), 0),
        ((2, 12), (7, 23), 13),
    ],
)
def test_fast_builder_equals_the_plain_one_on_long_rows_and_wide_boards(
    shape, places, blank, additive
):
    spec, filled = TableSpec(shape, places, blank, additive), []
    table = build_table(*spec, progress=filled.append)
    assert np.array_equal(table, plain_table(spec))
    assert sum(filled) == np.count_nonzero(table != UNREACHED)


def test_whole_eight_puzzle_as_a_pattern_is_the_true_cost():
    h, costs = pattern_db(EIGHT, range(1, 9), symmetry=False), true_costs(EIGHT.goal, 3)
    assert all(h(state) == cost for state, cost in costs.items())


def test_seven_tile_table_has_the_published_maximum():
    table = TableSpec((4, 4), (1, 2, 3, 4, 5, 6, 7), 0, True).build()
    assert (len(table), table.max()) == (57_657_600, 33)


def test_index_numbers_the_placements_without_gaps():
    placements = list(permutations(range(6), 4))
    assert sorted(entry_index(p, None, 6) for p in placements) == list(range(360))
    assert sorted(entry_index(p[1:], p[0], 6) for p in placements) == list(range(360))
    low, high = set_ranks(3)
    masks = sorted(sum(1 << cell for cell in cells) for cells in combinations(range(25), 3))
    assert [low[mask % 2**SPLIT] + high[mask >> SPLIT] for mask in masks] == list(range(2300))


@pytest.mark.parametrize(
    ("goal", "make", "tiles", "penalties"),
    [
        ("123456780", pattern_db, [1, 2, 3, 4, 8], [0, 0, 2, 2, 2, 2, 4, 4]),
        ("123456780", additive_pdb, [[1, 2, 3, 6], [4, 5, 7, 8]], [0, 0]),
        ("123804765", additive_pdb, [[1, 2, 3, 4, 6], [5, 7, 8]], [0] * 8),
    ],
)
def test_every_reflection_is_admissible_on_the_whole_eight_puzzle(goal, make, tiles, penalties):
    goal = tuple(map(int, goal))
    form, costs = make(solved(goal, 3), tiles).form, true_costs(goal, 3)
    assert [view.penalty for view in form.views] == penalties
    values = np.array([form.values(state) for state in costs])
    assert (values <= np.array(list(costs.values()))[:, None]).all()
    assert (values[:, 1:] > values[:, :1]).any(axis=0).all()  # and each one sometimes helps
    assert not values[0].any()  # at the goal: with any less penalty, a mirror would overestimate


@pytest.mark.parametrize("columns", [2, 3])
@pytest.mark.parametrize("blank", range(6))
def test_any_goal_of_a_rectangle(blank, columns):
    tiles = random.Random(blank).sample(range(1, 6), 5)
    goal = (*tiles[:blank], 0, *tiles[blank:])
    puzzle, costs = solved(goal, columns), true_costs(goal, columns)
    counted, added = pattern_db(puzzle, [1, 2, 4]), additive_pdb(puzzle, [[1, 2, 4], [3, 5]])
    plain, table = (
        pattern_db(puzzle, [4, 0, 2, 1], symmetry=False),
        pattern_table(puzzle, [1, 2, 4]),
    )
    for state, cost in costs.items():
        assert table(state) == plain(state) <= counted(state) <= cost
        assert puzzle.manhattan(state) <= added(state) <= cost
        assert all(abs(counted(state) - counted(c)) <= 1 for _, c, _ in puzzle.successors(state))


def test_only_what_is_true_is_declared():
    h = additive_pdb(EIGHT, [[1, 2, 3, 6], [4, 5, 7, 8]])
    states = true_costs(EIGHT.goal, 3)
    assert any(h(state) > 1 + h(c) for state in states for _, c, _ in EIGHT.successors(state))
    assert not h.consistent
    assert pattern_db(EIGHT, [1, 2]).consistent

    class OwnRules(Pancakes):
        def is_goal(self, state):
            return state[0] == 1

    assert pattern_db(Pancakes([2, 1]), [1]).consistent
    assert not pattern_db(OwnRules([2, 1]), [1]).consistent


def test_symmetry_options():
    counts = [len(pattern_db(EIGHT, [1, 2], s).form.views) for s in (False, "diagonal", True)]
    assert counts == [1, 2, 8]
    assert len(pattern_db(EIGHT, [2, 4], "diagonal").form.views) == 1  # it is its own reflection


def test_single_tiles_add_up_to_manhattan():
    h, rng = additive_pdb(TWENTY_FOUR, [[tile] for tile in range(1, 25)]), random.Random(1)
    for _ in range(50):
        state = tuple(rng.sample(range(25), 25))
        assert h(state) == TWENTY_FOUR.manhattan(state)


def test_presets_are_partitions():
    for name, (shape, groups) in PARTITIONS.items():
        assert sorted(sum(groups, ())) == list(range(1, math.prod(shape)))
        assert name == "-".join(str(len(group)) for group in groups)


def test_one_table_serves_blank_first_and_blank_last_equally():
    first = additive_pdb(FIFTEEN, "5-5-5")
    before = cached_tables()
    last = additive_pdb(SlidingPuzzle(LECTURE), "5-5-5")
    assert cached_tables() == before
    rng = random.Random(2)
    for _ in range(200):
        state = tuple(rng.sample(range(16), 16))
        assert first(state) == last(tuple(-tile % 16 for tile in reversed(state)))


def test_a_preset_covers_every_tile_under_any_goal():
    for view in additive_pdb(SlidingPuzzle(LECTURE, goal="spiral"), "5-5-5").form.views:
        assert sorted(sum(view.groups, ())) == list(range(1, 16))


def test_searches_are_optimal():
    h = additive_pdb(FIFTEEN, "6-6-3")
    assert astar(FIFTEEN, h).cost == ida_star(FIFTEEN, h).cost == 42
    both = max_of(pattern_db(EIGHT, [1, 2, 3]), pattern_db(EIGHT, [4, 7, 8]))
    assert astar(EIGHT, both).cost == ida_star(EIGHT, both).cost == 31


def test_the_kernel_s_terms_give_the_same_values():
    for h in (pattern_db(FIFTEEN, [3, 7, 11]), additive_pdb(FIFTEEN, "5-5-5")):
        state = FIFTEEN.initial
        assert h.form.values(state) == [
            sum(int(one.table[one.position(state)]) for one in term.lookups) - term.penalty
            for term in h.form.terms
        ]


def test_a_pickle_holds_no_table():
    h = additive_pdb(FIFTEEN, "5-5-5")
    data = pickle.dumps(h)
    assert len(data) < 1000
    assert pickle.loads(data)(FIFTEEN.initial) == h(FIFTEEN.initial)


def test_a_small_table_does_not_load_the_compiler():
    code = (
        "import sys; from aisearch import SlidingPuzzle, additive_pdb, pattern_db;"
        "p = SlidingPuzzle('867/254/3_1'); pattern_db(p, [1, 2, 3, 4]); additive_pdb(p, [[5, 6]]);"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_stop_button_ends_a_build():
    def stop(filled):
        if filled > 100:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_table((4, 4), (1, 2, 3, 4, 5, 6), 0, True, stop)


def test_a_huge_table_is_refused_with_its_size_before_any_other_is_built():
    before = cached_tables()
    with pytest.raises(TableTooLargeError, match=r"2,490,952\.0 GB"):
        additive_pdb(TWENTY_FOUR, [[1, 2, 3, 4], range(13, 25)])
    assert cached_tables() == before


@pytest.mark.parametrize(
    ("make", "arguments", "message"),
    [
        (additive_pdb, (EIGHT, [[1, 2], [2, 3]]), "overlap in tile 2.*counted twice"),
        (additive_pdb, (EIGHT, [[0, 1]]), "cannot hold the blank"),
        (additive_pdb, (EIGHT, [1, 2]), "lists of tiles"),
        (additive_pdb, (EIGHT, []), "lists of tiles"),
        (additive_pdb, (EIGHT, None), "lists of tiles"),
        (additive_pdb, (EIGHT, [[]]), "at least one tile"),
        (additive_pdb, (EIGHT, "7-8"), "is for 4x4 boards"),
        (additive_pdb, (FIFTEEN, "8-7"), "choose from '5-5-5'"),
        (additive_pdb, (FIFTEEN, "fringe"), "use pattern_db"),
        (additive_pdb, (Pancakes([2, 1]), [[1]]), "needs a SlidingPuzzle"),
        (pattern_db, (EIGHT, [9]), "no tile 9"),
        (pattern_db, (EIGHT, [math.nan]), "no tile nan"),
        (pattern_db, (EIGHT, [[1, 2]]), "no tile"),
        (pattern_db, (EIGHT, [1, 1]), "twice"),
        (pattern_db, (EIGHT, 3), "a list of tiles"),
        (pattern_db, (EIGHT, [1], "yes"), "symmetry is"),
        (pattern_db, (solved(range(36), 6), [1]), "at most 25 cells"),
        (pattern_db, (None, [1]), "needs a SlidingPuzzle or Pancakes"),
        (pattern_db, (Pancakes(range(1, 401)), [1, 2]), "fewer pancakes"),
        (pattern_table, (FIFTEEN, range(1, 8)), "518,918,400 states"),
        (pattern_table, (Pancakes([2, 1]), [1], True), "cannot be added"),
    ],
)
def test_bad_input_is_named(make, arguments, message):
    with pytest.raises(ValueError, match=message):
        make(*arguments)


def test_a_board_of_another_size_is_refused():
    with pytest.raises(ValueError, match="for 3x3 boards"):
        pattern_db(EIGHT, [1, 2])(FIFTEEN.initial)
