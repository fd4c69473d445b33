"""Writing BED and GFF3 that a genome browser takes, plain or bgzipped."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, Literal, cast

import polars as pl

from motifarena.io.files import StrPath, atomic, checked_suffix

Layout = Literal["parquet", "tsv", "bed", "gff"]

LAYOUTS: dict[str, Layout] = {
    ".tsv": "tsv",
    ".parquet": "parquet",
    ".bed": "bed",
    ".bed.gz": "bed",
    ".gff": "gff",
    ".gff.gz": "gff",
    ".gff3": "gff",
    ".gff3.gz": "gff",
}
GFF_VERSION = b"##gff-version 3\n"
BED6 = ["sequence", "start", "end", "bed_name", "bed_score", "strand"]

_LONGEST_NAME = 255
_RESERVED = "%;=&,\t\n\r"


def layout_of(path: StrPath) -> Layout:
    return LAYOUTS[checked_suffix(path, list(LAYOUTS))]


@contextmanager
def open_output(path: StrPath) -> Iterator[BinaryIO]:
    """Written whole or not at all. A name that ends in `.gz` gets BGZF, which tabix can index."""
    with atomic(path) as partial, partial.open("wb") as stream:
        if not str(path).lower().endswith(".gz"):
            yield stream
            return
        from pysam.libcbgzf import BGZFile

        with BGZFile(str(partial), "wb", None) as compressed:
            yield cast(BinaryIO, compressed)


def bed_name(text: pl.Expr) -> pl.Expr:
    """With no space, and nothing that a spreadsheet would run."""
    plain = text.str.replace_all(r"\s", "_").str.replace(r"^([-+=@])", "'$1")
    return plain.str.head(_LONGEST_NAME).replace("", ".").alias("bed_name")


def bed_score(value: pl.Expr) -> pl.Expr:
    return value.round().clip(0, 1000).cast(pl.Int16).alias("bed_score")


def gff_attributes(**values: pl.Expr) -> pl.Expr:
    """Those that are null are left out."""
    escapes = {mark: f"%{ord(mark):02X}" for mark in _RESERVED}
    pairs = (f"{key}=" + x.cast(pl.String).str.replace_many(escapes) for key, x in values.items())
    return pl.concat_str(pairs, separator=";", ignore_nulls=True).alias("attributes")


def as_gff(rows: pl.DataFrame, feature: str = "nucleotide_motif") -> pl.DataFrame:
    """From 0-based rows that have a `score`, a `strand` and `attributes`."""
    return rows.select(
        "sequence",
        pl.lit("motifarena").alias("source"),
        pl.lit(feature).alias("type"),
        pl.col("start") + 1,
        *("end", "score", "strand"),
        pl.lit(".").alias("phase"),
        "attributes",
    )
