"""Where winners come from, whether assays agree, and what good motifs have in common."""

import polars as pl

from motifarena.metrics.names import metric_title
from motifarena.report.blocks import side_by_side, table, tabs, text
from motifarena.report.page import Block, Section
from motifarena.report.plots import GREY, PALETTE, bars, plot, points
from motifarena.report.views.tables import ASSAY_TITLES, ReportTables, by_assay, links
from motifarena.results.values import ALL_COLLECTIONS

RELATION_COLOURS = {
    "same gene": PALETTE[0],
    "same family": PALETTE[4],
    "other": PALETTE[1],
    "unknown": GREY,
}
PROPERTIES = {"length": "Length", "information_content": "Bits", "gc_content": "GC content"}
MOTIF_SETS = {"all": "All motifs", "same family": "Of the family", "same gene": "Of the gene"}


def origins(found: ReportTables) -> Section:
    lead = (
        "Whether the winner is labelled with the tested gene, a gene of its family or another, "
        "with all collections competing and with each alone."
    )
    views = {
        f"{adjective} {level}s": [_origins(rows, level)]
        for level in ("gene", "experiment")
        for subset, adjective in (("passing", "Passing"), ("all", "All"))
        if len(rows := found.table("origins").filter(level=level, subset=subset))
    }
    absent = text("No experiment was scored.")
    return Section("origins", "Origin of winners", lead, [tabs(views) if views else absent])


def _origins(counts: pl.DataFrame, level: str) -> Block:
    """A bar for each assay, in a group for each collection."""
    bar = pl.col("assay").replace(ASSAY_TITLES)
    if counts["collection"].n_unique() > 1:
        bar = pl.format("{}\n{}", "collection", bar)
    counts = pl.concat(rows for _, rows in by_assay(counts)).with_columns(bar=bar)
    counts = counts.sort(pl.col("collection") != ALL_COLLECTIONS, "collection", maintain_order=True)
    counts = counts.with_columns(y=pl.col("bar").rle_id() + pl.col("collection").rle_id() / 2)
    traces = [
        bars(
            part["y"],
            part["count"],
            relation,
            width=0.8,
            marker={"color": colour},
            text=part["count"],
            textposition="inside",
            insidetextanchor="middle",
            customdata=part["bar"],
            hovertemplate="%{customdata}<br>%{fullData.name}: <b>%{x}</b><extra></extra>",
        )
        for relation, colour in RELATION_COLOURS.items()
        if len(part := counts.filter(relation=relation))
    ]
    ticks = counts.unique("y", maintain_order=True)
    layout = {
        "barmode": "stack",
        "showlegend": True,
        "legend": {"traceorder": "normal"},
        "uniformtext": {"mode": "hide", "minsize": 10},
        "yaxis": {
            "tickvals": ticks["y"],
            "ticktext": ticks["bar"],
            "autorange": "reversed",
            "showgrid": False,
        },
    }
    title, height = f"Winners of {level}s", 150 + 40 * len(ticks)
    return plot(traces, title=title, x=f"{level}s".title(), height=height, layout=layout)


def agreement(found: ReportTables) -> Section:
    lead = (
        "For each gene, the correlation of the motifs’ values between two assays: near 1, both "
        "put the motifs in the same order."
    )
    pair = pl.concat_str(pl.col("assay_a", "assay_b").replace(ASSAY_TITLES), separator=" and ")
    pairs = found.table("assay_agreement").with_columns(assays=pair).drop_nulls("pearson")
    views = {
        title: _agreement(rows.sort("assays", "gene"))
        for name, title in MOTIF_SETS.items()
        if len(rows := pairs.filter(motifs=name))
    }
    absent = text("This needs a gene with passing experiments in two assays.")
    return Section(
        "agreement", "Assay agreement", lead, [tabs(views, label="Among") if views else absent]
    )


def _agreement(rows: pl.DataFrame) -> list[Block]:
    boxes = {
        "type": "box",
        "orientation": "h",
        "x": rows["pearson"],
        "y": rows["assays"],
        "text": rows["gene"],
        "links": links(rows, "gene"),
        "boxpoints": "all",
        "pointpos": 0,
        "jitter": 0.6,
        "hoveron": "points",
        "hovertemplate": "%{text}<br><b>%{x:.3f}</b><extra></extra>",
        "line": {"color": GREY, "width": 1},
        "marker": {"color": PALETTE[0], "size": 7, "opacity": 0.7},
    }
    return [
        plot(
            [boxes],
            title="Agreement",
            note="One point for each gene; the boxes show the quartiles.",
            x="Pearson’s r",
            height=80 + 80 * rows["assays"].n_unique(),
            layout={"xaxis": {"range": [-1.03, 1.03]}, "yaxis": {"autorange": "reversed"}},
        ),
        table(
            rows.select("gene", "assays", "n_motifs", "pearson"),
            title="By gene",
            labels={"n_motifs": "Motifs", "pearson": "Pearson’s r"},
        ),
    ]


def properties(found: ReportTables) -> Section:
    lead = (
        "Each point is a motif, at its mean on its own genes’ experiments; click to open it. With "
        "few genes, a trend mostly reflects how those genes and their experiments differ."
    )
    trends = found.table("property_trends").select("assay", "property", "spearman").rows()
    spearman = {(assay, name): value for assay, name, value in trends}
    views = {
        title: [
            side_by_side(
                *(
                    _property(rows, name, spearman.get((rows["assay"][0], name)))
                    for name in PROPERTIES
                )
            )
        ]
        for title, rows in by_assay(found.table("motif_properties"))
    }
    absent = text("This needs a motif whose own gene has an experiment.")
    return Section(
        "properties", "Motif properties", lead, [tabs(views, label="Assay") if views else absent]
    )


def _property(rows: pl.DataFrame, name: str, spearman: float | None) -> Block:
    cloud = points(
        rows[name],
        rows["value"],
        text=rows["motif"],
        marker={"size": 7 if len(rows) < 500 else 4, "opacity": 0.5},
        hovertemplate="%{text}<br>%{x:.3~r}, <b>%{y:.3f}</b><extra></extra>",
        links=links(rows, "motif"),
    )
    title = name.replace("_", " ").capitalize().replace("Gc", "GC")
    note = "" if spearman is None else f"Spearman’s correlation: {spearman:.2f}"
    return plot(
        [cloud], title=title, note=note, x=PROPERTIES[name], y=metric_title(rows["metric"][0])
    )
