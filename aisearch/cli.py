"""The `aisearch` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from aisearch.course import lab
from aisearch.exercises.grading import command as grade
from aisearch.exercises.homework import command as homework


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe has no letters for most names
    parser = _parser()
    arguments, for_jupyter = parser.parse_known_args(argv)
    if for_jupyter and arguments.run is not lab.run:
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


def _export(arguments: argparse.Namespace) -> int:
    from aisearch.course.export import export

    export(arguments.notebooks, arguments.output)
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

    opening = commands.add_parser("lab", help="put the lessons in a folder and open them")
    lab.add_arguments(opening)
    opening.set_defaults(run=lab.run)

    export = commands.add_parser("export", help="run notebooks and make a static site of them")
    export.add_argument("notebooks", nargs="*", type=Path, help="the course, if none is named")
    export.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    export.set_defaults(run=_export)

    homework.add_arguments(commands.add_parser("homework", help="write and release a homework"))

    grading = commands.add_parser("grade", help="grade a class's notebooks")
    grade.add_arguments(grading)
    grading.set_defaults(run=grade.run)

    cache = commands.add_parser("cache", help="list the cached tables")
    cache.add_argument("--clear", action="store_true", help="delete them")
    cache.set_defaults(run=_cache)
    return parser
