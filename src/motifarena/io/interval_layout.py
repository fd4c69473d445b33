"""Deciding how a table of intervals is read: as the user says, as its header does, or by format."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from motifarena.errors import InputError
from motifarena.io import interval_formats as formats
from motifarena.io.binary_tables import not_a_table
from motifarena.io.columns import (
    Columns,
    describe_columns,
    named_columns,
    overridden,
    parse_columns,
)
from motifarena.io.dialect import column_key, is_number
from motifarena.io.fields import Table, find_table
from motifarena.io.files import StrPath
from motifarena.io.interval_formats import LOCUS, Format, counts_up, has_span, is_position
from motifarena.io.sources import one_file, split_stated
from motifarena.wording import first_few

STRENGTHS = ("signal", "qvalue", "pvalue", "score")
"""The first of these that varies ranks peaks."""

_PLACEHOLDER = re.compile(r"(?:v|x|field|column)?(\d+)")
"""What R, readr, pandas, Polars and bedToBigBed call a column that had no name."""


class Stated(NamedTuple):
    """What the user says of a file, in place of what we would take it for."""

    format: str = ""
    columns: str = ""
    first_base: int | None = None


UNSTATED = Stated()


@dataclass(frozen=True)
class StatedFile:
    """A path that carries what the user said of it to whichever step reads it."""

    path: StrPath
    stated: Stated

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    __str__ = __fspath__


def stated_file(source: StrPath, stated: Stated = UNSTATED) -> StatedFile:
    """One file, with what is stated before its name, as in `bed:1-based:score=7:FILE`."""
    words, file = split_stated(os.fspath(source))
    for word in words:
        if word in ("0-based", "1-based"):
            stated = stated._replace(first_base=int(word[0]))
        elif "=" in word:
            stated = stated._replace(columns=f"{stated.columns},{word}")
        elif word in formats.FORMATS:
            stated = stated._replace(format=word)
        else:
            known = f"a format ({', '.join(formats.FORMATS)}), 0-based, 1-based nor ROLE=COLUMN"
            raise InputError(f"no such file, and `{word}:` is neither {known}", source)
    return StatedFile(one_file([file]), stated)


@dataclass(frozen=True)
class Layout:
    """Which column of a table holds what."""

    table: Table
    format: str
    columns: Columns
    first_base: int
    first_offset: int

    def __str__(self) -> str:
        shown = {role: at for role, at in self.columns.items() if role != "attributes"}
        columns = describe_columns(shown, self.table.header)
        return f"{self.format}; {self.first_base}-based; columns {columns}"

    def name_of(self, role: str) -> str:
        """In the header; empty without one."""
        return self.table.header[self.columns[role]] if self.table.header else ""

    def locate(self, rows: pl.DataFrame) -> pl.DataFrame:
        """`line`, `sequence`, `start`, `end` and `name` of a chunk of the table's rows."""
        table, columns = self.table, self.columns
        if "locus" in columns:
            sequence, start, end = self.loci(rows, "locus")
            at_start = at_end = columns["locus"]
        else:
            sequence = self.text(rows, "sequence")
            table.refuse(rows, sequence == "", columns["sequence"], "chromosome", "is missing")
            at_start = columns.get("start", columns.get("summit", 0))
            at_end = columns.get("end", at_start)
            start = table.integers(rows, at_start, "start") - self.first_base
            end = table.integers(rows, at_end, "end") if "end" in columns else start + 1
        if self.first_base:
            cause = "cannot be 1-based: is the file 0-based? If so, give `first_base` 0"
            table.refuse(rows, start < 0, at_start, "start", cause)
        table.refuse(rows, end < start, at_end, "end", "lies before the start")
        name = self.text(rows, "name").replace(".", "")
        return pl.DataFrame(
            {"line": rows["line"], "sequence": sequence, "start": start, "end": end, "name": name}
        )

    def loci(self, rows: pl.DataFrame, role: str) -> tuple[pl.Series, pl.Series, pl.Series]:
        """The contigs, starts and ends in a column of texts such as `chr1:100-200`."""
        parts = self.text(rows, role).str.extract_groups(LOCUS).struct.unnest()
        numbers = parts.select(start=pl.coalesce("2", "4"), end=pl.coalesce("3", "5"))
        start, end = numbers.cast(pl.Int64, strict=False)
        self.table.refuse(rows, start.is_null(), self.columns[role], role, "is not chr:start-end")
        start -= self.first_base
        return parts["1"], start, end.fill_null(start + 1)

    def text(self, rows: pl.DataFrame, role: str) -> pl.Series:
        if role not in self.columns:
            return pl.repeat("", len(rows), eager=True)
        texts = rows[str(self.columns[role])]
        return texts.fill_null("") if texts.has_nulls() else texts

    def numbers(self, rows: pl.DataFrame, role: str) -> pl.Series:
        if role not in self.columns:
            return pl.repeat(None, len(rows), dtype=pl.Float64, eager=True)
        return self.table.numbers(rows, self.columns[role], role.replace("_", " "))


