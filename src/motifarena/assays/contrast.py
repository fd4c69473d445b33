"""What the assays that tell bound sequences from controls have in common."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from motifarena.arrays import Floats, Integers
from motifarena.assays.assay import Assay, ProtocolSettings, influences_of, measure_batches
from motifarena.assays.curves import Curve, roc_and_precision
from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.one_pass import OnePass, bind_contrast
from motifarena.genomics.composition import dinucleotide_frequencies
from motifarena.genomics.prepared import Contrast, Prepared
from motifarena.genomics.sequences import Sequences, concatenate
from motifarena.metrics import roc
from motifarena.metrics.centrality import centrality
from motifarena.metrics.measured import AUC_SCALE, Measured, Measures
from motifarena.metrics.paired import Influences
from motifarena.metrics.pseudo_roc import pseudo_roc
from motifarena.models.function import with_flanks
from motifarena.models.model import Batch, Models

if TYPE_CHECKING:
    from motifarena.genomics.splits import SplitPart


class ContrastSettings(ProtocolSettings):
    landmarks = AUC_SCALE

    @property
    def fractions(self) -> tuple[float, ...]:
        """The shares of best-scoring sequences that are compared; none means all of them."""
        return ()

    @property
    def top_fraction(self) -> float:
        return (*self.fractions, 1.0)[0]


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
        positives, fraction = len(data.positives), settings.top_fraction

        def metric(batch: Batch) -> Influences:
            return roc.auc_influences(batch.scores_in_order(), positives, fraction)

        return influences_of(
            models, bind_contrast(models, data), positives + len(data.controls), metric
        )

    def curves(self, model: Models, data: Contrast, settings: SettingsT) -> list[Curve]:
        fraction = settings.top_fraction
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
    measured = OnePass(models, contrast, top_fractions, further).measure()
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

    bind_contrast(models, contrast).each(work)
    return found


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
