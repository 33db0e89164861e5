"""A student's copies of the lessons: where they are, and which may be brought up to date."""

import hashlib
import json
from pathlib import Path
from typing import Any

import aisearch.notebooks

LESSONS = sorted(Path(aisearch.notebooks.__file__).parent.glob("*.ipynb"))
COURSE = "aisearch-course"


def edition(notebook: Any) -> str:
    """A fingerprint of the cells' text. Jupyter adds an empty cell when the last one is run."""
    sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    return hashlib.sha256(json.dumps(list(filter(None, sources))).encode()).hexdigest()[:12]


def course_folder(here: Path) -> Path:
    """The course that `here` is in, or else the one that it holds or is to hold."""
    around = [here, *here.parents]
    named = [folder for folder in reversed(around) if folder.name == COURSE]
    if named or (here / COURSE).exists():
        return named[0] if named else here / COURSE
    for folder in around:
        copies = [folder / lesson.name for lesson in LESSONS]
        if copies != LESSONS and sum(copy.exists() for copy in copies) > len(copies) / 2:
            return folder
    return here / COURSE


def last_used(folder: Path) -> Path:
    """The notebook that the student saved last, or else the first lesson."""
    used = [path for path in folder.glob("*.ipynb") if _used(path)]
    return max(used, key=lambda path: path.stat().st_mtime, default=folder / LESSONS[0].name)


def copy_lessons(folder: Path, add: bool = True) -> None:
    """Bring each untouched lesson in `folder` up to date, and `add` those that are missing."""
    for lesson in LESSONS:
        copy = folder / lesson.name
        if not copy.exists():
            if add:
                _write(copy, lesson.read_bytes())
        elif _issued_as(notebook := _read(copy)) == _issued_as(_read(lesson)):
            continue
        elif untouched(notebook):
            _write(copy, lesson.read_bytes())
            print(f"Brought {copy.name} up to date.")
        else:
            print(f"Kept your {copy.name}. To get this release's too, rename yours.")


def _read(path: Path) -> Any:
    """The notebook, or {} if this is none that we issued or Jupyter wrote."""
    try:
        notebook = json.loads(path.read_bytes())
        edition(notebook), _issued_as(notebook)
    except (ValueError, LookupError, TypeError, AttributeError, OSError):
        return {}
    return notebook


def _issued_as(notebook: Any) -> str | None:
    return notebook.get("metadata", {}).get("aisearch", {}).get("edition")


def untouched(notebook: Any) -> bool:
    """Whether its cells read as they did when it was built."""
    return bool(notebook) and _issued_as(notebook) == edition(notebook)


def _used(path: Path) -> bool:
    """Edited, or saved with a kernel, which leaves the language's version in the notebook."""
    notebook = _read(path)
    ran = "version" in notebook.get("metadata", {}).get("language_info", {})
    return bool(notebook) and (ran or not untouched(notebook))


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all: half a notebook would be kept for ever, as a student's work."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
