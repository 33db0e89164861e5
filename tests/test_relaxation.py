import numpy as np
import pytest

from aisearch import GridMap, SlidingPuzzle, examples, uniform_cost
from aisearch.heuristics.auditing import audit, dominates
from aisearch.heuristics.relaxation import gaschnig, relax
from aisearch.heuristics.space import cost_to_go


def formulas(puzzle):
    return {
        ("blank",): puzzle.manhattan,
        ("adjacent",): gaschnig(puzzle),
        ("blank", "adjacent"): puzzle.misplaced,
    }


@pytest.mark.parametrize("goal", ["blank_last", "1_2/345"])
def test_each_relaxation_gives_its_formula_on_every_small_board(goal):
    puzzle = SlidingPuzzle("413/2_5", goal)
    boards = cost_to_go(puzzle)
    for rules, formula in formulas(puzzle).items():
        relaxed, h = relax(puzzle, *rules)
        whole = cost_to_go(relaxed)  # all tiles at once, where the heuristic may take them singly
        for board in boards:
            assert h(board) == formula(board) == whole[tuple(map(board.index, range(1, 6)))]


def test_each_relaxation_gives_its_formula_on_large_boards():
    for puzzle in [*examples.hardest_eight_puzzles(), *examples.korf100()[:5]]:
        for rules, formula in formulas(puzzle).items():
            assert relax(puzzle, *rules).heuristic(puzzle.initial) == formula(puzzle.initial)


def test_the_relaxed_puzzle_is_a_problem_like_any_other():
    relaxed = relax(SlidingPuzzle("21/3_"), "blank").problem
    result = uniform_cost(relaxed)
    assert result.cost == 2
    assert "1+2" in relaxed.label(result.path[1])


def test_gaschnig_is_consistent_and_beats_manhattan_only_sometimes():
    puzzle = SlidingPuzzle("413/2_5")
    assert audit(puzzle, gaschnig(puzzle)).consistent
    assert dominates(puzzle, gaschnig(puzzle), puzzle.misplaced)
    report = dominates(puzzle, puzzle.manhattan, gaschnig(puzzle))
    assert report.lower
    assert report.higher


@pytest.mark.parametrize(("moves", "formula"), [(4, "manhattan"), (8, "octile")])
def test_a_grid_without_walls_gives_its_formula(moves, formula):
    free = np.ones((30, 40), dtype=bool)
    free[3:, 20] = False
    route = GridMap(free, moves).route((29, 0), (25, 39))
    report = dominates(route, relax(route, "walls").heuristic, getattr(route, formula))
    assert (report.states, len(report.higher), len(report.lower)) == (free.sum(), 0, 0)


def test_a_grid_without_walls_keeps_its_terrain():
    free = np.ones((9, 9), dtype=bool)
    free[1:, 4] = False
    terrain = np.random.default_rng(1).integers(1, 9, free.shape)
    route = GridMap(free, 8, terrain).route((8, 0), (8, 8))
    h = relax(route, "walls").heuristic
    assert audit(route, h).consistent
    report = dominates(route, h, route.octile)
    assert report
    assert report.higher


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: relax(examples.romania(), "walls"), "not a GraphRoute"),
        (lambda: relax(examples.eight_puzzle(), "walls"), "'blank', 'adjacent'"),
        (lambda: relax(examples.eight_puzzle()), "'blank', 'adjacent'"),
        (lambda: gaschnig(examples.pancakes()), "not a Pancakes"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
