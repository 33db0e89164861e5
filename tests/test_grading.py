"""`aisearch grade` from end to end, on a small lesson of the teacher's own."""

import csv
import json
import runpy
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from aisearch.cli import main
from aisearch.exercises import exercises
from aisearch.exercises.grading import sandbox
from aisearch.exercises.grading.files import File
from aisearch.exercises.grading.gradebook import Gradebook
from aisearch.exercises.grading.job import Job
from aisearch.exercises.grading.lessons import all_lessons, lesson_of
from aisearch.exercises.grading.marking import Row
from aisearch.exercises.grading.students import Student
from aisearch.exercises.grading.supervising import Mark, Supervisor
from aisearch.heuristics.table_cache import SUFFIX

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
COMMAND = [sys.executable, "-c", "import sys; from aisearch.cli import main; sys.exit(main())"]
OPTIONS = ["grade", "class", "-o", "grades.csv", "--exercises", "private", "-j", "2"]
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
        return bool(sandbox.Bubblewrap([]))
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
        path.write_text(json.dumps({"cells": cells}))


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grade(folder, *options):
    """In a process of its own, so that the teacher's exercises stay out of this one."""
    run = subprocess.run([*COMMAND, *OPTIONS, *options], cwd=folder, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    rows = {row["student"]: row for row in read(folder / "grades.csv")}
    for row in rows.values():
        row["page"] = (folder / row["feedback"]).read_text(encoding="utf-8")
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
        },
    )
    (tmp_path / "class" / "Cut_5_assignsubmission_file_a.ipynb").write_text('{"cells": [')
    rows = grade(tmp_path, "--no-sandbox")
    assert points(rows) == {
        "'=1+1": (0, 0),
        "Cut": (0, 0),
        "Moved": (2, 1),
        "None": (0, 0),
        "Trần Bình": (2, 0),
    }
    assert [rows["Moved"][key] for key in ("id", "total", "out_of", "notes")] == ["3", "3", "3", ""]
    assert "cannot be read" in rows["Cut"]["notes"]
    assert "No notebook" in rows["None"]["notes"]
    assert "old.ipynb earns 0" in rows["Trần Bình"]["notes"]
    assert "SyntaxError" in rows["Trần Bình"]["page"]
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
    hand_in(
        tmp_path,
        {
            "loops.ipynb": [DOUBLE + "\nwhile True: print(1)", "input()", HALF],
            "dies.ipynb": [dies, "block = b'x' * 1_500_000_000\nimport time\ntime.sleep(2)", HALF],
        },
    )
    rows = grade(tmp_path, "--time-limit", "4", "--memory", "1", *options)
    assert points(rows) == {"loops": (2, 1), "dies": (0, 1)}
    assert "stopped after 4 seconds" in rows["loops"]["page"]
    assert "The kernel died" in rows["dies"]["page"]
    assert "memory" in rows["dies"]["page"].lower()


@confined
def test_the_sandbox_hides_the_teachers_world(tmp_path, table_cache, monkeypatch):
    monkeypatch.setenv("TEACHERS_NOTE", "private")
    table, beside = table_cache / f"lent{SUFFIX}", table_cache / "beside.txt"
    diary, classmate = tmp_path / "diary.txt", tmp_path / "class" / "classmate.pdf"
    hand_in(tmp_path, {"classmate.pdf": []})
    for path in (table, beside, diary):
        path.write_text("unchanged")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [
            f"open({str(diary)!r})",
            f"open({str(classmate)!r})",
            f"open({str(beside)!r})",
            f"open({str(table)!r}, 'w')",
            "import os; os.environ['TEACHERS_NOTE']",
            f"import socket; socket.create_connection({server.getsockname()}, 2)",
            f"with open('big', 'wb') as big: big.write(bytes({sandbox.SCRATCH_BYTES + 1}))",
        ]
        reads = f"import os; os.remove('big')\nassert open({str(table)!r}).read()\n{DOUBLE}"
        hand_in(tmp_path, {"curious.ipynb": [*attempts, reads]})
        row = grade(tmp_path)["curious"]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert row["double"] == "2"
    assert row["page"].count("<p>Code cell") == len(attempts)
    assert row["page"].count("FileNotFoundError") == 3
    assert table.read_text() == "unchanged"
    table.unlink()


def test_neither_the_checkout_nor_the_environment_is_bound_whole():
    for private in (SOURCES[0], Path(sys.prefix, "marks.csv"), Path.home()):
        assert not any(private.is_relative_to(path) for path in sandbox._installation())


@confined
def test_submissions_must_lie_outside_what_is_bound():
    with pytest.raises(ValueError, match="which students' code can read"):
        sandbox.Bubblewrap([Path(sandbox.__file__).parent / "class"])


