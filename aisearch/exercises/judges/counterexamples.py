"""The judge of a graph that is built to make a search go wrong."""

from collections.abc import Callable

from aisearch.exercises.graphs import Digraph
from aisearch.exercises.mistake import Mistake
from aisearch.exercises.verdicts import credit
from aisearch.search.problem import cheaper
from aisearch.search.result import Result
from aisearch.search.trace import TIE_SIGNS
from aisearch.support.wording import number_text


def require_loss(graph: Digraph, search: Callable[..., Result], factor: float = 1) -> None:
    """The search must miss the optimum by `factor` or more. Ties go the student's way."""
    routes = (graph.route(), graph.reordered().route())
    results = [search(route, tie_break=rule) for route in routes for rule in TIE_SIGNS]
    worst, best = max(results, key=lambda result: result.cost), graph.optimum
    loses = cheaper(best, worst.cost)
    if not loses or cheaper(worst.cost, factor * best):
        least = f"of {number_text(factor * best)} or more" if factor > 1 else f"above {best:g}"
        if loses:
            credit(0.5, "The search misses the cheapest path.")
        advice = f"The search does too well here: the cheapest path costs {number_text(best)}."
        expected, got = f"that it returns a cost {least}", graph.path_text(worst.path)
        raise Mistake("no counterexample", advice, expected=expected, got=got)
