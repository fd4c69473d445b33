"""Families against families, and the map of motifs."""

import re

import polars as pl

from motifarena.assays.registry import scale_of
from motifarena.metrics.names import metric_title
from motifarena.report.blocks import side_by_side, tabs, text
from motifarena.report.page import Block, Section
from motifarena.report.plots import GREY, PALETTE, heatmap, plot, short_ticks, shortened
from motifarena.report.views.tables import MOTIF, ReportTables, by_assay
from motifarena.results.relations import NO_FAMILY

CROWDED = 30
"""Past this many families, the heatmap keeps those with two motifs and two experiments."""
NAMED_FLOWS = 14
REST = "other families"
FLOW_COLOURS = {True: "#0072b266", False: "#e69f0073", None: "#b4bcc666"}
"""By whether the flow stays within a family."""
FLOW_NOTES = {
    "best": "From the family of each gene’s best motif (left) to the gene’s (right): blue within "
    "a family, orange between two, grey if unknown. The width is the number of genes.",
    "good": "The same for every motif with a mean AUC of 0.75, or r of 0.3. The width is the "
    "square root of the number of pairs.",
}


def families(found: ReportTables) -> Section:
    lead = "How well the motifs of each family predict the experiments of each family."
    flows = dict(by_assay(found.table("family_flows")))
    views = {
        title: [_performance(rows), side_by_side(*_flows(flows[title]))]
        for title, rows in by_assay(found.table("family_performance"))
    }
    absent = text("This needs the families of the genes: give them as `families` in the config.")
    return Section("families", "Families", lead, [tabs(views, label="Assay") if views else absent])


def _by_class(name: str) -> tuple[list[int], str]:
    """TFClass numbers, as in `Ets-related factors {3.5.2}`, put related families together."""
    return [int(number) for number in re.findall(r"(?<=[{.])\d+", name)], name


def _performance(rows: pl.DataFrame) -> Block:
    note = "A dark diagonal means that a family’s members share their specificity."
    replicated = rows.filter(pl.col("n_motifs") > 1, pl.col("n_experiments") > 1)
    if rows["gene_family"].n_unique() > CROWDED and len(replicated):
        rows, note = replicated, f"{note} Only families with two motifs and two experiments."
    names = sorted(set(rows["gene_family"]), key=_by_class)
    names = [name for name in names if name in rows["motif_family"]] or names
    chance = scale_of(rows["metric"][0]).chance
    values = {(a, b): v for a, b, v in rows.select("motif_family", "gene_family", "value").rows()}
    grid = [[values.get((row, column)) for column in names] for row in names]
    axis = {
        **short_ticks(names),
        "tickfont": {"size": 11 if len(names) <= CROWDED else 9},
        "showgrid": False,
    }
    return plot(
        [
            heatmap(
                [pl.Series(row, dtype=pl.Float64) for row in grid],
                names,
                names,
                metric_title(rows["metric"][0]),
                zmin=chance,
                zmax=rows["value"].clip(chance + 0.1).max(),
                xgap=1,
                ygap=1,
                hovertemplate="Motifs of %{y}<br>on %{x}<br><b>%{z:.3f}</b><extra></extra>",
            )
        ],
        title="Mean performance",
        note=note,
        x="Family of the experiments",
        y="Family of the motifs",
        height=340 + len(names) * (24 if len(names) <= CROWDED else 12),
        layout={"xaxis": {**axis, "tickangle": -90}, "yaxis": {**axis, "autorange": "reversed"}},
    ) | {"min_width": 440 + 10 * len(names)}


def _flows(flows: pl.DataFrame) -> list[Block]:
    return [_alluvial(rows, kind) for kind in FLOW_NOTES if len(rows := flows.filter(kind=kind))]


def _alluvial(rows: pl.DataFrame, kind: str) -> Block:
    sides = ("motif_family", "gene_family")
    totals = rows.unpivot(sides, index="count").group_by("value").agg(pl.col("count").sum())
    named = totals.sort("count", "value", descending=True)["value"].head(NAMED_FLOWS).to_list()
    source, target = (pl.col(side).replace(NO_FAMILY, None) for side in sides)
    within = source == target
    places = {name: place for place, name in enumerate(named)}
    flows = (
        rows.group_by(pl.col(sides).replace_strict(places, default=len(named)), within=within)
        .agg(pl.col("count").sum())
        .sort(*sides, "within")
    )
    names = [*named, REST]
    sankey = {
        "type": "sankey",
        "textfont": {"size": 10, "shadow": "none"},
        "node": {
            "label": [shortened(name) for name in names] * 2,
            "customdata": names * 2,
            "hovertemplate": "%{customdata}<extra></extra>",
            "color": "#39434f",
            "line": {"width": 0},
            "sort": "input",
            "thickness": 6,
            "pad": 14,
        },
        "link": {
            "source": flows["motif_family"],
            "target": flows["gene_family"] + len(names),
            "value": flows["count"] if kind == "best" else flows["count"].sqrt(),
            "customdata": flows["count"],
            "color": [FLOW_COLOURS[same] for same in flows["within"]],
            "hovertemplate": "Motifs of %{source.customdata}<br>for genes of %{target.customdata}"
            "<br><b>%{customdata}</b><extra></extra>",
        },
    }
    title, height = f"{kind.title()} motifs", 140 + 32 * len(named)
    return plot([sankey], title=title, note=FLOW_NOTES[kind], height=height) | {"min_width": 460}


def motif_map(found: ReportTables) -> Section:
    lead = (
        "Motifs that predict the same experiments lie together (t-SNE). The axes and the "
        "distances between groups mean nothing; click a motif to open it."
    )
    embedding = found.table("embedding")
    by = "family" if embedding["family"].count() else "collection"
    style = {"kind": "map", "by": by, "palette": PALETTE, "grey": GREY}
    views = {
        title: [{**style, "points": rows.select(*MOTIF, "x", "y", group=by)}]
        for title, rows in by_assay(embedding)
    }
    absent = text("This needs ten motifs, and three experiments of one assay.")
    return Section(
        "map", "Motif map", lead, [tabs(views, label="Assay") if views else absent], ["map.js"]
    )
