"""Two searches of one problem, stepped together."""

import ipywidgets as widgets

from aisearch.domains.partition import GraphPartition
from aisearch.search.result import Result, SearchLimitError
from aisearch.support.wording import brief, counted, number_text
from aisearch.views.display import View, collector_paused, controls_row
from aisearch.views.draw.canvas import GAP, MARGIN, WIDTH, Canvas, wipe, wrap, write
from aisearch.views.draw.routes import partition_keys
from aisearch.views.steps.narration import narrate
from aisearch.views.steps.parting import Parting, first_parting
from aisearch.views.steps.player import Player
from aisearch.views.steps.replay import NEVER, Replay, trace_of
from aisearch.views.steps.scenes import Scene
from aisearch.watching.tracing import WatchedTrace

LANE = (WIDTH - 2 * MARGIN - GAP) // 2
SCENE_HEIGHT, LINE_HEIGHT, LINES = 365, 17, 4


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
    @collector_paused()
    def __init__(self, result: Result, other: Result) -> None:
        parting, canvas = first_parting(result, other), Canvas(wraps=False)
        self.lanes = [_Side(canvas, each) for each in (result, other)]
        opening = parting.expansion if parting else NEVER
        if parting and parting.turn:  # ties may have put one ahead, and it waits for the other
            opening = max(parting.expansion, parting.turn)
            for lane in self.lanes:
                due = parting.turn if lane.result is parting.ruler else parting.expansion
                lane.steps[due:due] = [lane.steps[due - 1]] * (opening - due)
        canvas.say(_verdict(result, other, parting, opening))
        keys = self.lanes[0].replay.keys | self.lanes[1].replay.keys | {"path": "path"}
        splits = isinstance(result.problem, GraphPartition)
        canvas.key(partition_keys(result.problem) if splits else keys, lines=["path", "bad"])

        last = max(len(lane.steps) for lane in self.lanes) - 1
        self.player = Player(last)
        self.player.reset(last, opening)
        self.player.widget.layout.flex = "1 1 420px"
        back = widgets.Button(description="Where they part", disabled=not parting)
        super().__init__([controls_row(self.player.widget, back), canvas])
        self.on_click(back, lambda: self.player.reset(last, opening))
        self.watch(self._show, self.player.slider)

    def _show(self) -> None:
        for lane in self.lanes:
            lane.show(self.player.value)


class _Side:
    """One search: its name, a sentence, and its picture."""

    def __init__(self, canvas: Canvas, result: Result) -> None:
        self.result, self.replay = result, Replay(trace_of(result))
        kinds = [step.kind for step in self.replay.steps]
        expansions = ("expand", "duplicate") if self.replay.watched else ("expand",)
        # Branch and bound goes on after its best solution, which is what its end should show.
        end = max((n for n, kind in enumerate(kinds) if kind == "goal"), default=len(kinds) - 1)
        self.steps = [0, *(n for n, kind in enumerate(kinds) if kind in expansions), end]
        self.words = canvas.panel(LANE, LINES * LINE_HEIGHT, result.algorithm)
        self.scene = Scene(canvas.panel(LANE, SCENE_HEIGHT, under=self.words), self.replay)

    def show(self, time: int) -> None:
        step = self.steps[min(time, len(self.steps) - 1)]
        self.scene.show(step)
        lines = wrap(narrate(self.replay, step), LANE)
        if lines[LINES:]:
            lines[LINES - 1 :] = ["…"]
        wipe(self.words)
        for number, line in enumerate(lines):
            write(self.words, 0, (number + 0.5) * LINE_HEIGHT, line, ha="left")


def _verdict(result: Result, other: Result, parting: Parting | None, step: int) -> str:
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
    has_values = " = " in parting.why and parting.why not in (result.reason, other.reason)
    whose = f" These values are {ours[0]}'s." if len(ours) == 1 and has_values else ""
    if parting.ruler is not None and parting.turn is None:
        whose += f" {parting.ruler.algorithm}'s own run broke ties another way, and never took it."
    return f"They part at step {step:,}{aside}. {parting.why}{whose}"
