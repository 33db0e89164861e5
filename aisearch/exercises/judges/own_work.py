"""Calling an answer, and noticing one that lets the package do the exercise."""

import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from aisearch.exercises.mistake import Mistake, short

SEARCHES = (
    *("uniform_cost", "greedy", "astar", "weighted_astar", "best_first", "best_first_loop"),
    *("ida_star", "ida_star_loop", "branch_and_bound", "branch_and_bound_loop", "hill_climbing"),
    *("state_space", "pattern_table", "search_backwards", "pattern_db", "additive_pdb"),
)


class Problem:
    """What an answer is handed: the parts that its exercise names, and nothing else."""

    def __init__(self, **parts: Any) -> None:
        vars(self).update(parts)


@contextmanager
def own_work(*also: str) -> Iterator[None]:
    """Refuse code that runs one of the package's searches, or the functions named in `also`."""
    forbidden = {*SEARCHES, *also}
    used: list[str] = []

    def watch(frame: FrameType, event: str, arg: Any) -> None:
        if event == "call" and str(frame.f_globals.get("__name__")).startswith("aisearch."):
            used.extend(forbidden.intersection(frame.f_code.co_qualname.split(".")))

    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)
        if used:
            raise _borrowed(f"the package's own `{used[0]}`")


def borrowed_search() -> Mistake | None:
    """Is a ready-made search calling us? This holds in any thread, and for networkx too."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(("aisearch.search.", "networkx.algorithms.")):
            return _borrowed(f"a search of `{module.partition('.')[0]}`")
    return None


def _borrowed(what: str) -> Mistake:
    return Mistake("calls the package", f"Your answer runs {what}. Here, write that yourself.")


def require_function(answer: Any, *parameters: str) -> None:
    """Refuse what cannot be called with these arguments."""
    wanted = f"a function of ({', '.join(parameters)})"
    if not callable(answer):
        advice = "Hand the check the function itself, without calling it."
        raise Mistake("not a function", advice, expected=wanted, got=short(answer))
    if inspect.isfunction(answer):
        signature = inspect.signature(answer, follow_wrapped=False)
        try:
            signature.bind(*parameters)
        except TypeError:
            got = f"a function of ({', '.join(signature.parameters)})"
            raise Mistake("wrong parameters", expected=wanted, got=got) from None
