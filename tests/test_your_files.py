"""From a user's file to the answer, through the public calls."""

import doctest
from pathlib import Path

import pytest

from aisearch import GraphMap, GridMap, SlidingPuzzle, astar, audit, read_heuristic

INPUTS = Path(__file__).parent / "inputs"


@pytest.mark.parametrize(
    ("name", "directed", "start", "goal", "table", "cost"),
    [
        ("towns.csv", False, "Hà Nội", "Ninh Bình", "towns_h.csv", 93.5),
        ("towns_excel.csv", False, "Hà Nội", "Ninh Bình", "towns_h.csv", 93.5),
        ("letters.txt", True, "S", "G", "letters_h.txt", 5),
        ("matrix.txt", False, 0, 4, None, 11),
        ("matrix_labelled.csv", False, "P", "T", None, 8),
        ("trailer_edges.txt", False, "S", "G", "trailer_h.txt", 5),
        ("adjacency.json", False, "S", "G", None, 5),
        ("adjacency.json", True, "S", "G", None, 5),
        ("roads.dot", False, "S", "G", None, 5),
        ("row_matrix.txt", False, 0, 2, "row_h.txt", 5),
    ],
)
def test_graphs(name, directed, start, goal, table, cost):
    route = GraphMap.read(INPUTS / name, directed).route(start, goal)
    assert astar(route, table and read_heuristic(INPUTS / table)).cost == cost


def test_a_table_can_be_audited():
    route = GraphMap.read(INPUTS / "letters.txt", directed=True).route("S", "G")
    report = audit(route, read_heuristic(INPUTS / "letters_h.txt"))
    assert report.admissible and not report.consistent


def test_a_misspelt_town_is_never_a_silent_zero():
    route = GraphMap.read(INPUTS / "towns.csv").route("Hà Nội", "Ninh Bình")
    with pytest.raises(ValueError, match=r"Nam Định.*Nam Đinh"):
        astar(route, read_heuristic(INPUTS / "bad_misspelt_h.csv"))


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("board_sized.txt", 6),
        ("board_comments.txt", 6),
        ("board_2x3.csv", 13),
        ("board_hash.txt", 1),
    ],
)
def test_boards(name, moves):
    assert astar(SlidingPuzzle.read(INPUTS / name)).cost == moves


def test_an_unsolvable_board_is_told_at_once():
    result = astar(SlidingPuzzle.read(INPUTS / "board_unsolvable.txt"))
    assert result.reason and not result.solved and result.expanded == 0


def test_a_maze():
    assert astar(GridMap.read(INPUTS / "maze.txt", moves=4).route((0, 0), (2, 6))).cost == 12


@pytest.mark.parametrize(
    ("read", "name", "message"),
    [
        (GraphMap.read, "bad_ragged_matrix.txt", "line 3"),
        (GraphMap.read, "bad_two_costs.csv", "line 4.*line 2.*directed=True"),
        (GraphMap.read, "bad_negative.csv", "line 3"),
        (SlidingPuzzle.read, "bad_board.txt", "42.*5"),
    ],
)
def test_faulty_files(read, name, message):
    with pytest.raises(ValueError, match=message):
        read(INPUTS / name)


def test_the_manual(tmp_path, monkeypatch):
    page = Path(__file__).resolve().parents[1] / "docs" / "your-files.md"
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("gates_h.csv", {"Gate 1": 7, "Hall 2": 4, "Lab 3": 0}),
        ("rooms_h.csv", {"Room 1": 7, "Room 2": 4, "Room 3": 0}),
        ("trailer_h.txt", {"S": 4, "A": 3, "G": 0}),
        ("row_h.txt", {0: 4, 1: 3, 2: 0}),
    ],
)
def test_heuristics(name, values):
    assert read_heuristic(INPUTS / name) == values


@pytest.mark.parametrize(
    ("name", "shape", "cost"),
    [
        ("spaced_maze.txt", (5, 7), 10),
        ("ghost.lay", (3, 7), 4),
        ("one_dot.lay", (3, 7), 4),
        ("dash_maze.txt", (3, 4), 6),
    ],
)
def test_marked_mazes(name, shape, cost):
    grid = GridMap.read(INPUTS / name, moves=4)
    assert (grid.shape, astar(grid.route()).cost) == (shape, cost)


@pytest.mark.parametrize(
    ("read", "name", "cause"),
    [
        (GraphMap.read, "two_sections.csv", "line 2.*not an edge.*file of their own"),
        (GraphMap.read, "stray_period.csv", r"line 4: 'Ash' is spelt 'Ash\.' on line 2"),
        (GraphMap.read, "adjacency_rows.csv", "line 1.*neighbours.*one edge on each line"),
        (GraphMap.read, "oblong_table.csv", "line 2: the row 'S' has no column.*A matrix"),
        (GraphMap.read, "matrix_remarks.csv", "line 1: the column 'Remarks' has no row"),
        (SlidingPuzzle.read, "board_two_number_header.txt", "line 1.*no row of the board, delete"),
    ],
)
def test_a_refusal_names_the_cause(read, name, cause):
    with pytest.raises(ValueError, match=cause):
        read(INPUTS / name)
