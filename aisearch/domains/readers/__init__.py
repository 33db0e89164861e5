"""Readers for users' own files. They return plain things, and never guess in silence."""

from aisearch.domains.readers.benchmarks import read_scenarios as read_scenarios
from aisearch.domains.readers.boards import read_board as read_board
from aisearch.domains.readers.files import FilePath as FilePath
from aisearch.domains.readers.graphs import read_graph as read_graph
from aisearch.domains.readers.graphs import read_network as read_network
from aisearch.domains.readers.mazes import read_grid as read_grid
from aisearch.domains.readers.network import Network as Network
from aisearch.domains.readers.node_tables import read_heuristic as read_heuristic
from aisearch.domains.readers.node_tables import read_positions as read_positions
