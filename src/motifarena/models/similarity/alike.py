"""Whether two matrices describe the same sites, or find each other's."""

from collections.abc import Sequence

import numpy as np

from motifarena.arrays import Floats, Indices, Mask
from motifarena.models.motif import Motif, reverse_complement
from motifarena.models.properties import trimmed
from motifarena.models.similarity.pairs import METRICS, Comparison
from motifarena.models.similarity.settings import SimilaritySettings

FLANK_BITS, SHORTEST_CORE = 0.3, 5
MIN_COR = 0.8
MIN_NCOR = 0.55
"""Keeps a short motif from matching a long one that merely contains it."""


def core(motif: Motif) -> Motif:
    """Databases pad one motif with flanks of any length, which Ncor would count against it."""
    return trimmed(Motif(motif.id, motif.frequencies), FLANK_BITS, SHORTEST_CORE)


class LookAlikes:
    """For each query, the targets that are like it on either strand. Found when first asked for."""

    def __init__(self, queries: Sequence[Motif], targets: Sequence[Motif]) -> None:
        ours = list(map(core, queries))
        theirs = ours if targets is queries else list(map(core, targets))
        self._comparison = Comparison(ours, theirs, SimilaritySettings.checked())
        self._found: dict[int, Indices] = {}

    def of(self, query: int) -> Indices:
        """The most similar first."""
        if query not in self._found:
            pairs = self._comparison.pairs(range(query, query + 1))
            near = pairs.take(np.flatnonzero(pairs.ncor >= MIN_NCOR))
            near = near.take(np.argsort(-near.ncor, kind="stable"))
            self._found[query] = near.targets[METRICS["cor"](near) >= MIN_COR]
        return self._found[query]


def alike(queries: Sequence[Motif], targets: Sequence[Motif]) -> Mask:
    """(queries, targets)."""
    found = np.zeros((len(queries), len(targets)), bool)
    if found.size:
        look_alikes = LookAlikes(queries, targets)
        for query, row in enumerate(found):
            row[look_alikes.of(query)] = True
    return found


def cross_reaction(motif: Motif, others: Sequence[Motif]) -> Floats:
    """How much better, in bits, each of `others` scores on this motif's sites than on random ones.

    It is the logarithm of the mean likelihood ratio at the best placement, where any overlap
    counts. Motifs that share only a half-site are not alike, but still find each other's sites.
    """
    width = max(map(len, others), default=1)
    padded = np.full((len(others), width, 4), 0.25)
    for row, other in zip(padded, others, strict=True):
        row[: len(other)] = other.frequencies
    sums, sites = np.zeros((2, len(others), len(motif) + width - 1)), motif.probabilities()
    for strand, columns in zip(sums, (sites, reverse_complement(sites)), strict=True):
        ratios = (padded.reshape(-1, 4) @ (4 * columns[::-1].T)).astype(np.float32)
        for start, bits in enumerate(np.log2(ratios).T):
            strand[:, start : start + width] += bits.reshape(-1, width)
    return np.asarray(sums.max(axis=(0, 2)))
