import os
import socket
import subprocess
import sys
import time
from urllib.request import urlopen

import nbformat
import pytest

from aisearch.cli import LESSONS, main


def test_lab_copies_the_lessons_and_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "my course"
    assert main(["lab", str(folder), "--copy-only"]) == 0
    copies = sorted(folder.iterdir())
    assert [path.name for path in copies] == sorted(path.name for path in LESSONS.glob("*.ipynb"))
    assert len(copies) == 7

    from_older_release = nbformat.read(copies[0], as_version=4)
    from_older_release.metadata["aisearch"]["edition"] = "older"
    from_older_release.cells[1].source = "my_answer = 42"
    nbformat.write(from_older_release, copies[0])
    copies[1].write_text("not even JSON")
    copies[2].unlink()
    before = [path.read_bytes() for path in copies[:2]]

    assert main(["lab", str(folder), "--copy-only"]) == 0
    assert [path.read_bytes() for path in copies[:2]] == before
    assert copies[2].exists()
    assert f"Kept your {copies[0].name}" in capsys.readouterr().out


def test_lab_on_a_file_is_a_short_error(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["lab", str(tmp_path / "file"), "--copy-only"]) == 1
    assert capsys.readouterr().err.count("\n") == 1


def test_lab_serves_the_folder(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--port", str(port), "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command = [sys.executable, "-m", "aisearch", "lab", *options]
    environment = os.environ | {"JUPYTER_TOKEN": "test", "JUPYTER_RUNTIME_DIR": str(tmp_path)}
    server = subprocess.Popen(command, cwd=tmp_path, env=environment)
    try:
        for _ in range(300):
            try:
                with urlopen(f"http://127.0.0.1:{port}/api/contents?token=test") as listing:
                    assert b"03_astar.ipynb" in listing.read()
                    return
            except OSError:
                time.sleep(0.2)
        pytest.fail("JupyterLab did not start")
    finally:
        server.terminate()
        server.wait()


def test_cache_lists_and_clears(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("AISEARCH_CACHE", str(tmp_path))
    build = "import aisearch as a; a.additive_pdb(a.examples.korf100()[0], '5-5-5')"
    subprocess.run([sys.executable, "-c", build], check=True)
    assert main(["cache"]) == 0
    assert " MB " in capsys.readouterr().out
    assert main(["cache", "--clear"]) == 0
    assert "\n0 tables" in capsys.readouterr().out


def test_a_name_that_the_console_cannot_show(tmp_path):
    command = [sys.executable, "-m", "aisearch", "lab", "--copy-only", "Bài giảng"]
    subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, check=True
    )
    assert (tmp_path / "Bài giảng" / "03_astar.ipynb").exists()


def test_no_command_shows_the_help(capsys):
    assert main([]) == 0
    assert "grade" in capsys.readouterr().out
