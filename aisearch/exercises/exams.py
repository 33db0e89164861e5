"""Fresh problems to trace by hand, with their worked solutions."""

import random
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import TYPE_CHECKING

from aisearch import views
from aisearch.domains.graphs import GraphRoute
from aisearch.exercises.graphs import LETTERS, Digraph
from aisearch.search.best_first import astar
from aisearch.search.result import Result
from aisearch.search.validation import one_of, whole_number
from aisearch.search.wording import PLAIN_SIGNS
from aisearch.views.markup import Picture, paragraph

if TYPE_CHECKING:
    import pandas as pd

SIZES = range(5, 21)
HEURISTICS = ("consistent", "admissible", "inadmissible")
TIE_RULES = {
    "low_g": "the smaller g, and then the state that has waited longest",
    "high_g": "the larger g, and then the state that has waited longest",
    "fifo": "the state that has waited longest",
}


@dataclass(frozen=True, repr=False)
class ExamProblem:
    """A notebook shows the question and its drawing, without the solution."""

    question: str
    route: GraphRoute
    solution: Result  # traced, so that `views.step_through` can replay it

    @property
    def drawing(self) -> Picture:
        return views.draw(self.route)

    @property
    def svg(self) -> str:
        """The drawing as the text of an SVG file, for a printed paper."""
        from aisearch.views.draw.graphs import GraphDrawing
        from aisearch.views.draw.pictures import h_notes  # slow to import

        return GraphDrawing.of(self.route).svg(notes=h_notes(self.route))

    @property
    def table(self) -> "pd.DataFrame":
        """The open and closed lists after each step."""
        return views.worked_table(self.solution)

    def __repr__(self) -> str:
        return self.question

    def __str__(self) -> str:
        return self.question.translate(PLAIN_SIGNS)

    def _repr_html_(self) -> str:
        lines = "".join(map(paragraph, self.question.splitlines()))
        return Picture(lines + self.drawing.html)._repr_html_()


def exam_problem(
    seed: int, size: int = 7, heuristic: str = "consistent", tie_break: str = "low_g"
) -> ExamProblem:
    """A problem for A* with `size` states. The same arguments always give the same problem.

    Each has a cheaper path to a frontier state, and a tie. The kind of heuristic shows in the
    search: one that is only "admissible" makes A* reopen a state, and an "inadmissible" one makes
    it miss the cheapest path.

    >>> exam_problem(1, heuristic="admissible").solution.reopened > 0
    True
    """
    rng = random.Random(whole_number(seed, "seed"))
    if whole_number(size, "size") not in SIZES:
        raise ValueError(f"size is {size}; an exam problem has {SIZES[0]} to {SIZES[-1]} states.")
    one_of(heuristic, HEURISTICS, "heuristic")
    one_of(tie_break, TIE_RULES, "tie_break")
    positions = _positions(size)
    while True:
        graph = _with_h(rng, _columns_joined(rng, positions), heuristic)
        if graph is None:
            continue
        route = graph.route(positions)
        solution = astar(route, tie_break=tie_break, trace=True)
        if _is_instructive(graph, solution, heuristic):
            break
    question = (
        "Run A* from S to G. Show the open and closed lists after each step, and give the path "
        "and its cost.\nGenerate successors in alphabetical order. A cheaper path to a state "
        "replaces the old one and joins the open list afresh, even if the state was closed. "
        f"Among equal f, take {TIE_RULES[tie_break]}.\nThe graph: {graph.instance().text}."
    )
    return ExamProblem(question, route, solution)


def _positions(size: int) -> dict[str, tuple[float, float]]:
    """The start, up to four columns of states, and the goal."""
    between, count = size - 2, min(size // 3, 4)
    ends = [between * column // count for column in range(count + 1)]
    columns = ["S", *(LETTERS[start:end] for start, end in pairwise(ends)), "G"]
    return {
        state: (1.2 * x, (len(column) - 1) / 2 - y)
        for x, column in enumerate(columns)
        for y, state in enumerate(column)
    }


def _columns_joined(rng: random.Random, positions: dict[str, tuple[float, float]]) -> Digraph:
    """Edges between near states, none of which crosses another."""
    near = [
        (a, b)
        for (a, (ax, ay)), (b, (bx, by)) in combinations(positions.items(), 2)
        if bx - ax < 1.3 and (abs(ay - by) <= 1 or a == "S" or b == "G")
    ]
    rng.shuffle(near)
    by_middle = {}  # two of these cross only if they share their middle
    for a, b in near:
        (ax, ay), (bx, by) = positions[a], positions[b]
        by_middle[round(ax + bx, 1), ay + by] = (
            (b, a) if ax == bx and rng.random() < 0.5 else (a, b)
        )
    return Digraph(sorted((a, b, rng.randint(1, 9)) for a, b in by_middle.values()))


def _with_h(rng: random.Random, graph: Digraph, kind: str) -> Digraph | None:
    """The graph with a heuristic of that kind, if the draw gives one."""
    h_star = graph.h_star
    h = graph.made_consistent({s: rng.randint(int(c) // 2, int(c)) for s, c in h_star.items()})
    odd = rng.choice(graph.states[1:-1])
    if kind == "admissible":
        h = {state: rng.choice((value // 2, h_star[state])) for state, value in h.items()}
    elif kind == "inadmissible":
        h[odd] = h_star[odd] + rng.randint(2, 6)
    graph = replace(graph, h=h)
    return graph if kind == "consistent" or graph.inconsistent else None


def _is_instructive(graph: Digraph, solution: Result, kind: str) -> bool:
    trace = solution.trace
    assert trace is not None
    if kind == "admissible" and not solution.reopened:
        return False
    if kind == "inadmissible" and solution.cost == graph.h_star["S"]:
        return False
    if not len(graph.states) / 2 <= solution.expanded <= len(graph.states) + 2:
        return False
    frontiers = (trace.frontier(step) for step in range(len(trace) - 1))
    tied = any(len(nodes) > 1 and nodes[0].f == nodes[1].f for nodes in frontiers)
    return tied and any(node.fate == "better" for node in trace.nodes())
