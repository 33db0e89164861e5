"""Lesson 7: what a pattern sees of a board, what its database holds, and what the memory buys."""

import math
import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import groupby, pairwise
from statistics import mean
from typing import Any

import ipywidgets as widgets
import networkx as nx
import numpy as np
from matplotlib.axes import Axes

from aisearch import examples
from aisearch.compiled.tables.index import UNREACHED
from aisearch.compiled.tables.symmetry import reflect, reflections, upright
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics import abstraction
from aisearch.heuristics.abstraction import BLANK, HIDDEN, abstract, checked_pattern, pattern_table
from aisearch.heuristics.combine import max_of
from aisearch.heuristics.pattern_databases import additive_pdb, checked_groups, pattern_db
from aisearch.search.ida_star import ida_star
from aisearch.search.problem import State
from aisearch.search.result import Result
from aisearch.support.wording import counted
from aisearch.views.display import View, controls_row
from aisearch.views.draw.canvas import Canvas, entitle, marker_style, measure, tile, wipe, write
from aisearch.views.draw.figures import Plot, figure
from aisearch.views.draw.palette import FAINT, FILL, LINE, MUTED
from aisearch.views.draw.states import Card, draw_board, draw_cards
from aisearch.views.lessons import readouts
from aisearch.views.lessons.readouts import STATS_ROW, TABLE_ROW, saving, show_stats, show_table
from aisearch.views.markup import Picture

MOST_BOARDS = 120
TILES = {"group0": "a tile of the pattern", "dropped": "any other tile", "blank": "the blank"}
REFLECTIONS = (  # in the order of `reflections`
    *("as it stands", "half turn", "left–right mirror", "top–bottom mirror"),
    *("main diagonal", "other diagonal", "quarter turn left", "quarter turn right"),
)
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


def draw_pattern(puzzle: SlidingPuzzle, tiles: Iterable[int]) -> Picture:
    """The puzzle's board, what a pattern database sees of it, and the abstract goal."""
    pattern, canvas = {BLANK, *checked_pattern(puzzle, tiles)}, Canvas()
    boards = {
        "the board": puzzle.initial,
        "its abstract state": abstract(puzzle.initial, pattern),
        "the abstract goal": abstract(puzzle.goal, pattern),
    }
    draw_cards(canvas.panel(1, 1), puzzle, _cards(boards, pattern), 36)
    canvas.key(TILES)
    return Picture(canvas)


def _cards(boards: Mapping[str, State], *groups: Iterable[int]) -> list[Card]:
    roles = {tile: f"group{n % 6}" for n, group in enumerate(groups) for tile in group if tile}
    return [Card(board, caption, roles) for caption, board in boards.items()]


def _listed(tiles: Collection[int]) -> str:
    return ("tile " if len(tiles) == 1 else "tiles ") + ", ".join(map(str, tiles))


def _tile_buttons(puzzle: SlidingPuzzle, chosen: Collection[int]) -> list[widgets.ToggleButton]:
    """A button for each tile, which is blue while the tile is in the pattern."""
    tiles, narrow = list(filter(None, puzzle.goal)), {"width": "44px"}
    buttons = [widgets.ToggleButton(n in chosen, description=str(n), layout=narrow) for n in tiles]
    for button in buttons:
        widgets.dlink((button, "value"), (button, "button_style"), lambda on: "primary" * on)
    return buttons


def _pressed(buttons: Iterable[widgets.ToggleButton]) -> tuple[int, ...]:
    return tuple(int(button.description) for button in buttons if button.value)


class Layers:
    """A puzzle's states, in a numbered column for each distance from the goal, `across` apart."""

    def __init__(self, ax: Axes, puzzle: Any, cost: dict[State, int], across: float, height: float):
        self.ax, self.cost, self.points = ax, cost, dict[State, Any]()
        moves = ((state, child) for state in cost for _, child, _ in puzzle.successors(state))
        self.graph = nx.DiGraph((far, near) for far, near in moves if cost[near] < cost[far])
        columns = [list(states) for _, states in groupby(cost, cost.get)]
        down = height / max(4, *map(len, columns))
        wipe(ax)
        for distance, column in enumerate(columns):
            x, top = across * (distance + 0.5), (height - down * (len(column) - 1)) / 2
            # Each is level with the states that it moves to, so that few edges cross.
            column.sort(key=lambda s: mean([self.points[p][1] for p in self.graph[s]] or [0]))
            self.points |= {state: (x, top + down * n) for n, state in enumerate(column)}
            write(ax, x, height + 10, distance, 12)
        write(ax, across * len(columns) / 2, height + 26, "moves from the goal", 12, MUTED)

    def draw_moves(self, colour: str, inset: float = 0) -> None:
        """A line for each move, which stops `inset` short of the columns."""
        moves = nx.Graph(((far, -1), (near, 1)) for far, near in self.graph.edges)
        ends = {(s, side): np.add(self.points[s], (side * inset, 0)) for s, side in moves}
        nx.draw_networkx_edges(moves, ends, edge_color=colour, ax=self.ax, hide_ticks=False)


