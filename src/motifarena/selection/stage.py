"""From a results folder's values to its tables: the three jobs of the selection stage."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from motifarena.results.folder import Results
from motifarena.results.relations import FamilyRelations
from motifarena.results.tables import Table, write_table
from motifarena.results.values import load_values
from motifarena.selection import best, families, library, performance
from motifarena.selection.embedding import embedding
from motifarena.selection.leftout import left_out
from motifarena.selection.quality import experiment_quality
from motifarena.selection.ranks import rank_tables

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
    relatives = FamilyRelations(values.motifs, results.table("genes"))
    winners = {
        "best_per_gene": best.best_per_gene(values, relatives),
        "best_per_experiment": best.best_per_experiment(values, relatives),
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
    relatives = FamilyRelations(values.motifs, results.table("genes"))
    rule, margins = settings.library_rule, settings.margins
    tables = {
        "library": library.library(values, relatives, rule),
        "smallest_library": library.smallest_library(values, relatives, rule, margins),
        "top_motifs": best.top_motifs(values, relatives),
        "experiment_top_motifs": best.experiment_top_motifs(values, relatives),
        "origins": families.origins(values, relatives),
        "family_performance": families.family_performance(values, relatives),
        "family_flows": families.family_flows(values, relatives),
        "assay_agreement": performance.assay_agreement(values, relatives),
        "motif_performance": performance.motif_performance(values, relatives),
        "motif_properties": performance.motif_properties(values, relatives),
        "left_out": left_out(values),
    }
    tables["property_trends"] = performance.property_trends(tables["motif_properties"])
    tables["experiment_quality"] = experiment_quality(
        results.table("experiments"),
        best.best_per_experiment(values, relatives),
        tables["left_out"],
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


def _write(
    results: Results, name: str, table: Table, settings: Mapping[str, Any] | None = None
) -> Path:
    write_table(table, results.folder / name, {**results.settings, **(settings or {})})
    return results.folder / name
