"""The widgets of lesson 1."""

import re

import pytest
from shown import words

from aisearch import branch_and_bound, examples, hill_climbing, views


def shown(view):
    return words(view.html())


def test_flipping_two_bits_finds_the_optimum():
    view = views.flip_bits(examples.partition())
    assert "000000111111" in shown(view) and "5 F(u)" in shown(view)
    view.control("2").click()
    assert "2 difference in size 3 cross edges 5 F(u)" in shown(view)
    view.control("12").click()
    assert "010000111110" in shown(view) and "2 F(u)" in shown(view)


def test_branch_and_bound_accounts_for_every_split():
    view = views.replay_partition(branch_and_bound(examples.partition(), trace=True))
    slider, covered = view.control("Step"), 0
    for step in range(slider.max):
        slider.value = step
        pruned = re.search(r"Prune ([\d,]+) splits", shown(view))
        covered += int(pruned[1].replace(",", "")) if pruned else "F(u)" in shown(view)
    assert covered == 2**11
    assert "2 best F so far 148 nodes generated" in shown(view)
    slider.value = slider.max
    assert "none beats this one: F = 2" in shown(view) and "010000111110" in shown(view)


def test_a_bound_that_nothing_beats_ends_without_a_split():
    view = views.replay_partition(branch_and_bound(examples.partition(), bound=2, trace=True))
    view.control("Step").value = view.control("Step").max
    assert "No solution is below the bound of 2" in shown(view)


def test_the_figure_is_the_present_frame(tmp_path):
    view = views.replay_partition(hill_climbing(examples.partition(), trace=True))
    view.control("Step").value = view.control("Step").max
    view.figure.save(tmp_path / "end.svg")
    saved = words((tmp_path / "end.svg").read_text(encoding="utf-8"))
    assert "a local minimum" in saved and "000000111111" in saved and "edge between groups" in saved


def test_a_climb_is_told_step_by_step():
    view = views.replay_partition(hill_climbing(examples.partition(equal_sizes=True), trace=True))
    slider, told = view.control("Step"), []
    for step in range(slider.max + 1):
        slider.value = step
        told.append(shown(view))
    assert "starts at 000000111111 (F = 5)" in told[0]
    assert "Moving vertex 2 and vertex 12 helps most, and gives 010000111110 (F = 2)" in told[1]
    assert "ends at 010000111110 (F = 2)" in told[-1]


@pytest.mark.parametrize("name", ["flip_bits", "replay_partition"])
def test_the_wrong_problem_is_refused(name):
    with pytest.raises(ValueError, match=name):
        getattr(views, name)(examples.romania())
