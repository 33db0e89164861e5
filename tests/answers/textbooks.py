"""Right answers as textbooks and students write them, from the exercises' statements alone."""

import bisect
import collections
import dataclasses
import functools
import heapq
import itertools
import math
import queue
import random

import numpy as np

# Each best-first style takes f(g, state), so that it serves every priority.


def walk_back(parents, state):
    path = [state]
    while state in parents:
        state = parents[state]
        path.append(state)
    return path[::-1]


def encyclopaedia(problem, f):
    open_set, came_from = {problem.initial}, {}
    g_score = collections.defaultdict(lambda: math.inf, {problem.initial: 0})
    f_score = {problem.initial: f(0, problem.initial)}
    while open_set:
        current = min(open_set, key=f_score.get)
        if problem.is_goal(current):
            return walk_back(came_from, current)
        open_set.remove(current)
        for _, neighbour, cost in problem.successors(current):
            if g_score[current] + cost < g_score[neighbour]:
                came_from[neighbour], g_score[neighbour] = current, g_score[current] + cost
                f_score[neighbour] = f(g_score[neighbour], neighbour)
                open_set.add(neighbour)


def no_stale_test(problem, f):
    frontier, ticket = queue.PriorityQueue(), itertools.count()
    frontier.put((0, next(ticket), problem.initial))
    came_from, so_far = {}, {problem.initial: 0}
    while not frontier.empty():
        current = frontier.get()[2]
        if problem.is_goal(current):
            return walk_back(came_from, current)
        for _, child, cost in problem.successors(current):
            if child not in so_far or so_far[current] + cost < so_far[child]:
                so_far[child], came_from[child] = so_far[current] + cost, current
                frontier.put((f(so_far[child], child), next(ticket), child))


@dataclasses.dataclass(order=True)
class Node:
    f: float
    g: float = dataclasses.field(compare=False)
    state: object = dataclasses.field(compare=False)
    parent: object = dataclasses.field(compare=False, default=None)

    def path(self):
        return [*(self.parent.path() if self.parent else []), self.state]


def node_class(problem, f):
    frontier = [Node(f(0, problem.initial), 0, problem.initial)]
    reached = {problem.initial: frontier[0]}
    while frontier:
        node = heapq.heappop(frontier)
        if problem.is_goal(node.state):
            return tuple(node.path())
        for _, state, cost in problem.successors(node.state):
            if state not in reached or node.g + cost < reached[state].g:
                reached[state] = Node(f(node.g + cost, state), node.g + cost, state, node)
                heapq.heappush(frontier, reached[state])


def filter_on_leaving(problem, f):
    frontier, best = [(0, 0, [problem.initial])], {}
    while frontier:
        _, g, path = frontier.pop(0)
        if best.get(path[-1], math.inf) <= g:
            continue
        best[path[-1]] = g
        if problem.is_goal(path[-1]):
            return collections.deque(path)
        for _, state, cost in problem.successors(path[-1]):
            entry = (f(g + cost, state), g + cost, [*path, state])
            bisect.insort_left(frontier, entry, key=lambda entry: entry[0])


def closed_set(problem, f):
    frontier, closed = [(0, 0, 0, [problem.initial])], set()
    while frontier:
        _, _, g, path = heapq.heappop(frontier)
        if problem.is_goal(path[-1]):
            return path
        if path[-1] not in closed:
            closed.add(path[-1])
            for _, state, cost in problem.successors(path[-1]):
                entry = (f(g + cost, state), random.random(), g + cost, [*path, state])
                heapq.heappush(frontier, entry)


def paths_without_loops(problem, f):
    frontier = [(0, [problem.initial])]
    while frontier:
        frontier.sort(key=lambda entry: f(entry[0], entry[1][-1]), reverse=True)
        g, path = frontier.pop()
        if problem.is_goal(path[-1]):
            return path
        steps = problem.successors(path[-1])
        frontier += [(g + cost, [*path, state]) for _, state, cost in steps if state not in path]


def recursive_with_numpy(problem, f):
    def step(frontier, best):
        if not frontier:
            return None
        g, path = frontier.pop(np.argmin([f(g, path[-1]) for g, path in frontier]))
        if problem.is_goal(path[-1]):
            return path
        for _, state, cost in problem.successors(path[-1]):
            if g + cost < best.get(state, np.inf):
                best[state] = g + cost
                frontier = [entry for entry in frontier if entry[1][-1] != state]
                frontier.append((g + cost, [*path, state]))
        return step(frontier, best)

    return step([(np.float64(0), [problem.initial])], {problem.initial: 0})


