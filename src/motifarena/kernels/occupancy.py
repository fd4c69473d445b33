"""Scores motifs of one length on a set of sequences, with the loop in occupancy_loop.h."""

import threading
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motifarena.kernels._occupancy import end_words, interleave_words, score_blocks
from motifarena.kernels.backends import active_backend, aligned_empty
from motifarena.motifs.motif import Matrix, reverse_complement
from motifarena.sequences.encoding import Codes, Sequences, encode

Precision = type[np.float32] | type[np.float64]
Scores = NDArray[np.floating[Any]]

CHUNK, WORDS, GROUP = 4, 341, 4  # as in occupancy_loop.h
MAX_FOLD = 8  # tables for longer ends outgrow the cache

SCALE = {np.float32: 2.0**100, np.float64: 2.0**990}
"""What a perfect window scores: near the top of the range, to leave the most room below."""

SINGLE_FLOOR = 2.0**-96
"""A single-precision score below this may have lost windows to underflow."""


class Statistic(IntEnum):
    SUM = 0
    BEST = 1
    BEST_START = 2


class Scorer:
    """A set of sequences, each between two constant flanks, laid out once for many motifs.

    Sums leave out the windows that lie wholly in a flank. These add the same to every sequence,
    and would only round away the differences.
    """

    def __init__(
        self, sequences: Sequences, flank5: str = "", flank3: str = "", fold: bool = True
    ) -> None:
        self.sequences, self.flank5, self.flank3 = sequences, flank5, flank3
        self.count = len(sequences)
        lengths = sequences.lengths
        self.longest = int(lengths.max(initial=0)) + len(flank5) + len(flank3)
        uniform = bool((lengths == lengths[:1]).all())
        # A group takes as long as its longest member, so sequences go by length.
        self._order = None if uniform else np.argsort(-lengths, kind="stable")
        if (flank5 or flank3) and not uniform:
            raise ValueError("sequences with flanks must have one length")
        self._ends = _Ends.worthwhile(self) if fold and self.count and (flank5 or flank3) else None
        order = slice(None) if uniform else self._order
        self._lay_out(sequences.offsets[:-1][order], lengths[order])
        self._buffers = threading.local()

    def score(
        self, weights: Matrix, precision: Precision, statistic: Statistic = Statistic.SUM
    ) -> Scores:
        """(motifs, sequences) scores times `SCALE`, of (motifs, length, 4) weights of at most 1.

        The result is this thread's buffer, which its next call overwrites.
        """
        motifs, length, _ = weights.shape
        backend, columns = active_backend().number, _columns(weights, precision)
        fold, ends, end_rows = 0, None, None
        if self._ends and statistic is Statistic.SUM:
            fold, end_rows = self._ends.bases, self._ends.rows
            ends = self._ends.tables(weights, precision, columns.shape)
        first, last = (max(0, len(side) + fold - length + 1) for side in (self.flank5, self.flank3))
        frame = None if self._frame is None else self._frame.copy()
        layout = self._words, self._bounds, frame, self._inset
        tables = aligned_empty((-(-length // CHUNK) * WORDS * columns.shape[-1],), precision)
        out = self._buffer((motifs, GROUP * (len(self._bounds) - 1)), precision)
        score_blocks(backend, statistic, columns, tables, *layout, first, last, ends, end_rows, out)
        scores = out[:, : self.count]
        if self._order is not None:
            scores[:, self._order] = scores.copy()
        return scores

    def subset(self, indices: NDArray[np.int64]) -> "Scorer":
        """For one motif's second look at a few sequences, too brief to repay folding."""
        if self._order is None:
            few = Sequences.from_rows(self.sequences.rows.take(indices, axis=0))
        else:
            few = self.sequences.take(indices)
        return Scorer(few, self.flank5, self.flank3, fold=False)

    def _lay_out(self, starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> None:
        """Set the fields of the same names in occupancy_loop.h's Block."""
        codes, flank5, flank3 = self.sequences.codes, encode(self.flank5), encode(self.flank3)
        self._inset = max(0, len(flank5) - (CHUNK - 1))
        near = flank5[self._inset :], flank3
        self._words, self._bounds = interleave_words(codes, starts, lengths, *near)
        self._frame = None
        if self.flank5 or self.flank3:
            whole = np.concatenate([flank5, codes[: lengths[0]], flank3])
            group = np.zeros(GROUP, np.int64), np.full(GROUP, len(whole))
            self._frame, _ = interleave_words(whole, *group, whole[:0], whole[:0])

    def _buffer(self, shape: tuple[int, int], precision: Precision) -> Scores:
        """Reused, because fresh pages cost more than the arithmetic that fills them."""
        size = shape[0] * shape[1] * np.dtype(precision).itemsize
        if len(getattr(self._buffers, "bytes", ())) <= size:
            self._buffers.bytes = np.empty(size + 1, np.uint8)
        buffer: Scores = self._buffers.bytes[:size].view(precision).reshape(shape)
        return buffer


class _Ends:
    """Folds all windows that touch only a read's first or last few bases into one look-up each."""

    def __init__(self, reads: Codes, flank5: str, flank3: str, bases: int) -> None:
        self.bases = bases
        places = 4 ** np.arange(bases, dtype=np.uint32)[::-1]
        every_end = Sequences.from_rows((np.arange(4**bases)[:, None] // places % 4).astype("u1"))
        self._scorers = Scorer(every_end, flank5=flank5), Scorer(every_end, flank3=flank3)
        self.rows = np.pad(end_words(reads, bases), [(0, GROUP), (0, 0)])
        self.rows[:, 1] += 4**bases

    @classmethod
    def worthwhile(cls, scorer: Scorer) -> "_Ends | None":
        """Fold as many bases as keeps the tables far cheaper than the reads."""
        reads = scorer.sequences.rows
        bases = min(MAX_FOLD, reads.shape[1] // 2, (len(reads).bit_length() - 5) // 2)
        if bases <= CHUNK or reads.max() > 3:
            return None
        return cls(reads, scorer.flank5, scorer.flank3, bases)

    def tables(self, weights: Matrix, precision: Precision, shape: tuple[int, ...]) -> Scores:
        """(blocks, first ends then last ends, motifs of the block)."""
        blocks, per_block = shape[0], shape[-1] // 2
        padded = np.resize(weights, (blocks * per_block, *weights.shape[1:]))
        tables = aligned_empty((blocks, 2, 4**self.bases, per_block), precision)
        for side, scorer in enumerate(self._scorers):
            scores = scorer.score(padded, precision)
            tables[:, side] = scores.reshape(blocks, per_block, -1).swapaxes(1, 2)
        return tables.reshape(blocks, -1, per_block)


def by_first_bases(reads: Sequences) -> Sequences:
    """Reads of one length, in the order that makes the look-up of their first ends sequential."""
    first = end_words(reads.rows, min(MAX_FOLD, reads.rows.shape[1]))[:, 0].astype(np.uint16)
    return Sequences.from_rows(reads.rows.take(np.argsort(first, kind="stable"), axis=0))


def beyond_single(weights: Matrix) -> NDArray[np.bool_]:
    """Which motifs have weights so small that four of them could underflow in a table."""
    return np.asarray(((weights > 0) & (weights < 2.0**-31)).any(axis=(1, 2)))


def motifs_per_block(precision: Precision) -> int:
    return active_backend().vector_bytes // 2 // np.dtype(precision).itemsize


def _columns(weights: Matrix, precision: Precision) -> Scores:
    """(blocks, length, 4, lanes): each block's forward strands, then its reverse strands."""
    motifs, length, _ = weights.shape
    per_block = motifs_per_block(precision)
    blocks = -(-motifs // per_block)
    strands = np.zeros((2, blocks * per_block, length, 4))
    strands[:, :motifs] = weights, reverse_complement(weights)
    # In the first column, which the loop multiplies first, so that products only ever fall.
    strands[:, :, 0] *= SCALE[precision]
    columns = aligned_empty((blocks, length, 4, 2, per_block), precision)
    columns[:] = strands.reshape(2, blocks, per_block, length, 4).transpose(1, 3, 4, 0, 2)
    return columns.reshape(blocks, length, 4, -1)
