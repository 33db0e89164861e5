"""How long does each check take on the lesson's own solution?"""

import time
from pathlib import Path

import jupytext

import aisearch
from aisearch.exercises import find

SOURCES = Path(__file__).parents[1] / "notebooks" / "source"


def solutions(source: Path) -> dict[str, object]:
    """The answer to each exercise of a lesson, from running its answer cells alone."""
    scope: dict[str, object] = {}
    answers = {}
    for cell in jupytext.read(source).cells:
        for tag in cell.metadata.get("tags", []):
            kind, _, name = tag.partition(":")
            if kind == "answer":
                exec(cell.source, scope)
                answers[name] = scope[find(name).variable]
    return answers


def seconds(name: str, answer: object) -> float:
    began = time.perf_counter()
    report = aisearch.check(name, answer)
    assert report.passed, report
    return time.perf_counter() - began


if __name__ == "__main__":
    print("| Check | First time | Again | Target |\n|---|---|---|---|")
    for source in sorted(SOURCES.glob("*.md")):
        for name, answer in solutions(source).items():
            first, again = seconds(name, answer), seconds(name, answer)
            print(f"| `{name}` | {first:.2f} s | {again:.2f} s | under 1 s |")
