"""Pictures of abstraction: one board's, and a whole small puzzle's."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import ipywidgets as widgets

from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.abstraction import (
    BLANK,
    abstract,
    checked_pattern,
    pattern_table,
    search_backwards,
)
from aisearch.search.problem import State
from aisearch.search.wording import counted
from aisearch.views.display import View, controls_row
from aisearch.views.draw.palette import FAINT, FILL, LINE, MUTED
from aisearch.views.draw.states import board_shape, draw_state
from aisearch.views.markup import Picture, legend, paragraph, row, svg, text

MOST_BOARDS = 120
MARGIN = 16

Point = tuple[float, float]


def pattern_roles(*groups: Iterable[int]) -> dict[int, str]:
    """A colour for each group's tiles."""
    return {tile: f"group{n % 6}" for n, group in enumerate(groups) for tile in group if tile}


def draw_pattern(puzzle: SlidingPuzzle, tiles: Iterable[int]) -> Picture:
    """The puzzle's board, what a pattern database sees of it, and the abstract goal."""
    pattern = {BLANK, *checked_pattern(puzzle, tiles)}
    boards = {
        "the board": puzzle.initial,
        "its abstract state": abstract(puzzle.initial, pattern),
        "the abstract goal": abstract(puzzle.goal, pattern),
    }
    return Picture(row(*captioned_boards(puzzle, boards, pattern_roles(pattern))))


def captioned_boards(
    puzzle: SlidingPuzzle, boards: dict[str, State], roles: dict[int, str]
) -> list[str]:
    return [draw_state(puzzle, board, roles, 36, words).html for words, board in boards.items()]


def tile_buttons(puzzle: SlidingPuzzle, chosen: Collection[int]) -> dict[int, widgets.ToggleButton]:
    """A button for each tile, which is blue while the tile is in the pattern."""
    buttons = {}
    for tile in filter(None, puzzle.goal):
        button = widgets.ToggleButton(description=str(tile), layout={"width": "44px"})
        widgets.dlink((button, "value"), (button, "button_style"), lambda on: "primary" * on)
        button.value = tile in chosen
        buttons[tile] = button
    return buttons


def draw_abstract_space(puzzle: SlidingPuzzle, tiles: Iterable[int]) -> Picture:
    """Every abstract state of a small pattern, in columns by its distance from the goal."""
    table = pattern_table(puzzle, tiles)
    if len(table) > MOST_BOARDS:
        raise ValueError(f"{len(table):,} boards are too many to draw; {MOST_BOARDS} will fit.")
    roles, (rows, columns), size = pattern_roles(table.pattern), puzzle.shape, 17
    layers = _Layers(puzzle, table, across=columns * size + 22, down=rows * size + 16)
    shapes = {state: board_shape(state, columns, roles, size) for state in table}
    boards = "".join(
        shapes[state].at(x - columns * size / 2, y - rows * size / 2)
        for state, (x, y) in layers.points.items()
    )
    moves = layers.edges(MUTED, gap=columns * size / 2)
    return Picture(layers.card(moves + boards, "The abstract states"))


