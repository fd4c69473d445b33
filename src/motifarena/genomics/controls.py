"""What sites and peaks are told from: random or GC-matched windows of a genome, or shuffles."""

import logging
from collections.abc import Collection, Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from motifarena.arrays import Integers
from motifarena.errors import InputError
from motifarena.genomics.genome import Genome
from motifarena.genomics.intervals import IntervalSet
from motifarena.genomics.sequences import UNKNOWN, Codes, Sequences
from motifarena.genomics.shared_words import SharedWords
from motifarena.genomics.shuffle import shuffle_dinucleotides, shuffle_known

GC_BINS = 50
_WINDOWS_A_BLOCK = 200
_SEARCHED_BASES = 200_000_000
PER_SITE = 10
_TRIES_EACH = 10

log = logging.getLogger(__name__)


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


def genomic_negatives(
    sites: Codes,
    genome: Genome,
    avoided: pl.DataFrame,
    rng: np.random.Generator,
    unlike: SharedWords | None = None,
) -> Codes:
    """Random stretches that touch no `avoided` interval, nor each other. Row `i` goes with site
    `i % len(sites)`, and is unknown wherever that is: missing flanks must not give a site away.
    """
    count, length = sites.shape
    wanted = PER_SITE * count
    contigs = np.array(list(genome.lengths), object)
    firsts = np.cumsum([0, *(size // length for size in genome.lengths.values())])
    tiles = rng.choice(firsts[-1], min(firsts[-1], _TRIES_EACH * wanted), replace=False)
    rows, taken = sites[:0], IntervalSet(avoided)
    for begin in range(0, len(tiles), wanted):
        batch = tiles[begin : begin + wanted]
        contig = firsts.searchsorted(batch, "right") - 1
        starts = (batch - firsts[contig]) * length
        drawn = _free_windows(genome, contigs[contig], starts, length, taken)
        if unlike:
            drawn = drawn[~unlike.found_in(Sequences.from_rows(drawn))]
        rows = np.concatenate([rows, drawn])[:wanted]
        if len(rows) == wanted:
            break
    each = len(rows) // count
    if not each:
        raise InputError("has too little sequence outside the sites to draw negatives", genome.path)
    if each < PER_SITE:
        log.warning("%s has room for only %d negatives a site, not %d", genome.path, each, PER_SITE)
    rows = rows[: each * count]
    rows[np.tile(sites == UNKNOWN, (each, 1))] = UNKNOWN
    return rows


def shuffled_negatives(sites: Codes, rng: np.random.Generator) -> Codes:
    """For want of a genome: each site's known bases, shuffled so as to keep their dinucleotides."""
    copies = Sequences.from_rows(np.tile(sites, (PER_SITE, 1)))
    return shuffle_known(shuffle_dinucleotides, copies, rng).rows


def _gc_bins(rows: Codes) -> NDArray[np.int64]:
    known = np.maximum(np.count_nonzero(rows != UNKNOWN, axis=1), 1)
    strong = np.count_nonzero((rows == 1) | (rows == 2), axis=1)
    return np.asarray(strong * GC_BINS // known, np.int64)


def _random_windows(
    genome: Genome, width: int, peaks: pl.DataFrame, rng: np.random.Generator
) -> Iterator[Codes]:
    """(windows, width) codes of one random block after another, on the contigs that have peaks."""
    around = peaks.with_columns(
        start=pl.min_horizontal("start", pl.col("centre") - width // 2),
        end=pl.max_horizontal("end", pl.col("centre") + width // 2 + 1),
    )
    taken = IntervalSet(around)
    contigs = set(filter(None, map(genome.resolve, peaks["sequence"].unique())))
    size = width * _WINDOWS_A_BLOCK
    blocks = [(name, at) for name in sorted(contigs) for at in range(0, genome.lengths[name], size)]
    for index in rng.permutation(len(blocks))[: _SEARCHED_BASES // size]:
        name, at = blocks[index]
        run = min(size, genome.lengths[name] - at) // width
        yield _free_windows(genome, [name], np.array([at]), width, taken, run)


def _free_windows(
    genome: Genome,
    contigs: Collection[str],
    starts: Integers,
    width: int,
    taken: IntervalSet,
    run: int = 1,
) -> Codes:
    """Of a `run` of adjacent windows from each start, those that have no N and are not `taken`."""
    rows = genome.windows(contigs, starts, run * width).reshape(-1, width)
    begins = starts + width * np.arange(run)[:, None]
    touching = taken.overlaps(contigs, begins, begins + width).T.ravel()
    free: Codes = rows[~touching & (rows.max(axis=1) < UNKNOWN)]
    return free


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
