"""Enriched words, solid or with a gap, from which motifs are grown."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Floats
from motifarena.genomics.sequences import UNKNOWN, Codes
from motifarena.kernels import _discovery
from motifarena.models.fitting.pool import Pool
from motifarena.models.motif import Matrix, reverse_complement
from motifarena.parallel import thread_map


class Shape(NamedTuple):
    head: int
    gap: int
    tail: int


SHAPES = (
    Shape(3, 0, 3),
    Shape(4, 0, 3),
    Shape(4, 0, 4),
    *(Shape(3, gap, 3) for gap in range(1, 13)),
)
SEEDS = 60
GOOD_FIT = 0.6
"""Log-odds for each base of a word, in nats. A perfect match has 1.39."""


def enriched_words(
    positives: Pool, negatives: Sequence[Pool], max_width: int, threads: int | None = None
) -> list[Codes]:
    """Words by their least enrichment over any set of negatives, best first. A gap is unknown."""
    shapes = [shape for shape in SHAPES if sum(shape) <= max_width]
    found = thread_map(partial(_best_words, positives, negatives), shapes, threads)
    best = sorted(chain.from_iterable(found), reverse=True)[:SEEDS]
    return [_spell(word, shape) for _, word, shape in best]


def is_part_of(word: Codes, matrix: Matrix) -> bool:
    """Whether a word fits somewhere in a motif, so that growing it would give that motif again."""
    logs = np.log(4 * matrix)
    # An overhang and a gap both score 0.
    strands = np.zeros((2, len(logs) + 2 * len(word), UNKNOWN + 1))
    strands[:, len(word) : -len(word), :UNKNOWN] = logs, reverse_complement(logs)
    columns = np.arange(len(logs) + len(word))[:, None] + np.arange(len(word))
    best = strands[:, columns, word].sum(axis=2).max()
    return bool(best > GOOD_FIT * np.count_nonzero(word != UNKNOWN))


def count_words(pool: Pool, shape: Shape) -> NDArray[np.int32]:
    """How many sequences hold each word, on either strand, under the lower of its two numbers."""
    canonical = _canonical(shape.head + shape.tail)
    return _discovery.count_words(pool.words, pool.sequences.offsets, *shape, canonical)


def _best_words(
    positives: Pool, negatives: Sequence[Pool], shape: Shape
) -> list[tuple[float, int, Shape]]:
    counts = count_words(positives, shape)
    words = np.flatnonzero(counts >= 2)
    margins = np.minimum.reduce(
        [
            _enrichment(
                counts[words], len(positives), count_words(negative, shape)[words], len(negative)
            )
            for negative in negatives
        ]
    )
    best = np.argsort(-margins, kind="stable")[:SEEDS]
    return [(margins[index], int(words[index]), shape) for index in best]


@cache
def _canonical(length: int) -> NDArray[np.uint16]:
    """Each word's number or its reverse complement's, whichever is lower."""
    words = np.arange(4**length, dtype=np.uint16)
    return np.minimum(words, words[::-1].reshape([4] * length).T.ravel())


def _enrichment(here: NDArray[np.int32], n: int, there: NDArray[np.int32], m: int) -> Floats:
    """The z-score of two shares, after the transform that gives rare words a steady variance."""
    ours, theirs = (
        np.arcsin(np.sqrt((counts + 3 / 8) / (total + 3 / 4)))
        for counts, total in ((here, n), (there, m))
    )
    margin: Floats = 2 * (ours - theirs) / np.sqrt(1 / n + 1 / m)
    return margin


def _spell(word: int, shape: Shape) -> Codes:
    bases = np.array(np.unravel_index(word, [4] * (shape.head + shape.tail)), np.uint8)
    return np.insert(bases, shape.head, [UNKNOWN] * shape.gap)
