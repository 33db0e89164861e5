"""The tables behind a sliding puzzle's pattern database: getting them, and reading them."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from aisearch.compiled.forms import TileTables
from aisearch.compiled.tables.index import UNREACHED, Term, entry_index, terms_for
from aisearch.compiled.tables.symmetry import Cells, Shape, upright, views
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics.abstraction import pattern_table
from aisearch.heuristics.table_cache import cached_table
from aisearch.search.problem import State
from aisearch.support.progress import progress_bar

LAYOUT = 1  # raise it when the order of entries changes, so that old files are not used
SMALL_STATES = 20_000  # the plain builder has finished these before the compiler has started
BAR = "{l_bar}{bar}| {n:,} of {total:,} entries, {elapsed}"

_remembered_index = lru_cache(maxsize=1 << 16)(entry_index)


class TableSpec(NamedTuple):
    """All that decides a table's content. The tiles' names do not."""

    shape: Shape
    places: Cells  # the goal cells of the tiles, in rising order
    blank: int  # and of the blank
    additive: bool

    @property
    def name(self) -> str:
        kind = "additive" if self.additive else "pattern"
        board, places = "x".join(map(str, self.shape)), "-".join(map(str, self.places))
        return f"{kind}_{board}_cells-{places}_blank-{self.blank}_v{LAYOUT}"

    @property
    def entries(self) -> int:
        return math.perm(math.prod(self.shape), len(self.places) + (not self.additive))

    @property
    def states(self) -> int:
        return math.perm(math.prod(self.shape), len(self.places) + 1)

    def table(self) -> np.ndarray:
        if self.states <= SMALL_STATES:
            return plain_table(self)
        return cached_table(self.name, self.build, size=self.entries, memory=self._memory())

    def build(self) -> np.ndarray:
        """The table, from the fast builder."""
        from aisearch.compiled.tables.builder import build_table

        title = f"Building a table of {len(self.places)} tiles"
        with progress_bar(title, total=self.entries, bar_format=BAR, delay=0.5) as bar:
            return build_table(*self, progress=bar.update)

    def _memory(self) -> int:
        """About the peak bytes of a build: the table, its reached bits and the moves."""
        tiles = len(self.places)
        orders, free = math.factorial(tiles), math.prod(self.shape) - tiles
        regions = min(free, 3 if min(self.shape) > 2 else 4) if self.additive else 1
        bits = self.entries * regions // 6
        moves = orders // 6 * tiles**2 + self.states // orders * (70 if self.additive else 200)
        return self.entries + bits + moves


@lru_cache(maxsize=1024)
def plain_table(spec: TableSpec) -> np.ndarray:
    """The table, from the readable builder."""
    cells = math.prod(spec.shape)
    board = np.insert(np.arange(1, cells), spec.blank, 0)
    rows = board.reshape(spec.shape).tolist()
    tiles = board[list(spec.places)].tolist()
    table = np.full(spec.entries, UNREACHED, np.uint8)
    for state, cost in pattern_table(SlidingPuzzle(rows, goal=rows), tiles, spec.additive).items():
        blank = None if spec.additive else state.index(0)
        table[entry_index([state.index(tile) for tile in tiles], blank, cells)] = cost
    table.flags.writeable = False
    return table


class Patterns(TileTables):
    """The greatest of several sums of look-ups. It is the estimate and the kernel's form too."""

    def __init__(
        self,
        shape: Shape,
        goal: tuple[int, ...],
        places: tuple[Cells, ...],
        additive: bool,
        symmetry: bool | str,
    ) -> None:
        self.recipe = (shape, goal, places, additive, symmetry)
        self.shape, self.goal, self.additive = shape, goal, additive
        self.views = views(shape, goal, places, symmetry)
        blank = upright(shape, goal).index(0)
        self.specs = [TableSpec(shape, group, blank, additive) for group in places]
        self._tiles = sorted(goal)
        self._readers = [
            (bytes(view.cells), [bytes(group) for group in view.groups], view.penalty)
            for view in self.views
        ]
        self.refresh()

    def __reduce__(self) -> tuple[type, tuple]:
        return Patterns, self.recipe  # another process maps the same files

    def refresh(self) -> None:
        """Open each group's table, anew if its file has changed. Every search does this first."""
        # The largest first, so that one that is too large is refused before any work.
        by_size = sorted(self.specs, key=lambda spec: -len(spec.places))
        opened = {spec: spec.table() for spec in by_size}
        self.tables = [opened[spec] for spec in self.specs]
        self._entries = [table.data for table in self.tables]

    @property
    def terms(self) -> list[Term]:
        return terms_for(self.tables, self.views, blank=not self.additive)

    def values(self, state: State) -> list[int]:
        """The lower bound that each view gives."""
        if sorted(state) != self._tiles:
            rows, columns = self.shape
            raise ValueError(f"This pattern database is for {rows}x{columns} boards, not {state}.")
        board, values = bytes(tuple(state)), []
        for cells, groups, penalty in self._readers:
            place_of = bytes.maketrans(board, cells)  # tile -> its cell on the table's board
            blank = None if self.additive else place_of[0]
            value = -penalty
            for entries, tiles in zip(self._entries, groups, strict=True):
                value += entries[_remembered_index(tiles.translate(place_of), blank, len(board))]
            values.append(value)
        return values

    def __call__(self, state: State) -> int:
        return max(self.values(state))  # the first view has no penalty, so this is never negative
