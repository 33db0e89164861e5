"""Every colour in a lesson's drawing is in its legend."""

import re

import pytest
from matplotlib.colors import to_hex

from aisearch import SlidingPuzzle, branch_and_bound, examples, ida_star, views
from aisearch.views.draw.palette import FAINT, FILL, INK, LINE, MUTED, PAPER

CUP, GRAPH, BOARD = examples.maze("cup"), examples.overestimate(), SlidingPuzzle("413/2_5")
NEUTRAL = {PAPER, INK, MUTED, FAINT, FILL["dropped"], LINE["dropped"]}  # paper, words and rules
BADGES = {FILL["good"], FILL["bad"], LINE["good"], LINE["bad"]}  # these say what they mean
SAMPLES = {
    "abstraction_explorer": (),
    "drag_heuristic": (GRAPH,),
    "draw_abstract_space": (BOARD, [1]),
    "draw_pattern": (BOARD, [1]),
    "drop_rules": (BOARD,),
    "flip_pancakes": (examples.pancakes(),),
    "grid_estimates": (CUP,),
    "ida_contours": (ida_star(CUP, trace=True),),
    "korf_solver": (),
    "optimality_proof": (GRAPH,),
    "plot_states_below": (CUP,),
    "race": (CUP,),
    "replay_partition": (branch_and_bound(examples.partition(), trace=True),),
    "symmetry_explorer": (BOARD, [1]),
    "try_bounds": (CUP,),
    "weight_explorer": (CUP,),
    "wida_explorer": (BOARD,),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_every_colour_has_a_key(name):
    shown = getattr(views, name)(*SAMPLES[name])
    if slider := getattr(shown, "main_slider", None):
        slider.value = slider.options[-1][1] if hasattr(slider, "options") else slider.max
    (legend,) = shown.figure.legends
    keyed = {to_hex(c) for key in legend.legend_handles for c in (key.get_color(), key.get_mfc())}
    for role in FILL:  # a role's key stands for its outline and its area
        keyed |= {FILL[role], LINE[role]} if keyed & {FILL[role], LINE[role]} - NEUTRAL else set()
    marks = re.sub(r"<text.*?</text>", "", shown.figure.svg())
    allowed = NEUTRAL | (BADGES if "✓" in shown.figure.svg() else set())
    assert {
        *re.findall(r"(?:fill|stroke)[:=][ \"]*(#[0-9a-f]{6})", marks)
    } - allowed - keyed == set()
    assert keyed & {*re.findall("#[0-9a-f]{6}", marks)}
