"""The exercises of lesson 7."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import combinations, islice, permutations, repeat
from random import Random
from typing import Any

from aisearch.domains.boards import GOALS, Board, named_goal
from aisearch.domains.tile_heuristics import must_leave
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.exercises import Instance, Mistake, exercise, trying
from aisearch.exercises.judges import tiles
from aisearch.exercises.judges.counterexamples import HARMLESS
from aisearch.exercises.judges.designs import judge_savings
from aisearch.exercises.judges.forms import judge_number, wrong_form
from aisearch.exercises.judges.formulas import Formula, Lookalike, judge_formula
from aisearch.exercises.judges.own_work import own_work, require_function
from aisearch.exercises.judges.tiles import board_instance, walked
from aisearch.exercises.mistake import short
from aisearch.heuristics.abstraction import (
    PatternTable,
    abstract,
    checked_pattern,
    pattern_table,
    search_backwards,
)
from aisearch.search.best_first import astar
from aisearch.search.result import SearchLimitError

in_lesson = partial(exercise, lesson="07_pattern_databases")

OVERLAP = (
    "overlapping patterns added",
    "The moves of a tile that is in two patterns are counted twice, so the sum can overestimate.",
)
SHUFFLED_GOAL = "615/283/74_"  # so that groups must be chosen by place, not by number


@in_lesson("table_size", variable="table_entries")
def judge_table_size(answer: Any, rng: Random) -> None:
    """The size of a table.

    Hint: An entry says where each of the tracked things is. How many things are there?
    Hint: The first can be in any of 16 cells. How many are left for the second?
    """
    right = math.perm(16, 5)
    slips = {
        math.perm(16, 4): ("blank left out", "The table tracks the blank too."),
        math.comb(16, 5): ("order ignored", "It matters which tile is in which cell."),
        16**5: ("cells used twice", "Two tiles cannot share a cell."),
        right / 2: ("halved for parity", "With two tiles alike, every placement can be reached."),
    }
    judge_number(answer, right, "Place them one by one.", slips)


@in_lesson("pattern_database", variable="my_pattern_database", points=4)
def judge_builder(answer: Any, rng: Random) -> None:
    """Build a pattern database.

    Hint: Every move can be undone, so search outwards from the abstract goal.
    Hint: Breadth-first search meets each state first by a shortest path. Use a `deque`.
    Hint: The table can be your record of the states reached.
    """
    require_function(answer, "puzzle", "pattern")
    for (rows, cols), count in [((2, 2), 1), ((2, 3), 1), ((3, 2), 2), ((2, 3), 3), ((3, 3), 2)]:
        cells = rows * cols
        goals = [named_goal("blank_last", (rows, cols)), tuple(rng.sample(range(cells), cells))]
        for goal in [*goals, named_goal("blank_first", (rows, cols))][: 1 if cells == 9 else 3]:
            pattern = {0, *rng.sample(range(1, cells), count)}
            usual = [abstract(named_goal(name, (rows, cols)), pattern) for name in GOALS]
            # A start that looks like a usual goal would make two mistakes look alike.
            puzzles = (_scrambled(rng, goal, cols) for _ in repeat(None))
            puzzle = next(p for p in puzzles if abstract(p.initial, pattern) not in usual)
            _judge_table(answer, puzzle, pattern)


def _scrambled(rng: Random, goal: Board, cols: int) -> SlidingPuzzle:
    """An odd number of moves from the goal, so that the blank is never at home."""

    def in_rows(board: Board) -> list[Board]:
        return [board[start : start + cols] for start in range(0, len(board), cols)]

    solved = SlidingPuzzle(in_rows(goal), in_rows(goal))
    return SlidingPuzzle(in_rows(walked(rng, solved, goal, 21)), in_rows(goal))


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


@in_lesson("double_counting", variable="counted_twice", points=2)
def judge_double_counting(answer: Any, rng: Random) -> None:
    """Count every move twice.

    Hint: Each table is admissible, so the sum is twice h* only if both tables are exact.
    Hint: Both tables keep track of the blank, and count every move that it makes.
    Hint: Look very near the goal.
    """
    try:
        puzzle = SlidingPuzzle(answer, "123/456/78_")
    except ValueError:
        raise wrong_form('a board of the 8-puzzle, such as "867/254/3_1"', answer) from None
    board = puzzle.initial
    trying(board_instance(f"state = {board}", puzzle, state=board, goal=puzzle.goal))
    if puzzle.unsolvable:
        raise Mistake("goal out of reach", "This board has no solution. Slide tiles from the goal.")
    a, b = (pattern_table(puzzle, group)(board) for group in ([1, 2, 3], [4, 7, 8]))
    moves = astar(puzzle, puzzle.manhattan).cost
    if not moves < a + b == 2 * moves:
        advice = "The sum must overestimate, and by as much as it possibly can."
        got = f"{a} + {b} = {a + b}, and h* = {moves}"
        raise Mistake(HARMLESS, advice, expected="a sum of 2 × h*, above 0", got=got)


@in_lesson("choose_patterns", variable="my_groups", points=3)
def judge_groups(answer: Any, rng: Random) -> None:
    """Design an additive heuristic.

    Hint: No tile may be in two groups, and a tile that is in none counts nothing.
    Hint: A table sees only how its own tiles get in each other's way. Make the groups large.
    Hint: Tiles whose homes are neighbours get in each other's way most. Look at the goal.
    """
    puzzles, manhattan = _test_boards()
    try:
        groups = [checked_pattern(puzzles[0], group, additive=True) for group in islice(answer, 9)]
    except (TypeError, ValueError):
        groups = []
    if not groups:
        raise wrong_form("groups of the tiles 1 to 8, as in [[1, 8], [2]]", answer)
    if len(largest := max(groups, key=len)) > 4:
        raise Mistake("group too large", "A group may have at most four tiles.", got=largest)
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
    judge_savings(expanded, manhattan, percent=13)


@in_lesson("linear_conflict", variable="my_linear_conflict", points=3)
def judge_linear_conflict(answer: Any, rng: Random) -> None:
    """Linear conflict.

    Hint: For one line, list the home positions of the tiles that belong in it, as they stand.
    Hint: The tiles that may stay form a rising subsequence of that list. Find the longest.
    Hint: Three tiles in reverse order make three pairs, but only two of them need to leave.
    """
    right, with_blank = _conflicts(_must_leave), _conflicts(_must_leave, blank=True)
    by_pairs = (
        "One tile that steps aside can settle several conflicts, so 2 for each pair can "
        "overestimate. Count the tiles that must leave."
    )
    and_back = "A tile that leaves its line must also come back: that is two moves."
    greedy = "Sending tiles out one by one can send out too many. Find the most that may stay."
    lookalikes = [
        Lookalike("conflicts counted per pair", by_pairs, [_conflicts(lambda h: len(_crossed(h)))]),
        Lookalike("one move for a conflict", and_back, [_conflicts(_must_leave, moves=1)]),
        Lookalike("conflicts left out", "This is Manhattan distance.", [tiles.manhattan]),
        tiles.blank_counted(with_blank, *map(tiles.plus_the_blanks_distance, (right, with_blank))),
        Lookalike("greedy choice", greedy, [_conflicts(partial(_worst_first, n)) for n in (1, -1)]),
    ]
    tiles.judge_tile_heuristic(answer, rng, right, lookalikes, must_leave, _tangled_lines())


def _conflicts(leaving: Callable[[Board], int], moves: int = 2, blank: bool = False) -> Formula:
    """Manhattan distance, plus moves for the tiles that `leaving` sends out of each line.

    It is given the home places, counted from 1, of those that belong in the line.
    """

    def h(state: Board, goal: Board) -> float:
        total = tiles.manhattan(state, goal)
        for line in tiles.lines(math.isqrt(len(goal))):
            own = (tile for tile in state[line] if tile in goal[line] and (tile or blank))
            total += moves * leaving(tuple(goal[line].index(tile) + 1 for tile in own))
        return total

    return h


def _must_leave(homes: Board) -> int:
    return must_leave(homes, tuple(sorted(homes)))


def _crossed(homes: Sequence[int]) -> list[tuple[int, int]]:
    return [(a, b) for a, b in combinations(homes, 2) if a > b]


def _worst_first(direction: int, homes: Board) -> int:
    """How many leave, if the tile with the most conflicts always goes."""
    left = list(homes)
    while crossed := [home for pair in _crossed(left) for home in pair]:
        left.remove(max(left[::direction], key=crossed.count))
    return len(homes) - len(left)


def _tangled_lines() -> Iterator[tuple[Board, Board]]:
    """Each order of a line of up to five tiles, and one of seven that defeats any greedy choice."""
    for order in [*permutations(range(4)), *permutations(range(5)), (2, 5, 1, 0, 6, 4, 3)]:
        goal = named_goal("blank_last", (len(order), len(order)))
        for line in tiles.lines(len(order))[:: len(order)]:  # the first row and column
            yield tiles.rearranged(goal, line, order), goal


@in_lesson("add_tables", variable="my_table_sum", points=2)
def judge_table_sum(answer: Any, rng: Random) -> None:
    """Add what may be added.

    Hint: Two tables may be added only if no tile is in both patterns.
    Hint: There are few tables, so try every choice of them: `itertools.combinations`.
    Hint: Each allowed sum is admissible, and so is their MAX.
    """
    require_function(answer, "state", "tables")
    puzzle = SlidingPuzzle("123/45_")
    patterns = [frozenset(group) for n in (1, 2) for group in combinations(range(1, 6), n)]
    tables = {pattern: pattern_table(puzzle, pattern, additive=True) for pattern in patterns}
    chosen: list[tuple[Board, list[frozenset[int]]]] = [
        ((1, 2, 3, 4, 0, 5), [frozenset({5}), frozenset({4, 5})]),
        ((1, 2, 3, 0, 4, 5), [frozenset({4}), frozenset({5})]),
    ]
    # On this board every tile is away from home. In a chain of overlaps, greed can mislead.
    for groups in ("1 12 2", "1 2 3", "12 23 34", "1 2 3 4", "1 12 23 3", "12 13 14 5"):
        for order in permutations(frozenset(map(int, group)) for group in groups.split()):
            chosen.append(((4, 5, 0, 3, 1, 2), list(order)))
    for count in (1, 2, 3, 4):
        for _ in range(20):
            chosen.append((_scrambled(rng, puzzle.goal, 3).initial, rng.sample(patterns, count)))

    def describe(state: Board, given: list[PatternTable]) -> Instance:
        values = ", ".join(f"{table(state)} for the tiles {set(table.pattern)}" for table in given)
        text = f"state = {state}; the tables give {values}"
        return board_instance(text, puzzle, state=state, goal=puzzle.goal)

    inputs = [(state, [tables[pattern] for pattern in given]) for state, given in chosen]
    greedy = "One table can shut out two that together give more. Try every allowed choice."
    weak = "Tables that share no tile count different moves, so they may be added."
    lookalikes = [
        Lookalike(*OVERLAP, [lambda state, given: sum(table(state) for table in given)]),
        Lookalike("weaker than it could be", weak, [lambda s, given: max(t(s) for t in given)]),
        Lookalike("greedy choice", greedy, [partial(_largest_sum, greedily=True), _largest_first]),
    ]
    judge_formula(answer, _largest_sum, inputs, describe, lookalikes)


def _largest_first(state: Board, tables: list[PatternTable]) -> float:
    return _largest_sum(state, sorted(tables, key=lambda table: -table(state)), greedily=True)


def _largest_sum(state: Board, tables: list[PatternTable], greedily: bool = False) -> float:
    if not tables:
        return 0
    first, *rest = tables
    apart = [table for table in rest if table.pattern.isdisjoint(first.pattern)]
    with_first = first(state) + _largest_sum(state, apart, greedily)
    return with_first if greedily else max(with_first, _largest_sum(state, rest))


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
