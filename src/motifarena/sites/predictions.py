"""Other tools' predictions: BED, BED12 (clusters), GFF and FIMO's TSV."""

import re
from pathlib import Path
from typing import Any

import polars as pl

from motifarena.errors import InputError
from motifarena.io.binary_tables import open_table
from motifarena.io.dialect import is_blank, is_remark
from motifarena.io.files import StrPath, refuse_pipe, rest_of_line
from motifarena.io.interval_layout import Layout, find_layout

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

_THICK_START, _SIZES, _OFFSETS = 6, 10, 11


def read_predictions(path: StrPath) -> pl.DataFrame:
    """One row a predicted site, 0-based. The sites of a cluster share their `line`."""
    refuse_pipe(path)
    if Path(path).suffix.lower() == ".parquet":
        raise InputError("is Parquet: write the predictions as .tsv or .bed to evaluate them", path)
    if _predicts_nothing(path):
        return pl.DataFrame(schema=SCHEMA)
    layout = find_layout(path)
    table = layout.table
    if layout.format == "GFF":
        read = _gff
    elif table.width >= 12 and layout.columns.get("thick_start") == _THICK_START:
        read = _blocks
    else:
        read = _with_pvalues if layout.format in {"FIMO", "a table"} else _plain
    rows = pl.concat(read(layout, chunk).select(list(SCHEMA)) for chunk in table.chunks())
    # `scan` names a site GENE|MOTIF.
    gene, motif = (pl.col("motif").str.extract(r"^([^|,]+)\|([^,]+)$", part) for part in (1, 2))
    rows = rows.with_columns(motif=pl.coalesce(motif, "motif"), name=pl.coalesce(gene, "name"))
    return rows.cast(pl.Schema(SCHEMA))


def _predicts_nothing(path: StrPath) -> bool:
    """A tool that found nothing leaves remarks and a header at most."""
    with open_table(path) as stream:
        lines = iter(lambda: rest_of_line(stream, path), "")
        return all(is_blank(x) or is_remark(x) or re.match(r"motif_id\W", x) for x in lines)


def _plain(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    return layout.locate(rows).with_columns(
        motif=pl.coalesce(layout.text(rows, "factor").replace("", None), "name"),
        name=pl.lit(""),
        score=layout.numbers(rows, "score"),
        pvalue=pl.lit(None, pl.Float64),
        in_cluster=False,
    )


def _with_pvalues(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    if "pvalue" not in layout.columns:
        return _plain(layout, rows)
    pvalues = layout.numbers(rows, "pvalue")
    if "log" in layout.name_of("pvalue").lower():
        pvalues = 10.0 ** -pvalues.abs()
    wrong = ~pvalues.is_between(0, 1).fill_null(False)
    layout.table.refuse(rows, wrong, layout.columns["pvalue"], "p-value", "is not from 0 to 1")
    return _plain(layout, rows).with_columns(name=layout.text(rows, "alias"), pvalue=pvalues)


def _gff(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    def attribute(keys: str) -> pl.Series:
        pattern = rf'(?i)(?:^|;) *(?:{keys})[= ]+"?([^;"]+)'
        return layout.text(rows, "attributes").str.extract(pattern)

    feature = rows[str(layout.columns["start"] - 1)]
    # FIMO's Name is the motif's, followed by the sequence's and the strand.
    place = "_" + layout.text(rows, "sequence") + layout.text(rows, "strand")
    return _plain(layout, rows).with_columns(
        motif=pl.coalesce(attribute("name|motif").str.strip_suffix(place), feature, pl.lit("")),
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
