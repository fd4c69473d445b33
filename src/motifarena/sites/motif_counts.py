"""Confusion counts of our own scanner's predictions, on the real sequence and on its shuffle."""

from collections.abc import Collection, Iterator, Mapping, Sequence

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
        # By kind and threshold: predictions, true ones, sites found, and bases in the shuffle.
        self._counts = {kind: {each: np.zeros(4, np.int64) for each in pvalues} for kind in KINDS}
        self._kinds = list(KINDS)

    def loosen(self, pvalue: float, wanted: Collection[tuple[str, ...]]) -> bool:
        """Compete next at this threshold alone, in the `wanted` tools and kinds, if in any."""
        self.pvalues = [pvalue]
        self._kinds = [kind for kind in KINDS if (self.tool, kind) in wanted]
        for kind in self._kinds:
            self._counts[kind] = {pvalue: np.zeros(4, np.int64)} | self._counts[kind]
        return bool(self._kinds)

    def compete(
        self, real: Sequences, shuffled: Sequences, origins: Integers, known: Mapping[str, Spans]
    ) -> None:
        """Add the counts of sequences that start at `origins` on the axis."""
        for kind in self._kinds if self.motifs else ():
            weights = KINDS[kind](self.motifs, self.background)
            scanner = Scanner(weights, self.background, max(self.pvalues))
            counts = self._counts[kind]
            for pvalue, spans, cluster in self._predict(scanner, kind, real, origins):
                counts[pvalue][:3] += count_matches(spans, cluster, known[self.gene])
            for pvalue, spans, _ in self._predict(scanner, kind, shuffled, origins):
                counts[pvalue][3] += (spans.ends - spans.starts).sum()

    def confusions(self) -> Iterator[ConfusionCounts]:
        motif = self.motifs[0].id if self.motifs else None
        for kind, rows in self._counts.items():
            for pvalue, row in rows.items():
                counts = row.tolist()
                yield ConfusionCounts(self.tool, kind, "pvalue", pvalue, self.gene, motif, *counts)

    def _predict(
        self, scanner: Scanner, kind: str, sequences: Sequences, origins: Integers
    ) -> Iterator[tuple[float, Spans, Integers]]:
        """Each threshold that some site passes, the sites that it predicts, and their clusters."""
        batches = [
            hits.take(fold_of(origins[hits.sequence] + hits.start, len(self.motifs)) == hits.motif)
            for hits in scanner.search(sequences, threads=1)
        ]
        if not batches:
            return
        hits = join(batches)
        starts, widths = origins[hits.sequence] + hits.start, scanner.widths[hits.motif]
        pvalues = scanner.pvalues[hits.level]
        passing = np.arange(len(pvalues))
        for pvalue in self.pvalues:
            passing = passing[pvalues[passing] <= pvalue]
            if not len(passing):
                return
            chosen, cluster = passing, np.arange(len(passing))
            if kind == "cluster":
                chainer = Chainer(1, pvalue)
                apart = chainer.spread(sequences.offsets)[hits.sequence[passing]]
                apart += hits.start[passing]
                chained, cluster, _ = chainer.chain(
                    apart, apart + widths[passing], pvalues[passing]
                )
                chosen = passing[chained]
            yield pvalue, Spans(starts[chosen], starts[chosen] + widths[chosen]), cluster
