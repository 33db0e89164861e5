"""One sentence for each step of a search: what happened, and why to that node."""

import math

from aisearch.search.trace import Trace, TraceNode
from aisearch.search.wording import counted, number_text
from aisearch.views.steps.replay import Replay

MOST_NAMED = 4
TIE_RULES = {"high_g": "the larger g", "low_g": "the smaller g"}
FATES = {
    "new": "adds {} to the frontier",
    "better": "finds a cheaper path to {}",
    "reopened": "reopens {} by a cheaper path",
    "skipped": "ignores a cheaper path to {} (already expanded)",
    "duplicate": "drops {} (already reached as cheaply)",
}


def narrate(replay: Replay, step: int) -> str:
    tell = {"best_first": _best_first, "depth_first": _depth_first, "climbing": _climbing}
    return tell[replay.style](replay, step)


def priority_text(trace: Trace, node: TraceNode) -> str:
    """How f comes about, such as "f = 140 + 253 = 393"."""
    f, g, h = map(number_text, (node.f, node.g, node.h))
    if trace.weight is None:
        return f"f = {f}"
    if trace.weight in (0, math.inf):
        return f"h = {h}" if trace.weight else f"g = {g}"
    times = "" if trace.weight == 1 else f"{number_text(trace.weight)} × "
    return f"f = {g} + {times}{h} = {f}"


def _best_first(replay: Replay, number: int) -> str:
    step, trace = replay.steps[number], replay.trace
    name, cost = replay.name(step.node), number_text(step.node.g)
    if step.kind == "start":
        return f"The frontier holds only the start, {name}, with {priority_text(trace, step.node)}."
    rivals = [node for node in replay.held(number - 1, 2)[0] if node is not step.node]
    if step.kind == "goal" and trace.goal_test == "generation" and number > 1:
        verdict = (
            f"{name} is a goal and has just been generated, so the search stops at cost {cost}"
        )
        if rivals and rivals[0].f < step.node.f:
            waiting = f"{replay.name(rivals[0])} still waits with {priority_text(trace, rivals[0])}"
            return f"{verdict}, although {waiting}."
        return f"{verdict}."
    why = f"{name} {_why_next(replay, step.node, rivals)}"
    if step.kind == "goal":
        work = counted(number - 1, "expansion")
        return f"{why}; it is a goal, so the search stops with a path of cost {cost}, after {work}."
    effects = [
        phrase.format(_names(replay, children))
        for fate, phrase in FATES.items()
        if (children := [child for child in step.generated if child.fate == fate])
    ]
    outcome = f"expanding it {_listed(effects)}" if effects else "it has no successors"
    if number == replay.last:
        left = replay.held(number, 0)[1]
        outcome += ", and here the search was stopped" if left else ", so no path is left to try"
    return f"{why}; {outcome}."


def _why_next(replay: Replay, node: TraceNode, rivals: list[TraceNode]) -> str:
    priority = priority_text(replay.trace, node)
    if not rivals:
        return f"was alone on the frontier, with {priority}"
    if rivals[0].f != node.f:
        return f"had the lowest {priority}"
    rule = TIE_RULES.get(replay.trace.tie_break) if rivals[0].g != node.g else None
    winner = f"the tie goes to {rule}" if rule else "it has waited longer"
    return f"tied with {replay.name(rivals[0])} for the lowest {priority}, and {winner}"


def _depth_first(replay: Replay, number: int) -> str:
    step = replay.steps[number]
    node, bound = step.node, math.inf if step.bound is None else step.bound
    if node.parent is None:
        again = f"Iteration {replay.round_starts.index(number) + 1} begins again" if number else ""
        subject = f"{again or 'The search begins'} at {replay.name(node)}"
    else:
        first = replay.children[node.parent][0] is node  # type: ignore[index]
        parent = replay.name(node.parent)  # type: ignore[arg-type]
        move = f"Going down from {parent}" if first else f"Back at {parent}"
        subject = f"{move}, the {'first' if first else 'next'} child is {replay.name(node)}"
    priority, limit = priority_text(replay.trace, node), f"the bound of {number_text(bound)}"
    within = "there is no bound yet" if bound == math.inf else f"it is within {limit}"
    outcome = {
        "expand": f"{within}, so it is expanded",
        "goal": f"{within}, and it is a solution",
        "duplicate": "its state was already reached as cheaply, so it is dropped",
        "cutoff": f"it {'exceeds' if node.f > bound else 'cannot beat'} {limit}, so it is cut off",
    }[step.kind]
    if step.kind == "cutoff" and number == replay.last and node.f < bound:
        outcome = "here the search was stopped"
    return f"{subject}, with {priority}; {outcome}."


def _climbing(replay: Replay, number: int) -> str:
    step = replay.steps[number]
    here = f"{replay.name(step.node)} (value {number_text(step.node.f)})"
    if step.kind == "start":
        return f"{'A new' if number else 'The'} climb starts at {here}."
    if step.kind == "goal":
        return f"{here} is a goal, so the climb ends."
    if step.kind == "stuck":
        return f"The climb ends at {here}, since no neighbour is lower."
    seen = f"From {here} the climber sees {counted(len(step.generated), 'neighbour')}"
    if number == replay.last:
        return f"{seen}, and here the search was stopped."
    chosen = replay.steps[number + 1].node
    if chosen is step.node:
        return f"{seen}, and none is lower."
    return f"{seen}, and moves to the best: {replay.name(chosen)} (value {number_text(chosen.f)})."


def _names(replay: Replay, nodes: list[TraceNode]) -> str:
    if len(nodes) > MOST_NAMED:
        return counted(len(nodes), "state")
    return _listed([replay.name(node) for node in nodes])


def _listed(words: list[str]) -> str:
    """
    >>> _listed(["a", "b", "c"])
    'a, b and c'
    """
    comma = "," if any(" and " in word for word in words) else ""
    return f"{', '.join(words[:-1])}{comma} and {words[-1]}" if words[1:] else words[0]
