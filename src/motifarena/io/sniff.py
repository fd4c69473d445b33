"""Telling what a file holds from its first lines."""

import re
from typing import Literal, NamedTuple

from motifarena.errors import InputError
from motifarena.io.binary_tables import not_a_table
from motifarena.io.columns import Columns
from motifarena.io.counts import counts_in, find_counts
from motifarena.io.dialect import is_remark
from motifarena.io.fields import MISSING, Table, find_table
from motifarena.io.files import StrPath
from motifarena.io.interval_formats import BED, counts_up, has_span
from motifarena.io.interval_layout import find_layout, first_values, is_interval, layout_of
from motifarena.io.probes import is_probe
from motifarena.io.records import is_dna, record_marker

Content = Literal["peaks", "reads", "probes", "fasta"]

_INTENSITY = re.compile("(?i)intensity|signal")
_FRACTION = re.compile(r"-?\d*\.\d*[1-9]\d*")
_CYCLE = re.compile(r"(?i)counts?|(cycle|round)[ _-]?\d+|r0")
_COUNT = re.compile(rf"(?i)\d+(\.0|e\+\d+)?|{'|'.join(map(re.escape, MISSING))}")


class Sniffed(NamedTuple):
    content: Content
    table: Table | None
    """The first rows with a place or a sequence, if the file is a table that has any."""


def content_of(path: StrPath) -> Content:
    return sniff(path).content


def sniff(path: StrPath) -> Sniffed:
    if (marker := record_marker(path)) is not None:
        return Sniffed("fasta" if marker == ">" else "reads", None)
    table = find_table(path, lambda fields: is_probe(fields) or is_interval(fields))
    return Sniffed(_content_of_table(path, table), table)


def _content_of_table(path: StrPath, table: Table | None) -> Content:
    if table and _has_intervals(table):
        return "peaks"
    if table and is_probe(table.first_row):
        return "reads" if _has_reads(path, table) else "probes"
    if table and find_table(path, is_probe):
        return "probes"  # The array's first spots are controls.
    if not table and _has_reads(path, None):
        return "reads"
    try:
        layout = find_layout(path)
        if _ends_follow_starts(layout.table, layout.columns):
            return "peaks"
    except InputError:
        if table:
            raise
    cause = "holds neither peaks, reads, probes nor FASTA sequences"
    raise not_a_table(path) or InputError(cause, path)


def _has_reads(path: StrPath, table: Table | None) -> bool:
    """Whole intensities are rare, and a microarray's probes are longer than most inserts."""
    if table and any(map(_INTENSITY.search, table.header)):
        return False
    if table and not table.header and any(map(_FRACTION.fullmatch, table.first_row)):
        return False
    try:
        table, read_column, cycles = counts_in(table) if table else find_counts(path)
    except InputError:
        return False
    if not cycles:
        return table.width == read_column + 1 <= 2
    if any(map(_CYCLE.fullmatch, cycles)):
        return True
    if len(cycles) == 1 and len(table.first_row[read_column]) >= 35:
        return False
    width, columns = table.width, cycles.values()
    cells = {row[at] for row in table.first_rows if len(row) == width for at in columns}
    return all(map(_COUNT.fullmatch, cells))


def _has_intervals(table: Table) -> bool:
    """Peak callers may add a sequence to their rows, and arrays a spot's row and column."""
    row = table.first_row
    if len(row) == 2 and is_probe(row):
        return False
    if not table.header and (is_dna(row[0]) or counts_up(table.first_rows, 0)):
        return False
    if not table.header and has_span(row, 1):
        return _ends_follow_starts(table, BED.columns)
    try:
        columns = layout_of(table).columns
    except InputError:
        return False
    if table.header:
        return not is_dna(row[columns.get("sequence", 0)])
    return _ends_follow_starts(table, columns)


def _ends_follow_starts(table: Table, columns: Columns) -> bool:
    """In most rows. A matrix of counts has whole numbers too, and so may a line of prose."""
    spans = first_values(table, columns, "start", "end")
    if "end" in columns and 2 * len(spans) < len(table.first_rows):
        return 2 * len(spans) >= sum(not is_remark(row[0]) for row in table.first_rows)
    return 4 * sum(start > end for start, end in spans) <= len(spans)
