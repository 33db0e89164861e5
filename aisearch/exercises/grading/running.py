"""`aisearch grade`, from its options to its last message."""

import argparse
import os
import posixpath
import secrets
from dataclasses import dataclass, replace
from pathlib import Path

import joblib
import psutil

from aisearch.exercises import exercises, find, load_exercises
from aisearch.exercises.grading.enrolment import identify
from aisearch.exercises.grading.files import File, contents, find_files
from aisearch.exercises.grading.gradebook import LEDGER, Gradebook, commonest, one_line
from aisearch.exercises.grading.lessons import (
    Lesson,
    all_lessons,
    as_handed_out,
    lessons_of,
    set_lessons,
)
from aisearch.exercises.grading.marking import Conditions, Outcome, mark_notebook
from aisearch.exercises.grading.roster import Person, Roster, read_roster
from aisearch.exercises.grading.rows import Graded, StudentRow, note_identical_answers
from aisearch.exercises.grading.sandbox import Bubblewrap, Unconfined
from aisearch.exercises.grading.students import Student, find_students
from aisearch.exercises.homework.folder import Released, load_homework
from aisearch.support.progress import progress_bar

RANGES = {"time_limit": (1, 3600), "memory": (0.5, 1024), "jobs": (1, 256), "seed": (0, 2**63)}
SHOWN_MISTAKES = 10


def grade(arguments: argparse.Namespace) -> int:
    for option, (least, most) in RANGES.items():
        value = getattr(arguments, option)
        if value is not None and not least <= value <= most:
            raise ValueError(f"--{option.replace('_', '-')} must be from {least} to {most}.")
    if arguments.homework and (arguments.lesson or arguments.exercises):
        raise ValueError("A homework says itself what counts: leave out --lesson and --exercises.")
    book = Gradebook(arguments.output)
    own = [*book.paths, *filter(None, [arguments.exercises, arguments.homework, arguments.roster])]
    sandbox = Unconfined() if arguments.no_sandbox else Bubblewrap([arguments.folder, *own])
    roster = read_roster(arguments.roster) if arguments.roster else None
    homework = load_homework(arguments.homework) if arguments.homework else None
    if roster is None and homework and homework.people:
        roster = Roster("", [], {Person(name, key): 0 for key, name in homework.people.items()})
    if arguments.exercises:
        load_exercises(arguments.exercises)
    known = all_lessons()
    if homework:
        known = [Lesson(homework.name, homework.exercises, homework.cells())]
    asked = {exercise.lesson for name in arguments.lesson or () for exercise in exercises(name)}

    earlier_feedback = [ledger.parent for ledger in arguments.folder.glob(f"*/{LEDGER}")]
    files = find_files(arguments.folder, leave_out=[*own, *earlier_feedback])
    kinds = {file: lessons_of(file, known, asked) for file in files}
    students = find_students(files, kinds.__getitem__, arguments.names)
    if not students:
        raise ValueError(f"There are no submissions in {arguments.folder}.")
    handed_in = [{x for file in each.files.values() for x in kinds[file]} for each in students]
    chosen = [homework.name] if homework else asked or set_lessons(handed_in)
    kinds = {file: lessons_of(file, known, chosen) for file in files}
    lessons = [
        lesson if homework else as_handed_out(lesson, [f for f in files if lesson.name in kinds[f]])
        for lesson in known
        if lesson.name in chosen
    ]
    rows = _rows(students, roster)

    book.prepare()
    # A notebook's own checks begin with the seed 0.
    seed = 1 + secrets.randbelow(10**9) if arguments.seed is None else arguments.seed
    conditions = Conditions(sandbox, arguments.time_limit, int(arguments.memory * 1e9))
    marker = _Marker(arguments.exercises, arguments.homework, seed, conditions)
    room = psutil.virtual_memory().available // conditions.memory
    jobs = arguments.jobs or max(1, min(joblib.cpu_count(), room))
    _mark_class(rows, kinds, lessons, homework, marker, jobs)
    _require_working_judges(rows, lessons)
    title = arguments.column or " and ".join(lesson.name for lesson in lessons)
    _summarise(rows, [*book.write(rows, lessons, roster, title), book.feedback], seed)
    return int(any(not graded.outcome.started for row in rows for graded in row.graded.values()))


