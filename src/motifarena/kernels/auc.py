"""AUCs from scores: exact in double precision, and quick but with a known doubt in single."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.kernels._auc import label_scores, walk_histogram, walk_sorted
from motifarena.kernels.occupancy import SINGLE_FLOOR, Scores

SORT_LIMIT = 30_000  # sequences; for more, a histogram is quicker
PILOT = 1024


class Aucs(NamedTuple):
    """Each is (motifs, cut-offs)."""

    value: NDArray[np.float64]
    se: NDArray[np.float64]
    tied: NDArray[np.float64]
    """The share of pairs counted as ties. The value is within half of this of the truth."""


def aucs(scores: Scores, positives: int, kept: NDArray[np.int64], ulps: int = 0) -> Aucs:
    """For (motifs, positives then controls) scores, and (cut-offs, 2) numbers kept of each.

    Scores within `ulps` units in the last place may differ by rounding alone, and are tied.
    """
    single = scores.dtype == np.float32
    if single and scores.shape[1] > SORT_LIMIT:
        walked = np.array([_by_histogram(row, positives, kept) for row in scores])
    else:
        floor = _bits(SINGLE_FLOOR) if single else 0
        keys = label_scores(scores.view(f"u{scores.itemsize}"), positives, floor)
        keys.sort(axis=1)
        walked = walk_sorted(keys, positives, kept, ulps)
    return Aucs(*np.moveaxis(walked, -1, 0))


def _bits(score: float) -> int:
    """Non-negative floats sort as their bits do, which are close to their logarithm."""
    return int(np.float32(score).view(np.int32))


def _by_histogram(scores: Scores, positives: int, kept: NDArray[np.int64]) -> NDArray[np.float64]:
    """Spend the bins where a pilot sample says that the walk goes. A miss shows up as ties."""
    bits = scores.view(np.int32)
    lowest, highest = _bits(SINGLE_FLOOR), []
    for side, most in zip((bits[:positives], bits[positives:]), kept.max(axis=0), strict=True):
        pilot = np.sort(side[:: max(1, len(side) // PILOT)])
        lowest = max(lowest, int(pilot[int(len(pilot) * max(0, 0.93 - most / len(side)))]))
        highest.append(int(pilot[-1]))
    span = max(1, min(highest) - lowest) * 2
    shift = max(6, (span // min(len(bits) // 2, 2**17)).bit_length())
    # Off a round number, where the perfect match would straddle two bins.
    return walk_histogram(bits, positives, kept, lowest - 2**shift // 3, shift, (span >> shift) + 2)
