"""Reading a roster, finding each student on it, and filling it in."""

import csv
import io
import zipfile

import openpyxl
import pytest

from aisearch.exercises.grading.enrolment import identify, members
from aisearch.exercises.grading.roster import Person, read_roster
from aisearch.exercises.grading.students import Student
from aisearch.exercises.grading.uploads import feedback_zip, filled_in

PLAIN = "name,id\nLê Thị Hà,11\nAn Nguyen,12\n"
MOODLE = (
    "Identifier,Full name,ID number,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (grade),Feedback comments\n"
    "Participant 11,Lê Thị Hà,2021,Submitted for grading,,100.00,Yes,-,\n"
    'Participant 12,An Nguyen,2022,No submission,,100.00,Yes,-,"- See me,\n# soon"\n'
)
GERMAN = (
    "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,Zuletzt\n"
    'Teilnehmer/in11,Lê Thị Hà,Abgegeben,,"30,00",Ja,-\n'
    'Teilnehmer/in12,An Nguyen,Keine Abgabe,"30,00","30,00",Ja,-\n'
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (76),Homework 1 (77),Current Score\n"
    ",,,,,Manual Posting,,\n"
    "    Points Possible,,,,,5.00,30.00,(read only)\n"
    '"Hà, Lê Thị",11,2021,ha,AI,4.00,,80\n'
    '"Nguyen, An",12,2022,an,AI,,EX,0\n'
)


@pytest.fixture
def roster(tmp_path):
    def read(text):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        return read_roster(tmp_path / "roster.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeffAI 2025;;\n\nStudent ID;E-mail;Full name\n11.0;a,b; Lê  Thị Hà\n12;;An Nguyen\n;;\n",
        PLAIN.replace(",", "\t"),
        MOODLE,
        GERMAN,
    ],
)
def test_a_roster_in_any_form(roster, text):
    assert list(roster(text).rows) == [Person("Lê Thị Hà", "11"), Person("An Nguyen", "12")]


def test_a_roster_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Name", "ID"), ("An", 20210001)]:
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    assert list(read_roster(tmp_path / "class.xlsx").rows) == [Person("An", "20210001")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "name and id"),
        ("name,id\n", "nobody"),
        (PLAIN + "Bo,12\n", "12 is there twice"),
        (PLAIN + "Bo,\n", "Bo needs"),
        (MOODLE.replace("100.00", "Poor|Good"), "not on a scale"),
    ],
)
def test_a_bad_roster_names_its_fault(roster, text, cause):
    with pytest.raises(ValueError, match=f"roster.csv: .*{cause}"):
        roster(text)


@pytest.mark.parametrize(
    ("text", "system", "students", "expected"),
    [
        (MOODLE, "moodle", "An Nguyen=12|Renamed=11|Bo=13", ["12", "11", None]),
        (MOODLE, "moodle", "Participant=12|Participant=11", ["12", "11"]),
        (MOODLE, "moodle", "Team A=11|Team B=12", [None, None]),
        (PLAIN, "moodle", "Le Thi Ha=12|Nguyen An=13|Bo=11", ["11", "12", None]),
        (CANVAS, "canvas", "nguyenan=12|ha=11", ["12", "11"]),
        (PLAIN, "canvas", "nguyenan=11", ["12"]),
        (PLAIN, "", "An Nguyen_12=|Lê Thị Hà_11=", ["12", "11"]),
        ("name,id\nAn,2021\nAn,2022\nBo,7", "", "Lab_7_2022_An=|bo=|cy=", ["2022", "7", None]),
    ],
)
def test_a_student_is_known_by_id_only_if_the_ids_are_of_one_series(
    roster, text, system, students, expected
):
    handed_in = [Student(*each.split("="), system) for each in students.split("|")]
    assert [person and person.id for person in identify(handed_in, roster(text))] == expected


def test_a_teams_work_is_each_members_and_its_number_nobodys(roster):
    header = (
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Kann geändert werden,Zuletzt"
    )
    groups = {"An": "Team_A", "Bo": "B: the best", "Cy": "Team_A", "Di": "C"}
    lines = [f"T{n},{who},-,{groups[who]},,30,Ja,-" for n, who in enumerate(groups, 1)]
    worksheet = roster("\n".join([header, *lines]))
    named = {"Team A": "2", "B the best": "1", "Renamed": "4"}  # as Moodle writes them in a zip
    found = members([Student(*team, "moodle") for team in named.items()], worksheet)
    assert [student.team and student.team.id for student in found] == ["2", "2", "1", None]
    assert identify(found, worksheet) == [("An", "1"), ("Cy", "3"), ("Bo", "2"), None]
    alone = [Student("An Nguyen", "12", "moodle")]
    assert members(alone, roster(MOODLE)) == alone


def test_namesakes_are_never_guessed(roster):
    with pytest.raises(ValueError, match=r"Is An An \(1\) or An \(2\)"):
        identify([Student("An", "77", "moodle")], roster("name,id\nAn,1\nAn,2"))
    with pytest.raises(ValueError, match="could both be An"):
        identify([Student("An", n, "moodle") for n in ("77", "78")], roster("name,id\nAn,1"))


@pytest.mark.parametrize(
    ("text", "title", "column", "expected"),
    [
        (MOODLE, "", 4, ["Grade", "66.67", "0.00"]),
        (GERMAN, "", 3, ["Bewertung", "20,00", "30,00"]),
        (CANVAS, "homework_1", 6, ["Homework 1 (77)", "", "30.00", "20.00", "EX"]),
        (CANVAS, "hw", 8, ["hw", "", "15", "10.00", "0.00"]),
        ("Student,ID,Section,A (1)\nAn,11,,\n", "hw", 3, ["A (1)", "10.00"]),
    ],
)
def test_only_the_grades_change_on_the_way_back(roster, text, title, column, expected):
    table = filled_in(roster(text), {"11": 10 / 15}, 15, title)
    assert [row.pop(column) for row in table] == expected
    before = [row[:column] + row[column + 1 :] for row in csv.reader(io.StringIO(text))]
    assert [[cell.strip() for cell in row] for row in before] == table


def test_moodle_can_place_each_page_of_the_zip():
    with zipfile.ZipFile(io.BytesIO(feedback_zip({"16": "<p>Hà".encode()}))) as archive:
        (name,) = archive.namelist()
        assert archive.read(name).decode() == "<p>Hà"
    assert name.split("/")[0].split("_")[1:] == ["16", "assignsubmission", "file", ""]
