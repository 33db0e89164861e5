"""Finding who handed in what. No kernel starts here."""

import io
import json
import unicodedata
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aisearch.exercises.grading.files import File, find_files
from aisearch.exercises.grading.lessons import all_lessons, lessons_of, set_lessons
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

    def collect(files, told=None):
        source = tmp_path / "class"
        if request.param == "zip":
            source.write_bytes(zipped(files))
        else:
            files = files if request.param == "folder" else {"AI-Homework-17.zip": zipped(files)}
            for name, content in files.items():
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).write_bytes(content)
        students = find_students(find_files(source), lambda file: file.cells or (), told)
        return [
            (s.name, s.id, sum(bool(file.cells) for file in s.files.values())) for s in students
        ]

    return collect


def test_moodle(handed_in):
    decomposed = unicodedata.normalize("NFD", "Nguyễn Văn An")
    files = {
        f"{decomposed}_11_assignsubmission_file/03_astar.ipynb": ASTAR,
        f"{decomposed}_11_assignsubmission_file/.ipynb_checkpoints/03-checkpoint.ipynb": ASTAR,
        "Nguyễn Văn An_11_assignsubmission_onlinetext/onlinetext.html": b"",
        "Nguyễn Văn An_12_assignsubmission_file_/bài tập (1).IPYNB": ASTAR,
        ".Em_16_assignsubmission_file/x.ipynb": ASTAR,
        "Bo_13_assignsubmission_file_work.zip": zipped(
            {"a/b/x.ipynb": ASTAR, "y.ipynb.txt": WEIGHTED, "__MACOSX/a/._x.ipynb": b"\0"}
        ),
        "Cy_14_assignsubmission_file/scan.pdf": b"",
        "Di_2020_15_assignsubmission_file/Bo_13_assignsubmission_file_x.ipynb": ASTAR,
    }
    assert handed_in(files) == [
        (".Em", "16", 1),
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
        ("an/draft.ipynb an/final.ipynb bo/hw3.ipynb bo/hw05.ipynb", {"an": 2, "bo": 2}),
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


PEOPLE = st.lists(
    st.sampled_from(
        [
            "An",
            "Bình",
            "Lê Thị Hà",
            "O'Neil Jo",
            "सुनीता",
            "สมศักดิ์",
            "தமிழ்",
            ".Dot",
            "team 3",
            "20210001",
        ]
    ),
    min_size=2,
    max_size=8,
)
OWN_NAMES = st.sampled_from(
    ["03_astar", "hw_3_1_astar", "AI_2025_3_astar", "Lab_3_20210001_An", "bài tập (1)", "a_7_777_b"]
)
WRAPPERS = st.sampled_from(
    ["", "submissions_2025_10_05/", "AI_2025_301_x/week_3/", "AI_2025_301_x.zip/"]
)


def owners(paths, told=None):
    """The student of each path. A notebook's only cell names its lesson."""
    files = [
        File(tuple(path.split("/")), (LESSONS["05" in path],) * (".py" not in path))
        for path in paths
    ]
    students = find_students(files, lambda file: file.cells, told)
    return {file.path: student for student in students for file in student.files.values()}


def named_by(system, name, number, upload, own):
    squeezed = name.lower().replace("team ", "team_").replace(" ", "").lstrip(".")
    return {
        "moodle": f"{name}_{number}_assignsubmission_file/{own}",
        "old moodle": f"{name}_{number}_assignsubmission_file_/{own}",
        "flat moodle": f"{name}_{number}_assignsubmission_file_{own}",
        "blind moodle": f"Participant_{number}_assignsubmission_file_{own}",
        "canvas": f"{squeezed}_{'LATE_' * (upload % 3 == 0)}{number}_{upload}_{own}",
        "blackboard": f"HW_3_{number}_attempt_2025-10-05-09-00-{upload % 60:02}_{own}",
    }[system]


SYSTEMS = ["moodle", "old moodle", "flat moodle", "blind moodle", "canvas", "blackboard"]


@pytest.mark.parametrize("system", SYSTEMS)
@settings(max_examples=40)
@given(PEOPLE, WRAPPERS, st.data())
def test_a_system_gives_every_student_one_row_with_their_id(system, people, wrapper, data):
    truth = {}
    for number, name in enumerate(people, 1041):
        for own in data.draw(st.sets(OWN_NAMES, min_size=1, max_size=2)):
            upload = 88_200 + len(truth)
            truth[wrapper + named_by(system, name, number, upload, own) + ".ipynb"] = str(number)
    is_doubtful = system == "canvas" and (2 * len(truth) >= 3 * len(people) or len({*people}) == 1)
    found = owners(truth, system if is_doubtful else None)
    assert {path: student.id for path, student in found.items()} == truth
    assert len({id(student) for student in found.values()}) == len(people)


LAYOUTS = [
    "{name}",
    "{name}_{lesson}",
    "Lab_3_{number}_{name}",
    "lab_3_{number}_{name}",
    "ai_2025_{number}_{name}",
    "{name}/{lesson}",
    "{name}/AI_2025_3_astar",
    "{name}/hw_12_345_astar",
    "{name}.zip/answers/{lesson}",
    "groupA/{name}",
    "groupB/{number}",
    "groupB/{name}/{lesson}",
]


@settings(max_examples=250)
@given(st.lists(st.sampled_from(LAYOUTS), min_size=1, max_size=3), WRAPPERS, st.data())
def test_two_people_never_share_a_row(layouts, wrapper, data):
    paths = []
    for number, name in enumerate(
        ["An", "binh", "Chi", "dũng", "Em"][: data.draw(st.integers(2, 5))]
    ):
        layout = data.draw(st.sampled_from(layouts))
        lesson = data.draw(st.sampled_from(LESSONS))
        path = layout.format(name=name, number=20210001 + number, lesson=lesson)
        paths.append(f"{wrapper}{path}.ipynb")
    try:
        found = owners(paths)
    except ValueError as question:
        assert "--names" in str(question)
        found = owners(paths, "groups")
    assert len({id(student) for student in found.values()}) == len(paths)


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("Lab_3_20210001_An Lab_3_20210002_Binh", ["Lab_3_20210001_An", "Lab_3_20210002_Binh"]),
        ("An/AI_2025_3_astar Binh/AI_2025_3_astar", ["An", "Binh"]),
        ("groupA/03_astar groupA/binh groupA/chi", ["03_astar", "binh", "chi"]),
        ("an_03_astar 03_astar_an", ["an_03_astar.ipynb", "03_astar_an.ipynb"]),
        ("20210001_1048_88218_a", ["20210001"]),
        ("team_3_1047_88217_a", ["team_3"]),
        ("an_11_assignsubmission_file_a_3_101_x an_11_assignsubmission_file_a_3_102_x", ["an"] * 2),
    ],
)
def test_names_that_only_look_alike(paths, expected):
    found = owners([f"{path}.ipynb" for path in paths.split()])
    assert sorted(student.name for student in found.values()) == sorted(expected)


