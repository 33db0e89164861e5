"""The class list: a table of names and ids, Moodle's grading worksheet or Canvas's gradebook."""

import csv
import io
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from aisearch.domains.readers.files import FileError, reading
from aisearch.domains.readers.rows import sheet_rows

MAX_BYTES = 20_000_000
NAME = re.compile(r"(student|full)?name|student")
ID = re.compile(r"(student)?id(number)?|student(number|no)")
PARTICIPANT = re.compile(r"\D+(\d+)")  # "Participant 12", in the teacher's language
NUMBER = re.compile(r"\d+([.,]\d+)?")
UNKNOWN = (
    "a roster needs the columns name and id, or is Canvas's gradebook or Moodle's grading "
    "worksheet (in points, not on a scale), as downloaded."
)


class Person(NamedTuple):
    name: str
    id: str


class Roster(NamedTuple):
    system: str  # "moodle", "canvas", or "" for a plain list
    table: list[list[str]]  # from the header on
    rows: dict[Person, int]  # each student's place in the table


def read_roster(path: Path | str) -> Roster:
    """Everyone has a name, and an id of their own."""
    with reading(path, MAX_BYTES) as file:
        table = [row for row in _table(file) if "".join(row).strip()]
        width = max(map(len, table), default=0)
        table = [row + [""] * (width - len(row)) for row in table]
        start = next((n for n, row in enumerate(table) if _plain_columns(row)), 0)
        system, entries = _entries(table[start:])
        if not entries:
            raise FileError("the roster lists nobody.")
        people: dict[str, Person] = {}
        for name, number in entries.values():
            person = Person(_tidy(name), _tidy(number).removesuffix(".0"))
            if not all(person):
                raise FileError(f"{person.name or person.id or 'a row'} needs a name and an id.")
            if people.setdefault(person.id, person) is not person:
                raise FileError(f"the id {person.id} is there twice.")
        return Roster(system, table[start:], dict(zip(people.values(), entries, strict=True)))


def squashed(text: str) -> str:
    """A name or title without case, accents, spaces or punctuation."""
    plain = unicodedata.normalize("NFKD", text.casefold().replace("đ", "d"))
    return "".join(filter(str.isalnum, plain))


def maximum_column(table: list[list[str]]) -> int | None:
    """Moodle translates its headers, but the one maximum always follows the grades."""
    for column in reversed(range(2, len(table[0]) - 2)):
        grades, maxima = ({row[n].strip() for row in table[1:]} for n in (column - 1, column))
        if len(maxima) == 1 and all(map(NUMBER.fullmatch, maxima | (grades - {""}))):
            return column
    return None


def _table(file: Path) -> list[list[str]]:
    if file.suffix.lower() == ".xlsx":
        return [list(row.cells) for row in sheet_rows(file, None)]
    text = file.read_text(encoding="utf-8-sig")
    bare = re.sub(r'"[^"]*"', "", text)
    separator = max("\t;,", key=lambda sign: sum(sign in line for line in bare.splitlines()))
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise FileError(f"{error}.") from None


def _entries(table: list[list[str]]) -> tuple[str, dict[int, tuple[str, str]]]:
    """The system, and the name and id in each student's row."""
    header, rows = (table or [[]])[0], list(enumerate(table))[1:]
    if "Section" in header and "ID" in header[1:3] and header[0] in ("Student", "LastName"):
        at = header.index("ID")
        return "canvas", {n: (", ".join(row[:at]), row[at]) for n, row in rows if row[at]}
    if header[:1] != ["Identifier"] and (columns := _plain_columns(header)):
        return "", {n: (row[columns[0]], row[columns[1]]) for n, row in rows if row != header}
    numbered = rows and all(PARTICIPANT.fullmatch(row[0].strip()) for _, row in rows)
    if numbered and (maximum := maximum_column(table)):
        name = 0 if maximum == 3 or header[1] == "Status" else 1  # blind marking has no names
        return "moodle", {n: (row[name], re.sub(r"\D", "", row[0])) for n, row in rows}
    raise FileError(UNKNOWN)


def _plain_columns(header: list[str]) -> tuple[int, int] | None:
    names, ids = (
        [n for n, title in enumerate(header) if kind.fullmatch(squashed(title))]
        for kind in (NAME, ID)
    )
    return (names[0], ids[0]) if names and ids else None


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
