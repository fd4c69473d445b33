"""From a results folder's values to its tables: the three jobs of the selection stage."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from motifarena.arrays import Floats, Indices
from motifarena.errors import InputError
from motifarena.results.folder import Results
from motifarena.results.tables import Table, write_table
from motifarena.selection import best, families, library, performance
from motifarena.selection.embedding import embedding
from motifarena.selection.kinship import Kinship
from motifarena.selection.leftout import left_out
from motifarena.selection.quality import experiment_quality
from motifarena.selection.ranks import rank_tables
from motifarena.selection.values import Values, block_rows

if TYPE_CHECKING:
    from motifarena.study.job import Job
    from motifarena.study.stages.selection import SelectionSettings


def rank(job: "Job") -> list[Path]:
    return write_ranking(job.results)


def analyse(job: "Job") -> list[Path]:
    return write_analyses(job.results, job.config.selection)


def embed(job: "Job") -> list[Path]:
    return write_embedding(job.results, job.config.seed, job.threads)


def write_ranking(results: Results) -> list[Path]:
    values = load_values(results)
    kinship = Kinship(values.motifs, results.table("genes"))
    winners = {
        "best_per_gene": best.best_per_gene(values, kinship),
        "best_per_experiment": best.best_per_experiment(values, kinship),
    }
    return [
        _write(results, "ranks.parquet", rank_tables(values)),
        *(
            _write(results, name + suffix, table)
            for name, table in winners.items()
            for suffix in (".parquet", ".tsv")
        ),
    ]


def write_analyses(results: Results, settings: "SelectionSettings") -> list[Path]:
    from motifarena.io.motifs.write import write_motifs

    values = load_values(results)
    kinship = Kinship(values.motifs, results.table("genes"))
    rule, margins = settings.library_rule, settings.margins
    tables = {
        "library": library.library(values, kinship, rule),
        "smallest_library": library.smallest_library(values, kinship, rule, margins),
        "top_motifs": best.top_motifs(values, kinship),
        "experiment_top_motifs": best.experiment_top_motifs(values, kinship),
        "origins": families.origins(values, kinship),
        "family_performance": families.family_performance(values, kinship),
        "family_flows": families.family_flows(values, kinship),
        "assay_agreement": performance.assay_agreement(values, kinship),
        "motif_performance": performance.motif_performance(values, kinship),
        "motif_properties": performance.motif_properties(values, kinship),
        "left_out": left_out(values),
    }
    tables["property_trends"] = performance.property_trends(tables["motif_properties"])
    tables["experiment_quality"] = experiment_quality(
        results.table("experiments"), best.best_per_experiment(values, kinship), tables["left_out"]
    )
    used = {"selection": settings.model_dump()}
    paths = [_write(results, f"{name}.parquet", table, used) for name, table in tables.items()]
    motifs = results.motifs()
    for name, table in (
        ("library.meme", tables["library"]),
        ("smallest_library.meme", tables["smallest_library"].filter(margin=margins[0])),
    ):
        paths.append(results.folder / name)
        write_motifs(library.library_motifs(table, motifs), paths[-1])
    return paths


def write_embedding(results: Results, seed: int = 0, threads: int | None = None) -> list[Path]:
    return [_write(results, "embedding.parquet", embedding(load_values(results), seed, threads))]


def load_values(results: Results) -> Values:
    """Each scored experiment's ranking metric."""
    experiments = (
        results.table("experiments")
        .filter(status="ok")
        .select("experiment", "assay", "genes", "metric", "passing")
    )
    motifs = results.scan("motifs").drop("matrix").with_row_index().collect()
    motifs = motifs.sort("collection", "motif")
    return Values(experiments, motifs, _blocks(results, experiments, motifs["index"].to_numpy()))


def _blocks(
    results: Results, experiments: pl.DataFrame, order: Indices
) -> Iterator[tuple[Floats, Floats]]:
    """Pairs are stored by experiment and then by motif, so rows need no look-up."""
    width = len(order)
    for (assay, metric), expected in experiments.group_by("assay", "metric", maintain_order=True):
        pairs = (
            results.pairs().filter(assay=assay, metric=metric).select("experiment", "value", "se")
        )
        names: list[str] = []
        for block in _whole_rows(pairs, width):
            names += block["experiment"].gather_every(width).to_list()
            value, se = block["value", "se"].to_numpy().T.reshape(2, -1, width).take(order, axis=2)
            yield value, se
        if names != expected["experiment"].to_list():
            cause = f"the {assay} pairs are not those of experiments.parquet: run the study again"
            raise InputError(cause, results.folder)


def _whole_rows(pairs: pl.LazyFrame, width: int) -> Iterator[pl.DataFrame]:
    pending = pairs.collect_schema().to_frame()
    for batch in pairs.collect_batches(chunk_size=block_rows(width) * width):
        pending = pending.vstack(batch)
        whole = len(pending) // width * width
        yield pending[:whole]
        pending = pending[whole:]


def _write(
    results: Results, name: str, table: Table, settings: Mapping[str, Any] | None = None
) -> Path:
    write_table(table, results.folder / name, {**results.settings, **(settings or {})})
    return results.folder / name
