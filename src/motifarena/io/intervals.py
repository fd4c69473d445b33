"""Rows of BED and GFF files, and of the peak callers' tables that resemble them."""

import re
from dataclasses import dataclass

import polars as pl

from motifarena.errors import InputError
from motifarena.io.dialect import is_number
from motifarena.io.fields import MISSING, Table, find_table
from motifarena.io.files import StrPath

Columns = dict[str, int]

STRANDS = {"+", "-", ".", "*", "?"}

_GFF = {"sequence": 0, "start": 3, "end": 4, "score": 5, "strand": 6, "attributes": 8}
_BED = {"sequence": 0, "start": 1, "end": 2, "name": 3, "score": 4, "strand": 5}
_NARROW_PEAK = _BED | {"signal": 6, "pvalue": 7, "qvalue": 8, "summit": 9}
_GAPPED_PEAK = _BED | {"signal": 12, "pvalue": 13, "qvalue": 14}
_THICK_BED = _BED | {"thick_start": 6, "thick_end": 7}
_SWEMBL = {"sequence": 0, "start": 1, "end": 2, "score": 6, "summit": 9}

_HEADERS = {
    "sequence": "chr|chrom|chromosome|contig|seqnames?|sequence",
    "start": "(chrom)?start",
    "end": "(chrom)?end|stop",
    "name": "name",
    "strand": "strand",
    "score": "score|findpeaksscore",
    "signal": "signal(value)?|foldenrichment",
    "pvalue": "(10)?log10pvalue",
    "qvalue": "log10qvalue",
    "summit": "(abs)?summit|peak",
    "thick_start": "thickstart",
    "thick_end": "thickend",
}


@dataclass(frozen=True)
class Layout:
    """Which column of a table holds what."""

    table: Table
    columns: Columns
    first_base: int
    """1 for GFF and the tables of MACS, HOMER and GenomicRanges, 0 for the rest."""

    def locate(self, rows: pl.DataFrame) -> pl.DataFrame:
        """`line`, `sequence`, `start`, `end` and `name` of a chunk of the table's rows."""
        table, columns = self.table, self.columns
        sequence = self.text(rows, "sequence")
        table.refuse(rows, sequence == "", columns["sequence"], "chromosome", "is missing")
        start = table.integers(rows, columns["start"], "start") - self.first_base
        end = table.integers(rows, columns["end"], "end")
        table.refuse(rows, end < start, columns["end"], "end", "lies before the start")
        name = self.text(rows, "name").replace(".", "")
        return rows.select("line", sequence=sequence, start=start, end=end, name=name)

    def text(self, rows: pl.DataFrame, role: str) -> pl.Series:
        if role not in self.columns:
            return pl.repeat("", len(rows), eager=True)
        return rows[str(self.columns[role])].fill_null("")

    def numbers(self, rows: pl.DataFrame, role: str) -> pl.Series:
        if role not in self.columns:
            return pl.repeat(None, len(rows), dtype=pl.Float64, eager=True)
        return self.table.numbers(rows, self.columns[role], role.replace("_", " "))


def read_intervals(path: StrPath) -> pl.DataFrame:
    """`line, sequence, start, end, name, score, strand` of a BED or GFF file; 0-based."""
    layout = find_layout(path)
    return pl.concat(_intervals(layout, rows) for rows in layout.table.chunks())


def _intervals(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    strand = layout.text(rows, "strand")
    if "strand" in layout.columns:
        wrong = ~strand.is_in(["", *STRANDS])
        layout.table.refuse(rows, wrong, layout.columns["strand"], "strand", "is not +, - or .")
    name_in_gff = layout.text(rows, "attributes").str.extract(r"(?i)(?:^|;) *name[= ]\"?([^;\"]+)")
    return layout.locate(rows).with_columns(
        name=pl.coalesce(name_in_gff, "name"),
        score=layout.numbers(rows, "score"),
        strand=strand.replace(["", "*", "?"], "."),
    )


def is_interval(fields: list[str]) -> bool:
    return any(_has_span(fields, column) for column in range(1, len(fields)))


def find_layout(path: StrPath) -> Layout:
    table = find_table(path, is_interval)
    if table is None:
        raise InputError("is not BED or GFF: no row has a start and an end as plain numbers", path)
    row = table.first_row
    if len(row) >= 8 and _has_span(row, 3) and not row[2].isdigit() and row[6] in STRANDS:
        columns, first_base = _GFF, 1
    else:
        # By majority, so that one bad value is reported and does not change the format.
        guesses = [_bed_columns(each) for each in table.first_rows]
        columns, first_base = _follow_header(table, max(guesses, key=guesses.count))
    return Layout(table, _first(columns, len(row)), first_base)


def _follow_header(table: Table, guessed: Columns) -> tuple[Columns, int]:
    """The columns and the first base, where a header knows better than the guess."""
    names = [re.sub(r"[\W_]", "", name.lower()) for name in table.header]
    named = {
        role: column
        for role, pattern in _HEADERS.items()
        for column, name in enumerate(names)
        if re.fullmatch(pattern, name)
    }
    if not named.keys() >= {"sequence", "start", "end"}:
        return guessed, 0
    if {"length", "width", "peakid"} & {*names} or named["start"] != 1:
        return named, int(bool({"foldenrichment", "peakid", "seqnames"} & {*names}))
    unnamed = {role: column for role, column in guessed.items() if column not in named.values()}
    return unnamed | named, 0


def _bed_columns(row: list[str]) -> Columns:
    """After the third, BED's columns hold what each tool wants: their values tell which tool."""
    if len(row) < 5 or not _has_span(row, 1):
        return _BED
    start, end = float(row[1]), float(row[2])
    if row[4] in {"+", "-"}:
        return _first(_BED, 4) | {"strand": 4}
    if not _are_numbers(row[4:5]):
        return _first(_BED, 4)
    if len(row) > 5 and row[5] not in {"", *STRANDS}:
        is_swembl = len(row) == 10 and row[4] == f"{end - start + 1:.0f}" and is_number(row[9])
        return _SWEMBL if is_swembl else _first(_BED, 5)
    if _has_span(row, 6) and re.fullmatch(r"\d+,\d+,\d+|[0.]?", "".join(row[8:9])):
        is_inside = start <= float(row[6]) <= float(row[7]) <= end
        if is_inside or len(row) in {12, 15}:
            return _GAPPED_PEAK if len(row) == 15 else _THICK_BED
    return _NARROW_PEAK if len(row) >= 9 and _are_numbers(row[6:9]) else _BED


def _first(columns: Columns, count: int) -> Columns:
    return {role: column for role, column in columns.items() if column < count}


def _are_numbers(fields: list[str]) -> bool:
    return all(is_number(field) or field.lower() in [*MISSING, "inf"] for field in fields)


def _has_span(fields: list[str], column: int) -> bool:
    span = fields[column : column + 2]
    return len(span) == 2 and all(re.fullmatch(r"\d+(\.0+|(\.\d+)?[eE]\+?\d+)?", x) for x in span)
