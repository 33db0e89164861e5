"""Each student notebook from top to bottom: with empty caches of tables and code, then again."""

import os
import subprocess
import sys
import tempfile
from time import perf_counter

import nbformat
from nbclient import NotebookClient

from aisearch.course.copies import LESSONS

PEAK = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"  # Linux: KiB


def run(lesson, folder):
    """Seconds, the kernel's start included, and the kernel's peak megabytes."""
    notebook = nbformat.read(lesson, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
    environment = os.environ | {"AISEARCH_CACHE": folder, "NUMBA_CACHE_DIR": folder}
    started = perf_counter()
    NotebookClient(notebook).execute(cwd=folder, env=environment, stderr=subprocess.DEVNULL)
    return perf_counter() - started, int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6


def main():
    print("| Lesson | First run | Next run | Memory | Stored |\n|---|---|---|---|---|")
    for lesson in LESSONS:
        if lesson.name.startswith(tuple(sys.argv[1:]) or ""):
            with tempfile.TemporaryDirectory() as folder:
                (cold, memory), (warm, _) = run(lesson, folder), run(lesson, folder)
            size = lesson.stat().st_size / 1000
            print(
                f"| {lesson.stem} | {cold:.1f} s | {warm:.1f} s | {memory:.0f} MB | {size:.0f} kB |"
            )


if __name__ == "__main__":
    main()
