import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import aisearch

PACKAGE = Path(aisearch.__file__).parent
LAYERS = [
    {"search", "data", "notebooks"},
    {"compiled"},
    {"domains"},
    {"heuristics", "watching"},
    {"examples", "comparison"},
    {"views"},
    {"exercises"},
    {"course"},
    {"cli"},
    {"__main__"},
]
LEVEL = {part: level for level, layer in enumerate(LAYERS) for part in layer}
MODULES = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})


def parts_imported_by(module):
    for node in ast.walk(ast.parse(module.read_text(encoding="utf-8"))):
        names = []
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        yield from (name.split(".")[1] for name in names if name.startswith("aisearch."))


def test_imports_run_one_way():
    upward = []
    for module in MODULES:
        own = module.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for part in set(parts_imported_by(module)) - {own}:
            if LEVEL.get(part, len(LAYERS)) >= LEVEL[own]:
                upward.append(f"{module.relative_to(PACKAGE)} imports {part}")
    assert upward == []


@pytest.mark.parametrize(
    "work",
    [
        "a.astar(a.examples.romania())",
        "a.ida_star(a.examples.eight_puzzle())",
        "a.branch_and_bound(a.examples.partition())",
    ],
)
def test_a_small_search_loads_nothing_heavy(work):
    code = f"import aisearch as a, sys; {work}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "matplotlib", "pandas", "ipywidgets"} & set(loaded)


def test_every_public_name_exists_and_is_documented():
    manual = (PACKAGE.parent / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in aisearch.__all__ if not getattr(aisearch, name).__doc__] == []
    assert [name for name in aisearch.__all__ if name not in manual] == []
    assert all(getattr(aisearch.views, name) for name in aisearch.views.__all__)


def test_the_wheel_lists_every_subpackage():
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text(encoding="utf-8"))
    folders = {".".join(module.parent.relative_to(PACKAGE.parent).parts) for module in MODULES}
    assert folders <= set(project["tool"]["setuptools"]["packages"])
