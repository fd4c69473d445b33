"""Writing result tables as Parquet or TSV."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from motifarena import __version__
from motifarena.errors import InputError
from motifarena.files import StrPath, atomic

FORMAT_VERSION = 1


def parquet_metadata(settings: Mapping[str, Any] | None = None) -> dict[str, str]:
    """What every Parquet file carries: its format, and the code and settings that made it."""
    return {
        "motifarena.format_version": str(FORMAT_VERSION),
        "motifarena.version": __version__,
        "motifarena.settings": json.dumps(settings or {}, sort_keys=True, default=str),
    }


def as_text(table: pl.DataFrame) -> pl.DataFrame:
    """Flatten lists, and put `'` before any text that a spreadsheet would run as a formula."""
    lists = pl.selectors.list().cast(pl.List(pl.String)).list.join(",")
    labels = (pl.selectors.categorical() | pl.selectors.enum()).cast(pl.String)
    flat = table.with_columns(lists, labels)
    return flat.with_columns(pl.col(pl.String).str.replace(r"(?s)^([=+\-@\t\r].)", "'$1"))


def write_table(
    table: pl.DataFrame, path: StrPath, settings: Mapping[str, Any] | None = None
) -> None:
    """Write `.parquet` or `.tsv`, atomically."""
    suffix = Path(path).suffix.lower()
    if suffix not in {".parquet", ".tsv"}:
        raise InputError("a table's name must end in .tsv or .parquet", path)
    with atomic(path) as partial:
        if suffix == ".parquet":
            table.write_parquet(partial, metadata=parquet_metadata(settings))
        else:
            as_text(table).write_csv(partial, separator="\t")
