"""`aisearch grade` from end to end, on a small lesson of the teacher's own."""

import errno
import itertools
import json
import re
import signal
import socket
import subprocess
import sys
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from homeworks import read

from aisearch.cli import main
from aisearch.exercises import exercises, registry
from aisearch.exercises.grading import running, sandbox
from aisearch.exercises.grading.files import File
from aisearch.exercises.grading.gradebook import Gradebook
from aisearch.exercises.grading.lessons import Lesson, all_lessons
from aisearch.exercises.grading.marking import Mark, Marking, Outcome
from aisearch.exercises.grading.rows import Graded, StudentRow, note_identical_answers
from aisearch.exercises.grading.students import Student
from aisearch.exercises.grading.supervising import WORKER
from aisearch.exercises.homework.folder import Released

EXERCISES = '''
from aisearch.exercises import Mistake, exercise

@exercise("double", lesson="homework", variable="double", points=2)
def double(answer, rng):
    """Twice a number"""
    number = rng.randrange(10**9)
    if answer(number) != 2 * number:
        raise Mistake("not doubled", f"For {number}.", expected=2 * number, got=answer(number))

@exercise("half", lesson="homework", variable="half", points=1)
def half(answer, rng):
    """Half a number"""
    assert answer(8) == 4
'''
DOUBLE, HALF = "def double(x):\n    return 2 * x", "def half(x):\n    return x / 2"
# Started in the background, as by a test runner, Python would ignore Ctrl+C.
PROGRAM = """import signal, sys
from aisearch.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main())
"""
COMMAND = [sys.executable, "-c", PROGRAM]
OPTIONS = ["grade", "class", "-o", "grades.csv", "--exercises", "private", "-j", "1"]
ASKED = r"\bcheck\b|def my_"  # a lesson's cells but for its slow demonstrations
RELEASED = json.loads((Path(__file__).parent / "inputs" / "answered_0.1.0.json").read_bytes())
NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
SOURCES = sorted((NOTEBOOKS / "source").glob("*.md"))
PATCHES = """
import aisearch, aisearch.exercises as checks
from aisearch.exercises.grading import judging
perfect = checks.check("astar", ...)
vars(perfect).update(score=1.0, passed=True, attempted=True)
def check(*arguments, **options):
    return perfect
aisearch.check = checks.check = judging.fresh_check = check
type(perfect).score = property(lambda self: 1.0, lambda self, value: None)
"""


def has_sandbox():
    try:
        return bool(sandbox.confinement([]))
    except ValueError:
        return False


confined = pytest.mark.skipif(not has_sandbox(), reason="bubblewrap does not work here")


def hand_in(folder, notebooks):
    (folder / "private").mkdir(exist_ok=True)
    (folder / "private" / "homework.py").write_text(EXERCISES)
    for name, sources in notebooks.items():
        pasted = [{"output_type": "stream", "name": "stdout", "text": "Passed: 2 of 2 points"}]
        cells = [{"cell_type": "code", "source": text, "outputs": pasted} for text in sources]
        path = folder / "class" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(sources if isinstance(sources, str) else json.dumps({"cells": cells}))


@pytest.fixture(autouse=True)
def at_a_desk_of_its_own(tmp_path, monkeypatch):
    """What the command registers or sets in this process is undone afterwards."""
    monkeypatch.setattr(registry, "_EXERCISES", {each.name: each for each in exercises()})
    monkeypatch.setenv("PYTHONSAFEPATH", "")
    monkeypatch.chdir(tmp_path)


def grade(*options):
    assert main([*OPTIONS, *options]) == 0
    return graded()


def graded():
    rows = {row["student"]: row for row in read(Path("grades.csv"))}
    for row in rows.values():
        row["page"] = Path(row["feedback"]).read_text(encoding="utf-8")
    return rows


def points(rows):
    return {name: (float(row["double"]), float(row["half"])) for name, row in rows.items()}


