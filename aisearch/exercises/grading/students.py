"""Whose file is which. One naming scheme holds for the whole download; in doubt, we ask."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from aisearch.exercises.grading.files import NOTEBOOK, File, Parts
from aisearch.exercises.grading.roster import squashed

MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_[a-z]+_?")
BLACKBOARD = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})_?")
# name_LATE_user_upload_file. A name may hold digits, so a file's name can have several readings.
CANVAS = re.compile(r"(?<![^_])(LATE_)?(anon_[^_]+|[1-9]\d*)_(?:([1-9]\d\d+)_|(?=\w{4}\.html$))")
TASK_OR_YEAR = re.compile(r"\d|20\d\d")
VERSION = re.compile(r"(?i)\(\d+\)|copy( of|\d*)|(?<![^\W_])(old|new|final|draft|backup|v\d+)\b")
NOBODYS = re.compile(r"(?i)\.(py|txt|md|csv|xlsx|json|toml|ya?ml|log|map|lay)$|^index\.html$")


@dataclass
class Student:
    name: str
    id: str = ""
    system: str = ""  # the one that named the files
    late: bool = False
    files: dict[str, File] = field(default_factory=dict)  # by the paths that the student gave them
    team: "Student | None" = None  # whose files these are, in Moodle


class Claim(NamedTuple):
    """A reading of one part of a file's path."""

    name: str
    id: str
    rest: str  # the student's own name for the file
    upload: str = ""
    late: bool = False


Claims = dict[File, tuple[int, Claim]]  # with the place of that part in the path


def find_students(
    files: list[File], lessons_of: Callable[[File], Collection[str]], told: str | None = None
) -> list[Student]:
    """The owners of `files`, sorted by name. `told` is the teacher's word on the scheme."""
    found = {"moodle": _moodle(files), "blackboard": _blackboard(files), "canvas": _canvas(files)}
    likeliest = max(found, key=lambda name: len(found[name]))
    if told is None and not (likeliest == "canvas" and _is_canvas(found["canvas"], lessons_of)):
        del found["canvas"]
    fitting = [name for name in found if name == told or (not told and _fits(found[name], files))]
    system = max(fitting, key=lambda name: len(found[name]), default="")
    claims = found.get(system, {})

    students: dict[tuple[str, str], Student] = {}
    for file, (depth, claim) in claims.items():
        student = students.setdefault(claim[:2], Student(claim.name, claim.id, system))
        student.late |= claim.late
        path = "/".join([claim.rest, *file.parts[depth + 1 :]]).lstrip("/")
        student.files[path + f" ({len(student.files)})" * (path in student.files)] = file
    above = {(*f.parts[:n], "") for f, (depth, _) in claims.items() for n in range(depth + 1)}
    rest = [file for file in files if file not in claims and file.parts not in above]
    others = _Folders(lessons_of, told).students(rest, 0, () if claims else None)
    return sorted([*students.values(), *others], key=lambda s: (s.name.casefold(), s.id))


def _outermost(files: list[File], read: Callable[[str], Claim | None]) -> Claims:
    """Students name all that lies further in."""
    claims = {f: next((x for x in enumerate(map(read, f.parts)) if x[1]), None) for f in files}
    return {file: claim for file, claim in claims.items() if claim}  # type: ignore[misc]


def _moodle(files: list[File]) -> Claims:
    def read(part: str) -> Claim | None:
        match = MOODLE.match(part)
        return Claim(match[1], match[2], part[match.end() :]) if match else None

    return _outermost(files, read)


def _blackboard(files: list[File]) -> Claims:
    """The user follows the assignment's title, which is what all the names begin with."""
    heads = {m[1] for file in files for part in file.parts if (m := BLACKBOARD.match(part))}
    title = os.path.commonprefix(list(heads)).rfind("_") + 1  # noqa: RUF071 (these are no paths)

    def read(part: str) -> Claim | None:
        if match := BLACKBOARD.match(part):  # each attempt's files belong together
            return Claim(match[1][title:], match[1][title:], f"{match[2]}/{part[match.end() :]}")
        return None

    return _outermost(files, read)


def _canvas(files: list[File]) -> Claims:
    """Of a name's readings, the best has an upload's number like those of the other names."""
    zips = {part for file in files for part in file.parts if part.lower().endswith(".zip")}
    zips = {part for part in zips if not all(part in file.parts for file in files)}
    uploads = {file.parts[-1] for file in files} | zips | {part[:-4] for part in zips}
    readings = defaultdict(list, {part: list(_canvas_readings(part)) for part in uploads})
    sizes = Counter(len(r[0].upload) for r in readings.values() if len(r) == 1 and r[0].upload)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    ids = Counter(name for name, _ in {c[:2] for each in readings.values() for c in each})

    def oddness(claim: Claim) -> tuple[int, bool]:
        return usual and abs(len(claim.upload) - usual), ids[claim.name] > 1 or len(claim.id) < 2

    return _outermost(files, lambda part: min(readings[part], key=oddness, default=None))


def _canvas_readings(part: str) -> Iterator[Claim]:
    for start in range(min(len(part), 255)):
        match, name = CANVAS.match(part, start), part[:start].removesuffix("_")
        if match and (name or "anon" in match[2]) and not name.endswith("LATE"):
            rest = re.sub(r"-\d+(?=\.py$)", "", part[match.end() :])  # as Canvas numbers repeats
            yield Claim(name or match[2], match[2], rest, match[3] or "", bool(match[1]))


