"""Opening a user's file, and saying where it is wrong."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aisearch.support.wording import brief

FilePath = str | os.PathLike[str]

MAX_BYTES = 250_000_000
NOT_TEXT = "this is not UTF-8 text. Save it as UTF-8 text, or a table as 'CSV UTF-8' or .xlsx."


class FileError(ValueError):
    """A file that cannot be read, or that could mean two things."""


def fault(line: int | None, message: str) -> FileError:
    return FileError(f"line {line}: {message}" if line else message)


def check_size(size: int, limit: int, things: str) -> None:
    if size > limit:
        raise FileError(f"{size:,} {things} is over the limit of {limit:,}. Use a part of it.")


@contextmanager
def reading(path: FilePath, max_bytes: int = MAX_BYTES) -> Iterator[Path]:
    """Check that `path` is a file of a size we take, and put its name on every error."""
    if not isinstance(path, str | os.PathLike):
        raise FileError(f"Expected the path of a file, not {brief(path)}.")
    file = Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's own fails on "~$book.xlsx")
    name = file.name[:100]
    try:
        if not file.is_file():
            raise FileError(f"there is no such file in {file.absolute().parent}.")
        check_size(file.stat().st_size, max_bytes, "bytes")
        yield file
    except UnicodeDecodeError:
        raise FileError(f"{name}: {NOT_TEXT}") from None
    except OSError as error:
        raise FileError(f"{name}: {error.strerror or error}.") from None
    except FileError as error:
        joint = ", " if str(error).startswith("line ") else ": "
        raise FileError(f"{name}{joint}{error}") from None


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Libraries warn of what we do not read, and raise whatever they meet in a malformed file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (FileError, UnicodeError):
        raise
    except Exception as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        raise FileError(f"this cannot be read as {kind} ({cause[:150]}).") from error


def lines_of(file: Path) -> Iterator[str]:
    with file.open(encoding="utf-8-sig") as stream:
        for line in stream:
            if "\0" in line:
                raise FileError(NOT_TEXT)
            yield line.rstrip("\n")
