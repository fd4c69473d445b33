"""The steps that lead from users' files to prepared experiments."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from motifarena.assays.experiment import Experiment
from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import save_prepared
from motifarena.errors import InputError
from motifarena.genomics.prepared import Prepared, Summary
from motifarena.study.digests import labelled
from motifarena.study.job import PEAKS, REFUSED, Job

LARGE_GENOME = 100_000_000
"""On a smaller one, called peaks need only its share of `min_peaks`."""
FEWEST_CALLED = 10


def index(job: Job) -> None:
    from motifarena.genomics.genome import write_index

    write_index(job.settings["fasta"], job.output / "genome.fa.fai")


def prepare(job: Job) -> None:
    """An experiment that cannot be read is stored as failed."""
    for experiment in job.experiments:
        assay = ASSAYS[experiment.assay]
        settings = assay.settings.model_validate(job.settings["settings"])
        try:
            if experiment.name in job.called:
                prepared = _prepare_called(job, experiment, settings)
            else:
                prepared = assay.prepare(experiment, settings, job.resources(experiment))
        except InputError as error:
            if error.is_transient:
                raise
            prepared = Prepared(None, Summary("failed", str(error)))
        save_prepared(prepared, prepared_path(job.output, experiment.name))
        job.log(f"{experiment.name}: {prepared.summary.status} {prepared.summary.message}")
        del prepared


def _prepare_called(job: Job, experiment: Experiment, settings: Any) -> Prepared:
    """Few peaks mark a failed experiment only on a large genome: a bacterium may have no more."""
    from motifarena.genomics.genome import Genome

    folder, own = job.called[experiment.name], settings.for_experiment(experiment)
    if not (folder / PEAKS).exists():
        raise InputError((folder / REFUSED).read_text(encoding="utf-8"))
    if not (folder / PEAKS).stat().st_size:
        raise InputError("its reads give no peak: check the input and the replicates")
    share = sum(Genome(job.genome(experiment.genome)).lengths.values()) / LARGE_GENOME
    least = min(own.min_peaks, max(FEWEST_CALLED, int(own.min_peaks * share)))
    lenient = replace(experiment, options={**experiment.options, "min_peaks": least})
    data, summary = ASSAYS[experiment.assay].prepare(lenient, settings, job.resources(experiment))
    if summary.status == "ok" and summary.n_read < own.min_peaks:
        note = f"only {summary.n_read:,} peaks: scored as the genome is small, but never `passing`"
        summary = summary._replace(message=note)
    return Prepared(data, summary)


def prepared_path(batch: Path, experiment: str) -> Path:
    return batch / f"{labelled(experiment)}.npz"
