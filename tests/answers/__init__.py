"""Answers in many styles, right and wrong. A wrong one is a right one with a line changed."""

import inspect
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import networkx as nx

import aisearch
from answers import others, searches, textbooks
from answers.searches import closed_set, ida_recursive, ida_stack, lazy_deletion, open_set


def changed(function, *edits):
    """The function with each text in `edits` replaced by the one that follows it."""
    source = inspect.getsource(function)
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    scope = dict(function.__globals__)
    exec(source, scope)
    return scope[function.__name__]


def as_answer(name, style):
    """A search of (problem, h, f) as the answer to one exercise."""
    return {
        "uniform_cost": lambda problem: style(problem, lambda state: 0, lambda g, h: g),
        "greedy": partial(style, f=lambda g, h: h),
        "astar": partial(style, f=lambda g, h: g + h),
        "astar_reopening": partial(style, f=lambda g, h: g + h),
        "weighted_astar": lambda problem, h, w: style(problem, h, lambda g, h: g + w * h),
    }[name]


def edges(text):
    return [(word[0], word[1], float(word[2:])) for word in text.split()]


OPTIMAL = ["uniform_cost", "astar", "astar_reopening", "weighted_astar"]
INFORMED = OPTIMAL[1:]

RIGHT = [
    *textbooks.RIGHT,
    *(
        (name, as_answer(name, style))
        for name in ["uniform_cost", "greedy", "astar", "weighted_astar"]
        for style in searches.BEST_FIRST
    ),
    *(("astar_reopening", as_answer("astar", style)) for style in searches.REOPENING),
    *(("ida_star", style) for style in searches.IDA),
    ("astar", searches.pathmax),
    ("astar_reopening", searches.pathmax),
    ("greedy", searches.greedy_with_early_test),
    ("weighted_astar", lambda p, h, w: lazy_deletion(p, h, lambda g, h: g / w + h + 0.0)),
    ("weighted_astar", lambda p, h, w: searches.pathmax(p, h) if w == 1 else _scaled(p, h, w)),
    ("branch_and_bound", others.bound_by_stack),
    ("branch_and_bound", others.bound_when_pushing),
    ("branch_and_bound", others.bound_by_recursion),
    ("grid_manhattan", lambda a, b: sum(abs(x - y) for x, y in zip(a, b, strict=True))),
    ("largest_pancake", lambda s: max([0, *(n for n in s if s[n - 1] != n)])),
    ("misplaced", others.misplaced),
    ("manhattan", others.manhattan),
    ("manhattan", others.manhattan_by_arrays),
    ("linear_conflict", others.linear_conflict),
    ("pattern_database", others.table_breadth_first),
    ("pattern_database", others.table_by_recursion),
    ("add_tables", others.table_sum),
    ("combine", lambda h1, h2: lambda state: sorted([h1(state), h2(state)])[1]),
    ("knight", others.knight),
    ("motorway", others.motorway),
    ("burnt_pancakes", others.burnt_gaps),
    ("burnt_pancakes", lambda stack: others.burnt_gaps(stack) * 0.99),
    ("double_counting", "123/456/7_8"),
    ("double_counting", (1, 2, 3, 4, 0, 5, 7, 8, 6)),
    ("choose_patterns", [[6, 1, 5, 2], [8, 3, 7, 4]]),
    ("choose_patterns", ({6, 1, 2, 7}, {5, 8, 3, 4})),
    ("fewest_steps", edges("SG5 SA1 AG1")),
    ("fewest_steps", [["S", 1, 4], [1, "G", 4], ["S", 2, 1], [2, 3, 1], [3, "G", 1]]),
    ("uniform_cost_trace", ["S", "B", "A", "D", "C", "G"]),
    ("uniform_cost_trace", "s -> b -> a -> d -> c"),
    ("partition_value", 7),
    ("local_minimum", "000111000111"),
    ("local_minimum", [1] * 12),
    ("greedy_trace", "SBDAEG"),
    ("greedy_loses", (edges("SA1 AG5 SB1 BG2"), {"S": 0, "A": 1, "B": 1, "G": 0})),
    ("astar_trace", ("S", "B", "A", "C", "E", "G")),
    ("early_stop", edges("SG3 SA1 AG1")),
    ("overestimates", {"D", "B"}),
    ("inconsistent", {"S": 6, "A": 0, "B": 0.5, "C": 0, "G": 0}),
    ("weighted_trace", "S, A, C, B, D, G"),
    ("weighted_bound", 120 / 1.5),
    ("weighted_worst_case", (edges("SA0.1 AG1.9 SG3.8"), {"S": 0, "A": 1.9, "G": 0})),
    ("ida_bounds", (5, 6.0, 8, 9)),
    ("ida_last_iteration", "SACBCDG"),
    ("ida_worst_case", edges("SA1 SB2 AB2 AC5 BC5 AD9 BD9 CD9 DG20")),
    ("table_size", 524_160),
    ("fewest_steps", edges("sg5 sa1 ag1")),
    ("greedy_loses", (edges("sa1 ag5 sb1 bg2"), {"s": 0, "a": 1, "b": 1, "g": 0})),
    ("astar_bugs", ["e", "a", "b"]),
    ("ida_bugs", "D, A, C"),
]


