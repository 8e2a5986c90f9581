"""A cache of compiled code that fails costs a compilation, and no more."""

import errno

import numba
import pytest

from finite_robust.kernels.compiled import compiled


def successor(n):
    return n + 1


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


def was_cached():
    loop = compiled(successor)
    assert loop(1) == 2
    return bool(loop.stats.cache_hits)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:100] + bytes(40) + b[140:]])
def test_a_damaged_cache_is_rebuilt(folder, suffix, damage):
    assert [was_cached(), was_cached()] == [False, True]
    [path] = folder.rglob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    assert [was_cached(), was_cached()] == [False, True]


def test_a_full_disk_is_no_error(folder, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.replace", full)
    assert [was_cached(), was_cached()] == [False, False]
