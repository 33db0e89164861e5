"""The judges of pattern databases: building one, adding several, and choosing their tiles."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from itertools import combinations, islice, repeat
from random import Random
from typing import Any

from aisearch.domains.boards import GOALS, Board, named_goal
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.exercises.judges.by_hand import wrong_form
from aisearch.exercises.judges.designs import judge_savings
from aisearch.exercises.judges.formulas import Lookalike, judge_formula
from aisearch.exercises.judges.own_work import own_work, require_function
from aisearch.exercises.judges.tiles import board_instance
from aisearch.exercises.mistake import Instance, Mistake, short
from aisearch.exercises.verdicts import trying
from aisearch.heuristics.abstraction import (
    PatternTable,
    abstract,
    checked_pattern,
    pattern_table,
    search_backwards,
)
from aisearch.search.best_first import astar
from aisearch.search.result import SearchLimitError

OVERLAP = (
    "overlapping patterns added",
    "The moves of a tile that is in two patterns are counted twice, so the sum can overestimate.",
)
SHUFFLED_GOAL = "615/283/74_"  # so that groups must be chosen by place, not by number


def judge_builder(answer: Any, rng: Random) -> None:
    """Build a pattern database."""
    require_function(answer, "puzzle", "pattern")
    for (rows, cols), tiles in [((2, 2), 1), ((2, 3), 1), ((3, 2), 2), ((2, 3), 3), ((3, 3), 2)]:
        cells = rows * cols
        goals = [named_goal("blank_last", (rows, cols)), tuple(rng.sample(range(cells), cells))]
        for goal in [*goals, named_goal("blank_first", (rows, cols))][: 1 if cells == 9 else 3]:
            pattern = {0, *rng.sample(range(1, cells), tiles)}
            usual = [abstract(named_goal(name, (rows, cols)), pattern) for name in GOALS]
            # A start that looks like a usual goal would make two mistakes look alike.
            puzzles = (_scrambled(rng, goal, cols) for _ in repeat(None))
            puzzle = next(p for p in puzzles if abstract(p.initial, pattern) not in usual)
            _judge_table(answer, puzzle, pattern)


def _scrambled(rng: Random, goal: Board, cols: int) -> SlidingPuzzle:
    """An odd number of moves from the goal, so that the blank is never at home."""

    def in_rows(board: Board) -> list[Board]:
        return [board[start : start + cols] for start in range(0, len(board), cols)]

    solved, state = SlidingPuzzle(in_rows(goal), in_rows(goal)), goal
    for _ in range(21):
        state = rng.choice(solved.successors(state))[1]
    return SlidingPuzzle(in_rows(state), in_rows(goal))


def _judge_table(answer: Any, puzzle: SlidingPuzzle, pattern: set[int]) -> None:
    goal, start, shape = puzzle.goal, puzzle.initial, puzzle.shape
    right = search_backwards(puzzle, pattern, additive=False)
    text = f"a {shape[0]} × {shape[1]} puzzle with the goal {goal}; pattern = {pattern}"
    trying(instance := board_instance(text, puzzle, goal=abstract(goal, pattern)))
    with own_work():
        table = answer(puzzle, set(pattern))
    if not isinstance(table, Mapping):
        raise wrong_form("a dictionary from abstract states to moves", table)
    for key in table:
        if not isinstance(key, tuple) or Counter(key) != Counter(abstract(goal, pattern)):
            advice = "A key is a tuple that keeps the pattern's tiles, and has -1 for the others."
            raise Mistake("wrong abstraction", advice, expected=next(iter(right)), got=short(key))
    state = next((state for state in right if table.get(state) != right[state]), None)
    if state is None:
        return

    def built_from(board: Board) -> bool:
        return table.get(abstract(board, pattern)) == 0 and board != goal

    if table.keys() == right.keys() and _is_a_tree(table, puzzle, abstract(goal, pattern)):
        name = "a table built depth-first"
        advice = "Each entry is the length of some path, but not of the shortest. Go breadth-first."
    elif table.get(abstract(goal, pattern)) == 0:
        name = "wrong entry" if state in table else "entry missing"
        advice = "The table needs the fewest moves for every abstract state."
    elif built_from(start):
        name, advice = "built from the start", "The table counts moves to the goal. Begin there."
    elif any(built_from(named_goal(name, shape)) for name in GOALS):
        name, advice = "goal hard-coded", "The table is for another goal. Use `puzzle.goal`."
    else:
        name, advice = "wrong entry", "The abstract goal itself needs no moves."
    shown = board_instance(text, puzzle, state=state, goal=abstract(goal, pattern))
    instance.draw = shown.draw
    got = short(table[state]) if state in table else "no entry"
    raise Mistake(name, advice, expected=f"{right[state]} for {state}", got=got)


def _is_a_tree(table: Mapping[Board, Any], puzzle: SlidingPuzzle, goal: Board) -> bool:
    """Is the goal 0, and every other entry one more than a neighbour's?"""
    return table[goal] == 0 and all(
        any(table[other] + 1 == moves for _, other, _ in puzzle.successors(state))
        for state, moves in table.items()
        if state != goal
    )


