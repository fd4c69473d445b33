"""How near the middle of their sequences the best sites lie."""

from motifarena.arrays import Floats, Integers
from motifarena.kernels._centrality import closeness, densest
from motifarena.kernels.occupancy import Scores

PILE_UP = 21
"""The bases over which `densest_offset` counts sites."""


def centrality(starts: Scores, windows: Integers) -> Floats:
    """(2, models) mean closeness and its error: 1 in the middle, 0 at the ends, 0.5 by chance.

    `starts` is (models, sequences), and `windows` counts the starts that each sequence allows.
    """
    return closeness(starts, windows)


def densest_offset(starts: Scores, windows: Integers) -> Floats:
    """For each model, the bases from the middle to where its best sites lie most densely."""
    return densest(starts, windows, PILE_UP)
