"""Keeping what is tested apart from what was learnt.

- `SplitPart` holds out one share of all experiments, by locus or sequence.
- `HeldOutRegions` takes from a training part what overlaps or repeats the held-out one.
- `held_out` cross-validates a list of sites, in the groups of `group_sites`.
- `fold_of` cross-validates a scan, in which every base of the genome needs a fold.
"""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from motifarena.arrays import Indices, Integers, Mask
from motifarena.genomics.contigs import bare_name
from motifarena.genomics.intervals import IntervalSet, Spans
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.genomics.sequences import (
    UNKNOWN,
    Codes,
    Sequences,
    both_strands,
    reverse_complement,
)
from motifarena.genomics.shared_words import SharedWords

FOLDS = 5
SHARED_BASES = 24
BLOCK = 10_000
"""The genome is held out in blocks of at least this many bases."""
TILE = 1000
"""The folds of a scan take turns at this many bases."""


class SplitPart(NamedTuple):
    """The held-out part of all data, or the rest.

    A locus or a sequence falls in a part by its hash, and so in the same one in every experiment.
    """

    is_held_out: bool
    share: float
    """How much is held out."""
    seed: int

    def peaks(self, peaks: pl.DataFrame, reach: int, block: int = BLOCK) -> pl.DataFrame:
        """Those with every base within `reach` of their centre in this part."""
        loci = [(bare_name(name), centre) for name, centre in peaks["sequence", "centre"].rows()]
        inside = np.ones(len(loci), bool)
        for step in (*range(-reach, reach, block), reach):
            keys = (f"{name} {(centre + step) // block}".encode() for name, centre in loci)
            inside &= self._holds(_checksums(keys))
        return peaks.filter(inside)

    def contrast(self, whole: Contrast) -> Contrast | None:
        """By sequence. None if that leaves no positives, or no controls."""
        positives, controls = self.sequences(whole.positives), self.sequences(whole.controls)
        if not len(positives) or not len(controls):
            return None
        further = {name: self.sequences(each) for name, each in whole.further_controls.items()}
        further = {name: each for name, each in further.items() if len(each)}
        return replace(whole, positives=positives, controls=controls, further_controls=further)

    def array(self, whole: Intensities) -> Intensities | None:
        rows = self.rows(whole.probes)
        return (
            Intensities(whole.probes.take(rows), whole.log_intensities[rows]) if len(rows) else None
        )

    def sequences(self, whole: Sequences) -> Sequences:
        return whole.take(self.rows(whole))

    def rows(self, sequences: Sequences) -> Indices:
        """Those in this part. A sequence and its reverse complement are never parted."""
        forward, backward = (_checksums(strand) for strand in both_strands(sequences))
        return np.flatnonzero(self._holds(forward + backward))

    def _holds(self, checksums: NDArray[np.uint64]) -> Mask:
        salt = np.random.SeedSequence(self.seed).generate_state(1, np.uint64)
        hashes = checksums ^ salt
        # A checksum is linear in its input: stir it, or like keys would fall alike.
        for _ in range(2):
            hashes = (hashes ^ hashes >> 31) * np.uint64(0x9E3779B97F4A7C15)
        held: Mask = hashes / 2**64 < self.share
        return held if self.is_held_out else ~held


class HeldOutRegions(SharedWords):
    """Of held-out parts. Repeats, and regions given as FASTA, put the same bases in both parts."""

    def __init__(self, held_out: Iterable[Contrast]) -> None:
        super().__init__(
            each
            for part in held_out
            for each in (part.positives, part.controls, *part.further_controls.values())
        )

    def removed_from(self, training: Contrast) -> Contrast:
        positives, controls = map(self.absent_from, (training.positives, training.controls))
        return replace(training, positives=positives, controls=controls)


def _checksums(keys: Iterable[bytes]) -> NDArray[np.uint64]:
    return np.fromiter(map(zlib.crc32, keys), np.uint64)


def group_sites(rows: Codes, places: pl.DataFrame | None) -> Integers:
    """Number the sets of rows that are linked by overlapping `places`, or by a long shared word.

    The words find overlaps where there are no coordinates, and copies of a repeat.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = _sharing(rows) if places is None else np.hstack([_sharing(rows), _overlapping(places)])
    graph = coo_array((np.ones(links.shape[1]), tuple(links)), (len(rows), len(rows)))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


def _overlapping(places: pl.DataFrame) -> Integers:
    """Links each row to the first of those that it overlaps, directly or through others."""
    unions = IntervalSet(places).union_of_row
    return np.array([np.arange(len(unions)), np.unique(unions, return_index=True)[1][unions]])


def _sharing(rows: Codes) -> Integers:
    known = rows != UNKNOWN
    k = int(np.clip(np.median(known.sum(axis=1)), 1, SHARED_BASES))
    whole = sliding_window_view(known, k, axis=1).all(axis=2)
    forward, backward = (_words(strand, k) for strand in (rows, reverse_complement(rows)))
    words, owners = np.minimum(forward, backward[:, ::-1])[whole], np.nonzero(whole)[0]
    order = words.argsort()
    same = np.diff(words[order]) == 0
    return np.array([owners[order][:-1][same], owners[order][1:][same]])


def _words(rows: Codes, k: int) -> Integers:
    return np.asarray(np.einsum("...k,k", sliding_window_view(rows, k, axis=1), 5 ** np.arange(k)))


def held_out(groups: Integers, splits: int, rng: np.random.Generator) -> Iterator[Mask]:
    """The test part of each 80/20 split. Every five in a row test each example once."""
    sizes = np.bincount(groups)
    for first in range(0, splits, FOLDS):
        folds, filled = np.zeros(len(sizes), int), np.zeros(FOLDS, int)
        # Large groups tend to go first, so that small ones can even the folds out.
        for group in np.argsort(-sizes * rng.random(len(sizes))):
            folds[group] = filled.argmin()
            filled[folds[group]] += sizes[group]
        yield from (folds[groups] == fold for fold in range(min(FOLDS, splits - first)))


def fold_of(positions: Integers, folds: int) -> Integers:
    return positions // TILE % folds


def clear_of_fold(spans: Spans, fold: int) -> Mask:
    """The spans that touch no tile of a fold, their ends included."""
    first, last = spans.starts // TILE, spans.ends // TILE
    return (fold - first) % FOLDS > last - first
