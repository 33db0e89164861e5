"""The options of `aisearch homework`."""

import argparse
import secrets
from importlib.resources import files
from pathlib import Path

from aisearch.support.wording import counted

SAMPLE = ("homework.ipynb", "exercises.py", "corners.py")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(required=True, metavar="STEP")
    new = steps.add_parser("new", help="write a worked sample to edit")
    new.add_argument("folder", type=Path)
    new.set_defaults(run=_new)
    release = steps.add_parser("release", help="try the model answers, and write FOLDER/handout")
    release.add_argument("folder", type=Path)
    release.add_argument("--roster", type=Path, help="give each student their own questions")
    release.set_defaults(run=_release)


def _new(arguments: argparse.Namespace) -> int:
    folder = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise ValueError(f"{folder} is not empty.")
    for name in SAMPLE:
        (folder / name).write_bytes((files("aisearch.data") / "homework" / name).read_bytes())
    (folder / "secret.txt").write_text(secrets.token_hex(16), encoding="utf-8")
    print(f"Edit {', '.join(SAMPLE)} in {folder}. Then run: aisearch homework release {folder}")
    return 0


def _release(arguments: argparse.Namespace) -> int:
    from aisearch.exercises.homework.release import HANDOUT, release  # slow to import

    count = release(arguments.folder, arguments.roster)
    print("The model answers earn full marks, and a blank none.")
    print(f"Wrote {counted(count, 'hand-out')} to {arguments.folder / HANDOUT}.")
    return 0
