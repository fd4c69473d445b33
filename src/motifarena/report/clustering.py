"""The views of a clustering: its forest, and how clusters relate to collections and families."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from motifarena.report.blocks import facts, side_by_side, table
from motifarena.report.cluster_performers import performer_blocks
from motifarena.report.logo import logo_column
from motifarena.report.page import Block, Section
from motifarena.report.plots import GREY, PALETTE, bars, heatmap, line, plot, points, short_ticks
from motifarena.results.folder import Results
from motifarena.wording import first_few

MOST_OVERLAPS = 30
MOST_BESIDE, MOST_NUMBERED = 5, 26
"""Collections whose coverage fits half the page, and whose cells can hold their numbers."""
MOST_FAMILIES = 25
MOST_CLUSTERS = 30
LAST_BAR = 10
SWEPT = {
    "min_ncor": "Least Ncor",
    "min_cor": "Least correlation",
    "min_jaccard": "Least Jaccard index",
    "accuracy": "Accuracy",
}


def section(folder: Path) -> list[Section]:
    """The views that this folder's tables have something to show in."""
    read = Results(folder).table
    summary, coverage = read("summary"), read("coverage")
    views = [
        (
            "clustering",
            "Clusters",
            "Each tree is one cluster, with its motifs aligned. Click a branch to fold it into "
            "its logo, which can be saved, or to open it.",
            forest_blocks(summary, read("clusters"), _named_branches(Results(folder))),
        ),
        (
            "clustering-performers",
            "Representatives",
            "Similarity picks a cluster's medoid, and the benchmark picks its best performer. "
            "Each is measured here on the passing experiments of the cluster's genes.",
            performer_blocks(summary, read("performance")),
        ),
        (
            "clustering-similarity",
            "Similarity",
            "The motifs in the order of the whole tree. Clusters are dark squares on the diagonal.",
            similarity_blocks(read("heatmap")),
        ),
        (
            "clustering-collections",
            "Cross-coverage",
            "A collection covers a motif when one of its own is in that motif's cluster.",
            coverage_blocks(coverage) if len(coverage) > 1 else [],
        ),
        (
            "clustering-families",
            "Clusters and families",
            "Factors of one family tend to bind alike, so good thresholds keep families together "
            "without mixing them.",
            family_blocks(read("families")) + sweep_blocks(read("sweep")),
        ),
    ]
    assets = ("motif_tree.js", "clustering.js", "clustering.css")
    return [Section(*view, assets, group="Clustering") for view in views if view[-1]]


def _named_branches(tables: Results) -> pl.DataFrame:
    """With a `logo` in place of each matrix, named as in `branches.transfac`."""
    branches = tables.table("branches")
    has_counts = tables.provenance("branches")[1]["clustering"]["merge"] != "frequencies"
    suffix = pl.when(pl.col("parent").is_not_null()).then(pl.format("_node_{}", "node"))
    totals = pl.col("matrix").list.eval(pl.element().arr.sum())
    motifs = branches.select(
        "matrix",
        motif=pl.concat_str(pl.lit("cluster_"), "cluster", suffix, ignore_nulls=True),
        **({"has_counts": pl.lit(True), "nsites": totals.list.max()} if has_counts else {}),
    )
    return branches.drop("matrix", "distance").with_columns(logo_column(motifs))


def forest_blocks(
    summary: pl.DataFrame, members: pl.DataFrame, branches: pl.DataFrame
) -> list[Block]:
    nodes = branches.join(
        members.drop("cluster", "start"),
        on=["collection", "motif"],
        how="left",
        maintain_order="left",
    )
    figures = {
        "motifs": len(members),
        "clusters": len(summary),
        "of one motif": int((summary["size"] == 1).sum()),
        "motifs in the largest": summary["size"][0],
    }
    clusters = summary.select("cluster", "size", "consensus", "family", "motif", "n_experiments")
    return [facts(figures), {"kind": "motifTrees", "clusters": clusters, "nodes": nodes}]


