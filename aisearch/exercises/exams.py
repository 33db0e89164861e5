"""Fresh problems to trace by hand, with their worked solutions."""

import io
import math
import os
import random
import re
import textwrap
from dataclasses import dataclass, replace
from itertools import combinations, islice, pairwise
from typing import TYPE_CHECKING, Any

from tabulate import tabulate

from aisearch import views
from aisearch.domains.graphs import GraphRoute
from aisearch.exercises.graphs import LETTERS, Digraph
from aisearch.exercises.judges.trials import MODELS
from aisearch.search.best_first import astar
from aisearch.search.result import Result
from aisearch.support.validation import non_negative, one_of, whole_number
from aisearch.support.wording import PLAIN_SIGNS, number_text
from aisearch.views.markup import Picture, paragraph

if TYPE_CHECKING:
    import pandas as pd

SIZES = range(5, 21)
MOST_DRAWS = 50_000
A4 = (8.27, 11.69)  # inches
COLUMNS, ROWS = 90, 54
MARGIN = 0.08  # of the page
ROW = (1 - 2 * MARGIN) / ROWS
HEURISTICS = ("consistent", "admissible", "inadmissible")
TITLES = {
    "uniform_cost": "uniform-cost search",
    "greedy": "greedy best-first search",
    "astar": "A*",
    "weighted_astar": "weighted A*",
    "ida_star": "IDA*",
}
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
    call: str  # the Python that gives `solution`

    @property
    def drawing(self) -> Picture:
        return views.draw(self.route)

    @property
    def svg(self) -> str:
        """The drawing as the text of an SVG file."""
        file = io.StringIO()
        self.drawing.figure.savefig(file, format="svg")
        return file.getvalue()

    @property
    def table(self) -> "pd.DataFrame":
        """The open and closed lists after each step."""
        return views.worked_table(self.solution)

    @property
    def key(self) -> str:
        """The worked solution as text, with the call that reproduces it."""
        table, widths = self.table, {"open": 26, "closed": 14}
        if bounds := [number_text(each.bound) for each in self.solution.iterations]:
            table = table.drop(columns=["open", "closed"])
        cells = [[str(step), *map(unbroken, row)] for step, *row in table.itertuples()]
        headers = ["step", *table]
        steps = tabulate(cells, headers, maxcolwidths=list(map(widths.get, headers)))
        path = " → ".join(self.solution.path)
        answer = f"Key. Path: {path}, of cost {number_text(self.solution.cost)}."
        answer += f" Bounds: {', '.join(bounds)}." if bounds else ""
        return f"{answer}\n\n{steps}\n\nTo reproduce this key:\n\n{self.call}"

    def save(self, question: str | os.PathLike[str], key: str | os.PathLike[str]) -> None:
        """Write the question to one PDF file, and the key to another."""
        if os.path.realpath(question) == os.path.realpath(key):
            raise ValueError("The question and the key need a file each.")
        _write_pdf(question, self.route, unbroken(self.question).replace("\n", "\n\n"), size=10)
        _write_pdf(key, self.route, self.key, size=9, family="monospace")

    def __repr__(self) -> str:
        return self.question

    def __str__(self) -> str:
        return self.question.translate(PLAIN_SIGNS)

    def _repr_html_(self) -> str:
        return Picture("".join(map(paragraph, unbroken(self.question).splitlines())))._repr_html_()

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display({"text/html": self._repr_html_(), "text/plain": self.question}, raw=True)
        display(self.drawing)  # apart, because exports lose a drawing that is inside HTML


def _write_pdf(path: str | os.PathLike[str], route: GraphRoute, text: str, **font: Any) -> None:
    """The drawing, and then the text on as many pages as it takes."""
    from matplotlib.backends.backend_pdf import PdfPages  # slow to import
    from matplotlib.figure import Figure

    wrapped = (textwrap.wrap(line, COLUMNS, break_on_hyphens=False) for line in text.splitlines())
    lines = (line for paragraph in wrapped for line in paragraph or [""])
    page, used = Figure(A4), 15 + len(route.map.graph) // 2  # rows
    views.draw(
        route, ax=page.add_axes((MARGIN, 1 - MARGIN - used * ROW, 1 - 2 * MARGIN, used * ROW))
    )
    used += 3  # the legend
    with PdfPages(path) as pdf:
        while rows := list(islice(lines, ROWS - used)):
            for row, line in enumerate(rows, used + 1):
                page.text(MARGIN, 1 - MARGIN - row * ROW, line, parse_math=False, **font)
            pdf.savefig(page)
            page, used = Figure(A4), 0


