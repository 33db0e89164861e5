"""The judge of uniform cost, greedy, A*, weighted A* and IDA*.

Each stage isolates one thing, so that a failure has a name. Trees show the priority, since no
state is met twice there. Graphs then show what is done with a state that is met again.
"""

import random
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import networkx as nx

from aisearch.exercises.graphs import Digraph, random_graph, random_tree, with_any_admissible_h
from aisearch.exercises.judges.advice import named
from aisearch.exercises.judges.replay import WRONG_PRIORITIES, Priority, Replay, by_g, by_h, replay
from aisearch.exercises.judges.runs import Place, Run, Search
from aisearch.exercises.mistake import Mistake
from aisearch.search.problem import State
from aisearch.search.wording import number_text

# The smallest graph for each trap, so that no seed can miss one.
CHAIN = Digraph.parse("SA2 AG3", "S4 A2")
SIDE_ROAD = Digraph.parse("SA1 AG5 SB2", "S2 A1 B1")
LONG_LANE = Digraph.parse("SA1 AC1 CD1 DG9 SB1", "S4 A3 C3 D3 B4")
DIAMOND = Digraph.parse("SA1 SB1 AC1 BC1 CG1", "S3 A2 B2 C1")
CUT_OFF = Digraph.parse("SA1 GA1", "S1 A1")
CUT_OFF_CYCLE = Digraph.parse("SA1 AB1 BS1 GS1", "S1 A1 B1")
TWO_WAYS = Digraph.parse("SA1 SB2 AC3 BC1 CG2", "S5")
REPEATS = [
    Digraph.parse("SG5 SA1 AG2", "S2 A1"),
    Digraph.parse("SA1 SB2 AG2 BG4", "S2 A1 B1"),
    Digraph.parse("SA9 SB1 BA1 AG1 SG5", "S2 A1 B1"),
]
REOPENINGS = [
    Digraph.parse("SA1 SB3 AB1 BG3", "A4"),
    Digraph.parse("SA1 SB4 AB1 BG4 SG7", "A5"),
    TWO_WAYS,
]


