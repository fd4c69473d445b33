"""The three lists: genes, motifs and experiments."""

import numpy as np
import polars as pl

from motifarena.metrics.names import metric_name, metric_title
from motifarena.report.blocks import facts, table
from motifarena.report.page import Block, Section
from motifarena.report.plots import GREY, PALETTE, plot, points
from motifarena.report.views.tables import (
    ASSAY_TITLES,
    MOTIF,
    ReportTables,
    by_assay,
    links,
)
from motifarena.results.summary import SOUND_VERDICTS

ASSETS = ("study.js", "find.js", "gene.js", "motif.js", "experiment.js")
BRIEF_METRICS = {"pearson": "r", "auc": "AUC", "allele": "concordance"}
VERDICT_MARKERS = {
    "direct": {"color": PALETTE[0], "symbol": "circle"},
    "weak": {"color": PALETTE[0], "symbol": "circle-open"},
    "off-centre": {"color": PALETTE[2], "symbol": "triangle-right"},
    "partner": {"color": PALETTE[1], "symbol": "diamond"},
    "unassigned": {"color": PALETTE[1], "symbol": "diamond-open"},
    "at odds": {"color": PALETTE[3], "symbol": "square"},
    "composition": {"color": GREY, "symbol": "square-open"},
    "no signal": {"color": GREY, "symbol": "x"},
}
_VERDICTS_OF_0_1 = {
    "ok": "direct",
    "indirect": "partner",
    "disagrees": "at odds",
    "failed": "no signal",
}
VERDICT_MARKERS |= {old: VERDICT_MARKERS[new] for old, new in _VERDICTS_OF_0_1.items()}


def gene_rows(found: ReportTables) -> pl.DataFrame:
    """Each gene that has an experiment, its answer, and that motif's mean in each assay."""
    means = {
        assay: pl.col("value").filter("bound", assay=assay).mean()
        for assay in ASSAY_TITLES
        if assay in found.gene_experiments.filter("bound")["assay"]
    }
    totals = found.recommended_values.group_by("gene").agg(**means)
    is_other = pl.any_horizontal(pl.col(key).ne_missing(pl.col(f"winner_{key}")) for key in MOTIF)
    chosen = found.with_logos(found.answers).select(
        "gene", "logo", *MOTIF, "motif_genes", "relation", "grade", "reason"
    )
    winners = found.answers.filter(is_other).select("gene", "winner_collection", "winner_motif")
    return (
        found.table("genes")
        .join(chosen, "gene")
        .join(totals, "gene")
        .join(winners, "gene", "left")
        .sort(pl.col("motif").is_null(), "gene")
    )


def genes(found: ReportTables) -> Section:
    experiments, rows = found.table("experiments"), gene_rows(found)
    headings = {
        assay: ASSAY_TITLES[assay].replace("-", "\N{NON-BREAKING HYPHEN}")
        + f" {BRIEF_METRICS.get(metric.split('_')[0]) or metric_name(metric)}"
        for assay, metric in experiments.select("assay", "metric").unique().rows()
    }
    summary = {
        "genes": len(rows),
        "with a motif": rows["motif"].count(),
        "motifs tested": len(found.motifs),
        "experiments": len(experiments),
        "show direct binding": len(found.quality.filter(pl.col("verdict").is_in(SOUND_VERDICTS))),
    }
    listing = table(
        rows,
        title="The motif to use",
        note="Grade A: strong evidence, confirmed by a second experiment. B: one strong or several "
        "weak experiments. C: weak or doubtful. Values are means where the gene’s motif is bound. "
        "“By rank alone” names the winner where that is another motif.",
        labels={**headings, "winner_motif": "By rank alone"},
        cells={
            "gene": "gene_and_family",
            "motif": "recommended_motif",
            "winner_motif": "brief_winner",
        },
        hidden=["family", "collection", "motif_genes", "relation", "reason", "winner_collection"],
        empty="The sheet names no genes.",
    ) | {"search": True, "serving": "gene"}
    lead = (
        "For each gene, the best performer among the motifs that show direct binding and are "
        "credibly that gene’s."
    )
    return Section("genes", "Genes", lead, [facts(summary), listing], ASSETS)


def motifs(found: ReportTables) -> Section:
    served = found.table("library").group_by(MOTIF).agg(serves="gene")
    rows = (
        found.motifs.join(served, MOTIF, "left", maintain_order="left")
        .sort(pl.col("serves").list.len(), descending=True, nulls_last=True, maintain_order=True)
        .select(
            *("motif", "collection", "name", "logo", "genes", "family"),
            *("length", "information_content", "gc_content", "serves"),
            *(["kind"] if (found.motifs["kind"] != "pwm").any() else []),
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
        quality.filter(~pl.col("verdict").is_in(SOUND_VERDICTS)).select(
            "experiment", "genes", "verdict", "note"
        ),
        title="Experiments to look at",
        labels={"note": "Why"},
        cells={"note": "sentences"},
        empty="Every experiment shows direct binding.",
    )
    everything = table(
        quality.select(
            *("experiment", "assay", "genes", "verdict", "logo", *MOTIF),
            *("motif_genes", "relation", "value", "metric"),
        ),
        title="All experiments",
        labels={"motif": "Best-ranked motif", "value": "AUC or r"},
        hidden=["collection", "motif_genes", "relation", "metric"],
    )
    lead = (
        "A verdict says what an experiment shows: direct binding by its gene’s motif, strong or "
        "weak; a partner’s motif; base composition only; or no signal. One that is at odds shows "
        "another motif than the gene’s other experiments."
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
        x="Value",
        height=150 + 80 * len(names),
        layout={"yaxis": {**axis, "range": [len(names) - 0.5, -0.5]}, "showlegend": True},
    )
