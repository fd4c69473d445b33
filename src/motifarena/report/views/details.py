"""The data behind the page of each gene, motif and experiment, which their scripts draw."""

from typing import Any

import polars as pl

from motifarena.assays.registry import ASSAYS, scale_of
from motifarena.metrics.names import metric_name, metric_title
from motifarena.report.logo import logo_column
from motifarena.report.privacy import sheet_without_paths
from motifarena.report.views.browse import gene_rows
from motifarena.report.views.models import gene_gains
from motifarena.report.views.own_ranks import own_ranks
from motifarena.report.views.tables import (
    ASSAY_TITLES,
    MOTIF,
    ReportTables,
    preferring_passing,
)
from motifarena.study.stages.report import ReportSettings

CHUNK = 200
"""Pages whose rows are packed together: a click unpacks one chunk, whatever the study's size."""

_SHOWN_ELSEWHERE = ("assay", "genes", "metric", "status", "best_value", "passing")


def detail_data(found: ReportTables, settings: ReportSettings) -> dict[str, Any]:
    """An `index` of the pages, and their tables in chunks named like `gene-0`."""
    names = {
        "gene": found.table("genes").select("gene"),
        "motif": found.motifs.select(MOTIF),
        "experiment": found.table("experiments").select("experiment"),
    }
    metrics = {*found.values["metric"], *found.table("experiments")["metric"].drop_nulls()}
    metrics |= set(found.quality.get_column("evidence_metric", default=pl.Series()).drop_nulls())
    if found.results.has("refinement/gains"):
        metrics |= set(found.table("refinement/gains")["metric"])
    motifs = found.results.table("motifs")
    recommended = found.with_logos(found.answers).select("gene", recommended="logo")
    index = {
        "gene": found.table("genes").join(recommended, "gene", "left", maintain_order="left"),
        "motif": motifs.select(*MOTIF, "genes", logo_column(motifs)),
        "experiment": names["experiment"],
        "chunk": CHUNK,
        "assays": ASSAY_TITLES,
        "examples": {name: assay.examples for name, assay in ASSAYS.items()},
        "metricNames": {metric: metric_name(metric) for metric in sorted(metrics)},
        "metrics": {metric: metric_title(metric) for metric in sorted(metrics)},
        "chance": {metric: scale_of(metric).chance for metric in sorted(metrics)},
    }
    tables = {
        "gene": _gene_tables(found, settings.motifs_per_gene),
        "motif": _motif_tables(found, settings.genes_per_motif),
        "experiment": _experiment_tables(found),
    }
    data: dict[str, Any] = {"index": index}
    for kind, pages in names.items():
        chunks = _chunks(pages, tables[kind])
        data |= {f"{kind}-{number}": chunk for number, chunk in enumerate(chunks)}
    return data


def _chunks(pages: pl.DataFrame, tables: dict[str, pl.DataFrame]) -> list[dict[str, pl.DataFrame]]:
    """Replace the names that say whose a row is by that page's number, and cut."""
    chunks: list[dict[str, pl.DataFrame]] = [{} for _ in range(0, len(pages), CHUNK)]
    numbered = pages.with_row_index("_page")
    for name, table in tables.items():
        rows = table.join(numbered, pages.columns, maintain_order="left").drop(pages.columns)
        for number, chunk in enumerate(chunks):
            chunk[name] = rows.filter(pl.col("_page") // CHUNK == number)
    return chunks


def _gene_tables(found: ReportTables, most: int) -> dict[str, pl.DataFrame]:
    top = found.results.scan("top_motifs").filter(pl.col("position") <= most).collect()
    experiments = found.recommended_values.join(
        found.quality.select("experiment", "verdict", *MOTIF, best_value="value"),
        "experiment",
        suffix="_best",
        maintain_order="left",
    )
    ranks = found.table("left_out").select("gene", "experiment", left_out_rank="rank")
    experiments = experiments.join(ranks, ["gene", "experiment"], "left", maintain_order="left")
    return {
        "summary": gene_rows(found).drop("logo"),
        "winners": found.winners,
        "own_ranks": own_ranks(found),
        "gains": gene_gains(found),
        "top": preferring_passing(top).drop("subset", "motif_genes", "z"),
        "experiments": experiments.select(
            *("gene", "experiment", "assay", "verdict", "value", "left_out_rank"),
            collection="collection_best",
            motif="motif_best",
            best_value="best_value",
        ),
    }


def _motif_tables(found: ReportTables, most: int) -> dict[str, pl.DataFrame]:
    listed = (pl.col("position") <= most) | pl.col("is_best") | (pl.col("relation") == "same gene")
    performance = found.results.scan("motif_performance").filter(listed)
    columns = "assay", "metric", "gene", "relation", "is_best", "value", "rank", "experiment"
    return {
        "summary": found.motifs.drop("logo"),
        "serves": found.table("library").select(*MOTIF, "gene"),
        "performance": performance.select(*MOTIF, *columns).collect(),
    }


def _experiment_tables(found: ReportTables) -> dict[str, pl.DataFrame]:
    sheet = found.table("experiments").drop(_SHOWN_ELSEWHERE)
    top = found.table("experiment_top_motifs")
    partners = {"partners": found.table("partners")} if found.results.has("partners") else {}
    return partners | {
        "summary": found.quality,
        "sheet": sheet_without_paths(sheet),
        "winner": found.table("best_per_experiment"),
        "top": top.drop("assay", "motif_genes"),
        "values": found.values.drop("se").join(top, ["experiment", *MOTIF], "semi"),
    }
