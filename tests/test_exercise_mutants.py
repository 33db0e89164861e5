"""A seeded sample of the mutants that benchmarks/mutation.py goes through in full."""

import random

import pytest
from answers.mutants import STYLES, disagreement, mutants, prepare


@pytest.mark.parametrize("exercise", STYLES)
def test_check_agrees_with_the_oracle(exercise):
    prepare(exercise)
    sample = random.Random(1).sample([each for each in mutants() if each.exercise == exercise], 4)
    assert [disagreement(mutant, seed)[1] for seed, mutant in enumerate(sample, 1)] == [""] * 4
