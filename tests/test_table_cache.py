"""The table cache under damage, crowds, kills and lack of room."""

import errno
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from aisearch import astar, branch_and_bound, ida_star, max_of
from aisearch.domains.tiles import SlidingPuzzle
from aisearch.heuristics import table_cache as cache
from aisearch.heuristics.pattern_databases import pattern_db
from aisearch.heuristics.table_cache import (
    TableTooLargeError,
    cached_table,
    cached_tables,
    clear_cache,
)

CONTENT = (np.arange(200_000) % 251).astype(np.uint8)

# Another kernel. It says when it builds, and with "hang" it never finishes writing.
OTHER = """
import sys, time, numpy as np
from aisearch.heuristics import table_cache as cache

def build():
    print("building", flush=True)
    time.sleep(0.5)
    return (np.arange(200_000) % 251).astype(np.uint8)

def hang(path, data):
    print("writing", flush=True)
    time.sleep(60)

if "hang" in sys.argv:
    cache._checksum = hang
print(cache.cached_table("t", build, size=1, memory=1).sum())
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SMALL_BYTES", 100_000)  # so that CONTENT is mapped
    monkeypatch.setenv("AISEARCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def builds():
    return []


@pytest.fixture
def get(builds):
    def build():
        builds.append(1)
        time.sleep(0.02)
        return CONTENT.copy()

    def get(name="t", size=CONTENT.nbytes, memory=CONTENT.nbytes):
        return cached_table(name, build, size=size, memory=memory)

    return get


def other_kernel(*arguments):
    command = [sys.executable, "-c", OTHER, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def failing(number):
    def fail(*arguments, **options):
        raise OSError(number, errno.errorcode[number])

    return fail


def test_a_table_is_built_once_and_mapped_read_only(get, builds):
    table = get()
    assert np.array_equal(table, CONTENT)
    assert not table.flags.writeable
    assert get() is table
    cache._opened.clear()
    assert np.array_equal(get(), CONTENT)
    assert len(builds) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:3],
        lambda data: data[: len(data) // 2],
        lambda data: data + b"\0",
        lambda data: bytes(len(data)),
        lambda data: data[:777] + bytes([data[777] ^ 1]) + data[778:],
    ],
)
def test_a_damaged_file_is_rebuilt(get, builds, folder, damage):
    get()
    cache._opened.clear()
    (path,) = folder.glob("*" + cache.SUFFIX)
    intact = path.read_bytes()
    path.write_bytes(damage(intact))
    assert np.array_equal(get(), CONTENT)
    assert (len(builds), path.read_bytes()) == (2, intact)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows protects a mapped file")
@pytest.mark.parametrize("search", [ida_star, astar, branch_and_bound])
def test_a_file_altered_while_in_use_is_rebuilt_before_the_next_search(folder, search):
    puzzle = SlidingPuzzle("867/254/3_1")
    h = pattern_db(puzzle, [1, 2, 3, 4, 5])
    expected = h.form.terms[0].lookups[0].table.copy()
    (path,) = folder.glob("*" + cache.SUFFIX)
    path.write_bytes(b"gone")
    assert search(puzzle, max_of(h, puzzle.manhattan)).cost == 31
    assert np.array_equal(h.form.terms[0].lookups[0].table, expected)


def test_another_table_under_this_name_is_not_trusted(get, builds, folder):
    get("a")
    (folder / f"b{cache.SUFFIX}").write_bytes((folder / f"a{cache.SUFFIX}").read_bytes())
    get("b")
    assert len(builds) == 2


def test_many_small_tables_hold_no_files_open():
    before = len(psutil.Process().open_files())
    tables = [cached_table(f"t{n}", CONTENT[:9].copy, size=1, memory=1) for n in range(50)]
    assert len(psutil.Process().open_files()) <= before
    assert len(cache._opened) == cache.MOST_OPENED
    assert not any(table.flags.writeable for table in tables)


def test_threads_share_one_build(get, builds):
    with ThreadPoolExecutor(6) as pool:
        tables = list(pool.map(get, ["t"] * 6))
    assert all(np.array_equal(table, CONTENT) for table in tables)
    assert len(builds) == 1


def test_kernels_share_one_build():
    outputs = [kernel.communicate()[0].split() for kernel in [other_kernel(), other_kernel()]]
    assert sorted(outputs) == [[str(CONTENT.sum())], ["building", str(CONTENT.sum())]]


def test_a_kill_while_writing_leaves_no_table_and_no_lock(get, folder):
    with other_kernel("hang") as kernel:
        assert [kernel.stdout.readline() for _ in range(2)] == ["building\n", "writing\n"]
        kernel.kill()
    assert list(folder.glob("*-part"))
    assert cached_tables() == {}
    assert np.array_equal(get(), CONTENT)
    assert not list(folder.glob("*-part"))


def test_an_interrupted_build_can_be_run_again(get):
    def stop():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached_table("t", stop, size=1, memory=1)
    assert np.array_equal(get(), CONTENT)


def test_a_read_only_cache_lends_its_tables_and_builds_others_in_memory(get, builds, monkeypatch):
    get("lent")
    cache._opened.clear()
    monkeypatch.setattr(cache.FileLock, "acquire", failing(errno.EROFS))
    assert np.array_equal(get("lent"), CONTENT)
    with pytest.warns(UserWarning, match="Cannot write to the table cache"):
        table = get("new")
    assert np.array_equal(table, CONTENT)
    assert get("new") is table
    assert (len(builds), list(cached_tables())) == (2, ["lent"])


def test_a_cache_folder_that_is_a_file_does_no_harm(get, folder):
    folder.write_text("mine")
    with pytest.warns(UserWarning, match="AISEARCH_CACHE"):
        assert np.array_equal(get(), CONTENT)
    assert (cached_tables(), clear_cache(), folder.read_text()) == ({}, 0, "mine")


def test_a_disk_that_fills_while_writing_keeps_the_table_in_memory(get, folder, monkeypatch):
    monkeypatch.setattr(cache, "_checksum", failing(errno.ENOSPC))
    with pytest.warns(UserWarning, match="ENOSPC"):
        assert np.array_equal(get(), CONTENT)
    assert not list(folder.glob(f"*{cache.SUFFIX}*"))


def test_too_large_a_table_is_refused_at_once(get, builds, monkeypatch):
    with pytest.raises(TableTooLargeError, match=r"takes 0.2 MB, and 1,000,000.0 GB of memory"):
        get(memory=10**15)
    monkeypatch.setattr(cache.shutil, "disk_usage", lambda path: SimpleNamespace(free=10**6))
    with pytest.raises(TableTooLargeError, match=r"takes 519.0 MB.*only 1.0 MB free"):
        get(size=519 * 10**6)
    assert not builds


@pytest.mark.skipif(sys.platform != "linux", reason="containers' limits are Linux's")
def test_a_container_s_memory_limit_counts(get, tmp_path, monkeypatch):
    limit = tmp_path / "memory.max"
    monkeypatch.setattr(cache, "CONTAINER_LIMITS", [limit])
    limit.write_text("1000000\n")
    with pytest.raises(TableTooLargeError):
        get()
    limit.write_text("max\n")
    assert np.array_equal(get(), CONTENT)


def test_list_and_clear_touch_only_tables(get, builds, folder):
    assert (cached_tables(), clear_cache()) == ({}, 0)
    get("a")
    get("b")
    (folder / "notes.txt").write_text("mine")
    (folder / f"c{cache.SUFFIX}-part").write_bytes(b"123")
    size = CONTENT.nbytes + cache.CHECKSUM_BYTES
    assert cached_tables() == {"a": size, "b": size}
    assert "a" in cache.cached_tables()
    assert clear_cache() == 2 * size + 3
    assert "a" not in cache.cached_tables()
    assert (folder / "notes.txt").read_text() == "mine"
    get("a")
    assert len(builds) == 3
