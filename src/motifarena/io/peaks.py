"""Peak lists, and catalogues that hold the peaks of many experiments."""

import json
import os
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from motifarena.errors import InputError
from motifarena.io.cache import cached
from motifarena.io.files import StrPath, atomic
from motifarena.io.intervals import Layout, find_layout
from motifarena.io.select import pick

STRENGTHS = ("signal", "qvalue", "pvalue", "score")
"""The first of these that varies ranks the peaks. P and q-values are given as -log10."""

_INDEX_ABOVE_BYTES = 4_000_000
_CHUNKS_A_RUN = 4
_ROW_GROUP = 15_000
_PEAKS_OF_AN_EXPERIMENT = 20


class Peaks(NamedTuple):
    table: pl.DataFrame
    """`sequence, start, end, centre`, best first."""
    ranked_by: str


def read_peaks(
    paths: StrPath | Sequence[StrPath],
    select: str = "",
    cache: StrPath | None = None,
    seed: int = 0,
) -> Peaks:
    """Pool and rank the peaks of some files; `select` names experiments of a catalogue."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else sorted(paths, key=str)
    peaks = pl.concat(_read_file(path, select, cache) for path in listed)
    ranked_by = next((name for name in STRENGTHS if peaks[name].drop_nulls().n_unique() > 1), "")
    if ranked_by:
        peaks = peaks.sort(ranked_by, descending=True, nulls_last=True, maintain_order=True)
    else:
        order = np.random.default_rng(seed).permutation(len(peaks))
        peaks = peaks.sort("sequence", "centre", "start", "end")[order]
    return Peaks(peaks.select("sequence", "start", "end", "centre"), ranked_by or "random sample")


def experiments_in(path: StrPath, cache: StrPath | None = None) -> list[str]:
    """The experiments of a catalogue, or none for an ordinary list of peaks."""
    layout = find_layout(path)
    if not _is_catalogue(layout, next(_chunks(layout))):
        return []
    return _catalogue(path, cache)[1]


def _read_file(path: StrPath, select: str, cache: StrPath | None) -> pl.DataFrame:
    if select:
        peaks, names = _catalogue(path, cache)
        wanted = pl.col("name").is_in(pick(names, select, path, "experiment"))
        return peaks.filter(wanted).sort("line").collect()
    layout, chunks = find_layout(path), []
    for chunk in _chunks(layout):
        if _is_catalogue(layout, chunk):
            pick(_names(chunk), select, path, "experiment")
        chunks.append(chunk)
    return pl.concat(chunks)


def _is_catalogue(layout: Layout, peaks: pl.DataFrame) -> bool:
    """Peaks have names of their own, or one for all; a catalogue has a few, each repeated."""
    count = len(_names(peaks))
    repeats = 2 if "thick_start" in layout.columns else _PEAKS_OF_AN_EXPERIMENT
    return 1 < count <= (peaks["name"] != "").sum() / repeats


def _names(peaks: pl.DataFrame) -> list[str]:
    return sorted(set(peaks["name"].unique()) - {""})


def _chunks(layout: Layout) -> Iterator[pl.DataFrame]:
    for rows in layout.table.chunks():
        peaks = layout.locate(rows)
        if last := _last_number(layout):
            column = layout.columns[last]
            layout.table.refuse(rows, rows[str(column)].is_null(), column, last, "is missing")
        strengths = {name: layout.numbers(rows, name) for name in STRENGTHS}
        yield peaks.with_columns(centre=_centres(layout, rows, peaks), **strengths)


def _last_number(layout: Layout) -> str | None:
    """The last column that matters. A row that lacks it was cut short."""
    roles = [role for role in (*STRENGTHS, "summit", "thick_end") if role in layout.columns]
    filled = [role for role in roles if layout.table.first_row[layout.columns[role]]]
    return max(filled, key=layout.columns.__getitem__, default=None)


def _centres(layout: Layout, rows: pl.DataFrame, peaks: pl.DataFrame) -> pl.Series:
    start, end = peaks["start"], peaks["end"]
    if "summit" in layout.columns:
        given = layout.numbers(rows, "summit").floor().replace(-1, None) - layout.first_base
        # Most tools count the summit from the peak's start, some from the chromosome's.
        is_absolute = given.is_between(start, end).sum() > (given <= end - start).sum()
        summit = given if is_absolute else start + given
        outside = ~summit.is_between(start - layout.first_base, end)
        if outside.sum() > len(rows) / 10:
            cause = "is off its peak, as are many: is this column a summit?"
            layout.table.refuse(rows, outside, layout.columns["summit"], "summit", cause)
    else:
        thick = layout.numbers(rows, "thick_start")
        is_summit = (layout.numbers(rows, "thick_end") == thick + 1) & thick.is_between(start, end)
        summit = thick.set(~is_summit.fill_null(False), None)
    return summit.cast(pl.Int64).fill_null((start + end) // 2)


def _catalogue(path: StrPath, cache: StrPath | None) -> tuple[pl.LazyFrame, list[str]]:
    """A file's peaks and their experiments. A large file is parsed once for all of them."""
    layout = find_layout(path)
    if "name" not in layout.columns:
        raise InputError("has no column of names for `select` to pick from", path)
    if os.path.getsize(path) <= _INDEX_ABOVE_BYTES:
        peaks = pl.concat(_chunks(layout))
        return peaks.lazy(), _names(peaks)
    index = cached(path, cache, ".parquet", lambda index: _write_index(layout, index))
    names = json.loads(pl.read_parquet_metadata(index)["experiments"])
    return pl.scan_parquet(index, glob=False), names


def _write_index(layout: Layout, index: Path) -> None:
    """Sort each run of peaks by name: the row groups' statistics then lead to an experiment."""
    from pyarrow.parquet import ParquetWriter

    chunks = _chunks(layout)
    first = next(chunks)
    chunks, schema = chain([first], chunks), first.head(0).to_arrow().schema
    names: set[str] = set()
    with (
        atomic(index) as partial,
        ParquetWriter(partial, schema, use_dictionary=["sequence", "name"]) as writer,
    ):
        while run := list(islice(chunks, _CHUNKS_A_RUN)):
            peaks = pl.concat(run).sort(pl.col("name").cast(pl.Categorical))
            names.update(_names(peaks))
            for group in peaks.iter_slices(_ROW_GROUP):
                writer.write_table(group.to_arrow())
        writer.add_key_value_metadata({"experiments": json.dumps(sorted(names))})
