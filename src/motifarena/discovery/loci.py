"""Which peaks, reads and probes are learnt from."""

import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from motifarena.errors import InputError
from motifarena.genomics.genome import bare_name
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.genomics.sequences import Sequences
from motifarena.io.peaks import read_peaks
from motifarena.io.sources import Source, expand
from motifarena.models.fitting.training_set import MIN_SEQUENCES, as_bytes

PEAK_WIDTH = 201
"""A summit and the 100 bases on either side."""
BLOCK = 10_000
"""The genome is held out in blocks of at least this many bases."""


def agreeing(peaks: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """The peaks that overlap one of `others`, in their own order."""
    contig = pl.col("sequence").map_elements(bare_name, pl.String).alias("contig")
    reach = others.select(contig, "start", "end").sort("start")
    reach = reach.select("contig", last="start", reach=pl.col("end").cum_max().over("contig"))
    return (
        peaks.with_row_index()
        .with_columns(contig, last=pl.col("end") - 1)
        .sort("last")
        .join_asof(reach, on="last", by="contig", check_sortedness=False)
        .filter(pl.col("reach") > pl.col("start"))
        .sort("index")
        .select(peaks.columns)
    )


def shared_peaks(peaks: pl.DataFrame, second_list: Source) -> pl.DataFrame:
    """`agreeing` with a file, if that leaves enough to learn from."""
    files = expand(second_list)
    shared = agreeing(peaks, read_peaks(files).table)
    if len(shared) < MIN_SEQUENCES:
        raise InputError(
            f"overlaps only {len(shared)} of the {len(peaks):,} peaks: are the lists of one "
            "factor, on one assembly?",
            files[0],
        )
    return shared


class SplitPart(NamedTuple):
    """The held-out part of all data, or the rest.

    A locus or a sequence falls on a side by its hash, and so on the same one in every experiment.
    """

    is_held_out: bool
    share: float
    """How much is held out."""
    seed: int

    def peaks(self, peaks: pl.DataFrame, reach: int) -> pl.DataFrame:
        """Those with every base within `reach` of their centre on this side."""
        block = max(BLOCK, 10 * reach)
        loci = [(bare_name(name), centre) for name, centre in peaks["sequence", "centre"].rows()]
        left, right = (
            self._holds(f"{name} {(centre + edge) // block}".encode() for name, centre in loci)
            for edge in (-reach, reach)
        )
        return peaks.filter(left & right)

    def data(self, data: Contrast | Intensities) -> Contrast | Intensities:
        if isinstance(data, Intensities):
            rows = self._rows(data.probes)
            return Intensities(data.probes.take(rows), data.log_intensities[rows])
        positives, controls = (
            each.take(self._rows(each)) for each in (data.positives, data.controls)
        )
        return replace(data, positives=positives, controls=controls, further_controls={})

    def _rows(self, sequences: Sequences) -> NDArray[np.intp]:
        return np.flatnonzero(self._holds(as_bytes(sequences)))

    def _holds(self, keys: Iterable[bytes]) -> NDArray[np.bool_]:
        salt = np.random.SeedSequence(self.seed).generate_state(1, np.uint64)
        hashes = np.fromiter(map(zlib.crc32, keys), np.uint64) ^ salt
        # A checksum is linear in its input: stir it, or like keys would fall alike.
        for _ in range(2):
            hashes = (hashes ^ hashes >> 31) * np.uint64(0x9E3779B97F4A7C15)
        held: NDArray[np.bool_] = hashes / 2**64 < self.share
        return held if self.is_held_out else ~held