def similarity_blocks(runs: pl.DataFrame) -> list[Block]:
    if len(runs) < 2:
        return []
    metric, is_distance = runs.select("metric", "is_distance").row(0)
    labels = [_describe_run(run) for run in runs.drop("values").iter_rows(named=True)]
    values = runs["values"].to_numpy().round(3)
    axis = {"showticklabels": False, "ticks": "", "showgrid": False, "constrain": "domain"}
    layout = {"xaxis": axis, "yaxis": axis | {"autorange": "reversed", "scaleanchor": "x"}}
    is_binned = (runs["size"] > 1).any()
    note = "Each cell is the mean over two runs of neighbouring motifs. " if is_binned else ""
    return [
        plot(
            [heatmap(values, labels, labels, metric.capitalize(), reversescale=is_distance)],
            title="Every motif against every other",
            note=f"{note}Drag to zoom, and double-click to go back.",
            height=760,
            layout=layout,
        )
        | {"min_width": 700}
    ]


def _describe_run(run: dict[str, Any]) -> str:
    first, size = run["first"], run["size"]
    if size == 1:
        return f"{first}, in cluster {run['cluster']}"
    if "clusters" not in run:  # Earlier releases kept only the first motif's.
        return f"{first} of cluster {run['cluster']}, and the next {size - 1}"
    sizes = Counter(run["clusters"]).most_common()
    if len(sizes) == 1:
        return f"cluster {sizes[0][0]}: {first} and {size - 1} more"
    parts = first_few((f"{count} in cluster {number}" for number, count in sizes), 3)
    return f"{parts}\n  {size} motifs, from {first} on"


def coverage_blocks(coverage: pl.DataFrame) -> list[Block]:
    names = coverage["collection"].unique(maintain_order=True)
    percent = 100 * coverage["coverage"].to_numpy().reshape(len(names), -1)
    tooltip = "%{x} covers <b>%{z:.1f}%</b> of %{y}<extra></extra>"
    cells = heatmap(percent, names, names, "%", zmin=0, zmax=100, hovertemplate=tooltip)
    if len(names) <= MOST_NUMBERED:
        cells |= {"texttemplate": "%{z:.0f}", "textfont": {"size": 11}}
    others = coverage.select(covered_by="collection", other_clusters="clusters").unique()
    pairs = (
        coverage.filter(pl.col("collection") < pl.col("covered_by"))
        .join(others, on="covered_by", maintain_order="left")
        .sort("shared_clusters", descending=True, maintain_order=True)
        .head(MOST_OVERLAPS)
    )
    labels, shared = pairs["collection"] + " | " + pairs["covered_by"], pairs["shared_clusters"]
    parts = {
        "first only": (pairs["clusters"] - shared, PALETTE[0]),
        "both": (shared, GREY),
        "second only": (pairs["other_clusters"] - shared, PALETTE[1]),
    }
    overlaps = [
        bars(labels, counts, name, marker={"color": colour}, texttemplate="%{x}")
        for name, (counts, colour) in parts.items()
    ]
    legend = {"traceorder": "normal", "y": 1.02, "yanchor": "bottom"}
    downwards = {"yaxis": {"autorange": "reversed"}}
    every_label = {"dtick": 1, "tickfont": {"size": 11 if len(names) <= MOST_NUMBERED else 9}}
    cell = 28 if len(names) <= MOST_NUMBERED else 12  # pixels
    grid = plot(
        [cells],
        title="Coverage",
        note="The percentage of the row's motifs that the column covers.",
        x="covered by",
        height=240 + cell * len(names),
        layout={"xaxis": every_label, "yaxis": every_label | downwards["yaxis"]},
    ) | {"min_width": 220 + cell * len(names)}
    most = f" These {len(pairs)} pairs share the most." if len(pairs) == MOST_OVERLAPS else ""
    stacked = plot(
        overlaps,
        title="Pairwise overlaps",
        note=f"The clusters that hold motifs of one collection, of the other, or of both.{most}",
        x="clusters",
        height=240 + 24 * len(pairs),
        layout=downwards | {"barmode": "stack", "legend": legend},
    ) | {"min_width": 300 if len(names) <= MOST_BESIDE else 560}
    return [
        *([side_by_side(grid, stacked)] if len(names) <= MOST_BESIDE else [grid, stacked]),
        table(
            coverage.filter(pl.col("collection") != pl.col("covered_by")),
            title="Every two collections",
        ),
    ]


