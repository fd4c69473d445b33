"""Which collection serves the study's genes best."""

import polars as pl

from motifarena.metrics.names import metric_name, metric_title
from motifarena.report.blocks import table, tabs, text
from motifarena.report.page import Block, Section
from motifarena.report.plots import plot, points
from motifarena.report.views.tables import ReportTables, by_assay

_LEAD = (
    "Each experiment tests the motif that a collection gives its gene; of several, the one that "
    "does best on the gene’s other experiments. A gene without a motif counts as chance. Intervals "
    "are 95%, from how genes differ. For two collections gene by gene, run motifarena versus."
)
_LABELS = {
    "collection": "Collection",
    "value": "Mean",
    "overall": "Behind, all genes",
    "as_good": "Within error",
    "covered": "Genes covered",
    "shared": "Behind, shared genes",
    "n_best": "Holds the winner",
    "kind": "Kind",
}


def leaderboard(found: ReportTables) -> Section:
    parts = {"": found.results, ", held out": found.results.held_out}
    views = {
        title + part: _board(rows)
        for part, results in parts.items()
        if results and results.has("leaderboard")
        for title, rows in by_assay(results.table("leaderboard"))
    }
    absent = text("These results have no leaderboard. A run on experiments with genes writes one.")
    return Section(
        "leaderboard", "Leaderboard", _LEAD, [tabs(views, label="Assay") if views else absent]
    )


def _board(rows: pl.DataFrame) -> list[Block]:
    reach = {
        "array": (rows["high"] - rows["value"]).fill_null(0),
        "arrayminus": (rows["value"] - rows["low"]).fill_null(0),
    }
    dots = points(rows["value"], rows["collection"], error_x=reach, xhoverformat=".3f")
    metric = rows["metric"][0]
    shown = rows.with_columns(
        covered=pl.format("{} of {}", "n_covered", "n_genes"),
        overall=_interval("behind", "behind_low", "behind_high"),
        shared=_interval("shared_behind", "shared_low", "shared_high"),
    )
    return [
        plot(
            [dots | {"marker": {"size": 10}}],
            title="Mean over all genes",
            x=metric_title(metric),
            height=130 + 32 * len(rows),
            layout={"yaxis": {"autorange": "reversed", "type": "category"}, "showlegend": False},
        ),
        table(
            shown.select(*_LABELS),
            title="Against the leader",
            note="These differences are paired by gene, so judge by them and not by the bars. "
            "Shared genes are those that both cover. Identical winners count for each holder. "
            "The error allows for the leader’s luck, so it is wider than the interval. With few "
            "genes even a large gap is within it, and with one it is unknown (?).",
            cells={"as_good": "tick_or_unknown"},
            labels=_LABELS | {"value": f"Mean {metric_name(metric)}"},
        ),
    ]


def _interval(*columns: str) -> pl.Expr:
    value, low, high = (pl.col(name).round(3).cast(pl.Decimal(scale=3)) for name in columns)
    with_bounds = pl.when(low != high).then(pl.format("{} ({} to {})", value, low, high))
    return pl.coalesce(with_bounds, value.cast(pl.String))
