"""Rows of BED and GFF files, and of the peak callers' tables that resemble them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from motifarena.errors import InputError
from motifarena.files import StrPath
from motifarena.sequences.fields import Table, find_table, is_number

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
    columns: Mapping[str, int]
    first_base: int
    """1 for GFF and the tables of MACS and HOMER, 0 for the rest."""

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
    """As in BED, as in GFF, or as in BED after a column of IDs."""
    return any(_has_span(fields, start) for start in (1, 2, 3))


def find_layout(path: StrPath) -> Layout:
    table = find_table(path, is_interval)
    if table is None:
        raise InputError("holds no rows of chromosome, start and end, as BED or GFF do", path)
    row = table.first_row
    names = [re.sub(r"[\W_]", "", name.lower()) for name in table.header]
    named = {
        role: column
        for role, pattern in _HEADERS.items()
        for column, name in enumerate(names)
        if re.fullmatch(pattern, name)
    }
    is_gff = len(row) >= 8 and _has_span(row, 3) and not row[2].isdigit() and row[6] in STRANDS
    columns = _GFF if is_gff else _bed_columns(row)
    if named.keys() >= {"sequence", "start", "end"} and not is_gff:
        is_bed = _has_span(row, 1) and (len(row) < 6 or row[5] in STRANDS)
        kept = {role: column for role, column in columns.items() if column not in named.values()}
        columns = (kept if is_bed and not {"length", "width"} & {*names} else {}) | named
    is_macs_or_homer = bool({"foldenrichment", "peakid"} & {*names}) and columns != _NARROW_PEAK
    present = {role: column for role, column in columns.items() if column < len(row)}
    return Layout(table, present, int(is_gff or is_macs_or_homer or "seqnames" in names))


def _bed_columns(row: list[str]) -> dict[str, int]:
    """Past the sixth, BED's columns mean what each tool wants: their values tell which tool."""
    values = [float(field.replace(",", ".")) if is_number(field) else None for field in row]
    start, end, _, score, _, seventh, eighth, ninth, tenth = (values + [None] * 9)[1:10]
    if start is None or end is None or len(row) < 5:
        return _BED
    if score is None and len(row[4]) > 1 and row[4] != "NA":
        return {role: column for role, column in _BED.items() if column < 4}
    if row[4] in {"+", "-"}:
        return {role: column for role, column in _BED.items() if column < 4} | {"strand": 4}
    if len(row) > 5 and row[5] not in {"", *STRANDS}:
        if score == end - start + 1 and tenth is not None and start <= tenth <= end:
            return _SWEMBL
        return {role: column for role, column in _BED.items() if column < 5}
    if seventh is None or eighth is None:
        return _BED
    if start <= seventh <= eighth <= end and row[6].isdigit() or seventh == eighth == 0:
        is_gapped = len(row) == 15
        if len(row) != 10:
            return _GAPPED_PEAK if is_gapped else _THICK_BED
    return _NARROW_PEAK if ninth is not None or row[8:9] == ["."] else _BED


def _has_span(fields: list[str], column: int) -> bool:
    span = fields[column : column + 2]
    return len(span) == 2 and all(re.fullmatch(r"\d+(\.0+|(\.\d+)?[eE]\+?\d+)?", x) for x in span)
