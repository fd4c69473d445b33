"""Telling what a file holds from its first lines."""

import re
from typing import Literal

from motifarena.errors import InputError
from motifarena.io.binary_tables import not_a_table
from motifarena.io.counts import find_counts
from motifarena.io.fields import MISSING, Table, find_table
from motifarena.io.files import StrPath, first_bytes
from motifarena.io.interval_formats import counts_up
from motifarena.io.interval_layout import Layout, find_layout, first_values, is_interval, layout_of
from motifarena.io.probes import is_probe
from motifarena.io.records import record_marker

Content = Literal["peaks", "reads", "probes", "fasta"]

_HEAD = 1000
_MATRIX = re.compile(rb"\s*>[^\r\n]*\s+([ACGT][ \t|:\[]+)?-?\d")


def content_of(path: StrPath) -> Content:
    marker = record_marker(path)
    if marker == ">" and _MATRIX.match(first_bytes(path, _HEAD)):
        raise InputError("holds motifs, and no experiment: name it under `motifs`", path)
    if marker is not None:
        return "fasta" if marker == ">" else "reads"
    table = find_table(path, lambda fields: is_probe(fields) or is_interval(fields))
    if table is None or not is_probe(table.first_row):
        return "reads" if table is None and _has_reads(path) else _without_sequences(path, table)
    if _has_intervals(table):
        return "peaks"
    if re.search("(?i)intensity|signal", " ".join(table.header)):
        return "probes"
    return "reads" if _has_reads(path) else "probes"


def _has_reads(path: StrPath) -> bool:
    """Whole intensities are rare, and a microarray's probes are longer than most inserts."""
    try:
        table, read_column, cycles = find_counts(path)
    except InputError:
        return False
    if any(re.fullmatch(r"(?i)counts?|(cycle|round)[ _-]?\d+|r0", cycle) for cycle in cycles):
        return True
    rows = [row for row in table.first_rows if len(row) == table.width]
    cells = (row[column].lower() for row in rows for column in cycles.values())
    if not all(cell in MISSING or re.fullmatch(r"\d+(\.0|e\+\d+)?", cell) for cell in cells):
        return False
    if not cycles:
        return table.width == read_column + 1 <= 2
    return len(cycles) > 1 or len(table.first_row[read_column]) < 35


def _without_sequences(path: StrPath, table: Table | None) -> Content:
    """Peaks, unless it is an array whose first spots are controls."""
    if table and _has_intervals(table):
        return "peaks"
    if table and find_table(path, is_probe):
        return "probes"
    try:
        layout = layout_of(table) if table else find_layout(path)
    except InputError:
        if table:
            raise
        layout = None
    if layout is None or not _ends_follow_starts(layout):
        cause = "holds neither peaks, reads, probes nor FASTA sequences"
        raise not_a_table(path) or InputError(cause, path)
    return "peaks"


def _ends_follow_starts(layout: Layout) -> bool:
    """In most rows. A matrix of counts has whole numbers too."""
    spans = first_values(layout.table, layout.columns, "start", "end")
    return 4 * sum(start > end for start, end in spans) <= len(spans)


def _has_intervals(table: Table) -> bool:
    """Peak callers may add a sequence to their rows, and arrays a spot's row and column."""
    try:
        layout = layout_of(table)
    except InputError:
        return False
    if table.header:
        return not is_probe([table.first_row[layout.columns.get("sequence", 0)], ""])
    has_contigs = not is_probe([table.first_row[0], ""]) and not counts_up(table.first_rows, 0)
    return has_contigs and _ends_follow_starts(layout)
