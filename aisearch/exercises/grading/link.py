"""Calls between a judge and an answer in two processes. An end that waits also serves."""

import builtins
import json
import operator
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import SimpleNamespace
from typing import IO, Any

from aisearch.exercises import host
from aisearch.exercises.grading.values import OPERATIONS, End, Remote, is_library
from aisearch.watching.guard import Runaway, excuse, own_lines, restart_clock

MAX_MESSAGE = 10_000_000  # bytes, from an answer
CHANGEABLE = ("list", "dict", "set", "array")


class Broken(BaseException):
    """The other end has gone. No judge may take this for an exception of the answer."""

    def __init__(self, runaway: Runaway | None = None) -> None:
        self.runaway = runaway


class Link(End):
    """Each message is a line of JSON. The judge's end trusts none of it."""

    def __init__(
        self, source: IO[bytes], sink: IO[bytes], is_judge: bool, shared: Collection[str] = ()
    ) -> None:
        super().__init__(is_judge, shared)
        self.source, self.sink = source, sink
        self.broken: Broken | None = None
        self.call = partial(self.ask, "call")
        self.listening = False
        self.unanswered = 0
        self.printed = ""  # by the answer, since its last message
        self._calls = 0
        self._attributes: dict[tuple[int, str], tuple[int, Any, Any]] = {}
        self._turn = threading.Lock()  # an answer may call back from several threads

    def ask(self, operation: str, /, *arguments: Any, **options: Any) -> Any:
        """Have the other end do something to one of its objects."""
        self._calls += 1
        value, changes = self._request(operation, arguments, options)
        with self._distrust():
            for place, content in changes:
                if type(mine := arguments[place]) in (dict, set):
                    mine.clear()
                    mine.update(self.decode(content))
                elif type(mine).__name__ in ("list", "ndarray"):
                    mine[:] = self.decode(content)
            return self.decode(value)

    def attribute(self, owner: Remote, name: str) -> Any:
        """Only a call can change an attribute, so it is asked for once between calls."""
        calls, data, value = self._attributes.get((owner._number, name), (-1, None, None))
        if calls != self._calls and not (isinstance(value, Remote) and callable(value)):
            fresh, _ = self._request("getattr", (owner, name), {})
            with self._distrust():
                value = value if fresh == data else self.decode(fresh)
            self._attributes[owner._number, name] = self._calls, fresh, value
        return value

    def send(self, *message: Any) -> None:
        line, self.printed = json.dumps([self.printed, *message]), ""
        with suppress(OSError, ValueError):  # the next reading finds the end of the file
            self.sink.write(f"{line}\n".encode())
            self.sink.flush()

    @contextmanager
    def check(self) -> Iterator[None]:
        """Tell the answer's end when a check begins, and when it is over."""
        self.send("return", None, [])
        host.runner = self.call
        try:
            yield
        finally:
            host.runner = operator.call
        self.send("return", None, [])

    def listen(self) -> None:
        """Serve the judge until a check begins or ends."""
        excuse(True)
        with self._turn:
            self._serve()

    def _serve(self) -> list[Any]:
        """Do what the other end asks, until it sends a reply."""
        while self.broken is None:
            with self._distrust():
                self.listening = True
                line = self.source.readline(MAX_MESSAGE if self.is_judge else -1)
                self.listening = False
                printed, *message = json.loads(line)
                if printed and host.runner is self.call:  # a check keeps what is printed
                    sys.stdout.write(printed)
                match message:
                    case ["ask", *request]:
                        self.send(*self._perform(*request))
                    case ["stopped", str(kind), str(advice), lines]:
                        self.broken = Broken(Runaway(kind, advice, map(str, lines)))
                    case ["return", _, _] | ["raise", *_]:
                        return message
        raise self.broken

    @contextmanager
    def _distrust(self) -> Iterator[None]:
        """A message that makes no sense ends the link."""
        try:
            yield
        except Exception as error:
            self.broken = Broken()
            raise self.broken from error

    def _request(self, operation: str, arguments: tuple, options: dict) -> list[Any]:
        named = {name: self.encode(value) for name, value in options.items()}
        request = list(map(self.encode, arguments)), named
        excuse(True)
        try:
            with self._turn:
                self.unanswered += 1
                self.send("ask", operation, *request)
                ending, *reply = self._serve()
                self.unanswered -= 1
        finally:
            excuse(False)
        if ending == "raise":
            with self._distrust():
                error = self._exception(*reply)
            raise error
        return reply

    def _perform(self, operation: str, data: list[Any], named: dict[str, Any]) -> list[Any]:
        self._calls += 1
        if not self.unanswered:  # a new call of the answer
            restart_clock()
        self._turn.release()
        excuse(False)
        try:
            if self.is_judge and data[0][0] != "yours":
                raise TypeError("Only what the check has handed over can be used.")
            arguments = list(map(self.decode, data))
            options = {name: self.decode(value) for name, value in named.items()}
            lent = data if data[0][0] == "yours" else ()  # the grader's own calls change nothing
            places = [n for n, x in enumerate(lent) if type(x) is list and x[0] in CHANGEABLE]
            before = {n: self.encode(arguments[n]) for n in places}
            function = self._public if operation == "getattr" else OPERATIONS[operation]
            value = self.encode(function(*arguments, **options))
            after = [(n, self.encode(arguments[n])) for n in places]
            return ["return", value, [(n, now) for n, now in after if now != before[n]]]
        except Broken:
            raise
        except BaseException as error:
            return ["raise", *self._described(error)]
        finally:
            excuse(True)
            self._turn.acquire()

    def _public(self, owner: Any, name: str) -> Any:
        """An answer gets what the teacher or we wrote, and no library's way to files or frames."""
        refused = name.startswith("_") and name != "__name__"
        foreign = is_library(type(owner).__module__) and not isinstance(owner, SimpleNamespace)
        if self.is_judge and (refused or (foreign and name != "__name__")):
            raise AttributeError(f"{name} is not handed to an answer.")
        value = getattr(owner, name)
        if self.is_judge and isinstance(getattr(value, "__self__", None), type):
            raise AttributeError(f"Call {name} on the class itself.")
        return value

    def _described(self, error: BaseException) -> list[Any]:
        kinds = (kind.__name__ for kind in type(error).__mro__ if kind in vars(builtins).values())
        base = next(kind for kind in kinds if "Group" not in kind)
        lines = [] if self.is_judge else own_lines(error)
        origin = id(error) if self.is_judge else getattr(error, "_origin", None)
        if self.is_judge:
            self.originals[id(error)] = error
        return [base, type(error).__name__, str(error)[:2_000], lines, origin]

    def _exception(self, base: str, name: str, text: str, lines: list, origin: Any) -> Any:
        """A likeness of the other end's exception, or the judge's own if it has come back."""
        if self.is_judge and isinstance(self.originals.get(origin), BaseException):
            error = self.originals[origin]
        else:
            kind: Any = vars(builtins).get(base)
            ordinary = isinstance(kind, type) and issubclass(kind, Exception)
            parts = {"__str__": lambda _: text, "__module__": "builtins", "_origin": origin}
            likeness: Any = type(name, (kind if ordinary else BaseException,), parts)
            error = likeness.__new__(likeness, text)
        if self.is_judge:
            error.answer_lines = [str(line)[:300] for line in lines[:3]]
        return error
