"""A homework's folder as the grader sees it: who was issued which question."""

import json
import sys
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from aisearch.exercises.grading.enrolment import spellings
from aisearch.exercises.grading.roster import squashed
from aisearch.exercises.graphs import Digraph
from aisearch.exercises.homework.assignment import EXERCISES, ISSUED, Homework
from aisearch.exercises.homework.tracing import Tracing
from aisearch.exercises.mistake import Mistake
from aisearch.exercises.registry import Exercise, run_file


class Released:
    """Marks come from the questions as they were issued, and not from drawing them again."""

    def __init__(self, homework: Homework, issued: dict[str, Any]) -> None:
        self.homework, self.issued = homework, issued
        self.name, self.exercises = homework.folder.name, homework.exercises
        # With no roster, everyone's questions are under the id "".
        self.people = {key: each["name"] for key, each in issued["students"].items() if key}

    def student_files(self) -> dict[str, bytes]:
        return self.homework.files | {EXERCISES: self.issued["checks"].encode()}

    def cells(self) -> list[str]:
        return self.issued["cells"]

    def recipient(self, id: str, name: str) -> str:
        """The id that a student had at release. Moodle's numbers are not the school's."""
        if not self.people:
            return ""
        named = [key for key, other in self.people.items() if other == name] or [
            key for key, other in self.people.items() if squashed(name) in spellings(other)
        ]
        if id in (named or self.people):
            return id
        if len(named) != 1:
            who = f"{len(named) or 'no'} students of this name"
            raise LookupError(f"Work by hand is not marked: the homework was issued to {who}.")
        return named[0]

    def exercises_for(self, key: str | None) -> list[Exercise]:
        def own(asked: Exercise) -> Exercise:
            if key is None:
                return replace(asked, judge=_not_issued)
            search, graph = self.issued["students"][key]["questions"][asked.name]
            return replace(asked, judge=Tracing(search, Digraph(**graph)).judge)

        return [own(e) if e.name in self.homework.tracings else e for e in self.exercises]

    def issue_note(self, key: str | None, metadata: Any) -> str:
        """A notebook's own word is never taken for who wrote it."""
        stamp = metadata.get("aisearch") if isinstance(metadata, dict) else None
        to = str(stamp.get("issued_to")) if isinstance(stamp, dict) else ""
        other = to != key and self.people.get(to)
        return f"This notebook was issued to {other} ({to})." if other else ""


def load_homework(folder: Path) -> Released:
    homework = run_exercises(folder)
    if not (folder / ISSUED).exists():
        raise ValueError(f"{folder} has not been released: there is no {ISSUED} in it.")
    issued = json.loads((folder / ISSUED).read_bytes())
    for student in issued["students"].values():
        if missing := homework.tracings.keys() - student["questions"].keys():
            raise ValueError(f"The question {min(missing)} has not been released.")
    return Released(homework, issued)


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
