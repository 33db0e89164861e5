"""The lectures' problems, read from the plain files in `data/`."""

import csv
from pathlib import Path
from typing import TYPE_CHECKING

import networkx as nx

import aisearch.data
from aisearch.domains.graphs import GraphMap, GraphRoute
from aisearch.domains.pancakes import Pancakes
from aisearch.domains.partition import GraphPartition
from aisearch.domains.readers import read_graph, read_grid, read_heuristic, read_positions
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.search.heuristic import as_heuristic
from aisearch.support.validation import one_of

if TYPE_CHECKING:
    from aisearch.domains.grids import GridRoute

DATA = Path(aisearch.data.__file__).parent


def romania(start: str = "Arad", goal: str = "Bucharest") -> GraphRoute:
    """The textbook's road map, with its straight-line distances to Bucharest.

    For another goal, h is the difference between two of those distances, which is consistent too.
    """
    roads, table = _graph("romania", directed=False), read_heuristic(DATA / "romania" / "h.csv")
    distance, route = as_heuristic(table), GraphMap(roads).route(start, goal)
    estimates = {town: abs(distance(town) - distance(route.goal)) for town in roads}
    # A teacher may have edited the files, so the promise is checked.
    edges = roads.edges(data="weight")
    consistent = all(abs(estimates[u] - estimates[v]) <= cost for u, v, cost in edges)
    route.h = route.straight_line = route.make_heuristic(
        estimates.__getitem__, "straight line", consistent
    )
    return route


def a_to_z() -> GraphRoute:
    """The lecture's exercise. Its h is admissible, but not consistent."""
    return _route("a_to_z", "A", "Z")


def grenager() -> GraphRoute:
    """Teg Grenager's graph, on which uniform cost wanders and greedy is misled."""
    return _route("grenager", "S", "G")


def when_to_stop() -> GraphRoute:
    """The first goal to be generated is not the best."""
    return _route("when_to_stop", "S", "G")


def overestimate() -> GraphRoute:
    """Its h is not admissible, and A* misses the best path."""
    return _route("overestimate", "S", "G")


def reopening() -> GraphRoute:
    """A* finds the best path here only if it reopens a state."""
    return _route("reopening", "S", "G")


def maze(name: str, moves: int = 4) -> "GridRoute":
    """The route from S to G in one of the text mazes in `data/grids/`, such as "cup"."""
    from aisearch.domains.grids import GridMap  # here, since it loads numpy

    names = sorted(path.stem for path in (DATA / "grids").glob("*.txt"))
    free, start, goal = read_grid(DATA / "grids" / f"{one_of(name, names, 'name')}.txt")
    return GridMap(free, moves).route(start, goal)


def partition(parts: int = 2, equal_sizes: bool = False) -> GraphPartition:
    """The lecture's graph of 12 vertices, which starts split into 1 to 6 and 7 to 12."""
    return GraphPartition(_graph("partition", directed=False), parts, equal_sizes)


def pancakes(cost: str = "size") -> Pancakes:
    """A stack of four."""
    return Pancakes([3, 1, 4, 2], cost)


def eight_puzzle() -> SlidingPuzzle:
    """The lecture's board, 5 moves from its goal, with the lecture's h: misplaced tiles."""
    (puzzle,) = _lecture_puzzles("eight_puzzle")
    puzzle.h = puzzle.misplaced
    return puzzle


def hardest_eight_puzzles() -> list[SlidingPuzzle]:
    """The two boards that need 31 moves."""
    return _lecture_puzzles("hardest_eight_puzzle")


def fifteen_puzzle() -> SlidingPuzzle:
    """The position on Schaeffer's slides: Korf's instance 79, 42 moves from its goal."""
    return _lecture_puzzles("fifteen_puzzle")[0]


def korf100() -> list[SlidingPuzzle]:
    """Korf's hundred 15-puzzles (1985). Instance 1 is at index 0."""
    return _published_puzzles("korf100")


def korf_felner24() -> list[SlidingPuzzle]:
    """Korf and Felner's fifty 24-puzzles (2002). Instance 1 is at index 0."""
    return _published_puzzles("korf_felner24")


def hardest_fifteen_puzzles() -> list[SlidingPuzzle]:
    """The 17 boards that need 80 moves, as Herbert Kociemba lists them."""
    return _published_puzzles("fifteen_80moves")


def rows(name: str) -> list[dict[str, str]]:
    """The rows of a CSV file in `data/`, such as "puzzles/korf100"."""
    with (DATA / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _graph(name: str, directed: bool) -> nx.Graph:
    """The places are for drawing only, so they go under `pos`, not under x and y."""
    graph = read_graph(DATA / name / "edges.csv", directed)
    nx.set_node_attributes(graph, read_positions(DATA / name / "drawing.csv"), "pos")
    return graph


def _route(name: str, start: str, goal: str) -> GraphRoute:
    table = read_heuristic(DATA / name / "h.csv")
    return GraphMap(_graph(name, directed=True)).route(start, goal, table)


def _lecture_puzzles(name: str) -> list[SlidingPuzzle]:
    chosen = [row for row in rows("puzzles/lecture") if row["name"] == name]
    return [SlidingPuzzle(row["board"], row["goal"]) for row in chosen]


def _published_puzzles(name: str) -> list[SlidingPuzzle]:
    return [SlidingPuzzle(row["tiles"], "blank_first") for row in rows(f"puzzles/{name}")]
