"""Graph partition: a split whose bits flip, and a search for the best one."""

from functools import partial

import ipywidgets as widgets

from aisearch.domains.partition import GraphPartition, Groups
from aisearch.search.result import Result, number_text
from aisearch.search.trace import Step
from aisearch.views.display import View, controls_row
from aisearch.views.drawing import partition_svg
from aisearch.views.graph_drawing import GraphDrawing
from aisearch.views.markup import paragraph, row, stats
from aisearch.views.palette import FILL, INK, SERIES
from aisearch.views.player import Player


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
    explain = _climb_sentence if result.trace.style == "climbing" else _bound_sentence
    drawing, picture = GraphDrawing(problem.graph, None), widgets.HTML()
    player = Player(len(steps) - 1)

    def show() -> None:
        step = steps[player.value]
        picture.value = _split(problem, drawing, step.node.state) + paragraph(
            explain(problem, step)
        )

    view = View([player.widget, picture])
    view.watch(show, player.slider)
    return view


def _split(problem: GraphPartition, drawing: GraphDrawing, state: Groups) -> str:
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
        stats({"state u": problem.label(state)}) + stats(figures),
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
    moved = " and ".join(str(vertex) for vertex, old, new in changes if old != new)
    return f"Moving {moved} helps most: it takes F from {value} to {number_text(best.f)}."


def _bound_sentence(problem: GraphPartition, step: Step) -> str:
    value, placed = number_text(step.node.f), len(step.node.state)
    found = step.bound is not None and step.bound < float("inf")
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
