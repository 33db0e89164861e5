"""The `aisearch` command."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import aisearch.notebooks
from aisearch.exercises.grading import command as grade

LESSONS = Path(aisearch.notebooks.__file__).parent


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe has no letters for most names
    parser = _parser()
    arguments, for_jupyter = parser.parse_known_args(argv)
    if for_jupyter and arguments.run is not _lab:
        parser.error(f"unrecognised arguments: {' '.join(for_jupyter)}")
    if arguments.run is None:
        parser.print_help()
        return 0
    arguments.for_jupyter = for_jupyter
    try:
        return int(arguments.run(arguments))
    except (ValueError, OSError) as error:
        print(f"aisearch: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def copy_lessons(folder: Path) -> list[Path]:
    """Put in `folder` each lesson that is not there yet. Returns those that it added."""
    folder.mkdir(parents=True, exist_ok=True)
    added = []
    for lesson in sorted(LESSONS.glob("*.ipynb")):
        copy = folder / lesson.name
        try:
            with copy.open("xb") as file:
                file.write(lesson.read_bytes())
        except FileExistsError:
            if _edition(copy) != _edition(lesson):
                print(f"Kept your {copy.name}. To get this release's too, rename yours.")
        except PermissionError:
            raise
        except OSError:
            copy.unlink(missing_ok=True)  # half a notebook would be kept for ever
            raise
        else:
            added.append(copy)
    return added


def _edition(notebook: Path) -> str | None:
    try:
        return str(json.loads(notebook.read_bytes())["metadata"]["aisearch"]["edition"])
    except (ValueError, LookupError, TypeError, OSError):
        return None


def _lab(arguments: argparse.Namespace) -> int:
    folder = arguments.folder.expanduser().resolve()
    added = copy_lessons(folder)
    print(f"Your notebooks are in {folder} ({len(added)} added).", flush=True)
    if arguments.copy_only:
        return 0
    if find_spec("jupyterlab") is None:
        raise ValueError("JupyterLab is missing. Get it with: python -m pip install jupyterlab")
    from jupyterlab.labapp import LabApp

    port = [f"--port={arguments.port}"] if arguments.port else []
    LabApp.launch_instance([str(folder), *port, *arguments.for_jupyter])
    return 0


def _cache(arguments: argparse.Namespace) -> int:
    from aisearch.heuristics.table_cache import cache_folder, cached_tables, clear_cache

    if arguments.clear:
        print(f"Freed {clear_cache() / 1e6:,.1f} MB.")
    tables = cached_tables()
    for name, size in tables.items():
        print(f"{size / 1e6:10,.1f} MB  {name}")
    print(f"{len(tables)} tables in {cache_folder()}")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="aisearch", description="A course on heuristic search.")
    parser.set_defaults(run=None)
    commands = parser.add_subparsers(metavar="COMMAND")

    lab = commands.add_parser(
        "lab",
        help="put the lessons in a folder and open them",
        description="Notebooks already there are never overwritten. "
        "Other options, such as --no-browser or --ip=ADDRESS, go to JupyterLab.",
    )
    lab.add_argument("folder", nargs="?", type=Path, default=Path("aisearch-course"))
    lab.add_argument("--port", type=int, help="the port for JupyterLab")
    lab.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    lab.set_defaults(run=_lab)

    grading = commands.add_parser("grade", help="grade a class's notebooks")
    grade.add_arguments(grading)
    grading.set_defaults(run=grade.run)

    cache = commands.add_parser("cache", help="list the cached tables")
    cache.add_argument("--clear", action="store_true", help="delete them")
    cache.set_defaults(run=_cache)
    return parser
