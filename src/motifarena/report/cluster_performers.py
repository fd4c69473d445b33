"""The view that sets each cluster's best performer beside its medoid and its family's best."""

import polars as pl

from motifarena.assays.registry import ASSAYS
from motifarena.metrics.names import metric_name, metric_title
from motifarena.report.blocks import table, tabs
from motifarena.report.page import Block
from motifarena.report.plots import GREY, PALETTE, plot
from motifarena.report.views.tables import by_assay

CHOICES = {
    "medoid": ("Medoid", GREY),
    "best": ("Best performer", PALETTE[0]),
    "held_out": ("Best, chosen without the experiment", PALETTE[4]),
    "family_best": ("Family's best", PALETTE[1]),
}
MOST_FAMILIES = 7


def performer_blocks(summary: pl.DataFrame, performance: pl.DataFrame) -> list[Block]:
    if performance.is_empty():
        return []
    views = {
        title: [spread(rows), by_cluster(summary, rows)] for title, rows in by_assay(performance)
    }
    return [tabs(views, label="Assay")]


def spread(rows: pl.DataFrame) -> Block:
    """As Fig. 8 of Ambrosini et al. 2020: all the experiments, then the largest families'."""
    metric = rows["metric"][0]
    rows = rows.drop_nulls(["medoid", "best"])
    sizes = rows.drop_nulls("family").group_by("family").agg(pl.n_unique("experiment"))
    largest = sizes.sort("experiment", "family", descending=[True, False]).head(MOST_FAMILIES)
    shown = pl.concat(
        [rows.with_columns(family=pl.lit("All"))]
        + [rows.filter(family=family) for family in largest["family"]]
    )
    shown = _comparable(shown, "family")
    groups = shown["family"].str.replace_all(r"(.{10,}?) ", "${1}\n")
    boxes = [
        {
            "type": "box",
            "x": groups,
            "y": shown[choice],
            "name": name,
            "marker": {"color": colour, "size": 3},
            "line": {"width": 1.5},
            "yhoverformat": ".3f",
        }
        for choice, (name, colour) in CHOICES.items()
        if shown[choice].is_not_null().any()
    ]
    return plot(
        boxes,
        title=f"What each way of choosing achieves: {ASSAYS[rows['assay'][0]].title}",
        note="One value for each cluster and experiment. The best performer and the family's best "
        "were chosen on these same experiments, which flatters them; the choice made without "
        "the experiment is the fair test. One stray motif of a gene is enough for a cluster to be "
        "tested on that gene, which can give low values.",
        y=metric_title(metric),
        height=460,
        layout={"boxmode": "group", "xaxis": {"tickangle": 0, "tickfont": {"size": 10}}},
    ) | {"min_width": 200 + 90 * len(largest)}


def by_cluster(summary: pl.DataFrame, rows: pl.DataFrame) -> Block:
    # A cluster's experiments can be of several families: name the commonest one's best.
    winners = pl.col("family_motif").drop_nulls()
    others = winners.n_unique() - 1
    suffix = pl.when(others > 0).then(pl.format(" and {} more", others)).otherwise(pl.lit(""))
    means = (
        _comparable(rows, "cluster")
        .group_by("cluster")
        .agg(
            pl.len().alias("experiments"),
            pl.col(*CHOICES).mean(),
            winners.mode().min() + suffix,
        )
    )
    names = {"motif": "Best performer", "medoid_motif": "Medoid", "family_motif": "Family's best"}
    shown = ("cluster", "size", "experiments", *CHOICES, *names, "collection")
    return table(
        summary.join(means, on="cluster", maintain_order="left").select(shown),
        title=f"By cluster: {ASSAYS[rows['assay'][0]].title}",
        note=f"Each choice's mean {metric_name(rows['metric'][0])} on the same experiments, and "
        "then its motif. A cluster has one best performer for all assays.",
        labels=names
        | {
            "medoid": "Medoid",
            "best": "Best",
            "held_out": "Best, held out",
            "family_best": "Family's best",
        },
        cells={"cluster": "cluster"},
        hidden=["collection"],
    )


def _comparable(rows: pl.DataFrame, group: str) -> pl.DataFrame:
    """The experiments on which every choice that their group has at all has a value."""
    missing = pl.col(*CHOICES).is_null()
    return rows.filter(pl.all_horizontal(~missing | missing.all().over(group)))
