"""The sliding puzzle with its rules switched off, solved move by move."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.relaxation import RelaxedPuzzle, gaschnig, relax
from aisearch.search.best_first import astar
from aisearch.views.display import View, controls_row
from aisearch.views.draw.palette import FAINT
from aisearch.views.draw.states import draw_state
from aisearch.views.markup import box, legend, paragraph, row, stats, svg, text, titled
from aisearch.views.steps.player import Player

CELL = 64
MOST_CELLS = 9  # the real puzzle, too, must be solved on the spot
RULES = {"adjacent": "The target cell must be adjacent", "blank": "The target cell must be blank"}


def drop_rules(puzzle: SlidingPuzzle) -> View:
    """Switch off the puzzle's rules, and play an optimal solution of what is left."""
    if not isinstance(puzzle, SlidingPuzzle) or len(puzzle.goal) > MOST_CELLS:
        raise ValueError(f"This view needs a SlidingPuzzle of at most {MOST_CELLS} cells.")
    real = astar(puzzle, puzzle.linear_conflict)
    if not real.solved:
        raise ValueError(real.reason)
    boxes = {
        rule: widgets.Checkbox(True, description=words, indent=False)
        for rule, words in RULES.items()
    }
    player, out = Player(0, "Move"), widgets.HTML()
    formulas = (puzzle.manhattan, gaschnig(puzzle), puzzle.misplaced)
    values = {h.name: h(puzzle.initial) for h in formulas}
    goal = titled("Goal", draw_state(puzzle, puzzle.goal, size=32).html)
    boards: list[list[list[int]]] = []

    def solution(dropped: Sequence[str]) -> list[list[list[int]]]:
        if not dropped:
            return [[[tile] * (tile > 0) for tile in board] for board in real.path]
        relaxed: RelaxedPuzzle = relax(puzzle, *dropped).problem
        return list(map(relaxed.piles, astar(relaxed).path))

    def solve() -> None:
        boards[:] = solution([rule for rule, kept in boxes.items() if not kept.value])
        player.reset(len(boards) - 1)
        update()

    def update() -> None:
        move = min(player.value, len(boards) - 1)
        board = titled(
            f"After move {move}" if move else "Start", _piles(boards, move, puzzle.shape)
        )
        figures = stats({"moves under these rules": len(boards) - 1})
        figures += titled("Heuristics of the start", stats(values))
        out.value = row(board + legend({"current": "the tile that moved last"}), goal, figures)

    def still() -> str:
        """The start, and the first move of the solution when rules are dropped."""
        cards = []
        for dropped in ([], ["blank"], ["adjacent"], list(RULES)):
            path = solution(dropped)
            move = min(len(dropped), 1, len(path) - 1)
            card = _piles(path, move, puzzle.shape) + paragraph(
                f"After move {move} of {len(path) - 1}"
            )
            cards.append(titled(f"Dropped: {', '.join(dropped) or 'nothing'}", card))
        return row(*cards) + titled("Heuristics of the start", stats(values))

    view = View([controls_row(*boxes.values()), player.widget, out], still)
    view.watch(solve, *boxes.values())
    view.watch(update, player.slider)
    return view


def _piles(boards: list[list[list[int]]], move: int, shape: Any) -> str:
    """A board on which tiles that share a cell shrink to fit. The last to move is marked."""
    rows, columns = shape
    piles, before = boards[move], boards[max(move - 1, 0)]
    parts = [
        f'<rect x="10" y="10" width="{columns * CELL}" height="{rows * CELL}" fill="{FAINT}"/>'
    ]
    for cell, pile in enumerate(piles):
        across = 1 + (len(pile) > 1) + (len(pile) > 4)
        side = (CELL - 4) / across
        for place, tile in enumerate(pile):
            x = 12 + cell % columns * CELL + place % across * side
            y = 12 + cell // columns * CELL + place // across * side
            parts.append(box(x, y, side, side, "plain" if tile in before[cell] else "current"))
            parts.append(text(x + side / 2, y + side / 2, tile, 0.35 * side + 6))
    return svg(columns * CELL + 20, rows * CELL + 20, "".join(parts), "The board")
