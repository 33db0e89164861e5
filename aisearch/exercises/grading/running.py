"""`aisearch grade`, from its options to its last message."""

import os
import posixpath
import secrets
from argparse import Namespace
from pathlib import Path

import joblib
import psutil

from aisearch.exercises import exercises, load_exercises
from aisearch.exercises.grading.enrolment import identify, members
from aisearch.exercises.grading.files import File, contents, find_files
from aisearch.exercises.grading.gradebook import LEDGER, Gradebook, commonest, one_line
from aisearch.exercises.grading.lessons import Lesson, all_lessons, lessons_of, set_lessons
from aisearch.exercises.grading.marking import Marking, Outcome
from aisearch.exercises.grading.roster import Person, Roster, read_roster
from aisearch.exercises.grading.rows import Graded, StudentRow, note_identical_answers
from aisearch.exercises.grading.sandbox import confinement
from aisearch.exercises.grading.students import Student, find_students
from aisearch.exercises.homework.folder import Released, load_homework
from aisearch.support.progress import progress_bar

SHOWN_MISTAKES = 10


def grade(options: Namespace) -> int:
    book = Gradebook(options.output)
    teachers = filter(None, [options.exercises, options.homework, options.roster])
    own = [book.grades, book.feedback, *book.beside.values(), *teachers]
    options.sandbox = [] if options.no_sandbox else confinement([options.folder, *own])
    # A notebook's own checks begin with the seed 0.
    options.seed = 1 + secrets.randbelow(10**9) if options.seed is None else options.seed
    known = _known_lessons(options)
    homework = known[0] if isinstance(known[0], Released) else None
    roster = homework.roster if homework else None
    roster = read_roster(options.roster) if options.roster else roster
    named = [exercise.lesson for name in options.lesson or () for exercise in exercises(name)]
    asked = [homework.name] if homework else named

    earlier_feedback = [ledger.parent for ledger in options.folder.glob(f"*/{LEDGER}")]
    files = find_files(options.folder, leave_out=[*own, *earlier_feedback])
    kinds = {file: lessons_of(file, known, asked) for file in files}
    if not (students := find_students(files, kinds.__getitem__, options.names)):
        raise ValueError(f"There are no submissions in {options.folder}.")
    handed_in = [{x for file in each.files.values() for x in kinds[file]} for each in students]
    asked = asked or set_lessons(handed_in)
    kinds = {file: lessons_of(file, known, asked) for file in files}
    lessons = [
        lesson.as_handed_out([file for file in files if lesson.name in kinds[file]])
        for lesson in known
        if lesson.name in asked
    ]
    rows = _rows(students, lessons, roster)

    book.prepare()
    _mark_class(options, rows, kinds)
    _require_working_judges(rows)
    if homework:
        note_identical_answers(rows, lessons[0])
        for row in (row for row in rows if row.graded):
            row.remarks += homework.remarks(row.who, row.graded[lessons[0]].file)
    written = book.write(rows, roster, options.column or " and ".join(x.name for x in lessons))
    _summarise(rows, [*written, book.feedback], options.seed)
    return int(any(not graded.outcome.started for row in rows for graded in row.graded.values()))


def _known_lessons(options: Namespace) -> list[Lesson]:
    if options.exercises:
        load_exercises(options.exercises)
    return [load_homework(options.homework)] if options.homework else all_lessons()


def _rows(
    students: list[Student], lessons: list[Lesson], roster: Roster | None
) -> list[StudentRow]:
    if roster is None:
        return [StudentRow(student, lessons) for student in students]
    students = members(students, roster)
    if not any(people := identify(students, roster)):
        raise ValueError(f"Nobody who handed in work is on the roster; {students[0].name} is not.")
    rows = [StudentRow(Student(x.name), lessons, x) for x in roster.rows if x not in people]
    for student, person in zip(students, people, strict=True):
        remarks = [] if person else ["Not on the roster."]
        rows.append(StudentRow(student, lessons, person, remarks=remarks))
    return sorted(rows, key=lambda row: (row.who.name.casefold(), row.who.id))


def _mark_class(options: Namespace, rows: list[StudentRow], kinds: dict[File, list[str]]) -> None:
    tasks, calls = [], []
    for row in rows:
        for path in row.notebooks(kinds):
            file = row.student.files[path]
            tasks.append((row, file, own := [x for x in row.lessons if x.name in kinds[file]]))
            names = [lesson.name for lesson in own]
            calls.append(joblib.delayed(_mark)(options, row.who, row.student.files, path, names))
    os.environ["PYTHONSAFEPATH"] = "1"  # the current folder may hold students' modules
    room = int(psutil.virtual_memory().available / 1e9 / options.memory)
    jobs = options.jobs or max(1, min(joblib.cpu_count(), room))
    outcomes = joblib.Parallel(jobs, return_as="generator", batch_size=1)(calls)
    bar = progress_bar("Grading", outcomes, total=len(tasks), unit="notebook")
    for outcome, (row, file, own) in zip(bar, tasks, strict=True):
        for lesson in own:
            row.add(Graded(file, lesson, outcome))


def _mark(
    options: Namespace, who: Person, files: dict[str, File], path: str, names: list[str]
) -> Outcome:
    """Runs in a judging process, which loads the teacher's exercises afresh for each notebook."""
    own = [lesson for lesson in _known_lessons(options) if lesson.name in names]
    folder = posixpath.dirname(path)
    given = {posixpath.join(folder, name): x.files[name] for x in own for name in x.files}
    return Marking(
        cells=files[path].cells or (),
        exercises=[exercise for lesson in own for exercise in lesson.exercises_for(who)],
        files=contents(files) | given,
        seed=options.seed,
        handout=[cell for lesson in own for cell in lesson.cells],
        folder=folder,
        sandbox=options.sandbox,
        seconds=options.time_limit,
        memory=int(options.memory * 1e9),
    ).run()


def _require_working_judges(rows: list[StudentRow]) -> None:
    """One odd answer may trip a sound judge. One that trips often and passes nobody is broken."""
    notebooks = [graded for row in rows for graded in row.graded.values()]
    for exercise in dict.fromkeys(each for graded in notebooks for each in graded.points):
        marks = [each.outcome.marks[exercise.name] for each in notebooks if exercise in each.points]
        lines = [mark.judge_line for mark in marks if mark.judge_line]
        if len(lines) >= min(2, len(marks)) and all(mark.score < 1 for mark in marks):
            raise ValueError(
                f"The judge of {exercise.name!r} passed nobody, and failed at {one_line(lines[0])}"
                "\nMend that line. If the answers are to blame, raise a Mistake before it."
            )


def _summarise(rows: list[StudentRow], written: list[Path], seed: int) -> None:
    lines = [f"Students: {len(rows)}. Seed: {seed}."]
    if mistakes := commonest(rows)[:SHOWN_MISTAKES]:
        lines += ["", "Commonest mistakes:"]
        lines += [f"{count:5}  {exercise}: {mistake}" for exercise, mistake, count in mistakes]
    if noted := [f"  {row.who.name}: {row.all_notes}" for row in rows if row.all_notes]:
        lines += ["", "Worth a look:", *noted]
    lines += ["", f"Wrote {', '.join(map(str, written))}."]
    print("\n".join(map(one_line, lines)))
