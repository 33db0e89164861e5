"""Lesson 1, graph partition: a split whose bits flip, and a search for the best one."""

import math
from functools import partial
from typing import Any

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


class Split(Canvas):
    """The graph in its groups, beside the parts of F."""

    def __init__(self, problem: GraphPartition, complete: bool = True) -> None:
        super().__init__()
        self.problem = problem
        self.drawing = NetworkDrawing(self.panel(560, 400), problem.graph, None)
        self.numbers = self.panel(310, 3 * STATS_ROW)
        self.key(partition_keys(problem) | ({} if complete else {"plain": "not placed"}), ["bad"])

    def show_split(self, state: Groups, *tallies: dict[str, Any]) -> None:
        problem = self.problem
        if problem.is_complete(state):
            parts = {
                "difference in size": problem.imbalance(state),
                "cross edge(s)": problem.cross_edges(state),
                "F(u)": problem.value(state),
            }
        else:
            parts = {"lower bound on F": problem.lower_bound(state)}
        show_partition(self.drawing, problem, state)
        show_stats(self.numbers, {"state u": shorten(problem.label(state), 24)}, parts, *tallies)


def flip_bits(problem: GraphPartition) -> View:
    """A button for each vertex, which moves it to the next group, and F as it changes."""
    if not isinstance(problem, GraphPartition):
        raise ValueError("flip_bits takes a GraphPartition.")
    canvas, state = Split(problem), list(problem.initial)
    narrow = {"width": "auto", "min_width": "44px"}
    buttons = [widgets.Button(description=str(name), layout=narrow) for name in problem.vertices]

    def show() -> None:
        for button, group in zip(buttons, state, strict=True):
            button.style.button_color = FILL[f"group{group % len(SERIES)}"]
            button.style.text_color = INK
        canvas.show_split(tuple(state))

    def flip(index: int) -> None:
        state[index] = (state[index] + 1) % problem.parts
        show()

    bits = widgets.HBox(buttons, layout={"flex_flow": "row wrap"})
    view = View([controls_row(widgets.Label("Move a vertex:"), bits), canvas])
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
    climbing = result.trace.style == "climbing"
    canvas = Split(problem, complete=climbing)
    player = Player(len(steps) - climbing)  # branch and bound has one more frame, to conclude

    def show() -> None:
        if climbing:
            canvas.say(narrate(replay, player.value), lines=2)
            canvas.show_split(steps[player.value].node.state)
        elif player.value < len(steps):
            step = steps[player.value]
            best = step.node.f if step.kind == "goal" else step.bound
            so_far = {"best F so far": "none" if best in (None, math.inf) else number_text(best)}
            canvas.say(_bound_sentence(problem, step))
            canvas.show_split(step.node.state, so_far | {"node(s) generated": player.value + 1})
        else:
            proof = "Every split has been scored or pruned, so none beats this one"
            canvas.say(f"{proof}: F = {result.value}." if result else result.reason)
            canvas.show_split(result.state or problem.root, {"node(s) generated": result.generated})

    view = View([player.widget, canvas], still_at=len(steps) - 1)  # the end, or the last pruning
    view.watch(show, player.slider)
    return view


def _bound_sentence(problem: GraphPartition, step: Step) -> str:
    value, placed = number_text(step.node.f), len(step.node.state)
    best = f"the best so far, {number_text(step.bound or 0)}"
    if step.kind == "goal":
        return f"Every vertex is placed, with F = {value}. That is the new best."
    if step.kind == "cutoff" and placed == len(problem.vertices):
        return f"F = {value} does not beat {best}."
    if step.kind == "cutoff":
        skipped = problem.parts ** (len(problem.vertices) - placed)
        return f"F will be at least {value}, which cannot beat {best}. Prune {skipped:,} splits."
    found = step.bound not in (None, math.inf)
    hope = f"F could still be {value}, below {best}" if found else "No split is complete yet"
    return f"{hope}. Branch on vertex {problem.vertices[placed]}."
