"""What must run in the answer's own process, which under `aisearch grade` is not the judge's."""

import dis
import inspect
import operator
import sys
import traceback
from collections.abc import Callable, Collection
from types import FrameType, SimpleNamespace
from typing import Any

Name = tuple[str, str]  # a function's module and qualified name

runner: Callable[..., Any] = operator.call  # the grader puts its own here

_IDLE = ("NOP", "LOAD_CONST", "RETURN")  # all that `pass` compiles to
_used: list[str] = []


class Parts(SimpleNamespace):
    """What an answer may see of a problem. It is hashable, so that the answer can be cached."""

    __eq__, __hash__ = object.__eq__, object.__hash__  # type: ignore[assignment]


def beside(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call one of the functions below where the answer is. Each returns plain data."""
    return runner(function, *arguments)


def is_blank(answer: Any, depth: int = 2) -> bool:
    """Is it `...`, a list with `...` left in it, or a function with nothing in it?"""
    if inspect.isfunction(answer):
        steps = (step for step in dis.get_instructions(answer) if step.opname != "RESUME")
        return all(step.argval is None and step.opname.startswith(_IDLE) for step in steps)
    if depth and type(answer) in (list, tuple):
        return any(is_blank(part, depth - 1) for part in answer if not callable(part))
    return answer is ...


def unfit_parameters(answer: Any, count: int) -> str | None:
    """The function's parameters, if it cannot take that many arguments."""
    if inspect.isfunction(answer):
        signature = inspect.signature(answer, follow_wrapped=False)
        try:
            signature.bind(*range(count))
        except TypeError:
            return ", ".join(signature.parameters)
    return None


def values(answer: Callable[..., Any], inputs: list[tuple[Any, ...]]) -> list[Any]:
    """The answer's values, up to the first input on which it raises."""
    found = []
    for arguments in inputs:
        try:
            found.append(answer(*arguments))
        except Exception:
            break
    return found


def start_watching(forbidden: Collection[Name]) -> None:
    """Note each call of these functions in this thread."""

    def note(frame: FrameType, event: str, arg: Any) -> None:
        if event == "call" and _name(frame) in forbidden:
            _used.append(frame.f_code.co_qualname)

    _used.clear()
    sys.setprofile(note)


def stop_watching() -> list[str]:
    sys.setprofile(None)
    return _used[:1]


def calling_search(forbidden: Collection[Name]) -> str | None:
    """The library whose ready-made search has called back into the judge, if one has."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        module, _ = name = _name(frame)
        if name in forbidden or module.startswith("networkx.algorithms."):
            return module.partition(".")[0]
    return None


def _name(frame: FrameType) -> Name:
    return str(frame.f_globals.get("__name__")), frame.f_code.co_qualname
