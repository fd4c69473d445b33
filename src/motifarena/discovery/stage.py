"""The stage's later jobs: every motif on the held-out parts, and the tables that compare them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import load_prepared
from motifarena.discovery.comparison import compare, held_out_pairings
from motifarena.io.motifs.write import write_motifs
from motifarena.models.motif import Motif
from motifarena.results.folder import PAIR_SCHEMA, motifs_of, read_parquet
from motifarena.results.tables import write_table
from motifarena.study.job import Job

_PAIRS = PAIR_SCHEMA | {"learnt_from": pl.String()}
_NO_MOTIFS = pl.DataFrame(
    schema=dict.fromkeys(("collection", "motif", "name", "family"), pl.String())
    | {"length": pl.Int32(), "nsites": pl.Float64(), "has_counts": pl.Boolean()}
    | {"matrix": pl.List(pl.Array(float, 4)), "learnt_from": pl.String(), "pvalue": pl.Float64()}
)


def judge(job: Job) -> list[Path]:
    """Measure the collections' motifs on the held-out parts of one batch."""
    parts = _outcomes(job).filter(pl.col("file") != "")
    pairs = _measure(job, job.argument[0], job.motifs(), parts)
    write_table(pl.concat([pl.DataFrame(schema=PAIR_SCHEMA), *pairs]), job.scratch(".parquet"))
    return [job.scratch(".parquet")]


def run(job: Job) -> list[Path]:
    experiments = job.results.table("experiments").select("experiment", "genes", "metric")
    outcomes = experiments.join(_outcomes(job), on="experiment", maintain_order="left")
    found = _found(job, experiments)
    pairs = pl.concat(
        [
            pl.DataFrame(schema=_PAIRS),
            *map(read_parquet, job.files("judge_collections")),
            *_measure_found(job, found, outcomes),
        ],
        how="diagonal",
    )
    comparison = compare(outcomes, pairs, job.results.table("motifs"))

    folder = job.folder / "discovery"
    settings = job.config.benchmark_settings() | job.config.model_dump(include={"discovery"})
    tables = {
        folder / "motifs.parquet": found,
        folder / "pairs.parquet": pairs,
        folder / "comparison.parquet": comparison,
        folder / "comparison.tsv": comparison,
    }
    for path, table in tables.items():
        write_table(table, path, settings)
    write_motifs(_collection(found), folder / "discovered.meme")
    return [*tables, folder / "discovered.meme"]


def _outcomes(job: Job) -> pl.DataFrame:
    return pl.concat(
        read_parquet(path).with_columns(folder=pl.lit(str(path.parent)))
        for path in _learnt_files(job, ".outcomes.parquet")
    )


def _found(job: Job, experiments: pl.DataFrame) -> pl.DataFrame:
    """Each is named after its experiment's genes, which is where a later study looks for them."""
    found = pl.concat([_NO_MOTIFS, *map(read_parquet, _learnt_files(job, ".motifs.parquet"))])
    genes = experiments.select("genes", learnt_from="experiment")
    named = found.join(genes, on="learnt_from", maintain_order="left")
    return named.with_columns(name=pl.col("genes").list.join("::"))


def _collection(found: pl.DataFrame) -> list[Motif]:
    motifs = motifs_of(found) if len(found) else []
    return [replace(each, evalue=p) for each, p in zip(motifs, found["pvalue"], strict=True)]


def _learnt_files(job: Job, suffix: str) -> list[Path]:
    return [path for path in job.files("discover") if path.name.endswith(suffix)]


def _measure_found(job: Job, found: pl.DataFrame, outcomes: pl.DataFrame) -> Iterator[pl.DataFrame]:
    judged = held_out_pairings(outcomes).join(found, on="learnt_from", maintain_order="right")
    for (name,), rows in judged.group_by("experiment", maintain_order=True):
        part = outcomes.filter(experiment=name)
        for pairs in _measure(job, part["assay"][0], motifs_of(rows), part):
            yield pairs.with_columns(rows["learnt_from"])


def _measure(
    job: Job, assay: str, motifs: Sequence[Motif], parts: pl.DataFrame
) -> Iterator[pl.DataFrame]:
    """A table for each part, in the metric that ranks."""
    settings = job.config.protocol(assay).model_copy(update={"metrics": ()})
    metric = settings.all_metrics[0]
    data = (load_prepared(Path(*path)).data for path in parts["folder", "file"].rows())
    options: dict[str, Any] = {"pseudocount": job.config.pseudocount, "threads": job.threads}
    measures = ASSAYS[assay].measure(motifs, data, settings, **options)
    names = {"collection": [m.collection for m in motifs], "motif": [m.id for m in motifs]}
    for experiment, measured in zip(parts["experiment"], measures, strict=True):
        columns = {"experiment": experiment, **names, "metric": metric}
        yield pl.DataFrame(columns | measured[metric]._asdict(), nan_to_null=True)
