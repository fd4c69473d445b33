"""Confusion counts of our own scanner's predictions, on the real sequence and on its shuffle."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from motifarena.arrays import Integers
from motifarena.genomics.intervals import Spans
from motifarena.genomics.sequences import Sequences
from motifarena.genomics.splits import fold_of
from motifarena.models.motif import Motif
from motifarena.models.scanning.background import Background
from motifarena.models.scanning.scanner import Scanner, join
from motifarena.models.scanning.weights import fimo_weights, mcast_weights
from motifarena.results.site_accuracy import ConfusionCounts
from motifarena.sites.chains import Chainer
from motifarena.sites.matching import count_matches

KINDS = {"single": fimo_weights, "cluster": mcast_weights}


class Contestant:
    """One factor's motif, or one motif for each fold, or none at all."""

    def __init__(
        self,
        tool: str,
        gene: str,
        motifs: Sequence[Motif],
        pvalues: Sequence[float],
        background: Background,
    ) -> None:
        self.tool, self.gene, self.motifs = tool, gene, motifs
        self.pvalues, self.background = pvalues, background
        # Predictions, true ones, sites found, and bases predicted in the shuffle.
        self._counts = {kind: np.zeros((len(pvalues), 4), np.int64) for kind in KINDS}

    def compete(
        self, real: Sequences, shuffled: Sequences, origins: Integers, known: Mapping[str, Spans]
    ) -> None:
        """Add the counts of sequences that start at `origins` on the axis."""
        for kind, weights_of in KINDS.items() if self.motifs else ():
            weights = weights_of(self.motifs, self.background)
            scanner = Scanner(weights, self.background, max(self.pvalues))
            counts = self._counts[kind]
            for row, (spans, cluster) in enumerate(self._predict(scanner, kind, real, origins)):
                counts[row, :3] += count_matches(spans, cluster, known[self.gene])
            for row, (spans, _) in enumerate(self._predict(scanner, kind, shuffled, origins)):
                counts[row, 3] += (spans.ends - spans.starts).sum()

    def confusions(self) -> Iterator[ConfusionCounts]:
        motif = self.motifs[0].id if self.motifs else None
        for kind, rows in self._counts.items():
            for pvalue, counts in zip(self.pvalues, rows.tolist(), strict=True):
                yield ConfusionCounts(self.tool, kind, "pvalue", pvalue, self.gene, motif, *counts)

    def _predict(
        self, scanner: Scanner, kind: str, sequences: Sequences, origins: Integers
    ) -> Iterator[tuple[Spans, Integers]]:
        """At each threshold, the predicted sites and the cluster of each."""
        batches = [
            hits.take(fold_of(origins[hits.sequence] + hits.start, len(self.motifs)) == hits.motif)
            for hits in scanner.search(sequences, threads=1)
        ]
        if not batches:
            return
        hits = join(batches)
        starts, widths = origins[hits.sequence] + hits.start, scanner.widths[hits.motif]
        pvalues = scanner.pvalues[hits.level]
        for pvalue in self.pvalues:
            if kind == "single":
                chosen = np.flatnonzero(pvalues <= pvalue)
                cluster = np.arange(len(chosen))
            else:
                chainer = Chainer(1, pvalue)
                apart = chainer.spread(sequences.offsets)[hits.sequence] + hits.start
                chosen, cluster, _ = chainer.chain(apart, apart + widths, pvalues)
            yield Spans(starts[chosen], starts[chosen] + widths[chosen]), cluster
