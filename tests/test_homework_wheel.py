"""The path of docs/teaching.md, with a wheel that is installed outside the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from homeworks import answered, read

ROOT = Path(__file__).parents[1]
WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (grade)
Participant 71,Lê Thị Hà,Submitted,,100.00,Yes,-
Participant 72,An Tran,Submitted,,100.00,Yes,-
Participant 73,Binh Vo,No submission,,100.00,Yes,-
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=500)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder):
    """A new environment with the wheel in it, which borrows this one's other packages."""
    source, ignore = folder / "source", shutil.ignore_patterns("__pycache__")
    for name in ("aisearch", "data", "notebooks"):
        shutil.copytree(ROOT / name, source / name, ignore=ignore)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    run(sys.executable, "-c", "from setuptools.build_meta import *; build_wheel('..')", cwd=source)
    shutil.rmtree(source)
    venv.create(folder / "env", symlinks=True)
    python, wheel = folder / "env/bin/python", next(folder.glob("*.whl"))
    options = ["--offline", "--no-deps", "--no-cache", "--compile-bytecode", f"--python={python}"]
    run(sys.executable, "-m", "uv", "pip", "install", *options, wheel, cwd=folder)
    [packages] = folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run(python, "-c", "import aisearch; print(aisearch.__file__)", cwd=folder)
    assert where.startswith(str(packages))
    return folder / "env/bin/aisearch"


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs the sandbox")
def test_from_a_new_homework_to_marks_in_moodle(tmp_path):
    aisearch, desk = install(tmp_path), tmp_path / "desk"
    desk.mkdir()
    (desk / "class.csv").write_text("name,id\nLê Thị Hà,1\nAn Tran,2\nBinh Vo,3\n", "utf-8")
    (desk / "worksheet.csv").write_text(WORKSHEET, "utf-8")
    run(aisearch, "homework", "new", "hw1", cwd=desk)
    (desk / "hw1/secret.txt").write_text("the same in every run")
    run(aisearch, "homework", "release", "hw1", "--roster", "class.csv", cwd=desk)

    work = answered(desk / "hw1/handout/Lê Thị Hà_1/homework.ipynb", desk / "hw1/homework.ipynb")
    with zipfile.ZipFile(desk / "submissions.zip", "w") as download:
        for who in ("Lê Thị Hà_71", "An Tran_72"):
            download.writestr(f"{who}_assignsubmission_file/homework.ipynb", work)
    options = ["--homework", "hw1", "--roster", "worksheet.csv", "-o", "grades.csv", "-j", "1"]
    run(aisearch, "grade", "submissions.zip", *options, cwd=desk)

    an, binh, ha = read(desk / "grades.csv")
    assert (ha["total"], ha["out_of"], binh["total"]) == ("10", "10", "0")
    assert (an["my_astar"], an["my_h"]) == ("4", "4") and float(an["astar_order"]) <= 1
    assert "issued to Lê Thị Hà" in an["notes"] and "issued to" not in ha["notes"]
    assert "An Tran" in ha["notes"] and binh["notes"]
    grades = [float(row["Grade"]) for row in read(desk / "grades-moodle.csv")]
    assert grades == [100, pytest.approx(10 * float(an["total"])), 0]
    with zipfile.ZipFile(desk / "grades-feedback.zip") as feedback:
        page = feedback.read("Participant_71_assignsubmission_file_/feedback.html").decode()
    assert "Lê Thị Hà" in page
