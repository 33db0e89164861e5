"""The README's commands need no compiler and no particular shell."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def resolve(*arguments, requirements=None):
    """With the index that uv is set up to use."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "--no-python-downloads", "--quiet"]
    return subprocess.run(
        [*command, "--no-header", "--no-annotate", *arguments],
        input=requirements,
        cwd=ROOT,
        env=os.environ | {"UV_HTTP_RETRIES": "1"},
        capture_output=True,
        encoding="utf-8",
    )


@pytest.fixture(scope="module")
def chosen():
    """The versions that `uv run` picks: the newest, whether or not they have wheels."""
    everything = ["pyproject.toml", "--extra=lab", "--group=dev"]
    done = resolve(*everything, "--universal", "--python-version=3.11")
    if done.returncode and resolve("-", "--no-deps", requirements="networkx==3.0").returncode:
        pytest.skip("no package index can be reached")
    assert done.returncode == 0, done.stderr
    assert "jupyterlab==" in done.stdout
    return done.stdout


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize(
    "platform", ["x86_64-pc-windows-msvc", "x86_64-apple-darwin", "aarch64-apple-darwin"]
)
def test_every_dependency_has_a_wheel(chosen, platform, python):
    target = [f"--python-platform={platform}", f"--python-version={python}"]
    done = resolve("-", "--only-binary=:all:", *target, requirements=chosen)
    assert done.returncode == 0, done.stderr


def test_the_old_versions_for_intel_macs_hold_nobody_else_back(chosen):
    target = ["--python-platform=aarch64-apple-darwin", "--python-version=3.14"]
    done = resolve("-", "--only-binary=:all:", *target, requirements=chosen)
    assert done.returncode == 0, done.stderr


def test_the_start_command_is_lean_and_suits_powershell_5():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert "&&" not in readme
    assert "uv run --no-dev --extra lab aisearch lab" in readme
