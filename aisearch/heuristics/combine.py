"""Making one heuristic out of several."""

from aisearch.search.heuristic import Heuristic, HeuristicLike, as_heuristic
from aisearch.search.problem import State


def max_of(*heuristics: HeuristicLike) -> Heuristic:
    """The largest of the estimates. It is admissible if they all are, and likewise consistent.

    >>> max_of({"S": 3}, lambda state: 5)("S")
    5
    """
    if not heuristics or any(h is None for h in heuristics):
        raise ValueError("max_of takes one heuristic or more, each a function or a mapping.")
    given = [as_heuristic(h) for h in heuristics]
    parts = tuple(part for h in given for part in h.parts or (h,))

    def largest(state: State) -> float:
        return max([part(state) for part in parts])

    name = f"max({', '.join(h.name for h in given)})"
    consistent, admissible = all(h.consistent for h in given), all(h.admissible for h in given)
    return Heuristic(largest, name, consistent, admissible, parts=parts)
