"""Each student's row: which of their notebooks count, and what the teacher should know."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from aisearch.exercises import Exercise
from aisearch.exercises.grading.files import File, contents
from aisearch.exercises.grading.lessons import Lesson
from aisearch.exercises.grading.marking import Outcome
from aisearch.exercises.grading.roster import Person
from aisearch.exercises.grading.students import Student

MAX_NOTEBOOKS = 30  # different ones, for one student
TRIVIAL_LINES = 5  # so short a function is written alike by chance
REMARK = re.compile(r'#.*|"""[^"]*"""|[ \t]')


@dataclass
class Graded:
    """One notebook, and what running it gave for one lesson."""

    file: File
    lesson: Lesson
    outcome: Outcome

    @cached_property
    def points(self) -> dict[Exercise, float]:
        marks, asked = self.outcome.marks, self.lesson.asked_in(self.file)
        return {each: round(marks[each.name].score * each.points, 2) for each in asked}

    def remarks(self) -> Iterator[str]:
        yield from self.outcome.notes
        for exercise in self.lesson.exercises:
            if exercise not in self.points:
                yield f"The notebook is of an earlier edition, so {exercise.name} does not count."
            elif note := self.outcome.marks[exercise.name].note:
                yield f"{exercise.name}: {note}"
        if any(earned < exercise.points for exercise, earned in self.points.items()):
            for cell, error in list(self.outcome.errors.items())[:3]:
                yield f"Code cell {cell} failed, which may have cost marks: {error.rstrip('.')}."


@dataclass
class StudentRow:
    student: Student
    lessons: Sequence[Lesson] = ()  # those that were set
    person: Person | None = None  # on the roster
    graded: dict[Lesson, Graded] = field(default_factory=dict)  # the notebooks that count
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # notes that the student's page leaves out

    @property
    def who(self) -> Person:
        return self.person or Person(self.student.name, self.student.id)

    @property
    def points(self) -> dict[Exercise, float]:
        """What was earned in each exercise that counts for this student."""
        missing = (x for each in self.lessons if each not in self.graded for x in each.exercises)
        earned = (entry for graded in self.graded.values() for entry in graded.points.items())
        return dict.fromkeys(missing, 0.0) | dict(earned)

    @property
    def total(self) -> float:
        return round(sum(self.points.values()), 2)

    @property
    def out_of(self) -> float:
        return sum(exercise.points for exercise in self.points)

    @property
    def all_notes(self) -> str:
        running = [remark for graded in self.graded.values() for remark in graded.remarks()]
        return " ".join(dict.fromkeys([*self.notes, *self.remarks, *running]))

    def add(self, graded: Graded) -> None:
        """Of two notebooks for one lesson, the better counts: zips keep no reliable dates."""
        if rival := self.graded.get(graded.lesson):
            worse, graded = sorted([rival, graded], key=lambda each: sum(each.points.values()))
            earned = sum(worse.points.values())
            self.notes.append(f"{worse.file.path} earns {earned:g} and does not count.")
        self.graded[graded.lesson] = graded

    def notebooks(self, kinds: dict[File, list[str]]) -> list[str]:
        """The paths of the different notebooks to grade. Each of the rest gets a note."""
        chosen: dict[tuple[str, tuple[str, ...]], str] = {}
        names = {lesson.name for lesson in self.lessons}
        for path, file in self.student.files.items():
            if file.fault:
                self.notes.append(f"{file.path} cannot be read: {file.fault}.")
            elif file.cells is not None and names.intersection(kinds[file]):
                chosen.setdefault((path.rpartition("/")[0], file.cells), path)
            elif file.cells is not None:
                what = f"lesson {kinds[file][0]}" if kinds[file] else "none of the lessons"
                self.notes.append(f"{file.path} is {what}, and was not graded.")
        if len(chosen) > MAX_NOTEBOOKS:
            self.notes.append(f"Only the first {MAX_NOTEBOOKS} notebooks were graded.")
        if missing := names.difference(*(kinds[file] for file in self.student.files.values())):
            self.notes.append(f"No notebook was handed in for {', '.join(sorted(missing))}.")
        return list(chosen.values())[:MAX_NOTEBOOKS]


def note_identical_answers(rows: Sequence[StudentRow], lesson: Lesson) -> None:
    """Functions that are the same but for comments and spacing. This is a fact, not a finding."""
    authors = defaultdict(list)
    for row in (row for row in rows if lesson in row.graded):
        modules = [x for path, x in contents(row.student.files).items() if path.endswith(".py")]
        code = [module.decode(errors="replace") for module in modules]
        code += row.graded[lesson].file.cells or ()
        for name in (exercise.variable for exercise in lesson.exercises):
            lines = _function(name, code)
            if len(lines) > TRIVIAL_LINES and lines != _function(name, lesson.cells):
                authors[name, lines].append(row)
    for (name, _), alike in authors.items():
        for row in alike:
            # A team's members have the same files.
            if others := [x.who.name for x in alike if x.student.files is not row.student.files]:
                names = " and ".join(others) if len(others) < 4 else f"{len(others)} others"
                row.remarks.append(f"{name} is identical to that of {names}.")


def _function(name: str, sources: Sequence[str]) -> tuple[str, ...]:
    """The lines of its last definition."""
    found = re.findall(rf"(?m)^def {name}\b.*(?:\n(?:[ \t#)].*)?$)*", "\n".join(sources))
    return tuple(REMARK.sub("", found[-1]).split()) if found else ()
