"""The caches that are lent to every submission, so that none has to compile or build for itself."""

import hashlib
import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import aisearch
from aisearch.exercises.grading.job import COPIED_CACHES, Job
from aisearch.exercises.grading.sandbox import Unconfined
from aisearch.exercises.grading.supervising import Supervisor
from aisearch.heuristics.table_cache import SUFFIX, cached_tables

REHEARSAL_SECONDS = 300


def lent_paths(job: Job) -> list[Path]:
    """Tables go one by one, since the teacher may keep other things in their folder."""
    copied = [Path(job.caches, name) for name in COPIED_CACHES]
    return [*copied, *Path(job.tables).glob("*" + SUFFIX)]


def rehearse(name: str, job: Job) -> None:
    """Fill the caches by running the installed lesson, unless that has been done already."""
    record = Path(job.caches, f"{name}.txt")
    sources = sorted(Path(aisearch.__file__).parent.rglob("*.py"))
    state = sys.prefix, job.lesson, [path.stat().st_mtime_ns for path in sources]
    stamp = hashlib.sha256(repr(state).encode()).hexdigest()
    with suppress(OSError):
        if set(record.read_text(encoding="utf-8").split() or [""]) <= {stamp, *cached_tables()}:
            return
    try:
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text("", encoding="utf-8")
    except OSError:  # a read-only cache is lent as it is
        return
    print(f"Running {name} once, to fill the caches.", file=sys.stderr, flush=True)
    whole = replace(job, cells=job.lesson, lesson=(), seconds=REHEARSAL_SECONDS, rehearsal=True)
    with closing(Supervisor(Unconfined())) as supervisor:
        if not supervisor.grade(whole).fault:
            record.write_text("\n".join([stamp, *cached_tables()]), encoding="utf-8")