def asks_twice(problem, f):
    def moves(state):
        return [child for _, child, _ in problem.successors(state)]

    def cost(state, child):
        return min(cost for _, other, cost in problem.successors(state) if other == child)

    frontier, g, parents = [problem.initial], {problem.initial: 0}, {}
    while frontier:
        state = min(frontier, key=lambda state: f(g[state], state))
        frontier.remove(state)
        if problem.is_goal(state):
            return walk_back(parents, state)
        for child in moves(state):
            if g[state] + cost(state, child) < g.get(child, math.inf):
                g[child], parents[child] = g[state] + cost(state, child), state
                if child not in frontier:
                    frontier.append(child)


def path_cost(problem, path):
    return sum(
        min(cost for _, child, cost in problem.successors(a) if child == b)
        for a, b in itertools.pairwise(path)
    )


def prices_its_path(problem, f):
    path = encyclopaedia(problem, f)
    if path:
        print("cost", path_cost(problem, path))
    return path


def prices_every_path(problem, f):
    frontier, best = [[problem.initial]], {problem.initial: 0}
    while frontier:
        path = min(frontier, key=lambda path: f(path_cost(problem, path), path[-1]))
        frontier.remove(path)
        if problem.is_goal(path[-1]):
            return path
        for _, state, _ in problem.successors(path[-1]):
            g = path_cost(problem, [*path, state])
            if g < best.get(state, math.inf):
                best[state] = g
                frontier.append([*path, state])


def notes_goals_early(problem, f):
    frontier = [(0, problem.is_goal(problem.initial), [problem.initial])]
    best = {problem.initial: 0}
    while frontier:
        frontier.sort(key=lambda entry: (f(entry[0], entry[2][-1]), not entry[1]))
        g, done, path = frontier.pop(0)
        if done:
            return path
        for _, state, cost in reversed(list(problem.successors(path[-1]))):
            if g + cost < best.get(state, math.inf):
                best[state] = g + cost
                frontier.append((g + cost, problem.is_goal(state), [*path, state]))


def replaces_on_ties(problem, f):
    frontier, g, parents = {problem.initial}, {problem.initial: 0}, {}
    while frontier:
        state = min(frontier, key=lambda state: (f(g[state], state), str(state)))
        frontier.remove(state)
        if problem.is_goal(state):
            return walk_back(parents, state)
        for _, child, cost in problem.successors(state):
            if g[state] + cost <= g.get(child, math.inf):
                g[child], parents[child] = g[state] + cost, state
                frontier.add(child)


def expands_the_goal_too(problem, f):
    frontier, best = [(0, [problem.initial])], {problem.initial: 0}
    while frontier:
        g, path = frontier.pop(0)
        for _, state, cost in problem.successors(path[-1]):
            if g + cost < best.get(state, math.inf):
                best[state] = g + cost
                frontier.append((g + cost, [*path, state]))
        if problem.is_goal(path[-1]):
            return path
        frontier.sort(key=lambda entry: f(entry[0], entry[1][-1]))


def with_priority(name, style):
    return {
        "uniform_cost": lambda problem: style(problem, lambda g, s: g),
        "greedy": lambda problem, h: style(problem, lambda g, s: h(s)),
        "weighted_astar": lambda problem, h, w: style(problem, lambda g, s: g + w * h(s)),
    }.get(name, lambda problem, h: style(problem, lambda g, s: g + h(s)))


def greedy_stops_early(problem, h):
    if problem.is_goal(problem.initial):
        return [problem.initial]
    frontier, seen = [[problem.initial]], {problem.initial}
    while frontier:
        path = min(frontier, key=lambda path: h(path[-1]))
        frontier.remove(path)
        for _, state, _ in problem.successors(path[-1]):
            if problem.is_goal(state):
                return [*path, state]
            if state not in seen:
                seen.add(state)
                frontier.append([*path, state])


