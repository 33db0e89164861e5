"""Wrong answers that are easy to pass or to misname, each with its name and its mark."""

import math
from itertools import combinations

import aisearch
from answers import IGNORED, as_answer, changed, edges, others, searches
from answers.searches import decrease_key, ida_recursive, ida_stack, lazy_deletion


def astar(style, *edits):
    return as_answer("astar", changed(style, *edits))


def never_requeues(problem, h):
    """Never puts an expanded state back, but does not skip an outdated frontier entry either."""
    frontier, done, best = [(0, 0, [problem.initial])], set(), {problem.initial: 0}
    while frontier:
        frontier.sort(key=lambda entry: entry[0])
        _, g, path = frontier.pop(0)
        if problem.is_goal(path[-1]):
            return path
        done.add(path[-1])
        for _, child, cost in problem.successors(path[-1]):
            if child not in done and g + cost < best.get(child, math.inf):
                best[child] = g + cost
                frontier.append((g + cost + h(child), g + cost, [*path, child]))


def ida_with_a_sentinel(problem, h):
    def dive(path, g, bound):
        f = g + h(path[-1])
        if f > bound:
            return None, f
        if problem.is_goal(path[-1]):
            return path, f
        least = 999999
        for _, child, cost in problem.successors(path[-1]):
            if child not in path:
                found, cut = dive([*path, child], g + cost, bound)
                if found:
                    return found, cut
                least = min(least, cut)
        return None, least

    bound = h(problem.initial)
    while True:
        found, bound = dive([problem.initial], 0, bound)
        if found or bound == 999999:
            return found


def kept_between_calls(*names):
    """Branch and bound whose `best`, `least` or both are global."""
    start = {"best": "None", "least": "math.inf"}
    local = "".join(f"{name} = {value}; " for name, value in start.items() if name not in names)
    answer = changed(
        others.bound_by_stack,
        "best, least, stack = None, math.inf, [",
        f"global {', '.join(names)}; {local}stack = [",
    )
    answer.__globals__.update(best=None, least=math.inf)
    return answer


def conflicts(choose):
    def h(state, goal):
        side, total = math.isqrt(len(state)), others.manhattan(state, goal)
        for n in range(side):
            for line in (slice(n * side, (n + 1) * side), slice(n, None, side)):
                homes = [goal[line].index(t) for t in state[line] if t and t in goal[line]]
                while crossed := [t for a, b in combinations(homes, 2) if a > b for t in (a, b)]:
                    homes.remove(choose(homes, crossed))
                    total += 2
        return total

    return h


def sum_greedily(order):
    def h(state, tables):
        total, used = 0, set()
        for table in sorted(tables, key=lambda table: order(table, state)):
            if not used & table.pattern:
                total, used = total + table(state), used | table.pattern
        return total

    return h


def sum_of_two(state, tables):
    pairs = (a(state) + b(state) for a, b in combinations(tables, 2) if not a.pattern & b.pattern)
    return max([*pairs, *(table(state) for table in tables)])


def bounding(*edits):
    return changed(others.bound_by_stack, *edits)


GOAL_TEST, ON_PATH = "problem.is_goal(state)", "if child not in path:"
BREAK = "if child in path: break\n{}if True:"
REMOVAL = "frontier = [other for other in frontier if other.state != state] + [child]"
SIDE = "math.isqrt(len(state))"
WHOLE = "whole costs assumed"
INFINITY, MEMORY = "a number for infinity", "memory of an earlier call"

