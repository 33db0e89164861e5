"""The judge of uniform cost, greedy, A*, weighted A* and IDA*.

Each stage adds one thing, so that a failure has a name, and earns its share of the marks. Trees
show the priority, since no state is met twice there. Graphs show what is done with a state that is
met again. Last come graphs that the answer has already solved, each with one twist.
"""

import random
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import networkx as nx

from aisearch.exercises.graphs import Digraph, random_graph, random_tree, with_any_admissible_h
from aisearch.exercises.judges import rules
from aisearch.exercises.judges.advice import named
from aisearch.exercises.judges.own_work import require_function
from aisearch.exercises.judges.rules import NEXT_BOUND, RULES, VISITED, Imitation
from aisearch.exercises.judges.trials import MODELS, Trial, Twist
from aisearch.exercises.mistake import Mistake
from aisearch.exercises.verdicts import credit
from aisearch.support.validation import one_of

WEIGHTS = (1, 1, 1.5, 2, 3, 5)
CYCLING = "repeated states not detected"

# The smallest graph for each trap. Only a goal has an h of zero.
CHAIN = Digraph.parse("SA2 AG3", "S4 A2")
LONG_WAIT = Digraph.parse("SA1 AG80", "S1 A1")
TREES = [
    CHAIN,
    Digraph.parse("SA1 AG5 SB2", "S2 A1 B1"),
    Digraph.parse("SA1 AC1 CD1 DG9 SB1", "S4 A3 C3 D3 B4"),
]
WAY_BACK = Digraph.parse("SA1 AS1 AA1 AG1", "S1 A1")
TWO_WAYS = Digraph.parse("SA1 SB2 AC3 BC1 CG2", "S5 A1 B1 C1")
DIAMOND = Digraph.parse("SA1 SB1 AC1 BC1 CG1", "S3 A2 B2 C1")
REPEATS = [
    Digraph.parse("SG5 SA1 AG2", "S2 A1"),
    Digraph.parse("SA1 SB2 AG3 BG4", "S2 A1 B1"),
    Digraph.parse("SA9 SB1 BA1 AG1 SG5", "S2 A1 B1"),
    Digraph.parse("SA3 SB1 BA1 AG2", "S2 A2 B1"),
    Digraph.parse("SA3 SB3 BA1 AG17", "S3 A2 B1"),
    Digraph.parse("SA6 SB2 BA1 BG7", "S1 A3 B1"),
    Digraph.parse("SA4 SB1 BA1 AG4 SG7", "S4 A4 B4"),
    DIAMOND,
]
FULL_HEAP = Digraph.parse("SG12 EC1 SC4 SE2 EG8 SA7 SD13 SB2", "S1 A1 B4 C1 D2 E2")
REOPENINGS = [
    Digraph.parse("SA1 SB3 AB1 BG3", "S1 A4 B1"),
    Digraph.parse("SA1 SB4 AB1 BG4 SG7", "S1 A5 B1"),
    TWO_WAYS,
]
CUT_OFF_CYCLES = [
    Digraph.parse("SA1 AB1 BS1 GS1", "S1 A1 B1"),
    Digraph.parse("SA9 AB1 BC1 CA1 GS1", "S9 A9 B9 C9"),
    Digraph.parse("SA9 AA1 AB1 BA1", "S9 A9 B9"),
]


@dataclass(frozen=True)
class Place:
    """A state with no order."""

    name: str
    world: int = 0

    def __repr__(self) -> str:
        return f"<{self.name}>"


def _both_orders(graphs: list[Digraph]) -> list[Digraph]:
    return [*graphs, *(graph.reordered() for graph in graphs)]


_LOWER = {"S": "s", "A": "a", "G": "g"}  # the same objects each time, so that `is` works
SOLVED = [CHAIN, *_both_orders([*TREES[1:], *REPEATS[:5]]), WAY_BACK, *CUT_OFF_CYCLES]
TWISTS = [
    (Twist("no path", "there is no path"), [Digraph.parse("SA1 GA1", "S1 A1")]),
    (Twist(CYCLING, "there is no path"), CUT_OFF_CYCLES),
    (Twist("h of 0 taken for the goal", "h is 0"), [replace(tree, h={}) for tree in TREES]),
    (Twist("problem.h in place of h", "problem.h is another", decoy=True), SOLVED[:7]),
    (Twist("whole costs assumed"), [graph.scaled(0.001) for graph in SOLVED]),
    (Twist("a number for infinity"), [graph.scaled(10**12) for graph in SOLVED]),
    (Twist("goal hard-coded", "the states are called s, a and g", _LOWER.get), [CHAIN]),
    (Twist("start equal to goal"), [replace(CHAIN, h={}, goals=["S"])]),
    (Twist("is for ==", "equal states are not one object", "state {}".format), SOLVED),
    (Twist("states taken for text", "the states are objects", Place), [CHAIN]),
    (Twist("ties that compare states", "the states have no order", Place), [DIAMOND]),
]
for order in ("SABG", "ASBG", "GSAB"):
    note = f"the states are numbers, and {order[0]} is 0"
    TWISTS.append((Twist("state 0 taken for nothing", note, order.index), [CHAIN, REPEATS[2]]))


