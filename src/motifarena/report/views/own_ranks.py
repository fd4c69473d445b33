"""Where each gene's own motifs, and the one recommended for it, stand in its rankings."""

import polars as pl

from motifarena.report.views.tables import MOTIF, ReportTables
from motifarena.results.folder import IS_MATRIX

_RANKING = ["gene", "assay", "subset"]


def own_ranks(found: ReportTables) -> pl.DataFrame:
    """gene, assay, the motif, `is_own`, `position`, `rank_score`, `value`, `se` and `as_good`."""
    # Each ranking is stored whole and best first, so a row's number gives its position.
    ranks = found.results.scan("ranks")
    if len(others := found.motifs.filter(~IS_MATRIX).select(MOTIF)):
        ranks = ranks.join(others.lazy(), MOTIF, "anti", maintain_order="left")
    position = pl.col("row") % (len(found.motifs) - len(others)) + 1
    placed = (
        ranks.with_row_index("row")
        .join(found.gene_motifs.lazy(), ["gene", *MOTIF])
        .join(found.winners.lazy(), _RANKING, "semi")
        .collect(engine="streaming")
    )
    keys = [*_RANKING, *MOTIF]
    top = found.results.scan("top_motifs").select(*keys, "as_good", is_listed=True)
    listed = top.join(placed.lazy(), keys, "semi").collect()
    return (
        placed.join(_means(found), keys, "left")
        .join(listed, keys, "left")
        .with_columns(as_good=pl.when("is_listed").then("as_good").otherwise(False))
        .sort("row")
        .select(
            "gene",
            "assay",
            *MOTIF,
            "is_own",
            "rank_score",
            "value",
            "se",
            "as_good",
            position=position,
        )
    )


def _means(found: ReportTables) -> pl.DataFrame:
    """As in `top_motifs`: over each ranking's experiments, and null if one has no value."""
    tested = found.table("experiments").filter(status="ok").explode("genes")
    tested = tested.select("experiment", "assay", "metric", "passing", gene="genes")
    keys = ["experiment", "metric", *MOTIF]
    needed = (
        tested.join(found.winners.select(_RANKING), ["gene", "assay"])
        .filter(pl.col("passing") | (pl.col("subset") == "all"))
        .join(found.gene_motifs, "gene")
    )
    value, se = pl.col("value"), pl.col("se")
    return (
        needed.join(found.values, keys)
        .sort("experiment")
        .group_by(*_RANKING, *MOTIF)
        .agg(
            value=pl.when(~value.has_nulls()).then(value.mean()),
            se=pl.when(~se.has_nulls()).then((se**2).sum().sqrt() / pl.len()),
        )
    )
