"""The course's exercises, a module for each lesson. Importing a module registers its exercises."""

from aisearch.exercises.catalogue import (
    astar,
    greedy,
    heuristic_properties,
    ida_star,
    optimal_search,
    pattern_databases,
    weighted_astar,
)

__all__ = [
    "astar",
    "greedy",
    "heuristic_properties",
    "ida_star",
    "optimal_search",
    "pattern_databases",
    "weighted_astar",
]