def judge_search(
    answer: Any,
    rng: random.Random,
    search: str,
    graphs: Sequence[Digraph] = (),
    *,
    mending: bool = False,
) -> None:
    """The course's stages, and then the paths on `graphs`.

    With `mending` the student was given an A* that never reopens, which alone earns nothing.
    """
    require_function(answer, *MODELS[one_of(search, MODELS, "search")][1])
    stages, share = _Stages(answer, search, rng), 0 if mending else 1
    stages.forgets_between_calls()
    trees = stages.order_on_trees()
    credit(0.25 * share, "It takes states in the right order on trees.")
    stages.paths_on_trees(trees)
    credit(0.4 * share, "It returns their paths.")
    stages.repeats_on_graphs(trees)
    credit(0.6 * share, "It passes the ordinary graphs.")
    if mending or search == "ida_star" or any(graph.inconsistent for graph in graphs):
        stages.reopening()
        credit(0.75, "It passes those with an inconsistent h.")
    credit(0.75)
    stages.twists()
    for graph in graphs:
        trial = stages.trial(stages.weighted(graph), Twist(disguise=graph.real.get))
        if not trial.is_right:
            raise trial.crashed() or trial.no_path() or trial.blame("wrong path")
    credit(0)  # a judge that goes on from here gives its own marks


