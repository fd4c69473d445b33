"""Measuring motifs on one experiment, with no workflow."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from motifarena.assays.assay import Assay, ProtocolSettings
from motifarena.assays.chipseq import Choice
from motifarena.assays.contrast import ContrastSettings, contrast_curves
from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.registry import ASSAYS, assay_name
from motifarena.errors import InputError
from motifarena.genomics.prepared import Contrast, Summary
from motifarena.io.motifs.read import MotifSource, as_motifs
from motifarena.io.sources import Source, expand, one_file
from motifarena.models.motif import PSEUDOCOUNT, Motif
from motifarena.models.pwm import Pwms
from motifarena.parallel import Progress

log = logging.getLogger(__name__)


def evaluate(
    motifs: MotifSource,
    paths: Source,
    assay: str,
    *,
    pseudocount: float = PSEUDOCOUNT,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> pl.DataFrame:
    """`motif, name, metric, value, se` of some motifs on one experiment, best motif first.

    `options` are the sheet's `genome`, `control`, `select`, `control_select`, `flank5` and
    `flank3`; the experiment's `name`; `seed`; and the keys of the assay's section of the config.
    """
    listed = as_motifs(motifs)
    prepared = prepare_experiment(paths, assay, **options)
    return prepared.measure(listed, pseudocount, threads, progress)


@dataclass(frozen=True)
class PreparedExperiment:
    """One experiment, ready for any motifs."""

    experiment: Experiment
    assay: Assay[Any]
    settings: ProtocolSettings
    data: Any
    summary: Summary

    def measure(
        self,
        motifs: Sequence[Motif],
        pseudocount: float = PSEUDOCOUNT,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> pl.DataFrame:
        if not motifs:
            raise InputError("there are no motifs to measure")
        if not 0 < pseudocount <= 1:
            raise InputError(f"the pseudocount must be above 0 and at most 1, not {pseudocount}")
        models = Pwms(motifs, pseudocount, threads, progress)
        (measured,) = self.assay.measure_models(models, [self.data], self.settings)
        values, errors = np.array(list(measured.values())).transpose(1, 2, 0)
        order = np.argsort(-values[:, 0], kind="stable")
        rows = [motifs[index] for index in order for _ in measured]
        table = pl.DataFrame(
            {
                "collection": [motif.collection for motif in rows],
                "motif": [motif.id for motif in rows],
                "name": pl.Series([motif.name or None for motif in rows], dtype=pl.String),
                "metric": list(measured) * len(motifs),
                "value": values[order].ravel(),
                "se": errors[order].ravel(),
            },
            nan_to_null=True,
        )
        return table if any(motif.collection for motif in motifs) else table.drop("collection")

    def curves(
        self, motif: Motif, pseudocount: float = PSEUDOCOUNT
    ) -> dict[str, NDArray[np.float64]]:
        """The ROC and precision-recall curves behind the ranking metric."""
        contrast, fraction = self.contrast()
        return contrast_curves(Pwms([motif], pseudocount), contrast, fraction)[0]

    def contrast(self) -> tuple[Contrast, float]:
        """What curves are drawn from, and the best share of it that the ranking metric compares."""
        if not isinstance(self.data, Contrast) or not isinstance(self.settings, ContrastSettings):
            raise InputError(f"{self.assay.title} has no controls, and so no ROC curves")
        return self.data, (*self.settings.fractions, 1.0)[0]


def prepare_experiment(
    paths: Source,
    assay: str,
    *,
    genome: Source = (),
    control: Source = (),
    select: str = "",
    control_select: str = "",
    flank5: str = "",
    flank3: str = "",
    name: str = "",
    seed: int = 0,
    choose: Choice | None = None,
    **keys: Any,
) -> PreparedExperiment:
    protocol, files = ASSAYS[assay_name(assay)], tuple(expand(paths))
    if not files:
        raise InputError("no experiment file was given")
    experiment = Experiment(
        name or "the experiment",
        protocol.name,
        files,
        controls=tuple(expand(control)),
        flank5=flank5,
        flank3=flank3,
        select=select,
        control_select=control_select,
    )
    settings = _settings(protocol, keys)
    resources = Resources(seed, one_file(genome) if genome else None)
    hooks = {"choose": choose} if choose else {}
    data, summary = protocol.prepare(experiment, settings, resources, **hooks)
    if data is None:
        raise InputError(summary.message, files[0])
    if summary.message:
        log.warning("%s: %s", files[0], summary.message)
    return PreparedExperiment(experiment, protocol, settings, data, summary)


def _settings(protocol: Assay[Any], keys: dict[str, Any]) -> ProtocolSettings:
    known = protocol.settings.model_fields
    if unknown := [key for key in keys if key not in known]:
        raise InputError(f"{unknown[0]} is not a setting of {protocol.title}")
    # A study skips a short list. Asked for by itself it is measured, with its standard errors.
    lenient = {"min_peaks": 0} if "min_peaks" in known else {}
    settings: ProtocolSettings = protocol.settings.checked(**lenient | keys)
    return settings
