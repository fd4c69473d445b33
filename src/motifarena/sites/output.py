"""Streaming a scan's rows into Parquet, TSV or BED."""

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl

from motifarena import __version__
from motifarena.errors import InputError
from motifarena.files import StrPath
from motifarena.sites.search import Layout
from motifarena.tables import parquet_metadata

LAYOUTS: dict[str, Layout] = {".parquet": "parquet", ".tsv": "tsv", ".bed": "bed"}


def layout_of(path: StrPath) -> Layout:
    suffix = Path(path).suffix.lower()
    if suffix not in LAYOUTS:
        raise InputError("a scan's name must end in .tsv, .bed or .parquet", path)
    return LAYOUTS[suffix]


def write_frames(
    frames: Iterator[pl.DataFrame], stream: BinaryIO, layout: Layout, settings: Mapping[str, Any]
) -> int:
    """Returns the number of rows."""
    if layout == "parquet":
        return _write_parquet(frames, stream, settings)
    rows = 0
    # BED has its remarks on top, and FIMO's table below.
    if layout == "bed":
        stream.write(_remarks(settings))
    for number, frame in enumerate(frames):
        stream.flush()
        frame.write_csv(stream, separator="\t", include_header=layout == "tsv" and not number)
        rows += len(frame)
    if layout == "tsv":
        stream.write(_remarks(settings))
    return rows


def _remarks(settings: Mapping[str, Any]) -> bytes:
    lines = [f"motifarena {__version__}"]
    for key, values in settings.items():
        lines += [f"{key}: {value}" for value in (values if isinstance(values, list) else [values])]
    return "".join(f"# {' '.join(line.split())}\n" for line in lines).encode()


def _write_parquet(
    frames: Iterator[pl.DataFrame], stream: BinaryIO, settings: Mapping[str, Any]
) -> int:
    from pyarrow.parquet import ParquetWriter

    tables = (frame.to_arrow() for frame in frames)
    first, rows = next(tables), 0
    schema = first.schema.with_metadata(parquet_metadata(settings))
    repeating = ["collection", "motif", "name", "sequence", "strand"]
    steps = dict.fromkeys(["start", "end"], "DELTA_BINARY_PACKED")
    with ParquetWriter(stream, schema, use_dictionary=repeating, column_encoding=steps) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
            rows += len(table)
    return rows
