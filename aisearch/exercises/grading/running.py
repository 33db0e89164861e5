"""`aisearch grade`, from its options to its last message."""

import argparse
import secrets
import sys
from pathlib import Path

import joblib
import psutil

from aisearch.exercises import exercises, load_exercises
from aisearch.exercises.grading.files import find_files
from aisearch.exercises.grading.gradebook import LEDGER, Gradebook, commonest, one_line
from aisearch.exercises.grading.job import Job
from aisearch.exercises.grading.lessons import all_lessons, lesson_of
from aisearch.exercises.grading.marking import Row, grade_class
from aisearch.exercises.grading.sandbox import Bubblewrap, Unconfined
from aisearch.exercises.grading.students import find_students
from aisearch.heuristics.table_cache import cache_folder

RANGES = {"time_limit": (1, 3600), "memory": (0.5, 1024), "jobs": (1, 256), "seed": (0, 2**63)}
SHOWN_MISTAKES = 10


def grade(arguments: argparse.Namespace) -> int:
    for option, (least, most) in RANGES.items():
        value = getattr(arguments, option)
        if value is not None and not least <= value <= most:
            raise ValueError(f"--{option.replace('_', '-')} must be from {least} to {most}.")
    book = Gradebook(arguments.output)
    own = [*book.paths, *([arguments.exercises] if arguments.exercises else [])]
    sandbox = Unconfined() if arguments.no_sandbox else Bubblewrap([arguments.folder, *own])
    settings = _settings(arguments)

    asked = {exercise.lesson for name in arguments.lesson or () for exercise in exercises(name)}
    known = sorted(all_lessons(), key=lambda lesson: lesson.name not in asked)
    earlier_feedback = [ledger.parent for ledger in arguments.folder.glob(f"*/{LEDGER}")]
    files = find_files(arguments.folder, leave_out=[*own, *earlier_feedback])
    kinds = {file: lesson_of(file, known) for file in files}
    names = {file: lesson.name for file, lesson in kinds.items() if lesson}
    students = find_students(files, [lesson.name for lesson in known], names.get)
    if not students:
        raise ValueError(f"There are no submissions in {arguments.folder}.")
    lessons = [lesson for lesson in known if lesson.name in (asked or set(names.values()))]

    book.prepare()
    room = psutil.virtual_memory().available // settings.memory
    jobs = arguments.jobs or max(1, min(joblib.cpu_count(), room))
    rows = grade_class(students, kinds, lessons, settings, sandbox, jobs)
    book.write(rows, lessons)
    _summarise(rows, book, settings.seed)
    return int(any(not graded.outcome.started for row in rows for graded in row.graded.values()))


def _settings(arguments: argparse.Namespace) -> Job:
    """What all the jobs have in common. Loads the teacher's own exercises."""
    private: list[Path] = []
    if arguments.exercises:
        load_exercises(arguments.exercises)
        private = sorted(arguments.exercises.glob("[!_.]*.py"))
    tables = cache_folder().resolve()
    return Job(
        private={path.name: path.read_text(encoding="utf-8") for path in private},
        # A notebook's own checks begin with the seed 0.
        seed=1 + secrets.randbelow(10**9) if arguments.seed is None else arguments.seed,
        seconds=arguments.time_limit,
        memory=int(arguments.memory * 1e9),
        tables=str(tables),
        caches=str(tables / "grading"),
    )


def _summarise(rows: list[Row], book: Gradebook, seed: int) -> None:
    lines = [f"Students: {len(rows)}. Seed: {seed}."]
    if mistakes := commonest(rows)[:SHOWN_MISTAKES]:
        lines += ["", "Commonest mistakes:"]
        lines += [f"{count:5}  {exercise}: {mistake}" for exercise, mistake, count in mistakes]
    if noted := [row for row in rows if row.notes]:
        lines += ["", "Worth a look:"]
        lines += [f"  {row.student.name}: {' '.join(row.notes)}" for row in noted]
    lines += ["", f"Wrote {book.grades}, {book.mistakes} and the pages in {book.feedback}."]
    encoding = sys.stdout.encoding or "utf-8"  # on Windows, perhaps one without Vietnamese
    print("\n".join(map(one_line, lines)).encode(encoding, "replace").decode(encoding))
