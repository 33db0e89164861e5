"""The files that grading writes: the marks, the class's mistakes and the feedback pages."""

import csv
import hashlib
import io
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import jinja2

from aisearch.exercises.grading.roster import Roster
from aisearch.exercises.grading.rows import StudentRow
from aisearch.exercises.grading.uploads import feedback_zip, filled_in
from aisearch.exercises.mistake import UNATTEMPTED

LEDGER = ".aisearch-written"  # in the feedback folder: a checksum of each file written
BESIDE = ("mistakes.csv", "moodle.csv", "canvas.csv", "feedback.zip")
PAGES = jinja2.Environment(loader=jinja2.PackageLoader(__name__, "."), autoescape=True)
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

    def prepare(self) -> dict[Path, bytes]:
        """The checksums of an earlier run's files. Refuses if any cannot or may not be replaced."""
        ledger, found = self.feedback / LEDGER, {}
        written = ledger.read_bytes().split() if ledger.is_file() else []
        places = [self.grades, *self.beside.values(), *self.feedback.glob("*.html")]
        for path in (path for path in places if path.exists() or path.is_symlink()):
            found[path] = _checksum(path, path.read_bytes()) if path.is_file() else b""
            if found[path] not in written:
                raise ValueError(
                    f"{path} is in the way: this command did not write it, or it has been edited "
                    "since. Move it, or choose another name with -o."
                )
            path.open("ab").close()  # on Windows, a spreadsheet locks its file
        self.feedback.mkdir(parents=True, exist_ok=True)
        ledger.touch()
        return found

    def write(self, rows: Sequence[StudentRow], roster: Roster | None, title: str) -> list[Path]:
        """Returns what it wrote, but for the pages."""
        paths = [self.feedback / name for name in _page_names(rows)]
        render = PAGES.get_template("feedback.html").render
        pages = [render(row=row).encode(errors="replace") for row in rows]
        mistakes = [("exercise", "mistake", "students"), *commonest(rows)]
        files = {
            self.grades: _csv(map(_cells, _table(rows, paths))),
            self.beside["mistakes.csv"]: _csv(map(_cells, mistakes)),
        }
        if roster and roster.system:
            shares = {row.who.id: row.total / row.out_of for row in rows if _is_listed(row)}
            out_of = max(row.out_of for row in rows)
            table = filled_in(roster, shares, out_of, title, all(row.person for row in rows))
            # A student may choose their own name. The rest must stay as it is.
            table = [_cells(line[:2]) + line[2:] for line in table]
            files[self.beside[f"{roster.system}.csv"]] = _csv(table)
        numbered = zip((_number_in_moodle(row, roster) for row in rows), pages, strict=True)
        if for_moodle := {number: page for number, page in numbered if number}:
            files[self.beside["feedback.zip"]] = feedback_zip(for_moodle)
        self._replace(dict(zip(paths, pages, strict=True)) | files)
        return list(files)

    def _replace(self, files: dict[Path, bytes]) -> None:
        """All is written before any is moved into place, so a full disk costs nothing earlier."""
        earlier = self.prepare()
        checksums = [*earlier.values(), *(_checksum(*file) for file in files.items())]
        files = {self.feedback / LEDGER: b"\n".join(checksums), **files}
        with tempfile.TemporaryDirectory(prefix=".", dir=self.feedback) as staging:
            for path, content in files.items():
                Path(staging, path.name).write_bytes(content)
            for path in earlier.keys() - files.keys():
                path.unlink()
            for path in files:
                Path(staging, path.name).replace(path)


def commonest(rows: Iterable[StudentRow]) -> list[tuple[str, str, int]]:
    """How many students made each mistake in each exercise: commonest first, blanks last."""
    counts = Counter(
        (exercise.name, one_line(mistake))
        for row in rows
        for graded in row.graded.values()
        for exercise in graded.points
        if (mistake := graded.outcome.marks[exercise.name].mistake)
    )
    ranked = [(exercise, mistake, count) for (exercise, mistake), count in counts.most_common()]
    return sorted(ranked, key=lambda entry: entry[1] == UNATTEMPTED)


def one_line(text: str) -> str:
    """Text that cannot steer a terminal or break a row."""
    return CONTROL.sub(" ", text[:MAX_FIELD]).encode(errors="replace").decode()


def _table(rows: Sequence[StudentRow], pages: list[Path]) -> Iterator[list]:
    columns = [exercise for lesson in rows[0].lessons for exercise in lesson.exercises]
    names = [exercise.name for exercise in columns]
    yield ["student", "id", *names, "total", "out_of", "late", "notes", "files", "feedback"]
    for row, page in zip(rows, pages, strict=True):
        marks = [*(row.points.get(exercise, "") for exercise in columns), row.total, row.out_of]
        late = "late" if row.student.late else ""
        files = " | ".join(graded.file.path for graded in row.graded.values())
        yield [*row.who, *marks, late, row.all_notes, files, f"{page.parent.name}/{page.name}"]


def _is_listed(row: StudentRow) -> bool:
    """Is it the work of someone on the roster?"""
    return bool(row.person and row.student.files)


def _number_in_moodle(row: StudentRow, roster: Roster | None) -> str:
    if row.student.system == "moodle":
        return (row.student.team or row.student).id
    return row.who.id if roster and roster.system == "moodle" and _is_listed(row) else ""


def _csv(table: Iterable[Sequence[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(table)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads every accent


def _cells(line: Sequence[object]) -> list[str]:
    return [FORMULA.sub(r"\1'", one_line(x)) if isinstance(x, str) else f"{x:g}" for x in line]


def _page_names(rows: Iterable[StudentRow]) -> Iterator[str]:
    """Names that every file system takes, and that differ by more than case."""
    seen: Counter[str] = Counter()
    for name, number in (row.who for row in rows):
        stem = "_".join(re.findall(r"[^\W_]+", f"{name[:40]} {number[:15]} feedback"))
        seen[stem.casefold()] += 1
        yield f"{stem}-{seen[stem.casefold()]}".removesuffix("-1") + ".html"


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(ascii(path.name).encode() + content).hexdigest().encode()
