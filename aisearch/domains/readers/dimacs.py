"""The shortest-path files of the 9th DIMACS Challenge: arcs in .gr, coordinates in .co."""

import re
from collections.abc import Hashable, Iterator
from pathlib import Path

from aisearch.domains.readers.files import FileError, check_size, fault, text_lines
from aisearch.domains.readers.network import MAX_EDGES, MAX_NODES, Network
from aisearch.domains.readers.values import Numbers
from aisearch.support.wording import brief


def dimacs_network(file: Path) -> Network:
    sizes = next(_records(file, "p sp NODES ARCS", r"p \S+ (\d{1,15}) (\d{1,15})", "c#"), None)
    if sizes is None:
        raise FileError("the file is empty.")
    size, promised = map(int, sizes[1])
    check_size(size, MAX_NODES, "nodes")
    check_size(promised, MAX_EDGES, "edges")
    network, numbers = Network(list(range(1, size + 1)), directed=True), Numbers()
    for line, (u, v, cost) in _records(file, "a FROM TO COST", r"a (\d{1,15}) (\d{1,15}) (\S+)"):
        if not (0 < int(u) <= size and 0 < int(v) <= size):
            raise fault(line, f"the arc {u} to {v} is outside the nodes, 1 to {size}.")
        network.add(int(u) - 1, int(v) - 1, numbers.cost(cost, line))
    if (arcs := len(network.costs)) != promised:
        raise FileError(f"the 'p' line promises {promised} arcs, but there are {arcs}.")
    return network


def dimacs_positions(file: Path) -> dict[Hashable, tuple[float, float]]:
    places: dict[Hashable, tuple[float, float]] = {}
    numbers = Numbers()
    for line, (node, x, y) in _records(file, "v NODE X Y", r"v (\d{1,15}) (\S+) (\S+)"):
        place = numbers.read(x, line, "x"), numbers.read(y, line, "y")
        if places.setdefault(int(node), place) != place:
            raise fault(line, f"node {node} already has another position.")
    return places


def _records(
    file: Path, layout: str, pattern: str, skipped: str = "cp#"
) -> Iterator[tuple[int, tuple[str, ...]]]:
    fields = re.compile(pattern).fullmatch
    for line, typed in enumerate(text_lines(file), 1):
        if (text := " ".join(typed.lower().split()))[:1] not in skipped:
            if not (match := fields(text)):
                raise fault(line, f"expected '{layout}', not {brief(text)}.")
            yield line, match.groups()
