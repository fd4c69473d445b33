"""Measuring motifs on one experiment, with no workflow."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from motifarena.assays.assay import Assay, ProtocolSettings
from motifarena.assays.chipseq_regions import Choice
from motifarena.assays.curves import Curve
from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.registry import ASSAYS, assay_name
from motifarena.errors import InputError
from motifarena.genomics.prepared import Prepared, Summary
from motifarena.io.sources import Source, expand, one_file
from motifarena.metrics.measured import Measures
from motifarena.models.contestants import Contestant, ModelSource, read_contestants
from motifarena.models.function import Functions
from motifarena.models.model import Models
from motifarena.models.motif import PSEUDOCOUNT, Motif
from motifarena.models.pwm import Pwms
from motifarena.parallel import Progress

log = logging.getLogger(__name__)


def evaluate(
    motifs: ModelSource,
    paths: Source,
    assay: str,
    *,
    pseudocount: float = PSEUDOCOUNT,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> pl.DataFrame:
    """`motif, name, metric, value, se` of some motifs on one experiment, best motif first.

    They may be models of any kind, and then the table has their `kind`. One that fails has nulls
    and a `message`, unless it is the only one.

    `options` are the sheet's `genome`, `control`, `select`, `control_select`, `flank5` and
    `flank3`; the experiment's `name`; `seed`; `held_out`, to score only that share; and the keys
    of the assay's section of the config.
    """
    listed = read_contestants(motifs, options.get("name", ""), threads)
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
    _sites: dict[Any, Any] = field(default_factory=dict, repr=False)
    """So that `curves` does not scan a genome again."""

    def measure(
        self,
        motifs: Sequence[Motif | Contestant],
        pseudocount: float = PSEUDOCOUNT,
        threads: int | None = None,
        progress: Progress | None = None,
        evidence: Measures | None = None,
    ) -> pl.DataFrame:
        """`evidence`, if given, receives all the matrices' measures, their evidence included."""
        if not motifs:
            raise InputError("there are no motifs to measure")
        if not 0 < pseudocount <= 1:
            raise InputError(f"the pseudocount must be above 0 and at most 1, not {pseudocount}")
        metrics, failures = self.settings.all_metrics, {}
        found = np.full((len(motifs), 2, len(metrics)), np.nan)

        def fill(indices: list[int], models: Models, kept: Measures | None = None) -> None:
            measure = (
                self.assay.measure_models if kept is None else self.assay.measure_with_evidence
            )
            (measured,) = measure(models, [self.data], self.settings)
            found[indices] = np.array([measured[metric] for metric in metrics]).T
            if kept is not None:
                kept.update(measured)

        matrices = {index: each for index, each in enumerate(motifs) if isinstance(each, Motif)}
        if matrices:
            listed = [*matrices.values()]
            pwms = Pwms(listed, pseudocount, threads, progress, found_sites=self._sites)
            fill([*matrices], pwms, evidence)
        for index, model in enumerate(motifs):
            if isinstance(model, Contestant):
                try:
                    fill([index], Functions([model.function]))
                except InputError as error:
                    if len(motifs) == 1:
                        raise InputError(f"model {model.id} failed: {error}") from error
                    log.warning("model %s failed: %s", model.id, error)
                    failures[index] = str(error)
        values, errors = found.transpose(1, 0, 2)
        order = np.argsort(-values[:, 0], kind="stable")
        rows = [motifs[index] for index in order for _ in metrics]
        table = pl.DataFrame(
            {
                "collection": [motif.collection for motif in rows],
                "motif": [motif.id for motif in rows],
                "name": pl.Series([motif.name or None for motif in rows], dtype=pl.String),
                "metric": list(metrics) * len(motifs),
                "value": values[order].ravel(),
                "se": errors[order].ravel(),
            },
            nan_to_null=True,
        )
        if any(motif.kind != "pwm" for motif in motifs):
            table = table.with_columns(kind=pl.Series([motif.kind for motif in rows]))
        if failures:
            causes = [failures.get(index) for index in order for _ in metrics]
            table = table.with_columns(message=pl.Series(causes, dtype=pl.String))
        return table if any(motif.collection for motif in motifs) else table.drop("collection")

    def curves(self, motif: Motif | Contestant, pseudocount: float = PSEUDOCOUNT) -> list[Curve]:
        """What lies behind a model's value."""
        model = (
            Pwms([motif], pseudocount, found_sites=self._sites)
            if isinstance(motif, Motif)
            else Functions([motif.function])
        )
        return self.assay.curves(model, self.data, self.settings)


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
    held_out: float | None = None,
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
    if held_out is not None:
        from motifarena.genomics.splits import SplitPart

        if not 0 < held_out < 1:
            raise InputError(f"held_out must be a share between 0 and 1, not {held_out}")
        part = SplitPart(True, held_out, seed)
        data = protocol.part(part, Prepared(data, summary), experiment, settings, resources)
        if data is None:
            raise InputError(f"has no {protocol.examples} that are held out", files[0])
        summary = summary.of_part(data) if protocol.can_split else summary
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
