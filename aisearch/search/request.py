"""The one hook by which a problem offers a compiled search."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from aisearch.search.budget import Budget
from aisearch.search.heuristic import Heuristic
from aisearch.search.problem import is_stock
from aisearch.search.result import Result


@dataclass(slots=True)
class Request:
    """A search whose arguments have been checked.

    A problem's `compiled_search(request)` returns what `readable` would, or None to decline.
    """

    kind: Literal["best_first", "ida_star"]
    algorithm: str
    problem: Any
    h: Heuristic
    weight: float
    budget: Budget
    trace: bool
    readable: Callable[["Request"], Result]
    tie_break: str = "high_g"
    duplicates: str = "reopen"
    goal_test: str = "expansion"
    extras: Any = None  # the options that only one algorithm has

    def run(self, compiled: bool = True) -> Result:
        """Search, with the problem's kernel if `compiled` allows and it has one for this."""
        problem, result = self.problem, None
        with self.budget:
            if reason := getattr(problem, "unsolvable", None):
                result = Result(self.algorithm, problem, reason=str(reason))
            elif compiled and _may_compile(problem):
                result = problem.compiled_search(self)
            if result is None:
                result = self.readable(self)
        result.seconds = self.budget.seconds
        return result


def _may_compile(problem: Any) -> bool:
    """A user's subclass always runs as it is written."""
    ours = type(problem).__module__.startswith("aisearch.")
    return ours and hasattr(problem, "compiled_search") and is_stock(problem)
