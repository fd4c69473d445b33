"""Giving positives and controls the same lengths, since occupancy grows with length.

Only A, C, G and T count: a window with another letter adds nothing.
"""

import numpy as np

from motifarena.arrays import Integers
from motifarena.errors import InputError
from motifarena.genomics.sequences import UNKNOWN, Sequences, middles
from motifarena.io.files import StrPath
from motifarena.wording import counted

TOLERATED = 0.0025
"""What length alone may add to an AUC: the effect of 1% more bases."""
MASKING_TOLERATED, FEWEST_MASKED = 0.02, 20
"""The same for windows of a genome, some of which run into the gaps of any assembly."""
SHORTEST = 50
"""No set loses half of its bases to be cut below this."""
LEFT_OUT = 0.1
"""The most controls that are left out for being shorter than the peaks' windows."""


def known_lengths(sequences: Sequences) -> Integers:
    return sequences.lengths - np.diff(_unknown(sequences).searchsorted(sequences.offsets))


def length_bias(ours: Integers, theirs: Integers) -> float:
    """How far from even the chances are that either of a pair holds a random motif's best site."""
    one, other = (_quantiles(each, 200) + 0.5 for each in (ours, theirs))
    return float(abs(np.mean(one[:, None] / np.add.outer(one, other)) - 0.5))


def refuse_masking(windows: Sequences, controls: Sequences, genome: StrPath | None) -> None:
    """Windows have one width, but a hard-masked genome leaves fewer bases beside peaks."""
    sets = windows, controls
    ours, theirs = known = [known_lengths(each) for each in sets]
    masked = sum(np.count_nonzero(k < s.lengths) for k, s in zip(known, sets, strict=True))
    if masked >= FEWEST_MASKED and length_bias(ours, theirs) > MASKING_TOLERATED:
        raise InputError(
            f"leaves the peaks' windows {ours.mean():.0f} known bases on average and the controls "
            f"{theirs.mean():.0f}, so every motif would favour one set: give a genome whose "
            "repeats are not masked with N",
            genome,
        )


def match_lengths(
    positives: Sequences, controls: Sequences, rng: np.random.Generator
) -> tuple[Sequences, Sequences, str]:
    """Cut each sequence to the other set's length at its own quantile, and say if any was cut."""
    ours, theirs = known_lengths(positives), known_lengths(controls)
    if not len(ours) or not len(theirs) or length_bias(ours, theirs) <= TOLERATED:
        return positives, controls, ""

    def wanted(own: Integers, others: Integers) -> Integers:
        # Files are often sorted by strength, which must not decide among equal lengths.
        ranks = np.lexsort((rng.random(len(own)), own)).argsort()
        return np.minimum(own, _quantiles(others, len(own))[ranks])

    kept = wanted(ours, theirs)
    said = _describe(ours, theirs, float(kept.mean()))
    return cut(positives, kept), cut(controls, wanted(theirs, ours)), said


def match_windows(width: int, controls: Sequences) -> tuple[int, Sequences, str]:
    """As `match_lengths` for windows of one width, which they keep or all lose alike."""
    ours, theirs = np.array([width]), known_lengths(controls)
    if length_bias(ours, theirs) <= TOLERATED:
        return width, controls, ""
    width = min(width, int(np.quantile(theirs, LEFT_OUT, method="lower")))
    said, rows = _describe(ours, theirs, width), np.flatnonzero(theirs >= width)
    if len(rows) < len(controls):
        said += f", less {counted(len(controls) - len(rows), 'shorter control')}"
    return width, cut(controls.take(rows), np.full(len(rows), width)), said


def cut(sequences: Sequences, known: Integers) -> Sequences:
    """The longest middle of each that has no more than so many `known` bases."""
    unknown, lengths = _unknown(sequences), sequences.lengths
    low, high = np.zeros_like(lengths), lengths
    while (low < high).any():
        tried = (low + high + 1) // 2
        starts = sequences.offsets[:-1] + (lengths - tried) // 2
        masked = unknown.searchsorted(starts + tried) - unknown.searchsorted(starts)
        fits = tried - masked <= known
        low, high = np.where(fits, tried, low), np.where(fits, high, tried - 1)
    return middles(sequences, low)


def _describe(ours: Integers, theirs: Integers, kept: float) -> str:
    """Refuses a cut that would leave too little to hold a site."""
    means = f"positives average {ours.mean():,.0f} known bases and controls {theirs.mean():,.0f}"
    if kept < min(SHORTEST, max(ours.mean(), theirs.mean()) / 2):
        raise InputError(
            f"{means}, so every motif would favour the longer, and cut alike they would keep only "
            f"{kept:.0f}: give controls as long as the positives, or none"
        )
    return f"{means}, so both were cut about their centres to {kept:,.0f}"


def _quantiles(lengths: Integers, count: int) -> Integers:
    return np.sort(lengths)[(2 * np.arange(count) + 1) * len(lengths) // (2 * count)]


def _unknown(sequences: Sequences) -> Integers:
    return np.flatnonzero(sequences.codes == UNKNOWN)
