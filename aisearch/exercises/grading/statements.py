"""A notebook as top-level statements, so that one which fails takes no other with it."""

import ast
import dis
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

# A view or hint that is only shown changes nothing, and takes most of a lesson's time.
SHOWING = re.compile(r"((display\()?views\.\w+\((?!.*:=).*|(diagram|hint|score)\('\w+')\)")


class Statement(NamedTuple):
    cell: int  # counted from 1; 0 for the lesson's code that the student deleted
    code: Any  # or the error of a cell that is not Python
    binds: Collection[str] = ()
    uses: Collection[str] = ()


def statements(
    shell: Any, cells: Sequence[str], handout: Sequence[str], answers: set[str]
) -> list[Statement]:
    """Those of `cells`, after any of the hand-out's that define what the student has deleted."""
    found = [each for n, cell in enumerate(cells, 1) for each in _parse(shell, n, cell)]
    wanted = {name for each in found for name in each.uses}
    wanted -= answers.union(*(each.binds for each in found))
    for given in reversed([each for cell in handout for each in _parse(shell, 0, cell)]):
        if wanted.intersection(given.binds):
            found.insert(0, given)
            wanted |= set(given.uses) - answers
    return found


def _parse(shell: Any, number: int, cell: str) -> Iterator[Statement]:
    try:
        source = shell.transform_cell(cell)
        file = shell.compile.cache(source, number)
        for node in ast.parse(source, file).body:
            is_output = isinstance(node, ast.Expr)  # which becomes `_`
            tree = ast.Interactive([node]) if is_output else ast.Module([node], [])
            with shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
                code = shell.compile(tree, file, "single" if is_output else "exec")
            binds = {op.argval for op in dis.get_instructions(code) if op.opname == "STORE_NAME"}
            uses = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
            if not SHOWING.fullmatch(ast.unparse(node)):
                yield Statement(number, code, binds, uses)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        yield Statement(number, error)
