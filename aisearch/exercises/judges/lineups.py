"""Searches with a hidden bug each, which a student finds by watching them."""

from collections.abc import Callable
from typing import Any, NamedTuple

from aisearch.domains.graphs import GraphRoute
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges import rules
from aisearch.exercises.judges.forms import read_states, wrong_form
from aisearch.exercises.mistake import Mistake
from aisearch.exercises.verdicts import credit, trying
from aisearch.search.problem import Problem, State

Search = Callable[[Problem, Any], list[State] | None]
LETTERS = "abcde"


class Lineup(NamedTuple):
    graph: Digraph
    bugs: list[rules.Rule]  # in the order of their letters in the lesson
    guilty: str  # each suspect's letter
    deepening: bool = False

    def suspect(self, letter: str, number: int) -> Search:
        rule = self.bugs[LETTERS.index(letter)]

        def search(problem: Problem, h: Any) -> list[State] | None:
            if self.deepening:
                return [*rules.contours(problem, h, rule)][-1].path
            return rules.Imitation(problem, h, rule).finish()

        search.__name__ = f"suspect_{number}"
        return search

    def judge(self, answer: Any) -> None:
        trying(self.graph.instance())
        letters = read_states(answer, LETTERS)
        if len(letters) != len(self.guilty):
            raise wrong_form(f"{len(self.guilty)} letters, one for each suspect", answer)
        right = [a == b for a, b in zip(letters, self.guilty, strict=True)]
        if not all(right):
            number = right.index(False)
            advice = (
                f"Mistake {letters[number]} does not explain suspect {number + 1}. Trace it by "
                "hand on this graph, and compare that with what you saw."
            )
            found = (f"Suspect {n}." for n, is_right in enumerate(right, 1) if is_right)
            credit(sum(right) / len(right), " ".join(found))
            raise Mistake("wrong bug", advice, got=letters)


LINEUPS = {
    "astar_bugs": Lineup(
        Digraph.parse("SA2 SC4 SF4 AB3 BE8 CD2 DE1 DG7 EG3", "S9 A7 B6 C6 D4 E3 F8"),
        [rules.LAST_EDGE, rules.PILED_UP, rules.PARENTS_H, rules.HASTY, rules.FIRST_STANDS],
        guilty="eab",
    ),
    "ida_bugs": Lineup(
        Digraph.parse("SA1 SB2 SD3 AC4 AG9 BC1 CG4 DG9", "S3 A3 B3 C2 D8"),
        [rules.LEAPING, rules.CREEPING, rules.VISITED, rules.GOAL_FIRST, rules.NO_H],
        guilty="dac",
        deepening=True,
    ),
}


def lineup(name: str) -> tuple[GraphRoute, dict[int, Search]]:
    """A find-the-bug exercise's problem, and its suspects by number."""
    if name not in LINEUPS:
        raise ValueError(f"The exercise {name!r} has no suspects.")
    case = LINEUPS[name]
    return case.graph.route(), {n: case.suspect(bug, n) for n, bug in enumerate(case.guilty, 1)}
