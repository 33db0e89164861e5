"""Which code of a submission runs, and when each answer is checked.

Every cell that the student wrote or changed runs. Of the lesson's own cells, only the statements
that lead to a name which the student uses do. Cells are told apart by their text, since tags and
ids get lost and copied.
"""

import ast
import re
import symtable
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

SHOWING = {"check", "display", "hint", "print", "score", "views"}  # these change nothing
MAGIC = re.compile(r"^[%!].*", re.MULTILINE)
CHECK = re.compile(r"""\bcheck\(\s*["']([\w-]+)["']""")
DEFINITION = re.compile(r"^(?:def |class |(?=\w+ *[=:]))(\w+)", re.MULTILINE)
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Step:
    """Code to run, from the code cell numbered `cell`; or the check of an `exercise`."""

    cell: int
    source: str = ""
    exercise: str = ""
    needed: bool = True  # false if no answer seems to depend on it


@dataclass(frozen=True, eq=False)
class Piece:
    """A student's whole cell, or one statement of the lesson."""

    cell: int  # counted from 1; 0 if the student deleted it
    source: str
    binds: frozenset[str]
    changes: frozenset[str]
    uses: frozenset[str]


def fingerprint(source: str) -> str:
    """A cell's text, less the blank lines and line endings that editors change."""
    return "\n".join(line.rstrip() for line in source.splitlines() if line.strip())


def plan(cells: Sequence[str], lesson: Sequence[str], variables: dict[str, str]) -> list[Step]:
    """The steps that grade `cells`. `variables` maps each exercise to the name of its answer."""
    given = set(map(fingerprint, lesson))
    own: list[Piece] = []
    kept: list[Piece] = []
    for number, source in enumerate(cells, start=1):
        if fingerprint(source) in given:
            kept += _statements(number, source)
        elif source.strip():
            own.append(_whole_cell(number, source))

    # A blank answer cell that was left behind must not undo the answer in its copy.
    answers = set(variables.values())
    answered = answers & _bound(own)
    blanks = {piece.cell for piece in kept if piece.binds & answered}
    kept = [piece for piece in kept if piece.cell not in blanks]
    originals = [piece for source in lesson for piece in _statements(0, source)]
    missing = _bound(originals) - _bound(own + kept) - answers
    deleted = [piece for piece in originals if missing & (piece.binds | piece.changes)]

    wanted = answers.union(*(piece.uses for piece in own))
    borrowed = _leading_to(wanted, deleted + kept)
    pieces = sorted(own + borrowed, key=lambda piece: piece.cell)

    essential = set(_leading_to(answers, pieces))
    steps = []
    for number, group in groupby(pieces, lambda piece: piece.cell):
        parts = list(group)
        source = "\n".join(piece.source for piece in parts)
        steps.append(Step(number, source, needed=not essential.isdisjoint(parts)))
    for exercise, variable in variables.items():
        moments = _moments(exercise, variable, cells, pieces)
        steps += [Step(number, exercise=exercise) for number in moments]
    return sorted(steps, key=lambda step: step.cell)


def _moments(exercise: str, variable: str, cells: Sequence[str], pieces: list[Piece]) -> list[int]:
    """Check where the student does, and again if later cells may bear on the answer."""
    defined = [piece.cell for piece in pieces if variable in piece.binds] or [len(cells)]
    calls = [n for n, source in enumerate(cells, start=1) if exercise in CHECK.findall(source)]
    if calls and calls[-1] >= defined[0]:
        first, later = calls[-1], _leading_to({variable}, pieces)
    else:
        first, later = defined[-1], pieces
    return sorted({first, max([first, *(piece.cell for piece in later)])})


def _leading_to(names: set[str], pieces: list[Piece]) -> list[Piece]:
    """The pieces that give `names` their values, directly or through other names."""
    imported = _bound(piece for piece in pieces if piece.source.startswith(("import ", "from ")))
    chosen: set[Piece] = set()
    seen: set[str] = set()
    while fresh := names - seen:
        seen |= fresh
        found = [piece for piece in pieces if fresh & (piece.binds | piece.changes - imported)]
        chosen.update(found)
        names = set().union(*(piece.uses for piece in found))
    return [piece for piece in pieces if piece in chosen]


def _bound(pieces: Iterable[Piece]) -> set[str]:
    return set().union(*(piece.binds for piece in pieces))


def _whole_cell(number: int, source: str) -> Piece:
    parts = _statements(number, source)
    bound: set[str] = set()
    uses: set[str] = set()
    for part in parts:
        uses |= part.uses - bound
        bound |= part.binds
    changes = frozenset().union(*(part.changes for part in parts))
    return Piece(number, source, frozenset(bound), changes, frozenset(uses))


def _statements(number: int, source: str) -> list[Piece]:
    try:
        nodes = [part for node in ast.parse(MAGIC.sub("", source)).body for part in _split(node)]
        return [_statement(number, node, last=node is nodes[-1]) for node in nodes]
    except UNPARSABLE:  # IPython may make sense of it, so any word may matter
        words = frozenset(re.findall(r"\w+", source))
        return [Piece(number, source, frozenset(DEFINITION.findall(source)), words, words)]


def _split(node: ast.stmt) -> list[ast.stmt]:
    """One import for each name, since some of the package's names take a second to load."""
    if isinstance(node, ast.ImportFrom):
        return [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]
    return [node]


def _statement(number: int, node: ast.stmt, last: bool) -> Piece:
    source = ast.unparse(node)
    table = symtable.symtable(source, "cell", "exec")
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    uses = set(_globals(table))
    if isinstance(node, ast.AugAssign):
        uses |= binds
    return Piece(number, source, frozenset(binds), frozenset(_changed(node, last)), frozenset(uses))


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_referenced() and symbol.is_global():
            yield symbol.get_name()
    for child in table.get_children():
        yield from _globals(child)


def _changed(node: ast.AST, last: bool) -> Iterator[str]:
    """The names whose objects a statement may change: `x[k] = v`, `x.add(v)`, `shuffle(x)`."""
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
            yield _root(node)
        case ast.Expr(ast.Call(function, arguments)) if _root(function) not in SHOWING:
            if isinstance(function, ast.Attribute):
                yield _root(function)
            if not last:  # a cell's last call is there for what it shows
                yield from map(_root, arguments)
    for child in ast.iter_child_nodes(node):
        yield from _changed(child, last=False)


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
