"""The steps that lead from users' files to prepared experiments."""

from pathlib import Path

from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import save_prepared
from motifarena.errors import InputError
from motifarena.genomics.prepared import Prepared, Summary
from motifarena.study.digests import labelled
from motifarena.study.job import PEAKS, REFUSED, Job


def index(job: Job) -> None:
    from motifarena.genomics.genome import write_index

    write_index(job.settings["fasta"], job.output / "genome.fa.fai")


def prepare(job: Job) -> None:
    """An experiment that cannot be read is stored as failed."""
    for experiment in job.experiments:
        assay = ASSAYS[experiment.assay]
        settings = assay.settings.model_validate(job.settings["settings"])
        try:
            if (called := job.called.get(experiment.name)) and not (called / PEAKS).exists():
                raise InputError((called / REFUSED).read_text(encoding="utf-8"))
            if called and not (called / PEAKS).stat().st_size:
                raise InputError("its reads give no peak: check the input and the replicates")
            prepared = assay.prepare(experiment, settings, job.resources(experiment))
        except InputError as error:
            if error.is_transient:
                raise
            prepared = Prepared(None, Summary("failed", str(error)))
        save_prepared(prepared, prepared_path(job.output, experiment.name))
        job.log(f"{experiment.name}: {prepared.summary.status} {prepared.summary.message}")
        del prepared


def prepared_path(batch: Path, experiment: str) -> Path:
    return batch / f"{labelled(experiment)}.npz"
