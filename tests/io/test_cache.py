"""Indexes are never stale, and a file system's refusals name the path."""

import errno
import fcntl
import os
import shutil
from pathlib import Path

import pytest

from motifarena.io.cache import cached
from motifarena.io.files import atomic, locked


def index_of(path, folder="indexes"):
    return cached(path, folder, ".txt", lambda index: shutil.copyfile(path, index)).read_text()


def refusing(number):
    def refuse(subject, *_, **__):
        raise OSError(number, os.strerror(number), str(subject))

    return refuse


@pytest.fixture(autouse=True)
def twins(tmp_path, monkeypatch):
    """Two files of one size and time."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MOTIFARENA_CACHE", str(tmp_path / "cache"))
    for name in "ab":
        Path(name).write_text(name)
        os.utime(name, (1, 1))


def test_swapped_files():
    assert (index_of("a"), index_of("b")) == ("a", "b")
    for old, new in ("ac", "ba", "cb"):
        os.rename(old, new)
    assert (index_of("a"), index_of("b")) == ("b", "a")
    assert len(list(Path("indexes").glob("*.txt"))) == 2


def test_a_file_overwritten_with_its_time_kept():
    assert index_of("a") == "a"
    changed = os.stat("a").st_ctime_ns
    while os.stat("a").st_ctime_ns == changed:  # File systems' clocks tick coarsely.
        shutil.copy2("b", "a")
    assert index_of("a") == "b"


def test_a_retargeted_link():
    for target in "aba":
        Path("link").unlink(missing_ok=True)
        Path("link").symlink_to(target)
        assert index_of("link") == target


def test_a_lock_has_one_holder():
    with locked("lock"), pytest.raises(BlockingIOError), locked("lock", wait=False):
        pass
    with locked("lock", wait=False):
        pass


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_file_system_without_locks(monkeypatch, number):
    monkeypatch.setattr(fcntl, "flock", refusing(number))
    with pytest.raises(OSError, match=r"a file system that has locks: 'indexes/"):
        index_of("a")


def test_a_read_only_home(monkeypatch):
    monkeypatch.setattr(os, "mkdir", refusing(errno.EROFS))
    with pytest.raises(OSError, match=r"Read-only file system; MOTIFARENA_CACHE .*/cache/indexes"):
        index_of("a", folder=None)


def test_a_full_disk():
    def fill():
        with atomic("a") as partial:
            partial.symlink_to("/dev/full")
            partial.write_text("new")

    with pytest.raises(OSError, match="No space left on device: 'a'"):
        fill()
    assert (Path("a").read_text(), sorted(os.listdir())) == ("a", ["a", "b"])
