"""Walk to all four corners of a maze, in any order. Students get this file.

The problem is known from the Pacman projects of UC Berkeley's CS188.
"""

from aisearch import uniform_cost

MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class Corners:
    """A state is the walker's cell, as (row, column), and the set of corners still to visit."""

    def __init__(self, *rows):
        """In each row, "#" is a wall, "." is floor and "S" is the start."""
        self.rows = rows
        signs = {(r, c): sign for r, row in enumerate(rows) for c, sign in enumerate(row)}
        self.floor = frozenset(cell for cell in signs if signs[cell] != "#")
        self.corners = frozenset((r, c) for r in (0, len(rows) - 1) for c in (0, len(rows[0]) - 1))
        start = next(cell for cell in signs if signs[cell] == "S")
        self.initial = (start, self.corners - {start})

    def __repr__(self):
        return f"Corners{self.rows}"

    def is_goal(self, state):
        return not state[1]

    def successors(self, state):
        (row, column), unvisited = state
        for action, (down, right) in MOVES.items():
            if (cell := (row + down, column + right)) in self.floor:
                yield action, (cell, unvisited - {cell}), 1

    def h(self, state):
        return len(state[1])

    def label(self, state):
        return f"{state[0]}, to visit {sorted(state[1])}"

    def draw(self, state, ax):
        (row, column), unvisited = state
        walls = [[sign == "#" for sign in each] for each in self.rows]
        ax.imshow(walls, cmap="Greys", vmin=-0.2, vmax=1.4)
        ax.plot([c for _, c in unvisited], [r for r, _ in unvisited], "*", ms=14, c="darkorange")
        ax.plot(column, row, "o", ms=12, c="royalblue")
        ax.set_axis_off()


def random_maze(rng, side=8):
    """A maze whose corners can all be reached."""
    while True:
        signs = rng.choices(".#", weights=(4, 1), k=side * side)
        signs[side * (side // 2) + side // 2] = "S"
        maze = Corners(*("".join(signs[r * side : (r + 1) * side]) for r in range(side)))
        if uniform_cost(maze).solved:
            return maze


PRACTICE = [
    Corners("..#.", ".S..", ".#..", "...."),
    Corners("...#....", ".#...##.", ".#.#....", "...#S.#.", "#.....#.", "..##....", ".....#.."),
]
