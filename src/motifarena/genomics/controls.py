"""Genomic controls with the GC content of the peaks."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from motifarena.errors import InputError
from motifarena.genomics.genome import Genome
from motifarena.genomics.sequences import UNKNOWN, Codes, Sequences

GC_BINS = 50
_WINDOWS_A_BLOCK = 200
_SEARCHED_BASES = 200_000_000


def gc_matched_windows(
    genome: Genome, positives: Sequences, peaks: pl.DataFrame, rng: np.random.Generator
) -> Sequences:
    """For each positive, a window within 2% of its GC content that has no N and touches no peak.

    Where the search finds too few of some content, the nearest content stands in.
    """
    wanted = np.bincount(_gc_bins(positives.rows), minlength=GC_BINS + 1)
    found = np.zeros_like(wanted)
    pool = []
    for rows in _random_windows(genome, positives.rows.shape[1], peaks, rng):
        bins = _gc_bins(rows)
        # Spare windows are kept too, to stand in for their neighbours.
        useful = found[bins] < len(positives)
        pool.append(rows[useful])
        found += np.bincount(bins[useful], minlength=len(found))
        if (found >= wanted).all() and len(pool) >= len(positives) / 10:
            break
    if not found.sum():
        raise InputError("has no room outside the peaks for GC-matched controls", genome.path)
    candidates = rng.permutation(np.concatenate(pool))
    return Sequences.from_rows(candidates[_nearest(_gc_bins(candidates), wanted)])


def _gc_bins(rows: Codes) -> NDArray[np.int64]:
    known = np.maximum(np.count_nonzero(rows != UNKNOWN, axis=1), 1)
    strong = np.count_nonzero((rows == 1) | (rows == 2), axis=1)
    return np.asarray(strong * GC_BINS // known, np.int64)


def _random_windows(
    genome: Genome, width: int, peaks: pl.DataFrame, rng: np.random.Generator
) -> Iterator[Codes]:
    """(windows, width) codes of one random block after another, on the contigs that have peaks."""
    own_names = {name: genome.resolve(name) for name in peaks["sequence"].unique()}
    spans = peaks.select(
        pl.col("sequence").replace_strict(own_names, return_dtype=pl.String),
        start=pl.min_horizontal("start", pl.col("centre") - width // 2),
        end=pl.max_horizontal("end", pl.col("centre") + width // 2 + 1),
    ).drop_nulls()
    by_contig = {
        str(name): rows.select("start", "end").to_numpy().T
        for (name,), rows in spans.group_by("sequence")
    }
    size = width * _WINDOWS_A_BLOCK
    blocks = [
        (name, at) for name in sorted(by_contig) for at in range(0, genome.lengths[name], size)
    ]
    for index in rng.permutation(len(blocks))[: _SEARCHED_BASES // size]:
        name, at = blocks[index]
        codes = genome.fetch(name, at, at + size)
        rows = codes[: len(codes) // width * width].reshape(-1, width)
        free = rows.max(axis=1, initial=0) < UNKNOWN
        starts, ends = by_contig[name] - at
        near = (ends > 0) & (starts < size)
        for start, end in zip(starts[near], ends[near], strict=True):
            free[max(start, 0) // width : (end - 1) // width + 1] = False
        yield rows[free]


def _nearest(bins: NDArray[np.int64], wanted: NDArray[np.int64]) -> list[int]:
    """Indices of as many candidates as each bin wants: its own first, then its neighbours'."""
    spare = [np.flatnonzero(bins == each).tolist() for each in range(len(wanted))]
    lacking, chosen = wanted.tolist(), []
    for distance in sorted(range(-GC_BINS, GC_BINS + 1), key=abs):
        for each in range(max(0, -distance), min(len(wanted), len(wanted) - distance)):
            taken = spare[each + distance][: lacking[each]]
            del spare[each + distance][: len(taken)]
            lacking[each] -= len(taken)
            chosen += taken
    return chosen
