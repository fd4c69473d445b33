"""Workbooks and bigBed files, as the lines of tab-separated text that they stand for."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from motifarena.errors import InputError
from motifarena.io.files import StrPath, open_text, starts_with, wrong_format
from motifarena.io.foreign import BIGBED, ZIP
from motifarena.io.sources import MAX_MEGABYTES
from motifarena.wording import first_few

_LINES_AT_ONCE = 200


@contextmanager
def open_table(path: StrPath) -> Iterator[TextIO]:
    """A table as text, however it is stored. A binary one is converted as far as it is read."""
    with open_text(path) as stream:
        head = stream.buffer.peek(4)[:4]  # type: ignore[attr-defined]
        if head == BIGBED and starts_with(path, BIGBED):
            yield _stream(_bigbed_lines(path))
        elif head == ZIP and is_workbook(path):
            sheets = worksheets(path)
            if len(sheets) > 1:
                cause = f"has {len(sheets)} worksheets ({first_few(sheets, 5)}): save one by itself"
                raise InputError(cause, path)
            yield _stream(chain(*sheets.values()))
        else:
            yield stream


def not_a_table(path: StrPath) -> InputError | None:
    """As `wrong_format`, which is for readers that take no binary table."""
    error = wrong_format(path)
    return None if error and (starts_with(path, BIGBED) or is_workbook(path)) else error


def is_workbook(path: StrPath) -> bool:
    if not starts_with(path, ZIP):
        return False
    with _refusing_damage(path, "zip archive or workbook"), zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        found = "xl/workbook.xml" in archive.namelist()
    if found and size > MAX_MEGABYTES * 1e6:
        raise InputError(f"unpacks to over {MAX_MEGABYTES} MB: save the table as text", path)
    return found


def worksheets(path: StrPath) -> dict[str, Iterator[str]]:
    """A line for each row, of each worksheet that is neither hidden nor empty."""
    import openpyxl

    def lines(sheet: Any) -> Iterator[str]:
        with _refusing_damage(path, "workbook"):
            sheet.reset_dimensions()  # Some programs write a wrong size.
            yield from map(_line, sheet.iter_rows(values_only=True))

    with _refusing_damage(path, "workbook"), warnings.catch_warnings(action="ignore"):
        content = io.BytesIO(Path(path).read_bytes())
        book = openpyxl.load_workbook(content, read_only=True, data_only=True)
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return {sheet.title: lines(sheet) for sheet in visible if any(map(str.strip, lines(sheet)))}


def _line(cells: Iterable[Any]) -> str:
    texts = ("" if cell is None else " ".join(str(cell).split()) for cell in cells)
    quoted = ('"{}"'.format(text.replace('"', '""')) if '"' in text else text for text in texts)
    return "\t".join(quoted).rstrip("\t") + "\n"


def _bigbed_lines(path: StrPath) -> Iterator[str]:
    try:
        import pybigtools
    except ImportError:
        cause = "is bigBed, which needs `pip install pybigtools`; or convert it with bigBedToBed"
        raise InputError(cause, path) from None

    with open(path, "rb") as raw, _refusing_damage(path, "bigBed file"):
        bigbed = pybigtools.open(raw)
        # A schema that does not fit the rows is not taken for their header.
        if names := re.findall(r"(?m)^\s*\w+(?:\[\w+\])?\s+(\w+)\s*;", bigbed.sql()):
            yield "#" + "\t".join(names) + "\n"
        for contig in bigbed.chroms():
            for start, end, *rest in bigbed.records(contig):
                yield "\t".join([contig, str(start), str(end), *rest]) + "\n"


@contextmanager
def _refusing_damage(path: StrPath, kind: str) -> Iterator[None]:
    """The libraries raise errors of any type for a damaged file; Rust's is no `Exception`."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:
        raise InputError(f"is a truncated or corrupt {kind} ({error})", path) from None


class _Lines(io.RawIOBase):
    def __init__(self, lines: Iterator[str]) -> None:
        self._lines, self._held = lines, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._held.readinto(buffer):
            return count
        self._held = io.BytesIO("".join(islice(self._lines, _LINES_AT_ONCE)).encode())
        return self._held.readinto(buffer)


def _stream(lines: Iterator[str]) -> TextIO:
    return io.TextIOWrapper(io.BufferedReader(_Lines(lines)), encoding="utf-8")
