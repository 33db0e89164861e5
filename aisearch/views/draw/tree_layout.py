"""Where a tree's nodes go: downwards, sideways, or as an indented list."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

GAP, CAPTION, INDENT = 6, 14, 12
LEAST_DROP, MOST_DROP = 8, 26  # between levels

Point = tuple[float, float]
Box = tuple[float, float, float]  # a node's width and height, and the width of its caption
Boxes = Mapping[Any, Box]
Places = dict[Any, float]
Children = Mapping[Any, Sequence[Any]]


@dataclass
class TreeLayout:
    form: str  # "down", "sideways" or "list"
    centres: dict[Any, Point]
    boxes: Boxes
    width: float
    height: float

    def caption_place(self, node: Any) -> Point:
        (x, y), (width, height, caption) = self.centres[node], self.boxes[node]
        if self.form == "list":
            return x + (width + caption) / 2 + 5, y
        return x, y + (height + CAPTION) / 2 + 1

    def branch(self, parent: Any, child: Any) -> list[Point]:
        """The corners of the line between two nodes."""
        (x, y), (width, height, _) = self.centres[parent], self.boxes[parent]
        (x2, y2), (width2, height2, _) = self.centres[child], self.boxes[child]
        if self.form == "down":
            return [(x, y + height / 2 + CAPTION + 1), (x2, y2 - height2 / 2)]
        if self.form == "sideways":
            corner = x + max(width, self.boxes[parent][2]) / 2 + 1
            return [(x + width / 2, y), (corner, y), (x2 - width2 / 2, y2)]
        stem = x - width / 2 + INDENT / 2
        return [(stem, y), (stem, y2), (x2, y2)]


def layouts(root: Any, children: Children, boxes: Boxes, room: Point) -> Iterator[TreeLayout]:
    """The tree in each form in turn, the most familiar first."""
    yield _in_levels(root, children, boxes, room, "down")
    yield _in_levels(root, children, boxes, room, "sideways")
    yield _listed(root, children, boxes)


def _in_levels(root: Any, children: Children, boxes: Boxes, room: Point, form: str) -> TreeLayout:
    order = 1 if form == "down" else -1  # turns (across, along) into (x, y), and back
    cells = {
        node: (max(w, caption), h + CAPTION)[::order] for node, (w, h, caption) in boxes.items()
    }
    halves = {node: (across + GAP) / 2 for node, (across, _) in cells.items()}
    offsets: dict[Any, float] = {}
    lefts, rights = zip(*_outline(root, children, halves, offsets), strict=True)
    levels = [{root: -min(lefts)}]
    while level := {c: at + offsets[c] for node, at in levels[-1].items() for c in children[node]}:
        levels.append(level)
    (most, length), tidy = room[::order], max(rights) - min(lefts)
    breadth = max(min(tidy, most), *(sum(2 * halves[node] for node in level) for level in levels))
    depths = [max(cells[node][1] for node in level) for level in levels]
    drop = min(max((length - sum(depths)) // max(len(levels) - 1, 1), LEAST_DROP), MOST_DROP)
    centres, start = {}, 0.0
    for level, depth in zip(levels, depths, strict=True):
        narrowed = {node: at * breadth / tidy for node, at in level.items()}
        for node, at in _kept_apart(narrowed, halves, breadth).items():
            x, y = (at, start + depth / 2)[::order]
            centres[node] = x, y - CAPTION / 2
        start += depth + drop
    return TreeLayout(form, centres, boxes, *(breadth, start - drop)[::order])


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
        width, height, caption = boxes[node]
        centres[node] = x + width / 2, y + height / 2
        right, y = max(right, x + width + caption + 5), y + height + 3
        todo += [(child, x + INDENT) for child in reversed(children[node])]
    return TreeLayout("list", centres, boxes, right, y - 3)
