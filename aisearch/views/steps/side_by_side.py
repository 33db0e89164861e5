"""Two searches of one problem, stepped together."""

import ipywidgets as widgets

from aisearch.domains.partition import GraphPartition
from aisearch.search.result import Result, SearchLimitError
from aisearch.support.wording import brief, counted, number_text
from aisearch.views.display import View, controls_row
from aisearch.views.draw.canvas import GAP, MARGIN, WIDTH, Canvas, wrap, write
from aisearch.views.draw.routes import partition_keys
from aisearch.views.markup import printable
from aisearch.views.steps.narration import narrate
from aisearch.views.steps.parting import Parting, first_parting
from aisearch.views.steps.player import Player
from aisearch.views.steps.replay import Replay, trace_of
from aisearch.views.steps.scenes import Scene
from aisearch.watching.tracing import WatchedTrace

LANE = (WIDTH - 2 * MARGIN - GAP) // 2
SCENE_HEIGHT, LINE_HEIGHT, LINES = 340, 17, 4


def side_by_side(result: Result, other: Result) -> View:
    """Two traced searches, expansion for expansion. It opens where they part, ties aside.

    >>> from aisearch import astar, examples, greedy
    >>> romania = examples.romania()
    >>> view = side_by_side(greedy(romania, trace=True), astar(romania, trace=True))
    >>> view.control("Step").value
    3
    """
    pair = [r.result if isinstance(r, SearchLimitError) else r for r in (result, other)]
    for each in pair:
        if not isinstance(each, Result):
            raise ValueError(f"side_by_side takes results, as from watch(), not {brief(each)}.")
    return SideBySide(*pair)


class SideBySide(View):
    def __init__(self, result: Result, other: Result) -> None:
        self.parting, self.canvas = first_parting(result, other), Canvas(wraps=False)
        self.lanes = [_Side(self.canvas, each) for each in (result, other)]
        self.verdict = _verdict(result, other, self.parting)
        self.canvas.say(self.verdict, lines=len(wrap(self.verdict, 2 * LANE, 14)))
        keys = self.lanes[0].replay.keys | self.lanes[1].replay.keys | {"path": "path"}
        if isinstance(result.problem, GraphPartition):
            keys = partition_keys(result.problem)
        self.canvas.key(keys, lines=["path", "bad"])

        last = max(len(lane.steps) for lane in self.lanes) - 1
        opening = self.parting.expansion if self.parting else last
        self.player, self.out = Player(last), widgets.HTML()
        self.player.reset(last, opening)
        self.player.widget.layout.flex = "1 1 420px"
        back = widgets.Button(description="Where they part", disabled=not self.parting)
        controls = controls_row(self.player.widget, back)
        super().__init__([controls, self.out], figure=lambda: self.canvas)
        self.on_click(back, lambda: self.player.reset(last, opening))
        self.watch(self._show, self.player.slider)

    def _show(self) -> None:
        for lane in self.lanes:
            lane.show(self.player.value)
        self.out.value = self.canvas.svg()


class _Side:
    """One search: its name, a sentence, and its picture."""

    def __init__(self, canvas: Canvas, result: Result) -> None:
        self.replay = replay = Replay(trace_of(result))
        expansions = ("expand", "duplicate") if replay.watched else ("expand",)
        middle = (number for number, step in enumerate(replay.steps) if step.kind in expansions)
        # Branch and bound goes on after its best solution, which is what its end should show.
        goals = [number for number, step in enumerate(replay.steps) if step.kind == "goal"]
        self.steps = [0, *middle, goals[-1] if goals else replay.last]
        words = canvas.panel(LANE, LINES * LINE_HEIGHT, printable(result.algorithm))
        self.lines = [
            write(words, 0, (line + 0.5) * LINE_HEIGHT, "", ha="left") for line in range(LINES)
        ]
        self.scene = Scene(canvas.panel(LANE, SCENE_HEIGHT, under=words), replay)

    def show(self, time: int) -> None:
        step = self.steps[min(time, len(self.steps) - 1)]
        self.scene.show(step)
        lines = wrap(printable(narrate(self.replay, step)), LANE)
        if lines[LINES:]:
            lines[LINES - 1] = "…"
        for text, line in zip(self.lines, lines + [""] * LINES, strict=False):
            text.set_text(line)


def _verdict(result: Result, other: Result, parting: Parting | None) -> str:
    if parting is None:
        ends = "; ".join(
            f"{each.algorithm}, {f'cost {number_text(each.cost)}' if each else 'no solution'} "
            f"after {counted(each.expanded, 'expansion')}"
            for each in (result, other)
        )
        return f"Neither takes a state out of turn, ties aside. Results: {ends}."
    before = [trace_of(each).order[: parting.expansion - 1] for each in (result, other)]
    aside = " (before that, only ties and repeats differ)" * (before[0] != before[1])
    # The priorities in a student's function were not seen, so they must not seem to be quoted.
    ours = [each.algorithm for each in (result, other) if not isinstance(each.trace, WatchedTrace)]
    whose = f" These values are {ours[0]}'s." if len(ours) == 1 and " = " in parting.why else ""
    return f"They part at step {parting.expansion:,}{aside}. {parting.why}{whose}"
