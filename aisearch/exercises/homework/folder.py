"""A homework's folder as the grader sees it: who was issued which question."""

import json
import sys
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any

from aisearch.exercises.grading.enrolment import spellings
from aisearch.exercises.grading.files import File
from aisearch.exercises.grading.lessons import Lesson
from aisearch.exercises.grading.roster import Person, Roster, squashed
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.homework.assignment import EXERCISES, ISSUED, Homework
from aisearch.exercises.homework.tracing import Tracing
from aisearch.exercises.mistake import Mistake
from aisearch.exercises.registry import Exercise, run_file


@dataclass(frozen=True, eq=False)
class Released(Lesson):
    """Marks come from the questions as they were issued, and not from drawing them again."""

    issued: dict[str, Any] = field(default_factory=dict)  # by id, which with no roster is ""

    @property
    def roster(self) -> Roster | None:
        people = {Person(each["name"], key): 0 for key, each in self.issued.items() if key}
        return Roster("", [], people) if people else None

    def recipient(self, who: Person) -> str | None:
        """The id that a student had at release. Moodle's numbers are not the school's."""
        names = {key: each["name"] for key, each in self.issued.items()}
        named = [key for key in names if not key or names[key] == who.name]
        named = named or [key for key in names if squashed(who.name) in spellings(names[key])]
        if who.id in (named or names):
            return who.id
        return named[0] if len(named) == 1 else None

    def exercises_for(self, who: Person) -> list[Exercise]:
        key, judges = self.recipient(who), {}
        for name, (search, graph) in self.issued[key or min(self.issued)]["questions"].items():
            judges[name] = _not_issued if key is None else Tracing(search, Digraph(**graph)).judge
        return [replace(each, judge=judges.get(each.name, each.judge)) for each in self.exercises]

    def remarks(self, who: Person, notebook: File) -> Iterator[str]:
        """A notebook's own word is never taken for who wrote it."""
        if (key := self.recipient(who)) is None:
            yield "Work by hand is not marked: no student had this name at release, or several did."
        match notebook.metadata:
            case {"aisearch": {"issued_to": str(to)}} if to != key and to in self.issued:
                yield f"This notebook was issued to {self.issued[to]['name']} ({to})."


def load_homework(folder: Path) -> Released:
    homework = run_exercises(folder)
    if not (folder / ISSUED).exists():
        raise ValueError(f"{folder} has not been released: there is no {ISSUED} in it.")
    record = json.loads((folder / ISSUED).read_bytes())
    for student in record["students"].values():
        if missing := homework.tracings.keys() - student["questions"].keys():
            raise ValueError(f"The question {min(missing)} has not been released.")
    name, files = homework.folder.name, homework.files | {EXERCISES: record["checks"].encode()}
    return Released(name, homework.exercises, record["cells"], files, record["students"])


def run_exercises(folder: Path) -> Homework:
    """Run the teacher's file, which may read the files beside it."""
    file = folder.resolve() / EXERCISES
    if not file.is_file():
        raise ValueError(f"{folder} has no {EXERCISES}. Start with: aisearch homework new FOLDER")
    if str(file.parent) not in sys.path:  # its functions may import later
        sys.path.insert(0, str(file.parent))
    with chdir(file.parent):
        homework = run_file(file).get("homework")
    if not isinstance(homework, Homework) or not homework.exercises:
        raise ValueError(f"{EXERCISES} must make a Homework called homework, with an exercise.")
    return homework


def _not_issued(answer: Any, rng: Random) -> None:
    raise Mistake("not marked", "It is not known which graph you were given. Ask your teacher.")
