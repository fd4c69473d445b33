"""Opening users' files, and writing ours so that they appear whole or not at all."""

import errno
import fcntl
import io
import lzma
import os
import re
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, AnyStr, BinaryIO, TextIO

from isal import isal_zlib
from xopen import xopen

from motifarena.errors import InputError
from motifarena.io.foreign import SIGNATURE_BYTES, foreign_format

if sys.version_info >= (3, 14):
    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError

StrPath = str | os.PathLike[str]

MAX_LINE = 1 << 20
"""In characters, of a table or a file of reads."""

_CORRUPT: tuple[Any, ...] = (EOFError, isal_zlib.error, lzma.LZMAError, zlib.error, ZstdError)
_UNWRITABLE = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES}


@contextmanager
def open_bytes(path: StrPath) -> Iterator[BinaryIO]:
    """Open a file, compressed or not. A failure to read it becomes an `InputError`."""
    try:
        # Given a descriptor, xopen goes by the content and not by the file's name.
        with (
            open(os.open(path, os.O_RDONLY), "rb", io.DEFAULT_BUFFER_SIZE) as raw,
            xopen(raw, "rb", threads=0) as stream,
        ):
            yield stream
    except _CORRUPT as error:
        raise InputError(f"the compressed data is truncated or corrupt ({error})", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from None


@contextmanager
def open_text(path: StrPath) -> Iterator[TextIO]:
    """Open a UTF-8 file, compressed or not, with any line ends."""
    with open_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise not_text(path) from None


def rest_of_line(stream: IO[AnyStr], path: StrPath, limit: int = MAX_LINE) -> AnyStr:
    """Like `readline`, but a line without end cannot fill the memory."""
    rest = stream.readline(limit)
    if len(rest) == limit:
        raise InputError(f"has a line of over {limit:,} characters: is it the right file?", path)
    return rest


def first_bytes(path: StrPath, count: int = 16) -> bytes:
    refuse_pipe(path)
    with open_bytes(path) as stream:
        return stream.read(count)


def starts_with(path: StrPath, signature: bytes) -> bool:
    """Of the file as it is stored. False for one that its reader will find it cannot open."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb", buffering=0) as raw:
                return raw.read(len(signature)) == signature
    return False


def wrong_format(path: StrPath) -> InputError | None:
    """The error that names a format which we know and do not read, and the way to convert it."""
    known = Path(path).is_file() and foreign_format(first_bytes(path, SIGNATURE_BYTES))
    return InputError(f"is {known}", path) if known else None


def not_text(path: StrPath) -> InputError:
    return wrong_format(path) or InputError("is binary, or text not saved as UTF-8", path)


def refuse_pipe(path: StrPath) -> None:
    """Call this before a first look at a file, which in a pipe would use up what it sees."""
    try:
        kind = stat.S_IFMT(os.stat(path).st_mode)
    except OSError:
        return  # Opening it says why.
    if kind in (stat.S_IFIFO, stat.S_IFSOCK):
        cause = "is a pipe, and this input is read more than once: give a file, compressed or not"
        raise InputError(cause, path)


def refuse_overwrite(output: StrPath | None, inputs: Iterable[StrPath | None]) -> None:
    """Stop before a command's output replaces one of its inputs."""
    if output is None or not os.path.exists(output):
        return
    if any(path and os.path.exists(path) and os.path.samefile(path, output) for path in inputs):
        raise InputError("is one of the inputs; choose another name for the output", output)


def refuse_used_folder(folder: Path) -> None:
    if folder.is_file() or any(path.is_file() for path in folder.rglob("*")):
        raise InputError("holds files already: name a new folder", folder)


def checked_suffix(path: StrPath, allowed: Sequence[str]) -> str:
    """The extension of an output's name, in lower case."""
    name = Path(path).name.lower()
    suffix = next((each for each in allowed if name.endswith(each) and name != each), "")
    if not suffix:
        choices = " or ".join(filter(None, [", ".join(allowed[:-1]), allowed[-1]]))
        raise InputError(f"the name must end in {choices}", path)
    return suffix


def is_unwritable(error: Exception) -> bool:
    """Whether a write has failed for want of space or rights."""
    return isinstance(error, OSError) and error.errno in _UNWRITABLE


@contextmanager
def atomic(path: StrPath) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` once the block has succeeded."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(target)
    except OSError as error:
        # A failed write names no file, and a failed open one that the user never chose.
        if is_unwritable(error) and str(error.filename or partial) == str(partial):
            raise OSError(error.errno, error.strerror, str(target)) from None
        raise
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def locked(path: StrPath, *, wait: bool = True) -> Iterator[None]:
    """Hold the lock file `path`, which is freed even if this process is killed.

    If another process holds it, wait for that, or else raise `BlockingIOError`.
    """
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with open(path, "ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            raise
        except OSError as error:
            cause = f"cannot be locked ({error.strerror}): use a file system that has locks"
            raise OSError(error.errno, cause, str(path)) from None
        yield


def write_text(path: StrPath, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")


def file_names(names: Iterable[str]) -> list[str]:
    """For users' names, stems that are safe, and distinct even where letter case is not."""
    stems: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"[^A-Za-z0-9-]+", "_", name)[:100]
        while stem.lower() in stems:
            stem += "_"
        stems[stem.lower()] = stem
    return list(stems.values())
