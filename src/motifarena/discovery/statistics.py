"""How well scores tell positives from their rivals, and whether chance would do as well."""

import math

import numpy as np

from motifarena.discovery.pool import Floats


def share_size(count: int, fraction: float) -> int:
    return max(1, round(fraction * count))


def auc(positives: Floats, rivals: Floats, fraction: float = 1.0) -> float:
    """The Mann-Whitney statistic of the best share of each, with ties counting one half."""
    ours, theirs = (
        np.sort(each)[-share_size(len(each), fraction) :] for each in (positives, rivals)
    )
    beaten = theirs.searchsorted(ours, "left") + theirs.searchsorted(ours, "right")
    return float(beaten.mean() / (2 * len(theirs)))


def rank_test(positives: Floats, rivals: Floats) -> float:
    """The one-sided p-value of Savage's rank test, which weighs the best ranks most.

    That suits a motif which only some of the positives hold.
    """
    n, total = len(positives), len(positives) + len(rivals)
    _, groups, sizes = np.unique(
        np.concatenate([positives, rivals]), return_inverse=True, return_counts=True
    )
    if len(sizes) == 1:
        return 1.0
    by_rank = np.cumsum(1 / np.arange(total, 0, -1)) - 1
    scores = (np.add.reduceat(by_rank, np.cumsum(sizes) - sizes) / sizes)[groups]
    scores /= scores.std()
    spread = math.sqrt(n * (total - n) / (total - 1))
    skew = float(np.mean(scores**3)) * (total - 2 * n) / (total - 2) / spread
    z = _unskew(float(scores[:n].sum()) / spread, max(skew, 1e-6))
    return max(math.erfc(z / math.sqrt(2)) / 2, 1e-300)


def _unskew(z: float, skew: float) -> float:
    """Wilson and Hilferty's cube root. Without it, few positives would get too low a p-value."""
    return 6 / skew * (math.cbrt(1 + skew * z / 2) - 1) + skew / 6