@dataclass
class SearchJudge:
    """Call `judge()`. It raises the first `Mistake` that it finds."""

    search: Search
    rng: random.Random
    priority: Priority
    weights: Sequence[float] = (1,)
    inconsistent: bool = False  # must it cope with a heuristic that is only admissible?
    deepening: bool = False  # is it IDA*?

    def judge(self) -> None:
        self._forgets_between_calls()
        if self.deepening:
            self._explores_a_state_again()
        trees = self._priority_on_trees()
        self._special(CUT_OFF, "no path", "there is no path")
        self._special(CUT_OFF_CYCLE, "repeated states not detected", "there is no path")
        self._repeats_on_graphs(trees)
        if self.inconsistent:
            self._reopening()
        self._special(CHAIN, "goal hard-coded", "the states are called s, a and g", str.lower)
        self._special(replace(CHAIN, h={}, goal="S"), "start equal to goal")
        self._special(CHAIN, "states taken for text", "the states are objects", Place)
        self._special(DIAMOND, "ties that compare states", "the states have no order", Place)
        for names in ("SAG", "ASG", "GAS"):
            note = f"the states are numbers, and {names[0]} is 0"
            self._special(CHAIN, "state 0 taken for nothing", note, names.index)

    def _forgets_between_calls(self) -> None:
        world = uuid.uuid4().int  # states that no earlier check has shown to the answer
        runs = (self._run(CHAIN, lambda name: Place(name, world)) for _ in range(2))
        if next(runs).is_right and not (second := next(runs)).is_right:
            raise second.blame("memory of an earlier call")

    def _explores_a_state_again(self) -> None:
        """The first bound is C* here, so this trap does not depend on how the bound is raised."""
        for graph in _both_orders([TWO_WAYS]):
            run = self._run(graph)
            skipped = run.order[:4] == list("SACB") and run.order[4:5] != ["C"]
            if skipped and not run.is_right:
                raise run.plain_fault() or run.blame("a global visited set in IDA*")

    def _priority_on_trees(self) -> list[Run]:
        trees = [*self._random(random_tree, range(3, 12), 12), SIDE_ROAD, LONG_LANE]
        if self.deepening:  # a bound that creeps up by a fixed step never gets there
            trees.append(random_tree(self.rng, 12, unit=10**6))
        runs = self._runs(trees)
        if slips := [run for run in runs if self._replay(run).slip]:
            raise _out_of_turn(self._name_the_order(runs), slips[0], self._replay(slips[0]))
        for run in runs:
            if run.endless:
                bound = "wrong next bound in IDA*"
                raise run.blame(bound if self.deepening else "repeated states not detected")
            if not run.is_right:
                raise run.blame("path missed")
            if not set((run.path or [])[:-1]) <= set(run.order):
                raise run.blame("no search")
        if self.deepening and not _any_starts_again(runs):
            run = self._run(CHAIN)
            expected, got = "S expanded for each of the bounds 4 and 5", "S expanded once"
            raise named("no iterations", expected=expected, got=got, instance=run.instance)
        if self.deepening and all(map(_level_by_level, runs)):
            for run in runs:
                if jump := _first_jump(run):
                    expected = "one branch finished before the next is begun"
                    raise named(
                        "not depth-first", expected=expected, got=jump, instance=run.instance
                    )
        return runs

    def _name_the_order(self, runs: list[Run]) -> str:
        if not any(self._replay(run, _without_goal(run.graph)).slip for run in runs):
            return "no stop at the goal"
        if not self.deepening and all(map(_only_descends, runs)):
            return "no frontier"
        if self.deepening and not _any_starts_again(runs):
            return "no iterations"
        for name, wrong in WRONG_PRIORITIES[self.priority]:
            replays = (replay(r.graph, r.order, wrong, deepening=self.deepening) for r in runs)
            # Depth-first within any bound is what IDA* does, right or wrong.
            if not any(done.slip for done in replays) and not (self.deepening and "first" in name):
                return name
        return "wrong next bound in IDA*" if self.deepening else "wrong order"

    def _repeats_on_graphs(self, trees: list[Run]) -> None:
        runs = self._runs([*_both_orders(REPEATS), *self._random(random_graph, range(4, 10), 12)])
        failed = next((run for run in runs if not run.is_right), None)
        if failed is None:
            return
        if failed.endless:
            raise failed.blame("repeated states not detected")
        if failed.path and not all(self._replay(run).complete for run in trees):
            hasty = "before the bound" if self.deepening else "on generation"
            raise failed.blame(f"goal tested {hasty}")
        if self.deepening:
            raise failed.blame("a global visited set in IDA*")
        if failed.path and self._explains(runs, "reopen"):
            raise failed.blame("stale parent pointers")
        if self._explains(runs, "ignored") or self._explains(runs, "unmoved"):
            raise failed.blame("cheaper path to a frontier state ignored")
        raise failed.blame("path not the cheapest" if failed.path else "path missed")

    def _reopening(self) -> None:
        graphs = self._random(random_graph, range(4, 10), 12)
        bumpy = [with_any_admissible_h(self.rng, graph) for graph in graphs]
        runs = self._runs([*_both_orders(REOPENINGS), *bumpy])
        failed = next((run for run in runs if not run.is_right), None)
        if failed is None:
            return
        if self.deepening:
            raise failed.blame("a global visited set in IDA*")
        if all(len(set(run.order)) == len(run.order) for run in runs):
            raise failed.blame("no reopening")
        stale = self._explains(runs, "reopen")
        raise failed.blame("stale parent pointers" if stale else "path not the cheapest")

    def _special(
        self, graph: Digraph, name: str, note: str = "", disguise: Callable[[str], State] = str
    ) -> None:
        """A graph with one unusual feature, which is then the reason for any failure."""
        run = self._run(graph, disguise, note, name)
        if not run.is_right:
            cyclic = graph is CUT_OFF_CYCLE and not run.endless and run.crash is None
            raise run.blame("no path" if cyclic else name)

    def _random(self, make: Callable[..., Digraph], sizes: range, each: int) -> list[Digraph]:
        unit = 0.25 if self.deepening else 1
        graphs = [make(self.rng, size, unit) for size in sizes for _ in range(each)]
        return [replace(graph, weight=self.rng.choice(self.weights)) for graph in graphs]

    def _runs(self, graphs: Iterable[Digraph]) -> list[Run]:
        """Smallest first."""
        runs = []
        for graph in sorted(graphs, key=lambda graph: (len(graph.states), len(graph.edges))):
            runs.append(run := self._run(graph))
            if fault := run.plain_fault():
                raise fault
            if run.endless:
                break
        return runs

    def _run(
        self,
        graph: Digraph,
        disguise: Callable[[str], State] = str,
        note: str = "",
        suspect: str | None = None,
    ) -> Run:
        shown = replace(graph, h={}) if self.priority is by_g else graph
        return Run(self.search, shown, disguise, note, suspect, any_path=self.priority is by_h)

    def _replay(self, run: Run, graph: Digraph | None = None) -> Replay:
        return replay(graph or run.graph, run.order, self.priority)

    def _explains(self, runs: list[Run], cheaper_path: str) -> bool:
        unweighted = (run for run in runs if run.graph.weight == 1)
        return all(
            replay(r.graph, r.order, self.priority, cheaper_path).complete for r in unweighted
        )


def _both_orders(graphs: list[Digraph]) -> list[Digraph]:
    return [*graphs, *(replace(graph, edges=graph.edges[::-1]) for graph in graphs)]


def _without_goal(graph: Digraph) -> Digraph:
    return replace(graph, edges=[edge for edge in graph.edges if edge[1] != graph.goal])


def _any_starts_again(runs: list[Run]) -> bool:
    return any(run.order.count("S") > 1 for run in runs)


def _only_descends(run: Run) -> bool:
    return all(child in run.graph.costs[state] for state, child in pairwise(run.order))


def _lineages(tree: Digraph) -> dict[str, list[str]]:
    """The path from S to each state."""
    return nx.single_source_shortest_path(nx.DiGraph(edge[:2] for edge in tree.edges), "S")


def _level_by_level(run: Run) -> bool:
    paths = _lineages(run.graph)
    return all(b == "S" or len(paths[a]) <= len(paths[b]) for a, b in pairwise(run.order))


def _first_jump(run: Run) -> str | None:
    """A step back into a branch that a depth-first search would have finished."""
    paths = _lineages(run.graph)
    jumps = ((a, b) for a, b in pairwise(run.order) if not {*paths[b][:-1]} <= {*paths[a]})
    return next((f"{b} straight after {a}" for a, b in jumps), None)


def _out_of_turn(name: str, run: Run, done: Replay) -> Mistake:
    frontier = sorted(done.frontier.items(), key=lambda item: item[1])
    waiting = ", ".join(f"{state} {number_text(value)}" for state, value in frontier)
    after = f"after {', '.join(done.taken)}: " if done.taken else ""
    expected = f"{after}{' or '.join(done.due)} next, as the priorities are {waiting}"
    return named(name, expected=expected, got=f"{done.slip} was expanded", instance=run.instance)