def draw_abstract_space(puzzle: SlidingPuzzle, tiles: Iterable[int]) -> Picture:
    """Every abstract state of a small pattern, in columns by its distance from the goal."""
    table, canvas, size = pattern_table(puzzle, tiles), Canvas(), 17
    if len(table) > MOST_BOARDS:
        raise ValueError(f"{len(table):,} boards are too many to draw; {MOST_BOARDS} will fit.")
    (height, width), counts = size * np.array(puzzle.shape), np.bincount([*table.values()])
    across, tall = width + 22, (height + 16) * max(4, *counts)
    ax = canvas.panel(across * len(counts), tall + 34)
    space = Layers(ax, puzzle, table, across, tall)
    space.draw_moves(MUTED, width / 2)
    roles = dict.fromkeys(table.pattern - {BLANK}, "group0")
    for state, (x, y) in space.points.items():
        draw_board(ax, state, puzzle.shape[1], roles, (x - width / 2, y - height / 2), size)
    canvas.key(TILES | {"plain": "a move"}, lines=["plain"])
    return Picture(canvas)


class Dots(Layers):
    """A space as dots, in which some can be marked."""

    def __init__(self, ax: Axes, puzzle: SlidingPuzzle, pattern: Collection[int], height: float):
        cost = abstraction.search_backwards(puzzle, pattern, additive=False)
        super().__init__(ax, puzzle, cost, 32, height)
        self.draw_moves(FAINT)
        ax.plot(*np.transpose([*self.points.values()]), "o", markersize=2.5, color=MUTED)
        self.marks = [
            *ax.plot([], [], color=LINE["path"], linewidth=3),
            *ax.plot([], [], markersize=9, **marker_style("group0")),
            *ax.plot([], [], markersize=14, **marker_style("current")),
        ]

    def mark(self, state: State, alike: Sequence[State] = ()) -> None:
        path = nx.shortest_path(self.graph, state, next(iter(self.cost)))
        for line, states in zip(self.marks, (path, alike, [state]), strict=True):
            line.set_data(*np.reshape([self.points[each] for each in states], (-1, 2)).T)


def abstraction_explorer() -> View:
    """The whole 2x3 puzzle above an abstraction of it, for any pattern and any state."""
    puzzle, canvas = SlidingPuzzle("123/45_"), Canvas()
    above, board = canvas.panel(720, 230 + 34), canvas.panel(1, 1)
    canvas.row()
    below, abstract_board = canvas.panel(720, 180 + 34), canvas.panel(1, 1)
    marks = {"current": "this state", "path": "a shortest path"}
    canvas.key(marks | TILES | {"group0": "a state with the same entry, or a tile of the pattern"})
    real, buttons = Dots(above, puzzle, puzzle.goal, 230), _tile_buttons(puzzle, chosen={1})
    abstract_space = lru_cache(maxsize=1)(partial(Dots, below, puzzle, height=180))  # as drawn
    slider = widgets.IntSlider(300, max=len(real.cost) - 1, description="State")

    def show() -> None:
        pattern, state = (BLANK, *_pressed(buttons)), list(real.cost)[slider.value]
        small, image = abstract_space(pattern), abstract(state, pattern)
        alike = [other for other in real.cost if abstract(other, pattern) == image]
        real.mark(state, alike)
        small.mark(image)
        entitle(above, f"The real puzzle: 360 states. This entry stands for {len(alike)} of them.")
        entitle(below, f"The abstract puzzle: {len(small.cost)} states.")
        draw_cards(board, puzzle, _cards({f"h* = {real.cost[state]}": state}, pattern), 36)
        draw_cards(abstract_board, puzzle, _cards({f"h = {small.cost[image]}": image}, pattern), 36)

    view = View([controls_row(widgets.Label("Pattern:"), *buttons, slider), canvas])
    view.watch(show, slider, *buttons)
    return view


