"""An assay that the package does not know: the heights of signal at positions of a genome."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import Field

from motifarena.assays.assay import Assay, ProtocolSettings, measure_batches
from motifarena.genomics.genome import Genome
from motifarena.genomics.prepared import Prepared, Summary
from motifarena.genomics.sequences import Sequences
from motifarena.metrics.correlation import spearman
from motifarena.metrics.measured import Scale


class HeightSettings(ProtocolSettings):
    landmarks = Scale(chance=0, good=0.1, passing=0.2, noun="a rho")

    span: int = Field(20, ge=1)
    """How many bases are scored from each position."""

    @property
    def all_metrics(self):
        return ("height_rho",)


@dataclass(frozen=True)
class Positions:
    contigs: np.ndarray
    starts: np.ndarray
    heights: np.ndarray
    span: int
    genome: Path


class Heights(Assay):
    name, title, examples = "heights", "Toy heights", "positions"
    settings, data_type = HeightSettings, Positions
    takes_genome = True
    row_options = ("span",)
    why_no_signal = "The toy is broken."

    def read(self, experiment, settings, resources):
        contigs, starts, heights = np.loadtxt(experiment.paths[0], str, unpack=True)
        data = contigs, starts.astype(int), heights.astype(float), settings.span, resources.genome
        return Prepared(Positions(*data), Summary("ok", "", len(starts), len(starts)))

    def measure_models(self, models, data, settings):
        return [{"height_rho": _rho(models, positions)} for positions in data]

    def methods(self, settings, experiments):
        return f"Heights were set against the {settings['span']} bases from each position."

    def recognises(self, file):
        return file.path.suffix == ".heights"


def _rho(models, positions):
    rows = Genome(positions.genome).windows(positions.contigs, positions.starts, positions.span)
    scoring = models.bind([Sequences.from_rows(rows)])
    return measure_batches(
        models, scoring, lambda batch: spearman(batch.scores(), positions.heights)
    )
