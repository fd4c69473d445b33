"""The workflow's two steps: scanning a genome, and evaluating motifs against its known sites."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from motifarena.errors import InputError
from motifarena.io.interval_layout import StatedFile, stated_file
from motifarena.io.intervals import read_intervals
from motifarena.models.motif import Motif
from motifarena.results.folder import Results, motifs_of, read_parquet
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

_NO_SITES = pl.DataFrame(schema={"sequence": pl.String, "start": pl.Int64, "end": pl.Int64})


def scan(job: Job, motif_table: Path) -> None:
    settings, motifs = _settings(job), motifs_of(read_parquet(motif_table))
    if settings.scan == "library":
        library = Results(job.results).table("library")
        served = library.select("collection", "motif", "gene").rows_by_key(["collection", "motif"])
        motifs = [
            replace(motif, name=",".join(gene for (gene,) in genes))
            for motif in motifs
            if (genes := served.get((motif.collection, motif.id)))
        ]
    paths = [job.output / "sites" / name for name in settings.scan_results()]
    if not motifs:
        log.warning("the library is empty, so nothing was scanned")
        for path in paths:
            write_table(_NO_SITES, path)
        return
    searches: list[Search] = [SiteSearch(motifs, settings.pvalue, settings.background)]
    if settings.clusters:
        searches.append(ClusterSearch(motifs, background=settings.background))
    for search, path in zip(searches, paths, strict=True):
        write_scan(search, job.genome(), path, regions=_regions(settings), threads=job.threads)


def evaluate(job: Job) -> None:
    settings, seed = _settings(job), job.settings["seed"]
    assert settings.known
    known = stated_file(settings.known)
    factors = [settings.factor] if settings.factor else read_intervals(known)["name"].unique()
    collections = _motifs_of(factors, Results(job.results))
    for name in collections.keys() & settings.motifs.keys():
        raise InputError(f"sites.motifs: {name!r} is already the name of a collection")
    table = evaluate_sites(
        known,
        job.genome(),
        {**collections, **settings.motifs},
        _files(settings.predictions),
        shuffled_predictions=_files(settings.shuffled_predictions),
        learn=settings.learn,
        factor=settings.factor,
        regions=_regions(settings),
        background=settings.background,
        seed=seed,
        threads=job.threads,
    )
    for name in ("accuracy.parquet", "accuracy.tsv"):
        write_table(table, job.output / "sites" / name, {**settings.model_dump(), "seed": seed})


def _settings(job: Job) -> SitesSettings:
    return SitesSettings.model_validate(job.settings["sites"])


def _motifs_of(factors: Iterable[str], results: Results) -> dict[str, list[Motif]]:
    """Each collection's motifs of these factors, by the genes that the study gives them."""
    wanted = {factor.upper() for factor in factors}
    collections: dict[str, list[Motif]] = {}
    for motif, genes in zip(results.motifs(), results.matrices()["genes"], strict=True):
        chosen, name = collections.setdefault(motif.collection, []), "::".join(genes)
        if names_in((motif.id, name)) & wanted:
            chosen.append(replace(motif, name=name))
    return collections


def _regions(settings: SitesSettings) -> StatedFile | None:
    return stated_file(settings.regions) if settings.regions else None


def _files(named: Mapping[str, str]) -> dict[str, StatedFile]:
    return {name: stated_file(source) for name, source in named.items()}
