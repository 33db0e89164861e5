"""The judge of a heuristic for sliding tiles."""

import math
import random
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product

from aisearch.domains.boards import GOALS, Board, named_goal
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.exercises.judges.formulas import Formula, Lookalike, judge_formula
from aisearch.exercises.judges.own_work import require_function
from aisearch.exercises.mistake import Instance, Mistake
from aisearch.exercises.verdicts import crash, credit
from aisearch.views.markup import Picture


@lru_cache(maxsize=64)
def _solved(goal: Board) -> SlidingPuzzle:
    return SlidingPuzzle(goal, goal)


def misplaced(state: Board, goal: Board) -> float:
    return _solved(goal).misplaced(state)


def manhattan(state: Board, goal: Board) -> float:
    return _solved(goal).manhattan(state)


def plus_the_blanks_distance(formula: Formula) -> Formula:
    def h(state: Board, goal: Board) -> float:
        here, home = (divmod(board.index(0), math.isqrt(len(goal))) for board in (state, goal))
        return formula(state, goal) + abs(here[0] - home[0]) + abs(here[1] - home[1])

    return h


def blank_counted(*formulas: Formula) -> Lookalike:
    advice = "The blank is not a tile. With it, a board one move from the goal would score 2."
    return Lookalike("blank counted", advice, formulas)


def lines(side: int) -> list[slice]:
    """The rows and then the columns of a square board."""
    rows = [slice(start * side, (start + 1) * side) for start in range(side)]
    return rows + [slice(start, None, side) for start in range(side)]


def rearranged(board: Board, line: slice, order: Iterable[int]) -> Board:
    """The board, with the tiles of that line in that order of their places."""
    tiles = list(board)
    tiles[line] = [board[line][place] for place in order]
    return tuple(tiles)


def walked(rng: random.Random, puzzle: SlidingPuzzle, state: Board, moves: int) -> Board:
    for _ in range(moves):
        state = rng.choice(puzzle.successors(state))[1]
    return state


def judge_tile_heuristic(
    answer: Formula,
    rng: random.Random,
    right: Formula,
    lookalikes: Sequence[Lookalike],
    forbidden: Formula,
    traps: Iterable[tuple[Board, Board]] = (),
) -> None:
    """`answer(state, goal)` on 3 × 3 boards, then on other sizes, and then on the `traps`."""
    require_function(answer, "state", "goal")
    advice = "Your values fit one fixed goal. Look each tile's home up in `goal`."
    formulas = [right, *(formula for each in lookalikes for formula in each.formulas)]
    fixed = Lookalike("goal hard-coded", advice, [_towards(n, f) for f in formulas for n in GOALS])
    judge_formula(answer, right, _boards(rng, 3), _two_boards, [*lookalikes, fixed], [forbidden])
    credit(0.5, "It is right on 3 × 3 boards.")
    for side, stride in ((2, 2), (4, 2), (5, 4), (6, 9), (7, 9)):
        try:
            judge_formula(answer, right, _boards(rng, side)[::stride], _two_boards, lookalikes)
        except Exception as error:
            mistake = error if isinstance(error, Mistake) else crash(error)
            if mistake.name in ("wrong value", "exception") and _fails_at_once(answer, right, side):
                mistake.name = "size hard-coded"
                mistake.advice = "Take the board's side from the length of the state."
            raise mistake from None
    judge_formula(answer, right, traps, _two_boards, lookalikes)
    credit(0)


def _fails_at_once(answer: Formula, right: Formula, side: int) -> bool:
    """Is it wrong even one move from the goal, where a board's size is all that is new?"""
    goal = named_goal("blank_last", (side, side))
    near = [state for _, state, _ in SlidingPuzzle(goal).successors(goal)]
    try:
        return any(answer(state, goal) != right(state, goal) for state in near)
    except Exception:
        return True


def _towards(name: str, formula: Formula) -> Formula:
    return lambda state, goal: formula(state, named_goal(name, (math.isqrt(len(goal)),) * 2))


def _boards(rng: random.Random, side: int) -> list[tuple[Board, Board]]:
    """Boards a few moves from their goals, then with one line out of order, then any at all."""
    cells = side * side
    goals = [named_goal(name, (side, side)) for name in GOALS]
    goals += [tuple(rng.sample(range(cells), cells)) for _ in range(3)]
    puzzle = _solved(goals[0])
    boards = [(walked(rng, puzzle, goal, n), goal) for n in (0, 1, 2, 3, 5, 8) for goal in goals]
    for goal, line in product(goals, lines(side)):
        orders = (range(side)[::-1], rng.sample(range(side), side))
        boards += [(rearranged(goal, line, order), goal) for order in orders]
    boards += [(tuple(rng.sample(goal, cells)), goal) for goal in goals for _ in range(10)]
    return boards


def _two_boards(state: Board, goal: Board) -> Instance:
    return board_instance(f"state = {state}, goal = {goal}", None, state=state, goal=goal)


def board_instance(text: str, puzzle: SlidingPuzzle | None, **boards: Board) -> Instance:
    """Boards side by side, each under its name. With no puzzle they are square."""

    def draw() -> Picture:
        from aisearch.views.draw.canvas import Canvas  # matplotlib is slow to import
        from aisearch.views.draw.states import Card, draw_cards

        canvas, cards = Canvas(), [Card(board, name) for name, board in boards.items()]
        draw_cards(canvas.panel(1, 1), puzzle or SlidingPuzzle(cards[0].state), cards)
        return Picture(canvas)

    return Instance(text, draw)
