"""The jobs that lead from users' files to prepared experiments."""

import logging
from pathlib import Path

from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import save_prepared
from motifarena.errors import InputError
from motifarena.genomics.prepared import Prepared, Summary
from motifarena.io import sources
from motifarena.study.job import Job

log = logging.getLogger(__name__)


def download(job: Job) -> list[Path]:
    return [sources.fetch(job.argument)]


def index(job: Job) -> list[Path]:
    from motifarena.genomics.genome import index_genome

    fasta = index_genome(sources.locate(job.config.genomes[job.argument])[0], job.work.cache)
    return [fasta, Path(f"{fasta}.fai")]


def prepare(job: Job) -> list[Path]:
    """Prepare a batch. An experiment that cannot be read is stored as failed."""
    assay, names = job.argument
    for name in names:
        experiment = job.survey.experiment(name)
        try:
            settings, resources = job.config.protocol(assay), job.resources(experiment)
            prepared = ASSAYS[assay].prepare(experiment, settings, resources)
        except InputError as error:
            # A fault of the disk or the network is not the experiment's, and may pass.
            if getattr(error.__context__, "errno", None):
                raise
            prepared = Prepared(None, Summary("failed", str(error)))
        save_prepared(prepared, job.prepared_path(name))
        log.info("%s: %s %s", name, prepared.summary.status, prepared.summary.message)
        del prepared
    return list(map(job.prepared_path, names))
