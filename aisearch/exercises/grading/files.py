"""The files of a class, from folders and zips nested in any way. Nothing is unpacked to disk."""

import io
import json
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

MAX_NOTEBOOK_BYTES = 50_000_000
MAX_OTHER_BYTES = 20_000_000
MAX_BESIDE_BYTES = 50_000_000  # of one student's other files
MAX_ZIP_BYTES = 1_000_000_000  # of a zip inside a zip, which is held in memory
MAX_CODE = 300_000  # characters
MAX_CELLS = 2_000
MAX_ZIP_DEPTH = 4
MAX_FOLDERS = 30  # deeper ones in a zip count as one
MAX_INFLATION = 200  # unpacked size over packed size, through all the levels of a zip
UTF8_FLAG = 0x800

NOTEBOOK = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)  # browsers add these endings
UNUSED = re.compile(r"\.(pdf|docx?|pptx?|html|mp4|mov)$", re.IGNORECASE)  # by any notebook
HIDDEN = re.compile(r"\._|\.(?!.*_\d+_assignsubmission_)")  # a name in Moodle may begin with a dot
CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "Thumbs.db", "desktop.ini"}

Parts = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class File:
    """A notebook with its code cells, an unreadable file with the reason, or anything else."""

    parts: Parts  # a zip counts as a folder; a folder's own entry ends in ""
    cells: tuple[str, ...] | None = None
    fault: str = ""
    packed: bytes = b""  # a file that a notebook may need, compressed: a class has many
    metadata: Any = None

    @property
    def path(self) -> str:
        return "/".join(self.parts)


def contents(files: dict[str, File]) -> dict[str, bytes]:
    """A student's files other than notebooks, the smallest first, as far as there is room."""
    found, room = {}, MAX_BESIDE_BYTES
    for path, file in sorted(files.items(), key=lambda entry: len(entry[1].packed)):
        if file.packed and room > 0:
            found[path] = zlib.decompress(file.packed)
            room -= len(found[path])
    return found


def find_files(source: Path, leave_out: Collection[Path] = ()) -> list[File]:
    """Everything in a folder or zip, but for checkpoints and other clutter."""
    if source.is_dir():
        return list(_folder(source.resolve(), (), {path.resolve() for path in leave_out}))
    if not source.is_file():
        raise ValueError(f"There is no folder or zip called {source}.")
    if NOTEBOOK.search(source.name):
        return list(_on_disk(source, (_readable(os.fsencode(source.name)),)))
    try:
        with source.open("rb") as stream:
            return list(_archive(stream, (), source.stat().st_size * MAX_INFLATION, 1))
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
        raise ValueError(f"Cannot read {source} as a zip: {error}.") from None


def read_notebook(content: bytes) -> tuple[tuple[str, ...], Any]:
    """The source of each code cell, and the metadata. Outputs and tags are never looked at."""
    try:
        notebook = json.loads(content)
        cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        sources = tuple("".join(cell["source"]) for cell in cells)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError("it is damaged, or not a notebook") from None
    if len(sources) > MAX_CELLS or sum(map(len, sources)) > MAX_CODE:
        raise ValueError(f"it has over {MAX_CELLS:,} cells or {MAX_CODE:,} characters of code")
    return sources, notebook.get("metadata")


def _folder(folder: Path, parts: Parts, leave_out: set[Path]) -> Iterator[File]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield File((*parts, ""), fault=str(error.strerror))
        return
    if parts:
        yield File((*parts, ""))
    for path in paths:
        inner = (*parts, _readable(os.fsencode(path.name)))
        if path in leave_out or _is_clutter(inner):
            continue
        if path.is_symlink():  # it could lead to a classmate's work
            yield File(inner, fault="it is a link, and links are not followed")
        elif path.is_dir():
            yield from _folder(path, inner, leave_out)
        elif path.is_file():
            yield from _on_disk(path, inner)


def _on_disk(path: Path, parts: Parts) -> Iterator[File]:
    size = path.stat().st_size
    return _file(parts, lambda: path.open("rb"), size, size * MAX_INFLATION, 0)


def _archive(stream: IO[bytes], parts: Parts, allowance: float, depth: int) -> Iterator[File]:
    """A zip's members share its allowance of bytes, so that a bomb spoils only itself."""
    with zipfile.ZipFile(stream) as archive:
        packed = sum(member.compress_size for member in archive.infolist())
        for member in archive.infolist():
            # macOS and Canvas write UTF-8 without saying so, which zipfile reads as cp437.
            name = member.orig_filename.encode("utf-8" if member.flag_bits & UTF8_FLAG else "cp437")
            *folders, last = re.split(r"[/\\]", _readable(name))
            folders = [part for part in folders if part not in ("", ".", "..")]
            inner = (*parts, *folders[:MAX_FOLDERS], last)
            if not _is_clutter(inner):
                share = allowance * member.compress_size / max(packed, 1)
                opener = partial(_open_member, archive, member)
                yield from _file(inner, opener, member.file_size, share, depth)


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile puts no bound on what the other methods unpack.
        raise ValueError("it is packed in an unusual way; unpack it first")
    return archive.open(member)


def _file(
    parts: Parts, opener: Callable[[], IO[bytes]], size: int, allowance: float, depth: int
) -> Iterator[File]:
    is_zip = parts[-1].lower().endswith(".zip")
    is_notebook = NOTEBOOK.search(parts[-1])
    if not parts[-1] or UNUSED.search(parts[-1]):
        yield File(parts)
        return
    most = MAX_NOTEBOOK_BYTES if is_notebook else MAX_OTHER_BYTES
    try:
        if size > allowance or (is_zip and depth and size > MAX_ZIP_BYTES):
            raise ValueError("it unpacks to far too much")
        if not is_zip and size > most:
            raise ValueError(f"it is over {most // 10**6} MB")
        if is_zip and depth == MAX_ZIP_DEPTH:
            raise ValueError(f"zips are nested more than {MAX_ZIP_DEPTH} deep")
        with opener() as stream:
            if is_zip:
                yield File((*parts, ""))
                seekable = io.BytesIO(stream.read(size)) if depth else stream
                yield from _archive(seekable, parts, allowance, depth + 1)
            elif is_notebook:
                cells, metadata = read_notebook(stream.read(size))
                yield File(parts, cells, metadata=metadata)
            else:
                yield File(parts, packed=zlib.compress(stream.read(size), 1))
    except Exception as error:  # a damaged zip raises errors of many kinds
        yield File((*parts, "") if is_zip else parts, fault=str(error) or "it is damaged")


def _readable(name: bytes) -> str:
    """A name with its accents composed, as macOS leaves them apart."""
    return unicodedata.normalize("NFC", name.decode("utf-8", "backslashreplace"))


def _is_clutter(parts: Parts) -> bool:
    return any(part in CLUTTER or HIDDEN.match(part) for part in parts)
