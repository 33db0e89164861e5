"""`audit` and `dominates`, with reports that draw their counterexamples in a notebook."""

from dataclasses import replace
from typing import Any

from aisearch.heuristics import auditing
from aisearch.heuristics.reports import Audit, Dominance
from aisearch.heuristics.space import MAX_STATES
from aisearch.search.heuristic import HeuristicLike
from aisearch.search.problem import Problem


def audit(problem: Problem, h: HeuristicLike = None, max_states: int = MAX_STATES) -> Audit:
    """Is `h` admissible, consistent and zero at goals? If not, where does it fail?

    Of a space with more than `max_states` states a part is checked, which can only refute.
    """
    return replace(auditing.audit(problem, h, max_states), draw=_draw)


def dominates(
    problem: Problem, h2: HeuristicLike, h1: HeuristicLike, max_states: int = MAX_STATES
) -> Dominance:
    """Is h2 at least h1 in every reachable state? The report is true only if that is proved."""
    return replace(auditing.dominates(problem, h2, h1, max_states), draw=_draw)


def _draw(report: Any) -> Any:
    from aisearch.views.draw.counterexamples import report_parts  # a script never loads matplotlib

    return report_parts(report)
