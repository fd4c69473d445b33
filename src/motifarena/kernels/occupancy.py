"""Scores motifs of one length on a set of sequences, with the loop in occupancy_loop.h."""

from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Indices
from motifarena.genomics.sequences import Sequences
from motifarena.kernels._occupancy import interleave_words, score_blocks
from motifarena.kernels.backends import ThreadBuffer, active_backend, aligned_empty
from motifarena.models.motif import Matrix, reverse_complement

Precision = type[np.float32] | type[np.float64]
Scores = NDArray[np.floating[Any]]

CHUNK, WORDS, GROUP, GAP = 4, 341, 4, 2**64 - 1  # as in occupancy_loop.h

SCALE = {np.float32: 2.0**100, np.float64: 2.0**990}
"""What a perfect window scores: near the top of the range, to leave the most room below."""

SINGLE_FLOOR = 2.0**-96
"""A single-precision score of a `Scorer` below this may have lost windows to underflow."""

TIED_BITS = 20
"""Windows that differ only in so many last bits of double precision are of equal probability."""


class Statistic(IntEnum):
    SUM = 0
    BEST = 1
    BEST_START = 2


class Scorer:
    """A set of sequences, laid out once for many motifs."""

    def __init__(self, sequences: Sequences) -> None:
        self._sequences, lengths = sequences, sequences.lengths
        self.count = len(sequences)
        self.longest = int(lengths.max(initial=0))
        uniform = bool((lengths == lengths[:1]).all())
        # A group takes as long as its longest member, so sequences go by length.
        self._order = None if uniform else np.argsort(-lengths, kind="stable")
        order = slice(None) if uniform else self._order
        starts = sequences.offsets[:-1][order]
        self._words, self._bounds = interleave_words(sequences.codes, starts, lengths[order])
        self._sums, self._best = ThreadBuffer(), ThreadBuffer()

    def score(
        self, weights: Matrix, precision: Precision, statistic: Statistic = Statistic.SUM
    ) -> Scores:
        """(motifs, sequences) scores times `SCALE`, of (motifs, length, 4) weights of at most 1.

        Weights of dinucleotides are (motifs, length - 1, 16). The result is this thread's buffer,
        which its next call overwrites.
        """
        if statistic is Statistic.SUM:
            return self.sums_and_best(weights, precision, 0)[0]
        if statistic is Statistic.BEST:
            return self.sums_and_best(weights, precision, self.count)[1]
        if precision is np.float64:
            # Equal windows often score a round number, which is where rounding would part them.
            weights = weights * 0.999
        return self.sums_and_best(weights, precision, self.count, starts=True)[1]

    def sums_and_best(
        self, weights: Matrix, precision: Precision, first: int, starts: bool = False
    ) -> tuple[Scores, Scores]:
        """In one pass, all sums and, of the `first` sequences, the best windows or their starts."""
        motifs, rows, _ = weights.shape
        overlap, groups = overlap_of(weights), len(self._bounds) - 1
        chunks = -(-rows // (CHUNK - overlap))
        backend, columns = active_backend().number, _columns(weights, precision)
        tables = aligned_empty((chunks * WORDS * columns.shape[-1],), precision)
        searched = groups if first and self._order is not None else -(-first // GROUP)
        sums = self._sums.empty((motifs, GROUP * groups), precision)
        best = self._best.empty((motifs, GROUP * searched), precision)
        longest = int(self._sequences.lengths[:first].max(initial=0))
        place_bits = (longest + overlap * longest // 3).bit_length()
        if precision is np.float64:
            place_bits = max(place_bits, TIED_BITS)
        mask, words = starts * (2**place_bits - 1), self._gapped_words if overlap else self._words
        score_blocks(backend, mask, columns, tables, words, self._bounds, sums, best)
        if starts:
            best = self._starts(best, mask, overlap)
        return self._in_order(sums), self._in_order(best)[:, :first] if first else best

    def _starts(self, best: Scores, mask: int, overlap: int) -> Scores:
        """From the places that the loop leaves in the scores. With no window, the start is 0."""
        bits = best.view(f"i{best.itemsize}")
        places = (~bits & mask) * (bits > mask)
        if overlap:
            phases = np.repeat(self._bounds % 3, GROUP)[: best.shape[1]]
            places -= (places + phases) // CHUNK
        best[:] = places
        return best

    def _in_order(self, out: Scores) -> Scores:
        scores = out[:, : self.count]
        if self._order is not None:
            scores[:, self._order] = scores.copy()
        return scores

    @cached_property
    def _gapped_words(self) -> NDArray[np.uint64]:
        """As dinucleotides need them: a gap after every third."""
        gapped = np.full((len(self._words) // 3 + 1, CHUNK), GAP, np.uint64)
        for phase in range(3):
            words = self._words[phase::3]
            gapped[: len(words), phase] = words
        return gapped.ravel()

    def subset(self, indices: Indices) -> "Scorer":
        if self._order is None:
            return Scorer(Sequences.from_rows(self._sequences.rows.take(indices, axis=0)))
        return Scorer(self._sequences.take(indices))

    @staticmethod
    def motifs_per_block(precision: Precision) -> int:
        return active_backend().vector_bytes // 2 // np.dtype(precision).itemsize


def overlap_of(weights: Matrix) -> int:
    """How many bases a row of weights shares with the next: one for dinucleotides, else none."""
    return int(weights.shape[-1] == 16)


def beyond_single(weights: Matrix) -> NDArray[np.bool_]:
    """Which motifs have weights so small that four of them could underflow in a table."""
    return np.asarray(((weights > 0) & (weights < 2.0**-31)).any(axis=(1, 2)))


def _columns(weights: Matrix, precision: Precision) -> Scores:
    """(blocks, rows, letters, lanes): each block's forward strands, then its reverse strands."""
    motifs, rows, letters = weights.shape
    per_block = Scorer.motifs_per_block(precision)
    blocks = -(-motifs // per_block)
    strands = np.zeros((2, blocks * per_block, rows, letters))
    strands[:, :motifs] = weights, reverse_complement(weights)
    # In the first column, which the loop multiplies first, so that products only ever fall.
    strands[:, :, 0] *= SCALE[precision]
    columns = aligned_empty((blocks, rows, letters, 2, per_block), precision)
    columns[:] = strands.reshape(2, blocks, per_block, rows, letters).transpose(1, 3, 4, 0, 2)
    return columns.reshape(blocks, rows, letters, -1)
