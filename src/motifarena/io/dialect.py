"""Telling how a table is written: its separator, its header, and the titles and remarks above.

Both searches try each separator on each of the first lines. `find_header` stops at a line that
names the wanted columns, and `find_first_row` at one that has the wanted values.
"""

import csv
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from motifarena.errors import InputError
from motifarena.io.binary_tables import open_table
from motifarena.io.files import StrPath, not_text, refuse_pipe, rest_of_line

SEPARATORS = "\t,;| "
_SEPARATORS_OF_VALUES = "\t;, "
"""Without a header to go by, a semicolon comes first: the commas may then be decimal."""

REMARK = r"^(#|(track|browser)\b)"
CELL_ERROR = r"#(N/A|DIV/0!|VALUE!|REF!|NUM!|NULL!|NAME\?)"
"""What a spreadsheet shows for a formula that failed. It starts no remark."""

_REMARK = re.compile(f"(?!{CELL_ERROR}){REMARK}")
_PUNCTUATION = re.compile(r"[\W_]+")
_MAX_TITLE_LINES = 50
_MAX_LINE = 1 << 16
_MAX_REMARKS = 1 << 24
_SAMPLE = 8
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_ROW_LABELS = re.compile(r"Unnamed: \d+(\.\d+)?|X(\.\d+)?|\.\.\.1|index")
"""What pandas and R call the rows' labels once they have read them back as a column."""
_BED_HEADER = re.compile(r"(?i)#* ?chr\w*[\t,; ]+\w*start[\t,; ]+\w*(end|stop)\b(?![.:])")
"""It is believed even as a remark, or with another separator than its rows."""
_SPACED_FIELD = re.compile(r'"[^"]*"|\S+')


class Dialect(NamedTuple):
    separator: str
    header: list[str]
    """Empty if there is none."""
    first_line: int
    """Where the rows start, from 1."""


def find_header(
    path: StrPath,
    lines: Sequence[str],
    required: Sequence[str],
    optional: Sequence[str],
    synonyms: Mapping[str, str],
) -> Dialect:
    """Find the first line that names the required columns. Known ones get our spelling."""
    known = {column_key(name): name for name in (*required, *optional)}
    fallbacks = {column_key(other): name for other, name in synonyms.items()}
    closest = (1, list(required))
    # A header may be commented out, but a comment may also describe the real one.
    numbered = enumerate(lines[:_MAX_TITLE_LINES], 1)
    for number, line in sorted(numbered, key=lambda pair: pair[1].startswith("#")):
        for separator in SEPARATORS:
            cells = list(map(str.strip, _quoted_fields(line, separator)))
            keys = list(map(column_key, cells))
            columns = list(map(known.get, keys, cells))
            for at, key in enumerate(keys):
                if (meant := fallbacks.get(key)) and meant not in columns:
                    columns[at] = meant
            missing = [name for name in required if name not in columns]
            is_prose = (
                separator == " " and line[0] != '"' and not set(columns) <= {*known.values(), ""}
            )
            if not missing and not is_prose:
                return Dialect(separator, columns, number + 1)
            if missing and len(missing) < len(closest[1]):
                closest = (number, missing)
    number, missing = closest
    cause = f"the header lacks {', '.join(missing)}; it needs the columns {', '.join(required)}"
    raise InputError(cause, path, number)


def find_first_row(
    path: StrPath, is_row: Callable[[list[str]], bool]
) -> tuple[Dialect, list[list[str]]] | None:
    """Find the first line that `is_row`. Also gives it and the next few, split."""
    refuse_pipe(path)
    above: list[tuple[int, str]] = []
    titles = size = 0
    with open_table(path) as stream:
        lines = enumerate(iter(lambda: rest_of_line(stream, path), ""), 1)
        filled = ((number, line) for number, line in lines if not is_blank(line))
        for number, line in filled:
            if "\0" in line:
                raise not_text(path)
            if not is_remark(line):
                for separator in "\t" if "\t" in line.strip() else _SEPARATORS_OF_VALUES:
                    if is_row(row := _fields(line, separator)) and not _numbers_columns(row):
                        more = [_fields(text, separator) for _, text in islice(filled, _SAMPLE)]
                        header = _header(path, separator, above, row)
                        _refuse_lone_surplus(header, row, more, path, number)
                        row += [""] * (len(header) - len(row))
                        return Dialect(separator, header, number), [row, *more]
                titles += 1
            size += len(line) + 100
            if titles > _MAX_TITLE_LINES or size > _MAX_REMARKS:
                return None
            above.append((number, line))
    if not above:
        raise InputError("is empty", path)
    return None


