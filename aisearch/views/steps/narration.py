"""One sentence for each step of a search: what happened, and why to that node."""

import math
from typing import Any

from aisearch.domains.partition import GraphPartition
from aisearch.search.problem import cheaper, rounded
from aisearch.search.trace import Trace, TraceNode
from aisearch.support.wording import counted, number_text
from aisearch.views.steps.replay import Replay

MOST_NAMED = 4
TIE_RULES = {"high_g": "the larger g", "low_g": "the smaller g"}
FATES = {
    "new": "adds {} to the frontier",
    "better": "finds a cheaper path to {}",
    "reopened": "reopens {} by a cheaper path",
    "skipped": "ignores a cheaper path to {} (already expanded)",
    "duplicate": "drops {} (already reached{cheaply})",
}

Names = dict[Any, str]


def narrate(replay: Replay, number: int) -> str:
    step = replay.steps[number]
    near = [*_rivals(replay, number), *(each.node for each in replay.steps[number : number + 2])]
    near += [child for fate in FATES for child in _with_fate(step, fate)[:MOST_NAMED]]
    names = replay.names([*near, step.node.parent or step.node])  # type: ignore[list-item]
    tell = {"best_first": _best_first, "depth_first": _depth_first, "climbing": _climbing}
    return (_watched if replay.watched else tell[replay.style])(replay, number, names)


def priority_text(trace: Trace, node: TraceNode) -> str:
    """How f comes about, such as "f = 140 + 253 = 393"."""
    f, g, h = map(number_text, (node.f, node.g, node.h))
    if trace.weight is None:
        return f"depth {f}" if trace.by_depth else f"f = {f}"
    if trace.weight in (0, math.inf):
        return f"h = {h}" if trace.weight else f"g = {g}"
    times = "" if trace.weight == 1 else f"{number_text(trace.weight)} × "
    return f"f = {g} + {times}{h} = {f}"


def _rivals(replay: Replay, number: int) -> list[TraceNode]:
    """The best of the others on the frontier, as the step's node was taken."""
    held = replay.held(number - 1, 2)[0] if number and replay.style == "best_first" else []
    return [node for node in held if node is not replay.steps[number].node]


def _with_fate(step: Any, fate: str) -> list[TraceNode]:
    return [child for child in step.generated if child.fate == fate]


def _best_first(replay: Replay, number: int, names: Names) -> str:
    step, trace, rivals = replay.steps[number], replay.trace, _rivals(replay, number)
    name, cost = names[step.node], number_text(step.node.g)
    if step.kind == "start":
        return f"The frontier holds only the start, {name}, with {priority_text(trace, step.node)}."
    if step.kind == "goal" and trace.goal_test == "generation" and number > 1:
        verdict = (
            f"{name} is a goal and has just been generated, so the search stops at cost {cost}"
        )
        if rivals and cheaper(rivals[0].f, step.node.f):
            waiting = f"{names[rivals[0]]} still waits with {priority_text(trace, rivals[0])}"
            return f"{verdict}, although {waiting}."
        return f"{verdict}."
    why = f"{name} {_why_next(trace, step.node, rivals, names)}"
    if step.kind == "goal":
        work = counted(number - 1, "expansion")
        return f"{why}; it is a goal, so the search stops with a path of cost {cost}, after {work}."
    effects = [
        phrase.format(_named(children, names), cheaply="" if trace.by_depth else " as cheaply")
        for fate, phrase in FATES.items()
        if (children := _with_fate(step, fate))
    ]
    outcome = f"expanding it {_listed(effects)}" if effects else "it has no successors"
    if number == replay.last:
        left = replay.held(number, 0)[1]
        outcome += ", and here the search was stopped" if left else ", so no path is left to try"
    return f"{why}; {outcome}."


def _why_next(trace: Trace, node: TraceNode, rivals: list[TraceNode], names: Names) -> str:
    priority = priority_text(trace, node)
    if not rivals:
        return f"was alone on the frontier, with {priority}"
    if trace.by_depth:
        return f"had waited longest, with {priority}"
    if rounded(rivals[0].f) != rounded(node.f):
        return f"had the lowest {priority}"
    rule = TIE_RULES.get(trace.tie_break) if rounded(rivals[0].g) != rounded(node.g) else None
    winner = f"the tie goes to {rule}" if rule else "it has waited longer"
    return f"tied with {names[rivals[0]]} for the lowest {priority}, and {winner}"


