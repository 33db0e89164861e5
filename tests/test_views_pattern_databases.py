"""What the views of lesson 7 show, and the figures that it quotes."""

import re
from itertools import combinations

import numpy as np
import pytest
from shown import words

from aisearch import SlidingPuzzle, astar, examples, ida_star, max_of, pattern_db, views
from aisearch.heuristics.table_cache import cached_tables, clear_cache
from aisearch.views.lessons.pattern_databases import METHODS, _boards_at


def test_explorer_splits_the_states_as_tiles_are_added():
    view = views.abstraction_explorer()
    view.control("State").value = 359
    for tile, alike, states in [("1", 12, 30), ("2", 3, 120), ("3", 1, 360)]:
        view.control(tile).value = True
        assert f"stands for {alike} of them" in words(view.html())
        assert f"abstract puzzle: {states} states" in words(view.html())
    assert "h* = 21" in words(view.html()) and "h = 21" in words(view.html())
    for tile in "123":
        view.control(tile).value = False
    assert "abstract puzzle: 6 states" in words(view.html())


def test_abstract_space_draws_every_board_or_refuses():
    (ax,) = views.draw_abstract_space(SlidingPuzzle("123/45_"), [1]).figure.axes
    assert [text.get_text() for text in ax.texts].count("1") == 30 + 1  # and a column's number
    assert len(ax.collections[0].get_segments()) == 7 * 5  # pairs of cells × tile 1's other cells
    with pytest.raises(ValueError, match="too many"):
        views.draw_abstract_space(SlidingPuzzle("123/456/78_"), [1, 2])


def test_picker_bears_out_the_lesson(monkeypatch):
    monkeypatch.setattr("aisearch.heuristics.tile_tables.SMALL_STATES", 0)  # 84 tables, compiled
    fifteen = examples.fifteen_puzzle()
    ida_star(fifteen, fifteen.manhattan)  # as in the lesson, this loads the kernel
    view = views.pattern_picker()

    def pick(tiles):
        for tile in "12345678":
            view.control(tile).value = tile in tiles
        return words(view.html())

    def count(shown, name="nodes generated"):
        return int(re.search(rf"([\d,]+) {name}", shown)[1].replace(",", ""))

    far = pick("123")
    assert count(far) < count(far, "with Manhattan") < count(pick("568")) < count(pick("12"))
    mirrored, manhattan = pick("147"), count(far, "with Manhattan")
    assert "16.0 mean h" in far and "16.0 mean h" in mirrored and count(mirrored) > manhattan
    puzzle = SlidingPuzzle("123/456/78_")
    boards = _boards_at(20, pattern_db(puzzle, puzzle.goal, symmetry=False), puzzle)
    fours = (pattern_db(puzzle, four, symmetry=False) for four in combinations(range(1, 9), 4))
    assert sum(sum(ida_star(b, h).generated for b in boards) < manhattan for h in fours) == 66
    assert "the blank and tiles 1, 2, 3:" in far
    assert count(far, "entries") == 9 * 8 * 7 * 6
    assert "22.0 mean h" in pick("12345678")  # the 8-puzzle's mean distance is 21.97
    assert pick("").count("Choose a tile.") == 1


def test_each_move_is_in_one_group():
    solution = astar(SlidingPuzzle("867/254/3_1"))
    shown = words(views.draw_moved_tiles(solution, [[1, 2, 3, 4], [5, 6, 7, 8]]).html)
    assert sum(map(int, re.findall(r"(\d+) moves", shown))) == 31


def test_drawings_refuse_bad_input():
    solution = astar(examples.eight_puzzle())
    for arguments in [(None, [[1]]), (solution, None), (solution, [])]:
        with pytest.raises(ValueError, match=r"takes the result|lists of tiles"):
            views.draw_moved_tiles(*arguments)
    with pytest.raises(ValueError, match="needs a SlidingPuzzle"):
        views.draw_pattern(None, [1])


def test_symmetry_explorer_shows_each_look_up():
    puzzle = examples.fifteen_puzzle()
    view, pictures = views.symmetry_explorer(puzzle, [8, 12, 13]), set()
    for number in range(1, 9):
        view.control("Look-up").value = number
        pictures.add(view.html())
    assert len(pictures) == 8
    assert f"bounds: {pattern_db(puzzle, [8, 12, 13])(puzzle.initial)}." in words(view.html())


def test_the_mirror_beats_the_plain_look_up_by_6():
    view = views.symmetry_explorer(examples.fifteen_puzzle(), [8, 12, 13, 14])
    shown = words(view.html())
    assert "as it stands 20 0 20" in shown and "left–right mirror 29 3 26" in shown
    assert "sees tiles 2, 3, 7, 11 as its own tiles 8, 12, 13, 14" in shown


def test_solver_is_optimal_and_builds_nothing_large_unasked():
    before = cached_tables()
    view = views.korf_solver()
    assert "42 moves" in words(view.html())
    view.control("Database").value = "5-5-5"
    view.control("Board").value = 100
    assert "54 moves" in words(view.html())
    assert sum(cached_tables().values()) - sum(before.values()) < 20e6


def test_a_stopped_solve_says_so(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    view = views.korf_solver()
    monkeypatch.setattr("aisearch.views.lessons.pattern_databases.ida_star", interrupted)
    with pytest.raises(KeyboardInterrupt):
        view.control("Board").value = 1
    assert "Stopped." in view.html() and "Solving" not in view.html()
    monkeypatch.setattr("aisearch.views.lessons.pattern_databases.pattern_db", interrupted)
    with pytest.raises(KeyboardInterrupt):
        view.controls()[2].click()
    assert "Stopped." in view.html() and "Building" not in view.html()
    assert "fringe" not in view.control("Database").options


def test_space_time_plot_fits_the_slope():
    entries = np.array([10, 100, 1000])
    (ax,) = views.space_time_plot({"square root": (entries, 5000 / entries**0.5)}).axes
    assert "fitted: slope −0.50" in [line.get_label() for line in ax.lines]


@pytest.mark.parametrize(
    "junk",
    [
        None,
        "text",
        {},
        {"a": 1},
        {"a": ([1, 2], [1])},
        {"a": ([1, 1], [1, 2])},
        dict.fromkeys(METHODS, 0),
    ],
)
def test_table_and_plot_refuse_bad_input(junk):
    for view in (views.schaeffer_table, views.space_time_plot):
        with pytest.raises(ValueError, match="needs"):
            view(junk)


def test_schaeffer_s_best_is_1707_times_fewer():
    shown = words(
        views.schaeffer_table({key: np.int64(his or 1) for key, (_, his) in METHODS.items()}).html
    )
    assert "21,261,747 1,707" in shown


def test_the_fringe_gives_h4_and_the_recorded_counts(tmp_path, monkeypatch):
    monkeypatch.setenv("AISEARCH_CACHE", str(tmp_path))
    puzzle, found = examples.fifteen_puzzle(), {}
    for name, symmetry in {"none": False, "diagonal": "diagonal", "all": True}.items():
        h = max_of(puzzle.manhattan, pattern_db(puzzle, "fringe", symmetry))
        found[name] = h(puzzle.initial), ida_star(puzzle, h).generated
    del h
    clear_cache()
    assert found["diagonal"] == (38, 13_489)
    assert found == {
        row["symmetry"]: (int(row["h"]), int(row["generated"]))
        for row in examples.rows("recorded/lecture_position")
        if row["database"] == "fringe"
    }
