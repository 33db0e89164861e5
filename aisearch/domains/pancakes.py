"""Sorting a stack of pancakes by flipping its top."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from aisearch.search.builtin import BuiltIn, has_usual_methods, rules_are
from aisearch.search.heuristic import ZERO, Heuristic, Setting
from aisearch.search.problem import Successor
from aisearch.support.validation import one_of, whole_number
from aisearch.support.wording import brief

Pile = tuple[int, ...]

MOST_PANCAKES = 500


@rules_are("successors", "is_goal")
class Pancakes(BuiltIn):
    """Sizes 1 to n, top first; the goal has 1 on top. An action is the number flipped.

    A flip costs the number of pancakes flipped (`cost="size"`), or 1 (`cost="unit"`).

    >>> from aisearch import astar
    >>> astar(Pancakes([3, 1, 4, 2])).cost, astar(Pancakes([3, 1, 4, 2], cost="unit")).cost
    (11, 4)
    """

    zero = ZERO

    def __init__(self, sizes: Iterable[int], cost: str = "size") -> None:
        if not isinstance(sizes, Iterable) or not hasattr(sizes, "__len__"):
            raise ValueError(f"{brief(sizes)} is no stack. Give a list such as [3, 1, 4, 2].")
        if not 1 <= len(sizes) <= MOST_PANCAKES:  # type: ignore[arg-type]
            raise ValueError(f"A stack has 1 to {MOST_PANCAKES} pancakes.")
        self.initial: Pile = tuple(whole_number(size, "A pancake's size", 1) for size in sizes)
        self.goal: Pile = tuple(range(1, len(self.initial) + 1))
        if missing := sorted(set(self.goal) - set(self.initial)):
            raise ValueError(f"The sizes must be 1 to {len(self.goal)}. Missing: {missing}.")
        self.cost = one_of(cost, ("size", "unit"), "cost")

    def is_goal(self, state: Pile) -> bool:
        return state == self.goal

    def successors(self, state: Pile) -> list[Successor]:
        return [
            (count, state[count - 1 :: -1] + state[count:], count if self.cost == "size" else 1)
            for count in range(2, len(state) + 1)
        ]

    @property
    def goal_and_rules(self) -> Setting:
        """The heuristics below are for any stack that is to be put in order of size."""
        sizes = tuple(sorted(self.initial))
        in_order = self.goal == tuple(range(1, len(sizes) + 1)) == sizes
        rules = self.cost if in_order and has_usual_methods(self) else None
        return Setting("in order of size" if in_order else self.goal, rules)

    @property
    def predecessors(self) -> Callable[[Pile], list[Successor]] | None:
        """A flip undoes itself. Under a subclass's own rules we cannot tell."""
        return self.successors if self.has_usual_rules else None

    def label(self, state: Pile) -> str:
        return " ".join(map(str, state))

    def __repr__(self) -> str:
        return f"Pancakes({list(self.initial)}, cost={self.cost!r})"

    def default_h(self) -> Heuristic:
        return self.largest_out_of_place if self.cost == "size" else self.gap

    @property
    def largest_out_of_place(self) -> Heuristic:
        """The size of the largest pancake out of place. It overestimates when flips cost 1."""

        def estimate(state: Pile) -> int:
            return max((size for place, size in enumerate(state, 1) if size != place), default=0)

        return self.make_heuristic(estimate, "largest out of place", self.cost == "size")

    @property
    def on_smaller(self) -> Heuristic:
        """The pancakes that lie directly on a smaller one. It overestimates when flips cost 1."""

        def estimate(state: Pile) -> int:
            return sum(upper > lower for upper, lower in pairwise(state))

        return self.make_heuristic(estimate, "on a smaller one", self.cost == "size")

    @property
    def gap(self) -> Heuristic:
        """The touching pairs, plate included, whose sizes are not neighbours (Helmert 2010)."""

        def estimate(state: Pile) -> int:
            return sum(abs(a - b) > 1 for a, b in pairwise((*state, len(state) + 1)))

        return self.make_heuristic(estimate, "gaps")