def _rows(students: list[Student], roster: Roster | None) -> list[StudentRow]:
    if roster is None:
        return [StudentRow(student) for student in students]
    people = identify(students, roster)
    if not any(people):
        raise ValueError(f"Nobody who handed in work is on the roster; {students[0].name} is not.")
    rows = [
        StudentRow(student, person, remarks=[] if person else ["Not on the roster."])
        for student, person in zip(students, people, strict=True)
    ]
    rows += [StudentRow(Student(each.name), each) for each in roster.people if each not in people]
    return sorted(rows, key=lambda row: (row.who.name.casefold(), row.who.id))


@dataclass
class _Marker:
    """What a judging process needs. It loads the teacher's exercises afresh for each notebook."""

    private: Path | None
    homework: Path | None
    seed: int
    conditions: Conditions

    def __call__(
        self,
        files: dict[str, File],
        path: str,
        names: list[str],
        handout: list[str],
        key: str | None,
    ) -> Outcome:
        folder, lent = posixpath.dirname(path), {}
        if self.homework:
            homework = load_homework(self.homework)
            chosen, lent = homework.exercises_for(key), homework.student_files()
        else:
            if self.private:
                load_exercises(self.private)
            chosen = list(map(find, names))
        beside = contents(files) | {posixpath.join(folder, name): lent[name] for name in lent}
        conditions = replace(self.conditions, handout=handout, folder=folder)
        return mark_notebook(files[path].cells or (), chosen, beside, self.seed, conditions)


def _mark_class(
    rows: list[StudentRow],
    kinds: dict[File, list[str]],
    lessons: list[Lesson],
    homework: Released | None,
    marker: _Marker,
    jobs: int,
) -> None:
    tasks, calls = [], []
    for row in rows:
        for path in row.notebooks(kinds, lessons):
            file = row.student.files[path]
            own = [lesson for lesson in lessons if lesson.name in kinds[file]]
            names = [exercise.name for lesson in own for exercise in lesson.exercises]
            handout = [cell for lesson in own for cell in lesson.cells]
            key = _recipient(row, file, homework) if homework else None
            tasks.append((row, file, own))
            calls.append(joblib.delayed(marker)(row.student.files, path, names, handout, key))
    os.environ["PYTHONSAFEPATH"] = "1"  # the current folder may hold students' modules
    outcomes = joblib.Parallel(jobs, return_as="generator", batch_size=1)(calls)
    bar = progress_bar("Grading", outcomes, total=len(tasks), unit="notebook")
    for outcome, (row, file, own) in zip(bar, tasks, strict=True):
        for lesson in own:
            row.add(Graded(file, lesson, outcome))
    if homework:
        note_identical_answers(rows, lessons[0])


def _require_working_judges(rows: list[StudentRow], lessons: list[Lesson]) -> None:
    """One odd answer may trip a sound judge. One that trips often and passes nobody is broken."""
    for lesson in lessons:
        outcomes = [row.graded[lesson].outcome for row in rows if lesson in row.graded]
        for exercise in lesson.exercises:
            marks = [outcome.marks[exercise.name] for outcome in outcomes]
            lines = [mark.judge_line for mark in marks if mark.judge_line]
            if lines and len(lines) >= min(2, len(marks)) and all(mark.score < 1 for mark in marks):
                raise ValueError(
                    f"The judge of {exercise.name!r} passed nobody, and failed at "
                    f"{one_line(lines[0])}\nMend that line. If the answers are to blame, raise a "
                    "Mistake before it."
                )


def _recipient(row: StudentRow, file: File, homework: Released) -> str | None:
    """Whose questions the student is marked on. The notebook has no say in that."""
    try:
        key = homework.recipient(row.who.id, row.who.name)
    except LookupError as doubt:
        row.remarks.append(str(doubt))
        key = None
    row.remarks += filter(None, [homework.issue_note(key, file.metadata)])
    return key


def _summarise(rows: list[StudentRow], written: list[Path], seed: int) -> None:
    lines = [f"Students: {len(rows)}. Seed: {seed}."]
    if mistakes := commonest(rows)[:SHOWN_MISTAKES]:
        lines += ["", "Commonest mistakes:"]
        lines += [f"{count:5}  {exercise}: {mistake}" for exercise, mistake, count in mistakes]
    if noted := [f"  {row.who.name}: {row.all_notes}" for row in rows if row.all_notes]:
        lines += ["", "Worth a look:", *noted]
    lines += ["", f"Wrote {', '.join(map(str, written))}."]
    print("\n".join(map(one_line, lines)))
