"""Right answers to the exercises that are no search for a path."""

import itertools
import math
from collections import deque

import numpy as np

from aisearch import SlidingPuzzle


def bound_by_stack(problem):
    best, least, stack = None, math.inf, [problem.root]
    while stack:
        partial = stack.pop()
        if problem.is_complete(partial):
            if problem.value(partial) < least:
                best, least = partial, problem.value(partial)
        elif problem.lower_bound(partial) < least:
            stack.extend(problem.branch(partial))
    return best


def bound_when_pushing(problem):
    """The weakest pruning that is right: only children, and only if strictly worse."""
    found, stack = [], [problem.root]
    while stack:
        partial = stack.pop()
        if problem.is_complete(partial):
            found = [min([*found, partial], key=problem.value)]
            continue
        children = sorted(problem.branch(partial), key=problem.lower_bound)
        stack += [
            c for c in children if not found or problem.lower_bound(c) <= problem.value(*found)
        ]
    return list(*found)


def bound_by_recursion(problem, partial=None, best=None):
    partial = problem.root if partial is None else partial
    if best and problem.lower_bound(partial) > problem.value(best):
        return best
    if problem.is_complete(partial):
        return min(partial, best or partial, key=problem.value)
    for child in problem.branch(partial):
        best = bound_by_recursion(problem, child, best)
    return best


def largest_pancake(stack):
    for size in range(len(stack), 0, -1):
        if stack[size - 1] != size:
            return size
    return 0


def misplaced(state, goal):
    return sum(1 for tile, wanted in zip(state, goal, strict=True) if tile and tile != wanted)


def manhattan(state, goal):
    side, total = math.isqrt(len(state)), 0
    for cell, tile in enumerate(state):
        if tile != 0:
            home = goal.index(tile)
            total += abs(cell // side - home // side) + abs(cell % side - home % side)
    return total


def manhattan_by_arrays(state, goal):
    cells = np.array([np.argsort(state), np.argsort(goal)])[:, 1:]
    return np.abs(np.diff(np.divmod(cells, len(state) ** 0.5), axis=1)).sum()


def linear_conflict(state, goal):
    side, total = math.isqrt(len(state)), SlidingPuzzle(state, goal).manhattan(state)
    for n in range(side):
        for line in (slice(n * side, (n + 1) * side), slice(n, None, side)):
            homes = [goal[line].index(t) for t in state[line] if t and t in goal[line]]
            subsets = (s for k in range(side + 1) for s in itertools.combinations(homes, k))
            leaving = len(homes) - max(len(s) for s in subsets if list(s) == sorted(s))
            total += 2 * leaving
    return total


def conflicts_by_runs(state, goal):
    side, total = math.isqrt(len(state)), manhattan(state, goal)
    places = [(divmod(n, side), divmod(goal.index(t), side)) for n, t in enumerate(state) if t]
    for axis, line in itertools.product((0, 1), range(side)):
        homes, runs = [home for at, home in places if at[axis] == line and home[axis] == line], []
        for home in homes:
            before = (n for n, other in zip(runs, homes, strict=False) if other < home)
            runs.append(1 + max(before, default=0))
        total += 2 * (len(homes) - max(runs, default=0))
    return total


def table_breadth_first(puzzle, pattern):
    goal = tuple(tile if tile in pattern else -1 for tile in puzzle.goal)
    table, frontier = {goal: 0}, deque([goal])
    while frontier:
        state = frontier.popleft()
        for _, other, _ in puzzle.successors(state):
            if other not in table:
                table[other] = table[state] + 1
                frontier.append(other)
    return table


def table_by_recursion(puzzle, pattern):
    """Depth-first, which is right if an entry may be improved."""

    def visit(state, moves):
        if moves < table.get(state, math.inf):
            table[state] = moves
            for _, other, cost in puzzle.successors(state):
                visit(other, moves + cost)

    table = {}
    visit(tuple(tile if tile in pattern else -1 for tile in puzzle.goal), 0.0)
    pattern.clear()
    return table


def table_sum(state, tables):
    sums = [(0, set())]
    while tables:
        table = tables.pop()
        sums += [(n + table(state), u | table.pattern) for n, u in sums if not u & table.pattern]
    return max(n for n, _ in sums)


def knight(square, goal):
    rows, columns = abs(square[0] - goal[0]), abs(square[1] - goal[1])
    return math.ceil(max(rows / 2, columns / 2, (rows + columns) / 3))


def motorway(square, goal):
    rows, columns = abs(square[0] - goal[0]), abs(square[1] - goal[1])
    return min(3 * (rows + columns), 3 * (abs(square[0] - 5) + abs(goal[0] - 5)) + columns)


def burnt_gaps(stack):
    return sum(lower - upper != 1 for upper, lower in itertools.pairwise((*stack, 6)))
