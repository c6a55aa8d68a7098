import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from potion_ai.support.cache import Cache


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("POTION_CACHE", str(tmp_path))
    return tmp_path


def files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def age(folder):
    """Make every entry a minute older, so that no order rests on the clock's resolution."""
    for path in files(folder):
        then = path.stat().st_mtime - 60
        os.utime(path, (then, then))


def test_an_entry_is_found_by_its_section_and_its_whole_key():
    cache = Cache("a", 9)
    assert cache.store(("é\ud800", 1), b"one ", memoryview(b"two"))
    assert cache.store(("empty",))
    assert cache.load(("é\ud800", 1)) == b"one two"
    assert cache.load(("empty",)) == b""
    assert cache.load(("é\ud800", "1")) is None
    assert Cache("b", 9).load(("é\ud800", 1)) is None


def test_any_cut_flipped_or_zeroed_entry_is_a_miss(folder):
    cache = Cache("a", 9)
    cache.store((1,), b"some data")
    (path,) = files(folder)
    good = path.read_bytes()
    for at in range(len(good)):
        for bad in (good[:at], good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :], bytes(at + 1)):
            path.write_bytes(bad)
            assert cache.load((1,)) is None
    cache.store((1,), b"new")
    assert cache.load((1,)) == b"new"


def test_an_entry_under_another_name_is_a_miss(folder):
    cache = Cache("a", 9)
    cache.store((1,), b"one")
    cache.store((2,), b"two")
    first, second = files(folder)
    contents = first.read_bytes(), second.read_bytes()
    first.write_bytes(contents[1])
    second.write_bytes(contents[0])
    assert cache.load((1,)) is cache.load((2,)) is None


def test_a_folder_that_cannot_be_made_stores_nothing(folder):
    (folder / "a").write_text("a file")
    assert not Cache("a", 9).store((1,), b"data")
    assert Cache("a", 9).load((1,)) is None


@pytest.mark.parametrize("cache", [Cache("a", 3), Cache("a", 99, max_bytes=350)])
def test_the_least_recently_used_entry_makes_room(folder, cache):
    for number in range(3):
        cache.store((number,), bytes(100))
        age(folder)
    cache.load((0,))
    cache.store((3,), bytes(100))
    assert [number for number in range(4) if cache.load((number,))] == [0, 2, 3]


def test_an_entry_past_the_limit_is_refused_and_evicts_nothing():
    cache = Cache("a", 9, max_bytes=100)
    cache.store((1,), b"small")
    assert not cache.store((2,), bytes(100))
    assert cache.load((1,)) == b"small"


def test_a_section_of_several_folders_keeps_its_limit(folder, monkeypatch):
    monkeypatch.setattr("potion_ai.support.cache._FOLDER_ENTRIES", 4)
    cache = Cache("a", 12)
    for number in range(100):
        cache.store((number,), b"x")
        assert cache.load((number,)) == b"x"
    assert len(files(folder)) == 12


def test_an_entry_that_cannot_be_removed_fails_no_store(monkeypatch):
    def refuse(path):
        raise PermissionError

    monkeypatch.setattr(Path, "unlink", refuse)
    cache = Cache("a", 1)
    assert cache.store((1,), b"one")
    assert cache.store((2,), b"two")
    assert cache.load((2,)) == b"two"


def test_writers_at_once_never_mix_their_data():
    cache, values = Cache("a", 9), [bytes([number]) * 50_000 for number in range(40)]

    def store_and_load(value):
        cache.store((1,), value)
        return cache.load((1,))

    with ThreadPoolExecutor(4) as pool:
        assert all(found in (None, *values) for found in pool.map(store_and_load, values))
    assert cache.load((1,)) in values


def test_importing_the_cache_loads_no_heavy_library():
    code = "import sys, potion_ai.support.cache\n"
    code += "assert not {'numpy', 'numba', 'msgpack'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)