def is_interval(fields: list[str]) -> bool:
    if any(has_span(fields, column) for column in range(1, len(fields))):
        return True
    return any(":" in field and re.match(LOCUS, field) for field in fields[:2])


def find_layout(path: StrPath, stated: Stated = UNSTATED) -> Layout:
    stated = path.stated if isinstance(path, StatedFile) else stated
    try:
        table = find_table(path, is_interval) or _table_of_points(path, stated)
    except InputError:
        # A point and a whole number beside it, further down, look like a start and an end.
        if not (table := _table_of_points(path, stated)):
            raise
    if table is None:
        cause = "is not BED or GFF: no row has a start and an end as plain numbers"
        raise not_a_table(path) or InputError(cause, path)
    return layout_of(table, stated)


def layout_of(table: Table, stated: Stated = UNSTATED) -> Layout:
    given = parse_columns(stated.columns, formats.ROLES, table.header, table.width, table.path)
    if stated.format:
        found = _placed(table, formats.format_named(stated.format))
    else:
        found = _by_header(table) if table.header else _placed(table)
    columns = found.columns
    if any(given.get(role) is not None for role in STRENGTHS):
        columns = {role: at for role, at in columns.items() if role not in STRENGTHS}
    if "start" in given:
        columns = overridden(columns, {"locus": None})
    columns = overridden(columns, given)
    if not _has_coordinates(columns):
        names = first_few(filter(None, table.header or table.first_row), 8)
        raise InputError(
            f"which of its columns ({names}) are the chromosome, the start and the end? "
            "Name them chr, start and end, or give `columns`, such as sequence=1,start=2,end=3",
            table.path,
        )
    if not (stated.format or stated.columns or table.header):
        if error := table.first_line > 1 and not_a_table(table.path):
            raise error
        _refuse_contradicted(table, columns)
    first_base = found.first_base if stated.first_base is None else stated.first_base
    return Layout(table, found.name, columns, first_base, found.first_offset)


def _table_of_points(path: StrPath, stated: Stated) -> Table | None:
    """Rows with one position each, or with loci such as `chr1_100_200`. These need a header."""

    def is_row(fields: list[str]) -> bool:
        return any(map(is_position, fields[1:])) or bool(re.match(LOCUS, fields[0]))

    table = find_table(path, is_row)
    return table if table and (table.header or stated.columns or stated.format) else None


def _has_coordinates(columns: Columns) -> bool:
    has_place = "summit" in columns or columns.keys() >= {"start", "end"}
    return "locus" in columns or ("sequence" in columns and has_place)


def _placed(table: Table, known: Format | None = None, order: list[int] | None = None) -> Format:
    """A format's roles on the columns in `order`: by default all but one that labels the rows."""
    order = order or list(range(_has_row_labels(table), table.width))
    rows = [[row[at] for at in order if at < len(row)] or [""] for row in table.first_rows]
    found = known or formats.format_of(rows)
    columns = {role: order[at] for role, at in found.columns.items() if at < len(order)}
    return found._replace(columns=columns)


