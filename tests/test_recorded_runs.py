"""data/recorded/ against the published figures, and against a fresh computation."""

import runpy
from pathlib import Path

import pytest

from aisearch import examples

RECORD = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "record.py"))
PUBLISHED = examples.rows("puzzles/korf100")


def column(method, name):
    return [int(row[name]) for row in examples.rows("recorded/korf100") if row["method"] == method]


@pytest.mark.parametrize("method", RECORD["METHODS"])
def test_every_method_solved_every_instance_optimally(method):
    assert column(method, "instance") == list(range(1, 101))
    assert column(method, "cost") == [int(row["optimal_length"]) for row in PUBLISHED]


def test_the_published_counts():
    assert column("manhattan", "generated") == [int(row["nodes_generated"]) for row in PUBLISHED]
    assert sum(column("manhattan", "generated")) == 36_302_808_031
    assert sum(column("7-8", "generated")) == 3_832_599


@pytest.mark.parametrize("method", [*RECORD["LECTURE_ROWS"][:4], "5-5-5", "6-6-3"])
def test_a_sample_is_recomputed(method):
    for instance in 2, 42, 79:
        row = RECORD["korf_row"](method, instance)
        assert {name: str(value) for name, value in row.items()} in examples.rows(
            "recorded/korf100"
        )


def test_the_hard_solutions_are_legal_and_of_the_published_lengths():
    recorded = examples.rows("recorded/hard")
    assert len(recorded) == len(RECORD["HARD"])
    for row in recorded:
        name, boards = {
            "24-puzzle": ("korf_felner24", examples.korf_felner24),
            "80-move": ("fifteen_80moves", examples.hardest_fifteen_puzzles),
        }[row["puzzle"]]
        index = int(row["instance"]) - 1
        puzzle, published = boards()[index], examples.rows(f"puzzles/{name}")[index]
        state = puzzle.initial
        for letter in row["moves"].lower():
            (state,) = [child for move, child, _ in puzzle.successors(state) if move[0] == letter]
        assert puzzle.is_goal(state)
        assert len(row["moves"]) == int(row["cost"]) == int(published["optimal_length"])
        if "nodes_6666" in published:  # Korf and Felner do not count the start
            assert int(row["generated"]) == int(published["nodes_6666"]) + 1


def test_recording_resumes_where_it_stopped(tmp_path):
    path, computed = tmp_path / "squares.csv", []

    def square(n):
        computed.append(n)
        return {"n": n, "square": n * n}

    RECORD["record"](path, square, [(2,)])
    RECORD["record"](path, square, [(1,), (2,), (3,)])
    assert computed == [2, 1, 3]
    assert path.read_text().split() == ["n,square", "1,1", "2,4", "3,9"]
