"""Each student's row: which of their notebooks count, and what the teacher should know."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from aisearch.exercises import Exercise
from aisearch.exercises.grading.files import File, contents
from aisearch.exercises.grading.lessons import Lesson
from aisearch.exercises.grading.marking import Outcome
from aisearch.exercises.grading.roster import Person
from aisearch.exercises.grading.students import Student

MAX_NOTEBOOKS = 30  # different ones, for one student
TRIVIAL_LINES = 5  # so short a function is written alike by chance
REMARK = re.compile(r'#.*|"""[^"]*"""|[ \t]')


@dataclass(frozen=True)
class Graded:
    """One notebook, and what running it gave for one lesson."""

    file: File
    lesson: Lesson
    outcome: Outcome

    def points(self, exercise: Exercise) -> float:
        return round(self.outcome.marks[exercise.name].score * exercise.points, 2)

    @property
    def total(self) -> float:
        return round(sum(map(self.points, self.lesson.exercises)), 2)

    def remarks(self) -> Iterator[str]:
        yield from self.outcome.notes
        named = self.lesson.named_in(self.file)
        if later := [x.name for x in self.lesson.exercises if x.since > 1 and x not in named]:
            yield f"The notebook lacks {', '.join(later)}; it may be of an earlier edition."
        if any(self.points(exercise) < exercise.points for exercise in self.lesson.exercises):
            for cell, error in list(self.outcome.errors.items())[:3]:
                yield f"Code cell {cell} failed, which may have cost marks: {error.rstrip('.')}."


@dataclass
class StudentRow:
    student: Student
    person: Person | None = None  # on the roster
    graded: dict[Lesson, Graded] = field(default_factory=dict)  # the notebooks that count
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # notes that the student's page leaves out

    @property
    def who(self) -> Person:
        return self.person or Person(self.student.name, self.student.id)

    @property
    def total(self) -> float:
        return round(sum(graded.total for graded in self.graded.values()), 2)

    @property
    def all_notes(self) -> str:
        running = [remark for graded in self.graded.values() for remark in graded.remarks()]
        return " ".join(dict.fromkeys([*self.notes, *self.remarks, *running]))

    def add(self, graded: Graded) -> None:
        """Of two notebooks for one lesson, the better counts: zips keep no reliable dates."""
        if rival := self.graded.get(graded.lesson):
            worse, graded = sorted([rival, graded], key=lambda notebook: notebook.total)
            self.notes.append(f"{worse.file.path} earns {worse.total:g} and does not count.")
        self.graded[graded.lesson] = graded

    def notebooks(self, kinds: dict[File, list[str]], lessons: Sequence[Lesson]) -> list[str]:
        """The paths of the different notebooks for `lessons`. Each of the rest gets a note."""
        chosen: dict[tuple[str, tuple[str, ...]], str] = {}
        names = {lesson.name for lesson in lessons}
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
        missing = names.difference(*(kinds[file] for file in self.student.files.values()))
        if missing:
            self.notes.append(f"No notebook was handed in for {', '.join(sorted(missing))}.")
        return list(chosen.values())[:MAX_NOTEBOOKS]


def note_identical_answers(rows: Sequence[StudentRow], lesson: Lesson) -> None:
    """Functions that are the same but for comments and spacing. This is a fact, not a finding."""
    for exercise in lesson.exercises:
        authors = defaultdict(list)
        for row in rows:
            if graded := row.graded.get(lesson):
                modules = [x for p, x in contents(row.student.files).items() if p.endswith(".py")]
                sources = [module.decode(errors="replace") for module in modules]
                sources += graded.file.cells or ()
                authors[_function(exercise.variable, sources)].append(row)
        authors.pop(_function(exercise.variable, lesson.cells), None)
        for lines, alike in authors.items():
            for row in alike if len(alike) > 1 and len(lines) > TRIVIAL_LINES else ():
                others = [other.who.name for other in alike if other is not row]
                names = " and ".join(others) if len(others) < 4 else f"{len(others)} others"
                row.remarks.append(f"{exercise.variable} is identical to that of {names}.")


def _function(name: str, sources: Sequence[str]) -> tuple[str, ...]:
    """The lines of its last definition."""
    found = re.findall(rf"(?m)^def {name}\b.*(?:\n(?:[ \t#)].*)?$)*", "\n".join(sources))
    return tuple(REMARK.sub("", found[-1]).split()) if found else ()
