"""Writing result tables as Parquet or TSV."""

import json
from collections.abc import Iterator, Mapping
from io import BytesIO
from itertools import chain
from typing import IO, Any

import polars as pl

from motifarena import __version__
from motifarena.io.files import StrPath, atomic, checked_suffix
from motifarena.results.versions import FORMAT_VERSION

Table = pl.DataFrame | Iterator[pl.DataFrame]
"""Whole, or in one or more chunks when it may not fit in memory."""

# Without Arrow's own schema, readers see enumerations as plain text. Their statistics would take
# longer than all the rest of the writing.
_LABELS_AS_TEXT = {"store_schema": False, "write_statistics": False, "write_batch_size": 1 << 16}
_FORMULA = r"(?s)^([=+\-@\t\r].)"


def parquet_metadata(settings: Mapping[str, Any] | None = None) -> dict[str, str]:
    """What every Parquet file carries: its format, and the code and settings that made it."""
    return {
        "motifarena.format_version": str(FORMAT_VERSION),
        "motifarena.version": __version__,
        "motifarena.settings": json.dumps(settings or {}, sort_keys=True, default=str),
    }


def as_text(table: pl.DataFrame) -> pl.DataFrame:
    """Flatten lists, and put `'` before any text that a spreadsheet would run as a formula."""
    lists = pl.selectors.list().cast(pl.List(pl.String)).list.join(",").replace("", None)
    labels = (pl.selectors.categorical() | pl.selectors.enum()).cast(pl.String)
    flat = table.with_columns(lists, labels)
    # Looking costs a sixth of replacing, and seldom finds anything.
    risky = (text for text in flat if text.dtype == pl.String and text.str.contains(_FORMULA).any())
    return flat.with_columns(text.str.replace(_FORMULA, "'$1") for text in risky)


def write_table(table: Table, path: StrPath, settings: Mapping[str, Any] | None = None) -> int:
    """Write `.parquet` or `.tsv`, atomically, and return the number of rows."""
    suffix = checked_suffix(path, [".tsv", ".parquet"])
    with atomic(path) as partial, partial.open("wb") as stream:
        if suffix == ".tsv":
            return stream_tsv(table, stream)
        if not isinstance(table, pl.DataFrame):
            return stream_parquet(table, stream, settings)
        # Through memory, because Polars would report a full disk as an error of its own.
        table.write_parquet(encoded := BytesIO(), metadata=parquet_metadata(settings))
        stream.write(encoded.getbuffer())
        return len(table)


def chunks_of(table: Table) -> Iterator[pl.DataFrame]:
    return iter([table]) if isinstance(table, pl.DataFrame) else table


def stream_tsv(table: Table, stream: IO[bytes]) -> int:
    rows = 0
    for number, chunk in enumerate(chunks_of(table)):
        as_text(chunk).write_csv(stream, separator="\t", include_header=number == 0)
        rows += len(chunk)
    return rows


def stream_parquet(
    chunks: Iterator[pl.DataFrame],
    stream: IO[bytes],
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> int:
    """`options` go to PyArrow's `ParquetWriter`."""
    from pyarrow.parquet import ParquetWriter

    first, rows = next(chunks), 0
    options.setdefault("use_dictionary", first.select(~pl.selectors.float()).columns)
    if any(isinstance(kind, pl.Enum) for kind in first.dtypes):
        options = _LABELS_AS_TEXT | options
    schema = first.head(0).to_arrow().schema.with_metadata(parquet_metadata(settings))
    with ParquetWriter(stream, schema, **options) as writer:
        for chunk in chain([first], chunks):
            writer.write_table(chunk.to_arrow())
            rows += len(chunk)
        writer.add_key_value_metadata(parquet_metadata(settings))
    return rows
