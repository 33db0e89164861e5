"""The search tree, as on the slides: repeated states included, and f = g + h under each node."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from aisearch.search.trace import TraceNode
from aisearch.search.validation import whole_number
from aisearch.search.wording import number_text
from aisearch.views.draw.palette import INK, LINE, MUTED
from aisearch.views.draw.states import Shape, state_shape
from aisearch.views.markup import Picture, box, legend, line, svg, text, text_width
from aisearch.views.steps.replay import Replay, trace_of

# A larger tree would shrink past reading, so only the part around the current node is shown.
MOST_NODES = 90
NARROWEST, WIDEST, TALLEST = 200, 1250, 720
WINDOW_WIDTH, WINDOW_LEVELS = 660, 4

LONGEST_SUM = 14  # characters, if there are decimals
PADDING, GAP, CAPTION, DROP = 4, 9, 17, 22

KEYS = {
    "best_first": {"frontier": "frontier", "dropped": "dropped"},
    "depth_first": {"dropped": "cut off"},
    "climbing": {"frontier": "neighbour", "dropped": "passed over"},
}


@dataclass
class Twig:
    """A node's place in a drawing. `x` is measured from its parent's."""

    node: TraceNode
    width: float
    children: list["Twig"] = field(default_factory=list)
    x: float = 0


class TreeDrawing:
    """Draws the tree after any step. A small tree keeps each node in one place as it grows."""

    def __init__(self, replay: Replay, widest: int = WIDEST) -> None:
        self.replay, self.widest = replay, widest
        self._shape = lru_cache(maxsize=1000)(self._draw_state)

    def svg(self, step: int, still: bool = False) -> str:
        return svg(*self.shape(step, still), "The search tree")

    def shape(self, step: int, still: bool = False) -> Shape:
        """The card grows downwards with the tree. A still leaves no room at the sides either."""
        steps = self.replay.round(step)
        root, current = self.replay.steps[steps.start].node, self.replay.steps[step].node
        path = current.lineage()
        # The round's whole tree if it fits; or else the tree so far, while that fits the window.
        plans = [(steps[-1], NARROWEST, self.widest), (step, WINDOW_WIDTH, WINDOW_WIDTH)]
        for until, narrowest, widest in [(step, NARROWEST, self.widest)] if still else plans:
            if len(self.replay.generated(steps.start, until)) <= MOST_NODES:
                top, level = self._grow(root, until), self._level(root)
                width, height, body = self._paint(top, step, set(path))
                if width <= widest and height <= TALLEST:
                    tree = Shape(width, _levels(top, step) * level, body)
                    return _card(tree, "Search tree", narrowest)
        return self._window(path[path.index(root) :], step)

    def width(self) -> float:
        """The room that the drawing needs, judged by the ends of the last few rounds."""
        ends = [self.replay.round(start)[-1] for start in self.replay.round_starts[-6:]]
        return max(self.shape(step).width for step in ends)

    def _window(self, path: list[TraceNode], step: int) -> Shape:
        """The last few nodes of the path, each with as many of its children as fit."""
        shown = path[1 - WINDOW_LEVELS :]
        top = twig = self._twig(shown[0])
        for node, onward in zip(shown, [*shown[1:], None], strict=True):
            children = [child for child in self.replay.children.get(node, ()) if child.born <= step]
            room = max(2, int((WINDOW_WIDTH - 2 * GAP) // (twig.width + GAP)))
            kept = set(sorted(children, key=lambda child: (child is not onward, child.f))[:room])
            twig.children = [self._twig(child) for child in children if child in kept]
            twig = next((child for child in twig.children if child.node is onward), twig)
        width, _, body = self._paint(top, step, set(shown), centred=True)
        height = WINDOW_LEVELS * self._level(top.node)
        size = len(self.replay.generated(self.replay.round(step).start, step))
        title = f"Part of a search tree of {size:,} nodes, from depth {len(path) - len(shown):,}"
        return _card(Shape(width, height, body), title, WINDOW_WIDTH)

    def _grow(self, node: TraceNode, until: int) -> Twig:
        twig, children = self._twig(node), self.replay.children.get(node, ())
        twig.children = [self._grow(child, until) for child in children if child.born <= until]
        return twig

    def _twig(self, node: TraceNode) -> Twig:
        framed = self._shape(node.state).width + 2 * PADDING
        return Twig(node, max(framed, text_width(self._caption(node), 12)))

    def _level(self, node: TraceNode) -> float:
        return self._shape(node.state).height + 2 * PADDING + CAPTION + DROP

    def _paint(
        self, top: Twig, step: int, path: set[TraceNode], centred: bool = False
    ) -> tuple[float, float, str]:
        outline = _arrange(top, centred)
        left, right = min(span[0] for span in outline), max(span[1] for span in outline)
        level, parts = self._level(top.node), []
        todo = [(top, GAP + 8 - left, GAP + 4.0)]
        while todo:
            twig, x, y = todo.pop()
            parts.append(self._node_svg(twig.node, x, y, step))
            for child in (child for child in twig.children if child.node.born <= step):
                style = (LINE["path"], 3) if child.node in path else (LINE["dropped"], 1.3)
                parts.append(line(x, y + level - DROP, x + child.x, y + level - 1, *style))
                todo.append((child, x + child.x, y + level))
        return right - left + 2 * GAP + 8, len(outline) * level, "".join(parts)

    def _node_svg(self, node: TraceNode, x: float, y: float, step: int) -> str:
        shape, role = self._shape(node.state), self.replay.role(node, step)
        width, height = shape.width + 2 * PADDING, shape.height + 2 * PADDING
        drawing = box(x - width / 2, y, width, height, role, 6)
        drawing += shape.at(x - shape.width / 2, y + PADDING)
        drawing += text(x, y + height + 9, self._caption(node), 12, INK, bold=role == "current")
        return f'<g opacity="0.62">{drawing}</g>' if role == "dropped" else drawing

    def _caption(self, node: TraceNode) -> str:
        weight = self.replay.trace.weight
        f, g, h = map(number_text, (node.f, node.g, node.h))
        if weight == 1 and ("." not in f + g + h or len(f + g + h) <= LONGEST_SUM):
            return f"{f}={g}+{h}"
        if self.replay.style == "climbing":
            return f
        return f"{self.replay.letter}={f}"

    def _draw_state(self, state: Any) -> Shape:
        return state_shape(self.replay.trace.problem, state)


def _card(tree: Shape, title: str, least_width: float) -> Shape:
    width = max(tree.width, least_width)
    body = tree.at((width - tree.width) / 2, 16) + text(10, 14, title, 12, MUTED, "start")
    return Shape(width, tree.height + 16, body)


def _levels(twig: Twig, step: int) -> int:
    born = (child for child in twig.children if child.node.born <= step)
    return 1 + max((_levels(child, step) for child in born), default=0)


def _arrange(twig: Twig, centred: bool) -> list[tuple[float, float]]:
    """Set the children as close as their subtrees allow, and return each level's two edges.

    `centred` keeps every level under the top one, so that a long path does not drift sideways.
    """
    below: list[tuple[float, float]] = []
    deeper: list[tuple[float, float]] = []
    for child in twig.children:
        outline = _arrange(child, centred)
        if centred:
            outline, deeper = outline[:1], outline[1:] or deeper
        gaps = (ours[1] - its[0] + GAP for ours, its in zip(below, outline, strict=False))
        child.x = max(gaps, default=0)
        for depth, (left, right) in enumerate(outline):
            left = below[depth][0] if depth < len(below) else left + child.x
            below[depth : depth + 1] = [(left, right + child.x)]
    middle = twig.children[-1].x / 2 if twig.children else 0
    for child in twig.children:
        child.x -= middle
        for grandchild in child.children if centred else ():
            grandchild.x -= child.x
    below = [(left - middle, right - middle) for left, right in below]
    return [(-twig.width / 2, twig.width / 2), *below, *deeper]


def step_legend(style: str) -> str:
    shared = {"current": "current", "expanded": "expanded"}
    return legend(shared | KEYS[style] | {"path": "path to the current node"})


def search_tree(result: Any, step: int = -1) -> Picture:
    """A still of a traced search's tree after `step`, or at its end.

    >>> from aisearch import astar, examples
    >>> after_sibiu = search_tree(astar(examples.romania(), trace=True), step=2)
    """
    replay = Replay(trace_of(result))
    step = replay.last if step == -1 else min(whole_number(step, "step"), replay.last)
    return Picture(TreeDrawing(replay).svg(step, still=True) + step_legend(replay.style))
