"""How values cross between a judge and an answer: as JSON, in lists that begin with their kind.

Data is copied. Any other object stays where it is, and the other end gets a stand-in that calls
back. The judge's end also sends pickles, of problems and of libraries' objects, but reads none.
"""

import importlib
import io
import operator
import pickle
import sys
import types
from collections import deque, namedtuple
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cache, partial, partialmethod
from numbers import Integral, Real
from typing import Any

ATOMS = (type(None), bool, float, str)
LARGE = 10**100  # Python refuses to write a very long number in decimal
CONTAINERS: dict[str, Any] = {each.__name__: each for each in (tuple, list, set, frozenset, deque)}
NUMBERS: dict[str, Any] = {kind.__name__: kind for kind in (Fraction, Decimal, complex)}
GRAPHS = {("networkx.classes.graph", "Graph"), ("networkx.classes.digraph", "DiGraph")}
# An answer's object has no say in comparisons or sums, or it could claim to equal anything.
ANSWERS_OPERATIONS: dict[str, Any] = {
    each.__name__: each
    for each in (operator.call, operator.getitem, bool, iter, next, len, repr, str)
}
OPERATIONS = ANSWERS_OPERATIONS | {
    name: getattr(operator, name)
    for name in ("contains", "setitem", "lt", "le", "gt", "ge", "add", "sub", "mul")
}
PICKLED = ("aisearch.domains", "aisearch.heuristics", "aisearch.exercises.host", __package__)

_named_tuple = cache(partial(namedtuple, rename=True))


