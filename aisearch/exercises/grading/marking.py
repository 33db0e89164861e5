"""Grades a whole class, in parallel, and gathers each student's results."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from joblib import Parallel, delayed
from tqdm import tqdm

from aisearch.exercises import Exercise
from aisearch.exercises.grading.caches import lent_paths, rehearse
from aisearch.exercises.grading.files import File
from aisearch.exercises.grading.job import Job
from aisearch.exercises.grading.lessons import Lesson
from aisearch.exercises.grading.sandbox import Unconfined
from aisearch.exercises.grading.students import Student
from aisearch.exercises.grading.supervising import Mark, Outcome, Supervisor

MAX_NOTEBOOKS = 30  # different ones, for one student


@dataclass(frozen=True)
class Graded:
    """One notebook, and what running it gave."""

    file: File
    lesson: Lesson
    outcome: Outcome

    def mark(self, exercise: Exercise) -> Mark:
        return self.outcome.marks.get(exercise.name, Mark(0, "not graded", "It was not reached."))

    def points(self, exercise: Exercise) -> float:
        return round(self.mark(exercise).score * exercise.points, 2)

    @property
    def total(self) -> float:
        return round(sum(map(self.points, self.lesson.exercises)), 2)


@dataclass
class Row:
    student: Student
    graded: dict[Lesson, Graded] = field(default_factory=dict)  # the notebooks that count
    notes: list[str] = field(default_factory=list)

    @property
    def total(self) -> float:
        return round(sum(graded.total for graded in self.graded.values()), 2)

    def add(self, graded: Graded) -> None:
        """Of two notebooks for one lesson, the better counts: zips keep no reliable dates."""
        if graded.outcome.fault:
            self.notes.append(f"{graded.file.path}: {graded.outcome.fault}.")
        if rival := self.graded.get(graded.lesson):
            worse, graded = sorted([rival, graded], key=lambda notebook: notebook.total)
            self.notes.append(f"{worse.file.path} earns {worse.total:g} and does not count.")
        self.graded[graded.lesson] = graded


def grade_class(
    students: Sequence[Student],
    lesson_of: dict[File, Lesson | None],
    lessons: Sequence[Lesson],
    settings: Job,
    sandbox: Unconfined,
    jobs: int,
) -> list[Row]:
    """A row for each student, with their results for `lessons`."""
    rows = [Row(student) for student in students]
    tasks = [(row, *task) for row in rows for task in _notebooks(row, lesson_of, lessons)]
    blank = {
        lesson: replace(settings, lesson=lesson.cells, variables=lesson.variables)
        for _, _, lesson in tasks
    }
    for lesson, job in blank.items():
        rehearse(lesson.name, job)

    # Threads are enough, since each only waits for its sandbox.
    with (
        closing(Supervisor(sandbox, lent_paths(settings))) as supervisor,
        tqdm(total=len(tasks), desc="Grading", unit="notebook") as progress,
    ):

        def grade(file: File, lesson: Lesson) -> Graded:
            outcome = supervisor.grade(replace(blank[lesson], cells=file.cells or ()))
            progress.update(not supervisor.closed)
            return Graded(file, lesson, outcome)

        parallel = Parallel(jobs, backend="threading", batch_size=1)
        results = parallel(delayed(grade)(file, lesson) for _, file, lesson in tasks)
    for (row, _, _), graded in zip(tasks, results, strict=True):
        row.add(graded)
    return rows


def _notebooks(
    row: Row, lesson_of: dict[File, Lesson | None], lessons: Sequence[Lesson]
) -> list[tuple[File, Lesson]]:
    """The student's different notebooks for `lessons`. The row gets a note on each of the rest."""
    chosen: dict[tuple[str, ...], tuple[File, Lesson]] = {}
    for file in row.student.files:
        lesson = lesson_of[file]
        if file.fault:
            row.notes.append(f"{file.path} cannot be read: {file.fault}.")
        elif file.cells is None:
            continue
        elif lesson is None or lesson not in lessons:
            what = f"lesson {lesson.name}" if lesson else "none of the lessons"
            row.notes.append(f"{file.path} is {what}, and was not graded.")
        else:
            chosen.setdefault(file.cells, (file, lesson))
    if len(chosen) > MAX_NOTEBOOKS:
        row.notes.append(f"Only the first {MAX_NOTEBOOKS} notebooks were graded.")
    if not chosen and not row.notes:
        row.notes.append("No notebook was handed in.")
    return list(chosen.values())[:MAX_NOTEBOOKS]
