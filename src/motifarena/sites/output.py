"""Streaming a scan's rows into Parquet, TSV, BED or GFF."""

from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import Any, BinaryIO

import polars as pl

from motifarena import __version__
from motifarena.io.tracks import GFF_VERSION, Layout
from motifarena.results.tables import stream_parquet

PARQUET_OPTIONS: dict[str, Any] = {
    "use_dictionary": ["collection", "motif", "name", "sequence", "strand"],
    "column_encoding": dict.fromkeys(["start", "end"], "DELTA_BINARY_PACKED"),
    # Rows are in order of position, so only these columns' ranges let a reader skip any.
    "write_statistics": ["sequence", "start"],
}


def write_frames(
    frames: Iterator[pl.DataFrame], stream: BinaryIO, layout: Layout, settings: Mapping[str, Any]
) -> int:
    """Returns the number of rows."""
    if layout == "parquet":
        return stream_parquet(frames, stream, settings, **PARQUET_OPTIONS)
    rows = 0
    # BED and GFF have their remarks on top, and FIMO's table below.
    if layout != "tsv":
        stream.write(GFF_VERSION * (layout == "gff") + _remarks(settings))
    for number, frame in enumerate(frames):
        # Python does the writing, so that a closed pipe ends the command quietly.
        text = BytesIO()
        if layout == "tsv":
            frame.write_csv(text, separator="\t", include_header=not number)
        else:
            frame.write_csv(text, separator="\t", include_header=False, quote_style="never")
        stream.write(text.getvalue())
        rows += len(frame)
    if layout == "tsv":
        stream.write(_remarks(settings))
    return rows


def _remarks(settings: Mapping[str, Any]) -> bytes:
    lines = [f"motifarena {__version__}"]
    for key, values in settings.items():
        lines += [f"{key}: {value}" for value in (values if isinstance(values, list) else [values])]
    return "".join(f"# {' '.join(line.split())}\n" for line in lines).encode()
