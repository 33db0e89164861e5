"""IDA*'s outer loop around the kernel for sliding tiles: bounds, counts, budgets and the path."""

import math
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import pairwise
from typing import Any

from aisearch.compiled.tables.symmetry import Cells
from aisearch.compiled.tiles.board_tables import FREE, Endgame, Transpositions
from aisearch.compiled.tiles.kernel import FOUND, PAUSED
from aisearch.compiled.tiles.terms import small_databases, terms_of
from aisearch.compiled.tiles.threads import Slice, TileSearch
from aisearch.compiled.tiles.wiring import Neighbours, Wiring
from aisearch.search.builtin import DeepeningJob
from aisearch.search.monitor import Monitor
from aisearch.search.problem import NOISE, cheaper
from aisearch.search.result import Iteration, Result, SearchLimitError
from aisearch.search.transpositions import new_horizon

LONG_SEARCH = 30_000  # expansions, after which small pattern databases repay their building

_last_endgame: dict[Any, Endgame] = {}


def compiled_ida_star(job: DeepeningJob, monitor: Monitor, forms: list[Any]) -> Result:
    """What the readable IDA* would return, under the heuristic that has these forms."""
    puzzle, budget, result = monitor.problem, monitor.budget, monitor.result
    cells = len(puzzle.goal)
    neighbours = tuple(tuple(cell for _, cell in moves) for moves in puzzle.moves)
    wire = partial(Wiring, neighbours, puzzle.initial, puzzle.goal)
    table = Transpositions(job.transposition_table, cells, new_horizon)
    search = TileSearch(wire(terms_of(forms, cells)), float(job.weight), table)
    with budget.paused():
        search.load_kernels(hashing=bool(table.size or job.endgame))
    h = search.wiring.h
    if depth := min(job.endgame, FREE - 3):  # no database that fits in memory is deeper
        endgame = _endgame(neighbours, puzzle.goal, depth, partial(budget.check, result))
        beyond = puzzle.round_up(puzzle.initial, depth + 1)
        search.use(endgame, beyond_even=beyond, beyond_odd=2 * depth + 3 - beyond)
        h = endgame.distance(puzzle.initial, otherwise=max(h, beyond))

    may_strengthen = job.may_strengthen and forms == [puzzle.manhattan.form]
    whole = job.weight in (0, 1) or isinstance(job.weight, int)
    bound = job.weight * h
    while not _iterate(monitor, search, int(bound) if whole else bound):
        bound = search.next_bound
        if may_strengthen and result.expanded > LONG_SEARCH:
            with budget.paused():  # the builder may have to be compiled
                search.wiring = wire(small_databases(puzzle.shape, puzzle.goal))
            may_strengthen = False
            result.algorithm += " (on to small pattern databases)"
            bound = max(bound, job.weight * search.wiring.h)
    return result


def _iterate(monitor: Monitor, search: TileSearch, bound: float) -> bool:
    """Add one iteration to the result. Did it find the goal?"""
    budget, result = monitor.budget, monitor.result
    earlier = result.iterations
    expanded, generated = result.expanded, result.generated
    result.generated += not earlier  # the start
    within = bound + NOISE * bound
    while cheaper(bound, within):
        within = math.nextafter(within, 0)

    def note(last: Slice | None = None) -> None:
        if last:
            _follow_path(monitor.problem, last, result)
        counts = result.expanded - expanded, result.generated - generated
        result.iterations = (*earlier, Iteration(bound, *counts))

    slices = search.iterate(within, budget.max_stored, budget.max_expanded - expanded)
    with closing(slices):
        for done in slices:
            result.expanded += done.expanded
            result.generated += done.generated
            result.max_frontier = max(result.max_frontier, done.deepest + 2)
            note(done if done.status == FOUND else None)
            if result.solved:
                break
            if done.status == PAUSED:
                try:
                    budget.check(result, stored=len(done.path))
                except SearchLimitError:
                    note(done)
                    raise
    return result.solved


def _follow_path(puzzle: Any, last: Slice, result: Result) -> None:
    """Take the path if it is a solution, and uncount the children that its search never got to."""
    path: list[Cells] = list(map(tuple, last.path.tolist()))
    blanks = [board.index(0) for board in path]
    actions, previous = [], None
    for blank, following in pairwise(blanks):
        onward = {cell: action for action, cell in puzzle.moves[blank] if cell != previous}
        result.generated -= list(reversed(onward)).index(following)
        actions.append(onward[following])
        previous = blank
    if last.status == FOUND:
        result.solved, result.path, result.actions, result.cost = True, path, actions, len(actions)


def _endgame(neighbours: Neighbours, goal: Cells, depth: int, tick: Callable[[], None]) -> Endgame:
    """The latest database is kept for the next search."""
    key = neighbours, goal, depth
    endgame = _last_endgame.get(key)
    if endgame is None:
        _last_endgame.clear()
        endgame = _last_endgame[key] = Endgame(neighbours, goal, depth, tick)
    return endgame
