"""Other tools' predictions: BED, BED12 (clusters), GFF and FIMO's TSV."""

import re
from pathlib import Path
from typing import Any

import polars as pl

from motifarena.errors import InputError
from motifarena.io.dialect import is_blank, is_remark
from motifarena.io.fields import Table
from motifarena.io.files import StrPath, open_text, refuse_pipe
from motifarena.io.intervals import Layout, find_layout

SCHEMA: dict[str, Any] = {
    "line": pl.UInt32,
    "sequence": pl.String,
    "start": pl.Int64,
    "end": pl.Int64,
    "motif": pl.String,
    "name": pl.String,
    "score": pl.Float64,
    "pvalue": pl.Float64,
    "in_cluster": pl.Boolean,
}

_FIMO = {
    "name": "motif_id",
    "alias": "motif_alt_id",
    "sequence": "sequence_name",
    "start": "start",
    "end": "stop",
    "strand": "strand",
    "score": "score",
    "pvalue": "p_value",
}
"""In FIMO's order."""
_GFF_TYPE, _GFF_START = 2, 3
_SIZES, _OFFSETS = 10, 11


def read_predictions(path: StrPath) -> pl.DataFrame:
    """One row a predicted site, 0-based. The sites of a cluster share their `line`."""
    refuse_pipe(path)
    if Path(path).suffix.lower() == ".parquet":
        raise InputError("is Parquet: write the predictions as .tsv or .bed to evaluate them", path)
    if _predicts_nothing(path):
        return pl.DataFrame(schema=SCHEMA)
    layout = find_layout(path)
    table, row = layout.table, layout.table.first_row
    if columns := _fimo_columns(table):
        layout, read = Layout(table, columns, first_base=1), _fimo
    elif layout.columns["start"] == _GFF_START:
        read = _gff
    elif len(row) >= 12 and "thick_start" in layout.columns:
        read = _blocks
    else:
        read = _plain
    rows = pl.concat(read(layout, chunk).select(list(SCHEMA)) for chunk in table.chunks())
    return rows.cast(pl.Schema(SCHEMA))


def _predicts_nothing(path: StrPath) -> bool:
    """A tool that found nothing leaves remarks and a header at most."""
    with open_text(path) as stream:
        return all(
            is_blank(line) or is_remark(line) or re.match(r"motif_id\W", line) for line in stream
        )


def _fimo_columns(table: Table) -> dict[str, int]:
    """By the header, or else by FIMO's order; none if the table is not FIMO's."""
    header, row = [re.sub(r"\W", "_", name.lower()) for name in table.header], table.first_row
    named = {role: header.index(name) for role, name in _FIMO.items() if name in header}
    if named.keys() >= {"sequence", "start", "end", "pvalue"}:
        return named
    is_fimo = len(row) >= len(_FIMO) and row[5] in {"+", "-"} and not (row[1] + row[2]).isdigit()
    return {role: column for column, role in enumerate(_FIMO) if is_fimo}


def _plain(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    return layout.locate(rows).with_columns(
        motif="name",
        name=pl.lit(""),
        score=layout.numbers(rows, "score"),
        pvalue=pl.lit(None, pl.Float64),
        in_cluster=False,
    )


def _fimo(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    pvalues = layout.numbers(rows, "pvalue")
    wrong = ~pvalues.is_between(0, 1).fill_null(False)
    layout.table.refuse(rows, wrong, layout.columns["pvalue"], "p-value", "is not from 0 to 1")
    return _plain(layout, rows).with_columns(name=layout.text(rows, "alias"), pvalue=pvalues)


def _gff(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    def attribute(keys: str) -> pl.Series:
        pattern = rf'(?i)(?:^|;) *(?:{keys})[= ]+"?([^;"]+)'
        return layout.text(rows, "attributes").str.extract(pattern)

    # FIMO's Name is the motif's, followed by the sequence's and the strand.
    place = "_" + layout.text(rows, "sequence") + layout.text(rows, "strand")
    return _plain(layout, rows).with_columns(
        motif=pl.coalesce(
            attribute("name|motif").str.strip_suffix(place), rows[str(_GFF_TYPE)], pl.lit("")
        ),
        name=attribute("alias").fill_null(""),
        pvalue=attribute("p[-_]?value").cast(pl.Float64, strict=False),
    )


def _blocks(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    sizes, offsets = (
        rows[str(column)].fill_null("").str.extract_all(r"\d{1,10}").cast(pl.List(pl.Int64))
        for column in (_SIZES, _OFFSETS)
    )
    wrong = (sizes.list.len() != offsets.list.len()) | (sizes.list.len() == 0)
    if wrong.any():
        cause = "needs as many block sizes as block starts, and at least one"
        raise InputError(cause, layout.table.path, rows.filter(wrong)["line"][0])
    blocks = _plain(layout, rows).with_columns(size=sizes, offset=offsets).explode("size", "offset")
    start = pl.col("start") + pl.col("offset")
    return blocks.with_columns(start=start, end=start + pl.col("size"), in_cluster=True)
