"""Whether a search of sliding tiles goes to the kernel. It loads nothing heavy to decide."""

import sys
from dataclasses import replace
from typing import Any

from aisearch.domains.boards import board_text
from aisearch.search.budget import Budget
from aisearch.search.clock import off_the_clock
from aisearch.search.heuristic import ZERO
from aisearch.search.request import Request
from aisearch.search.result import Result, SearchLimitError

MOST_CELLS = 25
MOST_WEIGHT = 100  # the kernel's stack is as deep as the bound
LECTURE_CELLS = 9
# Expansions that the readable search may try before the kernel is loaded.
LECTURE_TRIAL, OTHER_TRIAL = 200_000, 2_000


def search_tiles(request: Request) -> Result | None:
    """The result, or None to leave the search to the readable code."""
    puzzle = request.problem
    parts = [part for part in request.h.parts or (request.h,) if part is not ZERO]
    for part in parts:
        if hasattr(part.form, "goal") and hasattr(part.form, "shape"):
            _require_same_goal(puzzle, part.form, part.name)
    if (
        request.kind != "ida_star"
        or request.trace
        or request.weight > MOST_WEIGHT
        or not all(
            hasattr(part.form, "costs") or hasattr(type(part.form), "terms") for part in parts
        )
        or not _fits_kernel(puzzle)
    ):
        return None
    if (result := _trial(request)) is not None:
        return result
    with off_the_clock(request.budget):
        from aisearch.compiled.tiles.driver import compiled_ida_star
    return compiled_ida_star(request)


def _require_same_goal(puzzle: Any, form: Any, name: str) -> None:
    if (form.shape, form.goal) != (puzzle.shape, puzzle.goal):
        raise ValueError(
            f"The heuristic ({name}) was made for the goal {board_text(form.goal, form.shape[1])}, "
            f"but this puzzle's goal is {puzzle.label(puzzle.goal)}. Take it from this puzzle."
        )


def _fits_kernel(puzzle: Any) -> bool:
    """The kernel checks no index, so nothing that a user has changed by hand may reach it."""
    rows, cols = puzzle.shape
    return (
        min(rows, cols) > 1
        and rows * cols <= MOST_CELLS
        and all(
            type(board) is tuple and sorted(board) == list(range(rows * cols))
            for board in (puzzle.initial, puzzle.goal)
        )
    )


def _trial(request: Request) -> Result | None:
    """Try the readable search for a moment, so that a small job never waits for the compiler."""
    small, extras, budget = (
        len(request.problem.goal) <= LECTURE_CELLS,
        request.extras,
        request.budget,
    )
    hashing = extras.endgame or extras.transposition_table
    needed = ["explore", "locate"] if small and hashing else ["explore"]
    kernels = sys.modules.get("aisearch.compiled.tiles.kernel")
    if all(hasattr(kernels, name) and getattr(kernels, name).compiled.overloads for name in needed):
        return None
    if extras.endgame and not small:
        return None
    nodes = LECTURE_TRIAL if small else OTHER_TRIAL
    if budget.max_expanded <= nodes:
        return request.readable(request)
    limits: Any = (budget.max_stored, nodes, budget.timeout)
    try:
        with Budget(request.problem.initial, *limits) as trial:
            return request.readable(replace(request, budget=trial))
    except SearchLimitError as stopped:
        if stopped.result is None or stopped.result.expanded < nodes:
            raise
    return None
