"""Running several solvers on several problems, side by side."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Integral
from typing import Any

import pandas as pd
from joblib import Parallel, delayed, wrap_non_picklable_objects
from joblib.parallel import get_active_backend
from scipy.optimize import brentq

from aisearch.search.result import SearchLimitError
from aisearch.support.progress import progress_bar
from aisearch.support.wording import brief
from aisearch.watching.tracing import WatchedTrace, solve

Solver = Callable[..., Any]

MOST_JOBS = 1024
COUNTS = ("expanded", "generated", "reopened", "max_frontier", "seconds")
COLUMNS = ("problem", "solver", "status", "cost", "depth", *COUNTS, "branching")


def compare(problems: Any, solvers: Any, n_jobs: int | None = None) -> pd.DataFrame:
    """One row for each problem and solver. A solver is a function from a problem to a result,
    or a search of your own that returns a path, as `watch` takes it.

    Either argument may be one item, a list, or a dict that names its items. `status` is "solved",
    "unsolved", "limit", or what went wrong in your search. `branching` is the effective branching
    factor. The runs go through joblib: pass `n_jobs`, or wrap the call in `joblib.parallel_config`.

    >>> from aisearch import astar, examples, greedy
    >>> compare(examples.romania(), [greedy, astar])[["solver", "cost", "expanded"]]
       solver  cost  expanded
    0  greedy   450         3
    1   astar   418         5
    """
    if n_jobs is not None and not (isinstance(n_jobs, Integral) and 0 < abs(n_jobs) <= MOST_JOBS):
        raise ValueError(
            f"n_jobs is {brief(n_jobs)}; give 1 to {MOST_JOBS:,}, or -1 for all cores."
        )
    named_solvers = _named(solvers, "solvers")
    for name, solver in named_solvers.items():
        if not callable(solver):
            raise ValueError(
                f"The solver {brief(name)} is {brief(solver)}, not a function of a problem."
            )
    wrap = partial(wrap_non_picklable_objects, keep_wrapper=False)  # some back ends only pickle
    runs = [
        delayed(wrap(partial(_row, problem_name, problem, solver_name, solver)))()
        for problem_name, problem in _named(problems, "problems").items()
        for solver_name, solver in named_solvers.items()
    ]
    if n_jobs is not None and n_jobs > len(runs) > 1:
        n_jobs = len(runs)  # joblib starts every process, needed or not
    streams = get_active_backend()[0].supports_return_generator
    rows = Parallel(n_jobs=n_jobs, return_as="generator" if streams else "list")(runs)
    progress = progress_bar("Comparing", rows, total=len(runs), unit=" runs")
    return pd.DataFrame(list(progress), columns=COLUMNS)


def effective_branching(nodes: int, depth: int) -> float:
    """The b for which a full tree of this depth, 1 + b + … + b^depth, has this many nodes.

    >>> round(effective_branching(15, 3), 6)
    2.0
    """
    if depth == 0:
        return math.nan
    if nodes <= depth + 1:
        return 1.0

    def surplus(b: float) -> float:
        return (b ** (depth + 1) - 1) / (b - 1) - nodes if b > 1 else depth + 1 - nodes

    return float(brentq(surplus, 1, nodes ** (1 / depth)))


def _named(items: Any, what: str) -> Mapping[Any, Any]:
    if isinstance(items, Mapping):
        return items
    if callable(items) or hasattr(items, "initial"):
        items = [items]
    if isinstance(items, str) or not hasattr(items, "__iter__"):
        raise ValueError(f"{what} is {brief(items)}; give a list or a dict of them.")
    items = list(items)
    names = [getattr(item, "__name__", "<lambda>") for item in items]
    usable = "<lambda>" not in names and len(set(names)) == len(names)
    return dict(zip(names, items, strict=True)) if usable else dict(enumerate(items))


def _row(problem_name: Any, problem: Any, solver_name: Any, solver: Solver) -> list[Any]:
    try:
        result = solve(solver, problem)
        failed = isinstance(result.trace, WatchedTrace) and result.trace.fault
        status = "solved" if result.solved else failed or "unsolved"
    except SearchLimitError as stop:
        result, status = stop.result, "limit"
    depth = len(result.actions) if result.path else math.nan
    branching = effective_branching(result.generated, len(result.actions))
    cost = result.cost if status in ("solved", "unsolved") else math.nan
    counts = [getattr(result, count) for count in COUNTS]
    return [problem_name, solver_name, status, cost, depth, *counts, branching]
