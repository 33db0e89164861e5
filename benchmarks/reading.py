"""Reading a road-like graph from each format, beside networkx's own readers."""

import json
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx

from aisearch import GraphMap

SIDE = 200
PEERS = {
    "csv": lambda path: nx.read_weighted_edgelist(path, delimiter=","),
    "json": lambda path: nx.node_link_graph(json.loads(path.read_text()), edges="edges"),
    "graphml": nx.read_graphml,
}


def write_files(folder):
    rng = random.Random(0)
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(SIDE, SIDE))
    for node, place in graph.nodes(data=True):
        place.update(x=node % SIDE + rng.random(), y=node // SIDE + rng.random())
    for _, _, edge in graph.edges(data=True):
        edge["weight"] = round(rng.uniform(10, 900), 2)
    nx.write_weighted_edgelist(graph, folder / "map.csv", delimiter=",")
    (folder / "map.json").write_text(json.dumps(nx.node_link_data(graph, edges="edges")))
    nx.write_graphml(graph, folder / "map.graphml")


def seconds(read, path):
    start = time.process_time()
    read(path)
    return time.process_time() - start


def main():
    print("| Work | Ours | networkx | Ratio |\n|---|---|---|---|")
    with TemporaryDirectory() as name:
        write_files(Path(name))
        for suffix, peer in PEERS.items():
            path = Path(name) / f"map.{suffix}"
            ours, theirs = (
                min(seconds(read, path) for _ in range(2)) for read in (GraphMap.read, peer)
            )
            work = f"Read {SIDE * SIDE:,} nodes from .{suffix}"
            print(f"| {work} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
