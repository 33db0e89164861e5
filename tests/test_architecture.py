"""The shape of the package: layers, no cycles, light imports, and names that are documented."""

import ast
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path

import networkx as nx
import pytest

import aisearch

PACKAGE = Path(aisearch.__file__).parent
LAYERS = "data notebooks support search compiled domains heuristics examples watching comparison"
LAYERS = f"{LAYERS} views exercises course cli __main__".split()
TREES = {
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    ): ast.parse(file.read_text(encoding="utf-8"))
    for file in PACKAGE.rglob("*.py")
    if "sample" not in file.relative_to(PACKAGE).parts
}


def imports():
    """Each module with each of ours that it imports, also inside a function or only for types."""
    for module, tree in TREES.items():
        for node in ast.walk(tree):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, "imports are absolute"
                whole = [f"{node.module}.{alias.name}" for alias in node.names]
                names = [name if name in TREES else node.module for name in whole]
            yield from ((module, name) for name in names if name.split(".")[0] == "aisearch")


def test_imports_run_one_way():
    def layer(module):
        return LAYERS.index(module.split(".")[1]) if "." in module else len(LAYERS)

    assert [(module, other) for module, other in imports() if layer(other) > layer(module)] == []


def test_there_is_no_import_cycle():
    assert list(nx.simple_cycles(nx.DiGraph(imports()))) == []


def test_no_two_classes_share_a_name():
    classes = (n for tree in TREES.values() for n in ast.walk(tree) if isinstance(n, ast.ClassDef))
    names = Counter(node.name.lstrip("_") for node in classes)
    assert [name for name, count in names.items() if count > 1] == []


def test_a_small_search_loads_nothing_heavy():
    code = """
import sys
from aisearch import astar, branch_and_bound, examples, ida_star
astar(examples.romania()), ida_star(examples.eight_puzzle()), branch_and_bound(examples.partition())
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "matplotlib", "pandas", "ipywidgets"} & set(loaded)


@pytest.mark.parametrize("name", aisearch.__all__)
def test_every_public_name_is_documented(name):
    assert getattr(aisearch, name).__doc__
    assert name in (PACKAGE.parent / "docs" / "api.md").read_text(encoding="utf-8")


def test_every_view_exists():
    assert all(callable(getattr(aisearch.views, name)) for name in aisearch.views.__all__)


def test_the_wheel_lists_every_subpackage():
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text(encoding="utf-8"))
    folders = {module.rpartition(".")[0] for module in TREES} - {""}
    assert folders <= set(project["tool"]["setuptools"]["packages"])
