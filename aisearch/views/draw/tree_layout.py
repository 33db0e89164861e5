"""Where a tree's nodes go: downwards, sideways, or as an indented list."""

from collections.abc import Mapping
from typing import Any, NamedTuple

GAP, INDENT = 7, 12
LEAST_DROP, MOST_DROP = 8, 22  # between levels

Point = tuple[float, float]
Boxes = Mapping[Any, Point]  # each node's width and height
Places = dict[Any, float]
Children = dict[Any, list[Any]]


class TreeLayout(NamedTuple):
    form: str  # "down", "sideways" or "list"
    centres: dict[Any, Point]
    boxes: Boxes
    size: Point

    def branch(self, parent: Any, child: Any) -> list[Point]:
        """The corners of the line between two nodes."""
        (x, y), (width, height) = self.centres[parent], self.boxes[parent]
        (x2, y2), (width2, height2) = self.centres[child], self.boxes[child]
        if self.form == "down":
            return [(x, y + height / 2), (x2, y2 - height2 / 2)]
        if self.form == "sideways":
            return [(x + width / 2, y), (x2 - width2 / 2, y2)]
        stem = x - width / 2 + INDENT / 2
        return [(stem, y), (stem, y2), (x2, y2)]


def lay_out(boxes: Boxes, room: Point, form: str) -> TreeLayout:
    """The nodes have a `parent`, and the root is first. A wide tree is squeezed to fit."""
    root, *others = boxes
    children: Children = {node: [] for node in boxes}
    for node in others:
        children[node.parent].append(node)
    if form == "list":
        return _listed(root, children, boxes)
    order = 1 if form == "down" else -1  # turns (across, along) into (x, y), and back
    halves = {node: (box[::order][0] + GAP) / 2 for node, box in boxes.items()}
    offsets: Places = {}
    lefts, rights = zip(*_outline(root, children, halves, offsets), strict=True)
    levels = [{root: -min(lefts)}]
    while level := {c: at + offsets[c] for node, at in levels[-1].items() for c in children[node]}:
        levels.append(level)
    (most, length), tidy = room[::order], max(rights) - min(lefts)
    breadth = max(min(tidy, most + GAP), *(2 * sum(map(halves.__getitem__, row)) for row in levels))
    depths = [max(boxes[node][::order][1] for node in level) for level in levels]
    drop = min(max((length - sum(depths)) // max(len(levels) - 1, 1), LEAST_DROP), MOST_DROP)
    centres, start = {}, 0.0
    for level, depth in zip(levels, depths, strict=True):
        squeezed = {node: at * breadth / tidy for node, at in level.items()}
        for node, at in _kept_apart(squeezed, halves, breadth).items():
            centres[node] = (at - GAP / 2, start + depth / 2)[::order]
        start += depth + drop
    return TreeLayout(form, centres, boxes, (round(breadth - GAP, 6), start - drop)[::order])  # type: ignore[arg-type]


def _outline(node: Any, children: Children, halves: Places, offsets: Places) -> list[Point]:
    """The two edges of each level of a subtree. It sets each child's offset from its parent.

    A parent is centred on its children, which are as close as their own subtrees allow.
    """
    below: list[Point] = []
    for child in children[node]:
        its = _outline(child, children, halves, offsets)
        overlaps = (ours[1] - theirs[0] for ours, theirs in zip(below, its, strict=False))
        offsets[child] = shift = max(overlaps, default=0)
        for depth, (left, right) in enumerate(its):
            left = below[depth][0] if depth < len(below) else left + shift
            below[depth : depth + 1] = [(left, right + shift)]
    middle = offsets[children[node][-1]] / 2 if children[node] else 0
    for child in children[node]:
        offsets[child] -= middle
    return [(-halves[node], halves[node]), *((a - middle, b - middle) for a, b in below)]


def _kept_apart(level: Places, halves: Places, breadth: float) -> Places:
    """The nodes of a level, moved until none overlaps another or the edge."""
    edge = 0.0
    for node in level:
        level[node] = max(level[node], edge + halves[node])
        edge = level[node] + halves[node]
    edge = breadth
    for node in reversed(level):
        level[node] = min(level[node], edge - halves[node])
        edge = level[node] - halves[node]
    return level


def _listed(root: Any, children: Children, boxes: Boxes) -> TreeLayout:
    centres, todo, right, y = {}, [(root, 0.0)], 0.0, 0.0
    while todo:
        node, x = todo.pop()
        width, height = boxes[node]
        centres[node] = x + width / 2, y + height / 2
        right, y = max(right, x + width), y + height + 3
        todo += [(child, x + INDENT) for child in reversed(children[node])]
    return TreeLayout("list", centres, boxes, (right, y - 3))
