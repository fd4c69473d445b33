"""Both strands of many motifs, searched at one p-value."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Floats, Integers, Mask
from motifarena.errors import InputError
from motifarena.genomics.sequences import Sequences
from motifarena.kernels.windows import MAX_MATRICES, WindowFinder
from motifarena.models.motif import reverse_complement
from motifarena.models.scanning.background import Background
from motifarena.models.scanning.weights import Weights


class Hits(NamedTuple):
    """In order of sequence, start, motif and strand."""

    sequence: Integers
    start: Integers
    motif: NDArray[np.int32]
    reverse: NDArray[np.uint8]
    level: Integers

    def take(self, rows: slice | NDArray[np.integer] | Mask) -> "Hits":
        return Hits._make(column[rows] for column in self)


def join(batches: Iterable[Hits]) -> Hits:
    return Hits._make(np.concatenate(columns) for columns in zip(*batches, strict=True))


class Scanner:
    """Each score that a hit of some motif can have is a *level*: an index into `pvalues`.

    Motif i has the levels from `bounds[i]` to `bounds[i + 1]`, its best score first.
    """

    def __init__(
        self,
        weights: Sequence[Weights],
        background: Background,
        pvalue: float,
        best_word_pvalue: float = 0,
    ) -> None:
        """A motif that cannot reach `pvalue` still finds a best word of `best_word_pvalue`."""
        if not 0 < pvalue <= 1:
            raise InputError(f"the p-value is {pvalue:g}, and must be above 0 and at most 1")
        if not 0 < len(weights) <= MAX_MATRICES // 2:
            raise InputError(f"a scan takes from 1 to {MAX_MATRICES // 2:,} motifs")
        kept, lowest = [], []
        for each in weights:
            tail = each.tail(background)
            kept.append(tail[tail <= max(pvalue, min(tail[0], best_word_pvalue))])
            lowest.append(tail[0])
        self.lowest_pvalues = np.array(lowest)
        self.pvalues = np.concatenate(kept)
        self.bounds = np.cumsum([0, *map(len, kept)])
        self.widths = np.array([each.width for each in weights], np.int64)
        self._scales = np.array([each.scale for each in weights])
        best = np.array([each.best_score for each in weights])
        self._level_of_zero = self.bounds[:-1] + best
        self._strands = [
            matrix for each in weights for matrix in (each.matrix, reverse_complement(each.matrix))
        ]
        self.keep_levels(self.bounds[1:])

    def keep_levels(self, ends: Integers) -> None:
        """From now on, find only each motif's levels before these."""
        self._finder = WindowFinder(self._strands, np.repeat(self._level_of_zero + 1 - ends, 2))

    def search(self, sequences: Sequences, threads: int | None = None) -> Iterator[Hits]:
        """The hits in order, in batches of bounded size."""
        for found in self._finder.batches(sequences.codes, sequences.offsets, threads):
            motif, reverse = found.matrix >> 1, (found.matrix & 1).astype(np.uint8)
            level = self._level_of_zero[motif] - found.score
            yield Hits(found.sequence, found.start, motif, reverse, level)

    def motifs_of(self, levels: Integers) -> Integers:
        return np.searchsorted(self.bounds, levels, "right") - 1

    def scores_of(self, levels: Integers) -> Floats:
        """Log-odds in bits; for a dinucleotide PWM, in the unit of its weights."""
        motifs = self.motifs_of(levels)
        bits: Floats = (self._level_of_zero[motifs] - levels) / self._scales[motifs]
        return bits
