"""Distances between all pairs of motifs, condensed: row by row, each i against every j > i."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Floats, Integers
from motifarena.models.similarity.pairs import Comparison, dissimilarity
from motifarena.parallel import Progress, thread_map


class Distances(NamedTuple):
    motif_count: int
    chosen: Floats
    """By the metric that builds the tree."""
    ncor: Floats
    """1 − Ncor: the same array, when that is the metric."""
    placements: NDArray[np.signedinteger]
    """As `kernels.placement.Placements`, in a byte each if the motifs are short enough."""

    def locate(self, first: Integers, second: Integers) -> Integers:
        """Where the pairs of two different motifs are, in either order."""
        low, high = np.minimum(first, second), np.maximum(first, second)
        places: Integers = low * (2 * self.motif_count - low - 3) // 2 + high - 1
        return places

    def medoid(self, members: Integers) -> int:
        """The member nearest on average to the others; of equals, the first."""
        members = np.sort(members)
        totals = np.zeros(len(members))
        for row in range(len(members) - 1):
            distances = self.chosen[self.locate(members[row], members[row + 1 :])]
            totals[row] += distances.sum()
            totals[row + 1 :] += distances
        return int(members[np.argmax(totals <= totals.min() + 1e-9)])

    def binned(self, bins: Integers) -> Floats:
        """(bins, bins) mean distances, given each motif's bin. NaN where there is no pair."""
        sizes = np.bincount(bins)
        sums, start = np.zeros((len(sizes), len(sizes))), 0
        for row in range(self.motif_count - 1):
            later = bins[row + 1 :]
            sums[bins[row]] += np.bincount(later, self.chosen[start:][: len(later)], len(sizes))
            start += len(later)
        pairs = np.outer(sizes, sizes) - np.diag(sizes)
        means: Floats = (sums + sums.T) / np.where(pairs > 0, pairs, np.nan)
        return means


def measure_distances(
    comparison: Comparison, metric: str, threads: int | None, progress: Progress | None
) -> Distances:
    narrow: type[np.signedinteger]
    narrow = np.int8 if comparison.queries.lengths.max() < 64 else np.int16
    ncor, placements = np.empty(comparison.size), np.empty(comparison.size, narrow)
    chosen = ncor if metric == "ncor" else np.empty(comparison.size)

    def fill(band: range) -> None:
        rows = slice(comparison.origins[band.start], comparison.origins[band.stop])
        if metric == "ncor":
            similarities, placements[rows] = comparison.place(band)
        else:
            pairs = comparison.pairs(band)
            similarities, placements[rows] = pairs.ncor, pairs.placements
            chosen[rows] = dissimilarity(pairs, metric)
        np.subtract(1, similarities, out=ncor[rows])

    thread_map(fill, comparison.bands(), threads, progress)
    if metric == "mi":
        # A tree needs finite distances: infinite ones become the farthest.
        is_finite = np.isfinite(chosen)
        chosen[~is_finite] = 2 * chosen.max(where=is_finite, initial=1)
    return Distances(len(comparison.sizes), chosen, ncor, placements)
