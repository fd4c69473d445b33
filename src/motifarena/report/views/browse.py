"""The three lists: genes, motifs and experiments."""

import numpy as np
import polars as pl

from motifarena.assays.registry import scale_of
from motifarena.report.blocks import facts, table
from motifarena.report.page import Block, Section
from motifarena.report.plots import GREY, PALETTE, plot, points
from motifarena.report.views.tables import (
    ASSAY_TITLES,
    MOTIF,
    ReportTables,
    by_assay,
    links,
    metric_title,
)

ASSETS = ("study.js", "details.js")
VERDICT_MARKERS = {
    "ok": {"color": PALETTE[0], "symbol": "circle"},
    "indirect": {"color": PALETTE[1], "symbol": "diamond"},
    "disagrees": {"color": PALETTE[3], "symbol": "square"},
    "failed": {"color": GREY, "symbol": "x"},
}


def gene_rows(found: ReportTables) -> pl.DataFrame:
    """Each gene that has an experiment, its motif in the library, and a mean for each assay."""
    means = {
        assay: pl.col("value").filter("passing", assay=assay).mean()
        for assay in ASSAY_TITLES
        if assay in found.gene_experiments.filter("passing")["assay"]
    }
    thresholds = {name: scale_of(name).passing for name in set(found.library_values["metric"])}
    threshold = pl.col("metric").replace_strict(thresholds, default=None, return_dtype=pl.Float64)
    totals = found.library_values.group_by("gene").agg(
        **means,
        weak=~(pl.col("value") > threshold).any(),
        passing=pl.col("passing").sum(),
        n_experiments=pl.len(),
    )
    chosen = found.with_logos(found.table("library")).select(
        "gene", "logo", *MOTIF, "motif_genes", "relation", "winner_collection", "winner_motif"
    )
    return (
        found.table("genes")
        .join(chosen, "gene", "left")
        .join(totals, "gene")
        .sort(pl.col("motif").is_null(), "gene")
    )


def genes(found: ReportTables) -> Section:
    experiments = found.table("experiments")
    rows = gene_rows(found).drop("winner_collection", "winner_motif")
    headings = {
        assay: ASSAY_TITLES[assay].replace("-", "\N{NON-BREAKING HYPHEN}")
        + (" r" if metric == "pearson" else " AUC")
        for assay, metric in experiments.select("assay", "metric").unique().rows()
    }
    summary = {
        "genes": len(rows),
        "with a motif": rows["motif"].count(),
        "motifs tested": len(found.motifs),
        "experiments": len(experiments),
        "passing": len(experiments.filter("passing")),
    }
    listing = table(
        rows,
        title="The motif to use",
        note="Values are its means on the gene’s passing experiments; if weak, it passes none.",
        labels={**headings, "relation": "Motif of", "passing": "Passing"},
        cells={
            "gene": "gene_and_family",
            "motif": "library_motif",
            "relation": "relation_and_strength",
            "passing": "passing_share",
        },
        hidden=["family", "collection", "motif_genes", "weak", "n_experiments"],
        empty="The sheet names no genes.",
    )
    lead = "The best motif for each gene, chosen from all motifs by the gene’s own experiments."
    return Section("genes", "Genes", lead, [facts(summary), listing | {"search": True}], ASSETS)


def motifs(found: ReportTables) -> Section:
    served = found.table("library").group_by(MOTIF).agg(serves="gene")
    rows = (
        found.motifs.join(served, MOTIF, "left", maintain_order="left")
        .sort(pl.col("serves").list.len(), descending=True, nulls_last=True, maintain_order=True)
        .select(
            *("motif", "collection", "name", "logo", "genes", "family"),
            *("length", "information_content", "gc_content", "serves"),
        )
    )
    sizes = found.motifs.group_by("collection", maintain_order=True).len()
    listing = table(
        rows,
        title="All motifs",
        note="Those in the library come first.",
        labels={"information_content": "Bits", "gc_content": "GC", "serves": "Chosen for"},
        cells={"serves": "genes"},
        hidden=["collection", "name", "genes"],
    )
    lead = "Open a motif to see what else it predicts, and to set it beside another."
    return Section("motifs", "Motifs", lead, [facts(dict(sizes.rows())), listing])


def experiments(found: ReportTables) -> Section:
    quality = found.with_logos(found.quality)
    verdicts = quality["verdict"].value_counts().sort("count", "verdict", descending=True)
    doubtful = table(
        quality.filter(pl.col("verdict") != "ok").select("experiment", "genes", "verdict", "note"),
        title="Experiments to look at",
        labels={"note": "Why"},
        cells={"note": "sentences"},
        empty="Every experiment passes, and none is in doubt.",
    )
    everything = table(
        quality.select(
            *("experiment", "assay", "genes", "verdict", "logo", *MOTIF),
            *("motif_genes", "relation", "value", "metric"),
        ),
        title="All experiments",
        labels={"motif": "Best motif", "value": "AUC or r"},
        hidden=["collection", "motif_genes", "relation", "metric"],
    )
    lead = (
        "An experiment fails if no motif predicts it, is indirect if another family’s motif leads, "
        "and disagrees if its gene’s other experiments choose a motif that is poor on it."
    )
    scored = quality.drop_nulls("value")
    spread = [_best_values(scored)] if len(scored) > 1 else []
    blocks = [facts(dict(verdicts.rows())), *spread, doubtful | {"page": 10}, everything]
    return Section("experiments", "Experiments", lead, blocks)


def _best_values(scored: pl.DataFrame) -> Block:
    assays = [rows for _, rows in by_assay(scored)]
    lanes = pl.concat(rows.with_columns(lane=lane) for lane, rows in enumerate(assays))
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(lanes))
    lanes = lanes.with_columns(pl.col("lane") + jitter)
    traces = [
        points(
            rows["value"],
            rows["lane"],
            verdict,
            marker={**marker, "size": 9 if len(scored) < 200 else 5, "opacity": 0.8},
            text=rows["experiment"],
            hovertemplate="%{text}<br><b>%{x:.3f}</b><extra></extra>",
            links=links(rows, "experiment"),
        )
        for verdict, marker in VERDICT_MARKERS.items()
        if len(rows := lanes.filter(verdict=verdict))
    ]
    names = [f"{ASSAY_TITLES[a['assay'][0]]}\n{metric_title(a['metric'][0])}" for a in assays]
    axis = {"tickvals": list(range(len(names))), "ticktext": names, "showgrid": False}
    return plot(
        traces,
        title="The best motif’s value",
        note="One point for each experiment; click to open it.",
        height=110 + 70 * len(names),
        layout={"yaxis": {**axis, "range": [len(names) - 0.5, -0.5]}, "showlegend": True},
    )
