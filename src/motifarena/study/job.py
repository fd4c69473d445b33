"""What the function of a step gets. Polars and pysam are imported only by jobs that use them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.store import load_prepared
from motifarena.errors import InputError
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.models.motif import Motif
from motifarena.study.config import Config
from motifarena.study.survey import Survey
from motifarena.study.work import Call, Work

if TYPE_CHECKING:
    from motifarena.genomics.genome import Genome
    from motifarena.results.folder import Results


@dataclass
class Job:
    work: Work
    survey: Survey
    calls: Mapping[str, Call]
    digest: str
    threads: int

    @property
    def config(self) -> Config:
        return self.survey.config

    @property
    def argument(self) -> Any:
        return self.calls[self.digest].argument

    @property
    def folder(self) -> Path:
        """Where the results go."""
        return self.work.results

    @property
    def results(self) -> "Results":
        from motifarena.results.folder import Results

        return Results(self.folder)

    @property
    def experiments(self) -> dict[str, Experiment]:
        return self.survey.experiments

    def scratch(self, suffix: str) -> Path:
        """A file of this job's own, for later steps."""
        return self.work.scratch(self.calls[self.digest].step, self.digest, suffix)

    def files(self, step: str) -> list[Path]:
        """What the jobs of `step` that this one comes after have written, in their order."""
        earlier = [(job, self.calls[job]) for job in self.calls[self.digest].after]
        return [
            path
            for job, call in earlier
            if call.step == step
            for path in self.work.files(self.work.receipt(step, job, call.publishes))
        ]

    def motifs(self) -> list[Motif]:
        """Those of all collections."""
        from motifarena.results.folder import motifs_of, read_parquet

        [job] = (job for job, call in self.calls.items() if call.step == "motifs")
        return motifs_of(read_parquet(self.work.scratch("motifs", job, ".parquet")))

    def resources(self, experiment: Experiment) -> Resources:
        """What a protocol needs to prepare `experiment`."""
        genome = self.survey.genome_path(experiment.genome) if experiment.genome else None
        return Resources(self.config.seed, genome, self.work.cache)

    def genome(self, name: str | None = None) -> "Genome":
        """No name means the only one."""
        from motifarena.genomics.genome import Genome

        path = self.survey.genome_path(name)
        if path is None:
            raise InputError(f"name one of the config's genomes: {', '.join(self.config.genomes)}")
        return Genome(path, self.work.cache)

    def prepared(self, experiment: str) -> Contrast | Intensities | None:
        """None if the experiment was skipped or failed."""
        return load_prepared(self.prepared_path(experiment)).data

    def prepared_path(self, experiment: str) -> Path:
        job, number = self._prepared_by[experiment]
        return self.work.scratch("prepare", job, f".{number}.npz")

    @cached_property
    def _prepared_by(self) -> dict[str, tuple[str, int]]:
        return {
            name: (job, number)
            for job, call in self.calls.items()
            if call.step == "prepare"
            for number, name in enumerate(call.argument[1])
        }