def pathmax(problem, h):
    frontier, best = [(h(problem.initial), 0, [problem.initial])], {problem.initial: 0}
    while frontier:
        frontier.sort(key=lambda entry: entry[0])
        f, g, path = frontier.pop(0)
        if problem.is_goal(path[-1]):
            return path
        for _, state, cost in problem.successors(path[-1]):
            if g + cost < best.get(state, math.inf):
                best[state] = g + cost
                frontier.append((max(f, g + cost + h(state)), g + cost, [*path, state]))


def divided_by_weight(problem, h, weight):
    return node_class(problem, lambda g, state: g / weight + h(state))


def ida(order=False, slack=0, first=None, whole=False):
    def answer(problem, h):
        def search(path, g, bound):
            if g + h(path[-1]) > bound + slack:
                return g + h(path[-1]), None
            if problem.is_goal(path[-1]):
                return g, path
            steps, results = list(problem.successors(path[-1])), [(math.inf, None)]
            if order:
                steps.sort(key=lambda step: step[2] + h(step[1]))
            for _, state, cost in steps:
                if state not in set(path):
                    results.append(search((*path, state), g + cost, bound))
                    if results[-1][1] and not whole:
                        break
            return min(results, key=lambda result: (result[1] is None, result[0]))

        bound, path = h(problem.initial) if first is None else first, None
        while path is None and bound < math.inf:
            bound, path = search((problem.initial,), np.float64(0), bound)
        return path

    return answer


def ida_on_a_stack(problem, h):
    bound = h(problem.initial)
    while True:
        stack, cut = [(0, [problem.initial])], []
        while stack:
            g, path = stack.pop()
            if problem.is_goal(path[-1]):
                return path
            for _, state, cost in problem.successors(path[-1]):
                if state in path:
                    continue
                if g + cost + h(state) > bound:
                    cut.append(g + cost + h(state))
                else:
                    stack.append((g + cost, [*path, state]))
        if not cut:
            return None
        bound = min(cut)


def ida_with_a_table(problem, h):
    def search(path, g):
        if best.get(path[-1], math.inf) <= g:
            return
        if g + h(path[-1]) > bound:
            cut.append(g + h(path[-1]))
            return
        best[path[-1]] = g
        if problem.is_goal(path[-1]):
            yield path
        for _, state, cost in problem.successors(path[-1]):
            yield from search([*path, state], g + cost)

    cut = [h(problem.initial)]
    while cut:
        bound, cut, best = min(cut), [], {}
        for path in search([problem.initial], 0):
            return path


def ida_prices_its_path(problem, h):
    path = ida_on_a_stack(problem, h)
    if path:
        print("cost", path_cost(problem, path))
    return path


def bound_on_a_stack(problem, strict=False, order=False):
    stack, best, lowest = [problem.root], None, math.inf
    while stack:
        partial = stack.pop()
        if problem.is_complete(partial):
            if problem.value(partial) <= lowest:
                best, lowest = partial, problem.value(partial)
        elif problem.lower_bound(partial) < lowest + strict * 1e-9:
            children = problem.branch(partial)
            stack += sorted(children, key=problem.lower_bound, reverse=True) if order else children
    return best


def bound_before_pushing(problem):
    stack, best, lowest = [problem.root], None, math.inf
    while stack:
        partial = stack.pop()
        if not problem.is_complete(partial):
            stack += [c for c in problem.branch(partial) if problem.lower_bound(c) <= lowest]
        elif problem.value(partial) < lowest:
            best, lowest = partial, problem.value(partial)
    return best


def bound_by_recursion(problem, partial=None, best=None):
    partial = problem.root if partial is None else partial
    if best is not None and problem.lower_bound(partial) > problem.value(best):
        return best
    if problem.is_complete(partial):
        return partial if best is None else min(best, partial, key=problem.value)
    for child in problem.branch(partial):
        best = bound_by_recursion(problem, child, best)
    return list(best)


def numpy_manhattan(state, goal):
    side = int(len(state) ** 0.5)
    a, b = np.reshape(state, (side, side)), np.reshape(goal, (side, side))
    return sum(abs(np.argwhere(a == t) - np.argwhere(b == t)).sum() for t in state if t)