def abstraction_explorer() -> View:
    """The whole 2x3 puzzle above an abstraction of it, for any pattern and any state."""
    puzzle = SlidingPuzzle("123/45_")
    true_cost = pattern_table(puzzle, puzzle.goal)
    states, real = list(true_cost), _Layers(puzzle, true_cost, across=32, down=5.5)
    background = real.edges(FAINT) + real.dots(states, MUTED, 3.5)
    buttons = tile_buttons(puzzle, chosen={1})
    slider = widgets.IntSlider(300, max=len(states) - 1, description="State")
    picture = widgets.HTML()

    def update() -> None:
        pattern = {BLANK, *(tile for tile, button in buttons.items() if button.value)}
        table = search_backwards(puzzle, pattern, additive=False)
        small = _Layers(puzzle, table, across=32, down=5.5 if len(table) > 120 else 13)
        state = states[slider.value]
        path = _descent(puzzle, state, true_cost)
        image = abstract(state, pattern)
        alike = [other for other in states if abstract(other, pattern) == image]
        above = background + real.path(path) + real.marks(alike, "group0", 10)
        below = small.edges(FAINT) + small.dots(table, MUTED, 3.5)
        below += small.path(_descent(puzzle, image, table))
        above += real.marks([state], "current", 15)
        below += small.marks([image], "current", 15)
        boards = {f"h* = {true_cost[state]}": state, f"h = {table[image]}": image}
        board, abstract_board = captioned_boards(puzzle, boards, pattern_roles(pattern))
        picture.value = (
            paragraph(f"The real puzzle: 360 states. This entry stands for {len(alike)} of them.")
            + row(real.card(above, "The real states"), board)
            + paragraph(f"The abstract puzzle: {counted(len(table), 'state')}.")
            + row(small.card(below, "The abstract states", real.width), abstract_board)
            + legend(
                {"current": "this state", "group0": "the same entry", "path": "a shortest path"}
            )
        )

    view = View([controls_row(widgets.Label("Pattern:"), *buttons.values(), slider), picture])
    view.watch(update, slider, *buttons.values())
    return view


def _descent(puzzle: SlidingPuzzle, state: State, cost: dict[State, int]) -> list[State]:
    """A shortest path to the goal: always step to the successor that costs least."""
    path = [state]
    for _ in range(cost[state]):
        path.append(min((s for _, s, _ in puzzle.successors(path[-1])), key=cost.__getitem__))
    return path


class _Layers:
    """A state space, drawn with one column for each distance from the goal."""

    def __init__(
        self, puzzle: SlidingPuzzle, cost: dict[State, int], across: float, down: float
    ) -> None:
        self.neighbours = {s: [other for _, other, _ in puzzle.successors(s)] for s in cost}
        columns = defaultdict(list)
        for state, distance in cost.items():
            columns[distance].append(state)
        self.xs = [MARGIN + across * (distance + 0.5) for distance in range(len(columns))]
        self.width = 2 * MARGIN + across * len(columns)
        self.height = 2 * MARGIN + down * max(map(len, columns.values()))
        self.points: dict[State, Point] = {}
        for distance, column in columns.items():
            column.sort(key=self._height_of_parents)  # so that few edges cross
            top = (self.height - down * (len(column) - 1)) / 2
            self.points |= {s: (self.xs[distance], top + down * n) for n, s in enumerate(column)}

    def edges(self, colour: str, gap: float = 0) -> str:
        """A line for each move. It stops `gap` short of each state, to leave room for a board."""
        outline = "".join(
            f"M{self._xy(a, gap)}L{self._xy(b, -gap)}"
            for a, others in self.neighbours.items()
            for b in others
            if self.points[a] < self.points[b]
        )
        return _stroke(outline, colour, 1)

    def dots(self, states: Iterable[State], colour: str, size: float) -> str:
        return _stroke("".join(f"M{self._xy(state)}h0" for state in states), colour, size)

    def path(self, states: list[State]) -> str:
        return _stroke("M" + "L".join(map(self._xy, states)), LINE["path"], 3)

    def marks(self, states: list[State], role: str, size: float) -> str:
        return self.dots(states, LINE[role], size) + self.dots(states, FILL[role], size - 4)

    def card(self, body: str, description: str, width: float = 0) -> str:
        width = max(width, self.width)
        body += "".join(text(x, self.height, distance, 12) for distance, x in enumerate(self.xs))
        body += text(self.width / 2, self.height + 18, "moves from the goal", 12, MUTED)
        return svg(width, self.height + 32, body, description)

    def _height_of_parents(self, state: State) -> float:
        heights = [self.points[s][1] for s in self.neighbours[state] if s in self.points]
        return sum(heights) / max(len(heights), 1)

    def _xy(self, state: State, shift: float = 0) -> str:
        x, y = self.points[state]
        return f"{x + shift:.0f} {y:.1f}"


def _stroke(outline: str, colour: str, width: float) -> str:
    return (
        f'<path d="{outline}" fill="none" stroke="{colour}" stroke-width="{width}" '
        'stroke-linecap="round" stroke-linejoin="round"/>'
    )
