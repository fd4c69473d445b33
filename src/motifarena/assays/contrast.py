"""What the assays that tell bound sequences from controls have in common."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from motifarena.arrays import Floats, Indices, Integers
from motifarena.assays.assay import Assay, ProtocolSettings, influences_of, measure_batches
from motifarena.assays.curves import Curve, roc_and_precision
from motifarena.assays.experiment import Experiment, Resources
from motifarena.genomics.composition import dinucleotide_counts, dinucleotide_frequencies
from motifarena.genomics.prepared import Contrast, Prepared
from motifarena.genomics.sequences import Sequences, concatenate
from motifarena.kernels.occupancy import SINGLE_FLOOR, Scores
from motifarena.metrics import roc
from motifarena.metrics.centrality import centrality, densest_offset
from motifarena.metrics.correlation import PartialPearson
from motifarena.metrics.measured import AUC_SCALE, Measured, Measures
from motifarena.metrics.paired import Influences
from motifarena.metrics.pseudo_roc import pseudo_roc
from motifarena.models.function import with_flanks
from motifarena.models.model import Batch, Models

if TYPE_CHECKING:
    from motifarena.genomics.splits import SplitPart

# Windows of equal probability are tied, in whatever order their factors were multiplied.
BEST_HIT_NOISE_BITS = 20
# For fewer, double precision throughout costs no more than correcting single.
FEW_BASES = 50_000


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
        scored, (fraction, *_) = _Scored(models, data, data.controls), settings.fractions or [1.0]

        def metric(batch: Batch) -> Influences:
            return roc.auc_influences(batch.scores_in_order(), scored.positives, fraction)

        return influences_of(models, scored.scoring, scored.positives + len(data.controls), metric)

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
    names = [roc.auc_name(fraction) for fraction in top_fractions] or ["auc"]
    fractions = top_fractions or [1.0]
    scored = _Scored(models, contrast, contrast.controls)
    composition = _given_composition(contrast) if "partial_r" in further else None
    measured = dict(zip(names, scored.aucs(fractions, composition), strict=True))
    if composition:
        measured["partial_r"] = Measured(*scored.partial_r)
    if "site_offset" in further:
        measured |= _site_positions(models, contrast.positives)
    for name, measure in _FURTHER.items():
        if name in further:
            metric = partial(measure, scored.positives, fractions[0])
            measured[name] = measure_batches(models, scored.scoring, metric)
    if "centrality" in further:
        peaks = contrast.positives
        metric = partial(_centrality, peaks.lengths)
        measured["centrality"] = measure_batches(models, models.bind([peaks]), metric)
    if "pseudo_roc" in further:
        measured["pseudo_roc"] = _pseudo_roc(models, contrast.positives)
    for name, controls in contrast.further_controls.items():
        (measured[name],) = _Scored(models, contrast, controls).aucs(fractions[:1])
    return measured


def contrast_curves(
    models: Models, contrast: Contrast, top_fraction: float = 1.0
) -> dict[int, dict[str, Floats]]:
    """The ROC and precision-recall curves of each model that has scores, by its index."""
    scored, found = _Scored(models, contrast, contrast.controls), {}

    def work(batch: Batch) -> None:
        for index, scores in zip(batch.indices.tolist(), batch.scores(), strict=True):
            positives, controls = np.split(scores, [scored.positives])
            found[index] = roc.curves(positives, controls, top_fraction)

    scored.scoring.each(work)
    return found


class _Scored:
    """Models that are bound to the positives, and then to one set of controls."""

    def __init__(self, models: Models, contrast: Contrast, controls: Sequences) -> None:
        self.count, self.positives = len(models), len(contrast.positives)
        self.scoring = models.bind([contrast.positives, controls], contrast.flank5, contrast.flank3)
        self.partial_r = np.full((2, self.count), np.nan)

    def aucs(
        self, fractions: Sequence[float], composition: PartialPearson | None = None
    ) -> list[Measured]:
        """With `composition`, the same pass fills `partial_r`."""
        found = np.full((len(fractions), 2, self.count), np.nan)
        split = self.positives, fractions

        def exactly(batch: Batch, indices: Indices, scores: Scores) -> None:
            found[..., indices] = roc.aucs(scores, *split)
            if composition:
                self.partial_r[:, indices] = composition.of(batch.linear(scores))

        def work(batch: Batch) -> None:
            single = batch.approximation()
            if single is None or single.bases < FEW_BASES:
                exactly(batch, batch.indices, batch.scores())
                return
            fast, slow = np.flatnonzero(single.usable), np.flatnonzero(~single.usable)
            if len(fast):
                scores = single.score(single.usable)
                if composition:
                    logs = np.log(np.where(scores < SINGLE_FLOOR, np.nan, scores))
                    self.partial_r[:, batch.indices[fast]] = composition.of(logs)
                found[..., batch.indices[fast]] = roc.approximate_aucs(
                    scores,
                    *split,
                    single.noise_bits,
                    lambda models, sequences: single.rescore(fast[models], sequences),
                )
            if len(slow):
                exactly(batch, batch.indices[slow], single.rescore(slow, None))

        self.scoring.each(work, at_once=128, approximate=True)
        return [Measured(*values) for values in found]


def _best_hit_auc(positives: int, fraction: float, batch: Batch) -> Floats | None:
    if (scores := batch.best_hits()) is None:
        return None
    return np.asarray(roc.aucs(scores, positives, [fraction], BEST_HIT_NOISE_BITS)[0])


def _average_precision(positives: int, fraction: float, batch: Batch) -> Floats:
    areas = [
        roc.average_precision(scores[:positives], scores[positives:], fraction)
        for scores in batch.scores()
    ]
    return np.array([areas, np.full(len(areas), np.nan)])


_FURTHER = {"auc_best_hit": _best_hit_auc, "auprc": _average_precision}


def _given_composition(contrast: Contrast) -> PartialPearson:
    """Correlates scores with being a positive. They must come in the sequences' order."""
    both = concatenate([contrast.positives, contrast.controls])
    is_positive = np.arange(len(both)) < len(contrast.positives)
    return PartialPearson(is_positive.astype(float), dinucleotide_counts(both))


def _site_positions(models: Models, peaks: Sequences) -> Measures:
    """`site_centrality` is `centrality` in single precision, which takes half the time."""
    central, offset = Measured.null(len(models)), Measured.null(len(models))

    def work(batch: Batch) -> None:
        if (starts := batch.best_starts(approximate=True)) is not None:
            windows = peaks.lengths - batch.window + 1
            central.value[batch.indices], central.se[batch.indices] = centrality(starts, windows)
            offset.value[batch.indices] = densest_offset(starts, windows)

    models.bind([peaks]).each(work, approximate=True)
    return {"site_centrality": central, "site_offset": offset}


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
