"""Lesson 1, graph partition: a split whose bits flip, and a search for the best one."""

import math
from functools import partial

import ipywidgets as widgets

from aisearch.domains.partition import GraphPartition, Groups
from aisearch.search.result import Result
from aisearch.search.trace import Step
from aisearch.support.wording import number_text
from aisearch.views.display import View, controls_row
from aisearch.views.draw.canvas import Canvas
from aisearch.views.draw.networks import NetworkDrawing
from aisearch.views.draw.palette import FILL, INK, SERIES
from aisearch.views.draw.routes import partition_keys, show_partition
from aisearch.views.lessons.readouts import STATS_ROW, show_stats
from aisearch.views.markup import shorten
from aisearch.views.steps.narration import narrate
from aisearch.views.steps.player import Player
from aisearch.views.steps.replay import Replay
from aisearch.watching.tracing import WatchedTrace


class SplitPicture:
    """The graph in its groups, beside the parts of F."""

    def __init__(self, problem: GraphPartition) -> None:
        self.problem, self.canvas, self.widget = problem, Canvas(), widgets.HTML()
        self.drawing = NetworkDrawing(self.canvas.panel(560, 400), problem.graph, None)
        self.numbers = self.canvas.panel(310, 3 * STATS_ROW)
        self.canvas.key(partition_keys(problem), lines=["bad"])

    def show(self, state: Groups, tally: dict[str, str] | None = None) -> None:
        problem = self.problem
        if problem.is_complete(state):
            parts = {
                "difference in size": problem.imbalance(state),
                "cross edges": problem.cross_edges(state),
                "F(u)": problem.value(state),
            }
        else:
            parts = {"lower bound on F": problem.lower_bound(state)}
        show_partition(self.drawing, problem, state)
        show_stats(self.numbers, {"state u": shorten(problem.label(state), 24)}, parts, tally or {})
        self.widget.value = self.canvas.svg()


def flip_bits(problem: GraphPartition) -> View:
    """A button for each vertex, which moves it to the next group, and F as it changes."""
    if not isinstance(problem, GraphPartition):
        raise ValueError("flip_bits takes a GraphPartition.")
    picture, state = SplitPicture(problem), list(problem.initial)
    buttons = [
        widgets.Button(description=str(vertex), layout={"width": "auto", "min_width": "44px"})
        for vertex in problem.vertices
    ]

    def show() -> None:
        for button, group in zip(buttons, state, strict=True):
            button.style.button_color = FILL[f"group{group % len(SERIES)}"]
            button.style.text_color = INK
        picture.show(tuple(state))

    def flip(index: int) -> None:
        state[index] = (state[index] + 1) % problem.parts
        show()

    bits = widgets.HBox(buttons, layout={"flex_flow": "row wrap"})
    controls = controls_row(widgets.Label("Move a vertex:"), bits)
    view = View([controls, picture.widget], figure=lambda: picture.canvas)
    view.watch(show)
    for index, button in enumerate(buttons):
        view.on_click(button, partial(flip, index))
    return view


def replay_partition(result: Result) -> View:
    """Step through a traced `hill_climbing` or `branch_and_bound` on a `GraphPartition`."""
    if not isinstance(getattr(result, "problem", None), GraphPartition) or result.trace is None:
        raise ValueError("replay_partition takes a search on a GraphPartition, with trace=True.")
    if isinstance(result.trace, WatchedTrace):
        raise ValueError("Your own search's bounds cannot be seen. Replay it with step_through.")
    problem, steps, replay = result.problem, result.trace.steps, Replay(result.trace)
    picture, climbing = SplitPicture(problem), result.trace.style == "climbing"
    player = Player(len(steps) - climbing)  # branch and bound has one more frame, to conclude

    def frame(number: int) -> tuple[str, Groups, dict[str, str]]:
        if number == len(steps):
            tally = {"nodes generated": f"{result.generated:,}"}
            if not result.solved:
                return result.reason, problem.root, tally
            words = "Every split has been scored or pruned, so none beats this one"
            return f"{words}: F = {result.value}.", result.state, tally
        step = steps[number]
        if climbing:
            return narrate(replay, number), step.node.state, {}
        best = step.node.f if step.kind == "goal" else step.bound
        tally = {
            "best F so far": "none" if best in (None, math.inf) else number_text(best or 0),
            "nodes generated": f"{number + 1:,}",
        }
        return _bound_sentence(problem, step), step.node.state, tally

    def show() -> None:
        words, state, tally = frame(player.value)
        picture.canvas.say(words, lines=2 if climbing else 1)
        picture.show(state, tally)

    last = len(steps) - 1  # where the climb ends, or the last pruning
    view = View([player.widget, picture.widget], figure=lambda: picture.canvas, still_at=last)
    view.watch(show, player.slider)
    return view


def _bound_sentence(problem: GraphPartition, step: Step) -> str:
    value, placed = number_text(step.node.f), len(step.node.state)
    found = step.bound is not None and step.bound < math.inf
    best = f"the best so far, {number_text(step.bound or 0)}"
    if step.kind == "goal":
        return f"Every vertex is placed, with F = {value}. That is the new best."
    if step.kind == "cutoff":
        skipped = problem.parts ** (len(problem.vertices) - placed)
        if skipped == 1:
            return f"F = {value} does not beat {best}."
        return f"F will be at least {value}, which cannot beat {best}. Prune {skipped:,} splits."
    hope = f"F could still be {value}, below {best}" if found else "No split is complete yet"
    return f"{hope}. Branch on vertex {problem.vertices[placed]}."