def _scaled(problem, h, weight):
    return closed_set(problem, lambda state: weight * h(state), lambda g, h: g + h)


def _in_another_thread(problem, h):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(aisearch.astar, problem, h).result().path or None


def _by_networkx(problem, h):
    class Edges(dict):
        def __missing__(self, state):
            return {child: {"weight": cost} for _, child, cost in problem.successors(state)}

    graph = nx.empty_graph([problem.initial, problem.goal], nx.DiGraph)
    graph._adj = Edges()
    return nx.astar_path(graph, problem.initial, problem.goal, lambda state, goal: h(state))


def each(names, mistake, style, *edits):
    return [(name, as_answer(name, changed(style, *edits)), mistake) for name in names]


def one(name, mistake, function, *edits):
    return [(name, changed(function, *edits), mistake)]


def with_priority(name, mistake, f):
    if name == "weighted_astar":
        return [(name, lambda p, h, w: lazy_deletion(p, h, partial(f, w)), mistake)]
    return [(name, partial(style, f=f), mistake) for style in (lazy_deletion, closed_set)]


NEW = "new = g + cost"
PUSH = "heapq.heappush(frontier, (f(new, h(child)), next(count), new, child))"
RETURN = "return unwind(parent, state)"
BETTER = "if child not in best or new < best[child]:"
EARLY = "\n                if problem.is_goal(child): return unwind(parent, child)"
ALL = [*OPTIMAL, "greedy"]
CONSISTENT = [name for name in ALL if name != "astar_reopening"]
VISITED = "a global visited set in IDA*"
BOUND = "wrong next bound in IDA*"
IGNORED = "cheaper path to a frontier state ignored"
MARK = "if child not in seen and not seen.add(child):"

