"""Finding who handed in what, and choosing the code to run. No kernel starts here."""

import io
import json
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aisearch.exercises.grading.files import find_files
from aisearch.exercises.grading.planning import plan
from aisearch.exercises.grading.students import find_students

LESSONS = ["03_astar", "05_weighted_astar"]


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source} for source in sources]
    return json.dumps({"cells": cells}).encode()


ASTAR, WEIGHTED = map(notebook, LESSONS)


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.fixture(params=["folder", "zip", "zip in a folder"])
def handed_in(request, tmp_path):
    """Each student's name and id, with the number of their readable notebooks."""

    def collect(files):
        source = tmp_path / "class"
        if request.param == "zip":
            source.write_bytes(zipped(files))
        else:
            files = files if request.param == "folder" else {"AI-Homework-17.zip": zipped(files)}
            for name, content in files.items():
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).write_bytes(content)
        students = find_students(find_files(source), LESSONS, lambda file: file.cells[0])
        return [(s.name, s.id, sum(bool(file.cells) for file in s.files)) for s in students]

    return collect


def test_moodle(handed_in):
    decomposed = unicodedata.normalize("NFD", "Nguyễn Văn An")
    files = {
        f"{decomposed}_11_assignsubmission_file/03_astar.ipynb": ASTAR,
        f"{decomposed}_11_assignsubmission_file/.ipynb_checkpoints/03-checkpoint.ipynb": ASTAR,
        "Nguyễn Văn An_11_assignsubmission_onlinetext/onlinetext.html": b"",
        "Nguyễn Văn An_12_assignsubmission_file_/bài tập (1).IPYNB": ASTAR,
        "Bo_13_assignsubmission_file_work.zip": zipped(
            {"a/b/x.ipynb": ASTAR, "y.ipynb.txt": WEIGHTED, "__MACOSX/a/._x.ipynb": b"\0"}
        ),
        "Cy_14_assignsubmission_file/scan.pdf": b"",
        "Di_2020_15_assignsubmission_file/Bo_13_assignsubmission_file_x.ipynb": ASTAR,
    }
    assert handed_in(files) == [
        ("Bo", "13", 2),
        ("Cy", "14", 0),
        ("Di_2020", "15", 1),
        ("Nguyễn Văn An", "11", 1),
        ("Nguyễn Văn An", "12", 1),
    ]


def test_canvas(handed_in):
    files = {
        "trầnbình_21_9001_03_astar.ipynb": ASTAR,
        "trầnbình_LATE_21_9107_03_astar-1.ipynb": ASTAR,
        "lee_22_9002_1_2_work.zip": zipped({"trầnbình_21_9500_x.ipynb": ASTAR}),
        "kim_23_text.html": b"",
        "anon_x7Kp2_9003_03_astar.ipynb": ASTAR,
        "LATE_anon_b2Zq9_9004_03_astar.ipynb": ASTAR,
    }
    assert handed_in(files) == [
        ("anon_b2Zq9", "anon_b2Zq9", 1),
        ("anon_x7Kp2", "anon_x7Kp2", 1),
        ("kim", "23", 0),
        ("lee", "22", 1),
        ("trầnbình", "21", 2),
    ]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("an.ipynb bo.ipynb cy.pdf README.md", {"an": 1, "bo": 1, "cy": 0}),
        ("an/03_astar.ipynb an/old/03_astar.ipynb bo/deep/er/x.ipynb", {"an": 2, "bo": 1}),
        ("an/hw.ipynb an/hw-Copy1.ipynb bo/notes.txt", {"an": 2, "bo": 0}),
        ("all/an/03_astar.ipynb all/bo/03_astar.ipynb", {"an": 1, "bo": 1}),
        ("all/an.ipynb all/bo_05.ipynb", {"an": 1, "bo_05": 1}),
        ("A/a.ipynb A/b.ipynb B/a/x.ipynb B/c/x.ipynb", {"A/a": 1, "A/b": 1, "B/a": 1, "B/c": 1}),
        ("an_03_astar.ipynb 05_weighted_astar-an.ipynb bo_03_astar.ipynb", {"an": 2, "bo": 1}),
        ("03_astar.ipynb 03_astar(1).ipynb", {"03_astar": 1, "03_astar(1)": 1}),
        ("s-1.ipynb s-2.ipynb", {"s-1": 1, "s-2": 1}),
        ("hw_1_2_an.ipynb hw_1_2_bo.ipynb", {"hw_1_2_an": 1, "hw_1_2_bo": 1}),
        ("an/03_astar.ipynb an/05_weighted_astar.ipynb", {"an": 2}),
    ],
)  # fmt: skip
def test_plain_folders(handed_in, names, expected):
    files = {name: WEIGHTED if "05" in name else ASTAR for name in names.split()}
    assert {name: count for name, _, count in handed_in(files)} == expected


