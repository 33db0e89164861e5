"""Right searches, each in another style. `f(g, h)` makes one text serve every best-first search."""

import bisect
import copy
import heapq
import itertools
import math
import queue
import random
from collections import defaultdict, deque
from dataclasses import dataclass, field


def lazy_deletion(problem, h, f):
    count, start = itertools.count(), problem.initial
    frontier, best, parent = [(f(0, h(start)), next(count), 0, start)], {start: 0}, {start: None}
    while frontier:
        _, _, g, state = heapq.heappop(frontier)
        if g > best[state]:
            continue
        if problem.is_goal(state):
            return unwind(parent, state)
        for _, child, cost in problem.successors(state):
            new = g + cost
            if child not in best or new < best[child]:
                best[child] = new
                parent[child] = state
                heapq.heappush(frontier, (f(new, h(child)), next(count), new, child))
    return None


def unwind(parent, state):
    path = []
    while state is not None:
        path.append(state)
        state = parent[state]
    return path[::-1]


def open_set(problem, h, f):
    start = problem.initial
    waiting, best, parent = {start}, defaultdict(lambda: math.inf, {start: 0}), {start: None}
    while waiting:
        state = min(waiting, key=lambda s: f(best[s], h(s)))
        waiting.remove(state)
        if problem.is_goal(state):
            return unwind(parent, state)
        for _, child, cost in problem.successors(state):
            new = best[state] + cost
            if new < best[child]:
                best[child] = new
                parent[child] = state
                waiting.add(child)
    return None


def closed_set(problem, h, f):
    frontier, closed, count = [(f(0, h(problem.initial)), 0, 0, (problem.initial,))], set(), 0
    while frontier:
        _priority, _, g, path = heapq.heappop(frontier)
        state = path[-1]
        if problem.is_goal(state):
            return path
        if state not in closed:
            closed.add(state)
            for _, child, cost in problem.successors(state):
                count -= 1
                new = g + cost
                heapq.heappush(frontier, (f(new, h(child)), count, new, (*path, child)))
    return None


def expanded_at(problem, h, f):
    frontier, closed, count = [(0, 0, 0, [problem.initial])], {}, itertools.count(1)
    while frontier:
        _, _, g, path = heapq.heappop(frontier)
        state = path[-1]
        if problem.is_goal(state):
            return path
        if state in closed and closed[state] <= g:
            continue
        closed[state] = g
        for _, child, cost in problem.successors(state):
            heapq.heappush(frontier, (f(g + cost, h(child)), next(count), g + cost, [*path, child]))
    return None


@dataclass(order=True)
class Node:
    f: float
    g: float = field(compare=False)
    state: object = field(compare=False)
    parent: object = field(compare=False)

    def states(self):
        if self.parent:
            yield from self.parent.states()
        yield self.state


def decrease_key(problem, h, f):
    frontier, closed = [Node(0, 0, problem.initial, None)], []
    while frontier:
        node = heapq.heappop(frontier)
        if problem.is_goal(node.state):
            return node.states()
        closed.append(node.state)
        for _, state, cost in problem.successors(node.state):
            child = Node(f(node.g + cost, h(state)), node.g + cost, state, node)
            rivals = [other for other in frontier if other.state == state]
            if state in closed or any(other.g <= child.g for other in rivals):
                continue
            frontier = [other for other in frontier if other.state != state] + [child]
            heapq.heapify(frontier)
    return None


def recursive(problem, h, f):
    def step(paths, best):
        if not paths:
            return None
        (g, path), *rest = sorted(paths, key=lambda item: f(item[0], h(item[1][-1])))
        if problem.is_goal(path[-1]):
            return deque(path)
        for _, child, cost in reversed(problem.successors(path[-1])):
            if g + cost < best.get(child, math.inf):
                best = {**best, child: g + cost}
                rest.append((g + cost, [*path, child]))
        return step(rest, best)

    return step([(0, [problem.initial])], {problem.initial: 0})


def careless(problem, h, f):
    """Prints, breaks ties at random, expands the goal too, and spoils what it is handed."""
    frontier, best = queue.PriorityQueue(), {}
    frontier.put((0, 0, 0, [problem.initial]))
    problem.initial = None
    while not frontier.empty():
        _, _, g, path = frontier.get()
        print("taking", path)
        successors = problem.successors(path[-1])
        if path[-1] == problem.goal:
            return iter(path)
        random.shuffle(successors)
        while successors:
            _, child, cost = successors.pop()
            if child != path[0] and g + cost < best.setdefault(child, math.inf):
                best[child] = g + cost
                entry = (f(g + cost, h(child)), random.random(), g + cost)
                frontier.put((*entry, [*copy.deepcopy(path), child]))
    return None