class _Stages:
    """Each raises the first `Mistake` that it finds."""

    def __init__(self, answer: Any, search: str, rng: random.Random) -> None:
        self.answer, self.search, self.rng = answer, search, rng
        self.deepening = search == "ida_star"

    def forgets_between_calls(self) -> None:
        world = uuid.uuid4().int  # states that no earlier check has shown to the answer
        twist = Twist(disguise=lambda name: Place(name, world))
        if self.trial(CHAIN, twist).is_right and not (again := self.trial(CHAIN, twist)).is_right:
            raise again.blame("memory of an earlier call")

    def order_on_trees(self) -> list[Trial]:
        trials = self._trials([*TREES, *self._random(random_tree, range(3, 12), 6)])
        if mistake := self._wrong_order(trials):
            if self.deepening:  # a set that outlives its iteration spoils even the trees
                self._explores_a_state_again()
            raise mistake
        if self.deepening:
            self._require_iterations(trials)
        return trials

    def _wrong_order(self, trials: list[Trial]) -> Mistake | None:
        if slipped := next((trial for trial in trials if trial.imitated().slip), None):
            return slipped.out_of_turn(self._name_the_order(trials))
        for trial in trials:
            if trial.endless:
                return trial.blame(NEXT_BOUND if self.deepening else CYCLING)
            if "G" not in trial.imitated().reached:
                return trial.no_path() or trial.blame("no search" if trial.path else "path missed")
        return None

    def _name_the_order(self, trials: list[Trial]) -> str:
        rule = RULES[self.search]
        if not any(Imitation.on(_goalless(t.graph), rule).follow(t.order).slip for t in trials):
            return "no stop at the goal"
        for name, first in (("one list for all paths", -1), ("no frontier", 0)):
            if not self.deepening and all(_only_descends(trial, first) for trial in trials):
                return name
        if self.deepening and not any(map(_starts_again, trials)):
            return "no iterations"
        for slip in rules.coded_priorities(self.search):
            if not any(trial.imitated(slip, self.deepening).slip for trial in trials):
                return slip.name
        return NEXT_BOUND if self.deepening else "wrong order"

    def _explores_a_state_again(self) -> None:
        """The first bound is C* here, so this trap does not depend on how the bound is raised."""
        for trial in map(self.trial, _both_orders([TWO_WAYS])):
            if trial.order[:4] == list("SACB") and trial.order[4:5] != ["C"] and not trial.is_right:
                raise trial.crashed() or trial.blame(VISITED.name)

    def _require_iterations(self, trials: list[Trial]) -> None:
        if not any(map(_starts_again, trials)):
            expected, got = "S expanded for each of the bounds 4 and 5", "S expanded once"
            instance = self.trial(CHAIN).instance
            raise named("no iterations", expected=expected, got=got, instance=instance)
        for trial in trials if all(map(_level_by_level, trials)) else []:
            if jump := _first_jump(trial):
                expected = "one branch finished before the next is begun"
                raise named("not depth-first", expected=expected, got=jump, instance=trial.instance)
        if (iterations := self.trial(LONG_WAIT).order.count("S")) > 20:
            raise named(NEXT_BOUND, expected="the bounds 1, 2 and 81", got=f"{iterations} bounds")

    def paths_on_trees(self, trials: list[Trial]) -> None:
        for trial in trials:
            if not trial.is_right:
                raise trial.no_path() or trial.blame("path missed")

    def repeats_on_graphs(self, trees: list[Trial]) -> None:
        for trial in self._trials(_both_orders([WAY_BACK])):
            if not trial.is_right:
                name = CYCLING if trial.endless else "successors skipped"
                raise trial.no_path() or trial.blame(name)
        graphs = [*_both_orders(REPEATS), FULL_HEAP, *self._random(random_graph, range(4, 12), 5)]
        trials = self._trials(graphs)
        self._require_paths(trials, hasty=not all(tree.imitated().complete for tree in trees))
        if slipped := next((trial for trial in trials if trial.slipped), None):
            raise slipped.out_of_turn(self._name_the_repeats(trials, "frontier out of order"))

    def reopening(self) -> None:
        graphs = self._random(random_graph, range(4, 10), 6)
        bumpy = [with_any_admissible_h(self.rng, graph) for graph in graphs]
        self._require_paths(self._trials([*_both_orders(REOPENINGS), *bumpy]))

    def _require_paths(self, trials: list[Trial], hasty: bool = False) -> None:
        if (failed := next((trial for trial in trials if not trial.is_right), None)) is None:
            return
        if failed.endless:
            name = CYCLING
        elif failed.path and hasty:
            name = (rules.GOAL_FIRST if self.deepening else rules.HASTY).name
        else:
            symptom = "path not the cheapest" if failed.path else "path missed"
            name = self._name_the_repeats(trials, symptom)
        raise failed.no_path() or failed.blame(name)

    def _name_the_repeats(self, trials: list[Trial], symptom: str) -> str:
        """The treatment of repeated states that would explain every order, if there is one."""
        if self.deepening:
            return symptom if any(map(_repeats_in_an_iteration, trials)) else VISITED.name
        plain = [trial for trial in trials if trial.graph.weight == 1]
        for slip in rules.WRONG_REPEATS if symptom != "path missed" else []:
            if all(trial.imitated(slip.made_in(self.search)).complete for trial in plain):
                return slip.name
        return symptom

    def twists(self) -> None:
        for twist, graphs in TWISTS:
            for trial in (self.trial(graph, twist) for graph in graphs):
                if trial.slipped and trial.crash is None:
                    raise trial.out_of_turn(twist.mistake)
                if not trial.is_right:
                    ended = twist.mistake == CYCLING and not trial.endless and trial.crash is None
                    raise trial.blame("no path" if ended else twist.mistake)

    def trial(self, graph: Digraph, twist: Twist | None = None) -> Trial:
        return Trial(self.answer, self.search, graph, twist or Twist())

    def weighted(self, graph: Digraph) -> Digraph:
        weighs = self.search == "weighted_astar"
        return replace(graph, weight=self.rng.choice(WEIGHTS) if weighs else 1)

    def _random(self, make: Callable[..., Digraph], sizes: range, each: int) -> list[Digraph]:
        return [self.weighted(make(self.rng, size)) for size in sizes for _ in range(each)]

    def _trials(self, graphs: Iterable[Digraph]) -> list[Trial]:
        """Smallest first, up to one that does not end."""
        trials = []
        for trial in map(self.trial, sorted(graphs, key=lambda g: (len(g.states), len(g.edges)))):
            if fault := trial.crashed():
                raise fault
            trials.append(trial)
            if trial.endless:
                break
        return trials


def _goalless(graph: Digraph) -> Digraph:
    return replace(graph, edges=[edge for edge in graph.edges if not graph.is_goal(edge[1])])


def _starts_again(trial: Trial) -> bool:
    return trial.order.count("S") > 1


def _repeats_in_an_iteration(trial: Trial) -> bool:
    return any(len(set(states)) < len(states) for states in "".join(trial.order).split("S"))


def _only_descends(trial: Trial, first: int) -> bool:
    """Is each state among the successors of the one before, from the index `first` on?"""
    return all(b in [*trial.graph.costs[a]][first:] for a, b in pairwise(trial.order) if a != b)


def _level_by_level(trial: Trial) -> bool:
    depth = nx.shortest_path_length(trial.graph.network, "S")
    return all(b == "S" or depth[a] <= depth[b] for a, b in pairwise(trial.order))


def _first_jump(trial: Trial) -> str | None:
    """A step back into a branch that a depth-first search would have finished."""
    paths = nx.shortest_path(trial.graph.network, "S")
    jumps = ((a, b) for a, b in pairwise(trial.order) if not {*paths[b][:-1]} <= {*paths[a]})
    return next((f"{b} straight after {a}" for a, b in jumps), None)
