import random
import re
from functools import partial

import networkx as nx
import pytest
from answers import RIGHT, changed, others, searches, textbooks
from shown import words

from aisearch import (
    GraphMap,
    GraphPartition,
    GridMap,
    astar,
    branch_and_bound,
    breadth_first,
    depth_first,
    examples,
    greedy,
    ida_star,
    uniform_cost,
    views,
    watch,
    weighted_astar,
)
from aisearch.views.steps.parting import first_parting

ROMANIA, PUZZLE = examples.romania(), examples.eight_puzzle()
OPEN_GRID = GridMap([[1] * 4] * 3, moves=4).route((0, 0), (2, 3))
OURS = {search.__name__: search for search in (uniform_cost, greedy, weighted_astar, ida_star)}


def tied_graph(seed):
    """Small costs make many ties. Half the true distance is consistent."""
    rng, graph = random.Random(seed), nx.gnp_random_graph(9, 0.35, seed, directed=seed % 2)
    nx.add_path(graph, range(9))
    nx.set_edge_attributes(graph, {edge: rng.randint(1, 4) for edge in graph.edges}, "weight")
    distances = nx.shortest_path_length(graph, target=8, weight="weight")
    return GraphMap(graph).route(0, 8, {node: far // 2 for node, far in distances.items()})


def a_star(style, *edits):
    return partial(changed(style, *edits), f=lambda g, h: g + h)


@pytest.mark.parametrize("name", [*textbooks.SEARCHES, "ida_star"])
def test_no_right_answer_parts_from_ours(name, capsys):
    ties = 0
    for problem in [OPEN_GRID, PUZZLE, *map(tied_graph, range(3))]:
        args = {"uniform_cost": (), "weighted_astar": (problem.h, 2)}.get(name, (problem.h,))
        ours = watch(OURS.get(name, astar), problem, *args)
        for answer in (answer for exercise, answer in RIGHT if exercise == name):
            theirs = watch(answer, problem, *args)
            assert first_parting(theirs, ours) is None
            ties += theirs.trace.order != ours.trace.order
    assert ties > 3


def test_no_right_branch_and_bound_parts_from_ours():
    for seed in range(3):
        problem = GraphPartition(nx.gnp_random_graph(7, 0.4, seed))
        ours = branch_and_bound(problem, trace=True)
        for answer in (answer for exercise, answer in RIGHT if exercise == "branch_and_bound"):
            assert first_parting(watch(answer, problem), ours) is None


def test_our_tie_breaks_do_not_part():
    high, low = (astar(OPEN_GRID, tie_break=rule, trace=True) for rule in ("high_g", "low_g"))
    assert high.expanded != low.expanded
    assert first_parting(high, low) is None


LAZY, IDA, BOUND = searches.lazy_deletion, searches.ida_recursive, others.bound_by_stack


@pytest.mark.parametrize(
    ("answer", "problem", "expansion", "why"),
    [
        (
            a_star(LAZY, "h(child)", "0"),
            ROMANIA,
            2,
            "Zerind (f = 75 + 374 = 449). A* would take Sibiu",
        ),
        (a_star(LAZY, " or new < best[child]", ""), ROMANIA, 6, "Bucharest, from Pitesti"),
        (
            a_star(LAZY, "parent[child] = state", "parent.setdefault(child, state)"),
            ROMANIA,
            6,
            "cost 450, though it had been shown one of cost 418",
        ),
        (a_star(LAZY, "problem.is_goal(state)", "False"), ROMANIA, 6, "past a goal, Bucharest"),
        (a_star(LAZY, "while frontier", "while len(best) < 5"), ROMANIA, 3, "Rimnicu Vilcea"),
        (a_star(LAZY, "unwind(parent, state)", "1 / 0"), ROMANIA, 6, "ZeroDivisionError"),
        (a_star(searches.closed_set), examples.reopening(), 5, "C was expanded before"),
    ],
)
def test_a_wrong_astar_parts_where_it_goes_wrong(answer, problem, expansion, why):
    parting = first_parting(watch(answer, problem), astar(problem, trace=True))
    assert parting.expansion == expansion
    assert why in parting.why


@pytest.mark.parametrize(
    ("answer", "expansion", "why"),
    [
        (changed(IDA, "bound = least", "bound *= 2"), 3, "its bound then was 393"),
        (
            changed(IDA, "bound = least", "bound += 1"),
            3,
            "back at the start. IDA* would take Sibiu",
        ),
        (changed(IDA, "f > bound", "f > bound and not problem.is_goal(state)"), 11, "stops at"),
        (changed(textbooks.ida_on_a_stack, "pop()", "pop(0)"), 15, "goes depth-first"),
    ],
)
def test_a_wrong_ida_star_parts_where_it_goes_wrong(answer, expansion, why):
    parting = first_parting(watch(answer, ROMANIA), ida_star(ROMANIA, trace=True))
    assert parting.expansion == expansion
    assert why in parting.why


@pytest.mark.parametrize(
    ("test", "why"), [("True", "can be pruned"), ("best is None", "never branched at 00")]
)
def test_wrong_pruning_is_shown(test, why):
    problem, answer = (
        examples.partition(),
        changed(BOUND, "problem.lower_bound(partial) < least", test),
    )
    assert why in first_parting(watch(answer, problem), branch_and_bound(problem, trace=True)).why


def test_an_endless_search_parts_at_its_first_repeat():
    problem = examples.romania("Iasi", "Fagaras")
    problem.h = lambda town: {"Iasi": 2, "Neamt": 1, "Fagaras": 0}.get(town, 3)
    answer = partial(changed(searches.closed_set, "closed.add(state)", "pass"), f=lambda g, h: h)
    parting = first_parting(watch(answer, problem, max_expanded=50), greedy(problem, trace=True))
    assert parting.expansion == 3
    assert "expands Iasi again" in parting.why


def test_two_of_ours_part_in_either_order():
    early, right = (
        astar(ROMANIA, goal_test=when, trace=True) for when in ("generation", "expansion")
    )
    assert first_parting(early, right) == first_parting(right, early)
    assert "stops at Bucharest (f = 450" in first_parting(early, right).why
    blind = [search(ROMANIA, trace=True) for search in (breadth_first, depth_first)]
    assert "may be a tie" in first_parting(*blind).why


@pytest.mark.parametrize("problem", [ROMANIA, examples.maze("cup"), PUZZLE])
def test_the_view_opens_at_the_parting_and_steps_both(problem):
    theirs, ours = watch(a_star(LAZY, "h(child)", "0"), problem), astar(problem, trace=True)
    view, parting = views.side_by_side(theirs, ours), first_parting(theirs, ours)
    slider, opening = view.control("Step"), view.html()
    assert slider.value == parting.expansion
    assert f"They part at step {parting.expansion}" in opening
    left, right = view.figure.axes[0].bbox, view.figure.axes[2].bbox
    assert left.x1 < right.x0 and view.figure.bbox.height < 600
    slider.value = slider.max
    assert slider.max == theirs.expanded + 1
    assert "returned a path" in view.html()
    view.control("Where they part").click()
    assert slider.value == parting.expansion


def test_the_view_says_when_there_is_no_parting():
    problem = examples.partition()
    view = views.side_by_side(watch(BOUND, problem), branch_and_bound(problem, trace=True))
    assert "Neither takes a state out of turn" in view.html()
    assert view.control("Where they part").disabled


def test_what_cannot_be_shown_is_refused():
    ours = astar(ROMANIA, trace=True)
    for other, message in [
        (astar(ROMANIA), "trace=True"),
        (LAZY, "watch"),
        (astar(PUZZLE, trace=True), "one problem"),
    ]:
        with pytest.raises(ValueError, match=message):
            views.side_by_side(other, ours)


def test_after_ties_the_headline_names_the_state_that_our_panel_takes():
    kinds = set()
    for problem in [OPEN_GRID, examples.maze("cup")]:
        for rule in ("high_g", "low_g"):
            ours = astar(problem, tie_break=rule, trace=True)
            for theirs in (uniform_cost(problem, trace=True), greedy(problem, trace=True)):
                parting = first_parting(watched_as(theirs), ours)
                if parting is None or parting.ruler is None:
                    continue
                view = views.side_by_side(watched_as(theirs), ours)
                named = re.search(r"would take (.*?) \(f =", parting.why)[1]
                panel = view.figure.axes[2].texts[0].get_text()
                assert panel.startswith(f"{named} ") != ("never took it" in words(view.html()))
                assert f"They part at step {view.control('Step').value}" in view.html()
                kinds.add(parting.turn and parting.turn == parting.expansion)
    assert kinds >= {True, False}


def test_only_quoted_values_are_said_to_be_the_right_searchs():
    def crashes(problem):
        share = 1 / 0
        return share

    romania = examples.romania()
    right = astar(romania, trace=True)
    crashed = words(views.side_by_side(watch(crashes, romania), right).html())
    assert "share = 1 / 0" in crashed and "These values" not in crashed
    hasty = views.side_by_side(watched_as(greedy(romania, trace=True)), right)
    assert "These values are A*" in words(hasty.html())


def watched_as(result):
    """A student's function that expands the same states."""

    def mine(problem):
        for state in result.trace.order:
            list(problem.successors(state))
        return result.path

    return watch(mine, result.problem)
