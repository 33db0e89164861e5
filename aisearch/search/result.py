"""What a search returns."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from aisearch.search.problem import Action, Node, State
from aisearch.search.trace import Trace
from aisearch.support.wording import PLAIN_SIGNS, counted, html_table, label, number_text

NO_PATH = "No path leads from the start to a goal."
SHOWN_STATES = 12


class Iteration(NamedTuple):
    """One pass of IDA*. The start is counted in the first pass only."""

    bound: float
    expanded: int
    generated: int


@dataclass(slots=True, repr=False, eq=False)
class Result:
    """The answer and the work that it took. A result is true if it is solved."""

    algorithm: str
    problem: Any
    solved: bool = False
    path: list[State] = field(default_factory=list)  # both ends included; empty with no path
    actions: list[Action] = field(default_factory=list)
    cost: float = math.inf
    expanded: int = 0  # nodes whose successors were produced, so not the goal
    generated: int = 0  # the start, and every child produced
    reopened: int = 0  # times that an expanded state was taken up again
    max_frontier: int = 0  # for depth-first searches, the longest path held
    seconds: float = 0.0
    duplicates: str | None = None  # the policy that ran
    trace: Trace | None = None
    reason: str = ""  # why it is not solved
    iterations: tuple[Iteration, ...] = ()
    state: State = None  # where hill climbing or branch and bound ended
    value: float | None = None  # and how good that state is

    def set_path(self, goal: Node | None) -> None:
        """Take the path that ends at `goal`, or note that there is none."""
        if goal is None:
            self.reason = self.reason or NO_PATH
            return
        nodes = goal.lineage()
        self.solved, self.cost = True, goal.g
        self.path = [node.state for node in nodes]
        self.actions = [node.action for node in nodes[1:]]

    def __bool__(self) -> bool:
        return self.solved

    def __repr__(self) -> str:
        return "\n".join([self.algorithm, *(f"  {name}: {text}" for name, text in self._rows())])

    def __str__(self) -> str:
        return repr(self).translate(PLAIN_SIGNS)

    def _repr_html_(self) -> str:
        return html_table({"search": self.algorithm, **dict(self._rows())})

    def _rows(self) -> list[tuple[str, str]]:
        rows = [] if self.solved else [("not solved", self.reason)]
        if self.path:
            rows += [("path", self._path_text()), ("cost", number_text(self.cost))]
        elif self.value is not None:
            rows += [("state", label(self.problem, self.state)), ("value", number_text(self.value))]
        work = f"{self.expanded:,} expanded, {self.generated:,} generated"
        if self.reopened:
            work += f", {self.reopened:,} reopened"
        if self.iterations:
            work += f", in {counted(len(self.iterations), 'iteration')}"
        return [*rows, ("nodes", work)]

    def _path_text(self) -> str:
        long = len(self.path) > SHOWN_STATES
        shown = self.path[:2] + self.path[-2:] if long else self.path
        names = [label(self.problem, state) for state in shown]
        if long:
            names.insert(2, f"… {len(self.path) - len(shown):,} more …")
        return " → ".join(names)


class SearchLimitError(RuntimeError):
    """A search ran out of its budget. `result` holds the work so far, with its trace."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return self.result.reason
