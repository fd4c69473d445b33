"""From a results folder's values to its tables: the three jobs of the selection stage."""

from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from motifarena.results.differences import PairedErrors
from motifarena.results.folder import Results
from motifarena.results.identical import first_copies
from motifarena.results.known_motifs import KnownMotifs
from motifarena.results.relations import FamilyRelations
from motifarena.results.tables import write_table
from motifarena.results.values import Values, load_values
from motifarena.selection import best, families, library, performance, quality
from motifarena.selection.embedding import embedding
from motifarena.selection.evidence import assess
from motifarena.selection.leaderboard import leaderboard
from motifarena.selection.leftout import left_out
from motifarena.selection.ranks import rank_tables
from motifarena.selection.recommend import recommend, recommendations
from motifarena.study.stages.selection import SelectionSettings

if TYPE_CHECKING:
    from motifarena.study.job import Job


def rank(job: "Job") -> None:
    folder = job.settings.get("folder", "")
    write_ranking(Results(job.results / folder), job.output / folder)


def analyse(job: "Job") -> None:
    settings = SelectionSettings.model_validate(job.settings["selection"])
    write_analyses(Results(job.results), job.output, settings)


def embed(job: "Job") -> None:
    write_embedding(Results(job.results), job.output, job.settings["seed"], job.threads)


def write_ranking(results: Results, folder: Path) -> None:
    values = load_values(results)
    relatives = FamilyRelations(values.motifs, results.table("genes"))
    winners = {
        "best_per_gene": best.best_per_gene(values, relatives),
        "best_per_experiment": best.best_per_experiment(values, relatives),
    }
    has_others = len(values.motifs) < results.scan("motifs").select("motif").collect().height
    ranked = load_values(results, every_kind=True) if has_others else values
    write_table(rank_tables(ranked), folder / "ranks.parquet", results.settings)
    board = leaderboard(ranked, first_copies(results, ranked.motifs))
    write_table(board, folder / "leaderboard.parquet", results.settings)
    for name, table in winners.items():
        for suffix in (".parquet", ".tsv"):
            write_table(table, folder / (name + suffix), results.settings)


def write_analyses(results: Results, folder: Path, settings: SelectionSettings) -> None:
    from motifarena.io.motifs.write import write_motifs

    values = load_values(results)
    relatives = FamilyRelations(values.motifs, results.table("genes"))
    errors = PairedErrors.of(results, values)
    tables = _answers(results, values, relatives, settings) | {
        "top_motifs": best.top_motifs(values, relatives, errors),
        "experiment_top_motifs": best.experiment_top_motifs(values, relatives),
        "origins": families.origins(values, relatives, errors.firsts),
        "family_performance": families.family_performance(values, relatives),
        "family_flows": families.family_flows(values, relatives),
        "assay_agreement": performance.assay_agreement(values, relatives),
        "motif_performance": performance.motif_performance(values, relatives),
        "motif_properties": performance.motif_properties(values, relatives),
    }
    tables["property_trends"] = performance.property_trends(tables["motif_properties"])
    used = results.settings | {"selection": settings.model_dump()}
    for name, table in tables.items():
        write_table(table, folder / f"{name}.parquet", used)
    write_table(tables["recommendations"], folder / "recommendations.tsv")
    motifs = results.motifs()
    for name, table in (
        ("library.meme", tables["library"]),
        ("smallest_library.meme", tables["smallest_library"].filter(margin=settings.margins[0])),
    ):
        write_motifs(library.library_motifs(table, motifs), folder / name)


def _answers(
    results: Results, values: Values, relatives: FamilyRelations, settings: SelectionSettings
) -> dict[str, pl.DataFrame]:
    """The tables that rest on evidence of direct binding."""
    experiments = results.table("experiments")
    genes = experiments["genes"].explode().drop_nulls().unique().sort().to_list()
    known = KnownMotifs.of(results, values.motifs)
    assessments = assess(results, values, known)
    recommended = recommend(values, known, assessments)
    answers = recommendations(values, relatives, known, assessments, recommended, genes)
    chosen = list(library.choices(values, relatives, settings.library_rule, recommended))
    verdicts = quality.verdicts(values, known, assessments, recommended)
    winners, tests = best.best_per_experiment(values, relatives), left_out(values)
    return {
        "recommendations": answers,
        "library": library.library(values, relatives, chosen, answers),
        "smallest_library": library.smallest_library(values, chosen, settings.margins),
        "left_out": tests,
        "experiment_quality": quality.experiment_quality(experiments, verdicts, winners, tests),
        "partners": quality.partners(values, assessments),
    }


def write_embedding(
    results: Results, folder: Path, seed: int = 0, threads: int | None = None
) -> None:
    table = embedding(load_values(results), seed, threads)
    write_table(table, folder / "embedding.parquet", results.settings)
