"""Peak lists, and catalogues that hold the peaks of many experiments."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import polars as pl

from motifarena.errors import InputError
from motifarena.files import StrPath, atomic
from motifarena.sequences.cache import cached
from motifarena.sequences.fields import pick
from motifarena.sequences.intervals import Layout, find_layout

STRENGTHS = ("signal", "qvalue", "pvalue", "score")
"""The first of these that varies ranks the peaks. P and q-values are given as -log10."""

_INDEX_ABOVE_BYTES = 4_000_000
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
        wanted = [pl.col("name") == name for name in pick(names, select, path, "experiment")]
        return peaks.filter(pl.any_horizontal(wanted)).sort("line").collect()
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
        strengths = {name: layout.numbers(rows, name) for name in STRENGTHS}
        yield peaks.with_columns(centre=_centres(layout, rows, peaks), **strengths)


def _centres(layout: Layout, rows: pl.DataFrame, peaks: pl.DataFrame) -> pl.Series:
    start, end = peaks["start"], peaks["end"]
    if "summit" in layout.columns:
        given = layout.numbers(rows, "summit").floor().replace(-1, None) - layout.first_base
        # Most tools count the summit from the peak's start, some from the chromosome's.
        is_absolute = given.is_between(start, end).sum() > (given <= end - start).sum()
        summit = given if is_absolute else start + given
        outside = ~summit.is_between(start - layout.first_base, end)
        layout.table.refuse(rows, outside, layout.columns["summit"], "summit", "is off its peak")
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
    """Sort by name, so that the statistics of the row groups lead to an experiment's peaks."""
    with TemporaryDirectory(dir=index.parent) as folder, atomic(index) as partial:
        names: set[str] = set()
        parts = []
        for number, peaks in enumerate(_chunks(layout)):
            names.update(_names(peaks))
            parts.append(Path(folder, f"{number}.parquet"))
            peaks.write_parquet(parts[-1], compression="lz4")
        metadata = {"experiments": json.dumps(sorted(names))}
        pl.scan_parquet(parts, glob=False).sort("name").sink_parquet(
            partial, row_group_size=20_000, metadata=metadata
        )
