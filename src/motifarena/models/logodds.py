"""From counts to odds against a background, with a pseudocount that the background shares out."""

import numpy as np

from motifarena.arrays import Floats
from motifarena.models.motif import Matrix

PSEUDOSITES = 2
"""Of the matrices that we fit. Where another program's scores are matched, it sets its own."""


def odds(counts: Matrix, background: Floats, pseudosites: float | Floats = PSEUDOSITES) -> Matrix:
    """Of (..., width, 4) counts: each base's probability over its `background`."""
    totals = counts.sum(axis=-1, keepdims=True)
    ratios: Matrix = (counts + pseudosites * background) / ((totals + pseudosites) * background)
    return ratios


def log_odds(counts: Matrix, background: Floats) -> Floats:
    """(..., width, 5) weights of (..., width, 4) counts. An unknown base scores the average."""
    weights = np.log(odds(counts, background))
    return np.concatenate([weights, (weights * background).sum(axis=-1, keepdims=True)], axis=-1)
