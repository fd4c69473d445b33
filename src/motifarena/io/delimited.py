"""Reading the tables that users type or save from a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from motifarena.errors import InputError
from motifarena.io.dialect import SEPARATORS, column_key, find_header
from motifarena.io.files import StrPath
from motifarena.io.sources import read_text


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """By column. Every required and optional column is there, empty if the file lacks it."""


def read_delimited(
    path: StrPath,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    synonyms: Mapping[str, str] | None = None,
    problems: list[InputError] | None = None,
) -> list[Row]:
    """Read a table with a header, separated by tabs, commas or semicolons. All cells stay text.

    Known columns match whatever their case, or through `synonyms`; others keep their names.
    A malformed row is added to `problems` and left out, or else raised.
    """
    lines = io.StringIO(read_text(path)).readlines()
    known = [*required, *optional]
    separator, columns, first_line = find_header(path, lines, required, optional, synonyms or {})
    start = first_line - 1
    _refuse_repeated(columns, path, start)
    meant = [name for name in (synonyms or {}).values() if name in columns]
    _refuse_misspelt(columns, [*known, *meant], path, start)
    blank = dict.fromkeys(known, "")
    rows = []
    for line, cells in _records(lines, start, separator, path):
        if not any(cells) or cells[0].startswith("#") or cells == columns:
            continue
        if cause := _fault(cells, columns, separator):
            if problems is None:
                raise InputError(cause, path, line)
            problems.append(InputError(cause, path, line))
            continue
        named = blank | dict(zip(columns, cells, strict=False))
        named.pop("", None)
        rows.append(Row(line, named))
    return rows


def _refuse_repeated(columns: list[str], path: StrPath, line: int) -> None:
    for column in filter(None, columns):
        if columns.count(column) > 1:
            raise InputError(f"the column {column!r} comes twice", path, line)


def _refuse_misspelt(columns: list[str], known: list[str], path: StrPath, line: int) -> None:
    """Further columns are welcome, but one that nearly spells an absent one was meant for it."""
    absent = {column_key(name): name for name in known if name not in columns}
    for column in (column for column in columns if column not in known):
        key = column_key(column)
        # `control_id` and `selected` add to a name, and are no slips.
        others = [name for name in absent if not key.startswith(name) or len(key) == len(name) + 1]
        if close := get_close_matches(key, others, n=1, cutoff=0.82):
            hint = f"did you mean {absent[close[0]]!r}? If not, name it less alike"
            raise InputError(f"unknown column {column!r}: {hint}", path, line)


def _records(
    lines: list[str], start: int, separator: str, path: StrPath
) -> Iterator[tuple[int, list[str]]]:
    """The first line and the cells of each row after line `start`."""
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    line = start + 1
    try:
        for cells in reader:
            end = start + reader.line_num
            if end > line:
                _refuse_stray_quote(lines[line - 1 : end], separator)
            yield line, [cell.strip() for cell in cells]
            line = end + 1
    except csv.Error as error:
        raise InputError(f"a quote is opened and not closed ({error})", path, line) from None


def _refuse_stray_quote(lines: list[str], separator: str) -> None:
    """A quoted cell may hold line breaks, but a stray quote would swallow the rows below it."""
    cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    if any("\t" in cell for cell in cells):
        raise csv.Error("its cell runs into the next row")


def _fault(cells: list[str], columns: list[str], separator: str) -> str:
    if any(cells[len(columns) :]):
        hint = ": put quotes around a cell that holds commas" if separator == "," else ""
        return f"the row has {len(cells)} cells and the header {len(columns)}{hint}"
    if len(cells) == 1 < len(columns) and any(other in cells[0] for other in SEPARATORS):
        return f"the row is one cell: separate its cells as the header does, with {separator!r}"
    return ""
