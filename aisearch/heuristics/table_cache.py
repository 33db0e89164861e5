"""The table cache: big arrays are built once, kept on disk and memory-mapped.

A file is the array's bytes and then a checksum of its name and those bytes. It is written under
a lock and renamed into place, so a reader sees all of it or none.
"""

import os
import shutil
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import platformdirs
import psutil
from filelock import FileLock

SUFFIX = ".aisearch-table"
CHECKSUM_BYTES = 4
CHUNK_BYTES = 1 << 24  # files are handled in pieces, so that the stop button works
SMALL_BYTES = 1 << 23  # these are read whole: a mapping holds a file open, and few may be
MOST_OPENED = 32
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")

Stamp = tuple[int, int, int, int] | None
_opened: dict[Path, tuple[Stamp, np.ndarray]] = {}


class TableTooLargeError(ValueError):
    """A table would not fit in this computer's memory or on its disk."""


def cache_folder() -> Path:
    """Where tables are kept: `AISEARCH_CACHE` if that is set, else the user's cache folder."""
    chosen = os.environ.get("AISEARCH_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("aisearch", False)


def cached_tables() -> dict[str, int]:
    """The name of each table in the cache, and its size in bytes."""
    sizes = {}
    for path in sorted(cache_folder().glob("*" + SUFFIX)):
        with suppress(FileNotFoundError):  # another kernel has just cleared it
            sizes[path.stem] = path.stat().st_size
    return sizes


def clear_cache() -> int:
    """Delete the cached tables, and what killed builds have left. Return the bytes freed."""
    _opened.clear()
    freed = 0
    for path in [*cache_folder().glob("*" + SUFFIX), *cache_folder().glob(f"*{SUFFIX}-part")]:
        try:
            with _lock(path):
                size = path.stat().st_size
                path.unlink()
                freed += size
        except FileNotFoundError:
            continue
        except OSError as error:
            raise ValueError(f"Cannot delete {path}: {error.strerror}.") from None
    return freed


def cached_table(name: str, build: Callable[[], np.ndarray], size: int, memory: int) -> np.ndarray:
    """The read-only bytes called `name`: from the cache if it is intact there, else built.

    The table takes `size` bytes, and building it takes `memory` bytes.
    """
    path = _path(name)
    stamp = _stamp(path)
    opened = _opened.get(path)
    if opened is None or opened[0] != stamp:
        table = _read(path)
        if table is None:
            table = _build(path, build, size, memory)
            stamp = _stamp(path)
        opened = _opened[path] = stamp, table
        for oldest in list(_opened)[:-MOST_OPENED]:
            _opened.pop(oldest, None)
    return opened[1]


def _path(name: str) -> Path:
    return cache_folder() / (name + SUFFIX)


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"))


def _stamp(path: Path) -> Stamp:
    """Something that changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _chunks(data: np.ndarray) -> Iterator[memoryview]:
    return (data[start : start + CHUNK_BYTES].data for start in range(0, len(data), CHUNK_BYTES))


def _checksum(path: Path, data: np.ndarray) -> bytes:
    value = zlib.crc32(path.stem.encode())
    for chunk in _chunks(data):
        value = zlib.crc32(chunk, value)
    return value.to_bytes(CHECKSUM_BYTES, "little")


def _read(path: Path) -> np.ndarray | None:
    """The table's bytes, or None if its file is missing or damaged."""
    try:
        content = np.asarray(np.memmap(path, np.uint8, mode="r"))
    except (OSError, ValueError):  # an empty file cannot be mapped
        return None
    if len(content) <= SMALL_BYTES:
        content = content.copy()
        content.flags.writeable = False
    data, checksum = content[:-CHECKSUM_BYTES], content[-CHECKSUM_BYTES:]
    return data if _checksum(path, data) == checksum.tobytes() else None


def _write(path: Path, data: np.ndarray) -> None:
    part = path.with_suffix(SUFFIX + "-part")
    try:
        with part.open("wb") as file:
            file.writelines(_chunks(data))
            file.write(_checksum(path, data))
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def _build(path: Path, build: Callable[[], np.ndarray], size: int, memory: int) -> np.ndarray:
    """Build and store a table. If the cache cannot take it, it lives in memory alone."""
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(_lock(path))
        except OSError as error:
            return _unsaved(_in_memory(build, size, memory), path, error)
        if (table := _read(path)) is not None:  # another kernel built it while we waited
            return table
        free = shutil.disk_usage(path.parent).free
        if size > free and memory <= _free_memory():
            raise TableTooLargeError(
                f"This table takes {_amount(size)}, but the disk of {path.parent} has only "
                f"{_amount(free)} free. Make room, or set AISEARCH_CACHE to another folder."
            )
        data = _in_memory(build, size, memory)
        try:
            _write(path, data)
        except OSError as error:
            return _unsaved(data, path, error)
        del data  # or the table would be in memory twice
        table = _read(path)
        return _in_memory(build, size, memory) if table is None else table


def _in_memory(build: Callable[[], np.ndarray], size: int, memory: int) -> np.ndarray:
    with suppress(MemoryError):
        if memory <= _free_memory():
            data = build().ravel().view(np.uint8)
            data.flags.writeable = False
            return data
    raise TableTooLargeError(
        f"This table takes {_amount(size)}, and {_amount(memory)} of memory to build: "
        "more than is free. Choose a smaller one."
    )


def _unsaved(data: np.ndarray, path: Path, error: OSError) -> np.ndarray:
    warnings.warn(
        f"Cannot write to the table cache {path.parent} ({error.strerror}), so this table will be "
        "built again next time. Set AISEARCH_CACHE to a folder that you can write to.",
        stacklevel=2,
    )
    return data


def _free_memory() -> int:
    free = psutil.virtual_memory().available
    for limit in CONTAINER_LIMITS:  # on a JupyterHub, far less than the machine has
        with suppress(OSError, ValueError):
            allowed, used = int(Path(limit).read_text()), psutil.Process().memory_info()
            free = min(free, allowed - used.rss + used.shared)  # mapped tables make way
    return free


def _amount(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"
