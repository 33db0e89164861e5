"""Does `check` agree with an independent oracle on every mutant of the right answers?

python benchmarks/mutation.py [EXERCISE ...]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from answers.mutants import STYLES, disagreement, mutants, prepare

from aisearch.watching import guard

if __name__ == "__main__":
    faults = []
    print("| Exercise | Wrong mutants | Of them passed | Right mutants | Of them refused |")
    print("|---|---|---|---|---|")
    for exercise in sys.argv[1:] or STYLES:
        guard.SECONDS = 4
        prepare(exercise)
        guard.SECONDS = 0.3  # many mutants never end
        chosen = [mutant for mutant in mutants() if mutant.exercise == exercise]
        results = [disagreement(mutant, seed) for seed, mutant in enumerate(chosen, 1)]
        wrong, right = ([text for kind, text in results if kind == k] for k in (False, True))
        counts = [len(wrong), sum(map(bool, wrong)), len(right), sum(map(bool, right))]
        print(f"| `{exercise}` | {' | '.join(map(str, counts))} |", flush=True)
        faults += filter(None, wrong + right)
    sys.exit("\n".join(faults) or None)
