"""The workflow's two jobs: scanning a genome, and judging motifs against its known sites."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io.intervals import read_intervals
from motifarena.io.sources import one_file
from motifarena.models.motif import Motif
from motifarena.results.folder import Results
from motifarena.results.tables import write_table
from motifarena.sites.clusters import ClusterSearch
from motifarena.sites.evaluate import evaluate_sites
from motifarena.sites.known import names_in
from motifarena.sites.scan import write_scan
from motifarena.sites.search import Search
from motifarena.sites.single import SiteSearch
from motifarena.study.job import Job
from motifarena.study.stages.sites import SitesSettings

log = logging.getLogger(__name__)


def scan(job: Job) -> list[Path]:
    settings, motifs = _settings(job), job.motifs()
    if settings.scan == "library":
        chosen = set(job.results.table("library").select("collection", "motif").rows())
        motifs = [motif for motif in motifs if (motif.collection, motif.id) in chosen]
    if not motifs:
        log.warning("the library is empty, since no experiment passes: nothing was scanned")
        return []
    searches: dict[str, Search] = {"hits": SiteSearch(motifs, settings.pvalue, settings.background)}
    if settings.clusters:
        searches["clusters"] = ClusterSearch(motifs, background=settings.background)
    fasta, regions = job.genome(settings.genome).path, _regions(settings)
    paths = [job.folder / "sites" / f"{name}.parquet" for name in searches]
    for search, path in zip(searches.values(), paths, strict=True):
        write_scan(search, fasta, path, regions=regions, cache=job.work.cache, threads=job.threads)
    return paths


def judge(job: Job) -> list[Path]:
    settings = _settings(job)
    assert settings.known
    known = one_file(settings.known)
    factors = [settings.factor] if settings.factor else read_intervals(known)["name"].unique()
    collections = _motifs_of(factors, job.results)
    for name in collections.keys() & settings.motifs.keys():
        raise InputError(f"sites.motifs: {name!r} is already the name of a collection")
    table = evaluate_sites(
        known,
        job.genome(settings.genome).path,
        {**collections, **settings.motifs},
        _files(settings.predictions),
        shuffled_predictions=_files(settings.shuffled_predictions),
        learn=settings.learn,
        factor=settings.factor,
        regions=_regions(settings),
        background=settings.background,
        seed=job.config.seed,
        cache=job.work.cache,
        threads=job.threads,
    )
    paths = [job.folder / "sites" / f"accuracy.{suffix}" for suffix in ("parquet", "tsv")]
    for path in paths:
        write_table(table, path, {**settings.model_dump(), "seed": job.config.seed})
    return paths


def _settings(job: Job) -> SitesSettings:
    assert job.config.sites
    return job.config.sites


def _motifs_of(factors: Iterable[str], results: Results) -> dict[str, list[Motif]]:
    """Each collection's motifs of these factors, by the genes that the study gives them."""
    wanted = {factor.upper() for factor in factors}
    collections: dict[str, list[Motif]] = {}
    for motif, genes in zip(results.motifs(), results.table("motifs")["genes"], strict=True):
        chosen, name = collections.setdefault(motif.collection, []), "::".join(genes)
        if names_in((motif.id, name)) & wanted:
            chosen.append(replace(motif, name=name))
    return collections


def _regions(settings: SitesSettings) -> Path | None:
    return one_file(settings.regions) if settings.regions else None


def _files(named: Mapping[str, str]) -> dict[str, Path]:
    return {name: one_file(source) for name, source in named.items()}
