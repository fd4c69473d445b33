"""Reading the tables that users type or save from a spreadsheet."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import islice
from typing import NamedTuple

from motifarena.errors import InputError
from motifarena.io.binary_tables import is_workbook, worksheets
from motifarena.io.dialect import SEPARATORS, Dialect, column_key, find_header, is_remark
from motifarena.io.files import MAX_LINE, StrPath
from motifarena.io.sources import read_text

MAX_ROWS = 2_000_000

_BARE_NA = re.compile(r'"[^"]*"|(?<![^\t,; ])NA(?![^\t,; \n])')
"""R quotes all text, so there an NA without quotes is an empty cell."""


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
    """Read a table with a header, from text or a workbook. All cells stay text.

    Known columns match whatever their case, or through `synonyms`; others keep their names.
    A malformed row is added to `problems` and left out, or else raised.
    """
    known = [*required, *optional]
    find = partial(find_header, path, required=required, optional=optional, synonyms=synonyms or {})
    lines, (separator, columns, first_line) = _lines_and_header(path, find)
    start = first_line - 1
    columns = _told_apart(columns, [*known, *(synonyms or {}).values()], path, start)
    meant = [name for name in (synonyms or {}).values() if name in columns]
    _refuse_misspelt(columns, [*known, *meant], path, start)
    blank = dict.fromkeys(known, "")
    rows = []
    is_from_r = lines[start - 1].startswith('"')
    if is_from_r:
        lines[start:] = [_BARE_NA.sub(_unless_bare, line) for line in lines[start:]]
    records = partial(_records, lines, start, separator, path)
    if _have_row_names((cells for _, cells in records() if any(cells)), columns, is_from_r):
        columns = ["", *columns]
    for line, cells in records():
        if not any(cells) or (cells[0][:1] == "#" and is_remark(cells[0])) or cells == columns:
            continue
        if len(cells) != len(columns) and (cause := _fault(cells, columns, separator)):
            if problems is None:
                raise InputError(cause, path, line)
            problems.append(InputError(cause, path, line))
            continue
        named = blank.copy()
        named.update(zip(columns, cells))  # noqa: B905
        if "" in named:
            del named[""]
        rows.append(Row(line, named))
    return rows


def _lines_and_header(
    path: StrPath, find: Callable[[list[str]], Dialect]
) -> tuple[list[str], Dialect]:
    """Of a workbook, the one worksheet that has the header."""
    texts: dict[str, Iterable[str]] = {}
    if is_workbook(path):
        texts |= worksheets(path)
    else:
        texts[""] = [f"{line}\n" for line in read_text(path).split("\n", MAX_ROWS)]
    found, errors = {}, []
    for name, text in texts.items():
        lines = list(islice(text, MAX_ROWS + 1))
        if len(lines) > MAX_ROWS or max(map(len, lines)) > MAX_LINE:
            limits = f"{MAX_ROWS:,} rows, or a line of over {MAX_LINE:,} characters"
            raise InputError(f"has over {limits}: is it the right file?", path)
        try:
            found[name] = lines, find(lines)
        except InputError as error:
            errors.append(error)
    if len(found) > 1:
        cause = (
            f"the worksheets {', '.join(found)} all have the header: keep one, or hide the others"
        )
        raise InputError(cause, path)
    if not found:
        raise errors[0] if errors else InputError("is empty", path)
    return found.popitem()[1]


def _told_apart(columns: list[str], known: list[str], path: StrPath, line: int) -> list[str]:
    """A further column may come twice, as `DBID` does in CIS-BP's table. R calls it `DBID.1`."""
    named = []
    for at, column in enumerate(columns):
        repeats = columns[:at].count(column) if column else 0
        if repeats and column in known:
            raise InputError(f"the column {column!r} comes twice", path, line)
        named.append(f"{column}.{repeats}" if repeats else column)
    return named


def _unless_bare(match: re.Match[str]) -> str:
    return '""' if match[0] == "NA" else match[0]


def _have_row_names(rows: Iterable[list[str]], columns: list[str], is_from_r: bool) -> bool:
    """R's `write.table` starts each row with its name, and the header with nothing."""
    return all(
        len(cells) == len(columns) + 1 and (cells[0].isdecimal() or (is_from_r and cells[-1]))
        for cells in rows
    )


def _refuse_misspelt(columns: list[str], known: list[str], path: StrPath, line: int) -> None:
    """Further columns are welcome, but one that nearly spells an absent one was meant for it."""
    absent = {column_key(name): name for name in known if name not in columns}
    for column in (column for column in columns if column not in known):
        key = column_key(column)
        # `control_id` and `selected` add to a name, and are no slips.
        others = [name for name in absent if not key.startswith(name) or len(key) == len(name) + 1]
        if close := others and get_close_matches(key, others, n=1, cutoff=0.82):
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
            yield line, list(map(str.strip, cells))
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
