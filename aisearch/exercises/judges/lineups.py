"""Searches with a hidden bug each, which a student finds by watching them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from aisearch.domains.graphs import GraphRoute
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.judges.forms import read_states, wrong_form
from aisearch.exercises.judges.rules import Imitation, Rule, contours
from aisearch.exercises.mistake import Mistake
from aisearch.exercises.registry import find
from aisearch.exercises.verdicts import credit, trying
from aisearch.search.problem import Problem, State

Search = Callable[[Problem, Any], list[State] | None]


@dataclass(frozen=True)
class Lineup:
    """Find the bugs."""

    graph: Digraph
    bugs: dict[str, Rule]  # by their letters in the exercise
    guilty: Sequence[str]  # each suspect's letter
    deepening: bool = False

    def search(self, letter: str, name: str) -> Search:
        def suspect(problem: Problem, h: Any) -> list[State] | None:
            if self.deepening:
                return [*contours(problem, h, self.bugs[letter])][-1].path
            return Imitation(problem, h, self.bugs[letter]).finish()

        suspect.__name__ = name
        return suspect

    def __call__(self, answer: Any, rng: Random) -> None:
        trying(self.graph.instance())
        letters = read_states(answer, list(self.bugs))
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


def lineup(name: str) -> tuple[GraphRoute, dict[int, Search]]:
    """A find-the-bug exercise's problem, and its suspects by number."""
    case = find(name).judge
    if not isinstance(case, Lineup):
        raise ValueError(f"The exercise {name!r} has no suspects.")
    suspects = enumerate(case.guilty, 1)
    return case.graph.route(), {n: case.search(letter, f"suspect_{n}") for n, letter in suspects}
