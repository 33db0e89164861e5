"""The markers around a solution, in a lesson or a homework."""

import re

SOLUTION_BLOCK = re.compile(r"^([ \t]*)### BEGIN SOLUTION *\n.*?### END SOLUTION *$", re.M | re.S)
SOLUTION_VALUE = re.compile(r"^([ \t]*\w+ = ).*# SOLUTION *$", re.M)


def without_solutions(source: str) -> str:
    """A cell as students get it.

    >>> without_solutions("cost = 418  # SOLUTION")
    'cost = ...  # replace the dots with your answer'
    """
    source = SOLUTION_BLOCK.sub(
        r"\1raise NotImplementedError  # replace this line with your code", source
    )
    source = SOLUTION_VALUE.sub(r"\1...  # replace the dots with your answer", source)
    if "SOLUTION" in source:
        raise ValueError(f"There is a stray solution marker in:\n{source}")
    return source
