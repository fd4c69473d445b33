"""The step that scans a genome for a collection, once for all the experiments that need it."""

from pathlib import Path

from motifarena.genomics.genome import Genome
from motifarena.models.scanning.best_sites import best_sites, save_sites
from motifarena.results.folder import motifs_of, read_parquet
from motifarena.study.job import Job


def run(job: Job) -> None:
    motifs = motifs_of(read_parquet(Path(job.results, job.settings["collection"])))
    genome = Genome(job.genome())
    sites = best_sites(motifs, genome, job.settings["count"], job.threads)
    save_sites(sites, motifs, genome.path, job.output)
