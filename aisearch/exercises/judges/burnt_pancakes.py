"""The judge of a heuristic for pancakes that are burnt on one side."""

import math
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from aisearch.domains.pancakes import Pile
from aisearch.exercises.judges.designs import Arguments, admissible_values, judge_savings
from aisearch.exercises.judges.own_work import require_function
from aisearch.exercises.mistake import Instance
from aisearch.exercises.verdicts import trying
from aisearch.search.ida_star import ida_star
from aisearch.search.problem import Successor
from aisearch.views.draw.palette import INK
from aisearch.views.markup import box, line, svg, text

SORTED = (1, 2, 3, 4, 5)


@dataclass
class BurntPancakes:
    """A size is negative while its burnt side is up."""

    initial: Pile

    def is_goal(self, state: Pile) -> bool:
        return state == SORTED

    def successors(self, state: Pile) -> list[Successor]:
        return [
            (count, (*(-size for size in state[count - 1 :: -1]), *state[count:]), 1)
            for count in range(1, len(state) + 1)
        ]


def judge_burnt_pancakes(answer: Any, rng: object) -> None:
    """Design a heuristic for burnt pancakes."""
    require_function(answer, "stack")
    h = admissible_values(
        answer, _fewest_flips(), lambda stack: Instance(f"stack = {stack}", partial(_draw, stack))
    )
    problems, blind = _test_stacks()
    trying(f"{len(problems)} stacks, on which IDA* with h = 0 expands {blind:,} states")
    # Flips are whole, and fractions would only multiply the iterations.
    expanded = sum(
        ida_star(each, lambda stack: math.ceil(h[stack,] - 1e-9)).expanded for each in problems
    )
    judge_savings(expanded, target=blind // 100, blind=blind)


@cache
def _fewest_flips() -> dict[Arguments, float]:
    flips: dict[Arguments, float] = {(SORTED,): 0}
    stacks = [SORTED]
    for stack in stacks:
        for _, child, _ in BurntPancakes(stack).successors(stack):
            if (child,) not in flips:
                flips[child,] = flips[stack,] + 1
                stacks.append(child)
    return flips


@cache
def _test_stacks() -> tuple[list[BurntPancakes], int]:
    """The same for every seed, with the work that they take without a heuristic."""
    stacks = [stack for (stack,), flips in _fewest_flips().items() if flips == 5]
    problems = [BurntPancakes(stack) for stack in stacks[::80]]
    return problems, sum(ida_star(each, lambda stack: 0).expanded for each in problems)


def _draw(stack: Pile) -> str:
    parts = []
    for place, size in enumerate(stack):
        top, half = 10 + 26 * place, 10 + 14 * abs(size)
        burnt = top + 20 * (size > 0)
        parts += [
            box(90 - half, top, 2 * half, 20),
            line(92 - half, burnt, 88 + half, burnt, INK, 3),
            text(90, top + 10, size),
        ]
    return svg(180, 144, "".join(parts), "A stack of pancakes, with their burnt sides dark")
