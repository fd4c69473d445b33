"""Telling what a file holds from its first lines."""

import re
from typing import Literal

from motifarena.errors import InputError
from motifarena.io.binary_tables import not_a_table
from motifarena.io.fields import Table, find_table
from motifarena.io.files import StrPath
from motifarena.io.interval_formats import counts_up
from motifarena.io.interval_layout import find_layout, first_values, is_interval, layout_of
from motifarena.io.probes import is_probe
from motifarena.io.records import record_marker

Content = Literal["peaks", "reads", "probes", "fasta"]


def content_of(path: StrPath) -> Content:
    marker = record_marker(path)
    if marker is not None:
        return "fasta" if marker == ">" else "reads"
    table = find_table(path, lambda fields: is_probe(fields) or is_interval(fields))
    if table is None or not is_probe(row := table.first_row):
        return _without_sequences(path, table)
    if _has_intervals(table):
        return "peaks"
    if re.search("(?i)intensity|signal", " ".join(table.header)):
        return "probes"
    row = row[table.header[:1] == [""] and row[0].isdecimal() :]  # Without the rows' numbers.
    # Whole intensities are rare, and a microarray's probes are longer than most inserts.
    read, *counts = sorted(filter(None, row), key=str.isdigit)
    has_counts = counts and all(map(str.isdigit, counts))
    return "reads" if has_counts and (len(counts) > 1 or len(read) < 35) else "probes"


def _without_sequences(path: StrPath, table: Table | None) -> Content:
    """Peaks, unless it is an array whose first spots are controls."""
    if table and not _has_intervals(table) and find_table(path, is_probe):
        return "probes"
    try:
        find_layout(path)
    except InputError:
        if table is None:
            cause = "holds neither peaks, reads, probes nor FASTA sequences"
            raise not_a_table(path) or InputError(cause, path) from None
        raise
    return "peaks"


def _has_intervals(table: Table) -> bool:
    """Peak callers may add a sequence to their rows, and arrays a spot's row and column."""
    try:
        columns = layout_of(table).columns
    except InputError:
        return False
    if table.header:
        return not is_probe([table.first_row[columns.get("sequence", 0)], ""])
    spans = first_values(table, columns, "start", "end")
    has_contigs = not is_probe([table.first_row[0], ""]) and not counts_up(table.first_rows, 0)
    return has_contigs and all(start <= end for start, end in spans)
