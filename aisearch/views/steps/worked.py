"""The table that one writes when tracing a search by hand."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Any

import pandas as pd

from aisearch.search.problem import State
from aisearch.support.progress import progress_bar
from aisearch.support.wording import number_text
from aisearch.views.markup import page_html
from aisearch.views.steps.replay import Replay, trace_of

MOST_LISTED = 40  # in one cell; the rest are counted


class WorkedTable(pd.DataFrame):
    """A DataFrame whose lists are never cut short, and whose names survive export."""

    @property
    def _constructor(self) -> type["WorkedTable"]:
        return WorkedTable

    def to_latex(self, *args: Any, **options: Any) -> Any:
        return super().to_latex(*args, **{"escape": True, **options})

    def to_markdown(self, *args: Any, **options: Any) -> Any:
        escaped = pd.DataFrame(self).replace(r"([\\|*_$<`\[])", r"\\\1", regex=True)
        return escaped.to_markdown(*args, **{"disable_numparse": True, **options})

    def _repr_html_(self) -> str:
        html = self.reset_index().to_html(index=False, max_rows=60, border=0)
        return page_html(re.sub("<(t[dh])>", r'<\1 style="text-align:left">', html))


def worked_table(result: Any) -> WorkedTable:
    """A row for each step of a traced search, with the open and closed lists after it.

    Open is the frontier, with each f, lowest first. A depth-first search has its current path
    there, and a climb the neighbours. It exports with `to_markdown` and `to_latex`.

    >>> from aisearch import astar, examples
    >>> table = worked_table(astar(examples.when_to_stop(), trace=True))
    >>> table.loc[2, ["taken", "open", "closed"]].tolist()
    ['B', 'A (4), G (5)', 'S, B']
    """
    replay = Replay(trace_of(result))
    name, closed, rows = cache(replay.name), dict[State, str](), []
    entry = cache(lambda node: f"{name(node)} ({number_text(replay.priority(node))})")
    frontiers = replay.held_in_turn(MOST_LISTED)
    for number, step in enumerate(progress_bar("Listing the steps", replay.steps)):
        node, (held, count) = step.node, next(frontiers)
        if replay.round(number).start == number:
            closed.clear()
        if step.kind == "expand":
            closed[node.state] = name(node)
        for child in step.generated:
            if child.fate == "reopened":
                closed.pop(child.state, None)
        row = {"taken": name(node), "from": "" if node.parent is None else name(node.parent)}
        row |= {header: text(node) for header, text in replay.columns.items()}
        if step.kind == "start":
            row = dict.fromkeys(row, "")
        if step.bound is not None:
            row |= {"bound": number_text(step.bound), "outcome": step.kind}
        waiting = "generated, not expanded" if replay.watched else "open"
        row[waiting] = _listed(map(entry, held), count)
        row["closed"] = _listed(closed.values(), len(closed))
        rows.append(row)
    return WorkedTable(rows).rename_axis("step")


def _listed(entries: Iterable[str], count: int) -> str:
    more = f", and {count - MOST_LISTED:,} more" if count > MOST_LISTED else ""
    return ", ".join(islice(entries, MOST_LISTED)) + more
