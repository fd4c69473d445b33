"""Rows of BED and GFF files, and of the tables that resemble them."""

from collections.abc import Iterator

import polars as pl

from motifarena.io.files import StrPath
from motifarena.io.interval_formats import STRANDS
from motifarena.io.interval_layout import Layout, find_layout


def read_intervals(path: StrPath) -> pl.DataFrame:
    """`line, sequence, start, end, name, score, strand` of a BED or GFF file; 0-based."""
    return pl.concat(iter_intervals(path))


def iter_intervals(path: StrPath) -> Iterator[pl.DataFrame]:
    layout = find_layout(path)
    return (_intervals(layout, rows) for rows in layout.table.chunks())


def _intervals(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    strand = layout.text(rows, "strand")
    if "strand" in layout.columns:
        wrong = ~strand.is_in(["", *STRANDS])
        layout.table.refuse(rows, wrong, layout.columns["strand"], "strand", "is not +, - or .")
    found = layout.locate(rows)
    if "attributes" in layout.columns:
        name = layout.text(rows, "attributes").str.extract(r"(?i)(?:^|;) *name[= ]\"?([^;\"]+)")
        found = found.with_columns(name=name.fill_null(""))
    elif "factor" in layout.columns:
        found = found.with_columns(name=layout.text(rows, "factor"))
    return found.with_columns(
        score=layout.numbers(rows, "score"), strand=strand.replace(["", "*", "?"], ".")
    )
