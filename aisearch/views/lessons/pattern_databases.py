"""Lesson 7: what a pattern database holds, and what its memory buys."""

import math
import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes

from aisearch import examples
from aisearch.compiled.tables.index import UNREACHED
from aisearch.compiled.tables.symmetry import reflect, reflections, upright
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.abstraction import BLANK, HIDDEN, abstract
from aisearch.heuristics.combine import max_of
from aisearch.heuristics.pattern_databases import additive_pdb, checked_groups, pattern_db
from aisearch.heuristics.tile_tables import Patterns
from aisearch.search.heuristic import Heuristic
from aisearch.search.ida_star import ida_star
from aisearch.search.result import Result
from aisearch.support.wording import counted
from aisearch.views.display import View, controls_row
from aisearch.views.draw.canvas import Canvas, claim, measure, tile, write
from aisearch.views.draw.figures import Plot, figure
from aisearch.views.draw.palette import FAINT, FILL, LINE, MUTED
from aisearch.views.draw.states import draw_cards
from aisearch.views.lessons.abstraction import pattern_cards, pressed, tile_buttons
from aisearch.views.lessons.readouts import STATS_ROW, show_stats
from aisearch.views.lessons.trade_offs import saving, tally
from aisearch.views.markup import Picture

ROW_HEIGHT = 24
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
SMALL = ("5-5-5", "6-6-3")
LARGE = {
    "fringe": "Build the fringe table: 0.5 GB of disk, 0.7 GB of memory",
    "corner": "Build the corner table: 0.5 GB of disk, 0.7 GB of memory",
    "7-8": "Build the 7-8 tables: 0.6 GB of disk, 0.8 GB of memory",
}
# Each recorded method's name, and the nodes that Schaeffer's slides give for it.
METHODS: dict[str, tuple[str, Any]] = {
    "manhattan": ("IDA*", 36_302_808_031),
    "manhattan+tt": ("+ TT", 13_662_973_000),
    "manhattan+db": ("+ DB", 19_419_742_608),
    "manhattan+tt+db": ("+ TT + DB", 8_869_627_254),
    "pdb": ("+ PDB", 34_987_894),
    "pdb+tt+db": ("+ TT + DB + PDB", 21_261_747),
    "5-5-5": ("additive 5-5-5 (2 MB)", None),
    "6-6-3": ("additive 6-6-3 (12 MB)", None),
    "7-8": ("additive 7-8 (577 MB)", None),
}


def pattern_picker() -> View:
    """Choose tiles of the 8-puzzle; see the table's histogram and the nodes that IDA* saves."""
    puzzle, canvas, out = SlidingPuzzle("123/456/78_"), Canvas(), widgets.HTML()
    exact = pattern_db(puzzle, puzzle.goal, symmetry=False)
    boards, truth = _boards_at(20, exact, puzzle), _shares(exact)
    manhattan = _nodes(boards, puzzle.manhattan)
    buttons, headline = tile_buttons(puzzle, chosen={1, 2}), canvas.panel(740, STATS_ROW)
    ax, moves = canvas.chart(740, 250, "moves", "share of the entries"), np.arange(len(truth))
    ax.bar(moves, truth, 0.9, color=FILL["dropped"], edgecolor=LINE["dropped"])
    bars = ax.bar(moves, 0, 0.55, color=FILL["group0"], edgecolor=LINE["group0"])
    ax.set(xlim=(-1, len(truth)), ylim=(0, 0.22), xticks=moves[::2], yticks=np.arange(5) / 20)
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.xaxis.grid(False)
    canvas.key({"group0": "the table's values", "dropped": "the true distances, h*"})

    @cache
    def report(tiles: tuple[int, ...]) -> tuple[np.ndarray, dict[str, str]]:
        with view.busy("Building and searching…"):
            h = pattern_db(puzzle, tiles, symmetry=False)
            shares, nodes = _shares(h), _nodes(boards, h)
        size = {"entries": _tables(h).specs[0].entries, "mean h": round(float(shares @ moves), 1)}
        work = tally(size | {"nodes generated": nodes, "with Manhattan": manhattan})
        return shares, work | saving(nodes, manhattan, "node", "Manhattan")

    def show() -> None:
        tiles = pressed(buttons)
        shares, numbers = report(tiles) if tiles else (0 * truth, {})
        for bar, share in zip(bars, shares, strict=True):
            bar.set(height=share, visible=share > 0)
        show_stats(headline, numbers)
        canvas.say(f"The table for the blank and {_listed(tiles)}:" if tiles else "Choose a tile.")
        out.value = canvas.svg()

    pad = widgets.GridBox([*buttons.values()], layout={"grid_template_columns": "repeat(3, 48px)"})
    view = View([controls_row(widgets.Label("Pattern:"), pad), out], figure=lambda: canvas)
    view.watch(show, *buttons.values())
    return view