def pattern_picker() -> View:
    """Choose tiles of the 8-puzzle; see the table's histogram and the nodes that IDA* saves."""
    puzzle, canvas = SlidingPuzzle("123/456/78_"), Canvas()
    exact = pattern_db(puzzle, puzzle.goal, symmetry=False)
    boards, truth = _boards_at(20, exact, puzzle), _shares(exact)
    manhattan = sum(ida_star(board, puzzle.manhattan).generated for board in boards)
    buttons, headline = _tile_buttons(puzzle, chosen={1, 2}), canvas.panel(740, STATS_ROW)
    ax, moves = canvas.chart(740, 250, "moves", "share of the entries"), np.arange(len(truth))
    ax.bar(moves, truth, 0.9, color=FILL["dropped"], edgecolor=LINE["dropped"])
    bars = ax.bar(moves, 0, 0.55, color=FILL["group0"], edgecolor=LINE["group0"])
    ax.set(xlim=(-1, len(truth)), ylim=(0, 0.22), xticks=moves[::2], yticks=np.arange(5) / 20)
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.xaxis.grid(False)
    canvas.key({"group0": "the table's values", "dropped": "the true distances, h*"})

    @cache
    def report(tiles: tuple[int, ...]) -> tuple[np.ndarray, dict[str, Any]]:
        with view.busy("Building and searching…"):
            h: Any = pattern_db(puzzle, tiles, symmetry=False)
            shares, nodes = _shares(h), sum(ida_star(board, h).generated for board in boards)
        size = {"entries": h.form.specs[0].entries, "mean h": f"{shares @ moves:.1f}"}
        work = {"nodes generated": nodes, "with Manhattan": manhattan}
        return shares, size | work | saving(nodes, manhattan, "node", "Manhattan")

    def show() -> None:
        tiles = _pressed(buttons)
        shares, numbers = report(tiles) if tiles else (0 * truth, {})
        for bar, share in zip(bars, shares, strict=True):
            bar.set(height=share, visible=share > 0)
        show_stats(headline, numbers)
        canvas.say(f"The table for the blank and {_listed(tiles)}:" if tiles else "Choose a tile.")

    pad = widgets.GridBox(buttons, layout={"grid_template_columns": "repeat(3, 48px)"})
    view = View([controls_row(widgets.Label("Pattern:"), pad), canvas])
    view.watch(show, *buttons)
    return view


def _boards_at(depth: int, exact: Any, puzzle: SlidingPuzzle) -> list[SlidingPuzzle]:
    rng, boards = random.Random(0), list[SlidingPuzzle]()
    while len(boards) < 20:
        if exact(board := tuple(rng.sample(puzzle.goal, len(puzzle.goal)))) == depth:
            boards.append(SlidingPuzzle(board))
    return boards


def _shares(database: Any) -> np.ndarray:
    """The share of the table's entries that hold each value."""
    (entries,) = database.form.tables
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


def symmetry_explorer(puzzle: SlidingPuzzle, tiles: Iterable[int]) -> View:
    """Each look-up that symmetry gives in one pattern database, with its penalty."""
    patterns: Any = pattern_db(puzzle, tiles).form
    goal, values = upright(puzzle.shape, puzzle.goal), patterns.values(puzzle.initial)
    own, rows = patterns.views[0].groups[0], [["look-up", "entry", "penalty", "lower bound"]]
    names = [REFLECTIONS[reflections(puzzle.shape).index(view.cells)] for view in patterns.views]
    for n, (_, _, penalty) in enumerate(patterns.views):
        rows.append([f"{n + 1}. {names[n]}", values[n] + penalty, penalty, values[n]])
    slider = widgets.IntSlider(min(2, len(names)), min=1, max=len(names), description="Look-up")
    canvas, title = Canvas(), f"h is the greatest of these lower bounds: {max(values)}."
    boards = canvas.panel(1, 1)
    table = canvas.panel(460, len(rows) * TABLE_ROW, title, under=boards)
    canvas.key(TILES | {"group0": "a tile that the table sees", "current": "this look-up"})

    def show() -> None:
        cells, (seen,), _ = patterns.views[slider.value - 1]
        turned = tuple(reflect(puzzle.initial, cells))
        renamed = {BLANK: BLANK, **dict(zip(seen, own, strict=True))}
        original = {new: old for old, new in renamed.items()}
        real = {"the board": puzzle.initial, names[slider.value - 1]: turned}
        looked_up = {
            "renamed and looked up": tuple(renamed.get(number, HIDDEN) for number in turned),
            "the table's goal": abstract(goal, original),
        }
        aim = {"that goal, turned back": tuple(original.get(goal[cell], HIDDEN) for cell in cells)}
        cards = _cards(real, seen) + _cards(looked_up, own) + _cards(aim, seen)
        draw_cards(boards, puzzle, cards, 36)
        show_table(table, rows, {0: "plain", slider.value: "current"})
        canvas.say(f"The table sees {_listed(seen)} as its own {_listed(own)}.")

    view = View([controls_row(slider), canvas])
    view.watch(show, slider)
    return view


