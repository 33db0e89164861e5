"""Lesson 4: values of h to drag until A* goes wrong, and a puzzle whose rules can be dropped."""

import math
from typing import Any

import ipywidgets as widgets
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.auditing import audit
from aisearch.heuristics.measuring import plain
from aisearch.heuristics.relaxation import gaschnig, relax
from aisearch.heuristics.reports import Audit
from aisearch.search.best_first import astar, uniform_cost
from aisearch.search.heuristic import HeuristicLike
from aisearch.search.problem import cheaper
from aisearch.search.result import NO_PATH, Result
from aisearch.support.wording import label, number_text
from aisearch.views.display import View, controls_row
from aisearch.views.draw.canvas import Canvas, entitle, tile, wipe, write
from aisearch.views.draw.networks import MOST_NODES, NetworkDrawing
from aisearch.views.draw.palette import FAINT
from aisearch.views.draw.routes import is_labelled, searched
from aisearch.views.draw.states import Card, draw_cards
from aisearch.views.lessons.readouts import STATS_ROW, Verdict, show_stats, show_verdicts
from aisearch.views.markup import shorten
from aisearch.views.steps.player import Player

LISTED = 4  # of the failures
CELL = 64
MOST_CELLS = 9  # the real puzzle, too, must be solved on the spot
RULES = {"adjacent": "The target cell must be adjacent", "blank": "The target cell must be blank"}

Piles = list[list[int]]  # the tiles in each cell


def drag_heuristic(route: Any, h: HeuristicLike = None, consistency: bool = False) -> View:
    """A* on a small graph, run again whenever a value of h is dragged.

    With `consistency`, inconsistent edges are marked too, and reopening can be switched off.
    """
    best, first = cheapest_on_small_graph(route), audit(route, h)
    index, h_star = first.space.index, first.space.h_star
    numbers = {plain(number) for number in (*first.values, *h_star)}
    options = [(number_text(value), value) for value in _stops(numbers)]
    sliders, rows = {}, []
    for state in sorted(index, key=lambda state: (state != route.initial, label(route, state))):
        sliders[state] = widgets.SelectionSlider(
            options=options,
            value=plain(first.values[index[state]]),
            description=f"h({shorten(label(route, state), 16)})",
            style={"description_width": "44px" if len(label(route, state)) < 3 else "110px"},
            layout={"width": "270px"},
        )
        truth = widgets.Label(f"h* = {number_text(h_star[index[state]])}")
        rows.append(widgets.HBox([sliders[state], truth]))
    reopen = widgets.Checkbox(True, description="Reopen states", indent=False)
    canvas, picture = Canvas(), widgets.HTML()
    drawing = NetworkDrawing.of(canvas.panel(540, 380), route)
    verdicts = canvas.panel(540, 110 if consistency else 80, under=drawing.ax)
    bad = "h > h*, or an inconsistent edge" if consistency else "h > h*"
    canvas.key({"path": "the path that A* returns", "bad": bad})

    def update() -> None:
        values = {state: slider.value for state, slider in sliders.items()}
        report = audit(route, values)
        result = astar(route, values, duplicates="reopen" if reopen.value else "skip", trace=True)
        drawing.show(
            {"path": result.path, "bad": [over.state for over in report.overestimates]},
            result.path,
            notes={state: f"h={number_text(value)}" for state, value in values.items()},
            edges={"bad": [edge[:2] for edge in report.inconsistencies if consistency]},
        )
        order = ", ".join(label(route, state) for state in searched(result)["expanded"])
        canvas.say(f"Expanded, in order: {order or 'nothing'}.")
        show_verdicts(verdicts, _verdicts(report, result, best.cost, consistency))
        picture.value = canvas.svg()

    controls = widgets.VBox([*rows, reopen] if consistency else rows, layout={"flex": "none"})
    both = widgets.HBox([controls, picture], layout={"flex_flow": "row wrap", "grid_gap": "8px"})
    view = View([both], figure=lambda: canvas)
    view.watch(update, *sliders.values(), reopen)
    return view


def cheapest_on_small_graph(route: Any) -> Result:
    """The optimal solution of a route that can be drawn with its labels."""
    if not is_labelled(route):
        raise ValueError(f"This view needs a route on a graph of at most {MOST_NODES} nodes.")
    best = uniform_cost(route, trace=True)
    if not best.solved:
        raise ValueError(NO_PATH)
    return best


