"""How near the middle of their sequences the best sites lie."""

import math

import numpy as np

from motifarena.arrays import Floats, Integers
from motifarena.kernels.occupancy import Scores

PILE_UP = 21
"""The bases over which `densest_offset` counts sites."""


def centrality(starts: Scores, windows: Integers) -> Floats:
    """(2, models) mean closeness and its error: 1 in the middle, 0 at the ends, 0.5 by chance.

    `starts` is (models, sequences), and `windows` counts the starts that each sequence allows.
    """
    fits = windows > 0
    closeness = 1 - np.abs((2 * starts.compress(fits, axis=1) + 1) / windows[fits] - 1)
    return np.array([closeness.mean(axis=1), closeness.std(axis=1) / math.sqrt(fits.sum())])


def densest_offset(starts: Scores, windows: Integers) -> Floats:
    """For each model, the bases from the middle to where its best sites lie most densely."""
    fits = windows > 0
    reach = int(windows.max()) // 2
    width = 2 * reach + 1
    shifts = (reach - (windows[fits] - 1) // 2) + width * np.arange(len(starts))[:, None]
    cells = starts.compress(fits, axis=1).astype(np.int64) + shifts
    counts = np.bincount(cells.ravel(), minlength=width * len(starts)).reshape(-1, width)
    weights = np.bartlett(min(2 * PILE_UP + 1, width))
    return np.array([np.convolve(row, weights, "same").argmax() - reach for row in counts], float)
