"""A search to trace by hand, on a graph that is drawn for each student."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any

import networkx as nx

from aisearch import views
from aisearch.domains.graphs import GraphMap, GraphRoute
from aisearch.exercises.exams import TITLES, exam_problem, unbroken
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges import by_hand
from aisearch.search.problem import Problem
from aisearch.views.markup import image

Maker = Callable[[Random], Problem]
FUSSY_DRAWS, MOST_DRAWS = 300, 5_000
MOST_STATES = 30
BOUNDS = "List the bounds of its iterations, from first to last."
ORDER = "List the states' names, in the order in which they leave the frontier. Ties go any way."
AGAIN = " A cheaper path to a state puts it on the frontier afresh, even if it was expanded."


@dataclass(frozen=True)
class Tracing:
    """One student's question."""

    search: str
    graph: Digraph

    @property
    def key(self) -> list[Any]:
        return by_hand.right_trace(self.graph, self.search)

    @property
    def record(self) -> Any:
        """The search, and the arguments of the graph, as JSON has them."""
        parts = ("edges", "h", "weight", "initial", "goals")
        graph = {part: getattr(self.graph, part) for part in parts}
        return json.loads(json.dumps([self.search, graph], default=float))

    def judge(self, answer: Any, rng: Random) -> None:
        by_hand.judge_trace(answer, self.graph, self.search)

    def _repr_markdown_(self) -> str:
        from aisearch.views.draw.figures import figure_png  # slow to import

        task = {"ida_star": BOUNDS, "greedy": ORDER}.get(self.search, ORDER + AGAIN)
        origin, goals = self.graph.origin, self.graph.goals
        note = f"the goals are {', '.join(goals)}" * (len(goals) > 1)
        in_full = replace(self.graph, origin=None).instance(note).text
        text = f"Run {TITLES[self.search]} by hand, {unbroken(in_full)}."
        figure = views.draw(origin if isinstance(origin, GraphRoute) else self.graph.route()).figure
        return f"{escaped(text)}\n\n{image(figure_png(figure), figure.bbox.width)}\n\n{task}"


@dataclass
class Tracings:
    """A question for everyone: the same if `on` is a problem, and else their own."""

    search: str
    on: Problem | Maker | None
    weight: float
    secret: str

    @cached_property
    def model(self) -> Tracing:
        """The teacher's own, which sets the difficulty: the middling one of three."""
        drawn = [self._draw(f"model {n}", lambda drawn: True) for n in range(3)]
        return sorted(drawn, key=lambda each: len(each.key))[1]

    def of(self, student: str) -> Tracing:
        """It has the model's states, and an answer as long."""
        like = set(self.model.graph.states), len(self.model.key)
        return self._draw(f"for {student}", lambda t: (set(t.graph.states), len(t.key)) == like)

    def _draw(self, seed: str, is_alike: Callable[[Tracing], bool]) -> Tracing:
        """Of fresh graphs, the one on which the fewest known slips would go unpunished."""
        rng, on, found = Random(f"{self.secret} {seed}"), self.on or self._fresh, {}
        for draws in range(MOST_DRAWS):
            graph = Digraph.of(on(rng) if callable(on) else on)
            if len(graph.states) > MOST_STATES or not graph.goals:
                raise ValueError(f"A trace needs a goal, and {MOST_STATES} states at most.")
            graph = replace(graph, weight=self.weight) if "weighted" in self.search else graph
            graph = replace(graph, h={}) if self.search == "uniform_cost" else graph
            if is_alike(drawn := Tracing(self.search, graph)):
                found[0 if self.on else by_hand.slips_unseen(graph, self.search)] = drawn
            if 0 in found or (found and draws > FUSSY_DRAWS):
                return found[min(found)]
        raise ValueError(f"Of {MOST_DRAWS:,} problems to trace, none was as hard as yours.")

    def _fresh(self, rng: Random) -> GraphRoute:
        """An exam problem with its letters shuffled, so that few students share an answer."""
        route = exam_problem(rng.getrandbits(64), 9, search=self.search, weight=self.weight).route
        letters = sorted(set(route.map.graph) - {"S", "G"})
        names = dict(zip(letters, rng.sample(letters, len(letters)), strict=True), S="S", G="G")
        h = {names[state]: route.h(state) for state in names}
        graph = nx.relabel_nodes(route.map.graph, names)
        return GraphMap(graph).route("S", "G", h if any(h.values()) else None)


def escaped(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"[\\`*_\[\]<>&$~#|]", lambda sign: f"&#{ord(sign[0])};", text)
