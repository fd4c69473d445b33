"""AUCs from scores: exact from double precision, and within a tolerance from single.

Scores are counted into histogram bins, and pairs within a bin count as ties. Those pairs are in
doubt, and so are near-ties on either side of a bin's edge. Where there are too many, the fullest
bins are split: first into sub-bins as narrow as single precision allows, and those into scores
redone in double precision. A small set is simply redone whole.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Floats, Integers
from motifarena.kernels._histogram import Histogram, bins_to_split, count_bins, splice, walk
from motifarena.kernels._sorted import bin_keys, count_sorted, walk_sorted
from motifarena.kernels.backends import active_backend
from motifarena.kernels.occupancy import Scores
from motifarena.kernels.reads import READS_FLOOR

# Under the promised 2e-4, and 2e-5 above 0.99. Small sets can afford the tighter one throughout.
TOLERANCE, NEAR_PERFECT, TIGHT_TOLERANCE = 1.8e-4, 0.989, 1.8e-5
SORT_LIMIT = 30_000  # sequences; for more, a histogram is quicker
PILOT, MAX_BINS = 1024, 2**17
_FLOOR_BITS = int(np.float32(READS_FLOOR).view(np.int32))  # the higher of the kernels' floors

Counts = NDArray[np.uint32]
"""(2, bins): positives, then controls, lowest bin first."""

Rescore = Callable[[Integers, Integers | None], Scores]
"""Gives the scores of some motifs again in double precision, on some sequences or on all."""


def share_size(count: int, fraction: float) -> int:
    return max(1, round(fraction * count))


class Cutoffs(NamedTuple):
    sizes: Integers
    """The numbers of positives and of controls. Scores come in that order."""
    kept: Integers
    """(cut-offs, 2): how many of the best of each are compared."""

    @classmethod
    def at(cls, fractions: Sequence[float], positives: int, controls: int) -> Self:
        sizes = positives, controls
        kept = [[share_size(size, fraction) for size in sizes] for fraction in fractions]
        return cls(np.array(sizes), np.array(kept))


def tolerance_at(values: Floats | float) -> Floats:
    return np.where(values < NEAR_PERFECT, TOLERANCE, TIGHT_TOLERANCE)


def sorted_keys(scores: Scores, positives: int, noise_bits: int) -> NDArray[np.unsignedinteger]:
    """Each motif's `bin_keys`, ascending."""
    floor = _FLOOR_BITS if scores.dtype == np.float32 else 0
    keys = bin_keys(scores.view(f"u{scores.itemsize}"), positives, floor, noise_bits)
    keys.sort(axis=1)
    return keys


def exact_aucs(scores: Scores, cutoffs: Cutoffs, noise_bits: int = 0) -> Floats:
    """(motifs, cut-offs, 3): the AUC, its standard error and its share of pairs in doubt.

    Scores that differ only in their last `noise_bits` are put down to rounding, and tie.
    """
    keys = sorted_keys(scores, cutoffs.sizes[0], noise_bits)
    return walk_sorted(keys, *cutoffs, reach=min(noise_bits, 1))


def single_aucs(scores: Scores, cutoffs: Cutoffs, noise_bits: int, rescore: Rescore) -> Floats:
    """As `exact_aucs`, from single precision."""
    if scores.shape[1] > SORT_LIMIT:
        return np.array(
            [
                _binned_aucs(motif, row, cutoffs, noise_bits, rescore)
                for motif, row in enumerate(scores)
            ]
        )
    found = exact_aucs(scores, cutoffs, noise_bits)
    doubtful = np.flatnonzero((found[..., 2] / 2 > TIGHT_TOLERANCE).any(axis=1))
    if len(doubtful):
        found[doubtful] = exact_aucs(rescore(doubtful, None), cutoffs)
    return found


