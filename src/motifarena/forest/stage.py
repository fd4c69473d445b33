"""The workflow's jobs: the models of an experiment or of known sites, and their joint tables."""

import logging
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from motifarena.errors import InputError
from motifarena.forest.inputs import Source, TooFewSitesError, factors_in, kind_of, read_examples
from motifarena.forest.motifs import best_motif, motif_named
from motifarena.io import sources
from motifarena.io.files import atomic
from motifarena.io.intervals import read_intervals
from motifarena.io.records import record_marker
from motifarena.results.folder import read_parquet
from motifarena.results.tables import write_table
from motifarena.study.job import Job
from motifarena.study.stages.forest import ForestSettings

log = logging.getLogger(__name__)

Dataset = tuple[str, Source, str]
"""Its name, its source and the kind of its sites."""


def grow(job: Job) -> list[Path]:
    from motifarena.forest.analysis import evaluate_examples

    settings, seed, paths = _settings(job), job.config.seed, []
    tables = tuple(map(str, sources.expand(settings.tables)))
    settings = settings.model_copy(update={"tables": tables})
    datasets = _experiment(job, job.argument) if job.argument else _known(job, settings)
    for number, (name, source, kind) in enumerate(datasets):
        try:
            examples = read_examples(source, kind, settings, seed)
        except InputError as error:
            # As in scoring, one unusable experiment does not stop a study.
            if not (job.argument or isinstance(error, TooFewSitesError)):
                raise
            log.warning("no forest for %s: %s", name, error.cause)
            continue
        found = evaluate_examples(examples, settings, seed, job.threads)
        paths.append(job.scratch(f".{number}.model.npz"))
        found.model.save(paths[-1])
        for key, table in found.tables.items():
            paths.append(job.scratch(f".{number}.{key}.parquet"))
            write_table(table.insert_column(0, pl.lit(name).alias("dataset")), paths[-1])
    return paths


def gather(job: Job) -> list[Path]:
    parts: dict[str, list[Path]] = {}
    for path in job.files("grow_forests"):
        parts.setdefault(path.suffixes[-2].lstrip("."), []).append(path)
    if not parts:
        log.warning("no dataset has enough sites for a forest")
        return []
    folder, models = job.folder / "forest", parts.pop("model")
    tables = {key: pl.concat(map(read_parquet, paths)) for key, paths in parts.items()}
    files = _file_names(tables["models"]["dataset"].to_list())
    for model, file in zip(models, files, strict=True):
        with atomic(folder / file) as partial:
            shutil.copyfile(model, partial)
    tables["models"] = tables["models"].with_columns(file=pl.Series(files))
    named = {f"{key}.parquet": table for key, table in tables.items()}
    named["summary.tsv"] = tables["summary"]
    for file, table in named.items():
        write_table(table, folder / file, {**_settings(job).model_dump(), "seed": job.config.seed})
    return [folder / file for file in (*files, *named)]


def _settings(job: Job) -> ForestSettings:
    assert job.config.forest
    return job.config.forest


def _experiment(job: Job, name: str) -> Iterator[Dataset]:
    experiment, results = job.experiments[name], job.results
    winner = results.table("best_per_experiment").filter(experiment=name)
    if winner.is_empty():
        log.warning("no forest for %s: it was not scored", name)
        return
    genes = winner["genes"][0].to_list()
    own = winner.select("collection", "motif").row(0)
    motif = best_motif(results, genes[0]) if genes else motif_named(results, *own)
    paths = experiment.positive_paths
    genome = job.genome(experiment.genome) if experiment.genome else None
    kind = "sequences" if record_marker(paths[0]) == ">" else "peaks"
    factor = genes[0] if genes else name
    yield name, Source(paths, genome, factor, motif, experiment.select, job.work.cache), kind


def _known(job: Job, settings: ForestSettings) -> Iterator[Dataset]:
    assert settings.sites
    path = sources.one_file([settings.sites])
    genome, kind = job.genome(settings.genome) if job.config.genomes else None, kind_of(path)
    named = factors_in(read_intervals(path)) if kind != "sequences" else []
    for factor in dict.fromkeys(settings.factors) or named or [path.name.split(".")[0]]:
        name = f"{factor} sites"
        yield name, Source([path], genome, factor, cache=job.work.cache), kind


def _file_names(datasets: list[str]) -> list[str]:
    """Safe, and distinct even where letter case is not."""
    files: dict[str, str] = {}
    for dataset in datasets:
        stem = re.sub(r"[^A-Za-z0-9-]+", "_", dataset)[:100]
        while stem.lower() in files:
            stem += "_"
        files[stem.lower()] = f"models/{stem}.npz"
    return list(files.values())