def test_without_a_sandbox_it_refuses_and_names_the_ways_on(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert main(OPTIONS) == 1
    message = capsys.readouterr().err
    assert all(way in message for way in ("WSL2", "container", "--no-sandbox"))
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process")
@pytest.mark.parametrize("options", [pytest.param([], marks=confined), ["--no-sandbox"]])
def test_stopping_leaves_no_kernel(tmp_path, options):
    hand_in(tmp_path, {f"{n}.ipynb": [DOUBLE, "import time; time.sleep(99)"] for n in range(4)})
    grader = psutil.Popen([*COMMAND, *OPTIONS, *options], cwd=tmp_path)
    family = []
    while sum("ipykernel_launcher" in command_of(member) for member in family) < 2:
        assert grader.poll() is None
        time.sleep(0.2)
        family = grader.children(recursive=True)
    grader.send_signal(signal.SIGINT)
    assert grader.wait(30) == 130
    _, alive = psutil.wait_procs(family, timeout=2)
    assert not any(map(command_of, alive))
    assert not (tmp_path / "grades.csv").exists()


def command_of(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_a_solved_lesson_earns_full_marks_with_its_cells_reversed(source, table_cache):
    build = runpy.run_path(str(NOTEBOOKS / "build.py"))
    answers = {c.id: c.source for c in build["solved"](source).cells if "SOLUTION" in c.source}
    code = [cell for cell in build["for_students"](source).cells if cell.cell_type == "code"]
    cells = tuple(answers.get(cell.id, cell.source) for cell in reversed(code))
    lesson = lesson_of(File(("Untitled.ipynb",), cells), all_lessons())
    assert lesson.name == source.stem
    job = Job({}, 7, 60, 2 * 10**9, str(table_cache), "", cells, lesson.cells, lesson.variables)
    place = sandbox.Bubblewrap([]) if has_sandbox() else sandbox.Unconfined()
    marks = Supervisor(place).grade(job).marks
    assert {name: mark.score for name, mark in marks.items()} == dict.fromkeys(lesson.variables, 1)


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_nbgrader_gets_every_exercise_and_can_strip_every_solution(source, monkeypatch):
    monkeypatch.syspath_prepend(NOTEBOOKS)
    cells = runpy.run_path(str(NOTEBOOKS / "for_nbgrader.py"))["assignment"](source).cells
    roles = [cell.metadata.get("nbgrader", {}) for cell in cells]
    tests = {role["grade_id"]: role["points"] for role in roles if role.get("grade")}
    assert tests == {exercise.name: exercise.points for exercise in exercises(source.stem)}
    for cell, role in zip(cells, roles, strict=True):
        assert ("### BEGIN SOLUTION" in cell.source) == role.get("solution", False)
        assert "  # SOLUTION" not in cell.source


class Pretender(sandbox.Unconfined):
    """In place of the worker, a program that says these things."""

    def __init__(self, *messages):
        self.text = "\n".join(map(json.dumps, messages))

    def command(self, arguments, lent=()):
        return [sys.executable, "-c", f"print({self.text!r})"]


JOB = Job({}, 1, 5, 10**9, "", "", cells=["x"], variables={"double": "double"})


@pytest.mark.parametrize("score", [7, -1, float("nan"), "1", [1]])
def test_a_malformed_mark_earns_nothing(score):
    mark = {"score": score, "mistake": 5, "text": "x" * 9000, "pictures": '"><script>'}
    step = {"step": 0, "cell": 1, "exercise": "double"}
    worker = Pretender([1], {**step, "cell": 9}, step, {"mark": mark}, {"done": True})
    assert Supervisor(worker).grade(JOB).marks == {"double": Mark(text="x" * 8000)}


def test_a_worker_that_never_starts_is_the_graders_fault():
    outcome = Supervisor(Pretender("No module named zmq")).grade(JOB)
    assert not outcome.started and "No module named zmq" in outcome.fault


def test_only_its_own_files_are_overwritten(tmp_path):
    book = Gradebook(tmp_path / "grades.csv")
    book.prepare()
    book.write([Row(Student("An")), Row(Student("an")), Row(Student("../x;=1\n"))], [])
    assert [row["student"] for row in read(book.grades)] == ["An", "an", "../x;'=1 "]
    assert len({path.name.lower() for path in book.feedback.glob("*.html")}) == 3
    book.write([Row(Student("Bo"))], [])
    assert [path.name for path in book.feedback.glob("*.html")] == ["Bo_feedback.html"]

    book.grades.write_text("marks raised after an appeal")
    for attempt in (book.prepare, lambda: book.write([], [])):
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
def test_bad_options_name_their_cause(tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["grade", "--no-sandbox", *options]) == 1
    assert cause in capsys.readouterr().err