def korf_solver() -> View:
    """Solve any of Korf's instances with any preset. The large ones wait behind buttons."""
    puzzles, published = examples.korf100(), examples.rows("puzzles/korf100")
    instance = widgets.IntSlider(79, min=1, max=100, description="Board", continuous_update=False)
    preset = widgets.Dropdown(options=["5-5-5", "6-6-3"], value="6-6-3", description="Database")
    looks = {"icon": "database", "layout": {"width": "440px"}}
    buttons = {name: widgets.Button(description=cost, **looks) for name, cost in LARGE.items()}
    canvas = Canvas()
    boards, headline = canvas.panel(1, 1), canvas.panel(440, 2 * STATS_ROW)

    def database(name: str) -> Any:
        return (additive_pdb if name[0].isdigit() else pattern_db)(puzzles[0], name)

    def show() -> None:
        puzzle = puzzles[instance.value - 1]
        with view.busy("Solving…"):
            tables = database(preset.value)
            h = tables if tables.form.additive else max_of(tables, puzzle.manhattan)
            result = ida_star(puzzle, h)
        manhattan = int(published[instance.value - 1]["nodes_generated"])
        numbers = {
            "h at the start": h(puzzle.initial),
            "moves": result.cost,
            "nodes generated": result.generated,
            "millisecond(s)": math.ceil(1000 * result.seconds),
        }
        ends = {f"board {instance.value}": puzzle.initial, f"goal: {preset.value}": puzzle.goal}
        groups = tables.form.views[0].groups
        draw_cards(boards, puzzle, _cards(ends, *groups), 36)
        keys = {f"group{n}": f"a table of {_listed(tiles)}" for n, tiles in enumerate(groups)}
        canvas.key(keys | {"blank": "the blank"})
        fewer = saving(result.generated, manhattan, "node", "Manhattan")
        show_stats(headline, numbers, {"with Manhattan alone": manhattan} | fewer)

    def build(name: str) -> None:
        with view.busy("Building…"):
            database(name)
        preset.options = list(dict.fromkeys([*preset.options, name]))
        preset.value = name

    view = View([controls_row(instance, preset), canvas, *buttons.values()])
    view.watch(show, instance, preset)
    for name, button in buttons.items():
        view.on_click(button.add_class("costly"), partial(build, name))
    return view


def schaeffer_table(ours: Mapping[str, int]) -> Picture:
    """The lecture's totals on Korf's 100 beside ours, which are given by method."""
    if not hasattr(ours, "keys") or not _are_counts([ours.get(key) for key in METHODS], 1):
        raise ValueError(f"schaeffer_table needs a count of nodes for: {', '.join(METHODS)}.")

    def figures(nodes: int | None) -> list[str]:
        factor = METHODS["manhattan"][1] / nodes if nodes else 1
        return [f"{nodes:,}" if nodes else "", "" if factor == 1 else readouts.times_text(factor)]

    header, canvas = ["", "Schaeffer's nodes", "times fewer", "our nodes", "times fewer"], Canvas()
    rows = [[name, *figures(his), *figures(ours[key])] for key, (name, his) in METHODS.items()]
    show_table(canvas.panel(720, (1 + len(rows)) * TABLE_ROW), [header, *rows], {0: "plain"})
    return Picture(canvas)


def space_time_plot(series: Mapping[str, tuple[Sequence[float], Sequence[float]]]) -> Plot:
    """Nodes against a table's entries on logarithmic axes, with a straight line fitted."""
    pairs = list(series.values()) if isinstance(series, Mapping) else []
    if not pairs or not all(_are_counts(p, 2) and len(p) == 2 and np.ptp(p[0]) for p in pairs):
        raise ValueError(
            "space_time_plot needs {title: (entries, nodes)}: two equally long lists of positive "
            "numbers, with at least two different sizes of table."
        )
    fig, _ = figure(4.6 * len(series), 3.5, len(series))
    for ax, (title, (entries, nodes)) in zip(fig.axes, series.items(), strict=True):
        slope, intercept = np.polyfit(np.log(entries), np.log(nodes), 1)
        ends = np.array([min(entries), max(entries)])
        fitted = np.exp(intercept) * ends**slope
        ax.loglog(entries, nodes, "o", label="measured")
        ax.loglog(ends, fitted, label=f"fitted: slope {slope:.2f}".replace("-", "−"))
        ax.loglog(ends, fitted[0] * ends[0] / ends, "--", color=MUTED, label="Korf: slope −1")
        ax.set(title=title, xlabel="entries in the tables", ylabel="nodes generated")
        ax.legend(frameon=False, loc="lower left")
        readouts.plain_ticks(ax.xaxis)
        readouts.plain_ticks(ax.yaxis)
    return fig


def _are_counts(values: Any, dimensions: int) -> bool:
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError):
        return False
    return array.ndim == dimensions and array.size > 0 and all(0 < n < math.inf for n in array.flat)
