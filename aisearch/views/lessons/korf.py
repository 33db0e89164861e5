"""Korf's hundred puzzles: solving them live, and what memory buys."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import ipywidgets as widgets
import numpy as np

from aisearch import examples
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.combine import max_of
from aisearch.heuristics.pattern_databases import additive_pdb, pattern_db
from aisearch.search.heuristic import Heuristic
from aisearch.search.ida_star import ida_star
from aisearch.views.display import View, controls_row
from aisearch.views.draw.figures import Plot, figure
from aisearch.views.draw.palette import MUTED
from aisearch.views.lessons.abstractions import captioned_boards, pattern_roles
from aisearch.views.markup import Picture, paragraph, row, stats, table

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


def schaeffer_table(ours: Mapping[str, int]) -> Picture:
    """The lecture's totals on Korf's 100 beside ours, which are given by method."""
    if not hasattr(ours, "keys") or not all(
        key in ours and _positive(ours[key]) for key in METHODS
    ):
        raise ValueError(
            f"schaeffer_table needs a count of nodes for each of: {', '.join(METHODS)}."
        )

    def figures(nodes: int | None) -> list[str]:
        if nodes is None:
            return ["", ""]
        factor = METHODS["manhattan"][1] / nodes
        return [f"{nodes:,}", f"{factor:,.{1 if factor < 100 else 0}f}"]

    rows = [[name, *figures(his), *figures(ours[key])] for key, (name, his) in METHODS.items()]
    return Picture(
        table(["", "Schaeffer's nodes", "times fewer", "our nodes", "times fewer"], rows)
    )


def korf_solver() -> View:
    """Solve any of Korf's instances with any preset. The large ones wait behind buttons."""
    puzzles, published = examples.korf100(), examples.rows("puzzles/korf100")
    instance = widgets.IntSlider(79, min=1, max=100, description="Board")
    instance.continuous_update = False
    preset = widgets.Dropdown(options=SMALL, value="6-6-3", description="Database")
    status, picture, progress = widgets.Label(), widgets.HTML(), widgets.Output()

    def update() -> None:
        status.value = "Solving…"
        puzzle = puzzles[instance.value - 1]
        database = _database(puzzle, preset.value)
        h = database if database.form.additive else max_of(database, puzzle.manhattan)
        result = ida_star(puzzle, h)
        manhattan = int(published[instance.value - 1]["nodes_generated"])
        figures = {
            "h at the start": h(puzzle.initial),
            "moves": result.cost,
            "nodes generated": f"{result.generated:,}",
            "milliseconds": f"{1000 * result.seconds:,.0f}",
        }
        roles = pattern_roles(*database.form.views[0].groups)
        boards = {f"board {instance.value}": puzzle.initial, f"goal: {preset.value}": puzzle.goal}
        saving = f"{manhattan:,} nodes, {manhattan / result.generated:,.0f} times as many"
        picture.value = row(
            *captioned_boards(puzzle, boards, roles),
            stats(figures) + paragraph(f"Manhattan alone: {saving}."),
        )
        status.value = ""

    def build_button(name: str) -> widgets.Button:
        button = widgets.Button(description=LARGE[name], icon="database", layout={"width": "440px"})

        def build() -> None:
            status.value = "Building…"
            with progress:  # shows the progress bar, and any error
                _database(puzzles[0], name)
                preset.options = list(dict.fromkeys([*preset.options, name]))
                preset.value = name
            status.value = ""

        view.on_click(button, build)
        return button.add_class("costly")

    buttons = widgets.VBox()
    view = View([controls_row(instance, preset, status), picture, buttons, progress])
    buttons.children = [build_button(name) for name in LARGE]
    view.watch(update, instance, preset)
    return view


def _database(puzzle: SlidingPuzzle, name: str) -> Heuristic:
    return (additive_pdb if name[0].isdigit() else pattern_db)(puzzle, name)


def space_time_plot(series: Mapping[str, tuple[Sequence[float], Sequence[float]]]) -> Plot:
    """Nodes against a table's entries on logarithmic axes, with a straight line fitted."""
    if not isinstance(series, Mapping) or not series or not all(map(_fits, series.values())):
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


def _fits(points: Any) -> bool:
    """Can a line be fitted to these (entries, nodes), on logarithmic axes?"""
    try:
        entries, nodes = map(list, points)
    except (TypeError, ValueError):
        return False
    return (
        all(map(_positive, entries + nodes))
        and len(nodes) == len(entries)
        and len(set(entries)) > 1
    )


def _positive(number: Any) -> bool:
    return isinstance(number, Real) and 0 < float(number) < math.inf
