"""The lessons that can be graded, and which of them a notebook is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import aisearch.notebooks
from aisearch.exercises import Exercise, exercises
from aisearch.exercises.grading.files import File, code_cells
from aisearch.exercises.grading.planning import CHECK, DEFINITION, fingerprint

HANDOUTS = Path(aisearch.notebooks.__file__).parent


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    exercises: Sequence[Exercise]
    cells: Sequence[str]  # as handed out; none for a teacher's own lesson

    @cached_property
    def fingerprints(self) -> set[str]:
        return set(map(fingerprint, self.cells))

    @property
    def points(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    @property
    def variables(self) -> dict[str, str]:
        return {exercise.name: exercise.variable for exercise in self.exercises}


def all_lessons() -> list[Lesson]:
    """Every lesson that has an exercise, the teacher's included once they are loaded."""
    handouts = {path.stem: path for path in HANDOUTS.glob("*.ipynb")}
    return [
        Lesson(
            name,
            exercises(name),
            code_cells(handouts[name].read_bytes()) if name in handouts else (),
        )
        for name in dict.fromkeys(exercise.lesson for exercise in exercises())
    ]


def lesson_of(file: File, lessons: Sequence[Lesson]) -> Lesson | None:
    """The lesson most like a notebook, by its cells, checks and answers. Ties go to the first."""
    if not file.cells:
        return None
    cells, code = set(map(fingerprint, file.cells)), "\n".join(file.cells)
    checked, defined = set(CHECK.findall(code)), set(DEFINITION.findall(code))

    def likeness(lesson: Lesson) -> tuple[int, bool]:
        signs = len(cells & lesson.fingerprints) + sum(
            (name in checked) + 2 * (variable in defined)
            for name, variable in lesson.variables.items()
        )
        return signs, lesson.name in file.path

    best = max(lessons, key=likeness)
    return best if likeness(best)[0] else None
