"""The exercises that count. This file stays with you; students get one without `hidden`."""

from corners import PRACTICE, random_maze

from aisearch.exercises import Homework

homework = Homework(__file__, hand_out=["corners.py"])

# The searches are "uniform_cost", "greedy", "astar", "weighted_astar" and "ida_star".
homework.trace("astar_order", "astar", points=2)
homework.search("my_astar", "astar", public=PRACTICE, hidden=random_maze, points=4)

# For full marks, A* expands at most `percent` of the states that uniform cost does.
# The heuristic sees only the parts of the problem named here: with no walls, it cannot search.
homework.heuristic("my_h", PRACTICE, random_maze, percent=45, sees=["corners"], points=4)
