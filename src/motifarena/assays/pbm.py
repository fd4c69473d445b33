"""Protein-binding microarrays: how well log occupancy follows log intensity."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from motifarena.assays.assay import Assay, ProtocolSettings, influences_of
from motifarena.assays.curves import Curve
from motifarena.assays.drafting import DraftFile, DraftRow, gene_in
from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.intensities import array_curves, measure_arrays
from motifarena.errors import InputError
from motifarena.genomics.prepared import Intensities, Prepared, Summary
from motifarena.metrics.correlation import pearson_influences
from motifarena.metrics.evidence import Evidence
from motifarena.metrics.measured import CORRELATION_SCALE, Measures
from motifarena.metrics.paired import Influences
from motifarena.models.model import Batch, Models

if TYPE_CHECKING:
    import polars as pl

    from motifarena.genomics.splits import SplitPart

MIN_PROBES = 3
_UNIPROBE = re.compile(r"(?i)(?:[a-z]+\d\d[a-z]?\.)?([^_]+)_(?:.*_)?deBruijn(?:_v\d)?")


class PbmSettings(ProtocolSettings):
    landmarks = CORRELATION_SCALE

    probe_length: int = Field(41, ge=1, le=1000)
    """How many of each probe's first bases are scored."""
    scale: Literal["auto", "linear", "log"] = "auto"
    """Whether the intensities are raw or already logarithms; `auto` tells for each array."""
    columns: str = ""
    """What columns hold, such as `probe=2, intensity=Median`; else told from each file."""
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
    batch_size, score_mb = 64, 2000
    data_type = Intensities
    uses_seed = False
    can_split = True
    row_options = ("probe_length", "scale", "columns")
    contents = ("probes",)
    evidence = Evidence(0, 0.1, 0.3, "explains the intensities beyond composition", "partial_r")
    further_evidence = ("partial_r",)
    in_vivo = False
    why_no_signal = "The array may have failed, or the protein has no motif among these."
    why_indirect = "The sample may be contaminated, or it or the motif mislabelled."

    def read(self, experiment: Experiment, settings: PbmSettings, resources: Resources) -> Prepared:
        from motifarena.io.probes import read_probes

        if experiment.control_paths:
            raise InputError(f"{experiment.name} is a microarray, which takes no control")
        if len(experiment.paths) > 1:
            raise InputError(
                f"{experiment.name} has {len(experiment.paths)} files, but the intensities of "
                "different arrays cannot be pooled: make each an experiment"
            )
        probes, values, n_read, read_as = read_probes(
            experiment.paths[0], experiment.select, settings.probe_length, settings.columns
        )
        summary = Summary("ok", "", n_read, len(probes), n_read - len(probes), read_as=read_as)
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

    def part(
        self,
        part: "SplitPart",
        whole: Prepared,
        experiment: Experiment,
        settings: PbmSettings,
        resources: Resources,
        **options: Any,
    ) -> Intensities | None:
        return whole.data and part.array(whole.data)

    def measure_models(
        self, models: Models, data: Iterable[Intensities], settings: PbmSettings
    ) -> list[Measures]:
        return measure_arrays(models, list(data), settings.all_metrics[1:])

    def measure_with_evidence(
        self, models: Models, data: Iterable[Intensities], settings: PbmSettings
    ) -> list[Measures]:
        return measure_arrays(models, list(data), self.scored_metrics(settings)[1:])

    def influences(self, models: Models, data: Intensities, settings: PbmSettings) -> Influences:
        def metric(batch: Batch) -> Influences:
            return pearson_influences(batch.linear(batch.scores()), data.log_intensities)

        return influences_of(models, models.bind([data.probes]), len(data.probes), metric)

    def curves(self, model: Models, data: Intensities, settings: PbmSettings) -> list[Curve]:
        return array_curves(model, data)

    def methods(self, settings: Mapping[str, Any], experiments: "pl.DataFrame") -> str:
        return (
            "For protein-binding microarrays, performance was Pearson’s r between the log "
            f"occupancy of each probe’s first {settings['probe_length']:,} bases and its log "
            "intensity."
        )

    def draft(self, file: DraftFile) -> list[DraftRow]:
        from motifarena.io.probes import arrays_in

        table = file.sniffed.table
        stacked = [
            DraftRow(select.replace(",", "_"), self.name, [file], gene.upper(), select=select)
            for select, gene in (arrays_in(table) if table else ())
        ]
        return stacked or [DraftRow(file.stem, self.name, [file], gene_in(_UNIPROBE, file.stem))]


def _look_logged(values: NDArray[np.float64]) -> bool:
    """Logarithms are small, and either centred on zero or without a long tail above the median."""
    is_centred = np.mean(values < 0) > 0.25
    return bool(values.max() <= 30 and (is_centred or values.max() <= 3 * np.median(values)))
