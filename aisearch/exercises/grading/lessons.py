"""The lessons that can be graded, which of them a notebook is, and which the class was set."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import aisearch.notebooks
from aisearch.exercises import Exercise, exercises
from aisearch.exercises.grading.files import File, read_notebook
from aisearch.exercises.grading.roster import Person

HANDOUTS = Path(aisearch.notebooks.__file__).parent
CHECK = re.compile(r"""\bcheck\(\s*["']([\w-]+)["']""")


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    exercises: Sequence[Exercise]
    cells: Sequence[str] = ()  # as handed out
    files: dict[str, bytes] = field(default_factory=dict)  # handed out beside them

    def exercises_for(self, who: Person) -> Sequence[Exercise]:
        return self.exercises

    def named_in(self, file: File) -> list[Exercise]:
        """The exercises whose check or answer the notebook mentions."""
        code = "\n".join(file.cells or ())
        checked, words = set(CHECK.findall(code)), set(re.findall(r"\w+", code))
        return [each for each in self.exercises if each.name in checked or each.variable in words]

    def asked_in(self, file: File) -> list[Exercise]:
        """An earlier edition begins with other imports, and lacks the exercises that came later."""
        named, is_current = self.named_in(file), set(self.cells[:1]) & set(file.cells or ())
        return [each for each in self.exercises if is_current or each.since == 1 or each in named]

    def as_handed_out(self, notebooks: Sequence[File]) -> "Lesson":
        """An exercise of a later edition counts only if most of the class's notebooks have it."""
        asked = Counter(exercise for file in notebooks for exercise in self.asked_in(file))
        kept = [x for x in self.exercises if not notebooks or 2 * asked[x] > len(notebooks)]
        return replace(self, exercises=kept)


def all_lessons() -> list[Lesson]:
    """Every lesson that has an exercise, the teacher's included once they are loaded."""
    handouts = {path.stem: read_notebook(path.read_bytes())[0] for path in HANDOUTS.glob("*.ipynb")}
    names = dict.fromkeys(exercise.lesson for exercise in exercises())
    return [Lesson(name, exercises(name), handouts.get(name, ())) for name in names]


def lessons_of(file: File, lessons: Sequence[Lesson], likely: Collection[str] = ()) -> list[str]:
    """The lesson of which a notebook has most, and any other of which it has over half."""
    counts = {lesson: len(lesson.named_in(file)) for lesson in lessons}
    best = max(lessons, key=lambda x: (counts[x], x.name in likely, x.name in file.path))
    return [
        lesson.name
        for lesson, count in counts.items()
        if count and (lesson is best or 2 * count > sum(x.since == 1 for x in lesson.exercises))
    ]


def set_lessons(handed_in: Sequence[Collection[str]]) -> list[str]:
    """The lessons that most students handed in. `handed_in` has each student's."""
    votes, voters = Counter(x for each in handed_in for x in each), sum(map(bool, handed_in))
    chosen = [name for name, count in votes.items() if 2 * count > voters]
    doubtful = [name for name, n in votes.items() if name not in chosen and 3 * n >= voters > 3]
    if not chosen or doubtful:
        tally = ", ".join(f"{count} handed in {name}" for name, count in votes.most_common())
        raise ValueError(f"Say with --lesson what was set: {tally or 'no notebook is a lesson'}.")
    return chosen