def test_in_doubt_the_teacher_is_asked_and_obeyed():
    paths = ["A/03_astar.ipynb", "A/binh.ipynb", "A/chi.ipynb", "dung/03_astar.ipynb"]
    with pytest.raises(ValueError, match="Is A one student, or several"):
        owners(paths)
    assert {s.name for s in owners(paths, "folders").values()} == {"A", "dung"}
    assert {s.name for s in owners(paths, "groups").values()} == {
        "A/03_astar",
        "A/binh",
        "A/chi",
        "dung",
    }


@pytest.mark.parametrize("heads", ["lab_3 lab_3", "ai_101 ai_101 ai_102", "a_11 a_11 b_12 b_12"])
def test_a_course_and_section_are_not_taken_for_a_student_in_canvas(heads):
    paths = [f"{head}_{20210001 + n}_x.ipynb" for n, head in enumerate(heads.split())]
    with pytest.raises(ValueError, match=f"begin with {heads.split()[0]} one student's"):
        owners(paths)
    assert len({s.name for s in owners(paths, "folders").values()}) == len(paths)
    assert {f"{s.name}_{s.id}" for s in owners(paths, "canvas").values()} == {*heads.split()}


def test_files_keep_the_names_that_the_student_gave_them():
    paths = ["an_1041_900_x.ipynb", "an_1041_901_mine-1.py", "bo_1042_902_x.ipynb"]
    an = owners(paths)[paths[0]]
    assert list(an.files) == ["x.ipynb", "mine.py"]
    notebooks = {"an": "import a\nimport both", "bo": "import both"}
    files = [File((f"{name}.ipynb",), (code,)) for name, code in notebooks.items()]
    files += [File(("a.py",)), File(("both.py",))]
    found = find_students(files, lambda file: [])
    assert [list(student.files) for student in found] == [["an.ipynb", "a.py"], ["bo.ipynb"]]


@pytest.mark.parametrize(
    ("handed_in", "expected"),
    [("3 3 5", "3"), ("3 35", "3"), ("35 35 3 -", "35"), ("3 5", None), ("3 3 3 5 5", None)],
)
def test_the_class_says_what_was_set(handed_in, expected):
    votes = [set(each.strip("-")) for each in handed_in.split()]
    if expected is None:
        with pytest.raises(ValueError, match="--lesson"):
            set_lessons(votes)
    else:
        assert set(set_lessons(votes)) == set(expected)


def test_a_released_notebook_is_its_lesson_and_is_marked_out_of_what_it_was():
    released = json.loads((Path(__file__).parent / "inputs" / "answered_0.1.0.json").read_bytes())
    known, out_of = all_lessons(), []
    for lesson in known:
        if lesson.name in released:
            file = File(("Untitled.ipynb",), tuple(released[lesson.name]))
            assert lessons_of(file, known) == [lesson.name]
            assert lesson.as_handed_out([file]).exercises == lesson.asked_in(file)
            out_of.append(sum(exercise.points for exercise in lesson.asked_in(file)))
            today = File(("Untitled.ipynb",), tuple(lesson.cells))
            assert lessons_of(today, known) == [lesson.name]
            pruned = File(today.parts, tuple(cell for cell in today.cells if "_bugs" not in cell))
            assert lesson.asked_in(pruned) == lesson.exercises  # deleting an exercise gains nothing
            assert lesson.as_handed_out([file, today, today]).exercises == lesson.exercises
    assert out_of == [11, 8, 9, 11, 10, 11, 15]
