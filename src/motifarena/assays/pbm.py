"""Protein-binding microarrays: how well log occupancy follows log intensity."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from motifarena.assays.assay import Assay, Measures, ProtocolSettings
from motifarena.assays.experiment import Experiment, Resources
from motifarena.errors import InputError
from motifarena.genomics.prepared import Intensities, Prepared, Summary
from motifarena.metrics.measured import PASSING_R
from motifarena.models.motif import Motif

MIN_PROBES = 3


class PbmSettings(ProtocolSettings):
    passing = PASSING_R

    probe_length: int = Field(41, ge=1, le=1000)
    """How many of each probe's first bases are scored."""
    scale: Literal["auto", "linear", "log"] = "auto"
    """Whether the intensities are raw or already logarithms; `auto` tells for each array."""
    metrics: tuple[
        Literal["spearman", "pearson_8mer", "auc_brightest", "pearson_best_hit"], ...
    ] = ()
    """Further measures, beside `pearson`."""

    @property
    def all_metrics(self) -> tuple[str, ...]:
        return ("pearson", *dict.fromkeys(self.metrics))


class Pbm(Assay[PbmSettings]):
    name, title, examples = "pbm", "PBM", "probes"
    settings = PbmSettings
    batch_size = 64
    uses_seed = False

    def read(self, experiment: Experiment, settings: PbmSettings, resources: Resources) -> Prepared:
        from motifarena.io.probes import read_probes

        if experiment.control_paths:
            raise InputError(f"{experiment.name} is a microarray, which takes no control")
        if len(experiment.paths) > 1:
            raise InputError(
                f"{experiment.name} has {len(experiment.paths)} files, but the intensities of "
                "different arrays cannot be pooled: make each an experiment"
            )
        probes, values, n_read = read_probes(
            experiment.paths[0], experiment.select, settings.probe_length
        )
        summary = Summary("ok", "", n_read, len(probes), n_read - len(probes))
        if len(values) < MIN_PROBES or values.min() == values.max():
            message = (
                f"the intensities of its {len(values):,} usable probes are too few or all equal"
            )
            return Prepared(None, summary._replace(status="failed", message=message))
        if settings.scale == "log" or (settings.scale == "auto" and _look_logged(values)):
            message = (
                f"the intensities, {values.min():.3g} to {values.max():.3g}, were taken to be on a "
                "log scale already and not logged again (pbm.scale overrides this)"
            )
            return Prepared(Intensities(probes, values), summary._replace(message=message))
        return Prepared(Intensities(probes, np.log1p(values - values.min())), summary)

    def measure(
        self,
        motifs: Sequence[Motif],
        data: Iterable[Intensities],
        settings: PbmSettings,
        **options: Any,
    ) -> list[Measures]:
        from motifarena.metrics.correlation import measure_arrays

        return measure_arrays(motifs, list(data), further=settings.all_metrics[1:], **options)


def _look_logged(values: NDArray[np.float64]) -> bool:
    """Logarithms are small, and either centred on zero or without a long tail above the median."""
    is_centred = np.mean(values < 0) > 0.25
    return bool(values.max() <= 30 and (is_centred or values.max() <= 3 * np.median(values)))