@lru_cache(maxsize=256)
def column_key(name: str) -> str:
    """What all the spellings of a column's name share."""
    return _PUNCTUATION.sub("", name).lower()


def is_blank(line: str) -> bool:
    return not line.strip(f"{_SEPARATORS_OF_VALUES}\n")


def is_remark(line: str) -> bool:
    return bool(_REMARK.match(line.lstrip('"')))


def _header(
    path: StrPath, separator: str, above: list[tuple[int, str]], row: list[str]
) -> list[str]:
    """Of the lines above the first row, the one that names the most of its columns."""
    header: list[str] = []
    if not above:
        return header
    for number, line in above:
        fields = _fields(line, separator)
        if _BED_HEADER.match(line):
            fields = _fields(line.lstrip("# "), separator if separator in line else " ")
        elif _REMARK.match(line):
            if separator == " " or any(map(is_number, fields)) or len(fields) != len(row):
                continue
        elif _is_broken_row(fields, row):
            cause = f"is neither a header nor a row like those below it: {line.strip()[:80]!r}"
            raise InputError(cause, path, number)
        if len(fields) == len(row) - 1 > 1 and _has_labels(fields, row):
            fields.insert(0, "")  # R gives its column of row names no name.
        # A row may end before its empty cells do, and a spreadsheet pads a title with them.
        fields += [""] * (len(row) - len(fields))
        fits = len(fields) == len(row) or (separator != " " and fields[-1] != "")
        names_most = 2 * sum(map(bool, fields[1:])) >= len(row) - row.count("") - 1
        is_title = separator == " " and not fields[-1]
        if fits and names_most and not is_title and len(set(fields)) >= len(set(header)):
            header = [fields[0].lstrip("# "), *fields[1:]]
    labels = len(list(takewhile(lambda name: _ROW_LABELS.fullmatch(name or "X"), header)))
    return [""] * labels + header[labels:]


def _has_labels(header: list[str], row: list[str]) -> bool:
    """Of a header that lacks one name: whether that is the first."""
    starts_as_bed = header[0].lower().startswith("chr") and not row[0].isdecimal()
    return all(header) and bool(row[-1]) and not (starts_as_bed and row[1].isdecimal())


def _refuse_lone_surplus(
    header: list[str], row: list[str], more: list[list[str]], path: StrPath, line: int
) -> None:
    """If the first row alone has a field more, that is no label, and would shift all the others."""
    if header[:1] == [""] and len(more) > 1 and {*map(len, more)} == {len(row) - 1}:
        raise InputError("has a field more than the header and the rows below it", path, line)


def _numbers_columns(fields: list[str]) -> bool:
    """The header that pandas gives a table which had none."""
    names = fields[not fields[0] :]
    return len(names) > 1 and names[0] == "0" and names == list(map(str, range(len(names))))


def _is_broken_row(fields: list[str], row: list[str]) -> bool:
    """A header's only numbers are those of cycles, and a title does not fill the columns."""
    numbers = [field for field in fields if is_number(field)]
    cycles = [[str(first + step) for step in range(len(numbers))] for first in (0, 1)]
    fills_columns = sum(map(bool, fields)) == len(row)
    repeats_contig = fields[0] == row[0] != "" and not _numbers_columns(fields)
    return repeats_contig or (fills_columns and numbers not in cycles)


def _fields(line: str, separator: str) -> list[str]:
    if separator in ",;":
        fields = _quoted_fields(line, separator)
    else:
        fields = spaced_fields(line) if separator == " " else line.rstrip("\n").split(separator)
        if " " not in line and '"' not in line:
            return fields
    return [field.strip(' "\n') for field in fields]


def spaced_fields(line: str) -> list[str]:
    """R parts columns by spaces unless told otherwise, and quotes the texts that may hold some."""
    return _SPACED_FIELD.findall(line) if '"' in line else line.split()


def _quoted_fields(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:_MAX_LINE]], delimiter=separator, skipinitialspace=True))


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))
