"""Scores motifs on short reads between constant flanks, with the loop in reads_loop.h."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Floats, Indices, Mask
from motifarena.genomics.sequences import UNKNOWN, Codes, Sequences, encode
from motifarena.kernels._reads import fill_words, pack_words, score_reads, split_runs
from motifarena.kernels.backends import ThreadBuffer, active_backend, aligned_empty
from motifarena.kernels.occupancy import (
    CHUNK,
    SCALE,
    SINGLE_FLOOR,
    Precision,
    Scores,
    Statistic,
    overlap_of,
)
from motifarena.models.motif import Matrix, reverse_complement

LANES, WORDS = 8, 256  # as in reads_loop.h
SHORTEST_RUN = 8  # the mean below which sharing a second word does not pay

READS_FLOOR = SINGLE_FLOOR * math.sqrt(SCALE[np.float32])
"""As `SINGLE_FLOOR`. It is higher because windows start with only half of the scale."""

Words = NDArray[np.uint8]


class Frame(NamedTuple):
    """What stands around every insert, and how it is cut into words."""

    flank5: str
    insert: int
    flank3: str
    overlap: int = 0
    """The bases that a word shares with the next: one for dinucleotides."""

    def bases(self, positions: Indices) -> Codes:
        """Counted from the insert's start. Those in it read as A, and those past a flank as N."""
        whole = encode("N" + self.flank5 + "A" * self.insert + self.flank3 + "N")
        return whole.take(positions + len(self.flank5) + 1, mode="clip")

    @property
    def step(self) -> int:
        return CHUNK - self.overlap

    @property
    def starts(self) -> Indices:
        """Of the words, which hold all that touches the insert. Flank fills up the first."""
        end = self.insert + (self.overlap if self.flank3 else 0)
        return np.arange(end - CHUNK, -CHUNK, -self.step)[::-1]

    @property
    def lead(self) -> int:
        """The bases of flank in an insert's first word."""
        return -int(self.starts[0])


