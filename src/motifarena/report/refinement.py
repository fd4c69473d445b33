"""The view of the refined models. Each gene's part of it is also on that gene's page."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from motifarena.io.motifs.read import read_motifs
from motifarena.models.dinucleotide import DinucleotidePwm
from motifarena.report.blocks import facts, table, tabs, text
from motifarena.report.logo import logo_column, logo_motif
from motifarena.report.page import Block, Section
from motifarena.results.folder import Results, motif_table

MODELS = {
    "matrix": "Refined matrix",
    "dinucleotide": "Dinucleotide PWM",
    "own_ensemble": "Ensemble of its own motifs",
    "ensemble": "Ensemble",
}
_ROLES = {"own": "its own site", "other": "partner or context", "composition": "base composition"}


def section(folder: Path) -> list[Section]:
    results = Results(folder.parent)
    genes, gains, inputs = (
        results.table(f"refinement/{name}") for name in ("genes", "gains", "ensemble_motifs")
    )
    fitted = genes.filter(pl.col("gene").is_in(gains["gene"].implode()))
    pages = {
        row["gene"]: _gene(row, gains.filter(gene=row["gene"]), inputs.filter(gene=row["gene"]))
        for row in fitted.iter_rows(named=True)
    }
    counts: dict[str, Any] = {
        "genes fitted": f"{len(fitted)} of {len(genes)}",
        "matrices replaced": genes["matrix_wins"].sum(),
        "dinucleotide PWMs that win": genes["dinucleotide_wins"].sum(),
        "ensembles that win": genes["ensemble_wins"].sum(),
    }
    lead = (
        "Each gene’s motif was fitted again to the training part of all its experiments. Every "
        "gain is over the starting motif, on the held-out part."
    )
    library = [_library(folder)] if len(fitted) else []
    blocks = [facts(counts), _overview(genes, gains), tabs(pages, label="Gene"), *library]
    return [Section("refinement", "Refined motifs", lead, blocks, ["refinement.js"])]


def _library(folder: Path) -> Block:
    motifs = motif_table(read_motifs(folder / "refined.meme"))
    genes = pl.col("name").str.split(",").alias("genes")
    rows = motifs.select(genes, logo_column(motifs), id="motif")
    return table(rows, title="The refined library", note="As in refined.meme.", labels={"id": "ID"})


def _overview(genes: pl.DataFrame, gains: pl.DataFrame) -> Block:
    ranking = gains.filter(pl.col("metric") != "auc_gc_matched")
    by_model = ranking.group_by("gene", "assay", "metric", "before", maintain_order=True).agg(
        pl.col("gain").filter(pl.col("model") == model).first().alias(model) for model in MODELS
    )
    rows = genes.select("gene", "matrix_wins", "message").join(
        by_model, "gene", "left", maintain_order="left_right"
    )
    return table(
        rows.select("gene", "assay", "metric", "before", *MODELS, "matrix_wins", "message"),
        title="Held-out gains",
        note="refinement/refined.meme has the refined matrix where it wins a paired test, and the "
        "starting motif elsewhere.",
        labels=MODELS | {"before": "Start", "matrix_wins": "Replaced", "message": "Note"},
        cells=dict.fromkeys(MODELS, "signed") | {"before": "precise", "matrix_wins": "tick"},
        empty="No gene has an experiment to learn from.",
    )


def _gene(gene: dict[str, Any], gains: pl.DataFrame, inputs: pl.DataFrame) -> list[Block]:
    interval = pl.struct("low", "high").map_elements(_interval, pl.String)
    blocks = [
        _logos(gene) if gene["matrix"] else text(f"Not refined: {gene['message']}."),
        table(
            gains.select(
                pl.col("model").replace(MODELS),
                *("metric", "gain", interval.alias("interval")),
                *("before", "after", "assay", "experiments"),
            ),
            title="What refinement gains",
            note="Means over the experiments. What the ensemble gains beyond that of the gene’s "
            "own motifs comes from partners and context, not from the factor’s specificity.",
            labels={"before": "Start", "after": "Model’s", "interval": "95% interval"},
            cells={"before": "precise", "after": "precise", "gain": "signed"},
        ),
    ]
    if len(inputs):
        listed = table(
            inputs.select("collection", "motif", "importance", pl.col("role").replace(_ROLES)),
            title="What the ensemble leans on",
            note="Importance is the standard deviation of its term in the log-odds of a peak.",
            hidden=["collection"],
        )
        blocks.append(listed | {"page": 5})
    return blocks


def _interval(bounds: dict[str, Any]) -> str | None:
    return None if bounds["low"] is None else "{low:+.4f} to {high:+.4f}".format(**bounds)


def _logos(gene: dict[str, Any]) -> Block:
    name = gene["gene"]
    logos = [
        (f"Start: {gene['motif']}", logo_motif(gene["start"], gene["motif"], name), 0),
        (MODELS["matrix"], logo_motif(gene["matrix"], f"{name}_refined", name), gene["offset"]),
    ]
    if gene["dinucleotide"]:
        bases = DinucleotidePwm.of("", np.array(gene["dinucleotide"])).frequencies
        marginal = logo_motif(bases, f"{name}_refined", name) | {"kind": DinucleotidePwm.kind}
        logos.append((f"{MODELS['dinucleotide']}, base by base", marginal, gene["offset"]))
    note = (
        "The refined matrix wins on held-out data, and replaces the start in refined.meme."
        if gene["matrix_wins"]
        else "The refined matrix does not win on held-out data, so refined.meme keeps the start."
    )
    title = "Before and after refinement"
    return {"kind": "alignedLogos", "logos": logos, "title": title, "note": note}
