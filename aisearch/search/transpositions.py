"""A transposition table: a bounded memory of states, so that IDA* repeats less work."""

import math
from collections import Counter
from collections.abc import Mapping

from aisearch.search.problem import State

MAX_ENTRIES = 2**22


class TranspositionTable:
    """Remembers the best path cost of at most `size` states.

    A repeat near the start costs a whole subtree, and a deep one only a few nodes. So a full table
    forgets its deepest states, and from then on ignores every node that deep.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.horizon = math.inf
        self.entries: dict[State, tuple[float, int, int]] = {}  # g, iteration, depth

    def is_repeat(self, state: State, g: float, iteration: int, depth: int) -> bool:
        """Is a cheaper path known, or did this iteration expand one as cheap? If not, note this."""
        if depth >= self.horizon:
            return False
        if state in self.entries:
            best_g, when, _ = self.entries[state]
            if best_g < g or (best_g == g and when == iteration):
                return True
        elif len(self.entries) == self.size:
            self.horizon = new_horizon(Counter(entry[2] for entry in self.entries.values()))
            self.entries = {
                s: entry for s, entry in self.entries.items() if entry[2] < self.horizon
            }
        if depth < self.horizon:
            self.entries[state] = g, iteration, depth
        return False


def new_horizon(entries_at: Mapping[int, int]) -> int:
    """The depth from which to forget, so that a tenth of the table or more comes free.

    >>> new_horizon({0: 1, 1: 4, 2: 20, 3: 1})
    2
    """
    wanted, freed = sum(entries_at.values()) / 10, 0
    for depth in sorted(entries_at, reverse=True):
        freed += entries_at[depth]
        if freed >= wanted:
            break
    return depth
