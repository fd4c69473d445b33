"""Scores motifs on short reads between constant flanks, with the loop in reads_loop.h."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Floats, Indices, Mask
from motifarena.genomics.sequences import UNKNOWN, Codes, Sequences, encode
from motifarena.kernels._reads import pack_words, score_reads, split_runs
from motifarena.kernels.backends import ThreadBuffer, active_backend, aligned_empty
from motifarena.kernels.occupancy import CHUNK, SCALE, SINGLE_FLOOR, Precision, Scores, Statistic
from motifarena.models.motif import Matrix, reverse_complement

LANES, WORDS = 8, 256  # as in reads_loop.h
SKIP = 4  # in place of a base whose factor comes from elsewhere
SHORTEST_RUN = 8  # the mean below which sharing a second word does not pay

READS_FLOOR = SINGLE_FLOOR * math.sqrt(SCALE[np.float32])
"""As `SINGLE_FLOOR`. It is higher because windows start with only half of the scale."""

Words = NDArray[np.uint8]


class Frame(NamedTuple):
    """What stands around every insert."""

    flank5: str
    insert: int
    flank3: str

    def bases(self, positions: Indices) -> Codes:
        """Counted from the insert's start. Those in it read as A, and those past a flank as N."""
        whole = encode("N" + self.flank5 + "A" * self.insert + self.flank3 + "N")
        return whole.take(positions + len(self.flank5) + 1, mode="clip")

    @property
    def lead(self) -> int:
        """The bases of flank that fill up an insert's first word."""
        return -self.insert % CHUNK


class ReadScorer:
    """As `Scorer`, for reads of one length and of ACGT only.

    Windows that lie wholly in a flank are left out. These add the same to every read, and would
    only round away the differences.
    """

    def __init__(self, words: Words, frame: Frame, shared: int = 1) -> None:
        self._words, self._frame = words, frame
        self.count, self.bases = len(words), len(words) * frame.insert
        self.longest = len(frame.flank5) + frame.insert + len(frame.flank3)
        self._runs = split_runs(words, shared)
        self._buffer = ThreadBuffer()

    @classmethod
    def of_sets(cls, sets: Sequence[Sequences], flank5: str, flank3: str) -> "ReadScorer":
        """Scores come set by set, but in no stated order within a set."""
        frame = Frame(flank5, int(sets[0].lengths[0]), flank3)
        if any((s.lengths != frame.insert).any() or s.codes.max() >= UNKNOWN for s in sets):
            raise ValueError("reads with flanks must be of one length, and of ACGT only")
        lead = frame.bases(np.arange(-frame.lead, 0)) % UNKNOWN
        runs = len(sets) * 4 ** (2 * CHUNK - frame.lead)
        shared = 2 if frame.insert > CHUNK and sum(map(len, sets)) >= SHORTEST_RUN * runs else 1
        words = [_in_runs(pack_words(each.rows, lead), shared) for each in sets]
        return cls(np.concatenate(words), frame, shared)

    def score(
        self, weights: Matrix, precision: Precision, statistic: Statistic = Statistic.SUM
    ) -> Scores:
        best = statistic is Statistic.BEST
        if statistic is not Statistic.SUM and not (best and precision is np.float64):
            raise ValueError("reads give their sum, or their best window in double precision")
        tables = _tables(weights, self._frame, precision)
        out: Scores = self._buffer.empty((len(weights), self.count + LANES), precision)
        score_reads(active_backend().number, best, tables, *self._runs, out)
        return out[:, : self.count]

    def subset(self, indices: Indices) -> "ReadScorer":
        return ReadScorer(self._words.take(indices, axis=0), self._frame)

    @staticmethod
    def motifs_per_block(precision: Precision) -> int:
        return 1


def _in_runs(words: Words, shared: int) -> Words:
    """Sorted into runs that start alike, and those by size, so that the CPU foresees their ends."""
    starts = np.ascontiguousarray(words[:, :shared]).view(f">u{shared}").ravel().astype(np.uint16)
    places = np.bincount(starts).argsort(kind="stable").argsort().astype(np.uint16)
    return words.take(places.take(starts).argsort(kind="stable"), axis=0)


def _tables(weights: Matrix, frame: Frame, precision: Precision) -> Scores:
    """(motifs, every word and then the two flanks, chunks, lanes)."""
    motifs, length, _ = weights.shape
    chunks = max(2, -(-(length + CHUNK - 1) // CHUNK))
    # Lanes go by strand, then start. A column outside a lane's window weighs 1, as does SKIP.
    columns = np.ones((motifs, CHUNK * chunks, SKIP + 1, 2, CHUNK))
    strands = np.stack([weights, reverse_complement(weights)], axis=-1)
    # Half the scale goes into a window's start and half into its end: the flank after a read is
    # multiplied out by itself, and may hold most of the product.
    scale = math.sqrt(SCALE[precision])
    strands[:, 0] *= scale
    for start in range(CHUNK):
        columns[:, start : start + length, :SKIP, :, start] = strands
    columns[:, -1, :SKIP] *= scale
    lanes = columns.reshape(motifs, CHUNK * chunks, SKIP + 1, LANES)

    tables = aligned_empty((motifs, WORDS + 2, chunks, LANES), precision)
    a, b, c, d = (lanes[:, at::CHUNK, :SKIP].swapaxes(1, 2).copy() for at in range(CHUNK))
    tables[:, :WORDS] = _every_pair(_every_pair(a, b), _every_pair(c, d))
    bases, counted = _flanks(frame, length, chunks)
    factors = lanes[:, np.arange(CHUNK * chunks), bases].prod(axis=3)
    tables[:, WORDS:] = factors * counted
    return tables


@lru_cache(maxsize=256)
def _flanks(frame: Frame, length: int, chunks: int) -> tuple[Codes, Mask]:
    """For the windows that began 0, 1, … words before a read's first word, and before its last.

    Gives (2, chunks, columns) the bases that they meet before the first word and after the last,
    and (2, chunks, lanes) whether they count.
    """
    words = np.reshape([-frame.lead, frame.insert - CHUNK], (2, 1, 1))
    positions = words - CHUNK * np.arange(chunks)[:, None] + np.arange(CHUNK * chunks)
    outside = np.stack([positions[0] < -frame.lead, positions[1] >= frame.insert])
    starts = np.tile(positions[..., :CHUNK], 2)
    known = (frame.bases(starts[..., None] + np.arange(length)) < UNKNOWN).all(axis=-1)
    counted = known & (starts + length > 0)
    return np.where(outside, frame.bases(positions) % UNKNOWN, SKIP), counted


def _every_pair(first: Floats, second: Floats) -> Floats:
    products = first[:, :, None] * second[:, None]
    return products.reshape(len(first), -1, *first.shape[2:])