def _stops(numbers: set[float]) -> list[float]:
    """Where a slider can rest: at round numbers, and at each of these exactly."""
    finite = numbers - {math.inf}
    ruler = MaxNLocator(100, steps=[1, 2, 5, 10], integer=all(x % 1 == 0 for x in finite))
    ticks = ruler.tick_values(0, 1.5 * float(max(finite)) or 1)
    return sorted(numbers | {plain(float(f"{tick:.6g}")) for tick in ticks})


def _verdicts(report: Audit, result: Result, optimum: float, consistency: bool) -> list[Verdict]:
    def name(*states: Any) -> str:
        return " → ".join(label(report.problem, state) for state in states)

    def judged(claim: str, opening: str, failures: list[str], otherwise: str = "") -> Verdict:
        if not failures:
            return True, claim, otherwise
        more = f" and {len(failures) - LISTED} more" * (len(failures) > LISTED)
        return False, f"not {claim}", f"{opening} {', '.join(failures[:LISTED])}{more}."

    space, over = report.space, [name(each.state) for each in report.overestimates]
    truths = sorted(f"{name(s)} {number_text(space.h_star[n])}" for s, n in space.index.items())
    listed = f"h* is: {', '.join(truths)}." * (len(truths) <= 12)  # a saved figure has no sliders
    verdicts = [judged("admissible", "h > h* at", over, listed)]
    if consistency:
        edges = [name(*edge[:2]) for edge in report.inconsistencies]
        verdicts.append(judged("consistent", "h drops too far on", edges))
    found = f"A* returns {name(*result.path)}, cost {number_text(result.cost)}."
    if cheaper(optimum, result.cost):
        return [*verdicts, (False, "not optimal", f"{found} The best is {number_text(optimum)}.")]
    return [*verdicts, (True, "optimal", found)]


def drop_rules(puzzle: SlidingPuzzle) -> View:
    """Switch off the puzzle's rules, and play an optimal solution of what is left."""
    if not isinstance(puzzle, SlidingPuzzle) or len(puzzle.goal) > MOST_CELLS:
        raise ValueError(f"This view needs a SlidingPuzzle of at most {MOST_CELLS} cells.")
    real = astar(puzzle)
    if not real.solved:
        raise ValueError(real.reason)
    boxes = {
        rule: widgets.Checkbox(True, description=words, indent=False)
        for rule, words in RULES.items()
    }
    player, canvas, picture = Player(0, "Move"), Canvas(), widgets.HTML()
    rows, columns = puzzle.shape
    board = canvas.panel(columns * CELL, rows * CELL)
    draw_cards(canvas.panel(1, 1, "Goal"), puzzle, [Card(puzzle.goal)], size=32)
    cost = canvas.panel(280, STATS_ROW + 12, "Under these rules")
    formulas = (puzzle.manhattan, gaschnig(puzzle), puzzle.misplaced)
    known = canvas.panel(280, STATS_ROW, "Heuristics of the start", under=cost)
    show_stats(known, {h.name: h(puzzle.initial) for h in formulas})
    canvas.key({"current": "the tile that moved last"})
    boards: list[Piles] = []

    def solve() -> None:
        if dropped := [rule for rule, kept in boxes.items() if not kept.value]:
            relaxed = relax(puzzle, *dropped).problem
            boards[:] = map(relaxed.piles, astar(relaxed).path)
        else:
            boards[:] = [[[number] * (number > 0) for number in state] for state in real.path]
        show_stats(cost, {"cost": len(boards) - 1, "dropped": ", ".join(dropped) or "nothing"})
        player.reset(len(boards) - 1)
        update()

    def update() -> None:
        move = min(player.value, len(boards) - 1)
        entitle(board, f"After move {move}" if move else "Start")
        _draw_piles(board, boards[move], boards[max(move - 1, 0)], columns)
        picture.value = canvas.svg()

    view = View([controls_row(*boxes.values()), player.widget, picture], figure=lambda: canvas)
    view.watch(solve, *boxes.values())
    view.watch(update, player.slider)
    return view


def _draw_piles(ax: Axes, piles: Piles, before: Piles, columns: int) -> None:
    """A board on which tiles that share a cell shrink to fit. The last to move is marked."""
    wipe(ax)
    tile(ax, 0, 0, columns * CELL, len(piles) // columns * CELL).set_color(FAINT)
    for cell, pile in enumerate(piles):
        across = math.ceil(math.sqrt(len(pile))) or 1
        side = (CELL - 4) / across
        for place, number in enumerate(pile):
            x = 2 + cell % columns * CELL + place % across * side
            y = 2 + cell // columns * CELL + place // across * side
            tile(ax, x, y, side, side, "plain" if number in before[cell] else "current")
            write(ax, x + side / 2, y + side / 2, number, 0.35 * side + 6)
