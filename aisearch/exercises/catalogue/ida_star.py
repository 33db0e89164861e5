"""The exercises of lesson 6."""

import math
from dataclasses import dataclass
from functools import cache, partial
from random import Random
from typing import Any

import networkx as nx

from aisearch import views
from aisearch.domains.pancakes import Pancakes, Pile
from aisearch.exercises import Instance, Mistake, exercise, trying
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges.by_hand import judge_last_iteration, judge_trace
from aisearch.exercises.judges.counterexamples import HARMLESS, read_graph
from aisearch.exercises.judges.designs import admissible_values, judge_savings
from aisearch.exercises.judges.lineups import LINEUPS
from aisearch.exercises.judges.own_work import require_function
from aisearch.exercises.judges.searches import judge_search
from aisearch.heuristics.space import cost_to_go
from aisearch.search.ida_star import ida_star
from aisearch.search.problem import Successor, cheaper

in_lesson = partial(exercise, lesson="06_ida_star")

CONTOURS = Digraph.parse("SA2 SB1 AC2 BC1 BE2 CD4 CG9 DE1 DG3", "S5 A4 B4 C4 D3 E5")
DRAWN = CONTOURS.instance(layout=".A..G/S.C/.B.D/..E")
SORTED = (1, 2, 3, 4, 5)


@in_lesson("ida_bounds", variable="ida_bounds", given=DRAWN)
def judge_bounds_by_hand(answer: Any, rng: Random) -> None:
    """The bounds by hand.

    Hint: The first bound is f of the start.
    Hint: In each iteration, note the f of every node that is cut off. The least is the next bound.
    """
    judge_trace(answer, CONTOURS, "ida_star")


@in_lesson("ida_star", variable="my_ida_star", points=4)
def judge_ida_star(answer: Any, rng: Random) -> None:
    """Write IDA*.

    Hint: Write a recursive `search(path, g, bound)`. It cuts off first, and only then tests for the
    goal.
    Hint: Let it return the path if it finds one, and also the least f that it cut off.
    Hint: Call it in a loop, with that least f as the next bound. An infinite one means no path.
    """
    judge_search(answer, rng, "ida_star")


@in_lesson("ida_last_iteration", variable="last_iteration", given=DRAWN)
def judge_last_by_hand(answer: Any, rng: Random) -> None:
    """The last iteration by hand.

    Hint: Go depth-first from S, and expand each node whose f is within the last bound.
    Hint: IDA* does not remember where it has been, so it can expand a state by two paths.
    """
    judge_last_iteration(answer, CONTOURS)


@in_lesson("ida_bugs", variable="ida_bugs", points=2, since=2)
def judge_bugs(answer: Any, rng: Random) -> None:
    """Find the bugs.

    Hint: Each iteration starts again at S. Write down what each one expands.
    Hint: Work out the right bounds. Does the suspect leave out an iteration, or add one?
    Hint: Look at the cost of the path that it returns, too.
    """
    LINEUPS["ida_bugs"].judge(answer)


@in_lesson("ida_worst_case", variable="many_iterations", points=2)
def judge_worst_case(answer: Any, rng: Random) -> None:
    """Make IDA* repeat itself.

    Hint: There is one iteration for each different cost of a path from S, up to C*.
    Hint: A state can be reached by many paths. Give them all different costs.
    Hint: Make the last edge to G costly, so that all those paths come first.
    """
    graph = read_graph(answer)
    if len(graph.states) > 8:
        raise Mistake("too many states", expected="at most 8", got=len(graph.states))
    # The bounds are the different path costs up to C*. Counting them spares us the worst case.
    paths = nx.all_simple_paths(graph.network, "S", graph.states)
    costs = sorted(nx.path_weight(graph.network, path, "weight") for path in paths)
    bounds = dict.fromkeys(f"{g:.10g}" for g in costs if not cheaper(graph.optimum, g))
    if len(bounds) < 12:
        got = f"{len(bounds)}, with the bounds {', '.join(bounds)}"
        advice = "IDA* gets there too soon."
        raise Mistake(HARMLESS, advice, expected="12 iterations or more", got=got)


@in_lesson("burnt_pancakes", variable="my_burnt_h", points=3)
def judge_burnt_pancakes(answer: Any, rng: Random) -> None:
    """Design a heuristic for burnt pancakes.

    Hint: Start from the gap heuristic: a flip changes only the pair where the spatula goes in.
    Hint: Which touching pairs may stay together for good? Flip (1, 2, 3, 4, 5) and look.
    Hint: In both (2, 3) and (-3, -2), the lower number is the upper plus 1. The plate is a 6.
    """
    require_function(answer, "stack")
    flips, problems, blind = _burnt_stacks()
    h = admissible_values(answer, flips, _stack_instance)
    trying(f"{len(problems)} stacks, on which IDA* with h = 0 expands {blind:,} states")
    # Flips are whole, and fractions would only multiply the iterations.
    expanded = sum(
        ida_star(each, lambda stack: math.ceil(h[stack] - 1e-9)).expanded for each in problems
    )
    judge_savings(expanded, blind, percent=1)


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


@cache
def _burnt_stacks() -> tuple[dict[Pile, float], list[BurntPancakes], int]:
    """The fewest flips for each stack, some problems, and their work without a heuristic."""
    flips = cost_to_go(BurntPancakes(SORTED))
    problems = [BurntPancakes(stack) for stack in flips if flips[stack] == 5][::80]
    return flips, problems, sum(ida_star(each, lambda stack: 0).expanded for each in problems)


def _stack_instance(stack: Pile) -> Instance:
    sizes, burnt = tuple(map(abs, stack)), {-size: "bad" for size in stack if size < 0}
    draw = partial(views.draw_state, Pancakes(sizes), sizes, burnt, caption="colour: burnt side up")
    return Instance(f"stack = {stack}", draw)
