"""Every window at or above a threshold, for many integer matrices at once.

A window's *loss* is how far it scores below the matrix's best, and a threshold is a *budget* of
loss. The sequence is packed into words of four bases. A byte-wide *lane* of a vector follows one
matrix at one of the four offsets into a word, so a table row per word advances a whole vector of
them by four bases. Table entries are rounded down and a lane may skip a matrix's vaguest ends, so
the sieve lets through every hit and a few more; those are then scored exactly.

A dinucleotide matrix loses what its bases must lose anyway, and more for some pairs. The sieve
counts the pairs that lie within a word, and only the exact score those between words.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motifarena.kernels._windows import MAX_LOSS, MAX_SPAN, Sieve, unpack
from motifarena.kernels.backends import active_backend
from motifarena.models.dinucleotide import best_completions, stepwise_losses
from motifarena.parallel import thread_map

MAX_MATRICES = 1 << 18
BATCH_HITS = MAX_MATRICES
"""The most hits that one span may hold. A span of a single base always fits."""

SPAN_WINDOWS = 1 << 28
SPANS_AT_ONCE = 32


class Windows(NamedTuple):
    """One entry per hit, in order of sequence, start and matrix."""

    sequence: NDArray[np.int64]
    start: NDArray[np.int64]
    matrix: NDArray[np.int32]
    score: NDArray[np.int32]


class _Split(NamedTuple):
    """A dinucleotide matrix's score is that of `bases`, less the losses in `pairs`."""

    bases: NDArray[np.int64]
    """(width, 4)."""
    pairs: NDArray[np.int64]
    """(width, 16), none negative, for each base and the next. The last row is zero."""


def _split(weights: NDArray[np.integer]) -> _Split:
    steps = stepwise_losses(weights)
    least = steps.min(axis=1)
    pairs = np.roll(steps - least[:, None], -1, axis=0).reshape(-1, 16)
    least[0] -= best_completions(weights)[0].max()
    return _Split(-least.astype(np.int64), pairs.astype(np.int64))


class WindowFinder:
    """Made once for integer matrices and their thresholds. It reads one strand.

    A matrix is (width, 4), or (width - 1, 16) for dinucleotides.
    """

    def __init__(self, matrices: Sequence[NDArray[np.integer]], thresholds: ArrayLike) -> None:
        if not 0 < len(matrices) <= MAX_MATRICES:
            raise ValueError(f"between 1 and {MAX_MATRICES:,} matrices can be searched at once")
        split = {at: _split(each) for at, each in enumerate(matrices) if each.shape[1] == 16}
        matrices = [split[at].bases if at in split else each for at, each in enumerate(matrices)]
        self.widths = np.array([len(matrix) for matrix in matrices], np.int64)
        bounds = np.concatenate([[0], self.widths.cumsum()])
        columns = np.concatenate(matrices).astype(np.int64)
        losses = columns.max(axis=1, keepdims=True) - columns
        self.best_scores = np.add.reduceat(columns.max(axis=1), bounds[:-1])
        worst_losses = np.add.reduceat(losses.max(axis=1), bounds[:-1])
        pairs = np.concatenate([np.empty((0, 16)), *(each.pairs for each in split.values())])
        pair_starts, paired = np.full(len(matrices), -1), list(split)
        pair_starts[paired] = self.widths[paired].cumsum() - self.widths[paired]
        for at, each in split.items():
            worst_losses[at] += each.pairs.max(axis=1).sum()
        if worst_losses.max() > MAX_LOSS:
            raise ValueError(f"a matrix's scores may span at most {MAX_LOSS:,}")
        budgets = np.clip(self.best_scores - np.asarray(thresholds, np.int64), -1, worst_losses)
        with_unknown = np.pad(losses, ((0, 0), (0, 1)), constant_values=MAX_LOSS + 1)
        self._sieve = Sieve(
            with_unknown.astype(np.int32),
            bounds,
            pairs.astype(np.int32),
            pair_starts,
            budgets.astype(np.int32),
            active_backend(),
        )

    def batches(
        self, codes: NDArray[np.uint8], offsets: NDArray[np.int64], threads: int | None = None
    ) -> Iterator[Windows]:
        """The hits in order, in batches of bounded size that do not depend on `threads`."""
        span = int(np.clip(SPAN_WINDOWS // len(self.widths), MAX_SPAN // 16, MAX_SPAN))
        parts, held = [], 0
        for part in self._search(codes, offsets, range(0, len(codes), span), threads):
            parts.append(part)
            held += len(part.start)
            if held >= BATCH_HITS:
                yield join(parts)
                parts, held = [], 0
        if held:
            yield join(parts)

    def find(
        self, codes: NDArray[np.uint8], offsets: NDArray[np.int64], threads: int | None = None
    ) -> Windows:
        """All the hits at once."""
        none = Windows(*unpack(np.empty(0, np.uint64), 0, offsets, self.widths, self.best_scores))
        return join([none, *self.batches(codes, offsets, threads)])

    def _search(
        self,
        codes: NDArray[np.uint8],
        offsets: NDArray[np.int64],
        begins: range,
        threads: int | None,
    ) -> Iterator[Windows]:
        """Search the spans that start at `begins`, splitting any that holds too many hits."""

        def end(begin: int) -> int:
            return min(begin + begins.step, begins.stop)

        def search(begin: int) -> Windows | None:
            keys = self._sieve.search(codes, begin, end(begin), BATCH_HITS)
            if keys is None:
                return None
            return Windows(*unpack(keys, begin, offsets, self.widths, self.best_scores))

        for first in range(0, len(begins), SPANS_AT_ONCE):
            spans = begins[first : first + SPANS_AT_ONCE]
            for begin, found in zip(spans, thread_map(search, spans, threads), strict=True):
                if found is None:
                    smaller = range(begin, end(begin), max(begins.step // 16, 1))
                    yield from self._search(codes, offsets, smaller, threads)
                else:
                    yield found


def join(parts: Sequence[Windows]) -> Windows:
    return Windows(*map(np.concatenate, zip(*parts, strict=True)))