def conflicts_by_subsets(state, goal):
    side = math.isqrt(len(state))
    a, b = np.reshape(state, (side, side)), np.reshape(goal, (side, side))
    total = numpy_manhattan(state, goal)
    for line, home in zip([*a, *a.T], [*b, *b.T], strict=True):
        places = [list(home).index(tile) for tile in line if tile and tile in home]
        stay = (c for n in range(side + 1) for c in itertools.combinations(places, n))
        total += 2.0 * (len(places) - max(len(c) for c in stay if list(c) == sorted(c)))
    return total


def table_by_layers(puzzle, pattern):
    layer = {tuple(np.where(np.isin(puzzle.goal, list(pattern)), puzzle.goal, -1))}
    table, depth = collections.defaultdict(int), 0.0
    while layer:
        table.update(dict.fromkeys(layer, depth))
        layer = {s for state in layer for _, s, _ in puzzle.successors(state)} - set(table)
        depth += 1
    return table


def table_by_heap(puzzle, pattern):
    todo, table = [(0, tuple(t if t in pattern else -1 for t in puzzle.goal))], {}
    while todo:
        moves, state = heapq.heappop(todo)
        if state not in table:
            table[state] = moves
            for _, child, cost in puzzle.successors(state):
                heapq.heappush(todo, (moves + cost, child))
    return table


def sum_by_recursion(state, tables):
    if not tables:
        return 0
    first = tables.pop()
    apart = [table for table in tables if not table.pattern & first.pattern]
    return max(first(state) + sum_by_recursion(state, apart), sum_by_recursion(state, tables))


def sum_by_masks(state, tables):
    groups = (list(itertools.compress(tables, m)) for m in np.ndindex(*[2] * len(tables)))
    return np.max(
        [
            sum(table(state) for table in group)
            for group in groups
            if len(set().union(*(t.pattern for t in group))) == sum(len(t.pattern) for t in group)
        ]
    )


class Larger:
    def __init__(self, h1, h2):
        self.both = h1, h2

    def __call__(self, state):
        return np.max([h(state) for h in self.both])


def knight_by_parity(square, goal):
    a, b = np.abs(np.subtract(square, goal))
    moves = np.ceil(max(a / 2, b / 2, (a + b) / 3))
    return moves + (moves + a + b) % 2


SEARCHES = ["uniform_cost", "greedy", "astar", "astar_reopening", "weighted_astar"]
BEST_FIRST = [
    encyclopaedia,
    no_stale_test,
    node_class,
    filter_on_leaving,
    closed_set,
    paths_without_loops,
    recursive_with_numpy,
    asks_twice,
    prices_its_path,
    prices_every_path,
    notes_goals_early,
    replaces_on_ties,
    expands_the_goal_too,
]
RIGHT = [
    (name, with_priority(name, style))
    for name in SEARCHES
    for style in BEST_FIRST
    if (name, style) != ("astar_reopening", closed_set)
] + [
    ("greedy", greedy_stops_early),
    ("astar", pathmax),
    ("astar_reopening", pathmax),
    ("weighted_astar", divided_by_weight),
    ("ida_star", ida()),
    ("ida_star", ida(order=True)),
    ("ida_star", ida(slack=1e-9)),
    ("ida_star", ida(first=0)),
    ("ida_star", ida(whole=True)),
    ("ida_star", ida_on_a_stack),
    ("ida_star", ida_with_a_table),
    ("ida_star", ida_prices_its_path),
    ("branch_and_bound", bound_on_a_stack),
    ("branch_and_bound", functools.partial(bound_on_a_stack, strict=True)),
    ("branch_and_bound", functools.partial(bound_on_a_stack, order=True)),
    ("branch_and_bound", bound_before_pushing),
    ("branch_and_bound", bound_by_recursion),
    ("grid_manhattan", lambda a, b: np.linalg.norm(np.subtract(a, b), 1)),
    ("largest_pancake", lambda s: (np.array(s) * (np.sort(s) != s)).max()),
    ("misplaced", lambda s, g: np.sum((np.array(s) != g) & (np.array(s) > 0))),
    ("manhattan", numpy_manhattan),
    ("manhattan", functools.cache(numpy_manhattan)),
    ("linear_conflict", conflicts_by_subsets),
    ("pattern_database", table_by_layers),
    ("pattern_database", table_by_heap),
    ("add_tables", sum_by_recursion),
    ("add_tables", sum_by_masks),
    ("combine", Larger),
    ("knight", knight_by_parity),
]
