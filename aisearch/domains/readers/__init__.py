"""Readers for users' own files. They return plain things, and never guess in silence."""

from aisearch.domains.readers.boards import read_board
from aisearch.domains.readers.files import FilePath
from aisearch.domains.readers.graphs import read_graph, read_network
from aisearch.domains.readers.mazes import Maze, Scenario, read_grid, read_scenarios
from aisearch.domains.readers.network import Network
from aisearch.domains.readers.node_tables import read_heuristic, read_positions

__all__ = [
    "FilePath",
    "Maze",
    "Network",
    "Scenario",
    "read_board",
    "read_graph",
    "read_grid",
    "read_heuristic",
    "read_network",
    "read_positions",
    "read_scenarios",
]
