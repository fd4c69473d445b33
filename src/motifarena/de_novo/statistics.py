"""Whether chance would tell positives from controls as well as some scores do."""

import math

import numpy as np

from motifarena.arrays import Floats


def permutation_test(positives: Floats, negatives: Floats) -> float:
    """The chance that as many scores, drawn from both sets, add up to as much as the positives'.

    It comes from the first three moments of that sum, which are known exactly.
    """
    n, total = len(positives), len(positives) + len(negatives)
    scores = np.concatenate([positives, negatives])
    if not np.ptp(scores):
        return 1.0
    scores = (scores - scores.mean()) / scores.std()
    spread = math.sqrt(n * (total - n) / (total - 1))
    skew = float(np.mean(scores**3)) * (total - 2 * n) / (total - 2) / spread
    z = _unskew(float(scores[:n].sum()) / spread, max(skew, 1e-6))
    return max(math.erfc(z / math.sqrt(2)) / 2, 1e-300)


def _unskew(z: float, skew: float) -> float:
    """Wilson and Hilferty's cube root. Without it, few positives would get too low a p-value."""
    return 6 / skew * (math.cbrt(1 + skew * z / 2) - 1) + skew / 6