def _boards_at(depth: int, exact: Heuristic, puzzle: SlidingPuzzle) -> list[SlidingPuzzle]:
    rng, boards = random.Random(0), list[SlidingPuzzle]()
    while len(boards) < 20:
        board = tuple(rng.sample(puzzle.goal, len(puzzle.goal)))
        if exact(board) == depth:
            boards.append(SlidingPuzzle(board))
    return boards


def _nodes(boards: list[SlidingPuzzle], h: Heuristic) -> int:
    return sum(ida_star(board, h).generated for board in boards)


def _tables(h: Heuristic) -> Patterns:
    assert isinstance(h.form, Patterns)
    return h.form


def _shares(h: Heuristic) -> np.ndarray:
    """The share of the table's entries that hold each value."""
    (entries,) = _tables(h).tables
    counts = np.bincount(entries[entries != UNREACHED], minlength=32)
    return counts / counts.sum()


def draw_moved_tiles(result: Result, groups: Iterable[Iterable[int]]) -> Picture:
    """A solution as the tiles that it moves, with one line for each group."""
    if not isinstance(result, Result) or not isinstance(result.problem, SlidingPuzzle):
        raise ValueError("draw_moved_tiles takes the result of a search of a SlidingPuzzle.")
    lines, canvas = checked_groups(result.problem, groups), Canvas()
    moved = [before[after.index(BLANK)] for before, after in pairwise(result.path)]
    left, step = max(measure(_listed(tiles)) for tiles in lines) + 14, 22
    ax = canvas.panel(left + step * len(moved) + 72, 30 * len(lines))
    for line, tiles in enumerate(lines):
        y, own = 30 * line + 15, [move for move, number in enumerate(moved) if number in tiles]
        write(ax, 0, y, _listed(tiles), ha="left")
        for move in own:
            tile(ax, left + step * move, y - 10, 20, 20, f"group{line % 6}")
            write(ax, left + step * move + 10, y, moved[move], 12)
        write(ax, left + step * len(moved) + 8, y, counted(len(own), "move"), ha="left")
    return Picture(canvas)


def _listed(tiles: Collection[int]) -> str:
    return ("tile " if len(tiles) == 1 else "tiles ") + ", ".join(map(str, tiles))


def symmetry_explorer(puzzle: SlidingPuzzle, tiles: Iterable[int]) -> View:
    """Each look-up that symmetry gives in one pattern database, with its penalty."""
    patterns = _tables(pattern_db(puzzle, tiles))
    goal, values = upright(puzzle.shape, puzzle.goal), patterns.values(puzzle.initial)
    own = patterns.views[0].groups[0]
    names = [REFLECTIONS[reflections(puzzle.shape).index(view.cells)] for view in patterns.views]
    sums = [
        (f"{n + 1}. {names[n]}", values[n] + view.penalty, view.penalty, values[n])
        for n, view in enumerate(patterns.views)
    ]
    slider = widgets.IntSlider(min(2, len(names)), min=1, max=len(names), description="Look-up")
    canvas, out = Canvas(), widgets.HTML()
    boards = canvas.panel(1, 1)
    canvas.row()
    table = canvas.panel(1, 1, f"h is the greatest of these lower bounds: {max(values)}.")
    width = _draw_table(table, ["look-up", "entry", "penalty", "lower bound"], sums)
    highlight: Any = tile(table, 0, 0, width, ROW_HEIGHT, "current")

    def show() -> None:
        cells, (seen,), _ = patterns.views[slider.value - 1]
        turned = tuple(reflect(puzzle.initial, cells))
        renamed = {BLANK: BLANK, **dict(zip(seen, own, strict=True))}
        original = dict(zip(renamed.values(), renamed, strict=True))
        target = tuple(original.get(goal[cell], HIDDEN) for cell in cells)
        real = {"the board": puzzle.initial, names[slider.value - 1]: turned}
        looked_up = {
            "renamed and looked up": tuple(renamed.get(number, HIDDEN) for number in turned),
            "the table's goal": abstract(goal, {BLANK, *own}),
        }
        cards = pattern_cards(real, seen) + pattern_cards(looked_up, own)
        draw_cards(
            boards, puzzle, cards + pattern_cards({"that goal, turned back": target}, seen), 36
        )
        highlight.set_y(slider.value * ROW_HEIGHT)
        canvas.say(f"The table sees {_listed(seen)} as its own {_listed(own)}.")
        out.value = canvas.svg()

    view = View([controls_row(slider), out], figure=lambda: canvas)
    view.watch(show, slider)
    return view