def _has_row_labels(table: Table) -> bool:
    """R and pandas number the rows, and UCSC's tables start with a bin."""
    row = table.first_row
    if table.header:
        return not table.header[0]
    is_shifted = row[0].isdecimal() and has_span(row, 2) and float(row[2]) <= float(row[3])
    return is_shifted and (not is_position(row[1]) or counts_up(table.first_rows, 0))


def _by_header(table: Table) -> Format:
    """Only a column that the header merely numbers means what its position does."""
    keys, row = list(map(column_key, table.header)), table.first_row
    numbered = [at for at, key in enumerate(keys) if _PLACEHOLDER.fullmatch(key)]
    if len(numbered) == sum(map(bool, keys)):
        return _placed(table)
    named = named_columns(table.header, formats.NAMES)
    if "summit" in named and keys[named["summit"]] == "peak" and _labels_peaks(table, named):
        del named["summit"]
    first = int(not keys[0])
    if named.get("start") == first + 1 and not re.search("peak|name|id$", keys[first]):
        named.setdefault("sequence", first)
    if not _has_coordinates(named):
        # A label such as peak_1_2 looks like a locus, but a named chromosome rules that out.
        loci = [at for at, field in enumerate(row[:2]) if re.match(LOCUS, field)]
        named |= {"locus": loci[0]} if loci and "sequence" not in named else {}
    elif numbered and keys[numbered[0]][-1] == "4" and named.keys() >= {"start", "end"}:
        order = [named["sequence"], named["start"], named["end"], *numbered]
        named = _placed(table, order=order).columns | named
    found = formats.tool_of(keys) or Format("a table", {}, int("locus" in named))
    if found != formats.SWEMBL:
        found = found._replace(first_base=_base_by_width(table, named, found.first_base))
    return found._replace(columns=named)


def _labels_peaks(table: Table, named: Columns) -> bool:
    """`peak` is narrowPeak's summit, but people also give that name to a column of labels."""
    at = named["summit"]
    is_first = at < named.get("end", table.width) and not named.keys() >= {"signal", "qvalue"}
    return is_first or not is_number(table.first_row[at]) or counts_up(table.first_rows, at)


def _base_by_width(table: Table, named: Columns, otherwise: int) -> int:
    """A width that takes in both the start and the end shows that they count from 1."""
    sized = named | named_columns(table.header, {"width": "width length"})
    spans = first_values(table, sized, "start", "end", "width")
    excess = {width - (end - start) for start, end, width in spans}
    return int(excess.pop()) if excess in ({0}, {1}) else otherwise


def _refuse_contradicted(table: Table, columns: Columns) -> None:
    """Without a header, a score is known only by its place, where tools put other things too."""
    rows = first_values(table, columns, "start", "end", "score")
    if "signal" in columns or len({score for *_, score in rows}) < 4:
        return
    # With neither a name nor a strand in place, nothing shows that the table is BED.
    around = table.first_row[columns["score"] - 1 : columns["score"] + 2]
    is_amid = "name" in columns and len(around) == 3 and all(map(is_number, around))
    signs: dict[str, Callable[[float, float, float], bool]] = {
        "positions": lambda start, end, score: 1000 < start <= score <= end,
        "lengths": lambda start, end, score: score - (end - start) in {0, 1},
        "p-values": lambda start, end, score: 0 <= score <= 0.1,
        "one of several measures": lambda *_: is_amid,
    }
    for kind, fits in signs.items():
        if all(fits(*row) for row in rows):
            at = columns["score"] + 1
            raise InputError(
                f"has no header, and column {at} looks like {kind}: is it a score? Add a header, "
                f"or give `format` or `columns` (score={at}, pvalue={at}, summit={at}, score=none)",
                table.path,
            )


def first_values(table: Table, columns: Columns, *roles: str) -> list[list[float]]:
    """Of the first rows that have a number for each role."""
    if not columns.keys() >= {*roles}:
        return []
    wanted, found = [columns[role] for role in roles], []
    for row in table.first_rows:
        try:
            found.append([float(row[at].replace(",", ".")) for at in wanted])
        except (IndexError, ValueError):
            continue
    return found
