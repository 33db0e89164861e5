"""The shortest-path files of the 9th DIMACS Challenge: arcs in .gr, coordinates in .co."""

from collections.abc import Hashable, Iterator
from pathlib import Path

from aisearch.domains.readers.files import FileError, check_size, fault, show, text_lines
from aisearch.domains.readers.network import MAX_EDGES, MAX_NODES, Network
from aisearch.domains.readers.values import Numbers


def dimacs_network(file: Path) -> Network:
    lines = _records(file)
    line, words = next(lines, (1, []))
    match words:
        case ["p" | "P", _, n, m] if _is_count(n) and _is_count(m):
            size, promised = int(n), int(m)
        case _:
            raise fault(line, f"expected 'p sp NODES ARCS', not {show(' '.join(words))}.")
    check_size(size, MAX_NODES, "nodes")
    check_size(promised, MAX_EDGES, "edges")
    network = Network(list(range(1, size + 1)), directed=True)
    numbers = Numbers([])
    for line, words in lines:
        match words:
            case ["a" | "A", u, v, cost] if _is_count(u) and _is_count(v):
                tail, head = int(u), int(v)
            case _:
                raise fault(line, f"expected 'a FROM TO COST', not {show(' '.join(words))}.")
        if not (0 < tail <= size and 0 < head <= size):
            raise fault(line, f"the arc {u} to {v} is outside the nodes, 1 to {size}.")
        network.add(tail - 1, head - 1, numbers.cost(cost, line))
    if (arcs := len(network.costs)) != promised:
        raise FileError(f"the 'p' line promises {promised} arcs, but there are {arcs}.")
    return network


def dimacs_positions(file: Path) -> dict[Hashable, tuple[float, float]]:
    places: dict[Hashable, tuple[float, float]] = {}
    numbers = Numbers([])
    for line, words in _records(file):
        match words:
            case ["p" | "P", *_]:
                pass
            case ["v" | "V", node, x, y] if _is_count(node):
                place = numbers.read(x, line, "x"), numbers.read(y, line, "y")
                if places.setdefault(int(node), place) != place:
                    raise fault(line, f"node {node} already has another position.")
            case _:
                raise fault(line, f"expected 'v NODE X Y', not {show(' '.join(words))}.")
    return places


def _records(file: Path) -> Iterator[tuple[int, list[str]]]:
    for line, text in text_lines(file):
        words = text.split()
        if words and words[0][0] not in "cC#":
            yield line, words


def _is_count(word: str) -> bool:
    return word.isdecimal() and len(word) < 16