def _depth_first(replay: Replay, number: int, names: Names) -> str:
    step, by_depth = replay.steps[number], replay.trace.by_depth
    node, bound = step.node, math.inf if step.bound is None else step.bound
    if node.parent is None:
        again = f"Iteration {replay.round_starts.index(number) + 1} begins again" if number else ""
        subject = f"{again or 'The search begins'} at {names[node]}"
    else:
        first = replay.children(node.parent, number)[0] is node
        move = f"{'Going down from' if first else 'Back at'} {names[node.parent]}"
        subject = f"{move}, the {'first' if first else 'next'} child is {names[node]}"
    limit = f"the {'limit' if by_depth else 'bound'} of {number_text(bound)}"
    within = "there is no bound yet" if bound == math.inf else f"it is within {limit}"
    beyond = "exceeds" if cheaper(bound, node.f) else "cannot beat"
    cheaply = "" if by_depth else " as cheaply"
    outcome = {
        "expand": f"{'it is no goal' if step.bound is None else within}, so it is expanded",
        "goal": "it is a goal" if step.bound is None else f"{within}, and it is a solution",
        "duplicate": f"its state was already reached{cheaply}, so it is dropped",
        "cutoff": f"it {beyond} {limit}, so it is cut off",
    }[step.kind]
    if step.kind == "cutoff" and number == replay.last and cheaper(node.f, bound):
        outcome = "here the search was stopped"
    return f"{subject}, with {priority_text(replay.trace, node)}; {outcome}."


def _climbing(replay: Replay, number: int, names: Names) -> str:
    step, problem = replay.steps[number], replay.trace.problem
    splits = isinstance(problem, GraphPartition)

    def place(node: TraceNode) -> str:
        return f"{names[node]} ({'F =' if splits else 'value'} {number_text(node.f)})"

    if step.kind == "start":
        return f"{'A new' if number else 'The'} climb starts at {place(step.node)}."
    if step.kind == "goal":
        return f"{place(step.node)} is a goal, so the climb ends."
    if step.kind == "stuck":
        return f"The climb ends at {place(step.node)}, a local minimum: no neighbour is lower."
    seen = f"From {place(step.node)} the climber sees {counted(len(step.generated), 'neighbour')}"
    if number == replay.last:
        return f"{seen}, and here the search was stopped."
    chosen = replay.steps[number + 1].node
    if chosen is step.node:
        return f"{seen}, and none is lower."
    if not splits:
        return f"{seen}, and moves to the best: {place(chosen)}."
    changes = zip(problem.vertices, step.node.state, chosen.state, strict=True)
    moved = _listed([f"vertex {vertex}" for vertex, old, new in changes if old != new])
    return f"{seen}. Moving {moved} helps most, and gives {place(chosen)}."


def _watched(replay: Replay, number: int, names: Names) -> str:
    """Only what could be seen from outside the function."""
    trace: Any = replay.trace
    step, name = replay.steps[number], names[replay.steps[number].node]
    handed = _named(step.generated, names) if step.generated else "no successors"
    sentence = {
        "start": f"{trace.algorithm} starts {'again ' * bool(number)}at {name}.",
        "expand": f"{trace.algorithm} expands {name}, and generates {handed}.",
        "duplicate": f"{trace.algorithm} expands {name} again; no cheaper way to it was seen.",
        "goal": "",
    }[step.kind]
    return f"{sentence} {trace.ending}".strip() if number == replay.last else sentence


def _named(nodes: list[TraceNode], names: Names) -> str:
    if len(nodes) > MOST_NAMED:
        return counted(len(nodes), "state")
    return _listed([names[node] for node in nodes])


def _listed(words: list[str]) -> str:
    """
    >>> _listed(["a", "b", "c"])
    'a, b and c'
    """
    comma = "," if any(" and " in word for word in words) else ""
    return f"{', '.join(words[:-1])}{comma} and {words[-1]}" if words[1:] else words[0]
