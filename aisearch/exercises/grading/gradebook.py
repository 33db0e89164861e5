"""The files that grading writes: the marks, the class's mistakes and the feedback pages."""

import csv
import hashlib
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from aisearch.exercises.grading.feedback import feedback_page
from aisearch.exercises.grading.job import UNATTEMPTED
from aisearch.exercises.grading.lessons import Lesson
from aisearch.exercises.grading.marking import Row

LEDGER = ".aisearch-written"  # in the feedback folder: a checksum of each file written
MAX_FIELD = 2_000
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]")
# In many countries a spreadsheet splits lines at semicolons, so a cell may begin after one.
FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")


class Gradebook:
    """`grades.csv`, with `grades-mistakes.csv` and the folder `grades-feedback` beside it."""

    def __init__(self, grades: Path) -> None:
        if grades.suffix.lower() != ".csv":
            raise ValueError(f"The output must be a .csv file, not {grades}.")
        self.grades = grades
        self.mistakes = grades.with_name(f"{grades.stem}-mistakes.csv")
        self.feedback = grades.with_name(f"{grades.stem}-feedback")
        self.paths = [self.grades, self.mistakes, self.feedback]

    def earlier_files(self) -> list[Path]:
        """What an earlier run left. Refuses if any of it has changed or came from elsewhere."""
        ledger = self.feedback / LEDGER
        written = set(ledger.read_bytes().split()) if ledger.is_file() else set()
        places = [self.grades, self.mistakes, *self.feedback.glob("*.html")]
        found = [path for path in places if path.exists() or path.is_symlink()]
        for path in found:
            if not path.is_file() or _checksum(path, path.read_bytes()) not in written:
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

    def write(self, rows: Sequence[Row], lessons: Sequence[Lesson]) -> None:
        pages = [self.feedback / name for name in _page_names(rows)]
        texts = {page: feedback_page(row, lessons) for row, page in zip(rows, pages, strict=True)}
        texts[self.mistakes] = _csv([("exercise", "mistake", "students"), *commonest(rows)])
        texts[self.grades] = _csv(_table(rows, lessons, pages))
        for path in self.earlier_files():
            path.unlink()
        for path, text in texts.items():
            content = text.encode(errors="replace")
            with (self.feedback / LEDGER).open("ab") as ledger:
                ledger.write(_checksum(path, content) + b"\n")
            with path.open("xb") as file:
                file.write(content)


def commonest(rows: Iterable[Row]) -> list[tuple[str, str, int]]:
    """How many students made each mistake in each exercise: commonest first, blanks last."""
    counts = Counter(
        (exercise, one_line(mark.mistake))
        for row in rows
        for graded in row.graded.values()
        for exercise, mark in graded.outcome.marks.items()
        if mark.mistake and mark.score < 1
    )
    ranked = [(exercise, mistake, count) for (exercise, mistake), count in counts.most_common()]
    return sorted(ranked, key=lambda entry: entry[1] == UNATTEMPTED)


def one_line(text: str) -> str:
    """Text that cannot steer a terminal or break a row."""
    return CONTROL.sub(" ", text[:MAX_FIELD]).encode(errors="replace").decode()


def _table(rows: Sequence[Row], lessons: Sequence[Lesson], pages: list[Path]) -> Iterator[list]:
    columns = [(lesson, exercise) for lesson in lessons for exercise in lesson.exercises]
    names = [exercise.name for _, exercise in columns]
    yield ["student", "id", *names, "total", "out_of", "late", "notes", "files", "feedback"]
    for row, page in zip(rows, pages, strict=True):
        graded, student = row.graded, row.student
        yield [
            student.name,
            student.id,
            *(graded[lesson].points(task) if lesson in graded else 0 for lesson, task in columns),
            row.total,
            sum(lesson.points for lesson in lessons),
            "late" if student.late else "",
            " ".join(row.notes),
            " | ".join(notebook.file.path for notebook in graded.values()),
            f"{page.parent.name}/{page.name}",
        ]


def _csv(table: Iterable[Sequence[str | float]]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # without this mark, Excel misreads every accent
    csv.writer(text).writerows(map(_cell, line) for line in table)
    return text.getvalue()


def _cell(value: str | float) -> str:
    return FORMULA.sub(r"\1'", one_line(value)) if isinstance(value, str) else f"{value:g}"


def _page_names(rows: Iterable[Row]) -> Iterator[str]:
    """Names that every file system takes, and that differ by more than case."""
    seen: Counter[str] = Counter()
    for row in rows:
        words = re.findall(r"[^\W_]+", f"{row.student.name[:40]} {row.student.id[:15]}")
        stem = "_".join([*words, "feedback"])
        seen[stem.casefold()] += 1
        count = seen[stem.casefold()]
        yield f"{stem}.html" if count == 1 else f"{stem}-{count}.html"


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(ascii(path.name).encode() + content).hexdigest().encode()
