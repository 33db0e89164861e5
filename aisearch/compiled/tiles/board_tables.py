"""The two hash tables of boards that compiled IDA* can use: endgames and transpositions."""

from collections.abc import Callable, Sequence
from math import factorial

import numpy as np

from aisearch.compiled.tiles.kernel import AGE_BITS, locate
from aisearch.compiled.tiles.wiring import Neighbours, words

MAX_POSITIONS = 30_000_000  # about 1 GB for the 15-puzzle
CHUNK = 1 << 18  # boards handled between two looks at the clock and the stop button
FREE = 255


def _empty_keys(entries: int, cells: int) -> np.ndarray:
    """Spare rows keep the probes short."""
    return np.zeros((entries * 3 // 2 + 2, -(-cells // 8)), np.int64)


def _rows(keys: np.ndarray, boards: np.ndarray, add: bool = True) -> np.ndarray:
    """The rows of some boards. With `add`, those that are missing get one."""
    rows = np.empty(len(boards), np.int64)
    locate(keys, boards.ravel(), rows, add)
    return rows


class Endgame:
    """The distance of every board within `depth` moves of the goal."""

    def __init__(
        self, neighbours: Neighbours, goal: Sequence[int], depth: int, tick: Callable[[], None]
    ) -> None:
        """Search backwards, breadth-first. `tick` is called often, and may raise to stop."""
        self.neighbours, self.depth = neighbours, depth
        cells = len(goal)
        self.keys = _empty_keys(1, cells)
        self.distances = np.full(len(self.keys), FREE, np.uint8)
        self.distances[_rows(self.keys, words(goal)[None, : self.keys.shape[1]])] = 0
        self.layers, room = [1], 1
        while len(self.layers) <= depth and self.layers[-1]:
            needed = self._forecast(depth)
            if needed > MAX_POSITIONS:
                raise ValueError(
                    f"An endgame database of {depth} moves could hold over {MAX_POSITIONS:,} "
                    "positions, which is the limit. Choose fewer moves."
                )
            if room < needed:
                room = needed
                self._resize(room, tick)
            self._deepen(tick)

    def distance(self, board: Sequence[int], otherwise: int) -> int:
        row = _rows(self.keys, words(board)[None, : self.keys.shape[1]], add=False)[0]
        return int(self.distances[row]) if self.keys[row, 0] else otherwise

    def _forecast(self, depth: int) -> int:
        """An upper estimate of the final size; while the layers are small, of the next size."""
        size, layer = sum(self.layers), self.layers[-1]
        if layer < CHUNK // 8:
            return size + 4 * layer
        growth = (layer / self.layers[-3]) ** 0.5  # it falls as the search goes deeper
        to_come = sum(layer * growth**step for step in range(1, depth + 2 - len(self.layers)))
        return int(min(size + to_come, factorial(len(self.neighbours)) // 2))

    def _resize(self, entries: int, tick: Callable[[], None]) -> None:
        keys = _empty_keys(entries, len(self.neighbours))
        distances = np.full(len(keys), FREE, np.uint8)
        for start in range(0, len(self.keys), CHUNK):
            tick()
            rows = start + np.flatnonzero(self.distances[start : start + CHUNK] != FREE)
            distances[_rows(keys, self.keys[rows])] = self.distances[rows]
        self.keys, self.distances = keys, distances

    def _deepen(self, tick: Callable[[], None]) -> None:
        distance, cells = len(self.layers), len(self.neighbours)
        layer = np.flatnonzero(self.distances == distance - 1)
        for start in range(0, len(layer), CHUNK):
            tick()
            boards = self.keys[layer[start : start + CHUNK]].view(np.uint8)
            blanks = boards[:, :cells].argmin(axis=1)
            for blank, near in enumerate(self.neighbours):
                parents = boards[blanks == blank]
                for cell in near:
                    children = parents.copy()
                    children[:, blank], children[:, cell] = parents[:, cell], 0
                    rows = _rows(self.keys, children.view(np.int64))
                    self.distances[rows] = np.minimum(self.distances[rows], distance)
        self.layers.append(int(np.count_nonzero(self.distances == distance)))


class Transpositions:
    """The arrays of `search.transpositions.TranspositionTable`."""

    def __init__(self, size: int, cells: int, horizon_for: Callable[[dict[int, int]], int]) -> None:
        self.size = self.room = size
        self.horizon_for = horizon_for
        self.horizon = 1 << 30 if size else 0
        self.keys = _empty_keys(size, cells)
        self.values = np.zeros(len(self.keys), np.int64)

    def make_room(self) -> None:
        """Forget the deepest boards."""
        rows = np.flatnonzero(self.keys[:, 0])
        depths = self.values[rows] >> AGE_BITS
        self.horizon = self.horizon_for(dict(enumerate(np.bincount(depths).tolist())))
        kept = rows[depths < self.horizon]
        boards, values = self.keys[kept], self.values[kept]
        self.keys.fill(0)
        self.values[_rows(self.keys, boards)] = values
        self.room = self.size - len(kept)