def judge_table_sum(answer: Any, rng: Random) -> None:
    """Add what may be added."""
    require_function(answer, "state", "tables")
    puzzle = SlidingPuzzle("123/45_")
    patterns = [frozenset(tiles) for n in (1, 2) for tiles in combinations(range(1, 6), n)]
    tables = {pattern: pattern_table(puzzle, pattern, additive=True) for pattern in patterns}
    chosen: list[tuple[Board, list[frozenset[int]]]] = [
        ((1, 2, 3, 4, 0, 5), [frozenset({5}), frozenset({4, 5})]),
        ((1, 2, 3, 0, 4, 5), [frozenset({4}), frozenset({5})]),
    ]
    for count in (1, 2, 3, 4):
        for _ in range(40):
            chosen.append((_scrambled(rng, puzzle.goal, 3).initial, rng.sample(patterns, count)))

    def describe(state: Board, given: list[PatternTable]) -> Instance:
        values = ", ".join(f"{table(state)} for the tiles {set(table.pattern)}" for table in given)
        text = f"state = {state}; the tables give {values}"
        return board_instance(text, puzzle, state=state, goal=puzzle.goal)

    inputs = [(state, [tables[pattern] for pattern in given]) for state, given in chosen]
    weak = "Tables that share no tile count different moves, so they may be added."
    lookalikes = [
        Lookalike(*OVERLAP, lambda state, given: sum(table(state) for table in given)),
        Lookalike("weaker than it could be", weak, lambda s, given: max(t(s) for t in given)),
    ]
    judge_formula(answer, _largest_sum, inputs, describe, lookalikes)


def _largest_sum(state: Board, tables: list[PatternTable]) -> float:
    if not tables:
        return 0
    first, *rest = tables
    apart = [table for table in rest if table.pattern.isdisjoint(first.pattern)]
    return max(_largest_sum(state, rest), first(state) + _largest_sum(state, apart))


def judge_groups(answer: Any, rng: Random) -> None:
    """Design an additive heuristic."""
    puzzles, manhattan = _test_boards()
    try:
        groups = [checked_pattern(puzzles[0], group, additive=True) for group in islice(answer, 9)]
    except (TypeError, ValueError):
        groups = []
    if not groups or max(map(len, groups)) > 4:
        raise wrong_form("groups of one to four of the tiles 1 to 8, as in [[1, 8], [2]]", answer)
    tables = [pattern_table(puzzles[0], group, additive=True) for group in groups]

    def h(state: Board) -> float:
        return sum(table(state) for table in tables)

    if shared := [tile for tile, n in Counter(t for g in groups for t in g).items() if n > 1]:
        raise _overlap(puzzles[0], h, shared[0])
    expanded = 0
    trying(f"{len(puzzles)} boards, on which Manhattan distance expands {manhattan:,} states")
    for puzzle in puzzles:
        try:
            expanded += astar(puzzle, h, max_expanded=manhattan - expanded + 1).expanded
        except SearchLimitError:
            expanded = manhattan
        if expanded >= manhattan:
            break
    judge_savings(expanded, target=manhattan * 13 // 100, blind=manhattan)


@cache
def _test_boards() -> tuple[list[SlidingPuzzle], int]:
    """Boards that are the same for every seed, and the states that Manhattan distance expands."""
    rng = Random(1)
    puzzles = (SlidingPuzzle(rng.sample(range(9), 9), SHUFFLED_GOAL) for _ in range(80))
    solvable = [puzzle for puzzle in puzzles if not puzzle.unsolvable]
    return solvable, sum(astar(puzzle, puzzle.manhattan).expanded for puzzle in solvable)


def _overlap(puzzle: SlidingPuzzle, h: Callable[[Board], float], tile: int) -> Mistake:
    """Show the nearest board that is overestimated, if one is near."""
    distance, boards = {puzzle.goal: 0}, [puzzle.goal]
    for state in islice(boards, 2_000):
        if h(state) > distance[state]:
            trying(board_instance(f"state = {state}", puzzle, state=state, goal=puzzle.goal))
            return Mistake(*OVERLAP, expected=f"at most {distance[state]}", got=h(state))
        for _, child, _ in puzzle.successors(state):
            if child not in distance:
                distance[child] = distance[state] + 1
                boards.append(child)
    return Mistake(*OVERLAP, expected="no tile in two groups", got=f"tile {tile} twice")


def judge_double_counting(answer: Any, rng: Random) -> None:
    """Count every move twice."""
    try:
        puzzle = SlidingPuzzle(answer, "123/456/78_")
    except ValueError:
        raise wrong_form('a board of the 8-puzzle, such as "867/254/3_1"', answer) from None
    board = puzzle.initial
    trying(board_instance(f"state = {board}", puzzle, state=board, goal=puzzle.goal))
    if puzzle.unsolvable:
        raise Mistake("goal out of reach", "This board has no solution. Slide tiles from the goal.")
    a, b = (pattern_table(puzzle, tiles)(board) for tiles in ([1, 2, 3], [4, 7, 8]))
    moves = astar(puzzle, puzzle.manhattan).cost
    if not moves < a + b == 2 * moves:
        advice = "The sum must overestimate, and by as much as it possibly can."
        got = f"{a} + {b} = {a + b}, and h* = {moves}"
        raise Mistake("no counterexample", advice, expected="a sum of 2 × h*, above 0", got=got)
