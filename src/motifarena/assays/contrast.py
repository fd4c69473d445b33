"""What the assays that tell bound sequences from controls have in common."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from motifarena.arrays import Floats, Indices, Integers, Mask
from motifarena.assays.assay import Assay, ProtocolSettings, influences_of, measure_batches
from motifarena.assays.curves import Curve, roc_and_precision
from motifarena.assays.experiment import Experiment, Resources
from motifarena.genomics.composition import dinucleotide_counts, dinucleotide_frequencies
from motifarena.genomics.prepared import Contrast, Prepared
from motifarena.genomics.sequences import Sequences, concatenate
from motifarena.kernels.auc import Rescore
from motifarena.kernels.occupancy import SINGLE_FLOOR, TIED_BITS, Scores
from motifarena.metrics import roc
from motifarena.metrics.centrality import centrality, densest_offset
from motifarena.metrics.correlation import PartialPearson
from motifarena.metrics.measured import AUC_SCALE, Measured, Measures
from motifarena.metrics.paired import Influences
from motifarena.metrics.pseudo_roc import pseudo_roc
from motifarena.models.function import with_flanks
from motifarena.models.model import Approximation, Batch, Models, Scoring

if TYPE_CHECKING:
    from motifarena.genomics.splits import SplitPart

# For fewer, double precision throughout costs no more than correcting single.
FEW_BASES = 50_000
# In longer peaks, a window's place would leave too few bits of its single-precision score.
SHORT_PEAKS = 1024
_IN_ONE_PASS = {"auprc", "auc_best_hit", "partial_r", "site_centrality", "site_offset"}


class ContrastSettings(ProtocolSettings):
    landmarks = AUC_SCALE

    @property
    def fractions(self) -> tuple[float, ...]:
        """The shares of best-scoring sequences that are compared; none means all of them."""
        return ()


SettingsT = TypeVar("SettingsT", bound=ContrastSettings)


class ContrastAssay(Assay[SettingsT]):
    data_type = Contrast
    can_split = True

    def part(
        self,
        part: "SplitPart",
        whole: Prepared,
        experiment: Experiment,
        settings: SettingsT,
        resources: Resources,
        **options: Any,
    ) -> Contrast | None:
        return whole.data and part.contrast(whole.data)

    def sequences(self, data: Contrast) -> Sequences:
        sets = data.positives, data.controls, *data.further_controls.values()
        return with_flanks(concatenate(sets), data.flank5, data.flank3)

    def measure_models(
        self, models: Models, data: Iterable[Contrast], settings: SettingsT
    ) -> list[Measures]:
        return _measure_each(models, data, settings.fractions, settings.all_metrics)

    def measure_with_evidence(
        self, models: Models, data: Iterable[Contrast], settings: SettingsT
    ) -> list[Measures]:
        return _measure_each(models, data, settings.fractions, self.scored_metrics(settings))

    def influences(self, models: Models, data: Contrast, settings: SettingsT) -> Influences:
        positives, (fraction, *_) = len(data.positives), settings.fractions or [1.0]

        def metric(batch: Batch) -> Influences:
            return roc.auc_influences(batch.scores_in_order(), positives, fraction)

        return influences_of(models, _bind(models, data), positives + len(data.controls), metric)

    def curves(self, model: Models, data: Contrast, settings: SettingsT) -> list[Curve]:
        fraction = (*settings.fractions, 1.0)[0]
        of = f"of the best {fraction * 100:g}% of each set" if fraction < 1 else ""
        return roc_and_precision(contrast_curves(model, data, fraction)[0], of)


def _measure_each(
    models: Models, data: Iterable[Contrast], fractions: Sequence[float], names: Sequence[str]
) -> list[Measures]:
    """A metric is null where an experiment lacks the control set that it needs."""
    null = Measured.null(len(models))
    measured = (measure_contrast(models, each, fractions, names) for each in data)
    return [{name: each.get(name, null) for name in names} for each in measured]


def measure_contrast(
    models: Models,
    contrast: Contrast,
    top_fractions: Sequence[float] = (),
    further: Collection[str] = (),
) -> Measures:
    """`auc`, or an `auc_top…` for each fraction; then `further` metrics, at the first fraction."""
    measured = _Measurement(models, contrast, top_fractions, further).measure()
    if "centrality" in further:
        peaks = contrast.positives
        metric = partial(_centrality, peaks.lengths)
        measured["centrality"] = measure_batches(models, models.bind([peaks]), metric)
    if "pseudo_roc" in further:
        measured["pseudo_roc"] = _pseudo_roc(models, contrast.positives)
    return measured


def contrast_curves(
    models: Models, contrast: Contrast, top_fraction: float = 1.0
) -> dict[int, dict[str, Floats]]:
    """The ROC and precision-recall curves of each model that has scores, by its index."""
    found = {}

    def work(batch: Batch) -> None:
        for index, scores in zip(batch.indices.tolist(), batch.scores(), strict=True):
            positives, controls = np.split(scores, [len(contrast.positives)])
            found[index] = roc.curves(positives, controls, top_fraction)

    _bind(models, contrast).each(work)
    return found


def _bind(models: Models, contrast: Contrast, *further: Sequences) -> Scoring:
    sets = [contrast.positives, contrast.controls, *further]
    return models.bind(sets, contrast.flank5, contrast.flank3)


class _Measurement:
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

    def measure(self) -> Measures:
        contrast, exact = self.contrast, np.ones(len(self.models), bool)
        scoring = _bind(self.models, contrast, *contrast.further_controls.values())
        is_few = len(contrast.positives.codes) + len(contrast.controls.codes) < FEW_BASES

        def work(batch: Batch) -> None:
            if is_few or (single := batch.approximation()) is None:
                self._exactly(batch)
            else:
                exact[batch.indices] = ~single.usable
                left.extend(batch.indices[~single.usable].tolist())
                if single.usable.any():
                    self._approximately(batch, single)

        left: list[int] = []
        scoring.each(work, at_once=128, approximate=True)
        if left:
            scoring.each(self._exactly, among=sorted(left))
        if self.lacks_sites.any():
            self._search_sites(exact | (contrast.positives.lengths.max() > SHORT_PEAKS))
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
            if "site_offset" in self.found and self.contrast.positives.lengths.max() <= SHORT_PEAKS:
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

    def _search_sites(self, exact: Mask) -> None:
        """In a pass of their own, for the models that have none yet."""
        scoring = self.models.bind([self.contrast.positives])

        def work(approximate: bool, batch: Batch) -> None:
            if (starts := batch.best_starts(approximate)) is not None:
                self._place_sites(batch.indices, starts, batch.window)

        for approximate in (True, False):
            among = np.flatnonzero(self.lacks_sites & (exact != approximate)).tolist()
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
    both = concatenate([contrast.positives, contrast.controls])
    is_positive = np.arange(len(both)) < len(contrast.positives)
    return PartialPearson(is_positive.astype(float), dinucleotide_counts(both))


def _pseudo_roc(models: Models, peaks: Sequences) -> Measured:
    background, length = dinucleotide_frequencies(peaks), float(np.median(peaks.lengths))

    def metric(batch: Batch) -> Floats | None:
        if batch.window > length or (pvalues := batch.best_hit_pvalues(background)) is None:
            return None
        return pseudo_roc(pvalues, 2 * (length - batch.window + 1))

    return measure_batches(models, models.bind([peaks]), metric)


def _centrality(lengths: Integers, batch: Batch) -> Floats | None:
    starts = batch.best_starts()
    return None if starts is None else centrality(starts, lengths - batch.window + 1)