WRONG = [
    *each(OPTIMAL, "goal tested on generation", lazy_deletion, PUSH, PUSH + EARLY),
    *each(
        OPTIMAL,
        "goal tested on generation",
        closed_set,
        "if problem.is_goal(state):",
        "if False:",
        "count -= 1",
        "count -= 1\n                if problem.is_goal(child): return (*path, child)",
    ),
    *each(OPTIMAL, IGNORED, lazy_deletion, BETTER, "if child not in best:"),
    *each(OPTIMAL, IGNORED, open_set, "new < best[child]", "child not in parent"),
    *each(
        OPTIMAL,
        IGNORED,
        lazy_deletion,
        "if g > best[state]:",
        "g = best[state]\n        if False:",
        PUSH,
        f"if all(entry[3] != child for entry in frontier): {PUSH}",
    ),
    *each(["astar_reopening"], "no reopening", closed_set),
    *each(["astar_reopening"], "no reopening", searches.decrease_key),
    *each(
        ["astar_reopening"],
        "no reopening",
        open_set,
        "if new < best[child]:",
        "if new < best[child]:\n                fresh = child not in parent",
        "waiting.add(child)",
        "if fresh: waiting.add(child)",
    ),
    *each(OPTIMAL, "g not accumulated", lazy_deletion, NEW, "new = cost"),
    *each(OPTIMAL, "g not accumulated", closed_set, "f(new,", "f(cost,"),
    *each(INFORMED, "h accumulated into g", closed_set, NEW, "new = _priority + cost"),
    *each(INFORMED, "h accumulated into g", lazy_deletion, NEW, NEW + " + h(child)"),
    *each([*INFORMED, "greedy"], "the parent's h", lazy_deletion, "h(child)", "h(state)"),
    *each(INFORMED, "h ignored", open_set, "h(s)", "0"),
    *each(INFORMED, "steps counted, not costs", closed_set, NEW, "new = g + 1"),
    *each(
        OPTIMAL,
        "stale parent pointers",
        lazy_deletion,
        "parent[child] = state",
        "parent.setdefault(child, state)",
    ),
    *each(
        OPTIMAL,
        "stale parent pointers",
        open_set,
        "parent[child] = state",
        "parent.setdefault(child, state)",
    ),
    *each(ALL, "ties that compare states", lazy_deletion, "next(count)", "0"),
    *each(CONSISTENT, "ties that compare states", closed_set, "count -= 1", "pass"),
    *each(ALL, "ties that compare states", lazy_deletion, "next(count)", "object()"),
    *each(
        CONSISTENT,
        "start equal to goal",
        closed_set,
        "if problem.is_goal(state):",
        "if len(path) > 1 and problem.is_goal(state):",
    ),
    *each(ALL, "no path", lazy_deletion, "while frontier:", "while True:"),
    *each(ALL, "no path", open_set, "return None", "return []"),
    *each(CONSISTENT, "no path", closed_set, "return None", "return path"),
    *each(ALL, "path reversed", lazy_deletion, RETURN, RETURN + "[::-1]"),
    *each(ALL, "path missing an end", lazy_deletion, RETURN, RETURN + "[1:]"),
    *each(ALL, "path missing an end", open_set, RETURN, RETURN + "[:-1]"),
    *each(ALL, "not a list of states", closed_set, "return path", "return path, g"),
    *each(ALL, "repeated states not detected", closed_set, "closed.add(state)", "pass"),
    *each(ALL, "goal hard-coded", open_set, "problem.is_goal(state)", "state == 'G'"),
    *each(
        ALL, "memory of an earlier call", closed_set, "f):", "f, old=set()):", "set(), 0", "old, 0"
    ),
    *each(ALL, "state 0 taken for nothing", open_set, RETURN, f"{RETURN} if state else None"),
    *each(
        ALL,
        "oldest state first",
        closed_set,
        "heapq.heappop(frontier)",
        "frontier.pop(0)",
        "heapq.heappush(frontier, ",
        "frontier.append(",
    ),
    *each(ALL, "highest priority first", open_set, "min(", "max("),
    *each(
        OPTIMAL,
        "no stop at the goal",
        open_set,
        "if problem.is_goal(state):",
        "if False:",
        "return None",
        "return unwind(parent, problem.goal) if problem.goal in parent else None",
    ),
    *each(
        ALL,
        "expanded states returned",
        closed_set,
        "set(), 0",
        "[], 0",
        "closed.add",
        "closed.append",
        "return path",
        "return closed + [state]",
    ),
    *each(["greedy"], "no frontier", open_set, "waiting.remove(state)", "waiting.clear()"),
    *with_priority("astar", "g ignored", lambda g, h: h),
    *with_priority("greedy", "h ignored", lambda g, h: g),
    *with_priority("greedy", "costs in greedy's priority", lambda g, h: g + h),
    *with_priority("weighted_astar", "weight applied to g", lambda w, g, h: w * g + h),
    *with_priority("weighted_astar", "weight has no effect", lambda w, g, h: w * (g + h)),
    *one("ida_star", BOUND, ida_recursive, "bound = least", "bound += least"),
    *one("ida_star", BOUND, ida_recursive, "bound = least", "bound += 1"),
    *one("ida_star", BOUND, ida_recursive, "bound = least", "bound *= 2"),
    *one("ida_star", BOUND, ida_recursive, "f > bound", "f >= bound"),
    *one("ida_star", BOUND, ida_stack, "min(cut)", "max(cut)"),
    *one("ida_star", BOUND, ida_stack, "min(cut)", "cut[-1]"),
    *one("ida_star", BOUND, ida_stack, "bound = min(cut)", "bound += 1 / 64"),
    *one(
        "ida_star",
        VISITED,
        ida_recursive,
        "if child not in path:",
        MARK,
        "least = search(0)",
        "seen = {path[0]}; least = search(0)",
    ),
    *one(
        "ida_star",
        VISITED,
        ida_recursive,
        "if child not in path:",
        MARK,
        "bound, path =",
        "seen = set(); bound, path =",
    ),
    *one(
        "ida_star",
        VISITED,
        ida_recursive,
        "least = math.inf",
        "least = math.inf\n        if state in seen: return least\n        seen.add(state)",
        "bound, path =",
        "seen = set(); bound, path =",
    ),
    *one(
        "ida_star",
        VISITED,
        ida_stack,
        "if child not in path:",
        MARK,
        "stack, cut =",
        "seen = {problem.initial}; stack, cut =",
    ),
    *one(
        "ida_star",
        VISITED,
        ida_stack,
        "if child not in path:",
        MARK,
        "bound = 0",
        "bound, seen = 0, set()",
    ),
    *one(
        "ida_star",
        "goal tested before the bound",
        ida_recursive,
        "if f > bound:",
        "if f > bound and not problem.is_goal(state):",
    ),
    *one("ida_star", "h ignored", ida_stack, "g + h(state)", "g"),
    *one("ida_star", "g not accumulated", ida_recursive, "search(g + cost)", "search(cost)"),
    *one("ida_star", "h accumulated into g", ida_recursive, "search(g + cost)", "search(f + cost)"),
    *one("ida_star", "repeated states not detected", ida_stack, "child not in path", "True"),
    *one("ida_star", "repeated states not detected", ida_recursive, "child not in path", "True"),
    *one("ida_star", "not depth-first", textbooks.ida_on_a_stack, "pop()", "pop(0)"),
    ("ida_star", searches.pathmax, "no iterations"),
    *one(
        "branch_and_bound",
        "no pruning",
        others.bound_by_stack,
        "problem.lower_bound(partial) < least",
        "True",
    ),
    *one(
        "branch_and_bound",
        "stops at the first solution",
        others.bound_by_stack,
        "best, least = partial, problem.value(partial)",
        "return partial",
    ),
    *one(
        "branch_and_bound",
        "prunes too much",
        others.bound_by_stack,
        "bound(partial) <",
        "bound(partial) + 2 <",
    ),
    *one("branch_and_bound", "not a state", others.bound_by_stack, "return best", "return least"),
    *one("misplaced", "blank counted", others.misplaced, "tile and ", ""),
    *one("misplaced", "goal hard-coded", others.misplaced, "goal, strict=True", "range(1, 99)"),
    *one("manhattan", "blank counted", others.manhattan, "tile != 0", "True"),
    *one("manhattan", "goal hard-coded", others.manhattan, "goal.index(tile)", "tile - 1"),
    *one("manhattan", "goal hard-coded", others.manhattan, "goal.index(tile)", "tile"),
    *one(
        "manhattan", "goal hard-coded", others.manhattan, "goal.index", "(1,2,3,8,0,4,7,6,5).index"
    ),
    *one("manhattan", "size hard-coded", others.manhattan, "math.isqrt(len(state))", "3"),
    *one(
        "linear_conflict",
        "conflicts counted per pair",
        others.linear_conflict,
        "2 * leaving",
        "2 * sum(a > b for a, b in itertools.combinations(homes, 2))",
    ),
    *one("linear_conflict", "blank counted", others.linear_conflict, "if t and ", "if "),
    *one("linear_conflict", "one move for a conflict", others.linear_conflict, "2 * ", ""),
    *one(
        "pattern_database",
        "a table built depth-first",
        others.table_breadth_first,
        "popleft",
        "pop",
    ),
    *one(
        "pattern_database",
        "a table built depth-first",
        others.table_by_recursion,
        "moves < table.get(state, math.inf)",
        "state not in table",
    ),
    *one(
        "pattern_database",
        "built from the start",
        others.table_breadth_first,
        "puzzle.goal",
        "puzzle.initial",
    ),
    *one(
        "pattern_database",
        "goal hard-coded",
        others.table_breadth_first,
        "puzzle.goal",
        "(*range(1, len(puzzle.goal)), 0)",
    ),
    *one(
        "pattern_database", "wrong abstraction", others.table_breadth_first, "else -1", "else tile"
    ),
    (
        "add_tables",
        lambda state, tables: sum(t(state) for t in tables),
        "overlapping patterns added",
    ),
    ("add_tables", lambda state, tables: max(t(state) for t in tables), "weaker than it could be"),
    ("choose_patterns", [[1, 2, 3, 6], [4, 6, 7, 8]], "overlapping patterns added"),
    ("choose_patterns", [[1, 2, 3, 4], [5, 6, 7, 8]], "weaker than it could be"),
    ("choose_patterns", [[1, 2], [3]], "weaker than it could be"),
    ("combine", lambda h1, h2: lambda state: h1(state) + h2(state), "sum where MAX is needed"),
    ("combine", lambda h1, h2: lambda s: (h1(s) + h2(s)) / 2, "weaker than it could be"),
    ("knight", lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]), "overestimates"),
    ("knight", lambda a, b: abs(a[0] - b[0]) / 2, "weaker than it could be"),
    *one("motorway", "overestimates", others.motorway, "min(", "max("),
    ("motorway", lambda a, b: 3 * abs(a[0] - b[0]) + abs(a[1] - b[1]), "weaker than it could be"),
    ("burnt_pancakes", lambda stack: sum(size < 0 for size in stack), "overestimates"),
    ("burnt_pancakes", lambda stack: -1, "negative estimate"),
    *one("burnt_pancakes", "weaker than it could be", others.burnt_gaps, "(*stack, 6)", "stack"),
    ("double_counting", "867/254/3_1", "no counterexample"),
    ("double_counting", "123/456/78_", "no counterexample"),
    ("double_counting", "213/456/78_", "goal out of reach"),
    ("grid_manhattan", lambda a, b: abs(a[0] - b[0] + a[1] - b[1]), "signs kept"),
    ("largest_pancake", lambda s: sum(s[n - 1] != n for n in s), "count for size"),
    ("astar", lambda problem, h: aisearch.astar(problem, h).path or None, "calls the package"),
    ("astar", aisearch.astar, "calls the package"),
    ("astar", _in_another_thread, "calls the package"),
    ("astar", _by_networkx, "calls the package"),
    (
        "grid_manhattan",
        lambda a, b: aisearch.GridMap([[1] * 60] * 60).route(a, b).manhattan(a),
        "calls the package",
    ),
    ("greedy", lambda problem, h: aisearch.greedy(problem, h).path, "calls the package"),
    ("ida_star", lambda problem, h: aisearch.ida_star(problem, h).path, "calls the package"),
    ("branch_and_bound", lambda p: aisearch.branch_and_bound(p).state, "calls the package"),
    (
        "manhattan",
        lambda s, goal: aisearch.SlidingPuzzle(s, goal).manhattan(s),
        "calls the package",
    ),
    (
        "misplaced",
        lambda s, goal: aisearch.SlidingPuzzle(s, goal).misplaced(s),
        "calls the package",
    ),
    (
        "linear_conflict",
        lambda s, g: aisearch.SlidingPuzzle(s, g).linear_conflict(s),
        "calls the package",
    ),
    (
        "largest_pancake",
        lambda s: aisearch.Pancakes(s).largest_out_of_place(s),
        "calls the package",
    ),
    ("pattern_database", lambda p, tiles: aisearch.pattern_table(p, tiles), "calls the package"),
    ("combine", aisearch.max_of, "calls the package"),
    ("astar", lambda problem: [problem], "wrong parameters"),
    ("astar", ["S", "A", "G"], "not a function"),
    ("astar", lambda problem, h: print(h), "path missed"),
    ("uniform_cost_trace", "SBADG", "goal tested on generation"),
    ("uniform_cost_trace", "SBAD", "unfinished"),
    ("uniform_cost_trace", "SADCG", "path given for the order"),
    ("uniform_cost_trace", "SBADDCG", "state taken twice"),
    ("astar_trace", "SBAG", "goal tested on generation"),
    ("astar_trace", "SCAG", "wrong order"),
    ("greedy_trace", "SBD", "unfinished"),
    ("local_minimum", "010001101110", "the given example"),
    ("greedy_trace", "SBAEG", "path given for the order"),
    ("weighted_worst_case", (edges("SG1"), {"S": 1, "G": 0}), "no counterexample"),
    ("astar_trace", "SAXG", "wrong form"),
    ("weighted_trace", "SABDG", "weight has no effect"),
    ("weighted_trace", "SBDG", "path given for the order"),
    ("weighted_trace", "SAE", "wrong order"),
    ("weighted_bound", 180, "bound turned round"),
    ("partition_value", 5, "sizes left out"),
    ("local_minimum", "000000111111", "the given example"),
    ("local_minimum", "010000111110", "no counterexample"),
    ("local_minimum", "100000000000", "not stuck"),
    ("fewest_steps", edges("SA1 AG1 SB5 BG5"), "no counterexample"),
    ("fewest_steps", edges("SA1 GA1"), "goal out of reach"),
    ("early_stop", edges("SA1 AG1 SG2"), "no counterexample"),
    ("greedy_loses", (edges("SA1 AG9 SB1 BG2"), {"S": 0, "A": 1, "B": 5, "G": 0}), "overestimates"),
    (
        "greedy_loses",
        (edges("SA1 AG3 SB1 BG2"), {"S": 0, "A": 1, "B": 2, "G": 0}),
        "no counterexample",
    ),
    ("overestimates", ["B", "D", "E"], "no overestimate there"),
    ("overestimates", ["B"], "overestimate missed"),
    ("inconsistent", dict.fromkeys("SABCG", 0), "no counterexample"),
    ("ida_bounds", [5, 10], BOUND),
    ("astar_bugs", "eba", "wrong bug"),
    ("ida_bugs", ["a", "b", "c"], "wrong bug"),
    ("ida_last_iteration", "SACBE", VISITED),
    ("ida_worst_case", edges("SA1 AB1 BG1"), "no counterexample"),
    ("table_size", 16 * 15 * 14 * 13, "blank left out"),
]
