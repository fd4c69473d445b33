"""The view of a genome scan, and of each tool's accuracy on known sites."""

from pathlib import Path

import polars as pl

from motifarena.report.blocks import facts, side_by_side, table, tabs, text
from motifarena.report.page import Block, Section
from motifarena.report.plots import Trace, line, line_styles, plot
from motifarena.report.privacy import distinct_without_paths
from motifarena.results.folder import Results
from motifarena.results.site_accuracy import MEAN, rank_tools, with_means

KINDS = {"single": "Single sites", "cluster": "Clusters"}
MOST_FACTORS = 100
LABELS = {"ppv": "PPV", "fpr": "FPR", "cutoff": "Threshold on"}
SHOWN = ("accuracy", "sensitivity", "ppv", "fpr", "threshold")
COUNTS = ("sites", "predictions", "true_positives")
CELLS = {"threshold": "exact"}


def section(folder: Path) -> list[Section]:
    if not folder.is_dir():
        return []
    tables, sections = Results(folder), []
    if tables.has("accuracy"):
        sections.append(accuracy_section(tables.table("accuracy")))
    if tables.has("hits") and "motif" in tables.scan("hits").collect_schema():
        sections.append(_scan_section(tables.scan("hits")))
    return sections


def accuracy_section(rows: pl.DataFrame) -> Section:
    # The means are taken again, since those of earlier releases skipped a factor's empty PPV.
    rows = with_means(rows).with_columns(
        pl.col("tool").replace(distinct_without_paths(rows["tool"]))
    )
    ranking = rank_tools(rows)
    sites = rows.group_by("gene", maintain_order=True).agg(pl.first("sites")).drop_nulls()
    shown = [MEAN, *sorted(sites.top_k(MOST_FACTORS, by="sites")["gene"], key=str.upper)]
    curves = {
        "Mean of all" if gene == MEAN else gene: _curves(rows.filter(gene=gene)) for gene in shown
    }
    at_best = rows.filter(pl.col("gene") != MEAN).join(
        ranking, ["tool", "kind", "threshold"], "semi", nulls_equal=True, maintain_order="left"
    )
    return Section(
        "sites",
        "Known sites",
        "A prediction is true if it overlaps a known site by 70%. Sensitivity is the share of the "
        "sites that are found, PPV the share of predictions that are true, and accuracy their "
        "geometric mean.",
        [
            facts({"factors": len(sites), "known sites": int(sites["sites"].sum())}),
            table(
                _with_advice(ranking),
                title="Tools at their most accurate threshold",
                note="Means over all the factors, with 0 where a tool predicts nothing. FPR is the "
                "false-positive rate in shuffled sequence.",
                labels=LABELS,
                cells=CELLS,
            ),
            tabs(curves, label="Factor"),
            table(
                at_best.select("gene", "tool", "kind", "motif", *SHOWN, *COUNTS),
                title="Each factor at those thresholds",
                labels=LABELS,
                cells=CELLS,
            ),
        ],
    )


def _with_advice(ranking: pl.DataFrame) -> pl.DataFrame:
    advice = pl.format("A {} threshold may do better", "open_end")
    noted = ranking.with_columns(note=advice) if ranking["open_end"].count() else ranking
    noted = noted.with_columns(pl.col("^cutoff$").replace("pvalue", "p-value"))
    return noted.select("tool", "kind", *SHOWN, pl.col("^(cutoff|note)$"))


def _curves(rows: pl.DataFrame) -> list[Block]:
    """Of one factor, or of the means. A motif has the same style in both kinds' plots."""
    runs = rows.select("tool", "motif").unique(maintain_order=True).rows()
    gene = rows["gene"][0]
    styles = dict(zip(runs, line_styles(), strict=False))
    plots = [
        plot(
            [_curve(run, styles) for run in of_kind.partition_by("tool", "motif")],
            title=f"{title}: {'all factors' if gene == MEAN else gene}",
            note="A point for each threshold; up and to the right is better.",
            x="Sensitivity",
            y="PPV",
            height=360 + 10 * min(len(runs), 30),
            layout={"showlegend": True}
            | {axis: {"range": [0, 1.02]} for axis in ("xaxis", "yaxis")},
        )
        for kind, title in KINDS.items()
        if len(of_kind := rows.filter(kind=kind).drop_nulls("ppv"))
    ]
    return [side_by_side(*plots)] if plots else [text("Nothing was predicted for this factor.")]


def _curve(run: pl.DataFrame, styles: dict[tuple[str, ...], dict[str, str]]) -> Trace:
    tool, motif, cutoff = run.select("tool", "motif", "cutoff").row(0)
    sign = {"pvalue": "p ≤", "score": "score ≥"}.get(cutoff)
    return line(
        run["sensitivity"],
        run["ppv"],
        f"{tool}: {motif}" if motif else tool,
        mode="lines+markers",
        line=styles[tool, motif],
        text=[f"{sign} {value:.12g}" if sign else "all" for value in run["threshold"]],
        customdata=run["accuracy"],
        hovertemplate="%{text}<br>sensitivity %{x:.3f}, PPV %{y:.3f}<br>accuracy %{customdata:.3f}",
    )


def _scan_section(hits: pl.LazyFrame) -> Section:
    counts = (
        hits.group_by("collection", "motif", "name")
        .agg(
            sites=pl.len(),
            confident=(pl.col("qvalue") <= 0.05).sum(),
            lowest=pl.min("pvalue"),
            highest=pl.max("pvalue"),
        )
        .sort("sites", "collection", "motif", descending=[True, False, False])
        .collect(engine="streaming")
    )
    return Section(
        "sites-scan",
        "Genome scan",
        "How many sites each motif has in the genome. All are listed in sites/hits.parquet.",
        [
            facts({"sites": int(counts["sites"].sum()), "motifs with a site": len(counts)}),
            table(
                counts.select(
                    "name", "sites", "confident", "motif", "collection", "lowest", "highest"
                ),
                title="Sites by motif",
                note="A genome holds many matches by chance, so a site need not be bound. Few "
                "motifs are long enough for any site to reach q ≤ 0.05.",
                labels={
                    "confident": "With q ≤ 0.05",
                    "lowest": "Lowest p-value",
                    "highest": "Highest p-value",
                },
                hidden=["collection"],
            ),
        ],
    )
