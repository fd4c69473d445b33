"""A gene's experiments, each divided by the study's split."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from motifarena.arrays import Floats, Indices
from motifarena.assays.assay import ProtocolSettings
from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.registry import ASSAYS
from motifarena.genomics.composition import dinucleotide_counts
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.genomics.sequences import Sequences
from motifarena.genomics.splits import HeldOutRegions
from motifarena.metrics.correlation import residuals_given
from motifarena.study.parts import split_files

FEWEST = 20
"""An experiment with fewer examples in either part is left out."""
GC_MATCHED = "auc_gc_matched"


class SplitExperiment(NamedTuple):
    name: str
    assay: str
    settings: ProtocolSettings
    training: Any
    """A `Contrast` or `Intensities`, as is `held_out`."""
    held_out: Any
    split_by: str = ""

    @property
    def has_peaks(self) -> bool:
        return "peaks" in ASSAYS[self.assay].contents


def can_learn_from(assay: str) -> bool:
    return ASSAYS[assay].can_split and ASSAYS[assay].data_type in (Contrast, Intensities)


def split_experiments(
    experiments: Sequence[Experiment],
    splits: Mapping[str, Mapping[str, Any]],
    resources: Callable[[Experiment], Resources],
) -> list[SplitExperiment]:
    """Those that are large enough, by each assay's `split_settings`.

    Of an assay's experiments, only those can be used together that hold out the same data: a peak
    on one assembly may be the very site that is held out on another. The largest group is kept.
    """
    groups: dict[str, dict[str, list[SplitExperiment]]] = defaultdict(lambda: defaultdict(list))
    for experiment in experiments:
        assay, split = ASSAYS[experiment.assay], splits[experiment.assay]
        protocol = split["protocol"] | {"metrics": [GC_MATCHED] * ("peaks" in assay.contents)}
        parts = split_files(experiment, {**split, "protocol": protocol}, resources(experiment))
        settings = assay.settings.model_validate(protocol)
        if _is_large(both := SplitExperiment(experiment.name, assay.name, settings, *parts)):
            groups[assay.name][parts.split_by].append(both)
    used = [
        experiment
        for of_assay in groups.values()
        for experiment in max(
            of_assay.values(), key=lambda x: sum(fewest_examples(e.training) for e in x)
        )
    ]
    # One model learns from them all, and is tested on them all.
    tested = HeldOutRegions(each.held_out for each in used if each.has_peaks)
    apart = (
        x._replace(training=tested.removed_from(x.training)) if x.has_peaks else x for x in used
    )
    return list(filter(_is_large, apart))


def _is_large(experiment: SplitExperiment) -> bool:
    return min(map(fewest_examples, (experiment.training, experiment.held_out))) >= FEWEST


def fewest_examples(data: Contrast | Intensities | None) -> int:
    """The probes, or the smaller of the positives and the controls."""
    if isinstance(data, Contrast):
        return min(len(data.positives), len(data.controls))
    return len(data.probes) if data else 0


def residuals_of(array: Intensities) -> Callable[[Floats], Floats]:
    """What takes from values on its probes all that their dinucleotide counts explain."""
    return residuals_given(dinucleotide_counts(array.probes))


def draw(sequences: Sequences, bases: int, rng: np.random.Generator) -> Indices:
    """Random rows that hold about so many bases, but no fewer than `FEWEST`."""
    order = rng.permutation(len(sequences))
    return order[: max(FEWEST, int(np.cumsum(sequences.lengths[order]).searchsorted(bases)))]
