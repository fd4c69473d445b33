"""Downloading a URL once, into the cache."""

import hashlib
import re
import time
from contextlib import closing
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote, urlsplit

from motifarena.errors import InputError
from motifarena.io.cache import cache_home, sole_writer
from motifarena.io.files import atomic, is_unwritable

TIMEOUT = 60
"""Seconds for which a server may stay silent."""
PAUSES = (1, 4, 15)
"""Seconds before each further attempt."""

_PASSING_STATUSES = {408, 425, 429, 500, 502, 503, 504}
_WEB_PAGE = re.compile(rb"(?is)\W*<(\?xml.*?>\s*<)?(!--.*?-->\s*<)*+(!doctype html|html\b|head>)")


class _PassingError(Exception):
    """A failure that another attempt may not meet."""


def download_path(url: str) -> Path:
    """Where `url` is kept. Touches neither the network nor the disk."""
    # The name is kept, since it may tell a SELEX experiment's barcode or a motif's ID.
    name = re.sub(r"[^\w.+-]", "_", unquote(urlsplit(url).path).rpartition("/")[2])[-200:]
    folder = hashlib.sha256(url.encode()).hexdigest()[:16]
    return cache_home() / folder / (name.lstrip(".") or "download")


def fetch(url: str) -> Path:
    """Download `url` unless that has been done. The file appears whole or not at all."""
    path = download_path(url)
    if not _is_downloaded(path):
        with sole_writer(path.parent, path.name):
            if not _is_downloaded(path):
                _download_with_retries(url, path)
    return path


def _is_downloaded(path: Path) -> bool:
    return path.exists() and not _fault_in(path)


def _fault_in(path: Path) -> str:
    """Many servers answer a dead link or a missing login with a page, and call it a success."""
    with path.open("rb") as stream:
        head = stream.read(4096)
    if _WEB_PAGE.match(head):
        return "the server sent a web page: give the address of the file itself"
    return "" if head else "the server sent an empty file"


def _download_with_retries(url: str, path: Path) -> None:
    for pause in PAUSES:
        try:
            return _download(url, path)
        except _PassingError:
            time.sleep(pause)
    try:
        return _download(url, path)
    except _PassingError as error:
        raise _failure(url, f"{error} (tried {len(PAUSES) + 1} times)") from None


def _download(url: str, path: Path) -> None:
    transfer = _by_ftp if urlsplit(url).scheme == "ftp" else _by_http
    with atomic(path) as partial:
        with partial.open("wb") as stream:
            transfer(url, stream)
        if fault := _fault_in(partial):
            raise _failure(url, fault)


def _by_http(url: str, stream: BinaryIO) -> None:
    import requests

    try:
        with requests.get(url, stream=True, timeout=TIMEOUT) as response:
            answer = f"the server answered {response.status_code} {response.reason}"
            if response.status_code in _PASSING_STATUSES:
                raise _PassingError(answer)
            if not response.ok:
                raise _failure(url, answer)
            stream.writelines(response.iter_content(1 << 20))
    except InputError:
        raise
    except (ValueError, requests.TooManyRedirects) as error:
        raise _failure(url, error) from None
    except requests.RequestException as error:
        raise _PassingError(error) from None


def _by_ftp(url: str, stream: BinaryIO) -> None:
    import ftplib

    address = urlsplit(url)
    try:
        with closing(ftplib.FTP(timeout=TIMEOUT)) as server:
            server.connect(address.hostname or "", address.port or ftplib.FTP_PORT)
            server.login(unquote(address.username or ""), unquote(address.password or ""))
            server.retrbinary(f"RETR {unquote(address.path)}", stream.write, 1 << 20)
    except (ValueError, ftplib.error_perm) as error:
        raise _failure(url, error) from None
    except (OSError, EOFError, ftplib.Error) as error:
        if is_unwritable(error):
            raise
        raise _PassingError(str(error) or "the server hung up") from None


def _failure(url: str, cause: object) -> InputError:
    return InputError(f"cannot be downloaded: {cause}", url)
