"""Telling what a file holds from its first lines."""

from typing import Literal

from motifarena.errors import InputError
from motifarena.io.fields import find_table
from motifarena.io.files import StrPath
from motifarena.io.intervals import is_interval
from motifarena.io.probes import is_probe
from motifarena.io.records import record_marker

Content = Literal["peaks", "reads", "probes", "fasta"]


def content_of(path: StrPath) -> Content:
    marker = record_marker(path)
    if marker is not None:
        return "fasta" if marker == ">" else "reads"
    table = find_table(path, lambda fields: is_probe(fields) or is_interval(fields))
    if table is None:
        raise InputError("holds neither peaks, reads, probes nor FASTA sequences", path)
    row = table.first_row
    if not is_probe(row):
        return "peaks"
    # Whole intensities are rare, and a microarray's probes are longer than most inserts.
    read, *counts = sorted(filter(None, row), key=str.isdigit)
    has_counts = counts and all(map(str.isdigit, counts))
    return "reads" if has_counts and (len(counts) > 1 or len(read) < 35) else "probes"
