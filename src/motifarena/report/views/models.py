"""The view of the contestants that are no PWMs."""

import polars as pl

from motifarena.metrics.names import metric_title
from motifarena.report.blocks import table, tabs
from motifarena.report.page import Block, Section
from motifarena.report.privacy import columns_without_paths
from motifarena.report.views.tables import MOTIF, ReportTables, by_assay
from motifarena.results.folder import Results
from motifarena.results.gains import describe_gains, mean_gains

_LABELS = {
    "model": "Model",
    "part": "Tested on",
    "matrix_value": "Library’s matrix",
    "se": "Paired error",
    "better": "Clearly better on",
    "worse": "Clearly worse on",
}
_GAINS = ("gain", "se", "value", "matrix_value", "part", "kind", "experiments")
_CELLS = {"gain": "signed", "value": "precise", "matrix_value": "precise"}


def other_models(found: ReportTables) -> list[Section]:
    gains, failures = found.results.model_gains(), found.results.model_failures()
    if gains.is_empty() and failures.is_empty() and not found.results.held_out:
        return []
    blocks = []
    if len(gains):
        blocks.append(
            tabs(
                {title: [_gains(rows)] for title, rows in by_assay(mean_gains(gains))},
                label="Assay",
            )
        )
    if found.results.held_out:
        blocks.append(_held_out(found.results.held_out))
    if len(failures):
        rows = columns_without_paths(failures, ["message"]).select(
            "experiment", "message", model="motif"
        )
        blocks.append(table(rows.select("model", "experiment", "message"), title="Failures"))
    lead = "A model that has learnt from this study is tested only on the part that was held out."
    return [Section("models", "Other models", lead, blocks)]


def gene_gains(found: ReportTables) -> pl.DataFrame:
    """For each gene's page. A gene's rows share one `verdict`."""
    gains = found.results.model_gains()
    verdicts = {gene: describe_gains(rows) for (gene,), rows in gains.group_by("gene")}
    return mean_gains(gains, "gene").select(
        *("gene", pl.col("motif").alias("model"), "assay", *_GAINS),
        verdict=pl.col("gene").replace(verdicts),
    )


def _gains(rows: pl.DataFrame) -> Block:
    return table(
        rows.select(pl.col("motif").alias("model"), *_GAINS, "better", "worse"),
        title="Against the library",
        note="Means over the experiments of each model's genes, beside the matrix that the library "
        "has for the gene, on the same sequences. That matrix was chosen on all the data, which "
        "favours it. Models with different experiments cannot be compared by their gains.",
        labels=_LABELS | {"value": metric_title(rows["metric"][0])},
        cells=_CELLS,
    )


def _held_out(part: Results) -> Block:
    """Each gene's first three contestants, and its own models that are no PWMs."""
    ranks = part.scan("ranks").filter(assay="all", subset="all")
    ranks = ranks.with_columns(
        position=pl.col("rank_score").rank("min").over("gene"),
        is_leading=pl.col("rank_score").rank("ordinal").over("gene") <= 3,
    )
    rows = ranks.join(
        part.scan("motifs").select(*MOTIF, "kind", "genes"), MOTIF, maintain_order="left"
    )
    is_own = (pl.col("kind") != "pwm") & pl.col("genes").list.contains(pl.col("gene"))
    shown = rows.filter(is_own | pl.col("is_leading"))
    return table(
        shown.select(
            "gene", "position", pl.col("motif").alias("model"), "collection", "kind", "rank_score"
        ).collect(),
        title="All contestants on the held-out part",
        note="Each gene's first three by rank alone, which may be a partner's motifs, and its own "
        "other models. A model ranks last on an experiment that it does not score.",
        labels={"position": "Rank"} | _LABELS,
    )
