"""Chaining hits into clusters, with MCAST's scores."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from motifarena.arrays import Floats, Integers
from motifarena.errors import InputError
from motifarena.kernels._sites import best_chains
from motifarena.models.scanning.scanner import Hits, join
from motifarena.sites.defaults import LONGEST_GAP, MAX_GAP

EXPECTED_GAIN = 1.442
"""Of a random hit, in bits."""

CHAINED_AT_ONCE = 1 << 19


class Chains(NamedTuple):
    members: Integers
    """The hits that belong to a cluster, in order."""
    cluster: Integers
    """Of each member, from 0."""
    scores: Floats
    """Of each cluster."""


class Chainer:
    """A base between hits costs so much that a chain of random hits gains nothing on average."""

    def __init__(self, motifs: int, pvalue: float, max_gap: int = MAX_GAP) -> None:
        if not 1 <= max_gap <= LONGEST_GAP:
            raise InputError(f"the longest gap is {max_gap}, and must be from 1 to {LONGEST_GAP:,}")
        self.pvalue, self.max_gap = pvalue, max_gap
        # Logarithms, since the chance that no motif hits a position can be very near 1 or 0.
        log_miss = 2 * motifs * np.log1p(-min(pvalue, 1 - 1e-9))
        gaps = np.arange(max_gap + 1)
        chances = np.expm1(log_miss) * np.exp(log_miss * gaps) / np.expm1(log_miss * max_gap)
        self.gap_cost = float(_on_grid(EXPECTED_GAIN / max(gaps @ chances, 1e-6)))
        self.least_score = self.gap_cost * max_gap

    def chain(self, starts: Integers, ends: Integers, pvalues: Floats) -> Chains:
        """Of hits sorted by start. Those that are not below the p-value are ignored."""
        usable = np.flatnonzero(pvalues < self.pvalue)
        starts, ends = starts[usable], ends[usable]
        gains = _on_grid(np.log2(self.pvalue / pvalues[usable]))
        roles = best_chains(starts, ends, gains, self.gap_cost, self.least_score)
        chosen = np.flatnonzero(roles)
        gaps = starts[chosen] - np.roll(ends[chosen], 1)
        # Chains that touch are one cluster, in which the joint costs as much as the longest gap.
        opens = (roles[chosen] == 1) & (gaps != 0)
        costs = self.gap_cost * np.where(gaps == 0, self.max_gap, gaps) * ~opens
        cluster = opens.cumsum() - 1
        scores = np.bincount(cluster, gains[chosen] - costs).astype(float)
        return Chains(usable[chosen], cluster, scores)

    def spread(self, offsets: Integers) -> Integers:
        """Where sequences start on one axis, too far apart for a cluster to span two."""
        return offsets[:-1] + np.arange(len(offsets) - 1) * (self.max_gap + 1)


def _on_grid(bits: ArrayLike) -> Floats:
    """Such numbers add up exactly, so ties are settled alike wherever in a file they arise."""
    return np.asarray(np.rint(np.multiply(bits, 2**26)) / 2**26, np.float64)


def recut(batches: Iterable[Hits], origins: Integers, widths: Integers) -> Iterator[Hits]:
    """The same hits, cut into batches only at wide gaps, where no cluster is split."""
    held: Hits | None = None
    for hits in batches:
        held = hits if held is None else join([held, hits])
        if len(held.start) >= CHAINED_AT_ONCE:
            starts, half = origins[held.sequence] + held.start, len(held.start) // 2
            gaps = starts[1:] - np.maximum.accumulate(starts + widths[held.motif])[:-1]
            cut = half + gaps[half - 1 :].argmax()
            yield held.take(slice(cut))
            held = held.take(slice(cut, None))
    if held is not None:
        yield held
