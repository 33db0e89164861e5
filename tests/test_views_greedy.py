"""The widgets of lesson 2."""

import pytest
from shown import words

from aisearch import Pancakes, examples, views


def test_pancakes_flip_and_undo():
    view = views.flip_pancakes(Pancakes([2, 3, 1]))
    assert "from here 5" in words(view.html())
    for name in ("Undo", "Flip 3", "Undo", "Flip 2", "Flip 3"):
        view.control(name).click()
    assert "5 spent to sort it 5 the least possible" in words(view.html())


@pytest.mark.parametrize(("choice", "corner"), [(0, "11"), (1, "8.5"), (2, "11")])
def test_grid_estimates(choice, corner):
    view = views.grid_estimates(examples.maze("cup"))
    view.controls()[0].index = choice
    notes = {text.get_position(): text.get_text() for text in view.figure.axes[0].texts}
    assert notes[0, 0] == corner
    assert ("15" in words(view.html()).split()) == (choice == 2)


@pytest.mark.parametrize("name", ["flip_pancakes", "grid_estimates"])
def test_the_wrong_problem_is_refused(name):
    with pytest.raises(ValueError, match=name):
        getattr(views, name)(examples.romania())