def _is_canvas(claims: Claims, lessons_of: Callable[[File], Collection[str]]) -> bool:
    """Canvas numbers every upload, and gives each user one name, in lower case."""
    entries = {(f.parts[:n], f.parts[n].removesuffix(".zip")): c for f, (n, c) in claims.items()}
    uploads = [claim.upload for claim in entries.values() if claim.upload]
    owners = Counter((claim.name, claim.id) for claim in entries.values())
    several = [owner for owner, count in owners.items() if count > 1]
    if (
        len(set(uploads)) < len(uploads)
        or len({number for _, number in owners}) < len(owners)
        or len({folder for folder, _ in entries}) >= max(2, len(owners))  # a folder each
        or any(name not in (name.lower(), number) for name, number in several)
    ):
        return False
    # A course and its section, as in ai_101_20210001_an, also look like a name and an id.
    works = {(c[:2], x, c.upload) for f, (_, c) in claims.items() for x in lessons_of(f)}
    twice = {owner for (owner, _), n in Counter(work[:2] for work in works).items() if n > 1}
    doubtful = 2 * len(twice) >= len(owners) or len({name for name, _ in owners}) == 1
    for name, number in several:
        if doubtful or TASK_OR_YEAR.fullmatch(number):
            raise ValueError(
                f"Are the files that begin with {name}_{number} one student's? If so, pass "
                "--names canvas. If each file is a student's, pass --names folders."
            )
    return True


def _fits(claims: Claims, files: list[File]) -> bool:
    """A scheme fits if it names most of the class."""
    strays = {file.parts[:-1] or file.parts for file in files if file.cells and file not in claims}
    return len({claim[:2] for _, claim in claims.values()}) > max(len(strays) - 1, 0)


@dataclass
class _Folders:
    """Tells students apart where no system has named the files: each has a file or a folder."""

    lessons_of: Callable[[File], Collection[str]]
    told: str | None

    def students(self, files: list[File], depth: int, group: Parts | None) -> Iterator[Student]:
        """`group` is None for as long as one folder holds everything."""
        folders = defaultdict(list)
        for file in files:
            if depth + 1 < len(file.parts):
                folders[file.parts[depth]].append(file)
        loose = list(self._loose([f for f in files if len(f.parts) == depth + 1], group or ()))
        yield from loose
        for part, inner in folders.items():
            path = (*(group or ()), re.sub(r"(?i)\.zip$", "", part))
            notebooks = [file for file in inner if file.cells is not None]
            own = {"/".join(file.parts[depth + 1 :]): file for file in inner}
            wrapper = group is None and len(folders) == 1 and not loose and len(inner) > 1
            handouts = all(_stem(p) in self.lessons_of(f) for p, f in own.items() if f.cells)
            if wrapper and not (handouts and notebooks):
                yield from self.students(inner, depth + 1, None)
            elif self.told == "folders" or self._is_one_students(notebooks, depth + 1):
                yield Student("/".join(path), files=own)
            elif self.told == "groups":
                yield from self.students(inner, depth + 1, path)
            else:
                raise ValueError(
                    f"Is {'/'.join(path)} one student, or several? It holds "
                    f"{', '.join(file.path for file in notebooks[:3])}. Pass --names folders if "
                    "each folder is one student's, or --names groups if such a folder is a group's."
                )

    def _loose(self, files: list[File], group: Parts) -> Iterator[Student]:
        """`an_03_astar.ipynb` and `05_weighted_astar - an.ipynb` are both An's."""
        owners = defaultdict(list)
        for file in files:
            name = file.parts[-1]
            if name and (NOTEBOOK.search(name) or not NOBODYS.search(name)):
                short = self._without_lessons(file, _stem(name)).strip(" _-")
                owners[short if VERSION.sub("", short) else _stem(name)].append(file)
        for name, own in owners.items():
            lessons = [tuple(self.lessons_of(file)) for file in own if file.cells is not None]
            apart = {f.parts[-1]: [f] for f in own} if len(set(lessons)) < len(lessons) else {}
            for name, mine in (apart or {name: own}).items():  # noqa: B020
                mine += [file for file in files if _is_used_only_by(file, mine, files)]
                yield Student("/".join([*group, name]), files={f.parts[-1]: f for f in mine})

    def _without_lessons(self, file: File, text: str) -> str:
        for lesson in self.lessons_of(file):
            text = text.replace(lesson, "")
        return text

    def _is_one_students(self, notebooks: list[File], depth: int) -> bool:
        """Do the paths differ only by their lessons, and by words such as "old" and "copy"?"""
        paths = {f: _stem("/".join(f.parts[depth:])) for f in notebooks if self.lessons_of(f)}
        marks = [squashed(VERSION.sub("", self._without_lessons(*each))) for each in paths.items()]
        lessons = [tuple(self.lessons_of(file)) for file in paths]
        if len(set(lessons)) == len(lessons):  # hw3 and hw5; but 20210001 and 20210002 are people
            marks = [re.sub(r"(?<!\d)\d\d?(?!\d)", "", mark) for mark in marks]
        return len(set(marks)) <= 1


def _is_used_only_by(file: File, own: list[File], everyone: list[File]) -> bool:
    """A loose module or data file goes with a notebook only if no other notebook names it."""
    name = file.parts[-1]
    if not NOBODYS.search(name) or NOTEBOOK.search(name):
        return False
    use = re.compile(rf"{re.escape(name)}|(import|from) {re.escape(_stem(name))}\b")
    users = [each for each in everyone if use.search("\n".join(each.cells or ()))]
    return bool(users) and all(each in own for each in users)


def _stem(path: str) -> str:
    return NOTEBOOK.sub("", path) if NOTEBOOK.search(path) else PurePosixPath(path).stem