def family_blocks(families: pl.DataFrame) -> list[Block]:
    if families.is_empty():
        return []
    by_family = (
        families.group_by("family")
        .agg(
            pl.sum("motifs"),
            clusters=pl.len(),
            main_cluster=pl.col("cluster").get(pl.col("motifs").arg_max()),
            share_in_it=pl.max("motifs") / pl.sum("motifs"),
        )
        .sort("motifs", "family", descending=[True, False])
    )
    shown = families.filter(
        pl.col("family").is_in(by_family["family"].head(MOST_FAMILIES).implode()),
        pl.col("cluster").rank("dense") <= MOST_CLUSTERS,
    )
    grid = shown.pivot("cluster", index="family", values="motifs")
    counts = heatmap(
        grid.drop("family").cast(pl.Float64).to_numpy(), grid.columns[1:], grid["family"], "motifs"
    )
    mixing = families.group_by("cluster").len()["len"]
    return [
        plot(
            [counts | {"texttemplate": "%{z}", "textfont": {"size": 9}, "zmin": 0}],
            title="The largest families in the largest clusters",
            x="cluster",
            height=max(280, 120 + 20 * len(grid)),
            layout={
                "yaxis": {"autorange": "reversed", **short_ticks(grid["family"])},
                "xaxis": {"showgrid": False},
            },
        )
        | {"min_width": 300 + 20 * grid.width},
        side_by_side(
            histogram(mixing, "families in a cluster", "clusters"),
            histogram(by_family["clusters"], "clusters in a family", "families"),
        ),
        table(by_family, title="Families", cells={"main_cluster": "cluster"}),
    ]


def histogram(numbers: pl.Series, x: str, y: str) -> Block:
    counts = np.bincount(numbers.clip(upper_bound=LAST_BAR), minlength=LAST_BAR + 1)[1:]
    labels = [*map(str, range(1, LAST_BAR)), f"{LAST_BAR}+"]
    trace = {"type": "bar", "x": labels, "y": counts, "name": y}
    return plot([trace], title=x.capitalize(), x=x, y=y, height=260)


def sweep_blocks(sweep: pl.DataFrame) -> list[Block]:
    if sweep.is_empty():
        return []
    x, y = ("min_ncor", "min_cor") if "min_cor" in sweep.columns else ("min_jaccard", "accuracy")
    if y == "accuracy":
        ordered = sweep.sort(x)
        surface = line(ordered[x], ordered[y], showlegend=False)
    else:
        grid = sweep.sort(y, x).pivot(x, index=y, values="accuracy")
        surface = heatmap(grid.drop(y).to_numpy(), sweep[x].unique().sort(), grid[y], "accuracy")
    marks = [
        points(rows[x], rows[y], name, marker={"symbol": symbol, "size": size, "color": PALETTE[1]})
        for name, symbol, size, rows in (
            ("in use", "circle-open", 20, sweep.filter("in_use")),
            ("best", "star", 12, sweep.head(1)),
        )
    ]
    note = (
        "Sensitivity is the share of motifs in their family's main cluster, PPV the share in "
        "their cluster's main family, and accuracy the geometric mean of the two."
    )
    return [
        plot(
            [surface, *marks],
            title="Agreement with families, by threshold",
            note=note,
            x=SWEPT[x],
            y=SWEPT[y],
        ),
        table(
            sweep,
            title="Thresholds, best first",
            labels=SWEPT | {"ppv": "PPV", "adjusted_rand": "Adjusted Rand"},
            cells={name: "exact" for name in sweep.columns if name.startswith("min_")},
        ),
    ]
