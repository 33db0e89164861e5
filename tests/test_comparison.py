import math
from functools import partial

import pytest

from aisearch import SlidingPuzzle, astar, compare, examples, greedy, uniform_cost
from aisearch.comparison import effective_branching


def test_each_run_is_a_row_and_a_limit_is_marked():
    problems = {"romania": examples.romania(), "impossible": SlidingPuzzle("213/456/78_")}
    solvers = {"A*": astar, "short": partial(uniform_cost, max_expanded=3)}
    table = compare(problems, solvers).set_index(["problem", "solver"])
    assert list(table.status) == ["solved", "limit", "unsolved", "unsolved"]
    assert list(table.loc["romania", "A*"][["cost", "depth", "expanded"]]) == [418, 4, 5]
    stopped = table.loc["romania", "short"]
    assert stopped.expanded == 3 and math.isnan(stopped.cost)


def test_other_processes_give_the_same_rows():
    problems = [examples.romania(), examples.eight_puzzle(), examples.pancakes()]
    solvers = [astar, lambda problem: greedy(problem)]
    alone, shared = (compare(problems, solvers, jobs).drop(columns="seconds") for jobs in (1, 2))
    assert alone.equals(shared)


def test_effective_branching():
    assert effective_branching(53, 5) == pytest.approx(1.92, abs=0.005)  # Russell and Norvig's
    assert effective_branching(6, 5) == 1
    assert 1 < effective_branching(10**6, 10**5) < 1.001


@pytest.mark.parametrize("solvers", [None, "astar", [3], [lambda problem: None]])
def test_bad_solvers(solvers):
    with pytest.raises(ValueError, match="solver"):
        compare(examples.romania(), solvers)