def _draw_table(ax: Axes, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> float:
    """Names in the first column, and numbers in the others. Returns the width."""
    columns = zip(header, *rows, strict=True)
    rights = np.cumsum([max(measure(str(c), 14, True) for c in column) + 24 for column in columns])
    for line, (name, *numbers) in enumerate([header, *rows]):
        y = (line + 0.5) * ROW_HEIGHT
        write(ax, 8, y, name, 14, ha="left", bold=not line)
        for x, number in zip(rights[1:], numbers, strict=True):
            write(ax, x - 8, y, number, 14, ha="right", bold=not line)
    x = float(rights[-1])
    ax.hlines([ROW_HEIGHT * (n + 1) for n in range(len(rows))], 0, x, FAINT, linewidth=0.8)
    claim(ax, x, (len(rows) + 1) * ROW_HEIGHT)
    return x


def korf_solver() -> View:
    """Solve any of Korf's instances with any preset. The large ones wait behind buttons."""
    puzzles, published = examples.korf100(), examples.rows("puzzles/korf100")
    instance = widgets.IntSlider(79, min=1, max=100, description="Board", continuous_update=False)
    preset = widgets.Dropdown(options=SMALL, value="6-6-3", description="Database")
    canvas, out = Canvas(), widgets.HTML()
    boards, headline = canvas.panel(1, 1), canvas.panel(440, 2 * STATS_ROW)

    def show() -> None:
        puzzle = puzzles[instance.value - 1]
        with view.busy("Solving…"):
            database = _database(puzzle, preset.value)
            h = database if _tables(database).additive else max_of(database, puzzle.manhattan)
            result = ida_star(puzzle, h)
        manhattan = int(published[instance.value - 1]["nodes_generated"])
        numbers = {
            "h at the start": h(puzzle.initial),
            "moves": result.cost,
            "nodes generated": result.generated,
            "millisecond(s)": math.ceil(1000 * result.seconds),
        }
        ends = {f"board {instance.value}": puzzle.initial, f"goal: {preset.value}": puzzle.goal}
        draw_cards(boards, puzzle, pattern_cards(ends, *_tables(database).views[0].groups), 36)
        fewer = saving(result.generated, manhattan, "node", "Manhattan")
        show_stats(headline, tally(numbers), tally({"with Manhattan alone": manhattan}) | fewer)
        out.value = canvas.svg()

    def build_button(name: str) -> widgets.Button:
        button = widgets.Button(description=LARGE[name], icon="database", layout={"width": "440px"})

        def build() -> None:
            with view.busy("Building…"):
                _database(puzzles[0], name)
            preset.options = list(dict.fromkeys([*preset.options, name]))
            preset.value = name

        view.on_click(button, build)
        return button.add_class("costly")

    buttons = widgets.VBox()
    view = View([controls_row(instance, preset), out, buttons], figure=lambda: canvas)
    buttons.children = [build_button(name) for name in LARGE]
    view.watch(show, instance, preset)
    return view


def _database(puzzle: SlidingPuzzle, name: str) -> Heuristic:
    return (additive_pdb if name[0].isdigit() else pattern_db)(puzzle, name)


def schaeffer_table(ours: Mapping[str, int]) -> Picture:
    """The lecture's totals on Korf's 100 beside ours, which are given by method."""
    if not hasattr(ours, "keys") or not _are_counts([ours.get(key) for key in METHODS], 1):
        raise ValueError(f"schaeffer_table needs a count of nodes for: {', '.join(METHODS)}.")

    def figures(nodes: int | None) -> list[str]:
        if nodes is None:
            return ["", ""]
        factor = METHODS["manhattan"][1] / nodes
        return [f"{nodes:,}", "" if factor == 1 else f"{factor:,.{int(factor < 100)}f}"]

    rows = [[name, *figures(his), *figures(ours[key])] for key, (name, his) in METHODS.items()]
    header, canvas = ["", "Schaeffer's nodes", "times fewer", "our nodes", "times fewer"], Canvas()
    _draw_table(canvas.panel(1, 1), header, rows)
    return Picture(canvas)


def space_time_plot(series: Mapping[str, tuple[Sequence[float], Sequence[float]]]) -> Plot:
    """Nodes against a table's entries on logarithmic axes, with a straight line fitted."""
    pairs = list(series.values()) if isinstance(series, Mapping) else []
    if not pairs or not all(_are_counts(p, 2) and len(p) == 2 and np.ptp(p[0]) for p in pairs):
        raise ValueError(
            "space_time_plot needs {title: (entries, nodes)}: two equally long lists of positive "
            "numbers, with at least two different sizes of table."
        )
    fig, axes = figure(4.6 * len(series), 3.5, len(series))
    for ax, (title, (entries, nodes)) in zip(np.ravel(axes), series.items(), strict=True):
        slope, intercept = np.polyfit(np.log(entries), np.log(nodes), 1)
        ends = np.array([min(entries), max(entries)])
        fitted = np.exp(intercept) * ends**slope
        ax.loglog(entries, nodes, "o", label="measured")
        ax.loglog(ends, fitted, label=f"fitted: slope {slope:.2f}".replace("-", "−"))
        ax.loglog(ends, fitted[0] * ends[0] / ends, "--", color=MUTED, label="Korf: slope −1")
        ax.set(title=title, xlabel="entries in the tables", ylabel="nodes generated")
        ax.legend(frameon=False, loc="lower left")
    return fig


def _are_counts(values: Any, dimensions: int) -> bool:
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError):
        return False
    return array.ndim == dimensions and array.size > 0 and all(0 < n < math.inf for n in array.flat)
