"""Which peaks are learnt from: their width, and those that a second list confirms."""

import polars as pl

from motifarena.errors import InputError
from motifarena.genomics.intervals import IntervalSet
from motifarena.io.peaks import read_peaks
from motifarena.io.sources import Source, expand
from motifarena.models.fitting.training_set import MIN_SEQUENCES

PEAK_WIDTH = 201
"""A summit and the 100 bases on either side."""


def agreeing(peaks: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """The peaks that overlap one of `others`, in their own order."""
    starts, ends = peaks["start", "end"].to_numpy().T
    return peaks.filter(IntervalSet(others).overlaps(peaks["sequence"], starts, ends))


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
