"""From counts to the table of sensitivity, predictive value, accuracy and false-positive rate."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

MEAN = "(mean)"
"""In place of a gene, on the rows that average over the genes."""

RATES = ["sensitivity", "ppv", "accuracy", "fpr"]
SETTING = ["tool", "kind", "cutoff", "threshold"]


class ConfusionCounts(NamedTuple):
    """What one motif of one tool predicted for one factor, at one threshold."""

    tool: str
    kind: str
    cutoff: str
    """What the threshold applies to: `pvalue`, `score`, or `none`."""
    threshold: float | None
    gene: str
    motif: str | None
    predictions: int
    true_positives: int
    found: int
    shuffled_bases: int | None
    """The summed widths of the sites predicted in shuffled sequence."""


def accuracy_table(
    confusions: Sequence[ConfusionCounts], sites: dict[str, int], bases: int
) -> pl.DataFrame:
    """The means first, then each factor. `bases` is the number of known bases searched."""
    types = [*[pl.String] * 3, pl.Float64, pl.String, pl.String, *[pl.Int64] * 4]
    rows = pl.DataFrame(
        confusions, dict(zip(ConfusionCounts._fields, types, strict=True)), orient="row"
    )
    predictions, true = pl.col("predictions"), pl.col("true_positives")
    known = pl.col("gene").replace_strict(sites, return_dtype=pl.Int64)
    sensitivity, ppv = pl.col("found") / known, (true / predictions).fill_nan(None)
    rows = rows.select(
        *SETTING,
        "gene",
        "motif",
        sites=known,
        predictions=predictions,
        true_positives=true,
        false_positives=predictions - true,
        false_negatives=known - pl.col("found"),
        sensitivity=sensitivity,
        ppv=ppv,
        accuracy=(sensitivity * ppv).sqrt().fill_null(0),
        # Predictions over (bases / width), which is how many sites would fit.
        fpr=pl.col("shuffled_bases") / max(bases, 1),
    )
    per_gene = rows.group_by(*SETTING, "gene", maintain_order=True).agg(pl.mean(*RATES))
    means = per_gene.group_by(SETTING, maintain_order=True).agg(pl.mean(*RATES), gene=pl.lit(MEAN))
    return pl.concat([rows.clear(), means, rows], how="diagonal")


def rank_tools(table: pl.DataFrame) -> pl.DataFrame:
    """Each tool's means at its most accurate threshold: single sites first, the best first."""
    means = table.filter(gene=MEAN).select(*SETTING, *RATES)
    ranked = means.sort("kind", "accuracy", descending=True, maintain_order=True)
    return ranked.unique(["tool", "kind"], keep="first", maintain_order=True)
