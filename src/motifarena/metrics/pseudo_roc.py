"""The pseudo-ROC curve, in which chance under a background model stands in for controls."""

import math

import numpy as np

from motifarena.arrays import Floats


def pseudo_roc(pvalues: Floats, windows: float) -> Floats:
    """(2, models) areas and their errors, from (models, sequences) p-values of best hits.

    A hit's false-positive rate is the chance of one as good among `windows` independent ones.
    """
    count = pvalues.shape[1]
    misses = (1 - pvalues) ** windows
    # The second term is what straight lines between the curve's points add to its steps.
    areas = misses.mean(axis=1) + (1 - misses.min(axis=1)) / (2 * count)
    return np.array([areas, misses.std(axis=1) / math.sqrt(count)])
