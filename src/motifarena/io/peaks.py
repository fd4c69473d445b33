"""Peak lists, and catalogues that hold the peaks of many experiments."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from motifarena.errors import InputError
from motifarena.io.cache import cached
from motifarena.io.catalogues import BETWEEN_COLUMNS, Label, is_numbered, label_of, pick_experiments
from motifarena.io.dialect import is_number
from motifarena.io.files import StrPath, atomic
from motifarena.io.interval_layout import STRENGTHS, UNSTATED, Layout, Stated, find_layout
from motifarena.wording import first_few

_INDEX_ABOVE_BYTES = 4_000_000
_CHUNKS_A_RUN = 16
_CHUNKS_TO_TELL = 4
_ROW_GROUP = 15_000
_PEAKS_OF_AN_EXPERIMENT = 20
_PLACES = ("locus", "sequence", "start", "end", "summit", "thick_start", "thick_end")
_LABELS = ("name", "experiment", "factor")


class Peaks(NamedTuple):
    table: pl.DataFrame
    """`sequence, start, end, centre`, best first."""
    ranked_by: str
    read_as: str


def read_peaks(
    paths: StrPath | Sequence[StrPath],
    select: str = "",
    cache: StrPath | None = None,
    seed: int = 0,
    stated: Stated = UNSTATED,
    *,
    one_factor: bool = True,
) -> Peaks:
    """Pool and rank the peaks of some files; `select` names experiments of a catalogue."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else sorted(paths, key=str)
    layouts = [find_layout(path, stated) for path in listed]
    files = [_read(layout, select, cache, one_factor) for layout in layouts]
    peaks, ranked_by = pl.concat(files), ""
    # A strength that only some files have would put all the others' peaks last.
    for role in (role for role in STRENGTHS if all(role in each.columns for each in layouts)):
        parts = zip(files, layouts, strict=True)
        strengths = pl.concat(_strengths(file[role], layout) for file, layout in parts)
        if strengths.min() != strengths.max():
            ranked_by = role
            break
    if ranked_by:
        peaks = peaks[np.argsort(-strengths.to_numpy(), kind="stable")]
    else:
        order = np.random.default_rng(seed).permutation(len(peaks))
        peaks = peaks.sort("sequence", "centre", "start", "end")[order]
    read_as = " and ".join(dict.fromkeys(_described(each, ranked_by) for each in layouts))
    table = peaks["sequence", "start", "end", "centre"]
    return Peaks(table, ranked_by or "random sample", read_as)


def experiments_in(path: StrPath, cache: StrPath | None = None) -> list[Label]:
    """The experiments of a catalogue, or none for an ordinary list of peaks."""
    layout = find_layout(path)
    if not _is_catalogue(layout, pl.concat(islice(_chunks(layout), _CHUNKS_TO_TELL))):
        return []
    return list(map(label_of, _catalogue(layout, cache)[1]))


def first_name(layout: Layout) -> str:
    """That of the first peak, as a catalogue would call its experiment."""
    cells = {role: layout.table.first_row[at] for role, at in layout.columns.items()}
    if cells.keys() & {"experiment", "factor"}:
        return BETWEEN_COLUMNS.join([cells.get("experiment", ""), cells.get("factor", "")])
    return cells.get("name", "")


def _read(layout: Layout, select: str, cache: StrPath | None, one_factor: bool) -> pl.DataFrame:
    path = layout.table.path
    if select:
        catalogue, names = _catalogue(layout, cache)
        wanted = pick_experiments(names, select, path, one_factor=one_factor)
        return catalogue.filter(pl.col("name").is_in(wanted)).sort("line").collect()
    chunks = []
    for chunk in _chunks(layout):
        if _is_catalogue(layout, chunk):
            pick_experiments(_names(chunk), select, path)
        chunks.append(chunk)
    peaks = pl.concat(chunks)
    # A catalogue that is sorted by experiment may hold only one in each chunk.
    if len(chunks) > 1 and _is_catalogue(layout, peaks):
        pick_experiments(_names(peaks), select, path)
    return peaks


def _strengths(values: pl.Series, layout: Layout) -> pl.Series:
    """Larger is stronger: p- and q-values become -log10, as in narrowPeak, where -1 is none."""
    if values.name not in {"pvalue", "qvalue"}:
        return values
    given, name = values.filter(values != -1), layout.name_of(values.name).lower()
    is_logged = "log" in name or "lg" in name
    if "%" in name or (not is_logged and given.is_between(0, 1).all()):
        return -values.replace(-1, None).log10()
    return -values if (given <= 0).all() and (given < 0).any() else values


def _described(layout: Layout, ranked_by: str) -> str:
    """Also names the numbers that could have ranked the peaks, had we known their meaning."""
    used = (*_PLACES, *_LABELS[1:], ranked_by)
    text = str(replace(layout, columns={r: at for r, at in layout.columns.items() if r in used}))
    table = layout.table
    idle = [
        table.header[at] if table.header else str(at + 1)
        for at, field in enumerate(table.first_row)
        if is_number(field) and at not in layout.columns.values()
    ]
    if not ranked_by and any(idle):
        some = first_few(filter(None, idle), 6)
        text += f"; not ranked, though `columns` could name a score among {some}"
    return text


