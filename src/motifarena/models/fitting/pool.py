"""Sequences made ready for the many passes that discovery makes over them."""

from typing import NamedTuple

import numpy as np

from motifarena.arrays import Floats, Indices, Integers, Mask
from motifarena.genomics.sequences import Sequences
from motifarena.kernels import _discovery
from motifarena.models.motif import Matrix


class Sites(NamedTuple):
    sequence: Indices
    start: Indices
    """In the codes of the whole pool."""
    reverse: Mask
    weight: Floats


class Pool:
    """`score` keeps each window's score, which `count_bases` and `sites` then read."""

    def __init__(self, sequences: Sequences) -> None:
        self.sequences = sequences
        self.words = _discovery.encode_words(sequences.codes)
        self._lengths = sequences.lengths
        self._windows = np.empty((len(self.words), 2))
        self._shape = 0, 4

    def __len__(self) -> int:
        return len(self.sequences)

    def score(self, odds: Matrix, priors: Floats | None = None) -> Floats:
        """Each sequence's mean, over its windows on both strands, of the product of `odds`.

        That is its occupancy, but for a factor that keeps long sequences from winning by length.
        A row of `odds` holds 4 bases, or the 16 pairs of a dinucleotide matrix.
        """
        self._shape = len(odds), odds.shape[1]
        offsets = self.sequences.offsets
        sums = _discovery.score_windows(self.words, offsets, odds, priors, self._windows)
        return self._per_window(sums)

    def count_bases(self, weights: Floats, negligible: float = 0.0) -> Matrix:
        """The bases of all windows, each counted by its term in the weighted sum of the means."""
        offsets, shares = self.sequences.offsets, self._per_window(weights)
        return _discovery.count_bases(
            self.words, offsets, self._windows, shares, *self._shape, negligible
        )

    def sites(self, weights: Floats, least: float) -> Sites:
        """The windows that count for more than `least` in `count_bases`."""
        shares = self._per_window(weights)
        sequence, start, reverse = self.windows_over(least / shares)
        weight = shares[sequence] * self._windows[start, reverse.view(np.uint8)]
        return Sites(sequence, start, reverse, weight)

    def windows_over(self, thresholds: Floats) -> tuple[Indices, Indices, Mask]:
        """The sequence, start and strand of each window whose product passes its threshold."""
        chosen = np.flatnonzero(self._windows.ravel() > np.repeat(thresholds, 2 * self._lengths))
        start, strand = np.divmod(chosen, 2)
        return np.searchsorted(self.sequences.offsets, start, "right") - 1, start, strand == 1

    def _per_window(self, values: Floats) -> Floats:
        columns, cells = self._shape
        width = columns + (cells == 16)
        windows: Integers = 2 * np.maximum(self._lengths - width + 1, 1)
        return values / windows
