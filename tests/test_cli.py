import os
import subprocess
import sys

from aisearch.cli import main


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
