"""Discovered motifs against the collections' motifs, on data that neither has seen here."""

from collections.abc import Callable
from typing import Any

import polars as pl

from motifarena.metrics.paired import CRITICAL_Z, Difference


def held_out_pairings(outcomes: pl.DataFrame) -> pl.DataFrame:
    """`experiment, learnt_from`: each held-out part, with the experiments whose motifs it tests.

    Those are itself and the others of its genes, unless one may have learnt from what it holds out.
    """
    parts = outcomes.filter(pl.col("file") != "").select("experiment", "assay", "split_by", "genes")
    by_gene = parts.explode("genes").drop_nulls("genes")
    related = by_gene.join(by_gene, on="genes", suffix="_source").filter(
        (pl.col("assay") != pl.col("assay_source"))
        | (pl.col("split_by") == pl.col("split_by_source"))
    )
    own = parts.select("experiment", learnt_from="experiment")
    others = related.select("experiment", learnt_from="experiment_source")
    return pl.concat([own, others]).unique().sort("experiment", "learnt_from")


def compare(outcomes: pl.DataFrame, pairs: pl.DataFrame, motifs: pl.DataFrame) -> pl.DataFrame:
    """A row for each experiment: its first motif, the best known one, and its genes' best.

    `pairs` has a null `learnt_from` for a collection's motif, and lists an experiment's own motifs
    in the order of their discovery. `motifs` gives the `genes` of the collections' motifs.
    """
    first = (
        pairs.filter(pl.col("learnt_from") == pl.col("experiment"))
        .unique("experiment", keep="first")
        .select("experiment", discovered="motif", discovered_value="value", discovered_se="se")
    )
    known = pairs.filter(pl.col("learnt_from").is_null()).drop_nulls("value")
    ranks = (
        known.join(first, on="experiment")
        .drop_nulls("discovered_value")
        .group_by("experiment")
        .agg(rank=1 + (pl.col("value") > pl.col("discovered_value")).sum())
    )
    own_motifs = outcomes.explode("genes").join(motifs.explode("genes"), on="genes")
    own = known.join(own_motifs, on=["experiment", "collection", "motif"], how="semi")
    table = outcomes.select("experiment", "assay", "genes", "metric", "learnt", "held_out")
    notes = outcomes.select("experiment", pl.col("message").replace("", None))
    for columns in (first, ranks, _best(known, "best"), _best(own, "own"), notes):
        table = table.join(columns, on="experiment", how="left", maintain_order="left")
    return table


def with_paired_tests(
    comparison: pl.DataFrame, difference: Callable[[dict[str, Any], str], Difference | None]
) -> pl.DataFrame:
    """Add the first motif's lead over the `best` and the `own` motif, and whether it is a win.

    To beat the best known motif is to beat them all, so its choice needs no correction.
    """
    for rival in ("best", "own"):
        found = [
            None
            if None in (row["discovered_value"], row[f"{rival}_value"])
            else difference(row, rival)
            for row in comparison.iter_rows(named=True)
        ]
        lead, se = pl.col(f"{rival}_difference"), pl.col(f"{rival}_difference_se")
        comparison = comparison.with_columns(
            pl.Series(f"{rival}_difference", [each and each.value for each in found], pl.Float64),
            pl.Series(f"{rival}_difference_se", [each and each.se for each in found], pl.Float64),
        ).with_columns((lead > CRITICAL_Z * se).alias(f"beats_{rival}"))
    return comparison


def _best(pairs: pl.DataFrame, prefix: str) -> pl.DataFrame:
    """Each experiment's winner; a tie goes to the first by collection and name."""
    tied = pairs.filter(pl.col("value") == pl.col("value").max().over("experiment"))
    winners = tied.sort("collection", "motif").unique("experiment", keep="first")
    return winners.select(
        "experiment", pl.col("collection", "motif", "value").name.prefix(f"{prefix}_")
    )
