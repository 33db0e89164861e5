"""What a pattern database holds, what may be added, and what a reflection looks up."""

import random
from collections.abc import Collection, Iterable
from functools import cache
from itertools import pairwise

import ipywidgets as widgets
import numpy as np

from aisearch.compiled.tables.index import UNREACHED
from aisearch.compiled.tables.symmetry import reflect, reflections, upright
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.abstraction import BLANK, HIDDEN, abstract
from aisearch.heuristics.pattern_databases import checked_groups, pattern_db
from aisearch.search.heuristic import ZERO, Heuristic
from aisearch.search.ida_star import ida_star
from aisearch.search.result import Result
from aisearch.views.display import View, controls_row
from aisearch.views.draw.palette import MUTED
from aisearch.views.lessons.abstractions import captioned_boards, pattern_roles, tile_buttons
from aisearch.views.markup import Picture, box, legend, paragraph, row, stats, svg, table, text

REFLECTIONS = (  # in the order of `reflections`
    "as it stands",
    "half turn",
    "left–right mirror",
    "top–bottom mirror",
    "main diagonal",
    "other diagonal",
    "quarter turn left",
    "quarter turn right",
)


def draw_moved_tiles(result: Result, groups: Iterable[Iterable[int]]) -> Picture:
    """A solution as the tiles that it moves, with one line for each group."""
    if not isinstance(result, Result) or not isinstance(result.problem, SlidingPuzzle):
        raise ValueError("draw_moved_tiles takes the result of a search of a SlidingPuzzle.")
    lines = checked_groups(result.problem, groups)
    moved = [before[after.index(BLANK)] for before, after in pairwise(result.path)]
    body, left, step = "", 14 + 16 * max(map(len, lines)) + 40, 22
    for number, tiles in enumerate(lines):
        y = 24 + 30 * number
        body += text(12, y, _listed(tiles), anchor="start")
        for move, tile in enumerate(moved):
            if tile in tiles:
                body += box(left + step * move, y - 10, 20, 20, f"group{number % 6}")
                body += text(left + step * move + 10, y, tile, 12)
        count = sum(tile in tiles for tile in moved)
        body += text(left + step * len(moved) + 8, y, f"{count} moves", anchor="start")
    return Picture(svg(left + step * len(moved) + 80, 18 + 30 * len(lines), body, "Moved tiles"))


def pattern_picker() -> View:
    """Choose tiles of the 8-puzzle; see the table's histogram and the nodes that IDA* saves."""
    puzzle = SlidingPuzzle("123/456/78_")
    exact = pattern_db(puzzle, puzzle.goal, symmetry=False)
    boards, truth = _boards_at(20, exact, puzzle), _shares(exact)
    blind, manhattan = _nodes(boards, ZERO), _nodes(boards, puzzle.manhattan)
    buttons, picture = tile_buttons(puzzle, chosen={1, 2}), widgets.HTML()
    status = widgets.Label()

    @cache
    def report(tiles: tuple[int, ...]) -> str:
        if not tiles:
            return paragraph("Choose at least one tile.")
        h = pattern_db(puzzle, tiles, symmetry=False)
        shares, nodes = _shares(h), _nodes(boards, h)
        figures = {
            "entries": f"{h.form.specs[0].entries:,}",
            "mean h": f"{shares @ np.arange(len(shares)):.1f}",
            "nodes generated": f"{nodes:,}",
            "times fewer than with no heuristic": f"{blind / nodes:,.0f}",
            "nodes with Manhattan": f"{manhattan:,}",
        }
        key = legend({"group0": "the table's values", "dropped": "the true distances, h*"})
        title = paragraph(f"The table for the blank and {_listed(tiles)}:")
        return title + stats(figures) + _histogram(shares, truth) + key

    def update() -> None:
        status.value = "Building and searching…"
        picture.value = report(tuple(tile for tile, button in buttons.items() if button.value))
        status.value = ""

    pad = widgets.GridBox(
        list(buttons.values()), layout={"grid_template_columns": "repeat(3, 48px)"}
    )
    view = View([controls_row(widgets.Label("Pattern:"), pad, status), picture])
    view.watch(update, *buttons.values())
    return view


