"""How near the middle of their sequences the best sites lie."""

import math

import numpy as np

from motifarena.arrays import Floats, Integers
from motifarena.kernels.occupancy import Scores


def centrality(starts: Scores, windows: Integers) -> Floats:
    """(2, models) mean closeness and its error: 1 in the middle, 0 at the ends, 0.5 by chance.

    `starts` is (models, sequences), and `windows` counts the starts that each sequence allows.
    """
    fits = windows > 0
    closeness = 1 - np.abs((2 * starts.compress(fits, axis=1) + 1) / windows[fits] - 1)
    return np.array([closeness.mean(axis=1), closeness.std(axis=1) / math.sqrt(fits.sum())])
