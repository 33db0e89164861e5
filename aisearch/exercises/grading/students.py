"""Whose file is which: by the names that Moodle and Canvas give, or else by the folders."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from aisearch.exercises.grading.files import NOTEBOOK, File

# Nguyễn Văn An_1234_assignsubmission_file, as a folder or at the start of a file's name.
MOODLE = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_")
# nguyenan_LATE_1234_56789_lesson.ipynb, where 56789 numbers the upload; or anon_x7Kp2_56789_...
CANVAS = re.compile(
    r"((?P<name>\w+?)_)??(?P<late>LATE_)?(?P<id>anon_[^_]+|\d+)_"
    r"([1-9]\d*_(?!assignsubmission_)|(text|link)\.html$)"
)
COPY = re.compile(r" ?\(\d+\)|-Copy\d+|^Copy of ", re.IGNORECASE)
NOBODYS = re.compile(r"\.(txt|md|csv|xlsx|json|toml|ya?ml|log)$|^index\.html$", re.IGNORECASE)


@dataclass
class Student:
    name: str
    id: str = ""
    late: bool = False
    files: list[File] = field(default_factory=list)


def find_students(
    files: list[File], lessons: Collection[str], lesson_of: Callable[[File], str | None]
) -> list[Student]:
    """The owners of `files`, sorted by name. Two students are never taken for one by name alone."""
    # Canvas numbers every upload, so names that share a number only look like its names.
    uploads = defaultdict(set)
    for part in {part for file in files for part in file.parts}:
        if match := CANVAS.match(part):
            uploads[match[0]].add(part.removesuffix(".zip"))

    students: dict[tuple[str, str], Student] = {}
    wrappers: set[tuple[str, ...]] = set()
    plain = []
    for file in files:
        for depth, part in enumerate(file.parts):  # outermost first: students name the rest
            canvas = CANVAS.match(part)
            match = canvas if canvas and len(uploads[canvas[0]]) == 1 else MOODLE.match(part)
            if match:
                name, number = match["name"] or match["id"], match["id"] or ""
                student = students.setdefault((name, number), Student(name, number))
                student.late |= bool(match.groupdict().get("late"))
                student.files.append(file)
                wrappers.update((*file.parts[:end], "") for end in range(depth + 1))
                break
        else:
            plain.append(file)

    plain = [file for file in plain if file.parts not in wrappers]
    others = _Folders(lessons, lesson_of).students(plain, 0, () if students else None)
    return sorted([*students.values(), *others], key=lambda s: (s.name.casefold(), s.id))


@dataclass
class _Folders:
    """Tells students apart where no system has named the files: each has a file or a folder."""

    lessons: Collection[str]
    lesson_of: Callable[[File], str | None]

    def students(
        self, files: list[File], depth: int, prefix: tuple[str, ...] | None
    ) -> Iterator[Student]:
        """`prefix` is None until a level holds more than one thing."""
        loose, folders = defaultdict(list), defaultdict(list)
        for file in files:
            part = file.parts[depth]
            if depth + 1 < len(file.parts):
                folders[part].append(file)
            elif part and (NOTEBOOK.search(part) or not NOBODYS.search(part)):
                loose[self._owner(part)].append(file)

        wrapper = prefix is None and len(folders) == 1 and not loose
        prefix = prefix or ()
        for name, own in loose.items():
            yield Student("/".join([*prefix, name]), files=own)
        for part, own in folders.items():
            path = (*prefix, re.sub(r"(?i)\.zip$", "", part))
            if self._is_one_students(own, depth + 1, wrapper):
                yield Student("/".join(path), files=own)
            else:
                yield from self.students(own, depth + 1, None if wrapper else path)

    def _owner(self, file_name: str) -> str:
        """`an_03_astar.ipynb` and `05_weighted_astar - an.ipynb` are both An's."""
        name = stem = _stem(file_name)
        for lesson in self.lessons:
            name = name.replace(lesson, "")
        name = name.strip(" _-")
        return name if COPY.sub("", name) else stem

    def _is_one_students(self, files: list[File], depth: int, wrapper: bool) -> bool:
        """A folder is a group's if it holds a lesson twice, under unrelated names."""
        notebooks = [file for file in files if file.cells is not None]
        if not notebooks:
            return not wrapper or all(len(file.parts) == depth + 1 for file in files)
        if wrapper:  # the only folder is the class's, unless it holds just the handouts' names
            stems = {_stem("/".join(file.parts[depth:])) for file in notebooks}
            return stems <= set(self.lessons)
        places = defaultdict(set)
        for file in notebooks:
            place = (*file.parts[depth:-1], COPY.sub("", _stem(file.parts[-1])))
            places[self.lesson_of(file)].add(place)
        places.pop(None, None)
        return all(len(where) == 1 or (lesson,) in where for lesson, where in places.items())


def _stem(file_name: str) -> str:
    return (
        NOTEBOOK.sub("", file_name) if NOTEBOOK.search(file_name) else file_name.rsplit(".", 1)[0]
    )