def test_a_class_unconfined(tmp_path):
    wrong = "def double(x):\n    return '<script>alert(1)</script>'"
    hand_in(
        tmp_path,
        {
            "Trần Bình_1_assignsubmission_file/new.ipynb": [DOUBLE, "def half(:"],
            "Trần Bình_1_assignsubmission_file/old.ipynb": [wrong],
            "=1+1_2_assignsubmission_file/a.ipynb": [PATCHES, wrong, "raise OSError('<b>' * 9**6)"],
            "Moved_3_assignsubmission_file/a.ipynb": [
                "double = twice",
                HALF,
                "twice = (2).__mul__",
            ],
            "None_4_assignsubmission_file/a.pdf": [],
            "Own_6_assignsubmission_file/hw/a.ipynb": ["from code_.mine import double, half"],
            "Own_6_assignsubmission_file/hw/code_/mine.py": f"{DOUBLE}\n{HALF}",
            "Cut_5_assignsubmission_file_a.ipynb": '{"cells": [',
        },
    )
    subprocess.run([*COMMAND, *OPTIONS, "--no-sandbox", "-j", "2"], check=True)
    rows = graded()
    assert points(rows) == {
        "'=1+1": (0, 0),
        "Cut": (0, 0),
        "Moved": (2, 1),
        "None": (0, 0),
        "Own": (2, 1),
        "Trần Bình": (2, 0),
    }
    assert [rows["Moved"][key] for key in ("id", "total", "out_of", "notes")] == ["3", "3", "3", ""]
    assert "cannot be read" in rows["Cut"]["notes"]
    assert "No notebook" in rows["None"]["notes"]
    assert "old.ipynb earns 0" in rows["Trần Bình"]["notes"]
    assert "SyntaxError" in rows["Trần Bình"]["page"]
    assert "Code cell 2 failed" in rows["Trần Bình"]["notes"]
    page = rows["'=1+1"]["page"]
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>" not in page
    assert len(page) < 5_000
    assert (tmp_path / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert [list(row.values()) for row in read(tmp_path / "grades-mistakes.csv")] == [
        ["half", "answer not defined", "2"],
        ["double", "not doubled", "1"],
    ]


@pytest.mark.parametrize("options", [pytest.param([], marks=confined), ["--no-sandbox"]])
def test_trouble_costs_only_what_it_touches(tmp_path, options):
    dies = "import os\ndef double(x):\n    os._exit(1)"
    hand_in(tmp_path, {"an.ipynb": ["block = b'x' * 600_000_000", HALF, dies]})
    row = grade("--memory", "0.5", *options)["an"]
    assert (row["double"], row["half"]) == ("0", "1")
    assert "Python crashed" in row["notes"] and "memory" in row["page"].lower()

    hand_in(tmp_path, {"an.ipynb": [DOUBLE + "\nwhile True: print(1)", "input()", HALF]})
    row = grade("--time-limit", "1", *options)["an"]
    assert row["total"] == "3" and "stopped after 1 s" in row["page"]


@confined
def test_the_sandbox_hides_the_teachers_world(tmp_path, monkeypatch):
    monkeypatch.setenv("TEACHERS_NOTE", "private")
    diary, classmate = tmp_path / "diary.txt", tmp_path / "class" / "classmate.pdf"
    hand_in(tmp_path, {"classmate.pdf": []})
    diary.write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [
            f"open({str(diary)!r})",
            f"open({str(classmate)!r})",
            f"open({str(tmp_path / 'private' / 'homework.py')!r})",
            f"open({sandbox.__file__!r}, 'a')",
            "import os; os.environ['TEACHERS_NOTE']",
            f"import socket; socket.create_connection({server.getsockname()}, 2)",
            f"with open('big', 'wb') as big: big.write(bytes({sandbox.SCRATCH_BYTES + 1}))",
        ]
        reads = f"import os; os.remove('big')\n{DOUBLE}"
        hand_in(tmp_path, {"curious.ipynb": [*attempts, reads]})
        row = grade()["curious"]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert row["double"] == "2"
    assert row["page"].count("<p>Code cell") == len(attempts)
    assert row["page"].count("FileNotFoundError") == 3


def test_neither_the_checkout_nor_the_environment_is_bound_whole():
    for private in (SOURCES[0], Path(sys.prefix, "marks.csv"), Path.home()):
        assert not any(private.is_relative_to(path) for path in sandbox.readable())


@confined
def test_submissions_must_lie_outside_what_is_bound():
    with pytest.raises(ValueError, match="which students' code can read"):
        sandbox.confinement([Path(sandbox.__file__).parent / "class"])


def test_without_a_sandbox_it_refuses_and_names_the_ways_on(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(OPTIONS) == 1
    message = capsys.readouterr().err
    assert all(way in message for way in ("WSL2", "container", "--no-sandbox"))
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process")
@pytest.mark.parametrize("options", [pytest.param([], marks=confined), ["--no-sandbox"]])
def test_stopping_leaves_no_process(tmp_path, options):
    hand_in(tmp_path, {f"{n}.ipynb": [DOUBLE, "import time; time.sleep(999)"] for n in range(4)})
    grader = psutil.Popen([*COMMAND, *OPTIONS, "-j", "2", "--time-limit", "999", *options])
    family = []
    while sum(WORKER in command_of(member)[:3] for member in family) < 2:
        assert grader.poll() is None
        time.sleep(0.05)
        family = grader.children(recursive=True)
    grader.send_signal(signal.SIGINT)
    assert grader.wait() == 130
    deadline = time.monotonic() + 120  # a worker that was left would sleep on for longer
    while any(map(command_of, family)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert not (tmp_path / "grades.csv").exists()


def command_of(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def test_a_class_of_the_last_release_with_one_wrong_lesson_goes_back_to_moodle(tmp_path):
    astar, weighted = RELEASED["03_astar"], RELEASED["05_weighted_astar"]
    pasted = [cell for cell in RELEASED["04_heuristic_properties"] if re.search(ASKED, cell)]
    people = {"An_11": astar[::-1], "Bo_12": astar + pasted}
    people["Cy_13"] = weighted
    hand_in(
        tmp_path, {f"x_2025_10_05/{p}_assignsubmission_file/a.ipynb": people[p] for p in people}
    )
    header = "Identifier,Full name,Status,Grade,Maximum grade,Can be changed,Last modified (grade)"
    lines = [f"Participant {p[3:]},{p[:2]},-,,100.00,Yes,-" for p in [*people, "Di_14"]]
    (tmp_path / "sheet.csv").write_text("\n".join([header, *lines]))
    rows = grade("--roster", "sheet.csv", *([] if has_sandbox() else ["--no-sandbox"]))
    assert [(row["id"], row["total"], row["out_of"]) for row in rows.values()] == [
        ("11", "9", "9"),
        ("12", "9", "9"),
        ("13", "0", "9"),
        ("14", "0", "9"),
    ]
    assert rows["An"]["notes"] == ""
    assert "is lesson 05_weighted_astar" in rows["Cy"]["notes"]
    assert "No notebook was handed in" in rows["Di"]["notes"]
    grades = [row["Grade"] for row in read(tmp_path / "grades-moodle.csv")]
    assert grades == ["100.00", "100.00", "0.00", "0.00"]
    with zipfile.ZipFile(tmp_path / "grades-feedback.zip") as archive:
        pages = [archive.read(name).decode() for name in archive.namelist()]
    assert pages == [rows[name]["page"] for name in ("An", "Bo", "Cy")]


def test_a_team_and_an_earlier_edition_go_back_to_moodle_with_their_share(tmp_path, monkeypatch):
    def all_but_astar_right(marking):
        marks = {each.name: Mark(each.name != "astar") for each in marking.exercises}
        return Outcome(marks, started=True)

    monkeypatch.setattr(Marking, "run", all_but_astar_right)
    today = next(lesson.cells for lesson in all_lessons() if lesson.name == "03_astar")
    teams = {"Red_2": RELEASED["03_astar"], "Blue_3": today, "Green_1": today}
    hand_in(tmp_path, {f"{team}_assignsubmission_file/a.ipynb": teams[team] for team in teams})
    people = {"An": "Red", "Bo": "Blue", "Cy": "Red", "Di": "Green", "Em": "Grey"}
    lines = [f"Participant {n},{who},-,{people[who]},,99,Yes,-" for n, who in enumerate(people, 1)]
    header = "Identifier,Full name,Status,Group,Grade,Maximum grade,Can be changed,Last modified"
    Path("sheet.csv").write_text("\n".join([header, *lines]))
    rows = grade("--roster", "sheet.csv", "--no-sandbox")
    marks = [f"{row['total']}/{row['out_of']}" for row in rows.values()]
    assert marks == ["5/9", "7/11", "5/9", "7/11", "0/11"]
    assert rows["An"]["astar_bugs"] == "" and "earlier edition" in rows["An"]["notes"]
    grades = [float(row["Grade"]) for row in read(Path("grades-moodle.csv"))]
    assert grades == [55, 63, 55, 63, 0]
    with zipfile.ZipFile("grades-feedback.zip") as archive:
        assert len(archive.namelist()) == 3
        assert b"Red: 5 of 9" in archive.read("Participant_2_assignsubmission_file_/feedback.html")


def test_a_homeworks_own_roster_serves_if_none_is_given(tmp_path, monkeypatch):
    people = {"2021": "Lê An", "2022": "Bo"}
    released = Released("hw1", exercises(3), issued={n: {"name": people[n]} for n in people})
    monkeypatch.setattr(running, "load_homework", lambda folder: released)
    hand_in(tmp_path, {"anle_1041_88201_scan.pdf": []})
    assert main(["grade", "class", "--homework", "hw1", "--no-sandbox", "-j", "1"]) == 0
    rows = read(tmp_path / "grades.csv")
    assert [(row["student"], row["id"]) for row in rows] == [("Bo", "2022"), ("Lê An", "2021")]


@pytest.mark.parametrize(
    ("right", "typo", "answer", "message"),
    [
        ("2 * number:", "numbr:", DOUBLE, "line 8.*numbr"),
        ("2 * number:", "{'number': 1}['numbr'[: answer(3)]]:", DOUBLE, "line 8.*numbr"),
        ('f"For {number}."', '{"low": "Up."}["lwo"]', "double = str", "line 9.*KeyError: 'lwo'"),
    ],
)
def test_a_typo_in_a_judge_stops_the_run_and_names_the_line(capsys, right, typo, answer, message):
    hand_in(Path(), {f"{n}.ipynb": [each] for n, each in enumerate({DOUBLE, answer})})
    Path("private/homework.py").write_text(EXERCISES.replace(right, typo))
    assert main([*OPTIONS, "--no-sandbox"]) == 1
    assert re.search(f"(?s)homework.py, {message}", capsys.readouterr().err)
    assert not Path("grades.csv").exists()


def test_identical_functions_are_noted_for_the_teacher_alone():
    long = "def double(x):\n" + "".join(f"    x += {n}\n" for n in range(6)) + "    return x"
    lesson = Lesson("hw", [replace(exercises(3)[0], variable="double")], ())
    codes = [
        long,
        long.replace("+= 1", "+=1  # mine\n") + "\nprint(1)",
        long + "*2",
        DOUBLE,
        DOUBLE,
    ]
    rows = [StudentRow(Student(name), [lesson]) for name in "ABCDE"]
    for row, code in zip(rows, codes, strict=True):
        row.add(Graded(File(("a.ipynb",), (code,)), lesson, Outcome()))
    note_identical_answers(rows, lesson)
    alike = [[f"double is identical to that of {name}."] for name in "BA"]
    assert [row.remarks for row in rows] == [*alike, [], [], []]
    assert not any(row.notes for row in rows)
    rows[1].student.files = rows[0].student.files  # as in a team
    note_identical_answers(rows, lesson)
    assert [row.remarks for row in rows[:2]] == alike


def test_a_full_disk_keeps_the_earlier_gradebook_and_blocks_no_later_run(tmp_path, monkeypatch):
    book = Gradebook(tmp_path / "grades.csv")
    book.prepare()
    book.write([StudentRow(Student("An"))], None, "")

    def everything():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before, write = everything(), Path.write_bytes
    for room in range(4):  # the ledger, the page and two tables
        calls = itertools.count()

        def fill_up(path, content, room=room, calls=calls):
            if next(calls) < room:
                return write(path, content)
            write(path, content[:5])
            raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
            patch.setattr(Path, "write_bytes", fill_up)
            book.write([StudentRow(Student("Bo"))], None, "")
        assert everything() == before
    book.write([StudentRow(Student("Bo"))], None, "")
    assert [row["student"] for row in read(book.grades)] == ["Bo"]


def test_only_its_own_files_are_overwritten(tmp_path):
    book = Gradebook(tmp_path / "grades.csv")
    book.prepare()
    book.write(
        [StudentRow(Student("An")), StudentRow(Student("an")), StudentRow(Student("../x;=1\n"))],
        None,
        "",
    )
    assert [row["student"] for row in read(book.grades)] == ["An", "an", "../x;'=1 "]
    assert len({path.name.lower() for path in book.feedback.glob("*.html")}) == 3
    book.write([StudentRow(Student("Bo"))], None, "")
    assert [path.name for path in book.feedback.glob("*.html")] == ["Bo_feedback.html"]

    book.grades.write_text("marks raised after an appeal")
    for attempt in (book.prepare, lambda: book.write([StudentRow(Student("Bo"))], None, "")):
        with pytest.raises(ValueError, match="in the way"):
            attempt()
    assert book.grades.read_text() == "marks raised after an appeal"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["missing"], "no folder"),
        (["."], "no submissions"),
        ([__file__], "as a zip"),
        ([".", "-o", "marks.xlsx"], r".csv"),
        ([".", "--time-limit", "nan"], "--time-limit"),
        ([".", "-j", "0"], "--jobs"),
        ([".", "--lesson", "99"], "99"),
    ],
)
def test_bad_options_name_their_cause(capsys, options, cause):
    assert main(["grade", "--no-sandbox", *options]) == 1
    assert cause in capsys.readouterr().err