class ReadScorer:
    """As `Scorer`, for reads of one length and of ACGT only.

    Windows that lie wholly in a flank are left out. These add the same to every read, and would
    only round away the differences.
    """

    def __init__(self, words: Words, frame: Frame, shared: int = 1) -> None:
        self._words, self._frame, self._shared = words, frame, shared
        self.count = len(words)
        self.longest = len(frame.flank5) + frame.insert + len(frame.flank3)
        self._runs = {frame: split_runs(words, shared)}
        self._buffer = ThreadBuffer()
        self._order = np.empty(0, np.intp)

    @classmethod
    def of_sets(cls, sets: Sequence[Sequences], flank5: str, flank3: str) -> "ReadScorer":
        """Scores come set by set, but in no stated order within a set."""
        frame = Frame(flank5, int(sets[0].lengths[0]), flank3)
        if any((s.lengths != frame.insert).any() or s.codes.max() >= UNKNOWN for s in sets):
            raise ValueError("reads with flanks must be of one length, and of ACGT only")
        lead = frame.bases(np.arange(-frame.lead, 0)) % UNKNOWN
        runs = len(sets) * 4 ** (2 * CHUNK - frame.lead)
        shared = 2 if frame.insert > CHUNK and sum(map(len, sets)) >= SHORTEST_RUN * runs else 1
        words = [pack_words(each.rows, lead) for each in sets]
        firsts = np.cumsum([0, *map(len, words)])
        order = np.concatenate([_in_runs(w, shared) + firsts[n] for n, w in enumerate(words)])
        scorer = cls(np.concatenate(words).take(order, axis=0), frame, shared)
        scorer._order = order
        return scorer

    @cached_property
    def places(self) -> Indices:
        """For each read that `of_sets` was given, where its score stands."""
        return self._order.argsort()

    def score(
        self, weights: Matrix, precision: Precision, statistic: Statistic = Statistic.SUM
    ) -> Scores:
        best = statistic is Statistic.BEST
        if statistic is not Statistic.SUM and not (best and precision is np.float64):
            raise ValueError("reads give their sum, or their best window in double precision")
        frame = self._frame._replace(overlap=overlap_of(weights))
        if frame not in self._runs:
            # The reads keep their order, so that both kinds of motif give scores that pair up.
            alike = frame.starts + CHUNK <= CHUNK * self._shared - self._frame.lead
            self._runs[frame] = split_runs(_overlapping(self._words, frame), max(1, alike.sum()))
        block = self.motifs_per_block(precision)
        padded = weights[np.arange(-(-len(weights) // block) * block) % len(weights)]
        tables = _tables(padded, frame, precision, block)
        out: Scores = self._buffer.empty((len(padded), self.count + LANES), precision)
        score_reads(active_backend().number, best, tables, *self._runs[frame], out)
        return out[: len(weights), : self.count]

    def subset(self, indices: Indices) -> "ReadScorer":
        return ReadScorer(self._words.take(indices, axis=0), self._frame)

    @staticmethod
    def motifs_per_block(precision: Precision) -> int:
        return max(1, active_backend().vector_bytes // (LANES * np.dtype(precision).itemsize))


def _in_runs(words: Words, shared: int) -> Indices:
    """An order with runs that start alike, and those by size, so that the CPU foresees ends."""
    starts = np.ascontiguousarray(words[:, :shared]).view(f">u{shared}").ravel().astype(np.uint16)
    places = np.bincount(starts).argsort(kind="stable").argsort().astype(np.uint16)
    return places.take(starts).argsort(kind="stable")


def _overlapping(words: Words, frame: Frame) -> Words:
    """The same reads in the words of `frame`, which overlap and reach into both flanks."""
    first = frame._replace(overlap=0).starts[0] - CHUNK
    flanks = frame.bases(np.array([[first], [frame.insert]]) + np.arange(CHUNK)) % UNKNOWN
    before, after = pack_words(flanks, flanks[0, :0])[:, 0]
    whole = [before, *np.ascontiguousarray(words.T), after]
    found = np.empty((len(frame.starts), len(words)), np.uint8)
    for row, start in zip(found, frame.starts - first, strict=True):
        at, bases = divmod(int(start), CHUNK)
        row[:] = whole[at] << 2 * bases | whole[at + 1] >> 2 * (CHUNK - bases)
    return np.ascontiguousarray(found.T)


def _tables(weights: Matrix, frame: Frame, precision: Precision, block: int) -> Scores:
    """(blocks of motifs, every word and then the two flanks, chunks, their lanes)."""
    (motifs, rows, letters), step = weights.shape, frame.step
    chunks = max(2, -(-(rows + step - 1) // step))
    # Lanes go by strand, then start. A column outside a lane's window weighs 1, as does the extra
    # letter, which stands for one whose factor comes from elsewhere.
    columns = np.ones((motifs, step * chunks, letters + 1, 2, CHUNK))
    strands = np.stack([weights, reverse_complement(weights)], axis=-1)
    # Half the scale goes into a window's start and half into its end: the flank after a read is
    # multiplied out by itself, and may hold most of the product.
    scale = math.sqrt(SCALE[precision])
    strands[:, 0] *= scale
    for start in range(step):
        columns[:, start : start + rows, :letters, :, start] = strands
    columns[:, -1, :letters] *= scale
    columns[..., step:] = 0
    by_motif = columns.reshape(-1, block, step * chunks, letters + 1, LANES)
    lanes = np.concatenate(by_motif.swapaxes(0, 1), axis=-1)

    tables = aligned_empty((len(lanes), WORDS + 2, chunks, block * LANES), precision)
    places = [lanes[:, at::step, :letters].swapaxes(1, 2) for at in range(step)]
    first, second = _halves([place.reshape(len(lanes), letters, -1) for place in places])
    flat = tables.reshape(len(lanes), WORDS + 2, -1)
    fill_words(np.ascontiguousarray(first), np.ascontiguousarray(second), flat)
    met, counted = _flanks(frame, rows + frame.overlap, chunks)
    factors = lanes[:, np.arange(step * chunks), met].prod(axis=3)
    tables[:, WORDS:] = factors * np.tile(counted, block)
    return tables


@lru_cache(maxsize=256)
def _flanks(frame: Frame, length: int, chunks: int) -> tuple[Codes, Mask]:
    """For the windows that began 0, 1, … words before a read's first word, and before its last.

    Gives (2, chunks, columns) the letters that they meet before the first word and after the last,
    and (2, chunks, lanes) whether they count.
    """
    (first, last), step = frame.starts[[0, -1]], frame.step
    words = np.reshape([first, last], (2, 1, 1))
    positions = words - step * np.arange(chunks)[:, None] + np.arange(step * chunks)
    outside = np.stack([positions[0] < first, positions[1] >= last + step])
    starts = np.tile(positions[..., :CHUNK], 2)
    known = (frame.bases(starts[..., None] + np.arange(length)) < UNKNOWN).all(axis=-1)
    counted = known & (starts + length > 0)
    letters = frame.bases(positions) % UNKNOWN
    if frame.overlap:
        letters = 4 * letters + frame.bases(positions + 1) % UNKNOWN
    return np.where(outside, letters, 4 ** (1 + frame.overlap)), counted


def _halves(columns: list[Floats]) -> tuple[Floats, Floats]:
    """From a chunk's four columns of bases, or three of dinucleotides: (blocks, letters, ...)."""
    if len(columns) == CHUNK:
        return _every_pair(*columns[:2]), _every_pair(*columns[2:])
    a, b = (column.reshape(len(column), 4, 4, -1) for column in columns[:2])
    return (a[:, :, :, None] * b[:, None]).reshape(len(a), 64, -1), columns[2]


def _every_pair(first: Floats, second: Floats) -> Floats:
    products = first[:, :, None] * second[:, None]
    return products.reshape(len(first), -1, *first.shape[2:])
