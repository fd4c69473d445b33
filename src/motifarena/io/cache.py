"""The folder of what is made once and shared: downloads, and indexes of users' large files."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io.files import StrPath, locked, refuse_pipe

FORMAT_VERSION = 2


def cache_home() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("MOTIFARENA_CACHE") or Path(home, "motifarena")).absolute()


@contextmanager
def sole_writer(folder: Path, name: str) -> Iterator[None]:
    """Wait until no other process writes the entry `name`, and remove what a killed one left."""
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(folder / f".{name}.lock"))
        except OSError as error:
            if not folder.is_relative_to(cache_home()):
                raise
            cause = f"{error.strerror}; MOTIFARENA_CACHE may name another folder for the cache"
            raise OSError(error.errno, cause, error.filename) from None
        for partial in folder.glob(f".{name}*.partial"):
            partial.unlink()
        yield


def cached(
    source: StrPath,
    folder: StrPath | None,
    suffix: str,
    build: Callable[[Path], None],
    reading: str = "",
) -> Path:
    """The index of `source` as it is now. `build` writes it, atomically, if it is not there.

    Each way of `reading` the source has an index of its own.
    """
    refuse_pipe(source)
    try:
        status = os.stat(source)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", source) from None
    home = Path(folder) if folder else cache_home() / "indexes"
    stem = _digest(os.fsencode(Path(source).resolve()) + reading.encode())
    # `mv`, `cp -p` and `tar` keep the time of modification, but cannot keep that of change.
    state = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
    index = home / f"{stem}-{FORMAT_VERSION}-{_digest(repr(state).encode())}{suffix}"
    if index.exists():
        return index
    # Jobs that start together wait for the first, and then find its work done.
    with sole_writer(home, stem):
        if not index.exists():
            for outdated in home.glob(f"{stem}-*"):
                outdated.unlink()
            build(index)
    return index


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
