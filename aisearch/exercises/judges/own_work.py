"""Calling an answer, and noticing one that lets the package do the exercise."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import aisearch.search
from aisearch.exercises import host
from aisearch.exercises.host import Name, beside
from aisearch.exercises.mistake import Mistake, short
from aisearch.heuristics.abstraction import pattern_table, search_backwards
from aisearch.heuristics.pattern_databases import additive_pdb, pattern_db
from aisearch.heuristics.space import state_space
from aisearch.search.result import Result


def require_function(answer: Any, *parameters: str) -> None:
    """Refuse what cannot be called with these arguments."""
    wanted = f"a function of ({', '.join(parameters)})"
    if not callable(answer):
        advice = "Hand the check the function itself, without calling it."
        raise Mistake("not a function", advice, expected=wanted, got=short(answer))
    if (unfit := beside(host.unfit_parameters, answer, len(parameters))) is not None:
        raise Mistake("wrong parameters", expected=wanted, got=f"a function of ({unfit})")


@contextmanager
def own_work(*also: Callable[..., Any]) -> Iterator[None]:
    """Refuse code that runs a search or table builder of the package, or one of `also`."""
    beside(host.start_watching, _ready_made() | set(map(_name, also)))
    try:
        yield
    finally:
        if used := beside(host.stop_watching):
            raise _borrowed(f"the package's own `{str(used[0]).partition('.<')[0]}`")


def borrowed_search() -> Mistake | None:
    """Is a ready-made search calling us back? This holds in any thread, and for networkx too."""
    library = beside(host.calling_search, _ready_made())
    return _borrowed(f"a search of `{library}`") if library else None


@cache
def _ready_made() -> frozenset[Name]:
    """The searches are found by what they return, and their loops, so that none can be missed."""
    found: list[Any] = [state_space, pattern_table, search_backwards, pattern_db, additive_pdb]
    for _, module, _ in pkgutil.walk_packages(aisearch.search.__path__, "aisearch.search."):
        for name, function in vars(importlib.import_module(module)).items():
            returns = getattr(function, "__annotations__", {}).get("return")
            if inspect.isfunction(function) and (returns is Result or name.endswith("_loop")):
                found.append(function)
    return frozenset(map(_name, found))


def _name(function: Callable[..., Any]) -> Name:
    function = inspect.unwrap(function)
    return function.__module__, function.__qualname__


def _borrowed(what: str) -> Mistake:
    return Mistake("calls the package", f"Your answer runs {what}. Here, write that yourself.")
