"""The files that grading writes: the marks, the class's mistakes and the feedback pages."""

import csv
import hashlib
import io
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from aisearch.exercises.grading.feedback import feedback_page
from aisearch.exercises.grading.lessons import Lesson
from aisearch.exercises.grading.roster import Roster
from aisearch.exercises.grading.rows import StudentRow
from aisearch.exercises.grading.uploads import feedback_zip, filled_in
from aisearch.exercises.mistake import UNATTEMPTED

LEDGER = ".aisearch-written"  # in the feedback folder: a checksum of each file written
BESIDE = ("mistakes.csv", "moodle.csv", "canvas.csv", "feedback.zip")
MAX_FIELD = 2_000
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]")
# In many countries a spreadsheet splits lines at semicolons, so a cell may begin after one.
FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")


class Gradebook:
    """`grades.csv`, and beside it the files whose names begin with `grades-`."""

    def __init__(self, grades: Path) -> None:
        if grades.suffix.lower() != ".csv":
            raise ValueError(f"The output must be a .csv file, not {grades}.")
        self.grades = grades
        self.feedback = grades.with_name(f"{grades.stem}-feedback")
        self.beside = {name: grades.with_name(f"{grades.stem}-{name}") for name in BESIDE}
        self.paths = [self.grades, self.feedback, *self.beside.values()]

    def earlier_files(self) -> dict[Path, bytes]:
        """What an earlier run left. Refuses if any of it has changed or came from elsewhere."""
        ledger = self.feedback / LEDGER
        written = set(ledger.read_bytes().split()) if ledger.is_file() else set()
        places = [self.grades, *self.beside.values(), *self.feedback.glob("*.html")]
        found = {}
        for path in (path for path in places if path.exists() or path.is_symlink()):
            found[path] = _checksum(path, path.read_bytes()) if path.is_file() else b""
            if found[path] not in written:
                raise ValueError(
                    f"{path} is in the way: this command did not write it, or it has been edited "
                    "since. Move it, or choose another name with -o."
                )
        return found

    def prepare(self) -> None:
        """Find out before the grading whether its results can be written."""
        for path in self.earlier_files():
            path.open("ab").close()  # on Windows, a spreadsheet locks its file
        self.feedback.mkdir(parents=True, exist_ok=True)
        (self.feedback / LEDGER).touch()

    def write(
        self,
        rows: Sequence[StudentRow],
        lessons: Sequence[Lesson],
        roster: Roster | None,
        title: str,
    ) -> list[Path]:
        """Returns what it wrote, but for the pages."""
        paths = [self.feedback / name for name in _page_names(rows)]
        pages = [feedback_page(row, lessons) for row in rows]
        mistakes: list[Any] = [("exercise", "mistake", "students"), *commonest(rows)]
        files = {
            self.grades: _csv(map(_cells, _table(rows, lessons, paths))),
            self.beside["mistakes.csv"]: _csv(map(_cells, mistakes)),
        }
        if roster and roster.system:
            totals = {row.person.id: row.total for row in rows if row.person and row.student.files}
            out_of = sum(lesson.points for lesson in lessons)
            table = filled_in(roster, totals, out_of, title, all(row.person for row in rows))
            for line in table:  # a student may choose their own name; the rest must stay as it is
                line[:2] = _cells(line[:2])
            files[self.beside[f"{roster.system}.csv"]] = _csv(table)
        numbers = [_participant(row, roster) for row in rows]
        if for_moodle := {
            number: page for number, page in zip(numbers, pages, strict=True) if number
        }:
            files[self.beside["feedback.zip"]] = feedback_zip(for_moodle)
        contents = (page.encode(errors="replace") for page in pages)
        self._replace(dict(zip(paths, contents, strict=True)) | files)
        return list(files)

    def _replace(self, files: dict[Path, bytes]) -> None:
        """All is written before any is moved into place, so a full disk costs nothing earlier."""
        earlier = self.earlier_files()
        checksums = [*earlier.values(), *(_checksum(*file) for file in files.items())]
        files = {self.feedback / LEDGER: b"\n".join(checksums), **files}
        with tempfile.TemporaryDirectory(prefix=".", dir=self.feedback) as staging:
            for number, content in enumerate(files.values()):
                Path(staging, str(number)).write_bytes(content)
            for path in earlier.keys() - files.keys():
                path.unlink()
            for number, path in enumerate(files):
                Path(staging, str(number)).replace(path)


def commonest(rows: Iterable[StudentRow]) -> list[tuple[str, str, int]]:
    """How many students made each mistake in each exercise: commonest first, blanks last."""
    counts = Counter(
        (exercise.name, one_line(mistake))
        for row in rows
        for graded in row.graded.values()
        for exercise in graded.lesson.exercises
        if (mistake := graded.outcome.marks[exercise.name].mistake)
    )
    ranked = [(exercise, mistake, count) for (exercise, mistake), count in counts.most_common()]
    return sorted(ranked, key=lambda entry: entry[1] == UNATTEMPTED)


def one_line(text: str) -> str:
    """Text that cannot steer a terminal or break a row."""
    return CONTROL.sub(" ", text[:MAX_FIELD]).encode(errors="replace").decode()


def _table(
    rows: Sequence[StudentRow], lessons: Sequence[Lesson], pages: list[Path]
) -> Iterator[list]:
    columns = [(lesson, exercise) for lesson in lessons for exercise in lesson.exercises]
    names = [exercise.name for _, exercise in columns]
    yield ["student", "id", *names, "total", "out_of", "late", "notes", "files", "feedback"]
    for row, page in zip(rows, pages, strict=True):
        graded = row.graded
        yield [
            row.who.name,
            row.who.id,
            *(graded[lesson].points(task) if lesson in graded else 0 for lesson, task in columns),
            row.total,
            sum(lesson.points for lesson in lessons),
            "late" if row.student.late else "",
            row.all_notes,
            " | ".join(notebook.file.path for notebook in graded.values()),
            f"{page.parent.name}/{page.name}",
        ]


def _participant(row: StudentRow, roster: Roster | None) -> str:
    """The student's number in Moodle, if they handed anything in and it is known."""
    if roster and roster.system == "moodle":
        return row.person.id if row.person and row.student.files else ""
    return row.student.id if row.student.system == "moodle" else ""


def _csv(table: Iterable[Sequence[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(table)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads every accent


def _cells(line: Sequence[str | float]) -> list[str]:
    return [FORMULA.sub(r"\1'", one_line(x)) if isinstance(x, str) else f"{x:g}" for x in line]


def _page_names(rows: Iterable[StudentRow]) -> Iterator[str]:
    """Names that every file system takes, and that differ by more than case."""
    seen: Counter[str] = Counter()
    for row in rows:
        words = re.findall(r"[^\W_]+", f"{row.who.name[:40]} {row.who.id[:15]}")
        stem = "_".join([*words, "feedback"])
        seen[stem.casefold()] += 1
        count = seen[stem.casefold()]
        yield f"{stem}.html" if count == 1 else f"{stem}-{count}.html"


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(ascii(path.name).encode() + content).hexdigest().encode()
