"""Indexes of users' large files, each built once and kept in a folder of ours."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io.files import StrPath, locked, refuse_pipe
from motifarena.io.sources import cache_home

FORMAT_VERSION = 1


def cached(
    source: StrPath, folder: StrPath | None, suffix: str, build: Callable[[Path], None]
) -> Path:
    """The index of `source` as it is now. `build` writes it, atomically, if it is not there."""
    refuse_pipe(source)
    try:
        status = os.stat(source)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", source) from None
    home = Path(folder) if folder else cache_home() / "indexes"
    stem = hashlib.sha256(os.fsencode(Path(source).resolve())).hexdigest()[:16]
    index = home / f"{stem}-{FORMAT_VERSION}-{status.st_size}-{status.st_mtime_ns}{suffix}"
    if index.exists():
        return index
    # Jobs that start together wait for the first, and then find its work done.
    with locked(home / f"{stem}.lock"):
        if not index.exists():
            for outdated in home.glob(f"{stem}-*"):
                outdated.unlink()
            build(index)
    return index
