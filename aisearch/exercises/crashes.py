"""An exception in an answer, told by the student's own lines."""

import linecache
import sysconfig
import traceback
from collections.abc import Iterable
from types import FrameType

from aisearch.exercises.mistake import Mistake

UNATTEMPTED = "not attempted"
OUT_OF_MEMORY = (
    "runaway memory",
    "Your code took far more memory than this instance needs. Does a list keep growing?",
)
_LIBRARIES = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")), "<frozen")
_JUDGES_FILE = "<run_path>"  # the `__name__` of a teacher's file


def crash(error: BaseException) -> Mistake:
    """The mistake that an exception stands for."""
    lines = own_lines(traceback.walk_tb(error.__traceback__))
    message = traceback.format_exception_only(error)[-1].strip()[:500]
    if isinstance(error, NotImplementedError):
        return Mistake(UNATTEMPTED)
    if isinstance(error, MemoryError):
        mistake = Mistake(*OUT_OF_MEMORY)
    elif isinstance(error, RecursionError):
        mistake = Mistake("endless recursion", "Your function keeps calling itself.", got=message)
    elif isinstance(error, AssertionError) and not lines:
        mistake = Mistake("wrong answer", str(error)[:500])
    else:
        mistake = Mistake("exception", "Your answer raised an exception.", got=message)
    mistake.lines = lines
    return mistake


def own_lines(stack: Iterable[tuple[FrameType, int]]) -> list[str]:
    """The last few places in a stack, outermost first, that are in the student's own code."""
    places: dict[str, None] = {}
    for frame, number in stack:
        code, module = frame.f_code, str(frame.f_globals.get("__name__"))
        ours = module.partition(".")[0] in ("aisearch", _JUDGES_FILE)
        if not ours and not code.co_filename.startswith(_LIBRARIES):
            source = linecache.getline(code.co_filename, number or 0).strip()[:200]
            place = f"line {number}, in {code.co_name}: {source}".removesuffix(": ")
            places.pop(place, None)
            places[place] = None
    return list(places)[-3:]
