"""The options of `aisearch grade`. The grader itself is imported only when it runs."""

import argparse
from pathlib import Path

SCHEMES = ("moodle", "canvas", "blackboard", "folders", "groups")
RANGES = {"time_limit": (1, 3600), "memory": (0.5, 1024), "jobs": (1, 256), "seed": (0, 2**63)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Run each student's notebook in a sandbox and check its answers. Writes the marks, a "
        "feedback page for each student, and the class's commonest mistakes."
    )
    add = parser.add_argument
    add("folder", type=Path, help="a folder or zip of notebooks, as from a course system")
    add("-o", "--output", type=Path, default=Path("grades.csv"), help="default: grades.csv")
    add("--lesson", action="append", help="grade only this lesson, such as 03; may be repeated")
    add("--exercises", type=Path, metavar="FOLDER", help="a folder of your own exercises")
    add("--homework", type=Path, metavar="FOLDER", help="a homework that you have released")
    add("--roster", type=Path, help="names and ids, Moodle's worksheet or Canvas's gradebook")
    add("--column", metavar="TITLE", help="the assignment to fill in Canvas's gradebook")
    add("--names", choices=SCHEMES, help="how the files are named, where the command cannot tell")
    add("--seed", type=int, help="repeat an earlier run's instances; default: fresh ones")
    add("-j", "--jobs", type=int, help="notebooks at a time; default: what cores and memory allow")
    add("--time-limit", type=float, default=20, help="seconds for one statement; default: 20")
    add("--memory", type=float, default=2, metavar="GB", help="for one notebook; default: 2")
    add("--no-sandbox", action="store_true", help="let students' code run with all your rights")


def run(options: argparse.Namespace) -> int:
    """Grade the class. The status is 1 if the grader itself failed on some notebook."""
    from aisearch.exercises.grading.running import grade

    for option, (least, most) in RANGES.items():
        if (value := getattr(options, option)) is not None and not least <= value <= most:
            raise ValueError(f"--{option.replace('_', '-')} must be from {least} to {most}.")
    if options.homework and (options.lesson or options.exercises):
        raise ValueError("A homework says itself what counts: leave out --lesson and --exercises.")
    return grade(options)
