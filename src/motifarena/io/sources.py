"""From what users type for a file (a path, folder, glob, URL or a list of them) to paths."""

import fnmatch
import glob
import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io.downloads import download_path as download_path
from motifarena.io.downloads import fetch as fetch
from motifarena.io.files import StrPath, not_text, open_bytes

Source = StrPath | Sequence[StrPath]
Listings = dict[str, list[str]]
"""The sorted names in each folder met so far. With it, a thousand globs list their folder once."""

MAX_MEGABYTES = 200
"""Of a file that is read whole: some 200,000 motifs, or a million rows of a sheet."""

_CHUNK = 100_000
_URL = re.compile(r"(?i)(https?|ftp)://")
_STATED = re.compile(r"(?i)(?:[a-z01][\w=-]+:(?!//))+")
_WILDCARD = re.compile(r"[*?\[]")
_NOT_DATA = re.compile(r"(?i)\.|(readme|licen[cs]e|md5sums?)(\.\w+)?$")


def expand(source: Source) -> list[Path]:
    """The files of `source`, each once, downloading those that are URLs."""
    for url in urls(source):
        fetch(url)
    return locate(source)


def one_file(source: Source) -> Path:
    """The file of a source that must name exactly one, such as a genome."""
    files = expand(source)
    if len(files) != 1:
        raise InputError(f"must be one file, not {len(files):,}", ", ".join(split(source)))
    return files[0]


def locate(
    source: Source, listings: Listings | None = None, *, missing_ok: bool = False
) -> list[Path]:
    """Like `expand`, but a URL only gives the path that it will be downloaded to.

    With `missing_ok`, a plain path need not exist yet.
    """
    listings = {} if listings is None else listings
    return distinct([path for part in split(source) for path in _files(part, listings, missing_ok)])


def distinct(paths: Iterable[Path]) -> list[Path]:
    """Each file once, under its first spelling: `a`, `./x/../a` and a link to it are one."""
    listed = list(paths)
    if len(listed) < 2:
        return listed
    first: dict[object, Path] = {}
    for path in listed:
        first.setdefault(_identity(path), path)
    return list(first.values())


def _identity(path: StrPath) -> object:
    """What all the spellings of a file share."""
    try:
        status = os.stat(path)
    except OSError:
        return os.path.abspath(path)
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def files_of(source: Source) -> list[Path]:
    """Like `locate`, for a source that may also name releases of JASPAR, which are no files."""
    return locate(file_parts(source))


def file_parts(source: Source) -> list[str]:
    """The items that name files, without what is stated about them."""
    return [split_stated(part)[1] for part in split(source) if not is_release(part)]


def split_stated(part: str) -> tuple[list[str], str]:
    """A file's format or kind may be stated before its name, as in `energies:FILE`."""
    match = _STATED.match(part)
    if not match or os.path.exists(part):
        return [], part
    return match[0].lower().split(":")[:-1], part[match.end() :]


def split(source: Source) -> list[str]:
    """The items of a list. In text, commas separate them, unless it names an existing file."""
    if not isinstance(source, str):
        if isinstance(source, os.PathLike):
            return [os.fspath(source)]
        return [part for item in source for part in split(item)]
    if "," not in source or os.path.exists(source):
        return [source] if source else []
    # A URL may hold commas: there, only another URL or a space after one starts a new item.
    comma = r"(?i),(?=\s|(?:https?|ftp)://)" if is_url(source) else r",(?![^\[]*\])"
    return [part.strip() for part in re.split(comma, source) if part.strip()]


def split_name(argument: str) -> tuple[str, str]:
    """The two parts of `NAME=SOURCE`. The name is empty for a bare source."""
    match = re.fullmatch(r"([^=/:]+)=(?!\d+:)(.+)", argument)
    return (match[1], match[2]) if match and not os.path.exists(argument) else ("", argument)


def is_url(text: str) -> bool:
    return bool(_URL.match(text))


def is_release(text: str) -> bool:
    """Whether `text` names a release of JASPAR, and not a file."""
    return text.lower().startswith("jaspar:")


def urls(source: Source) -> list[str]:
    return [part for part in split(source) if is_url(part)]


def read_text(path: StrPath) -> str:
    """All of a motif file or table. No-break spaces, as web pages have, become plain ones."""
    with open_bytes(path) as stream:
        chunks = [stream.read(_CHUNK)]
        while len(chunks[-1]) == _CHUNK and len(chunks) * _CHUNK <= MAX_MEGABYTES * 1e6:
            chunks.append(stream.read(_CHUNK))
    if len(content := b"".join(chunks)) > MAX_MEGABYTES * 1e6:
        raise InputError(f"is over the limit of {MAX_MEGABYTES} MB: is it the right file?", path)
    if b"\0" in content:
        raise not_text(path)
    try:
        text = content.decode().removeprefix("\N{BYTE ORDER MARK}")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        cause = "has text not saved as UTF-8: in a spreadsheet, save it as CSV UTF-8"
        raise InputError(cause, path, line) from None
    if not text or text.isspace():
        raise InputError("is empty", path)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\N{NO-BREAK SPACE}", " ")


def _files(part: str, listings: Listings, missing_ok: bool) -> list[Path]:
    if is_url(part):
        return [download_path(part)]
    path = os.path.expanduser(part)
    if os.path.isfile(path):
        return [Path(path)]
    if os.path.exists(path) or (missing_ok and not _WILDCARD.search(path)):
        matches: Iterable[str] = [path]
    elif not _WILDCARD.search(path):
        raise InputError("no such file", part)
    elif not (matches := _matches(path, listings)):
        raise InputError("no file matches this pattern", part)
    files = [file for match in matches for file in _files_under(Path(match), os.path.isdir(match))]
    if not files:
        raise InputError("the folder is empty", part)
    return files


def _matches(pattern: str, listings: Listings) -> list[str]:
    folder, name = os.path.split(pattern)
    prefix = _WILDCARD.split(name)[0]
    if _WILDCARD.search(folder) or not prefix or not os.path.isdir(folder or "."):
        return sorted(glob.glob(pattern, recursive=True))
    if folder not in listings:
        listings[folder] = sorted(os.listdir(folder or "."))
    names = listings[folder]
    after = (names[index] for index in range(bisect_left(names, prefix), len(names)))
    candidates = takewhile(lambda each: each.startswith(prefix), after)
    return [os.path.join(folder, each) for each in fnmatch.filter(candidates, name)]


def _files_under(path: Path, is_folder: bool) -> list[Path]:
    if not is_folder:
        return [path]
    with os.scandir(path) as entries:
        kinds = sorted((each.name, each.is_dir()) for each in entries)
    kept = (kind for kind in kinds if not _NOT_DATA.match(kind[0]))
    return [file for name, is_folder in kept for file in _files_under(path / name, is_folder)]