def symmetry_explorer(puzzle: SlidingPuzzle, tiles: Iterable[int]) -> View:
    """Each look-up that symmetry gives in one pattern database, with its penalty."""
    patterns = pattern_db(puzzle, tiles).form
    goal, values = upright(puzzle.shape, puzzle.goal), patterns.values(puzzle.initial)
    own = patterns.views[0].groups[0]
    names = [REFLECTIONS[reflections(puzzle.shape).index(view.cells)] for view in patterns.views]
    sums = [
        (f"{n + 1}. {names[n]}", values[n] + view.penalty, view.penalty, values[n])
        for n, view in enumerate(patterns.views)
    ]
    slider = widgets.IntSlider(min(2, len(names)), min=1, max=len(names), description="Look-up")
    picture = widgets.HTML()

    def update() -> None:
        chosen = slider.value - 1
        cells, (seen,), _ = patterns.views[chosen]
        turned = tuple(reflect(puzzle.initial, cells))
        renamed = {BLANK: BLANK, **dict(zip(seen, own, strict=True))}
        original = dict(zip(renamed.values(), renamed, strict=True))
        target = tuple(original.get(goal[cell], HIDDEN) for cell in cells)
        real = {"the board": puzzle.initial, names[chosen]: turned}
        looked_up = {
            "renamed and looked up": tuple(renamed.get(tile, HIDDEN) for tile in turned),
            "the table's goal": abstract(goal, {BLANK, *own}),
        }
        roles = ["current" if n == chosen else None for n in range(len(names))]
        picture.value = (
            row(
                *captioned_boards(puzzle, real, pattern_roles(seen)),
                *captioned_boards(puzzle, looked_up, pattern_roles(own)),
                *captioned_boards(puzzle, {"that goal, turned back": target}, pattern_roles(seen)),
            )
            + paragraph(f"The table sees {_listed(seen)} as its own {_listed(own)}.")
            + table(["look-up", "entry", "penalty", "lower bound"], sums, roles)
            + paragraph(f"h is the greatest of these lower bounds: {max(values)}.")
        )

    view = View([controls_row(slider), picture])
    view.watch(update, slider)
    return view


def _listed(tiles: Collection[int]) -> str:
    return ("tile " if len(tiles) == 1 else "tiles ") + ", ".join(map(str, tiles))


def _boards_at(depth: int, exact: Heuristic, puzzle: SlidingPuzzle) -> list[SlidingPuzzle]:
    rng, boards = random.Random(0), list[SlidingPuzzle]()
    while len(boards) < 20:
        board = tuple(rng.sample(puzzle.goal, len(puzzle.goal)))
        if exact(board) == depth:
            boards.append(SlidingPuzzle(board))
    return boards


def _nodes(boards: list[SlidingPuzzle], h: Heuristic) -> int:
    return sum(ida_star(board, h).generated for board in boards)


def _shares(h: Heuristic) -> np.ndarray:
    """The share of the table's entries that hold each value."""
    (entries,) = h.form.tables
    counts = np.bincount(entries[entries != UNREACHED])
    return counts / counts.sum()


def _histogram(shares: np.ndarray, truth: np.ndarray) -> str:
    left, step, floor = 48, 21, 190
    scale = 170 / max(0.2, shares.max())
    body = "".join(
        text(left - 6, floor - scale * share, f"{share:.0%}", 12, MUTED, "end")
        for share in (0, 0.05, 0.1, 0.15, 0.2)
    )
    for role, values, width in [("dropped", truth, 19), ("group0", shares, 11)]:
        for value in np.flatnonzero(values).tolist():
            x, height = left + step * (value + 0.5) - width / 2, scale * values[value]
            body += box(x, floor - height, width, height, role, radius=0)
    for value in range(0, len(truth), 2):
        body += text(left + step * (value + 0.5), floor + 12, value, 12)
    body += text(left + step * len(truth) / 2, floor + 30, "moves", 12, MUTED)
    return svg(left + step * len(truth) + 12, floor + 44, body, "A histogram of the table")
