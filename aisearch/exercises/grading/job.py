"""What the supervisor hands to the worker in the sandbox, as JSON, and what may come back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

# Caches that a kernel must be able to write, so each gets a copy: folder, and its variable.
COPIED_CACHES = {"numba": "NUMBA_CACHE_DIR", "matplotlib": "MPLCONFIGDIR"}
MAX_TEXT = 8_000  # characters of feedback on one exercise
MAX_PICTURES = 400_000  # characters of base64 for one exercise
UNATTEMPTED = "not attempted"
PICTURE = re.compile(r"data:image/(?:png|svg\+xml);base64,[A-Za-z0-9+/=]+")


@dataclass(frozen=True)
class Job:
    private: dict[str, str]  # the teacher's own exercises: file name, and source
    seed: int
    seconds: float  # for one cell
    memory: int  # bytes
    tables: str  # the folder of the table cache
    caches: str  # the folder of the copied caches
    cells: Sequence[str] = ()  # the student's code cells
    lesson: Sequence[str] = ()  # the code cells that were handed out
    variables: dict[str, str] = field(default_factory=dict)  # the name of each exercise's answer
    rehearsal: bool = False  # trusted code, which fills the caches
    confined: bool = False
    lost: Sequence[int] = ()  # steps that killed the kernel in an earlier attempt
    passed: Sequence[str] = ()  # exercises with full marks in an earlier attempt

    def limit(self, exercise: str) -> float:
        """The seconds for a step. A check gets longer, so that its own limits speak first."""
        return self.seconds * (2 if exercise else 1)

    def overdue(self, exercise: str) -> str:
        return f"It was stopped after {self.limit(exercise):g} seconds."


def pictures(text: str) -> tuple[str, ...]:
    """The drawings in `text`, as data URLs: a feedback page takes no HTML from a kernel."""
    found = tuple(PICTURE.findall(text))
    return found if sum(map(len, found)) <= MAX_PICTURES else ()
