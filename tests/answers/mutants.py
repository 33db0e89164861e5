"""Every small mechanical change to the right answers, and what the oracle and `check` say of it."""

import ast
import copy
import inspect
from functools import cache, partial
from typing import NamedTuple

from aisearch import check
from aisearch.watching.guard import guarded, restart_clock
from answers import as_answer, others, searches, textbooks
from answers.oracles import ORACLES

OPERATORS = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq, ast.Is),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add,),
    ast.FloorDiv: (ast.Mod, ast.Div),
    ast.Mod: (ast.FloorDiv,),
}
# Parts of an expression's text, and what students write in their place.
SLIPS = [
    ("math.inf", "999"),
    ("min(", "max("),
    ("max(", "min("),
    ("abs(", "("),
    ("any(", "all("),
    (".pop()", ".pop(0)"),
    (".pop(0)", ".pop()"),
    (".popleft()", ".pop()"),
    ("heapq.heappush(", "list.append("),
    ("heapq.heappop(", "list.pop("),
    ("h(", "problem.h("),
    ("h(", "0 * h("),
    ("problem.is_goal(", "0 == h("),
    (" is not None", ""),
    ("math.isqrt(", "min(4, math.isqrt(len(state))) or ("),
]
ALIKE = [
    {"state", "child", "start"},
    {"g", "new", "cost", "f", "bound", "least"},
    {"state", "goal"},
]


def variants(node, names):
    """What may stand in this node's place."""
    parse = lambda text: ast.parse(text, mode="eval").body  # noqa: E731
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        for other in OPERATORS.get(type(node.ops[0]), ()):
            yield ast.Compare(node.left, [other()], node.comparators)
        if ast.unparse(node.left) in ("new", "g + cost"):
            yield ast.Compare(
                parse(f"{ast.unparse(node.left)} + h(child)"), node.ops, node.comparators
            )
    if isinstance(node, ast.BinOp):
        yield from (
            ast.BinOp(node.left, op(), node.right) for op in OPERATORS.get(type(node.op), ())
        )
        yield from (node.left, node.right, parse(f"int({ast.unparse(node)})"))
    if isinstance(node, ast.BoolOp):
        yield ast.BoolOp(ast.Or() if isinstance(node.op, ast.And) else ast.And(), node.values)
        yield from node.values
    if isinstance(node, ast.If):
        yield from (
            ast.If(ast.Constant(always), node.body, node.orelse) for always in (True, False)
        )
    if isinstance(node, ast.While):
        yield ast.While(ast.Constant(True), node.body, node.orelse)
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (ast.Constant(node.value + step) for step in (1, -1))
    if isinstance(node, ast.Continue | ast.Break):
        yield ast.Break() if isinstance(node, ast.Continue) else ast.Continue()
    if isinstance(node, ast.Expr | ast.AugAssign) or (
        isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript)
    ):
        yield ast.Pass()
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        alike = set().union(*(group for group in ALIKE if node.id in group))
        yield from (ast.Name(name, ast.Load()) for name in sorted(alike & names - {node.id}))
    if isinstance(node, ast.Call | ast.Attribute | ast.Compare):
        text = ast.unparse(node)
        for old, new in SLIPS:
            if text.startswith(old) or text.endswith(old):
                yield parse(text.replace(old, new, 1))
        if text.startswith("f("):
            yield parse(f"int({text})")


class Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(copy_of(node))


def copy_of(node):
    """Shallow, but with lists of its own, which a transformer changes in place."""
    twin = copy.copy(node)
    vars(twin).update({key: list(v) for key, v in vars(node).items() if isinstance(v, list)})
    return twin


class Mutant(NamedTuple):
    exercise: str
    style: object
    source: str
    change: str

    def answer(self):
        scope = dict(self.style.__globals__)
        exec(self.source, scope)
        function = scope[self.style.__name__]
        return as_answer(self.exercise, function) if self.style in searches.BEST_FIRST else function

    def __str__(self):
        return f"{self.exercise}, {self.style.__name__}, {self.change}"


STYLES = {
    "uniform_cost": [searches.lazy_deletion, searches.closed_set],
    "greedy": [searches.greedy_with_early_test, searches.closed_set],
    "astar": [searches.lazy_deletion, searches.open_set, searches.decrease_key, searches.pathmax],
    "astar_reopening": [searches.lazy_deletion, searches.open_set, searches.expanded_at],
    "weighted_astar": [searches.lazy_deletion, searches.decrease_key],
    "ida_star": [*searches.IDA, textbooks.ida_on_a_stack],
    "branch_and_bound": [others.bound_by_stack, others.bound_by_recursion],
    "largest_pancake": [others.largest_pancake],
    "misplaced": [others.misplaced],
    "manhattan": [others.manhattan],
    "linear_conflict": [others.linear_conflict, others.conflicts_by_runs],
    "add_tables": [others.table_sum, textbooks.sum_by_recursion],
    "pattern_database": [others.table_breadth_first, textbooks.table_by_heap],
}


@cache
def mutants():
    found = {}
    for exercise, style in ((name, style) for name in STYLES for style in STYLES[name]):
        tree = ast.parse(inspect.getsource(style))
        names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        for node in ast.walk(tree):
            for new in variants(node, names):
                source = ast.unparse(Swap(node, new).visit(tree))
                old, new = (ast.unparse(each).partition("\n")[0] for each in (node, new))
                change = f"line {node.lineno}:{node.col_offset}: {old} => {new}"
                found.setdefault((exercise, source), Mutant(exercise, style, source, change))
    return list(found.values())


def is_right(mutant):
    def consult():
        for _ in ORACLES[mutant.exercise](mutant.answer()):
            restart_clock()

    try:
        guarded(consult, printed=len)
    except Exception:
        return False
    return True


def disagreement(mutant, seed):
    """A wrong answer must fail on seed 0, with which every check starts. A right one must pass."""
    judged = partial(check, mutant.exercise, mutant.answer(), draw=False)
    if is_right(mutant):
        report = judged(seed=seed)
        return True, "" if report.passed else f"right, but refused: {mutant}\n{report.text}"
    return False, f"wrong, but passed: {mutant}" if judged(seed=0).passed else ""


def prepare(exercise):
    """Build an oracle's instances, so that no mutant's clock runs for that."""
    style = STYLES[exercise][0]
    unchanged = Mutant(exercise, style, inspect.getsource(style), "unchanged")
    for _ in ORACLES[exercise](unchanged.answer()):
        pass
    assert check(exercise, unchanged.answer(), seed=0, draw=False)
