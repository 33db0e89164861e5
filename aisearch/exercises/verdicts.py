"""Running a judge on an answer, and deciding whose fault it is when that goes wrong."""

import linecache
import random
import re
import threading
import traceback
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from inspect import isfunction
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from aisearch.exercises.host import beside, is_blank
from aisearch.exercises.mistake import MOST_PRINTED, UNATTEMPTED, Instance, Mistake
from aisearch.exercises.registry import Exercise
from aisearch.watching.guard import (
    HUNGRY,
    LOADED_FILE,
    Runaway,
    guarded,
    is_users,
    own_lines,
    package_of,
    place_text,
    restart_clock,
)

_UNFIT_CALL = re.compile(r"(\w+)[\w.<>]*\(\) (takes|missing|got) ")
_UNPACKING = re.compile(r"[(,] *\*")  # then the answer may decide how many arguments there are


class JudgeError(ValueError):
    """A fault in a teacher's judge, which says nothing of the answer."""


@dataclass
class _Hearing:
    """How far a judge has got. This outlives a judge that has to be stopped."""

    instance: Instance = field(default_factory=lambda: Instance(""))
    score: float = 0
    right: list[str] = field(default_factory=list)

    def keep_printed(self, text: str) -> None:
        self.instance.printed += text[: MOST_PRINTED - len(self.instance.printed)]


_judging = threading.local()


def trying(instance: Instance | str) -> None:
    """Say what the answer is about to be tried on. It gets a fresh time allowance for that."""
    restart_clock()
    hearing = getattr(_judging, "hearing", _Hearing())
    hearing.instance = instance if isinstance(instance, Instance) else Instance(str(instance))


def credit(score: float, right: str = "") -> None:
    """Say what the answer has got right. A later mistake earns `score`; 0 takes it all back."""
    hearing = getattr(_judging, "hearing", _Hearing())
    hearing.score = Mistake("", score=score).score
    hearing.right = [*hearing.right, right] if right else hearing.right * bool(score)


def judge_answer(exercise: Exercise, answer: Any, seed: int | None) -> Mistake | None:
    """The answer's first mistake, if it makes one. A seed of None is a fresh one.

    A function meets the instances of seed 0 first. So whatever those catch has the same name and
    mark on every seed, and learning them by heart is still no use.
    """
    for each in dict.fromkeys([0, seed] if callable(answer) else [seed or 0]):
        hearing, rng = _Hearing(), random.Random(each)
        unused = rng.getstate()
        try:
            _hear(exercise, answer, rng, hearing)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # sys.exit() too
            mistake = _blame(error, exercise, answer, each)
            mistake.instance = mistake.instance or hearing.instance
            suspect = mistake.instance.suspect
            if isinstance(error, Runaway) and error.kind != "too slow" and suspect:
                mistake.name, mistake.advice = suspect[0], f"{error} {suspect[1]}"
            mistake.score, mistake.right = max(mistake.score, hearing.score), hearing.right
            return mistake.with_traceback(None)
        if rng.getstate() == unused:  # another seed would change nothing
            break
    return None


def crash(error: BaseException) -> Mistake:
    """The mistake that an answer's exception stands for."""
    if isinstance(error, NotImplementedError):
        return Mistake(UNATTEMPTED)
    if isinstance(error, Runaway):
        mistake = Mistake(error.kind, str(error))
    elif isinstance(error, MemoryError):
        mistake = Mistake("runaway memory", HUNGRY)
    elif isinstance(error, RecursionError):
        advice = "Your function keeps calling itself."
        mistake = Mistake("endless recursion", advice, got=_message(error))
    else:
        mistake = Mistake("exception", "Your answer raised an exception.", got=_message(error))
    mistake.lines = own_lines(error)
    return mistake


def _hear(exercise: Exercise, answer: Any, rng: random.Random, hearing: _Hearing) -> None:
    def job() -> None:
        _judging.hearing = hearing
        if type(answer) not in _STAND_INS and beside(is_blank, answer):
            raise Mistake(UNATTEMPTED)
        exercise.judge(answer, rng)

    guarded(job, printed=hearing.keep_printed)