class Remote:
    """An object at the other end, with its public attributes."""

    __globals__ = None  # so no frame of this process is taken for the answer's

    def __init__(self, end: "End", number: int) -> None:
        self._end, self._number = end, number

    def _operate(self, operation: str, /, *arguments: Any, **options: Any) -> Any:
        return self._end.ask(operation, self, *arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and name != "__name__":
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return self._end.attribute(self, name)


class End:
    """What one end has lent and borrowed. Both ends can import the `shared` modules."""

    ask: Callable[..., Any]
    attribute: Callable[[Remote, str], Any]

    def __init__(self, is_judge: bool, shared: Collection[str] = ()) -> None:
        self.is_judge, self.shared = is_judge, shared
        self.lent: list[Any] = []
        self.numbers: dict[Any, int] = {}
        self.originals: dict[int, Any] = {}  # of the pickles and exceptions that were sent
        self.borrowed: dict[Any, Any] = {}
        self.origins: dict[int, int] = {}  # by the id of each object that was unpickled

    def encode(self, value: Any) -> Any:
        try:
            return self._copy(value)
        except (RecursionError, ValueError):  # such as a list that holds itself
            return self._lend(value)

    def _copy(self, value: Any) -> Any:
        kind: Any = type(value)
        if kind in ATOMS:
            return value
        if kind is int:
            return value if abs(value) < LARGE else ["int", hex(value)]
        if kind in CONTAINERS.values():
            return [kind.__name__, *map(self._copy, value)]
        if isinstance(value, Remote):
            return ["yours", value._number]
        if id(value) in self.origins and (kind.__module__, kind.__name__) not in GRAPHS:
            return ["original", self.origins[id(value)]]
        if self._is_record(kind):
            return ["record", kind.__module__, kind.__qualname__, self._copy(_fields(value))]
        if isinstance(value, tuple) and hasattr(kind, "_fields"):
            return ["namedtuple", kind.__name__, kind._fields, *map(self._copy, value)]
        if kind in NUMBERS.values():
            return ["number", kind.__name__, str(value)]
        if isinstance(value, Real):
            return self._copy(int(value)) if isinstance(value, Integral) else float(value)
        if kind.__module__ == "numpy" and hasattr(value, "tolist"):
            data = self._copy(value.tolist())
            return ["array", data, value.dtype.name] if kind.__name__ == "ndarray" else data
        if self.is_judge and kind is not dict:
            with suppress(pickle.PicklingError, TypeError, AttributeError):
                _Pickler(stream := io.BytesIO(), self.shared).dump(value)
                self.originals[id(value)] = value
                return ["pickle", id(value), stream.getvalue().hex()]
        if value is ...:
            return ["ellipsis"]
        if isinstance(value, bytes):
            return ["bytes", value.hex()]
        if (kind.__module__, kind.__name__) in GRAPHS:
            parts = list(value.nodes(data=True)), list(value.edges(data=True))
            return ["graph", kind.__name__, *map(self._copy, parts)]
        if isinstance(value, Mapping):
            return ["dict", *([*map(self._copy, pair)] for pair in value.items())]
        if isinstance(value, str):
            return value
        for name, container in CONTAINERS.items():
            if isinstance(value, container):
                return [name, *map(self._copy, value)]
        return self._lend(value)

    def _lend(self, value: Any) -> list[Any]:
        """Equal objects get one number, so that their stand-ins are equal too."""
        kind: type = type(value)
        try:
            number = self.numbers.setdefault((kind, value), len(self.lent))
        except Exception:
            number = self.numbers.setdefault(id(value), len(self.lent))
        if number == len(self.lent):
            self.lent.append(value)
        operations = [name for name in OPERATIONS if _defines(kind, f"__{name}__")]
        return ["mine", number, kind.__name__, operations]

    def decode(self, data: Any) -> Any:
        match data:
            case None | int() | float() | str():
                return data
            case [kind, *items] if kind in CONTAINERS:
                return CONTAINERS[kind]([self.decode(x) if type(x) is list else x for x in items])
            case ["dict", *pairs]:
                return {self.decode(key): self.decode(value) for key, value in pairs}
            case ["yours", number]:
                return self.lent[number]
            case ["mine", int(number), str(name), operations]:
                known = ANSWERS_OPERATIONS if self.is_judge else OPERATIONS
                kind = _stand_in_class(name, tuple(each for each in known if each in operations))
                return self.borrowed.setdefault(number, kind(self, number))
            case ["record", module, name, fields]:
                return self._record(module, name, self.decode(fields))
            case ["namedtuple", name, fields, *items]:
                return _named_tuple(name, tuple(fields))(*map(self.decode, items))
            case ["original", number]:
                return self.originals[number]
            case ["pickle", number, content] if not self.is_judge:
                if (number, content) not in self.borrowed:  # else it is the same object again
                    copy = self.borrowed[number, content] = pickle.loads(bytes.fromhex(content))
                    self.origins[id(copy)] = number
                return self.borrowed[number, content]
            case ["array", items, str(kind)]:
                numeric = kind.startswith(("bool", "int", "uint", "float")) and kind.isalnum()
                numpy = importlib.import_module("numpy")
                return numpy.array(self.decode(items), kind if numeric else None)
            case ["graph", "Graph" | "DiGraph" as kind, nodes, edges]:
                graph = getattr(importlib.import_module("networkx"), kind)()
                graph.update(self.decode(edges), self.decode(nodes))
                return graph
            case ["number", kind, str(text)] if "e" not in text.lower() or kind != "Fraction":
                return NUMBERS[kind](text)
            case ["int", digits] if len(digits) < 100_000:
                return int(digits, 16)
            case ["bytes", content]:
                return bytes.fromhex(content)
            case ["ellipsis"]:
                return ...
        raise ValueError("This is not a value.")

    def _is_record(self, kind: Any) -> bool:
        """Is it a class of states, which both ends can import and which are compared by value?"""
        home = kind.__module__
        known = home in self.shared or home.startswith(("aisearch.exercises", "aisearch.search"))
        return known and "<" not in kind.__qualname__ and _defines(kind, "__hash__")

    def _record(self, module: str, name: str, fields: Any) -> Any:
        kind: Any = sys.modules[module] if self.is_judge else importlib.import_module(module)
        for part in name.split("."):
            kind = vars(kind)[part]
        if not isinstance(kind, type) or not self._is_record(kind):
            raise ValueError("This is not a class of states.")
        if issubclass(kind, Enum):
            return kind[fields]
        if issubclass(kind, tuple):
            return tuple.__new__(kind, fields)
        record: Any = object.__new__(kind)
        for field, value in fields.items():
            if not callable(getattr(kind, field, None)):  # no method may be replaced
                object.__setattr__(record, field, value)
        return record


def is_library(module: str | None) -> bool:
    package = str(module).partition(".")[0]
    return package in {*sys.stdlib_module_names, "networkx", "numpy", "pandas", "scipy"}


class _Pickler(pickle.Pickler):
    """Refuses all that could hold a judge's code, or that a judge may be watching."""

    def __init__(self, stream: io.BytesIO, shared: Collection[str]) -> None:
        super().__init__(stream)
        self.shared = shared

    def reducer_override(self, value: Any) -> Any:
        named = isinstance(value, type | types.FunctionType)
        kind: type = type(value)
        module = (value if named else kind).__module__
        owner = getattr(value, "__self__", None)
        bound = not isinstance(owner, types.ModuleType | type | None)
        known = is_library(module) or module.startswith(PICKLED)
        known = known or (module in self.shared and _defines(kind, "__hash__"))
        if bound or isinstance(value, Iterator) or not (known or (named and module in self.shared)):
            raise pickle.PicklingError
        return NotImplemented


@cache
def _defines(kind: type, method: str) -> bool:
    """Has the class a method of that name, other than the one that every object has?"""
    found = next((vars(base)[method] for base in kind.__mro__ if method in vars(base)), None)
    return found is not None and (found is not vars(object).get(method) or method == "__repr__")


def _fields(record: Any) -> Any:
    if isinstance(record, Enum):
        return record.name
    if isinstance(record, tuple):
        return tuple(record)
    names = getattr(record, "__dict__", None) or getattr(record, "__slots__", ())
    return {name: getattr(record, name) for name in names}


@cache
def _stand_in_class(name: str, operations: tuple[str, ...]) -> type:
    methods = {f"__{each}__": partialmethod(Remote._operate, each) for each in operations}
    return type(name, (Remote,), methods)
