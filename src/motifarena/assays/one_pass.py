"""Measuring models on positives and controls, with each sequence scored once for all metrics."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from motifarena.arrays import Indices, Mask
from motifarena.genomics.composition import dinucleotide_counts
from motifarena.genomics.prepared import Contrast
from motifarena.genomics.sequences import Sequences
from motifarena.kernels.auc import Rescore
from motifarena.kernels.occupancy import SINGLE_FLOOR, TIED_BITS, Scores
from motifarena.metrics import roc
from motifarena.metrics.centrality import centrality, densest_offset
from motifarena.metrics.correlation import PartialPearson
from motifarena.metrics.measured import Measured, Measures
from motifarena.models.model import Approximation, Batch, Models, Scoring

# For fewer, double precision throughout costs no more than correcting single.
FEW_BASES = 200_000
# In longer peaks, a window's place would leave too few bits of its single-precision score.
SHORT_PEAKS = 1024
_IN_ONE_PASS = {"auprc", "auc_best_hit", "partial_r", "site_centrality", "site_offset"}


def bind_contrast(models: Models, contrast: Contrast, *further: Sequences) -> Scoring:
    sets = [contrast.positives, contrast.controls, *further]
    return models.bind(sets, contrast.flank5, contrast.flank3)


class OnePass:
    """The metrics that one pass over the positives and all their control sets can give."""

    def __init__(
        self,
        models: Models,
        contrast: Contrast,
        fractions: Sequence[float],
        further: Collection[str],
    ) -> None:
        self.models, self.contrast = models, contrast
        self.aucs = [roc.auc_name(fraction) for fraction in fractions] or ["auc"]
        self.fractions = fractions or [1.0]
        sets = contrast.positives, contrast.controls, *contrast.further_controls.values()
        ends = np.cumsum([len(each) for each in sets]).tolist()
        self.positives, self.both = ends[:2]
        self.further_controls = dict(
            zip(contrast.further_controls, pairwise(ends[1:]), strict=True)
        )
        names = [*self.aucs, *_IN_ONE_PASS.intersection(further), *self.further_controls]
        self.found = {name: np.full((2, len(models)), np.nan) for name in names}
        self.composition = _given_composition(contrast) if "partial_r" in further else None
        self.lacks_sites = np.full(len(models), "site_offset" in further)
        self.has_short_peaks = bool(contrast.positives.lengths.max(initial=0) <= SHORT_PEAKS)

    def measure(self) -> Measures:
        contrast, (approximated, unusable) = self.contrast, np.zeros((2, len(self.models)), bool)
        scoring = bind_contrast(self.models, contrast, *contrast.further_controls.values())
        flanks = self.both * len(contrast.flank5 + contrast.flank3)
        is_few = len(contrast.positives.codes) + len(contrast.controls.codes) + flanks < FEW_BASES

        def work(batch: Batch) -> None:
            if is_few or (single := batch.approximation()) is None:
                self._exactly(batch)
                return
            approximated[batch.indices], unusable[batch.indices] = single.usable, ~single.usable
            if single.usable.any():
                self._approximately(batch, single)

        scoring.each(work, at_once=128, approximate=True)
        if unusable.any():
            scoring.each(self._exactly, among=np.flatnonzero(unusable).tolist())
        if self.lacks_sites.any():
            self._search_sites(approximated & self.has_short_peaks)
        return {name: Measured(*values) for name, values in self.found.items()}

    def _exactly(self, batch: Batch) -> None:
        found, models, first = self.found, batch.indices, self.fractions[:1]
        every = batch.scores()
        scores = every[:, : self.both]
        for name, values in zip(
            self.aucs, roc.aucs(scores, self.positives, self.fractions), strict=True
        ):
            found[name][:, models] = values
        if self.composition:
            found["partial_r"][:, models] = self.composition.of(batch.linear(scores))
        if "auprc" in found:
            found["auprc"][0, models] = roc.average_precisions(scores, self.positives, *first)
        for name, (start, end) in self.further_controls.items():
            scores = np.hstack([every[:, : self.positives], every[:, start:end]])
            found[name][:, models] = roc.aucs(scores, self.positives, first)[0]
        if "auc_best_hit" in found and (best := batch.best_hits()) is not None:
            aucs = roc.aucs(best[:, : self.both], self.positives, first, TIED_BITS)
            found["auc_best_hit"][:, models] = aucs[0]

    def _approximately(self, batch: Batch, single: Approximation) -> None:
        found, models, first = self.found, batch.indices[single.usable], self.fractions[:1]
        positives, noise, controls = self.positives, single.noise_bits, (self.positives, self.both)
        every, best = self._score(batch, single)
        scores, rescore = every[:, : self.both], self._against(controls, single, single.rescore)
        aucs = roc.approximate_aucs(scores, positives, self.fractions, noise, rescore)
        for name, values in zip(self.aucs, aucs, strict=True):
            found[name][:, models] = values
        if self.composition:
            logs = np.log(np.where(scores < SINGLE_FLOOR, np.nan, scores))
            found["partial_r"][:, models] = self.composition.of(logs)
        if "auprc" in found:
            areas = roc.approximate_average_precisions(scores, positives, first[0], noise, rescore)
            found["auprc"][0, models] = areas
        if "auc_best_hit" in found:
            rescore = self._against(controls, single, single.rescore_best_hits)
            aucs = roc.approximate_best_hit_aucs(scores, best, positives, first[0], rescore)
            found["auc_best_hit"][:, models] = aucs
        for name, (start, end) in self.further_controls.items():
            # These move up into the place of the controls, whose scores have served.
            scores = every[:, : positives + end - start]
            for row, source in zip(scores, every, strict=True):
                row[positives:] = source[start:end]
            rescore = self._against((start, end), single, single.rescore)
            found[name][:, models] = roc.approximate_aucs(scores, positives, first, noise, rescore)[
                0
            ]

    def _score(self, batch: Batch, single: Approximation) -> tuple[Scores, Scores | None]:
        """The sums. Their pass also yields the best hits or else the sites, if they are wanted."""
        if search := single.score_and_search:
            if "auc_best_hit" in self.found and self.fractions[0] == 1:
                return search(single.usable, self.both, False)
            if "site_offset" in self.found and self.has_short_peaks:
                sums, starts = search(single.usable, self.positives, True)
                self._place_sites(batch.indices[single.usable], starts, batch.window)
                return sums, None
        return single.score(single.usable), None

    def _against(
        self, controls: tuple[int, int], single: Approximation, rescore: Rescore
    ) -> Rescore:
        """`rescore` for the usable models, as if these controls alone followed the positives."""
        usable, (start, end), positives = np.flatnonzero(single.usable), controls, self.positives

        def again(models: Indices, sequences: Indices | None) -> Scores:
            if sequences is None:
                scores = rescore(usable[models], None)
                return np.hstack([scores[:, :positives], scores[:, start:end]])
            if start > positives:
                sequences = sequences + (start - positives) * (sequences >= positives)
            return rescore(usable[models], sequences)

        return again

    def _search_sites(self, in_single: Mask) -> None:
        """In a pass of their own, for the models that have none yet."""
        scoring = self.models.bind([self.contrast.positives])

        def work(approximate: bool, batch: Batch) -> None:
            if (starts := batch.best_starts(approximate)) is not None:
                self._place_sites(batch.indices, starts, batch.window)

        for approximate in (True, False):
            among = np.flatnonzero(self.lacks_sites & (in_single == approximate)).tolist()
            scoring.each(partial(work, approximate), among=among, approximate=approximate)

    def _place_sites(self, models: Indices, starts: Scores, window: int) -> None:
        """`site_centrality` is `centrality` in single precision, where that can be had."""
        windows = self.contrast.positives.lengths - window + 1
        if windows.max() > 0:
            self.found["site_centrality"][:, models] = centrality(starts, windows)
            self.found["site_offset"][0, models] = densest_offset(starts, windows)
        self.lacks_sites[models] = False


def _given_composition(contrast: Contrast) -> PartialPearson:
    """Correlates scores with being a positive. They must come in the sequences' order."""
    counts = np.vstack([*map(dinucleotide_counts, (contrast.positives, contrast.controls))])
    is_positive = np.arange(len(counts)) < len(contrast.positives)
    return PartialPearson(is_positive.astype(float), counts)