def test_utf8_names_in_a_zip_that_does_not_say_so(tmp_path):
    name = "Lê Thị Hà".encode()
    content = zipped({"?" * len(name) + ".ipynb": ASTAR}).replace(b"?" * len(name), name)
    (tmp_path / "class.zip").write_bytes(content)
    assert [file.path for file in find_files(tmp_path / "class.zip")] == ["Lê Thị Hà.ipynb"]


def test_an_unreadable_file_spoils_only_itself(tmp_path):
    nested = ASTAR
    for level in range(6):
        nested = zipped({"x.zip" if level else "x.ipynb": nested})
    bad = {
        "cut.ipynb": ASTAR[:20],
        "empty.ipynb": b"",
        "list.ipynb": b'{"cells": [1]}',
        "deep.ipynb": b"[" * 5_000,
        "long.ipynb": notebook(*map(str, range(3_000))),
        "broken.zip": zipped({"x.ipynb": ASTAR})[:-30],
        "bomb.zip": zipped({"x.ipynb": ASTAR + b" " * 20_000_000}),
        "nested.zip": nested,
    }
    (tmp_path / "class.zip").write_bytes(zipped({**bad, "../good.ipynb": b"\xef\xbb\xbf" + ASTAR}))
    files = find_files(tmp_path / "class.zip")
    assert {file.parts[0] for file in files if file.fault} == set(bad)
    assert [file.path for file in files if file.cells] == ["good.ipynb"]


@given(st.integers(0, 150), st.binary(min_size=1, max_size=4))
def test_a_damaged_zip_is_reported_or_refused(tmp_path_factory, place, noise):
    content = bytearray(zipped({"é.ipynb": ASTAR}))
    content[place : place + len(noise)] = noise
    path = tmp_path_factory.getbasetemp() / "damaged.zip"
    path.write_bytes(content)
    try:
        assert all(file.cells in (None, ("03_astar",)) for file in find_files(path))
    except ValueError as refusal:
        assert "damaged.zip" in str(refusal)


IMPORTS = "from math import pi, tau\nimport random"
DEMO = "deck = [3, 1]\ndeck.append(2)\nrandom.shuffle(deck)\nslow = 10**10**10\nsorted(deck)"
BLANK = "def answer(slow):\n    raise NotImplementedError"
CHECK = 'check("task", answer)'
HANDOUT = [IMPORTS, DEMO, BLANK, CHECK]
SOLVED = "def answer(slow):\n    return sum(deck) * pi + slow"
NEEDED = [
    "from math import pi\nimport random",
    "deck = [3, 1]\ndeck.append(2)\nrandom.shuffle(deck)",
]


def steps(*cells):
    return [step.exercise or step.source for step in plan(cells, HANDOUT, {"task": "answer"})]


def test_only_the_statements_that_an_answer_uses_are_kept():
    assert steps(IMPORTS, DEMO.replace("\n", " \r\n"), SOLVED, CHECK) == [*NEEDED, SOLVED, "task"]
    assert steps(*HANDOUT) == [BLANK, "task"]


def test_deleted_cells_are_supplied_but_not_the_answer():
    assert steps(SOLVED) == ["\n".join(NEEDED), SOLVED, "task"]
    assert steps(IMPORTS) == ["task"]


def test_a_blank_left_behind_does_not_undo_the_answer():
    assert steps(IMPORTS, DEMO, SOLVED, BLANK, CHECK) == [*NEEDED, SOLVED, "task"]


def test_an_answer_is_checked_again_if_a_later_cell_bears_on_it():
    first, helper, other = "answer = lambda: helper()", "helper = int", "other = 1"
    assert steps(first, CHECK, helper, other) == [first, "task", helper, "task", other]


def test_without_a_check_cell_an_answer_is_checked_at_the_end_too():
    hidden = "def fill():\n    global answer\n    answer = 1"
    assert steps(hidden, "fill()") == [hidden, "fill()", "task"]
    assert steps("answer = []", "fill()") == ["answer = []", "task", "fill()", "task"]


def test_magics_hide_no_names():
    timed = "%%time\nfor _ in range(2):\n    !echo\nanswer = pi"
    assert steps(IMPORTS, timed) == ["from math import pi", timed, "task"]


@given(st.lists(st.text() | st.sampled_from([*HANDOUT, SOLVED, "(" * 500, "return"]), max_size=6))
def test_any_notebook_has_a_plan_that_runs_the_students_cells(cells):
    found = steps(*cells)
    assert "task" in found
    assert all(cell in found for cell in cells if cell.strip() and cell not in HANDOUT)