def unbroken(text: str) -> str:
    """No line break may part an edge or a state from its number."""
    return re.sub(r"(?<=[^,;:]) (?=\(?\d)", "\N{NO-BREAK SPACE}", text)


def exam_problem(
    seed: int | str,
    size: int = 7,
    heuristic: str = "consistent",
    tie_break: str = "low_g",
    *,
    search: str = "astar",
    weight: float = 2,
) -> ExamProblem:
    """A problem with `size` states. The same arguments always give the same problem.

    `search` is "uniform_cost", "greedy", "astar", "weighted_astar" (with `weight`) or "ida_star".
    The kind of heuristic shows in A*: one that is only "admissible" makes it reopen a state, and
    an "inadmissible" one makes it miss the cheapest path.

    >>> exam_problem("resit", heuristic="admissible").solution.reopened > 0
    True
    """
    seed = seed if isinstance(seed, str) else whole_number(seed, "seed")
    one_of(heuristic, HEURISTICS[:1] if search == "uniform_cost" else HEURISTICS, "heuristic")
    options: dict[str, Any] = {"tie_break": one_of(tie_break, TIE_RULES, "tie_break")}
    arguments = f"{seed!r}, {size}, {heuristic!r}, {tie_break!r}, search={search!r}"
    title = TITLES[one_of(search, TITLES, "search")]
    if search == "weighted_astar":
        if not 1 < non_negative(weight, "weight") < math.inf:
            raise ValueError(f"weight is {weight}; it must be finite and above 1.")
        options["weight"] = weight
        title, arguments = f"{title} with W = {weight:g}", f"{arguments}, weight={weight}"
    if search == "ida_star":
        options = {}

    rng, positions = random.Random(seed), _positions(size)
    for _ in range(MOST_DRAWS):
        graph = _with_h(rng, _columns_joined(rng, positions), heuristic)
        if graph is None:
            continue
        graph = replace(graph, h={}) if search == "uniform_cost" else graph
        route = graph.route(positions)
        solution = MODELS[search][0](route, **options, trace=True)
        if _is_instructive(graph, search, solution, heuristic):
            break
    else:
        raise ValueError(f"No problem of size {size} shows what {title} does. Change either.")

    keywords = "".join(f"{name}={value!r}, " for name, value in options.items())
    call = (
        f"from aisearch import exam_problem, {search}\nproblem = exam_problem(\n    {arguments})\n"
        f"{search}(problem.route, {keywords}trace=True)"
    )
    question = f"Run {title} from S to G. {_task(solution, tie_break)}\n"
    return ExamProblem(f"{question}The graph: {graph.instance().text}.", route, solution, call)


def _task(solution: Result, tie_break: str) -> str:
    if solution.iterations:
        return (
            "For each iteration, give the bound and each node visited, with its f. Then give the "
            "path and its cost.\nVisit successors in alphabetical order. Cut off a node whose f "
            "exceeds the bound, even if it is G."
        )
    closed = "even if" if solution.duplicates == "reopen" else "unless"
    return (
        "Show the open and closed lists after each step, and give the path and its cost.\n"
        "Generate successors in alphabetical order. A cheaper path to a state replaces the old one "
        f"and joins the open list afresh, {closed} the state was closed. "
        f"Among equal f, take {TIE_RULES[tie_break]}."
    )


def _positions(size: int) -> dict[str, tuple[float, float]]:
    """The start, up to four columns of states, and the goal."""
    if whole_number(size, "size") not in SIZES:
        raise ValueError(f"size is {size}; an exam problem has {SIZES[0]} to {SIZES[-1]} states.")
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


def _is_instructive(graph: Digraph, search: str, solution: Result, kind: str) -> bool:
    """Does the problem show what sets this search apart, in about a step for each state?"""
    trace, size = solution.trace, len(graph.states)
    assert trace is not None
    must_miss = kind == "inadmissible" or search == "greedy"
    if must_miss and solution.cost == graph.optimum:
        return False
    if search == "ida_star":
        return len(solution.iterations) in (3, 4) and size <= solution.expanded <= 2 * size
    least = size / 2 if search in ("uniform_cost", "astar") else min(size / 2, 5)
    if not least <= solution.expanded <= size + 2:
        return False
    if search == "greedy":
        return True
    if search == "astar" and kind == "admissible" and not solution.reopened:
        return False
    frontiers = (trace.frontier(step) for step in range(len(trace) - 1))
    tied = any(len(nodes) > 1 and nodes[0].f == nodes[1].f for nodes in frontiers)
    if not (tied and any(node.fate == "better" for node in trace.nodes())):
        return False
    return search != "weighted_astar" or solution.expanded < astar(graph.route()).expanded
