"""The race of lesson 3."""

import re

import networkx as nx
import pytest
from ipywidgets import Play, ToggleButton
from shown import words

from aisearch import GridMap, astar, breadth_first, depth_first, examples, ida_star, views


def scores(race):
    return re.findall(r"[\d,]+ expanded (?:no path|\S+) cost", words(race.html()))


def walls(race):
    return [control for control in race.controls() if isinstance(control, ToggleButton)]


def finish(race):
    race.control("Step").value = race.control("Step").max
    return scores(race)


def layer_by_layer(problem):
    paths, seen = [[problem.initial]], {problem.initial}
    for path in paths:
        if problem.is_goal(path[-1]):
            return path
        for _, child, _ in problem.successors(path[-1]):
            if child not in seen:
                seen.add(child)
                paths.append([*path, child])
    return None


def test_the_race_at_its_start_middle_and_end():
    race = views.race()
    assert scores(race) == ["0 expanded … cost"] * 3
    assert finish(race) == ["184 expanded 20 cost", "32 expanded 28 cost", "63 expanded 20 cost"]
    race.control("Step").value = 50
    assert scores(race) == ["50 expanded … cost", "32 expanded 28 cost", "50 expanded … cost"]


def test_the_race_follows_the_walls():
    route = examples.maze("race")
    race, (rows, cols) = views.race(route), route.map.shape
    for col in (11, 13, 15):
        walls(race)[5 * cols + col].value = False
    assert finish(race)[1:] == ["14 expanded 14 cost"] * 2
    for row in range(rows):
        walls(race)[row * cols + 6].value = True
    assert scores(race) == [f"{6 * rows} expanded no path cost"] * 3


def test_a_wall_never_moves_the_slider_which_the_browser_may_be_playing():
    race, moves = views.race(), []
    race.control("Step").value = 20
    (play,) = (control for control in race.controls() if isinstance(control, Play))
    for control in (race.control("Step"), play):
        control.observe(moves.append)
    for col in (11, 13, 15):
        walls(race)[5 * examples.maze("race").map.shape[1] + col].value = False
    assert moves == []
    assert scores(race) == ["20 expanded … cost", *["14 expanded 14 cost"] * 2]


def test_a_wall_that_changes_no_search_is_still_drawn():
    race = views.race(examples.maze("race"), astar)
    score, before = finish(race), race.html()
    walls(race)[0].value = True
    assert scores(race) == score and race.html() != before


def test_the_race_keeps_the_terrain():
    route = GridMap([[1, 0, 1], [1, 1, 1]], 4, [[2, 2, 2], [5, 5, 5]]).route((0, 0), (0, 2))
    race = views.race(route)
    assert finish(race)[2].endswith(f"{astar(route).cost:g} cost")
    walls(race)[1].value = False
    assert scores(race)[2].endswith(" 4 cost")


def test_a_students_search_runs_on_the_edited_walls():
    route = examples.maze("cup")
    race = views.race(route, layer_by_layer, astar)
    walls(race)[3 * route.map.shape[1] + 6].value = False
    graph = nx.grid_2d_graph(*route.map.shape)
    graph.remove_nodes_from([c for c in list(graph) if not route.map.free[c] and c != (3, 6)])
    least = nx.shortest_path_length(graph, route.initial, route.goal)
    assert [score.split()[2] for score in finish(race)] == [str(least)] * 2
    assert "layer_by_layer" in words(race.html())


@pytest.mark.parametrize("search", [breadth_first, depth_first, ida_star])
def test_a_lane_ends_on_its_searchs_own_counts(search):
    route = GridMap([[1, 0, 1], [1, 0, 1], [1, 1, 1]], 4).route((0, 0), (0, 2))
    result = search(route)
    assert finish(views.race(route, search)) == [f"{result.expanded} expanded 6 cost"]


def test_a_search_that_goes_wrong_says_how():
    def endless(problem, h):
        while True:
            problem.successors(problem.initial)

    def crashing(problem):
        return problem.successors(problem.initial)[9]

    race = views.race(examples.maze("cup"), endless, crashing)
    assert [score.split()[2] for score in finish(race)] == ["failed"] * 2
    assert "endless was stopped" in words(race.html())
    assert "crashing raised IndexError" in words(race.html())


def test_an_unwritten_search_is_waited_for():
    def blank(problem, h):
        raise NotImplementedError

    with pytest.raises(NotImplementedError):
        views.race(examples.maze("cup"), blank)


def test_the_race_refuses_what_it_cannot_show():
    for route in (examples.romania(), examples.maze("bars"), "race"):
        with pytest.raises(ValueError, match="1,000 cells"):
            views.race(route)
    with pytest.raises(ValueError, match="up to 4"):
        views.race(None, *[astar] * 5)
