"""Pairs of motifs, each at its best placement, and the metrics measured there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from motifarena.arrays import Floats, Integers
from motifarena.kernels._jaccard import WordSets, jaccard_pairs
from motifarena.kernels._placement import sum_overlaps
from motifarena.kernels.backends import active_backend
from motifarena.kernels.placement import Placements, Placer, Stack
from motifarena.models.motif import Motif
from motifarena.models.similarity.jaccard import word_sets
from motifarena.models.similarity.settings import SimilaritySettings

BAND_PAIRS = 100_000
"""Pairs in one task: enough to hide Python's share, few enough to stay in cache."""


class MotifForms:
    """The queries or the targets, in each form that a metric needs."""

    def __init__(self, motifs: Sequence[Motif]) -> None:
        self.motifs = motifs
        counts = Stack.of([motif.matrix for motif in motifs])
        totals = counts.cells.sum(axis=1, keepdims=True)
        # Unlike `Motif.frequencies`, RSAT leaves an empty position at zero.
        self.frequencies: Floats = counts.cells / np.where(totals > 0, totals, 1)
        self.starts, self.lengths = counts.starts, counts.lengths

    @cached_property
    def information(self) -> Floats:
        logs: Floats = np.log(4 * np.where(self.frequencies > 0, self.frequencies, 1))
        return self.frequencies * logs

    @cached_property
    def logo(self) -> Floats:
        heights: Floats = self.information.sum(axis=1, keepdims=True).clip(min=0)
        return self.frequencies * heights


class Comparison:
    """Queries against targets. With no targets, each motif against every later one."""

    def __init__(
        self,
        queries: Sequence[Motif],
        targets: Sequence[Motif] | None,
        settings: SimilaritySettings,
        min_overlap: int = 1,
    ) -> None:
        self.settings, self.strands = settings, 1 if settings.one_strand else 2
        self.queries = self.targets = MotifForms(queries)
        if targets is not None and targets is not queries:
            self.targets = MotifForms(targets)
        self.has_targets = targets is not None
        count = len(queries)
        self.first_targets = np.arange(1, count + 1) if targets is None else np.zeros(count, int)
        self.sizes = len(self.targets.motifs) - self.first_targets
        self.origins = np.concatenate([[0], self.sizes.cumsum()])
        """How many pairs come before each query's."""
        self.size = int(self.origins[-1])
        self.discretisation = settings.discretisation or (10 if self.size == 1 else 1)
        stacks = [Stack(side.frequencies, side.starts) for side in (self.queries, self.targets)]
        self.placer = Placer(stacks[0], stacks[1], self.strands, min_overlap)

    @cached_property
    def word_sets(self) -> tuple[WordSets, WordSets]:
        ours = word_sets(self.queries.motifs, self.settings, self.discretisation)
        if self.targets is self.queries:
            return ours, ours
        return ours, word_sets(self.targets.motifs, self.settings, self.discretisation)

    def bands(self) -> list[range]:
        """Runs of queries with about equal numbers of pairs."""
        step = min(BAND_PAIRS, self.size // 16 + 1000)
        firsts = np.unique(self.origins[:-1] // step, return_index=True)[1]
        return [range(*ends) for ends in pairwise([*firsts, len(self.sizes)])]

    def place(self, band: range) -> tuple[Floats, Placements]:
        """The Ncor and the placement of each pair of a band, query by query."""
        return self.placer.place(band.start, self.first_targets[band.start : band.stop])

    def pairs(self, band: range) -> "Pairs":
        sizes = self.sizes[band]
        queries = np.repeat(band, sizes)
        targets = np.arange(self.origins[band.start], self.origins[band.stop])
        targets += np.repeat(self.first_targets[band] - self.origins[band], sizes)
        return Pairs(self, queries, targets, *self.place(band))


@dataclass
class Pairs:
    """Pairs of a comparison, at the placements that maximise Ncor."""

    comparison: Comparison
    queries: Integers
    targets: Integers
    ncor: Floats
    placements: Placements

    def take(self, rows: Integers) -> "Pairs":
        queries, targets = self.queries[rows], self.targets[rows]
        return Pairs(self.comparison, queries, targets, self.ncor[rows], self.placements[rows])

    @cached_property
    def lengths(self) -> tuple[Integers, Integers]:
        ours, theirs = self.comparison.queries, self.comparison.targets
        return ours.lengths[self.queries], theirs.lengths[self.targets]

    @cached_property
    def overlap(self) -> Integers:
        offsets = self.placements >> 1
        ends: Integers = np.minimum(self.lengths[0], self.lengths[1] + offsets)
        starts: Integers = np.maximum(offsets, 0, dtype=np.int64)
        return ends - starts

    @cached_property
    def share(self) -> Floats:
        """The overlap as a fraction of the span."""
        return self.overlap / (self.lengths[0] + self.lengths[1] - self.overlap)

    @cached_property
    def ssd(self) -> Floats:
        return self.summed("squared_difference", "frequencies")

    @cached_property
    def jaccard(self) -> tuple[Floats, Placements]:
        """The similarity, and the placement that maximises it."""
        values, placements = np.empty_like(self.ncor), np.empty_like(self.placements)
        jaccard_pairs(
            *self.comparison.word_sets,
            self.queries,
            self.targets,
            self.comparison.strands,
            active_backend().number,
            values,
            placements,
        )
        return values, placements

    def summed(self, statistic: str, form: str) -> Floats:
        """One of the kernel's statistics over the overlap, of one of the `MotifForms`."""
        ours, theirs = self.comparison.queries, self.comparison.targets
        values = np.empty_like(self.ncor)
        sum_overlaps(
            statistic,
            getattr(ours, form),
            ours.starts,
            getattr(theirs, form),
            theirs.starts,
            self.queries,
            self.targets,
            self.placements,
            values,
        )
        return values


METRICS: dict[str, Callable[[Pairs], Floats]] = {
    "ncor": lambda pairs: pairs.ncor,
    "cor": lambda pairs: (pairs.ncor / pairs.share).clip(-1, 1),
    "nicor": lambda pairs: METRICS["icor"](pairs) * pairs.share,
    "icor": lambda pairs: pairs.summed("correlation", "information"),
    "nlogocor": lambda pairs: METRICS["logocor"](pairs) * pairs.share,
    "logocor": lambda pairs: pairs.summed("correlation", "logo"),
    "logodp": lambda pairs: pairs.summed("product", "logo"),
    "ssd": lambda pairs: pairs.ssd,
    "sw": lambda pairs: 2 * pairs.overlap - pairs.ssd,
    "nsw": lambda pairs: 1 - pairs.ssd / (2 * pairs.overlap),
    "deucl": lambda pairs: np.sqrt(pairs.ssd),
    "ndeucl": lambda pairs: np.sqrt(pairs.ssd) / pairs.overlap,
    "nseucl": lambda pairs: 1 - np.sqrt(pairs.ssd / 2) / pairs.overlap,
    "mi": lambda pairs: pairs.summed("divergence", "frequencies") / (2 * pairs.overlap),
    "jaccard": lambda pairs: pairs.jaccard[0],
}
DISTANCES = {"ssd", "deucl", "ndeucl", "mi"}


def dissimilarity(pairs: Pairs, metric: str) -> Floats:
    """A metric turned so that less is closer. An undefined similarity counts as none."""
    values = METRICS[metric](pairs)
    return values if metric in DISTANCES else 1 - np.nan_to_num(values)