def _blame(error: BaseException, exercise: Exercise, answer: Any, seed: int | None) -> Mistake:
    """What the judge raised, or what the answer did. A slip of the judge's own is raised."""
    places = list(traceback.walk_tb(error.__traceback__))
    stack = [(frame, line) for frame, line in places if is_users(frame)]
    innermost = places[-1][0]
    raised_it = _is_answers(innermost, answer, exercise)
    if isinstance(error, Mistake) and not raised_it:
        return error
    passed_through = any(_is_answers(frame, answer, exercise) for frame, _ in stack)
    answers = passed_through or hasattr(error, "answer_lines")
    if not answers and isinstance(error, AssertionError):
        return Mistake("wrong answer", str(error)[:500])
    if not stack or isinstance(error, Runaway | RecursionError):
        return crash(error)
    frame, line = stack[-1]
    if raised_it or (answers and package_of(innermost) != LOADED_FILE):  # in nothing lent to it
        return crash(error)
    file = Path(frame.f_code.co_filename).name
    place = place_text(frame, line)
    if _is_misspelling(error, frame, place, answer) or _fails_alone(error, exercise, seed):
        where = f"{file}, {place}"
        raise JudgeError(f"The judge of {exercise.name!r} failed at {where}\n{_message(error)}")
    advice = f"The check could not use what your answer gave it, at line {line} of {file}."
    mistake = crash(error) if answers else Mistake("wrong form", advice, got=_message(error))
    mistake.judge_line = f"{file}, line {line}: {_message(error)}"
    return mistake


def _is_answers(frame: FrameType, answer: Any, exercise: Exercise) -> bool:
    """Is this the answer's code, or from its module if that is not the judge's too?"""
    function = answer.func if isinstance(answer, partial) else answer
    if isfunction(function) and frame.f_code is function.__code__:
        return True
    at_home = frame.f_globals.get("__name__") == getattr(function, "__module__", "")
    judges = frame.f_globals is getattr(exercise.judge, "__globals__", None)
    return at_home and is_users(frame) and not judges


def _is_misspelling(error: BaseException, frame: FrameType, place: str, answer: Any) -> bool:
    """Is it an error that no value from the answer can have caused?"""
    if isinstance(error, AttributeError):
        familiar = type(error.obj).__module__ in ("builtins", LOADED_FILE)
        nearly = familiar and get_close_matches(error.name or "", dir(error.obj), cutoff=0.8)
        return bool(nearly) or isinstance(error.obj, ModuleType | random.Random)
    if isinstance(error, TypeError) and (call := _UNFIT_CALL.match(str(error))):
        judges = {"Random", *frame.f_globals, *frame.f_builtins}
        theirs = getattr(answer, "__qualname__", "").partition(".")[0]
        return call[1] in judges - {theirs} and not _UNPACKING.search(place)
    if isinstance(error, KeyError):  # a literal key, in a table of the judge's file
        looked_up = re.findall(r"""(?<![.\w])(\w+)\[["'](.*?)["']\]""", place)
        tables = {name for name, key in looked_up if (key,) == error.args}
        return any(_is_judges_table(name, frame, error.args[0]) for name in tables)
    return type(error) is NameError or isinstance(error, ImportError)


def _is_judges_table(name: str, frame: FrameType, key: str) -> bool:
    """A global, or a local that is written out with nearly that key. An answer may fill others."""
    if name not in frame.f_locals:
        return name in frame.f_globals
    source = "".join(linecache.getlines(frame.f_code.co_filename))
    starts = re.findall(rf"\b{name}(?:: [^=\n]+)? = (\{{|dict\(|)", source)
    table = frame.f_locals[name]
    is_written = bool(starts) and all(starts) and type(table) is dict
    return is_written and bool(get_close_matches(key, [x for x in table if type(x) is str]))


class _Touched(BaseException):
    pass


class _Agreeable:
    """An answer that equals whatever is expected. Any other look at it ends the judge."""

    def _refuse(self, *arguments: Any, **options: Any) -> Any:
        raise _Touched

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        if not _is_constant((*arguments, *options.values())):  # a real answer might change it
            raise _Touched
        return self

    def __eq__(self, other: object) -> bool:
        return True

    __getattribute__ = __repr__ = __bool__ = _refuse
    __hash__ = _refuse


class _Contrary(_Agreeable):
    """One that equals nothing, and so leads a judge to where it finds fault."""

    def __eq__(self, other: object) -> bool:
        return False


_STAND_INS = (_Agreeable, _Contrary)


def _is_constant(value: Any) -> bool:
    if type(value) in (tuple, frozenset):
        return all(map(_is_constant, value))
    return type(value) in (int, float, bool, str, type(None))


def _fails_alone(error: BaseException, exercise: Exercise, seed: int | None) -> bool:
    """Does the judge raise just that without having learnt anything from the answer?"""
    for stand_in in _STAND_INS:
        try:
            _hear(exercise, stand_in(), random.Random(seed), _Hearing())
        except (Exception, _Touched) as again:
            if _message(again) == _message(error):
                return True
    return False


def _message(error: BaseException) -> str:
    return traceback.format_exception_only(error)[-1].strip()[:500]