def paths_without_cycles(problem, h, f):
    """Remembers no states, and asks the problem again for the cost of each path."""

    def cost(path):
        pairs = itertools.pairwise(path)
        return sum(next(c for _, s, c in problem.successors(a) if s == b) for a, b in pairs)

    frontier = [(0, [problem.initial])]
    while frontier:
        _, path = frontier.pop(0)
        if problem.is_goal(path[-1]):
            return path
        for _, child, step in sorted(problem.successors(path[-1])):
            if child not in path:
                entry = (f(cost(path) + step, h(child)), [*path, child])
                bisect.insort(frontier, entry, key=lambda item: item[0])
    return None


def incumbent(problem, h, f):
    """A generator that notes goals as they are generated, and stops when none can be better."""
    frontier, best = {problem.initial: (0, [problem.initial])}, {problem.initial: 0}
    found = (f(0, 0), [problem.initial]) if problem.is_goal(problem.initial) else (math.inf, [])
    while frontier:
        state = min(frontier, key=lambda s: (f(frontier[s][0], h(s)), h(s)))
        g, path = frontier.pop(state)
        if f(g, h(state)) >= found[0]:
            break
        for _, child, cost in problem.successors(state):
            if g + cost < best.get(child, math.inf):
                best[child] = g + cost
                frontier[child] = (g + cost, [*path, child])
                if problem.is_goal(child):
                    found = (f(g + cost, 0), [*path, child])
    yield from found[1]


def pathmax(problem, h):
    frontier, best = [(h(problem.initial), 0, [problem.initial])], {problem.initial: 0}
    while frontier:
        frontier.sort(key=lambda entry: (-entry[0], entry[1]))
        f, g, path = frontier.pop()
        if problem.is_goal(path[-1]):
            return path
        for _, child, cost in problem.successors(path[-1]):
            if g + cost < best.get(child, math.inf):
                best[child] = g + cost
                frontier.append((max(f, g + cost + h(child)), g + cost, [*path, child]))
    return None


def greedy_with_early_test(problem, h):
    if problem.is_goal(problem.initial):
        return [problem.initial]
    frontier, parent = [problem.initial], {problem.initial: None}
    while frontier:
        frontier.remove(state := min(frontier, key=h))
        for _, child, _ in problem.successors(state):
            if child not in parent:
                parent[child] = state
                if problem.is_goal(child):
                    return unwind(parent, child)
                frontier.append(child)
    return None


def ida_recursive(problem, h):
    def search(g):
        state = path[-1]
        f = g + h(state)
        if f > bound:
            return f
        if problem.is_goal(state):
            return None
        least = math.inf
        for _, child, cost in problem.successors(state):
            if child not in path:
                path.append(child)
                cut = search(g + cost)
                if cut is None:
                    return None
                least = min(least, cut)
                path.pop()
        return least

    bound, path = h(problem.initial), [problem.initial]
    while bound < math.inf:
        least = search(0)
        if least is None:
            return path
        bound = least
    return None


def ida_stack(problem, h):
    bound = 0
    while True:
        stack, cut = [(0, (problem.initial,))], []
        while stack:
            g, path = stack.pop()
            state = path[-1]
            f = g + h(state)
            if f > bound:
                cut.append(f)
            elif problem.is_goal(state):
                return path
            else:
                for _, child, cost in problem.successors(state):
                    if child not in path:
                        stack.append((g + cost, (*path, child)))
        if not cut:
            return None
        bound = min(cut)


def ida_sorted_with_table(problem, h):
    """Cuts off children before it enters them, and skips a state met at no lower g."""

    def paths(path, g):
        if problem.is_goal(path[-1]):
            yield path
        for _, child, cost in sorted(problem.successors(path[-1]), key=lambda s: s[2] + h(s[1])):
            if g + cost >= seen.get(child, math.inf):
                continue
            if g + cost + h(child) > bound + 1e-9:
                over.add(g + cost + h(child))
            else:
                seen[child] = g + cost
                yield from paths([*path, child], g + cost)

    over = {h(problem.initial)}
    while over:
        bound, over, seen = min(over), set(), {problem.initial: 0}
        for path in paths([problem.initial], 0):
            return path
    return None


REOPENING = [lazy_deletion, open_set, recursive, careless, paths_without_cycles, incumbent]
REOPENING += [expanded_at]
BEST_FIRST = [*REOPENING, closed_set, decrease_key]
IDA = [ida_recursive, ida_stack, ida_sorted_with_table]
