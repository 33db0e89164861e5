"""`aisearch lab`: the lessons, in JupyterLab."""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

from aisearch.course.copies import copy_lessons, course_folder, last_used


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # The folder is no argument of the parser, which would take an unknown option's value for it.
    parser.usage = "aisearch lab [FOLDER | NOTEBOOK] [--copy-only] [JupyterLab's options]"
    parser.description = (
        "Opens the notebook that you saved last, or lesson 1. A lesson that you have edited is "
        "never overwritten. Options such as --port 8890 or --no-browser go to JupyterLab."
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")


def run(arguments: argparse.Namespace) -> int:
    places, options = _places_and_options(arguments.for_jupyter)
    if len(places) > 1:
        raise ValueError(f"Name one folder or notebook, not {len(places)}: {', '.join(places)}")
    course = course_folder(Path.cwd())
    place = Path(places[0]).expanduser().resolve() if places else course
    if place.suffix == ".ipynb":
        notebook = place if place.is_file() else course / places[0]
        if not notebook.is_file():
            raise ValueError(f"There is no notebook {place}.")
        copy_lessons(notebook.parent, add=False)
    elif place.is_file():
        raise ValueError(f"{place} is neither a folder nor a notebook.")
    else:
        place.mkdir(parents=True, exist_ok=True)
        notebook = last_used(place)
        copy_lessons(place)
    print(f"Your notebooks are in {notebook.parent}.", flush=True)
    if not arguments.copy_only:
        page = f"--LabApp.default_url=/lab/tree/{quote(notebook.name)}"
        _jupyter_lab().LabApp.launch_instance([str(notebook.parent), page, *options])
    return 0


def _places_and_options(words: list[str]) -> tuple[list[str], list[str]]:
    """An option that is not one of JupyterLab's flags has a value: after `=`, or the next word."""
    places: list[str] = []
    options, is_value = [], False
    for word in words:
        if word.startswith("-"):
            options.append(word)
            is_value = "=" not in word and word.lstrip("-") not in _jupyter_lab().flags
        else:
            (options if is_value else places).append(word)
            is_value = False
    return places, options


def _jupyter_lab() -> Any:
    if find_spec("jupyterlab") is None:
        raise ValueError("JupyterLab is missing. Get it with: python -m pip install jupyterlab")
    from jupyterlab import labapp

    return labapp
