"""Pattern databases, built the plain way: search backwards in an abstracted problem."""

import heapq
import math
from collections.abc import Collection, Iterable
from numbers import Integral
from typing import Any

from aisearch.domains.pancakes import Pancakes
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.search.problem import State
from aisearch.support.wording import brief

BLANK = 0
HIDDEN = -1  # what every tile outside the pattern looks like
MAX_WORK = 30_000_000  # states × moves × a state's length: about ten seconds and 400 MB


def abstract(state: State, pattern: Collection[int]) -> State:
    """The state with everything outside the pattern made alike.

    >>> abstract((4, 1, 3, 0, 2, 5), {0, 1, 2})
    (-1, 1, -1, 0, 2, -1)
    """
    return tuple([item if item in pattern else HIDDEN for item in state])


def search_backwards(problem: Any, pattern: Collection[int], additive: bool) -> dict[State, int]:
    """The cost from each abstract state to the abstract goal."""
    cost: dict[State, int] = {}
    frontier = [(0, abstract(problem.goal, pattern))]
    while frontier:
        g, state = heapq.heappop(frontier)
        if state in cost:
            continue
        cost[state] = g
        # Every move can be undone at the same cost, so successors are predecessors too.
        for _, parent, step in problem.successors(state):
            if additive and state[parent.index(BLANK)] == HIDDEN:
                step = 0  # the tile that moved is another table's to count
            if parent not in cost:
                heapq.heappush(frontier, (g + step, parent))
    return cost


class PatternTable(dict[State, int]):
    """Abstract states and their costs. Called with a real state, it is a heuristic."""

    pattern: frozenset[int]
    consistent: bool

    def __call__(self, state: State) -> float:
        return self.get(abstract(state, self.pattern), math.inf)

    def __repr__(self) -> str:
        return f"<pattern table of {sorted(self.pattern)}: {len(self):,} entries>"


def pattern_table(problem: Any, items: Iterable, additive: bool = False) -> PatternTable:
    """The least cost of bringing some tiles, or pancakes, home from anywhere.

    By default a puzzle's blank belongs to the pattern and every move counts. An `additive` table
    counts only the moves of its own tiles, and keeps the least cost over the blank's cells.
    The only goal must be `problem.goal`, and every move must be reversible at the same cost.

    >>> table = pattern_table(Pancakes([3, 1, 4, 2]), [3, 4])
    >>> len(table), table((3, 1, 4, 2))
    (12, 9)
    """
    sliding = isinstance(problem, SlidingPuzzle)
    if additive and isinstance(problem, Pancakes):
        raise ValueError("A flip moves many pancakes at once, so their tables cannot be added.")
    chosen = frozenset(checked_pattern(problem, items, additive))
    pattern = chosen | {BLANK} if sliding else chosen
    length = len(problem.goal)
    states, most = math.perm(length, len(pattern)), MAX_WORK // length // (3 if sliding else length)
    if states > most:
        advice = "Use pattern_db or additive_pdb." if sliding else "Choose fewer pancakes."
        count = f"{states:,}" if states < 10**18 else "over a billion billion"
        raise ValueError(
            f"This pattern has {count} states; the plain builder takes {most:,}. {advice}"
        )
    table = PatternTable()
    table.pattern = chosen if additive else pattern
    table.consistent = not additive and problem.has_usual_rules
    for state, cost in search_backwards(problem, pattern, additive).items():
        table.setdefault(abstract(state, table.pattern), cost)  # the cheapest come first
    return table


def checked_pattern(problem: Any, items: Any, additive: bool = False) -> list[int]:
    """The pattern's tiles or pancakes, without the blank, or an error that says what is wrong."""
    sliding = isinstance(problem, SlidingPuzzle)
    if not sliding and not isinstance(problem, Pancakes):
        kind = type(problem).__name__
        raise ValueError(f"A pattern database needs a SlidingPuzzle or Pancakes, not a {kind}.")
    noun = "tile" if sliding else "pancake"
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise ValueError(f"A pattern is a list of {noun}s, such as [1, 2, 3], not {brief(items)}.")
    known, pattern = set(problem.goal), []
    for item in items:
        if not isinstance(item, Integral) or item not in known:
            raise ValueError(f"This problem has no {noun} {brief(item)}.")
        if item in pattern:
            raise ValueError(f"The pattern names {noun} {item} twice.")
        pattern.append(int(item))
    if sliding and BLANK in pattern:
        if additive:
            raise ValueError("An additive group cannot hold the blank, 0: every move moves it.")
        pattern.remove(BLANK)
    if not pattern:
        raise ValueError(f"A pattern needs at least one {noun}.")
    return pattern
