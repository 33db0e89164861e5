"""A notebook as top-level statements, so that one which fails takes no other with it."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

SHOWING = re.compile(r"(display\()?views\.\w+\(|(diagram|hint|score)\('\w+'\)$")


@dataclass
class Statement:
    cell: int  # counted from 1; 0 for the lesson's code that the student deleted
    code: Any = None
    error: Exception | None = None  # of a cell that is not Python
    blank: str = ""  # the answer's name, if this is its unfilled blank
    binds: Collection[str] = ()
    uses: Collection[str] = ()


def statements(
    shell: Any, cells: Sequence[str], handout: Sequence[str], answers: set[str]
) -> list[Statement]:
    """Those of `cells`, after any of the hand-out's that define what the student has deleted."""
    own = [s for n, cell in enumerate(cells, 1) for s in _parse(shell, n, cell, answers)]
    bound = answers.union(*(statement.binds for statement in own))
    wanted = {name for statement in own for name in statement.uses} - bound
    deleted: list[Statement] = []
    for statement in reversed([s for cell in handout for s in _parse(shell, 0, cell, answers)]):
        if wanted.intersection(statement.binds):
            deleted.insert(0, statement)
            wanted |= set(statement.uses) - answers
    return deleted + own


def is_placeholder(node: ast.stmt) -> bool:
    """Is it an answer as the hand-out has it: `name = ...`, or a function that only raises?"""
    if isinstance(node, ast.FunctionDef):
        body = node.body[ast.get_docstring(node) is not None :]
        return len(body) == 1 and ast.unparse(body[0]).startswith("raise NotImplementedError")
    return isinstance(node, ast.Assign) and ast.unparse(node.value) == "..."


class _WithoutShowing(ast.NodeTransformer):
    """A view or hint that is only shown changes nothing, and takes most of a lesson's time."""

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        shown = SHOWING.match(text := ast.unparse(node)) and ":=" not in text
        return ast.copy_location(ast.Pass(), node) if shown else node


def _parse(shell: Any, number: int, cell: str, answers: set[str]) -> list[Statement]:
    found = []
    try:
        source = shell.transform_cell(cell)
        file = shell.compile.cache(source, number)
        for node in _WithoutShowing().visit(ast.parse(source, file)).body:
            with shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
                code = shell.compile(ast.Module([node], []), file, "exec")
            binds = set(_bound(node))
            uses = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
            blank = min(binds & answers, default="") if is_placeholder(node) else ""
            found.append(Statement(number, code, None, blank, binds, uses))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return [Statement(number, error=error)]
    return found


def _bound(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
            yield name
        case ast.alias(name, nickname):
            yield nickname or name.partition(".")[0]
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _bound(child)