def _binned_aucs(
    motif: int, scores: Scores, cutoffs: Cutoffs, noise_bits: int, rescore: Rescore
) -> Floats:
    def count_exactly(members: Integers) -> Counts:
        positives = int(members.searchsorted(cutoffs.sizes[0]))
        return count_sorted(sorted_keys(rescore(np.array([motif]), members), positives, 0)[0])

    backend = active_backend().number
    histogram = _Histogram(backend, scores, cutoffs, noise_bits)
    found = walk(backend, histogram.counts, *cutoffs)
    for cut, (value, _, doubt) in enumerate(found.tolist()):
        tolerance = float(tolerance_at(value + doubt / 2))
        if doubt / 2 > tolerance:
            kept = cutoffs.kept[cut]
            finer = _refined(backend, histogram, kept, 2 * tolerance * kept.prod(), count_exactly)
            found[cut] = walk(backend, finer, cutoffs.sizes, kept[None])[0]
    return found


class _SubBins:
    """Some sequences, whose indices ascend, and the sub-bin of each single-precision score."""

    def __init__(self, indices: Integers, bins: Integers, size: int, positives: int) -> None:
        self._indices, self._bins = indices, bins
        self.counts = count_bins(bins, int(indices.searchsorted(positives)), size)

    def members(self, chosen: Integers) -> Integers:
        wanted = np.zeros(self.counts.shape[1], bool)
        wanted[chosen] = True
        return self._indices.compress(wanted.take(self._bins))


class _Histogram:
    """A histogram that spends its bins where a pilot sample says that the cut-offs reach."""

    def __init__(self, backend: int, scores: Scores, cutoffs: Cutoffs, noise_bits: int) -> None:
        self._bits, self._positives = scores.view(np.int32), int(cutoffs.sizes[0])
        sides = self._bits[: self._positives], self._bits[self._positives :]
        pilots = [np.sort(side[:: max(1, len(side) // PILOT)]) for side in sides]
        # Start four of the pilot's standard errors below the widest cut-off.
        widest = map(max, *cutoffs.kept.tolist(), (0, 0))
        below = [max(0, 0.93 - kept / len(side)) for kept, side in zip(widest, sides, strict=True)]
        reach = [int(p[int(share * len(p))]) for p, share in zip(pilots, below, strict=True)]
        lowest = max(_FLOOR_BITS, *reach)
        # Above either side's best there is nothing to tie with; the pilot misses the very best.
        span = max(0, min(int(pilot[-1]) for pilot in pilots) - lowest) * 3 // 2
        shift = max(6, (span // min(len(scores) // 2, MAX_BINS)).bit_length())
        # Two bins lie between the cut-offs and bin 0, which holds too many scores to split.
        first = max(_FLOOR_BITS + 2 * 2**shift, lowest - 2 * 2**shift)
        bins = (span >> shift) + 5
        self._kernel = Histogram(backend, first, shift, bins)
        self.counts = self._kernel.count(self._bits, self._positives)
        self._telling_bits = max(0, shift - noise_bits)

    def split(self, chosen: Integers) -> _SubBins:
        count = int(self.counts.take(chosen, axis=1).sum())
        sub_bins = min(2 * count, MAX_BINS // 2) // len(chosen)
        finer = min(self._telling_bits, sub_bins.bit_length())
        indices, bins = self._kernel.subdivide(self._bits, chosen, count, finer)
        return _SubBins(indices, bins, len(chosen) << finer, self._positives)


def _refined(
    backend: int,
    bins: _Histogram | _SubBins,
    kept: Integers,
    allowed: float,
    count_exactly: Callable[[Integers], Counts],
) -> Counts:
    """The counts, with bins split until at most `allowed` pairs of the `kept` are in doubt."""
    # A histogram saves half the allowance for the next round.
    share = 0.5 if isinstance(bins, _Histogram) else 1
    # Only the lowest of a side's kept can straddle its cut-off, so those held are a smaller AUC.
    chosen, kept, left_tied = bins_to_split(backend, bins.counts, kept, allowed, share)
    if not len(chosen):
        return bins.counts
    allowed -= left_tied
    if isinstance(bins, _Histogram):
        finer = _refined(backend, bins.split(chosen), kept, allowed, count_exactly)
    else:
        finer = count_exactly(bins.members(chosen))
    return splice(bins.counts, chosen, finer)
