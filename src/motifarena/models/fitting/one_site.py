"""Expectation-maximisation for rows that each hold one site, near their middle, on either strand.

For sequences that may hold none, anywhere, see `em`.
"""

from collections.abc import Callable

import numpy as np

from motifarena.arrays import Floats, Integers
from motifarena.genomics.sequences import Codes
from motifarena.kernels._forest import expected_counts
from motifarena.models.motif import Matrix

ROUNDS = 20


def fit_one_site(
    strands: Codes,
    reaches: Integers,
    groups: Integers,
    weights: Floats,
    weights_of: Callable[[Matrix], Floats],
) -> Matrix:
    """Each group's (width, 4) counts, with a row's site within its reach of the middle.

    `strands` is (rows, 2, length). Each group of rows is placed by its own (width, 5) `weights`,
    which `weights_of` renews from the counts after every round.
    """
    for _ in range(ROUNDS):
        counts: Matrix = expected_counts(strands, reaches, weights, groups)[..., :4]
        weights = weights_of(counts)
    return counts


def counts_by_group(sites: Codes, groups: Integers, count: int) -> Matrix:
    """(count, width, 4) counts of aligned (rows, width) sites."""
    counts = np.zeros((count, sites.shape[1], 5))
    np.add.at(counts, (groups[:, None], np.arange(sites.shape[1]), sites), 1)
    return counts[..., :4]
