"""A metric's value, and each example's influence on it.

The squares of the influences add up to the value's variance. Those of their differences between
two models add up to the variance of the paired difference.
"""

import numpy as np

from motifarena.arrays import Floats
from motifarena.kernels.auc import share_size
from motifarena.metrics.correlation import standardised
from motifarena.metrics.roc import DeLongPlacements


def auc_influences(scores: Floats, positives: int, fraction: float = 1.0) -> tuple[float, Floats]:
    """The first so many scores are the positives'.

    With a `fraction`, an example outside the best share counts as one at its edge: it has a say in
    where that lies.
    """
    sets = np.split(scores, [positives])
    best = [np.argsort(each)[-share_size(len(each), fraction) :] for each in sets]
    placed = DeLongPlacements.of(*(each[rows] for each, rows in zip(sets, best, strict=True)))
    terms = []
    for each, rows, placements, sign in zip(sets, best, placed, (1, -1), strict=True):
        spread = np.full(len(each), placements[0])
        spread[rows] = placements
        terms.append(sign * (spread - spread.mean()) / len(rows))
    return placed.auc, np.concatenate(terms)


def pearson_influences(x: Floats, y: Floats) -> tuple[float, Floats]:
    x, y = standardised(x), standardised(y)
    r = float(np.mean(x * y))
    return r, (x * y - r * (x**2 + y**2) / 2) / len(x)
