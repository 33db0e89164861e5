"""Graph partition: a split whose bits flip, and a search for the best one."""

import math
from functools import partial

import ipywidgets as widgets

from aisearch.domains.partition import GraphPartition, Groups
from aisearch.search.result import Result
from aisearch.search.trace import Step
from aisearch.search.wording import number_text
from aisearch.views.display import View, controls_row
from aisearch.views.draw.graphs import GraphDrawing
from aisearch.views.draw.palette import FILL, INK, SERIES
from aisearch.views.draw.pictures import partition_svg
from aisearch.views.markup import paragraph, row, stats
from aisearch.views.steps.player import Player


def flip_bits(problem: GraphPartition) -> View:
    """A button for each vertex, which moves it to the next group, and F as it changes."""
    if not isinstance(problem, GraphPartition):
        raise ValueError("flip_bits takes a GraphPartition.")
    drawing, state = GraphDrawing(problem.graph, None), list(problem.initial)
    buttons = [
        widgets.Button(description=str(vertex), layout={"width": "auto", "min_width": "44px"})
        for vertex in problem.vertices
    ]
    picture = widgets.HTML()

    def show() -> None:
        for button, group in zip(buttons, state, strict=True):
            button.style.button_color = FILL[f"group{group % len(SERIES)}"]
            button.style.text_color = INK
        picture.value = _split(problem, drawing, tuple(state))

    def flip(index: int) -> None:
        state[index] = (state[index] + 1) % problem.parts
        show()

    bits = widgets.HBox(buttons, layout={"flex_flow": "row wrap"})
    view = View([controls_row(widgets.Label("Move a vertex:"), bits), picture])
    view.watch(show)
    for index, button in enumerate(buttons):
        view.on_click(button, partial(flip, index))
    return view


def replay_partition(result: Result) -> View:
    """Step through a traced `hill_climbing` or `branch_and_bound` on a `GraphPartition`."""
    if not isinstance(getattr(result, "problem", None), GraphPartition) or result.trace is None:
        raise ValueError("replay_partition takes a search on a GraphPartition, with trace=True.")
    problem, steps = result.problem, result.trace.steps
    drawing, picture = GraphDrawing(problem.graph, None), widgets.HTML()
    climbing = result.trace.style == "climbing"
    last = len(steps) - climbing  # branch and bound has one more frame, for its conclusion
    player = Player(last)

    def frame(number: int) -> str:
        if number == len(steps):
            return _conclusion(result, drawing)
        step = steps[number]
        if climbing:
            words = _climb_sentence(problem, step)
            return paragraph(words) + _split(problem, drawing, step.node.state)
        best = step.node.f if step.kind == "goal" else step.bound
        tally = {
            "best F so far": "none" if best in (None, math.inf) else number_text(best or 0),
            "nodes generated": f"{number + 1:,}",
        }
        words = _bound_sentence(problem, step)
        return paragraph(words) + _split(problem, drawing, step.node.state, stats(tally))

    def still() -> str:
        """The start of a climb, or the last pruning; and then the end."""
        return frame(0 if climbing else last - 1) + frame(last)

    view = View([player.widget, picture], still)
    view.watch(lambda: setattr(picture, "value", frame(player.value)), player.slider)
    return view


def _conclusion(result: Result, drawing: GraphDrawing) -> str:
    if not result.solved:
        return paragraph(result.reason)
    words = f"Every split has been scored or pruned, so none beats this one: F = {result.value}."
    tally = stats({"nodes generated": f"{result.generated:,}"})
    return paragraph(words) + _split(
        result.problem, drawing, result.problem.state(result.state), tally
    )


def _split(problem: GraphPartition, drawing: GraphDrawing, state: Groups, more: str = "") -> str:
    if problem.is_complete(state):
        figures = {
            "difference in size": problem.imbalance(state),
            "cross edges": problem.cross_edges(state),
            "F(u)": problem.value(state),
        }
    else:
        figures = {"lower bound on F": problem.lower_bound(state)}
    return row(
        partition_svg(problem, drawing, state),
        stats({"state u": problem.label(state)}) + stats(figures) + more,
    )


def _climb_sentence(problem: GraphPartition, step: Step) -> str:
    value = number_text(step.node.f)
    if step.kind == "start":
        return f"A climb starts here, at F = {value}."
    best = min(step.generated, key=lambda node: node.f, default=step.node)
    if step.kind == "stuck":
        return f"The climb ends at F = {value}, a local minimum."
    if best.f >= step.node.f:
        return f"The best neighbour has F = {number_text(best.f)}, which is no lower than {value}."
    changes = zip(problem.vertices, step.node.state, best.state, strict=True)
    moved = " and ".join(f"vertex {vertex}" for vertex, old, new in changes if old != new)
    return f"Moving {moved} helps most: it takes F from {value} to {number_text(best.f)}."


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