def _is_catalogue(layout: Layout, peaks: pl.DataFrame) -> bool:
    """Peaks have names of their own, or one for all; a catalogue has a few, each repeated."""
    count = peaks["name"].n_unique() - (peaks["name"] == "").any()
    if count < 2 or layout.columns.keys() & {"experiment", "factor"}:
        return count > 1
    each = (peaks["name"] != "").sum() / count
    if not 2 <= each < _PEAKS_OF_AN_EXPERIMENT:
        return each >= 2
    if "thick_start" in layout.columns or label_of(peaks["name"][0]).factor:
        return True
    # Joined replicates repeat their peaks' numbers, and a nearby gene's peaks are neighbours.
    names = peaks.filter(pl.col("name") != "").sort("sequence", "start")["name"]
    return not is_numbered(names[0]) and len(names.rle()) > 1.5 * count


def _names(peaks: pl.DataFrame) -> list[str]:
    return sorted(set(peaks["name"].unique()) - {""})


def _chunks(layout: Layout) -> Iterator[pl.DataFrame]:
    for rows in layout.table.chunks():
        peaks = layout.locate(rows)
        if layout.columns.keys() & {"experiment", "factor"}:
            experiment, factor = (layout.text(rows, role) for role in ("experiment", "factor"))
            peaks = peaks.with_columns(name=experiment + BETWEEN_COLUMNS + factor)
        if last := _last_number(layout):
            column = layout.columns[last]
            layout.table.refuse(rows, rows[str(column)].is_null(), column, last, "is missing")
        strengths = {name: layout.numbers(rows, name) for name in STRENGTHS}
        yield peaks.with_columns(centre=_centres(layout, rows, peaks), **strengths)


def _last_number(layout: Layout) -> str | None:
    """The last column that matters. A row that lacks it was cut short."""
    if layout.table.header and layout.table.separator != " " and "summit" not in layout.columns:
        return None  # pandas saves a missing value as nothing.
    roles = [role for role in (*STRENGTHS, "summit", "thick_end") if role in layout.columns]
    filled = [role for role in roles if layout.table.first_row[layout.columns[role]]]
    return max(filled, key=layout.columns.__getitem__, default=None)


def _centres(layout: Layout, rows: pl.DataFrame, peaks: pl.DataFrame) -> pl.Series:
    start, end = peaks["start"], peaks["end"]
    if "summit" in layout.columns:
        summit = _summits(layout, rows, start, end)
    else:
        thick = layout.numbers(rows, "thick_start") - layout.first_base
        is_summit = (layout.numbers(rows, "thick_end") == thick + 1) & thick.is_between(start, end)
        summit = thick.set(~is_summit.fill_null(False), None)
    return summit.cast(pl.Int64).fill_null((start + end) // 2)


def _summits(layout: Layout, rows: pl.DataFrame, start: pl.Series, end: pl.Series) -> pl.Series:
    table, column = layout.table, layout.columns["summit"]
    if ":" in table.first_row[column]:  # SEACR gives the stretch of the highest signal.
        _, first, last = layout.loci(rows, "summit")
        return (first + last) // 2
    given = np.floor(layout.numbers(rows, "summit").to_numpy())
    table.refuse(rows, pl.Series(abs(given) > 2**53), column, "summit", "is no position")
    given[given == -1] = np.nan
    # Most tools count the summit from the peak's start, some from the chromosome's.
    starts, ends = start.to_numpy(), end.to_numpy()
    position, offset = given - layout.first_base, given - layout.first_offset
    is_absolute = (
        ((starts <= position) & (position <= ends)).sum() > (offset <= ends - starts).sum()
        or "abs" in layout.name_of("summit").lower()
        or not layout.columns.keys() & {"start", "locus"}
    )
    summit = position if is_absolute else starts + offset
    outside = (summit < starts - layout.first_base) | (summit > ends)
    if outside.sum() > len(rows) / 10:
        cause = "is off its peak, as are many: is this column a summit? If not, give `columns`"
        table.refuse(rows, pl.Series(outside), column, "summit", f"{cause} summit=none")
    return pl.Series(summit, nan_to_null=True)


def _catalogue(layout: Layout, cache: StrPath | None) -> tuple[pl.LazyFrame, list[str]]:
    """A file's peaks and their experiments. A large file is parsed once for all of them."""
    path = layout.table.path
    if not layout.columns.keys() & {*_LABELS}:
        cause = (
            "has no column of names for `select` to pick from: `columns` can give one, as name=4"
        )
        raise InputError(cause, path)
    if os.path.getsize(path) <= _INDEX_ABOVE_BYTES:
        peaks = pl.concat(_chunks(layout))
        return peaks.lazy(), _names(peaks)
    index = cached(path, cache, ".parquet", lambda index: _write_index(layout, index), str(layout))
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
