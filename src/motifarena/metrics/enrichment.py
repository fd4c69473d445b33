"""How much denser reads are at some sites than around them."""

import numpy as np

from motifarena.arrays import Floats
from motifarena.metrics.paired import Influences


def log2_enrichment(near: Floats, far: Floats) -> Influences:
    """From (models, blocks) reads at the sites, and reads in as many bases further away.

    Sites that lie close together share reads, so the examples are blocks of the genome. A last
    example adds one read to each count, which keeps the value and its error finite.
    """
    near, far = (np.pad(each, ((0, 0), (0, 1)), constant_values=1) for each in (near, far))
    totals = near.sum(axis=1, keepdims=True), far.sum(axis=1, keepdims=True)
    terms = (near / totals[0] - far / totals[1]) / np.log(2)
    return Influences(np.log2(totals[0] / totals[1]).ravel(), terms.astype(np.float32))
