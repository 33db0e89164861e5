"""Reading and editing a homework's files, as a teacher or a student would."""

import csv
import re

import nbformat


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def edit(path, old, new):
    """Replace text in a file, or in a notebook's cells."""
    if path.suffix != ".ipynb":
        text = path.read_text(encoding="utf-8")
        assert old in text
        return path.write_text(text.replace(old, new), encoding="utf-8")
    notebook = nbformat.read(path, 4)
    assert any(old in cell.source for cell in notebook.cells)
    for cell in notebook.cells:
        cell.source = cell.source.replace(old, new)
    return nbformat.write(notebook, path)


def astar_on_paper(notebook):
    """The order of A*, from nothing but the words of the question."""
    [text] = [cell.source for cell in notebook.cells if "by hand, from S" in cell.source]
    edges, h = text.partition("<img")[0].split("; h:")
    edges, h = re.findall(r"(\w)→(\w)\s(\d+)", edges), dict(re.findall(r"(\w)\s(\d+)", h))
    g, waiting, order = {"S": 0}, {"S"}, []
    while "G" not in order:
        order.append(min(waiting, key=lambda state: (g[state] + int(h[state]), state)))
        waiting.remove(order[-1])
        for a, b, cost in edges:
            if a == order[-1] and g[a] + int(cost) < g.get(b, 999):
                g[b] = g[a] + int(cost)
                waiting.add(b)
    return order


def answered(handout, model, order=None, my_h=None):
    """The hand-out with the model's code, and with its own question worked by hand."""
    notebook = nbformat.read(handout, 4)
    solutions = {cell.id: cell.source for cell in nbformat.read(model, 4).cells}
    for cell in notebook.cells:
        if cell.source.startswith("astar_order ="):
            cell.source = f"astar_order = {order or astar_on_paper(notebook)}"
        elif cell.source.startswith("def my_h") and my_h:
            cell.source = my_h
        elif "NotImplementedError" in cell.source:
            cell.source = solutions[cell.id]
    return nbformat.writes(notebook)
