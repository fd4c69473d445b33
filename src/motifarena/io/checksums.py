"""Telling whether a file still holds what it held, without reading it again when that is sure."""

import os
from typing import NamedTuple

from isal.isal_zlib import crc32

from motifarena.io.files import StrPath


class FileState(NamedTuple):
    size: int
    checksum: int | None
    """None matches no file."""
    stamp: str
    """Changes with any write, move or copy, even one that keeps the time of modification."""


UNKNOWN = FileState(0, None, "")


def state_of(path: StrPath) -> FileState:
    stamp, size, checksum = stamp_of(path), 0, 0
    if not stamp:
        return UNKNOWN
    with open(path, "rb") as stream:
        while block := stream.read(1 << 20):
            size, checksum = size + len(block), crc32(block, checksum)
    return FileState(size, checksum, stamp)


def stamp_of(path: StrPath) -> str:
    """Empty if there is no such file."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def if_unchanged(path: StrPath, earlier: FileState) -> FileState | None:
    """The file's present state, if its content is what it was."""
    stamp = stamp_of(path)
    if not stamp or earlier.checksum is None:
        return None
    if stamp == earlier.stamp:
        return earlier
    if os.path.getsize(path) != earlier.size:
        return None
    present = state_of(path)
    return present if present.checksum == earlier.checksum else None
