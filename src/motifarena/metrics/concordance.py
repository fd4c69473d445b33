"""Whether paired differences are positive, the larger ones counting for more."""

import numpy as np

from motifarena.arrays import Floats
from motifarena.metrics.paired import Influences


def concordance(differences: Floats) -> Influences:
    """Of (models, pairs): the positive ones' share of the ranks of size, zeros counting half.

    That is Wilcoxon's signed-rank sum, which counts the sums of two differences that are above
    zero. So each pair has a placement among the others, as in DeLong's error of an AUC.
    """
    count, above = differences.shape[1], np.empty(differences.shape)
    for row, order, placed in zip(differences, differences.argsort(), above, strict=True):
        rising = row[order]
        opposite = -rising[::-1]
        placed[order] = (opposite.searchsorted(rising) + opposite.searchsorted(rising, "right")) / 2
    with_itself = (np.sign(differences) + 1) / 2
    value = (above + with_itself).sum(axis=1) / (count * (count + 1))
    terms = 2 * (above - above.mean(axis=1, keepdims=True)) / count**2
    return Influences(value, terms.astype(np.float32))
