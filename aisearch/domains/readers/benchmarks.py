"""Records of fixed fields: the 9th DIMACS Challenge's .gr and .co, and Moving AI's .scen."""

import re
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

from aisearch.domains.readers.files import FileError, FilePath, check_size, fault, lines_of, reading
from aisearch.domains.readers.network import MAX_EDGES, MAX_NODES, Edge, Network
from aisearch.domains.readers.values import Numbers
from aisearch.support.wording import brief

WHOLE, ANY = r" (\d{1,15})", r" (\S+)"


class Scenario(NamedTuple):
    """A Moving AI query, between cells given as (row, column), with its published optimal cost."""

    start: tuple[int, int]
    goal: tuple[int, int]
    cost: float
    bucket: int
    map: str


def read_scenarios(path: FilePath) -> list[Scenario]:
    """The queries in a Moving AI .scen file."""
    layout = "bucket, map, width, height, start x and y, goal x and y, length"
    pattern, found = rf"(\d{{1,9}}) (.+?){WHOLE * 6}{ANY}", []
    with reading(path) as file:
        for line, (bucket, name, *whole, length) in _records(file, layout, pattern, "v#"):
            width, height, x, y, goal_x, goal_y = map(int, whole)
            if max(x, goal_x) >= width or max(y, goal_y) >= height:
                raise fault(line, f"the start or the goal is off the map, {width} by {height}.")
            cost = Numbers().cost(length, line, "the length")
            found.append(Scenario((y, x), (goal_y, goal_x), cost, int(bucket), name))
        if not found:
            raise FileError("there are no scenarios here.")
    return found


def dimacs_network(file: Path) -> Network:
    _, sizes = next(_records(file, "p sp NODES ARCS", rf"p \S+{WHOLE * 2}", "c#"), (0, "00"))
    size, promised = map(int, sizes)
    check_size(size, MAX_NODES, "nodes")
    check_size(promised, MAX_EDGES, "edges")

    def arcs(numbers: Numbers) -> Iterator[Edge]:
        for line, (u, v, cost) in _records(file, "a FROM TO COST", f"a{WHOLE * 2}{ANY}"):
            if not (0 < int(u) <= size and 0 < int(v) <= size):
                raise fault(line, f"the arc {u} to {v} is outside the nodes, 1 to {size}.")
            yield int(u), int(v), numbers.cost(cost, line), line

    network = Network(range(1, size + 1), arcs(Numbers()), directed=True, parallel=True)
    if len(network.costs) != promised:
        raise FileError(f"the 'p' line promises {promised} arcs, not {len(network.costs)}.")
    return network


def dimacs_positions(file: Path) -> dict[Hashable, tuple[float, ...]]:
    places, numbers = dict[Hashable, tuple[float, ...]](), Numbers()
    for line, (node, x, y) in _records(file, "v NODE X Y", f"v{WHOLE}{ANY * 2}"):
        place = numbers.read(x, line, "x"), numbers.read(y, line, "y")
        if places.setdefault(int(node), place) != place:
            raise fault(line, f"node {node} already has another position.")
    return places


def _records(
    file: Path, layout: str, pattern: str, skipped: str = "cp#"
) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each line's number and fields, unless it starts with a letter that is `skipped`."""
    fields = re.compile(pattern, re.IGNORECASE).fullmatch
    for line, typed in enumerate(lines_of(file), 1):
        if (text := " ".join(typed.split()))[:1].lower() not in skipped:
            if not (match := fields(text)):
                raise fault(line, f"expected '{layout}', not {brief(text)}.")
            yield line, match.groups()
