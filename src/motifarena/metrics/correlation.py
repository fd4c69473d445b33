"""Correlations of many models' scores with one set of measurements.

Scores are (models, sequences), and results (2, models): each value and its standard error.
"""

import numpy as np

from motifarena.arrays import Floats, Integers, Mask
from motifarena.kernels._pearson import MOTIFS_AT_ONCE, correlate
from motifarena.kernels.backends import aligned_empty
from motifarena.kernels.occupancy import SINGLE_FLOOR, Scores

# Log occupancies that vary less than this are too close together for single precision.
_SINGLE_DEVIATION = 0.05


def pearson(x: Floats, y: Floats) -> Floats:
    """For each row of `x`, over the columns where it is finite."""
    found, finite = np.full((2, len(x)), np.nan), np.isfinite(x)
    whole = finite.all(axis=1)
    together = np.split(np.flatnonzero(whole), range(MOTIFS_AT_ONCE, whole.sum(), MOTIFS_AT_ONCE))
    for models in filter(len, [*together, *np.flatnonzero(~whole)[:, None]]):
        rows = np.flatnonzero(finite[models[0]])
        if len(rows) > 2:
            moments = correlate(_side_by_side(x[models]), rows, standardised(y[rows]))
            found[:, models] = moments[:2, : len(models)]
    return found


def spearman(x: Scores, y: Floats) -> Floats:
    from scipy.stats import rankdata

    return pearson(rankdata(x, axis=1), rankdata(y))


class ApproximatePearson:
    """The fast case: the logarithms of a few models' single-precision occupancies."""

    AT_ONCE = MOTIFS_AT_ONCE

    def __init__(self, occupancies: Scores) -> None:
        """Overwrites them."""
        occupancies[occupancies < SINGLE_FLOOR] = np.nan
        self._count = len(occupancies)
        self._logs = _side_by_side(np.log(occupancies, out=occupancies))

    def against(self, sequences: Integers, standard: Floats) -> tuple[Floats, Mask]:
        """With some sequences' `standardised` measurements. Also says which results to trust."""
        moments = correlate(self._logs, sequences, standard)[:, : self._count]
        return moments[:2], moments[2] > _SINGLE_DEVIATION


def standardised(values: Floats) -> Floats:
    if values.min() == values.max():
        return np.full(len(values), np.nan)
    return np.asarray((values - values.mean()) / values.std())


def _side_by_side(rows: Scores) -> Scores:
    columns = aligned_empty((rows.shape[1], MOTIFS_AT_ONCE), rows.dtype)
    columns[:, : len(rows)], columns[:, len(rows) :] = rows.T, 0
    return columns
