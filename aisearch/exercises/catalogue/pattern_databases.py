"""The exercises of lesson 7."""

import math
from collections.abc import Callable
from functools import partial
from itertools import combinations
from random import Random
from typing import Any

from aisearch.domains.boards import Board
from aisearch.domains.tile_heuristics import must_leave
from aisearch.exercises.judges.by_hand import read_number
from aisearch.exercises.judges.formulas import Lookalike
from aisearch.exercises.judges.patterns import (
    judge_builder,
    judge_double_counting,
    judge_groups,
    judge_table_sum,
)
from aisearch.exercises.judges.tiles import (
    blank_counted,
    blank_distance,
    judge_tile_heuristic,
    puzzle_for,
)
from aisearch.exercises.mistake import Mistake
from aisearch.exercises.registry import exercise

in_lesson = partial(exercise, lesson="07_pattern_databases")


def _conflicts(count: Callable[[Board, Board], float]) -> Callable[[Board, Board], float]:
    """Manhattan distance, plus what `count` makes of each row and column."""

    def h(state: Board, goal: Board) -> float:
        side = math.isqrt(len(goal))
        lines = [slice(start * side, (start + 1) * side) for start in range(side)]
        lines += [slice(start, None, side) for start in range(side)]
        return puzzle_for(goal).manhattan(state) + sum(count(state[n], goal[n]) for n in lines)

    return h


def _reversed_pairs(line: Board, goal_line: Board) -> int:
    homes = [goal_line.index(tile) for tile in line if tile and tile in goal_line]
    return sum(a > b for a, b in combinations(homes, 2))


def _with_blank(line: Board) -> Board:
    return tuple(tile + 1 for tile in line)


@in_lesson(
    "linear_conflict",
    variable="my_linear_conflict",
    points=3,
    hints=[
        "For one line, list the home positions of the tiles that belong in it, as they stand.",
        "The tiles that may stay form a rising subsequence of that list. Find the longest.",
        "Three tiles in reverse order make three pairs, but only two of them need to leave.",
    ],
)
def judge_linear_conflict(answer: Any, rng: Random) -> None:
    """Linear conflict."""
    right = _conflicts(lambda line, home: 2 * must_leave(line, home))
    in_lines = _conflicts(lambda line, home: 2 * must_leave(_with_blank(line), _with_blank(home)))
    lookalikes = [
        Lookalike(
            "conflicts counted per pair",
            "One tile that steps aside can settle several conflicts, so 2 for each pair can "
            "overestimate. Count the tiles that must leave.",
            _conflicts(lambda line, home: 2 * _reversed_pairs(line, home)),
        ),
        Lookalike(
            "one move for a conflict",
            "A tile that leaves its line must also come back: that is two moves.",
            _conflicts(must_leave),
        ),
        Lookalike("conflicts left out", "This is Manhattan distance.", _conflicts(lambda *_: 0)),
        blank_counted(in_lines),
        blank_counted(lambda state, goal: right(state, goal) + blank_distance(state, goal)),
        blank_counted(lambda state, goal: in_lines(state, goal) + blank_distance(state, goal)),
    ]
    judge_tile_heuristic(answer, rng, right, lookalikes, [must_leave])


@in_lesson(
    "table_size",
    variable="table_entries",
    hints=[
        "An entry says where each of the tracked things is. How many things are there?",
        "The first can be in any of 16 cells. How many are left for the second?",
    ],
)
def judge_table_size(answer: Any, rng: Random) -> None:
    """The size of a table."""
    value, right = read_number(answer), math.perm(16, 5)
    slips = {
        math.perm(16, 4): ("blank left out", "The table tracks the blank too."),
        math.comb(16, 5): ("order ignored", "It matters which tile is in which cell."),
        16**5: ("cells used twice", "Two tiles cannot share a cell."),
        right / 2: ("halved for parity", "With two tiles alike, every placement can be reached."),
    }
    if value != right:
        raise Mistake(*slips.get(value, ("wrong value", "Place them one by one.")), got=answer)


in_lesson(
    "pattern_database",
    variable="my_pattern_database",
    points=4,
    hints=[
        "Every move can be undone, so search outwards from the abstract goal.",
        "Breadth-first search meets each state first by a shortest path. Use a `deque`.",
        "The table can be your record of the states reached.",
    ],
)(judge_builder)

in_lesson(
    "add_tables",
    variable="my_table_sum",
    points=2,
    hints=[
        "Two tables may be added only if no tile is in both patterns.",
        "There are few tables, so try every choice of them: `itertools.combinations`.",
        "Each allowed sum is admissible, and so is their MAX.",
    ],
)(judge_table_sum)

in_lesson(
    "choose_patterns",
    variable="my_groups",
    points=3,
    hints=[
        "No tile may be in two groups, and a tile that is in none counts nothing.",
        "A table sees only how its own tiles get in each other's way. Make the groups large.",
        "Tiles whose homes are neighbours get in each other's way most. Look at the goal.",
    ],
)(judge_groups)

in_lesson(
    "double_counting",
    variable="counted_twice",
    points=2,
    hints=[
        "Each table is admissible, so the sum is twice h* only if both tables are exact.",
        "Both tables keep track of the blank, and count every move that it makes.",
        "Look very near the goal.",
    ],
)(judge_double_counting)