REPORTED = [
    ("astar", astar(lazy_deletion, GOAL_TEST, "h(state) == 0"), "h of 0 taken for the goal", 0.75),
    ("ida_star", changed(ida_stack, GOAL_TEST, "h(state) == 0"), "h of 0 taken for the goal", 0.75),
    ("astar", lambda p, h: lazy_deletion(p, h, lambda g, h: int(g + h)), WHOLE, 0.75),
    (
        "astar",
        lambda p, h: lazy_deletion(p, h, lambda g, h: round(g + h, 2)),
        WHOLE,
        0.75,
    ),
    ("greedy", lambda p, h: lazy_deletion(p, h, lambda g, h: int(h)), WHOLE, 0.75),
    ("astar", astar(searches.open_set, "math.inf", "999"), INFINITY, 0.75),
    ("ida_star", ida_with_a_sentinel, INFINITY, 0.75),
    ("branch_and_bound", bounding("math.inf", "999"), INFINITY, 0.75),
    ("astar", lambda p, h: searches.pathmax(p, p.h), "problem.h in place of h", 0.75),
    ("ida_star", lambda p, h: ida_stack(p, p.h), "problem.h in place of h", 0.75),
    ("astar", astar(lazy_deletion, GOAL_TEST, "state is problem.goal"), "is for ==", 0.75),
    ("astar", astar(lazy_deletion, "while frontier:", "while True:"), "no path", 0.75),
    (
        "astar",
        astar(
            decrease_key,
            REMOVAL,
            "frontier = [other for other in frontier if other.state != state]",
            "heapq.heapify(frontier)",
            "heapq.heappush(frontier, child)",
        ),
        "frontier out of order",
        0.4,
    ),
    (
        "astar",
        astar(lazy_deletion, "new < best[child]", "new + h(child) < best[child]"),
        "f compared with g",
        0.4,
    ),
    ("astar", astar(lazy_deletion, " or new < best[child]", ""), IGNORED, 0.4),
    (
        "astar",
        astar(lazy_deletion, "return unwind(parent, state)", "return unwind(parent, state)[::-1]"),
        "path reversed",
        0.25,
    ),
    (
        "astar",
        astar(decrease_key, "                continue", "                break"),
        "successors skipped",
        0.4,
    ),
    ("astar_reopening", never_requeues, "no reopening", 0),
    ("astar_reopening", as_answer("astar", searches.closed_set), "no reopening", 0),
    (
        "ida_star",
        changed(ida_recursive, ON_PATH, BREAK.format(" " * 12)),
        "successors skipped",
        0.4,
    ),
    ("ida_star", changed(ida_stack, ON_PATH, BREAK.format(" " * 20)), "successors skipped", 0.4),
    ("ida_star", changed(ida_recursive, "g + h(state)", "g"), "h ignored", 0),
    ("ida_star", changed(ida_recursive, "g + h(state)", "h(state)"), "g ignored", 0),
    ("branch_and_bound", kept_between_calls("best", "least"), MEMORY, 0),
    ("branch_and_bound", kept_between_calls("least"), MEMORY, 0),
    (
        "branch_and_bound",
        bounding("bound(partial) <", "bound(partial) >"),
        "prunes the wrong way",
        0,
    ),
    (
        "branch_and_bound",
        bounding("bound(partial) <", "bound(partial) >="),
        "prunes the wrong way",
        0,
    ),
    (
        "branch_and_bound",
        bounding("problem.lower_bound(partial) < least", "True"),
        "no pruning",
        0.6,
    ),
    ("manhattan", changed(others.manhattan, SIDE, f"min(4, {SIDE})"), "size hard-coded", 0.5),
    ("misplaced", lambda s, g: others.misplaced(s[:16], g[:16]), "size hard-coded", 0.5),
    ("linear_conflict", conflicts(lambda homes, c: max(homes, key=c.count)), "greedy choice", 0.5),
    ("linear_conflict", conflicts(lambda h, c: max(h[::-1], key=c.count)), "greedy choice", 0.5),
    ("add_tables", sum_greedily(lambda table, state: 0), "greedy choice", 0),
    ("add_tables", sum_greedily(lambda table, state: -table(state)), "greedy choice", 0),
    ("add_tables", sum_greedily(lambda table, state: -len(table.pattern)), "wrong value", 0),
    ("add_tables", sum_greedily(lambda table, state: len(table.pattern)), "wrong value", 0),
    ("add_tables", sum_of_two, "wrong value", 0),
    ("ida_bounds", [5, 6, 8], "unfinished", 0.38),
    ("ida_last_iteration", "SACDGBCDEG", "cut-off states listed", 0),
    ("greedy_trace", "SBDCAEG", "wrong order", 0.25),
    ("partition_value", 3, "wrong size term", 0),
    ("choose_patterns", [[6, 1, 5, 2, 8], [3, 7, 4]], "group too large", 0),
    ("overestimates", ["B"], "overestimate missed", 0.5),
    (
        "greedy_loses",
        (edges("SA1 AG3 SB1 BG2"), {"S": 0, "A": 1, "B": 2, "G": 0}),
        "no counterexample",
        0.5,
    ),
    ("astar_bugs", "eac", "wrong bug", 2 / 3),
    *(
        ("uniform_cost", lambda p, search=search: search(p).path or None, "calls the package", 0)
        for search in (aisearch.breadth_first, aisearch.depth_first, aisearch.iterative_deepening)
    ),
]
