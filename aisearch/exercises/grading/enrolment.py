"""Which student of a download is which person on the roster."""

import re
from dataclasses import replace

from aisearch.exercises.grading.roster import Person, Roster, squashed
from aisearch.exercises.grading.students import Student


def members(students: list[Student], roster: Roster) -> list[Student]:
    """Each member in place of a team. Moodle's worksheet then has a column of the teams' names."""
    teams = {squashed(student.name) for student in students if student.system == "moodle"}
    columns = [list(map(squashed, cells)) for cells in zip(*roster.table, strict=True)][2:]
    column = next((each for each in columns if 2 * len(teams & {*each}) > len(teams)), None)
    if roster.system != "moodle" or column is None:
        return students
    found = []
    for team in students:
        own = [person for person, n in roster.rows.items() if column[n] == squashed(team.name)]
        found += [replace(team, name=person.name, id=person.id, team=team) for person in own]
        found += [] if own else [replace(team, id="")]  # its number is no participant's
    return found


def identify(students: list[Student], roster: Roster) -> list[Person | None]:
    """Each student's entry, or None. Where two readings remain, the teacher is asked."""
    # A hand-out's folder has both the name and the id.
    spelt = {p: spellings(p.name) | {squashed(p.name + p.id)} for p in roster.rows}
    names = [squashed(student.name.rpartition("/")[2]) for student in students]
    by_name = [[person for person in spelt if name in spelt[person]] for name in names]
    by_id = [[p for p in spelt if p.id.casefold() in _ids(s)] for s in students]

    # A system's numbers may be of another series than the roster's, and agree only by chance.
    pairs = zip(students, by_name, by_id, strict=True)
    agree = [bool({*named} & {*numbered}) for s, named, numbered in pairs if s.system and named]
    moodle_names = {student.name for student in students if student.system == "moodle"}
    blind = len(moodle_names) == 1 and roster.system == "moodle"
    same_series = all(agree) and (bool(agree) or blind or not moodle_names)
    same_series |= any(agree) and any(student.system == roster.system for student in students)

    people: list[Person | None] = []
    owners: dict[Person, Student] = {}
    for student, named, numbered in zip(students, by_name, by_id, strict=True):
        found = numbered if student.system and same_series else named
        found = found if student.system else [p for p in numbered if len(p.id) > 2] or named
        if len(found) > 1:
            raise ValueError(
                f"Is {student.name} {' or '.join(f'{p.name} ({p.id})' for p in found[:3])}? Use "
                "the course system's own list as the roster, or put the id in the file's name."
            )
        people.append(person := found[0] if found else None)
        if person and (other := owners.setdefault(person, student)) is not student:
            raise ValueError(
                f"{other.name} and {student.name} could both be {person.name} ({person.id}). Put "
                "that student's files in one folder, or add the other student to the roster."
            )
    return people


def spellings(name: str) -> set[str]:
    """Family name first or last."""
    words = re.split(r"[\s,]+", name)
    return {squashed("".join(words[n:] + words[:n])) for n in range(len(words))} - {""}


def _ids(student: Student) -> list[str]:
    name = student.name.casefold()
    return [student.id.casefold()] if student.system else [name, *re.split(r"[\W_]+", name)]
