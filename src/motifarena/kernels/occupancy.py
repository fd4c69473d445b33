"""Scores motifs of one length on a set of sequences, with the loop in occupancy.h."""

import threading
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motifarena.kernels._occupancy import interleave_words, score_blocks
from motifarena.kernels.backends import active_backend, aligned_empty
from motifarena.motifs.motif import Matrix, reverse_complement
from motifarena.sequences.encoding import Codes, Sequences, encode

Precision = type[np.float32] | type[np.float64]
Scores = NDArray[np.floating[Any]]

WORD, GROUP, TABLE_ROWS = 4, 4, 257  # as in occupancy.h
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

    def __init__(self, sequences: Sequences, flank5: str = "", flank3: str = "") -> None:
        self.sequences, self.flank5, self.flank3 = sequences, flank5, flank3
        self.count = len(sequences)
        lengths = sequences.lengths
        self.longest = int(lengths.max(initial=0)) + len(flank5) + len(flank3)
        uniform = bool((lengths == lengths[:1]).all())
        # A group takes as long as its longest member, so sequences go by length.
        self._order = None if uniform else np.argsort(-lengths, kind="stable")
        if (flank5 or flank3) and not uniform:
            raise ValueError("sequences with flanks must have one length")
        self._ends = _Ends.worthwhile(self) if self.count and (flank5 or flank3) else None
        self._words: dict[int, tuple[NDArray[np.uint16], NDArray[np.int64]]] = {}
        self._lock, self._buffers = threading.Lock(), threading.local()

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
        words, bounds = self._laid_out(min(WORD, length))
        tables = aligned_empty((-(-length // WORD) * TABLE_ROWS * columns.shape[-1],), precision)
        out = self._buffer((motifs, GROUP * (len(bounds) - 1)), precision)
        score_blocks(
            backend, statistic, columns, tables, words, bounds, first, last, ends, end_rows, out
        )
        scores = out[:, : self.count]
        if self._order is not None:
            scores[:, self._order] = scores.copy()
        return scores

    def _laid_out(self, width: int) -> tuple[NDArray[np.uint16], NDArray[np.int64]]:
        with self._lock:
            if width not in self._words:
                starts, lengths = self.sequences.offsets[:-1], self.sequences.lengths
                if self._order is not None:
                    starts, lengths = starts[self._order], lengths[self._order]
                flanks = encode(self.flank5), encode(self.flank3)
                positions = lengths[::GROUP] + len(self.flank5) + len(self.flank3) - width + 1
                bounds = np.concatenate([[0], np.cumsum(positions.clip(min=0))])
                words = np.empty(GROUP * bounds[-1], np.uint16)
                codes = self.sequences.codes
                interleave_words(codes, starts, lengths, *flanks, width, bounds, words)
                self._words[width] = words, bounds
            return self._words[width]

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
        self.rows = np.zeros((len(reads) + GROUP, 2), np.uint32)
        self.rows[: len(reads), 0] = reads[:, :bases] @ places
        self.rows[: len(reads), 1] = reads[:, -bases:] @ places + 4**bases

    @classmethod
    def worthwhile(cls, scorer: Scorer) -> "_Ends | None":
        """Fold as many bases as keeps the tables far cheaper than the reads."""
        reads = scorer.sequences.rows
        bases = min(MAX_FOLD, reads.shape[1] // 2, (len(reads).bit_length() - 5) // 2)
        if bases <= WORD or reads.max() > 3:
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
    # In the last column, which the loop multiplies first, so that products only ever fall.
    strands[:, :, -1] *= SCALE[precision]
    columns = aligned_empty((blocks, length, 4, 2, per_block), precision)
    columns[:] = strands.reshape(2, blocks, per_block, length, 4).transpose(1, 3, 4, 0, 2)
    return columns.reshape(blocks, length, 4, -1)
