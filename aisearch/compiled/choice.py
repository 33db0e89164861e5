"""Python or compiled? Both give the same result, so only time decides.

A kernel takes half a second to load, and some seconds to compile the first time. So until it is
loaded, the readable search is tried for a moment. Nothing heavy is imported before that.
"""

from collections import Counter
from copy import copy
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from aisearch.compiled.forms import Distance, LandmarkTable, TileSum, TileTables
from aisearch.search.builtin import BestFirstJob, DeepeningJob
from aisearch.search.heuristic import ZERO, Form, Heuristic
from aisearch.search.monitor import Monitor
from aisearch.search.result import Result, SearchLimitError

if TYPE_CHECKING:
    from aisearch.compiled.maps.driver import Engine

LECTURE_STATES = 1_000  # a map with fewer is always searched in Python
STATES_PER_EXPANSION = 500  # preparing this many for the kernel takes as long as one expansion
LECTURE_CELLS, MOST_CELLS = 9, 25
LONGEST_LINE = 6  # the table of a line of n cells has (n + 1) ** n entries
MOST_WEIGHT = 100  # the tile kernel's stack is as deep as the bound
LECTURE_TRIAL, TRIAL = 200_000, 3_000  # expansions
WORTH_LOADING = 100_000  # expansions on one map, in all its searches: about a second
LEAST_SEARCH = 500  # what the shortest search counts for, since many more are likely to follow

engines: "WeakKeyDictionary[Any, Engine]" = WeakKeyDictionary()  # of each map that has one
_expanded: "WeakKeyDictionary[Any, int]" = WeakKeyDictionary()  # in Python, on each map
_runs: Counter[str] = Counter()  # of each kernel: one that has run is loaded


def search_map(job: BestFirstJob | DeepeningJob, monitor: Monitor) -> Result | None:
    """The result of a search of a graph or a grid, or None to leave it to Python."""
    map = monitor.problem.map
    if map.size < LECTURE_STATES or not map.fits_floats:
        return None
    if not isinstance(job, BestFirstJob) or type(job.weight) not in (int, float):
        return None
    distance = landmarks = None
    for form in _forms(monitor.h):
        if isinstance(form, Distance) and form.map is map and distance is None:
            distance = form
        elif isinstance(form, LandmarkTable) and form.map is map and landmarks is None:
            landmarks = form
        else:
            return None
    if (engine := engines.get(map)) is None:
        patience = map.size // STATES_PER_EXPANSION if _runs["maps"] else WORTH_LOADING
        spent = _expanded.get(map, 0)
        if (result := _try_python(monitor, max(0, min(patience - spent, TRIAL)))) is not None:
            _expanded[map] = spent + max(result.expanded, LEAST_SEARCH)
            return result
        with monitor.budget.paused():
            from aisearch.compiled.maps.arrays import layout_of
            from aisearch.compiled.maps.driver import Engine

        engine = engines[map] = Engine(layout_of(map), map.size, map.moves)
        _runs["maps"] += 1
    return engine.search(job, monitor, distance, landmarks)


def search_tiles(job: BestFirstJob | DeepeningJob, monitor: Monitor) -> Result | None:
    """The same for a sliding puzzle."""
    puzzle, forms = monitor.problem, _forms(monitor.h)
    if not isinstance(job, DeepeningJob) or monitor.traced or job.weight > MOST_WEIGHT:
        return None
    if not _fits_tile_kernel(puzzle, forms):
        return None
    small = len(puzzle.goal) <= LECTURE_CELLS
    kernel = "hashed tiles" if job.endgame or job.transposition_table else "tiles"
    worth_trying = not _runs[kernel] and (small or not job.endgame)
    expansions = LECTURE_TRIAL if small else TRIAL
    if worth_trying and (result := _try_python(monitor, expansions)) is not None:
        return result
    with monitor.budget.paused():
        from aisearch.compiled.tiles.driver import compiled_ida_star

    _runs.update({kernel, "tiles"})
    # A small board's counts must be those of Python, which may have answered it before.
    return compiled_ida_star(job._replace(may_strengthen=False) if small else job, monitor, forms)


def _forms(h: Heuristic) -> list[Form | None]:
    return [part.form for part in h.parts or (h,) if part.estimate is not ZERO.estimate]


def _fits_tile_kernel(puzzle: Any, forms: list[Form | None]) -> bool:
    """The kernel checks no index, so no board that a user has changed by hand may reach it."""
    rows, cols = puzzle.shape
    for form in forms:
        too_long = isinstance(form, TileSum) and form.lines and max(rows, cols) > LONGEST_LINE
        if too_long or not isinstance(form, TileSum | TileTables):
            return False
    tiles, boards = list(range(rows * cols)), (puzzle.initial, puzzle.goal)
    whole = all(type(board) is tuple and sorted(board) == tiles for board in boards)
    return whole and min(rows, cols) > 1 and rows * cols <= MOST_CELLS


def _try_python(monitor: Monitor, expansions: int) -> Result | None:
    """The readable search's result, if it needs no more than so many expansions."""
    if monitor.budget.max_expanded <= expansions:
        return monitor.run_in_python()
    budget = copy(monitor.budget)
    budget.max_expanded = expansions
    try:
        return monitor.run_again(budget)
    except SearchLimitError as stop:
        if stop.result.expanded < expansions:
            raise
    return None
