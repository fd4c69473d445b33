"""How far each motif is behind a winner, and whether that is more than the winner's luck."""

from typing import NamedTuple

import numpy as np

from motifarena.arrays import Floats, Indices, Mask
from motifarena.metrics.paired import critical_shortfall, z_scores
from motifarena.results.differences import PairedErrors
from motifarena.results.values import Ranking

SHORTLIST = 200


class Shortfalls(NamedTuple):
    z: Floats
    """In standard errors, in the assay where it is largest. NaN for a motif that lacks a value."""
    paired: Mask
    """Where not, `z` is the least that it could be."""
    possible: Mask
    """Not shown to be worse than the winner."""

    def nearest(self) -> Indices:
        """The shortlist of those that are possible."""
        columns = np.flatnonzero(self.possible)
        return columns[self.z[columns].argsort(kind="stable")[:SHORTLIST]]


def shortfalls(ranking: Ranking, best: int, errors: PairedErrors) -> Shortfalls:
    """Only the experiments where `best` has a value count."""
    assays = ranking.select(~np.isnan(ranking.value[:, best])).by_assay.values()
    columns = np.arange(len(errors.firsts))
    copies = errors.firsts == errors.firsts[best]
    z, paired = np.full(len(columns), -np.inf), np.ones(len(columns), bool)
    for assay in assays:
        found = errors.of_means(assay, best, columns)
        behind = np.where(copies, 0, assay.mean[best] - assay.mean)
        z = np.maximum(z, z_scores(behind, np.nan_to_num(found.se)))
        paired &= found.paired
    rivals = (errors.firsts == columns) & ~copies
    return Shortfalls(z, paired, z < critical_shortfall(z[rivals], len(assays)))
